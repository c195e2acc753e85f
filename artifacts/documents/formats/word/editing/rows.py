"""Adds rows to a Word table. They look like their neighbours, merged cells included."""

from collections.abc import Sequence
from itertools import chain, islice, zip_longest

from artifacts.documents.errors import InputError
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.grid import Grid, Slot, grid_of
from artifacts.documents.formats.word.editing.new_tables import cell_like, row_like
from artifacts.documents.formats.word.editing.properties import drop, ensure, put
from artifacts.documents.package.elements import Element, find

# How many rows around a new one are considered as its model.
_REACH = 12


def insert_rows(
    draft: Draft, anchor: Element, is_after: bool, rows: Sequence[Sequence[str]], part: str
) -> None:
    grid = grid_of(draft, anchor)
    gap = grid.gap(anchor, is_after)
    new = []
    for offset, texts in enumerate(rows):
        own, coming = list(texts), sorted(grid.coming, key=lambda each: each[0])
        # A row may also have its words for the columns that earlier operations add.
        more = (
            [(own.pop(at), at, cells) for at, cells in coming] if len(own) == grid.width + len(coming) else []
        )
        new.append(row := _row(draft, grid, gap, is_after, own, offset, part))
        for text, at, cells in more:
            left, right = (grid.slot_at(row, max(column, 0)) for column in (at - 1, at))
            if text and at and left is right:
                raise InputError(f'"{text[:40]}" would stand within a merged cell: leave that cell empty.')
            if text and (like := left or right):
                cells[row] = cell_like(draft, like.cell, text, part)
    for row in new:
        grid.put(anchor, is_after, row)
    draft.inserted(new)


def _row(
    draft: Draft, grid: Grid, gap: int, is_after: bool, texts: Sequence[str], offset: int, part: str
) -> Element:
    sides = [range(gap - 1, -1, -1), range(gap, len(grid.rows))][:: 1 if is_after else -1]
    near = [each for each in islice(chain.from_iterable(zip_longest(*sides)), 2 * _REACH) if each is not None]
    near = [index for index in near if grid.can_stand(grid.rows[index], gap, grid)]
    fitting = (index for index in near if grid.texts_for(grid.rows[index], texts) is not None)
    index = first = next(fitting, -1)
    if first < 0:
        raise grid.wrong_count(grid.rows[near[0]], texts)
    if gap:
        ordinary = (
            each for each in chain([first], fitting) if not (grid.is_header(each) or grid.is_footer(each))
        )
        index = next(ordinary, first)
    # Bands that were shaded by hand go on.
    if (
        (gap + offset - index) % 2
        and index > 2
        and grid.looks(index - 2) == grid.looks(index) != grid.looks(index - 1)
    ):
        index -= index - 1 in near and grid.texts_for(grid.rows[index - 1], texts) is not None
    model = grid.rows[index]
    row, own = row_like(model), grid.texts_for(model, texts) or []
    if gap and not (gap < len(grid.rows) and find(grid.rows[gap], "trPr", "tblHeader") is not None):
        drop(find(row, "trPr"), "tblHeader")
    for slot, text in zip(grid.slots(model), own, strict=True):
        is_covered = _is_covered(grid, gap, slot, text)
        like = grid.top(index, slot).cell
        row.append(cell := cell_like(draft, like, "" if is_covered else text, part))
        if is_covered:
            put(ensure(cell, "tcPr"), "vMerge")
    return row


def _is_covered(grid: Grid, gap: int, slot: Slot, text: str) -> bool:
    """Within a merged cell a new one is merged too; at its lower end, if it says nothing else."""
    above, below = (grid.slot_at(grid.row(index), slot.start) for index in (gap - 1, gap))
    if not above or above.merge is None or above[1:] != slot[1:]:
        return False
    top = grid.top(gap - 1, above).cell
    said = "".join(each.text or "" for each in top.iter("{*}t")).strip()
    if text in ("", said):
        return bool(below and below.is_covered) or not grid.is_header(
            grid.positions[next(top.iterancestors("{*}tr"))]
        )
    if below and below.is_covered:
        raise InputError(
            f'Column {slot.start + 1} is there part of the merged cell "{said[:40]}", so it cannot hold '
            f'"{text[:40]}": leave that cell empty, or put the row below the merged one.'
        )
    return False
