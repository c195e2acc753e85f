"""The totals above stacked columns: the labels of a line that is not drawn, and that has to follow the parts."""

import re
from collections.abc import Sequence
from math import fsum, isclose

from artifacts.documents.content.charts import Series
from artifacts.documents.formats.ooxml.chart_sources import name_of, stored_in, values_of
from artifacts.documents.package.elements import Element, attribute, find

_NAMED = re.compile(r"(?i)\btotal\b|[合總总][計计]|합계")


def sums(parts: Sequence[Sequence[float | None]]) -> tuple[float | None, ...]:
    piles = ([each for each in pile if each is not None] for pile in zip(*parts, strict=False))
    return tuple(float(f"{fsum(pile):.15g}") if pile else None for pile in piles)


def is_total(name: str, series: Sequence[Sequence[float | None]]) -> bool:
    """Whether the last, of this name, only adds up the others, and would double their pile."""
    pairs = zip(sums(series[:-1]), series[-1], strict=False)
    return len(series) > 2 and bool(_NAMED.search(name)) and all(isclose(a or 0, b or 0) for a, b in pairs)


def totals_in(area: Element) -> Element | None:
    """The series, if the chart has one and nothing else but its parts."""
    parts, series = area.findall("{*}barChart/{*}ser"), area.findall("*/{*}ser")
    if attribute(find(area, "barChart", "grouping")) != "stacked" or series[:-1] != parts or not parts:
        return None
    if (line := find(area, "lineChart", "ser")) is None or find(line, "spPr", "ln", "noFill") is None:
        return None
    expected = sums([stored_in(values_of(one)).numbers for one in parts])
    pairs = zip(expected, stored_in(values_of(line)).numbers, strict=False)
    return line if all(isclose(one or 0, other or 0) for one, other in pairs) else None


def with_totals(given: Sequence[Series], totals: Element) -> list[Series] | None:
    """None if other totals are given: neither the sums, nor the old ones sent back as they were read."""
    name = name_of(totals)
    parts = [one for one in given if one.name != name]
    values = sums([one.values for one in parts])
    known = (values, tuple(stored_in(values_of(totals)).numbers))
    is_own = not parts or any(one.name == name and tuple(one.values) not in known for one in given)
    return None if is_own else [*parts, Series(name, values)]
