"""Reads the tables whose cells are drawn with lines. These say what distances cannot: which cell is empty,
which lines of text share one, and where two close figures part."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from artifacts.documents.content.blocks import Merge
from artifacts.documents.formats.pdf.figure_tables.rows import rows_between_uprights
from artifacts.documents.formats.pdf.figure_tables.wrapped_figures import unwrapped_row
from artifacts.documents.formats.pdf.geometry import Box, extent
from artifacts.documents.formats.pdf.lines import FIGURE, Piece
from artifacts.documents.formats.pdf.paragraphs import side_by_side
from artifacts.documents.formats.pdf.partial_grids import gutters, header_above, under_title
from artifacts.documents.formats.pdf.placed import Cell, Placed
from artifacts.documents.formats.pdf.wrapping import joined

# In points: rules this close are one, as are the two of a double border.
_NEAR = 3.0
# More crossings than these are graph paper or hatching.
_MAX_CROSSINGS = 100_000
# A chart's gridlines also cross, but few of their boxes hold text.
_LEAST_FILLED = 0.15


def whole_rules(rules: list[Box]) -> list[Box]:
    """Borders are mostly drawn cell by cell."""
    level = _joined([rule for rule in rules if not rule.height])
    upright = _joined([rule.turned(1) for rule in rules if rule.height])
    return level + [rule.turned(-1) for rule in upright]


def _joined(level: list[Box]) -> list[Box]:
    heights = _distinct([rule.top for rule in level])
    joined: list[Box] = []
    for y, left, right in sorted((heights[bisect_right(heights, r.top) - 1], r.left, r.right) for r in level):
        if joined and joined[-1].top == y and left <= joined[-1].right + _NEAR:
            joined[-1] = joined[-1]._replace(right=max(right, joined[-1].right))
        else:
            joined.append(Box(left, y, right, y))
    return joined


def _distinct(values: list[float]) -> list[float]:
    kept: list[float] = []
    for value in sorted(values):
        if not kept or value - kept[-1] > _NEAR:
            kept.append(value)
    return kept


def grids(rules: list[Box]) -> Iterator[list[Box]]:
    """Each set of rules that touch one another."""
    level = [rule for rule in rules if not rule.height]
    upright = [rule for rule in rules if rule.height]
    if len(level) * len(upright) > _MAX_CROSSINGS:
        return
    while upright:
        grid = [upright.pop()]
        for rule in grid:
            others, reach = level if rule.height else upright, rule.grown(_NEAR)
            met = {other for other in others if reach.meets(other)}
            others[:] = [other for other in others if other not in met]
            grid += met
        if len(grid) > 2:
            yield grid


class _Grid:
    def __init__(self, rules: list[Box]) -> None:
        box = extent(rules)
        self.xs = _distinct([box.left, box.right, *(rule.left for rule in rules if rule.height)])
        # Downwards, so negated.
        self.ys = _distinct([-box.top, -box.bottom, *(-rule.top for rule in rules if not rule.height)])
        self._left_borders: set[tuple[int, int]] = set()
        self._top_borders: set[tuple[int, int]] = set()
        for rule in rules:
            row, column = _line_at(self.ys, -rule.top), _line_at(self.xs, rule.left)
            if rule.height:
                self._left_borders.update((r, column) for r in range(row, _line_at(self.ys, -rule.bottom)))
            else:
                self._top_borders.update((row, c) for c in range(column, _line_at(self.xs, rule.right)))

    def place(self, piece: Piece) -> tuple[int, int]:
        x, y = piece.box.centre
        row = bisect_left(self.ys, -y, 1, len(self.ys) - 1) - 1
        column = bisect_left(self.xs, x, 1, len(self.xs) - 1) - 1
        return row, column

    def first_of_merged(self, row: int, column: int) -> tuple[int, int]:
        while column and (row, column) not in self._left_borders:
            column -= 1
        while row and (row, column) not in self._top_borders:
            row -= 1
        return row, column


def _line_at(lines: list[float], value: float) -> int:
    return min(bisect_left(lines, value - _NEAR), len(lines) - 1)


def ruled_table(rules: list[Box], pieces: list[Piece], outside: list[Piece]) -> Placed | None:
    """None if the rules frame something else, or only part of its structure. Its header may be `outside` them."""
    rules, pieces = under_title(rules, pieces)
    table = _table(rules, pieces)
    if not table or not (names := header_above(table, outside)):
        return table
    frame, top = table.box, max(name.top for name in names) + 1
    added = [frame._replace(bottom=y, top=y) for y in (frame.top, top)] + [
        Box(x, frame.top, x, top) for x in table.edges
    ]
    return _table(rules + added, names + pieces) or table


def _table(rules: list[Box], pieces: list[Piece], *, is_parted: bool = False) -> Placed | None:
    grid = _Grid(rules)
    # The boxes and arrows of a flow chart touch too, but no two of their lines run all the way across.
    across = [rule for rule in rules if rule.width > 0.9 * (grid.xs[-1] - grid.xs[0])]
    if len(grid.xs) < 3 or len(grid.ys) < 3 or len(across) < 2:
        return None
    cells = {place: _lines(held) for place, held in _cells(grid, pieces).items()}
    rows, columns = sorted({row for row, _ in cells}), sorted({column for _, column in cells})
    if min(len(rows), len(columns)) < 2 or len(cells) < _LEAST_FILLED * len(rows) * len(columns):
        return None
    if any(sum(_has_columns(line) for line in lines) > 1 for lines in cells.values()):
        return None
    by_column = ([cells[row, column] for row in rows if (row, column) in cells] for column in columns)
    if not is_parted and (found := [x for held in by_column for x in gutters(held)]):
        parted = (
            Box(x, -low, x, -high)
            for x in found
            for high, low in pairwise(grid.ys)
            if not any(one.left < x < one.right and high < -one.box.centre[1] < low for one in pieces)
        )
        return _table([*rules, *parted], pieces, is_parted=True)
    edges = [grid.xs[0], *(grid.xs[column] for column in columns[1:]), grid.xs[-1]]
    texts = [[line[-1] for row in rows for line in cells.get((row, column), [])] for column in columns]
    bands = ([cells.get((row, column), []) for column in columns] for row in rows)
    is_long = len(rows) < 4
    parts = [
        (row, list(map(_cell, part)))
        for row, band in zip(rows, bands, strict=True)
        for part in _unruled_rows(unwrapped_row(band, texts, edges, has_rows=not is_long), is_long=is_long)
        if any(part)
    ]
    table = Placed.table([part for _, part in parts], edges)
    firsts = [[grid.first_of_merged(row, column) for column in columns] for row, _ in parts]
    return replace(table, merges=list(_merges(table.cells, firsts)), frame=extent(rules))


def _cell(lines: list[list[Piece]]) -> Cell:
    if not lines:
        return Cell()
    return Cell(joined([_as_one(line) for line in lines]), [piece for line in lines for piece in line])


def _merges(cells: list[list[Cell]], firsts: list[list[tuple[int, int]]]) -> Iterator[Merge]:
    """Cells with no rule between them, where they make a rectangle and only the first has text."""
    areas: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for row, line in enumerate(firsts):
        for column, first in enumerate(line):
            areas.setdefault(first, []).append((row, column))
    for (top, left), *rest in areas.values():
        if rest and cells[top][left].text and not any(cells[row][column].text for row, column in rest):
            merge = Merge(top, left, rest[-1][0] - top + 1, rest[-1][1] - left + 1)
            if merge.rows * merge.columns == len(rest) + 1:
                yield merge


def _cells(grid: _Grid, pieces: list[Piece]) -> dict[tuple[int, int], list[Piece]]:
    merged: dict[tuple[int, int], list[tuple[tuple[int, int], Piece]]] = {}
    for piece in pieces:
        place = grid.place(piece)
        merged.setdefault(grid.first_of_merged(*place), []).append((place, piece))
    cells: dict[tuple[int, int], list[Piece]] = {}
    for (first_row, first_column), held in merged.items():
        # A missing border merges nothing where there is a value on each side of it.
        figures = {place for place, piece in held if FIGURE.fullmatch(piece.text)}
        has_rows = len({row for row, _ in figures}) > 1
        levels = Counter(level for level, _ in {(round(piece.top), place[1]) for place, piece in held})
        has_columns = max(levels.values()) > 1 and not all(len(piece.text) == 1 for _, piece in held)
        for (row, column), piece in held:
            place = row if has_rows else first_row, column if has_columns else first_column
            cells.setdefault(place, []).append(piece)
    return cells


def _lines(pieces: list[Piece]) -> list[list[Piece]]:
    lines: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: -piece.top):
        if lines and piece.box.centre[1] > lines[-1][0].bottom + piece.height / 4:
            lines[-1].append(piece)
        else:
            lines.append([piece])
    return [sorted(line, key=lambda piece: piece.left) for line in lines]


def _has_columns(line: list[Piece]) -> bool:
    """A currency sign or a bullet at the cell's edge is no column."""
    return sum(len(piece.text) > 1 or piece.text.isdigit() for piece in line) > 1


def _as_one(line: list[Piece]) -> Piece:
    texts = [piece.text for piece in line]
    text = " ".join(texts) if len(line) == 2 and not texts[0][-1].isalnum() else side_by_side(texts)
    return replace(line[0], right=line[-1].right, text=text)


def _are_figures(lines: list[list[Piece]]) -> bool:
    """Under a heading or a unit, perhaps."""
    return sum(bool(FIGURE.fullmatch(line[-1].text)) for line in lines) >= max(2, 0.6 * len(lines))


def _unruled_rows(cells: list[list[list[Piece]]], *, is_long: bool) -> list[list[list[list[Piece]]]]:
    """Invoices often rule their columns, and draw no line between one item and the next."""
    tall = [lines for lines in cells if len(lines) > 1]
    if len(tall) < 2:
        return [cells]
    keys = [lines for lines in tall if _are_figures(lines)]
    if any(lines is key for lines in cells[1:] for key in keys) and (rows := rows_between_uprights(cells)):
        return [list(map(_lines, row)) for row in rows]
    if not keys and is_long and len(tall[0]) > 2 and all(len(lines) == len(tall[0]) for lines in tall):
        keys = (
            tall
            if all(joined([_as_one(line) for line in lines]).count("\n") == len(lines) - 1 for lines in tall)
            else []
        )
    if not keys:
        return [cells]
    # Each figure starts a row. Debits and credits take turns, so those of every column count.
    figures = [
        line[-1] for lines in cells if len(lines) == 1 for line in lines if FIGURE.fullmatch(line[-1].text)
    ]
    starts = _distinct(
        [-line[0].top for lines in keys for line in lines]
        + [-piece.top for piece in figures if len(cells) > 3]
    )
    parts: list[list[list[list[Piece]]]] = [[[] for _ in cells] for _ in starts]
    for column, lines in enumerate(cells):
        for part, group in groupby(
            lines, key=lambda line: max(bisect_right(starts, -line[0].box.centre[1]) - 1, 0)
        ):
            parts[part][column] += group
    return parts
