"""Takes rows and cells out of a table, and leaves its grid, widths and merged cells right."""

from typing import NamedTuple

from artifacts.documents.content.blocks import MAX_SPAN
from artifacts.documents.formats.validity.order import put_in_order
from artifacts.documents.formats.validity.word import PROPERTIES
from artifacts.documents.formats.word.review.dropping import drop
from artifacts.documents.formats.word.review.revision_kinds import NEW, OLD, marks_of
from artifacts.documents.package.elements import (
    Element,
    attribute,
    child,
    children,
    find,
    integer,
    namespace,
    remove,
)


class Slot(NamedTuple):
    """A cell, or the gap before or after a row's cells. `span` says how many columns it takes."""

    columns: range
    cell: Element | None
    span: Element | None
    width: Element | None


def members(parent: Element, name: str) -> list[Element]:
    """The rows of a table or the cells of a row, also within content controls."""
    found = parent.iter("{*}" + name)
    return [each for each in found if next(each.iterancestors(str(parent.tag))) is parent]


def settle_merge(merge: Element, *, accept: bool) -> None:
    properties, state = merge.getparent(), attribute(merge, "vMerge" if accept else "vMergeOrig")
    if properties is None or (accept and not state and not attribute(merge, "vMergeOrig")):
        return
    remove(find(properties, "vMerge"))
    if state:
        _set(child(properties, "vMerge"), "val", "restart" if state == "rest" else "continue")
        put_in_order(properties, PROPERTIES)


def columns_left(grid: Element, going: set[Element]) -> int:
    """How many columns the table of this grid needs without the cells and rows that have these marks."""

    def stays(part: Element | None) -> bool:
        return part is None or going.isdisjoint(marks_of(part, *NEW, *OLD))

    rows = filter(stays, members(next(grid.iterancestors()), "tr"))
    return max(
        (sum(len(slot.columns) for slot in slots_of(row) if stays(slot.cell)) for row in rows), default=0
    )


def drop_from_table(table: Element, gone: set[Element]) -> None:
    """`gone` has the rows and cells that go."""
    rows = {row: slots_of(row) for row in members(table, "tr")}
    staying = {
        row: slots
        for row, slots in rows.items()
        if row not in gone and any(slot.cell is not None and slot.cell not in gone for slot in slots)
    }
    if not staying:
        drop(table)
        return
    _restart_merges(rows, staying, gone)
    _close_columns(table, list(staying.values()), gone)
    for row, slots in rows.items():
        for each in [slot.cell for slot in slots if slot.cell in gone] if row in staying else [row]:
            assert each is not None
            drop(each)


def slots_of(row: Element) -> list[Slot]:
    slots, column = [], 0
    for cell, side in ((None, "Before"), *((cell, "") for cell in members(row, "tc")), (None, "After")):
        span = find(row, "trPr", f"grid{side}") if side else find(cell, "tcPr", "gridSpan")
        width = find(row, "trPr", f"w{side}") if side else find(cell, "tcPr", "tcW")
        if count := min(max(integer(attribute(span)), 0 if side else 1), MAX_SPAN):
            slots.append(Slot(range(column, column + count), cell, span, width))
            column += count
    return slots


def _restart_merges(
    rows: dict[Element, list[Slot]], staying: dict[Element, list[Slot]], gone: set[Element]
) -> None:
    """Where the top of a merged cell goes, the rest must not run on into the cell above."""
    headless: set[int] = set()
    for row, slots in rows.items():
        for slot in slots:
            merge, column = find(slot.cell, "tcPr", "vMerge"), slot.columns.start
            if row in staying and slot.cell not in gone:
                if merge is not None and column in headless:
                    _set(merge, "val", "restart")
                headless.discard(column)
            elif attribute(merge) == "restart":
                headless.add(column)


def _close_columns(table: Element, rows: list[list[Slot]], gone: set[Element]) -> None:
    """A column goes once no cell needs it. A cell that reached across it becomes narrower."""
    grid = children(find(table, "tblGrid"), "gridCol")
    # Where the former grid and spans were recorded, they are back already.
    if all(sum(len(slot.columns) for slot in slots if slot.cell not in gone) == len(grid) for slots in rows):
        return
    count = max(slots[-1].columns.stop for slots in rows)
    emptied = {column for slots in rows for slot in slots if slot.cell in gone for column in slot.columns}
    for slots in rows:
        # A short row with a merged cell has given up the column already.
        if slots[-1].columns.stop == count or all(len(slot.columns) == 1 for slot in slots):
            for slot in slots:
                if slot.cell is not None and slot.cell not in gone and emptied.issuperset(slot.columns):
                    emptied.discard(slot.columns.start)
    if not emptied:
        return
    # With another number of columns, it is the grid that was recorded for the table without these cells.
    widths = [integer(attribute(column, "w")) for column in grid] if len(grid) == count else []
    kept = [0 if column in emptied else width for column, width in enumerate(widths)]
    scale = _scale(find(table, "tblPr", "tblW"), sum(widths), sum(kept))
    for slots in rows:
        left = [slot for slot in slots if slot.cell not in gone]
        is_too_long = sum(len(slot.columns) for slot in left) > count - len(emptied)
        for slot in left:
            share = 1.0
            if is_too_long and (lost := len(emptied.intersection(slot.columns))):
                _narrow(slot, len(slot.columns) - lost)
                within = slice(slot.columns.start, slot.columns.stop)
                share = sum(kept[within]) / sum(widths[within]) if sum(widths[within]) else 1.0
            _stretch(slot.width, share * scale)
    for index, column in enumerate(grid if widths else ()):
        if index in emptied:
            remove(column)
        else:
            _stretch(column, scale)


def _scale(stated: Element | None, before: int, after: int) -> float:
    """A table that states its width keeps it, and its other columns share the room."""
    width = attribute(stated, "w")
    if not after or attribute(stated, "type") in ("auto", "nil") or width in ("", "0"):
        return 1.0
    is_met = attribute(stated, "type") != "pct" and abs(integer(width) - after) < abs(integer(width) - before)
    return 1.0 if is_met else before / after


def _narrow(slot: Slot, count: int) -> None:
    if slot.span is not None and count > (slot.cell is not None):
        _set(slot.span, "val", str(count))
    else:
        remove(slot.span)


def _stretch(width: Element | None, factor: float) -> None:
    if width is not None and factor != 1 and (value := integer(attribute(width, "w"))):
        _set(width, "w", str(round(value * factor)))


def _set(element: Element, name: str, value: str) -> None:
    element.set(namespace(element) + name, value)
