import json
from datetime import datetime

import openpyxl
import pytest

from artifacts.documents.errors import InputError


def spec(*rows, **more):
    return json.dumps({"sheets": [{"name": "Plan", "rows": rows, **more}]})


def test_formulas_are_stored_with_their_values_and_errors_are_reported(make):
    formulas = [
        "=SUM(A1:A2)",
        "=Prices!B2*2",
        '=IF(A1>1,"多","")',
        "=A1>5",
        "=DATE(2026,10,5)",
        "=IFS(A1>0,7)",
        "=A1/0",
    ]
    book = {
        "sheets": [
            {"name": "Plan", "header": 0, "rows": [[2], [3], *([formula] for formula in formulas)]},
            {
                "name": "Prices",
                "rows": [["Count", "Price", "Sum", "Ratio"], [3, "$1.50", "=A2*B2", "=C2/B2"]],
            },
        ]
    }
    made = make(json.dumps(book), "xlsx")
    assert openpyxl.load_workbook(made.path).active["A3"].value == "=SUM(A1:A2)"
    plan, prices = openpyxl.load_workbook(made.path, data_only=True)
    assert [cell.value for cell in plan["A"][2:]] == [5, 3, "多", False, datetime(2026, 10, 5), 7, "#DIV/0!"]
    assert [(one.code, one.where, one.severity) for one in made.findings] == [
        ("formula_error", "Plan!A9", "error")
    ]
    assert [(cell.value, cell.number_format) for cell in prices[2][2:]] == [(4.5, '"$"0.00'), (3, "#,##0")]


def test_without_libreoffice_a_formula_has_no_value_rather_than_zero(make, without_libreoffice):
    made = make(spec(["Sum"], [2], ["=PMT(0.1,2,A2)"]), "xlsx")
    assert made.codes == ["formula_no_value"]
    assert openpyxl.load_workbook(made.path, data_only=True).active["A3"].value is None


def test_formats_widths_and_single_cells_are_as_asked(make):
    rows = [["Item", "Rate", "Code"], [{"value": "=1+1", "bold": True}, 0.125, 417], ["'=2", "5%", 10**18]]
    made = make(spec(*rows, formats={"rate": "percent", "C": "text"}, widths={"Item": 30}), "xlsx")
    sheet = openpyxl.load_workbook(made.path).active
    assert list(sheet.values)[1:] == [("=1+1", 0.125, "417"), ("=2", 0.05, str(10**18))]
    assert (sheet["A2"].data_type, sheet["A2"].font.bold, sheet["B3"].number_format) == ("s", True, "0.0%")
    assert sheet.column_dimensions["A"].width == pytest.approx(30, abs=1)


def test_bare_records_are_data_and_hold_no_formula(make):
    made = make('[{"id": "007", "note": "=1+1"}, {"id": "008", "sum": 5}]', "xlsx")
    sheet = openpyxl.load_workbook(made.path).active
    assert list(sheet.values) == [("id", "note", "sum"), ("007", "=1+1", None), ("008", None, 5)]
    assert sheet["B2"].data_type == "s"


def test_a_chart_follows_its_cells_and_leaves_the_total_out(make):
    chart = {"type": "line", "categories": "Item", "series": ["Sum"]}
    made = make(spec(["Item", "Sum"], ["a", 100.25], ["b", 900], ["Total", 1000.25], charts=[chart]), "xlsx")
    references = made.find("xl/charts/chart1.xml", "//c:lineChart//c:f/text()")
    assert references == ["Plan!$B$1", "Plan!$A$2:$A$3", "Plan!$B$2:$B$3"]
    assert made.find("xl/charts/chart1.xml", "//c:valAx/c:numFmt/@formatCode") == ["#,##0"]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ('{"sheets": [', "not valid JSON.*line 1"),
        ('{"sheet": []}', "unknown key 'sheet'"),
        (spec(["a"], name="Q1/Q2"), "cannot name a sheet"),
        (spec(["a"], ["=SUM(A1"]), "Plan!A2: Excel would not accept"),
        (spec(["a"], ["=[other.xlsx]Sheet1!A1"]), "outside the workbook"),
        (spec(["a"], ['=WEBSERVICE("x")']), "outside the workbook"),
        (spec(["a"], [[1]]), "Plan!A2: a cell is"),
        (spec(["a"], ["x" * 40_000]), "32,767 characters"),
        (spec(["a"], [1], formats={"Cost": "0"}), "no column 'Cost'"),
        (spec(["a"], [1], formats={"a": "currency"}), "not a number format"),
        (spec(["a"], ["x"], charts=[{"series": ["a"]}]), "no numbers to draw"),
    ],
)
def test_a_spec_that_excel_would_call_damaged_is_refused(make, source, words):
    with pytest.raises(InputError, match=words):
        make(source, "xlsx")


def test_a_number_with_more_digits_than_a_cell_holds_stays_text(make):
    made = make('{"rows": [["Sum", "Third"], [12345678901234.567, 33.333333333333336]]}', "xlsx")
    assert [cell.value for cell in openpyxl.load_workbook(made.path).active[2]] == [
        "12345678901234.567",
        pytest.approx(100 / 3),
    ]


def test_a_page_ends_above_a_chart_that_it_would_cut_through(make):
    rows = [["Item", "Sum"], *([f"Item {number}", number] for number in range(12))]
    charts = [{"type": "column", "categories": "Item", "series": ["Sum"]}] * 2
    made = make(json.dumps({"rows": rows, "charts": charts}), "xlsx")
    tops = made.find("xl/drawings/drawing1.xml", "//xdr:from/xdr:row/text()")
    assert made.find("xl/worksheets/sheet1.xml", "//x:brk/@id") == tops[1:]
