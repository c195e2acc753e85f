"""Key figures, each large on a tile with its label."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from artifacts.documents.content.blocks import Align, Paragraph, Table
from artifacts.documents.content.spans import cut, restyled
from artifacts.documents.content.text_width import WIDE, text_width
from artifacts.documents.content.theme import Manner
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.items import Item, are_dated, is_figure, item_of, items_in
from artifacts.documents.formats.slides.writing.markup import Box, quarter
from artifacts.documents.formats.slides.writing.panels import (
    GAP,
    Panel,
    Slot,
    height_of,
    needed,
    rule,
    set_text,
)
from artifacts.documents.formats.slides.writing.pieces import UNIT_SCALE, Passage
from artifacts.documents.formats.slides.writing.topics import Content, Prose

MOST = 8
# A template's font may be a wide one, or be shown in one.
_WIDE_FONT = 1.3
_LARGEST, _SMALLEST = 60, 22
_UNIT = re.compile(rf"(?<=\d)(?: ?[{WIDE}]+| [A-Za-z]{{2,}})$")
_PREFIX = re.compile(rf"(?![＋－￥＄])[{WIDE}]+ ?(?=\d)")
_CHANGE = re.compile(r"^[+＋±−▲▼△↑↓-]|[増減增]$")
# But those around a bare number say that it is negative.
_BRACKETED = re.compile(r"[(（](?![A-Z$€£¥]{0,3}[\d.,]+\S{0,2}$)[^()（）]+[)）]")
_REMARK = re.compile(r"\n| ?(?=[(（])|(?<=\S)[,;] |[，、；](?!\d)|(?<!\d)[，、；]")


class Tile(NamedTuple):
    """In the order of the source: a label stands `above` its figure or `below`."""

    above: str
    figure: str
    below: list[str]


def tiles_in(blocks: Sequence[Content], *, is_asked: bool = False) -> list[Tile]:
    table = blocks[0]
    if len(blocks) > 1 or not isinstance(table, Table):
        items = [item_of([table])] if len(blocks) == 1 and isinstance(table, Prose) else items_in(blocks)
        is_plain = all(item.head and item.number is None for item in items)
        is_plain &= is_asked or not _is_schedule(items)
        tiles = list(map(_of_item, items)) if is_plain else []
    elif table.merges or table.pictures or not table.has_header or len(table.rows) < 2:
        return []
    elif len(table.rows) == 2 or is_asked or _ends_in_changes(table):
        tiles = [_of_column(*column) for column in zip(*table.rows, strict=True)]
    else:
        return []
    figures = sum(is_figure(tile.figure) for tile in tiles)
    # One may be a grade or a name, but a row that opens with one is a record.
    is_mostly = len(tiles) > 3 and figures == len(tiles) - 1 and is_figure(tiles[0].figure)
    is_figures = is_asked or (len(tiles) > 1 and (figures == len(tiles) or is_mostly))
    return tiles if is_figures and len(tiles) <= MOST and all(tile.figure for tile in tiles) else []


def _is_schedule(items: Sequence[Item]) -> bool:
    """Dates, each with an amount and what it is for."""
    remarks = [each.text for item in items for each in item.body[1:]]
    return len(items) > 2 and are_dated(items) and not all(map(_CHANGE.search, remarks))


def _ends_in_changes(table: Table) -> bool:
    """A row of figures, and under it how each has moved."""
    return (
        len(table.rows) == 3
        and all(map(is_figure, table.rows[1]))
        and not any(map(_CHANGE.search, table.rows[1]))
        and sum(bool(_CHANGE.search(each)) or not is_figure(each) for each in table.rows[2]) * 2
        > len(table.rows[2])
    )


def _labelled(label: str, text: str, more: Sequence[str]) -> Tile:
    if remark := _REMARK.search(text, 1):
        text, more = cut(text, 0, remark.start()), [cut(text, remark.end(), len(text)), *more]
    # On a line of its own, a remark needs no brackets.
    more = [cut(each, 1, len(each) - 1) if _BRACKETED.fullmatch(each) else each for each in more]
    return Tile(label, text, list(filter(None, more)))


def _of_column(head: str, cell: str, *more: str) -> Tile:
    if is_figure(head) and not is_figure(cell):
        return Tile("", head, list(filter(None, (cell, *more))))
    return _labelled(head, cell, more)


def _of_item(item: Item) -> Tile:
    texts = [each.text for each in item.body]
    if is_figure(item.head) or not texts:
        return Tile("", item.head, texts)
    return _labelled(restyled(item.head, bold=False), texts[0], texts[1:])


def tiled(tiles: Sequence[Tile], box: Box, design: Design, *, is_strip: bool = False) -> list[Panel] | None:
    """In two rows if there are four or more, and the room. A strip leaves the slide to something else."""
    count, unit = len(tiles), design.unit
    single = box._replace(height=min(box.height, 280 * unit))
    options = [_tiled(tiles, single.grid(count, count, GAP * unit), design, is_strip)]
    if count > 3 and not is_strip:
        options.append(_tiled(tiles, box.grid(count, -(-count // 2), GAP * unit), design, is_strip))
    found = [each for each in options if each]
    best = max(reversed(found), key=lambda each: min(each[0], 44 * unit), default=None)
    return best[1] if best else None


def _ems(figure: str) -> float:
    return text_width(figure, 1) - sum(text_width(each, 1 - UNIT_SCALE) for each in _small_words(figure))


def _small_words(figure: str) -> tuple[str, str]:
    """Those before and after its digits."""
    before, after = _PREFIX.match(figure), _UNIT.search(figure)
    return before[0] if before else "", after[0] if after else ""


def _tiled(
    tiles: Sequence[Tile], boxes: list[Box], design: Design, is_strip: bool
) -> tuple[float, list[Panel]] | None:
    palette, unit, manner = design.palette, design.unit, design.manner
    pad = (14 if is_strip or boxes[0].width < 200 * unit else 28) * unit
    width, room = boxes[0].width - 2 * pad, boxes[0].height - 20 * unit
    is_solid = manner is Manner.MODERN and not is_strip
    inks = (palette.on_solid,) * 2 if is_solid else (palette.strong, palette.ink)
    align = Align.CENTER if manner is Manner.CLASSIC or len(tiles) == 1 else Align.LEFT

    def lines(texts: Sequence[str], size: float, is_figure: bool = False) -> list[Passage]:
        blocks = [Paragraph(restyled(each, bold=True) if is_figure else each) for each in texts if each]
        text = set_text(
            blocks,
            width * (1 + is_figure),
            size,
            inks[not is_figure],
            align=align,
            gap=0.1,
            is_display=is_figure,
        )
        before, after = _small_words(texts[0]) if is_figure else ("", "")
        return [replace(each, unit_lengths=(len(before), len(after))) for each in text]

    largest = (38 if is_strip else _LARGEST * (2 if len(tiles) == 1 else 1)) * unit
    largest = min(
        largest, *(width / _ems(tile.figure) / (1.1 if design.is_own else _WIDE_FONT) for tile in tiles)
    )
    for size in range(int(largest), round(_SMALLEST * unit) - 1, -2):
        small = round(min(max(size * 0.42, 16 * unit), 22 * unit))
        texts = [
            (
                lines([one.above], small),
                lines([one.figure], size, True),
                lines(one.below, min(small, round(18 * unit)) if one.above else small),
            )
            for one in tiles
        ]
        higher, middle, lower = (
            max(needed(each, width) for each in part) for part in zip(*texts, strict=True)
        )
        if (height := higher + middle + lower + 8) > room:
            continue
        panels, edge = [], (boxes[0].height - height) / 2
        for box, (before, figure, after) in zip(boxes, texts, strict=True):
            # Figures stay in line, whichever labels take more lines.
            insets = (pad, edge + higher - height_of(before), pad, 0) if lower else (pad, 0, pad, edge)
            panel = Panel(
                "Key figure", box, [*before, *figure, *after], insets, "t" if lower else "b", slot=Slot.BODY
            )
            panels.append(replace(panel, fill=palette.solid if is_solid else palette.wash))
            if is_solid and design.is_own:
                corner = Box(box.right - 36 * unit, box.top, 36 * unit, 36 * unit)
                panels.append(Panel("Corner", corner, fill=design.mark, geometry=quarter(1, 0)))
            elif not is_solid:
                top = box.bottom - 3 * unit if manner is Manner.CLASSIC else box.top
                panels.append(rule(box.left, top, box.width, design.mark, 3 * unit))
        return size, panels
    return None
