"""Decides the page for each sheet of a workbook, so that no sheet is sliced into strips or shrunk to dots.

A sheet is fitted to the page's width. Where that would make it illegible, the page grows instead, since a
PDF on a screen has no paper to fit. Lengths are hundredths of a millimetre, as in LibreOffice.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from artifacts.documents.office import Abridged

A4_SHORT, A4_LONG = 21_000, 29_700
WIDEST_PAGE = 118_900
MARGIN = 1_200
HEADER_HEIGHT = 900
SMALLEST_SCALE = 0.75

# What a preview shows of a long workbook, so that it converts in a few seconds.
MAX_ROWS = 5_000
MIN_ROWS = 50
MAX_COLUMNS = 256
MAX_CELLS = 60_000


@dataclass(frozen=True)
class Extent:
    """How far a visible sheet's cells reach: in all, and within the window. `width` includes its charts."""

    index: int
    all_rows: int
    all_columns: int
    rows: int
    columns: int
    width: int
    landscape: bool


@dataclass(frozen=True)
class Page:
    """With a `note`, only `rows` are printed, and the columns that begin within `span`."""

    index: int
    width: int
    height: int
    margin: int
    across: int
    rows: int
    span: int
    note: str
    header_height: int = HEADER_HEIGHT


def window(abridged: Abridged | None) -> tuple[int, int] | None:
    """The rows and columns beyond which nothing is shown."""
    return (MAX_ROWS, MAX_COLUMNS) if abridged else None


def rows_within(cells: int, columns: int) -> int:
    return min(MAX_ROWS, max(MIN_ROWS, cells // max(columns, 1)))


def plan(extents: Sequence[Extent], abridged: Abridged | None) -> list[Page]:
    pages = []
    cells = MAX_CELLS
    # Smallest first: each sheet gets an equal share of the cells that the smaller ones left over.
    for done, extent in enumerate(sorted(extents, key=lambda extent: extent.rows * extent.columns)):
        rows, note = extent.rows, ""
        if abridged:
            rows = min(rows, rows_within(cells // (len(extents) - done), extent.columns))
            cells -= rows * extent.columns
            note = abridged.wording(rows, extent.all_rows, extent.columns, extent.all_columns)
        width, height, across = _paper(extent)
        pages.append(Page(extent.index, width, height, MARGIN, across, rows, extent.width, note))
    return sorted(pages, key=lambda page: page.index)


def _paper(extent: Extent) -> tuple[int, int, int]:
    needed = extent.width * SMALLEST_SCALE
    if needed + 2 * MARGIN <= A4_SHORT and not extent.landscape:
        return A4_SHORT, A4_LONG, 1
    across = max(1, math.ceil(needed / (WIDEST_PAGE - 2 * MARGIN)))
    width = max(A4_LONG, math.ceil(needed / across) + 2 * MARGIN)
    return width, width * A4_SHORT // A4_LONG, across
