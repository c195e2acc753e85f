"""The values that a chart stores beside its references to cells, as the rows of a table."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from artifacts.documents.content.numbers.display import formatter
from artifacts.documents.formats.ooxml.alternates import descendants
from artifacts.documents.package.elements import Element, attribute, children, find, integer, is_true

_Points = dict[int, str]
# A format with one of these tells what a bare number is a number of.
_UNIT = re.compile(r'[%$€£¥₩]|"[^"]*\w[^"]*"|\\[^\W\d]')


class _Series(NamedTuple):
    """`columns` are its values, and then any sizes or labels, each under its heading."""

    categories: _Points
    columns: list[tuple[str, _Points]]


def chart_rows(root: Element) -> list[list[str]]:
    """The names of the series, and then a row for each category."""
    categories: _Points = {}
    columns: list[tuple[str, _Points]] = []
    for series in (*_classic(root), *_newer(root)):
        if not columns:
            categories = series.categories
        elif series.categories and series.categories != categories:
            columns.append(("", series.categories))
        columns += series.columns
    columns.insert(0, ("", categories))
    indexes = sorted({index for _, points in columns[1:] for index in points})
    rows = [[points.get(index, "") for _, points in columns] for index in indexes]
    return [[name for name, _ in columns], *rows] if rows else []


def unstored(root: Element) -> list[str]:
    """The references of the values that the chart draws and does not store."""
    return [
        reference
        for source in descendants(root, "val", "yVal", "numDim")
        if source.find(".//{*}pt") is None and source.find(".//{*}ptCount") is None
        if (reference := source.findtext(".//{*}f"))
    ]


def _name(series: Element) -> str:
    return " ".join(value.text or "" for label in children(series, "tx") for value in label.iter("{*}v"))


def _classic(root: Element) -> Iterator[_Series]:
    is_1904 = any(is_true(attribute(each, default="1")) for each in children(root, "date1904"))

    def points(source: Element | None, label_format: str = "") -> _Points:
        if source is None:
            return {}
        is_numeric = next(source.iter("{*}numCache", "{*}numLit"), None) is not None
        code = (source.findtext(".//{*}formatCode") or "General") if is_numeric else ""
        stored = [(point, point.findtext("{*}v") or "") for point in source.iter("{*}pt")]
        return _shown(stored, code, label_format, is_1904)

    for series in descendants(root, "ser"):
        # A series that was filtered out of the chart is kept in an extension.
        if next(series.iterancestors("{*}extLst"), None) is not None:
            continue
        name, labels = _name(series), _label_format(find(series, "dLbls", "numFmt"))
        values = points(find(series, "val"), labels) or points(find(series, "yVal"), labels)
        extras = {
            "size": points(find(series, "bubbleSize")),
            "label": points(series.find("{*}extLst/*/{*}datalabelsRange")),
        }
        yield _Series(
            points(find(series, "cat")) or points(find(series, "xVal")),
            [(name, values), *((f"{name} ({kind})".strip(), each) for kind, each in extras.items() if each)],
        )


def _newer(root: Element) -> Iterator[_Series]:
    """Waterfall, funnel, treemap, sunburst, histogram, Pareto, box and map charts keep data apart from series."""
    data = {each.get("id"): each for each in children(find(root, "chartData"), "data")}
    for series in descendants(root, "series"):
        own = data.get(attribute(find(series, "dataId")))
        if own is None or is_true(series.get("hidden")):
            continue
        labels = _label_format(find(series, "dataLabels", "numFmt"))
        categories: _Points = {}
        columns = []
        for dimension in own.iterchildren("{*}strDim", "{*}numDim"):
            is_numeric, role = str(dimension.tag).endswith("numDim"), dimension.get("type")
            code = attribute(find(dimension, "lvl"), "formatCode", "General") if is_numeric else ""
            points = _shown([(point, point.text or "") for point in dimension.iter("{*}pt")], code, labels)
            if role == "cat":
                categories = points
            elif role != "entityId":
                columns.append((_name(series), points))
        yield _Series(categories, columns)


def is_for_shares(format: Element | None) -> bool:
    """A pie's labels may give each slice's share, and their format then says nothing of its value."""
    share = find(None if format is None else format.getparent(), "showPercent")
    return share is not None and is_true(attribute(share, default="1"))


def _label_format(format: Element | None) -> str:
    code = attribute(format, "formatCode")
    if "%" in code and is_for_shares(format):
        return ""
    return code if not is_true(attribute(format, "sourceLinked")) and _UNIT.search(code) else ""


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text).strip("0")


def _shown(stored: list[tuple[Element, str]], code: str, label_format: str, is_1904: bool = False) -> _Points:
    """`code` is empty for texts. The labels' format gives bare numbers their unit, unless it would round them."""
    texts: Iterable[str] = (text for _, text in stored)
    if code:
        texts = [formatter(point.get("formatCode") or code, is_1904)(text) for point, text in stored]
    if code == "General" and label_format:
        labels = [formatter(label_format)(text) for _, text in stored]
        texts = labels if list(map(_digits, labels)) == list(map(_digits, texts)) else texts
    points: _Points = {}
    for (point, _), text in zip(stored, texts, strict=True):
        index = integer(point.get("idx"))
        # Categories with several levels give a position once for each, the innermost first.
        points[index] = f"{text} {points.get(index, '')}".strip()
    return points
