"""Reading, editing and creating believe the same results."""

import json
from pathlib import Path

import openpyxl
import pytest

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.formats.sheets.calculator import Calculator
from artifacts.documents.formats.sheets.cells import Workbook
from artifacts.documents.formats.sheets.dependents import dependents, formulas_of
from artifacts.documents.package.parts import Package
from tests.reading import extract
from tests.specimens import workbook

EDIT = ("edit", "a.xlsx", "--out", "b.xlsx")
# No spreadsheet has this function, so the tests hold for a LibreOffice of any age.
FORMULAS = ['=IFERROR(_xlfn.FUTURE(A1),"not found")', "=LEN(B1)", "=A1*2"]


def values():
    return [cell.value for cell in openpyxl.load_workbook("b.xlsx", data_only=True).active[1]]


def test_reading_shows_no_result_that_rests_on_a_missing_function(office):
    with workbook("a.xlsx") as (_, sheet):
        sheet.write_row("A1", [4, *FORMULAS])
    extraction = extract(Path("a.xlsx"), calculate=True, office=office)
    assert extraction.blocks[1].rows == [["4", *FORMULAS[:2], "8"]]


def test_an_edit_stores_no_result_that_rests_on_a_missing_function(succeeds):
    with workbook("a.xlsx") as (_, sheet):
        sheet.write_row("A1", [4, *FORMULAS])
    out = succeeds(*EDIT, "--set", "A1=5")
    assert values() == [5, None, None, 10]
    assert "cannot calculate FUTURE" in out
    assert "Budget!B1, Budget!C1." in out


def test_a_new_workbook_stores_no_result_that_rests_on_a_missing_function(succeeds):
    Path("a.json").write_text(
        json.dumps({"sheets": [{"name": "Plan", "header": 0, "rows": [[4, *FORMULAS]]}]})
    )
    assert "Plan!B1, Plan!C1." in succeeds("create", "a.json", "--out", "b.xlsx")
    assert values() == [4, None, None, 8]


def test_an_unknown_name_is_an_error_only_in_a_formula_that_was_just_typed(succeeds):
    with workbook("a.xlsx") as (_, sheet):
        sheet.write("A1", 1)
        sheet.write_formula("B1", "=MYMACRO(A1)", None, 7)
    out = succeeds(*EDIT, "--set", "A1=2", "--set", "C1==SUMM(A1)")
    assert values() == [2, None, "#NAME?"]
    assert "error: Budget!C1" in out


def test_a_failure_is_raised_unless_it_is_to_be_borne(office):
    def damaged():
        raise DocumentError(Problem.UNREADABLE, "The file is damaged.")

    with pytest.raises(DocumentError):
        Calculator(office, damaged).result("Budget", (1, 1), "=1", is_proven=False)
    calculator = Calculator(office, damaged, borne=tuple(Problem))
    assert calculator.result("Budget", (1, 1), "=1", is_proven=False) is None
    assert calculator.unknown == ["Budget!A1"]


@pytest.mark.parametrize(
    ("formula", "follows"),
    [
        ("Data!B2", True),
        ("SUM(Data!B:B)", True),
        ("SUM(Data!3:4)", False),
        ('"Data!B2"&B2', False),
        ("SUM(Budget:Last!B2)", True),
        ("SUM(Data!A1:Data!C3)", True),
        ('INDIRECT("A"&1)', True),
        ("Price*2", True),
        ("Item", False),
        ("Local", False),
        ("Data!Local", True),
        ("Relative", True),
        ("Endless", True),
        ("Undefined", True),
        ("SUM(Sales[Price])", True),
        ("COUNTA(Sales[Item])", False),
        ("COUNTA(Sales[[Item]:[Note]])", True),
        ("ROWS(Sales)", True),
        ("[1]Data!B2", False),
        ("_xlfn.LET(_xlpm.x,1,_xlpm.x)", False),
    ],
)
def test_which_formulas_follow_a_cell(formula, follows):
    names = {
        "Price": "Data!$B$2",
        "Item": "Data!$A$2",
        "Local": "Data!$A$2",
        "Data!Local": "Price",
        "Relative": "Data!A1",
        "Endless": "Endless+1",
    }
    with workbook("a.xlsx") as (book, sheet):
        sheet.write_formula("A1", formula)
        columns = [{"header": name} for name in ("Item", "Price", "Note")]
        book.add_worksheet("Data").add_table("A1:C3", {"name": "Sales", "columns": columns})
        book.add_worksheet("Last")
        for name, meaning in names.items():
            book.define_name(name, f"={meaning}")
    with open("a.xlsx", "rb") as stream:
        opened = Workbook(Package(stream))
        assert bool(dependents(opened, formulas_of(opened), {(opened.sheets[1], (2, 2))})) == follows
