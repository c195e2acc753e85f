"""Where each row of a template ends up. A repeated one has many places, and which is meant depends on who asks."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from artifacts.documents.content.cell_references import MAX_ROW, Area
from artifacts.documents.content.templates.scope import Turn
from artifacts.documents.formats.sheets.editing.shifts import ROWS, Shift, Span, joined
from artifacts.documents.formats.sheets.filling.lanes import Lane
from artifacts.documents.formats.sheets.filling.layout import Copy, Layout

EVERYWHERE = 1, MAX_ROW


class RowMap(Shift):
    """As a `Shift`, it takes a repeated row to its first copy, and a range that ends in it to the last."""

    def __init__(self, layout: Layout) -> None:
        self.axis, self.layout = ROWS, layout
        self._stretches = layout.stretches
        self._firsts = [each.first for each in layout.stretches]
        self._numbers = [each.number for each in layout.stretches]
        self.copies: dict[int, dict[Lane, list[Copy]]] = defaultdict(lambda: defaultdict(list))
        # The rows of the template that each run of a loop repeats, and those of the sheet that each turn made.
        self.loops: dict[object, Span] = {}
        self.turns: dict[Turn, Span] = {}
        for copy in layout.copies:
            self.copies[copy.row][copy.lane].append(copy)
            for turn in copy.turns:
                self.loops[turn[0]] = _with(self.loops.get(turn[0]), copy.row)
                self.turns[turn] = _with(self.turns.get(turn), copy.number)
        self.copied = sorted(self.copies)
        self._origins = {self.line(row): row for row in self.copied}
        kept = joined((each.first, each.last) for each in layout.stretches)
        starts = [1, *(last + 1 for _, last in kept)]
        # The rows that are written anew, or are gone.
        self.renewed = [
            (start, first - 1) for start, (first, _) in zip(starts, kept, strict=False) if start < first
        ]
        ends = (*self.renewed, *((row, row) for row in self.copied))
        self.edges = sorted({edge for first, last in ends for edge in (first, last + 1)})

    def touches(self, first: int, last: int) -> bool:
        return any(top <= last and first <= bottom for top, bottom in self.renewed)

    def first_copy(self, area: Area) -> Copy | None:
        """Of the area's top row."""
        return next((copies[0] for copies in self.lanes(area.top, area)), None)

    def lanes(self, row: int, columns: Area) -> Iterator[list[Copy]]:
        return (copies for lane, copies in self.copies.get(row, {}).items() if lane.meets(columns))

    def line(self, number: int) -> int | None:
        if copy := self.first_copy(ROWS.lines(number, number)):
            return copy.number
        own = self._stretches[bisect_right(self._firsts, number) - 1]
        found = number + own.number - own.first
        return found if own.first <= number <= own.last and found <= MAX_ROW else None

    def landing(self, number: int) -> int:
        return self.line(number) or (self.reach(ROWS.lines(number, MAX_ROW)) or EVERYWHERE)[0]

    def back(self, number: int) -> int | None:
        own = self._stretches[bisect_right(self._numbers, number) - 1]
        found = number + own.first - own.number
        return found if own.first <= found <= own.last else self._origins.get(number)

    def _span(self, first: int, last: int) -> Span:
        copy = self.first_copy(area := ROWS.lines(first, last))
        return self.ends(area, copy.turns if copy else ()) or (1, 0)

    def ends(self, area: Area, turns: Sequence[Turn], fixed: Sequence[bool] = (False, False)) -> Span | None:
        """Of a range as it is meant within these turns. An end that is `fixed` means the whole of the own list."""
        top, bottom = (
            self.reach(area, self.around(area._replace(top=row), turns, is_fixed))
            for row, is_fixed in ((area.top, fixed[0]), (area.bottom, fixed[-1]))
        )
        return (top[0], bottom[1]) if top and bottom and top[0] <= bottom[1] else None

    def around(self, area: Area, turns: Sequence[Turn], is_fixed: bool = False) -> Span:
        """The rows of the innermost turn that has its own copy of the area's top row."""
        copy = self.first_copy(area)
        depth = len(copy.turns) if copy else len(turns)
        for turn in reversed(turns[: depth - (is_fixed and depth == len(turns))]):
            top, bottom = self.loops[turn[0]]
            if top <= area.top <= bottom:
                return self.turns[turn]
        return EVERYWHERE

    def reach(self, area: Area, within: Span = EVERYWHERE) -> Span | None:
        """The first and the last row that were made of the area's."""
        found: list[int] = []
        for copies, start, stop in self.slices(area, within):
            found += copies[start].number, copies[stop - 1].number
        first = max(bisect_right(self._firsts, area.top) - 1, 0)
        for own in self._stretches[first : bisect_right(self._firsts, area.bottom)]:
            top, bottom = max(area.top, own.first), min(area.bottom, own.last)
            if top <= bottom:
                found += top + own.number - own.first, min(bottom + own.number - own.first, MAX_ROW)
        return (min(found), max(found)) if found else None

    def slices(self, area: Area, within: Span) -> Iterator[tuple[list[Copy], int, int]]:
        """For each lane of each of the area's rows, its copies, and which of them lie `within`."""
        for row in self.copied[bisect_left(self.copied, area.top) : bisect_right(self.copied, area.bottom)]:
            for copies in self.lanes(row, area):
                start = bisect_left(copies, within[0], key=_number)
                if start < (stop := bisect_right(copies, within[1], key=_number)):
                    yield copies, start, stop


def _number(copy: Copy) -> int:
    return copy.number


def _with(span: Span | None, row: int) -> Span:
    return (min(span[0], row), max(span[1], row)) if span else (row, row)
