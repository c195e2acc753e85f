"""New content looks as if the document's author had typed it."""

from pathlib import Path

import docx
import pytest
from docx.shared import Pt

from tests.editing import edit
from tests.libreoffice_review import AS_IT_IS, reviewed
from tests.specimens import changed_parts, parts, png, run, shared
from tests.word_specimens import document, field, heading, item, p, scheme, table

CLAUSES = scheme(("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)"))
SERIF = '<w:rFonts w:ascii="Georgia" w:eastAsia="標楷體"/><w:sz w:val="26"/>'
BREAK = '<w:sectPr><w:pgSz w:w="16838" w:h="11906" w:orient="landscape"/></w:sectPr>'


def insert(markdown, **where):
    return {"op": "insert", "markdown": markdown, **where}


def contract():
    title = '<w:pStyle w:val="Heading1"/>'
    body = [
        item("Payment", properties=title),
        item("Fees are due monthly.", 1),
        item("in cash, or", 2),
        item("by transfer.", 2),
        item("Notices", properties=title),
        item("Notices are in writing.", 1),
    ]
    return document("".join(body), lists=CLAUSES)


def paragraph(words):
    return next(each for each in docx.Document("b.docx").paragraphs if words in each.text)


@pytest.mark.parametrize(
    "markdown", ["Interest is 2%.", "1. Interest is 2%.", "3. Interest is 2%.", "9) Interest is 2%."]
)
def test_an_inserted_clause_continues_the_numbering_however_it_is_written(markdown, revised):
    source = shared("cases/office/contract_v1.docx")
    lines = revised(source, insert(markdown, after="text:terminate"))
    assert lines[3:5] == ["3. Interest is 2%.", "4. Late fees accrue after 130 days."]
    assert changed_parts(source, "b.docx") == {"word/document.xml"}


@pytest.mark.parametrize(
    ("operation", "expected"),
    [
        (insert("by cheque.", after="p4"), ["(c) by cheque."]),
        (insert("1.2 Late fees are 2%.", after="p4"), ["1.2 Late fees are 2%."]),
        (
            insert("1.2 Either:\n    (a) this\n    (b) that", after="p4"),
            ["1.2 Either:", "(a) this", "(b) that"],
        ),
        (
            insert("# 2. Warranty\n\nIt lasts a year.", before="section:Notices"),
            ["# 2. Warranty", "2.1 It lasts a year."],
        ),
        (
            insert("# Warranty\n\n1. One\n   1. Two", after="section:Payment"),
            ["# 2. Warranty", "2.1 One", "(a) Two"],
        ),
        (insert("# 2026 prices", after="section:Payment"), ["# 2. 2026 prices"]),
    ],
)
def test_a_clause_takes_the_level_that_its_number_or_its_place_says(operation, expected, revised):
    lines = [line.strip() for line in revised(contract(), operation)]
    assert lines[4 : 4 + len(expected)] == expected


def test_a_list_of_its_own_counts_from_one_and_leaves_the_documents_alone(revised):
    source = document(item("One") + p("Text") + p("More text") + item("Two"), lists=CLAUSES)
    assert revised(source, insert("1. a\n2. b", after="p2")) == [
        "1. One",
        "Text",
        "1. a",
        "2. b",
        "More text",
        "2. Two",
    ]


def test_a_document_without_lists_gets_real_ones(revised):
    lines = revised(document(p("Text")), insert("- a\n  - b\n\nThen:\n\n1. c\n2. d", after="end"))
    assert lines == ["Text", "- a", "    - b", "Then:", "1. c", "2. d"]


def test_typed_numbers_are_spaced_like_their_neighbours_and_the_answer_says_that_they_do_not_follow(revised):
    source = document(p("第一條\u3000付款") + p("第二條\u3000保固"))
    assert revised(source, insert("第二條 交貨", after="p1"))[1] == "第二條\u3000交貨"
    assert [(each.code, each.where) for each in revised.report.findings] == [("typed_numbers", "p2")]
    revised(
        source,
        insert("第二條 交貨", after="p1"),
        {"op": "replace", "at": "p2", "old": "第二條", "new": "第三條"},
    )
    assert not revised.report.findings


def test_text_after_a_heading_looks_like_the_body_and_not_like_the_heading(revised):
    body = p(run("Ordinary words, and ", SERIF) + run("few", SERIF + "<w:i/>"), '<w:jc w:val="both"/>')
    revised(document(heading("One") + body + heading("Two")), insert("New **words**", after="p3"))
    new = paragraph("New")
    assert (new.style.name, new.alignment.name) == ("Normal", "JUSTIFY")
    assert [(each.font.name, each.font.size, each.bold, each.italic) for each in new.runs] == [
        ("Georgia", Pt(13), None, None),
        ("Georgia", Pt(13), True, None),
    ]


def test_an_author_who_makes_headings_by_hand_and_parts_paragraphs_by_empty_ones_is_imitated(revised):
    lines = [p(run("Scope", '<w:b/><w:sz w:val="30"/>')), p("It covers all."), p("And more."), p("The end.")]
    revised(document("<w:p/>".join(lines)), insert("## Price\n\nIt is low.", after="p5"))
    assert [each.text for each in docx.Document("b.docx").paragraphs][4:] == [
        "And more.", "", "Price", "", "It is low.", "", "The end."
    ]  # fmt: skip
    assert (paragraph("Price").runs[0].font.size, paragraph("It is low").runs[0].bold) == (Pt(15), None)


def test_a_clause_gets_the_bold_opening_that_its_neighbours_have(revised):
    source = document(item(run("Payment.", "<w:b/>") + run(" It is due in May.")), lists=CLAUSES)
    revised(source, insert("Warranty. It lasts a year.", after="p1"))
    assert [(each.text, each.bold) for each in paragraph("Warranty").runs] == [
        ("Warranty.", True),
        (" It lasts a year.", None),
    ]


def test_several_insertions_at_one_place_keep_their_order_and_nothing_shifts(revised):
    operations = [
        insert("c", before="p2"),
        insert("a", after="p1"),
        insert("b", after="p1"),
        {"op": "delete", "at": "p2"},
    ]
    operations += [insert("z", after="p2"), insert("y", before="start")]
    assert revised(document(p("1st") + p("2nd")), *operations) == ["y", "1st", "a", "b", "c", "z"]


def test_text_after_the_last_paragraph_of_a_landscape_section_stays_in_it(revised):
    revised(document(p("Wide", BREAK) + p("Tall")), insert("Also wide", after="p1"))
    assert [bool(each._p.xpath(".//w:sectPr")) for each in docx.Document("b.docx").paragraphs] == [
        False,
        True,
        False,
    ]


def test_a_new_table_has_the_look_of_the_documents_and_never_touches_another(revised):
    shaded = '<w:tcPr><w:shd w:val="clear" w:fill="112233"/></w:tcPr>'
    model = table(
        [shaded + p("A"), shaded + p("B")], [p("1"), p("2")], properties='<w:tblStyle w:val="LightList"/>'
    )
    revised(document(model + p("End")), insert("| X | Y | Z |\n|---|---|---|\n| a | b | 5 |", after="t1"))
    new = docx.Document("b.docx").tables[1]
    assert new.style.name == "Light List"
    assert [len(row._tr.xpath(".//w:shd")) for row in new.rows] == [3, 0]
    assert new._tbl.getprevious().tag.endswith("}p")


def test_a_picture_fits_the_page_and_its_caption_is_counted_with_the_others(revised):
    Path("a.png").write_bytes(png().getvalue())
    caption = p(
        run("Figure ") + field(r" SEQ Figure \* ARABIC ", "1") + run(": Old"), '<w:pStyle w:val="Caption"/>'
    )
    lines = revised(document(p("Text") + caption), insert("![Figure 1: New](a.png)", after="p1"))
    assert lines[-2:] == ["Figure 1: New", "Figure 2: Old"]


def test_footnotes_are_real_and_are_counted_with_the_others(revised):
    first = revised(document(p("Text")), insert("Late.[^a]\n\n[^a]: See *below*.", after="p1"))
    assert first == ["Text", "Late.[^1]", "> Footnote (1): See below."]
    Path("b.docx").rename("c.docx")
    assert revised("c.docx", {"op": "set", "at": "p1", "markdown": "Text[^n]!\n\n[^n]: Early."}) == [
        "Text[^1]!", "> Footnote (1): Early.", "Late.[^2]", "> Footnote (2): See below."
    ]  # fmt: skip


def test_a_document_without_a_footer_gets_one_with_real_page_numbers(revised):
    lines = revised(document(p("Text")), {"op": "set", "at": "footer1", "markdown": "Page [page] of [pages]"})
    assert lines[-1].startswith("> Footer: Page")
    assert b" NUMPAGES " in parts("b.docx")["word/footer1.xml"]


def test_words_that_look_like_xml_stay_words(revised):
    assert (
        revised(document(p("a")), insert(r"\</w:t> & [x](https://e.com/?a=1&b=2)", after="p1"))[1]
        == "</w:t> & x"
    )


@pytest.mark.parametrize(
    ("operation", "cause"),
    [
        (insert("x"), "either `before` or `after`"),
        (insert("x", before="p1", after="p1"), "either `before` or `after`"),
        (insert(" ", after="p1"), "is empty"),
        (insert("x", after="p9"), "There is no p9; the document has p1 to p6"),
        (insert("x", after="text:Notices"), '2 paragraphs hold "Notices"'),
        (insert("| a | b |", after="p1"), "beside a row, such as t1.r2"),
        (insert("x[^1]", after="p1"), "[^1] needs its text"),
        (insert("x\n\n[^a]: y", after="p1"), "no mark stands for it"),
        (insert("![x](no.png)", after="p1"), "no.png: there is no such file"),
        (insert("x\n\n> Footnote (1): y", after="p1"), "leave that line out"),
    ],
)
def test_an_insertion_that_cannot_be_made_says_how_to_mend_it(operation, cause, refusal):
    assert cause in refusal(contract(), operation)


@pytest.mark.parametrize(
    ("markdown", "after", "expected"),
    [
        ("  - x", "p1", "    - x"),
        ("    - x", "p2", "    - x"),
        ("- x", "p2", "    - x"),
        ("        - x", "p2", "        - x"),
    ],
)
def test_an_item_has_the_depth_that_its_indent_shows_or_else_its_neighbours(
    markdown, after, expected, revised
):
    source = document(item("a") + item("b", 1), lists=scheme(*[("bullet", "•")] * 3))
    assert expected in revised(source, insert(markdown, after=after))


def test_a_list_with_one_level_gets_real_numbers_below_it(revised):
    lines = revised(
        shared("cases/office/contract_v1.docx"),
        insert("5. Each shall:\n   1. keep; and\n   2. return.", after="p5"),
    )
    assert lines[5:9] == [
        "5. Each shall:",
        "    1. keep; and",
        "    2. return.",
        "6. The Supplier keeps all intellectual property.",
    ]


def test_what_goes_after_a_sections_last_paragraph_stays_in_that_section(revised):
    operations = [
        insert("# New", after="section:One"),
        insert("More", after="p2"),
        insert("Above", before="p1"),
        insert("Top", before="start"),
    ]
    assert revised(document(heading("One") + p("Text")), *operations) == [
        "Top",
        "Above",
        "# One",
        "Text",
        "More",
        "# New",
    ]


def test_a_picture_takes_the_width_that_is_asked_for(revised):
    Path("a.png").write_bytes(png().getvalue())
    assert revised(document(p("Seal:")), insert("![](a.png){width=3cm}", after="p1")) == ["Seal:"]
    assert docx.Document("b.docx").inline_shapes[0].width.cm == pytest.approx(3)


def test_text_without_a_model_has_the_font_that_the_author_set_by_hand(revised):
    revised(document(p(run("Text", SERIF))), {"op": "set", "at": "header1", "markdown": "Top"})
    assert docx.Document("b.docx").sections[0].header.paragraphs[0].runs[0].font.name == "Georgia"


def test_a_very_long_answer_says_how_much_it_leaves_out():
    operations = [insert(f"Line {number}", after="end") for number in range(2100)]
    done = edit(document(p("a")), "b.docx", *operations, track=True).done
    assert (len(done), done[1950]) == (2001, "… and 101 more lines; `compare` lists all that changed …")
    assert done[-1].startswith("The changes are tracked")


def test_contents_are_added_to_a_document_that_has_none(office):
    source = document(p("Cover") + heading("One") + p('<w:r><w:br w:type="page"/></w:r>') + heading("Two", 2))
    edit(source, "b.docx", insert("[TOC]", after="p1"), office=office)
    assert [each.text for each in docx.Document("b.docx").paragraphs][1:3] == ["One\t1", "Two\t2"]


@pytest.mark.slow
def test_libreoffice_shows_each_footnote_at_its_own_mark():
    edit(document(p("a")), "b.docx", insert("b[^b]\n\nc[^c]\n\n[^b]: Second\n[^c]: Third", after="p1"))
    edit("b.docx", "c.docx", insert("z[^z]\n\n[^z]: First", before="p1"), {"op": "delete", "at": "p2"})
    (text,) = reviewed(("c.docx", AS_IT_IS))
    assert text.split()[-2:] == ["First", "Third"]


@pytest.mark.parametrize(("label", "gap"), [("Table", ": "), ("表", "：")])
def test_the_first_captions_of_a_kind_are_counted_and_a_sentence_about_one_is_not(label, gap, revised):
    markdown = f"{label} 1{gap}A\n\n{label} 1 shows it.\n\n{label} 1{gap}B"
    assert revised(document(p("Text")), insert(markdown, after="p1"))[1:] == [
        f"{label} 1{gap}A",
        f"{label} 1 shows it.",
        f"{label} 2{gap}B",
    ]
    assert [each.style.name for each in docx.Document("b.docx").paragraphs][1:] == [
        "Caption",
        "Normal",
        "Caption",
    ]


def test_a_caption_among_typed_ones_keeps_its_typed_number(revised):
    assert (
        revised(document(p("Table 1: A") + p("Table 2: B")), insert("Table 3: C", after="end"))[-1]
        == "Table 3: C"
    )


def test_a_heading_is_as_large_as_the_lines_that_stand_for_headings(revised):
    source = document(p(run("Fruit", '<w:sz w:val="36"/>')) + p("A longer sentence of ordinary text."))
    revised(source, insert("## Order\n\nCall us.", after="end"))
    assert [paragraph(words).runs[0].font.size for words in ("Order", "Call")] == [Pt(18), None]
