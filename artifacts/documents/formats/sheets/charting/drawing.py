"""Draws a native chart, which follows its cells and looks like those in a report or a deck."""

from collections.abc import Sequence
from typing import Any

from xlsxwriter.chart_column import ChartColumn

from artifacts.documents.content.charts import ChartKind
from artifacts.documents.content.numbers.format_codes import GENERAL, format_for
from artifacts.documents.content.theme import Theme
from artifacts.documents.formats.ooxml.chart_pen import Pen
from artifacts.documents.formats.ooxml.chart_plan import Cells, ChartPlan, Plotted
from artifacts.documents.formats.ooxml.chart_sources import Stored
from artifacts.documents.formats.ooxml.chart_space import chart_space
from artifacts.documents.formats.ooxml.chart_totals import is_total
from artifacts.documents.formats.ooxml.paint import Palette
from artifacts.documents.formats.sheets.charting.plot import Plot, PlottedSeries, Source
from artifacts.documents.formats.sheets.strings import escaped

# In points.
WIDTH, HEIGHT = 490, 250
_FONT_SIZE = 9
# What a bar needs for its label to be shown, and what the title and the scale take.
_BAR_ROOM, _AROUND_BARS = 16, 80


def height_of(plot: Plot) -> float:
    bars = len(plot.series[0].values.points) if plot.style.kind is ChartKind.BAR else 0
    return min(max(HEIGHT, bars * _BAR_ROOM + _AROUND_BARS), 3 * HEIGHT)


def stored(source: Source, *, as_numbers: bool) -> Stored:
    if as_numbers:
        numbers = ("" if number is None else repr(number).removesuffix(".0") for number in source.numbers)
        return Stored((tuple(numbers),), source.format)
    return Stored(tuple(tuple(escaped(point.text) for point in level) for level in reversed(source.levels)))


def sheet_chart(plot: Plot, palette: Palette, font: str, width: float, is_1904: bool) -> str:
    """The XML of its part."""
    labels = plot.categories
    series = [
        Plotted(
            escaped(one.name),
            one.heading.reference if one.heading else "",
            Cells(one.values.reference, stored(one.values, as_numbers=True)),
            one.kind,
            _shown(plot, one, [other for other in plot.series if other.is_right == one.is_right]),
            one.is_right,
            one.colour,
        )
        for one in plot.series
    ]
    is_piled = plot.style.stacked and all(one.kind is ChartKind.COLUMN and not one.is_right for one in series)
    has_totals = is_piled and is_total(series[-1].name, [one.values.stored.numbers for one in series])
    totals = series.pop()._replace(kind=ChartKind.LINE) if has_totals else None
    plan = ChartPlan(
        plot.style,
        labels and Cells(labels.reference, stored(labels, as_numbers=labels.is_numeric)),
        [point.text for point in labels.points] if labels else (),
        series,
        width / _FONT_SIZE,
        height_of(plot) / _FONT_SIZE,
        plot.y2_title,
        any(point.is_hidden for one in plot.series for point in one.values.points),
        totals=totals,
    )
    pen = Pen(palette, _FONT_SIZE, plan.width, plan.height, "", font, font)
    return chart_space(plan, pen, is_opaque=True, is_1904=is_1904)


def _shown(plot: Plot, one: PlottedSeries, group: Sequence[PlottedSeries]) -> str:
    """The chart's own format is that of its left axis."""
    shown = one.number_format or plot.style.number_format * (not one.is_right) or one.values.format
    numbers = (number for other in group for number in other.values.numbers if number is not None)
    return format_for(numbers, 2) if shown == GENERAL else shown


class _Written(ChartColumn):  # type: ignore[misc]
    """XlsxWriter places and packs it, but the XML is ours."""

    def __init__(self, xml: str) -> None:
        super().__init__()
        # It refuses a chart whose list of series is empty.
        self._xml, self.embedded, self.series = xml, True, [xml]

    def _assemble_xml_file(self) -> None:
        self._xml_declaration()
        self.fh.write(self._xml)
        self._xml_close()


def drawn(workbook: Any, plot: Plot, theme: Theme, font: str, width: float) -> Any:
    """A chart of this XlsxWriter workbook."""
    chart = _Written(sheet_chart(plot, Palette(theme, theme), font, width, workbook.date_1904))
    workbook.charts.append(chart)
    return chart
