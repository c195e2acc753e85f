"""Adds slides to any open presentation, on its own layouts: one for each heading, continued where it is long."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

from artifacts.documents.content.blocks import NewBlock
from artifacts.documents.content.spans import joined
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.documents.formats.ooxml.markup import element, insert_before
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.pages import Page, pages
from artifacts.documents.formats.slides.writing.slide import Slide
from artifacts.documents.formats.slides.writing.topics import Topic, read_topics
from artifacts.documents.package.elements import Element, attribute, child, find, integer

MAX_SLIDES = 500
_FIRST_ID = 256


class Planned(NamedTuple):
    title: str
    page: Page
    notes: Sequence[str]


class Builder:
    def __init__(self, design: Design, findings: list[Finding]) -> None:
        self._design = design
        self._findings = findings

    def insert(self, blocks: Sequence[NewBlock], index: int | None = None) -> list[str]:
        """Put slides after the first `index` slides, or at the end. Returns their parts.

        There is no cover: a `#` heading opens a section, and what precedes all headings gets an untitled slide.
        """
        opening, topics = read_topics(blocks, None)
        if opening.content:
            topics.insert(0, opening)
        elif topics:
            topics[0].notes[:0] = opening.notes
        return self.write(self.plan(topics), index)

    def plan(self, topics: Iterable[Topic]) -> Iterator[Planned]:
        design = self._design
        for topic in topics:
            found = pages(topic.content, design) if topic.content else [Page(design.section, [])]
            for index, page in enumerate(found):
                continues = bool(topic.title and (index or topic.continues))
                title = joined(topic.title, design.details.language.continued * continues)
                yield Planned(title, page, [] if index else topic.notes)

    def write(self, plan: Iterable[Planned], index: int | None = None) -> list[str]:
        planned = list(islice(plan, MAX_SLIDES + 1))
        if len(planned) > MAX_SLIDES:
            raise InputError(f"The deck would have more than {MAX_SLIDES} slides: split it.", "too_large")
        root = self._design.root
        if (listing := find(root, "sldIdLst")) is None:
            listing = insert_before(root, element("<p:sldIdLst/>"), "sldSz", "notesSz")
        taken = {integer(entry.get("id")) for entry in listing}
        ids = (number for number in count(_FIRST_ID) if number not in taken)
        first = len(listing) if index is None else min(index, len(listing))
        parts = []
        for place, (title, page, notes) in enumerate(planned, first):
            slide = Slide(self._design, page.layout, place + 1, self._findings)
            slide.write(title, page.shapes, notes)
            listing.insert(place, entry := element(f'<p:sldId id="{next(ids)}" r:id="{slide.key}"/>'))
            _join_section(root, entry)
            parts.append(slide.part)
        return parts


def _join_section(root: Element, entry: Element) -> None:
    """In a deck with sections every slide is in one: that of the slide before it, or else the first."""
    if sections := root.findall("{*}extLst/*/{*}sectionLst/*/{*}sldIdLst"):
        previous = attribute(entry.getprevious(), "id")
        places = ((one, at) for one in sections for at, old in enumerate(one, 1) if old.get("id") == previous)
        section, place = next(places, (sections[0], 0))
        child(section, "sldId", place, id=attribute(entry, "id"))
