"""A native, editable chart for Word and PowerPoint, which store it with a workbook of its own."""

import io
import posixpath
from dataclasses import replace

import xlsxwriter

from artifacts.documents.content.blocks import Chart
from artifacts.documents.content.cell_references import column_letters
from artifacts.documents.content.charts import ChartKind
from artifacts.documents.content.details import Details
from artifacts.documents.formats.ooxml.chart_pen import CHART, Pen
from artifacts.documents.formats.ooxml.chart_plan import Cells, ChartPlan, Plotted
from artifacts.documents.formats.ooxml.chart_sources import GENERAL, Stored
from artifacts.documents.formats.ooxml.chart_space import chart_space
from artifacts.documents.formats.ooxml.markup import CONTENT
from artifacts.documents.formats.ooxml.paint import Palette, theme_in
from artifacts.documents.package.parts import Package
from artifacts.system.file_types import FORMATS


def add_chart(
    package: Package, owner: str, chart: Chart, details: Details, size: float, width: float, height: float = 0
) -> str:
    """Adds the chart and the workbook behind it, and returns the XML by which `owner` shows it.

    `size` is that of its type, and `width` and `height` are its own, all in points. Labels are fitted to them.
    """
    plan = _plan(chart, width / size, (height or min(width * 0.55, size * 26)) / size)
    own, language = theme_in(package, owner, details.theme), details.language
    # A slide's builder knows what lies behind the chart, which need not be the theme's background.
    is_slide = bool(package.related(package.main, "slideMaster"))
    palette = Palette(replace(details.theme, accents=own.accents) if is_slide else own, own)
    pen = Pen(
        palette, size, plan.width, plan.height, language.tag, "", details.theme.east_asian_font(language)
    )
    folder = posixpath.dirname(package.main)
    name = posixpath.join(folder, "charts/chart1.xml")
    part, key = package.add(owner, "chart", name, f"{CONTENT}.drawingml.chart+xml", b"")
    name = posixpath.join(folder, "embeddings/data1.xlsx")
    _, data = package.add(part, "package", name, FORMATS["xlsx"].mime, _workbook(chart))
    ending = f'<c:externalData r:id="{data}"><c:autoUpdate val="0"/></c:externalData>'
    package.put(part, chart_space(plan, pen, ending=ending))
    return f'<c:chart xmlns:c="{CHART}" r:id="{key}"/>'


def _plan(chart: Chart, width: float, height: float) -> ChartPlan:
    kind, last, shown = chart.style.kind, len(chart.categories) + 1, chart.number_format
    series = []
    for letter, one in zip(map(column_letters, range(2, len(chart.series) + 2)), chart.series, strict=True):
        stored = Stored((tuple("" if value is None else repr(value) for value in one.values),), GENERAL)
        values = Cells(f"Sheet1!${letter}$2:${letter}${last}", stored)
        series.append(Plotted(one.name, f"Sheet1!${letter}$1", values, kind, shown))
    labels = Cells(
        f"Sheet1!$A$2:$A${last}", Stored((chart.categories,), GENERAL * (kind is ChartKind.SCATTER))
    )
    return ChartPlan(chart.style, labels, chart.categories, series, width, height)


def _workbook(chart: Chart) -> bytes:
    """A label that starts with = stays a text, and a URL does not become a link."""
    plain = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(buffer := io.BytesIO(), plain) as workbook:
        sheet = workbook.add_worksheet()
        is_scatter = chart.style.kind is ChartKind.SCATTER
        sheet.write_column(1, 0, map(float, chart.categories) if is_scatter else chart.categories)
        for column, one in enumerate(chart.series, 1):
            sheet.write_column(0, column, [one.name, *one.values])
    return buffer.getvalue()
