"""Pairs the rows and columns of two tables or sheets, so that one which was inserted is one change."""

import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from heapq import nsmallest
from itertools import groupby
from typing import NamedTuple
from zlib import crc32

from artifacts.documents.comparison.changes import Change, Kind, quoted
from artifacts.documents.comparison.moves import Alignment, aligned
from artifacts.documents.content.alignment import Traits

# A column is recognised by so many of its values.
_SAMPLE = 200
# Rows that were moved in more runs than this were sorted, which is one change.
_SORTED = 20


class Row(NamedTuple):
    """Only the cells that hold something. `values` are what a row is recognised by."""

    number: int
    columns: tuple[int, ...]
    values: tuple[Hashable, ...]


class Grid:
    """A table or a sheet, as far as its rows and columns go."""

    rows: Sequence[Row]

    def shown(self, index: int, position: int) -> str:
        """The cell at this position among those that the row of this index holds."""
        raise NotImplementedError

    def row_at(self, number: int) -> str:
        raise NotImplementedError

    def column_at(self, number: int) -> str:
        raise NotImplementedError

    def row_text(self, index: int) -> str:
        return " | ".join(self.shown(index, at) for at in range(len(self.rows[index].columns)))

    def text(self) -> str:
        return quoted(map(self.row_text, range(len(self.rows))), len(self.rows))

    def column_text(self, number: int) -> str:
        held = [index for index, row in enumerate(self.rows) if number in row.columns]
        return quoted((self.shown(at, self.rows[at].columns.index(number)) for at in held), len(held), " | ")


class Axis:
    """The numbers of the rows, or of the columns, that hold something, and what became of each."""

    def __init__(self, old: list[int], new: list[int], alignment: Alignment) -> None:
        self.old, self.new, self.alignment = old, new, alignment
        self.partners = {old[one]: new[other] for one, other in alignment.partners.items()}
        self.moved = {old[one] for one in alignment.moves}
        self._fixed = [(0, 0), *((old[one], new[other]) for one, other in alignment.in_place)]
        self.is_unmoved = all(one == other for one, other in self.partners.items())

    def place_of(self, number: int) -> int:
        """One that has no partner keeps its distance from the one before."""
        before, after = self._fixed[max(bisect_left(self._fixed, (number, 0)) - 1, 0)]
        return self.partners.get(number, number + after - before)

    def may_become(self, one: int, other: int, *, is_edge: bool) -> bool:
        """Whether a reference follows its row. The edge of a range stays behind when its row leaves."""
        if one in self.partners and (self.partners[one] == other or not (is_edge and one in self.moved)):
            return self.partners[one] == other
        at = bisect_left(self._fixed, (one, 0))
        around = self._fixed[max(at - 1, 0) : at + 1]
        if any(other - one == after - before for before, after in around):
            return True
        if len(around) == 1:
            # Beyond the last row in use, nothing shows how many came or went.
            came = sum(number > around[0][1] for number in self.new[-1000:])
            went = sum(number > around[0][0] for number in self.old[-1000:])
            shift = other - one - (around[0][1] - around[0][0])
            return is_edge and -went <= shift <= came
        return is_edge and around[0][1] <= other <= around[1][1]

    def empty_ones(self) -> Iterator[tuple[int, int, int]]:
        """Where empty ones came or went, in old and new, and how many came."""
        last = (-1, -1)
        for (before, start), (one, other) in zip(self._fixed, self.alignment.in_place, strict=False):
            shift = self.new[other] - start - (self.old[one] - before)
            unexplained = shift - (other - last[1] - (one - last[0]))
            if shift * unexplained > 0:
                yield before + 1, start + 1, min(shift, unexplained, key=abs)
            last = one, other


def columns_aligned(old: Sequence[Row], new: Sequence[Row]) -> Axis:
    ones, others = _columns(old), _columns(new)
    alignment = aligned(list(ones.values()), list(others.values()), tuple, _traits, replaced=sys.maxsize)
    return Axis(list(ones), list(others), alignment)


def _columns(rows: Sequence[Row]) -> dict[int, list[Hashable]]:
    columns = defaultdict(list)
    for row in rows:
        for number, value in zip(row.columns, row.values, strict=True):
            columns[number].append(value)
    return dict(sorted(columns.items()))


def _traits(column: list[Hashable]) -> Traits:
    """The heading counts as much as all below it, so either may change."""
    sample = nsmallest(_SAMPLE, set(column[1:]), key=lambda value: crc32(repr(value).encode()))
    return Traits({*sample, *(("heading", column[0], weight) for weight in range(len(sample) or 1))})


def rows_aligned(old: Sequence[Row], new: Sequence[Row], columns: Axis) -> Axis:
    """By their cells in the columns that both have."""
    staying = {number: number for number in columns.partners.values()}

    def keys(rows: Sequence[Row], numbers: dict[int, int]) -> Iterator[tuple[Hashable, ...]]:
        orders: dict[tuple[int, ...], tuple[tuple[int, ...], list[int]]] = {}
        for row in rows:
            if row.columns not in orders:
                order = sorted((numbers[one], at) for at, one in enumerate(row.columns) if one in numbers)
                orders[row.columns] = tuple(one for one, _ in order), [at for _, at in order]
            held, positions = orders[row.columns]
            yield (held, *[row.values[at] for at in positions]) if held else ()

    ones, others = list(keys(old, columns.partners)), list(keys(new, staying))
    alignment = aligned(ones, others, lambda key: key, _row_traits, replaced=sys.maxsize)
    return Axis([row.number for row in old], [row.number for row in new], alignment)


def _row_traits(key: tuple[Hashable, ...]) -> Traits:
    """The first cell names a row as a rule, and counts twice."""
    if not key:
        return Traits({""})
    assert isinstance(key[0], tuple)
    return Traits({hash(key[1]), *map(hash, zip(key[0], key[1:], strict=True))})


def reshaped(old: Grid, new: Grid, rows: Axis, columns: Axis) -> Iterator[Change]:
    """The rows and columns that came, went or were moved."""
    yield from _along(
        columns,
        "column",
        (old.column_at, new.column_at),
        (lambda at: old.column_text(columns.old[at]), lambda at: new.column_text(columns.new[at])),
    )
    yield from _along(rows, "row", (old.row_at, new.row_at), (old.row_text, new.row_text))


_Naming = Callable[[int], str]


def _along(
    axis: Axis, what: str, places: tuple[_Naming, _Naming], texts: tuple[_Naming, _Naming]
) -> Iterator[Change]:
    """`places` takes a number, and `texts` an index."""
    partners = axis.alignment.partners
    for run in _runs(axis.old, set(partners)):
        text = quoted(map(texts[0], run), len(run))
        yield Change(Kind.DELETED, what, old_at=places[0](axis.old[run[0]]), old=text, count=len(run))
    for run in _runs(axis.new, set(partners.values())):
        text = quoted(map(texts[1], run), len(run))
        yield Change(Kind.INSERTED, what, new_at=places[1](axis.new[run[0]]), new=text, count=len(run))
    for one, other, count in axis.empty_ones():
        if count > 0:
            yield Change(Kind.INSERTED, f"empty {what}", new_at=places[1](other), count=count)
        else:
            yield Change(Kind.DELETED, f"empty {what}", old_at=places[0](one), count=-count)
    moves, remark = axis.alignment.moved_runs(), ""
    if len(moves) > _SORTED:
        moves, remark = [[move for each in moves for move in each]], "to many places, as by sorting"
    for moved in moves:
        one, other = moved[0]
        at = places[0](axis.old[one]), places[1](axis.new[other])
        yield Change(Kind.MOVED, what, *at, texts[0](one), texts[1](other), count=len(moved), remark=remark)


def _runs(numbers: list[int], paired: set[int]) -> Iterator[list[int]]:
    """The indexes without a partner, those of neighbours together."""
    alone = [at for at in range(len(numbers)) if at not in paired]
    for _, run in groupby(enumerate(alone), lambda each: numbers[each[1]] - each[0]):
        yield [at for _, at in run]


def facing_cells(old: Row, new: Row, columns: Axis) -> Iterator[tuple[int, int | None, int | None]]:
    """Each old column that stays and has a cell in either row, with that cell's position in each."""
    if columns.is_unmoved and old.columns == new.columns:
        yield from ((number, at, at) for at, number in enumerate(old.columns) if number in columns.partners)
        return
    ones, others = ({number: at for at, number in enumerate(row.columns)} for row in (old, new))
    for number, partner in columns.partners.items():
        if number in ones or partner in others:
            yield number, ones.get(number), others.get(partner)
