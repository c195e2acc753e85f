"""Follows the rows of a curled or creased page, on which an amount may lie level with another item."""

from typing import Any

import numpy

from artifacts.documents.formats.ocr.recognised import TextLine
from artifacts.documents.formats.pdf.scans.ink import bounds, slope_of

# In ems: the shortest line whose slope tells anything, how far up and down it tells it, and what is level.
_SHORTEST, _REACHES, _LEVEL = 3, (5, 2, 0.8), 0.22
# Rows that stray further might be mistaken for each other.
_STRAY = 0.35


def curl_of(lines: list[TextLine], grey: Any, em: float) -> tuple[list[float], bool]:
    """How many pixels each line lies below its row's height at the middle of the page, and whether that is much.

    The slope of a short line is uncertain, so the first is nothing unless more then stands in rows.
    """
    lefts, tops, rights, bottoms = numpy.array(list(map(bounds, lines))).T
    xs, ys = (lefts + rights) / 2, (tops + bottoms) / 2
    weights = numpy.where(rights - lefts > _SHORTEST * em, rights - lefts, 0) ** 2
    slopes = numpy.array(
        [slope_of(line, grey) if weight else 0 for line, weight in zip(lines, weights, strict=True)]
    )
    across, apart = xs - (lefts.min() + rights.max()) / 2, ys[:, None] - ys[weights > 0]
    tried = []
    for reach in _REACHES:
        near = weights[weights > 0] * numpy.exp(-((apart / (reach * em)) ** 2))
        tried.append(across * (near @ slopes[weights > 0]) / (near.sum(axis=1) + em**2))
    shifts = min(tried, key=lambda one: _levels(ys - one, em))
    is_better, furthest = _levels(ys - shifts, em) < _levels(ys, em) - 1, abs(shifts).max() / em
    return (shifts * is_better).tolist(), bool(furthest > (_STRAY if is_better else 2 * _STRAY))


def _levels(heights: Any, em: float) -> int:
    return int((numpy.diff(numpy.sort(heights)) > _LEVEL * em).sum())
