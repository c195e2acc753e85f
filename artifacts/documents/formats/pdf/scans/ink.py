"""What the ink says that OCR does not: the gaps and the slope of a line, and where something was not read."""

from typing import Any

import cv2
import numpy

from artifacts.documents.formats.ocr.recognised import TextLine
from artifacts.documents.formats.pdf.geometry import Box

# The page is searched for marks with so many pixels to the em.
_EM = 16
_STEEPEST = 0.12


def bounds(line: TextLine) -> tuple[float, float, float, float]:
    _, lefts, tops, rights, bottoms, *_ = zip(*line.characters, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def blanks_in(line: TextLine, grey: Any, size: float) -> list[tuple[float, float]]:
    """The stretches of a level line that have no ink, from left to right. Its own two ends are among them."""
    left, top, right, bottom = bounds(line)
    middle, left = (top + bottom) / 2, max(round(left), 0)
    strip = grey[max(round(middle - 0.52 * size), 0) : round(middle + 0.52 * size), left : round(right)]
    if min(strip.shape) < 4:
        return []
    has_ink = _ink(strip).any(axis=0)
    steps = numpy.flatnonzero(numpy.diff(has_ink, prepend=True, append=True)) + left
    return [(float(start), float(end)) for start, end in steps.reshape(-1, 2)]


def slope_of(line: TextLine, grey: Any) -> float:
    """Downwards to the right: that along which its ink lines up most sharply."""
    if min((strip := _strip(line, grey)).shape) < 4:
        return 0
    ys, xs = numpy.nonzero(_ink(strip))

    def sharpness(slope: float) -> float:
        heights = numpy.rint(ys - slope * xs + _STEEPEST * strip.shape[1]).astype(int)
        return float((numpy.diff(numpy.bincount(heights), prepend=0, append=0) ** 2).sum())

    return float(max(sorted(numpy.linspace(-_STEEPEST, _STEEPEST, 25), key=abs), key=sharpness))


def is_blot(line: TextLine, grey: Any) -> bool:
    """OCR finds a character or two at the edge of a blot. That is solid, where light text on dark leaves holes."""
    strip = _strip(line, grey)
    if min(strip.shape) < 8 or len(line.characters) > 3 or line.text in "■●":
        return False
    (height, width), (left, top, _, _) = strip.shape, (max(round(edge), 0) for edge in bounds(line))
    x, y = min(left, 2 * height), min(top, height // 2)
    around = grey[top - y : top + height + height // 2, left - x : left + width + 2 * height]
    dark = (around < (int(strip.max()) + int(strip.min())) / 2).astype(numpy.uint8)
    labels = cv2.connectedComponents(dark)[1]
    blot = (dark & (labels == labels[y + height // 2, x + width // 2])).astype(numpy.uint8)
    is_solid = cv2.erode(blot, numpy.ones((round(0.7 * height),) * 2, numpy.uint8), borderValue=(0,)).any()
    return bool(is_solid) and len(cv2.findContours(blot, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]) == 1


def _strip(line: TextLine, grey: Any) -> Any:
    left, top, right, bottom = (max(round(edge), 0) for edge in bounds(line))
    return grey[top:bottom, left:right]


def _ink(strip: Any) -> Any:
    _, light = cv2.threshold(strip, 0, 1, cv2.THRESH_OTSU)
    is_dark_ground = light.mean() < 0.45
    return light if is_dark_ground else 1 - light


def unread_marks(
    grey: Any, lines: list[TextLine], rules: list[Box], em: float
) -> tuple[list[Box], list[Box]]:
    """Ink among the text that is neither a character nor a rule. In pixels from the top left, upwards.

    First what is worth naming, and then what is as slight as a minus or a bracket.
    """
    scale = min(_EM / em, 1.5)
    small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    depth = cv2.morphologyEx(small, cv2.MORPH_BLACKHAT, numpy.ones((2 * _EM + 1,) * 2, numpy.uint8))
    boxes = (numpy.array(list(map(bounds, lines))) * scale).round().astype(int)
    known, ruled = numpy.zeros_like(small), numpy.zeros_like(small)
    for left, top, right, bottom in boxes.tolist():
        cv2.rectangle(known, (left - 2, top - 2), (right + 2, bottom + 2), 1, cv2.FILLED)
    if not known.any():
        return [], []
    full = numpy.percentile(depth[known > 0], 95)
    ink, faint = ((depth > share * full).astype(numpy.uint8) for share in (0.5, 0.3))
    # A dark band under light text is a table's heading.
    for left, top, right, bottom in boxes.clip(0).tolist():
        around = small[max(top - 2, 0) : bottom + 2, left:right]
        if around.size and numpy.median(around[[0, -1]]) < around.mean() - 10:
            known[max(top - _EM, 0) : bottom + _EM] = 1
    solid = cv2.morphologyEx(ink & (1 - known), cv2.MORPH_OPEN, numpy.ones((_EM // 2 + 1,) * 2, numpy.uint8))
    for rule in rules:
        left, bottom, right, top = (round(edge * scale) for edge in rule)
        cv2.line(known, (left, -bottom), (right, -top), 1, _EM // 2)
        cv2.line(ruled, (left, -bottom), (right, -top), 1, 2)
    among = Box(boxes[:, 0].min(), -boxes[:, 3].max(), boxes[:, 2].max(), -boxes[:, 1].min()).grown(_EM / 2)
    named = [
        Box(*(edge / scale for edge in box))
        for box, area in _marks(ink & (1 - known) | solid)
        if among.grown(6 * _EM).contains(box)
        and (among.meets(box) or among.left < box.centre[0] < among.right)
        and box.height > 0.55 * _EM
        and area > _EM
    ]
    # A tick that is joined to a rule is part of it.
    labels = cv2.connectedComponents(faint)[1]
    faint[numpy.isin(labels, numpy.unique(labels[ruled > 0]))] = 0
    slight = (
        Box(*(edge / scale for edge in box))
        for box, area in _marks(faint & (1 - known))
        if area > 3 and (box.width > max(0.18 * _EM, box.height) or box.height > 0.5 * _EM)
    )
    # What lies along a rule is its fringe, but a minus may come close to an upright one.
    return named, [
        box
        for box in slight
        if not any(
            box.grown((0.26 if rule.height and box.width > box.height else 0.35) * em).meets(rule)
            for rule in rules
        )
    ]


def _marks(ink: Any) -> list[tuple[Box, int]]:
    """With their areas. Not what is left of a rule, or the edge of the paper."""
    marks = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, numpy.ones((3, _EM // 2 + 1), numpy.uint8))
    return [
        (Box(left, -top - height, left + width, -top), area)
        for left, top, width, height, area in cv2.connectedComponentsWithStats(marks)[2][1:].tolist()
        if max(width, height) < 1.3 * _EM or area > 0.3 * _EM * max(width, height)
    ]
