"""Gives formulas their values. Without one, a phone or a preview shows an empty cell.

LibreOffice calculates a draft. The workbook itself is written afterwards, fitted to the results.
"""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from artifacts.documents.content.cell_references import cell_name
from artifacts.documents.content.faults import formula_error
from artifacts.documents.content.numbers.display import is_date
from artifacts.documents.content.numbers.format_codes import GENERAL
from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.findings import Finding, Severity
from artifacts.documents.formats.sheets import cells as stored
from artifacts.documents.formats.sheets.writing.model import Cell, Row, Sheet
from artifacts.documents.office import Office
from artifacts.documents.package.elements import is_true
from artifacts.documents.package.parts import Package
from artifacts.system.file_types import FORMATS

MAX_ERRORS = 20
# LibreOffice writes the name of a function that it does not know in lower case.
_TOO_NEW = re.compile(r"_xlfn\.(?:_xlws\.)?([a-z][a-z0-9.]*)\(")

_AnyRow = TypeVar("_AnyRow", bound=Row)
_Results = dict[tuple[str, int, int], tuple[stored.Cell, str]]


def _cells(sheet: Sheet) -> Iterator[Cell]:
    for row in (*sheet.above, sheet.header, *sheet.body, *sheet.below):
        yield from row if isinstance(row, Sequence) else ()


def calculated(
    sheets: list[Sheet], write: Callable[[Path], None], office: Office, findings: list[Finding]
) -> list[Sheet]:
    """`write` saves `sheets` as they are. All formulas get a value, or none does."""
    if not any(cell.formula for sheet in sheets for cell in _cells(sheet)):
        return sheets
    try:
        results = _results(write, office)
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


def _results(write: Callable[[Path], None], office: Office) -> _Results:
    with TemporaryDirectory(prefix="duduclaw-create-") as folder:
        draft = Path(folder, "draft.xlsx")
        write(draft)
        with io.BytesIO(office.converted(draft.read_bytes(), FORMATS["xlsx"], "xlsx")) as stream:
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
