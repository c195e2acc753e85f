"""A Word table as it was read: its rows, and the columns that each cell takes."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from artifacts.documents.content.blocks import MAX_SPAN
from artifacts.documents.errors import InputError
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.properties import signature
from artifacts.documents.formats.word.tables import unwrapped
from artifacts.documents.package.elements import Element, attribute, children, find, integer, local


class Slot(NamedTuple):
    """Columns are counted from 0."""

    cell: Element
    start: int
    end: int

    @property
    def merge(self) -> Element | None:
        return find(self.cell, "tcPr", "vMerge")

    @property
    def is_as_read(self) -> bool:
        """No new column runs through it."""
        return max(integer(attribute(find(self.cell, "tcPr", "gridSpan"))), 1) == self.end - self.start

    @property
    def is_covered(self) -> bool:
        """By the cell above, into which it is merged."""
        return self.merge is not None and attribute(self.merge) != "restart"


class Grid:
    """`rows` are those that show. `slots` also comes to know the rows that are added."""

    def __init__(self, table: Element, shown: int = 0) -> None:
        """`extract` leaves out the empty columns at the right, and has `shown` the others."""
        self.table, self._shown = table, shown
        # The columns that are to be added: how many come before each, and its cell in each row.
        self.coming: list[tuple[int, dict[Element, Element]]] = []
        # The columns that are to be deleted.
        self.doomed: set[int] = set()
        self._last_put: dict[Element, Element] = {}
        self.all_rows = list(unwrapped(table, "tr"))
        self.rows = [row for row in self.all_rows if find(row, "trPr", "del") is None] or self.all_rows
        self.positions = {row: index for index, row in enumerate(self.rows)}
        self.columns = children(find(table, "tblGrid"), "gridCol")
        self._slots: dict[Element, list[Slot]] = {}

    def slots(self, row: Element) -> list[Slot]:
        if row not in self._slots:
            slots, start = [], min(integer(attribute(find(row, "trPr", "gridBefore"))), MAX_SPAN)
            for cell in unwrapped(row, "tc"):
                span = min(max(integer(attribute(find(cell, "tcPr", "gridSpan"))), 1), MAX_SPAN)
                slots.append(Slot(cell, start, start + span))
                start += span
            self._slots[row] = slots
        return self._slots[row]

    def add(self, row: Element) -> None:
        self.all_rows.append(row)
        self.slots(row)

    def slot_at(self, row: Element | None, column: int) -> Slot | None:
        slots = [] if row is None else self.slots(row)
        return next((slot for slot in slots if slot.start <= column < slot.end), None)

    def row(self, index: int) -> Element | None:
        return self.rows[index] if 0 <= index < len(self.rows) else None

    @cached_property
    def width(self) -> int:
        return max((slots[-1].end for row in self.rows if (slots := self.slots(row))), default=0)

    def is_header(self, index: int) -> bool:
        """The first row is taken for one, unless it looks like the second."""
        if find(self.rows[index], "trPr", "tblHeader") is not None:
            return True
        return not index and len(self.rows) > 1 and self.looks(0) != self.looks(1)

    def is_footer(self, index: int) -> bool:
        """A last row that looks like none of the two above, as a total does."""
        if index < 2 or index != len(self.rows) - 1:
            return False
        return self.looks(index) not in (self.looks(index - 1), self.looks(index - 2) if index > 2 else None)

    def looks(self, index: int) -> list[object]:
        return [
            (
                slot.end,
                signature(find(slot.cell, "tcPr"), "tcW", "vMerge", "cnfStyle", "tcBorders"),
                attribute(find(slot.cell, "p", "pPr", "pStyle")),
                signature(find(slot.cell, "p", "r", "rPr"), "lang", "rFonts", "noProof"),
            )
            for slot in self.slots(self.rows[index])
        ]

    def gap(self, row: Element, is_after: bool) -> int:
        """The index of the row that would come next."""
        if row in self.positions:
            return self.positions[row] + is_after
        return sum(each in self.positions for each in self.all_rows[: self.all_rows.index(row)])

    def can_stand(self, row: Element, gap: int, source: "Grid") -> bool:
        """Whether a row like this one of `source` has a cell for each merged one that reaches across the gap."""
        below, own = self.row(gap), {slot[1:] for slot in source.slots(row)}
        return below is None or all(slot[1:] in own for slot in self.slots(below) if slot.is_covered)

    def top(self, index: int, slot: Slot) -> Slot:
        """The cell that shows where this one, in the row of this index, is merged into those above."""
        while (
            slot.is_covered
            and (above := self.slot_at(self.row(index := index - 1), slot.start))
            and above[1:] == slot[1:]
        ):
            slot = above
        return slot

    def put(self, anchor: Element, is_after: bool, new: Element) -> None:
        """A row, a cell or a column of the grid, after those that earlier operations put there."""
        while (
            (holder := anchor.getparent()) is not None and local(holder) == "sdtContent" and len(holder) == 1
        ):
            anchor = next(holder.iterancestors())
        if is_after:
            self._last_put.get(anchor, anchor).addnext(new)
            self._last_put[anchor] = new
        else:
            anchor.addprevious(new)
        if local(new) == "tr":
            self.add(new)

    def texts_for(self, row: Element, texts: Sequence[str]) -> list[str] | None:
        """One for each cell. They may be given so, or for each column, as `extract` shows merged cells."""
        slots = self.slots(row)
        starts = {slot.start for slot in slots}
        if (self._shown or self.width) <= len(texts) <= self.width and all(
            at in starts for at, text in enumerate(texts) if text
        ):
            return [texts[slot.start] if slot.start < len(texts) else "" for slot in slots]
        return list(texts) if len(texts) == len(slots) else None

    def wrong_count(self, row: Element, texts: Sequence[str]) -> InputError:
        return InputError(
            f'The row "| {" | ".join(texts)[:80]} |" has {len(texts)} cells where {len(self.slots(row))} are wanted: '
            "leave a cell empty as `| |`, and write a | within one as \\|."
        )


class _Grids(dict[Element, Grid]):
    def __init__(self, draft: Draft) -> None:
        self._targets = draft.targets

    def __missing__(self, table: Element) -> Grid:
        return self.setdefault(
            table, Grid(table, self._targets.widths.get(self._targets.address_of(table), 0))
        )


def grid_of(draft: Draft, within: Element) -> Grid:
    """Of a table, or of the table of a row or cell."""
    return draft.shared(_Grids)[within if local(within) == "tbl" else next(within.iterancestors("{*}tbl"))]
