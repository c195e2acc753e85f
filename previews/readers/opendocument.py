"""Reads odt and odp, and the text inside an ods. OpenDocument marks up text alike in all three."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from previews.readers import drawing
from previews.readers.blocks import (
    BULLET,
    MAX_SPAN,
    Aside,
    Block,
    Caveat,
    Heading,
    Item,
    ListItem,
    Note,
    Paragraph,
    Section,
    Unit,
    cell_text,
    flatten,
    table_of,
)
from previews.readers.numerals import numeral
from previews.readers.package import Element, Package, children, find, integer, local
from previews.readers.reading_order import Box, in_reading_order
from previews.readers.selection import Selection, page_numbers

CONTENT = "content.xml"

_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_UNSEEN = frozenset(
    {"tracked-changes", "ruby-text", "note-citation", "number", "forms", "notes", "binary-data"}
)
_ROW_GROUPS = ("table-header-rows", "table-rows", "table-row-group")
_POINTS = {"cm": 28.35, "mm": 2.835, "in": 72, "pt": 1, "pc": 12, "px": 0.75}
_NUMBER_STYLES = {
    "": "none",
    "a": "lowerLetter",
    "A": "upperLetter",
    "i": "lowerRoman",
    "I": "upperRoman",
    "一": "chineseCounting",
    "壹": "ideographLegalTraditional",
    "甲": "ideographTraditional",
    "①": "decimalEnclosedCircle",
    "ア": "aiueoFullWidth",
}


def value(element: Element | None, name: str) -> str:
    """An attribute by its local name: each of OpenDocument's many namespaces has its own."""
    attributes = () if element is None else element.attrib.items()
    return next((text for key, text in attributes if key.endswith("}" + name)), "")


def read_text(package: Package) -> Iterator[Item]:
    root = package.xml(CONTENT)
    reader = TextReader(package, root)
    if root.find(".//{*}changed-region") is not None:
        yield Caveat("The document has tracked changes; it is shown as if they were all accepted.")
    yield from reader.margins(Aside.HEADER)
    yield from reader.blocks(find(root, "body", "text"))
    yield from reader.margins(Aside.FOOTER)


def read_slides(package: Package, selection: Selection) -> Iterator[Item]:
    root = package.xml(CONTENT)
    reader = TextReader(package, root)
    show = find(root, "body", "presentation")
    pages = children(show, "page")
    footers = {value(footer, "name"): footer.text or "" for footer in children(show, "footer-decl")}
    hidden = {
        value(style, "name")
        for style in children(find(root, "automatic-styles"), "style")
        if value(find(style, "drawing-page-properties"), "visibility") == "hidden"
    }
    for number in page_numbers(selection.pages, len(pages), Unit.SLIDE):
        page = pages[number - 1]
        yield Section(Unit.SLIDE, number, len(pages), hidden=value(page, "style-name") in hidden)
        placed, comments = [], []
        for shape in page:
            if local(shape) == "annotation":
                comments += reader.comment(shape)
            elif local(shape) == "notes" or value(shape, "class") == "page-number":
                continue
            elif value(shape, "class") != "title":
                placed.append((_box(shape), list(reader.shape(shape))))
            elif title := flatten(list(reader.shape(shape))):
                yield Heading(3, title)
        for blocks in in_reading_order([entry for entry in placed if entry[1]]):
            yield from blocks
        if footer := footers.get(value(page, "use-footer-name"), "").strip():
            yield Note(Aside.FOOTER, footer)
        for frame in children(find(page, "notes"), "frame"):
            if value(frame, "class") in ("notes", "") and (text := flatten(list(reader.shape(frame)))):
                yield Note(Aside.SPEAKER_NOTES, text)
        yield from comments


def _box(shape: Element) -> Box:
    placed = next((element for element in shape.iter() if value(element, "width")), shape)

    def length(name: str) -> float:
        match = re.fullmatch(r"(-?\d*\.?\d+)(\w\w)", value(placed, name))
        return float(match[1]) * _POINTS.get(match[2], 1) if match else 0

    return Box(length("x"), length("y"), length("x") + length("width"), length("y") + length("height"))


def _rows(table: Element) -> Iterator[Element]:
    for child in table:
        if local(child) == "table-row":
            yield child
        elif local(child) in _ROW_GROUPS:
            yield from _rows(child)


class TextReader:
    def __init__(self, package: Package, content: Element | None = None) -> None:
        self._package = package
        self._content = content
        self._counts: dict[str, list[int]] = {}

    @cached_property
    def _styles(self) -> list[Element]:
        return [self._package.xml("styles.xml")] if "styles.xml" in self._package else []

    @cached_property
    def _list_styles(self) -> dict[str, dict[int, Element]]:
        roots = [*self._styles, *children(self._content, "automatic-styles")]
        return {
            value(style, "name"): {integer(value(level, "level")) - 1: level for level in style}
            for root in roots
            for style in root.iter("{*}list-style")
        }

    def margins(self, kind: Aside) -> Iterator[Note]:
        texts = (
            flatten(list(self.blocks(margin)))
            for root in self._styles
            for page in root.iter("{*}master-page")
            for margin in page
            if local(margin).startswith(kind) and value(margin, "display") != "false"
        )
        return (Note(kind, text) for text in dict.fromkeys(texts) if text)

    def blocks(self, parent: Iterable[Element] | None) -> Iterator[Block]:
        for child in () if parent is None else parent:
            name = local(child)
            if name in ("p", "h"):
                asides: list[Block] = []
                if text := self._inline(child, asides).strip():
                    yield (
                        Heading(integer(value(child, "outline-level"), 1), text)
                        if name == "h"
                        else Paragraph(text)
                    )
                yield from asides
            elif name == "list":
                style = value(child, "style-name")
                if not (value(child, "continue-numbering") == "true" or value(child, "continue-list")):
                    self._counts[style] = []
                yield from self._list(child, style, 0)
            elif name == "table":
                yield from self._table(child)
            elif name == "annotation":
                yield from self.comment(child)
            elif str(child.tag).startswith(_DRAWING):
                yield from self.floating(child)
            elif name not in _UNSEEN and not name.endswith("-source") and value(child, "display") != "none":
                yield from self.blocks(child)

    def comment(self, annotation: Element) -> list[Block]:
        text = flatten(list(self.blocks(annotation)))
        return [Note(Aside.COMMENT, text, annotation.findtext("{*}creator") or "")] if text else []

    def shape(self, shape: Element) -> Iterator[Block]:
        """What a frame, a group or a drawn shape holds."""
        for child in shape:
            if local(child) == "object":
                yield from self._chart(posixpath.normpath(posixpath.join(value(child, "href"), CONTENT)))
            elif str(child.tag).startswith(_DRAWING):
                yield from self.shape(child)
        if find(shape, "image") is not None and (
            text := shape.findtext("{*}desc") or shape.findtext("{*}title")
        ):
            yield Note(Aside.PICTURE, text.strip())
        own = [child for child in shape if local(child) in ("p", "h", "list", "table", "section")]
        yield from self.blocks(own)

    def floating(self, shape: Element) -> Iterator[Block]:
        """A shape beside running text or over a sheet, where its own text is a text box."""
        blocks = list(self.shape(shape))
        if blocks and isinstance(blocks[0], Note) and blocks[0].kind is Aside.CHART:
            yield from blocks
            return
        notes: list[Block] = []
        if text := cell_text(blocks, notes):
            yield Note(Aside.TEXT_BOX, text)
        yield from notes

    def _chart(self, part: str) -> Iterator[Block]:
        chart = find(self._package.xml(part), "body", "chart", "chart") if part in self._package else None
        if chart is not None:
            titles = [flatten(list(self.blocks(title))) for title in chart.iter("{*}title")]
            yield Note(Aside.CHART, "; ".join(filter(None, titles)) or "untitled")
            for table in children(chart, "table"):
                yield from (block for block in self._table(table) if not isinstance(block, Note))

    def _list(self, element: Element, style: str, depth: int) -> Iterator[Block]:
        for item in element:
            marked = local(item) != "list-item"
            for child in item:
                if local(child) == "list":
                    yield from self._list(child, value(child, "style-name") or style, depth + 1)
                    continue
                marker = "" if marked else self._marker(style, depth, value(item, "start-value"))
                marked = True
                for block in self.blocks([child]):
                    if isinstance(block, Paragraph) and marker:
                        yield ListItem(depth, marker, block.text)
                    elif isinstance(block, Heading) and marker not in ("", BULLET):
                        yield Heading(block.level, f"{marker} {block.text}")
                    else:
                        yield block

    def _marker(self, style: str, depth: int, restart: str) -> str:
        levels = self._list_styles.get(style, {})
        level = levels.get(depth)
        if level is None or local(level) != "list-level-style-number":
            return BULLET
        counts = self._counts.setdefault(style, [])
        del counts[depth + 1 :]
        if len(counts) > depth:
            counts[depth] += 1
        while len(counts) <= depth:
            counts.append(integer(value(levels.get(len(counts)), "start-value"), 1))
        counts[depth] = integer(restart, counts[depth])
        shown = range(max(0, depth + 1 - integer(value(level, "display-levels"), 1)), depth + 1)
        numbers = (
            numeral(counts[index], _NUMBER_STYLES.get(value(levels.get(index), "num-format")[:1], "decimal"))
            for index in shown
        )
        return (value(level, "num-prefix") + ".".join(numbers) + value(level, "num-suffix")).strip()

    def _table(self, table: Element) -> Iterator[Block]:
        rows, notes = [], list[Block]()
        for row in _rows(table):
            cells: list[str] = []
            for cell in row.iterchildren("{*}table-cell", "{*}covered-table-cell"):
                text = cell_text(list(self.blocks(cell)), notes) if local(cell) == "table-cell" else ""
                cells += [text] * min(
                    integer(value(cell, "number-columns-repeated"), 1), MAX_SPAN - len(cells)
                )
            rows.append(cells)
        yield from table_of(rows)
        yield from notes

    def _inline(self, parent: Element, asides: list[Block]) -> str:
        text = _collapsed(parent.text)
        for node in parent:
            name = local(node)
            if name == "s":
                text += " " * min(integer(value(node, "c"), 1), MAX_SPAN)
            elif name in ("tab", "line-break"):
                text += "\t" if name == "tab" else "\n"
            elif name == "annotation":
                asides += self.comment(node)
            elif name == "note":
                label = node.findtext("{*}note-citation") or ""
                kind = Aside.ENDNOTE if value(node, "note-class") == "endnote" else Aside.FOOTNOTE
                asides.append(Note(kind, flatten(list(self.blocks(find(node, "note-body")))), label))
                text += f"[^{label}]"
            elif str(node.tag).startswith(_DRAWING):
                asides += self.floating(node)
            elif name and name not in _UNSEEN:
                inner = self._inline(node, asides)
                text += inner
                if name == "a":
                    asides += drawing.link(inner, value(node, "href"))
            text += _collapsed(node.tail)
        return text


def _collapsed(text: str | None) -> str:
    return re.sub("[ \t\r\n]+", " ", text) if text else ""
