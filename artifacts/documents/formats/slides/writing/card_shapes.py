"""Draws cards, steps and milestones whose places are settled, in the manner of the design."""

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from artifacts.documents.content.theme import Manner
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.markup import Box, geometry, quarter
from artifacts.documents.formats.slides.writing.panels import Panel, Slot, rule

POINT = 18


class Form(Enum):
    CARDS = auto()
    COLUMNS = auto()
    PROCESS = auto()
    TIMELINE = auto()


class Card(NamedTuple):
    head: Panel
    body: Panel
    is_chosen: bool


def _body(card: Card, design: Design, is_tinted: bool) -> list[Panel]:
    palette = design.palette
    edge = palette.solid if card.is_chosen else "" if is_tinted else palette.line
    body = replace(card.body, fill=palette.wash * (is_tinted or card.is_chosen), outline=edge)
    return [body] * (body.box.height > 1)


def on_line(cards: list[Card], design: Design, circle: float) -> Iterator[Panel]:
    palette, first, last = design.palette, cards[0].head.box, cards[-1].head.box
    yield rule(first.left, first.top + first.height / 2 - 1.5, last.right - first.left, palette.line, 3)
    for card in cards:
        box, middle = card.head.box, card.head.box.left + card.head.box.width / 2
        # No placeholder, which LibreOffice would draw as a rectangle.
        head = replace(card.head, geometry=geometry("roundRect", adj=30_000), insets=(4, 0, 4, 0))
        if circle:
            round_box = box._replace(left=middle - circle / 2, width=circle)
            head = replace(head, box=round_box, geometry=geometry("ellipse"), insets=(0, 0, 0, 0))
        yield head
        if card.body.passages:
            yield from _body(card, design, True)
            stem = Box(middle - 1, box.bottom, 2, card.body.box.top - box.bottom)
            yield Panel("Line", stem, fill=design.mark)


def drawn(cards: list[Card], design: Design, form: Form, gap: float) -> Iterator[Panel]:
    palette, unit, manner = design.palette, design.unit, design.manner
    for card in cards:
        head, box = replace(card.head, slot=Slot.HEADING), card.head.box
        is_solid = head.fill == palette.solid
        body, marks = _body(card, design, is_solid and manner is Manner.MODERN), []
        if form is Form.PROCESS:
            point = geometry("homePlate", adj=POINT * unit / min(box.height, box.width) * 100_000)
            head = replace(card.head, geometry=point, insets=(head.insets[0], 0, 4, 0))
        elif form is Form.COLUMNS:
            body = [card.body] * bool(card.body.passages)
            marks = [rule(box.left, box.bottom, box.width, palette.accent, 4 if card.is_chosen else 1.5)]
            divider = Box(box.left - gap / 2, box.top, 0.75, card.body.box.bottom - box.top)
            marks += [Panel("Rule", divider, fill=palette.line)] * (box.left > cards[0].head.box.left)
        else:
            head = replace(head, outline=body[0].outline if body else "")
            if design.is_own and manner is Manner.MODERN and is_solid and box.height > 100 * unit:
                corner = Box(box.right - 44 * unit, box.top, 44 * unit, 44 * unit)
                marks = [Panel("Corner", corner, fill=design.mark, geometry=quarter(1, 0))]
            elif manner is not Manner.MODERN or card.is_chosen:
                # The classic title has its rule just above.
                top = box.bottom - 3 * unit if manner is Manner.CLASSIC else box.top
                marks = [rule(box.left, top, box.width, design.mark, 3 * unit)]
        yield from [head] * bool(head.passages)
        yield from body
        yield from marks if head.passages else ()
