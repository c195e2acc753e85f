"""Draws cards, steps and milestones whose places are settled, in the manner of the design."""

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from artifacts.documents.content.theme import Manner
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.markup import Box, geometry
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


def marker(left: float, middle: float, design: Design, is_chosen: bool) -> list[Panel]:
    """A point on a line of time. The chosen one has a ring around it."""
    rings = [(15, design.mark), (11, design.palette.wash)] * is_chosen + [(7.5, design.palette.strong)]
    sized = ((radius * design.unit, paint) for radius, paint in rings)
    return [
        Panel(
            "Dot",
            Box(left - each, middle - each, 2 * each, 2 * each),
            fill=paint,
            geometry=geometry("ellipse"),
        )
        for each, paint in sized
    ]


def on_line(cards: list[Card], design: Design) -> Iterator[Panel]:
    """Each date above its marker, and its card hung under it."""
    palette, unit, first, last = design.palette, design.unit, cards[0].head.box, cards[-1].head.box
    level = first.bottom + 24 * unit
    axis = Box(first.left, level - 6 * unit, last.right - first.left, 12 * unit)
    yield Panel("Line", axis, fill=palette.strong, geometry=geometry("rightArrow", adj1=20_000, adj2=110_000))
    for head, body, is_chosen in cards:
        left = head.box.left + head.insets[0] + 8 * unit
        yield replace(head, anchor="b", slot=Slot.HEADING)
        if body.passages:
            yield replace(body, fill=palette.solid if is_chosen else palette.wash)
            yield Panel("Line", Box(left - 0.5, level, 1, body.box.top - level), fill=palette.strong)
        yield from marker(left, level, design, is_chosen)


def drawn(cards: list[Card], design: Design, form: Form, gap: float) -> Iterator[Panel]:
    palette, unit, manner = design.palette, design.unit, design.manner
    for card in cards:
        head, box = replace(card.head, slot=Slot.HEADING), card.head.box
        is_solid = head.fill == palette.solid
        is_tinted = is_solid and (manner is Manner.MODERN or form is Form.PROCESS)
        body, marks = _body(card, design, is_tinted), []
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
            if manner is not Manner.MODERN or card.is_chosen:
                # The classic title has its rule just above.
                top = box.bottom - 3 * unit if manner is Manner.CLASSIC else box.top
                marks = [rule(box.left, top, box.width, design.mark, 3 * unit)]
        yield from [head] * bool(head.passages)
        yield from body
        yield from marks if head.passages else ()
