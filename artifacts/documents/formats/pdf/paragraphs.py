"""Turns the lines of a PDF page into paragraphs and tables. A PDF itself knows neither.

Lines keep the order in which they were drawn, which is what keeps two columns apart. Text that stands side by
side is a row, and consecutive rows whose gaps line up are a table.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

import pypdfium2

from artifacts.documents.content.blocks import Block, Paragraph, table_of
from artifacts.documents.formats.pdf.lines import Line, Piece, page_lines

# In heights of a line: the most that a page's line spacing is taken to be, and what a paragraph adds to it.
_MAX_LEADING = 0.9
_PARAGRAPH_GAP = 0.25
# A shorter line of East Asian text more likely ended by choice than at the margin.
_FULL_LINE_CHARACTERS = 20
_FIGURE = re.compile(r"\D{0,3}\d[\d,. ]*\D{0,2}")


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

    @property
    def text(self) -> str:
        breaks = ["" if self._splits_a_word(*pair) else "\n" for pair in pairwise(self.pieces)]
        return "".join(piece.text + end for piece, end in zip(self.pieces, [*breaks, ""], strict=True))

    def _splits_a_word(self, above: Piece, below: Piece) -> bool:
        """Chinese and Japanese wrap between any two characters, and a search must still find the word."""
        return (
            len(above.text) >= _FULL_LINE_CHARACTERS
            and above.right > self.right - 1.5 * above.height
            and all(
                character.isalpha() and unicodedata.east_asian_width(character) == "W"
                for character in (above.text[-1], below.text[0])
            )
        )


_Row = list[_Stack]


def page_blocks(page: pypdfium2.PdfPage) -> Iterator[Block]:
    for tabular, group in groupby(_rows(page_lines(page)), key=lambda row: len(row) > 1):
        rows = list(group)
        if tabular and len(rows) > 1 and (cells := _aligned(rows)):
            yield from table_of(cells)
            continue
        for row in rows:
            is_one_line = all(len(stack.pieces) == 1 for stack in row)
            yield Paragraph(("\t" if is_one_line else "\n").join(stack.text for stack in row))


def _gap(above: Piece, below: Piece) -> float:
    return (above.bottom - below.top) / (below.height or 1)


def _rows(lines: list[Line]) -> list[_Row]:
    gaps = sorted(gap for a, b in pairwise(lines) if -0.5 < (gap := _gap(a[-1], b[0])) < _MAX_LEADING)
    reach = max(gaps[len(gaps) // 4] if gaps else 0, 0) + _PARAGRAPH_GAP
    rows: list[_Row] = []
    for line in lines:
        _fold_cell(rows, line[0])
        row = rows[-1] if rows else []
        if row and _is_beside(row, line[0]):
            row += map(_Stack.of, line)
        elif row and (stack := _wrapped(row, line, reach)):
            stack.add(line[0])
            row += map(_Stack.of, line[1:])
        else:
            rows.append(list(map(_Stack.of, line)))
    return rows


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
    if stack is row[0] or _FIGURE.fullmatch(piece.text) or _FIGURE.fullmatch(stack.pieces[-1].text):
        return None
    # Cells after it on its line belong to this row only if they are centred on it, as no next row's would be.
    return (
        stack if all(other.left > row[-1].right and other.top > piece.top + 1 for other in line[1:]) else None
    )


def _aligned(rows: list[_Row]) -> list[list[str]] | None:
    """The texts by row and column, or None unless every cell falls in a column of its own."""
    edges: list[float] = []
    for stack in sorted((stack for row in rows for stack in row), key=lambda stack: stack.left):
        if edges and stack.left <= edges[-1]:
            edges[-1] = max(edges[-1], stack.right)
        else:
            edges.append(stack.right)
    table = []
    for row in rows:
        texts = [""] * len(edges)
        for stack in row:
            index = next(index for index, edge in enumerate(edges) if stack.left <= edge)
            if texts[index]:
                return None
            texts[index] = stack.text
        table.append(texts)
    return table
