"""Where a sheet's rows or columns end up when some are inserted, deleted or moved. A line is a row or a column."""

from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from operator import add, sub
from typing import Self

from artifacts.documents.content.cell_references import MAX_COLUMN, MAX_ROW, Area, Position, column_letters

Span = tuple[int, int]


class Axis:
    """Rows, or columns."""

    def __init__(self, of_rows: bool) -> None:
        self.of_rows = of_rows
        self.most = MAX_ROW if of_rows else MAX_COLUMN
        self.noun = "row" if of_rows else "column"

    def along(self, area: Area) -> Span:
        return (area.top, area.bottom) if self.of_rows else (area.left, area.right)

    def with_span(self, area: Area, first: int, last: int) -> Area:
        return (
            Area(first, area.left, last, area.right)
            if self.of_rows
            else Area(area.top, first, area.bottom, last)
        )

    def lines(self, first: int, last: int) -> Area:
        return self.with_span(Area(1, 1, MAX_ROW, MAX_COLUMN), first, last)

    def named(self, first: int, last: int) -> str:
        """Such as "row 5" or "columns C:D"."""
        start, end = map(str if self.of_rows else column_letters, (first, last))
        return f"{self.noun} {start}" if first == last else f"{self.noun}s {start}:{end}"


ROWS, COLUMNS = Axis(True), Axis(False)


class Shift(ABC):
    """`edges` are the lines, in order, that no longer follow the line that they did."""

    axis: Axis
    edges: Sequence[int]

    @abstractmethod
    def line(self, number: int) -> int | None:
        """None if it is gone."""

    @abstractmethod
    def back(self, number: int) -> int | None:
        """Where a line was before. None if it is new."""

    @abstractmethod
    def _span(self, first: int, last: int) -> Span: ...

    def landing(self, number: int) -> int:
        """Of the line, or of the first after it that stays."""
        return self.line(number) or number

    def span(self, first: int, last: int) -> Span | None:
        """A range that reaches the end of the sheet still does."""
        if (first, last) == (1, self.axis.most):
            return first, last
        start, end = self._span(first, last)
        end = last if first < last == self.axis.most else min(end, self.axis.most)
        return (start, end) if start <= end else None

    def area(self, area: Area) -> Area | None:
        span = self.span(*self.axis.along(area))
        return span and self.axis.with_span(area, *span)

    def position(self, at: Position, *, back: bool = False) -> Position | None:
        number = (self.back if back else self.line)(at[not self.axis.of_rows])
        return None if number is None else (number, at[1]) if self.axis.of_rows else (at[0], number)

    def cuts(self, first: int, last: int) -> bool:
        """Whether these lines are no longer all there, next to each other."""
        if (first, last) == (1, self.axis.most) or self.line(first) is None:
            return True
        return bisect_right(self.edges, first) < bisect_right(self.edges, last)


class _Runs(Shift):
    """Of so many lines at each of several places, which are counted as the sheet was."""

    def __init__(self, axis: Axis, starts: Sequence[int] = (), counts: Sequence[int] = ()) -> None:
        self.axis, self.starts, self.counts = axis, list(starts), list(counts)
        self._before = [0, *accumulate(counts)]

    def _with_run(self, replaced: slice, start: int, count: int) -> Self:
        starts, counts = self.starts.copy(), self.counts.copy()
        starts[replaced], counts[replaced] = [start], [count]
        return type(self)(self.axis, starts, counts)


class Insertion(_Runs):
    def __init__(self, axis: Axis, starts: Sequence[int] = (), counts: Sequence[int] = ()) -> None:
        super().__init__(axis, starts, counts)
        self.edges = self.starts
        self._firsts: list[int] = list(map(add, self.starts, self._before))

    def line(self, number: int) -> int | None:
        found = number + self._before[bisect_right(self.starts, number)]
        return found if found <= self.axis.most else None

    def back(self, number: int) -> int | None:
        index = bisect_right(self._firsts, number)
        is_new = index and number < self._firsts[index - 1] + self.counts[index - 1]
        return None if is_new else number - self._before[index]

    def _span(self, first: int, last: int) -> Span:
        return self.line(first) or self.axis.most + 1, self.line(last) or self.axis.most

    def runs(self) -> Iterator[tuple[int, Span]]:
        """For each place, the line before which it was, and the new lines."""
        places = zip(self.starts, self._firsts, self.counts, strict=True)
        return ((start, (first, first + count - 1)) for start, first, count in places)

    def then(self, first: int, last: int) -> "Insertion":
        """This and one more, whose lines are counted after this."""
        index, count = bisect_right(self._firsts, first), last - first + 1
        if index and first <= self._firsts[index - 1] + self.counts[index - 1]:
            return self._with_run(
                slice(index - 1, index), self.starts[index - 1], self.counts[index - 1] + count
            )
        return self._with_run(slice(index, index), first - self._before[index], count)


class Deletion(_Runs):
    def __init__(self, axis: Axis, starts: Sequence[int] = (), counts: Sequence[int] = ()) -> None:
        super().__init__(axis, starts, counts)
        self._afters: list[int] = list(map(add, self.starts, self.counts))
        self._seams: list[int] = list(map(sub, self.starts, self._before))
        self.edges = sorted(self.starts + self._afters)

    def line(self, number: int) -> int | None:
        index = bisect_right(self.starts, number)
        return None if index and number < self._afters[index - 1] else number - self._before[index]

    def back(self, number: int) -> int:
        return number + self._before[bisect_right(self._seams, number)]

    def landing(self, number: int) -> int:
        return self.line(number) or self._seams[bisect_right(self.starts, number) - 1]

    def _span(self, first: int, last: int) -> Span:
        return self.landing(first), self.landing(last + 1) - 1

    def then(self, first: int, last: int) -> "Deletion":
        """This and one more, whose lines are counted after this."""
        start, after = self.back(first), self.back(last) + 1
        joined = slice(bisect_left(self._afters, start), bisect_right(self.starts, after))
        start, after = min([start, *self.starts[joined]]), max([after, *self._afters[joined]])
        return self._with_run(joined, start, after - start)


class Move(Shift):
    """Of the lines from `first` to `last`, to before the line `to`."""

    def __init__(self, axis: Axis, first: int, last: int, to: int) -> None:
        self.axis, self.first, self.last = axis, first, last
        self.edges = sorted((first, last + 1, to))

    def line(self, number: int) -> int:
        """Two neighbouring blocks of lines change places."""
        low, middle, high = self.edges
        if not low <= number < high:
            return number
        return number + high - middle if number < middle else number - (middle - low)

    def back(self, number: int) -> int:
        low, middle, high = self.edges
        if not low <= number < high:
            return number
        return number + middle - low if number < low + high - middle else number - (high - middle)

    def _span(self, first: int, last: int) -> Span:
        """A range within which lines change places stays as it is. One whose end is taken away ends sooner."""
        if first <= self.edges[0] and self.edges[2] <= last + 1:
            return first, last
        if not self.first <= first <= last <= self.last:
            first = self.last + 1 if self.first <= first <= self.last else first
            last = self.first - 1 if self.first <= last <= self.last else last
        return self.line(first), self.line(last)


def joined(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that touch or overlap made one."""
    found: list[Span] = []
    for first, last in sorted(spans):
        if found and first <= found[-1][1] + 1:
            found[-1] = found[-1][0], max(last, found[-1][1])
        else:
            found.append((first, last))
    return found
