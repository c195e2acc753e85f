"""Finds the lines of a scanned table, and the edges of its shaded cells, however faint or broken."""

from typing import Any

import cv2
import numpy

from artifacts.documents.formats.ocr.recognised import TextLine
from artifacts.documents.formats.pdf.geometry import Box, extent
from artifacts.documents.formats.pdf.scans.ink import bounds

# The page is looked at with so many pixels to the em.
_EM = 20
# Out of 255: the least step that is an edge, on however clean a page.
_FAINTEST = 7
_STEP = 100


def find_rules(page: Any, lines: list[TextLine], em: float) -> list[Box]:
    """In pixels from the top left of the grey `page`, upwards. `em` is the usual size of the text."""
    scale = min(_EM / em, 1.5)
    grey = cv2.resize(page, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    text, roomy, boxes = numpy.zeros_like(grey), numpy.zeros_like(grey), []
    for line in lines:
        left, top, right, bottom = (round(edge * scale) for edge in bounds(line))
        boxes.append(Box(left, -bottom, right, -top).grown(0.4 * _EM))
        largest = max(bottom - top, *(scale * (one.right - one.left) for one in line.characters))
        for mask in (text, roomy) if largest > 1.4 * _EM and not line.is_vertical else (text,):
            cv2.rectangle(mask, (left - 1, top - 1), (right + 1, bottom + 1), 1, cv2.FILLED)
        for x in (left, right) if not line.is_vertical else ():
            cv2.line(roomy, (x, top), (x, bottom), 1, _EM // 3)
    level = _level_lines(_strokes(grey, text, roomy), 2 * _EM, _EM // 2)
    upright = _level_lines(_strokes(grey.T.copy(), text.T, roomy.T), _EM + 2, round(1.25 * _EM))
    across = [Box(start, -y, end, -y) for start, end, y in level]
    # One that keeps to a line of text is the edge of its letters, or underlines them.
    across = [rule for rule in across if not any(box.contains(rule) for box in boxes)]
    down = [Box(x, -end, x, -start) for start, end, x in upright]
    across, down = (
        [rule for rule in some if not _is_paper_edge(rule, extent(boxes), grey)] for some in (across, down)
    )
    down = [_reaching(rule, across) for rule in down]
    # A short upright that joins no two rules is part of a letter, a bar code or a seal.
    down = [rule for rule in down if rule.height > 5 * _EM or sum(map(rule.grown(3).meets, across)) > 1]
    uprights = [rule.turned(1) for rule in down]
    across = [_reaching(rule.turned(1), uprights).turned(-1) for rule in across]
    return [Box(*(edge / scale for edge in rule)) for rule in across + down]


def _is_paper_edge(rule: Box, text: Box, grey: Any) -> bool:
    """Beyond all the text, with a darker desk behind it."""
    if rule.height:
        grey, place, start, end = grey.T, rule.left, -rule.top, -rule.bottom
        outwards = (place > text.right) - (place < text.left)
    else:
        place, start, end = -rule.top, rule.left, rule.right
        outwards = (rule.top < text.bottom) - (rule.top > text.top)
    rows = numpy.clip([round(place + side * outwards * _EM / 2) for side in (1, -1)], 0, len(grey) - 1)
    outside, inside = grey[rows, round(start) : round(end)].mean(axis=1)
    return bool(outside < 0.8 * inside)


def _strokes(grey: Any, text: Any, roomy: Any) -> Any:
    """What may be part of a level rule. In a tight table OCR's boxes take those in, and they show by their length."""
    edges = _edges(grey)
    long = cv2.morphologyEx(edges, cv2.MORPH_OPEN, _kernel(3 * _EM + 1, 1))
    return edges & (1 - text) | long & roomy | _unbroken(grey) | _band_edges(grey)


def _edges(grey: Any) -> Any:
    """The level ones. Grain is evened out along them, which keeps a faint rule."""
    steps = cv2.morphologyEx(cv2.blur(grey, (7, 1)), cv2.MORPH_GRADIENT, _kernel(1, 3))
    least = max(_FAINTEST, 3.5 * float(numpy.median(steps[::4, ::4])))
    return cv2.dilate((steps > least).astype(numpy.uint8), _kernel(1, 2))


def _unbroken(grey: Any) -> Any:
    """Thin level strokes that are longer than any in a character."""
    depth = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, _kernel(1, 5))
    least = max(3 * _FAINTEST, 5 * float(numpy.median(depth[::4, ::4])))
    return cv2.morphologyEx((depth > least).astype(numpy.uint8), cv2.MORPH_OPEN, _kernel(2 * _EM + 1, 1))


def _band_edges(grey: Any) -> Any:
    """Those of a dark band, which the boxes of tight rows cover."""
    is_step = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, _kernel(1, 3)) > _STEP
    return cv2.morphologyEx(is_step.astype(numpy.uint8), cv2.MORPH_OPEN, _kernel(2 * _EM + 1, 1))


def _level_lines(edges: Any, shortest: int, unbroken: int) -> list[tuple[float, float, float]]:
    """The start, end and height of each. Some part of it must be `unbroken` for so long, unlike a column of ones."""
    strokes = cv2.morphologyEx(edges, cv2.MORPH_OPEN, _kernel(_EM // 2 + 1, 1))
    thick = cv2.morphologyEx(strokes, cv2.MORPH_OPEN, _kernel(1, round(0.7 * _EM) | 1))
    whole = cv2.morphologyEx(strokes - thick, cv2.MORPH_CLOSE, _kernel(_EM + 1, 1))
    whole = cv2.morphologyEx(whole, cv2.MORPH_OPEN, _kernel(shortest | 1, 1))
    _, labels, boxes, centres = cv2.connectedComponentsWithStats(whole)
    sound = numpy.unique(labels[cv2.erode(strokes, _kernel(unbroken, 1)) > 0])
    sound = sound[sound > 0]
    return [
        (float(left), float(left + width), float(y))
        for (left, _, width, _, area), (_, y) in zip(boxes[sound], centres[sound], strict=True)
        if area < 0.7 * _EM * width
    ]


def _kernel(width: int, height: int) -> Any:
    return numpy.ones((height, width), numpy.uint8)


def _reaching(upright: Box, level: list[Box]) -> Box:
    """With each end on the rule that it nearly meets or just overshoots."""
    heights = [rule.top for rule in level if rule.left - _EM < upright.left < rule.right + _EM]

    def end(y: float) -> float:
        nearest = min(heights, key=lambda height: abs(height - y), default=y)
        reach = 1.6 if upright.bottom < nearest < upright.top else 0.8
        return nearest if abs(nearest - y) < reach * _EM else y

    bottom, top = end(upright.bottom), end(upright.top)
    return upright._replace(bottom=bottom, top=top) if top > bottom else upright
