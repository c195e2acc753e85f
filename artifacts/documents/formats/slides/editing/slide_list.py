"""The order of the slides, and the sections that they are in."""

from itertools import count

from artifacts.documents.content.requests import START, Beside
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.ooxml.markup import insert_before
from artifacts.documents.formats.slides.editing import traces
from artifacts.documents.formats.slides.editing.deck import Deck, Stage, counted
from artifacts.documents.formats.slides.editing.targets import Target
from artifacts.documents.formats.slides.layouts import Slide
from artifacts.documents.formats.slides.properties import made
from artifacts.documents.package.elements import (
    RELATIONSHIP_NAMESPACES,
    Element,
    child,
    children,
    find,
    integer,
    remove,
)

_IDS = range(256, 2**31)


class SlideList:
    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        self._root = deck.package.tree(deck.package.main)
        listing = find(self._root, "sldIdLst")
        self._listing = (
            insert_before(self._root, made(self._root, "sldIdLst"), "sldSz", "notesSz")
            if listing is None
            else listing
        )
        self._read = children(self._listing, "sldId")
        self.entries = dict(zip(deck.slides, self._read, strict=True))
        self._sections = self._root.findall("{*}extLst/*/{*}sectionLst/*/{*}sldIdLst")
        by_id = {member.get("id"): section for section in self._sections for member in section}
        self._section_of = {entry: by_id[entry.get("id")] for entry in self._read if entry.get("id") in by_id}
        # Above all that are taken, so that nothing which remembers a deleted slide finds a new one.
        taken = {integer(entry.get("id")) for entry in self._read}
        first = max(taken, default=0) + 1
        self._ids = (
            each
            for each in count(first if first + 10**6 in _IDS and first in _IDS else _IDS[0])
            if each not in taken
        )
        # These stand for the two ends until the list is saved.
        self._start, self._end = child(self._listing, "start", 0), child(self._listing, "end")
        self._new: dict[Slide, None] = {}
        deck.later(Stage.SLIDES, self._finish)

    def add(self, slide: Slide, beside: Beside, neighbour: Slide | None) -> None:
        package = self._deck.package
        entry = self.entries[slide] = made(self._root, "sldId", id=str(next(self._ids)))
        entry.set(
            RELATIONSHIP_NAMESPACES[package.is_strict] + "id",
            package.relate(package.main, "slide", slide.part),
        )
        self._new[slide] = None
        self._place(entry, beside, neighbour)

    @property
    def has_new_start(self) -> bool:
        """Whether an earlier operation has put a new slide first."""
        return any(self.entries[slide] is self._start.getnext() for slide in self._new)

    def move(self, target: Target, beside: Beside, neighbour: Slide | None) -> None:
        self._deck.claims.take([self.entries[target.slide]], Use.MOVE, target.at)
        if neighbour is not target.slide:
            self._place(self.entries[target.slide], beside, neighbour)

    def delete(self, target: Target) -> None:
        self._deck.claims.take([self.entries[target.slide], target.slide.root], Use.DELETE, target.at)
        self._deck.deleted.add(target.slide)

    def _place(self, entry: Element, beside: Beside, neighbour: Slide | None) -> None:
        if neighbour is not None:
            anchor, is_after = self.entries[neighbour], beside.is_after
        else:
            anchor, is_after = (self._start, True) if beside.edge == START else (self._end, False)
        self._deck.place([entry], anchor, is_after)
        if self._sections:
            edge = self._sections[0 if anchor is self._start else -1]
            self._section_of[entry] = self._section_of.get(anchor, edge)

    def _finish(self) -> None:
        deck = self._deck
        deleted = {slide: entry for slide, entry in self.entries.items() if slide in deck.deleted}
        for entry in (self._start, self._end, *deleted.values()):
            remove(entry)
        slide_of = {entry: slide for slide, entry in self.entries.items()}
        entries = children(self._listing, "sldId")
        slides = [slide_of[entry] for entry in entries]
        if entries == self._read:
            return
        dead = {entry.get("id", "") for entry in deleted.values()}
        # A zoom to a section shows a picture of its first slide.
        dead |= {_section_id(each) for each in self._sections if len(each) and each[0].get("id") in dead}
        self._write_sections(entries)
        traces.forget(deck, list(deleted), dead)
        traces.describe(deck, slides)
        for number, slide in enumerate(slides, integer(self._root.get("firstSlideNum"), 1)):
            for text in slide.root.iterfind(".//{*}fld[@type='slidenum']/{*}t") if slide in self._new else ():
                text.text = str(number)
        new = [str(number) for number, slide in enumerate(slides, 1) if slide in self._new]
        places = (
            f"; new: {'slide' if len(new) == 1 else 'slides'} {', '.join(new)}" if 0 < len(new) <= 40 else ""
        )
        deck.say(f"The deck now has {counted(len(slides), 'slide')}{places}")

    def _write_sections(self, entries: list[Element]) -> None:
        """One that has lost all its slides goes, since its name tells of them."""
        had = [section for section in self._sections if len(section)]
        for section in self._sections:
            del section[:]
        reached = 0
        for entry in entries if self._sections else ():
            own = self._section_of.get(entry)
            reached = max(reached, 0 if own is None else self._sections.index(own))
            child(self._sections[reached], "sldId", id=entry.get("id", ""))
        for section in had:
            if not len(section) and (holder := section.getparent()) is not None:
                extension = next(holder.iterancestors("{*}ext"))
                remove(holder)
                if not len(extension[0]):
                    remove(extension)


def _section_id(listing: Element) -> str:
    holder = listing.getparent()
    return "" if holder is None else holder.get("id", "")
