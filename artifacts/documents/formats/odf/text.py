"""Reads an odt, and the text inside an ods or odp. OpenDocument marks up text alike in all three."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from artifacts.documents.content.blocks import (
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
    cell_text,
    flatten,
    struck_out,
    table_of,
)
from artifacts.documents.content.numerals import raised
from artifacts.documents.content.selection import Selection
from artifacts.documents.formats.odf.styles import Styles, value
from artifacts.documents.formats.ooxml import drawing
from artifacts.documents.formats.source import Source
from artifacts.documents.package.elements import Element, children, find, integer, local
from artifacts.documents.package.parts import Package

CONTENT = "content.xml"

_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_UNSEEN = frozenset(
    {"tracked-changes", "ruby-text", "note-citation", "number", "forms", "notes", "binary-data"}
)
_ROW_GROUPS = ("table-header-rows", "table-rows", "table-row-group")


def read(source: Source, selection: Selection) -> Iterator[Item]:
    root = source.package.xml(CONTENT)
    reader = TextReader(source.package, root)
    if root.find(".//{*}changed-region") is not None:
        yield Caveat("The document has tracked changes; it is shown as if they were all accepted.")
    yield from reader.margins(Aside.HEADER)
    yield from reader.blocks(find(root, "body", "text"))
    yield from reader.margins(Aside.FOOTER)


def _rows(table: Element) -> Iterator[Element]:
    for child in table:
        if local(child) == "table-row":
            yield child
        elif local(child) in _ROW_GROUPS:
            yield from _rows(child)


class TextReader:
    def __init__(self, package: Package, content: Element | None = None) -> None:
        self._package = package
        self._styles = Styles(package, content)

    def margins(self, kind: Aside) -> Iterator[Note]:
        texts = (
            flatten(list(self.blocks(margin)))
            for page in self._styles.all("master-page")
            for margin in page
            if local(margin).startswith(kind) and value(margin, "display") != "false"
        )
        return (Note(kind, text) for text in dict.fromkeys(texts) if text)

    def blocks(self, parent: Iterable[Element] | None) -> Iterator[Block]:
        for child in () if parent is None else parent:
            name = local(child)
            if name in ("p", "h"):
                asides: list[Block] = []
                if text := self._styled(child, asides).strip():
                    yield (
                        Heading(integer(value(child, "outline-level"), 1), text)
                        if name == "h"
                        else Paragraph(text)
                    )
                yield from asides
            elif name == "list":
                style = value(child, "style-name")
                if not (value(child, "continue-numbering") == "true" or value(child, "continue-list")):
                    self._styles.restart(style)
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
                marker = "" if marked else self._styles.marker(style, depth, value(item, "start-value"))
                marked = True
                for block in self.blocks([child]):
                    if isinstance(block, Paragraph) and marker:
                        yield ListItem(depth, marker, block.text)
                    elif isinstance(block, Heading) and marker not in ("", BULLET):
                        yield Heading(block.level, f"{marker} {block.text}")
                    else:
                        yield block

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

    def _styled(self, element: Element, asides: list[Block]) -> str:
        text = self._inline(element, asides)
        if self._styles.struck:
            asides += struck_out([(text, value(element, "style-name") in self._styles.struck)])
        return text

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
                inner = self._styled(node, asides)
                text += (
                    raised(inner, after=text) if value(node, "style-name") in self._styles.raised else inner
                )
                if name == "a":
                    asides += drawing.link(inner, value(node, "href"))
            text += _collapsed(node.tail)
        return text


def _collapsed(text: str | None) -> str:
    return re.sub("[ \t\r\n]+", " ", text) if text else ""
