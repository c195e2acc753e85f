"""Follows the rows of a curled or creased page, on which an amount may lie level with another item."""

from typing import Any

import numpy

from artifacts.documents.formats.ocr.recognised import TextLine
from artifacts.documents.formats.pdf.scans.ink import bounds, slope_of

# In ems: the shortest line whose slope tells anything, how far up and down it tells it, and what is level.
_SHORTEST, _REACH, _LEVEL = 3, 2, 0.22


def curl_of(lines: list[TextLine], grey: Any, em: float) -> list[float]:
    """How many pixels each line lies below its row's height at the middle of the page.

    The slope of a short line is uncertain, so this is nothing unless more then stands in rows.
    """
    lefts, tops, rights, bottoms = numpy.array(list(map(bounds, lines))).T
    xs, ys = (lefts + rights) / 2, (tops + bottoms) / 2
    weights = numpy.where(rights - lefts > _SHORTEST * em, rights - lefts, 0) ** 2
    slopes = numpy.array(
        [slope_of(line, grey) if weight else 0 for line, weight in zip(lines, weights, strict=True)]
    )
    shifts = []
    for x, y in zip(xs - (lefts.min() + rights.max()) / 2, ys, strict=True):
        near = weights * numpy.exp(-(((ys - y) / (_REACH * em)) ** 2))
        shifts.append(float(x * (near @ slopes) / (near.sum() + em**2)))
    return shifts if _levels(ys - shifts, em) < _levels(ys, em) - 1 else [0] * len(lines)


def _levels(heights: Any, em: float) -> int:
    return int((numpy.diff(numpy.sort(heights)) > _LEVEL * em).sum())
