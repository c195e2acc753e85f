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


def test_rounded_figures_and_a_column_of_zeros_break_no_sum():
    thousands = [{1: 600.0}, {1: 401.0}, {1: 1000.0}]
    assert [one.holds for one in checks(thousands, [2])] == [False]
    assert not checks(thousands, [2], is_rounded=True)
    assert checks([*thousands[:2], {1: 1010.0}], [2], is_rounded=True)
    zeros = [{1: 7.0}, *({1: 0.0, 2: one, 3: one} for one in (12.0, 30.0, 45.0, 51.0))]
    assert all(one.holds for one in checks(zeros, []))


@pytest.mark.parametrize(
    ("label", "typed"),
    [("内消費税", 39), ("incl. VAT", "(39)"), ("其中利息", "(39)"), ("Discount", -39)],
)
def test_brackets_that_may_mean_of_which_are_no_minus(rows_of, convert, label, typed):
    source = pdf(table([["Item", "Sum"], ["Tea", "529"], ["Rice", "80"], [label, "(39)"]], starts=(50,)))
    assert rows_of(source)[-1] == [label, typed]
    assert ("unclear_sign" in [one["code"] for one in convert(source)["findings"]]) == (typed == "(39)")


def grid(xs, ys):
    across = "".join(f"{xs[0]} {y} m {xs[-1]} {y} l S " for y in ys)
    return across + "".join(f"{x} {ys[0]} m {x} {ys[-1]} l S " for x in xs)


def test_totals_under_a_grid_stay_under_their_column_and_page_numbers_go(rows_of):
    content = grid((45, 300, 400, 535), (711, 697, 683, 669))
    content += table(
        [["Item", "Qty", "Sum"], ["Tea", "2", "60"], ["Rice", "1", "40"]], starts=(50,), ends=(380, 530)
    )
    content += table([["Subtotal", "100"], ["Total", "105"]], 650, starts=(410,), ends=(530,))
    rows = rows_of(pdf(content + text("第1頁，共1頁", 280, 30, size=8)))
    assert rows[3:] == [["Subtotal", None, 100], ["Total", None, 105]]


def test_a_grid_may_lack_the_rule_between_two_columns_and_have_its_header_above_it(rows_of):
    rows = [["Rank", "Country", "People"], ["1", "India", "1,403"], ["2", "Peru", "34"], ["3", "Mali", "21"]]
    content = grid((45, 120, 385), (697, 683, 669, 655)) + table(rows)
    assert rows_of(pdf(content)) == [rows[0], [1, "India", 1403], [2, "Peru", 34], [3, "Mali", 21]]


def test_a_title_inside_the_frame_is_no_row_and_a_spread_label_is_whole(sheets):
    content = (
        grid((45, 300, 385), (711, 697, 683, 669)) + "45 669 340 80 re S " + text("Budget", 150, 725, size=18)
    )
    content += table([["Item", "Sum"], ["20", "60"], ["Other", "40"]], starts=(50,))
    content += "".join(text(one, x, 686, size=10) for one, x in zip("總務部", (100, 160, 220), strict=True))
    assert sheets(pdf(content))["Budget"][1:3] == [["Item", "Sum"], ["20 總務部", 60]]


def test_figures_with_units_are_whole_cells_under_their_header(rows_of):
    rows = [
        ["Measure", "Target", "Result"],
        ["Sales", "$17.8m", "$18.4m"],
        ["Sites", "680", "700"],
        ["Days", "60", "65"],
    ]
    content = "".join(table([row], 700 - 22 * at, starts=(50,)) for at, row in enumerate(rows))
    assert [row[0] for row in rows_of(pdf(content))] == ["Measure", "Sales", "Sites", "Days"]
    content = "".join(
        text("Our goal", 50, y, size=10)
        + text(figure, 297.5 - 5.56 * 2.5, y, size=10)
        + text(unit, 300, y, size=10)
        + text("12", 400, y, size=10)
        for figure, unit, y in [("3.2", "億円", 700), ("4.5", "億円", 686), ("1.5", "施設", 672)]
    )
    assert [row[1] for row in rows_of(pdf(content))] == ["3.2 億円", "4.5 億円", "1.5 施設"]


@pytest.mark.parametrize("place", [0, 2])
def test_an_item_that_takes_a_line_of_its_own_does_not_end_a_receipt(rows_of, place):
    rows = [["Tea", "1", "3.20"], ["Rice", "2", "8.00"], ["Milk", "1", "1.10"], ["Eggs", "1", "2.40"]]
    rows[place:place] = [["Organic extra virgin olive oil from Crete"], ["", "1", "12.99"]]
    found = rows_of(pdf(table([["Item", "Qty", "Sum"], *rows], starts=(50,), ends=(170, 230))))
    assert (found[0], len(found)) == (["Item", "Qty", "Sum"], 6)
    assert found[1 + place] == ["Organic extra virgin olive oil from Crete", 1, 12.99]


@pytest.mark.parametrize("out", ["a.xlsx", "a.csv", "a.docx", "b.pdf"])
def test_every_conversion_tells_what_was_not_read(cli, convert, out):
    page = Image.new("RGB", (640, 250), "white")
    draw, font = ImageDraw.Draw(page), _font("Noto Sans CJK TC", 26)
    rows = [
        ("Item", "Kg", "Price", "Sum"),
        ("Apples", "0.856", "12.80", "10.96"),
        ("Pears", "1.250", "8.00", "10.00"),
    ]
    for line, row in enumerate([*rows, ("Rice", "2", "3.50", "7.00"), ("Beans", "3", "1.50", "4.50")]):
        for words, x, anchor in zip(row, (30, 330, 470, 610), ("lm", "rm", "rm", "rm"), strict=True):
            draw.text((x, 40 + 40 * line), words, "black", font, anchor)
    draw.ellipse((170, 145, 215, 178), "black")
    page.save("a.png")
    told = {one["code"]: one["message"] for one in convert("a.png", out=out)["findings"]}
    assert "OCR missed" in told["not_read"]
    if out in ("a.xlsx", "a.docx"):
        assert "Not everything on page 1 of the original could be read" in cli("extract", out).out
    if out == "a.xlsx":
        assert [cell.value for cell in openpyxl.load_workbook(out).active["B"][1:3]] == [0.856, 1.25]
