"""The columns of a table that has no grid, and the cell to which each text belongs."""

from bisect import bisect_left, bisect_right, insort
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

from artifacts.documents.formats.pdf.figure_tables.levels import Level, cut, is_amount, narrow_gaps, together
from artifacts.documents.formats.pdf.lines import Piece

_LEFT, _RIGHT = attrgetter("left"), attrgetter("right")


@dataclass
class Column:
    left: float
    right: float
    amounts: int = 0
    texts: int = 0

    @property
    def has_figures(self) -> bool:
        return self.amounts > self.texts


class Columns(list[Column]):
    """From left to right. No two overlap."""

    def met(self, piece: Piece) -> range:
        return range(bisect_right(self, piece.left, key=_RIGHT), bisect_left(self, piece.right, key=_LEFT))

    def see(self, piece: Piece) -> None:
        """One that reaches over several columns, as a total's label may, says nothing of them."""
        if not self.met(piece):
            insort(self, Column(piece.left, max(piece.right, piece.left + 0.1)), key=_LEFT)
        if len(met := self.met(piece)) == 1:
            column = self[met[0]]
            column.left, column.right = min(column.left, piece.left), max(column.right, piece.right)
            column.amounts += is_amount(piece.text)
            # A dash stands for an amount of nothing.
            column.texts += not is_amount(piece.text) and any(map(str.isalnum, piece.text))

    def parted(self, level: Level) -> list[Piece]:
        """Its pieces, cut where one is two cells that stand close."""
        return [part for piece in level.pieces for part in self._parted(piece)]

    def _parted(self, piece: Piece) -> list[Piece]:
        if len(self.met(piece)) < 2:
            return [piece]
        spaces = [index for index, glyph in enumerate(piece.glyphs) if index and glyph.gap]
        narrow = narrow_gaps(piece)
        for places in (narrow, spaces, spaces[-1:]):
            parts = cut(piece, places)
            met = [self.met(part) for part in parts]
            is_sure = places is narrow or is_amount(parts[-1].text)
            if is_sure and all(len(one) == 1 for one in met) and len(set(met)) == len(met):
                return parts
        return [piece]

    def place(self, piece: Piece) -> int:
        if not (met := self.met(piece)):
            near = (index for index in (met.start - 1, met.start) if 0 <= index < len(self))
            return min(near, key=lambda at: max(self[at].left - piece.right, piece.left - self[at].right))
        return met[-1] if is_amount(piece.text) and self[met[-1]].has_figures else met[0]

    def cells(self, level: Level) -> dict[int, Piece]:
        cells: dict[int, Piece] = {}
        for piece in self.parted(level):
            if (index := self.place(piece)) in cells:
                # With a space between them, two amounts would read as one.
                are_amounts = cells[index].text[-1].isdigit() and is_amount(piece.text)
                piece = together(cells[index], piece, "\t" if are_amounts else " ")
            cells[index] = piece
        return cells

    def name(self, names: list[Piece]) -> None:
        """Widens each column to its name. A name over no text is that of a neighbour, or of an empty column."""
        named = {index for piece in names for index in self.met(piece)}
        for piece in names:
            met = self.met(piece)
            if not met:
                # Figures stand to the right of their name, and words to the left of it.
                sides = [(met.start, True), (met.start - 1, False), (met.start - 1, True), (met.start, False)]
                nearer = {
                    met.start for one in names if one.left > piece.left and self.met(one).stop == met.start
                }
                free = (
                    at
                    for at, figures in sides
                    if self._is_free(at, named | nearer, piece, has_figures=figures)
                )
                if (index := next(free, None)) is None:
                    index = met.start
                    self.insert(index, Column(piece.left, piece.right))
                    named = {at + (at >= index) for at in named}
                named.add(index)
                met = range(index, index + 1)
            if len(met) == 1:
                column = self[met[0]]
                column.left, column.right = min(column.left, piece.left), max(column.right, piece.right)

    def _is_free(self, index: int, named: set[int], name: Piece, *, has_figures: bool) -> bool:
        if not 0 <= index < len(self) or index in named or self[index].has_figures != has_figures:
            return False
        # The first column often has no name, and a name stands to the right of its figures only by a little.
        distance = max(self[index].left - name.right, name.left - self[index].right)
        return has_figures == (self[index].left > name.left) or distance < 2 * name.height

    def fold(self, levels: list[Level]) -> None:
        """Words that are indented, or set to the right, are in the column of those above them."""
        for index in reversed(range(1, len(self))):
            left, right = self[index - 1 : index + 1]
            if left.has_figures or right.has_figures or not (left.texts and right.texts):
                continue
            both = across = 0
            for level, below in zip(levels, [*levels[1:], None], strict=True):
                beside = below.pieces if below and level.gap_to(below) < -0.3 else []
                met = [self.met(piece) for piece in level.pieces + beside]
                is_across = any(index - 1 in one and index in one for one in met)
                across += is_across
                both += not is_across and all(any(at in one for one in met) for at in (index - 1, index))
            if both <= across / 2:
                self[index - 1 : index + 1] = [Column(left.left, right.right, 0, left.texts + right.texts)]

    @property
    def edges(self) -> list[float]:
        return [self[0].left, *((a.right + b.left) / 2 for a, b in pairwise(self)), self[-1].right]


def columns_of(levels: list[Level]) -> Columns:
    columns = Columns()
    # The fullest lines first: they show the most columns.
    fullest = sorted(levels, key=lambda level: -len(level.pieces))
    for level in fullest:
        for piece in level.pieces if level.amounts and len(level.pieces) > 1 else ():
            columns.see(piece)
    for level in fullest:
        for piece in () if level.amounts and len(level.pieces) > 1 else level.pieces:
            if columns.met(piece) or len(level.pieces) > 1 or piece.right < columns[0].left:
                columns.see(piece)
    return columns
