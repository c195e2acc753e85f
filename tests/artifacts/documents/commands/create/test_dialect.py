"""What is read beyond CommonMark: attributes, divs, HTML, footnotes and TeX."""

import io
import random
import re

import pytest
from PIL import Image

from artifacts.documents.content.blocks import (
    Align,
    Aside,
    Break,
    Callout,
    Columns,
    Diagram,
    Equation,
    Heading,
    ListItem,
    Merge,
    Note,
    Paragraph,
    Picture,
    Role,
    Rules,
    Table,
    shown_text,
)
from artifacts.documents.content.markdown.fragment import Fragment
from artifacts.documents.content.markdown.reader import read_markdown
from artifacts.documents.content.plain_blocks import lowered
from artifacts.documents.content.spans import Span, spans_of
from artifacts.documents.errors import InputError
from tests.reading import extract

CM = 72 / 2.54
TABLE = "| a | b |\n|-|-|\n| x | y |"
ONLY_LOOKS_LIKE_SYNTAX = [
    "a < b, List<String>, <Company name>, <address> and the <table> tag",
    "{{ a_b }} {{ c * d }} {{ e * f }} {% if a<b %} {{ x | money }} {a, b} {name} {#1} {x=1}",
    "$5 and $10, NT$1,200 … US$40, $1,000-$2,000, 價格$500，折扣後$400元, $5/$6",
    "$A$1:$B$2, ${{ p }}/${{ q }}, (in $) and (in $), $$ or $$$, $HOME and $PATH",
    "3~5 or 4~6, Q1~Q2~Q3, A~B~C, 2^3^4, a==b and c==d, [^a-z]",
    r"@bob, @sec-team, C:\new\large\item.txt",
]


@pytest.fixture
def read():
    Image.new("RGB", (160, 90)).save(picture := io.BytesIO(), "PNG")

    def run(source, findings=None):
        """Unless findings are asked for, there must be none."""
        found = [] if findings is None else findings
        blocks = read_markdown(source, lambda name: picture.getvalue(), found)
        assert findings is not None or not found
        return blocks

    return run


@pytest.mark.parametrize("text", ONLY_LOOKS_LIKE_SYNTAX)
def test_what_only_looks_like_syntax_stays_text_in_create_and_in_edit(read, text):
    assert read(text) == [Paragraph(text)]
    findings = []
    assert (Fragment(text, None, findings).plain, findings) == (text, [])


@pytest.mark.parametrize(
    ("source", "span"),
    [
        ("[x]{.underline}", Span("x", underline=True)),
        ("==x==", Span("x", highlight=True)),
        ("<mark>x</mark>", Span("x", highlight=True)),
        ("H~2~O", Span("2", subscript=True)),
        ("x^2^", Span("2", superscript=True)),
        ('<span style="color: #c00; font-weight: bold">x</span>', Span("x", bold=True, color="CC0000")),
        ("<font color=blue>x</font>", Span("x", color="0000FF")),
        ("**x**{.red}", Span("x", bold=True, color="FF0000")),
        ('<a href="https://example.com">x</a>', Span("x", link="https://example.com")),
        (r"\textbf{x}", Span("x", bold=True)),
        ("當$a_1 * b_2 * c$時", Span("a_1 * b_2 * c", math=True)),
        (r"so \(y\) is", Span("y", math=True)),
        ("so $$a+b$$ is", Span("a+b", math=True)),
        ("甲方：<u>　　</u>", Span("甲方：____")),
    ],
)
def test_a_span_is_styled(read, source, span):
    (paragraph,) = read(source)
    assert span in spans_of(paragraph.text)


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("## Plan {foo=bar}", "Plan"),
        ("::: sparkle\nwords\n:::", "words"),
        ("<blink>words</blink>", "words"),
        ('<p style="font-size: 20px">words</p>', "words"),
        (r"\vspace{1cm} words", "words"),
        (r"\mbox{words}", "words"),
        ("<style>\np { color: red }\n\n</style>\nwords", "words"),
        ("<!-- _paginate: false -->\nwords", "words"),
        ("![](p.png){shadow=3} words", "words"),
        ('<span style="color: white">words</span>', "words"),
    ],
)
def test_unknown_syntax_is_a_finding_and_its_words_are_kept(read, source, shown):
    findings = []
    assert shown_text(read(f"Text\n\n{source}", findings)).split() == ["Text", shown]
    assert [(finding.code, finding.where) for finding in findings] == [("unknown_syntax", "line 3")]


@pytest.mark.parametrize(
    ("source", "width", "height"),
    [
        ("![](p.png){width=3.2cm}", 3.2 * CM, 1.8 * CM),
        ("![](p.png) { height=9pt }", 16, 9),
        ("![](p.png){width=1in height=1in}", 72, 72),
        ("![](p.png){width: 16pt}", 16, 9),
        ("![](p.png =100x40)", 75, 30),
        ('<img src="p.png" width="64">', 48, 27),
    ],
)
def test_a_picture_has_the_size_that_was_asked_for(read, source, width, height):
    (picture,) = read(source)
    assert (picture.width, picture.height, picture.is_sized) == (
        pytest.approx(width),
        pytest.approx(height),
        True,
    )


@pytest.mark.parametrize(
    "source",
    [
        "{}{{.right}}",
        "::: right\n{}\n:::",
        '<div align="right">{}</div>',
        '<p style="text-align: right">\n      {}\n</p>',
        "<div align=right>\n\n    {}\n\n</div>",
        "\\begin{{flushright}}\n{}\n\\end{{flushright}}",
    ],
)
@pytest.mark.parametrize(("content", "kind"), [("Acme", Paragraph), ("![](p.png)", Picture)])
def test_a_line_or_picture_is_aligned(read, source, content, kind):
    block, after = read(source.format(content) + "\n\nAfter")
    assert (type(block), block.align, after) == (kind, Align.RIGHT, Paragraph("After"))


@pytest.mark.parametrize(
    ("source", "title"),
    [
        ("::: warning\nHot\n:::", "Warning"),
        ('::: {.callout-warning title="Oven"}\nHot\n:::', "Oven"),
        (":::warning[Oven]\nHot\n:::", "Oven"),
        ('!!! warning "Oven"\n    Hot', "Oven"),
        ("> [!WARNING]\n> Hot", "Warning"),
        ("> **Warning:** Hot", "Warning"),
        ("> ⚠️ **注意**：Hot", "注意"),
        ('<div class="alert alert-warning">Hot</div>', "Warning"),
    ],
)
def test_each_way_to_write_a_callout_gives_one(read, source, title):
    assert read(source) == [Callout("warning", title, (Paragraph("Hot"),))]


def test_a_quote_that_begins_in_bold_stays_a_quote(read):
    assert read("> **Note that** it is") == [Paragraph("Note that it is", Role.QUOTE)]


def test_a_div_that_is_never_closed_ends_at_the_next_heading(read):
    findings = []
    callout, *rest = read("::: note\nOne\n\n## Next\n\nTwo", findings)
    assert (callout.blocks, rest) == ((Paragraph("One"),), [Heading(2, "Next"), Paragraph("Two")])
    assert [finding.code for finding in findings] == ["unclosed_block"]


@pytest.mark.parametrize(
    ("source", "widths"),
    [
        (":::: columns\n::: {.column width=25%}\nA\n:::\n::: column\nB\n:::\n::::", (0.25, 0.75)),
        ("::: columns\nA\n\n---\n\nB\n:::", ()),
        (
            '<div style="display:flex">\n  <div style="flex:1">A</div>\n  <div style="flex:3">B</div>\n</div>',
            (0.25, 0.75),
        ),
        ('<div style="display: flex"><span>A</span><span>B</span></div>', ()),
    ],
)
def test_columns_stand_side_by_side(read, source, widths):
    assert read(source) == [Columns(((Paragraph("A"),), (Paragraph("B"),)), widths)]


def test_each_party_of_a_signature_block_is_a_column(read):
    (block,) = read("::: signatures\n**Buyer**\n\nName:\n\n**Seller**\n\nName:\n:::")
    assert block.is_signatures
    assert [shown_text(column) for column in block.columns] == ["Buyer\nName:", "Seller\nName:"]


def test_a_landscape_heading_turns_its_section_only(read):
    blocks = read("[TOC]\n\n## A {.landscape}\n\n### B\n\n## C {#c -}\n\n<!-- landscape -->")
    assert blocks == [
        *(Break.CONTENTS, Break.LANDSCAPE, Heading(2, "A"), Heading(3, "B"), Break.PORTRAIT),
        *(Heading(2, "C", anchor="c", is_unnumbered=True), Break.LANDSCAPE),
    ]


@pytest.mark.parametrize(
    "slide",
    [
        "## B {layout=full}",
        "## B {.full}",
        "<!-- layout: full -->\n## B",
        "## B\n<!-- _class: full -->",
        "## B\n\n### Part\n\n![](p.png){.full}",
        "---\n\n![](p.png){.full}",
    ],
)
def test_a_layout_comes_to_its_own_slide(read, slide):
    blocks = read(f"## A\n\nText\n\n{slide}\n\n## C")
    assert [each.layout for each in blocks if isinstance(each, Heading) and each.level == 2] == [
        "",
        "full",
        "",
    ]


def test_a_notes_div_is_for_the_speaker_of_a_deck_and_is_shown_in_a_report(make, read):
    source = "## A\n\nText\n\n::: notes\nSlowly\n:::"
    assert read(source)[-1] == Note(Aside.SPEAKER_NOTES, "Slowly", "notes")
    assert b"Slowly" in make(source, "docx").parts["word/document.xml"]


def test_an_html_table_keeps_its_spans_widths_caption_and_markdown(read):
    (table,) = read(
        """<table style="border: none">
  <caption>Sales</caption>
  <tr><th colspan="2">Both</th></tr>

    <tr><td rowspan=2 width="25%">**a** &amp; b</td><td align="right">-
    <tr><td align="right"><ul><li>x<li>y</ul><img src="p.png"></td></tr>
</table>"""
    )
    assert table.rows == [["Both", ""], ["a & b", "-"], ["", "• x\n• y"]]
    assert table.merges == (Merge(0, 0, 1, 2), Merge(1, 0, 2, 1))
    assert (table.rules, table.widths, table.aligns[1]) == (Rules.NONE, (0.25, 0.75), Align.RIGHT)
    assert (table.caption.text, list(table.pictures)) == ("Sales", [(2, 1)])
    assert spans_of(table.rows[1][0])[0].bold


def test_a_grid_table_has_spans_and_cells_of_several_lines(read):
    rule = "+------+---+"
    lines = [rule, "| 名稱 | b |", "+======+===+", "| 1    | x |", "|      | y |", rule, "| all      |", rule]
    (table,) = read("\n".join(lines))
    assert (table.rows, table.merges) == ([["名稱", "b"], ["1", "x\ny"], ["all", ""]], (Merge(2, 0, 1, 2),))


@pytest.mark.parametrize(
    "source",
    [
        "{}\n{{.grid}}",
        "{{.grid}}\n{}",
        "::: grid\n{}\n:::",
        "{}\n\n: Sales {{.grid}}",
        "Table: S {{.grid}}\n\n{}",
    ],
)
def test_a_tables_attributes_may_stand_around_it_or_on_its_caption(read, source):
    assert read(source.format(TABLE))[-1].rules is Rules.GRID


def test_a_pipe_table_may_lack_a_header_and_hold_a_picture(read):
    (table,) = read("| | |\n|-|-|\n| Seal | ![](p.png){width=50%} |")
    assert (table.rows, table.has_header, table.pictures[0, 1].share) == ([["Seal", ""]], False, 0.5)


def test_a_templates_filters_and_loops_stay_in_their_table(read):
    table, after = read(
        "| a | b |\n|-|-|\n{% for i in x %}\n| {{ i.a|upper }} | {{ i.b | money }} |\n{% endfor %}\nEnd"
    )
    assert table.rows[1:] == [
        ["{% for i in x %}", ""],
        ["{{ i.a|upper }}", "{{ i.b | money }}"],
        ["{% endfor %}", ""],
    ]
    assert after == Paragraph("End")


def test_html_lists_headings_and_definitions_become_blocks(read):
    source = (
        '<h2 id="a">A</h2>\n<ol start=3><li>b<ul><li>c</ul><li>d</ol>\n<hr style="page-break-after: always">'
    )
    assert read(f"{source}\n\nTerm\n: Meaning") == [
        Heading(2, "A", anchor="a"),
        *(ListItem(0, "3.", "b"), ListItem(1, "-", "c"), ListItem(0, "4.", "d")),
        *(Break.PAGE, Paragraph("Term"), Paragraph("Meaning", depth=1)),
    ]


def test_footnotes_are_numbered_by_their_first_marks(read):
    (paragraph,) = read("A[^z] b^[Inline] c[^z]\n\n---\n\n## Notes\n\n[^z]: One\n\n    Two")
    notes = [(span.text, span.note) for span in spans_of(paragraph.text) if span.note]
    assert notes == [("1", "One\nTwo"), ("2", "Inline"), ("1", "One\nTwo")]


def test_a_footnotes_label_may_be_used_again_in_each_chapter(read):
    blocks = read("A[^1]\n\n[^1]: One\n\nB[^1]\n\n[^1]: Two")
    assert [spans_of(block.text)[1].note for block in blocks] == ["One", "Two"]


def test_a_mark_without_a_note_and_a_note_without_a_mark_are_reported(read):
    findings = []
    assert read("A[^1]\n\n[^2]: Kept", findings) == [Paragraph("A"), Paragraph("Kept")]
    assert [(each.code, each.where) for each in findings] == [
        ("missing_footnote", "line 1"),
        ("unused_footnote", "line 3"),
    ]


@pytest.mark.parametrize(
    "source", ["$$\n{}\n$$", "\\[\n{}\n\\]", "```math\n{}\n```", "\\begin{{equation}}\n{}\n\\end{{equation}}"]
)
def test_an_equation_may_have_lines_that_begin_like_markdown(read, source):
    tex = "a_1\n- b_2\n=\nc"
    assert read("So\n" + source.format(tex)) == [Paragraph("So"), Equation(tex)]


def test_a_mermaid_fence_is_a_diagram(read):
    (diagram,) = read('```mermaid {#fig:a caption="Flow"}\ngraph LR\nA --> B\n```')
    assert (type(diagram), diagram.caption.text, diagram.caption.anchor) == (Diagram, "Flow", "fig:a")


def test_a_workbook_keeps_the_words_of_what_it_cannot_draw(make):
    made = make(
        "> [!TIP]\n> Early\n\n<table><tr><th rowspan=2>Area<th colspan=2>Sales<tr><th>2025<th>2026"
        "<tr><td>North<td>1,200[^1]<td>5</table>\n\n[^1]: Unaudited\n\n$$ a^2 $$",
        "xlsx",
    )
    text = shown_text(block for block in extract(made.path).blocks if isinstance(block, Table))
    for words in ("Tip: Early", "Sales 2026", "1,200[1]", "[1] Unaudited", "a^2"):
        assert words in text


@pytest.mark.parametrize("piece", ["<div>", "::: a\n", "<table><tr><td colspan=999>"])
def test_endless_nesting_or_spans_are_refused(read, piece):
    with pytest.raises(InputError, match=r"nested too deeply|63 columns"):
        read(piece * 1000, [])


def test_no_mix_of_broken_syntax_loses_a_word(read):
    pieces = [
        ":::\n",
        "::: note",
        "::: columns",
        "::: column",
        "<div>",
        "</div>",
        "<table>",
        "<tr>",
        "<td>",
        "</table>",
    ]
    pieces += [
        "<ul>",
        "<li>",
        "</ul>",
        "<p align=right>",
        "<figure>",
        "<figcaption>",
        "!!! tip",
        ">",
        "-",
        ": ",
        "##",
    ]
    pieces += [
        "{.right}",
        "$$",
        "[^1]:",
        "[^1]",
        f"{TABLE}\n",
        "![](p.png)::: signatures",
        "\n",
        "\n",
        "\n\n",
        "\n\n",
    ]
    chance = random.Random(1)
    for _ in range(400):
        source = "".join(
            chance.choice(pieces) + chance.choice(" \n") + f"w{number}x\n" for number in range(8)
        )
        assert set(re.findall(r"w\dx", shown_text(lowered(read(source, []))))) == set(
            re.findall(r"w\dx", source)
        ), source
