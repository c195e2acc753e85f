"""A deck as `extract` shows it, read slide by slide as addresses ask for them."""

import html
import re
from collections.abc import Iterator
from functools import cached_property

from artifacts.documents.content.addresses import Place, by_words
from artifacts.documents.content.blocks import Item, Section, Unit
from artifacts.documents.content.lookup import Lookup, searchable
from artifacts.documents.content.symbol_fonts import is_symbol_font
from artifacts.documents.content.text_map import Passage
from artifacts.documents.errors import SelectionError
from artifacts.documents.formats.slides import view
from artifacts.documents.formats.slides.layouts import Slide, slide_parts, slide_size
from artifacts.documents.package.elements import Element
from artifacts.documents.package.parts import Package

_WITH_TEXT = ("notesSlide", "comments", "chart", "chartEx", "chartUserShapes", "diagramData")
_TAG = re.compile(r"<(?![\w:]*cNvPr )[^>]*>")
# What is shown otherwise than it is stored: symbols, equations, and text in another encoding.
_RESPELLED = ("oMath", "_x000B_", "CDATA", "\0")
_FONT = re.compile('latin typeface="([^"]*)"')
_UNREADABLE = re.compile("[\uf020-\uf0ff\ufffd]")
# After so many, reading all slides once is the quicker way.
_MOST_SEARCHES = 4


class Reading:
    """A slide is read before an operation changes it, since each finds its target here."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self.size = slide_size(package)
        self.templates: dict[str, Element] = {}
        self.slides = [Slide(package, part, self.templates) for part in slide_parts(package)]
        self.numbers = {slide: number for number, slide in enumerate(self.slides, 1)}
        # Of all that has been read so far.
        self.passages: dict[str, Passage] = {}
        self.every_passage: list[Passage] = []
        self.roots: dict[Element, Slide] = {}
        self._items: dict[Slide, list[Item]] = {}
        self._lookups: dict[Slide, Lookup] = {}
        self._unshown: dict[Element, set[Element]] = {}
        self._stored_texts: dict[str, str | None] = {}
        self._authors = view.comment_authors(package)
        self._searches = 0
        self._places: dict[str, tuple[Lookup, Place]] = {}

    def items_of(self, slide: Slide) -> list[Item]:
        if slide not in self._items:
            number = self.numbers[slide]
            head = Section(Unit.SLIDE, number, len(self.slides), at=f"{Unit.SLIDE}{number}")
            self._items[slide] = self._noted([head, *view.on_slide(slide, head.at, self._authors, self.size)])
            maps = (each.map for each in self._items[slide] if isinstance(each, Passage))
            shown = {
                node.getparent()
                for text in maps
                if text.pieces and (node := text.pieces[-1].node) is not None
            }
            self.roots[slide.root] = slide
            for part in (slide.part, *self._package.related(slide.part, "notesSlide")):
                root = self._package.tree(part)
                self._unshown[root] = set(root.iter("{*}p")) - shown
        return self._items[slide]

    def _noted(self, items: list[Item]) -> list[Item]:
        passages = [each for each in items if isinstance(each, Passage)]
        self.passages |= {each.at: each for each in passages}
        self.every_passage += passages
        return items

    def of(self, slide: Slide) -> Lookup:
        if slide not in self._lookups:
            self._lookups[slide] = Lookup(self.items_of(slide))
        return self._lookups[slide]

    @cached_property
    def items(self) -> list[Item]:
        items: list[Item] = []
        told: set[str] = set()
        for slide in self.slides:
            items += self.items_of(slide)
            for part in [each for each in slide.backdrops() if each not in told]:
                told.add(part)
                items += self._noted(
                    list(view.backdrop(Slide(self._package, part, self.templates), self.size))
                )
        return items

    @cached_property
    def whole(self) -> Lookup:
        return Lookup(self.items)

    def locate(self, at: str) -> tuple[Lookup, Place]:
        """An address means the deck as it was read, so its words are looked for only once."""
        if at not in self._places:
            lookup = self._lookup_for(at)
            self._places[at] = lookup, lookup.locate(at)
        return self._places[at]

    def _lookup_for(self, at: str) -> Lookup:
        """The least of the deck that settles what an address names. Errors are worded from all of it."""
        if "whole" in self.__dict__:
            return self.whole
        if asked := by_words(at):
            lookup = self._holding(asked[1])
        else:
            named = re.match(r"slide(\d{1,9})\b", at)
            number = int(named[1]) if named else 0
            lookup = self.of(self.slides[number - 1]) if 0 < number <= len(self.slides) else None
        try:
            return lookup if lookup and lookup.locate(at) else self.whole
        except SelectionError:
            return self.whole

    def _holding(self, words: str) -> Lookup | None:
        """The slides whose XML has all these words, but for a first that may be a list's automatic number."""
        self._searches += 1
        wanted = re.findall(r"\w+", re.sub(r"^\S*[.)、-] |^\S{1,2} ", "", searchable(words)).casefold())
        if self._searches > _MOST_SEARCHES or not wanted:
            return None

        def may_hold(part: str) -> bool:
            text = self._stored_text(part)
            return text is None or all(word in text for word in wanted)

        package = self._package
        layouts = {part for slide in self.slides for part in package.related(slide.part, "slideLayout")}
        if any(map(may_hold, layouts.union(package.related(package.main, "slideMaster")))):
            return None
        # One that was read already may have lost the parts that it was read from.
        found = (
            each for each in self.slides if each in self._items or any(map(may_hold, self._parts(each.part)))
        )
        return Lookup(item for slide in found for item in self.items_of(slide))

    def _parts(self, part: str) -> Iterator[str]:
        yield part
        for each in self._package.related(part, *_WITH_TEXT):
            yield from (each, *self._package.related(each, "chartUserShapes"))

    def _stored_text(self, part: str) -> str | None:
        if part not in self._stored_texts:
            xml = self._package.read(part).decode(errors="replace")
            text = searchable(html.unescape(_TAG.sub("", xml))).casefold()
            has_symbols = _UNREADABLE.search(text) or any(map(is_symbol_font, set(_FONT.findall(xml))))
            is_plain = not has_symbols and not any(each in xml for each in _RESPELLED)
            self._stored_texts[part] = text if is_plain else None
        return self._stored_texts[part]

    def is_unshown(self, paragraph: Element) -> bool:
        """Whether it was there, and has no address. Not so what an operation has added to a slide or its notes."""
        return paragraph in self._unshown.get(paragraph.getroottree().getroot(), (paragraph,))
