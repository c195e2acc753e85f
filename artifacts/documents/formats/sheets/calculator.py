"""Results for formulas that were saved without any, as libraries save them. Excel would show these."""

from functools import cached_property
from typing import BinaryIO

from artifacts.documents.content.cell_references import Position
from artifacts.documents.errors import DocumentError
from artifacts.documents.formats.sheets.cells import Cell, Sheet, Workbook
from artifacts.documents.office import Office
from artifacts.documents.package.parts import Package
from artifacts.system.file_types import Format


class Calculator:
    """LibreOffice is imported and started only when the first result is asked for."""

    def __init__(self, stream: BinaryIO, format: Format, office: Office) -> None:
        self._stream = stream
        self._format = format
        self._office = office
        self._results: dict[str, dict[Position, Cell]] = {}

    @cached_property
    def _workbook(self) -> Workbook | None:
        from artifacts.documents.formats import legacy

        try:
            return Workbook(Package(legacy.converted(self._stream, self._format, "xlsx", self._office)))
        except DocumentError:
            # The formulas are then shown as they are, and the reader says so.
            return None

    def calculated(self, sheet: Sheet, cell: Cell) -> Cell | None:
        """The cell with its result, in its own number format."""
        if self._workbook is None:
            return None
        if sheet.name not in self._results:
            self._results[sheet.name] = {
                (result.row, result.column): result
                for same in self._workbook.sheets
                if same.name == sheet.name
                for result in self._workbook.cells(same)
                if result.formula
            }
        result = self._results[sheet.name].get((cell.row, cell.column))
        # It may be only LibreOffice that does not know the function.
        if result is None or result.value in (None, "#NAME?"):
            return None
        return cell._replace(kind=result.kind, value=result.value)
