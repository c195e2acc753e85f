"""How a workbook stores text: in runs, with escapes, and mostly in one table that all its cells share."""

import re
from collections.abc import Iterable
from copy import deepcopy
from functools import cached_property

from artifacts.documents.content.text_map import Edit, Piece, TextMap
from artifacts.documents.formats.sheets.long_parts import PAGE_SIZE, LongPart, Pages
from artifacts.documents.package.elements import XML_SPACE, Element, child, children, local, remove
from artifacts.documents.package.parts import MissingPartError, Package

_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")


def unescaped(text: str) -> str:
    """Characters that XML cannot hold are stored as _x000D_."""
    if "_x" not in text:
        return text
    units = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text).replace("\r", "")
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def escaped(text: str) -> str:
    text = re.sub(f"(?={_ESCAPE.pattern})_", "_x005F_", text)
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", lambda match: f"_x{ord(match[0]):04X}_", text)


def _text_nodes(string: Element | None) -> list[Element]:
    """Without the furigana that are stored beside the text."""
    nodes = []
    for node in () if string is None else string:
        if local(node) == "t":
            nodes.append(node)
        elif local(node) == "r":
            nodes += children(node, "t")
    return nodes


def string_text(string: Element | None) -> str:
    """The text of `string_map`, which is too slow to make for every cell."""
    return "".join([unescaped(node.text or "") for node in _text_nodes(string)])


def string_map(string: Element | None) -> TextMap:
    def write(node: Element, text: str) -> None:
        write_text(node, text)
        # The furigana were readings of the old text.
        for reading in children(string, "rPh"):
            remove(reading)

    return TextMap(Piece(unescaped(node.text or ""), node, write) for node in _text_nodes(string))


def write_text(node: Element, text: str) -> None:
    node.text = escaped(text)
    node.set(XML_SPACE, "preserve")


def rewrite(string: Element, edits: list[Edit]) -> None:
    text_map = string_map(string)
    text_map.edits = edits
    text_map.write()


class SharedStrings:
    """A string is never changed in place, since other cells may show it: an edit makes a new one."""

    def __init__(self, package: Package) -> None:
        part = next(iter(package.related(package.main, "sharedStrings")), "")
        self._source = LongPart(package, part, "sst", "si")
        self._unread = self._source.stream()
        self._texts: list[str] = []
        self._edited: dict[tuple[int, tuple[Edit, ...]], int] = {}

    def text(self, index: int) -> str:
        """Read only as far as needed: the start of a large sheet uses the start of the table."""
        while index >= len(self._texts):
            page = next(self._unread, None)
            if page is None:
                raise MissingPartError("a cell refers to a text that is not stored")
            self._texts += map(string_text, page)
        return self._texts[index]

    @cached_property
    def _pages(self) -> Pages:
        def survey(page: Element) -> int:
            self._texts += map(string_text, page)
            return len(self._texts) - len(page)

        self._texts, self._unread = [], iter(())
        return Pages(self._source, survey)

    def _string(self, index: int) -> Element:
        first, page = self._pages.change(index)
        return page[index - first]

    def edited(self, index: int, edits: list[Edit]) -> int:
        """The index of a string that is like this one, formatting and all, but for the edits."""
        if (key := (index, tuple(edits))) not in self._edited:
            string = deepcopy(self._string(index))
            rewrite(string, edits)
            new = self._edited[key] = len(self._texts)
            first, page = self._pages.change(new)
            (page if new - first < PAGE_SIZE else self._pages.add(new)).append(string)
            self._texts.append(string_text(string))
            if "uniqueCount" in self._source.frame.attrib:
                self._source.frame.set("uniqueCount", str(new + 1))
        return self._edited[key]

    def erase(self, indexes: Iterable[int]) -> None:
        """Each keeps its place, so that no other changes its index."""
        for index in sorted(indexes):
            string = self._string(index)
            string.clear()
            child(string, "t")
            self._texts[index] = ""
            self._edited.clear()

    def store(self) -> None:
        if "_pages" in vars(self):
            self._pages.store()
