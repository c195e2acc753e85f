"""What a typesetter would see to: sub-clauses, punctuation, totals, seals and full pages."""

import re

import docx
import pytest

from artifacts.documents.content.blocks import Callout, ListItem
from artifacts.documents.content.markdown.reader import read_markdown
from artifacts.documents.content.numbering.clauses import with_clauses
from tests.editing import edit
from tests.reading import extract

BODY = "word/document.xml"
CHART = '```chart\n{"type": "column", "categories": ["a", "b"], "series": [{"name": "n", "values": [1, 2]}]}\n```\n\n'
LONG = "The Supplier shall deliver the goods to the site on the day that the order names"
CONTRACT = f"""# Terms

## 1. Scope

1.1 {LONG}.
1.2 The Client shall:
(a) give access; and
(b) pay as clause 2.1 says.

## 2. Price

2.1 The price is fixed.
"""


def lines(count):
    return "".join(f"Line {number}.\n\n" for number in range(count))


def table(rows):
    return "Table: Sums\n\n| Item | A | B |\n|-|-|-|\n" + "| x | 1 | 2 |\n" * rows + "\n"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("1.1 A:\n\n(a) b\n\n(i) c\n\n(ii) d\n\n(b) e\n\n1.2 F", "0 1.1|1 (a)|2 (i)|2 (ii)|1 (b)|0 1.2"),
        ("(h) a\n(i) b\n(j) c", "0 (h)|0 (i)|0 (j)"),
        (
            "一、甲\n　（一）乙\n　　1. 丙\n　　2. 丁\n　（二）戊\n二、己",
            "0 一、|1 （一）|2 1.|2 2.|1 （二）|0 二、",
        ),
        ("1. A\n   - (a) b\n   - (b) c\n2. D", "0 1.|1 (a)|1 (b)|0 2."),
        ("甲は支払う。\n\n２　乙は納める。", "0 ２"),
        ("1.1 million came.\n\n1.2 million left.\n\nA. Smith agreed.\n\n3.5 GHz is fast.", ""),
    ],
)
def test_sub_clauses_nest_by_their_numbers_and_figures_stay_text(source, expected):
    items = [each for each in with_clauses(read_markdown(source, None, [])) if isinstance(each, ListItem)]
    assert "|".join(f"{each.depth} {each.marker}" for each in items) == expected


def test_sub_clauses_and_their_references_follow_a_new_heading(make, tmp_path, without_libreoffice):
    made = make(CONTRACT, "docx")
    assert re.findall(r"\d\.\d(?= The)|\([ab]\)", extract(made.path).markdown) == [
        "1.1",
        "1.2",
        "(a)",
        "(b)",
        "2.1",
    ]
    edit(
        made.path, tmp_path / "later.docx", {"op": "insert", "before": "section:Price", "markdown": "# Term"}
    )
    later = extract(tmp_path / "later.docx").markdown
    assert "3.1 The price" in later
    assert "clause 3.1 says" in later


def test_typographic_text_is_found_by_plain_characters(make, tmp_path):
    made = make("""The “Client” won’t pay £2.4\xa0million for `"x"`.""", "docx")
    assert docx.Document(made.path).paragraphs[0].text == 'The “Client” won’t pay £2.4\xa0million for "x".'
    old = """"Client" won't pay £2.4 million"""
    replace = {"op": "replace", "at": f"text:{old}", "old": old, "new": old.replace("4", "5")}
    edit(made.path, tmp_path / "later.docx", replace)
    assert (
        docx.Document(tmp_path / "later.docx")
        .paragraphs[0]
        .text.startswith("The “Client” won’t pay £2.5\xa0m")
    )


def test_a_chart_gives_up_height_to_stay_on_its_page(make):
    def height(above, below):
        return int(
            make(lines(above) + CHART + lines(below), "docx").find(BODY, "//*[local-name()='extent']/@cy")[0]
        )

    assert 0.6 < height(22, 22) / height(2, 2) < 0.9


@pytest.mark.parametrize(
    ("below", "goes_first"), [("Sales rose.", True), ("The table above shows it.", False)]
)
def test_text_goes_before_a_table_that_does_not_fit_unless_it_looks_back(make, below, goes_first):
    text = extract(make(lines(25) + table(5) + f"{below}\n\n## Next\n\n" + lines(15), "docx").path).markdown
    assert (text.index(below) < text.index("Sums")) == goes_first


def test_a_table_that_would_leave_a_hole_is_split_with_three_rows_on_each_side(make):
    made = make(lines(20) + table(12) + "## Next\n\n" + lines(15), "docx")
    free = [
        number for number, row in enumerate(made.find(BODY, "//w:tr")) if not row.findall(".//{*}keepNext")
    ]
    assert len(free) > 1
    assert 3 <= free[0] <= free[-2] <= 9


def test_every_total_has_one_look_and_brackets_hang(make):
    rows = "| Sales | 10 |\n| Cost | (4) |\n| **Gross** | **6** |\n| Tax | (1) |\n| Other | 0 |\n| **Net** | **5** |"
    made = make(f"| Item | 2026 |\n|-|-:|\n{rows}", "docx")
    assert made.find(BODY, "//w:tr[w:tc/w:tcPr/w:tcBorders/w:top]/w:tc[1]//w:t/text()") == ["Gross", "Net"]
    assert made.find(BODY, "//w:p[w:pPr/w:ind/@w:right < 0]//w:t/text()") == ["(4)", "(1)"]
    assert sum(column.width.pt for column in docx.Document(made.path).tables[0].columns) < 300


def test_a_japanese_party_seals_beside_the_name_below_a_closing_set_apart(make):
    parties = "**甲**\n代表取締役　中村 和彦\n東京都港区\n\n**乙**\n代表取締役　加藤 志保　㊞\n京都市"
    made = make(
        f"これを守る。\n\n本契約の成立を証するため、記名押印する。\n\n::: signatures\n{parties}\n:::", "docx"
    )
    document = docx.Document(made.path)
    assert [cell.text for cell in document.tables[0].rows[1].cells] == [
        "代表取締役　中村 和彦\t印",
        "代表取締役　加藤 志保\t㊞",
    ]
    assert not made.find(BODY, "//w:u")
    assert document.paragraphs[1].paragraph_format.space_before.pt > 18


@pytest.mark.parametrize("title", ["# Notice {.center}", "No. 7 {.right}\n\n# <center>Notice</center>"])
def test_a_centred_title_stays_centred(make, title):
    made = make(f"{title}\n\nText", "docx")
    assert made.find(BODY, "//w:pPr[w:pStyle/@w:val='Title']/w:jc/@w:val") == ["center"]


def test_a_long_title_of_a_callout_stays_its_title():
    (callout,) = read_markdown(f"> [!NOTE] {LONG}\n> It is urgent.", None, [])
    assert isinstance(callout, Callout)
    assert (callout.title, callout.blocks[0].text) == (LONG, "It is urgent.")


def test_a_date_is_sent_to_the_right_margin(make):
    made = make('**Engineer** \\hfill 2016\n\nAnalyst <span style="float:right">2014</span>', "docx")
    assert (made.codes, made.find(BODY, "//w:tabs/w:tab/@w:val")) == ([], ["right", "right"])


def test_a_tables_id_does_not_go_to_the_picture_above_it(make, photo):
    source = f"@fig:a, @tbl:b\n\n![Shop]({photo}){{#fig:a}}\n\n" + table(1).replace("Sums", "Sums {#tbl:b}")
    assert "Figure 1, Table 1" in extract(make(source, "docx").path).markdown


@pytest.mark.slow
def test_contents_that_would_spill_a_few_lines_keep_to_one_page(make):
    chapters = "".join(f"# C{number}\n\n## A\n\n## B\n\n## D\n\n## E\n\n" for number in range(10))
    made = make(f"---\ntitle: T\ntoc: true\ncover: true\n---\n{chapters}", "docx")
    assert made.find(BODY, "(//w:hyperlink)[1]//w:t/text()") == ["C0", "3"]


@pytest.mark.parametrize(
    ("label", "figure", "is_sum"),
    [("Total overheads", "(30)", True), ("販管費 計", "(30)", True), ("Total users", "900", False)],
)
def test_a_named_total_among_the_rows_is_one_if_it_adds_up(make, label, figure, is_sum):
    made = make(
        f"| Item | Sum |\n|-|-|\n| In | 90 |\n| Pay | (10) |\n| Rent | (20) |\n| {label} | {figure} |\n| Left | 60 |",
        "docx",
    )
    assert bool(made.find(BODY, "//w:tr[5][.//w:b and .//w:tcBorders/w:top]")) is is_sum


@pytest.mark.parametrize(("count", "is_numbered"), [(3, False), (50, True)])
def test_a_paper_of_one_page_has_no_page_number(make, count, is_numbered):
    made = make(f"---\nheader: Acme\n---\n# Note\n\n{lines(count)}", "pdf")
    words = extract(made.path).markdown
    assert ("1 / " in words) is is_numbered
    assert "Acme" in words


@pytest.mark.parametrize("theme", ["modern", "classic", "minimal"])
def test_a_wide_picture_before_any_text_goes_on_the_cover(make, photo, theme):
    made = make(f"---\ncover: true\ntheme: {theme}\n---\n# Year\n\n![]({photo})\n\n## One\n\nText", "docx")
    (picture,) = made.find(BODY, "//*[local-name()='blip']")
    assert picture.xpath("following::*[local-name()='pPr']/*[local-name()='sectPr']")


def test_a_small_picture_at_one_side_has_its_paragraph_beside_it(make, photo):
    made = make(f"![]({photo}){{width=6cm align=right}}\n\n{LONG}.", "docx")
    assert made.find(BODY, "//w:tc[1]//w:t/text()") == [f"{LONG}."]
    assert made.find(BODY, "//w:tc[2]//w:drawing")


@pytest.mark.parametrize(("header", "is_large"), [("23% | 5 min", True), ("2025 | 2026", False)])
def test_key_figures_are_large(make, header, is_large):
    made = make(f"| {header} |\n|-|-|\n| less energy | to install |", "docx")
    assert bool(made.find(BODY, "//w:sz[@w:val > 40]")) is is_large


def test_boxes_for_seals_are_alike_though_one_is_stamped(make, photo):
    made = make(f"| 社長 | 経理部長 | 起案者 |\n|-|-|-|\n| | | ![]({photo}){{width=1.5cm}} |", "docx")
    assert len(set(made.find(BODY, "//w:gridCol/@w:w"))) == 1
    assert made.find(BODY, "//w:tblStyle/@w:val") == ["BoxedTable"]


def test_a_table_that_is_too_wide_wraps_its_values_before_it_breaks_a_word(make):
    made = make(
        "| Bandwidth " + "| T " * 9 + "|\n" + "|-" * 10 + "|\n| 1 " + "| −40 to 125 or 260 " * 9 + "|", "pdf"
    )
    assert "Bandwidth" in extract(made.path).markdown


def test_a_quotation_has_its_source_on_a_line_of_its_own(make):
    made = make(f'> "{LONG}."\n> — Dana Whitfield', "docx")
    assert made.find(BODY, "//w:br/following::w:t/text()") == ["— Dana Whitfield"]


def test_lines_to_sign_on_show_with_an_older_template(make, tmp_path):
    docx.Document().save(tmp_path / "old.docx")
    made = make("---\ntemplate: old.docx\n---\n::: signatures\n**Buyer**\nDate:\n:::", "docx")
    assert len(made.find(BODY, "//w:t[starts-with(., '________')]")) == 2


def test_the_end_of_a_last_paragraph_is_not_left_alone_on_a_page(make, photo):
    made = make(f"{lines(14)}![]({photo})\n\n{LONG * 11}.\n\n<!-- landscape -->\n\nWide", "pdf")
    assert "Wide\n\n2 / 2" in extract(made.path).markdown
