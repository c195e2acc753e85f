"""A deck that is being revised: its slides as they were read, and what is left to do when it is saved."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from enum import IntEnum, auto
from functools import cached_property
from typing import Any, TypeVar

from artifacts.documents.content.addresses import Place
from artifacts.documents.content.change_list import shortened
from artifacts.documents.content.text_map import Passage
from artifacts.documents.findings import Report
from artifacts.documents.formats.ooxml.claims import Claims, Use
from artifacts.documents.formats.slides.editing.reading import Reading
from artifacts.documents.formats.slides.layouts import Slide
from artifacts.documents.package.elements import Element
from artifacts.documents.package.parts import Package

T = TypeVar("T")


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
        self.reading = Reading(package)
        self.slides, self.size, self.templates = (
            self.reading.slides,
            self.reading.size,
            self.reading.templates,
        )
        self._pages = {slide.part: slide for slide in self.slides}
        self._waiting: dict[Stage, list[Callable[[], object]]] = defaultdict(list)
        self._kept: dict[tuple[object, ...], Any] = {}
        self._last_after: dict[Element, Element] = {}
        # What is deleted stays in its place until the end, since other operations may go beside it.
        self.gone: set[Element] = set()
        self.deleted: set[Slide] = set()
        self.replaces_everywhere = False
        # The properties of the runs that an operation has given a colour.
        self.coloured: set[Element] = set()
        # By how much each table will be taller, in EMU.
        self.growth: Counter[Element] = Counter()

    @cached_property
    def stored(self) -> Package:
        """The file as it was read, whatever has been done to it since."""
        assert self.package.zip.fp is not None
        return Package(self.package.zip.fp, editable=True)

    def passages_at(self, slide: Slide, at: str) -> list[Passage]:
        return self.reading.of(slide).passages_at(Place(at))

    def one(self, kind: Callable[..., T], *key: object) -> T:
        """The same `kind(deck, *key)` each time that it is asked for."""
        if (kind, *key) not in self._kept:
            self._kept[(kind, *key)] = kind(self, *key)
        found: T = self._kept[(kind, *key)]
        return found

    def page(self, part: str) -> Slide:
        """A slide, also a new one, or a page of notes."""
        if part not in self._pages:
            self._pages[part] = Slide(self.package, part, self.templates)
        self.reading.roots[self._pages[part].root] = self._pages[part]
        return self._pages[part]

    def page_of(self, element: Element) -> Slide | None:
        """Among those that were read, or that `page` has given."""
        return self.reading.roots.get(element.getroottree().getroot())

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
        self.report.done.append(f'{line}: "{shortened(told)}"' if told else f"{line}.")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
