"""`convert` of a PDF, a scan or a photo to a workbook: its tables, typed and joined across pages."""

import json
from datetime import datetime
from pathlib import Path

import openpyxl
import pypdfium2
import pytest
from PIL import Image, ImageDraw

from artifacts.documents.formats.pdf_sheets.arithmetic import checks
from tests.pdf_specimens import one_page, text
from tests.scans import _font, photographed, saved

HEADER = ["Date", "Details", "Out", "In", "Balance"]
STARTS, ENDS = (50, 130), (380, 450, 530)
FEE = ["2026-01-02", "Fee", "1.50", "", "998.50"]
PAY = ["2026-01-03", "Pay", "", "1,000.00", "1,998.50"]
RENT = ["2026-01-04", "Rent", "900.00", "", "1,098.50"]


def cells(rows, top=700, starts=STARTS, ends=ENDS):
    """Words start at `starts`, and figures end at `ends`."""
    for line, row in enumerate(rows):
        for column, words in enumerate(row):
            width = sum(2.8 if one in ",.-() " else 5.6 if one.isascii() else 10 for one in words)
            x = starts[column] if column < len(starts) else ends[column - len(starts)] - width
            if words:
                yield column, text(words, x, top - 14 * line, size=10)


def table(rows, top=700, **places):
    return "".join(drawn for _, drawn in cells(rows, top, **places))


def pdf(*pages):
    with pypdfium2.PdfDocument.new() as whole:
        for content in pages:
            with pypdfium2.PdfDocument(one_page(content, name="page.pdf").read_bytes()) as page:
                whole.import_pages(page)
        whole.save("a.pdf")
    return "a.pdf"


@pytest.fixture
def convert(cli):
    def run(source, *options, out="a.xlsx"):
        return json.loads(cli("convert", source, "--out", out, "--format", "json", *options).out)

    return run


@pytest.fixture
def sheets(convert):
    def read(source, *options):
        assert convert(source, *options)["marker"]
        book = openpyxl.load_workbook("a.xlsx")
        return {sheet.title: [list(row) for row in sheet.values if any(row)] for sheet in book}

    return read


@pytest.fixture
def rows_of(sheets):
    def read(source, *options):
        (rows,) = sheets(source, *options).values()
        return rows

    return read


def numbered(content, number):
    return text("Harbour Bank", 50, 810, size=8) + text(f"Page {number} of 2", 280, 30, size=8) + content


@pytest.mark.parametrize("by_column", [False, True], ids=["drawn by row", "drawn by column"])
@pytest.mark.parametrize(
    "wrapped",
    [
        [["2026-01-03", "Transfer from Mei Lin for the", "", "20.00", "1,018.50"], ["", "garden"]],
        [["2026-01-03", "Transfer from Mei Lin for the"], ["", "garden", "", "20.00", "1,018.50"]],
    ],
    ids=["figures first", "figures last"],
)
def test_each_amount_of_a_statement_is_in_its_row_and_column(rows_of, wrapped, by_column):
    drawn = list(cells([HEADER, FEE, *wrapped, RENT]))
    content = "".join(one for _, one in sorted(drawn, key=lambda cell: cell[0] * by_column))
    assert rows_of(pdf(content)) == [
        HEADER,
        [datetime(2026, 1, 2), "Fee", 1.5, None, 998.5],
        [datetime(2026, 1, 3), "Transfer from Mei Lin for the garden", None, 20, 1018.5],
        [datetime(2026, 1, 4), "Rent", 900, None, 1098.5],
    ]


@pytest.mark.parametrize("header", [[HEADER], []], ids=["repeated header", "none"])
@pytest.mark.parametrize("rest", [[RENT], [RENT, RENT]], ids=["one row", "two rows"])
def test_a_table_is_joined_past_running_heads_though_a_column_is_empty_on_one_page(rows_of, header, rest):
    rows = rows_of(pdf(numbered(table([HEADER, FEE, PAY], 110), 1), numbered(table(header + rest, 760), 2)))
    assert [row[0] for row in rows[:2]] == ["Harbour Bank", "Date"]
    assert [row[2:] for row in rows[2:]] == [
        [1.5, None, 998.5],
        [None, 1000, 1998.5],
        *[[900, None, 1098.5]] * len(rest),
    ]


def test_a_row_that_the_page_break_cuts_is_one_row(rows_of):
    rows = rows_of(pdf(table([HEADER, FEE, PAY], 110), table([HEADER, ["", "for January"], RENT, FEE], 760)))
    assert [row[1] for row in rows] == ["Details", "Fee", "Pay for January", "Rent", "Fee"]


@pytest.mark.parametrize(
    "second",
    [
        text("Account 222", 50, 780) + table([HEADER, RENT, FEE], 760),
        table([["Day", "Payee", "Net", "Tax", "Gross"], RENT, FEE], 760),
    ],
    ids=["another account", "another header"],
)
def test_another_table_with_as_many_columns_has_its_own_sheet(sheets, second):
    found = sheets(pdf(text("Account 111", 50, 130) + table([HEADER, FEE, PAY], 110), second))
    assert (len(found), len(found["Account 111"])) == (2, 4)


@pytest.mark.parametrize(
    ("name", "printed", "typed"),
    [
        ("Sum", ["1,234.50", "(1,234)", "1,234-", "12%"], [1234.5, -1234, -1234, 0.12]),
        ("Sum", ["NT$1,200", "300元", "１，２３４"], [1200, 300, 1234]),
        ("Sum", ["1,200", "△1,234", "▲500"], [1200, -1234, -500]),
        ("Change", ["▲5%", "▼2%"], ["▲5%", "▼2%"]),
        ("Account", ["12345678", "87654321"], ["12345678", "87654321"]),
        ("Other", ["00123", "45678"], ["00123", "45678"]),
        ("Date", ["115/03/08", "115/12/31"], [datetime(2026, 3, 8), datetime(2026, 12, 31)]),
        ("Note", ["=1+1", "=A1"], ["=1+1", "=A1"]),
    ],
)
def test_cells_are_typed(rows_of, name, printed, typed):
    rows = [["Item", name, "Qty"], *(["Tea", one, "2"] for one in printed)]
    assert [row[1] for row in rows_of(pdf(table(rows, starts=(50,), ends=(300, 400))))[1:]] == typed
    assert openpyxl.load_workbook("a.xlsx").active["B2"].data_type != "f"


def test_a_decimal_comma_can_be_asked_for(rows_of):
    source = pdf(table([["Item", "Sum"], ["Tea", "1.200"], ["Rice", "3.400"]], starts=(50,)))
    assert [row[1] for row in rows_of(source, "--decimal", ",")[1:]] == [1200, 3400]


def test_a_credit_mark_stands_beside_its_amount_and_is_warned_of(rows_of, convert):
    source = pdf(table([["Item", "Sum"], ["Tea", "3.20"], ["Refund", "5.00 CR"]], starts=(50,)))
    assert rows_of(source)[1:] == [["Tea", 3.2, None], ["Refund", 5, "CR"]]
    assert [one["code"] for one in convert(source)["findings"]] == ["unsigned_amounts"]


def test_a_figure_that_all_but_touches_the_next_cell_is_a_cell_of_its_own(rows_of):
    rows = [["12", "Green tea", "340"], ["7", "Brown rice", "80"], ["130", "Paper bag", "260"]]
    content = "".join(
        text(count, 197 - 5.56 * len(count), y, size=10)
        + text(name, 200, y, size=10)
        + text(amount, 350, y, size=10)
        for (count, name, amount), y in zip(rows, (700, 686, 672), strict=True)
    )
    assert rows_of(pdf(content)) == [[int(count), name, int(amount)] for count, name, amount in rows]


def test_text_far_from_any_table_is_kept_on_a_sheet_of_its_own(sheets):
    found = sheets(pdf(table([HEADER, FEE, PAY]), text("Terms apply.")))
    assert found["Other text"][1:] == [[2, "Terms apply."]]


def test_a_csv_holds_the_chosen_table_alone_and_says_what_it_lacks(sheets, convert):
    source = pdf(
        text("January", 50, 730) + table([HEADER, FEE, RENT]),
        text("February", 50, 730) + table([HEADER, PAY]),
    )
    findings = convert(source, "--sheet", "February", out="a.csv")["findings"]
    assert Path("a.csv").read_text("utf-8-sig").splitlines() == [
        ",".join(HEADER),
        "2026-01-03,Pay,,1000.00,1998.50",
    ]
    assert "outside the tables" in findings[0]["message"]
    assert list(sheets(source, "--pages", "2")) == ["February"]


def test_a_pdf_with_no_table_says_what_to_do(cli):
    outcome = cli("convert", pdf(text("Only a few words.")), "--out", "a.xlsx")
    assert not Path("a.xlsx").exists()
    assert "No table was found. Read its text with `extract`" in outcome.err


def test_query_sums_a_table_over_its_pages(cli):
    source = pdf(table([HEADER, FEE, PAY], 110), table([HEADER, RENT], 760))
    answer = cli("query", source, "--sql", 'SELECT sum("Out") FROM "Table 1"', "--format", "json")
    assert json.loads(answer.out)["rows"] == [[901.5]]


def test_a_photo_of_a_receipt_has_its_amounts_and_a_mark_where_they_do_not_add_up(convert):
    items = [("品名", "數量", "單價", "金額"), ("鮮乳", "2", "89", "178"), ("雞蛋", "3", "75", "225")]
    items += [("橄欖油", "2", "640", "1,230"), ("合計", "", "", "1,683"), ("現金", "", "", "2,000")]
    page = Image.new("RGB", (640, 400), "white")
    draw, font = ImageDraw.Draw(page), _font("Noto Sans CJK TC", 26)
    draw.text((230, 30), "好鄰居超市", "black", font)
    for line, row in enumerate(items):
        for words, x, anchor in zip(row, (30, 370, 480, 610), ("lm", "rm", "rm", "rm"), strict=True):
            draw.text((x, 120 + 40 * line), words, "black", font, anchor)
    Path("a.jpg").write_bytes(saved(photographed(page, seed=1)))
    findings = convert("a.jpg")["findings"]
    sheet = openpyxl.load_workbook("a.xlsx")["好鄰居超市"]
    assert [cell.value for cell in sheet["D"][2:8]] == ["金額", 178, 225, 1230, 1683, 2000]
    assert sheet.auto_filter.ref == "A3:D6"
    assert [one["where"] for one in findings if one["code"] == "does_not_add_up"] == [
        "好鄰居超市!D6",
        "好鄰居超市!D7",
    ]
    assert findings[0]["code"] == "ocr"
    assert "1,280" in sheet["D6"].comment.text
    assert (sheet["D6"].fill.fgColor.rgb, sheet["D5"].comment) == ("FFFFEB84", None)


@pytest.mark.parametrize(
    ("rows", "totals", "broken"),
    [
        ([{3: 100}, {1: 10, 3: 90}, {2: 5, 3: 95}, {1: 28, 3: 75}, {1: 5, 3: 70}], [], [(3, 3)]),
        ([{1: 5, 3: 70}, {1: 20, 3: 75}, {2: 5, 3: 95}, {1: 10, 3: 90}], [], []),
        ([{1: 60}, {1: 40}, {1: 100}, {1: 5}, {1: 105}], [2, 4], []),
        ([{1: 60}, {1: 40}, {1: 100}, {1: 5}, {1: 100}], [2, 4], []),
        ([{1: 60}, {1: 40}, {1: 100}, {1: 5}, {1: 165}], [2, 4], [(4, 1)]),
    ],
    ids=["misread debit", "newest first", "tax added", "tax included", "misread total"],
)
def test_only_a_figure_that_breaks_the_tables_own_sums_is_named(rows, totals, broken):
    figures = [{column: float(value) for column, value in row.items()} for row in rows]
    assert [one.place for one in checks(figures, totals) if not one.holds] == broken
