"""A Word paragraph as one string of characters and objects, which can be cut into runs at any of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator
from copy import deepcopy
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from artifacts.documents.comparison.words import words_of
from artifacts.documents.formats.word.editing.properties import signature
from artifacts.documents.package.elements import XML_SPACE, Element, attribute, children, find, local

OBJECT = "\ufffc"
_RUNS = ("r", "oMath", "oMathPara")
_TEXTS = ("t", "instrText")
# They take no room in the text, and stay where the new file has them.
_WEIGHTLESS = ("rPr", "lastRenderedPageBreak", "commentReference", "annotationRef", "")


class Word(NamedTuple):
    """A word, an object or a whole field. Those that are equal have the same length."""

    text: str
    more: tuple[Hashable, ...] = ()


def runs_in(holder: Element) -> Iterator[Element]:
    """Also those within links and content controls."""
    for member in holder:
        if (name := local(member)) in _RUNS:
            yield member
        elif not name.endswith("Pr"):
            yield from runs_in(member)


def _text_of(node: Element) -> str:
    name = local(node)
    return (node.text or "") if name in _TEXTS else "" if name in _WEIGHTLESS else OBJECT


def _nodes(run: Element) -> Iterable[Element]:
    return run if local(run) == "r" else [run]


class Strand:
    """`identity` tells what an object shows, and where a link leads."""

    def __init__(self, paragraph: Element, identity: Callable[[Element], Hashable]) -> None:
        self.paragraph, self._identity = paragraph, identity
        self._read()
        self.text = "".join(_text_of(node) for run in self._runs for node in _nodes(run))

    def _read(self) -> None:
        sizes = {run: sum(len(_text_of(node)) for node in _nodes(run)) for run in runs_in(self.paragraph)}
        self._runs = [run for run, size in sizes.items() if size]
        self._starts = [0, *accumulate(filter(None, sizes.values()))]

    def objects(self) -> dict[int, Element]:
        found, at = {}, 0
        for node in (node for run in self._runs for node in _nodes(run)):
            if (text := _text_of(node)) and local(node) not in _TEXTS:
                found[at] = node
            at += len(text)
        return found

    @cached_property
    def key(self) -> Hashable:
        """Equal for paragraphs that say the same, and empty for one that says nothing."""
        links = [self._identity(link) for link in self.paragraph.iter("{*}hyperlink")]
        objects = map(self._identity, self.objects().values()) if OBJECT in self.text else ()
        return (self.text, *objects, *filter(None, links)) if self.text else ()

    def words(self, codes: dict[Element, str]) -> list[Word]:
        """A field is replaced whole. `codes` has the edges of those that reach into other paragraphs."""
        words: list[Word] = []
        objects, at, depth = self.objects(), 0, 0
        for text in (word for stretch in self._stretches() for word in words_of(stretch)):
            more: tuple[Hashable, ...] = ()
            run = self._runs[bisect_right(self._starts, at) - 1]
            link = next(run.iterancestors("{*}hyperlink", "{*}p"))
            if link is not self.paragraph and (target := self._identity(link)):
                more = (target,)
            is_inside, node = depth > 0, objects.get(at)
            if node is not None:
                more += (self._identity(node), codes.get(node, ""))
                edge = attribute(node, "fldCharType")
                closes = edge == ("separate" if node in codes else "end")
                depth = max(depth + (edge == "begin") - closes, 0)
            if is_inside:
                words[-1] = Word(words[-1].text + text, words[-1].more + more)
            else:
                words.append(Word(text, more))
            at += len(text)
        return words

    def _stretches(self) -> Iterator[str]:
        """No word reaches into a content control or out of it."""
        controls = [next(run.iterancestors("{*}sdt", "{*}p")) for run in self._runs]
        edges = [self._starts[at] for at in range(1, len(controls)) if controls[at] is not controls[at - 1]]
        return (self.text[start:end] for start, end in pairwise([0, *edges, len(self.text)]))

    def looks(self, start: int, end: int) -> Iterator[tuple[int, Element]]:
        """Each run of this stretch, and how far into the stretch it begins."""
        for index in range(bisect_right(self._starts, start) - 1, bisect_left(self._starts, end)):
            yield max(self._starts[index] - start, 0), self._runs[index]

    def run_at(self, offset: int) -> Element | None:
        return self._runs[bisect_right(self._starts, offset) - 1] if 0 <= offset < len(self.text) else None

    def runs(self, stretch: range) -> list[Element]:
        """Once it has been cut at both ends."""
        return self._runs[bisect_left(self._starts, stretch.start) : bisect_left(self._starts, stretch.stop)]

    def cut(self, offsets: Iterable[int]) -> None:
        """Afterwards a run begins at each. A comment's mark gets a run of its own, since it is no revision."""
        cuts = sorted(set(offsets))
        for start, end, run in zip(self._starts, self._starts[1:], self._runs, strict=False):
            own = cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
            if own or (cuts and find(run, "commentReference") is not None):
                _split(run, [cut - start for cut in own])
        self._read()


def _split(run: Element, cuts: list[int]) -> None:
    nodes = [node for node in run if local(node) != "rPr"]
    for node in nodes:
        run.remove(node)
    blank, last, at = deepcopy(run), run, 0
    for node in nodes:
        text = _text_of(node)
        edges = [0, *(cut - at for cut in cuts if at < cut < at + len(text)), len(text)]
        for index in range(len(edges) - 1):
            piece = node if len(edges) == 2 else deepcopy(node)
            if len(edges) > 2:
                piece.text = text[edges[index] : edges[index + 1]]
                piece.set(XML_SPACE, "preserve")
            if len(last) > len(children(last, "rPr")):
                last.addnext(following := deepcopy(blank))
                last = following
            last.append(piece)
        at += len(text)


def open_fields(root: Element) -> dict[Element, str]:
    """The edges of each field that reaches over several paragraphs, such as a table of contents, with its code."""
    found: dict[Element, str] = {}
    begun: list[tuple[list[Element], list[str]]] = []
    for node in root.iter("{*}fldChar", "{*}instrText"):
        if (edge := attribute(node, "fldCharType")) == "begin":
            begun.append(([], []))
        if begun and not edge:
            begun[-1][1].append(node.text or "")
        elif begun:
            begun[-1][0].append(node)
        if begun and edge == "end":
            edges, code = begun.pop()
            if next(edges[0].iterancestors("{*}p"), None) is not next(node.iterancestors("{*}p"), None):
                found |= dict.fromkeys(edges, "".join(code).strip() or " ")
    return found


def plain_identity(node: Element) -> Hashable:
    """Of a tab, a break, a symbol, an equation or the edge of a field."""
    state = signature(find(node, "ffData"), "name", "enabled", "calcOnExit")
    values = (attribute(node, name) for name in ("type", "fldCharType", "font", "char"))
    return local(node), *values, "".join(map(str, node.itertext())).strip(), state
