"""A deck that is being revised: its slides as they were read, and what is left to do when it is saved."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from enum import IntEnum, auto
from functools import cached_property
from typing import Any, TypeVar

from artifacts.documents.content.lookup import Lookup
from artifacts.documents.content.reading_order import Box
from artifacts.documents.content.selection import Selection
from artifacts.documents.content.text_map import Passage
from artifacts.documents.content.unseen import with_unknown_named
from artifacts.documents.findings import Report
from artifacts.documents.formats.ooxml.claims import Claims, Use
from artifacts.documents.formats.slides import view
from artifacts.documents.formats.slides.layouts import Slide, slide_size
from artifacts.documents.package.elements import Element
from artifacts.documents.package.parts import Package

T = TypeVar("T")

_QUOTED = 80


class Stage(IntEnum):
    """In this order, after the staged text has been stored."""

    LOOKS = auto()
    FORMAT = auto()
    TEXT = auto()
    TABLES = auto()
    SHAPES = auto()
    COMMENTS = auto()
    FIT = auto()
    LINKS = auto()
    SLIDES = auto()


class Deck:
    def __init__(self, package: Package, report: Report, claims: Claims) -> None:
        self.package, self.report, self.claims = package, report, claims
        self.slides: list[Slide] = []
        self.items = list(with_unknown_named(view.slides(package, Selection(), self.slides)))
        self.lookup = Lookup(self.items)
        self.templates: dict[str, Element] = {}
        for slide in self.slides:
            self.templates |= slide.templates
        self._pages = {slide.root: slide for slide in self.slides}
        notes = (
            package.tree(part) for slide in self.slides for part in package.related(slide.part, "notesSlide")
        )
        self._paragraphs = {root: set(root.iter("{*}p")) for root in (*self._pages, *notes)}
        self._waiting: dict[Stage, list[Callable[[], object]]] = defaultdict(list)
        self._kept: dict[tuple[object, ...], Any] = {}
        self._last_after: dict[Element, Element] = {}
        # What is deleted stays in its place until the end, since other operations may go beside it.
        self.gone: set[Element] = set()

    @cached_property
    def size(self) -> Box:
        return slide_size(self.package)

    @cached_property
    def passages(self) -> dict[str, Passage]:
        return {passage.at: passage for passage in self.lookup.passages}

    @cached_property
    def stored(self) -> Package:
        """The file as it was read, whatever has been done to it since."""
        assert self.package.zip.fp is not None
        return Package(self.package.zip.fp, editable=True)

    def as_read(self) -> Callable[[Element], bool]:
        """Tells text that was read from text that an operation has added since."""
        package = self.package
        added = {package.tree(part) for part in package if part.endswith(".xml") and part not in self.stored}

        def was_read(node: Element) -> bool:
            root, paragraph = node.getroottree().getroot(), next(node.iterancestors("{*}p"), node)
            return root not in added and paragraph in self._paragraphs.get(root, (paragraph,))

        return was_read

    def one(self, kind: Callable[..., T], *key: object) -> T:
        """The same `kind(deck, *key)` each time that it is asked for."""
        if (kind, *key) not in self._kept:
            self._kept[(kind, *key)] = kind(self, *key)
        found: T = self._kept[(kind, *key)]
        return found

    def page(self, part: str) -> Slide:
        """A slide, also a new one, or a page of notes."""
        root = self.package.tree(part)
        if root not in self._pages:
            self._pages[root] = Slide(self.package, part, self.templates)
        return self._pages[root]

    def page_of(self, element: Element) -> Slide | None:
        return self._pages.get(element.getroottree().getroot())

    def claim(self, slide: Slide, elements: Iterable[Element | None], use: Use, at: str) -> None:
        """With the slide itself, since its notes and comments lie in parts of their own."""
        self.claims.take([each for each in elements if each is not None], use, at)
        self.claims.take([slide.root], Use.CHANGE, at)

    def later(self, stage: Stage, step: Callable[[], object]) -> None:
        self._waiting[stage].append(step)

    def finish(self) -> None:
        for stage in Stage:
            for step in self._waiting[stage]:
                step()
        self._waiting.clear()

    def following(self, anchor: Element, new: Element) -> Element:
        """What `new` must follow to come after `anchor`, and after all that was put there earlier."""
        last = self._last_after.get(anchor, anchor)
        self._last_after.pop(new, None)
        self._last_after[anchor] = new
        return anchor if last is new or last.getparent() is not anchor.getparent() else last

    def place(self, new: Iterable[Element], anchor: Element, is_after: bool) -> None:
        for each in new:
            if is_after:
                self.following(anchor, each).addnext(each)
            else:
                anchor.addprevious(each)

    def say(self, line: str, *words: str) -> None:
        told = " / ".join(" ".join(each.split()) for each in words if each.strip())
        self.report.done.append(
            f'{line}: "{told[:_QUOTED]}{"…" * (len(told) > _QUOTED)}"' if told else f"{line}."
        )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
