"""The pictures within a Word drawing, in DrawingML or in the older VML, and the frames that they fill."""

import re
from collections.abc import Iterator
from itertools import takewhile

from artifacts.documents.content.blocks import Picture
from artifacts.documents.formats.ooxml.alternates import ALTERNATE, FALLBACK
from artifacts.documents.formats.ooxml.markup import EMU_PER_POINT
from artifacts.documents.formats.ooxml.media import add_picture, fitted, show_picture
from artifacts.documents.package.elements import (
    RELATIONSHIP_NAMESPACES,
    Element,
    child,
    children,
    find,
    integer,
    local,
    remove,
)
from artifacts.documents.package.parts import Package

_POINTS = {"in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12, "px": 0.75}
# Word draws the outline that text wraps around on a square of this side, whatever the picture's size.
_OUTLINE = 21600
_DRAWINGS = ("{*}inline", "{*}anchor")
# What a frame keeps of its width and of its height.
_Shares = tuple[float, float]


def pictures_in(element: Element) -> Iterator[Element]:
    """Not the image that stands for an embedded object or a bullet."""
    for each in element.iter("{*}pic", "{*}imagedata"):
        if next(each.iterancestors("{*}object"), None) is None:
            yield each


def twins_of(picture: Element, within: Element) -> Iterator[Element]:
    """The same picture as it is stored for old programs."""
    for alternate in picture.iterancestors(ALTERNATE):
        if within in alternate.iterancestors():
            own = list(pictures_in(alternate[0]))
            others = [each for fallback in alternate.iterchildren(FALLBACK) for each in pictures_in(fallback)]
            if len(own) == len(others) and picture in own:
                yield others[own.index(picture)]


def show(package: Package, part: str, old: Element, twins: list[Element], picture: Picture) -> bool:
    """Returns whether a description of the old picture had to go without a new one."""
    width, height = _size(old)
    across, down = fitted(picture, width, height)
    shares = (across / width if width else 1, down / height if height else 1)
    was_described = False
    for each in (old, *twins):
        if local(each) == "pic":
            fill = find(each, "blipFill")
            show_picture(package, part, child(each, "blipFill", 1) if fill is None else fill, picture)
            _resize(each, shares)
        else:
            _show_legacy(package, part, each, picture, shares)
        for holder, name in _descriptions(each):
            was_described |= any([holder.attrib.pop(name, ""), holder.attrib.pop("title", "")])
            if picture.description:
                holder.set(name, picture.description)
    return was_described and not picture.description


def _drawing_of(picture: Element) -> Element | None:
    """None for one of a group, which has only a part of its drawing."""
    holder = picture.getparent()
    is_alone = holder is not None and local(holder) == "graphicData"
    return next(picture.iterancestors(*_DRAWINGS), None) if is_alone else None


def _descriptions(picture: Element) -> list[tuple[Element, str]]:
    if local(picture) != "pic":
        return [(next(picture.iterancestors()), "alt")]
    holders = (find(picture, "nvPicPr", "cNvPr"), find(_drawing_of(picture), "docPr"))
    return [(holder, "descr") for holder in holders if holder is not None]


def _sides(extent: Element | None) -> tuple[int, int]:
    return (0, 0) if extent is None else (integer(extent.get("cx")), integer(extent.get("cy")))


def _size(picture: Element) -> tuple[float, float]:
    """In the proportions in which it is seen, since a group may be stretched."""
    if local(picture) != "pic":
        shape = next(picture.iterancestors())
        width, height = (_length(shape, side) for side in ("width", "height"))
        for group in takewhile(lambda each: local(each) == "group", shape.iterancestors()):
            across, _, down = group.get("coordsize", "").partition(",")
            width *= _length(group, "width") / (integer(across) or 1000)
            height *= _length(group, "height") / (integer(down) or 1000)
        return width * EMU_PER_POINT, height * EMU_PER_POINT
    width, height = _sides(find(picture, "spPr", "xfrm", "ext"))
    if (drawing := _drawing_of(picture)) is not None:
        return (width, height) if width and height else _sides(find(drawing, "extent"))
    for group in takewhile(lambda each: local(each) != "graphicData", picture.iterancestors()):
        outer, inner = (_sides(find(group, "grpSpPr", "xfrm", name)) for name in ("ext", "chExt"))
        if all(outer) and all(inner):
            width, height = width * outer[0] / inner[0], height * outer[1] / inner[1]
    return width, height


def _resize(picture: Element, shares: _Shares) -> None:
    """Where its place is given as a distance, it keeps its centre."""
    drawing, frame = _drawing_of(picture), find(picture, "spPr", "xfrm")
    for side, axis, position, share in zip(
        ("cx", "cy"), "xy", ("positionH", "positionV"), shares, strict=True
    ):
        spare = 0
        for extent in (*children(frame, "ext"), *children(drawing, "extent")):
            old = integer(extent.get(side))
            extent.set(side, str(round(old * share)))
            spare = round(old * (1 - share) / 2)
        for offset in children(frame, "off") if drawing is None else ():
            offset.set(axis, str(integer(offset.get(axis)) + spare))
        for offset in [] if drawing is None else drawing.findall(f".//{{*}}{position}/{{*}}posOffset"):
            offset.text = str(integer(offset.text) + spare)
    for name in ("sizeRelH", "sizeRelV"):
        remove(find(drawing, name))
    for outline in [] if drawing is None else drawing.findall("*/{*}wrapPolygon"):
        del outline[:]
        outline.set("edited", "0")
        for x, y in ((0, 0), (0, _OUTLINE), (_OUTLINE, _OUTLINE), (_OUTLINE, 0), (0, 0)):
            child(outline, "lineTo" if len(outline) else "start", x=str(x), y=str(y))


def _declaration(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])({name}\s*:\s*)(-?\d*\.?\d+)([a-z]*)")


def _length(shape: Element, name: str) -> float:
    found = _declaration(name).search(shape.get("style", ""))
    return float(found[2]) * _POINTS.get(found[3], 1) if found else 0


def _show_legacy(package: Package, part: str, image: Element, picture: Picture, shares: _Shares) -> None:
    # The rest are the old picture's crop, corrections, name and link.
    kept = {name: value for name, value in image.items() if name in ("gain", "blacklevel", "grayscale")}
    image.attrib.clear()
    image.attrib.update(kept)
    image.set(RELATIONSHIP_NAMESPACES[package.is_strict] + "id", add_picture(package, part, picture))
    shape = next(image.iterancestors())
    for side, edge, share in zip(("width", "height"), ("left", "top"), shares, strict=True):
        old = _length(shape, side)
        lengths = {name: _length(shape, name) + old * (1 - share) / 2 for name in (edge, f"margin-{edge}")}
        if _declaration(f"margin-{edge}").search(shape.get("style", "")):
            del lengths[edge]
        for name, length in (lengths | {side: old * share}).items():
            if found := _declaration(name).search(style := shape.get("style", "")):
                # Within a group, lengths are whole numbers without a unit.
                is_grouped = local(next(shape.iterancestors())) == "group"
                value = str(round(length)) if is_grouped else f"{length:.2f}pt"
                shape.set("style", style[: found.end(1)] + value + style[found.end() :])
    for name in list(shape.attrib):
        if str(name).endswith(("gfxdata", "wrapcoords")):
            del shape.attrib[name]
