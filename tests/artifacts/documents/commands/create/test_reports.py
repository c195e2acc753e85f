"""Reports, letters and quotations: what Word keeps up to date in them, and how they are set."""

import re

import docx
import pypdf
import pytest
from PIL import Image

from artifacts.documents.content.blocks import Heading
from artifacts.documents.content.colours import contrast
from artifacts.documents.content.details import Company, Details
from artifacts.documents.content.language import ENGLISH
from artifacts.documents.content.markdown.reader import read_markdown
from artifacts.documents.content.theme import THEMES, Theme
from artifacts.documents.formats.word.writing import write_docx
from tests.artifacts.documents.commands.create.conftest import Made
from tests.editing import edit
from tests.reading import extract

BODY, STYLES = "word/document.xml", "word/styles.xml"
TABLE = "| Region | Sum |\n|-|-|\n| North | 1 |\n\n"
PROSE = "The office reviewed delivery and cost in every region, and found steady progress. " * 6 + "\n\n"
QUOTE = """# 報價單 Quotation

**報價單號 No.：**Q-2026-0417
**日期 Date：**2026 年 12 月 29 日

| 項次 | 品項 | 數量 | 單價 | 金額 |
|:-:|---|--:|--:|--:|
| 1 | 品牌識別設計 | 1 | 180,000 | 180,000 |
| 2 | Delivery | 2 | 500 | 1,000 |
| | 小計 Subtotal | | | 181,000 |
| | 營業稅 VAT 5% | | | 9,050 |
| | 總計 Total | | | NT$190,050 |

<div align="right">青禾設計有限公司</div>

![](seal.png)

| 客戶簽章 Accepted by | 日期 Date |
|---|---|
| <br><br>________________ | <br><br>________________ |
"""


@pytest.fixture
def seal(tmp_path):
    Image.new("RGBA", (400, 400), "red").save(tmp_path / "seal.png")


@pytest.fixture
def written(tmp_path, office):
    def run(blocks, **details):
        blocks = read_markdown(blocks, None, []) if isinstance(blocks, str) else blocks
        write_docx(blocks, path := tmp_path / "written.docx", Details(ENGLISH, **details), None, office, [])
        return Made(path, [])

    return run


def codes(made):
    return [" ".join(code.split()[:1]) for code in made.find(BODY, "//w:instrText/text()")]


def headings(made):
    return re.findall(r"(?m)^#+ (.*)", extract(made.path).markdown)


def test_footnotes_are_real_in_cells_too_and_a_second_mark_refers_to_the_first(make):
    made = make("One[^a] and again[^a].\n\n| x |\n|-|\n| y[^b] |\n\n[^a]: *First*\n[^b]: Second", "docx")
    assert made.find(BODY, "//w:footnoteReference/@w:id") == ["1", "2"]
    assert codes(made) == ["NOTEREF"]
    assert re.findall(r"Footnote \((\d)\): (\w+)", extract(made.path).markdown) == [
        ("1", "First"),
        ("2", "Second"),
    ]


def test_captions_references_and_heading_numbers_follow_a_later_edit(make, tmp_path, without_libreoffice):
    made = make(
        f"# Study\n\n## 1. Aims\n\nSee @tbl:sums in @sec:costs.\n\n## 2. Costs {{#sec:costs}}\n\n"
        f"Table: Sums {{#tbl:sums}}\n\n{TABLE}",
        "docx",
    )
    assert codes(made) == ["REF", "REF", "SEQ"]
    assert "See Table 1 in Section 2." in extract(made.path).text
    new = {"op": "insert", "before": "section:Costs", "markdown": f"# Risks\n\nTable: New\n\n{TABLE}"}
    edit(made.path, tmp_path / "b.docx", new)
    text = extract(tmp_path / "b.docx").text
    assert [
        words for words in ("See Table 2 in Section 3.", "3. Costs", "Table 1. New") if words not in text
    ] == []


@pytest.mark.parametrize(
    ("numbers", "typed"),
    [
        ([(1, "1."), (2, "1.1"), (2, "1.2"), (1, "2."), (2, "2.1"), (1, "")], 0),
        ([(1, "第一章"), (2, "第一條"), (2, "第二條"), (1, "第二章"), (2, "第三條")], 0),
        ([(1, "Article 1"), (2, "(a)"), (2, "(b)"), (1, "Article 2"), (2, "(a)"), (1, "Annex A")], 1),
        ([(1, "1"), (1, "2"), (1, "4")], 3),
        ([(2, "1.1"), (1, "1"), (2, "1.1")], 2),
    ],
)
def test_headings_show_exactly_their_numbers_which_are_typed_only_where_word_cannot_count_them(
    written, numbers, typed
):
    made = written([Heading(level, "Words", number=number) for level, number in numbers], title="Terms")
    assert [each.split() for each in headings(made)[1:]] == [
        [*number.split(), "Words"] for _, number in numbers
    ]
    assert sum(each.text != "Words" for each in docx.Document(made.path).paragraphs[1:]) == typed


def test_a_templates_contents_title_takes_no_number_from_the_headings(make, tmp_path, without_libreoffice):
    docx.Document().save(tmp_path / "house.docx")
    made = make("# Study\n\n## 1. Aims\n\n## 2. Costs", "docx", template="house.docx", toc=True)
    assert headings(made) == ["Study", "1. Aims", "2. Costs"]


def test_a_long_report_with_contents_has_a_cover_without_header_or_number(make, without_libreoffice):
    long, short = (f"# Study\n\n## Aims\n\n{PROSE * count}" for count in (30, 3))
    cover, text = docx.Document(make(long, "docx", toc=True).path).sections
    assert cover._sectPr.xpath("w:headerReference | w:footerReference") == []
    assert text.header.paragraphs[0].text == "Study"
    assert len(docx.Document(make(short, "docx", toc=True).path).sections) == 1


def test_a_turned_page_takes_its_heading_along_and_gives_its_table_the_width(make):
    table = "| Region | Plan | Sum |\n|-|-|-|\n| North | 2 | 1 |\n\n"
    made = make(
        f"# Study\n\nText\n\n## Wide\n\n<!-- landscape -->\n\n{table}<!-- portrait -->\n\nEnd", "docx"
    )
    document = docx.Document(made.path)
    assert [each.page_width > each.page_height for each in document.sections] == [False, True, False]
    assert made.find(BODY, "(//w:p[w:pPr/w:sectPr])[1]//w:t/text()") == ["Text"]
    assert sum(column.width.pt for column in document.tables[0].columns) > 700
    assert made.find("word/footer1.xml", "//w:tabs") == []


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_a_company_heads_only_the_first_page_of_a_letter(written, theme):
    made = written("Dear Ms Okafor,\n\nThank you.", theme=theme, company=Company("Tea & Co", ("1 Quay",)))
    (section,) = docx.Document(made.path).sections
    assert section.different_first_page_header_footer
    assert section.first_page_header._element.xpath(".//w:t/text()") == ["Tea & Co", "1 Quay"]
    assert section.header.is_linked_to_previous


def test_a_quotation_is_set_as_one(make, seal):
    made = make(QUOTE, "docx")
    document = docx.Document(made.path)
    first, second = document.paragraphs[1:3]
    assert first.text == "報價單號 No.：\tQ-2026-0417"
    assert first.paragraph_format.left_indent == second.paragraph_format.left_indent > 0
    assert [len(row._tr.tc_lst) for row in document.tables[0].rows] == [5, 5, 5, 3, 3, 3]
    assert made.find(BODY, "(//w:tblLook)[1]/@w:lastRow") == ["1"]
    assert document.inline_shapes[0].width.cm < 3
    assert made.find(BODY, "//w:p[.//w:drawing]/w:pPr/w:jc/@w:val") == ["right"]
    assert "_" not in extract(made.path).text
    assert len(made.find(BODY, "//w:tbl[2]//w:r[w:tab]/w:rPr/w:u")) == 2
    assert made.find(BODY, "//w:tbl[2]/w:tr[1]//w:p[not(w:pPr/w:keepNext)]") == []


def test_a_few_lines_too_many_do_not_get_a_page_of_their_own(make):
    pages = [len(pypdf.PdfReader(make(PROSE * count, "pdf").path).pages) for count in (9, 14)]
    assert pages == [1, 2]


def test_dates_stay_on_one_line_beside_long_texts(make):
    row = f"| {PROSE.strip()} | 12 September 2027 | {PROSE.strip()} | {PROSE.strip()} |"
    (table,) = docx.Document(make(f"| a | b | c | d |\n|-|-|-|-|\n{row}", "docx").path).tables
    assert table.columns[1].width.pt > 95


def test_merged_cells_are_merged_and_a_header_of_two_rows_repeats_whole(make):
    made = make(
        "<table><tr><th rowspan=2>Unit</th><th colspan=2>2026</th></tr><tr><th>Sum</th><th>Share</th></tr>"
        "<tr><td>Solar</td><td>1,950</td><td>25%</td></tr></table>",
        "docx",
    )
    assert (made.find(BODY, "//w:gridSpan/@w:val"), len(made.find(BODY, "//w:vMerge"))) == (["2"], 2)
    assert len(made.find(BODY, "//w:tblHeader")) == 2
    assert made.find(BODY, "//w:tr[3]//w:jc/@w:val") == ["left", "right", "right"]


def test_east_asian_text_is_never_slanted(make):
    assert make("這是*重點*，and *this*。", "docx").find(BODY, "//w:r[w:rPr/w:i]/w:t/text()") == ["this"]


def test_text_stays_readable_with_a_pale_accent(written):
    made = written(
        f"## Aims\n\n{TABLE}", title="Study", theme=Theme(accents=("FFE066", *Theme().accents[1:]))
    )
    (fill,) = set(made.find(BODY, "//w:tr[1]//w:shd/@w:fill"))
    for style, ground in (("Title", "FFFFFF"), ("Heading1", "FFFFFF"), ("TableHeading", fill)):
        (colour,) = made.find(STYLES, f"//w:style[@w:styleId='{style}']/w:rPr/w:color/@w:val")
        assert contrast(colour, ground) >= 4.5
