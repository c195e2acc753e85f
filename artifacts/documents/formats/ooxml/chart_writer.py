"""A native, editable chart for Word and PowerPoint, which store it with a workbook of its own."""

import io
import posixpath
import re
from dataclasses import replace

import xlsxwriter

from artifacts.documents.content.blocks import Chart
from artifacts.documents.content.cell_references import column_letters
from artifacts.documents.content.charts import MAX_LABELLED, ChartKind, Series
from artifacts.documents.content.details import Details
from artifacts.documents.content.text_width import text_width
from artifacts.documents.formats.ooxml.chart_dates import as_dates
from artifacts.documents.formats.ooxml.chart_pen import CHART, Pen
from artifacts.documents.formats.ooxml.chart_plan import Cells, ChartPlan, Plotted
from artifacts.documents.formats.ooxml.chart_sources import GENERAL, Stored
from artifacts.documents.formats.ooxml.chart_space import chart_space
from artifacts.documents.formats.ooxml.chart_totals import is_total, sums
from artifacts.documents.formats.ooxml.markup import CONTENT
from artifacts.documents.formats.ooxml.paint import Palette, theme_in
from artifacts.documents.package.parts import Package
from artifacts.system.file_types import FORMATS

_ENDING = '<c:externalData r:id="{}"><c:autoUpdate val="0"/></c:externalData>'
_UNIT = re.compile(r"[(（,，$£€¥%％]|[元円]$")
_TOTAL = {"zh-CN": "合计", "zh": "合計", "ja": "合計", "ko": "합계"}


def add_chart(
    package: Package, owner: str, chart: Chart, details: Details, size: float, width: float, height: float = 0
) -> str:
    """Adds the chart and the workbook behind it, and returns the XML by which `owner` shows it.

    `size` is that of its type, and `width` and `height` are its own, all in points. Labels are fitted to them.
    """
    plan, pen = _prepared(package, owner, chart, details, size, width, height)
    folder = posixpath.dirname(package.main)
    name = posixpath.join(folder, "charts/chart1.xml")
    part, key = package.add(owner, "chart", name, f"{CONTENT}.drawingml.chart+xml", b"")
    name = posixpath.join(folder, "embeddings/data1.xlsx")
    _, data = package.add(part, "package", name, FORMATS["xlsx"].mime, _workbook(chart, plan))
    package.put(part, chart_space(plan, pen, ending=_ENDING.format(data)))
    return f'<c:chart xmlns:c="{CHART}" r:id="{key}"/>'


def redraw_chart(
    package: Package, part: str, chart: Chart, details: Details, size: float, width: float, height: float
) -> None:
    """Fits the labels of a chart that was added to a document's body to another height."""
    (data,) = package.relationships(part)
    plan, pen = _prepared(package, package.main, chart, details, size, width, height)
    package.put(part, chart_space(plan, pen, ending=_ENDING.format(data)))


def _prepared(
    package: Package, owner: str, chart: Chart, details: Details, size: float, width: float, height: float
) -> tuple[ChartPlan, Pen]:
    plan = _plan(chart, details.language.tag, width / size, (height or min(width * 0.55, size * 26)) / size)
    own, language = theme_in(package, owner, details.theme), details.language
    # A slide's builder knows what lies behind the chart, which need not be the theme's background.
    is_slide = bool(package.related(package.main, "slideMaster"))
    palette = Palette(replace(details.theme, accents=own.accents) if is_slide else own, own)
    pen = Pen(
        palette, size, plan.width, plan.height, language.tag, "", details.theme.east_asian_font(language)
    )
    return plan, pen


def _plan(chart: Chart, language: str, width: float, height: float) -> ChartPlan:
    style, last, shown = chart.style, len(chart.categories) + 1, chart.number_format

    def plotted(index: int, one: Series, kind: ChartKind = style.kind) -> Plotted:
        letter, points = (
            column_letters(index + 2),
            ("" if each is None else repr(each) for each in one.values),
        )
        stored = Stored((tuple(points),), shown if kind.is_round else GENERAL)
        return Plotted(
            one.name,
            f"Sheet1!${letter}$1",
            Cells(f"Sheet1!${letter}$2:${letter}${last}", stored),
            kind,
            shown,
        )

    series, totals = [plotted(*each) for each in enumerate(chart.series)], None
    is_piled = style.kind is ChartKind.COLUMN and style.stacked and series[1:]
    if is_piled and is_total(series[-1].name, [one.values for one in chart.series]):
        totals = series.pop()._replace(kind=ChartKind.LINE)
    elif is_piled and min(chart.values, default=-1) >= 0:
        name = _TOTAL.get(language) or _TOTAL.get(language[:2], "Total")
        values = sums([one.values for one in chart.series])
        totals = plotted(len(series), Series(name, values), ChartKind.LINE)
        widest = max(text_width(totals.text(each), 1.1) for each in values)
        are_shares = all(abs((each or 0) - 1) < 0.015 for each in values) or all(
            abs((each or 0) - 100) < 1.5 for each in values
        )
        if (
            are_shares
            or last > MAX_LABELLED
            or widest * last > width - 4
            or name in (one.name for one in series)
        ):
            totals = None
    # A caption says what a lone series is, but perhaps not in which unit.
    caption, name = chart.caption.text if chart.caption else "", series[0].name
    has_unit = bool(caption and not series[1:] and _UNIT.search(name) and name not in caption)
    if has_unit and not (style.title or style.y_title or style.kind.is_round):
        style = replace(style, y_title=name)
    labels = Cells(f"Sheet1!$A$2:$A${last}", _categories(chart))
    is_captioned = bool(caption) and not (has_unit and style.kind.is_round)
    return ChartPlan(
        style, labels, chart.categories, series, width, height, is_captioned=is_captioned, totals=totals
    )


def _categories(chart: Chart) -> Stored:
    """Only of dates can an axis name some and skip others."""
    labels, kind = chart.categories, chart.style.kind
    is_run = len(labels) > 6 and kind in (ChartKind.LINE, ChartKind.AREA, ChartKind.COLUMN)
    return (is_run and as_dates(labels)) or Stored((labels,), GENERAL * (kind is ChartKind.SCATTER))


def _workbook(chart: Chart, plan: ChartPlan) -> bytes:
    """A label that starts with = stays a text, and a URL does not become a link."""
    plain = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(buffer := io.BytesIO(), plain) as workbook:
        sheet = workbook.add_worksheet()
        if (labels := _categories(chart)).code:
            sheet.write_column(1, 0, labels.numbers, workbook.add_format({"num_format": labels.code}))
        else:
            sheet.write_column(1, 0, labels.points)
        shown = (
            workbook.add_format({"num_format": chart.number_format}) if chart.style.kind.is_round else None
        )
        for column, one in enumerate(chart.series, 1):
            sheet.write_column(0, column, [one.name, *one.values], shown)
        if plan.totals:
            sheet.write(0, column := len(plan.series) + 1, plan.totals.name)
            for row, total in enumerate(plan.totals.values.stored.numbers, 2):
                sheet.write_formula(
                    row - 1, column, f"=SUM(B{row}:{column_letters(column)}{row})", None, total or 0
                )
    return buffer.getvalue()
