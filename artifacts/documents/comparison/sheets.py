"""A workbook's sheets as they are compared: what each cell stores, and its formula."""

import re
from collections.abc import Hashable
from typing import NamedTuple

from artifacts.documents.comparison.grids import Grid, Row
from artifacts.documents.content.alignment import Traits
from artifacts.documents.content.cell_references import cell_name, column_letters
from artifacts.documents.content.numbers.dates import serial_of
from artifacts.documents.formats.sheets.cells import Cell, Sheet
from artifacts.documents.formats.sheets.tokens import without_prefixes

_PLACES = re.compile(r"\$?[A-Z]{1,3}\$?\d+")
_SAMPLE_ROWS = 300


class Word(NamedTuple):
    """TRUE or an error, which is not the text that is spelled the same."""

    text: str


class Shape(NamedTuple):
    """A formula without its references, which is how it looks wherever its row goes."""

    formula: str
    is_formula: bool = True


class Stored(NamedTuple):
    """`value` is None in an empty cell, and where a formula's result is not stored."""

    value: Hashable = None
    formula: str = ""
    code: str = "General"


class SheetGrid(Grid):
    """Rows that are laid out alike share their columns and formats, so a cell costs little more than its value."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.name = sheet, sheet.name
        self.rows: list[Row] = []
        self.lacks_results = False
        self._codes: list[tuple[str, ...]] = []
        self._formulas: list[dict[int, tuple[str, Hashable]] | None] = []
        self._shared: dict[Hashable, Hashable] = {}
        layouts: dict[Hashable, tuple[tuple[int, ...], tuple[str, ...]]] = {}
        for number, element in sheet.rows() if sheet.part else ():
            if cells := sheet.cells_in(number, element):
                layout = tuple([(cell.column, cell.style) for cell in cells])
                if layout not in layouts:
                    codes = tuple(sheet.workbook.number_format(cell.style) for cell in cells)
                    layouts[layout] = tuple(cell.column for cell in cells), codes
                self._add(number, cells, *layouts[layout])

    def _add(self, number: int, cells: list[Cell], columns: tuple[int, ...], codes: tuple[str, ...]) -> None:
        values = list(map(self._value, cells))
        formulas = {at: (cell.formula, values[at]) for at, cell in enumerate(cells) if cell.formula}
        for at, (formula, result) in formulas.items():
            if not self.sheet.workbook.has_value(cells[at]):
                self.lacks_results, result = True, None
                formulas[at] = formula, None
            # A row of nothing but formulas can be known only by their results.
            if len(formulas) < len(cells) or result is None:
                shape = Shape(_PLACES.sub("", formula))
                values[at] = self._shared.setdefault(shape, shape)
        self.rows.append(Row(number, columns, tuple(values)))
        self._codes.append(codes)
        self._formulas.append(formulas or None)

    def _value(self, cell: Cell) -> Hashable:
        workbook, value = self.sheet.workbook, cell.value
        if value is None:
            return None
        if cell.kind == "n":
            try:
                # A sheet has fifteen digits. Those beyond differ with the program that saved it.
                return float(value if len(value) < 16 else f"{float(value):.15g}")
            except ValueError:
                return value
        if cell.kind == "d" and (serial := serial_of(value, workbook.date1904)) is not None:
            return float(f"{serial:.15g}")
        return Word(str(workbook.shown(cell))) if cell.kind in ("b", "e") else workbook.text(cell)

    def is_plain_copy(self, index: int, other: "SheetGrid", at: int) -> bool:
        """Whether the two rows hold the same, and no formula. Most do, and need no closer look."""
        return (
            not (self._formulas[index] or other._formulas[at])
            and self.rows[index][1:] == other.rows[at][1:]
            and self._codes[index] == other._codes[at]
        )

    def stored(self, index: int, position: int | None) -> Stored:
        if position is None:
            return Stored()
        formula, value = (self._formulas[index] or {}).get(position) or (
            "",
            self.rows[index].values[position],
        )
        return Stored(value, formula, self._codes[index][position])

    def face(self, cell: Stored) -> str:
        """The value as the sheet shows it."""
        if isinstance(cell.value, float):
            return str(self.sheet.workbook.format(cell.code).shown(f"{cell.value:.15g}")).strip()
        return cell.value.text if isinstance(cell.value, Word) else str(cell.value or "")

    def result(self, cell: Stored, *, exact: bool = False) -> str:
        """With the stored number where the format rounds it, or where that is asked for."""
        face = self.face(cell)
        if not isinstance(cell.value, float) or face == (number := f"{cell.value:.15g}"):
            return face
        is_whole = re.sub(r"\D", "", face).strip("0") == re.sub(r"\D", "", number).strip("0")
        if not exact and (is_whole or self.sheet.workbook.format(cell.code).is_date):
            return face
        return f"{face} (stored as {number})".strip()

    def whole(self, cell: Stored, *, exact: bool = False) -> str:
        result = self.result(cell, exact=exact)
        return " gives ".join(filter(None, (without_prefixes(cell.formula), result)))

    def shown(self, index: int, position: int) -> str:
        return self.whole(self.stored(index, position))

    def row_at(self, number: int) -> str:
        return f"{self.name}!{number}:{number}"

    def column_at(self, number: int) -> str:
        return f"{self.name}!{column_letters(number)}:{column_letters(number)}"

    def cell_at(self, row: int, column: int) -> str:
        return f"{self.name}!{cell_name(row, column)}"

    def traits(self) -> Traits:
        """By which a sheet is recognised under another name."""
        return Traits({value for row in self.rows[:_SAMPLE_ROWS] for value in row.values} or {""})
