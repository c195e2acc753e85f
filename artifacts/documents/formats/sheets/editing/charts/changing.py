"""Gives a sheet's chart other cells or other words, and keeps its looks."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from artifacts.documents.content.cell_references import Area, column_letters
from artifacts.documents.content.charts import ChartKind, Series
from artifacts.documents.content.requests import ChartChange
from artifacts.documents.content.selection import some
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.ooxml import chart_sources as sources
from artifacts.documents.formats.ooxml.chart_axes import axes_of, plots_of
from artifacts.documents.formats.ooxml.chart_change import change_chart, source_in
from artifacts.documents.formats.ooxml.chart_title import set_axis_title, title_of
from artifacts.documents.formats.sheets.charting.drawing import WIDTH, stored
from artifacts.documents.formats.sheets.charting.planning import plan
from artifacts.documents.formats.sheets.charting.plot import Plot
from artifacts.documents.formats.sheets.charting.request import ChartRequest, SeriesRequest, read_request
from artifacts.documents.formats.sheets.editing.charts.adding import require_legible, warn_of_data
from artifacts.documents.formats.sheets.editing.charts.book import OpenBook
from artifacts.documents.formats.sheets.editing.charts.parts import chart_xml
from artifacts.documents.formats.sheets.editing.charts.shown import addresses, said
from artifacts.documents.formats.sheets.open_workbook import OpenSheet
from artifacts.documents.formats.sheets.tokens import tokens
from artifacts.documents.package.elements import Element, attribute, child, children, find, local, remove

_DATA = {"categories", "series", "source"}
_TITLES = ("x_title", "y_title", "y2_title")


def change(sheet: OpenSheet, name: str, given: dict[str, Any], report: Report) -> None:
    package, charts, at = sheet.workbook.package, addresses(sheet), f"{sheet.name}!{name}"
    if at not in charts:
        has = f"it has {some(list(charts))}" if charts else "it has none"
        raise InputError(f'There is no {at}; {has}. To add a chart, give a cell or "{sheet.name}!" as `at`.')
    if not given:
        raise InputError("Give what is to change, such as `title`, `categories` or `series`.")
    part, element = charts[at]
    old = _Old(package.tree(part), sheet.name)
    request, description = read_request(given, "The chart"), old.title
    if old.needs_redrawing(request, given):
        _redraw(sheet, part, old, request, given, at, report)
    else:
        _change(sheet, part, old, request, given, at, report)
    frame = next(element.iterancestors("{*}graphicFrame"), None)
    own = find(frame, "nvGraphicFramePr", "cNvPr")
    if own is not None and given.get("title") and own.get("descr", "") in ("", description):
        own.set("descr", given["title"])


class _Old:
    def __init__(self, root: Element, home: str) -> None:
        self.root, self.home, self.area = root, home, find(root, "chart", "plotArea")
        self.plots = [] if self.area is None else plots_of(self.area)
        self.series = [one for plot in self.plots for one in children(plot, "ser")]
        self.title = title_of(children(root, "chart")[0])
        self.is_stacked = bool(self.plots) and "tacked" in attribute(find(self.plots[0], "grouping"))

    @property
    def axes(self) -> dict[str, Element]:
        pairs = [
            axes for plot in self.plots if self.area is not None and len(axes := axes_of(self.area, plot)) > 1
        ]
        found = dict.fromkeys([*(pairs[0][:2] if pairs else ()), *(axes[1] for axes in pairs)])
        return dict(zip(_TITLES, found, strict=False))

    def needs_redrawing(self, request: ChartRequest, given: dict[str, Any]) -> bool:
        is_other = "type" in given and [request.style.kind] != list(map(_kind, self.plots[:1]))
        is_restacked = request.style.stacked != self.is_stacked and (
            "stacked" in given or request.style.stacked
        )
        is_dressed = any(
            one.kind or one.is_right or one.number_format or one.colour for one in request.series
        )
        return (
            is_other or is_restacked or is_dressed or request.ends_with_line or bool(request.style.emphasize)
        )

    def completed(self, request: ChartRequest) -> ChartRequest:
        """With the chart's own cells for what is not given. They follow the rows of a range that is."""
        if request.source:
            return request
        given = [*request.categories, *(one.cells for one in request.series)]
        follows = any(":" in text for text in given) or bool(request.categories)
        labels = next(
            (text for one in self.series if (text := _cells(sources.categories_of(one), follows))), ""
        )
        series, right = [], self.axes.get("y2_title")
        for one in () if request.series else self.series:
            if not (cells := _cells(sources.values_of(one), follows)):
                raise InputError(
                    "The chart's series are no plain ranges of this workbook; give `series` too."
                )
            plot = next(one.iterancestors())
            is_right = self.area is not None and right in axes_of(self.area, plot)
            kind = _kind(plot) if plot is not self.plots[0] else None
            series.append(SeriesRequest(cells, sources.name_of(one), kind, is_right))
        categories = request.categories or ((labels,) if labels else ())
        return replace(request, categories=categories, series=request.series or tuple(series))


def _kind(plot: Element) -> ChartKind | None:
    name = local(plot).removesuffix("Chart").removesuffix("3D")
    name = "column" if name == "bar" and attribute(find(plot, "barDir")) != "bar" else name
    return ChartKind(name) if name in list(ChartKind) else None


def _cells(source: Element | None, as_whole_line: bool) -> str:
    formula = "" if source is None else source.findtext("*/{*}f") or ""
    named = [token for token in tokens(formula) if token.area and token.prefix and "[" not in token.prefix]
    areas: list[Area] = [token.area for token in named if token.area]
    if not areas or not as_whole_line:
        return formula if areas else ""
    first, last = areas[0], areas[-1]
    if last.bottom - first.top >= last.right - first.left:
        return f"{named[0].prefix}{column_letters(first.left)}:{column_letters(first.right)}"
    return f"{named[0].prefix}{first.top}:{first.bottom}"


def _plan(sheet: OpenSheet, request: ChartRequest) -> Plot:
    plot = plan(request, OpenBook(sheet.workbook), sheet.name, "The chart")
    require_legible(plot)
    return plot


def _redraw(
    sheet: OpenSheet,
    part: str,
    old: _Old,
    request: ChartRequest,
    given: dict[str, Any],
    at: str,
    report: Report,
) -> None:
    if not old.plots or find(old.root, "pivotSource") is not None:
        raise InputError(f"{at} is of a kind that cannot be drawn anew; `delete` it, and add another.")
    texts = {"title": old.title} | {
        key: title_of(axis) for key, axis in old.axes.items() if key != "y2_title"
    }
    own: dict[str, Any] = {} if "type" in given else {"type": _kind(old.plots[0]), "stacked": old.is_stacked}
    plot = _plan(sheet, old.completed(read_request(texts | own | given, "The chart")))
    package = sheet.workbook.package
    package.unrelate(part, *package.relationships(part))
    package.put(part, chart_xml(sheet.workbook, plot, WIDTH))
    report.done.append(f"Drew {at} anew, as a {plot.style.kind} chart: {said(plot)}")
    report.lost(
        "Given a type, stacking, emphasis, or a series with an axis, a chart is drawn anew,"
        " without its own colours and labels.",
        at,
    )
    warn_of_data(plot, at, report)


def _change(
    sheet: OpenSheet,
    part: str,
    old: _Old,
    request: ChartRequest,
    given: dict[str, Any],
    at: str,
    report: Report,
) -> None:
    package, words = sheet.workbook.package, []
    change = ChartChange(None, None, given.get("title"))
    if given.keys() & _DATA:
        plain = replace(
            old.completed(request), y2_title="", style=replace(request.style, kind=ChartKind.LINE)
        )
        plain = replace(plain, series=tuple(SeriesRequest(one.cells, one.name) for one in plain.series))
        plot = _plan(sheet, plain)
        count = len(plot.series[0].values.points)
        labels = [point.text for point in plot.categories.points] if plot.categories else range(1, count + 1)
        series = tuple(Series(one.name, tuple(one.values.numbers)) for one in plot.series)
        change = change._replace(categories=tuple(map(str, labels)), series=series)
        words.append(change_chart(package, part, change, lambda drawn: _refer(drawn, plot)))
        warn_of_data(plot, at, report)
    elif change.title is not None:
        words.append(change_chart(package, part, change))
    for key in (key for key in _TITLES if key in given):
        if (axis := old.axes.get(key)) is None:
            raise InputError(f"{at} has no axis for `{key}`.")
        words.append(f'Axis title "{title_of(axis)}" → "{given[key]}".')
        set_axis_title(axis, given[key])
    if code := request.style.number_format:
        _set_format(old, code)
        words.append(f"Its numbers show as {code}.")
    report.done.append(f"Changed {at}. {' '.join(words) or 'It was so already.'}")


def _refer(drawn: list[Element], plot: Plot) -> Iterator[str]:
    for series, one in zip(drawn, plot.series, strict=True):
        has_x = find(series, "yVal") is not None
        sources.store(
            source_in(series, "yVal" if has_x else "val"),
            stored(one.values, as_numbers=True),
            one.values.reference,
        )
        if labels := plot.categories:
            copy = stored(labels, as_numbers=labels.is_numeric)
            sources.store(source_in(series, "xVal" if has_x else "cat"), copy, labels.reference)
        else:
            remove(sources.categories_of(series))
        name = source_in(series, "tx")
        if one.heading:
            sources.store(name, stored(one.heading, as_numbers=False), one.heading.reference)
        else:
            del name[:]
            child(name, "v").text = one.name
    yield f"It draws {said(plot)}"


def _set_format(old: _Old, code: str) -> None:
    axis = old.axes.get("y_title")
    if axis is None:
        raise InputError("`format` is that of a chart's scale, and this chart has none.")
    plots = [plot for plot in old.plots if old.area is not None and axis in axes_of(old.area, plot)]
    labels = [each for plot in plots for each in plot.iter("{*}dLbls") if find(each, "delete") is None]
    for owner, before in (
        (axis, ("axId", "scaling", "delete", "axPos", "majorGridlines", "minorGridlines", "title")),
        *((each, ("dLbl",)) for each in labels),
        *((own, ("idx", "layout", "tx")) for each in labels for own in each.findall("{*}dLbl[{*}numFmt]")),
    ):
        remove(find(owner, "numFmt"))
        child(
            owner, "numFmt", sum(local(each) in before for each in owner), formatCode=code, sourceLinked="0"
        )
