"""A table of a page with its cells' places, fills and borders, and the joining of its parts on several pages."""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from operator import itemgetter

from artifacts.documents.content.blocks import Merge
from artifacts.documents.formats.pdf.geometry import Box, extent
from artifacts.documents.formats.pdf.lines import FIGURE, Piece
from artifacts.documents.formats.pdf.placed import Placed
from artifacts.documents.formats.pdf.ruled_tables import whole_rules
from artifacts.documents.formats.pdf_to_word.artwork import WHITE
from artifacts.documents.formats.pdf_to_word.figures import shown_box
from artifacts.documents.formats.pdf_to_word.lettering import Lettering, readable
from artifacts.documents.formats.pdf_to_word.model import Cell, Line, Table

_NEAR = 3.5
_YEAR = re.compile(r"(FY ?)?(19|20)\d\d|\d+ ?[年月]")
_SIDES: dict[str, Callable[[Box], float]] = {
    "left": itemgetter(0),
    "right": itemgetter(2),
    "center": lambda box: box.centre[0],
}


def table_of(placed: Placed, lettering: Lettering) -> Table:
    frame, edges = placed.box, list(placed.edges)
    if not placed.is_ruled:
        # Its text ends short of the rules between its rows.
        rules = [
            rule
            for rule in lettering.level_rules(frame.bottom - 10, frame.top + 10)
            if rule.left < frame.right and frame.left < rule.right
        ]
        reach = extent([frame.grown(2), *rules, *[frame._replace(right=frame.right + 12)] * (not rules)])
        edges[0], edges[-1] = reach.left, reach.right
    merges = {(one.row + down, one.column): one for one in placed.merges for down in range(one.rows)}
    heights = _row_edges(placed, lettering)
    uprights = [rule for rule in lettering.rules if rule.height and frame.grown(12).meets(rule)]
    rows: list[list[Cell]] = []
    for index, texts in enumerate(placed.cells):
        row: list[Cell] = []
        column = 0
        while column < len(texts):
            merge = merges.get((index, column)) or Merge(index, column, 1, 1)
            pieces = texts[column].pieces
            # A heading over several columns stands in the first.
            while (
                merge.rows == 1
                and (after := column + merge.columns) < len(texts)
                and (index, after) not in merges
                and not texts[after].pieces
                and any(piece.right > edges[after] + _NEAR for piece in pieces)
            ):
                merge = merge._replace(columns=merge.columns + 1)
            if merge.row < index:
                row.append(next(cell for cell in rows[-1] if cell.merge == merge))
            else:
                box = Box(
                    edges[column], heights[index + merge.rows], edges[column + merge.columns], heights[index]
                )
                row.append(_cell(box, merge, pieces, lettering, uprights))
            column += merge.columns
        rows.append(row)
    _align(rows)
    rows = [part for row in rows for part in (_with_blank_rows(row, lettering) if placed.is_ruled else [row])]
    return Table(Box(edges[0], heights[-1], edges[-1], heights[0]), edges, rows)


def _with_blank_rows(row: list[Cell], lettering: Lettering) -> list[list[Cell]]:
    """A reading leaves out the rows of a form that are still to be filled in."""
    box = extent(cell.box for cell in row)
    rules = lettering.level_rules(box.bottom + 6, box.top - 6)
    across = [rule.top for rule in whole_rules(rules) if rule.within(box).width > 0.9 * box.width]
    if not across or any(cell.merge.rows > 1 for cell in row):
        return [row]
    borders = {side: colour for cell in row for side, colour in cell.borders.items()}
    return [
        [
            Cell(
                cell.box._replace(top=top, bottom=bottom),
                cell.merge,
                own,
                cell.fill * bool(own),
                borders | cell.borders,
            )
            for cell in row
            for own in [
                [
                    line
                    for line in cell.lines
                    if bottom <= min(max(line.box.centre[1], box.bottom), box.top - 1) < top
                ]
            ]
        ]
        for top, bottom in pairwise([box.top, *sorted(across, reverse=True), box.bottom])
    ]


def _align(rows: list[list[Cell]]) -> None:
    """A line keeps to the side, or the middle, that most lines of other lengths in its column share with it."""
    columns: dict[tuple[int, int], list[Line]] = defaultdict(list)
    for cell in (cell for row in rows for cell in row):
        columns[cell.merge.column, cell.merge.columns] += cell.lines
    for lines in columns.values():
        boxes = list({round(line.box.width): line.box for line in lines}.values())[:20]
        # Dots that lead to the next column make all lines end alike.
        is_led = any(line.text.replace(" ", "").endswith("....") for line in lines)
        for line in lines:
            own, slack = line.box, 0.8 if line.look.font else 3
            votes = {
                side: sum(
                    abs(place(box) - place(own)) < slack
                    for box in boxes
                    if abs(box.width - own.width) > 2 * slack
                )
                for side, place in _SIDES.items()
            }
            line.align = (
                "left" if is_led else max(votes, key=votes.__getitem__) if any(votes.values()) else ""
            )


def _row_edges(placed: Placed, lettering: Lettering) -> list[float]:
    """Downwards: at a rule where there is one, and else halfway between two rows."""
    tall = {(one.row, one.column) for one in placed.merges if one.rows > 1}
    frame = placed.box
    boxes: list[Box] = []
    for index, row in enumerate(placed.cells):
        own = [cell for column, cell in enumerate(row) if cell.pieces and (index, column) not in tall] or row
        held = [shown_box(piece, lettering.turns) for cell in own for piece in cell.pieces]
        boxes.append(extent(held) if held else boxes[-1] if boxes else frame)
    pad = 0 if placed.is_ruled else 12
    gaps = [(frame.top + pad, boxes[0].top), *((a.bottom, b.top) for a, b in pairwise(boxes))]
    edges: list[float] = []
    for upper, lower in [*gaps, (boxes[-1].bottom, frame.bottom - pad)]:
        rules = [
            rule.top
            for rule in lettering.level_rules(lower - 2, upper + 2)
            if rule.within(frame).width > 12
            and not any(rule.meets(box.grown(-1)) for box in boxes[len(edges) - 1 : len(edges)])
        ]
        middle = (upper + lower) / 2
        edges.append(min(rules, key=lambda y: abs(y - middle), default=middle))
    return [frame.top, *edges[1:-1], frame.bottom] if placed.is_ruled else edges


def _cell(box: Box, merge: Merge, pieces: list[Piece], lettering: Lettering, uprights: list[Box]) -> Cell:
    cell = Cell(box, merge, [lettering.line(level) for level in levels(pieces)])
    behind = lettering.art.behind(box) if lettering.art else None
    cell.fill = next((line.fill for line in cell.lines), behind.fill if behind else "").replace(WHITE, "")
    for line in cell.lines:
        line.left, line.right, line.fill = box.left, box.right, ""
        line.runs = readable(line.runs, cell.fill)
    x, y = box.centre
    for side, edge in zip(("left", "bottom", "right", "top"), box, strict=True):
        if side in ("left", "right"):
            found = [
                rule for rule in uprights if abs(rule.left - edge) < _NEAR and rule.bottom <= y <= rule.top
            ]
        else:
            found = [
                rule
                for rule in lettering.level_rules(edge - _NEAR, edge + _NEAR)
                if rule.left - 2 <= x <= rule.right + 2
            ]
        if found:
            cell.borders[side] = lettering.rules[found[0]]
    return cell


def levels(pieces: list[Piece]) -> list[list[Piece]]:
    """Those that follow each other from left to right at one height."""
    found: list[list[Piece]] = []
    for piece in pieces:
        last = found[-1][-1] if found else None
        if (
            last
            and last.right <= piece.left + 1
            and abs(last.box.centre[1] - piece.box.centre[1]) < piece.height / 2
        ):
            found[-1].append(piece)
        else:
            found.append([piece])
    return found


def go_on(table: Table, rest: Table) -> bool:
    """Adds the `rest` from the next page, if it has the same columns, less any header that it repeats."""
    if len(table.edges) != len(rest.edges):
        return False
    repeated = 0
    while repeated < min(len(table.rows), len(rest.rows) - 1, 4) and _is_header(table, rest, repeated):
        repeated += 1
    repeated *= all(
        cell.merge.row + cell.merge.rows <= repeated for row in rest.rows[:repeated] for cell in row
    )
    shifts = [a - table.left - (b - rest.left) for a, b in zip(table.edges, rest.edges, strict=True)]
    is_ruled = "left" in rest.rows[0][-1].borders
    if not repeated and max(map(abs, shifts)) > (2 * _NEAR if is_ruled else 30):
        return False
    table.header_rows = repeated or table.header_rows
    table.rows += rest.rows[repeated:]
    table.box, table.page = table.box._replace(bottom=rest.box.bottom), rest.page
    table.more_pages += 1
    return True


def _is_header(table: Table, rest: Table, row: int) -> bool:
    """Two payments may be equal too, so a row with figures, or a second row, has to look like a header."""
    texts = _texts(rest, row)
    looks = [[(cell.fill, line.look.bold) for cell in one for line in cell.lines][:1] for one in rest.rows]
    is_marked = looks[row] == looks[0] not in ([("", False)], *looks[row + 1 : row + 4][-2:])
    is_spanned = any(cell.merge.row < row for cell in rest.rows[row])
    has_figures = any(FIGURE.fullmatch(text) and not _YEAR.fullmatch(text) for text in texts)
    return texts == _texts(table, row) and (is_marked or is_spanned or not (row or has_figures))


def _texts(table: Table, row: int) -> list[str]:
    return ["".join(line.text for line in cell.lines) for cell in table.rows[row]]
