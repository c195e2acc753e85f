"""What the slides near a place have in common, which a new one should have too."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cache, cached_property
from typing import TypeVar

from artifacts.documents.content.reading_order import Box
from artifacts.documents.formats.ooxml.alternates import chosen
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.formats.slides.editing.links import references
from artifacts.documents.formats.slides.editing.runs import signature, usual_look
from artifacts.documents.formats.slides.layouts import (
    BODIES,
    MARGINS,
    SHAPES,
    TITLES,
    Slide,
    placeholder_type,
)
from artifacts.documents.formats.slides.measuring import TextFrame, has_text
from artifacts.documents.package.elements import Element, attribute, children, find, local

T = TypeVar("T")

_NEAR = 8


class Sample:
    """A slide as it was stored. Many decks have text boxes where others have placeholders."""

    def __init__(self, deck: Deck, index: int) -> None:
        self.slide = Slide(deck.stored, deck.slides[index].part, deck.templates)
        self._page = deck.size
        self.looks = cache(self._looks)
        self.shapes = {
            shape: box
            for shape in chosen(self.slide.tree, *SHAPES)
            if (box := self.slide.box(shape)) is not None
        }
        kinds = set(map(placeholder_type, self.shapes))
        layout = attribute(self.slide.templates.get(self.slide.layout), "type")
        # LibreOffice writes a cover with a plain title, and on any layout.
        is_low = self.box_of(self.title).top > self._page.height * 0.2 if "subTitle" in kinds else False
        is_cover = (
            "ctrTitle" in kinds
            or is_low
            or (not index and len(deck.slides) > 1 and not kinds & {*TITLES, *BODIES})
        )
        self.is_plain = not is_cover and layout not in ("title", "secHead")

    @cached_property
    def texts(self) -> list[Element]:
        shapes = (
            each for each in self.shapes if local(each) == "sp" and placeholder_type(each) not in MARGINS
        )
        return [
            each for each in shapes if has_text(each) and self.shapes[each].top < self._page.height * 0.88
        ]

    @cached_property
    def title(self) -> Element | None:
        """Or else the text in the largest type near the top."""
        if own := [each for each in self.texts if placeholder_type(each) in TITLES]:
            return own[0]
        high = (each for each in self.texts if self.shapes[each].top < self._page.height * 0.2)
        low = (each for each in high if self.shapes[each].height < self._page.height * 0.3)
        return max(low, key=self.type_size, default=None)

    @property
    def has_real_title(self) -> bool:
        return self.title is not None and bool(placeholder_type(self.title))

    @cached_property
    def body(self) -> Element | None:
        others = (each for each in self.texts if each is not self.title)
        return max(
            others, key=lambda each: (placeholder_type(each) in BODIES, self.shapes[each].area), default=None
        )

    @cached_property
    def is_only_text(self) -> bool:
        """Whether its body has all the room that its author gives to content."""
        large = (
            each
            for each, box in self.shapes.items()
            if self._page.area / 25 < box.area < self._page.area * 0.9
        )
        return self.body is not None and all(each in (self.title, self.body) for each in large)

    def box_of(self, shape: Element | None) -> Box:
        return Box(0, 0, 0, 0) if shape is None else self.shapes[shape]

    def _looks(self, shape: Element) -> Hashable:
        """Equal for shapes whose text is formatted alike."""
        paragraph = next(filter(has_text, children(find(shape, "txBody"), "p")))
        return signature(usual_look(paragraph)), signature(find(shape, "txBody", "lstStyle"))

    def type_size(self, shape: Element) -> float:
        frame = TextFrame(self.slide, shape)
        return frame.type_size(next(filter(has_text, frame.paragraphs))) / frame.scale

    @cached_property
    def fixtures(self) -> dict[Hashable, Element]:
        """What may be drawn on every slide, such as a logo, a band or a page number, by what would then be equal."""
        found: dict[Hashable, Element] = {}
        for shape, box in self.shapes.items():
            if (
                not placeholder_type(shape)
                and shape not in (self.title, self.body)
                and local(shape) != "graphicFrame"
            ):
                words = "".join(each.findtext("{*}t") or "" for each in shape.iter("{*}r"))
                links = self.slide.package.relationships(self.slide.part)
                used = tuple(links.get(key) for _, _, key in references(shape))
                found[local(shape), box, words, used] = shape
        return found


class Habits:
    """`near` has the slides around the edge before the one at `index`, the nearest first."""

    def __init__(self, deck: Deck, index: int) -> None:
        self._is_whole_deck = len(deck.slides) == 1
        order = sorted(range(len(deck.slides)), key=lambda at: abs(at - index + 0.6))
        self.near = [deck.one(Sample, at) for at in order[:_NEAR]]
        self.plain = [each for each in self.near if each.is_plain]

    @cached_property
    def favour(self) -> dict[str, float]:
        """For layouts and masters. A layout whose placeholders were left unused says little."""
        favour: dict[str, float] = {}
        for rank, sample in enumerate(self.near, 2):
            for part in sample.slide.templates:
                favour[part] = favour.get(part, 0) + (1 if sample.body is not None else 0.3) / rank
        return favour

    @cached_property
    def drawn_by_hand(self) -> Sample | None:
        """A typical slide, where their authors drew text boxes instead of filling a layout's placeholders."""
        titled = [each for each in self.plain if each.title is not None]
        if any(each.body is not None and placeholder_type(each.body) in BODIES for each in titled):
            return None
        boxed = [each for each in titled if each.body is not None or not each.has_real_title]
        return usual(boxed, lambda each: (each.slide.layout, each.box_of(each.title)), least=0)

    def like(self, layout: str) -> list[Sample]:
        """Without a cover that shares the layout of plain slides."""
        found = [each for each in self.near if each.slide.layout == layout]
        return [each for each in found if each.is_plain] or found

    def fixtures(self, samples: Sequence[Sample], body: Box) -> list[tuple[Sample, Element]]:
        """From back to front. What would lie among the content is content, however often it is repeated."""
        counts = Counter(key for sample in samples for key in sample.fixtures)
        shared = {
            key
            for key, count in counts.items()
            if count > len(samples) / 2 and (count > 1 or self._is_whole_deck)
        }
        model = max(samples, key=lambda each: len(shared & each.fixtures.keys()), default=None)
        found = []
        for key, shape in model.fixtures.items() if model else ():
            assert model is not None
            inside = model.shapes[shape].within(body).area
            is_aside = (
                inside < min(body.area * 0.03, model.shapes[shape].area * 0.6 + 1)
                or inside >= body.area * 0.95
            )
            if key in shared and is_aside and (counts[key] > 1 or not has_text(shape)):
                found.append((model, shape))
        return found


def usual(items: Sequence[T], key: Callable[[T], Hashable], least: float = 0.5) -> T | None:
    """The first of those that are most alike, if they are more than this share of all."""
    keys = [key(each) for each in items]
    common, count = next(iter(Counter(keys).most_common(1)), (None, 0))
    return items[keys.index(common)] if count > len(items) * least else None
