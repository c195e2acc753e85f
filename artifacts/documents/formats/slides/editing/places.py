"""Where a shape stands, and where on a slide there is room for another."""

from collections.abc import Container, Iterator
from itertools import combinations

from lxml import etree

from artifacts.documents.content.reading_order import Box
from artifacts.documents.formats.ooxml.markup import DRAWING, EMU_PER_POINT
from artifacts.documents.formats.slides.layouts import (
    BODIES,
    MARGINS,
    TITLES,
    Slide,
    drawn_on,
    placeholder_type,
)
from artifacts.documents.formats.slides.measuring import TextFrame, has_text
from artifacts.documents.package.elements import Element, find, local, namespace

GAP = 12 * EMU_PER_POINT
# Less than this share of a slide's width or height is no place for a table, picture or chart.
LEAST = 0.22
_MOST_OBSTACLES = 24


def set_box(shape: Element, box: Box) -> None:
    properties = next(shape.iterchildren("{*}spPr", "{*}grpSpPr"), shape)
    frame = find(properties, "xfrm")
    space = next((namespace(each) for each in shape.iter("{*}off", "{*}bodyPr", "{*}blip")), f"{{{DRAWING}}}")
    if frame is None:
        properties.insert(0, frame := etree.Element(f"{space}xfrm"))
    for index, (name, values) in enumerate(
        (("off", {"x": box.left, "y": box.top}), ("ext", {"cx": box.width, "cy": box.height}))
    ):
        if (own := find(frame, name)) is None:
            frame.insert(index, own := etree.Element(space + name))
        own.attrib.update({key: str(round(value)) for key, value in values.items()})


def is_vacant(shape: Element) -> bool:
    """A placeholder that waits for content."""
    kind = placeholder_type(shape)
    return local(shape) == "sp" and kind not in ("", *TITLES, *MARGINS) and not has_text(shape)


def is_seen(shape: Element) -> bool:
    """Whether it has a fill or an outline."""
    own = find(shape, "spPr")
    painted = (
        find(holder, name)
        for holder in (own, find(own, "ln"))
        for name in ("solidFill", "gradFill", "blipFill")
    )
    return find(shape, "style") is not None or any(each is not None for each in painted)


def content_area(slide: Slide, page: Box) -> Box:
    """Below the title and above the footer, within the margins that the design keeps."""
    shapes = [
        *slide.placed(),
        *(pair for root in slide.templates.values() for pair in slide.placed(find(root, "cSld", "spTree"))),
    ]
    bodies = [
        box for shape, box in shapes if placeholder_type(shape) in BODIES and box.width > page.width * 0.6
    ]
    margin = min([box.left for box in bodies if box.left > 0] or [page.width * 0.05])
    titles = [box.bottom for shape, box in slide.placed() if placeholder_type(shape) in TITLES]
    top = next((bottom + GAP / 2 for bottom in titles if 0 < bottom < page.height * 0.4), page.height * 0.07)
    return Box(
        min(margin, page.width * 0.15), top, page.width - min(margin, page.width * 0.15), page.height * 0.91
    )


def obstacles(slide: Slide, area: Box, gone: Container[Element], moved: Element | None) -> list[Box]:
    """Not what fills the whole area, as a panel or a backdrop does, unless it holds something."""
    drawn = (
        pair
        for part in slide.backdrops()
        for pair in slide.placed(drawn_on(slide.templates[part]))
        if pair[1].within(area).area < area.area * 0.3
    )
    found = []
    for shape, box in (*slide.placed(), *drawn):
        is_backdrop = box.within(area).area >= area.area * 0.98 and box.area > area.area * 1.1
        if (
            shape not in gone
            and shape is not moved
            and not (is_backdrop and not has_text(shape))
            and box.meets(area)
        ):
            found.append(_covered(slide, shape, box))
    return found


def _covered(slide: Slide, shape: Element, box: Box) -> Box:
    if local(shape) != "sp" or not has_text(shape):
        return box
    text = TextFrame(slide, shape).drawn(box)
    return Box(
        min(box.left, text.left),
        min(box.top, text.top),
        max(box.right, text.right),
        max(box.bottom, text.bottom),
    )


def free_places(area: Box, taken: list[Box]) -> Iterator[Box]:
    """The empty rectangles that are as tall as they can be between each two edges."""
    taken = [Box(each.left - GAP, each.top - GAP, each.right + GAP, each.bottom + GAP) for each in taken]
    largest = sorted(taken, key=lambda each: -each.area)[:_MOST_OBSTACLES]
    edges = {area.left, area.right, *(x for each in largest for x in (each.left, each.right))}
    for left, right in combinations(sorted(x for x in edges if area.left <= x <= area.right), 2):
        top = area.top
        for each in sorted(
            (one for one in taken if one.left < right and one.right > left), key=lambda one: one.top
        ):
            if (bottom := min(each.top, area.bottom)) > top:
                yield Box(left, top, right, bottom)
            top = max(top, each.bottom)
        if top < area.bottom:
            yield Box(left, top, right, area.bottom)


def lies_beside(place: Box, anchor: Box, is_after: bool) -> bool:
    """Below or to the right is after."""
    if is_after:
        return place.top >= anchor.bottom or place.left >= anchor.right
    return place.bottom <= anchor.top or place.right <= anchor.left
