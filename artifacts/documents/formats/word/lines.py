"""Reads the inside of a Word paragraph: its runs and fields as pieces of text, and what is anchored in it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from artifacts.documents.content.addresses import Numbering
from artifacts.documents.content.blocks import Aside, Block, Caveat, Item, Note
from artifacts.documents.content.scripts import shifted
from artifacts.documents.content.text_map import Passage, Piece
from artifacts.documents.content.unseen import HIDDEN_TEXT
from artifacts.documents.formats.ooxml import drawing
from artifacts.documents.formats.ooxml.alternates import ALTERNATE, choice
from artifacts.documents.formats.ooxml.equations import LAYOUT, equation
from artifacts.documents.formats.ooxml.shape_text import SELF_FILLING
from artifacts.documents.formats.ooxml.unread import unread
from artifacts.documents.formats.word import field_codes, runs
from artifacts.documents.formats.word.cascade import Cascade, Cell
from artifacts.documents.formats.word.runs import PLAIN, Looks
from artifacts.documents.package.elements import Element, attribute, find, is_true, local
from artifacts.documents.package.parts import Package

REFERENCES = {
    "footnoteReference": Aside.FOOTNOTE,
    "endnoteReference": Aside.ENDNOTE,
    "commentReference": Aside.COMMENT,
}
# Properties, deleted text, and the readings above ruby text.
_UNSEEN = frozenset({"pPr", "rPr", "sdtPr", "sdtEndPr", "del", "moveFrom", "rt", "rubyPr", "delText"})


class Story(NamedTuple):
    """The body, or a header or note. Its pictures, charts and text boxes are counted through all of it."""

    part: str
    objects: Numbering
    cell: Cell | None = None
    is_hidden: bool = False


class Located(NamedTuple):
    """Where an address is stored. Only a paragraph that runs on into the next has several `elements`."""

    part: str
    elements: list[Element]


class Line:
    """A paragraph being read: its text so far, with the looks of each piece, and what is anchored in it."""

    def __init__(self, story: Story, at: str) -> None:
        self.story, self.at, self.remarks = story, at, Numbering(at)
        self.style = ""
        self.paragraphs: list[Element] = []
        self.pieces: list[Piece] = []
        self.looks: list[Looks] = []
        self.hidden: list[Piece] = []
        self.asides: list[Block] = []
        self.white: list[Element] = []

    def add(self, piece: Piece, looks: Looks = PLAIN) -> None:
        self.pieces.append(piece)
        self.looks.append(looks)

    def since(self, start: int) -> str:
        return "".join(piece.text for piece in self.pieces[start:])

    def shown(self) -> list[Piece]:
        if not any(looks.shift for looks in self.looks):
            return self.pieces
        pairs = list(zip(self.pieces, self.looks, strict=True))
        texts = shifted([(piece.text, looks.shift) for piece, looks in pairs])
        return [
            piece if text == piece.text else runs.shifted(piece, text, looks)
            for (piece, looks), text in zip(pairs, texts, strict=True)
        ]


class _Field:
    """One that has begun in `line`, where its first piece has the index `start`."""

    def __init__(self, edge: Element, line: Line) -> None:
        self.edge, self.line, self.start = edge, line, len(line.pieces)
        self.code: list[str] = []
        self.has_result = False


class LineReader(ABC):
    """Blocks are flattened into cells and notes as they are read, so passages and caveats are gathered beside them."""

    def __init__(self, package: Package, cascade: Cascade) -> None:
        self.package, self.cascade = package, cascade
        self.passages: list[Passage] = []
        self.caveats: list[Caveat] = []
        # A comment in a note or a text box is no part of its text, and comes after it.
        self.comments_within: list[Block] = []
        self.fields: list[_Field] = []
        self.located: dict[str, Located] = {}
        # The texts that content controls show in place of those that they store.
        self.bound: dict[Element, str] = {}

    @abstractmethod
    def blocks(self, story: Story, parent: Element | None, numbering: Numbering) -> Iterator[Block]:
        """The paragraphs and tables of `parent`."""

    @abstractmethod
    def flat(self, story: Story, parent: Element, at: str) -> str:
        """The same as one text."""

    @abstractmethod
    def refer(self, line: Line, kind: Aside, reference: Element) -> None:
        """Adds the note or comment that `reference` names."""

    def end_row(self, story: Story, row: Element, cells: list[str], at: str) -> None:  # noqa: B027
        """A view that says more of a row adds it to `cells`."""

    def warn(self, text: str) -> None:
        self.caveats.append(Caveat(text))

    def take_comments(self) -> list[Block]:
        taken, self.comments_within = self.comments_within, []
        return taken

    def locate(self, story: Story, at: str, *elements: Element) -> str:
        if not story.is_hidden:
            self.located[at] = Located(story.part, list(elements))
        return at

    def gathered(self, items: Iterable[Item]) -> list[Block]:
        """The blocks among `items`. The rest is kept."""
        blocks = []
        for item in items:
            if isinstance(item, Passage):
                self.passages.append(item)
            elif isinstance(item, Caveat):
                self.caveats.append(item)
            else:
                blocks.append(item)
        return blocks

    def inline(self, line: Line, parent: Iterable[Element], looks: Looks = PLAIN) -> None:
        for node in parent:
            name = local(node)
            if name == "r":
                self.inline(line, node, self.cascade.looks(find(node, "rPr"), line.style, line.story.cell))
            elif name in _UNSEEN:
                continue
            elif name == "t" and node in self.bound:
                self.add_text(line, runs.bound(node, self.bound[node]), looks)
            elif name == "t" or name in runs.CHARACTERS:
                self.add_text(line, runs.text(node, name, looks), looks)
            elif name in ("sym", "symEx"):
                self.add_text(line, runs.symbol(node, looks), looks)
            elif name == "fldChar":
                self._field_edge(line, node, looks)
            elif name == "instrText" and self.fields:
                self.fields[-1].code.append(node.text or "")
            elif not looks.hidden:
                self._object(line, node, name, looks)

    @property
    def in_code(self) -> bool:
        return bool(self.fields) and not all(each.has_result for each in self.fields)

    def add_text(self, line: Line, piece: Piece, looks: Looks) -> None:
        if self.in_code:
            line.hidden.append(piece)
        elif looks.hidden:
            line.hidden.append(piece)
            if piece.text.strip():
                self.warn(HIDDEN_TEXT)
        else:
            line.add(piece, looks)
            if looks.white and piece.node is not None and piece.text.strip():
                line.white.append(piece.node)

    def _object(self, line: Line, node: Element, name: str, looks: Looks) -> None:
        story, start = line.story, len(line.pieces)
        part, objects = story.part, story.objects
        if name in REFERENCES:
            self.refer(line, REFERENCES[name], node)
        elif name == "txbxContent":
            self._text_box(line, node)
        elif name == "textpath" and node.get("string") and not _is_in_hidden_shape(node):
            word_art = Passage(
                self.locate(story, objects.next(Aside.TEXT_BOX), node), drawing.in_attribute(node, "string")
            )
            line.asides += self.gathered([Note(Aside.TEXT_BOX, word_art.map.text, at=word_art.at), word_art])
        elif name == "txBody":
            line.asides += self.gathered(
                drawing.text_box(node, self.locate(story, objects.next(Aside.TEXT_BOX), node))
            )
        elif name == "docPr":
            is_picture = node.find("../{*}graphic/{*}graphicData/{*}pic") is not None
            if (is_picture or node.get("descr") or node.get("title")) and not is_true(node.get("hidden")):
                at = self.locate(story, objects.next("picture" if is_picture else "drawing"), node)
                line.asides += self.gathered(drawing.description(node, at))
        elif name in ("chart", "relIds"):
            blocks = self.gathered(drawing.graphic(self.package, part, node, objects))
            line.asides += blocks
            if blocks:
                self.locate(story, ".".join(blocks[0].at.split(".")[: objects.depth + 1]), node)
        elif name == "oMath":
            if (previous := node.getprevious()) is not None and local(previous) == "oMath":
                line.add(Piece("\n", kind=LAYOUT))
            line.add(equation(node))
        elif name == "pgNum":
            self._without_result(line, "PAGE", None, looks)
        elif what := unread(node):
            self.warn(f"The document has {what}, which is not read.")
        else:
            self.inline(line, choice(node) if node.tag == ALTERNATE else node, looks)
            if name == "hyperlink":
                line.asides += line.remarks.give(
                    drawing.link(line.since(start), self.package.target(part, node))
                )
            elif name == "fldSimple":
                self._field_end(line, attribute(node, "instr"), start, None, looks)

    def _text_box(self, line: Line, content: Element) -> None:
        story = line.story._replace(cell=None)
        if _is_in_hidden_shape(content):
            if self.flat(story._replace(is_hidden=True), content, ""):
                self.warn(HIDDEN_TEXT)
        elif text := self.flat(
            story, content, at := self.locate(story, story.objects.next(Aside.TEXT_BOX), content)
        ):
            line.asides.append(Note(Aside.TEXT_BOX, text, at=at))
        line.asides += self.take_comments()

    def _field_edge(self, line: Line, edge: Element, looks: Looks) -> None:
        kind = attribute(edge, "fldCharType")
        if kind == "begin":
            for piece in runs.form_field(edge):
                self.add_text(line, piece, looks)
            self.fields.append(_Field(edge, line))
        elif self.fields and kind == "separate":
            self.fields[-1].has_result = True
        elif self.fields and kind == "end":
            ended = self.fields.pop()
            if ended.line is line and not looks.hidden and not self.in_code:
                self._field_end(line, "".join(ended.code), ended.start, ended.edge, looks)

    def _field_end(self, line: Line, code: str, start: int, edge: Element | None, looks: Looks) -> None:
        if result := line.since(start):
            line.asides += line.remarks.give(drawing.link(result, field_codes.link_target(code)))
        else:
            self._without_result(line, code, edge, looks)

    def _without_result(self, line: Line, code: str, edge: Element | None, looks: Looks) -> None:
        shown = field_codes.shown_by(code)
        if shown and edge is not None:
            self.add_text(line, runs.field(edge, shown), looks._replace(shift=None))
        elif shown := shown or field_codes.page_mark(code):
            self.add_text(line, Piece(shown, kind=SELF_FILLING), looks._replace(shift=None))
        elif field_codes.always_shows(code):
            self.warn(
                f"A field ({field_codes.name_of(code)[:20]}) stores no result, so what it shows is missing."
            )


def _is_in_hidden_shape(node: Element) -> bool:
    return any(
        "visibility:hidden" in holder.get("style", "").replace(" ", "")
        or any(is_true(each.get("hidden")) for each in holder.iterchildren("{*}docPr", "{*}cNvPr"))
        for holder in takewhile(lambda each: local(each) != "p", node.iterancestors())
    )
