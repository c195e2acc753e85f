"""Reads the JSON that describes a chart."""

from typing import Any, cast

from artifacts.documents.content.blocks import Caption, Chart
from artifacts.documents.content.charts import ChartKind, ChartStyle, Series
from artifacts.documents.content.markdown.text import fields, items, label, read_json
from artifacts.documents.content.numbers.format_codes import checked_format
from artifacts.documents.content.numbers.parsing import read_number, tidy
from artifacts.documents.errors import InputError

_EMPHASIS = ("emphasize", "emphasis", "emphasise", "highlight", "focus")
CHART_KEYS = ("type", "title", "categories", "series", "stacked", "format", "x_title", "y_title", *_EMPHASIS)
MAX_SERIES = 255  # Excel's own limit.
MAX_POINTS = 10_000


def read_style(spec: dict[str, Any], what: str) -> ChartStyle:
    kind = label(spec.get("type", ChartKind.COLUMN), f"{what}: type").lower()
    if kind not in list(ChartKind):
        raise InputError(f"{what} has the type {kind!r}; the types are {', '.join(ChartKind)}.")
    title, shown, x_title, y_title = (
        label(spec.get(key), f"{what}: {key}") for key in ("title", "format", "x_title", "y_title")
    )
    stacked = spec.get("stacked") is True
    given = [spec[key] for key in _EMPHASIS if spec.get(key) not in (None, "")]
    names = (name for each in given for name in (each if isinstance(each, list) else [each]))
    emphasize = tuple(label(name, f"{what}: emphasize") for name in names)
    return ChartStyle(
        ChartKind(kind), title, stacked, checked_format(shown, what), x_title, y_title, emphasize
    )


def check_series_count(style: ChartStyle, count: int, what: str) -> None:
    most = 1 if style.kind.is_round else MAX_SERIES
    if count > most:
        raise InputError(f"{what} has {count} series, but a {style.kind} chart can show {most}.")


def read_chart(text: str, what: str) -> Chart:
    spec = fields(read_json(text, what), what, (*CHART_KEYS, "caption"))
    style = read_style(spec, what)
    given = items(spec.get("categories"), f"{what}: categories")
    if style.kind is ChartKind.SCATTER:
        given = [_number(value, what) for value in given]
        if None in given:
            raise InputError(f"{what}: each category of a scatter chart is a point's x, so none may be null.")
    categories = tuple(label(category, f"{what}: a category") for category in given)
    series = read_series(spec.get("series"), what)
    for one in series:
        if len(one.values) != len(categories):
            raise InputError(
                f"{what}: {one.name!r} has {len(one.values)} values for {len(categories)} categories."
            )
    check_series_count(style, len(series), what)
    if len(series) * len(categories) > MAX_POINTS:
        raise InputError(f"{what} has more than {MAX_POINTS:,} points.", "too_large")
    style.emphasized([one.name for one in series], categories, what)
    caption = label(spec.get("caption"), f"{what}: caption").strip()
    return Chart(style, categories, series, Caption(caption) if caption else None)


def read_series(entries: Any, what: str) -> tuple[Series, ...]:
    if isinstance(entries, dict):
        entries = [{"name": name, "values": values} for name, values in entries.items()]
    series = []
    for entry in items(entries, f"{what}: series"):
        entry = fields(entry, f"{what}: a series", ("name", "values", "data"))
        name = label(entry.get("name"), f"{what}: a series' name")
        values = items(entry.get("values", entry.get("data")), f"{what}: the values of {name!r}")
        series.append(Series(name, tuple(_number(value, what) for value in values)))
    return tuple(series)


def _number(value: Any, what: str) -> float | None:
    if value is None:
        return None
    if isinstance(value, str) and (number := read_number(tidy(value))):
        return number.value
    if isinstance(value, bool) or not isinstance(value, int | float) or abs(value) > 1e300:
        raise InputError(f"{what}: {str(value)[:40]!r} is not a number; use null for a gap.")
    return cast(float, value)
