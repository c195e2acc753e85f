"""Where a sheet has room for something new: its cells and drawings, measured in rows and columns."""

from collections.abc import Callable, Iterator

from artifacts.documents.content.addresses import spelled, split_sheet
from artifacts.documents.content.cell_references import MAX_COLUMN, MAX_ROW, Area, Position, area_of
from artifacts.documents.content.selection import folded, quoted
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.ooxml.markup import EMU_PER_POINT
from artifacts.documents.formats.sheets.editing.line_settings import width_of
from artifacts.documents.formats.sheets.editing.new_sheets import add_sheet
from artifacts.documents.formats.sheets.editing.ordered import found_or_added
from artifacts.documents.formats.sheets.open_workbook import OpenSheet, OpenWorkbook
from artifacts.documents.package.elements import Element, attribute, child, find, integer, is_true

_POINTS_PER_DIGIT = 5.25
_ANCHORS = ("{*}twoCellAnchor", "{*}oneCellAnchor", "{*}absoluteAnchor")


def sheet_and_rest(workbook: OpenWorkbook, at: str) -> tuple[OpenSheet | str, str]:
    """The sheet, or the name of one that is yet to be made, and what follows its !."""
    named = {folded(sheet.name): sheet for sheet in workbook.sheets}
    if "!" not in at and folded(at) not in named and (area_of(at.strip()) or folded(at)[:-1] == "chart"):
        shown = [sheet for sheet in workbook.sheets if sheet.has_cells and not sheet.hidden]
        if len(shown) != 1:
            raise InputError(
                f"Say which sheet {at} is on: {quoted([f'{one.name}!{at}' for one in shown[:8]])}."
                f' A new sheet of that name is "{at}!".'
            )
        return shown[0], folded(at)
    name, rest = split_sheet(spelled(at)) if "!" in at else (at, "")
    return named.get(folded(name or ""), name or ""), rest


def made(workbook: OpenWorkbook, name: str, report: Report) -> OpenSheet:
    """A sheet for a summary, which prints on one page's width."""
    sheet = add_sheet(workbook, name)
    child(found_or_added(sheet.frame, "sheetPr"), "pageSetUpPr", fitToPage="1")
    child(found_or_added(sheet.frame, "sheetViews"), "sheetView", showGridLines="0", workbookViewId="0")
    found_or_added(sheet.frame, "sheetFormatPr").attrib.update({"defaultRowHeight": "15"})
    paper = next(
        filter(None, (attribute(find(s.frame, "pageSetup"), "paperSize") for s in workbook.sheets)), "9"
    )
    found_or_added(sheet.frame, "pageSetup").attrib.update({"paperSize": paper, "fitToHeight": "0"})
    report.done.append(f"Added the sheet {name}.")
    return sheet


def column_width(sheet: OpenSheet, column: int) -> float:
    """In digits."""
    return 0 if is_true(attribute(sheet.column(column), "hidden")) else width_of(sheet, column)


def row_height(sheet: OpenSheet, number: int) -> float:
    usual = attribute(find(sheet.frame, "sheetFormatPr"), "defaultRowHeight", "15")
    row = next((row for _, row in sheet.rows(number, number)), None)
    return 0 if is_true(attribute(row, "hidden")) else float(attribute(row, "ht", usual))


def _reach(size: Callable[[int], float], first: int, length: float, most: int) -> int:
    while (length := length - size(first)) > 0 and first < most:
        first += 1
    return first


def covered(sheet: OpenSheet, first: Position, width: float, height: float) -> Area:
    """The cells under something of this size, in points."""
    bottom = _reach(lambda row: row_height(sheet, row), first[0], height, MAX_ROW)
    right = _reach(
        lambda column: column_width(sheet, column) * _POINTS_PER_DIGIT, first[1], width, MAX_COLUMN
    )
    return Area(*first, bottom, right)


def width_in_points(sheet: OpenSheet, area: Area) -> float:
    return sum(column_width(sheet, column) for column in range(area.left, area.right + 1)) * _POINTS_PER_DIGIT


def drawings(sheet: OpenSheet) -> Iterator[Area]:
    package = sheet.workbook.package
    for part in package.related(sheet.part, "drawing"):
        for anchor in package.tree(part).iter(*_ANCHORS):
            start, end, place, size = (find(anchor, name) for name in ("from", "to", "pos", "ext"))
            first = (
                covered(sheet, (1, 1), *_points(place, "x", "y")).last if start is None else _corner(start)
            )
            yield (
                covered(sheet, first, *_points(size, "cx", "cy"))
                if end is None
                else Area(*first, *_corner(end, is_end=True))
            )


def _points(element: Element | None, across: str, down: str) -> tuple[float, float]:
    return integer(attribute(element, across)) / EMU_PER_POINT, integer(
        attribute(element, down)
    ) / EMU_PER_POINT


def _corner(marker: Element, *, is_end: bool = False) -> Position:
    """An end that lies on the edge of a cell does not reach into it."""
    row, column = (
        integer(marker.findtext(f"{{*}}{name}"))
        + (not is_end or integer(marker.findtext(f"{{*}}{name}Off")) > 0)
        for name in ("row", "col")
    )
    return row, column


def filled(sheet: OpenSheet) -> Area | None:
    """All the cells that hold something, with merges and tables."""
    areas = [*sheet.merged, *(table.area for table in sheet.workbook.tables if table.sheet is sheet)]
    top, left, bottom, right = MAX_ROW, MAX_COLUMN, 0, 0
    for number, row in sheet.rows():
        # Most rows of a long list can widen nothing, which their last cell tells.
        is_known = (
            len(row) and (last := area_of(row[-1].get("r", ""))) and last.right <= right and len(row[-1])
        )
        if is_known:
            bottom = number
        elif cells := sheet.cells_in(number, row):
            top, bottom = min(top, number), number
            left, right = min(left, cells[0].column), max(right, cells[-1].column)
    return around([*areas, *[Area(top, left, bottom, right)] * bool(bottom)])


def around(areas: list[Area]) -> Area | None:
    if not areas:
        return None
    tops, lefts, bottoms, rights = zip(*areas, strict=True)
    return Area(min(tops), min(lefts), max(bottoms), max(rights))
