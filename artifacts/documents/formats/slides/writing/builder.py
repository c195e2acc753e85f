"""Plans and writes slides on a presentation's own layouts: one for each heading, continued where it is long."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from artifacts.documents.content.spans import joined
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.documents.formats.ooxml.markup import element, insert_before
from artifacts.documents.formats.slides.writing.choosing import pages_of
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.pages import Page
from artifacts.documents.formats.slides.writing.slide import Slide
from artifacts.documents.formats.slides.writing.topics import Topic
from artifacts.documents.package.elements import find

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

    def plan(self, topics: Iterable[Topic], *, is_plain: bool = False) -> Iterator[Planned]:
        """If it `is_plain`, content is only stacked, unless its heading asks for a layout."""
        design = self._design
        for topic in topics:
            found = pages_of(topic, design, self._findings, is_plain=is_plain)
            for index, page in enumerate(found):
                continues = bool(topic.title and (index or topic.continues))
                title = joined(topic.title, design.details.language.continued * continues)
                yield Planned(title, page, [] if index else topic.notes)

    def write(self, plan: Iterable[Planned]) -> list[str]:
        """Into a presentation that has no slides. Returns their parts."""
        root = self._design.root
        if (listing := find(root, "sldIdLst")) is None:
            listing = insert_before(root, element("<p:sldIdLst/>"), "sldSz", "notesSz")
        parts = []
        for place, (title, page, notes) in enumerate(limited(plan)):
            slide = Slide(self._design, page.layout, place + 1, self._findings)
            slide.write(title, page, notes)
            listing.append(element(f'<p:sldId id="{_FIRST_ID + place}" r:id="{slide.key}"/>'))
            parts.append(slide.part)
        return parts


def limited(plan: Iterable[Planned]) -> list[Planned]:
    planned = list(islice(plan, MAX_SLIDES + 1))
    if len(planned) > MAX_SLIDES:
        raise InputError(f"The deck would have more than {MAX_SLIDES} slides: split it.", "too_large")
    return planned
