"""Moves and copies the rows and columns of Word tables."""

from functools import partial

from lxml import etree

from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.word.editing.columns import Columns
from artifacts.documents.formats.word.editing.deleting import column_of, delete_column
from artifacts.documents.formats.word.editing.draft import Draft, Step
from artifacts.documents.formats.word.editing.grid import Grid, grid_of
from artifacts.documents.formats.word.editing.properties import drop, ensure, put
from artifacts.documents.formats.word.editing.relocation import left_behind, put_in_place
from artifacts.documents.formats.word.editing.targets import Kind, Target
from artifacts.documents.formats.word.editing.transfer import Transfers
from artifacts.documents.formats.word.review.revision_kinds import named, revisions_in
from artifacts.documents.package.elements import Element, attribute, find, integer, local


def copy_line(
    draft: Draft, origin: Draft, target: Target, neighbour: Target, is_after: bool
) -> dict[Element, Element]:
    """Returns the copy of each of a column's cells, which comes to include those of rows that this edit adds."""
    source, grid = grid_of(origin, target.element), grid_of(draft, neighbour.element)
    transfer = draft.shared(Transfers).of(origin)
    draft.claims.take([grid.table], Use.CHANGE, neighbour.at)
    if target.kind is Kind.ROW:
        _check_widths(source, grid, target, neighbour)
        if not (copied := transfer.copy([target.element], target.part, neighbour.part)):
            raise InputError(f"{target.at} is a deleted row.")
        row = copied[0]
        below = grid.row(gap := grid.gap(neighbour.element, is_after))
        if not grid.can_stand(row, gap, source):
            raise _within_merge(neighbour)
        for slot in source.slots(row):
            drop(find(slot.cell, "tcPr"), "vMerge")
            if (under := grid.slot_at(below, slot.start)) and under.is_covered and under[1:] == slot[1:]:
                if any((each.text or "").strip() for each in slot.cell.iter("{*}t")):
                    raise _within_merge(neighbour)
                put(ensure(slot.cell, "tcPr"), "vMerge")
        grid.put(neighbour.element, is_after, row)
        draft.inserted([row])
        return {}
    if len(source.rows) != len(grid.rows):
        raise InputError(
            f"{target.at} has {len(source.rows)} rows and {neighbour.at} has {len(grid.rows)}: `insert` a column."
        )
    column = column_of(target)
    copies: dict[Element, Element] = {}
    cells: dict[Element, Element] = {}
    columns = draft.shared(Columns)
    for own, row in zip(source.rows, grid.rows, strict=True):
        if (at := source.slot_at(own, column)) and at.end - at.start == 1:
            if columns.spanning(grid, row, column_of(neighbour), is_after) or not grid.slot_at(
                row, column_of(neighbour)
            ):
                raise _within_merge(neighbour)
            for copy in transfer.copy([at.cell], target.part, neighbour.part):
                cells[row] = copies[at.cell] = copy

    def copy_new_rows() -> None:
        for row in (each for each in grid.all_rows if each not in grid.positions):
            at = grid.slot_at(row, column)
            if (
                at
                and at.end - at.start == 1
                and not columns.spanning(grid, row, column_of(neighbour), is_after)
            ):
                for copy in transfer.copy([at.cell], target.part, neighbour.part):
                    cells[row] = copies[at.cell] = copy

    if source is grid:
        draft.later(Step.ROWS, copy_new_rows)
    width = sum(integer(attribute(each, "w")) for each in source.columns[column : column + 1])
    columns.put(grid, column_of(neighbour), is_after, cells, neighbour.part, width)
    return copies


def move_line(draft: Draft, target: Target, neighbour: Target, is_after: bool) -> None:
    if target.at == neighbour.at:
        raise InputError(f"{target.at} cannot be moved beside itself.")
    if target.kind is Kind.COLUMN:
        _check_spans(draft, target, neighbour)
        copies = copy_line(draft, draft, target, neighbour, is_after)
        if not copies:
            raise InputError(f"{target.at} has only merged cells, and cannot be moved alone.")
        delete_column(draft, target)
        draft.later(Step.MOVE, partial(_fill_copies, draft, copies, target.part, neighbour.part))
        return
    source, grid, row = grid_of(draft, target.element), grid_of(draft, neighbour.element), target.element
    _check_widths(source, grid, target, neighbour)
    if target.part != neighbour.part or row in neighbour.element.iterancestors():
        raise InputError(f"{target.at} cannot be moved to {neighbour.at}: `copy` and `delete` it.")
    index = source.gap(row, is_after=True)
    if any(
        slot.is_covered
        for each in (row, source.row(index))
        if each is not None
        for slot in source.slots(each)
    ):
        raise InputError(
            f"{target.at} shares a merged cell with another row: `insert` a row and `delete` this one."
        )
    if (below := grid.row(grid.gap(neighbour.element, is_after))) is not None and any(
        slot.is_covered for slot in grid.slots(below)
    ):
        raise _within_merge(neighbour)
    if source is not grid and len(source.rows) == 1:
        raise InputError(f"{target.at} is its table's only row: `copy` it, and `delete` the table.")
    draft.claims.take([row], Use.MOVE, target.at)
    draft.claims.take([grid.table], Use.CHANGE, neighbour.at)
    grid.put(neighbour.element, is_after, marker := etree.Comment())
    former = left_behind(draft, [row], target.part)
    for each in former:
        source.add(each)

    def carry() -> None:
        for each in former:
            row.addprevious(each)
        put_in_place(draft, target.at, [row], former, marker)

    draft.later(Step.MOVE, carry)


def _fill_copies(draft: Draft, copies: dict[Element, Element], source: str, part: str) -> None:
    """With the content as the edit leaves it. Untracked, that itself goes, with its bookmarks and comments."""
    for cell, copy in copies.items():
        own, stale = ([each for each in holder if local(each) != "tcPr"] for holder in (cell, copy))
        if not draft.is_tracked and source == part:
            cell.extend(stale)
            copy.extend(own)
        elif (
            any(map(draft.reviser.is_new, revisions_in(cell)))
            or named(cell, "commentReference")
            or source != part
        ):
            copy[len(copy) - len(stale) :] = fresh = (
                draft.shared(Transfers).of(draft).copy(own, source, part, keeps_comments=True)
            )
            draft.inserted(fresh)


def _check_spans(draft: Draft, target: Target, neighbour: Target) -> None:
    grid = grid_of(draft, target.element)
    for row in grid.rows:
        slot = grid.slot_at(row, column_of(target))
        is_within = neighbour.element is grid.table and slot is grid.slot_at(row, column_of(neighbour))
        if slot and slot.end - slot.start > 1 and not is_within:
            at = draft.targets.address_of(row)
            raise InputError(
                f"{target.at} shares a merged cell in {at}: `insert` a column and `delete` this one."
            )


def _check_widths(source: Grid, grid: Grid, target: Target, neighbour: Target) -> None:
    if source.width != grid.width:
        raise InputError(
            f"{target.at} has {source.width} columns and {neighbour.at} has {grid.width}: `insert` a row instead."
        )


def _within_merge(neighbour: Target) -> InputError:
    return InputError(f"That side of {neighbour.at} lies within a merged cell: choose a place outside it.")
