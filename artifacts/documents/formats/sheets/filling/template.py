"""Describes a sheet to the language of templates: its rows with tags, and the stretches between them."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from artifacts.documents.content.cell_references import MAX_ROW
from artifacts.documents.content.templates.filling import Filling
from artifacts.documents.content.templates.scope import Scope
from artifacts.documents.content.templates.tags import tags
from artifacts.documents.content.templates.units import OBJECT, Role, Unit
from artifacts.documents.formats.sheets.cells import TEXT_KINDS, Cell
from artifacts.documents.formats.sheets.editing.shifts import ROWS
from artifacts.documents.formats.sheets.filling.lanes import Lane, lanes_of
from artifacts.documents.formats.sheets.open_workbook import OpenSheet

_DEPTHS = {"if": 1, "for": 1, "endif": -1, "endfor": -1}


class Strip(NamedTuple):
    """The node of a row's unit: rows of the template, or one lane of a row that names a list.

    Such rows come first with what is beside the lists, and then once for each list. All have the same `band`.
    """

    first: int
    last: int
    lane: Lane = Lane()
    band: tuple["Strip", ...] = ()


def text_of(sheet: OpenSheet, cell: Cell) -> str:
    return sheet.workbook.text(cell) if cell.kind in TEXT_KINDS and not cell.formula else OBJECT


class Template:
    def __init__(self, sheet: OpenSheet, filling: Filling, scope: Scope | None) -> None:
        self._sheet, self._filling, self._scope = sheet, filling, scope

    def units(self, tagged: Sequence[int]) -> Iterator[Unit]:
        named, position = {row: self._named(row) for row in tagged}, 1
        for row in tagged:
            if row < position:
                continue
            if row > position:
                yield Unit(Strip(position, row - 1), Role.PARAGRAPH, OBJECT)
            if named[row]:
                rows = self._band(row, named)
                yield from self._lanes(rows, {each: named[each] for each in rows})
            else:
                rows = range(row, row + 1)
                yield self._row(Strip(row, row))
            position = rows.stop
        yield Unit(Strip(position, MAX_ROW), Role.PARAGRAPH, OBJECT)

    def _cells(self, first: int, last: int) -> list[Cell]:
        return list(self._sheet.cells(ROWS.lines(first, last)))

    def _row(self, strip: Strip, also: Sequence[str] = ()) -> Unit:
        sheet, cells = self._sheet, self._cells(strip.first, strip.last)
        own = [
            Unit(cell.column, Role.CELL, text_of(sheet, cell), at=sheet.place(cell.at))
            for cell in cells
            if strip.lane.has(cell.column)
        ]
        # What is beside a list always comes back, and shows where an empty list was.
        is_kept = not own or (strip.band and strip.lane.is_rest)
        return Unit(strip, Role.ROW, children=own + [Unit(0, Role.CELL, OBJECT)] * bool(is_kept), also=also)

    def _named(self, row: int) -> dict[int, Hashable]:
        """The list of each cell that names one. Nothing for a row in which a longer block begins or ends."""
        found: dict[int, Hashable] = {}
        depth, block = 0, list[Cell]()
        for cell in self._cells(row, row):
            block.append(cell)
            depth += sum(_DEPTHS.get(tag.word, 0) for tag in tags(text_of(self._sheet, cell)))
            if depth < 0:
                return {}
            if depth:
                continue
            text = "".join(text_of(self._sheet, each) for each in block)
            items = self._filling.list_named(text, self._scope, self._sheet.place(cell.at))
            is_loop = any(tag.word == "for" and (block[1:] or tag.unit == "tr") for tag in tags(text))
            if items is not None or is_loop:
                found |= dict.fromkeys(
                    (each.column for each in block), cell.at if items is None else id(items)
                )
            block = []
        return {} if depth else found

    def _band(self, first: int, named: dict[int, dict[int, Hashable]]) -> range:
        """The rows of one item: those that name the same list, and those into which its cells are merged."""
        last = first
        while True:
            tied = {
                area.left: named[last][area.left]
                for area in self._sheet.merged
                if area.top <= last < area.bottom and isinstance(named[last].get(area.left), int)
            }
            following = tied | named.get(last + 1, {})
            if set(following.values()).isdisjoint(named[last].values()):
                return range(first, last + 1)
            named[last := last + 1] = following

    def _lanes(self, rows: range, named: dict[int, dict[int, Hashable]]) -> Iterator[Unit]:
        cells = self._cells(rows[0], rows[-1])
        columns = {column: key for row in reversed(rows) for column, key in named[row].items()}
        lanes = lanes_of(self._sheet, rows, cells, dict(sorted(columns.items())))
        keyed = [
            (key, Strip(row, row, lane))
            for key, lane in lanes.items()
            for row in rows
            if key in named[row].values()
        ]
        band = tuple(strip for _, strip in keyed)
        for row in rows:
            listed = frozenset[int]().union(*(strip.lane.columns for strip in band if strip.first == row))
            yield self._row(Strip(row, row, Lane(listed), band))
        for key, strip in keyed:
            own = [cell for cell in cells if named[cell.row].get(cell.column) == key]
            # A row that is only merged into an item's is repeated for the tags of that one.
            is_tied = all(cell.row != strip.first for cell in own)
            also = [text_of(self._sheet, cell) for cell in own if is_tied and cell.row < strip.first]
            yield self._row(strip._replace(band=band), also)
