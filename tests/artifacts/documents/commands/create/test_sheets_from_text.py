"""Workbooks from CSV and from Markdown tables."""

import csv
import io
from datetime import datetime

import openpyxl
import pytest

from artifacts.documents.errors import InputError
from artifacts.documents.formats.sheets import writing

CLEAN = "地區,編號,金額\n台北,00123,1200\n高雄,00456,3400\n"
ROWS = [("地區", "編號", "金額"), ("台北", "00123", 1200), ("高雄", "00456", 3400)]


def sheet(made):
    return openpyxl.load_workbook(made.path).active


def column(*cells):
    text = io.StringIO()
    csv.writer(text).writerows([["Name", "Value"], *(["x", cell] for cell in cells)])
    return text.getvalue()


@pytest.fixture(params=["held", "streamed"])
def either_writer(request, monkeypatch):
    if request.param == "streamed":
        monkeypatch.setattr(writing, "STREAMED_ABOVE_CELLS", 0)


def test_identifiers_stay_exact_texts_beside_a_number(make, either_writer):
    made = make("0900000001,00417,1234567890123456789,980", "xlsx")
    assert list(sheet(made).values) == [("0900000001", "00417", "1234567890123456789", 980)]


@pytest.mark.parametrize(
    ("typed", "value", "shown"),
    [
        ("1,250", 1250, "#,##0"),
        ("12.5%", 0.125, "0.0%"),
        ("NT$1,200", 1200, '"NT$"#,##0'),
        ("(300.50)", -300.5, "0.00;(0.00)"),
        ("300.50-", -300.5, "0.00"),
        ("１２００円", 1200, '0"円"'),
        ("1.234,56", 1234.56, "#,##0.00"),
        ("2026-10-05", datetime(2026, 10, 5), "yyyy-mm-dd"),
        ("2026年10月5日", datetime(2026, 10, 5), 'yyyy"年"m"月"d"日"'),
        ("25/10/2026", datetime(2026, 10, 25), "yyyy-mm-dd"),
        ("5 Oct 2026", datetime(2026, 10, 5), "d mmm yyyy"),
        ("October 5, 2026", datetime(2026, 10, 5), "mmmm d, yyyy"),
    ],
)
def test_a_value_gets_its_type_and_shows_as_it_was_typed(make, typed, value, shown):
    cell = sheet(make(column(typed), "xlsx"))["B2"]
    assert (cell.value, cell.number_format) == (value, shown)


@pytest.mark.parametrize(
    "typed", ["+886912345678", "1-2", "10-", "192.168.100.200", "12E3", "2026-02-30", "▲26"]
)
def test_what_only_looks_like_a_value_stays_text(make, typed):
    assert sheet(make(column(typed), "xlsx"))["B2"].value == typed


def test_one_leading_zero_makes_the_whole_column_identifiers(make):
    assert [cell.value for cell in sheet(make(column("10417", "00418"), "xlsx"))["B"]][1:] == [
        "10417",
        "00418",
    ]


@pytest.mark.parametrize(
    "typed", ["=1+1", "+A1", "@SUM(A1)", "{=1+1}", "<r><t>x</t></r>", "a & <b>", "http://a.example"]
)
def test_text_never_becomes_a_formula_a_link_or_markup(make, typed, either_writer):
    cell = sheet(make(column(typed), "xlsx"))["B2"]
    assert (cell.value, cell.data_type, cell.hyperlink) == (typed, "s", None)


def test_a_markdown_cell_never_becomes_a_formula(make):
    made = make("=2+2\n\n| =A1 | b |\n|-|-|\n| =1+1 | 2 |", "xlsx")
    assert not made.find("xl/worksheets/sheet1.xml", "//x:f")
    assert made.codes == ["kept_as_text"]


@pytest.mark.parametrize(
    "source",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN.replace(",", " , "),
        f"sep=;\n{CLEAN.replace(',', ';')}",
        f"```csv\n{CLEAN}```",
        CLEAN.replace("台北", "\x1b[32m台北\x1b[0m"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_sheet(make, source):
    made = make(source, "xlsx")
    assert (list(sheet(made).values), made.codes) == (ROWS, [])


def test_a_legacy_encoding_is_read_and_called_a_guess(make):
    made = make(CLEAN.encode("big5"), "xlsx")
    assert (list(sheet(made).values), made.codes) == (ROWS, ["guessed_encoding"])


def test_the_header_is_frozen_and_filtered_below_a_title_and_above_the_total(make, either_writer):
    found = sheet(make(f"第三季銷售\n\n{CLEAN}合計,,4600", "xlsx"))
    assert (found["A1"].value, found.freeze_panes, found.auto_filter.ref) == ("第三季銷售", "A3", "A2:C4")
    assert found["C5"].font.bold


def test_columns_fit_their_content_and_long_text_wraps(make):
    found = sheet(make(f'a,b,c\nx,"1,234,567,890.12",{"長" * 100}', "xlsx"))
    narrow, figure, prose = (found.column_dimensions[letter].width for letter in "ABC")
    assert narrow < 16 < figure < prose < 65
    assert found["C2"].alignment.wrap_text
    assert found.row_dimensions[2].height > 45


@pytest.mark.parametrize("header", ["Item;Price", "品名;金額"])
def test_an_unclear_decimal_mark_is_never_guessed(make, header):
    with pytest.raises(InputError, match=r"B2: 1\.200 could"):
        make(f"{header}\nx;1.200", "xlsx")
    assert sheet(make(f"{header}\nx;1.200", "xlsx", decimal=","))["B2"].value == 1200
    assert sheet(make(f"{header}\nx;1.200\ny;3,5", "xlsx"))["B2"].value == 1200


def test_an_unclear_date_stays_text_unless_its_column_tells(make):
    made = make(column("03/04/2026"), "xlsx")
    assert (sheet(made)["B2"].value, made.codes) == ("03/04/2026", ["kept_as_text"])
    assert sheet(make(column("03/04/2026", "25/04/2026"), "xlsx"))["B2"].value == datetime(2026, 4, 3)


def test_a_row_longer_than_the_header_is_kept_and_reported(make):
    made = make("a,b\nx,1\ny,1,200\nz,3", "xlsx")
    assert (made.codes, sheet(made)["C3"].value) == (["ragged_row"], 200)


def test_each_markdown_table_gets_a_sheet_and_no_prose_is_lost(make):
    table = "| Item | Sum |\n|-|-|\n| [Call](tel:123) | **1,200** |\n"
    made = make(f"# Plan\n\n## Q1/Q2\n\nBefore\n\n{table}\n## Q1/Q2\n\n{table}\n## Risks\n\n- After", "xlsx")
    book = openpyxl.load_workbook(made.path)
    assert book.sheetnames == ["Q1 Q2", "Q1 Q2 (2)", "Notes"]
    values = {value for one in book for row in one.values for value in row}
    assert {"Plan", "Before", "Call (tel:123)", 1200, "• After"} <= values


def test_markdown_without_a_table_is_reported(make):
    assert make(f"# Exported today\n{CLEAN}", "xlsx").codes == ["no_table"]


@pytest.mark.parametrize("odd", ["about 1200", "▲500", "12O0"])
def test_a_cell_that_a_sum_of_its_column_would_miss_is_named(make, odd):
    made = make(f"Item,Amount\nRoom 1,100\nRoom 2,{odd}\nRoom 3,300\nRoom 4,n/a\n", "xlsx")
    assert [(finding.code, finding.where) for finding in made.findings] == [("kept_as_text", "made!B3")]


def test_losses_that_a_triangle_marks_are_named_though_they_are_most_of_their_column(make):
    made = make('部門,損益\n東,"▲1,200"\n西,△300\n南,500\n', "xlsx")
    assert [(finding.code, finding.where) for finding in made.findings] == [("kept_as_text", "made!B2")]


def test_names_for_groups_of_columns_stand_above_the_header(make):
    made = make("Customer,,Sales,\nName,ID,Q1,Q2\nAcme,417,10,20\n", "xlsx")
    sheet = openpyxl.load_workbook(made.path).active
    assert list(sheet.values) == [
        ("Customer", None, "Sales", None),
        ("Name", "ID", "Q1", "Q2"),
        ("Acme", "417", 10, 20),
    ]
    assert (sheet.auto_filter.ref, made.findings) == ("A2:D3", [])


def test_a_row_that_is_bold_throughout_looks_like_a_subtotal(make):
    made = make("| Item | Sum |\n|-|-|\n| **Sales** | 9 |\n| **Profit** | **4** |\n| Tax | 1 |", "xlsx")
    sheet = openpyxl.load_workbook(made.path).active
    assert [bool(sheet.cell(row, 2).fill.patternType) for row in (2, 3, 4)] == [False, True, False]
