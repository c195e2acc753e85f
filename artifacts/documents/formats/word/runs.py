"""How each thing in a Word run that shows as text is read, and how a new text is stored in its place."""

import re
from copy import deepcopy

from artifacts.documents.content.numerals import lowered, raised
from artifacts.documents.content.text_map import Piece
from artifacts.documents.formats.ooxml.alternates import ALTERNATE
from artifacts.documents.package.elements import (
    XML_SPACE,
    Element,
    attribute,
    child,
    children,
    find,
    integer,
    local,
    namespace,
    remove,
)

CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}

_REVISIONS = ("ins", "del", "moveFrom", "moveTo", "rPrChange")
_TICKED, _UNTICKED = "☒☑", "☐"
# Forms mark their answers with these, and they mean nothing outside their own font.
_SYMBOLS = {
    "Wingdings": {0xFE: "☑", 0xFD: "☒", 0xFC: "✓", 0xFB: "✗", 0xA8: "☐", 0x6F: "☐", 0x6E: "■", 0xE0: "→"},
    "Wingdings 2": {0x52: "☑", 0x53: "☒", 0x54: "☒", 0x50: "✓", 0x4F: "✗", 0xA3: "☐", 0xA2: "■"},
    "Symbol": {0xB1: "±", 0xB4: "×", 0xA3: "≤", 0xB3: "≥", 0xB0: "°", 0x6D: "μ", 0xAE: "→", 0xB7: "•"},
}


def is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch) not in ("0", "false", "off")


def text(node: Element, name: str) -> Piece:
    if name == "br" and (kind := attribute(node, "type")) in ("page", "column"):
        return Piece("\n", node, kind=f"a {kind} break")
    return Piece(CHARACTERS.get(name) or node.text or "", node, _write)


def vacancy(paragraph: Element) -> Piece:
    return Piece("", paragraph, _write_first)


def superscript(piece: Piece, after: Piece) -> Piece:
    shown = raised(piece.text, after=after.text)
    if shown == piece.text or piece.write is not _write:
        return piece
    return Piece(shown, piece.node, _write_raised, "a superscript")


def symbol(node: Element) -> Piece:
    code = int(attribute(node, "char", "FFFD"), 16)
    known = _SYMBOLS.get(attribute(node, "font"), {})
    shown = chr(code) if local(node) == "symEx" else known.get(code & 0xFF, "\ufffd")
    return Piece(shown, node, _write_symbol, "a symbol")


def form_field(edge: Element) -> list[Piece]:
    """A check box or a drop-down, whose state is stored with the start of its field."""
    if (box := find(edge, "ffData", "checkBox")) is not None:
        state = find(box, "checked")
        return [
            Piece(
                "☒" if is_on(find(box, "default") if state is None else state) else "☐",
                edge,
                _write_box,
                "a check box",
            )
        ]
    choices = find(edge, "ffData", "ddList")
    chosen = integer(attribute(find(choices, "result")))
    entries = children(choices, "listEntry")[chosen : chosen + 1]
    return [Piece(attribute(entry), entry, _write_choice, "a drop-down") for entry in entries]


def _set(element: Element, value: object) -> None:
    element.set(namespace(element) + "val", str(value))


def _write(node: Element, new: str) -> None:
    # Word would fill a bound content control from its stored data again, undoing the change.
    for control in node.iterancestors("{*}sdt"):
        remove(find(control, "sdtPr", "dataBinding"))
        remove(find(control, "sdtPr", "showingPlcHdr"))
        if (state := find(control, "sdtPr", "checkbox", "checked")) is not None:
            _set(state, int(any(mark in new for mark in _TICKED)))
    prefix = namespace(next(node.iterancestors("{*}r"), node))
    for piece in filter(None, re.split("([\t\n])", new)):
        element = node.makeelement(prefix + {"\t": "tab", "\n": "br"}.get(piece, "t"))
        if local(element) == "t":
            element.text = piece
            element.set(XML_SPACE, "preserve")
        node.addprevious(element)
    remove(node)


def _write_first(paragraph: Element, new: str) -> None:
    """An empty paragraph keeps the formatting of its future text with its mark."""
    run = child(paragraph, "r")
    if (looks := find(paragraph, "pPr", "rPr")) is not None:
        child(run, "rPr").extend(deepcopy(look) for look in looks if local(look) not in _REVISIONS)
    _write(child(run, "t"), new)


def _write_raised(node: Element, new: str) -> None:
    if (stored := lowered(new)) is None:
        remove(find(node.getparent(), "rPr", "vertAlign"))
    _write(node, stored or new)


def _write_symbol(node: Element, new: str) -> None:
    codes = {shown: code for code, shown in _SYMBOLS.get(attribute(node, "font"), {}).items()}
    if new in codes:
        node.set(namespace(node) + "char", f"F0{codes[new]:02X}")
        return
    run = next(node.iterancestors("{*}r"), None)
    if attribute(fonts := find(run, "rPr", "rFonts"), "ascii") == attribute(node, "font"):
        remove(fonts)
    # An emoji is stored twice within its run, and both go.
    _write(next((each for each in node.iterancestors(ALTERNATE) if each.getparent() is run), node), new)


def _write_box(edge: Element, new: str) -> str | None:
    box = find(edge, "ffData", "checkBox")
    if box is not None and new in (*_TICKED, _UNTICKED):
        remove(find(box, "checked"))
        _set(child(box, "checked"), int(new != _UNTICKED))
        return None
    parts = list(next(edge.iterancestors("{*}p")).iter("{*}fldChar", "{*}instrText"))
    for part in parts[parts.index(edge) + 1 :]:
        remove(part)
        if attribute(part, "fldCharType") == "end":
            break
    _write(edge, new)
    return "A check box of the form was replaced, and can no longer be clicked."


def _write_choice(entry: Element, new: str) -> None:
    choices = next(entry.iterancestors())
    texts = list(map(attribute, children(choices, "listEntry")))
    if new in texts:
        remove(find(choices, "result"))
        _set(child(choices, "result", 0), texts.index(new))
    else:
        _set(entry, new)
