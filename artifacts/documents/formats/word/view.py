"""Reads a docx as it looks with all changes accepted: the body in order, each aside after its anchor."""

from collections.abc import Iterator
from dataclasses import dataclass, field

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
from artifacts.documents.formats.ooxml import drawing, equations
from artifacts.documents.formats.word.styles import Styles
from artifacts.documents.package.elements import Element, attribute, children, find, integer, local
from artifacts.documents.package.parts import Package

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Properties, deleted text, the readings above ruby text, and the code of fields.
_UNSEEN = frozenset({"pPr", "rPr", "sdtPr", "del", "moveFrom", "rt", "rubyPr", "instrText", "delText"})
_WRAPPERS = frozenset({"sdt", "sdtContent", "customXml", "ins", "moveTo", "smartTag"})
_REFERENCES = {
    "footnoteReference": Aside.FOOTNOTE,
    "endnoteReference": Aside.ENDNOTE,
    "commentReference": Aside.COMMENT,
}
# Forms mark their answers with these, and they mean nothing outside their own font.
_SYMBOLS = {
    "Wingdings": {0xFE: "☑", 0xFD: "☒", 0xFC: "✓", 0xFB: "✗", 0xA8: "☐", 0x6F: "☐", 0x6E: "■", 0xE0: "→"},
    "Wingdings 2": {0x52: "☑", 0x53: "☒", 0x54: "☒", 0x50: "✓", 0x4F: "✗", 0xA3: "☐", 0xA2: "■"},
    "Symbol": {0xB1: "±", 0xB4: "×", 0xA3: "≤", 0xB3: "≥", 0xB0: "°", 0x6D: "μ", 0xAE: "→", 0xB7: "•"},
}


def read(package: Package) -> Iterator[Item]:
    root = package.xml(package.main)
    reader = _Reader(package)
    if next(root.iter("{*}ins", "{*}del", "{*}moveTo"), None) is not None:
        yield Caveat("The document has tracked changes; it is shown as if they were all accepted.")
    if next(root.iter("{*}altChunk", "{*}OLEObject"), None) is not None:
        yield Caveat("The document has other files embedded in it, which are not read.")
    yield from reader.margins(root, Aside.HEADER)
    yield from reader.blocks(package.main, find(root, "body"))
    yield from reader.unanchored_comments()
    yield from reader.margins(root, Aside.FOOTER)


def _unwrapped(parent: Element | None) -> Iterator[Element]:
    """The children of a body, table or row, whether or not a content control surrounds them."""
    for child in () if parent is None else parent:
        if local(child) in _WRAPPERS:
            yield from _unwrapped(child)
        else:
            yield child


def _is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch) not in ("0", "false", "off")


@dataclass
class _Line:
    """A paragraph being read: its text so far, and what is anchored in it."""

    part: str
    pieces: list[str] = field(default_factory=list)
    asides: list[Block] = field(default_factory=list)
    struck: set[int] = field(default_factory=set)


class _Reader:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._styles = Styles(package)
        self._counts = dict.fromkeys(_REFERENCES.values(), 0)
        # One entry for each open field: whether its code, rather than its result, is being read.
        self._fields: list[bool] = []
        self._notes = {
            (kind, attribute(note, "id")): (part, note)
            for kind in _REFERENCES.values()
            for part in package.related(package.main, f"{kind}s")
            for note in children(package.xml(part), kind)
        }

    def margins(self, root: Element, kind: Aside) -> Iterator[Note]:
        """Each distinct header or footer once, however many sections repeat it."""
        references = root.iter(f"{{*}}{kind}Reference")
        parts = dict.fromkeys(self._package.target(self._package.main, entry) for entry in references)
        texts = (self._flat(part, self._package.xml(part)) for part in parts if part in self._package)
        return (Note(kind, text) for text in dict.fromkeys(texts) if text)

    def unanchored_comments(self) -> Iterator[Block]:
        for kind, note_id in list(self._notes):
            if kind is Aside.COMMENT:
                line = _Line(self._package.main)
                self._refer(line, kind, note_id)
                yield from line.asides

    def blocks(self, part: str, parent: Element | None) -> Iterator[Block]:
        for child in _unwrapped(parent):
            if local(child) == "p":
                yield from self._paragraph(part, child)
            elif local(child) == "tbl":
                yield from self._table(part, child)

    def _flat(self, part: str, parent: Element) -> str:
        outer, self._fields = self._fields, []
        text = flatten(list(self.blocks(part, parent)))
        self._fields = outer
        return text

    def _paragraph(self, part: str, paragraph: Element) -> Iterator[Block]:
        line = _Line(part)
        self._inline(line, paragraph)
        text = "".join(line.pieces).strip()
        properties = find(paragraph, "pPr")
        if text or find(properties, "rPr", "del") is None:
            listed = self._styles.list_marker(properties)
            if text and (level := self._styles.heading_level(properties)):
                yield Heading(level, f"{listed[1]} {text}" if listed and listed[1] != BULLET else text)
            elif text:
                yield ListItem(*listed, text) if listed else Paragraph(text)
        if line.struck:
            yield from struck_out((piece, index in line.struck) for index, piece in enumerate(line.pieces))
        yield from line.asides

    def _table(self, part: str, table: Element) -> Iterator[Block]:
        rows: list[list[str]] = []
        notes: list[Block] = []
        for row in _unwrapped(table):
            if local(row) != "tr" or find(row, "trPr", "del") is not None:
                continue
            cells = [""] * min(integer(attribute(find(row, "trPr", "gridBefore"))), MAX_SPAN)
            for cell in _unwrapped(row):
                if local(cell) == "tc":
                    cells.append(cell_text(list(self.blocks(part, cell)), notes))
                    cells += [""] * (min(integer(attribute(find(cell, "tcPr", "gridSpan"))), MAX_SPAN) - 1)
            rows.append(cells)
        yield from table_of(rows)
        yield from notes

    def _inline(self, line: _Line, parent: Element) -> None:
        for node in parent:
            name = local(node)
            if name == "r":
                self._run(line, node)
            elif name == "fldChar":
                self._field_edge(line, node)
            elif name in _UNSEEN:
                continue
            elif name == "t" or name in _CHARACTERS:
                if not any(self._fields):
                    line.pieces.append(_CHARACTERS.get(name) or node.text or "")
            elif name in _REFERENCES:
                self._refer(line, _REFERENCES[name], attribute(node, "id"))
            else:
                self._object(line, node, name)

    def _run(self, line: _Line, run: Element) -> None:
        properties = find(run, "rPr")
        looks = {local(look): look for look in (() if properties is None else properties)}
        if _is_on(looks.get("vanish")):
            if (edge := find(run, "fldChar")) is not None:
                self._field_edge(line, edge)
            return
        start = len(line.pieces)
        self._inline(line, run)
        own = range(start, len(line.pieces))
        if _is_on(looks.get("strike")) or _is_on(looks.get("dstrike")):
            line.struck.update(own)
        if start and attribute(looks.get("vertAlign")) == "superscript":
            for index in own:
                if not line.pieces[index].startswith("[^"):
                    line.pieces[index] = raised(line.pieces[index], after=line.pieces[index - 1])

    def _object(self, line: _Line, node: Element, name: str) -> None:
        if name == "txbxContent":
            if text := self._flat(line.part, node):
                line.asides.append(Note(Aside.TEXT_BOX, text))
        elif name == "textpath" and node.get("string"):
            line.asides.append(Note(Aside.TEXT_BOX, node.get("string", "")))
        elif name == "docPr":
            line.asides += drawing.description(node)
        elif name in ("chart", "relIds"):
            line.asides += drawing.graphic(self._package, line.part, node)
        elif name == "oMath":
            line.pieces.append(equations.linear(node))
        elif name == "sym":
            code = int(attribute(node, "char", "0"), 16) & 0xFF
            line.pieces.append(_SYMBOLS.get(attribute(node, "font"), {}).get(code, "\ufffd"))
        elif name == "symEx":
            line.pieces.append(chr(int(attribute(node, "char", "FFFD"), 16)))
        else:
            start = len(line.pieces)
            self._inline(line, node)
            if name == "hyperlink":
                label = "".join(line.pieces[start:])
                line.asides += drawing.link(label, self._package.target(line.part, node))

    def _field_edge(self, line: _Line, edge: Element) -> None:
        kind = attribute(edge, "fldCharType")
        if kind == "begin":
            self._fields.append(True)
            if (box := find(edge, "ffData", "checkBox")) is not None:
                state = find(box, "checked")
                line.pieces.append("☒" if _is_on(find(box, "default") if state is None else state) else "☐")
            choices = children(find(edge, "ffData", "ddList"), "listEntry")
            chosen = integer(attribute(find(edge, "ffData", "ddList", "result")))
            line.pieces += map(attribute, choices[chosen : chosen + 1])
        elif self._fields and kind == "separate":
            self._fields[-1] = False
        elif self._fields and kind == "end":
            self._fields.pop()

    def _refer(self, line: _Line, kind: Aside, note_id: str) -> None:
        if (kind, note_id) not in self._notes:
            return
        part, note = self._notes.pop((kind, note_id))
        self._counts[kind] += 1
        label = attribute(note, "author")
        if kind is not Aside.COMMENT:
            label = f"{'e' if kind is Aside.ENDNOTE else ''}{self._counts[kind]}"
            line.pieces.append(f"[^{label}]")
        if text := self._flat(part, note):
            line.asides.append(Note(kind, text, label))
