"""How each thing in a Word run that shows as text is read, and how a new text is stored in its place."""

import re
from copy import deepcopy
from functools import partial
from typing import NamedTuple

from artifacts.documents.content.scripts import Shift, shifted_piece
from artifacts.documents.content.symbol_fonts import LOST, UNKNOWN, in_font, is_symbol_font, private_code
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

# What the mark of a paragraph may have, and its new text must not.
_OF_THE_MARK = ("ins", "del", "moveFrom", "moveTo", "rPrChange", "vanish", "specVanish")
_AFTER_ALIGNMENT = ("rtl", "cs", "em", "lang", "eastAsianLayout", "specVanish", "oMath", "rPrChange")
_TICKED, _UNTICKED = "☒☑", "☐"


def is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch) not in ("0", "false", "off")


class SymbolFonts(NamedTuple):
    """The symbol font, if any, of each range of characters, and an `ordinary` font to use instead."""

    ascii: str
    high: str
    private: str
    ordinary: str

    def show(self, text: str) -> str:
        return "".join(
            in_font(each, self.ascii if each < "\x80" else self.private if each >= "\uf000" else self.high)
            for each in text
        )


class Looks(NamedTuple):
    """`is_style_shifted` says that the run would be raised or lowered even without formatting of its own."""

    hidden: bool = False
    struck: bool = False
    white: bool = False
    shift: Shift | None = None
    is_style_shifted: bool = False
    symbols: SymbolFonts | None = None


PLAIN = Looks()


def text(node: Element, name: str, looks: Looks = PLAIN) -> Piece:
    if name == "br" and (kind := attribute(node, "type")) in ("page", "column"):
        return Piece("\n", node, kind=f"a {kind} break")
    stored = CHARACTERS.get(name) or node.text or ""
    if looks.symbols:
        shown = looks.symbols.show(stored) if name == "t" else stored
        return Piece(shown, node, partial(_write_in_font, looks.symbols), "a symbol")
    return Piece(stored, node, _write)


def bound(node: Element, value: str) -> Piece:
    """The first text of a content control, which shows `value` instead."""
    return Piece(value, node, _write_bound)


def vacancy(paragraph: Element, looks: Looks) -> Piece:
    return Piece("", paragraph, partial(_write_first, looks.symbols))


def shifted(piece: Piece, shown: str, looks: Looks) -> Piece:
    return shifted_piece(piece, shown, looks.shift, partial(_put_on_line, looks.is_style_shifted))


def symbol(node: Element, looks: Looks) -> Piece:
    code = attribute(node, "char")
    number = int(code, 16) if re.fullmatch("(?:10|0*[0-9A-Fa-f])?[0-9A-Fa-f]{2,4}", code) else ord(UNKNOWN)
    shown = in_font(chr(number), attribute(node, "font"))
    return Piece(shown, node, partial(_write_symbol, looks.symbols), "a symbol")


def field(edge: Element, shown: str) -> Piece:
    """A field that keeps its text in its code."""
    return Piece(shown, edge, _write_over_field, "a field")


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


def _release_controls(node: Element, new: str) -> None:
    # Word would fill a bound content control from its stored data again, undoing the change.
    for control in node.iterancestors("{*}sdt"):
        remove(find(control, "sdtPr", "dataBinding"))
        remove(find(control, "sdtPr", "showingPlcHdr"))
        if (date := find(control, "sdtPr", "date")) is not None:
            date.attrib.pop(namespace(date) + "fullDate", None)
        if (state := find(control, "sdtPr", "checkbox", "checked")) is not None:
            _set(state, int(any(mark in new for mark in _TICKED)))


def _write(node: Element, new: str) -> None:
    _release_controls(node, new)
    prefix = namespace(next(node.iterancestors("{*}r"), node))
    for piece in filter(None, re.split("([\t\n])", new)):
        element = node.makeelement(prefix + {"\t": "tab", "\n": "br"}.get(piece, "t"))
        if local(element) == "t":
            element.text = piece
            element.set(XML_SPACE, "preserve")
        node.addprevious(element)
    remove(node)


def _write_bound(node: Element, new: str) -> None:
    for control in list(node.iterancestors("{*}sdt"))[:1]:
        for stale in list(control.iter("{*}t")) if find(control, "sdtPr", "dataBinding") is not None else ():
            stale.text = ""
    _write(node, new)


def _write_first(fonts: SymbolFonts | None, paragraph: Element, new: str) -> None:
    """An empty paragraph keeps the formatting of its future text with its mark."""
    run = child(paragraph, "r")
    if (looks := find(paragraph, "pPr", "rPr")) is not None:
        child(run, "rPr").extend(deepcopy(look) for look in looks if local(look) not in _OF_THE_MARK)
    _write_in_font(fonts, child(run, "t"), new)


def _own_properties(node: Element) -> Element:
    """The formatting of the node's run, once whatever else that run held has gone to runs of its own."""
    run = next(node.iterancestors())
    properties = find(run, "rPr")
    if properties is None:
        properties = child(run, "rPr", 0)
    before = [each for each in reversed(list(node.itersiblings(preceding=True))) if each is not properties]
    for others, add in ((before, run.addprevious), (list(node.itersiblings()), run.addnext)):
        if others:
            add(rest := run.makeelement(run.tag))
            rest.extend([deepcopy(properties), *others])
    return properties


def _write_in_font(fonts: SymbolFonts | None, node: Element, new: str) -> str | None:
    """Letters would turn into other signs in a symbol font, and its own codes show only where it is installed."""
    if fonts and (fonts.show(new) != new or not new.isascii()):
        properties = _own_properties(node)
        own = find(properties, "rFonts")
        own = child(properties, "rFonts", len(children(properties, "rStyle"))) if own is None else own
        for key, font in own.items():
            if is_symbol_font(font) or key.endswith(("asciiTheme", "hAnsiTheme")):
                del own.attrib[key]
        for slot in ("ascii", "hAnsi"):
            own.set(namespace(own) + slot, fonts.ordinary)
    _write(node, new)
    return LOST if fonts and UNKNOWN in new else None


def _put_on_line(is_style_shifted: bool, node: Element) -> None:
    properties = _own_properties(node)
    remove(find(properties, "vertAlign"))
    remove(find(properties, "position"))
    if is_style_shifted:
        later = (
            index
            for index, each in enumerate(properties)
            if local(each) in _AFTER_ALIGNMENT or namespace(each) != namespace(properties)
        )
        _set(child(properties, "vertAlign", next(later, None)), "baseline")


def _write_symbol(fonts: SymbolFonts | None, node: Element, new: str) -> str | None:
    if code := private_code(new, attribute(node, "font")):
        _release_controls(node, new)
        node.set(namespace(node) + "char", f"{ord(code):04X}")
        return None
    run = next(node.iterancestors("{*}r"), None)
    # An emoji is stored twice within its run, and both go.
    whole = next((each for each in node.iterancestors(ALTERNATE) if each.getparent() is run), node)
    if not fonts and attribute(own := find(run, "rPr", "rFonts"), "ascii") == attribute(node, "font"):
        remove(own)
    return _write_in_font(fonts, whole, new)


def _write_box(edge: Element, new: str) -> str | None:
    box = find(edge, "ffData", "checkBox")
    if box is not None and new in (*_TICKED, _UNTICKED):
        remove(find(box, "checked"))
        _set(child(box, "checked"), int(new != _UNTICKED))
        return None
    _write_over_field(edge, new)
    return "A check box of the form was replaced, and can no longer be clicked."


def _write_over_field(edge: Element, new: str) -> str:
    parts = list(next(edge.iterancestors("{*}p")).iter("{*}fldChar", "{*}instrText"))
    depth = 1
    for part in parts[parts.index(edge) + 1 :]:
        remove(part)
        depth += {"begin": 1, "end": -1}.get(attribute(part, "fldCharType"), 0)
        if not depth:
            break
    _write(edge, new)
    return "A field, such as a prompt, a symbol or a word with its reading, was replaced by plain text."


def _write_choice(entry: Element, new: str) -> None:
    choices = next(entry.iterancestors())
    texts = list(map(attribute, children(choices, "listEntry")))
    if new in texts:
        remove(find(choices, "result"))
        _set(child(choices, "result", 0), texts.index(new))
    else:
        _set(entry, new)
