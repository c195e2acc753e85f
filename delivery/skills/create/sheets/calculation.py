"""Gives formulas their values. Without one, a phone or a preview shows an empty cell.

LibreOffice calculates a draft. The workbook itself is written afterwards, fitted to the results.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from delivery.skills.checks.content import formula_error
from delivery.skills.create.number_formats import GENERAL
from delivery.skills.create.sheets.model import Cell, Row, Sheet
from delivery.skills.findings import Finding, Severity
from previews.errors import DocumentError, Problem
from previews.office import Office
from previews.readers import cells as stored
from previews.readers.number_formats import is_date
from previews.readers.package import Package, is_true
from previews.readers.references import cell_name

MAX_ERRORS = 20
# LibreOffice writes the name of a function that it does not know in lower case.
_TOO_NEW = re.compile(r"_xlfn\.(?:_xlws\.)?([a-z][a-z0-9.]*)\(")

_AnyRow = TypeVar("_AnyRow", bound=Row)
_Results = dict[tuple[str, int, int], tuple[stored.Cell, str]]


def _cells(sheet: Sheet) -> Iterator[Cell]:
    for row in (*sheet.above, sheet.header, *sheet.body, *sheet.below):
        yield from row if isinstance(row, Sequence) else ()


def calculated(sheets: list[Sheet], write: Callable[[Path], None], findings: list[Finding]) -> list[Sheet]:
    """`write` saves `sheets` as they are. All formulas get a value, or none does."""
    if not any(cell.formula for sheet in sheets for cell in _cells(sheet)):
        return sheets
    try:
        results = _results(write)
    except DocumentError as error:
        if error.problem is not Problem.LIBREOFFICE_MISSING:
            raise
        message = "LibreOffice is missing, so the formulas have no value until Excel opens the file."
        findings.append(Finding("formula_no_value", message))
        return sheets
    # IFERROR would turn such a function's failure into a value that looks right.
    if names := {name.upper() for cell, _ in results.values() for name in _TOO_NEW.findall(cell.formula)}:
        message = (
            f"This LibreOffice cannot calculate {', '.join(sorted(names))}, so no formula has a value until"
            " Excel opens the file; use older functions, such as INDEX, MATCH and SUMIFS."
        )
        findings.append(Finding("formula_no_value", message))
        return sheets
    errors: list[Finding] = []
    sheets = [_with_results(sheet, results, errors) for sheet in sheets]
    findings += errors[:MAX_ERRORS]
    if more := len(errors[MAX_ERRORS:]):
        findings.append(
            Finding("formula_error", f"{more:,} more formulas give errors.", severity=Severity.ERROR)
        )
    return sheets


def _results(write: Callable[[Path], None]) -> _Results:
    with TemporaryDirectory(prefix="duduclaw-create-") as folder, Office() as office:
        draft, done = Path(folder, "draft.xlsx"), Path(folder, "calculated.xlsx")
        write(draft)
        office.convert(draft, done)
        with done.open("rb") as stream:
            workbook = stored.Workbook(Package(stream))
            return {
                (sheet.name, cell.row, cell.column): (cell, workbook.number_format(cell.style))
                for sheet in workbook.sheets
                for cell in workbook.cells(sheet)
                if cell.formula
            }


def _with_results(sheet: Sheet, results: _Results, errors: list[Finding]) -> Sheet:
    def filled(cell: Cell, row: int, column: int) -> Cell:
        if not cell.formula or (sheet.name, row, column) not in results:
            return cell
        result, shown = results[sheet.name, row, column]
        text = result.value or ""
        if result.kind == "e":
            errors.append(formula_error(f"{sheet.name}!{cell_name(row, column)}", f"={cell.formula}", text))
        if cell.format == GENERAL and is_date(shown):
            cell = cell._replace(format="yyyy-mm-dd hh:mm" if "h" in shown.lower() else "yyyy-mm-dd")
        return cell._replace(
            value=is_true(text)
            if result.kind == "b"
            else float(text)
            if result.kind == "n" and text
            else text
        )

    def rows(given: Sequence[_AnyRow], first: int) -> list[_AnyRow | list[Cell]]:
        return [
            [filled(cell, number, column) for column, cell in enumerate(row, 1)]
            if isinstance(row, Sequence)
            else row
            for number, row in enumerate(given, first + 1)
        ]

    body = list(sheet.body)
    return replace(
        sheet,
        above=rows(sheet.above, 0),
        header=rows([sheet.header], len(sheet.above))[0],
        body=rows(body, sheet.first_row),
        below=rows(sheet.below, sheet.first_row + len(body)),
    )
