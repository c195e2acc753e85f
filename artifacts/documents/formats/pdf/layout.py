"""Puts the characters of a PDF page together as paragraphs and tables, in the order of reading."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from artifacts.documents.content.blocks import Block, Paragraph, Table
from artifacts.documents.formats.pdf.characters import as_meant
from artifacts.documents.formats.pdf.columns import flows
from artifacts.documents.formats.pdf.directions import DOWNWARDS, by_direction
from artifacts.documents.formats.pdf.figure_tables.finding import figure_tables
from artifacts.documents.formats.pdf.figure_tables.levels import is_amount
from artifacts.documents.formats.pdf.figure_tables.sign_columns import with_signs_joined
from artifacts.documents.formats.pdf.geometry import Box, BoxIndex, extent
from artifacts.documents.formats.pdf.glyphs import SLANTED, Gap, Glyph
from artifacts.documents.formats.pdf.lines import Line, Piece, lines_of
from artifacts.documents.formats.pdf.panels import panels
from artifacts.documents.formats.pdf.paragraphs import blocks_of
from artifacts.documents.formats.pdf.placed import Cell, Placed
from artifacts.documents.formats.pdf.ruled_tables import grids, ruled_table, whole_rules
from artifacts.documents.formats.pdf.seen_glyphs import Lettered
from artifacts.documents.formats.pdf.strokes import with_drawn_minus

# In points: how far from a grid its header is looked for.
_HEADER_REACH = 24


class Layout:
    def __init__(self, lettered: Lettered, rules: list[Box]) -> None:
        self._rules = whole_rules(rules)
        self._lots: list[list[Line]] = []
        self._slanted: list[Glyph] = []
        for glyphs in by_direction(lettered.glyphs, lettered.turns):
            if (turns := glyphs[0].turns) == SLANTED:
                self._slanted += glyphs
                continue
            turned = [rule.turned(turns) for rule in self._rules]
            glyphs = with_drawn_minus(glyphs, [rule for rule in turned if not rule.height])
            self._lots.append(lines_of(glyphs, [rule for rule in turned if rule.height]))

    @property
    def lines(self) -> list[Line]:
        return [line for lot in self._lots for line in lot]

    def blocks(self) -> Iterator[Block]:
        return (one.block for one in self.placed)

    @cached_property
    def placed(self) -> list[Placed]:
        """The blocks, each with the text that it was made of."""
        return list(map(with_signs_joined, self._placed()))

    def _placed(self) -> Iterator[Placed]:
        tables, given = self._tables(), set()
        for lot in self._lots:
            tables |= self._unruled([rest for line in lot if (rest := _without(line, tables))])
            loose: list[Line] = []
            for line in lot:
                # A table stands where its first text was drawn.
                for table in (tables[id(piece)] for piece in line if id(piece) in tables):
                    if id(table) not in given:
                        yield from _inferred(loose)
                        yield table
                        loose = []
                        given.add(id(table))
                if rest := _without(line, tables):
                    loose.append(rest)
            yield from _inferred(loose)
        if self._slanted:
            text, box = _slanted_text(self._slanted), extent(glyph.box for glyph in self._slanted)
            yield Placed(Paragraph(text), [[Cell(text, [Piece(*box, text, self._slanted)])]])

    def _unruled(self, lines: list[Line]) -> dict[int, Placed]:
        """As `_tables`, for the tables of figures among these lines."""
        pieces = [piece for line in lines for piece in line]
        if not any(is_amount(word) for piece in pieces for word in (piece.text, *piece.text.split()[:1])):
            return {}
        apart = _beside_others(list(_inferred(lines)))
        pieces = [piece for piece in pieces if not any(box.contains(piece.box) for box in apart)]
        turned = (rule.turned(_turns(lines[0][0])) for rule in self._rules)
        holders = {
            id(glyph): table
            for table in figure_tables(pieces, [rule for rule in turned if not rule.height])
            for piece in table.pieces
            for glyph in piece.glyphs
        }
        return {id(piece): holders[id(piece.glyphs[0])] for piece in pieces if id(piece.glyphs[0]) in holders}

    def _tables(self) -> dict[int, Placed]:
        """Each ruled table, by the identity of every piece that it holds."""
        tables: dict[int, Placed] = {}
        if not (found := [(extent(grid), grid) for grid in grids(self._rules)]):
            return tables
        index: BoxIndex[Piece] = BoxIndex(extent(self._rules).grown(_HEADER_REACH))
        for piece in (piece for line in self.lines for piece in line):
            index.add(Box.around([piece.box.turned(-_turns(piece)).centre]), piece)
        # The smallest first: a table may lie within a frame that does not touch it.
        found.sort(key=lambda one: -one[0].width * one[0].height)
        while found:
            frame, grid = found.pop()
            boxes = [frame.turned(turns) for turns in range(4)]
            near = {
                id(piece): piece
                for piece in index.near(frame.grown(_HEADER_REACH))
                if id(piece) not in tables
            }
            pieces = [piece for piece in near.values() if boxes[_turns(piece)].holds(*piece.box.centre)]
            if not pieces:
                continue
            turns = _table_turns(pieces)
            outside = [
                piece
                for piece in near.values()
                if _turns(piece) == turns and piece.box.centre[1] > boxes[turns].top
            ]
            if table := ruled_table([rule.turned(turns) for rule in grid], _facing(pieces, turns), outside):
                held = {id(glyph) for piece in table.pieces for glyph in piece.glyphs}
                tables |= {id(piece): table for piece in near.values() if id(piece.glyphs[0]) in held}
            else:
                parts = panels(grid, [piece.box.turned(-_turns(piece)) for piece in pieces])
                found += ((extent(part), part) for part in parts)
        return tables


def _without(line: Line, tables: dict[int, Placed]) -> Line:
    return [piece for piece in line if id(piece) not in tables]


def _beside_others(blocks: list[Placed]) -> list[Box]:
    """Running text or a table that has a table beside it, and would be taken for more of its columns."""
    tables = [one.box for one in blocks if isinstance(one.block, Table) and len(one.cells) > 2]
    apart = [
        box for box in tables if any(box.within(one).width < 0 < box.within(one).height for one in tables)
    ]
    amounts = [piece.box for one in blocks for piece in one.pieces if is_amount(piece.text)]
    for block in blocks:
        for cell in (cell for row in block.cells for cell in row if cell.pieces):
            if block.is_column or len(cell.pieces) > 3 + 3 * cell.text.count("\n"):
                box = extent(piece.box for piece in cell.pieces)
                beside = {
                    round(one.top / 4)
                    for one in amounts
                    if box.within(one).width < 0 < box.within(one).height
                }
                apart += [box] * (len(beside) > 2 or block.is_column)
    return [box.grown(1) for box in apart]


def _inferred(lines: list[Line]) -> Iterator[Placed]:
    for flow in flows(lines):
        yield from blocks_of(flow.lines, is_column=flow.is_column)


def _turns(piece: Piece) -> int:
    return piece.glyphs[0].turns


def _table_turns(pieces: list[Piece]) -> int:
    """The way that most of its cells run. Labels that run downwards are common in an upright form."""
    counts = Counter(map(_turns, pieces))
    return max(counts, key=lambda turns: counts[turns] / (3 if turns == DOWNWARDS else 1))


def _facing(pieces: list[Piece], turns: int) -> list[Piece]:
    faced = []
    for piece in pieces:
        if _turns(piece) != turns:
            # Only its cell matters, so it is given the room of one character at its middle.
            x, y = piece.box.turned(turns - _turns(piece)).centre
            half = piece.height / 2
            piece = replace(piece, left=x - half, right=x + half, bottom=y - half, top=y + half)
        faced.append(piece)
    return faced


def _slanted_text(glyphs: list[Glyph]) -> str:
    text = glyphs[0].text
    for last, glyph in pairwise(glyphs):
        distance = abs(complex(glyph.left - last.left, glyph.baseline - last.baseline))
        is_apart = glyph.gap is Gap.TYPED or (glyph.gap and distance > 1.2 * last.size)
        text += ("\n" if distance > 2.5 * last.size else " " if is_apart else "") + glyph.text
    return as_meant(text)
