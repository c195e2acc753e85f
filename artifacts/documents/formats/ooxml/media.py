"""Stores a picture in a Word or PowerPoint package, once however often it is shown."""

import posixpath
from collections.abc import Iterable

from lxml import etree

from artifacts.documents.content.blocks import Picture
from artifacts.documents.formats.ooxml.markup import DRAWING, EMU_PER_POINT
from artifacts.documents.package.elements import (
    RELATIONSHIP_NAMESPACES,
    Element,
    child,
    find,
    namespace,
    remove,
)
from artifacts.documents.package.parts import Package

_PLACING = ("srcRect", "tile", "stretch")


def add_picture(package: Package, owner: str, picture: Picture) -> str:
    """The id by which `owner` refers to the picture."""
    folder, data = posixpath.join(posixpath.dirname(package.main), "media/"), picture.data
    if part := package.holding(folder, data):
        return package.relate(owner, "image", part)
    extension, kind = ("png", "png") if data.startswith(b"\x89PNG") else ("jpg", "jpeg")
    return package.add(owner, "image", f"{folder}image1.{extension}", f"image/{kind}", data)[1]


def fitted(picture: Picture, width: float, height: float) -> tuple[float, float]:
    """The largest size in the picture's own proportions that the frame holds. A side of 0 sets no limit."""
    scales = [room / own for room, own in ((width, picture.width), (height, picture.height)) if room > 0]
    scale = min(scales, default=EMU_PER_POINT)
    return picture.width * scale, picture.height * scale


def swap_picture(
    package: Package, owner: str, fill: Element, width: int, height: int, picture: Picture
) -> tuple[int, int]:
    """Shows the picture in a `blipFill`, whole. Returns the size at which it fits the frame undistorted."""
    old = references(fill)
    show_picture(package, owner, fill, picture)
    release(package, owner, old)
    across, down = fitted(picture, width, height)
    return max(round(across), 1), max(round(down), 1)


def show_picture(package: Package, owner: str, fill: Element, picture: Picture) -> None:
    """The old picture's crop, its SVG twin, its link and its corrections go. The caller releases its parts."""
    blip = find(fill, "blip")
    if blip is None:
        fill.insert(0, blip := etree.Element(f"{{{DRAWING}}}blip"))
    blip.attrib.clear()
    blip.set(RELATIONSHIP_NAMESPACES[package.is_strict] + "embed", add_picture(package, owner, picture))
    # Transparency and tints belong to the design; a colour that was made clear belongs to the old picture.
    for each in (find(blip, "extLst"), find(blip, "clrChange"), *(find(fill, name) for name in _PLACING)):
        remove(each)
    child(etree.SubElement(fill, namespace(blip) + "stretch"), "fillRect")


def references(element: Element) -> set[str]:
    """The ids of the relationships that the element and all within it use."""
    return {
        str(value)
        for each in element.iter("{*}*")
        for name, value in each.items()
        if str(name).startswith(RELATIONSHIP_NAMESPACES) or str(name).endswith("}relid")
    }


def release(package: Package, owner: str, ids: Iterable[str]) -> None:
    """Removes those of the relationships that `owner` no longer uses, and the parts that only they led to."""
    root = package.tree(owner)
    package.unrelate(owner, *(key for key in ids if not root.xpath("boolean(//@*[. = $key])", key=key)))
