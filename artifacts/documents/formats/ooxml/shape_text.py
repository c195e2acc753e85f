"""The text map of DrawingML, in which slides, shapes, charts and SmartArt keep their text."""

import re
from collections.abc import Iterable, Iterator
from copy import deepcopy

from artifacts.documents.content.addresses import Numbering
from artifacts.documents.content.blocks import Note, struck_out
from artifacts.documents.content.numerals import lowered, raised
from artifacts.documents.content.text_map import Passage, Piece, TextMap
from artifacts.documents.formats.ooxml.alternates import chosen
from artifacts.documents.formats.ooxml.equations import equation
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


def text_map(paragraph: Element) -> TextMap:
    pieces = [Piece("")]
    for node in chosen(paragraph, "r", "fld", "br", "m"):
        name = local(node)
        stored = "\n" if name == "br" else (node.findtext("{*}t") or "").replace("_x000B_", "\n")
        is_raised = integer(attribute(find(node, "rPr"), "baseline").rstrip("%")) > 0
        text = raised(stored, after=pieces[-1].text) if is_raised else stored
        if name == "m":
            pieces.append(equation(node))
        elif name == "fld":
            pieces.append(Piece(text, node, kind="a field that fills itself in"))
        else:
            pieces.append(
                Piece(text, node, _write)
                if text == stored
                else Piece(text, node, _write_raised, "a superscript")
            )
    return TextMap([*pieces, Piece("", paragraph, _write_first)])


def passages(body: Element | None, at: str) -> list[Passage]:
    """One for each paragraph of a text body."""
    return [Passage(f"{at}.p{number}", text_map(p)) for number, p in enumerate(children(body, "p"), 1)]


def shown(paragraphs: Iterable[Passage]) -> str:
    return "\n".join(filter(None, (passage.map.text.strip() for passage in paragraphs)))


def paragraph_text(paragraph: Element) -> str:
    return text_map(paragraph).text.strip()


def body_text(body: Element | None) -> str:
    return shown(passages(body, ""))


def struck(paragraphs: Iterable[Passage]) -> Iterator[Note]:
    for passage in paragraphs:
        runs = [piece for piece in passage.map.pieces if piece.node is not None and local(piece.node) == "r"]
        lines = (attribute(find(run.node, "rPr"), "strike") in ("sngStrike", "dblStrike") for run in runs)
        yield from Numbering(passage.at).give(struck_out(zip((run.text for run in runs), lines, strict=True)))


def _write(node: Element, text: str) -> None:
    for piece in filter(None, re.split("(\n)", text)):
        run = node.makeelement(namespace(node) + ("br" if piece == "\n" else "r"))
        run.extend(map(deepcopy, children(node, "rPr")))
        if piece != "\n":
            child(run, "t").text = piece
        node.addprevious(run)
    remove(node)


def _write_first(paragraph: Element, text: str) -> None:
    """An empty paragraph keeps the formatting of its future text at its end."""
    end = find(paragraph, "endParaRPr")
    run = child(paragraph, "r", None if end is None else paragraph.index(end))
    if end is not None:
        child(run, "rPr", None, **dict(end.items())).extend(map(deepcopy, end))
    _write(run, text)


def _write_raised(node: Element, text: str) -> None:
    if (stored := lowered(text)) is None:
        children(node, "rPr")[0].attrib.pop("baseline")
    _write(node, stored or text)
