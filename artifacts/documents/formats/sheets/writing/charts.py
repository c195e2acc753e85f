"""Native charts on a sheet, which follow their cells and look like those in a report or a deck."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from xlsxwriter.utility import quote_sheetname, xl_range_abs

from artifacts.documents.content.charts import BAR_GAP, MAX_LABELLED, ChartKind
from artifacts.documents.content.numbers.format_codes import scale_format
from artifacts.documents.formats.sheets.writing.cell_styles import Looks
from artifacts.documents.formats.sheets.writing.grid import ROW_HEIGHT
from artifacts.documents.formats.sheets.writing.model import Cell, Sheet, SheetChart

_WIDTH, _HEIGHT = 490, 250
_FONT_SIZE = 9
_PIXELS_PER_POINT = 4 / 3
# Below a longer table, a chart would be out of sight.
_MAX_ROWS_ABOVE = 24


def place(
    workbook: Any,
    worksheet: Any,
    sheet: Sheet,
    rows: list[int],
    end: int,
    widths: Sequence[float],
    looks: Looks,
) -> float:
    """Draw the sheet's charts from `rows`, below row `end` or beside the table. Returns the width of it all."""
    beside, table_width = end > _MAX_ROWS_ABOVE, sum(widths)
    width = _WIDTH if beside else min(max(table_width, _WIDTH), 1.5 * _WIDTH)
    for index, chart in enumerate(sheet.charts):
        plotted = list(chart.rows or rows or [sheet.first_row])
        drawn = _Drawing(workbook, sheet, chart, plotted, looks, width).chart
        drawn.set_size({"width": (width - 4) * _PIXELS_PER_POINT, "height": _HEIGHT * _PIXELS_PER_POINT})
        row = (sheet.first_row if beside else end + 1) + index * (math.ceil(_HEIGHT / ROW_HEIGHT) + 1)
        options = {"description": chart.style.title, "object_position": 3}
        worksheet.insert_chart(row, len(widths) + 1 if beside else 0, drawn, options)
    return table_width + _WIDTH * (beside and bool(sheet.charts))


class _Drawing:
    def __init__(
        self, workbook: Any, sheet: Sheet, chart: SheetChart, rows: list[int], looks: Looks, width: float
    ) -> None:
        self._sheet, self._style, self._rows = sheet, chart.style, rows
        self._body, self._theme = list(sheet.body), looks.theme
        self._font = {"name": looks.font, "size": _FONT_SIZE, "color": f"#{looks.theme.ink}", "bold": False}
        style, kind = chart.style, chart.style.kind
        stacks = style.stacked and kind in (ChartKind.COLUMN, ChartKind.BAR, ChartKind.LINE, ChartKind.AREA)
        self.chart = workbook.add_chart({"type": kind.value} | ({"subtype": "stacked"} if stacks else {}))
        plotted = [self._cells(column) for column in chart.series]
        values = [cell for cells in plotted for cell in cells]
        self._shown = style.number_format or values[0].format
        numbers = [[cell.value for cell in cells] for cells in plotted]
        self._is_labelled = style.labels(numbers, self._shown, width / _FONT_SIZE)
        for index, column in enumerate(chart.series):
            series = self._source("categories", chart.categories) | self._source("values", column)
            if sheet.header:
                series["name"] = [sheet.name, sheet.first_row - 1, column]
            self.chart.add_series(series | self._dress(index))
        only = sheet.header[chart.series[0]].value if sheet.header and len(chart.series) == 1 else ""
        title = self._title(style.title or str(only or ""), size=11, bold=True)
        self.chart.set_title(title or {"none": True})
        if kind.is_round or len(chart.series) > 1:
            self.chart.set_legend({"position": "bottom", "font": self._font})
        else:
            self.chart.set_legend({"none": True})
        self.chart.set_chartarea({"border": {"none": True}})
        if not kind.is_round:
            self._dress_axes(values)

    def _cells(self, column: int) -> list[Cell]:
        return [self._body[row - self._sheet.first_row][column] for row in self._rows]

    def _source(self, key: str, column: int) -> dict[str, Any]:
        """The cells, leaving out any subtotals between them."""
        areas = []
        for _, run in groupby(enumerate(self._rows), lambda pair: pair[1] - pair[0]):
            rows = [row for _, row in run]
            areas.append(
                f"{quote_sheetname(self._sheet.name)}!{xl_range_abs(rows[0], column, rows[-1], column)}"
            )
        if len(areas) == 1:
            return {key: [self._sheet.name, self._rows[0], column, self._rows[-1], column]}
        copy = ["" if cell.value is None else str(cell.value) for cell in self._cells(column)]
        return {key: f"=({','.join(areas)})", f"{key}_data": copy}

    def _title(self, text: str, **font: float) -> dict[str, Any]:
        # XlsxWriter would take a title such as "Sales!A1" for a reference; a space keeps it a text.
        return {"name": " " * ("!" in text) + text, "name_font": self._font | font} if text else {}

    def _colour(self, index: int) -> dict[str, str]:
        return {"color": f"#{self._theme.series_colour(index)}"}

    def _dress(self, index: int) -> dict[str, Any]:
        kind, colour = self._style.kind, self._colour(index)
        if kind.is_round:
            white = {"color": f"#{self._theme.paper}"}
            labels: dict[str, Any] = {"percentage": True, "num_format": "0%", "font": self._font}
            if kind is ChartKind.PIE:
                labels["position"] = "outside_end"
            else:
                labels["fill"] = white
            slices = [{"fill": self._colour(point), "border": white} for point in range(len(self._rows))]
            return {"points": slices, "data_labels": labels}
        if kind in (ChartKind.LINE, ChartKind.SCATTER):
            is_crowded = kind is ChartKind.LINE and len(self._rows) > 2 * MAX_LABELLED
            marker = {"type": "none" if is_crowded else "circle", "size": 6}
            line = colour | {"width": 2.25} if kind is ChartKind.LINE else {"none": True}
            return {"marker": marker | {"fill": colour, "border": colour}, "line": line}
        series: dict[str, Any] = {
            "fill": colour,
            "gap": BAR_GAP,
            "overlap": 100 if self._style.stacked else -5,
        }
        if kind is ChartKind.AREA:
            return {"fill": colour | {"transparency": 0 if self._style.stacked else 30}}
        if self._is_labelled:
            series["data_labels"] = {"value": True, "num_format": self._shown, "font": self._font}
        return series

    def _dress_axes(self, values: list[Cell]) -> None:
        style, rule = self._style, {"color": f"#{self._theme.line}", "width": 0.5}
        quiet: dict[str, Any] = {"num_font": self._font, "major_tick_mark": "none"}
        across = quiet | self._title(style.x_title) | {"line": rule, "label_position": "low"}
        across |= {"reverse": style.kind is ChartKind.BAR, "major_gridlines": {"visible": False}}
        if style.kind is ChartKind.BAR:
            across["crossing"] = "max"
        numbers = [cell.value for cell in values if isinstance(cell.value, int | float)]
        up = quiet | self._title(style.y_title) | {"line": {"none": True}}
        up["num_format"] = scale_format(self._shown, numbers)
        up["major_gridlines"] = {"visible": not self._is_labelled, "line": rule}
        if self._is_labelled:
            up["label_position"] = "none"
        if style.kind in (ChartKind.COLUMN, ChartKind.BAR) and min(numbers, default=0) >= 0:
            up["min"] = 0
        # XlsxWriter names a bar chart's axes by where they lie.
        horizontal, vertical = (up, across) if style.kind is ChartKind.BAR else (across, up)
        self.chart.set_x_axis(horizontal)
        self.chart.set_y_axis(vertical)
