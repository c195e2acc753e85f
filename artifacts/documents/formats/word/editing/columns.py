"""Adds columns to a Word table, which stays as wide as it was."""

from collections.abc import Sequence
from functools import partial

from artifacts.documents.errors import InputError
from artifacts.documents.formats.word.editing.draft import Draft, Step
from artifacts.documents.formats.word.editing.grid import Grid, Slot
from artifacts.documents.formats.word.editing.new_tables import cell_like
from artifacts.documents.formats.word.editing.properties import drop, ensure, looks_of, made, put, set_value
from artifacts.documents.formats.word.tables import MAX_COLUMNS
from artifacts.documents.package.elements import Element, attribute, children, find, integer


class Columns:
    """They are put in after all new rows, so that both mean the table as it was read."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def insert(self, grid: Grid, column: int, is_after: bool, texts: Sequence[str], part: str) -> None:
        """`texts` has one for each row, or for each that gets a cell, or only for the first ones."""
        open_rows = [row for row in grid.rows if self.spanning(grid, row, column, is_after) is None]
        rows = grid.rows if len(texts) == len(grid.rows) else open_rows
        if len(texts) > len(rows) or 1 < len(texts) < len(rows):
            raise InputError(
                f"The table has {len(grid.rows)} rows, and {len(texts)} lines were given: write one line "
                "such as `| text |` for each row, the heading first, or the heading alone."
            )
        given = dict(zip(rows, texts, strict=False))
        spanned = set(grid.rows) - set(open_rows)
        if lost := next((text for row, text in given.items() if text and row in spanned), ""):
            raise InputError(
                f'"{lost[:40]}" would stand within a merged cell: leave that line empty, as `| |`.'
            )
        like = {row: slot.cell for row in grid.rows if (slot := grid.slot_at(row, column))}
        cells = {
            row: cell_like(self._draft, like[row], text, part)
            for row, text in given.items()
            if row in like and text
        }
        self.put(grid, column, is_after, cells, part)

    def put(
        self,
        grid: Grid,
        column: int,
        is_after: bool,
        cells: dict[Element, Element],
        part: str,
        width: int = 0,
    ) -> None:
        """Rows that have none of `cells` get an empty one."""
        if grid.width >= MAX_COLUMNS:
            raise InputError(f"A table can have no more than {MAX_COLUMNS} columns in Word.")
        grid.coming.append((column + is_after, cells))
        self._draft.later(Step.TEXT, partial(self._put, grid, column, is_after, cells, part, width))

    def spanning(self, grid: Grid, row: Element, column: int, is_after: bool) -> Slot | None:
        """The cell that reaches across the new column, as a title over the whole table does."""
        slot = grid.slot_at(row, column)
        is_across = slot and (
            slot.start < column + is_after < slot.end or 1 < slot.end - slot.start == grid.width
        )
        return slot if is_across else None

    def _put(
        self, grid: Grid, column: int, is_after: bool, cells: dict[Element, Element], part: str, width: int
    ) -> None:
        draft, scale = self._draft, 1.0
        if column < len(grid.columns):
            width, scale = self._widen_grid(grid, column, is_after, width)
        for row in grid.all_rows:
            slot, spanning = grid.slot_at(row, column), self.spanning(grid, row, column, is_after)
            for cell in children(row, "tc"):
                with draft.changing(ensure(cell, "tcPr")) as properties:
                    is_across = spanning is not None and cell is spanning.cell
                    _scale(find(properties, "tcW"), scale, width * is_across)
                    if is_across:
                        put(properties, "gridSpan", val=integer(attribute(find(properties, "gridSpan"))) + 1)
            if slot is None:
                side = (
                    "gridBefore" if not grid.slots(row) or column < grid.slots(row)[0].start else "gridAfter"
                )
                with draft.changing(ensure(row, "trPr")) as properties:
                    put(properties, side, val=integer(attribute(find(properties, side))) + 1)
            elif spanning is None:
                cell = cells[row] if row in cells else cell_like(self._draft, slot.cell, "", part)
                drop(properties := ensure(cell, "tcPr"), "gridSpan")
                if (
                    slot.merge is not None
                    and find(properties, "vMerge") is None
                    and not (slot.is_covered and row in cells)
                    and self._is_heading(grid, row, slot)
                ):
                    put(properties, "vMerge", val="continue" if slot.is_covered else "restart")
                if width:
                    put(properties, "tcW", w=width, type="dxa")
                grid.put(slot.cell, is_after, cell)
                draft.inserted([cell])

    def _is_heading(self, grid: Grid, row: Element, slot: Slot) -> bool:
        """Whether the cell is merged from the table's first row down."""
        top = grid.top(grid.positions.get(row, 0), slot)
        return row in grid.positions and next(top.cell.iterancestors("{*}tr")) is grid.rows[0]

    def _widen_grid(self, grid: Grid, column: int, is_after: bool, width: int) -> tuple[int, float]:
        """The table stays as wide as it was. Returns the new column's width, and by what the others shrink."""
        holder = next(grid.columns[0].iterancestors())
        columns = children(holder, "gridCol")
        if self._draft.is_tracked and find(holder, "tblGridChange") is None:
            former = looks_of(holder)
            holder.append(change := made(holder, "tblGridChange", id=self._draft.reviser.next_id()))
            change.append(former)
        total = sum(integer(attribute(each, "w")) for each in columns)
        width = width or min(integer(attribute(grid.columns[column], "w")), total // len(columns))
        scale = total / (total + width) if total else 1.0
        for each in columns:
            _scale(each, scale)
        grid.put(grid.columns[column], is_after, made(holder, "gridCol", w=round(width * scale)))
        return round(width * scale), scale


def _scale(width: Element | None, factor: float, more: int = 0) -> None:
    if width is not None and (value := integer(attribute(width, "w"))):
        is_share = attribute(width, "type") == "pct"
        set_value(width, "w", value if is_share and more else round(value * factor) + more)
