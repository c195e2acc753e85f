"""Sets the properties of DrawingML runs, paragraphs, cells and shapes, each in the place that the schema gives it."""

from functools import cache

from lxml import etree

from artifacts.documents.formats.validity.drawing import ORDERS
from artifacts.documents.package.elements import Element, child, find, local, namespace, remove

FILLS = ("noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill")
_OWN_LINK_COLOUR = "{A12FA001-AC4F-418D-AE19-62706E023703}"
_LINK_COLOURS = "http://schemas.microsoft.com/office/drawing/2018/hyperlinkcolor"
_ORDERS = ORDERS | {
    "spPr": f"xfrm custGeom|prstGeom {'|'.join(FILLS)} ln effectLst|effectDag scene3d sp3d extLst",
    "bodyPr": "prstTxWarp noAutofit|normAutofit|spAutoFit scene3d sp3d|flatTx extLst",
}


@cache
def _places(parent: str) -> dict[str, int]:
    groups = enumerate(_ORDERS[parent].split())
    return {name.strip("!*"): place for place, group in groups for name in group.split("|")}


def put(parent: Element, new: Element) -> Element:
    """In place of any child that says the same thing, as one fill does of another."""
    places = _places(local(parent))
    place = places[local(new)]
    for old in [each for each in parent if places.get(local(each)) == place]:
        remove(old)
    parent.insert(
        next((at for at, each in enumerate(parent) if places.get(local(each), 0) > place), len(parent)), new
    )
    return new


def made(like: Element, name: str, /, **attributes: str) -> Element:
    """A new element in the namespace of another."""
    return like.makeelement(namespace(like) + name, attributes)


def looks_of(run: Element) -> Element:
    own = find(run, "rPr")
    return child(run, "rPr", 0) if own is None else own


def coloured(holder: Element, colour: str) -> Element:
    """`colour` is six hexadecimal digits, or a name of the theme's."""
    child(holder, "schemeClr" if colour != colour.upper() else "srgbClr", val=colour)
    return holder


def solid(like: Element, colour: str) -> Element:
    return coloured(made(like, "solidFill"), colour) if colour else made(like, "noFill")


def colour_bullet_as_text(paragraph: Element) -> None:
    own = find(paragraph, "pPr")
    put(child(paragraph, "pPr", 0) if own is None else own, made(paragraph, "buClrTx"))


def show_own_colour(link: Element) -> None:
    """A link has the theme's colour unless it says that its run's is meant."""
    if find(link, "extLst") is None:
        extension = child(child(link, "extLst"), "ext", uri=_OWN_LINK_COLOUR)
        etree.SubElement(extension, f"{{{_LINK_COLOURS}}}hlinkClr", {"val": "tx"}, {"ahyp": _LINK_COLOURS})
