"""A paragraph as a template's text, and new paragraphs made of stretches of it, each in its own formatting."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from typing import NamedTuple

from artifacts.documents.content.blocks import Picture
from artifacts.documents.content.templates.scope import Scope
from artifacts.documents.content.templates.units import OBJECT, Part
from artifacts.documents.formats.word.editing.properties import made
from artifacts.documents.formats.word.runs import CHARACTERS
from artifacts.documents.package.elements import XML_SPACE, Element, attribute, find, local, remove

_WRAPPERS = (
    "r",
    "hyperlink",
    "sdt",
    "sdtContent",
    "smartTag",
    "customXml",
    "fldSimple",
    "ins",
    "moveTo",
    "dir",
    "bdo",
)
_UNSEEN = ("lastRenderedPageBreak", "proofErr")
_WITHOUT_WIDTH = ("Start", "End", "del", "moveFrom", "commentReference", "softHyphen")


class _Atom(NamedTuple):
    """A text, or anything else that is not looked into, with the run, link or control that it lies in."""

    start: int
    end: int
    node: Element
    wrappers: tuple[Element, ...]


def is_property(element: Element) -> bool:
    return local(element).endswith(("Pr", "PrEx", "tblGrid", "fldData"))


def shell(element: Element) -> Element:
    """A copy with its properties and no content."""
    copy = element.makeelement(element.tag, dict(element.items()))
    copy.extend(deepcopy(each) for each in element if is_property(each))
    return copy


def add_text(run: Element, text: str) -> Element:
    for piece in filter(None, re.split("([\t\n])", re.sub("\r\n?", "\n", text))):
        run.append(node := made(run, {"\t": "tab", "\n": "br"}.get(piece, "t")))
        if piece not in "\t\n":
            node.text = piece
            node.set(XML_SPACE, "preserve")
    return run


def run_like(model: Element, text: str) -> Element:
    return add_text(shell(model), text)


class Paragraph:
    """Several `elements` are read as one where a field's code runs through them."""

    def __init__(self, elements: Sequence[Element]) -> None:
        self.elements = elements
        self._atoms: list[_Atom] = []
        self._marks: list[_Atom] = []
        self._shells: dict[Element, Element] = {}
        self.text = ""
        for index, element in enumerate(elements):
            if index:
                (run := made(element, "r")).append(code := made(element, "instrText"))
                code.text = "\n"
                self._add(code, (run,), OBJECT)
            self._read(element, ())
        self._ends = [atom.end for atom in self._atoms]
        self._ends_section = find(elements[-1], "pPr", "sectPr") is not None
        self.text += OBJECT * self._ends_section

    def _read(self, parent: Element, wrappers: tuple[Element, ...]) -> None:
        for node in parent:
            name = local(node)
            if not name or name in _UNSEEN or is_property(node):
                continue
            if name in _WRAPPERS and not all(map(is_property, node)):
                self._read(node, (*wrappers, node))
            elif name == "t":
                self._add(node, wrappers, node.text or "")
            elif name in CHARACTERS and attribute(node, "type") not in ("page", "column"):
                self._add(node, wrappers, CHARACTERS[name])
            elif name.endswith(_WITHOUT_WIDTH):
                self._marks.append(_Atom(len(self.text), len(self.text), node, wrappers))
            elif name != "r":
                self._add(node, wrappers, OBJECT)

    def _add(self, node: Element, wrappers: tuple[Element, ...], text: str) -> None:
        if text:
            self._atoms.append(_Atom(len(self.text), len(self.text) + len(text), node, wrappers))
            self.text += text

    def made_of(
        self, parts: Sequence[Part], drawing: Callable[[Picture], Element], scopes: dict[Element, Scope]
    ) -> Element:
        """A value looks like the first character of its tag. `scopes` is told those of the fields and drawings."""
        new = self._shell(self.elements[-1])
        if self._ends_section and not any(part.end == len(self.text) for part in parts):
            remove(find(new, "pPr", "sectPr"))
        opened: list[tuple[Element, Element]] = []
        marks, position = self._marks[::-1], 0

        def holder(wrappers: tuple[Element, ...], scope: Scope | None = None) -> Element:
            same = 0
            while same < min(len(opened), len(wrappers)) and opened[same][0] is wrappers[same]:
                same += 1
            del opened[same:]
            for wrapper in wrappers[same:]:
                (opened[-1][1] if opened else new).append(copy := self._shell(wrapper))
                opened.append((wrapper, copy))
                if scope and wrapper is not wrappers[-1]:
                    scopes[copy] = scope
            return opened[-1][1] if opened else new

        def put_marks(until: int) -> None:
            while marks and marks[-1].start <= until:
                mark = marks.pop()
                holder(mark.wrappers).append(deepcopy(mark.node))

        for part in parts:
            # Each part has runs of its own, and each turn of a loop its own links and controls.
            if part.start < position:
                opened.clear()
            elif opened and local(opened[-1][0]) == "r":
                opened.pop()
            position = part.end
            for atom in self._within(part):
                put_marks(max(atom.start, part.start))
                if part.text is not None:
                    run = holder(atom.wrappers, part.scope)
                    run.append(drawing(part.picture)) if part.picture else add_text(run, part.text)
                    break
                if local(atom.node) == "t":
                    text = self.text[max(atom.start, part.start) : min(atom.end, part.end)]
                    holder(atom.wrappers, part.scope).append(node := made(atom.node, "t"))
                    node.text = text
                    node.set(XML_SPACE, "preserve")
                else:
                    holder(atom.wrappers, part.scope).append(node := deepcopy(atom.node))
                    scopes.update({node: part.scope} if part.scope else {})
        put_marks(len(self.text))
        return new

    def _shell(self, element: Element) -> Element:
        if element not in self._shells:
            self._shells[element] = shell(element)
        return deepcopy(self._shells[element])

    def _within(self, part: Part) -> Iterator[_Atom]:
        for index in range(bisect_right(self._ends, part.start), len(self._atoms)):
            if self._atoms[index].start >= part.end or part.start == part.end:
                return
            yield self._atoms[index]


def own(paragraph: Element, *names: str) -> list[Element]:
    """Its descendants with these names, but for those that were deleted or lie in a text box."""
    outer = ("{*}p", "{*}del", "{*}moveFrom")
    return [
        each
        for each in paragraph.iter(*("{*}" + name for name in names))
        if next(each.iterancestors(*outer), None) is paragraph
    ]
