"""Parallel things side by side, as cards, the steps of a process or the dates of a timeline."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from artifacts.documents.content.blocks import Align, Heading, ListItem
from artifacts.documents.content.spans import joined
from artifacts.documents.content.theme import Manner
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.items import Item
from artifacts.documents.formats.slides.writing.markup import Box, geometry
from artifacts.documents.formats.slides.writing.panels import (
    GAP,
    Panel,
    Slot,
    needed,
    rule,
    set_text,
    surface,
)
from artifacts.documents.formats.slides.writing.pieces import Passage

# Of a heading and of the text under it. The first few are for cards that would otherwise be nearly empty.
SIZES = ((24, 22), (22, 20), (22, 18), (20, 16), (18, 14))
_SPARSE = SIZES[:2]
# How many stand in a row of a grid.
_GRIDS = {4: 2, 5: 3, 6: 3, 7: 4, 8: 4}
_AXIS, _DOT, _POINT = 34, 16, 18
# In ems: text in a narrower column is hard to read.
_LEAST_MEASURE = 6


class Form(Enum):
    CARDS = auto()
    COLUMNS = auto()
    PROCESS = auto()
    TIMELINE = auto()


class _Card(NamedTuple):
    head: Box
    heading: list[Passage]
    body: Box
    text: list[Passage]


def heading_of(item: Item, width: float, size: float, ink: str, align: Align | None = None) -> list[Passage]:
    number = "" if item.number is None else str(item.number)
    words = joined(number, ". " * bool(number and item.head), item.head)
    return set_text([Heading(3, words)] * bool(words), width, size, ink, align=align, is_display=True)


def side_by_side(
    items: Sequence[Item], box: Box, design: Design, form: Form, least: int = 0
) -> list[Panel] | None:
    """In the largest type that fits, down to the `least`. Cards, which have no order, may also take two rows."""
    count = len(items)
    options = [count] if count <= (6 if form in (Form.PROCESS, Form.TIMELINE) else 4) else []
    if form in (Form.CARDS, Form.COLUMNS) and count in _GRIDS:
        is_read_across = form is Form.COLUMNS or items[0].number is not None
        options.insert(len(options) if is_read_across else 0, _GRIDS[count])
    tries = (
        _fitted(items, box, design, form, columns, sizes)
        for sizes in SIZES
        if sizes[1] >= least
        for columns in options
    )
    return next(filter(None, tries), None)


def _fitted(
    items: Sequence[Item], box: Box, design: Design, form: Form, columns: int, sizes: tuple[int, int]
) -> list[Panel] | None:
    palette, unit, rows = design.palette, design.unit, -(-len(items) // columns)
    gap, pad = (GAP if columns < 5 else 12) * unit, (22 if columns < 4 else 14) * unit
    side, gap = (0, gap * 2.4) if form is Form.COLUMNS else (pad, gap)
    width = box.grid(len(items), columns, gap)[0].width - 2 * side
    head_width = width - _POINT * unit * (form is Form.PROCESS) / 2
    large, small = (round(each * unit) for each in sizes)
    is_filled = form is Form.PROCESS or (form is Form.CARDS and design.manner is Manner.MODERN)
    ink = palette.on_solid if is_filled else palette.strong
    align = Align.CENTER if design.manner is Manner.CLASSIC and side else None
    headings = [heading_of(item, head_width, large, ink, align) for item in items]
    is_prose = not any(isinstance(each, ListItem) for item in items for each in item.body)
    spacing = 0.7 if sizes in _SPARSE and rows == 1 else 0.4
    texts = [
        set_text(item.body, width, small, align=align if is_prose else None, gap=spacing) for item in items
    ]
    head, body = (
        max(needed(each, head_width) for each in headings),
        max(needed(each, width) for each in texts),
    )
    is_crowded = head > large * (1.5 if sizes == SIZES[0] else 2.6 if sizes != SIZES[-1] else 4)
    is_narrow = width < small * (_LEAST_MEASURE + 3 * (sizes in _SPARSE and body > small * 3.9))
    head += (18 if rows > 1 else 40 if sizes in _SPARSE else 26) * unit * bool(head)
    between = {Form.TIMELINE: _AXIS, Form.PROCESS: 10}.get(form, 0) * unit
    room, pad = (box.height - gap * (rows - 1)) / rows, pad if rows == 1 else 14 * unit
    # A body much taller than its heading is read with it, and not after all the headings.
    height = head + between + (max(body + 2 * pad, head * 1.55) if body else 0)
    most = room * (0.86 if sizes in _SPARSE and rows == 1 else 1)
    if height > most or is_crowded or is_narrow or (rows > 1 and sizes == SIZES[0]):
        return None
    if sizes in _SPARSE and any(each.has_stray for text in (*headings, *texts) for each in text):
        return None
    if not body:
        head = height = min(room, 170 * unit)
    else:
        height = room if rows > 1 or height > room * 0.75 else max(height + pad, room * 0.68)
    boxes = box.middle(height * rows + gap * (rows - 1)).grid(len(items), columns, gap)
    cards = [
        _Card(each._replace(height=head), heading, each.less(top=head + between), text)
        for each, heading, text in zip(boxes, headings, texts, strict=True)
    ]
    # The first lines stay level, and the fullest card has about as much room under its text as above.
    above = min(max((cards[0].body.height - body) * 0.42, pad), 34 * unit) if side else pad
    return list(_drawn(cards, design, form, (side, above), gap))


def _drawn(
    cards: list[_Card], design: Design, form: Form, pads: tuple[float, float], gap: float
) -> Iterator[Panel]:
    palette, unit, manner, (side, above) = design.palette, design.unit, design.manner, pads
    name = {Form.PROCESS: "Step", Form.TIMELINE: "Milestone"}.get(form, "Card")
    if form is Form.TIMELINE:
        first, last = cards[0].head, cards[-1].head
        yield rule(first.left, first.bottom + _DOT * unit / 2 - 1, last.right - first.left, palette.line, 2)
    for card in cards:
        box, whole = card.head, card.head._replace(height=card.body.bottom - card.head.top)
        head = Panel(f"{name} heading", box, card.heading, (side, 0, side, 0), "ctr", slot=Slot.HEADING)
        body = Panel(f"{name} text", card.body, card.text, (side, above, side, 6), slot=Slot.BODY)
        marks: list[Panel] = []
        if form is Form.PROCESS:
            # No placeholder, which LibreOffice would draw as a rectangle.
            point = geometry("homePlate", adj=_POINT * unit / min(box.height, box.width) * 100_000)
            head = replace(
                head, fill=palette.solid, geometry=point, slot=None, insets=(side, 0, side * 0.7, 0)
            )
            head, body = (
                replace(head, box=box.less(right=-gap * 0.5 * (card is not cards[-1]))),
                surface(design, body),
            )
        elif form is Form.TIMELINE:
            head, body = replace(head, anchor="b", insets=(side, 0, side, 10 * unit)), surface(design, body)
            left = box.left + (side if manner is not Manner.CLASSIC else (box.width - _DOT * unit) / 2)
            marks = [dot(Box(left, box.bottom, _DOT * unit, _DOT * unit), design)]
        elif form is Form.COLUMNS:
            marks = [rule(box.left, box.bottom, box.width, palette.accent, 1.5)] * bool(card.heading)
            divider = Box(box.left - gap / 2, box.top, 0.75, whole.height)
            marks += [Panel("Rule", divider, fill=palette.line)] * (box.left > cards[0].head.left)
        elif manner is Manner.MODERN:
            head, body = replace(head, fill=palette.solid), surface(design, body)
        else:
            yield surface(design, Panel(name, whole))
            paint = palette.second if manner is Manner.CLASSIC else palette.line
            marks = [rule(box.left + side, box.bottom, box.width - 2 * side, paint)] * bool(
                card.heading and card.text
            )
        yield from [head] * bool(card.heading)
        if card.body.height > 1 and (body.fill or body.outline or card.text):
            yield body
        yield from marks


def dot(box: Box, design: Design) -> Panel:
    return Panel("Dot", box, fill=design.palette.accent, geometry=geometry("ellipse"))
