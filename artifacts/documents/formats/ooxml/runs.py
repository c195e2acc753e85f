"""Changes part of a paragraph's text, however its writer happened to cut that text into runs."""

import re
from collections.abc import Sequence
from copy import deepcopy
from itertools import takewhile

from artifacts.documents.formats.sheets.cells import escaped, text_nodes, unescaped
from artifacts.documents.formats.sheets.view import MARGIN_CODE
from artifacts.documents.package.elements import (
    Element,
    attribute,
    child,
    children,
    find,
    local,
    namespace,
    remove,
)

_PRESERVE = "{http://www.w3.org/XML/1998/namespace}space"
# Stands for what is no text and must stay, such as a picture or a page break. Nothing matches across it.
_OBJECT = "\ufffc"
_WORD_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_WORD_OBJECTS = ("drawing", "pict", "object", "sym", "AlternateContent")
_WORD_UNSEEN = ("pPr", "rPr", "sdtPr", "del", "moveFrom", "rt")


def _common_length(one: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


class Runs:
    """The pieces of one paragraph's text. Subclasses know how their format stores a piece."""

    def __init__(self, paragraph: Element) -> None:
        self.paragraph = paragraph
        self._pieces = self._read()
        self.text = "".join(text for _, text in self._pieces)

    def _read(self) -> list[tuple[Element, str]]:
        raise NotImplementedError

    def _write(self, node: Element, text: str) -> None:
        raise NotImplementedError

    def rewrite(self, edits: Sequence[tuple[int, int, str]]) -> None:
        """Put each new text in place of its span, in the formatting of the first character it replaces."""
        characters = list(self.text)
        for start, end, new in edits:
            # What old and new have in common stays in its own runs: a bold label stays the only bold.
            old = self.text[start:end]
            head = _common_length(old, new)
            tail = _common_length(old[head:][::-1], new[head:][::-1])
            start, end, new = start + head, end - tail, new[head : len(new) - tail]
            if start < end:
                characters[start:end] = [new] + [""] * (end - start - 1)
            elif head:
                characters[start - 1] += new
            else:
                characters[start] = new + characters[start]
        position = 0
        for node, old in self._pieces:
            new = "".join(characters[position : position + len(old)])
            position += len(old)
            if new != old:
                self._write(node, new)


class WordRuns(Runs):
    def _read(self, parent: Element | None = None) -> list[tuple[Element, str]]:
        pieces = []
        for node in self.paragraph if parent is None else parent:
            name = local(node)
            if name == "t":
                pieces.append((node, node.text or ""))
            elif name in _WORD_OBJECTS or attribute(node, "type") in ("page", "column"):
                pieces.append((node, _OBJECT))
            elif name in _WORD_CHARACTERS:
                pieces.append((node, _WORD_CHARACTERS[name]))
            elif name not in _WORD_UNSEEN:
                pieces += self._read(node)
        return pieces

    def _write(self, node: Element, text: str) -> None:
        # Word would fill a bound content control from its stored data again, undoing the change.
        for control in node.iterancestors("{*}sdt"):
            remove(find(control, "sdtPr", "dataBinding"))
            remove(find(control, "sdtPr", "showingPlcHdr"))
        for piece in filter(None, re.split("([\t\n])", text)):
            element = node.makeelement(namespace(node) + {"\t": "tab", "\n": "br"}.get(piece, "t"))
            if local(element) == "t":
                element.text = piece
                element.set(_PRESERVE, "preserve")
            node.addprevious(element)
        remove(node)


class DrawingRuns(Runs):
    def _read(self) -> list[tuple[Element, str]]:
        fixed = {"br": "\n", "fld": _OBJECT}
        return [
            (node, fixed.get(local(node)) or node.findtext("{*}t") or "")
            for node in self.paragraph.iterchildren("{*}r", "{*}br", "{*}fld")
        ]

    def _write(self, node: Element, text: str) -> None:
        for piece in filter(None, re.split("(\n)", text)):
            run = node.makeelement(namespace(node) + ("br" if piece == "\n" else "r"))
            run.extend(map(deepcopy, children(node, "rPr")))
            if piece != "\n":
                child(run, "t").text = piece
            node.addprevious(run)
        remove(node)


class CellRuns(Runs):
    def _read(self) -> list[tuple[Element, str]]:
        return [(node, unescaped(node.text or "")) for node in text_nodes(self.paragraph)]

    def _write(self, node: Element, text: str) -> None:
        write_cell_text(node, text)
        # The furigana were readings of the old text.
        for reading in children(self.paragraph, "rPh"):
            remove(reading)


class PlainRuns(Runs):
    """An element that holds nothing but its text."""

    def _read(self) -> list[tuple[Element, str]]:
        return [(self.paragraph, self.paragraph.text or "")]

    def _write(self, node: Element, text: str) -> None:
        node.text = text


class MarginRuns(Runs):
    """A sheet's printed header or footer: one text, with codes for fonts and page numbers in it."""

    def _read(self) -> list[tuple[Element, str]]:
        text = MARGIN_CODE.sub(lambda code: "&" if code[0] == "&&" else _OBJECT, self.paragraph.text or "")
        return [(self.paragraph, text)]

    def _write(self, node: Element, text: str) -> None:
        codes = [code for code in MARGIN_CODE.findall(node.text or "") if code != "&&"]
        node.text, *pieces = text.replace("&", "&&").split(_OBJECT)
        for code, piece in zip(codes, pieces, strict=True):
            # A digit straight after a type size would be read as part of it.
            node.text += code + (" " if code[1:].isdigit() and piece[:1].isdigit() else "") + piece


def write_cell_text(node: Element, text: str) -> None:
    node.text = escaped(text)
    node.set(_PRESERVE, "preserve")
