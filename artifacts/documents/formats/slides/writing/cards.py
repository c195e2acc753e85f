"""Parallel things side by side, as cards, the steps of a process or the dates of a timeline."""

from collections.abc import Sequence
from dataclasses import replace

from artifacts.documents.content.blocks import Align, Heading, ListItem, Paragraph
from artifacts.documents.content.spans import joined
from artifacts.documents.content.theme import Manner
from artifacts.documents.formats.slides.writing.card_shapes import POINT, Card, Form, drawn, on_line
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.emphasis import chosen_among
from artifacts.documents.formats.slides.writing.items import Item
from artifacts.documents.formats.slides.writing.markup import Box
from artifacts.documents.formats.slides.writing.panels import GAP, Panel, Slot, needed, set_text
from artifacts.documents.formats.slides.writing.pieces import Passage

# How many stand in a row of a grid.
_GRIDS = {4: 2, 5: 3, 6: 3, 7: 4, 8: 4}
_STEM = 22
# The share of a circle's width that its text has.
_IN_CIRCLE = 0.707
# In ems: text in a narrower column is hard to read.
_LEAST_MEASURE = 6.5


def heading_of(item: Item, width: float, size: float, ink: str, align: Align | None = None) -> list[Passage]:
    number = "" if item.number is None else str(item.number)
    words = joined(number, ". " * bool(number and item.head), item.head)
    return set_text([Heading(3, words)] * bool(words), width, size, ink, align=align, is_display=True)


def head_colours(items: Sequence[Item], design: Design, is_filled: bool) -> list[tuple[str, str]]:
    """The fill and the ink of each heading. Where one is recommended, only that one is filled."""
    palette, chosen = design.palette, chosen_among([item.head for item in items])
    return [
        (palette.solid, palette.on_solid)
        if (is_filled if chosen is None else at == chosen)
        else (palette.wash, palette.strong)
        for at in range(len(items))
    ]


def without_lone_bullets(items: Sequence[Item]) -> Sequence[Item]:
    """One point is no list."""
    if any(len(item.body) != 1 or getattr(item.body[0], "number", None) for item in items):
        return items
    return [
        item._replace(
            body=[Paragraph(each.text) if isinstance(each, ListItem) else each for each in item.body]
        )
        for item in items
    ]


def side_by_side(
    items: Sequence[Item], box: Box, design: Design, form: Form, least: int = 0
) -> list[Panel] | None:
    """In the largest type that fits, down to the `least`. Cards, which have no order, may also take two rows."""
    count, is_sequence = len(items), form in (Form.PROCESS, Form.TIMELINE)
    items = without_lone_bullets(items) if is_sequence else items
    options = [count] if count <= (6 if is_sequence else 4) else []
    if not is_sequence and count in _GRIDS:
        is_read_across = form is Form.COLUMNS or items[0].number is not None
        options.insert(len(options) if is_read_across else 0, _GRIDS[count])
    tries = (
        _fitted(items, box, design, form, columns, sizes)
        for sizes in design.text_sizes
        if sizes[1] >= least
        for columns in options
    )
    return next(filter(None, tries), None)


def _fitted(
    items: Sequence[Item], box: Box, design: Design, form: Form, columns: int, sizes: tuple[int, int]
) -> list[Panel] | None:
    unit, rows = design.unit, -(-len(items) // columns)
    gap, side = (GAP if columns < 5 else 12) * unit, {2: 32, 3: 22, 4: 16}.get(columns, 12) * unit
    side, gap = (0, gap * 2.4) if form is Form.COLUMNS else (side, gap)
    cell = box.grid(len(items), columns, gap)[0]
    width = cell.width - 2 * side
    head_width = width - POINT * unit * (form is Form.PROCESS) / 2
    large, small = (round(each * unit) for each in sizes)
    colours = head_colours(items, design, form is not Form.CARDS or design.manner is not Manner.MINIMAL)
    colours = colours if side else [("", design.palette.strong)] * len(items)
    is_centred = form is Form.TIMELINE or (design.manner is Manner.CLASSIC and bool(side))
    align = Align.CENTER if is_centred else None
    headings = [
        heading_of(item, head_width, large, ink, align) for item, (_, ink) in zip(items, colours, strict=True)
    ]
    is_prose = not any(isinstance(each, ListItem) for item in items for each in item.body)
    align = align if is_prose and form is Form.TIMELINE else None
    texts = [set_text(item.body, width, small, align=align, gap=0.4) for item in items]
    head, body = (
        max(needed(each, head_width) for each in headings),
        max(needed(each, width) for each in texts),
    )
    if head > large * (2.6 if sizes != design.text_sizes[-1] else 4) or width < small * _LEAST_MEASURE:
        return None
    head += (18 if rows > 1 else 26) * unit * bool(head)
    between = {Form.TIMELINE: _STEM, Form.PROCESS: 8}.get(form, 0) * unit * bool(body)
    pad = (14 if rows > 1 else 20) * unit * bool(body)
    if (spare := cell.height - head - between - body - 2 * pad) < 0:
        return None

    # What is spare goes to the heading and between the points, so that no card has an empty foot.
    def take(most: float, share: float = 1) -> float:
        nonlocal spare
        spare -= (taken := max(min(most, spare * share), 0))
        return taken

    circle = min(cell.width * 0.86, 164 * unit, head + spare)
    if form is Form.TIMELINE and (dates := _in_circles(items, colours, circle, unit)):
        headings, head = dates, head + take(circle - head)
    else:
        circle = 0
        most = {Form.CARDS: 124, Form.PROCESS: 140}.get(form, 72) if body else 170
        head += take(most * unit - head, 0.5 if body else 1) if head else 0
    if form is Form.PROCESS and head > large * 4.5 and all(item.number and item.head for item in items):
        # A tall arrow has its number on a line of its own.
        headings = list(map(_in_two_lines, headings))
    points = max(sum(not each.level for each in text[1:]) for text in texts)
    air = take(points * small * 0.7, 0.6) / max(points, 1)
    texts = [[each if each.level else replace(each, gap=each.gap + air) for each in text] for text in texts]
    pad += take(0 if not body else 24 * unit if circle else 44 * unit) / 2
    between += take(44 * unit * (form is Form.TIMELINE))
    # A little that is left would only make the slide's foot differ from its neighbours'.
    pad += take(spare * (spare < 30 * unit and bool(body))) / 2
    name = {Form.PROCESS: "Step", Form.TIMELINE: "Milestone"}.get(form, "Card")
    height, chosen = cell.height - spare, chosen_among([item.head for item in items])
    whole = height * rows + gap * (rows - 1)
    boxes = (box._replace(height=whole) if body else box.middle(whole)).grid(len(items), columns, gap)
    cards = []
    for at, (place, heading, text) in enumerate(zip(boxes, headings, texts, strict=True)):
        top = Panel(f"{name} heading", place._replace(height=head), heading, (side, 0, side, 0), "ctr")
        below = Panel(
            f"{name} text", place.less(top=head + between), text, (side, pad, side, 6), slot=Slot.BODY
        )
        if align and len(text) == 1:
            below = replace(below, insets=(side, 6, side, 6), anchor="ctr")
        cards.append(Card(replace(top, fill=colours[at][0]), below, at == chosen))
    if form is Form.TIMELINE:
        return list(on_line(cards, design, circle))
    return list(drawn(cards, design, form, gap))


def _in_circles(
    items: Sequence[Item], colours: Sequence[tuple[str, str]], diameter: float, unit: float
) -> list[list[Passage]] | None:
    width = diameter * _IN_CIRCLE
    for size in (round(each * unit) for each in (28, 24, 22, 20)) if diameter >= 96 * unit else ():
        pairs = zip(items, colours, strict=True)
        dates = [heading_of(item, width * 0.96, size, ink, Align.CENTER) for item, (_, ink) in pairs]
        height = max(needed(each, width) for each in dates)
        if height <= size * 1.3:
            return dates
        if height <= size * 2.6 and all(each and each[0].block.text.count(" ") == 1 for each in dates):
            return list(map(_in_two_lines, dates))
        if height <= size * 2.6 and size < 24 * unit:
            return dates
    return None


def _in_two_lines(heading: list[Passage]) -> list[Passage]:
    return [replace(each, breaks=each.breaks or (each.block.text.index(" ") + 1,)) for each in heading]
