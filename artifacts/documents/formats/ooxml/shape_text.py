"""The text map of DrawingML, in which slides, shapes, charts and SmartArt keep their text."""

import re
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from functools import partial
from typing import NamedTuple

from artifacts.documents.content.addresses import Numbering
from artifacts.documents.content.blocks import BULLET, Note, struck_out
from artifacts.documents.content.scripts import Shift, shifted, shifted_piece
from artifacts.documents.content.symbol_fonts import LOST, UNKNOWN, in_font, is_symbol_font
from artifacts.documents.content.text_map import Passage, Piece, TextMap, numbered
from artifacts.documents.formats.ooxml.alternates import chosen
from artifacts.documents.formats.ooxml.equations import equation
from artifacts.documents.formats.ooxml.shape_lists import Counter
from artifacts.documents.package.elements import (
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

SELF_FILLING = "a field that fills itself in"
# The bookmark of a line break that only keeps a phrase whole, and is no part of the text.
WRAP = "wrap"

_PRIVATE = re.compile("[\uf020-\uf0ff]")
_AFTER_LATIN = ("ea", "cs", "sym", "hlinkClick", "hlinkMouseOver", "rtl", "extLst")
_BODY_FONT = "+mn-lt"


def _own_properties(paragraph: Element) -> Iterator[Element]:
    own = find(paragraph, "pPr")
    level = find(paragraph.getparent(), "lstStyle", f"lvl{integer(attribute(own, 'lvl')) + 1}pPr")
    return (each for each in (own, level) if each is not None)


class Inheritance(NamedTuple):
    """Whatever may set a paragraph's `properties`, the one that wins first, and the `font` that a name stands for."""

    properties: Callable[[Element], Iterable[Element]] = _own_properties
    font: Callable[[str], str] = str


class Line(NamedTuple):
    """A paragraph with its bullet or number, if it has one. `text` is what follows that."""

    passage: Passage
    text: str
    depth: int
    marker: str


_OWN = Inheritance()


def text_map(paragraph: Element, inheritance: Inheritance = _OWN) -> TextMap:
    defaults = [each for source in inheritance.properties(paragraph) for each in children(source, "defRPr")]
    inherited: dict[str, str] = {}

    def font(own: Element | None, script: str) -> str:
        if own is not None and len(own) and (name := attribute(find(own, script), "typeface")):
            return inheritance.font(name)
        if script not in inherited:
            names = (attribute(find(source, script), "typeface") for source in defaults)
            inherited[script] = inheritance.font(next(filter(None, names), ""))
        return inherited[script]

    pieces: list[tuple[Piece, Shift | None]] = []
    for node in chosen(paragraph, "r", "fld", "br", "m"):
        name, own = local(node), find(node, "rPr")
        if _is_wrap(node):
            continue
        text = "\n" if name == "br" else (node.findtext("{*}t") or "").replace("_x000B_", "\n")
        piece = Piece(text, node, _write)
        if name == "m":
            piece = equation(node)
        elif name == "fld":
            piece = Piece(text, node, kind=SELF_FILLING)
        elif is_symbol_font(latin := font(own, "latin")) or _PRIVATE.search(text):
            # A second font is named for the private codes alone, and is often left on ordinary text.
            symbols = next(filter(is_symbol_font, (font(own, "sym"), latin)), "")
            text = "".join(in_font(each, symbols if _PRIVATE.match(each) else latin) for each in text)
            piece = Piece(text, node, partial(_write_in_font, latin), "a symbol")
        heights = (attribute(source, "baseline") for source in (own, *defaults))
        height = integer(next(filter(None, heights), "").rstrip("%"))
        pieces.append((piece, Shift.UP if height > 0 else Shift.DOWN if height < 0 else None))
    first = Piece("", paragraph, partial(_write_first, font(find(paragraph, "endParaRPr"), "latin")))
    if not any(shift for _, shift in pieces):
        return TextMap([*(piece for piece, _ in pieces), first])
    pairs = zip(pieces, shifted([(piece.text, shift) for piece, shift in pieces]), strict=True)
    return TextMap(
        [*(shifted_piece(piece, text, shift, _put_on_line) for (piece, shift), text in pairs), first]
    )


def lines(body: Element | None, at: str, inheritance: Inheritance = _OWN) -> Iterator[Line]:
    """One for each paragraph of a text body."""
    counter = Counter()
    for number, paragraph in enumerate(children(body, "p"), 1):
        mapped = text_map(paragraph, inheritance)
        text, depth = mapped.text.strip(), max(min(integer(attribute(find(paragraph, "pPr"), "lvl")), 8), 0)
        marker = counter.marker(depth, list(inheritance.properties(paragraph))) if text else ""
        if marker not in ("", BULLET):
            mapped = TextMap(numbered(marker, mapped.pieces))
        yield Line(Passage(f"{at}.p{number}", mapped), text, depth, marker)


def passages(body: Element | None, at: str, inheritance: Inheritance = _OWN) -> list[Passage]:
    return [line.passage for line in lines(body, at, inheritance)]


def shown(paragraphs: Iterable[Passage]) -> str:
    return "\n".join(filter(None, (passage.map.text.strip() for passage in paragraphs)))


def body_text(body: Element | None) -> str:
    return shown(passages(body, ""))


def struck(paragraphs: Iterable[Passage]) -> Iterator[Note]:
    for passage in paragraphs:
        runs = [piece for piece in passage.map.pieces if piece.node is not None and local(piece.node) == "r"]
        lines = (attribute(find(run.node, "rPr"), "strike") in ("sngStrike", "dblStrike") for run in runs)
        yield from Numbering(passage.at).give(struck_out(zip((run.text for run in runs), lines, strict=True)))


def _is_wrap(node: Element) -> bool:
    return local(node) == "br" and attribute(find(node, "rPr"), "bmk") == WRAP


def _write(node: Element, text: str) -> None:
    # Other words break elsewhere.
    for wrap in filter(_is_wrap, children(node.getparent(), "br")):
        remove(wrap)
    for piece in filter(None, re.split("(\n)", text)):
        run = node.makeelement(namespace(node) + ("br" if piece == "\n" else "r"))
        run.extend(map(deepcopy, children(node, "rPr")))
        if piece != "\n":
            child(run, "t").text = piece
        node.addprevious(run)
    remove(node)


def _write_first(font: str, paragraph: Element, text: str) -> None:
    """An empty paragraph keeps the formatting of its future text at its end."""
    end = find(paragraph, "endParaRPr")
    run = child(paragraph, "r", None if end is None else paragraph.index(end))
    if end is not None:
        child(run, "rPr", None, **dict(end.items())).extend(map(deepcopy, end))
    _write_in_font(font, run, text)


def _looks(run: Element) -> Element:
    own = find(run, "rPr")
    return child(run, "rPr", 0) if own is None else own


def _write_in_font(latin: str, node: Element, text: str) -> str | None:
    """Letters would turn into other signs in a symbol font, so a run that is rewritten leaves that font."""
    if is_symbol_font(latin):
        looks = _looks(node)
        remove(find(looks, "latin"))
        later = (index for index, each in enumerate(looks) if local(each) in _AFTER_LATIN)
        child(looks, "latin", next(later, None), typeface=_BODY_FONT)
    _write(node, text)
    return LOST if UNKNOWN in text else None


def _put_on_line(run: Element) -> None:
    _looks(run).set("baseline", "0")
