"""Captions, headings' numbers, and the references to both."""

import io

import pytest
from PIL import Image

from artifacts.documents.content.block_texts import caption_of
from artifacts.documents.content.blocks import Heading, Paragraph, every_block, shown_text
from artifacts.documents.content.details import Details
from artifacts.documents.content.language import language_of
from artifacts.documents.content.markdown.reader import read_markdown
from artifacts.documents.content.numbering import numbered
from artifacts.documents.content.spans import spans_of

TABLE = "| a |\n|-|\n| x |"
PICTURE = "![](p.png)"


@pytest.fixture
def read():
    Image.new("RGB", (160, 90)).save(picture := io.BytesIO(), "PNG")

    def run(*parts, codes=(), lang=None, **options):
        source, findings = "\n\n".join(parts), []
        blocks = read_markdown(source, lambda name: picture.getvalue(), findings)
        blocks = numbered(blocks, source, Details(language_of(shown_text(blocks), lang)), findings, **options)
        assert tuple(finding.code for finding in findings) == codes
        return list(every_block(blocks))

    return run


def captions(blocks):
    return [(caption.label, caption.text) for caption in map(caption_of, blocks) if caption]


def references(block):
    return [(span.text, span.link) for span in spans_of(block.text) if span.reference]


def headings(blocks):
    return [(block.number, block.text) for block in blocks if isinstance(block, Heading)]


@pytest.mark.parametrize(
    ("typed", "block", "lang", "label"),
    [
        ("Table: Sales", TABLE, "en", "Table 1"),
        (": Sales", TABLE, "ja", "表 1"),
        ("Table 1: Sales", TABLE, "en", "Table 1"),
        ("**表 1　Sales**", TABLE, "zh-TW", "表 1"),
        ("*Fig. 1. Sales*", PICTURE, "en", "Figure 1"),
        ("Figure: Sales", PICTURE, "zh-TW", "圖 1"),
        ("圖1：Sales", PICTURE, "zh-TW", "圖 1"),
        ("図1 Sales", "```mermaid\ngraph LR\nA --> B\n```", "ja", "図 1"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_caption_may_stand_above_or_below(read, typed, block, lang, label, order):
    blocks = read(*(typed, block)[::order], lang=lang)
    assert (len(blocks), captions(blocks)) == (1, [(label, "Sales")])


@pytest.mark.parametrize("order", [1, -1])
def test_a_caption_between_two_tables_goes_to_the_one_without(read, order):
    blocks = read(*("Table: A", TABLE)[::order], *("Table: B {#tbl:b}", TABLE)[::order])
    assert [(block.caption.text, block.caption.anchor) for block in blocks] == [
        ("A", "table-1"),
        ("B", "tbl:b"),
    ]


@pytest.mark.parametrize("sentence", ["Table 1 shows the sums", "表 1 列出各區營收。", "Photo: Reuters"])
def test_a_sentence_beside_a_table_or_picture_is_no_caption(read, sentence):
    assert captions(read(PICTURE, sentence, TABLE)) == []


def test_a_picture_is_numbered_only_with_cause(read):
    assert captions(read("![The site](p.png)", "![Company seal](p.png)")) == [("", "The site")]
    assert captions(read("See Figure 1.", "![The site](p.png)")) == [("Figure 1", "The site")]
    assert captions(read("![Door](p.png)", "![Figure 1: Site](p.png)")) == [
        ("", "Door"),
        ("Figure 1", "Site"),
    ]


@pytest.mark.parametrize(
    ("numbers", "codes"), [(("1", "1"), ("caption_numbers",)), (("2", "1"), ()), (("1-1", "1-2"), ())]
)
def test_typed_numbers_that_do_not_count_up_stay_as_typed(read, numbers, codes):
    blocks = read("See Figure 1.", *(f"![Figure {number}: Site](p.png)" for number in numbers), codes=codes)
    assert captions(blocks) == [("", f"Figure {number}: Site") for number in numbers]
    assert references(blocks[0]) == []


@pytest.mark.parametrize(
    ("typed", "shown", "reference"),
    [
        ("@fig:x", "Figure 1", ("Figure 1", "#fig:x")),
        ("[@tbl:x]", "Table 1", ("Table 1", "#tbl:x")),
        (r"Table \ref{tbl:x}", "Table 1", ("1", "#tbl:x")),
        ("Figure @fig:x", "Figure 1", ("1", "#fig:x")),
        ("@sec:x", "Section 2", ("2", "#sec:x")),
        ("@eq:x", "Equation\xa0(1)", ("1", "#eq:x")),
        ("[](#fig:x)", "Figure 1", ("Figure 1", "#fig:x")),
        ("Table 1", "Table 1", ("Table 1", "#tbl:x")),
        ("Fig. 1", "Fig. 1", ("1", "#fig:x")),
        ("clause 2", "clause 2", ("2", "#sec:x")),
    ],
)
def test_a_reference_shows_its_targets_label(read, typed, shown, reference):
    targets = (
        "## A",
        "## B {#sec:x}",
        f"{PICTURE}{{#fig:x}}",
        TABLE,
        ": T {#tbl:x}",
        r"$$ a \label{eq:x} $$",
    )
    first = read(f"See {typed}.", *targets, numbers_headings=True)[0]
    assert (first.text, references(first)) == (f"See {shown}.", [reference])


def test_chinese_words_that_only_hold_a_label_are_no_references(read):
    first = read(
        "如表 1 及第二條，代表 1 名，民法第一條，見 @tbl:a。",
        "## 第一條 目的",
        "## 第二條 期間",
        "表：營收 {#tbl:a}",
        TABLE,
    )[0]
    assert [text for text, _ in references(first)] == ["表 1", "第二條", "表 1"]
    assert first.text.endswith("見表 1。")


@pytest.mark.parametrize(
    ("typed", "shown"), [("@tbl:no", "?"), ("Table 2", "Table 2"), ("[Table 2](#table-1)", "Table 2")]
)
def test_a_reference_to_nothing_is_reported(read, typed, shown):
    assert read(f"See {typed}.", "Table: T", TABLE, codes=("broken_reference",))[0] == Paragraph(
        f"See {shown}."
    )


def test_links_reach_headings_that_lose_their_numbers_or_share_a_name(read):
    first, *rest = read("[a](#2-costs) [b](#notes-1)", "## 1. Plan", "### Notes", "## 2. Costs", "### Notes")
    anchors = [f"#{heading.anchor}" for heading in rest]
    assert len(set(anchors)) == 4
    assert [span.link for span in spans_of(first.text) if span.link] == anchors[2:]


@pytest.mark.parametrize(
    "typed",
    [
        ["## 1.", "### 1.1", "### 1.2", "## 2.", "### 2.1"],
        ["## 第一章", "### 第一條", "### 第二條", "## 第二章", "### 第三條"],
        ["## 一、", "### （一）", "## 二、", "### （一）"],
        ["## 第1条", "## 第2条"],
        ["## Article I", "## Article II"],
    ],
)
def test_typed_numbers_that_run_in_order_leave_the_text_of_a_report_only(read, typed):
    lines, numbers = [f"{each} Words" for each in typed], [each.split(" ", 1)[1] for each in typed]
    assert headings(read(*lines, "## 5 reasons")) == [
        *((number, "Words") for number in numbers),
        ("", "5 reasons"),
    ]
    assert headings(read(*lines, family="pptx")) == [("", f"{number} Words") for number in numbers]


def test_typed_numbers_with_a_gap_stay_even_where_numbers_are_asked_for(read):
    blocks = read("## 1. A", "## 3. B", numbers_headings=True, codes=("heading_numbers",))
    assert headings(blocks) == [("", "1. A"), ("", "3. B")]


def test_numbered_passes_over_the_title_and_what_stands_apart(read):
    lines = ("# Title", "## Summary {-}", "### Brief", "## 5 reasons", "### One", "## More", "## Appendix A")
    assert [number for number, _ in headings(read(*lines, numbers_headings=True))] == [
        "",
        "",
        "",
        "1",
        "1.1",
        "2",
        "",
    ]


def test_a_callout_without_a_title_gets_one_in_the_documents_language(read):
    assert [read("> [!TIP]\n> Text", lang=lang)[0].title for lang in ("en", "zh-TW", "ja")] == [
        "Tip",
        "提示",
        "ヒント",
    ]


def test_a_slides_layout_in_a_report_is_reported(read):
    assert read("## A {.cards}", codes=("unknown_syntax",))[0].layout == ""
