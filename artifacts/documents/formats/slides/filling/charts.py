"""Fills a chart's data: a category such as `{{months.name}}`, and a series named `Sales {{months.sales}}`."""

from artifacts.documents.content.charts import Series
from artifacts.documents.content.requests import ChartChange
from artifacts.documents.content.templates.filling import Filling
from artifacts.documents.content.templates.scope import Scope
from artifacts.documents.content.templates.tags import tags
from artifacts.documents.content.templates.units import Filled, Role, Unit
from artifacts.documents.content.templates.values import as_number, described, is_blank
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.chart_change import change_chart
from artifacts.documents.formats.ooxml.chart_data import chart_rows
from artifacts.documents.package.parts import Package


def fill_chart(package: Package, part: str, filling: Filling, scope: Scope, at: str) -> bool:
    """False if its list has no items, so that there is nothing to draw."""
    (_, *names), *rows = chart_rows(package.tree(part)) or [[""]]
    labels = [row[0] for row in rows]
    listed = [
        next((tag.typed for tag in tags(name) if _is_list(filling, tag.typed, scope)), "") for name in names
    ]
    label = next((text for text in labels if _is_list(filling, text, scope)), "")
    if label and not all(listed):
        raise InputError(
            f'{at} has a category for each item of {label}, but its series "{names[listed.index("")]}" names no'
            " values; call it something like Sales {{months.sales}}."
        )
    cells = [Unit(None, Role.CELL, text, at=at) for text in (label, *listed)]
    found = filling.fill([Unit(None, Role.ROW, children=cells)], scope) if any(listed) else []
    if any(listed) and not found:
        return False
    categories = (
        [row.children[0].text for row in found] if label else [filling.text(x, scope) for x in labels]
    )
    if found and len(found) != len(categories):
        raise InputError(f"{at} has {len(categories)} categories, but its list has {len(found)} items.")
    series = []
    for column, (name, tag) in enumerate(zip(names, listed, strict=True), 1):
        values = [_value(row.children[column]) for row in found] if tag else [row[column] for row in rows]
        shown = (
            filling.text(name.replace(tag, ""), scope).strip(" :：") or tag.strip("{ }").rpartition(".")[2]
        )
        series.append(Series(shown, tuple(_number(value, shown, at) for value in values)))
    if found or categories != labels or [one.name for one in series] != names:
        change_chart(package, part, ChartChange(tuple(categories), tuple(series), None))
    return True


def _is_list(filling: Filling, text: str, scope: Scope) -> bool:
    return filling.list_named(text, scope) is not None


def _value(cell: Filled) -> object:
    return cell.only.value if cell.only else cell.text


def _number(value: object, series: str, at: str) -> float | None:
    if is_blank(value):
        return None
    if (number := as_number(value)) is None:
        raise InputError(f'The series "{series}" of {at}: {described(value)} is not a number.')
    return float(number)
