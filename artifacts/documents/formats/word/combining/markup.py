"""Small changes to Word's properties, whose attributes are in the element's namespace and whose order is fixed."""

from artifacts.documents.formats.validity import word
from artifacts.documents.formats.validity.order import put_in_order
from artifacts.documents.package.elements import Element, child, find, namespace

_NOTES = "pos numFmt numStart numRestart footnote*|endnote*"
_ORDERS = word.PROPERTIES | {
    "numPr": "ilvl numId numberingChange ins",
    "footnotePr": _NOTES,
    "endnotePr": _NOTES,
}


def put(element: Element, **attributes: object) -> Element:
    for name, value in attributes.items():
        element.set(namespace(element) + name, str(value))
    return element


def ensured(parent: Element, name: str, **attributes: object) -> Element:
    """The child of this name, which is added in its place if it is missing."""
    if (found := find(parent, name)) is None:
        found = child(parent, name, 0 if name == "pPr" else None)
        put_in_order(parent, _ORDERS)
    return put(found, **attributes)
