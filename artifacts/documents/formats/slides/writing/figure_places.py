"""Gives a table, charts or pictures their room on a slide. Each way gives None for what it does not suit."""

from collections.abc import Sequence
from dataclasses import replace

from artifacts.documents.content.blocks import (
    Chart,
    Columns,
    Equation,
    Picture,
    Table,
)
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.frames import Frame
from artifacts.documents.formats.slides.writing.markup import Box
from artifacts.documents.formats.slides.writing.pages import Placed, Shape, as_paragraph
from artifacts.documents.formats.slides.writing.panels import (
    GAP,
    Panel,
    Slot,
    height_of,
    needed,
    set_text,
)
from artifacts.documents.formats.slides.writing.photos import can_cover
from artifacts.documents.formats.slides.writing.pieces import Figures, Piece, grid_of, rows
from artifacts.documents.formats.slides.writing.topics import Content, Figure, Prose, opened

Shapes = Sequence[Shape] | None

# More cannot fit one slide, and is not worth measuring.
_MOST_ROWS = 20


def placed(box: Box, pieces: Sequence[Piece]) -> Placed:
    return Placed(Frame("", "", "", box, (0, 0), ()), box, list(pieces))


def only_prose(blocks: Sequence[Content]) -> list[Prose]:
    """Empty unless all of them are text."""
    texts = (as_paragraph(each) if isinstance(each, Equation) else each for each in blocks)
    prose = [each for each in texts if isinstance(each, Prose)]
    return prose if len(prose) == len(blocks) else []


class FigurePlaces:
    def __init__(self, design: Design) -> None:
        self._design, self._unit = design, design.unit

    def table(self, blocks: Sequence[Content], box: Box) -> Shapes:
        """A small one gets larger type and taller rows."""
        table = blocks[0]
        if len(blocks) > 1 or not isinstance(table, Table) or len(table.rows) > _MOST_ROWS:
            return None
        for size in (round(each * self._unit) for each in (20, 18, 16, 14)):
            grid = grid_of(table, box.width, size)
            body = rows(grid, box.height * 2)
            spare = box.height - grid.header_height - sum(row.height for row in body)
            if (
                grid.fits
                and grid.size >= 13 * self._unit
                and spare >= box.height * 0.2 * (size > 18 * self._unit)
            ):
                air = min(spare / (len(body) + grid.header_rows), 36 * self._unit)
                body = rows(grid := replace(grid, air=air), box.height * 2)
                height = grid.header_height + sum(row.height for row in body)
                is_alone = box.top == self._design.area.top and box.height > self._design.area.height * 0.85
                is_lost = is_alone and height < box.height * 0.6
                return [placed(box.middle(height) if is_lost else box._replace(height=height), body)]
        return None

    def figures(self, blocks: Sequence[Content], box: Box) -> Shapes:
        """Up to two charts, or six pictures."""
        figures = [each for each in blocks if isinstance(each, Figure)]
        pictures = [each for each in figures if isinstance(each, Picture)]
        count = len(figures)
        if count < len(blocks) or count > (6 if len(pictures) == count else 2):
            return None
        boxes = box.grid(count, count if count < 4 else -(-count // 2), GAP * self._unit)
        is_cropped = len(pictures) == count and all(
            can_cover(each, room.less(bottom=26 * bool(each.caption)))
            for each, room in zip(pictures, boxes, strict=True)
        )
        return [
            placed(room, [Figures((each,), room.height, is_cropped)])
            for each, room in zip(figures, boxes, strict=True)
        ]

    def beside(self, content: Sequence[Content], box: Box) -> Shapes:
        """A chart or a picture, and its message on the side that the source gave it."""
        figures = [each for each in content if isinstance(each, Figure)]
        prose = only_prose(opened(each for each in content if not isinstance(each, Figure)))
        if len(figures) != 1 or not prose or any(isinstance(each, Columns) for each in content):
            return None
        if not isinstance(content[0], Figure) and not isinstance(content[-1], Figure):
            return None
        (figure,), unit = figures, self._unit
        if not isinstance(figure, Chart | Picture) or (
            isinstance(figure, Picture) and figure.width > figure.height * 2.4
        ):
            return None
        pad, is_first = 20 * unit, content[0] is figure
        sizes = [small for _, small in self._design.text_sizes]
        for share, size in ((0.35, sizes[0]), *((0.42, each) for each in sizes[:-1]), (0.5, 16), (0.5, 14)):
            shares = (1 - share, share) if is_first else (share, 1 - share)
            room, side = box.across(shares, 24 * unit)[:: 1 if is_first else -1]
            text = set_text(prose, side.width - pad, round(size * unit), gap=1.1 if size > 20 else 0.7)
            most = side.height * (0.8 if share < 0.4 else 1)
            if side.width > 220 * unit and needed(text, side.width - pad) <= most:
                shown = self.figures([figure], room) or []
                # Enough text starts level with its chart. A few lines would be lost up there.
                is_level = isinstance(figure, Chart) and height_of(text) > side.height * 0.42
                more = min((side.height * 0.8 - height_of(text)) / len(text), size * unit * 1.3) * is_level
                text = [each if each.level else replace(each, gap=each.gap + max(more, 0)) for each in text]
                insets = (pad * is_first, 8 * unit * is_level, pad * (not is_first), 0)
                message = [Panel("Message", side, text, insets, "t" if is_level else "ctr", slot=Slot.BODY)]
                if isinstance(figure, Chart):
                    edge = side._replace(left=side.left if is_first else side.right, width=0.75)
                    message.append(Panel("Rule", edge, fill=self._design.palette.line))
                return [*shown, *message] if is_first else [*message, *shown]
        return None
