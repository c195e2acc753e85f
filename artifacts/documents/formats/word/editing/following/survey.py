"""A docx as its fields see it, with all changes accepted: its paragraphs, bookmarks, fields and notes in order."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from lxml import etree

from artifacts.documents.formats.ooxml.alternates import FALLBACK
from artifacts.documents.formats.word.editing.following.numbering import Number, Numbers
from artifacts.documents.formats.word.field_results import Field
from artifacts.documents.formats.word.runs import CHARACTERS, is_on
from artifacts.documents.formats.word.stories import STORIES
from artifacts.documents.formats.word.styles import Styles
from artifacts.documents.package.elements import Element, attribute, find, local, namespace
from artifacts.documents.package.parts import Package, stored_once

_TEXTS = ("t", *CHARACTERS)
_NOTES = ("footnoteReference", "endnoteReference")
_READ = (
    "p",
    *_TEXTS,
    *_NOTES,
    "fldChar",
    "fldSimple",
    "instrText",
    "bookmarkStart",
    "bookmarkEnd",
    "hyperlink",
)


@dataclass(eq=False)
class Line:
    """A paragraph, with any `joined` to it by deleted marks. `key` is the same before and after an edit."""

    paragraph: Element
    key: Element
    part: str
    index: int
    nodes: list[Element] = field(default_factory=list)
    is_gone: bool = False
    joined: list[Element] = field(default_factory=list)

    @property
    def properties(self) -> Element | None:
        return find(self.paragraph, "pPr")

    @cached_property
    def text(self) -> str:
        return text_of(self.nodes)


class Spot(NamedTuple):
    """Before the node of this number in a line."""

    line: Line
    offset: int

    @property
    def order(self) -> tuple[int, int]:
        return self.line.index, self.offset


@dataclass(eq=False)
class Span:
    """A bookmark, or the result of a field."""

    start: Spot
    end: Spot


@dataclass(eq=False, kw_only=True)
class PlacedField(Field):
    key: Element
    span: Span
    within: "PlacedField | None"
    instructions: list[Element] = field(default_factory=list)
    separator: Element | None = None
    end: Element | None = None

    @property
    def line(self) -> Line:
        return self.span.start.line

    @property
    def is_in_contents(self) -> bool:
        return self.within is not None and (self.within.kind == "TOC" or self.within.is_in_contents)


def text_of(nodes: list[Element]) -> str:
    return "".join([node.text or CHARACTERS.get(local(node), "") for node in nodes])


class _AsItStands(Package):
    """Gives styles and lists with those that the edit added, and not as they are stored."""

    def __init__(self, package: Package) -> None:
        self.__dict__ = package.__dict__

    def xml(self, part: str) -> Element:
        return stored_once(deepcopy(self.tree(part)))


class Survey:
    """`keys` gives the edited package's own element for each of another copy of the document."""

    def __init__(self, package: Package, keys: Mapping[Element, Element]) -> None:
        self.package, self._keys = package, keys
        self.lines: list[Line] = []
        self.fields: list[PlacedField] = []
        self.bookmarks: dict[str, Span] = {}
        self.names: dict[str, str] = {}
        self.notes: list[tuple[Spot, Element]] = []
        self.links: list[tuple[Line, str]] = []
        for part in story_parts(package):
            self._read(part)
        self.by_key = {line.key: line for line in self.lines if not line.is_gone}

    @cached_property
    def styles(self) -> Styles:
        return Styles(_AsItStands(self.package))

    @cached_property
    def body(self) -> list[Line]:
        main = self.package.main
        return [line for line in self.lines if line.part == main and not line.is_gone]

    @cached_property
    def numbers(self) -> dict[Line, Number]:
        lists = Numbers(_AsItStands(self.package), self.styles)
        return {line: number for line in self.body if (number := lists.number(line.properties, line.part))}

    @cached_property
    def style_names(self) -> dict[Line, str]:
        return {line: self.styles.name(line.properties) for line in self.body}

    @cached_property
    def sections(self) -> dict[Line, Element | None]:
        section, found = find(self.package.tree(self.package.main), "body", "sectPr"), {}
        for line in reversed(self.body):
            own = find(line.properties, "sectPr")
            found[line] = section = section if own is None else own
        return found

    @cached_property
    def marked(self) -> dict[Line, list[str]]:
        """The bookmarks that begin in each line."""
        found: dict[Line, list[str]] = {}
        for name, span in self.bookmarks.items():
            found.setdefault(span.start.line, []).append(name)
        return found

    def target(self, bookmark: str) -> Line | None:
        span = self.bookmarks.get(bookmark)
        return None if span is None or span.start.line.is_gone else span.start.line

    def stretches(self, span: Span) -> Iterator[tuple[Line, list[Element]]]:
        """Its nodes in each line, without the text boxes that are anchored there."""
        (first, start), (last, end) = span.start, span.end
        box = next(first.paragraph.iterancestors("{*}txbxContent"), None) if first is not last else None
        for line in self.lines[first.index : last.index + 1]:
            if line is first or next(line.paragraph.iterancestors("{*}txbxContent"), None) is box:
                yield line, line.nodes[start if line is first else 0 : end if line is last else None]

    def text(self, span: Span) -> str:
        return "\r".join(filter(None, (text_of(nodes) for _, nodes in self.stretches(span))))

    def _read(self, part: str) -> None:
        root = self.package.tree(part)
        prefix = namespace(root)
        names = {prefix + name: name for name in _READ}
        unseen, unmarked = _unseen(root, list(names))
        # The lines of the paragraphs that are open, and for each depth one that runs on into the next paragraph.
        lines: list[Line] = []
        running: dict[int, Line] = {}
        waiting: list[Element] = []
        marks: dict[str, Span] = {}
        opened: list[PlacedField] = []
        spot = Spot(Line(root, root, part, len(self.lines), is_gone=True), 0)
        for event, node in etree.iterwalk(root, ("start", "end"), tag=list(names)):
            name = names[str(node.tag)]
            if node in unseen or (event == "end" and name not in ("p", "fldSimple")):
                continue
            if name in _TEXTS:
                if lines and (not opened or opened[-1].separator is not None):
                    lines[-1].nodes.append(node)
                continue
            if name == "p" and event == "start":
                lines.append(self._line(node, part, running.pop(len(lines), None)))
            if lines:
                spot = Spot(lines[-1], len(lines[-1].nodes))
            if name == "bookmarkStart":
                waiting.append(node)
            while lines and waiting:
                title = attribute(start := waiting.pop(), "name")
                marks[attribute(start, "id")] = span = Span(spot, spot)
                if self.target(title.casefold()) is None:
                    self.bookmarks[title.casefold()], self.names[title.casefold()] = span, title
            if name == "p" and event == "end":
                line = lines.pop()
                if node in unmarked and not line.text:
                    line.is_gone = True
                elif node in unmarked:
                    running[len(lines)] = line
            elif name == "bookmarkEnd" and (ended := marks.pop(attribute(node, "id"), None)):
                ended.end = spot
            elif name in _NOTES:
                self.notes.append((spot, node))
            elif name == "hyperlink" and (anchor := attribute(node, "anchor")):
                if not self.package.target(part, node) and not any(each.kind == "TOC" for each in opened):
                    self.links.append((spot.line, anchor.casefold()))
            elif name == "instrText" and opened:
                opened[-1].code += node.text or ""
                opened[-1].instructions.append(node)
            elif name.startswith("fld"):
                self._edge(node, attribute(node, "fldCharType") or event, spot, opened)

    def _line(self, paragraph: Element, part: str, running: Line | None) -> Line:
        if running is not None:
            del running.text
            running.joined.append(running.paragraph)
            running.paragraph = paragraph
            return running
        self.lines.append(Line(paragraph, self._keys.get(paragraph, paragraph), part, len(self.lines)))
        return self.lines[-1]

    def _edge(self, node: Element, edge: str, spot: Spot, opened: list[PlacedField]) -> None:
        if edge in ("begin", "start"):
            new = PlacedField(
                node,
                attribute(node, "instr"),
                key=self._keys.get(node, node),
                span=Span(spot, spot),
                within=opened[-1] if opened else None,
                separator=node if edge == "start" else None,
            )
            opened.append(new)
            self.fields.append(new)
        elif opened and edge == "separate":
            opened[-1].separator, opened[-1].span.start = node, spot
        elif opened:
            ended = opened.pop()
            ended.end, ended.span.end = node, spot
            ended.texts = [each for _, nodes in self.stretches(ended.span) for each in nodes]


def story_parts(package: Package) -> list[str]:
    """The body first."""
    return [package.main, *dict.fromkeys(package.related(package.main, *STORIES))]


def _unseen(root: Element, tags: list[str]) -> tuple[set[Element], set[Element]]:
    """What is deleted, hidden, stored a second time or no text at all; and the paragraphs whose marks are deleted."""
    unseen: set[Element] = set()
    unmarked: set[Element] = set()
    for each in root.iter(FALLBACK, "{*}del", "{*}moveFrom", "{*}cellDel", "{*}rt", "{*}tabs", "{*}vanish"):
        name, holder = local(each), next(each.iterancestors())
        owner = next(holder.iterancestors(), holder)
        if name == "vanish":
            unseen.update(owner.iterchildren("{*}t") if is_on(each) else ())
        elif local(holder) == "rPr":
            unmarked.add(next(owner.iterancestors()))
        else:
            unseen.update((owner if local(holder) in ("trPr", "tcPr") else each).iter(*tags))
    return unseen, unmarked
