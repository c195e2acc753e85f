"""A docx with its tracked changes shown in place. It only adds to the plain view, so the addresses are the same."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import groupby, takewhile
from typing import NamedTuple

from artifacts.documents.content.addresses import Numbering
from artifacts.documents.content.blocks import Aside, Block, Item, Note, Paragraph, Section, Table, flatten
from artifacts.documents.content.change_markup import (
    DELETED,
    FORMATTED,
    INSERTED,
    LABEL,
    PARAGRAPH_END,
    marked,
)
from artifacts.documents.content.text_map import Piece, TextMap
from artifacts.documents.content.unseen import with_unknown_named
from artifacts.documents.formats.ooxml.equations import equation
from artifacts.documents.formats.source import Source
from artifacts.documents.formats.word import runs
from artifacts.documents.formats.word.accepting import decide_within
from artifacts.documents.formats.word.lines import Line, Story
from artifacts.documents.formats.word.review.change_words import label
from artifacts.documents.formats.word.review.changes import Change, Changes, table_revisions
from artifacts.documents.formats.word.review.revision_kinds import (
    CONTROL_STARTS,
    NEW,
    OLD,
    RUN_MARKS,
    marks_of,
    named,
    revisable_parts,
    revisions_in,
)
from artifacts.documents.formats.word.review.table_changes import slots_of
from artifacts.documents.formats.word.runs import PLAIN, Looks
from artifacts.documents.formats.word.view import Reader
from artifacts.documents.package.elements import Element, attribute, find, local

_OBJECTS = {"chart": "chart", "txbxContent": "text box", "pic": "picture", "imagedata": "picture"}
_OBJECTS |= {"drawing": "drawing", "pict": "drawing", "object": "object"}


def read(source: Source) -> Iterator[Item]:
    reader = MarkedReader(source)
    return with_unknown_named(reader.items(reader.document()))


class _Stretch(NamedTuple):
    """The pieces of a line from `start` to `end`, and then `more`, which the plain view does not show."""

    start: int
    end: int
    more: str
    revisions: list[Element]


class MarkedReader(Reader):
    def __init__(self, source: Source) -> None:
        self.roots = {part: source.package.tree(part) for part in revisable_parts(source.package)}
        self.changes = Changes(self.roots.values())
        self._stretches: dict[Line, list[_Stretch]] = defaultdict(list)
        self._labelled: set[Change] = set()
        self._is_in_deletion = False
        super().__init__(source.package, source.office, Numbering(), set())

    def opened(self, part: str) -> Element:
        root = self.roots[part] if part in self.roots else self.package.tree(part)
        self.bound |= self.bindings.texts(root)
        return root

    def document(self) -> Iterator[Block]:
        if not self.changes.by_address:
            self.warn("The document has no tracked changes.")
        yield from super().document()
        # Those of a style, of the last section, or of a header that no page shows.
        for change in self.changes.by_address.values():
            if change not in self._labelled:
                yield Paragraph(self._label(change, change.revisions), at=change.at)

    def inline(self, line: Line, parent: Iterable[Element], looks: Looks = PLAIN) -> None:
        for node in parent:
            name, start = local(node), len(line.pieces)
            if name == "delText" and self._is_in_deletion:
                self.add_text(line, runs.text(node, "t", looks), looks)
            elif self._is_in_deletion:
                super().inline(line, node if name in RUN_MARKS else [node], looks)
            elif name in ("del", "moveFrom"):
                self._deletion(line, node)
            else:
                super().inline(line, [node], looks)
                if name == "r":
                    self._note(line, start, _object_in(node), _revisions_of(node))
                elif name == "oMath":
                    self._equation(line, node)
                elif name in CONTROL_STARTS:
                    self._note(line, start, "", [node])
        if isinstance(parent, Element) and local(parent) == "p" and not self._is_in_deletion:
            self._paragraph_end(line, parent)

    def _note(self, line: Line, start: int, more: str, revisions: list[Element]) -> None:
        if revisions:
            self._stretches[line].append(_Stretch(start, len(line.pieces), more, revisions))

    def _deletion(self, line: Line, deletion: Element) -> None:
        """It is read apart, so that its pictures and notes take no numbers from those that stay."""
        for run in named(deletion, "r", "oMath"):
            holders = takewhile(lambda each: each is not deletion, run.iterancestors())
            if not any(local(holder) in ("r", "oMath") for holder in holders):
                apart = Line(line.story._replace(objects=Numbering(), is_hidden=True), "")
                apart.style = line.style
                state = self.fields, self.passages, self.caveats
                self.fields, self.passages, self.caveats, self._is_in_deletion = [], [], [], True
                self.inline(apart, [run])
                (self.fields, self.passages, self.caveats), self._is_in_deletion = state, False
                words = "".join(piece.text for piece in apart.shown()) + self._gone_with(run)
                self._note(line, len(line.pieces), words, _revisions_of(run))

    def _gone_with(self, run: Element) -> str:
        """A text box or a note whose anchor is deleted is shown nowhere else."""
        for kind in (Aside.FOOTNOTE, Aside.ENDNOTE):
            if (reference := find(run, f"{kind}Reference")) is not None:
                _, note = self.notes.get((kind, attribute(reference, "id")), ("", run))
                return f"[{kind}: {_stored_text(note)}]"
        box = next(run.iter("{*}txbxContent"), None)
        return _object_in(run) if box is None else f"[text box: {_stored_text(box)}]"

    def _equation(self, line: Line, node: Element) -> None:
        """A changed one is shown twice, since its signs of layout belong to neither side."""
        inner, index = revisions_in(node), len(line.pieces) - 1
        if not inner:
            self._note(line, index, "", _revisions_of(node))
            return
        (holder := node.makeelement(node.tag)).append(former := deepcopy(node))
        decide_within(former, dict.fromkeys(revisions_in(former), False))
        old, new = equation(holder).text, line.pieces[index].text
        sides = ((old, DELETED), (new, INSERTED)) if old != new else ((new, FORMATTED),)
        text = "".join(marked(side, signs) for side, signs in sides if side) + self._labels(inner)
        line.pieces[index] = Piece(text)

    def _paragraph_end(self, line: Line, paragraph: Element) -> None:
        own = [] if (properties := find(paragraph, "pPr")) is None else revisions_in(properties)
        marks = marks_of(paragraph, *RUN_MARKS)
        # The last paragraph of a cell comes and goes with its cell.
        is_last = local(next(paragraph.iterancestors())) == "tc" and paragraph.getnext() is None
        sign = "[section break]" if find(properties, "sectPr") is not None else PARAGRAPH_END
        self._note(line, len(line.pieces), "" if is_last else sign, marks)
        self._note(line, len(line.pieces), "", [each for each in own if each not in marks])

    def paragraph(self, line: Line, paragraph: Element, has_mark: bool) -> Iterator[Block]:
        index = len(self.passages)
        blocks = list(super().paragraph(line, paragraph, has_mark))
        if line in self._stretches and (text := self._marked(line, self._stretches.pop(line)).strip()):
            first = blocks[0] if blocks and blocks[0].at == line.at else None
            if first is None or isinstance(first, Note | Section | Table):
                blocks.insert(0, Paragraph(text, at=line.at))
            else:
                number = first.text.removesuffix("".join(piece.text for piece in line.shown()).strip())
                blocks[0] = replace(first, text=number + text)
            fixed = (
                piece.text
                for piece in self.passages[index].map.pieces[:1]
                if piece.kind == "automatic numbering"
            )
            self.passages[index].map = TextMap([Piece("".join(fixed) + text)])
        return iter(blocks)

    def _marked(self, line: Line, stretches: list[_Stretch]) -> str:
        texts = [piece.text for piece in line.shown()]
        parts: list[tuple[str, list[Element]]] = []
        done = 0
        for start, end, more, revisions in stretches:
            if between := "".join(texts[done:start]):
                parts.append((between, []))
            parts.append(("".join(texts[max(start, done) : end]) + more, revisions))
            done = end
        parts.append(("".join(texts[done:]), []))
        words: list[str] = []
        # A label follows the last words of its change, so that a replacement reads as one.
        waiting: dict[Change, list[Element]] = {}
        for (signs, changes), group in groupby(parts, lambda part: (_signs(part[1]), self._of(part[1]))):
            members = list(group)
            words += (
                self._label(each, waiting.pop(each), line) for each in list(waiting) if each not in changes
            )
            if text := "".join(text for text, _ in members):
                words.append(marked(text, *signs))
            elif signs and changes.isdisjoint(waiting) and (unseen := _unseen(members)):
                words.append(marked(unseen, *signs))
            for revision in (each for _, revisions in members for each in revisions):
                if revision in self.changes.of:
                    waiting.setdefault(self.changes.of[revision], []).append(revision)
        return "".join([*words, *(self._label(each, own, line) for each, own in waiting.items())])

    def _of(self, revisions: list[Element]) -> set[Change]:
        return {self.changes.of[each] for each in revisions if each in self.changes.of}

    def _label(self, change: Change, revisions: list[Element], line: Line | None = None) -> str:
        """That of a row or a column stands once, and not in each of its paragraphs."""
        if line is not None and (change.part or (line.story.is_hidden and not line.at)):
            return ""
        self._labelled.add(change)
        return marked(label(change, revisions), LABEL)

    def _labels(self, revisions: list[Element]) -> str:
        grouped = defaultdict(list)
        for revision in revisions:
            if revision in self.changes.of:
                grouped[self.changes.of[revision]].append(revision)
        return "".join(self._label(change, own) for change, own in grouped.items())

    def end_row(self, story: Story, row: Element, cells: list[str], at: str) -> None:
        is_deleted = bool(marks_of(row, "del"))
        slots = [(slot.columns, slot.cell) for slot in slots_of(row) if slot.cell is not None]
        for columns, cell in slots:
            cells += [""] * (columns.stop - len(cells))
            if is_deleted or marks_of(cell, "cellDel"):
                cells[columns.start] = self._deleted_cell(story, cell, f"{at}.c{columns.start + 1}")
            cells[columns.start] += self._labels(self._news(table_revisions(cell)))
        if slots:
            cells[slots[-1][0].start] += self._labels(self._news(table_revisions(row)))

    def _news(self, revisions: list[Element]) -> list[Element]:
        """Each row that is new or gone says so, but a table's formatting is named only once."""
        return [
            each for each in revisions if local(each) in (*NEW, *OLD) or self._of([each]) - self._labelled
        ]

    def _deleted_cell(self, story: Story, cell: Element, at: str) -> str:
        self.locate(story, at, cell)
        state = self.fields, self.passages, self.caveats
        self.fields, self.passages, self.caveats = [], [], []
        apart = story._replace(objects=Numbering(), is_hidden=True)
        text = flatten(list(self.blocks(apart, cell, Numbering(at))))
        self.fields, self.passages, self.caveats = state
        return text


def _revisions_of(run: Element) -> list[Element]:
    """From the outermost to its own formatting. A row may be marked without its text."""
    found = run.findall("{*}rPr/{*}rPrChange")
    for holder in run.iterancestors():
        if local(holder) in RUN_MARKS:
            found.append(holder)
        elif local(holder) in ("tc", "tr"):
            found += marks_of(holder, *NEW, *OLD)
    return found[::-1]


def _signs(revisions: list[Element]) -> list[tuple[str, str]]:
    names = set(map(local, revisions))
    signs = [pair for pair, kinds in ((INSERTED, NEW), (DELETED, OLD)) if names.intersection(kinds)]
    return signs or [FORMATTED] * bool(names)


def _object_in(run: Element) -> str:
    inside = {local(each) for each in named(run, *_OBJECTS)}
    return next((f"[{word}]" for name, word in _OBJECTS.items() if name in inside), "")


def _unseen(parts: list[tuple[str, list[Element]]]) -> str:
    """What was inserted or deleted where nothing shows."""
    holders = dict.fromkeys(each for _, revisions in parts for each in revisions if local(each) in RUN_MARKS)
    code = "".join(each.text or "" for one in holders for each in named(one, "instrText", "delInstrText"))
    return f"[field code: {code.strip()}]" if code.strip() else ""


def _stored_text(element: Element) -> str:
    texts = ("".join(each.text or "" for each in named(one, "t", "delText")) for one in named(element, "p"))
    return " ".join(texts).strip()
