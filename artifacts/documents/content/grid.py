"""What the readers of every kind of spreadsheet share: choosing sheets, and a table of the cells in use."""

from collections.abc import Iterator, Sequence

from artifacts.documents.content.blocks import Caveat, Item, Table
from artifacts.documents.content.cell_references import cell_name, column_letters
from artifacts.documents.content.selection import Selection, quoted, sheet_index, some

# Whoever adds up a column needs to know each row that does not count.
_PLACES = 100


def chosen_sheets(
    names: Sequence[str], hidden: Sequence[bool], selection: Selection
) -> tuple[list[int], list[Caveat]]:
    """A hidden sheet is read only when it is asked for."""
    if selection.sheet is not None:
        return [sheet_index(selection.sheet, names)], []
    if selection.hidden_sheets:
        return list(range(len(names))), []
    left_out = [name for name, is_hidden in zip(names, hidden, strict=True) if is_hidden]
    caveats = [Caveat(f"Hidden sheets are read only when asked for by name: {quoted(left_out)}.")]
    return [index for index, is_hidden in enumerate(hidden) if not is_hidden], caveats if left_out else []


class Grid:
    """Holds only cells with something in them, so values in A1 and ZZ900000 make two rows of two."""

    def __init__(self, name: str, selection: Selection) -> None:
        self._name = name
        self._limit = selection.max_chars
        self._rows: dict[int, dict[int, str]] = {}
        self._columns: set[int] = set()
        self._characters = 0
        self._formulas: dict[str, str] = {}
        self._uncalculated: list[str] = []
        self.struck: list[str] = []
        self.hidden_rows: set[int] = set()
        self.hidden_columns: list[range] = []

    def put(self, row: int, column: int, text: str, formula: str = "", *, calculated: bool = True) -> None:
        if formula:
            self._formulas[cell_name(row, column)] = formula
            if not calculated:
                self._uncalculated.append(cell_name(row, column))
                text = formula
        if text := text.strip():
            self._rows.setdefault(row, {})[column] = text
            self._columns.add(column)
            self._characters += len(text)

    @property
    def is_full(self) -> bool:
        """Whether the table, with three characters between cells, is already sure to be cut."""
        return self._characters + 3 * len(self._rows) * len(self._columns) > self._limit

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
        if self.struck:
            yield Caveat(f'Struck out in sheet "{self._name}": {some(self.struck, _PLACES)}.')
        if numbers:
            rows = [[self._rows[number].get(column, "") for column in columns] for number in numbers]
            yield Table(rows, [column_letters(column) for column in columns], numbers, self._formulas)
