"""Puts together a number that was too long for its cell, and would be read as two, one under the other."""

import re
from dataclasses import replace
from itertools import pairwise, starmap
from operator import attrgetter

from artifacts.documents.content.numbers.parsing import read_number, tidy
from artifacts.documents.formats.pdf.lines import FIGURE, Line, Piece

_MOST_LINES = 4
# No cell is so narrow that it breaks a shorter figure.
_SHORTEST = 5
# In heights of a line.
_WIDEST_PADDING = 1
# In points.
_ALIGNED = 1.5
_LONG_AND_GROUPED = re.compile(r"\d[,.' ]\d{3}[,.' ]\d")
# A code, or a number too long for a cell of a sheet.
_DIGITS = re.compile(r"[\d ]+|\d{1,3}(?:,\d{3})+(?:\.\d+)?")
_DECIMALS = re.compile(r"[.,](\d{1,2}|\d{4})\D*$")


def unwrapped_row(
    cells: list[list[Line]], columns: list[list[Piece]], edges: list[float], *, has_rows: bool
) -> list[list[Line]]:
    """The lines of the cells between two rules. A number that only may be one keeps its line breaks, and so is text.

    `columns` has all the text of each column. `has_rows` says that rules part many of the table's rows.
    """
    broken = [_is_broken(lines, *pair) for lines, pair in zip(cells, pairwise(edges), strict=True)]
    stacked = (sum(bool(FIGURE.fullmatch(line[-1].text)) for line in lines) > 1 for lines in cells)
    # Items with no rule between them have several figures in a cell, and as many lines in the others.
    is_one_row = all(own or not many for own, many in zip(broken, stacked, strict=True))
    tall = sum(len(lines) > 1 for lines in cells)
    has_short_cell = any(len(lines) == 1 for lines in cells)
    mended = []
    for lines, column, is_broken in zip(cells, columns, broken, strict=True):
        if len(lines) < 2 or any(len(line) > 1 for line in lines):
            mended.append(lines)
            continue
        pieces = _unwrapped([line[0] for line in lines], column, is_one_cell=is_broken and is_one_row)
        if is_broken and is_one_row and len(pieces) > 1:
            is_sign = len(pieces) == 2 and not any(map(str.isdigit, pieces[0].text))
            if is_sign and (tall == 1 or len(lines) > 2 or pieces[0].text not in "-–−－"):
                pieces = [_as_one(pieces)]
            elif has_rows or has_short_cell:
                pieces = [_as_one(pieces, "\n")]
        mended.append([[piece] for piece in pieces])
    return mended


def unwrapped_figures(pieces: list[Piece]) -> list[Piece]:
    """Where no grid shows the cells, a column is the figures that start or end at one place."""
    for side in map(attrgetter, ("left", "right")):
        columns: list[list[Piece]] = []
        for piece in sorted((one for one in pieces if FIGURE.fullmatch(one.text)), key=side):
            if not columns or side(piece) - side(columns[-1][0]) > _ALIGNED:
                columns.append([])
            columns[-1].append(piece)
        for column in columns:
            column.sort(key=lambda piece: -piece.top)
            if len(mended := _unwrapped(column, column, is_one_cell=False)) < len(column):
                pieces = _replaced(pieces, mended)
    return pieces


def _replaced(pieces: list[Piece], mended: list[Piece]) -> list[Piece]:
    """In the order drawn. A dash that was drawn after its row's other cells, and right above one, is its minus."""
    wholes = {id(glyph): one for one in mended for glyph in one.glyphs}
    kept: list[Piece] = []
    for piece in pieces:
        whole = wholes.get(id(piece.glyphs[0]), piece)
        if whole.glyphs[0] is not piece.glyphs[0]:
            continue
        if (
            whole is not piece
            and len(kept) > 1
            and kept[-1].text in ("-", "−")
            and kept[-2].right < whole.left
        ):
            is_above = whole.left - _ALIGNED < kept[-1].left < whole.right and _is_above(kept[-1], whole)
            whole = _as_one([kept.pop(), whole]) if is_above else whole
        kept.append(whole)
    return kept


def _is_above(a: Piece, b: Piece) -> bool:
    return -0.5 < (a.bottom - b.top) / (b.height or 1) < 0.7


def _is_broken(lines: list[Line], left: float, right: float) -> bool:
    """Whether a cell's lines spell one number, and none had room for what follows it."""
    if not 1 < len(lines) <= _MOST_LINES or any(len(line) > 1 for line in lines):
        return False
    pieces = [line[0] for line in lines]
    padding = min(min(one.left - left, right - one.right) for one in pieces)
    whole = "".join(one.text for one in pieces)
    if padding > _WIDEST_PADDING * pieces[0].height or not (_DIGITS.fullmatch(whole) or _is_number(whole)):
        return False
    return max(len(one.text) for one in pieces) >= _SHORTEST and all(
        # After a sign or a space, what follows moves down whole.
        a.right - a.left + (b.glyphs[0] if re.fullmatch(r"\S*\d\S*", a.text) else b).right - b.left
        > right - left - 2 * padding - 1
        for a, b in pairwise(pieces)
    )


def _unwrapped(lines: list[Piece], column: list[Piece], *, is_one_cell: bool) -> list[Piece]:
    kept: list[Piece] = []
    start = 0
    while start < len(lines):
        runs = (lines[start : start + count] for count in range(min(_MOST_LINES, len(lines) - start), 1, -1))
        run = next((run for run in runs if _is_sure(run, column, is_one_cell=is_one_cell)), None)
        kept.append(_as_one(run) if run else lines[start])
        start += len(run) if run else 1
    return kept


def _is_sure(run: list[Piece], column: list[Piece], *, is_one_cell: bool) -> bool:
    """Its first line is no number by itself, or lacks decimals that all the others of its column have."""
    first, whole = run[0].text, "".join(one.text for one in run)
    if len(first) < _SHORTEST or any(len(one.text) < len(first) - 2 for one in run[1:-1]):
        return False
    if not all(starmap(_is_above, pairwise(run))):
        return False
    if not any(map(str.isdigit, first)) or not _is_number(whole):
        return False
    if not (first.isdecimal() or _is_number(first)):
        return True
    if is_one_cell and not any(map(str.isdigit, whole[len(first) :])):
        return True
    if not (is_one_cell or _LONG_AND_GROUPED.search(first)) or _decimals(first) >= _decimals(whole):
        return False
    # Those nearly as long may have wrapped too.
    others = (one.text for one in column if 2 < len(one.text) < len(first) - 1 and one not in run)
    is_rest = not re.search(r"\d[.,]", run[-1].text)
    return is_rest and {_decimals(text) for text in others if _is_number(text)} == {_decimals(whole)}


def _is_number(text: str) -> bool:
    text = tidy(text).lstrip("△▲")
    return bool(read_number(text) or read_number(text, True))


def _decimals(text: str) -> int:
    return len(match[1]) if (match := _DECIMALS.search(text)) else 0


def _as_one(pieces: list[Piece], between: str = "") -> Piece:
    """It stands where its first line does."""
    return replace(
        pieces[0],
        left=min(one.left for one in pieces),
        right=max(one.right for one in pieces),
        text=between.join(one.text for one in pieces),
        glyphs=[glyph for one in pieces for glyph in one.glyphs],
    )
