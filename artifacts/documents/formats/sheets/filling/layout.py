"""Gives each row that a fill has made its number on the sheet."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

from artifacts.documents.content.cell_references import MAX_ROW, Area
from artifacts.documents.content.templates.scope import Turn
from artifacts.documents.content.templates.tags import tags
from artifacts.documents.content.templates.units import Filled, Unit
from artifacts.documents.errors import InputError
from artifacts.documents.formats.sheets.cells import Cell
from artifacts.documents.formats.sheets.editing.lines import MAX_INSERTED_ROWS
from artifacts.documents.formats.sheets.editing.new_rows import merges_in, reads_row_before
from artifacts.documents.formats.sheets.filling.lanes import Lane, header_above
from artifacts.documents.formats.sheets.filling.template import Strip
from artifacts.documents.formats.sheets.open_workbook import OpenSheet
from artifacts.documents.formats.sheets.tokens import moved


class Copy(NamedTuple):
    """One lane of the template's `row`, written anew as row `number`. With no `filled` it only has the looks."""

    number: int
    row: int
    lane: Lane
    turns: tuple[Turn, ...]
    filled: Filled | None


class Stretch(NamedTuple):
    """Rows of the template that only move, so that the first is row `number`."""

    first: int
    last: int
    number: int
    filled: Filled


class Layout:
    """`depth` is the number of loops that the whole sheet lies in."""

    def __init__(self, sheet: OpenSheet, units: Sequence[Unit], found: Sequence[Filled], depth: int) -> None:
        self._sheet, self._depth, self._last_row = sheet, depth, sheet.last_row
        self.copies: list[Copy] = []
        self.stretches: list[Stretch] = []
        # For each empty line of a form that an item has taken, the row of the list.
        self.taken: dict[int, int] = {}
        self.cells = cache(self._cells)
        self._units = {unit.node.first: unit for unit in units}
        self._waiting: deque[tuple[Strip, Filled]] = deque((each.unit.node, each) for each in found)
        self._number, reached = 1, 0
        while self._waiting:
            strip, filled = self._waiting.popleft()
            self._keep_a_row(reached + 1, strip.first - 1, filled)
            if strip.band:
                self._band(strip, filled)
            elif self._turns(filled):
                self._loop(strip, filled)
            else:
                self.stretches.append(Stretch(strip.first, strip.last, self._number, filled))
                self._number += strip.last - strip.first + 1
            reached = max((strip.last, *(each.last for each in strip.band), next(reversed(self.taken), 0)))

    def _cells(self, row: int) -> dict[int, Cell]:
        """Of a row of the template, with the empty ones that have a look."""
        rows = self._sheet.rows(row, row)
        return {cell.column: cell for own in rows for cell in self._sheet.cells_in(*own, blanks=True)}

    def _turns(self, filled: Filled) -> tuple[Turn, ...]:
        return filled.scope.turns[self._depth :]

    def _add(self, copy: Copy) -> None:
        if copy.number - copy.row > MAX_INSERTED_ROWS or copy.number - copy.row + self._last_row > MAX_ROW:
            message = (
                f"A fill adds at most {MAX_INSERTED_ROWS:,} rows to {self._sheet.name}, within the sheet."
            )
            raise InputError(message, "too_large")
        self.copies.append(copy)
        self._number = max(self._number, copy.number + 1)

    def _keep_a_row(self, first: int, last: int, following: Filled) -> None:
        """A loop with no items leaves one empty row, which its totals, table and chart can go on naming."""
        gone = [self._units[row] for row in range(first, last + 1) if row in self._units]
        words = [tag.word for unit in gone for cell in unit.children for tag in tags(cell.text) if tag.word]
        is_loop = words[:1] == ["for"] and words[-1] == "endfor"
        is_inner_list = gone and not words and any(cell.formula for cell in self.cells(last + 1).values())
        valued = (u for u in gone if any(not tag.word for cell in u.children for tag in tags(cell.text)))
        if (is_loop or is_inner_list) and (unit := next(valued, None)):
            turns = self.copies[-1].turns if self.copies else ()
            shared = tuple(turn for turn in self._turns(following) if turn in turns)
            if is_loop or shared:
                self._add(Copy(self._number, unit.node.first, Lane(), shared, None))

    def _loop(self, strip: Strip, filled: Filled) -> None:
        turns = self._turns(filled)
        for row in range(strip.first, strip.last + 1):
            self._add(Copy(self._number, row, strip.lane, turns, filled))
        if self._waiting and not self._turns(self._waiting[0][1]):
            own = [copy for copy in self.copies if copy.turns[:1] and copy.turns[0][0] is turns[0][0]]
            if all(copy.row == strip.first for copy in own):
                columns = frozenset(self.cells(strip.first))
                self._take_spare_rows(strip.first, columns, own[0].number + 1)

    def _band(self, strip: Strip, filled: Filled) -> None:
        """Its lists start level with each other, and what is beside them stays beside their first rows."""
        band, start, turns = strip.band, self._number, self._turns(filled)
        members = [(strip, filled)]
        while self._waiting and (head := self._waiting[0][0]).band is band and head[:3] != strip[:3]:
            members.append(self._waiting.popleft())
        for lane, strips in groupby(band, lambda each: each.lane):
            rows = [Copy(0, s.first, lane, self._turns(each), each) for s, each in members if s.lane == lane]
            rows = rows or [Copy(0, each.first, lane, turns, None) for each in strips]
            for number, copy in enumerate(self._with_empty_lists(rows), start):
                self._add(copy._replace(number=number))
        listed = frozenset[int]().union(*(each.lane.columns for each in band))
        for number, (side, each) in enumerate((pair for pair in members if pair[0].lane.is_rest), start):
            held = {cell.node for cell in each.unit.children if cell.node}
            if held or number < self._number:
                # The total of a list that has fewer rows to an item stands under it, and not beside.
                place = number if listed.isdisjoint(held) else self._number
                self._add(Copy(place, side.first, side.lane, turns, each))
        if not turns and all(each.first == strip.first for each in band):
            self._take_spare_rows(strip.first, listed, start + 1)

    def _with_empty_lists(self, rows: list[Copy]) -> Iterator[Copy]:
        """An item's own list leaves one empty row too, if it has no items and a subtotal."""
        yield rows[0]
        for before, copy in pairwise(rows):
            if copy.row == before.row + 2 and copy.turns == before.turns:
                has_blocks = any("{%" in (cell.value or "") for cell in self.cells(copy.row - 1).values())
                if not has_blocks and any(cell.formula for cell in self.cells(copy.row).values()):
                    yield copy._replace(row=copy.row - 1, filled=None)
            yield copy

    def _take_spare_rows(self, model: int, listed: frozenset[int], first: int) -> None:
        """Items take the empty lines of a form, and the rows of a panel beside them, before the sheet grows."""
        beside = (*header_above(self._sheet, model), *self.cells(model).values())
        has_panel = any(_holds(cell) and cell.column not in listed for cell in beside)
        count = 0
        for index, row in zip(range(self._number - first), self._following_rows(), strict=False):
            cells = self.cells(row)
            if not all(self._is_spare(cell, model) for cell in cells.values() if cell.column in listed):
                break
            if any(_holds(cell) and cell.column not in listed for cell in cells.values()):
                if not has_panel:
                    break
                count = index + 1
            elif self._is_ruled(row, model, listed) and (has_panel or count == index):
                count = index + 1
            elif not has_panel or index - count > 1:
                break
        for number in range(first, first + count):
            strip, filled = self._waiting.popleft()
            if strip.first < strip.last:
                self._waiting.appendleft((strip._replace(first=strip.first + 1), filled))
            self._add(Copy(number, strip.first, Lane(listed), (), filled))
            self.taken[strip.first] = model

    def _following_rows(self) -> Iterator[int]:
        for strip, filled in self._waiting:
            if strip.band or self._turns(filled):
                return
            yield from range(strip.first, strip.last + 1)

    def _is_spare(self, cell: Cell, model: int) -> bool:
        like = self.cells(model).get(cell.column)
        if cell.formula and like and like.formula:
            return moved(like.formula, cell.row - model, 0) == cell.formula or (
                reads_row_before(cell) and cell.formula.count(str(cell.row)) > 0
            )
        return not _holds(cell) or (self.counts_items(model, cell.column) and cell.kind == "n")

    def _is_ruled(self, row: int, model: int, listed: frozenset[int]) -> bool:
        """Whether an empty row was meant for the list."""
        sheet, both = self._sheet, Area(model, min(listed), row, min(listed))
        if any(
            t.sheet is sheet and t.area.covers(both.first) and t.area.covers(both.last)
            for t in sheet.workbook.tables
        ):
            return True
        own, like = ([self.cells(each).get(column) for column in listed] for each in (row, model))
        styles = [[cell.style if cell else 0 for cell in cells] for cells in (own, like)]
        is_alike = (
            styles[0] == styles[1] and any(styles[0]) and merges_in(sheet, row) == merges_in(sheet, model)
        )
        return is_alike or any(cell and _holds(cell) for cell in own)

    def counts_items(self, row: int, column: int) -> bool:
        """A 1 that stands first in a repeated row is the item's number."""
        first = next(filter(_holds, self.cells(row).values()), None)
        return first is not None and (first.column, first.kind, first.value, first.formula) == (
            column,
            "n",
            "1",
            "",
        )


def _holds(cell: Cell) -> bool:
    return bool(cell.value or cell.formula)
