"""Shares out the room of one slide among its content. Each way gives None for content that it does not suit."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile

from artifacts.documents.content.blocks import (
    Callout,
    Columns,
    Equation,
    ListItem,
    Paragraph,
    Table,
)
from artifacts.documents.formats.slides.writing.card_shapes import Form
from artifacts.documents.formats.slides.writing.cards import side_by_side
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.figure_places import FigurePlaces, Shapes, only_prose
from artifacts.documents.formats.slides.writing.items import (
    Item,
    headed_parts,
    is_subheading,
    items_in,
    items_of_table,
)
from artifacts.documents.formats.slides.writing.listing import in_form, listed
from artifacts.documents.formats.slides.writing.markup import Box
from artifacts.documents.formats.slides.writing.pages import boxed
from artifacts.documents.formats.slides.writing.panels import (
    GAP,
    Panel,
    Slot,
    callout_panels,
    height_of,
    needed,
    set_text,
    surface,
)
from artifacts.documents.formats.slides.writing.rows import one_under_another
from artifacts.documents.formats.slides.writing.tiles import tiled, tiles_in
from artifacts.documents.formats.slides.writing.topics import Content, Figure, Prose, opened
from artifacts.documents.formats.slides.writing.trimmings import Trimmed, around, trimmed

Way = Callable[[Sequence[Content], Box], Shapes]

_GUTTER = 32


class Arranger(FigurePlaces):
    def __init__(self, design: Design, title: str) -> None:
        super().__init__(design)
        self._title = title

    def trimmed(self, way: Way, content: Sequence[Content], box: Box) -> Shapes:
        """Between the content's lead and its closing remarks."""
        return self._between(trimmed(content), way, box)

    def _between(self, parts: Trimmed, way: Way, box: Box) -> Shapes:
        if not parts.core or (found := around(parts, box, self._design)) is None:
            return None
        before, room, after = found
        return [*before, *shapes, *after] if (shapes := way(parts.core, room)) else None

    def chosen(self, content: Sequence[Content], box: Box) -> Shapes:
        """What suits the content best, if that is more than running text."""
        ways: tuple[Way, ...] = (
            self.tiles,
            self.beside,
            partial(listed, design=self._design, title=self._title),
            self.columns,
            self.table,
            self.figures,
            self._under_tiles,
            self._stacked,
        )
        tries = (self.trimmed(way, content, box) for way in ways)
        return self.beside(content, box) or next(filter(None, tries), None)

    def tiles(self, blocks: Sequence[Content], box: Box, is_asked: bool = False) -> Shapes:
        tiles = tiles_in(blocks, is_asked=is_asked)
        return tiled(tiles, box, self._design) if tiles else None

    def _under_tiles(self, blocks: Sequence[Content], box: Box) -> Shapes:
        is_table = isinstance(blocks[0], Table)
        count = 1 if is_table else len(list(takewhile(lambda each: isinstance(each, ListItem), blocks)))
        if not 0 < count < len(blocks) or not (tiles := tiles_in(blocks[:count])):
            return None
        height = (132 if any(each.above and each.below for each in tiles) else 112) * self._unit
        strip = tiled(tiles, box._replace(height=height), self._design, is_strip=True)
        room = box.less(top=height + GAP * self._unit * 1.2)
        rest = strip and (self.chosen(blocks[count:], room) or self.text(blocks[count:], room))
        return [*strip, *rest] if strip and rest else None

    def asked(self, form: Form, blocks: Sequence[Content], box: Box, is_in_rows: bool = False) -> Shapes:
        table, items = blocks[0], items_in(blocks)
        lead: list[Prose] = []
        if len(blocks) == 1 and isinstance(table, Table) and not table.pictures:
            names = table.rows[0][: 2 if len(table.rows[0]) == 2 else 1] if table.has_header else []
            items, lead = items_of_table(table), [Paragraph(" · ".join(filter(None, names)))] * any(names)
        if len(items) < 2:
            return self.columns(blocks, box) if form in (Form.CARDS, Form.COLUMNS) else None
        if form is not Form.CARDS and all(not item.head and item.number is None for item in items):
            if form is Form.COLUMNS:
                return self.halves(blocks, box)
            items = [Item(item.body[0].text, item.body[1:]) for item in items]

        def way(_: Sequence[Content], room: Box) -> Shapes:
            return (one_under_another if is_in_rows else in_form)(items, room, self._design, form)

        return self._between(Trimmed(lead, blocks, ()), way, box)

    def halves(self, blocks: Sequence[Content], box: Box) -> Shapes:
        """A list in two columns, which part before a subheading if one is near the middle."""
        starts = [at for at, each in enumerate(blocks) if at and not getattr(each, "depth", 0)]
        starts = [at for at in starts if not is_subheading(blocks[at - 1])]
        starts = [at for at in starts if is_subheading(blocks[at]) and 0.3 < at / len(blocks) < 0.7] or starts
        if not starts:
            return None
        middle = min(starts, key=lambda at: abs(at - len(blocks) / 2 - 0.1))
        return self.columns([Columns((tuple(blocks[:middle]), tuple(blocks[middle:])))], box)

    def columns(self, blocks: Sequence[Content], box: Box) -> Shapes:
        """Those that the source has, subheadings with more than text, or a figure and a table."""
        first = blocks[0]
        shares: Sequence[float] = ()
        if len(blocks) == 1 and isinstance(first, Columns):
            sides: Sequence[Sequence[Content]] = [
                [one for each in side for one in ([each] if isinstance(each, Callout) else opened([each]))]
                for side in first.columns
            ]
            shares = first.widths if len(first.widths) == len(sides) and all(first.widths) else ()
            whole = [each for side in sides for each in side]
            items = items_in(whole) if not shares and headed_parts(whole or [first]) == sides else []
            if items and (cards := side_by_side(items, box, self._design, Form.CARDS)):
                return cards
        elif len(blocks) == 2 and {isinstance(each, Table) for each in blocks} == {True, False}:
            sides = [[each] for each in blocks if isinstance(each, Table | Figure)]
        else:
            sides = [] if only_prose(blocks) else headed_parts(blocks)
        if not 2 <= len(sides) <= 4:
            return None
        boxes = box.across(shares or [1] * len(sides), _GUTTER * self._unit)
        # Beside a table or a figure, text needs no box, and its heading is like theirs.
        is_bare = not all(map(only_prose, filter(None, sides)))
        for size in (22, 20, 18, 16, 14)[is_bare:]:
            found = [
                self._column(side, room, size, is_bare)
                for side, room in zip(sides, boxes, strict=True)
                if side
            ]
            if all(found):
                return [shape for each in found for shape in each or ()]
        return None

    def _column(self, blocks: Sequence[Content], box: Box, size: int, is_bare: bool) -> Shapes:
        if is_bare and (prose := only_prose(blocks)):
            text = set_text(prose, box.width, round(size * self._unit), gap=0.9 if size > 18 else 0.5)
            return (
                [Panel("Text", box, text, slot=Slot.BODY)] if needed(text, box.width) <= box.height else None
            )
        return (
            self.on_panel(blocks, box, (size,), "t")
            or self._stacked(blocks, box)
            or self.trimmed(lambda core, room: self.on_panel(core, room, (size,), "t"), blocks, box)
        )

    def _stacked(self, blocks: Sequence[Content], box: Box) -> Shapes:
        """A table or figures, with a little text above and below."""
        places = [at for at, each in enumerate(blocks) if isinstance(each, Table | Figure)]
        if not places:
            return None
        start, end = places[0], places[-1] + 1
        lead, below = only_prose(blocks[:start]), only_prose(blocks[end:])
        if len(lead) + len(below) < len(blocks) - end + start:
            return None
        text = set_text(below, box.width, round(18 * self._unit), gap=0.4)
        room = box.less(bottom=(height_of(text) + GAP * self._unit) * bool(text))
        if room.height < box.height * 0.5:
            return None
        parts = Trimmed(lead, blocks[start:end], ())
        shapes = self._between(parts, self.table, room) or self._between(parts, self.figures, room)
        if not shapes or not text:
            return shapes
        top = shapes[-1].box.bottom + GAP * self._unit
        return [*shapes, Panel("Text", box.less(top=top - box.top), text, slot=Slot.BODY)]

    def text(self, blocks: Sequence[Content], box: Box) -> Shapes:
        for size in (22, 20, 18, 16) if (prose := only_prose(blocks)) else ():
            text = set_text(prose, box.width, round(size * self._unit), gap=0.9 if size > 20 else 0.5)
            if needed(text, box.width) <= box.height:
                return [Panel("Text", box, text, anchor="ctr", slot=Slot.BODY)]
        return None

    def callouts(self, blocks: Sequence[Content], box: Box) -> Shapes:
        """Those that have a slide to themselves share it."""
        callouts = [each for each in blocks if isinstance(each, Callout)]
        rooms = box.middle(len(blocks) * 240 * self._unit).down(len(blocks), GAP * self._unit)
        for size in (26, 22, 18) if len(callouts) == len(blocks) else ():
            pieces = [piece for each in callouts if (piece := boxed(each, box.width, size * self._unit))]
            if len(pieces) == len(rooms) and all(each.height <= rooms[0].height for each in pieces):
                pairs = zip(pieces, rooms, strict=True)
                return [
                    panel
                    for each, room in pairs
                    for panel in callout_panels(each.passages, room, self._design, each.callout.kind)
                ]
        return None

    def on_panel(
        self,
        blocks: Sequence[Content],
        box: Box,
        sizes: Sequence[int] = (26, 24, 22, 20),
        anchor: str = "ctr",
    ) -> Shapes:
        """A column, or a few lines, code or an equation, which would be lost on a bare slide."""
        pad, prose = min(36 * self._unit, box.width / 16), only_prose(blocks)
        sizes = (
            (36, *sizes) if anchor == "ctr" and all(isinstance(each, Equation) for each in blocks) else sizes
        )
        for size in sizes if prose else ():
            text = set_text(
                prose, box.width - 2 * pad, round(size * self._unit), gap=0.8 if size > 20 else 0.5
            )
            if needed(text, box.width - 2 * pad) <= box.height - pad * 1.6:
                insets = (pad, pad * (0.5 if anchor == "ctr" else 1), pad, pad / 2)
                return [surface(self._design, Panel("Text", box, text, insets, anchor, slot=Slot.BODY))]
        return None
