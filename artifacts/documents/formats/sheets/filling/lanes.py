"""Which columns of a repeated row belong to which list. A note beside a list, or a second list, shares its rows."""

import re
from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from artifacts.documents.content.cell_references import MAX_COLUMN, Area
from artifacts.documents.formats.sheets.cells import Cell
from artifacts.documents.formats.sheets.open_workbook import OpenSheet
from artifacts.documents.formats.sheets.tokens import tokens

# A header stands at most so many rows above its list.
_HEADER_REACH = 3
# A text no longer than this, such as 元 or NT$, is a unit and no note.
_UNIT_LENGTH = 3
_TOTALS = "SUM|AVERAGE|COUNTA?|MAX|MIN"


class Lane(NamedTuple):
    """These `columns`, or with `is_rest` all the others."""

    columns: frozenset[int] = frozenset()
    is_rest: bool = True

    def has(self, column: int) -> bool:
        return (column in self.columns) != self.is_rest

    def meets(self, area: Area) -> bool:
        inside = sum(area.left <= column <= area.right for column in self.columns)
        return inside <= area.right - area.left if self.is_rest else inside > 0


def header_above(sheet: OpenSheet, row: int) -> list[Cell]:
    above = list(sheet.cells(Area(max(row - _HEADER_REACH, 1), 1, row - 1, MAX_COLUMN))) if row > 1 else []
    rows = (
        [cell for cell in above if cell.row == number] for number in range(row - 1, 0, -1)[:_HEADER_REACH]
    )
    return next((cells for cells in rows if len(cells) > 1), [])


def lanes_of(
    sheet: OpenSheet, rows: range, cells: Sequence[Cell], named: Mapping[int, Hashable]
) -> dict[Hashable, Lane]:
    """`named` has the list of each column in which one of these rows' `cells` names one."""
    header = header_above(sheet, rows[0])
    headed, held = _covered(sheet, header), _covered(sheet, cells)
    notes = {cell.column for cell in cells if _is_note(cell) and cell.column not in headed and headed}
    taken = (headed | held) - notes
    owners, marks = dict(named), sorted(named)
    for left, right in pairwise(marks):
        if named[left] == named[right]:
            owners |= dict.fromkeys(range(left + 1, right), named[left])
    # Between two lists that touch, a count of items stands first in its own.
    counts = {cell.column for cell in cells if "loop." in (cell.value or "")}
    for step, free in ((-1, taken & counts), (1, taken), (-1, taken)):
        for mark in marks:
            column = mark + step
            while column in free and owners.setdefault(column, named[mark]) == named[mark]:
                column += step
    for cell in cells:
        if cell.column not in owners and (read := _read_in(cell, rows, owners)):
            owners[cell.column] = owners[read]
    return {
        key: Lane(frozenset(column for column, owner in owners.items() if owner == key), False)
        for key in dict.fromkeys(named.values())
    }


def _covered(sheet: OpenSheet, cells: Sequence[Cell]) -> set[int]:
    places = {cell.at for cell in cells}
    merges = (area for area in sheet.merged if area.first in places)
    return {cell.column for cell in cells}.union(*(range(area.left, area.right + 1) for area in merges))


def _is_note(cell: Cell) -> bool:
    text = cell.value or ""
    return not cell.formula and cell.kind != "n" and len(text) > _UNIT_LENGTH and "loop." not in text


def _read_in(cell: Cell, rows: range, owners: Mapping[int, Hashable]) -> int:
    """The column of a list from which a formula works out more of the same item. A total of a column does not."""
    for token in tokens(cell.formula[1:]):
        area = token.area
        if area and not token.prefix and area.bottom in rows and area.left in owners:
            is_whole = ":" in token.text or bool(
                re.search(rf"(?i)(\b({_TOTALS})\(|SUBTOTAL\(\d+,){re.escape(token.text)}\)", cell.formula)
            )
            if area.left < area.right or not is_whole or token.text.count("$") == 1:
                return area.left
    return 0
