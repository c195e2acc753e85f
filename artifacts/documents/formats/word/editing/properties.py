"""The properties of Word's runs, paragraphs, rows and cells: each put where the schema wants it."""

from copy import deepcopy

from artifacts.documents.formats.validity.order import places_in
from artifacts.documents.formats.validity.word import PROPERTIES, STRUCTURE
from artifacts.documents.package.elements import Element, find, local, namespace, remove

_ORDERS = (
    STRUCTURE
    | PROPERTIES
    | {
        "rPr": "ins del moveFrom moveTo rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss"
        " imprint noProof snapToGrid vanish webHidden color spacing w kern position sz szCs highlight u effect bdr"
        " shd fitText vertAlign rtl cs em lang eastAsianLayout specVanish oMath ... rPrChange",
        "trPr": "... ins del trPrChange",
        "numPr": "ilvl numId numberingChange ins",
        "tblGrid": "gridCol tblGridChange",
    }
)
_FIRST = ("pPr", "rPr", "tcPr", "tblPr")
# They say what happened to something, and not how it looks.
MARKS = ("ins", "del", "moveFrom", "moveTo", "cellIns", "cellDel", "cellMerge")
_CHANGES = (
    "numberingChange",
    *(f"{kind}Change" for kind in ("rPr", "pPr", "trPr", "tcPr", "tblPr", "tblPrEx")),
)
_HISTORY = tuple("{*}" + name for name in (*MARKS, *_CHANGES, "sectPr"))


def made(like: Element, name: str, /, **values: object) -> Element:
    """A new element in the namespace of `like`, so that Strict Open XML stays strict."""
    prefix = namespace(like)
    return like.makeelement(prefix + name, {prefix + key: str(value) for key, value in values.items()})


def place(parent: Element, new: Element) -> Element:
    if local(new) in _FIRST and local(parent) != "pPr":
        parent.insert(0, new)
        return new
    places = places_in(_ORDERS[local(parent)])
    other = places.get("...", -1)
    rank = places.get(local(new), other)
    later = next((each for each in parent if places.get(local(each), other) > rank), None)
    if later is None:
        parent.append(new)
    else:
        later.addprevious(new)
    return new


def ensure(parent: Element, *path: str) -> Element:
    for name in path:
        found = find(parent, name)
        parent = place(parent, made(parent, name)) if found is None else found
    return parent


def put(parent: Element, name: str, /, **values: object) -> Element:
    """In place of the one that it had."""
    drop(parent, name)
    return place(parent, made(parent, name, **values))


def drop(parent: Element | None, *names: str) -> None:
    for name in names:
        remove(find(parent, name))


def set_value(element: Element, name: str, value: object) -> None:
    element.set(namespace(element) + name, str(value))


def looks_of(properties: Element) -> Element:
    """A copy for something new: without its tracked changes or the end of a section."""
    copy = deepcopy(properties)
    for each in list(copy.iterdescendants(*_HISTORY)):
        remove(each)
    return copy


def signature(properties: Element | None, *passed_over: str) -> tuple[object, ...]:
    """Equal for properties that say the same."""
    if properties is None:
        return ()
    return tuple(
        (each.tag, *sorted(each.items()), *signature(each))
        for each in properties
        if (name := local(each)) not in (*MARKS, *passed_over) and not name.endswith("Change")
    )
