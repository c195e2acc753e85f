"""Parallel things side by side, as cards, the steps of a process or the dates of a timeline; or one under the other."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from artifacts.documents.content.blocks import Align, Heading, ListItem
from artifacts.documents.content.spans import restyled
from artifacts.documents.content.text_width import text_width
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
)
from artifacts.documents.formats.slides.writing.pieces import Passage

# Of a heading and of the text under it. The first pair is for cards that would otherwise be nearly empty.
_SIZES = ((24, 22), (22, 18), (20, 16), (18, 14))
_AXIS, _DOT, _POINT = 34, 16, 18
# In ems: text in a narrower column is hard to read.
_LEAST_MEASURE = 6.5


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


def _heading(item: Item, width: float, size: float, ink: str, align: Align | None = None) -> list[Passage]:
    if item.head and item.number is not None:
        numbered = ListItem(0, f"{item.number}.", restyled(item.head, bold=True))
        return set_text([numbered], width, size, ink, is_display=True)
    words = item.head or ("" if item.number is None else str(item.number))
    return set_text([Heading(3, words)] * bool(words), width, size, ink, align=align, is_display=True)


def side_by_side(items: Sequence[Item], box: Box, design: Design, form: Form) -> list[Panel] | None:
    """In the largest type that fits. Cards, which have no order, may also take two rows."""
    count = len(items)
    options = [count] if count <= (6 if form in (Form.PROCESS, Form.TIMELINE) else 4) else []
    if form in (Form.CARDS, Form.COLUMNS):
        options += {4: [2], 5: [3], 6: [3], 7: [4], 8: [4]}.get(count, [])
        options = options[::-1] if count == 4 and box.width < 800 * design.unit else options
    tries = (_fitted(items, box, design, form, columns, sizes) for sizes in _SIZES for columns in options)
    return next(filter(None, tries), None)


def _fitted(
    items: Sequence[Item], box: Box, design: Design, form: Form, columns: int, sizes: tuple[int, int]
) -> list[Panel] | None:
    palette, unit, rows = design.palette, design.unit, -(-len(items) // columns)
    gap, pad = (GAP if columns < 5 else 12) * unit, (20 if columns < 4 else 14) * unit
    is_open = form is Form.COLUMNS or (design.manner is Manner.MINIMAL and form is not Form.PROCESS)
    is_filled = form is Form.PROCESS or (form is Form.CARDS and design.manner is Manner.MODERN)
    side, gap = (0, gap * 1.6) if is_open else (pad, gap)
    width = box.grid(len(items), columns, gap)[0].width - 2 * side
    head_width = width - _POINT * unit * (form is Form.PROCESS)
    large, small = (round(each * unit) for each in sizes)
    align = Align.CENTER if design.manner is Manner.CLASSIC and not is_open else None
    headings = [
        _heading(item, head_width, large, palette.on_solid if is_filled else palette.strong, align)
        for item in items
    ]
    texts = [set_text(item.body, width, small) for item in items]
    head, body = (
        max(needed(each, head_width) for each in headings),
        max(needed(each, width) for each in texts),
    )
    is_crowded = head > large * (1.5 if sizes == _SIZES[0] else 2.6 if sizes != _SIZES[-1] else 4)
    head += (28 if rows == 1 else 18) * unit * bool(head)
    between = {Form.TIMELINE: _AXIS, Form.PROCESS: 10}.get(form, 0) * unit
    room = (box.height - gap * (rows - 1)) / rows
    # A body much taller than its heading is read with it, and not after all the headings.
    height = head + between + (max(body + 2 * pad, head * 1.55) if body else 0)
    is_sparse = height < room * 0.66 and width > small * 9
    if (
        height > room
        or is_crowded
        or width < small * _LEAST_MEASURE
        or (sizes == _SIZES[0] and not is_sparse)
    ):
        return None
    if not body:
        head = height = min(room, 150 * unit)
    elif rows > 1 or height > room * 0.75:
        height = room
    else:
        height = max(height + pad, room * 0.72)
    boxes = box.middle(height * rows + gap * (rows - 1)).grid(len(items), columns, gap)
    cards = [
        _Card(each._replace(height=head), heading, each.less(top=head + between), text)
        for each, heading, text in zip(boxes, headings, texts, strict=True)
    ]
    return list(_drawn(cards, design, form, (side, pad), gap))


def _drawn(
    cards: list[_Card], design: Design, form: Form, pads: tuple[float, float], gap: float
) -> Iterator[Panel]:
    palette, unit, (side, pad) = design.palette, design.unit, pads
    name = {Form.PROCESS: "Step", Form.TIMELINE: "Milestone"}.get(form, "Card")
    if form is Form.TIMELINE:
        first, last = cards[0].head, cards[-1].head
        yield rule(first.left, first.bottom + _DOT * unit / 2, last.right - first.left, palette.line, 2)
    for card in cards:
        box = card.head
        head = Panel(f"{name} heading", box, card.heading, (side, 0, side, 0), "ctr", slot=Slot.HEADING)
        body = Panel(f"{name} text", card.body, card.text, (side, pad, side, pad / 2), slot=Slot.BODY)
        marks: list[Panel] = []
        if form is Form.PROCESS:
            point = geometry("homePlate", adj=_POINT * unit / min(box.height, box.width) * 100_000)
            reach = box.less(right=-gap * 0.7 * (card is not cards[-1]))
            head = replace(head, box=reach, fill=palette.solid, geometry=point)
        elif form is Form.TIMELINE:
            head, dot = replace(head, anchor="b", insets=(side, 0, side, 10 * unit)), _DOT * unit
            left = box.left + (side if design.manner is not Manner.CLASSIC else (box.width - dot) / 2)
            marks = [
                Panel(
                    "Dot", Box(left, box.bottom, dot, dot), fill=palette.accent, geometry=geometry("ellipse")
                )
            ]
        elif not side:
            marks = [rule(box.left, box.bottom, box.width, palette.ink, 1)] if card.heading else []
        elif design.manner is Manner.MODERN:
            head = replace(head, fill=palette.solid)
        else:
            head = replace(head, fill=palette.wash)
            marks = (
                [rule(box.left + side, box.bottom, box.width - 2 * side, palette.second)]
                if card.heading
                else []
            )
        yield from [head] * bool(card.heading)
        if card.body.height > 1 and (side or card.text):
            yield replace(body, fill=palette.wash * bool(side))
        yield from marks


def one_under_another(items: Sequence[Item], box: Box, design: Design, form: Form) -> list[Panel] | None:
    """Rows of equal height, each with its heading at the left. Steps and dates are strung on a line."""
    palette, unit = design.palette, design.unit
    is_strung, has_heads = form in (Form.PROCESS, Form.TIMELINE), any(item.head for item in items)
    box = box.middle(len(items) * 112 * unit)
    rows, inset, gap = box.down(len(items), 0), 32 * unit * is_strung, 28 * unit
    for large, small in (
        (round(large * unit), round(small * unit)) for large, small in ((22, 20), *_SIZES[1:])
    ):
        large = large if has_heads else round(large * 1.4)
        widest = max(text_width(item.head or "00", large * 1.1) for item in items)
        left = min(widest + 36 * (has_heads and items[0].number is not None), box.width * 0.3)
        right = box.width - inset - left - gap
        headings = [_heading(item, left, large, palette.strong) for item in items]
        texts = [set_text(item.body, right, small, gap=0.2) for item in items]
        heights = [needed(each, left) for each in headings] + [needed(each, right) for each in texts]
        if max(heights) + 10 * unit <= rows[0].height:
            break
    else:
        return None
    panels, dot = [], 12 * unit
    if is_strung:
        line = Box(box.left + dot / 2 - 1, box.top + rows[0].height / 2, 2, box.height - rows[0].height)
        panels.append(Panel("Line", line, fill=palette.line))
    for row, heading, text in zip(rows, headings, texts, strict=True):
        if is_strung:
            place = Box(row.left, row.top + (row.height - dot) / 2, dot, dot)
            panels.append(Panel("Dot", place, fill=palette.accent, geometry=geometry("ellipse")))
        if row is not rows[0]:
            panels.append(rule(row.left + inset, row.top, row.width - inset, palette.line))
        head, body = row.less(left=inset).across((left, right), gap)
        panels += [Panel("Row heading", head, heading, anchor="ctr", slot=Slot.HEADING)] * bool(heading)
        panels += [Panel("Row text", body, text, anchor="ctr", slot=Slot.BODY)] * bool(text)
    return panels
