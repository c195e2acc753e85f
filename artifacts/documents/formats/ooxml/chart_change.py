"""Gives a chart new categories, series or a title, and keeps its looks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import filterfalse
from typing import NamedTuple

from artifacts.documents.content.charts import Series
from artifacts.documents.content.requests import ChartChange
from artifacts.documents.content.selection import some
from artifacts.documents.content.theme import Theme
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml import chart_axes, chart_series
from artifacts.documents.formats.ooxml.chart_categories import as_number, categories_like, labels_of, spelled
from artifacts.documents.formats.ooxml.chart_data import chart_rows, is_for_shares
from artifacts.documents.formats.ooxml.chart_ends import Ends
from artifacts.documents.formats.ooxml.chart_sources import (
    GENERAL,
    Stored,
    categories_of,
    name_of,
    range_of,
    store,
    stored_in,
    values_of,
)
from artifacts.documents.formats.ooxml.chart_title import add_legend, set_title, title_of
from artifacts.documents.formats.ooxml.chart_totals import totals_in, with_totals
from artifacts.documents.formats.ooxml.chart_workbook import Layout, write_workbook
from artifacts.documents.formats.ooxml.markup import insert_before
from artifacts.documents.formats.ooxml.paint import Palette, theme_in
from artifacts.documents.formats.ooxml.shape_text import body_text
from artifacts.documents.package.elements import (
    Element,
    attribute,
    child,
    children,
    find,
    integer,
    is_true,
    local,
    remove,
)
from artifacts.documents.package.parts import Package

# How `extract` heads the column of a series' bubble sizes.
_SIZE = "(size)"
_QUOTED = 12
_LAST = ("cat", "xVal", "val", "yVal", "smooth", "shape", "bubbleSize", "bubble3D", "extLst")
_INSTEAD = "Delete the chart and insert a new one."


def change_chart(
    package: Package,
    chart_part: str,
    change: ChartChange,
    refer: Callable[[list[Element]], Iterable[str]] | None = None,
) -> str:
    """Returns the words for the answer: what it showed and shows now, and whatever else had to change.

    A chart on a sheet has no workbook of its own: `refer` points its series at their cells.
    """
    root = package.tree(chart_part)
    chart, area = find(root, "chart"), find(root, "chart", "plotArea")
    if chart is None or area is None or not (plots := chart_axes.plots_of(area)):
        raise InputError(
            "This chart is of a newer kind (waterfall, funnel, treemap, sunburst, histogram, box or map), whose"
            f" data cannot be changed. `replace` changes the words of its title. Or: {_INSTEAD}",
            "unsupported_type",
        )
    said = []
    if change.title is not None:
        said.append(f'Title "{title_of(chart)}" → "{change.title.strip()}".')
        set_title(chart, change.title.strip())
    if change.categories is not None or change.series is not None:
        series = [one for plot in plots for one in children(plot, "ser")]
        if not series or find(root, "pivotSource") is not None:
            reason = (
                "is drawn from a pivot table" if series else "has no series whose looks new ones could take"
            )
            raise InputError(f"This chart {reason}. {_INSTEAD}", "unsupported_type")
        before, layout = _summary(root), Layout.of(series)
        if not refer and (totals := totals_in(area)) is not None:
            layout = layout._replace(
                totals=range_of(values) if (values := values_of(totals)) is not None else None
            )
            if change.series and (summed := with_totals(change.series, totals)):
                change = change._replace(series=tuple(summed))
        data = _Data(package, root, area, series)
        notes = list(data.change(change))
        notes += refer(data.series) if refer else write_workbook(package, chart_part, data.series, layout)
        said += [f"Data {before} → {_summary(root)}.", *dict.fromkeys(notes)]
    return " ".join(said)


def _names_a_bar(series: Element) -> bool:
    values = dict(enumerate(stored_in(values_of(series)).numbers))
    return local(next(series.iterancestors())) == "barChart" and any(
        attribute(find(label, "showSerName")) == "1"
        and values.get(integer(attribute(find(label, "idx")))) is not None
        for label in series.iterfind("{*}dLbls/{*}dLbl")
    )


def _summary(root: Element) -> str:
    columns = list(zip(*chart_rows(root), strict=True))
    named = [f"{name}: " * bool(name) + some(points, _QUOTED) for name, *points in columns if any(points)]
    return '"' + "; ".join(named[:_QUOTED]) + "; …" * (len(named) > _QUOTED) + '"'


class _Points(NamedTuple):
    labels: list[str]
    values: list[float | None]


class _Data:
    def __init__(self, package: Package, root: Element, area: Element, series: list[Element]) -> None:
        self.root, self.area, self.series = root, area, series
        self.is_1904 = any(is_true(attribute(each, default="1")) for each in children(root, "date1904"))
        themes = (package.parse(part) for _, part in package.parts("theme"))
        scheme = find(next(themes, None), "themeElements", "clrScheme")
        self.accents = [attribute(find(scheme, f"accent{index}", "srgbClr")) for index in range(1, 7)]
        # The first master, if it is a deck, says whether its slides are dark.
        theme = theme_in(package, package.main, Theme())
        self.palette, self.ends = Palette(theme, theme), Ends(root)

    def change(self, change: ChartChange) -> Iterator[str]:
        spans, old = chart_axes.spans(self.area), {one: self._points(one) for one in self.series}
        were_named = all(map(_names_a_bar, self.series))
        # Often only the first series names the categories.
        shared = next((own for one in self.series if (own := stored_in(categories_of(one))).points), None)
        if change.series is not None:
            yield from self._set_series(change.series)
        for one in self.series:
            own = stored_in(categories_of(one))
            if change.categories is not None:
                self._set_categories(one, own if own.points else shared or own, change.categories)
            elif shared and not own.points and not _has_x(one):
                store(source_in(one, "cat"), shared)
            self._check_length(one, change)
        for one in self.series:
            yield from self._follow_points(
                one, old.get(one) or next(iter(old.values())), is_new=one not in old
            )
        if old_first := old.get(self.series[0]) if chart_series.is_round(self.series[0]) else None:
            found = chart_series.partners(old_first.labels, self._points(self.series[0]).labels)
            chart_series.renumber(self.root.findall("{*}chart/{*}legend/{*}legendEntry"), found)
        for hidden in self.area.xpath(".//*[starts-with(local-name(), 'filtered')]"):
            if hidden.getparent() is not None:
                remove(hidden)
                yield "What was filtered out of the chart is now only in its workbook."
        chart_axes.drop_empty_plots(self.area)
        chart_axes.suit_categories(self.area, self.is_1904)
        yield from chart_axes.free_bounds(self.area, spans)
        yield from self.ends.follow(self.palette)
        is_named = not self.series[1:] or all(map(_names_a_bar, self.series))
        if were_named and not is_named and find(self.root, "chart", "legend") is None:
            add_legend(next(self.area.iterancestors()))
            yield "A legend was added, to tell the series apart."
        for one in self.series:
            chart_series.suit_inner_labels(one, self.palette, is_new=one not in old)

    def _points(self, series: Element) -> _Points:
        values = stored_in(values_of(series)).numbers
        labels = labels_of(stored_in(categories_of(series)), self.is_1904)
        return _Points(labels or [str(index) for index in range(len(values))], values)

    def _set_series(self, given: Sequence[Series]) -> Iterator[str]:
        old = self.series
        has_bubbles = any(find(one, "bubbleSize") is not None for one in old)
        sizes = {one.name: one for one in given if has_bubbles and one.name.endswith(_SIZE)}
        if not (given := [one for one in given if one.name not in sizes]):
            raise InputError(f'Give the values of each series beside its "{_SIZE}".')
        kinds = {local(plot) for plot in chart_axes.plots_of(self.area)}
        if kinds <= {"pieChart", "pie3DChart", "ofPieChart"} and len(given) > len(old):
            raise InputError(f"A pie chart shows one series, and {len(given)} are given.")
        if "stockChart" in kinds and len(given) != len(old):
            raise InputError(
                f"This stock chart needs its {len(old)} series: {some(list(map(name_of, old)))}."
            )
        self.series = chart_series.arrange(self.root, old, [one.name for one in given], self.accents)
        for series, wanted in zip(self.series, given, strict=True):
            if wanted.name != name_of(series):
                store(source_in(series, "tx"), Stored(((wanted.name,),)))
            _set_numbers(series, "yVal" if _has_x(series) else "val", wanted.values)
            if own := sizes.pop(f"{wanted.name} {_SIZE}".strip(), None):
                _set_numbers(series, "bubbleSize", own.values)
            if has_bubbles and (
                (series not in old and not own)
                or len(stored_in(find(series, "bubbleSize")).points) != len(wanted.values)
            ):
                raise InputError(
                    f'Each bubble needs a size: add a series "{wanted.name} {_SIZE}" of {len(wanted.values)} values.'
                )
            if series not in old and len(chart_axes.plots_of(self.area)) > 1:
                kind = local(next(series.iterancestors())).removesuffix("Chart")
                yield f'"{wanted.name}" is in the {kind} part of the chart, like the series listed beside it.'
        if sizes:
            raise InputError(f'"{next(iter(sizes))}" gives the sizes of a series that is not listed.')
        if not chart_series.is_round(self.series[0]):
            yield from self._suit_legend(old)

    def _suit_legend(self, old: list[Element]) -> Iterator[str]:
        chart = next(self.area.iterancestors())
        if (legend := find(chart, "legend")) is not None:
            drawn = self.area.findall("*/{*}ser")
            if drawn != old:
                places = [old.index(one) if one in old else None for one in drawn]
                chart_series.renumber(children(legend, "legendEntry"), places)
        elif len(old) == 1 < len(self.series) and find(self.area, "dTable") is None and not self.ends:
            add_legend(chart)
            yield "A legend was added, to tell the series apart."
        if len(old) == 1 < len(self.series):
            # Colours that told points apart would now hide which series is which.
            for varied in self.area.iterfind("*/{*}varyColors"):
                varied.set("val", "0")

    def _set_categories(self, series: Element, old: Stored, labels: Sequence[str]) -> None:
        stored = categories_like(old, labels, self.is_1904)
        if _has_x(series) and not stored.code and (old.code or not old.points):
            numbers = [as_number(label) for label in labels]
            if None in numbers:
                raise InputError(
                    f'This chart\'s categories are x values, and "{labels[numbers.index(None)]}" is no number.'
                )
            stored = Stored((tuple(each or "" for each in numbers),), GENERAL)
        store(source_in(series, "xVal" if _has_x(series) else "cat"), stored)

    def _check_length(self, series: Element, change: ChartChange) -> None:
        labels, values = self._points(series)
        if len(labels) != len(values):
            mend = (
                "give `series` too"
                if change.series is None
                else "give `categories` too, or null for a gap"
                if change.categories is None
                else "give null for a gap"
            )
            raise InputError(
                f'"{name_of(series)}" has {len(values)} values for {len(labels)} categories ({some(labels)}); {mend}.'
            )

    def _follow_points(self, series: Element, old: _Points, *, is_new: bool) -> Iterator[str]:
        new, name = self._points(series), name_of(series)
        found = chart_series.partners(old.labels, new.labels)
        if found != list(range(len(old.labels))):
            chart_series.move_points(series, found, self.accents)
        if is_new or new == old:
            return
        was = [
            old.values[index] if index is not None and index < len(old.values) else None for index in found
        ]
        if was != new.values or found != list(range(len(old.labels))):
            for extra in chart_series.drop_cell_extras(series):
                yield f'The {extra} of "{name}" belonged to its old values, and are gone.'
        changed = {str(index) for index, value in enumerate(new.values) if value != was[index]}
        for label in series.findall("{*}dLbls/{*}dLbl"):
            body = find(label, "tx", "rich")
            if (
                attribute(find(label, "idx")) in changed
                and body is not None
                and body.find(".//{*}fld") is None
            ):
                yield f'The typed label "{body_text(body)}" belonged to an old value of "{name}", and is gone.'
                remove(find(label, "tx"))


def _has_x(series: Element) -> bool:
    return local(next(series.iterancestors())) in ("scatterChart", "bubbleChart")


def source_in(series: Element, name: str) -> Element:
    found = find(series, name)
    if found is not None:
        return found
    if name == "tx":
        return child(series, name, len(children(series, "idx")) + len(children(series, "order")))
    return insert_before(series, child(series, name), *_LAST[_LAST.index(name) + 1 :])


def _set_numbers(series: Element, name: str, values: Sequence[float | None]) -> None:
    old = stored_in(source := source_in(series, name))
    code = chart_axes.unrounding(old.code or GENERAL, old.numbers, values)
    store(source, Stored((tuple(map(spelled, values)),), code))
    for owner in (series, next(series.iterancestors())) if name != "bubbleSize" else ():
        for format in filterfalse(is_for_shares, owner.iterfind("{*}dLbls//{*}numFmt")):
            format.set("formatCode", chart_axes.unrounding(format.get("formatCode", ""), old.numbers, values))
