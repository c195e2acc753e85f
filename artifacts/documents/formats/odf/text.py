"""Reads an odt, and the text inside an ods or odp. OpenDocument marks up text alike in all three."""

import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property

from artifacts.documents.content.blocks import (
    MAX_SPAN,
    Aside,
    Block,
    Caveat,
    Item,
    Note,
    Paragraph,
    cell_text,
    flatten,
    table_of,
)
from artifacts.documents.content.selection import Selection
from artifacts.documents.content.unseen import TRACKED_CHANGES, with_unknown_named
from artifacts.documents.formats.odf.controls import controls
from artifacts.documents.formats.odf.formulas import formula_text
from artifacts.documents.formats.odf.lines import DRAWING, UNSEEN, LineReader, is_hidden
from artifacts.documents.formats.odf.lists import Count, Lists, depth_of
from artifacts.documents.formats.odf.styles import Styles, value
from artifacts.documents.formats.source import Source
from artifacts.documents.package.elements import Element, children, find, integer, local
from artifacts.documents.package.parts import Package

CONTENT = "content.xml"

_UNREAD = {"object-ole": "another file embedded in it", "plugin": "a video or a sound"}
_ROW_GROUPS = ("table-header-rows", "table-rows", "table-row-group")


def read(source: Source, selection: Selection) -> Iterator[Item]:
    root = source.package.xml(CONTENT)
    reader, body = TextReader(source.package, root), find(root, "body", "text")
    if root.find(".//{*}changed-region") is not None:
        yield Caveat(TRACKED_CHANGES)
    pages = reader.styles.pages_in_use(body)
    for blocks in (
        reader.margins(pages, Aside.HEADER),
        reader.blocks(body),
        reader.margins(pages, Aside.FOOTER),
    ):
        yield from with_unknown_named(reader.with_caveats(blocks))


def _rows(table: Element) -> Iterator[Element]:
    for child in table:
        if local(child) == "table-row":
            yield child
        elif local(child) in _ROW_GROUPS:
            yield from _rows(child)


class TextReader(LineReader):
    def __init__(self, package: Package, content: Element | None = None) -> None:
        self._package, self._content = package, content
        super().__init__(Styles(package, content))
        self._lists = Lists(self.styles)

    def margins(self, pages: list[Element], kind: Aside) -> Iterator[Note]:
        texts = (
            flatten(list(self.blocks(margin)))
            for page in pages
            for margin in page
            if local(margin).startswith(kind) and value(margin, "display") != "false"
        )
        return (Note(kind, text) for text in dict.fromkeys(texts) if text)

    def blocks(self, parent: Iterable[Element] | None) -> Iterator[Block]:
        for child in () if parent is None else parent:
            name = local(child)
            if name in ("p", "h"):
                yield from self._paragraph(child, self._lists.heading_number(child) if name == "h" else "")
            elif name == "list":
                yield from self._list(child, self._lists.count(child), 0)
            elif name == "numbered-paragraph":
                yield from self._item(child, self._lists.count(child), depth_of(value(child, "level")))
            elif name == "table":
                yield from self._table(child)
            elif name == "annotation":
                yield from self.comment(child)
            elif str(child.tag).startswith(DRAWING):
                yield from self.floating(child)
            elif is_hidden(child):
                self._leave_out("".join(child.itertext()))
            elif name and name not in UNSEEN and not name.endswith("-source"):
                yield from self.blocks(child)

    def comment(self, annotation: Element) -> list[Block]:
        text = flatten(list(self.blocks(annotation)))
        return [Note(Aside.COMMENT, text, annotation.findtext("{*}creator") or "")] if text else []

    def shape(self, shape: Element) -> Iterator[Block]:
        """What a frame, a group or a drawn shape holds."""
        if is_hidden(shape):
            self._leave_out("".join(shape.itertext()))
            return
        if text := self._control(shape):
            yield Paragraph(text)
        for child in shape:
            if local(child) == "object":
                yield from self._object(child)
            elif local(child) in _UNREAD:
                self._caveats[f"The document has {_UNREAD[local(child)]}, which is not read."] = None
            elif str(child.tag).startswith(DRAWING):
                yield from self.shape(child)
        if find(shape, "image") is not None and (
            text := shape.findtext("{*}desc") or shape.findtext("{*}title") or ""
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
            yield Note(Aside.FORM_FIELD if local(shape) == "control" else Aside.TEXT_BOX, text)
        yield from notes

    @cached_property
    def _controls(self) -> dict[str, str]:
        forms = () if self._content is None else self._content.iter("{*}forms")
        return {name: text for each in forms for name, (_, text) in controls(each)}

    def _control(self, shape: Element) -> str:
        return self._controls.get(value(shape, "control"), "") if local(shape) == "control" else ""

    def _embedded(self, reference: Element | None) -> Element | None:
        part = posixpath.normpath(posixpath.join(value(reference, "href"), CONTENT))
        return (
            self._package.xml(part) if part != CONTENT and part in self._package else find(reference, "math")
        )

    def _object(self, reference: Element) -> Iterator[Block]:
        root = self._embedded(reference)
        if (chart := find(root, "body", "chart", "chart")) is not None:
            titles = [flatten(list(self.blocks(title))) for title in chart.iter("{*}title", "{*}subtitle")]
            yield Note(Aside.CHART, "; ".join(filter(None, titles)) or "untitled")
            for table in children(chart, "table"):
                yield from (block for block in self._table(table) if not isinstance(block, Note))
        elif root is not None and local(root) == "math":
            yield Paragraph(formula_text(root))
        else:
            self._caveats[f"The document has {_UNREAD['object-ole']}, which is not read."] = None

    def _list(self, element: Element, count: Count, depth: int) -> Iterator[Block]:
        for item in element:
            yield from self._item(item, count, depth)

    def _item(self, item: Element, count: Count, depth: int) -> Iterator[Block]:
        """Its number goes to its first paragraph, unless a list comes before that."""
        is_marked = local(item) == "list-header"
        for child in item:
            if local(child) == "list":
                yield from self._list(child, self._lists.count(child, count), depth + 1)
            elif local(child) in ("p", "h"):
                marker = "" if is_marked else count.marker(depth, value(item, "start-value"))
                is_marked = True
                yield from self._paragraph(child, marker, depth)
            else:
                yield from self.blocks([child])

    def _table(self, table: Element) -> Iterator[Block]:
        rows, notes = [], list[Block]()
        for row in _rows(table):
            cells: list[str] = []
            for cell in row.iterchildren("{*}table-cell", "{*}covered-table-cell"):
                text = cell_text(list(self.blocks(cell)), notes) if local(cell) == "table-cell" else ""
                cells += [text] * min(
                    integer(value(cell, "number-columns-repeated"), 1), MAX_SPAN - len(cells)
                )
            repeats = min(integer(value(row, "number-rows-repeated"), 1), MAX_SPAN // max(len(cells), 1))
            rows += [cells] * max(repeats, 1)
        yield from table_of(rows)
        yield from notes

    def _in_line(self, shape: Element) -> str:
        """A formula or a form control that stands among the words."""
        if value(shape, "anchor-type") != "as-char":
            return ""
        root = None if (reference := find(shape, "object")) is None else self._embedded(reference)
        return formula_text(root) if root is not None and local(root) == "math" else self._control(shape)
