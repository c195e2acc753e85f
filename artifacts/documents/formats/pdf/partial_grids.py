"""Where a table's rules do not tell all: a title inside its frame, a header above it, columns with no rule between."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from artifacts.documents.content.numbers.parsing import is_year
from artifacts.documents.formats.pdf.figure_tables.levels import by_height, is_amount
from artifacts.documents.formats.pdf.geometry import Box, extent
from artifacts.documents.formats.pdf.lines import Piece
from artifacts.documents.formats.pdf.placed import Placed

# In heights of a line.
_GUTTER = 1.5
_LONGEST_NAME = 20
_NO_NAME = re.compile(r"[\d:：]|^[(（]")
# Beside an amount, these are part of it.
_SIGN = re.compile(r"[A-Z]{0,3}\W+|[A-Z]{2,3}")


def under_title(rules: list[Box], pieces: list[Piece]) -> tuple[list[Box], list[Piece]]:
    """Less the band at the top that no column reaches into, if large text stands there."""
    frame = extent(rules)
    top = max(
        (one.top for one in rules if one.height and frame.left + 3 < one.left < frame.right - 3),
        default=frame.top,
    )
    title = [piece.height for piece in pieces if piece.box.centre[1] > top]
    rest = [piece for piece in pieces if piece.box.centre[1] <= top]
    if not title or len(rest) < 2 * len(title) or max(title) < 1.5 * median(piece.height for piece in rest):
        return rules, pieces
    return [rule._replace(top=min(rule.top, top + 1)) for rule in rules if rule.bottom < top + 1], rest


def gutters(rows: list[list[list[Piece]]]) -> Iterator[float]:
    """Where most cells of a ruled column have text on both sides of one gap. `rows` has the lines of each cell."""
    gaps = [
        (a.right, b.left, a.height)
        for lines in rows
        for a, b in pairwise(piece for piece in lines[0] if _is_cell(piece))
        if b.left - a.right > _GUTTER * a.height
    ]
    while len(gaps) >= (least := max(3, 0.7 * len(rows))):
        pieces = [piece for lines in rows for line in lines for piece in line if _is_cell(piece)]
        places = (right - height / 2 for _, right, height in gaps)
        x = max(places, key=lambda x: (sum(left < x < right for left, right, _ in gaps), x))
        others = [gap for gap in gaps if not gap[0] < x < gap[1]]
        if (
            len(gaps) - len(others) < least
            or sum(one.left < x < one.right for one in pieces) > len(rows) / 10
        ):
            return
        before = max(one.right for one in pieces if one.right <= x)
        yield (before + min(one.left for one in pieces if one.left >= x)) / 2
        gaps = others


def _is_cell(piece: Piece) -> bool:
    return piece.text.isdigit() or (len(piece.text) > 1 and not _SIGN.fullmatch(piece.text))


def header_above(table: Placed, pieces: list[Piece]) -> list[Piece]:
    """The line of these that stands right on a table which begins with no header, with a name over each column."""
    frame = table.box
    near = [
        one
        for one in pieces
        if -2 < one.bottom - frame.top < one.height and frame.left - 2 < one.left < frame.right
    ]
    texts = [cell.text for cell in table.cells[0]]
    if not near or not any(
        len(one) > 2 * _LONGEST_NAME or (is_amount(one) and not is_year(one)) for one in texts
    ):
        return []
    names = by_height(near)[-1].pieces
    columns = {
        at
        for at, (a, b) in enumerate(pairwise(table.edges))
        for one in names
        if a - 2 < one.left < one.right < b + 2
    }
    are_names = all(
        is_year(one.text) or (len(one.text) < _LONGEST_NAME and not _NO_NAME.search(one.text))
        for one in names
    )
    return (
        names if are_names and len(names) == len(columns) > 1 and columns >= set(range(1, len(texts))) else []
    )
