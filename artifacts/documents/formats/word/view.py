"""A docx as it looks with all changes accepted: the body in order, each aside after its anchor."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from artifacts.documents.content.addresses import Numbering
from artifacts.documents.content.blocks import (
    BULLET,
    Aside,
    Block,
    Comment,
    Heading,
    Item,
    ListItem,
    Note,
    Paragraph,
    flatten,
    struck_out,
)
from artifacts.documents.content.selection import Selection
from artifacts.documents.content.text_map import Passage, Piece, TextMap, numbered
from artifacts.documents.content.unseen import TRACKED_CHANGES, with_unknown_named
from artifacts.documents.formats.ooxml.alternates import descendants
from artifacts.documents.formats.source import Source
from artifacts.documents.formats.word import runs
from artifacts.documents.formats.word.bindings import Bindings
from artifacts.documents.formats.word.cascade import Cascade
from artifacts.documents.formats.word.lines import REFERENCES, Line, LineReader, Located, Story
from artifacts.documents.formats.word.lists import Lists
from artifacts.documents.formats.word.sections import Sections
from artifacts.documents.formats.word.styles import Styles
from artifacts.documents.formats.word.tables import table, unwrapped
from artifacts.documents.office import Office
from artifacts.documents.package.elements import Element, attribute, children, find, is_true, local
from artifacts.documents.package.parts import Package

if TYPE_CHECKING:
    from artifacts.documents.formats.word.review.comment_context import CommentContext

_TRACKED = (
    *("ins", "del", "moveTo", "moveFrom", "cellIns", "cellDel", "cellMerge"),
    *(f"{name}PrChange" for name in ("r", "p", "sect", "tbl", "tr", "tc")),
)


def read(source: Source, selection: Selection) -> Iterator[Item]:
    return View(source).items()


class View:
    """`located` has the elements of each address that `items` has given so far."""

    def __init__(self, source: Source) -> None:
        self._reader = Reader(source.package, source.office, Numbering(), set())
        self.located, self.styles = self._reader.located, self._reader.styles

    def items(self) -> Iterator[Item]:
        return with_unknown_named(self._reader.items(self._reader.document()))

    def pieces_now(self, located: Located) -> list[Piece]:
        """What a paragraph shows as the tree now stands, without its number and the marks of notes."""
        line, self._reader.fields = Line(Story(located.part, Numbering(), is_hidden=True), ""), []
        for paragraph in located.elements:
            line.style = attribute(find(paragraph, "pPr", "pStyle"))
            self._reader.inline(line, paragraph)
        return line.shown()


def inserted_blocks(package: Package, office: Office, references: list[Element]) -> Iterator[list[Block]]:
    """What each of these files, which were inserted into the body, says."""
    reader = Reader(package, office, Numbering(), set())
    return (reader.chunk(reader.main_story, reference, Numbering()) for reference in references)


def _has_mark(properties: Element | None) -> bool:
    """A paragraph whose mark was deleted or moved away runs on into the next, as does a large initial letter."""
    mark = find(properties, "rPr")
    is_initial = attribute(find(properties, "framePr"), "dropCap") in ("drop", "margin")
    return not is_initial and find(mark, "del") is None and find(mark, "moveFrom") is None


class Reader(LineReader):
    """`objects` numbers the pictures and notes, and `inserted` has the files that were read into this one."""

    def __init__(self, package: Package, office: Office, objects: Numbering, inserted: set[object]) -> None:
        self.styles = Styles(package)
        super().__init__(package, Cascade(package, self.styles))
        self._office, self._inserted = office, inserted
        self._first_white = ""
        self.bindings = Bindings(package)
        self._root = self.opened(package.main)
        self.main_story = Story(package.main, objects)
        self._lists = Lists(package, self.styles, self.warn)
        self._sections = Sections(package, self._root, self.warn)
        self.notes = {
            (kind, attribute(note, "id")): (part, note)
            for kind in REFERENCES.values()
            for part in package.related(package.main, f"{kind}s")
            for note in children(self.opened(part), kind)
        }

    def opened(self, part: str) -> Element:
        root = self.package.tree(part)
        if next(descendants(root, *_TRACKED), None) is not None:
            self.warn(TRACKED_CHANGES)
        self.bound |= self.bindings.texts(root)
        return root

    def items(self, blocks: Iterable[Block]) -> Iterator[Item]:
        """A caveat comes before its block, so that a reading which is cut there has it."""
        for block in blocks:
            yield from self.caveats
            yield block
            yield from self.passages
            self.caveats.clear()
            self.passages.clear()
        yield from self.caveats
        yield from self.passages

    def document(self) -> Iterator[Block]:
        yield from self._margins(Aside.HEADER)
        yield from self.body(Numbering())
        yield from self._margins(Aside.FOOTER)

    def body(self, numbering: Numbering) -> Iterator[Block]:
        yield from self.blocks(self.main_story, find(self._root, "body"), numbering)
        if self.in_code:
            self.warn("A field is never closed, so the text after its start is left out.")
        unanchored = Line(self.main_story, "")
        for (kind, _), (_, note) in list(self.notes.items()):
            if kind is Aside.COMMENT:
                self.refer(unanchored, kind, note)
        yield from unanchored.asides

    def _margins(self, kind: Aside) -> Iterator[Block]:
        """Each distinct header or footer once, however many sections repeat it. Empty ones are counted last."""
        parts = self._sections.margins(kind)
        roots = {part: self.opened(part) for part in parts}
        texts = {""}
        for part in sorted(
            roots, key=lambda part: next(descendants(roots[part], "t", "textpath", "docPr"), None) is None
        ):
            at = self.main_story.objects.next(kind) if parts[part] else ""
            story = Story(part, Numbering(at), is_hidden=not at)
            text = self.flat(story, roots[part], self.locate(story, at, roots[part]))
            if at and text not in texts:
                texts.add(text)
                yield Note(kind, text, at=at)
            yield from self.take_comments()

    def blocks(self, story: Story, parent: Element | None, numbering: Numbering) -> Iterator[Block]:
        members = list(unwrapped(parent, "p", "tbl", "altChunk"))
        line = None
        for index, member in enumerate(members, 1):
            if (name := local(member)) == "tbl":
                yield from table(self, story, member, self.locate(story, numbering.next("t"), member))
            elif name == "altChunk":
                yield from self.chunk(story, member, numbering)
            else:
                at, properties = numbering.next("p"), find(member, "pPr")
                line = line or Line(story, at)
                line.style = attribute(find(properties, "pStyle"))
                line.paragraphs.append(member)
                self.inline(line, member)
                has_mark = _has_mark(properties)
                if has_mark or not line.pieces or index == len(members) or local(members[index]) != "p":
                    yield from self.paragraph(line, member, has_mark)
                    line = None
                if find(properties, "sectPr") is not None:
                    self._sections.next()

    def chunk(self, story: Story, reference: Element, numbering: Numbering) -> list[Block]:
        from artifacts.documents.formats.word.chunks import Chunk

        def read_docx(package: Package) -> Iterator[Item]:
            inner = Reader(package, self._office, story.objects, self._inserted)
            return inner.items(inner.body(numbering))

        chunk = Chunk(
            self.package, self.package.target(story.part, reference), reference, numbering, story.objects
        )
        return self.gathered(chunk.items(read_docx, self._office, self._inserted))

    def flat(self, story: Story, parent: Element, at: str) -> str:
        outer, self.fields = self.fields, []
        known, said = len(self.passages), len(self.caveats)
        blocks = list(self.blocks(story, parent, Numbering(at)))
        self.comments_within += (block for block in blocks if isinstance(block, Comment))
        text = flatten([block for block in blocks if not isinstance(block, Comment)])
        self.fields = outer
        if story.is_hidden:
            del self.caveats[said:]
            for passage in self.passages[known:]:
                passage.at = ""
        return text

    def paragraph(self, line: Line, paragraph: Element, has_mark: bool) -> Iterator[Block]:
        at, properties, pieces = line.at, find(paragraph, "pPr"), line.shown()
        if not any(piece.text or piece.write for piece in pieces):
            looks = self.cascade.looks(find(properties, "rPr"), line.style, line.story.cell)
            pieces = [runs.vacancy(paragraph, looks)]
        passage = Passage(self.locate(line.story, at, *line.paragraphs), TextMap(pieces))
        self.passages.append(passage)
        if line.hidden:
            self.passages.append(Passage("", TextMap(line.hidden)))
        text = passage.map.text.strip()
        # An empty paragraph takes a number too, unless it was deleted. Word skips numbers with hidden ones.
        is_counted = (text or has_mark) and not line.story.is_hidden
        listed = self._lists.marker(properties, line.story.part) if is_counted else None
        if text and listed and listed[1] != BULLET:
            passage.map = TextMap(numbered(listed[1], pieces))
        if line.white and not line.story.is_hidden and self._is_on_white(line.white, paragraph):
            self._first_white = self._first_white or at
            self.warn(
                f"White text with no colour behind it, which may not be seen, is first in {self._first_white}."
            )
        if text and (level := self.styles.heading_level(properties)):
            yield Heading(level, passage.map.text.strip(), at=at)
        elif text:
            yield ListItem(*listed, text, at=at) if listed else Paragraph(text, at=at)
        if text and any(looks.struck for looks in line.looks):
            struck = ((piece.text, looks.struck) for piece, looks in zip(pieces, line.looks, strict=True))
            yield from line.remarks.give(struck_out(struck))
        yield from line.asides

    def _is_on_white(self, nodes: list[Element], paragraph: Element) -> bool:
        if self._has_backdrop or next(paragraph.iterancestors("{*}txbxContent"), None) is not None:
            return False
        return not all(self.cascade.is_shaded(next(node.iterancestors()), paragraph) for node in nodes)

    @cached_property
    def _has_backdrop(self) -> bool:
        """A page colour, or a shape behind the text, which any white text might stand on."""
        margins = map(self.package.tree, self.package.related(self.package.main, "header", "footer"))
        return any(
            is_true(each.get("behindDoc"))
            or "z-index:-" in each.get("style", "")
            or (local(each) == "background" and attribute(each, "color").upper() != "FFFFFF")
            for root in (self._root, *margins)
            for each in descendants(root, "background", "anchor", "shape", "rect")
        )

    def refer(self, line: Line, kind: Aside, reference: Element) -> None:
        if line.story.is_hidden or (key := (kind, attribute(reference, "id"))) not in self.notes:
            return
        part, note = self.notes.pop(key)
        at = self.main_story.objects.next(kind)
        label = ""
        # A mark of the writer's own, such as an asterisk, is ordinary text and takes no number.
        if kind is not Aside.COMMENT and not is_true(attribute(reference, "customMarkFollows")):
            label = f"{'e' if kind is Aside.ENDNOTE else ''}{self._sections.note_number(kind)}"
            line.add(Piece(f"[^{label}]", kind="the mark of a note"))
        story = Story(part, Numbering(at))
        if text := self.flat(story, note, self.locate(story, at, note)):
            is_comment = kind is Aside.COMMENT
            line.asides.append(
                self._comments.note(note, text, at) if is_comment else Note(kind, text, label, at=at)
            )
        line.asides += self.take_comments()

    @cached_property
    def _comments(self) -> "CommentContext":
        from artifacts.documents.formats.word.review.comment_context import CommentContext

        notes = map(self.package.tree, self.package.related(self.package.main, "footnotes", "endnotes"))
        return CommentContext(self.package, (self._root, *notes))
