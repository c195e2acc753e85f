"""Puts the charts of a new workbook on their sheets."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import date
from typing import Any

from artifacts.documents.content.blocks import Picture
from artifacts.documents.content.cell_references import Area, Position
from artifacts.documents.content.numbers.dates import serial_of
from artifacts.documents.content.numbers.display import formatter
from artifacts.documents.formats.sheets.charting.drawing import WIDTH, drawn, height_of
from artifacts.documents.formats.sheets.charting.planning import plan
from artifacts.documents.formats.sheets.charting.plot import DataTable, Point
from artifacts.documents.formats.sheets.writing.cell_styles import Looks, drawn_width
from artifacts.documents.formats.sheets.writing.grid import ROW_HEIGHT
from artifacts.documents.formats.sheets.writing.model import Cell, Line, Sheet

_PIXELS_PER_POINT = 4 / 3
# Below a longer table, a chart would be out of sight.
_MAX_ROWS_ABOVE = 24


class NewBook:
    """The sheets as charts see them. `totals` gives a sheet's rows of totals, from 0."""

    def __init__(self, sheets: Sequence[Sheet], totals: Callable[[Sheet], Collection[int]]) -> None:
        self._sheets, self._totals = {sheet.name: sheet for sheet in sheets}, totals
        self.sheets = list(self._sheets)

    def tables(self, sheet: str, word: str = "") -> Iterator[DataTable]:
        own = self._sheets[sheet]
        if body := list(own.body):
            headings = {column: _point(cell).text.strip() for column, cell in enumerate(own.header, 1)}
            data = Area(own.first_row + 1, 1, own.first_row + len(body), len(body[0]))
            totals = {row + 1 for row in self._totals(own)}
            yield DataTable(sheet, own.first_row * bool(own.header), headings, data, totals)

    def table_in(self, sheet: str, area: Area) -> DataTable | None:
        for table in self.tables(sheet):
            data = table.data
            if area.first == area.last:
                return table if table.holds(area.first) else None
            if area.meets(data):
                first, last = map(max, area.first, data.first), map(min, area.last, data.last)
                return table._replace(data=Area(*first, *last))
        return None

    def table_named(self, name: str) -> None:
        return None

    def points(self, sheet: str, area: Area) -> dict[Position, Point]:
        own = self._sheets[sheet]
        rows = [*own.above, *[own.header] * bool(own.header), *own.body, *own.below]
        points = {}
        for number, row in enumerate(rows[area.top - 1 : area.bottom], area.top):
            cells = [Cell(row.text)] if isinstance(row, Line) else () if isinstance(row, Picture) else row
            for column, cell in enumerate(cells[area.left - 1 : area.right], area.left):
                if cell.formula or cell.value not in (None, ""):
                    points[number, column] = _point(cell)
        return points


def _point(cell: Cell) -> Point:
    value = serial_of(cell.value.isoformat(), False) if isinstance(cell.value, date) else cell.value
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Point(formatter(cell.format)(repr(value)), value, cell.format, cell.formula)
    text = str(value).upper() if isinstance(value, bool) else str(cell.value or "")
    return Point(text, None, cell.format, cell.formula)


def place(
    workbook: Any,
    worksheet: Any,
    sheet: Sheet,
    book: NewBook,
    end: int,
    widths: Sequence[float],
    looks: Looks,
) -> tuple[float, list[range]]:
    """Draw the sheet's charts below row `end` or beside the table. Returns the whole width, and their rows."""
    beside, table_width, spans = end > _MAX_ROWS_ABOVE, sum(widths), []
    width = WIDTH if beside else min(max(drawn_width(widths), WIDTH), 1.5 * WIDTH)
    row = sheet.first_row if beside else end + 1
    for request in sheet.charts:
        plot = plan(request, book, sheet.name, f"{sheet.name}: a chart")
        chart, height = drawn(workbook, plot, looks.theme, looks.font, width), height_of(plot)
        chart.set_size({"width": (width - 8) * _PIXELS_PER_POINT, "height": height * _PIXELS_PER_POINT})
        options = {"description": plot.description, "object_position": 3}
        worksheet.insert_chart(row, len(widths) + 1 if beside else 0, chart, options)
        spans.append(range(row, row + math.ceil(height / ROW_HEIGHT)))
        row = spans[-1].stop + 1
    return table_width + WIDTH * (beside and bool(sheet.charts)), spans
