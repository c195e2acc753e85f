"""Marks the rows, columns and cells in which two versions of a Word table differ."""

import sys
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from copy import deepcopy

from artifacts.documents.comparison.grids import Row, columns_aligned
from artifacts.documents.comparison.moves import aligned
from artifacts.documents.comparison.redline.marking import Marking
from artifacts.documents.comparison.redline.placing import Sequel
from artifacts.documents.comparison.redline.stories import text_in
from artifacts.documents.content.alignment import Pair, Traits
from artifacts.documents.formats.word.editing.properties import drop, looks_of, made
from artifacts.documents.formats.word.tables import unwrapped
from artifacts.documents.package.elements import Element, attribute, children, find

_MarkBlocks = Callable[[Marking, Element, Element], object]


def _rows(table: Element) -> Iterator[Element]:
    return unwrapped(table, "tr")


def _cells(row: Element) -> Iterator[Element]:
    return unwrapped(row, "tc")


class _Table:
    """Its `full` rows have the most cells. Others have merged ones, and take no part in a change of columns."""

    def __init__(self, element: Element) -> None:
        self.element, self.rows = element, list(_rows(element))
        self.texts = [list(map(text_in, _cells(row))) for row in self.rows]
        self.width = max(map(len, self.texts), default=0)
        self.grid = children(find(element, "tblGrid"), "gridCol")

    def full(self) -> list[Row]:
        columns = tuple(range(self.width))
        return [
            Row(at, columns, tuple(texts)) for at, texts in enumerate(self.texts) if len(texts) == self.width
        ]

    def keys(self, staying: list[int]) -> list[tuple[Hashable, ...]]:
        """For each row its shape, and then its texts in the columns that stay."""
        return [
            ("full", *(texts[at] for at in staying)) if len(texts) == self.width else (len(texts), *texts)
            for texts in self.texts
        ]


def _traits(key: tuple[Hashable, ...]) -> Traits:
    return Traits.of(" ".join(map(str, key[1:])), key[0])


def mark_table(marking: Marking, old: Element, new: Element, mark_blocks: _MarkBlocks) -> None:
    before, after = _Table(old), _Table(new)
    columns = _columns(before, after)
    staying = [(one, other) for one, other in columns if one is not None and other is not None]
    ones, others = before.keys([one for one, _ in staying]), after.keys([other for _, other in staying])
    pairs = aligned(ones, others, lambda key: key, _traits, replaced=sys.maxsize).pairs
    sequel = Sequel(marking.bring, old, new, after.rows, _rows)
    for one, other in pairs:
        if other is None:
            assert one is not None
            (row,) = sequel.put_back([before.rows[one]], alone=True)
            blanks = _padded(row, [pair[0] for pair in columns]) if ones[one][0] == "full" else []
            marking.deleted([row])
            marking.inserted(blanks)
            continue
        sequel.step()
        row, is_full = after.rows[other], others[other][0] == "full"
        if one is None:
            marking.inserted([row])
            marking.deleted(_padded(row, [pair[1] for pair in columns]) if is_full else [])
        else:
            plan: list[Pair] = columns if is_full else [(at, at) for at in range(len(after.texts[other]))]
            _mark_row(marking, before.rows[one], row, plan, mark_blocks)
    marking.restyle(new, "tblPr", old)
    if len(staying) < len(columns):
        _widen_grid(marking, before, after, columns)


def _columns(old: _Table, new: _Table) -> list[Pair]:
    if old.texts == new.texts or not (old.width and new.width):
        return [(at, at) for at in range(min(old.width, new.width))]
    pairs = columns_aligned(old.full(), new.full()).alignment.pairs
    kept = Counter(None not in pair for pair in pairs)[True]
    # A row cannot be left without a cell, whichever way its changes are settled.
    return pairs if kept else [(0, 0), *(pair for pair in pairs if 0 not in pair)]


def _mark_row(
    marking: Marking, old: Element, new: Element, plan: list[Pair], mark_blocks: _MarkBlocks
) -> None:
    ones, others = list(_cells(old)), list(_cells(new))
    sequel = Sequel(marking.bring, old, new, others, _cells)
    for one, other in plan:
        if other is None:
            assert one is not None
            marking.deleted(sequel.put_back([ones[one]], alone=True))
            continue
        sequel.step()
        if one is None:
            marking.inserted([others[other]])
        else:
            mark_blocks(marking, ones[one], others[other])
            marking.restyle(others[other], "tcPr", ones[one])
    marking.restyle(new, "trPr", old)


def _padded(row: Element, places: list[int | None]) -> list[Element]:
    """Gives a row an empty cell in each column that its own table lacks, and returns those."""
    cells, blanks = list(_cells(row)), []
    last = None
    for place in places:
        if place is not None:
            last = cells[place]
            continue
        blank = made(row, "tc")
        if (properties := find(cells[0] if last is None else last, "tcPr")) is not None:
            blank.append(looks := looks_of(properties))
            drop(looks, "gridSpan", "vMerge")
        blank.append(made(row, "p"))
        cells[0].addprevious(blank) if last is None else last.addnext(blank)
        blanks.append(last := blank)
    return blanks


def _widen_grid(marking: Marking, old: _Table, new: _Table, columns: list[Pair]) -> None:
    """The deleted columns still take room. The former grid is recorded for when the changes are rejected."""
    if (grid := find(new.element, "tblGrid")) is None or (len(old.grid), len(new.grid)) != (
        old.width,
        new.width,
    ):
        return
    grid[:] = [deepcopy(old.grid[one or 0]) if other is None else new.grid[other] for one, other in columns]
    former = made(grid, "tblGrid")
    former.extend(made(grid, "gridCol", w=attribute(column, "w", "0")) for column in old.grid)
    grid.append(change := made(grid, "tblGridChange", id=marking.reviser.next_id()))
    change.append(former)
