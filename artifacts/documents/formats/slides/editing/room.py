"""Finds room on a slide for something new: a waiting placeholder, a free place, or part of a text's own."""

from dataclasses import replace

from artifacts.documents.content.reading_order import Box
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.formats.slides.editing.fitting import Fitting
from artifacts.documents.formats.slides.editing.places import (
    GAP,
    LEAST,
    content_area,
    free_places,
    is_vacant,
    lies_beside,
    obstacles,
    set_box,
)
from artifacts.documents.formats.slides.editing.shapes import take_out
from artifacts.documents.formats.slides.editing.targets import Kind, Target
from artifacts.documents.formats.slides.layouts import BODIES, Slide, placeholder_type
from artifacts.documents.formats.slides.measuring import TextFrame, has_text
from artifacts.documents.package.elements import Element, local

_ADVICE = "`delete` something there in an earlier operation, or `insert` a new slide for it"
# How far text may shrink to share its place.
_SHARED_SCALE = 0.7


class Room:
    def __init__(self, deck: Deck, slide: Slide) -> None:
        self._deck, self._slide = deck, slide
        self._boxes = {shape: box for shape, box in slide.placed() if shape not in deck.gone}
        self._area = content_area(slide, deck.size)

    def _taken(self, area: Box, moved: Element | None = None) -> list[Box]:
        grown = (
            replace(box, bottom=box.bottom + self._deck.growth[shape])
            for shape, box in self._boxes.items()
            if shape in self._deck.growth and shape is not moved
        )
        return [*obstacles(self._slide, area, self._deck.gone, moved), *grown]

    def is_free(self, box: Box) -> bool:
        return all(
            each.within(box).area <= min(box.area, each.area) * 0.05 for each in self._taken(self._area)
        )

    def find(
        self, anchor: Element | None, is_after: bool, least: tuple[float, float], moved: Element | None = None
    ) -> Box:
        """At least so wide and high, in EMU."""
        width, height = least
        for shape, box in self._boxes.items():
            if (
                is_vacant(shape)
                and box.width >= width
                and box.height >= height
                and not self._deck.claims.has(shape, Use.CHANGE)
            ):
                take_out(self._deck, self._slide, shape)
                return box
        beside = self._boxes.get(anchor) if anchor is not None else None
        free = free_places(self._area, self._taken(self._area, moved))
        places = [each for each in free if each.width >= width and each.height >= height]
        if places:
            return max(
                places, key=lambda each: (beside is None or lies_beside(each, beside, is_after), each.area)
            )
        texts = [each for each in self._boxes if local(each) == "sp" and has_text(each) and each is not moved]
        bodies = [
            each
            for each in texts
            if each.getparent() is self._slide.tree and placeholder_type(each) in ("", *BODIES)
        ]
        for shape in sorted(bodies, key=lambda each: (each is not anchor, -self._boxes[each].area))[:2]:
            if freed := self._share(shape, is_after or shape is not anchor, width, height):
                return freed
        raise InputError(f"The slide has no room for it: {_ADVICE}.")

    def _share(self, shape: Element, is_after: bool, width: float, height: float) -> Box | None:
        """Short text keeps its width, and longer text one side."""
        box, frame = self._boxes[shape], TextFrame(self._slide, shape)
        needed = frame.drawn(box).height + box.height - frame.inner(box).height + GAP
        half = (box.width - GAP) / 2
        ways = []
        if box.height - needed - GAP >= height and box.width >= width:
            edge = box.top + needed if is_after else box.bottom - needed - GAP
            ways.append((replace(box, bottom=edge), replace(box, top=edge + GAP)))
        left, right = replace(box, right=box.left + half), replace(box, left=box.right - half)
        frame.scale, frame.tightening = _SHARED_SCALE, 0.1
        if half >= width and box.height >= height and frame.drawn(left).height <= frame.inner(left).height:
            ways.insert(len(ways) * (needed < box.height * 0.4), (left, right))
        for first, second in ways:
            kept, freed = (first, second) if is_after else (second, first)
            if all(each.within(freed).area < freed.area * 0.02 for each in self._taken(self._area, shape)):
                set_box(shape, kept)
                self._deck.one(Fitting).watch(shape)
                name = self._slide.address_of(shape) or "a text"
                self._deck.say(f"Made {name} smaller, to give room")
                return freed
        return None

    def for_figure(self, anchor: Element | None, is_after: bool) -> Box:
        return self.find(anchor, is_after, (self._deck.size.width * LEAST, self._deck.size.height * LEAST))

    def for_shape(
        self, target: Target, box: Box, anchor: Element | None, is_after: bool, moved: Element | None
    ) -> Box:
        """A picture or chart may shrink much. Text and tables keep their type, and most of their room."""
        is_figure = target.kind in (Kind.PICTURE, Kind.CHART)
        if target.kind is Kind.SHAPE and has_text(target.shape) and placeholder_type(target.shape):
            frame = TextFrame(target.slide, target.shape)
            box = replace(box, bottom=min(box.bottom, box.top + frame.drawn(box).height * 1.5 + GAP))
        share = 1 if target.kind is Kind.DIAGRAM else 0.4 if is_figure else 0.75
        place = self.find(
            anchor, is_after, (box.width * share, box.height * (share if is_figure else 1)), moved
        )
        scale = min(place.width / max(box.width, 1), place.height / max(box.height, 1), 1)
        width, height = box.width * scale, box.height * (scale if is_figure else 1)
        left = place.left + (place.width - width) / 2
        return Box(left, place.top, left + width, place.top + height)
