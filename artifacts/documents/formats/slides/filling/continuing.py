"""Divides a table or a list that has outgrown its slide, and moves down what stands under one that has grown."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from artifacts.documents.content.reading_order import Box
from artifacts.documents.content.templates.units import Filled
from artifacts.documents.formats.ooxml.filled_shapes import write_paragraphs
from artifacts.documents.formats.slides.editing.places import GAP, is_seen, set_box
from artifacts.documents.formats.slides.filling.pictures import make_room
from artifacts.documents.formats.slides.filling.tables import write_rows
from artifacts.documents.formats.slides.layouts import MARGINS, Slide, drawn_on, placeholder_type
from artifacts.documents.formats.slides.measuring import TextFrame, row_heights
from artifacts.documents.package.elements import Element, children

# Shares of the slide's height: how far down content may go, and from where a shape counts as a footer.
_BOTTOM, _FOOTERS = 0.91, 0.86
# So much more than fits is made smaller, rather than left alone on another slide.
_SQUEEZE_TEXT, _SQUEEZE_TABLE = 1.2, 1.1
# A row is made no lower than this, as a multiple of what its text needs.
_LOWEST_ROW = 1.1


class Room:
    """Of a shape. Its `height` is what it may take if those under it move down, and `free` if they stay."""

    def __init__(self, slide: Slide, shape: Element, page: Box) -> None:
        self._shape = shape
        self.box = box = slide.box(shape) or Box(0, 0, 0, 0)

        def is_under(other: Box) -> bool:
            return (
                other.top >= box.bottom - GAP
                and min(other.right, box.right) - max(other.left, box.left) > GAP
            )

        others = {
            each: own for each in children(slide.tree, "*") if each is not shape and (own := slide.box(each))
        }
        self._under = {
            each: other
            for each, other in others.items()
            if is_under(other)
            and other.top < page.height * _FOOTERS
            and placeholder_type(each) not in MARGINS
        }
        drawn = [
            own for part in slide.backdrops() for _, own in slide.placed(drawn_on(slide.templates[part]))
        ]
        fixed = [*drawn, *(other for each, other in others.items() if each not in self._under)]
        panels = (other.bottom for other in fixed if other.within(box).area >= box.area * 0.95)
        bottom = min(
            [page.height * _BOTTOM, *panels, *(other.top - GAP for other in filter(is_under, fixed))]
        )
        self._next = min((other.top - GAP for other in self._under.values()), default=bottom)
        taken = max((other.bottom for other in self._under.values()), default=self._next) - self._next
        self.free = max(self._next, box.bottom) - box.top
        self.height = max(bottom - taken - box.top, self.free)

    def take(self, height: float) -> None:
        set_box(self._shape, replace(self.box, bottom=self.box.top + min(height, self.height)))
        if (more := min(height, self.height) - self.free) > 0:
            for shape, box in self._under.items():
                set_box(shape, replace(box, top=box.top + more, bottom=box.bottom + more))


def divided_table(
    slide: Slide, table: Element, rows: Sequence[Filled], room: Room, depth: int
) -> tuple[list[list[Filled]], dict[Filled, float]]:
    """Rows that are higher than their text needs are made lower first, alike on all slides: these are returned too."""
    write_rows(table, rows, set())
    has_pictures = make_room(table, rows)
    if sum((own := dict(zip(rows, row_heights(slide, table), strict=True))).values()) <= room.height:
        return [list(rows)], {}
    for row in children(table, "tr") if not has_pictures else ():
        row.set("h", "0")
    needs = zip(rows, row_heights(slide, table), strict=True)
    low = {row: min(height * _LOWEST_ROW, own[row]) for row, height in needs}
    fits = sum(low.values()) <= room.height * (1 if has_pictures else _SQUEEZE_TABLE)
    found = [list(rows)] if fits else _pages(low, room.height, depth)
    sums = ((sum(low[row] for row in page), sum(own[row] for row in page)) for page in found)
    share = min(max(room.height - least, 0) / max(most - least, 1) for least, most in sums)
    return found, {row: low[row] + (own[row] - low[row]) * min(share, 1) for row in rows}


def divided_list(
    slide: Slide, shape: Element, lines: Sequence[Filled], room: Room, depth: int
) -> list[list[Filled]]:
    def height(*paragraphs: Filled) -> float:
        write_paragraphs(children(shape, "txBody")[0], paragraphs, set())
        frame = TextFrame(slide, shape)
        frame.scale, frame.tightening = 1, 0
        return frame.drawn(room.box).height

    # Each with the space that parts it from the next.
    heights = {line: height(line, line) - height(line) or height(line) for line in lines}
    insets = room.box.height - TextFrame(slide, shape).inner(room.box).height
    free = (room.box.height if placeholder_type(shape) or is_seen(shape) else room.free) - insets
    return [list(lines)] if sum(heights.values()) <= free * _SQUEEZE_TEXT else _pages(heights, free, depth)


def _pages(height: dict[Filled, float], room: float, depth: int) -> list[list[Filled]]:
    """The rows or paragraphs of each slide, about equally many. Those before the first item begin every slide.

    `depth` is the number of loops that the slide itself lies in.
    """
    lines = list(height)
    repeated = [index for index, line in enumerate(lines) if line.scope.turns[depth:]]
    head = list(lines[: repeated[0]]) if repeated else []
    if len(repeated) < 2:
        return [list(lines)]
    if sum(height[line] for line in head) > room / 2:
        head = head[:1]
    room -= sum(height[line] for line in head)
    groups: list[list[Filled]] = []
    for turn, run in groupby(
        lines[len(head) : repeated[-1] + 1], lambda line: line.scope.turns[depth : depth + 1]
    ):
        own = list(run)
        is_short = turn and sum(height[line] for line in own) <= room / 3
        groups += [own] if is_short else [own[:2], *([line] for line in own[2:])]
    # A total does not stand alone.
    groups[-1] += lines[repeated[-1] + 1 :]
    sizes = [sum(height[line] for line in group) for group in groups]
    count, least = len(_starts(sizes, room)), min(filter(None, sizes), default=room)
    even = sum(sizes) / count
    limits = (
        min(even + step * least / 2, room) for step in range(math.ceil(max(room - even, 0) * 2 / least) + 1)
    )
    starts = next(found for limit in (*limits, room) if len(found := _starts(sizes, limit)) <= count)
    ends = [*starts[1:], len(groups)]
    return [
        head + [line for group in groups[a:b] for line in group] for a, b in zip(starts, ends, strict=True)
    ]


def _starts(sizes: Sequence[float], room: float) -> list[int]:
    starts, used = [0], 0.0
    for index, size in enumerate(sizes):
        if used and used + size > room + 1:
            starts.append(index)
            used = 0
        used += size
    return starts
