"""Turns the lines of a PDF page into paragraphs and tables. A PDF itself knows neither.

Lines keep the order in which they were drawn, which is what keeps two columns apart. Text that stands side by
side is a row, and consecutive rows whose gaps line up are a table.
"""

import re
from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from operator import itemgetter

from artifacts.documents.content.blocks import Paragraph
from artifacts.documents.formats.pdf.characters import is_wide
from artifacts.documents.formats.pdf.lines import FIGURE, Line, Piece
from artifacts.documents.formats.pdf.placed import Cell, Placed
from artifacts.documents.formats.pdf.wrapping import joined

# In heights of a line: the most that a page's line spacing is taken to be, and what a paragraph adds to it.
_MAX_LEADING = 0.9
_PARAGRAPH_GAP = 0.25
_NARROWEST_COLUMN = 10
_LINES_OF_COLUMN = 3
_NUMBERED = re.compile(r"\d[\d-]*(?: ?[一-鿿])?")


@dataclass
class _Stack:
    """Lines one under the other: a paragraph, or a cell."""

    pieces: list[Piece]
    left: float
    right: float

    @classmethod
    def of(cls, piece: Piece) -> "_Stack":
        return cls([piece], piece.left, piece.right)

    def add(self, piece: Piece) -> None:
        self.pieces.append(piece)
        self.left, self.right = min(self.left, piece.left), max(self.right, piece.right)


_Row = list[_Stack]


def blocks_of(lines: list[Line], *, is_column: bool) -> Iterator[Placed]:
    every = _rows(lines)
    marked = ((_is_tabular(every, index), row) for index, row in enumerate(every))
    for tabular, group in groupby(marked, key=itemgetter(0)):
        rows = [row for _, row in group]
        if tabular and len(rows) > 1 and (table := _aligned(rows)):
            yield table
            continue
        for row in rows:
            texts = [joined(stack.pieces, is_column=is_column) for stack in row]
            is_one_line = all(len(stack.pieces) == 1 for stack in row)
            paragraph = Paragraph(side_by_side(texts) if is_one_line else "\n".join(texts))
            cells = [Cell(text, stack.pieces) for text, stack in zip(texts, row, strict=True)]
            yield Placed(paragraph, [cells], is_column=is_column)


def side_by_side(texts: list[str]) -> str:
    """A Chinese or Japanese title or label is often spread over its width, character by character."""
    first, *rest = texts
    is_numbered = len(rest) > 1 and bool(_NUMBERED.fullmatch(first))
    if all(len(text) == 1 and is_wide(text) and not text.isnumeric() for text in texts[is_numbered:]):
        return first + " " * (is_numbered and first[-1].isdigit()) + "".join(rest)
    return "\t".join(texts)


def _is_tabular(rows: list[_Row], index: int) -> bool:
    if len(rows[index]) == 1:
        return _is_inside_table(rows, index)
    return not _is_set_in_columns(rows, index)


def _is_set_in_columns(rows: list[_Row], index: int) -> bool:
    """Running text right above or below a table: tall, equally wide, and not on the table's own columns."""
    row = rows[index]
    if any(len(stack.pieces) < _LINES_OF_COLUMN for stack in row):
        return False
    widths, height = [stack.right - stack.left for stack in row], row[0].pieces[0].height
    if min(widths) < max(0.85 * max(widths), _NARROWEST_COLUMN * height):
        return False
    neighbours = [other for other in rows[max(index - 1, 0) : index + 2] if other is not row]
    spans = [(stack.left, stack.right) for stack in row]
    # In a table, each cell of the next row lies under a cell of its own.
    return not any(
        len(other) > 1
        and [_columns_of(stack, spans) for stack in other] == [range(at, at + 1) for at in range(len(row))]
        for other in neighbours
    )


def _is_inside_table(rows: list[_Row], index: int) -> bool:
    """A row with nothing but its first cell: a group's heading, or the rest of a label that wrapped."""
    if not 0 < index < len(rows) - 1:
        return False
    above, (alone,), below = rows[index - 1 : index + 2]
    if min(len(above), len(below)) < 2 or alone.right > min(above[1].left, below[1].left):
        return False
    gaps = _gap(above[0].pieces[-1], alone.pieces[0]), _gap(alone.pieces[-1], below[0].pieces[0])
    return all(-0.5 < gap < _MAX_LEADING for gap in gaps)


def _gap(above: Piece, below: Piece) -> float:
    return (above.bottom - below.top) / (below.height or 1)


def _rows(lines: list[Line]) -> list[_Row]:
    gaps = sorted(gap for a, b in pairwise(lines) if -0.5 < (gap := _gap(a[-1], b[0])) < _MAX_LEADING)
    reach = max(gaps[len(gaps) // 4] if gaps else 0, 0) + _PARAGRAPH_GAP
    rows: list[_Row] = []
    for line in lines:
        _fold_cell(rows, line[0])
        row = rows[-1] if rows else []
        if _is_run_in_label(row, line):
            label, words = (stack.pieces[0] for stack in row)
            text, glyphs = f"{label.text}\t{words.text}", label.glyphs + words.glyphs
            row[:] = [_Stack.of(replace(words, left=label.left, text=text, glyphs=glyphs))]
        if row and _is_beside(row, line[0]):
            row += map(_Stack.of, line)
        elif row and (stack := _wrapped(row, line, reach)):
            stack.add(line[0])
            row += map(_Stack.of, line[1:])
        else:
            rows.append(list(map(_Stack.of, line)))
    return rows


def _is_run_in_label(row: _Row, line: Line) -> bool:
    """A clause's number and its first line, where the second runs on under both."""
    if len(row) != 2 or len(line) != 1 or any(len(stack.pieces) > 1 for stack in row):
        return False
    label, words = (stack.pieces[0] for stack in row)
    is_close = words.left - label.right < 2 * words.height and abs(_gap(words, line[0])) < _MAX_LEADING
    is_long = words.right - words.left > 4 * (label.right - label.left)
    return is_close and is_long and line[0].left < label.right and line[0].right > words.left


def _fold_cell(rows: list[_Row], piece: Piece) -> None:
    """Where drawing goes back up and to the right, the paragraphs that it passes were the rest of a cell."""
    start = len(rows)
    while start > 1 and len(rows[start - 1]) == 1 and rows[start - 1][0].pieces[0].top < piece.top - 1:
        start -= 1
    rest = [stack for (stack,) in rows[start:]]
    if not rest or all(len(row) == 1 for row in rows[max(start - 2, 0) : start]):
        return
    cell = rows[start - 1][-1]
    if piece.bottom < cell.pieces[0].top and all(cell.left < stack.right < piece.left for stack in rest):
        for line in (line for stack in rest for line in stack.pieces):
            cell.add(line)
        del rows[start:]


def _is_beside(row: _Row, piece: Piece) -> bool:
    """The next cell, drawn after one that took several lines."""
    top = max(stack.pieces[0].top for stack in row)
    bottom = min(stack.pieces[-1].bottom for stack in row)
    return piece.left > row[-1].right and piece.bottom < top and piece.top > bottom + piece.height / 4


def _wrapped(row: _Row, line: Line, reach: float) -> _Stack | None:
    """The paragraph or cell that the line goes on with."""
    piece = line[0]
    above = [stack for stack in row if stack.left < piece.right and piece.left < stack.right]
    if len(above) != 1 or not -0.5 < _gap(above[0].pieces[-1], piece) < reach:
        return None
    stack = above[0]
    if len(row) == 1:
        return stack if len(line) == 1 else None
    # In the first column it is a row of its own, and a figure under a figure is another figure.
    if stack is row[0] or FIGURE.fullmatch(piece.text) or FIGURE.fullmatch(stack.pieces[-1].text):
        return None
    # Cells after it on its line belong to this row only if they are centred on it, as no next row's would be.
    return (
        stack if all(other.left > row[-1].right and other.top > piece.top + 1 for other in line[1:]) else None
    )


def _aligned(rows: list[_Row]) -> Placed | None:
    """None unless every cell falls in a column of its own.

    One that reaches over several columns, as a heading may, stands in the first.
    """
    spans: list[tuple[float, float]] = []
    # The fullest rows first: they show the most columns.
    for stack in (stack for row in sorted(rows, key=len, reverse=True) for stack in row):
        met = _columns_of(stack, spans)
        if not met:
            insort(spans, (stack.left, stack.right))
        elif len(met) == 1:
            spans[met[0]] = min(spans[met[0]][0], stack.left), max(spans[met[0]][1], stack.right)
    table, spanning = [], 0
    for row in rows:
        cells = [Cell() for _ in spans]
        spanning += any(len(_columns_of(stack, spans)) > 1 for stack in row)
        for stack in row:
            if cells[index := _columns_of(stack, spans)[0]].pieces:
                return None
            cells[index] = Cell(joined(stack.pieces), stack.pieces)
        table.append(cells)
    edges = [spans[0][0], *((a[1] + b[0]) / 2 for a, b in pairwise(spans)), spans[-1][1]]
    return Placed.table(table, edges) if 2 * spanning < len(rows) else None


def _columns_of(stack: _Stack, spans: list[tuple[float, float]]) -> range:
    return range(
        bisect_left(spans, stack.left, key=itemgetter(1)), bisect_right(spans, stack.right, key=itemgetter(0))
    )
