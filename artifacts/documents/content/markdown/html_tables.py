"""An HTML table, whose cells may span others and hold Markdown."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from artifacts.documents.content.blocks import (
    BULLET,
    Align,
    Break,
    Caption,
    Chart,
    Columns,
    Diagram,
    Equation,
    Heading,
    ListItem,
    Merge,
    NewBlock,
    Paragraph,
    Picture,
    Rules,
    Table,
    every_block,
)
from artifacts.documents.content.markdown.attributes import Attributes
from artifacts.documents.content.markdown.boxes import Box, Item
from artifacts.documents.content.markdown.source import Source
from artifacts.documents.content.markdown.tables import natural_align, shares
from artifacts.documents.content.plain_blocks import lowered
from artifacts.documents.content.spans import Span, joined, restyled, spans_of
from artifacts.documents.errors import InputError

MAX_COLUMNS = 63  # Word's own limit.
MAX_CELLS = 200_000

_GROUPS = ("thead", "tbody", "tfoot", "colgroup")


class _Cell(NamedTuple):
    place: Merge
    blocks: list[NewBlock]
    is_header: bool
    align: Align | None
    width: tuple[float, float]
    is_borderless: bool


def read_table(
    table: Box, read: Callable[[Sequence[Item]], list[NewBlock]], source: Source
) -> list[NewBlock]:
    parts = list(_parts(table))
    rows = [part for part in parts if isinstance(part, Box) and part.tag == "tr"]
    captions = read([part for part in parts if isinstance(part, Box) and part.tag == "caption"])
    strays = read(
        [part for part in parts if not (isinstance(part, Box) and part.tag in ("tr", "col", "caption"))]
    )
    cells = list(_cells(rows, read, source))
    given = table.attributes
    is_borderless = _is_borderless(given) or bool(given.take_class("borderless"))
    given.take("width", "align", "table-layout")
    if not cells:
        return [*captions, *strays]
    is_borderless = is_borderless or all(cell.is_borderless for cell in cells)
    width = max(cell.place.column + cell.place.columns for cell in cells)
    widths = _widths([part for part in parts if isinstance(part, Box) and part.tag == "col"], cells, width)
    inner = [block for cell in cells for block in cell.blocks]
    if (
        len(rows) == 1
        and 1 < width == len(cells) <= 6
        and any(isinstance(b, Heading | Table | Chart | Diagram) for b in inner)
    ):
        return [*captions, Columns(tuple(tuple(cell.blocks) for cell in cells), widths), *strays]
    texts = [[""] * width for _ in rows]
    has_header = all(cell.is_header or not cell.blocks for cell in cells if not cell.place.row)
    has_header = has_header and any(cell.is_header for cell in cells if not cell.place.row)
    pictures: dict[tuple[int, int], Picture] = {}
    asked: list[Counter[Align | None]] = [Counter() for _ in range(width)]
    for cell in cells:
        row, column, _, columns = cell.place
        text = _text(cell.blocks)
        texts[row][column] = restyled(text, bold=True) if cell.is_header and (row or not has_header) else text
        for block in every_block(cell.blocks):
            if isinstance(block, Picture) and (row, column) not in pictures:
                pictures[row, column] = replace(block, caption=None)
            elif isinstance(block, Picture | Chart | Diagram):
                strays.append(block)
        if columns == 1 and cell.blocks and (cell.align or not cell.is_header):
            asked[column][cell.align] += 1
    aligns = (
        next((align for align, _ in counts.most_common(1)), None) or natural_align(column, has_header)
        for counts, column in zip(asked, zip(*texts, strict=True), strict=True)
    )
    made = Table(
        texts,
        aligns=tuple(aligns),
        has_header=has_header,
        rules=Rules.NONE if is_borderless else Rules.THEME,
        merges=tuple(cell.place for cell in cells if cell.place[2:] != (1, 1)),
        widths=widths,
        pictures=pictures,
        caption=Caption(_text(captions)) if captions else None,
    )
    return [made, *strays]


def _parts(table: Box) -> Iterator[Item]:
    """Its rows and whatever else it holds. Cells that lack a row are given one."""
    row: Box | None = None
    for item in table.items:
        if isinstance(item, Box) and item.tag in ("td", "th"):
            if row is None:
                yield (row := Box("tr", line=item.line))
            row.items.append(item)
            continue
        row = None
        if isinstance(item, Box) and item.tag in _GROUPS:
            for part in _parts(item):
                if item.tag == "thead" and isinstance(part, Box):
                    part.title = "thead"
                yield part
        elif isinstance(item, Paragraph) and item.text.startswith("{%"):
            # A template's loop over rows must stay among them.
            yield Box("tr", items=[Box("td", items=[item])])
        else:
            yield item


def _cells(
    rows: list[Box], read: Callable[[Sequence[Item]], list[NewBlock]], source: Source
) -> Iterator[_Cell]:
    # For each column, the first row in which it is free.
    free = [0] * (MAX_COLUMNS + 1)
    for number, row in enumerate(rows):
        column, row_align = 0, row.attributes.take_align()
        is_row_borderless = _is_borderless(row.attributes)
        for item in row.items:
            cell = item if isinstance(item, Box) else Box("td", line=row.line, items=[item])
            given, source.line = cell.attributes, cell.line
            while free[column] > number:
                column += 1
            down, across = (_count(given.take(key)) for key in ("rowspan", "colspan"))
            if column + across > MAX_COLUMNS or len(rows) * (column + across) > MAX_CELLS:
                limits = f"{MAX_COLUMNS} columns or {MAX_CELLS:,} cells"
                raise InputError(f"the table has more than {limits}.", "too_large")
            across = next((step for step in range(across) if free[column + step] > number), across)
            place = Merge(number, column, min(down, len(rows) - number), across)
            free[column : column + across] = [number + place.rows] * across
            align, width, is_borderless = (
                given.take_align(),
                given.take_length("width"),
                _is_borderless(given),
            )
            given.values = row.attributes.values | given.values
            blocks = read([cell])
            align = align or row_align or next((getattr(block, "align", None) for block in blocks), None)
            is_header = cell.tag == "th" or row.title == "thead"
            yield _Cell(place, blocks, is_header, align, width, is_borderless or is_row_borderless)


def _count(typed: str) -> int:
    return max(int(typed), 1) if typed.isdecimal() and len(typed) < 9 else 1


def _is_borderless(given: Attributes) -> bool:
    return bool(re.match(r"none|hidden|0(px)?\b(?!\.)", given.take("border", "border-style", "border-width")))


def _widths(columns: list[Box], cells: list[_Cell], count: int) -> tuple[float, ...]:
    asked = dict(enumerate(column.attributes.take_length("width") for column in columns))
    for cell in cells:
        if cell.place.columns == 1 and not any(asked.get(cell.place.column, ())):
            asked[cell.place.column] = cell.width
    points, parts = zip(*(asked.get(column, (0, 0)) for column in range(count)), strict=True)
    return shares(points if all(points) else parts)


def _text(blocks: list[NewBlock]) -> str:
    lines: list[str] = []
    for outer in blocks:
        for block in (
            [outer] if isinstance(outer, Paragraph | ListItem | Heading | Equation) else lowered([outer])
        ):
            match block:
                case ListItem(depth, marker, text):
                    lines.append(joined("  " * depth, "•" if marker == BULLET else marker, " ", text))
                case Heading(text=text):
                    lines.append(restyled(text, bold=True))
                case Paragraph(text):
                    lines.append(text)
                case Equation(tex):
                    lines.append(joined(Span(tex, math=True)))
                case Table(rows):
                    lines += (
                        joined(*(piece for cell in row for piece in (cell, "  "))) for row in rows if any(row)
                    )
                case Break.RULE:
                    lines.append("_" * 20)
    return joined(*[piece for line in lines for piece in (Span("\n"), *spans_of(line))][1:])
