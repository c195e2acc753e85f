"""A list in a fill repeats the rows that name it, and what read those rows reads all of them."""

from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from artifacts.documents.errors import InputError
from tests.deck_specimens import picture
from tests.editing import edit
from tests.specimens import parts, workbook

ITEMS = [{"name": name, "qty": qty, "price": 10 * qty} for qty, name in enumerate("abc", 1)]
HEAD = ["Item", "Qty", "Price", "Amount"]
LINE = ["{{items.name}}", "{{items.qty}}", "{{items.price}}", "=B2*C2"]


@pytest.fixture
def fill(office):
    def run(*rows, dress=None, name="Budget", **values):
        with workbook("a.xlsx", name) as (book, sheet):
            for number, row in enumerate(rows):
                for column, value in enumerate(row):
                    if value is not None:
                        sheet.write(number, column, value)
            if dress:
                dress(book, sheet)
        return edit("a.xlsx", "b.xlsx", {"op": "fill", "values": values}, office=office)

    return run


def column(letter, sheet=0, *, stored=False):
    cells = openpyxl.load_workbook("b.xlsx", data_only=stored).worksheets[sheet][letter]
    return [cell.value for cell in cells]


def test_totals_of_every_kind_take_in_the_items(fill):
    def dress(book, _):
        book.define_name("Amounts", "=Budget!$D$2")
        book.add_worksheet().write_column(
            0, 0, ["=SUM(Amounts)", "=Budget!D3", '=SUMIF(Budget!A2,"b",Budget!D2)']
        )

    totals = ["=SUM(D2:D2)", "=SUM(D2)", "=SUBTOTAL(9,D2)", "=SUMPRODUCT(B2*C2)", "=D3*1.05"]
    fill(HEAD, LINE, *([None, None, None, total] for total in totals), dress=dress, items=ITEMS)
    assert column("D")[1:6] == ["=B2*C2", "=B3*C3", "=B4*C4", "=SUM(D2:D4)", "=SUM(D2:D4)"]
    assert column("D", stored=True)[1:] == [10, 40, 90, 140, 140, 140, 140, 147]
    assert column("A", 1, stored=True) == [140, 140, 40]


@pytest.mark.parametrize(("count", "closing"), [(3, 106), (0, 100)])
def test_a_balance_runs_on_and_a_rate_stays(fill, count, closing):
    fill(
        [None, 100, 2],
        ["In", "Balance", "Twice", "So far", "Share"],
        ["{{items.qty}}", "=B1+A3", "=A3*C1", "=SUM(A$3:A3)", "=A3/SUM($A$3:$A$3)"],
        ["=SUM(A3)", "=B3"],
        items=ITEMS[:count],
    )
    assert column("B", stored=True)[-1] == closing
    assert b"#REF" not in parts("b.xlsx")["xl/worksheets/sheet1.xml"]
    if count:
        assert [column(letter, stored=True)[2:5] for letter in "CD"] == [[2, 4, 6], [1, 3, 6]]
        assert column("E", stored=True)[4] == 0.5


def test_what_dresses_a_row_is_repeated_and_what_lies_under_it_moves(fill):
    def dress(book, sheet):
        sheet.merge_range("A2:B2", "{{items.name}}", book.add_format({"bold": True}))
        sheet.set_row(1, 30)
        sheet.data_validation("C2", {"validate": "integer", "criteria": ">", "value": 0})
        sheet.conditional_format("C2", {"type": "formula", "criteria": "=$C2>1", "format": book.add_format()})
        sheet.insert_image("A5", "seal.png", {"image_data": picture()})
        sheet.print_area("A1:C2")
        chart = book.add_chart({"type": "column"})
        chart.add_series({"values": "=Budget!$C$2"})
        sheet.insert_chart("F8", chart)

    fill(["Item", None, "Qty"], [None, None, "{{items.qty}}"], dress=dress, items=ITEMS)
    sheet = openpyxl.load_workbook("b.xlsx").active
    assert sorted(map(str, sheet.merged_cells.ranges)) == ["A2:B2", "A3:B3", "A4:B4"]
    assert (sheet["A4"].font.bold, sheet.row_dimensions[4].height) == (True, 30)
    rules = (*sheet.data_validations.dataValidation, *sheet.conditional_formatting)
    assert [str(rule.sqref) for rule in rules] == ["C2:C4"] * 2
    assert (sheet._images[0].anchor._from.row, sheet.print_area) == (6, "'Budget'!$A$1:$C$4")
    values = sheet._charts[0].series[0].val.numRef
    assert (values.f, [point.v for point in values.numCache.pt]) == ("Budget!$C$2:$C$4", [1, 2, 3])


@pytest.mark.parametrize(("count", "last"), [(2, 4), (6, 7)])
def test_items_take_the_spare_lines_of_a_form_first(fill, count, last):
    spare = [[row - 1, None, f"=B{row}*2"] for row in (3, 4)]
    rows = [["No.", "Qty", "Twice"], [1, "{{items.qty}}", "=B2*2"], *spare, ["Total", None, "=SUM(C2:C4)"]]
    fill(*rows, items=[{"qty": 1}] * count)
    assert column("A")[1:] == [*range(1, last), "Total"]
    assert (column("C")[-1], column("C", stored=True)[-1]) == (f"=SUM(C2:C{last})", 2 * count)


def test_lists_beside_each_other_keep_their_own_lengths_and_a_note_stands_once(fill):
    fill(
        ["Item", "Qty", None, "Fee", None, "Terms"],
        ["{{items.name}}", "{{items.qty}}", None, "{{fees}}", None, "Net {{days}} days"],
        ["Total", "=SUM(B2)", None, "=SUM(D2)"],
        items=ITEMS,
        fees=[5, 6],
        days=30,
    )
    assert column("B", stored=True)[1:] == [1, 2, 3, 6]
    assert column("D", stored=True)[1:] == [5, 6, None, 11]
    assert column("F")[1:] == ["Net 30 days", None, None, None]


@pytest.mark.parametrize(
    "rows",
    [
        [
            ["{{groups.name}}"],
            [None, "{{groups.items.qty}}"],
            ["{{groups.name}}", "=SUM(B2)"],
            [None, "=SUM(B3)"],
        ],
        [
            ["{% for g in groups %}{{g.name}}"],
            [None, "{{g.items.qty}}"],
            ["Subtotal{% endfor %}", "=SUBTOTAL(9,B2:B2)"],
            [None, "=SUBTOTAL(9,B2:B2)"],
        ],
    ],
)
def test_a_total_of_groups_counts_nothing_twice(fill, rows):
    fill(
        *rows,
        groups=[{"name": "x", "items": ITEMS}, {"name": "y", "items": []}, {"name": "z", "items": ITEMS[2:]}],
    )
    assert column("B", stored=True) == [None, 1, 2, 3, 6, None, None, 0, None, 3, 3, 9]


@pytest.mark.parametrize("count", [3, 300])
def test_a_total_of_items_with_two_rows_takes_only_its_own_row(fill, count):
    fill(["{{items.qty}}"], ["{{items.price}}"], ["=SUM(A1:A1)"], items=ITEMS[:1] * count)
    assert column("A", stored=True)[-3:] == [1, 10, count]


def test_a_row_that_a_condition_leaves_out_counts_as_nothing(fill):
    fill(["Sum", 100], ["{% if off %}Discount", "{{off}}{% endif %}"], ["Due", "=B1-B2"], off=None)
    assert (column("A"), column("B", stored=True)) == (["Sum", "Due"], [100, 100])


def test_lone_values_are_typed_and_none_is_a_formula_or_a_tag(fill):
    values = ["00417", "=1+1", "{{total}}", "2026-03-01", 1.5]
    fill(["{{values}}"], ['{{ total | money("NT$") }}'], ["=A2+1"], values=values, total=1234)
    assert column("A", stored=True) == ["00417", "=1+1", "{{total}}", datetime(2026, 3, 1), 1.5, 1234, 1235]
    sheet = openpyxl.load_workbook("b.xlsx").active
    assert (sheet["A2"].data_type, sheet["A6"].number_format) == ("s", '"NT$"#,##0')


def test_a_table_grows_and_each_link_is_its_own(fill):
    def dress(_, sheet):
        sheet.add_table("A1:B2", {"columns": [{"header": "Item"}, {"header": "Qty"}]})
        sheet.write_url("A2", "https://example.com/{{items.name}}", string="{{items.name}}")

    fill([], [None, "{{items.qty}}"], [], ["=SUM(Table1[Qty])"], dress=dress, items=ITEMS)
    sheet = openpyxl.load_workbook("b.xlsx").active
    assert (sheet.tables["Table1"].ref, column("A", stored=True)[-1]) == ("A1:B4", 6)
    assert sheet["A4"].hyperlink.target == "https://example.com/c"


def test_a_list_in_its_name_makes_a_sheet_for_each_item(fill):
    def dress(_, sheet):
        sheet.set_header("&C{{groups.name}}")
        sheet.insert_textbox("D1", "{{groups.items.name}}")

    groups = [{"name": "N/E", "items": ITEMS}, {"name": "South", "items": ITEMS[1:]}]
    fill(["{{groups.items.qty}}"], ["=SUM(A1)"], dress=dress, name="{{groups.name}}", groups=groups)
    book = openpyxl.load_workbook("b.xlsx")
    assert (book.sheetnames, book["South"].oddHeader.center.text) == (["N E", "South"], "South")
    assert [column("A", sheet, stored=True) for sheet in (0, 1)] == [[1, 2, 3, 6], [2, 3, 5]]
    assert not any(b"{{" in data for data in parts("b.xlsx").values())


def test_pictures_fill_cells_and_placeholder_pictures_undistorted(fill):
    def dress(_, sheet):
        sheet.insert_image("D1", "x.png", {"image_data": picture(50, 15), "description": "{{items.photo}}"})

    Path("tall.png").write_bytes(picture(40, 80).getvalue())
    header = ["{{items.name}}", "{{ items.photo | image }}"]
    fill(header, dress=dress, items=[{"name": "a", "photo": "tall.png"}, {"name": "b", "photo": None}] * 2)
    anchors = [image.anchor for image in openpyxl.load_workbook("b.xlsx").active._images]
    assert sorted((each._from.row, each._from.col) for each in anchors) == [(0, 1), (0, 3), (2, 1), (2, 3)]
    assert {round(each.ext.cy / each.ext.cx, 2) for each in anchors} == {2}


def test_a_block_with_no_end_names_its_cell(fill):
    with pytest.raises(InputError, match=r"Budget!A2.*endfor"):
        fill(HEAD, ["{% for item in items %}"], items=ITEMS)


def test_a_total_that_was_typed_cell_by_cell_takes_in_every_item(fill):
    lines = [["{{items.qty}}", "=A1*2"], [None, "=A2*2"], [None, "=A3*2"]]
    fill(*lines, ["Total", "=B1+B2+B3"], items=ITEMS * 2)
    assert column("B", stored=True)[-1] == 24


def test_a_second_row_for_the_same_list_reads_the_same_item(fill):
    def dress(book, _):
        book.add_worksheet().write_row(0, 0, ["{{items.name}}", "=Budget!D2+1"])

    fill(HEAD, LINE, [], ["{{items.name}}", "=D2*2"], dress=dress, items=ITEMS)
    assert (column("B", stored=True)[-3:], column("B", 1, stored=True)) == ([20, 80, 180], [11, 41, 91])


def test_a_row_that_an_item_is_merged_into_goes_with_it(fill):
    def dress(_, sheet):
        sheet.merge_range("A1:A2", "{{items.name}}")

    fill([None, "{{items.qty}}"], [None, "=B1*2"], [None, "=SUM(B2)"], dress=dress, items=ITEMS)
    assert column("B", stored=True) == [1, 2, 2, 4, 3, 6, 12]
    assert len(openpyxl.load_workbook("b.xlsx").active.merged_cells.ranges) == 3


def test_a_balance_runs_through_the_lists_of_all_groups(fill):
    fill([None, 100], ["{{groups.items.qty}}", "=B1+A2"], groups=[{"items": ITEMS}, {"items": ITEMS[:1]}])
    assert column("B", stored=True) == [100, 101, 103, 106, 107]


def test_a_formula_that_waits_for_a_value_is_no_error(fill):
    report = fill(HEAD, [*LINE[:2], "{{price}}", LINE[3]], items=ITEMS)
    assert {finding.code for finding in report.findings} == {"leftover_placeholder"}
