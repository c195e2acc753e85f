"""What the readers of every kind of spreadsheet share: choosing sheets, and a table of the cells in use."""

import sys
from collections.abc import Iterator, Sequence

from artifacts.documents.content.addresses import sheet_area, split_sheet
from artifacts.documents.content.blocks import Caveat, Item, Table
from artifacts.documents.content.cell_references import Area, cell_name, column_letters, position
from artifacts.documents.content.selection import Selection, folded, quoted, sheet_index, some
from artifacts.documents.errors import SelectionError

# Whoever adds up a column needs to know each row that does not count.
_PLACES = 100
_EVERYTHING = Area(0, 0, sys.maxsize, sys.maxsize)
_NOTHING = _EVERYTHING._replace(top=sys.maxsize)


def chosen_sheets(
    names: Sequence[str], hidden: Sequence[bool], selection: Selection
) -> tuple[list[int], list[Caveat]]:
    """A hidden sheet is read only when it is asked for."""
    asked = (selection.sheet, split_sheet(selection.at)[0])
    if wanted := {sheet_index(name, names) for name in asked if name is not None}:
        if len(wanted) > 1:
            raise SelectionError(
                f'{selection.at} is not on the sheet "{selection.sheet}": leave one of them out.'
            )
        return [*wanted], []
    resumed = split_sheet(selection.start)[0]
    first = 0 if resumed is None else sheet_index(resumed, names)
    if selection.hidden_sheets:
        return list(range(first, len(names))), []
    left_out = [name for name, is_hidden in zip(names, hidden, strict=True) if is_hidden]
    caveats = [Caveat(f"Hidden sheets are read only when asked for by name: {quoted(left_out)}.")]
    return [index for index in range(first, len(names)) if not hidden[index]], caveats if left_out else []


def _wanted(name: str, selection: Selection) -> Area:
    """The cells to read. An address such as `Budget!chart1` lies beyond them all."""
    area = _EVERYTHING
    if split_sheet(selection.at)[1]:
        area = sheet_area(selection.at) or _NOTHING
    resumed, rest = split_sheet(selection.start)
    if rest and resumed is not None and folded(resumed) == folded(name):
        area = area._replace(top=max(area.top, (sheet_area(selection.start) or _NOTHING).top))
    return area


class Grid:
    """Holds only cells with something in them, so values in A1 and ZZ900000 make two rows of two."""

    def __init__(self, name: str, selection: Selection) -> None:
        self._name = name
        self._limit = selection.max_chars
        self._top, self._left, self._bottom, self._right = _wanted(name, selection)
        # Part of this row may have been shown before, so it does not count toward the limit.
        self._resumed_row = self._top if selection.start else -1
        self._rows: dict[int, dict[int, str]] = {}
        self._columns: set[int] = set()
        self._characters = 0
        self._formulas: dict[str, str] = {}
        self._uncalculated: list[str] = []
        self.struck: list[str] = []
        self.hidden_rows: set[int] = set()
        self.hidden_columns: list[range] = []

    def put(self, row: int, column: int, text: str, formula: str = "", *, calculated: bool = True) -> None:
        if not (self._top <= row <= self._bottom and self._left <= column <= self._right):
            return
        if formula:
            self._formulas[cell_name(row, column)] = formula
            if not calculated:
                self._uncalculated.append(cell_name(row, column))
                text = formula
        if text := text.strip():
            self._rows.setdefault(row, {})[column] = text
            self._columns.add(column)
            self._characters += 0 if row == self._resumed_row else len(text)

    @property
    def is_full(self) -> bool:
        """Whether the table, with three characters between cells, is already sure to be cut."""
        rows = len(self._rows) - (self._resumed_row in self._rows)
        return self._characters + 3 * rows * len(self._columns) > self._limit

    def _holds(self, cell: str) -> bool:
        row, column = position(cell) or (0, 0)
        return column in self._rows.get(row, ())

    def items(self) -> Iterator[Item]:
        columns, numbers = sorted(self._columns), sorted(self._rows)
        if self._uncalculated:
            yield Caveat(
                f'Sheet "{self._name}" has formulas with no stored value, shown as formulas: '
                f"{some(self._uncalculated)}."
            )
        hidden = [
            f"column {column_letters(c)}" for c in columns if any(c in span for span in self.hidden_columns)
        ]
        hidden += [f"row {number}" for number in numbers if number in self.hidden_rows]
        if hidden:
            yield Caveat(f'Hidden in sheet "{self._name}", but shown here: {some(hidden, _PLACES)}.')
        struck = [cell for cell in self.struck if self._holds(cell)]
        if struck:
            yield Caveat(f'Struck out in sheet "{self._name}": {some(struck, _PLACES)}.')
        if numbers:
            rows = [[self._rows[number].get(column, "") for column in columns] for number in numbers]
            at = f"{self._name}!{cell_name(numbers[0], columns[0])}:{cell_name(numbers[-1], columns[-1])}"
            yield Table(rows, [column_letters(column) for column in columns], numbers, self._formulas, at=at)
