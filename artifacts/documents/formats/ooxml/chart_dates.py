"""Dates along a chart's axis, of which only as many are named as can stand level."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from math import ceil

from artifacts.documents.formats.ooxml.chart_sources import Stored

_CODES = {
    "%Y-%m-%d": "yyyy-mm-dd",
    "%Y/%m/%d": r"yyyy\/mm\/dd",
    "%Y-%m": "yyyy-mm",
    "%Y/%m": r"yyyy\/mm",
    "%b %Y": "[$-409]mmm yyyy",
}
_MONTH = 30.4


def as_dates(labels: Sequence[str]) -> Stored | None:
    """If they are dates in order, which a number format shows just as they were written."""
    for pattern, code in _CODES.items():
        try:
            days = [datetime.strptime(label, pattern) for label in labels]
        except ValueError:
            continue
        is_same = all(day.strftime(pattern) == label for day, label in zip(days, labels, strict=True))
        if is_same and days == sorted(set(days)) and days[0].year > 1900:
            return Stored((tuple(str((day - datetime(1899, 12, 30)).days) for day in days),), code)
    return None


def base_unit(days: Sequence[float]) -> str | None:
    """If there is one date for each day or month, so that columns fill the axis."""
    steps = {other - one for one, other in pairwise(days)}
    return "days" if steps == {1} else "months" if steps and steps <= {28, 29, 30, 31} else None


def label_step(days: Sequence[float], room: int) -> tuple[int, str]:
    """Between two of at most `room` labels."""
    least = (max(days) - min(days)) / room
    if least <= 21 and base_unit(days) != "months":
        return next(step for step in (1, 2, 3, 7, 14, 21) if step >= least), "days"
    steps = (step for step in (1, 2, 3, 6) if step * _MONTH >= least)
    return next(steps, 12 * ceil(least / 365.3)), "months"
