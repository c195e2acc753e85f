"""Gives a new workbook's formulas their values. Without one, a phone or a preview shows an empty cell.

A draft is calculated. The workbook itself is written afterwards, fitted to the results.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from artifacts.documents.content.blocks import Picture
from artifacts.documents.content.numbers.display import is_date
from artifacts.documents.content.numbers.format_codes import GENERAL
from artifacts.documents.findings import Finding
from artifacts.documents.formats.sheets.calculator import Calculator
from artifacts.documents.formats.sheets.writing.model import Cell, Line, Row, Sheet
from artifacts.documents.office import Office
from artifacts.documents.package.elements import is_true

_AnyRow = TypeVar("_AnyRow", bound=Row)


def calculated(
    sheets: list[Sheet], write: Callable[[Path], None], office: Office, findings: list[Finding]
) -> list[Sheet]:
    """`write` saves `sheets` as they are."""

    def draft() -> bytes:
        with TemporaryDirectory(prefix="duduclaw-create-") as folder:
            write(path := Path(folder, "draft.xlsx"))
            return path.read_bytes()

    calculator = Calculator(office, draft)
    filled = [_with_results(sheet, calculator) for sheet in sheets]
    findings += calculator.findings()
    return filled


def _with_results(sheet: Sheet, calculator: Calculator) -> Sheet:
    def filled(cell: Cell, row: int, column: int) -> Cell:
        result = cell.formula and calculator.result(
            sheet.name, (row, column), f"={cell.formula}", is_proven=False
        )
        if not result:
            return cell
        kind, text, shown = result
        if cell.format == GENERAL and is_date(shown):
            cell = cell._replace(format="yyyy-mm-dd hh:mm" if "h" in shown.lower() else "yyyy-mm-dd")
        return cell._replace(value=is_true(text) if kind == "b" else float(text) if kind == "n" else text)

    def rows(given: Sequence[_AnyRow], first: int) -> list[_AnyRow | list[Cell]]:
        return [
            row
            if isinstance(row, Line | Picture)
            else [filled(cell, number, column) for column, cell in enumerate(row, 1)]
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
