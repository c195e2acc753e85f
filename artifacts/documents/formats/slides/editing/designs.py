"""The deck's design for the slide builder: its layouts as the slides near a place use them."""

import re
from collections import Counter
from dataclasses import replace
from functools import cached_property

from artifacts.documents.content.details import Details
from artifacts.documents.content.language import ENGLISH, Language, language_of
from artifacts.documents.content.reading_order import Box
from artifacts.documents.formats.ooxml.markup import EMU_PER_POINT, escape
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.formats.slides.editing.habits import Habits, Sample, usual
from artifacts.documents.formats.slides.editing.places import GAP
from artifacts.documents.formats.slides.editing.runs import signature
from artifacts.documents.formats.slides.layouts import placeholder_of, placeholder_type
from artifacts.documents.formats.slides.writing import markup
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.frames import LINE_HEIGHT, Frame, Layout, Level
from artifacts.documents.package.elements import Element, find

PADDING = (14.4, 7.2)
_TEXT_SIZE = 18
_PANELS = r"(?:(?:Card|Step|Milestone|Row) (?:heading|text)|Key figure) \d+"
PANEL_NAME, _PANEL_IN_XML = re.compile(_PANELS), re.compile(f'name="{_PANELS}"'.encode())


class Designs:
    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        self._plain: dict[Language, Design] = {}
        self._near: dict[tuple[Language, int], Design] = {}

    @cached_property
    def _own(self) -> Language:
        roots = [self._deck.stored.tree(slide.part) for slide in self._deck.slides[:12]]
        runs = (each for root in roots for each in root.iter("{*}rPr"))
        tag = next((tag for tag, _ in Counter(each.get("lang") for each in runs).most_common(2) if tag), "")
        words = " ".join(each.text or "" for root in roots for each in root.iter("{*}t"))
        found = language_of(words)
        return (
            found
            if found.is_east_asian or not tag or tag[:2] in ("zh", "ja", "ko")
            else replace(found, tag=tag)
        )

    def plain(self, text: str) -> Design:
        """In the deck's language, or in that of the text where the deck has no East Asian text and this has."""
        language = self._own
        if not language.font and (found := language_of(text)) != ENGLISH:
            language = found
        if language not in self._plain:
            self._plain[language] = Design(self._deck.package, Details(language))
        return self._plain[language]

    def near(self, index: int, text: str) -> Design:
        plain, habits = self.plain(text), self._deck.one(Habits, index)
        if (key := (plain.details.language, index)) not in self._near:
            model = None if plain.is_own else habits.drawn_by_hand
            design = plain.favouring(habits.favour, self._drawn_by_hand(model, habits) if model else None)
            if model is not None:
                design.columns = _in_two(design.content)
            elif not self.is_arranged(design):
                design.content = _as_used(design.content, habits)
            self._near[key] = design
        return self._near[key]

    def is_arranged(self, design: Design) -> bool:
        """Whether `create` made the deck, so that its layouts follow from its content. Others keep to their own."""
        return design.is_own or self._has_panels

    @cached_property
    def _has_panels(self) -> bool:
        return any(_PANEL_IN_XML.search(self._deck.stored.read(slide.part)) for slide in self._deck.slides)

    def _drawn_by_hand(self, model: Sample, habits: Habits) -> Layout:
        assert model.title is not None
        page, title = self._deck.size, model.shapes[model.title]
        like = habits.like(model.slide.layout)
        margin = min(title.left, page.width * 0.1)
        box = Box(margin, title.bottom + GAP, page.width - margin, page.height * 0.88)
        if alone := usual(
            [each for each in like if each.is_only_text], lambda each: each.box_of(each.body), 0
        ):
            own = alone.box_of(alone.body)
            box = replace(own, bottom=max(own.bottom, box.bottom)) if own.width > box.width * 0.7 else box
        text = text_model(like, is_title=False, least=0)
        size = text[0].type_size(text[1]) if text else _TEXT_SIZE
        placeholder = placeholder_of(model.title)
        marks = "".join(
            f' {key}="{escape(value)}"' for key, value in (() if placeholder is None else placeholder.items())
        )
        heading = text_frame(title, model.type_size(model.title))
        heading = replace(heading, kind="title", reference=f"<p:ph{marks}/>" * (placeholder is not None))
        master = next(reversed(model.slide.templates), "")
        return Layout(model.slide.layout, master, "obj", heading, (text_frame(box, size),), (), 0)


def in_points(box: Box) -> markup.Box:
    return markup.Box(*(each / EMU_PER_POINT for each in (box.left, box.top, box.width, box.height)))


def in_emu(box: markup.Box) -> Box:
    edges = (box.left, box.top, box.left + box.width, box.top + box.height)
    return Box(*(each * EMU_PER_POINT for each in edges))


def text_frame(box: Box, size: float = _TEXT_SIZE) -> Frame:
    return Frame(
        "", "", "", in_points(box), PADDING, (Level(size, 0, size * 0.3, LINE_HEIGHT, has_bullet=False),)
    )


def text_model(samples: list[Sample], *, is_title: bool, least: float = 0.5) -> tuple[Sample, Element] | None:
    """A title or body whose text is formatted as that of most is."""

    pairs = [
        (each, shape) for each in samples if (shape := each.title if is_title else each.body) is not None
    ]
    if not is_title and any(placeholder_type(shape) for _, shape in pairs):
        pairs = [pair for pair in pairs if placeholder_type(pair[1])]
    alone = [pair for pair in pairs if pair[0].is_only_text]
    # One text that was made small to share its slide is no habit.
    return (
        usual(alone or pairs, lambda pair: pair[0].looks(pair[1]), least)
        if alone or is_title or not least or len(pairs) > 1
        else None
    )


def place_model(samples: list[Sample], *, is_title: bool) -> tuple[Sample, Element] | None:
    """A title or body that stands where most do, and has their fill."""
    pairs = [
        (each, shape)
        for each in samples
        if (shape := each.title if is_title else each.body) is not None and (is_title or each.is_only_text)
    ]
    return usual(pairs, lambda pair: signature(find(pair[1], "spPr")))


def _in_two(layout: Layout) -> Layout:
    (body,) = layout.bodies
    left = body.box._replace(width=body.box.width * 0.48)
    sides = (left, left._replace(left=left.left + body.box.width - left.width))
    return replace(layout, bodies=tuple(replace(body, box=each) for each in sides))


def _as_used(layout: Layout, habits: Habits) -> Layout:
    """With the places and sizes that the author gave its placeholders on most slides."""
    like, frames = habits.like(layout.part), []
    for frame, is_title in ((layout.title, True), (layout.bodies[0], False)):
        if (text := text_model(like, is_title=is_title)) and placeholder_type(text[1]):
            scale = text[0].type_size(text[1]) / frame.levels[0].size
            frame = replace(
                frame, levels=tuple(replace(each, size=round(each.size * scale)) for each in frame.levels)
            )
        place = place_model(like, is_title=is_title)
        if (
            place
            and placeholder_type(place[1])
            and (box := in_points(place[0].shapes[place[1]])).height > frame.box.height * 0.7
        ):
            frame = replace(frame, box=box)
        frames.append(frame)
    return replace(
        layout, title=frames[0], bodies=(frames[1] if like else _in_line(frames[0], frames[1], habits),)
    )


def _in_line(title: Frame, body: Frame, habits: Habits) -> Frame:
    """The body begins under its title where the author's do. LibreOffice writes layouts that ignore their master."""
    boxes = [
        in_points(each.box_of(each.body))
        for each in habits.plain
        if each.body is not None and placeholder_type(each.body)
    ]
    own = next((each for each in boxes if abs(each.left - title.box.left) < 2), None)
    bottom = body.box.top + body.box.height
    if own is None or body.box.left > title.box.left - 2 or bottom - own.top < body.box.height * 0.7:
        return body
    return replace(body, box=title.box._replace(top=own.top, height=bottom - own.top))
