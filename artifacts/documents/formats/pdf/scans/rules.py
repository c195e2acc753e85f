"""Finds the lines of a scanned table, and the edges of its shaded cells, however faint or broken."""

from typing import Any

import cv2
import numpy

from artifacts.documents.formats.ocr.recognised import Recognised
from artifacts.documents.formats.pdf.geometry import Box

# The page is looked at with so many pixels to the em.
_EM = 20
# Out of 255: the least step that is an edge, on however clean a page.
_FAINTEST = 7


def find_rules(recognised: Recognised, em: float) -> list[Box]:
    """In pixels from the top left, upwards. `em` is the usual size of the text."""
    scale = min(_EM / em, 1.5)
    page = recognised.page.convert("L")
    size = max(round(page.width * scale), 1), max(round(page.height * scale), 1)
    grey = cv2.resize(numpy.asarray(page), size, interpolation=cv2.INTER_AREA)
    text = numpy.zeros(grey.shape, numpy.uint8)
    for line in recognised.lines:
        for one in line.characters:
            if one.text.strip(" |丨_"):
                edges = one.left, one.top, one.right, one.bottom
                left, top, right, bottom = (max(round(edge * scale), 0) for edge in edges)
                text[top:bottom, left:right] = 1
    level = _level_lines(grey, text, 2 * _EM)
    upright = _level_lines(grey.T.copy(), text.T, round(1.2 * _EM))
    across = [Box(start, -y, end, -y) for start, end, y in level]
    down = [Box(x, -end, x, -start) for start, end, x in upright]
    down = [_reaching(rule, across) for rule in down]
    # A short upright that joins no two rules is part of a letter, a bar code or a seal.
    down = [rule for rule in down if rule.height > 5 * _EM or sum(map(rule.grown(3).meets, across)) > 1]
    uprights = [rule.turned(1) for rule in down]
    across = [_reaching(rule.turned(1), uprights).turned(-1) for rule in across]
    return [Box(*(edge / scale for edge in rule)) for rule in across + down]


def _level_lines(grey: Any, text: Any, shortest: int) -> list[tuple[float, float, float]]:
    """The start, end and height of each. Grain is evened out along the lines, which keeps a faint one."""
    smooth = cv2.blur(grey, (7, 1))
    steps = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, _kernel(1, 3))
    least = max(_FAINTEST, 3.5 * float(numpy.median(steps[::4, ::4])))
    edges = cv2.dilate((steps > least).astype(numpy.uint8), _kernel(1, 2))
    # Letters have edges too, and a line of them would be a thick rule.
    strokes = cv2.morphologyEx(edges & (1 - text), cv2.MORPH_OPEN, _kernel(_EM // 2 + 1, 1))
    thick = cv2.morphologyEx(strokes, cv2.MORPH_OPEN, _kernel(1, round(0.7 * _EM) | 1))
    whole = cv2.morphologyEx(strokes - thick, cv2.MORPH_CLOSE, _kernel(_EM + 1, 1))
    whole = cv2.morphologyEx(whole, cv2.MORPH_OPEN, _kernel(shortest | 1, 1))
    _, _, boxes, centres = cv2.connectedComponentsWithStats(whole)
    return [
        (float(left), float(left + width), float(y))
        for (left, _, width, _, area), (_, y) in zip(boxes[1:], centres[1:], strict=True)
        if area < 0.7 * _EM * width
    ]


def _kernel(width: int, height: int) -> Any:
    return numpy.ones((height, width), numpy.uint8)


def _reaching(upright: Box, level: list[Box]) -> Box:
    """With each end on the rule that it nearly meets or just overshoots."""
    heights = [rule.top for rule in level if rule.left - _EM < upright.left < rule.right + _EM]

    def end(y: float) -> float:
        nearest = min(heights, key=lambda height: abs(height - y), default=y)
        return nearest if abs(nearest - y) < 0.8 * _EM else y

    bottom, top = end(upright.bottom), end(upright.top)
    return upright._replace(bottom=bottom, top=top) if top > bottom else upright
