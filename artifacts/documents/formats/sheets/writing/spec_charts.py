"""Reads a chart in a workbook's spec, which names columns of its sheet."""

from collections.abc import Sequence
from typing import Any

from artifacts.documents.content.cell_references import area_of, column_letters
from artifacts.documents.content.markdown.charts import CHART_KEYS, check_series_count, read_style
from artifacts.documents.content.markdown.text import fields, items, label
from artifacts.documents.content.selection import quoted
from artifacts.documents.errors import InputError
from artifacts.documents.formats.sheets.writing.model import Sheet, SheetChart


def column_named(name: str, headers: Sequence[str], count: int, what: str) -> int:
    """From 0. A header wins over a letter."""
    letters = [column_letters(number + 1) for number in range(count)]
    for known in (headers, letters):
        folded = [one.strip().casefold() for one in known]
        if name.strip().casefold() in folded:
            return folded.index(name.strip().casefold())
    raise InputError(
        f"{what}: there is no column {name[:40]!r}; use its letter, or one of {quoted(headers)}."
    )


def read_sheet_chart(given: Any, sheet: Sheet, headers: Sequence[str]) -> SheetChart:
    """A column is named by its header, its letter, or a range such as B2:B5, which also chooses the rows."""
    what = f"{sheet.name}: a chart"
    spec = fields(given, what, CHART_KEYS)
    body = list(sheet.body)
    if not body:
        raise InputError(f"{what} needs rows below the header.")
    ranges = set()

    def column(reference: Any) -> int:
        name = label(reference, f"{what}: a column, named by its header or letter,")
        area = area_of(name) if ":" in name and name not in headers else None
        if area is None:
            return column_named(name, headers, len(body[0]), what)
        inside = sheet.first_row < area.top <= area.bottom <= sheet.first_row + len(body)
        if area.left != area.right or area.left > len(body[0]) or not inside:
            raise InputError(f"{what}: {name} must lie in one column of the table, below its header.")
        ranges.add(range(area.top - 1, area.bottom))
        return area.left - 1

    style = read_style(spec, what)
    categories = column(spec.get("categories", "A"))
    named = spec.get("series")
    series = tuple(map(column, [named] if isinstance(named, str) else items(named, f"{what}: series")))
    check_series_count(style, len(series), what)
    if len(ranges) > 1:
        raise InputError(f"{what}: its ranges must cover the same rows.")
    for index in series:
        if not any(row[index].formula or isinstance(row[index].value, int | float) for row in body):
            raise InputError(f"{what}: column {column_letters(index + 1)} has no numbers to draw.")
    return SheetChart(style, categories, series, next(iter(ranges), None))
