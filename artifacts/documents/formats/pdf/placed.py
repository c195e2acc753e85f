"""A paragraph or table of a PDF page, with the text that it was made of and where that stands."""

from dataclasses import dataclass, field

from artifacts.documents.content.blocks import Merge, Paragraph, Table
from artifacts.documents.formats.pdf.geometry import Box, extent
from artifacts.documents.formats.pdf.lines import Piece


@dataclass
class Cell:
    """`pieces` are in the order of reading, and an empty cell has none."""

    text: str = ""
    pieces: list[Piece] = field(default_factory=list)


@dataclass
class Placed:
    """Measures are those of its pieces: on the page once it is turned so that they run from left to right.

    `cells` has a table's shape. A paragraph has one row, of several cells where texts stand side by side; each
    piece of such a cell is a line. A table's `edges` are one more than its columns, from left to right. Only
    rules tell `merges`, and a table's `frame`. `is_column` marks running text that is set in columns.
    """

    block: Paragraph | Table
    cells: list[list[Cell]]
    edges: list[float] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)
    frame: Box | None = None
    is_column: bool = False

    @classmethod
    def table(cls, cells: list[list[Cell]], edges: list[float]) -> "Placed":
        texts = [[cell.text for cell in row] for row in cells]
        return cls(Table(texts, row_numbers=list(range(1, len(texts) + 1))), cells, edges)

    @property
    def pieces(self) -> list[Piece]:
        return [piece for row in self.cells for cell in row for piece in cell.pieces]

    @property
    def box(self) -> Box:
        return self.frame or extent(piece.box for piece in self.pieces)

    @property
    def is_ruled(self) -> bool:
        return self.frame is not None
