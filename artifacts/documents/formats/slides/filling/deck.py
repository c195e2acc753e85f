"""Makes the slides of a filled deck. The template's own slide is the first that is made of it."""

from collections import Counter

from lxml import etree

from artifacts.documents.content.language import language_of
from artifacts.documents.content.requests import Beside
from artifacts.documents.content.templates.filling import Filling
from artifacts.documents.content.text_map import Edit
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.shape_text import text_map
from artifacts.documents.formats.slides.editing import traces
from artifacts.documents.formats.slides.editing.deck import Deck, counted
from artifacts.documents.formats.slides.editing.slide_copies import copy_slide
from artifacts.documents.formats.slides.editing.slide_list import SlideList
from artifacts.documents.formats.slides.editing.targets import Kind, Target
from artifacts.documents.formats.slides.filling.slide import SlideFill, Work
from artifacts.documents.formats.slides.filling.template import Template
from artifacts.documents.formats.slides.layouts import TITLES, Slide, placeholder_type
from artifacts.documents.formats.slides.measuring import has_text

MAX_SLIDES = 2_000


def fill_deck(deck: Deck, filling: Filling) -> Work:
    """The deck must be as it is stored, and is to be read anew afterwards."""
    work = Work(deck, filling, template := Template(deck))
    found = [each for each in filling.fill(list(template.units())) if each.unit.node is not None]
    if not found:
        raise InputError("With these values no slide is left, and a deck needs one.")
    slides = _Slides(deck, len(found))
    for filled in found:
        first = SlideFill(work, filled, slides.next(filled.unit.node))
        divided = first.divided()
        for page in range(max(map(len, divided.values()), default=1)):
            fill = SlideFill(work, filled, slides.next(filled.unit.node)) if page else first
            fill.write({shape: own[page] if page < len(own) else [] for shape, own in divided.items()})
            if page:
                _mark_continued(work, fill.slide)
    filling.done += slides.finish()
    return work


class _Slides:
    def __init__(self, deck: Deck, count: int) -> None:
        self._deck, self._numbers = deck, deck.reading.numbers
        self._made: Counter[Slide] = Counter()
        self._kept: list[Slide] = []
        self._require_room(count)

    def _require_room(self, count: int) -> None:
        if count > max(MAX_SLIDES, len(self._deck.slides)):
            raise InputError(f"These values would make more than {MAX_SLIDES:,} slides.", "too_large")

    def _target(self, slide: Slide) -> Target:
        at = f"slide{self._numbers[slide]}"
        return Target(Kind.SLIDE, at, slide, at, slide.root)

    def next(self, model: Slide) -> Slide:
        deck = self._deck
        self._made[model] += 1
        self._require_room(self._made.total())
        if not self._kept or self._numbers[model] > self._numbers[self._kept[-1]]:
            self._kept.append(model)
            return deck.page(model.part)
        slide = copy_slide(deck, deck.stored, self._target(model), Beside("", True), self._kept[-1], "")
        # One line tells of all the copies.
        deck.report.done.pop()
        return slide

    def finish(self) -> list[str]:
        deck, kept = self._deck, set(self._kept)
        for slide in (slide for slide in deck.slides if slide not in kept):
            deck.one(SlideList).delete(self._target(slide))
        traces.forget_thumbnail(deck)
        deck.finish()
        # The order of the slides is read from the part as it is stored.
        package = deck.package
        package.put(package.main, etree.tostring(package.tree(package.main), encoding="unicode"))
        made = ((number, self._made[slide]) for slide, number in self._numbers.items())
        return [
            f"Made {counted(count, 'slide')} of the template's slide{number}."
            if count
            else f"Left out slide{number}."
            for number, count in made
            if count != 1
        ]


def _mark_continued(work: Work, slide: Slide) -> None:
    titles = (shape for shape in slide.root.iter("{*}sp") if placeholder_type(shape) in TITLES)
    for title in filter(has_text, titles):
        mapped = text_map([each for each in title.iter("{*}p") if has_text(each)][-1])
        words = " ".join(each.text or "" for each in slide.root.iter("{*}t"))
        mapped.edits = [Edit(len(mapped.text), len(mapped.text), language_of(words).continued)]
        mapped.write()
        work.changed.append(title)
