"""Sets the widths of columns and the heights of rows, or fits them to what they hold."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

from artifacts.documents.content.cell_references import MAX_COLUMN, MAX_ROW, Area, column_letters
from artifacts.documents.content.numbers.format_codes import GENERAL
from artifacts.documents.content.selection import folded
from artifacts.documents.content.text_width import line_count, text_width
from artifacts.documents.errors import InputError
from artifacts.documents.formats.sheets.cells import Cell
from artifacts.documents.formats.sheets.editing.line_settings import (
    MARGINS,
    columns_to_change,
    rows_to_change,
    width_of,
)
from artifacts.documents.formats.sheets.editing.merging import merges_in
from artifacts.documents.formats.sheets.editing.named_cells import header_of
from artifacts.documents.formats.sheets.looks import type_size
from artifacts.documents.formats.sheets.open_workbook import OpenSheet
from artifacts.documents.package.elements import attribute, find, integer, is_true

MAX_WIDTH, MAX_HEIGHT = 255, 409  # Excel's own limits.
_WIDEST_FITTED, _WIDEST_WRAPPED = 80, 50
_DIGIT = text_width("0", 1)
# East Asian fonts have narrow digits, so their own characters take more of them.
_WIDE_TEXT = 1.12
_FILTER_BUTTON = 2
_LINE_SPACING = 1.36
# Of each style in a column, so many numbers are measured, besides any that is the largest or smallest so far.
_SAMPLE = 200


def read_size(typed: float | str, field: str, most: int) -> float | None:
    """None stands for auto."""
    text = folded(str(typed))
    if re.fullmatch(r"auto|(auto[ _-]?)?fit", text):
        return None
    if (
        not (number := re.fullmatch(r"(\d+\.?\d*) ?(pt|ch|chars?)?", text))
        or not 0 < float(number[1]) <= most
    ):
        unit = "characters" if field == "width" else "points"
        raise InputError(
            f'`{field}` is {text[:40]}; give "auto", or up to {most} {unit}. To hide, use `hidden`.'
        )
    return float(number[1])


class _Type(NamedTuple):
    """`scale` compares it with the workbook's usual font, in whose digits widths are counted."""

    size: float
    scale: float
    wraps: bool
    shrinks: bool
    indent: int


class Ruler:
    def __init__(self, sheet: OpenSheet) -> None:
        self._sheet, self._workbook = sheet, sheet.workbook
        self.type = cache(self._type)

    def _type(self, style: int) -> _Type:
        alignment = find(self._workbook.style_table.entry("cellXfs", style), "alignment")
        wraps, shrinks = (is_true(attribute(alignment, name)) for name in ("wrapText", "shrinkToFit"))
        return _Type(
            *type_size(self._workbook.styles, style), wraps, shrinks, integer(attribute(alignment, "indent"))
        )

    def width(self, cell: Cell, text: str) -> float:
        own = self.type(cell.style)
        ems = max(text_width(line, 1) for line in text.split("\n")) * (1 if text.isascii() else _WIDE_TEXT)
        return ems / _DIGIT * own.scale + 1.3 * own.indent + MARGINS

    def _cells(self, area: Area, texts: bool) -> Iterator[tuple[Cell, bool]]:
        """Each, and whether it is alone in its row."""
        within = area._replace(left=1, right=MAX_COLUMN) if texts else area
        for _, row in groupby(self._sheet.cells(within), lambda cell: cell.row):
            cells = list(row)
            yield from ((cell, len(cells) == 1) for cell in cells if area.left <= cell.column <= area.right)

    def needs(self, area: Area, *, texts: bool = False) -> dict[int, float]:
        """The width below which a column's numbers turn into ####, or at which its `texts` are whole too."""
        widest, lone = defaultdict[int, float](float), defaultdict[int, float](float)
        seen: dict[tuple[int, int], tuple[int, float, float]] = {}
        spans = {merge.first: merge for merge in merges_in(self._sheet, area) if merge.right > merge.left}
        for cell, is_alone in self._cells(area, texts):
            own = self.type(cell.style)
            if cell.value is None:
                # Its column is widened once the formula has a value.
                self._sheet.rewritten.add(cell.at)
            elif span := spans.get(cell.at):
                others = sum(width_of(self._sheet, column) for column in range(span.left + 1, span.right + 1))
                if cell.kind == "n" and (rest := self.width(cell, self._workbook.shown(cell)) - others) > 0:
                    widest[cell.column] = max(widest[cell.column], rest)
            elif cell.kind == "n" and cell.value and not own.shrinks:
                value = float(cell.value)
                count, least, most = seen.get(key := (cell.column, cell.style), (0, value, value))
                if count < _SAMPLE or not least <= value <= most:
                    seen[key] = count + 1, min(least, value), max(most, value)
                    text = self._workbook.shown(cell)
                    if not texts and self._workbook.number_format(cell.style) == GENERAL:
                        # This format drops decimals until the number fits.
                        text = text.partition(".")[0]
                    widest[cell.column] = max(widest[cell.column], self.width(cell, text))
            elif cell.value and (texts or cell.kind == "d"):
                # A title or a remark runs on over the empty cells beside it.
                into = lone if is_alone and cell.kind != "d" else widest
                if 2.2 * own.scale * len(cell.value) + 2 * own.indent + 4 > into[cell.column]:
                    most = _WIDEST_WRAPPED if own.wraps else _WIDEST_FITTED
                    needed = min(self.width(cell, self._workbook.shown(cell)), most)
                    into[cell.column] = max(into[cell.column], needed)
        return lone | widest


def set_width(sheet: OpenSheet, left: int, right: int, width: float) -> None:
    for settings in columns_to_change(sheet, left, right):
        settings.attrib.update({"width": f"{min(width + MARGINS, MAX_WIDTH):.2f}", "customWidth": "1"})
        settings.attrib.pop("bestFit", "")


def fit_widths(sheet: OpenSheet, left: int, right: int) -> list[str]:
    """Says how wide each has become."""
    ruler, columns = Ruler(sheet), Area(1, left, MAX_ROW, right)
    needs = ruler.needs(columns, texts=True)
    holders = [sheet.frame, *(table.root for table in sheet.workbook.tables if table.sheet is sheet)]
    if any(find(holder, "autoFilter") is not None for holder in holders):
        row = header_of(sheet, columns).row
        for cell in sheet.cells(columns._replace(top=row, bottom=row)):
            if cell.column in needs and not ruler.type(cell.style).wraps:
                needed = ruler.width(cell, sheet.workbook.shown(cell)) + _FILTER_BUTTON
                needs[cell.column] = max(needs[cell.column], min(needed, _WIDEST_FITTED))
    widths = {column: round(needed + 1) for column, needed in sorted(needs.items())}
    for column, width in widths.items():
        set_width(sheet, column, column, width)
    return [f"{column_letters(column)} {width}" for column, width in widths.items()]


def too_narrow(sheet: OpenSheet, area: Area) -> dict[int, float]:
    """The columns in which a number of the range would show as ####, each with a width that will do."""
    return {
        column: round(needed + 1)
        for column, needed in sorted(Ruler(sheet).needs(area).items())
        if needed > width_of(sheet, column) > 0 and not is_true(attribute(sheet.column(column), "hidden"))
    }


def set_height(sheet: OpenSheet, top: int, bottom: int, height: float | None) -> None:
    """Without one, the program that opens the sheet fits the rows."""
    for _, row in rows_to_change(sheet, top, bottom, adds=height is not None):
        for name in ("ht", "customHeight"):
            row.attrib.pop(name, "")
        if height is not None:
            row.attrib.update({"ht": f"{height:g}", "customHeight": "1"})


def fit_heights(sheet: OpenSheet, area: Area, only: Container[int] | None = None) -> list[int]:
    """Raises the rows that Excel would leave too low: those with a fixed height, or with merged cells."""
    ruler, raised = Ruler(sheet), []
    width = cache(lambda column: width_of(sheet, column) - MARGINS)
    merges = {merge.first: merge for merge in merges_in(sheet, area._replace(left=1, right=MAX_COLUMN))}
    merged_rows = {row for row, _ in merges}
    usual = float(attribute(settings := find(sheet.frame, "sheetFormatPr"), "defaultRowHeight", "15"))
    are_all_fixed = is_true(attribute(settings, "customHeight"))

    def height(cell: Cell) -> float:
        own, span = ruler.type(cell.style), merges.get(cell.at, Area(*cell.at, *cell.at))
        room = max(sum(map(width, range(span.left, span.right + 1))), 1) * _DIGIT
        text = sheet.workbook.shown(cell) if own.wraps and cell.kind != "n" else ""
        lines = line_count(text, own.scale * (1 if text.isascii() else _WIDE_TEXT), room)
        return lines * own.size * _LINE_SPACING - (span.bottom - span.top) * usual

    for number, row in rows_to_change(sheet, area.top, area.bottom, adds=False):
        if only is not None and number not in only:
            continue
        is_fixed = is_true(row.get("customHeight")) or are_all_fixed
        if not is_fixed and number not in merged_rows:
            # A stored height is believed, though it was only fitted.
            row.attrib.pop("ht", "")
            continue
        cells = (cell for cell in sheet.cells_in(number, row) if not is_fixed or area.covers(cell.at))
        needed = min(max(map(height, cells), default=0), MAX_HEIGHT)
        if needed > 1.15 * float(row.get("ht", usual)) > 0:
            row.attrib.update({"ht": f"{needed:.0f}", "customHeight": "1"})
            raised.append(number)
    return raised
