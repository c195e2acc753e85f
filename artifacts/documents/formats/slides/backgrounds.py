"""What lies behind a place on a slide: its background, what its master and layout draw, and its own shapes."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from artifacts.documents.content.reading_order import Box
from artifacts.documents.formats.slides.layouts import Slide, drawn_on, slide_size
from artifacts.documents.formats.slides.paint import (
    DEGREE,
    Colour,
    Paint,
    fill_in,
    named,
    over,
    paint_of,
    styled_paint,
)
from artifacts.documents.package.elements import Element, attribute, children, find, integer, is_true, local

# The colours at several points behind some text. It is empty if any of them is not known.
Paper = tuple[Colour, ...]
Point = tuple[float, float]

_POINTS = [(x, y) for x in (0.1, 0.3, 0.5, 0.7, 0.9) for y in (0.35, 0.65)]
_CLEAR = (0.0, 0.0, 0.0, 0.0)
# Outlines that fill nearly all of their frames.
_BOXES = ("rect", "round", "snip", "homePlate", "chevron", "flowChart", "wedgeR", "plaque", "bevel", "folded")


class Layers:
    """The shapes of a slide as they are drawn, from back to front."""

    def __init__(self, slide: Slide) -> None:
        self.slide = slide
        self.page = slide_size(slide.package)
        self.own = list(slide.placed())
        templates = [slide.templates[part] for part in reversed(list(slide.backdrops()))]
        self._all = [*(pair for each in templates for pair in slide.placed(drawn_on(each))), *self.own]
        self._depths = {shape: depth for depth, (shape, _) in enumerate(self._all)}
        self._paints: dict[Element, Paint | None] = {}
        self._ground = _ground(slide)

    def paper(self, shape: Element, area: Box) -> Paper:
        """Behind the text of a shape that takes up this area. The shape's own fill is part of it."""
        near = [pair for pair in self._all[: self._depths[shape]] if pair[1].within(area).area]
        own, frame = self.paint(shape) if local(shape) == "sp" else None, self._all[self._depths[shape]][1]
        colours = []
        for across, down in _POINTS:
            point = area.left + across * area.width, area.top + down * area.height
            tops = [own(*_share(frame, point))] if own else []
            for other, box in reversed(near):
                if tops and (tops[-1] is None or tops[-1][3] >= 1):
                    break
                tops.append(self._at(other, box, point))
            is_hidden = bool(tops) and (tops[-1] is None or tops[-1][3] >= 1)
            colour = None if is_hidden else self._ground(*_share(self.page, point))
            for top in reversed(tops):
                colour = over(top, colour)
            if colour is None:
                return ()
            colours.append(colour)
        return tuple(colours if len(set(colours)) > 1 else colours[:1])

    def paint(self, shape: Element) -> Paint | None:
        if shape not in self._paints:
            self._paints[shape] = self._find_paint(shape)
        return self._paints[shape]

    def forget(self, shape: Element) -> None:
        """After it was given another fill."""
        self._paints.pop(shape, None)

    def _find_paint(self, shape: Element) -> Paint | None:
        slide = self.slide
        if local(shape) != "sp":
            kinds = {"pic": paint_of(slide, find(shape, "blipFill")), "cxnSp": None}
            return kinds.get(local(shape), lambda x, y: None)
        if is_true(shape.get("useBgFill", "0")):
            return lambda x, y: (colour := background_of(slide)) and (*colour, 1)
        fill = fill_in(find(each, "spPr") for each in slide.lineage(shape))
        return styled_paint(slide, find(shape, "style", "fillRef")) if fill is None else paint_of(slide, fill)

    def _at(self, shape: Element, box: Box, point: Point) -> Colour | None:
        if (paint := self.paint(shape)) is None:
            return _CLEAR
        x, y = _unturned(find(shape, "spPr", "xfrm"), box, point)
        is_inside = 0 <= x <= 1 and 0 <= y <= 1 and _holds(find(shape, "spPr"), x, y)
        return None if is_inside is None else paint(x, y) if is_inside else _CLEAR


def _ground(slide: Slide) -> Paint:
    roots = (slide.root, *slide.templates.values())
    given = next((each for root in roots for each in root.iterfind("{*}cSld/{*}bg/*")), None)
    is_styled = given is not None and local(given) == "bgRef"
    paint = styled_paint(slide, given) if is_styled else paint_of(slide, fill_in([given]))
    plain = named(slide, "bg1")
    return lambda x, y: over(paint(x, y), plain) if paint else plain


def background_of(slide: Slide) -> Colour | None:
    """In the middle of the slide."""
    return _ground(slide)(0.5, 0.5)


def _share(box: Box, point: Point) -> Point:
    return (point[0] - box.left) / (box.width or 1), (point[1] - box.top) / (box.height or 1)


def _unturned(frame: Element | None, box: Box, point: Point) -> Point:
    """Where in a shape a point of the slide lies."""
    angle = math.radians(integer(attribute(frame, "rot")) / DEGREE)
    x, y = point[0] - (box.left + box.right) / 2, point[1] - (box.top + box.bottom) / 2
    x, y = x * math.cos(angle) + y * math.sin(angle), y * math.cos(angle) - x * math.sin(angle)
    across, down = (-1 if is_true(attribute(frame, name)) else 1 for name in ("flipH", "flipV"))
    return 0.5 + across * x / (box.width or 1), 0.5 + down * y / (box.height or 1)


def _holds(looks: Element | None, x: float, y: float) -> bool | None:
    """None for an outline that is not known."""
    if (paths := find(looks, "custGeom", "pathLst")) is not None:
        edges = _edges(paths)
        if edges is None:
            return None
        crossed = (a + (y - b) / (d - b) * (c - a) > x for (a, b), (c, d) in edges if (b > y) != (d > y))
        return sum(crossed) % 2 == 1
    name = attribute(find(looks, "prstGeom"), "prst", "rect")
    known = {"ellipse": math.hypot(x - 0.5, y - 0.5) <= 0.5, "rtTriangle": x <= y, "line": False}
    return known.get(name, True if name.startswith(_BOXES) else None)


@lru_cache(maxsize=256)
def _edges(paths: Element) -> list[tuple[Point, Point]] | None:
    """A curve is taken for the lines through its control points."""
    if paths.find("*/{*}arcTo") is not None or any(
        not each.get("x", "").lstrip("-").isdigit() for each in paths.iter("{*}pt")
    ):
        return None
    return [edge for ring in _rings(paths) for edge in pairwise((*ring, *ring[:1]))]


def _rings(paths: Element) -> Iterator[list[Point]]:
    for path in (each for each in children(paths, "path") if each.get("fill") != "none"):
        width, height = (integer(path.get(name)) or 1 for name in "wh")
        ring: list[Point] = []
        for step in path:
            if local(step) == "moveTo":
                yield ring
                ring = []
            ring += [(integer(each.get("x")) / width, integer(each.get("y")) / height) for each in step]
        yield ring
