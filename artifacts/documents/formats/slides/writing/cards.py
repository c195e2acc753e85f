"""Parallel things side by side, as cards, the steps of a process or the dates of a timeline."""

from collections.abc import Sequence
from dataclasses import replace

from artifacts.documents.content.blocks import Align, Heading, ListItem, Paragraph
from artifacts.documents.content.spans import joined, spans_of
from artifacts.documents.content.text_width import text_width
from artifacts.documents.content.theme import Manner
from artifacts.documents.formats.slides.writing.card_shapes import POINT, Card, Form, drawn, on_line
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.emphasis import chosen_among, is_bold
from artifacts.documents.formats.slides.writing.items import Item, is_figure
from artifacts.documents.formats.slides.writing.markup import Box
from artifacts.documents.formats.slides.writing.panels import GAP, Panel, Slot, needed, set_text
from artifacts.documents.formats.slides.writing.phrases import least_measure
from artifacts.documents.formats.slides.writing.pieces import Passage

# How many stand in a row of a grid.
_GRIDS = {4: 2, 5: 3, 6: 3, 7: 4, 8: 4}
# The height of a heading's band or arrow, on every slide.
_BAND = 60
_AXIS = 60
_FIGURE_SCALE = 1.45
# In ems: text in a narrower column is hard to read.
_LEAST_MEASURE = 6.5


def heading_of(item: Item, width: float, size: float, ink: str, align: Align | None = None) -> list[Passage]:
    number = "" if item.number is None else str(item.number)
    words = joined(number, ". " * bool(number and item.head), item.head)
    return set_text([Heading(3, words)] * bool(words), width, size, ink, align=align, is_display=True)


def chosen_of(items: Sequence[Item], form: Form) -> int | None:
    """The one that is recommended, or the only milestone with a bold date or with bold words."""
    chosen = chosen_among([item.head for item in items])
    if chosen is not None or form is not Form.TIMELINE:
        return chosen
    dates = [at for at, item in enumerate(items) if is_bold(item.head)]
    words = [at for at, item in enumerate(items) if any(_bold_in(each.text) for each in item.body)]
    return next((each[0] for each in (dates, words) if len(each) == 1), None)


def _bold_in(text: str) -> list[str]:
    return [span.text for span in spans_of(text) if span.bold]


def head_colours(items: Sequence[Item], design: Design, form: Form, is_filled: bool) -> list[tuple[str, str]]:
    """The fill and the ink of each heading. Where one is chosen, only that one is filled."""
    palette, chosen = design.palette, chosen_of(items, form)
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
    """In the largest type that fits, down to the `least`. Cards, which have no order, may also take two rows.

    With a `least`, columns also have to be wide enough for the clauses of East Asian text.
    """
    count, is_sequence = len(items), form in (Form.PROCESS, Form.TIMELINE)
    items = without_lone_bullets(items) if is_sequence else items
    options = [count] if count <= (6 if is_sequence else 4) else []
    if not is_sequence and count in _GRIDS:
        is_read_across = form is Form.COLUMNS or items[0].number is not None
        options.insert(len(options) if is_read_across else 0, _GRIDS[count])
    tries = (
        _fitted(items, box, design, form, columns, sizes, is_last_resort=not least)
        for sizes in design.text_sizes
        if sizes[1] >= least
        for columns in options
    )
    return next(filter(None, tries), None)


def _fitted(
    items: Sequence[Item],
    box: Box,
    design: Design,
    form: Form,
    columns: int,
    sizes: tuple[int, int],
    *,
    is_last_resort: bool,
) -> list[Panel] | None:
    unit, palette, rows = design.unit, design.palette, -(-len(items) // columns)
    gap, side = (GAP if columns < 4 else 12) * unit, {2: 32, 3: 20, 4: 16}.get(columns, 12) * unit
    side, gap = (0, GAP * unit * 2.4) if form is Form.COLUMNS else (side, gap)
    cell = box.grid(len(items), columns, gap)[0]
    width, chosen, is_dated = cell.width - 2 * side, chosen_of(items, form), form is Form.TIMELINE
    head_width = width - POINT * unit * (form is Form.PROCESS) / 2
    large, small = (round(each * unit) for each in sizes)
    clause = max((least_measure(each.text) for item in items for each in item.body), default=0)
    if width < max(small * _LEAST_MEASURE, clause * max(small, 18 * unit) * (not is_last_resort)):
        return None
    colours = head_colours(items, design, form, form is not Form.CARDS or design.manner is not Manner.MINIMAL)
    colours = colours if side and not is_dated else [("", palette.strong)] * len(items)
    align = Align.CENTER if design.manner is Manner.CLASSIC and side and not is_dated else None
    if is_dated and all(text_width(item.head, 31 * unit) < width for item in items):
        large = round(28 * unit)
    headings = [
        heading_of(item, head_width, large, ink, align) for item, (_, ink) in zip(items, colours, strict=True)
    ]
    texts = [
        set_text(item.body, width, small, palette.on_solid * (is_dated and at == chosen), gap=0.4)
        for at, item in enumerate(items)
    ]
    head, body = (
        max(needed(each, head_width) for each in headings),
        max(needed(each, width) for each in texts),
    )
    if head > large * (2.6 if sizes != design.text_sizes[-1] else 4):
        return None
    if head and not is_dated:
        head = max(head + 18 * unit, _BAND * unit * (rows == 1) * (1 if body else 1.6))
    between = (_AXIS if is_dated else 8 * (form is Form.PROCESS and bool(body))) * unit
    pad = (14 if rows > 1 else 18) * unit * bool(body)
    if (spare := cell.height - head - between - body - 2 * pad) < 0:
        return None

    # What is spare goes to figures, between the points and around them, so that no card has an empty foot.
    def take(most: float, share: float = 1) -> float:
        nonlocal spare
        spare -= (taken := max(min(most, spare * share), 0))
        return taken

    enlarged = _with_large_figures(texts, width, is_dated)
    if (more := max(needed(each, width) for each in enlarged) - body) <= spare:
        texts, _ = enlarged, take(more)
    points = max(sum(not each.level for each in text[1:]) for text in texts)
    air = take(points * small * (1.7 if form in (Form.CARDS, Form.COLUMNS) else 0.4), 0.6) / max(points, 1)
    texts = [[each if each.level else replace(each, gap=each.gap + air) for each in text] for text in texts]
    between += take(24 * unit * is_dated, 0.4)
    pad += take((72 if columns < 4 else 56) * unit * bool(body and side)) / 2
    # A little that is left would only make the slide's foot differ from its neighbours'.
    pad += take(spare * (spare < 44 * unit and bool(body))) / 2
    name = {Form.PROCESS: "Step", Form.TIMELINE: "Milestone"}.get(form, "Card")
    whole = (cell.height - spare) * rows + gap * (rows - 1)
    # Cards that nearly fill the slide keep its top line.
    room = box._replace(height=whole) if whole > box.height * 0.8 else box.middle(whole)
    boxes = room.grid(len(items), columns, gap)
    cards = []
    for at, (place, heading, text) in enumerate(zip(boxes, headings, texts, strict=True)):
        top = Panel(f"{name} heading", place._replace(height=head), heading, (side, 0, side, 0), "ctr")
        below = Panel(
            f"{name} text", place.less(top=head + between), text, (side, pad, side, 6), slot=Slot.BODY
        )
        cards.append(Card(replace(top, fill=colours[at][0]), below, at == chosen))
    return list(on_line(cards, design) if is_dated else drawn(cards, design, form, gap))


def _with_large_figures(texts: list[list[Passage]], width: float, is_dated: bool) -> list[list[Passage]]:
    """Bold figures and a milestone's bold line in larger type, if all cards have them in the same lines."""

    def is_stressed(text: str) -> bool:
        bold = _bold_in(text)
        return bool(bold) and (all(map(is_figure, bold)) or (is_dated and is_bold(text)))

    if len({tuple(at for at, each in enumerate(text) if is_stressed(each.block.text)) for text in texts}) > 1:
        return texts
    stressed = [each for text in texts for each in text if is_stressed(each.block.text)]
    for scale in (_FIGURE_SCALE, 1.25):
        widths = (
            each.indent
            + text_width(each.block.text, each.size)
            + text_width("".join(_bold_in(each.block.text)), each.size * (scale * 1.06 - 1))
            for each in stressed
        )
        if all(each <= width for each in widths):
            return [
                [
                    replace(each, bold_size=round(each.size * scale), height=each.height * scale)
                    if each in stressed
                    else each
                    for each in text
                ]
                for text in texts
            ]
    return texts
