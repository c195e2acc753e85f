"""A docx as it looks with all changes accepted: the body in order, each aside after its anchor."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from artifacts.documents.content.addresses import Numbering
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
from artifacts.documents.content.selection import Selection
from artifacts.documents.content.text_map import Passage, Piece, TextMap, numbered
from artifacts.documents.formats.ooxml import drawing
from artifacts.documents.formats.ooxml.alternates import descendants
from artifacts.documents.formats.ooxml.equations import equation
from artifacts.documents.formats.source import Source
from artifacts.documents.formats.word import runs
from artifacts.documents.formats.word.styles import Styles
from artifacts.documents.package.elements import Element, attribute, children, find, integer, local
from artifacts.documents.package.parts import Package

# Properties, deleted text, the readings above ruby text, the code of fields, and copies for old programs.
_UNSEEN = frozenset(
    {"pPr", "rPr", "sdtPr", "del", "moveFrom", "rt", "rubyPr", "instrText", "delText", "Fallback"}
)
_WRAPPERS = frozenset(
    {"sdt", "sdtContent", "customXml", "ins", "moveTo", "smartTag", "AlternateContent", "Choice"}
)
_REFERENCES = {
    "footnoteReference": Aside.FOOTNOTE,
    "endnoteReference": Aside.ENDNOTE,
    "commentReference": Aside.COMMENT,
}


def read(source: Source, selection: Selection) -> Iterator[Item]:
    root = source.package.tree(source.package.main)
    if next(descendants(root, "ins", "del", "moveTo"), None) is not None:
        yield Caveat("The document has tracked changes; it is shown as if they were all accepted.")
    if next(descendants(root, "altChunk", "OLEObject"), None) is not None:
        yield Caveat("The document has other files embedded in it, which are not read.")
    reader = _Reader(source.package)
    for block in reader.document(root):
        yield block
        yield from reader.passages
        reader.passages.clear()
    yield from reader.passages


def _unwrapped(parent: Element | None) -> Iterator[Element]:
    """The children of a body, table or row, whether or not a content control surrounds them."""
    for child in () if parent is None else parent:
        if local(child) in _WRAPPERS:
            yield from _unwrapped(child)
        else:
            yield child


def _is_merged_upward(cell: Element) -> bool:
    """A text written in such a cell would not show."""
    merge = find(cell, "tcPr", "vMerge")
    return merge is not None and attribute(merge) != "restart"


class _Story(NamedTuple):
    """The body, or a header or note. Its pictures, charts and text boxes are counted through all of it."""

    part: str
    objects: Numbering


class _Line:
    """A paragraph being read: its text so far, and what is anchored in it."""

    def __init__(self, story: _Story, remarks: Numbering) -> None:
        self.story, self.remarks = story, remarks
        self.pieces: list[Piece] = []
        self.hidden: list[Piece] = []
        self.asides: list[Block] = []
        self.struck: set[int] = set()


class _Reader:
    """Blocks are flattened into cells and notes as they are read, so their `passages` are gathered beside them."""

    def __init__(self, package: Package) -> None:
        self.passages: list[Passage] = []
        self._package = package
        self._styles = Styles(package)
        self._body = _Story(package.main, Numbering())
        # One entry for each open field: whether its code, rather than its result, is being read.
        self._fields: list[bool] = []
        self._notes = {
            (kind, attribute(note, "id")): (part, note)
            for kind in _REFERENCES.values()
            for part in package.related(package.main, f"{kind}s")
            for note in children(package.tree(part), kind)
        }

    def document(self, root: Element) -> Iterator[Block]:
        yield from self._margins(root, Aside.HEADER)
        yield from self._blocks(self._body, find(root, "body"), "")
        unanchored = _Line(self._body, Numbering())
        for kind, note_id in list(self._notes):
            if kind is Aside.COMMENT:
                self._refer(unanchored, kind, note_id)
        yield from unanchored.asides
        yield from self._margins(root, Aside.FOOTER)

    def _margins(self, root: Element, kind: Aside) -> Iterator[Note]:
        """Each distinct header or footer once, however many sections repeat it. Empty ones are counted last."""
        references = descendants(root, f"{kind}Reference")
        parts = dict.fromkeys(self._package.target(self._package.main, entry) for entry in references)
        roots = {part: self._package.tree(part) for part in parts if part in self._package}
        texts = {""}
        for part in sorted(
            roots, key=lambda part: next(descendants(roots[part], "t", "textpath", "docPr"), None) is None
        ):
            at = self._body.objects.next(kind)
            if (text := self._flat(_Story(part, Numbering(at)), roots[part], at)) not in texts:
                texts.add(text)
                yield Note(kind, text, at=at)

    def _blocks(self, story: _Story, parent: Element | None, at: str) -> Iterator[Block]:
        numbering = Numbering(at)
        for child in _unwrapped(parent):
            if local(child) == "p":
                yield from self._paragraph(story, child, numbering.next("p"))
            elif local(child) == "tbl":
                yield from self._table(story, child, numbering.next("t"))

    def _flat(self, story: _Story, parent: Element, at: str) -> str:
        outer, self._fields = self._fields, []
        text = flatten(list(self._blocks(story, parent, at)))
        self._fields = outer
        return text

    def _paragraph(self, story: _Story, paragraph: Element, at: str) -> Iterator[Block]:
        line = _Line(story, Numbering(at))
        self._inline(line, paragraph)
        passage = Passage(at, TextMap(line.pieces or [runs.vacancy(paragraph)]))
        self.passages.append(passage)
        if line.hidden:
            self.passages.append(Passage("", TextMap(line.hidden)))
        text = passage.map.text.strip()
        properties = find(paragraph, "pPr")
        # An empty paragraph takes a number too, unless it was deleted.
        listed = (
            self._styles.list_marker(properties) if text or find(properties, "rPr", "del") is None else None
        )
        if text and listed and listed[1] != BULLET:
            passage.map = TextMap(numbered(listed[1], line.pieces))
        if text and (level := self._styles.heading_level(properties)):
            yield Heading(level, passage.map.text.strip(), at=at)
        elif text:
            yield ListItem(*listed, text, at=at) if listed else Paragraph(text, at=at)
        if line.struck:
            pieces = ((piece.text, index in line.struck) for index, piece in enumerate(line.pieces))
            yield from line.remarks.give(struck_out(pieces))
        yield from line.asides

    def _table(self, story: _Story, table: Element, at: str) -> Iterator[Block]:
        rows: list[list[str]] = []
        notes: list[Block] = []
        for row in (child for child in _unwrapped(table) if local(child) == "tr"):
            cells = [""] * min(integer(attribute(find(row, "trPr", "gridBefore"))), MAX_SPAN)
            rows.append(cells)
            for cell in _unwrapped(row) if find(row, "trPr", "del") is None else ():
                if local(cell) == "tc":
                    blocks = self._blocks(story, cell, f"{at}.r{len(rows)}.c{len(cells) + 1}")
                    known = len(self.passages)
                    cells.append(cell_text(list(blocks), notes))
                    if not cells[-1] and _is_merged_upward(cell):
                        del self.passages[known:]
                    cells += [""] * (min(integer(attribute(find(cell, "tcPr", "gridSpan"))), MAX_SPAN) - 1)
        yield from table_of(rows, at)
        yield from notes

    def _inline(self, line: _Line, parent: Element) -> None:
        for node in parent:
            name = local(node)
            if name == "r":
                self._run(line, node)
            elif name in _UNSEEN:
                continue
            elif name == "t" or name in runs.CHARACTERS:
                (line.hidden if any(self._fields) else line.pieces).append(runs.text(node, name))
            elif name == "fldChar":
                self._field_edge(line, node)
            elif name in _REFERENCES:
                self._refer(line, _REFERENCES[name], attribute(node, "id"))
            else:
                self._object(line, node, name)

    def _run(self, line: _Line, run: Element) -> None:
        properties = find(run, "rPr")
        looks = {local(look): look for look in (() if properties is None else properties)}
        if runs.is_on(looks.get("vanish")):
            line.hidden += (runs.text(node, "t") for node in children(run, "t"))
            if (edge := find(run, "fldChar")) is not None:
                self._field_edge(line, edge)
            return
        start = len(line.pieces)
        self._inline(line, run)
        own = range(start, len(line.pieces))
        if runs.is_on(looks.get("strike")) or runs.is_on(looks.get("dstrike")):
            line.struck.update(own)
        if start and attribute(looks.get("vertAlign")) == "superscript":
            for index in own:
                line.pieces[index] = runs.superscript(line.pieces[index], after=line.pieces[index - 1])

    def _object(self, line: _Line, node: Element, name: str) -> None:
        part, objects = line.story.part, line.story.objects
        if name == "txbxContent":
            if text := self._flat(line.story, node, at := objects.next(Aside.TEXT_BOX)):
                line.asides.append(Note(Aside.TEXT_BOX, text, at=at))
        elif name == "textpath" and node.get("string"):
            word_art = Passage(objects.next(Aside.TEXT_BOX), drawing.in_attribute(node, "string"))
            self._anchor(line, [Note(Aside.TEXT_BOX, word_art.map.text, at=word_art.at), word_art])
        elif name == "docPr":
            is_picture = node.find("../{*}graphic/{*}graphicData/{*}pic") is not None
            if is_picture or node.get("descr") or node.get("title"):
                self._anchor(
                    line, drawing.description(node, objects.next("picture" if is_picture else "drawing"))
                )
        elif name in ("chart", "relIds"):
            self._anchor(line, drawing.graphic(self._package, part, node, objects))
        elif name == "oMath":
            line.pieces.append(equation(node))
        elif name in ("sym", "symEx"):
            line.pieces.append(runs.symbol(node))
        else:
            start = len(line.pieces)
            self._inline(line, node)
            if name == "hyperlink":
                label = "".join(piece.text for piece in line.pieces[start:])
                line.asides += line.remarks.give(drawing.link(label, self._package.target(part, node)))

    def _anchor(self, line: _Line, items: Iterable[Item]) -> None:
        for item in items:
            if isinstance(item, Passage):
                self.passages.append(item)
            elif not isinstance(item, Caveat):
                line.asides.append(item)

    def _field_edge(self, line: _Line, edge: Element) -> None:
        kind = attribute(edge, "fldCharType")
        if kind == "begin":
            self._fields.append(True)
            line.pieces += runs.form_field(edge)
        elif self._fields and kind == "separate":
            self._fields[-1] = False
        elif self._fields and kind == "end":
            self._fields.pop()

    def _refer(self, line: _Line, kind: Aside, note_id: str) -> None:
        if (kind, note_id) not in self._notes:
            return
        part, note = self._notes.pop((kind, note_id))
        at = self._body.objects.next(kind)
        label = attribute(note, "author")
        if kind is not Aside.COMMENT:
            label = ("e" if kind is Aside.ENDNOTE else "") + at.removeprefix(kind)
            line.pieces.append(Piece(f"[^{label}]", kind="the mark of a note"))
        if text := self._flat(_Story(part, Numbering(at)), note, at):
            line.asides.append(Note(kind, text, label, at=at))
