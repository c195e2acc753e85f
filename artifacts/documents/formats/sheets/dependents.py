"""Finds the formulas that read some cells, directly or through others."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Mapping

from artifacts.documents.content.cell_references import Area, Position
from artifacts.documents.formats.sheets.cells import Cell, Sheet, Table, Workbook
from artifacts.documents.formats.sheets.strings import unescaped
from artifacts.documents.formats.sheets.tokens import Kind, Token, moved, tokens
from artifacts.documents.package.elements import children, find, integer

SheetCell = tuple[Sheet, Position]
Ranges = list[tuple[Sheet, Area]]

# Each pass follows any chain that runs down and to the right. Longer chains against that are not traced.
_MAX_PASSES = 12
_COMPUTED_REFERENCES = ("INDIRECT", "OFFSET")
_READING = {Kind.REFERENCE, Kind.TABLE, Kind.NAME, Kind.FUNCTION, Kind.UNKNOWN}


class Precedents:
    """Says which ranges of a workbook a formula reads. None means that it may read any."""

    def __init__(self, workbook: Workbook) -> None:
        self._sheets = list(workbook.sheets)
        self._indexes = {sheet.name.casefold(): index for index, sheet in enumerate(self._sheets)}
        self._tables = {table.root.get("displayName", "").casefold(): table for table in workbook.tables}
        scopes = dict(enumerate(sheet.name for sheet in self._sheets))
        self._names = {
            (scopes.get(integer(name.get("localSheetId"), -1), ""), name.get("name", "").casefold()): name
            for name in children(find(workbook.root, "definedNames"), "definedName")
        }
        self._resolved: dict[tuple[Sheet, str], Ranges | None] = {}

    def of(self, home: Sheet, formula: str) -> Ranges | None:
        found: Ranges = []
        for token in tokens(formula):
            if token.area and not token.prefix:
                found.append((home, token.area))
            elif token.kind in _READING or token.text == ":":
                if (ranges := self._of_token(home, token)) is None:
                    return None
                found += ranges
        return found

    def _of_token(self, home: Sheet, token: Token) -> Ranges | None:
        if token.kind in (Kind.UNKNOWN, Kind.OPERATOR) or token.function in _COMPUTED_REFERENCES:
            return None
        if token.is_external:
            return []
        indexes = [self._indexes.get(name.casefold(), -1) for name in token.sheets]
        if -1 in indexes:
            return None
        sheets = self._sheets[min(indexes) : max(indexes) + 1] if indexes else [home]
        if area := token.area:
            return [(sheet, area) for sheet in sheets]
        name = token.text.partition("[")[0].casefold()
        if token.kind is not Kind.FUNCTION and (table := self._tables.get(name)):
            return [(table.sheet, _columns(table, token))]
        return self._of_name(sheets[0], name, token)

    def _of_name(self, home: Sheet, name: str, token: Token) -> Ranges | None:
        definition = self._names.get((home.name, name), self._names.get(("", name)))
        if definition is None:
            # _xlpm. marks a name that LET or LAMBDA gives within the formula.
            return [] if token.kind is Kind.FUNCTION or name.startswith("_xlpm.") else None
        if (home, name) not in self._resolved:
            # It stays None for a name that is defined by itself, or whose cells move with the cell that uses it.
            self._resolved[home, name] = None
            formula = definition.text or ""
            if moved(formula, 1, 1) == formula:
                self._resolved[home, name] = self.of(home, formula)
        return self._resolved[home, name]


def _columns(table: Table, token: Token) -> Area:
    names = [unescaped(column.get("name", "")).casefold() for column in table.columns]
    wanted = {column.casefold() for column in token.columns}
    if not wanted or not wanted.issubset(names):
        return table.area
    used = [table.area.left + names.index(column) for column in wanted]
    return table.area._replace(left=min(used), right=max(used))


class Marks:
    """A set of cells that answers quickly whether a range holds one of them."""

    def __init__(self, cells: Iterable[SheetCell]) -> None:
        self._rows: dict[Sheet, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for cell in cells:
            self.add(*cell)

    def add(self, sheet: Sheet, at: Position) -> None:
        insort(self._rows[sheet][at[1]], at[0])

    def within(self, sheet: Sheet, area: Area) -> bool:
        return any(
            area.left <= column <= area.right
            and bisect_left(rows, area.top) < bisect_left(rows, area.bottom + 1)
            for column, rows in self._rows[sheet].items()
        )


def dependents(
    workbook: Workbook, formulas: Mapping[SheetCell, Cell], cells: set[SheetCell]
) -> set[SheetCell]:
    """Those of `formulas` that are among `cells`, or that may read one of them."""
    if not cells:
        return set()
    marks, precedents = Marks(cells), Precedents(workbook)
    waiting = {key: precedents.of(key[0], cell.formula) for key, cell in formulas.items() if key not in cells}
    for _ in range(_MAX_PASSES):
        count = len(waiting)
        for key, ranges in list(waiting.items()):
            if ranges is None or any(marks.within(*area) for area in ranges):
                marks.add(*key)
                del waiting[key]
        if len(waiting) == count:
            return formulas.keys() - waiting.keys()
    return set(formulas)


def formulas_of(workbook: Workbook) -> dict[SheetCell, Cell]:
    return {(sheet, cell.at): cell for sheet in workbook.sheets for cell in sheet.calculated_cells()}
