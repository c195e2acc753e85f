"""The header of a table of figures: which lines it takes, and which columns each of its names stands over."""

import re
from itertools import pairwise

from artifacts.documents.content.blocks import Merge
from artifacts.documents.content.numbers.parsing import is_year
from artifacts.documents.formats.pdf.figure_tables.columns import Columns
from artifacts.documents.formats.pdf.figure_tables.levels import Level
from artifacts.documents.formats.pdf.figure_tables.rows import (
    MOST_LINES_WITHOUT_FIGURES,
    ROW_GAP,
    Row,
    is_long_item,
    is_ruled_off,
    line_of,
)
from artifacts.documents.formats.pdf.geometry import Box
from artifacts.documents.formats.pdf.lines import FIGURE, Piece

_LABELLED = re.compile(r"[:：]\s*\S|[:：]$")


def header_range(
    levels: list[Level], floor: int, start: int, columns: Columns, rules: list[Box]
) -> tuple[int, int]:
    """The range of its lines. Those between it and `start` begin the first row, or head a group."""
    figures = min((column.left for column in columns[1:] if column.has_figures), default=columns[-1].left)
    for index in range(start - 1, max(floor, start - MOST_LINES_WITHOUT_FIGURES) - 1, -1):
        level, pieces = levels[index], columns.parted(levels[index])
        if level.gap_to(levels[index + 1]) > ROW_GAP or any(_LABELLED.search(p.text) for p in pieces[:-1]):
            break
        met = [columns.met(piece) for piece in pieces]
        is_over_figures = pieces[-1].right > figures or (
            met[-1].start > 0 and len(pieces) >= len(columns) and not met[-1]
        )
        if len(pieces) > 1 and is_over_figures and 2 * sum(max(len(one), 1) for one in met) >= len(columns):
            if _LABELLED.search(pieces[-1].text) or (level.amounts and not _are_years(level)):
                break
            if index > floor and _is_first_row(level, levels[index - 1]):
                continue
            first, last = index, index + 1
            while first > floor and _is_of_header(levels[first - 1], levels[first], columns, rules):
                first -= 1
            while last < start and _is_under_header(levels[last - 1 : last + 2], columns, rules):
                last += 1
            return first, last
        is_across = len(met[0]) > 1 and met[0][-1] == len(columns) - 1 and not met[0][0]
        is_under_names = index > floor and len(levels[index - 1].pieces) >= max(len(columns), 3)
        if is_across and not (is_under_names and is_long_item(levels[index - 1 : index + 2], columns, 0)):
            break
    return start, start


def _is_first_row(level: Level, above: Level) -> bool:
    """Figures with a unit, such as £17.8m, are no names if those stand a row above them."""
    figures = sum(
        bool(FIGURE.fullmatch(piece.text)) and not is_year(piece.text) for piece in level.pieces[1:]
    )
    has_names = (
        len(above.pieces) == len(level.pieces)
        and _are_years(above)
        and not any(_LABELLED.search(piece.text) for piece in above.pieces)
    )
    return 2 * figures >= len(level.pieces) and has_names and 0.5 < above.gap_to(level) < 1.5


def _are_years(level: Level) -> bool:
    return all(is_year(piece.text) for piece in level.amounts)


def _is_of_header(level: Level, below: Level, columns: Columns, rules: list[Box]) -> bool:
    gap, met = level.gap_to(below), [columns.met(piece) for piece in level.pieces]
    if any(_LABELLED.search(piece.text) for piece in level.pieces) or level.height > 1.2 * below.height:
        return False
    if len(met) == 1 and level.pieces[0].left < columns[0].right:
        return gap < -0.3
    is_group = len(met) > 1 and level.pieces[0].left > columns[0].right
    is_framed = any(
        below.top - 1 < rule.top < level.bottom + 1 and rule.left < columns[0].right for rule in rules
    )
    return gap < (1.2 if is_group else 0.5) and not is_framed and _are_years(level)


def _is_under_header(levels: list[Level], columns: Columns, rules: list[Box]) -> bool:
    above, level, below = levels
    if is_ruled_off(above, level, rules):
        return False
    own = [columns[columns.place(piece)] for piece in level.pieces]
    # A wide column's name does not wrap: this is the rest of a row from the page before.
    is_close = above.gap_to(level) < min(level.gap_to(below) - 0.2, 0.3)
    is_wide = all(column.right - column.left > 10 * level.height for column in own)
    return all(column.has_figures for column in own) or (is_close and not is_wide)


def names_of(header: list[Level], columns: Columns) -> list[Piece]:
    return max(map(columns.parted, reversed(header)), key=len)


def header_rows(header: list[Level], columns: Columns) -> tuple[list[Row], list[Merge]]:
    """Names that wrap are one row. One that stands over several columns has a row above theirs."""
    rows: list[Row] = []
    merges: list[Merge] = []
    is_open = False
    for index, level in enumerate(header):
        line, spans = line_of(level, columns), _groups(level, header[index + 1 :], columns)
        if spans:
            line.cells = {span[0]: [piece] for span, piece in zip(spans, columns.parted(level), strict=True)}
            merges += (Merge(len(rows), span[0], 1, len(span)) for span in spans if len(span) > 1)
        if is_open and not spans:
            rows[-1].add(line)
        else:
            rows.append(line)
        is_open = not spans
    return rows, merges


def _groups(level: Level, below: list[Level], columns: Columns) -> list[range]:
    """The columns under each of its texts, if any of these names several."""
    pieces = columns.parted(level)
    spans = [
        met or range(max(met.start - 1, 0), min(met.start + 1, len(columns)))
        for met in map(columns.met, pieces)
    ]
    if not below:
        return []
    # Names that are centred over equal groups reach only the middle of theirs.
    steps = {b[0] - a[0] for a, b in pairwise(spans)}
    first = len(columns) - len(spans) * (size := min(steps, default=0))
    even = [range(first + at * size, first + (at + 1) * size) for at in range(len(spans))]
    is_even = (
        len(steps) == 1 and first >= 0 and all(set(a) <= set(b) for a, b in zip(spans, even, strict=True))
    )
    if all(len(span) == 1 for span in spans):
        return even if is_even and size > 2 and _are_alike(even, below, columns) else []
    if is_even:
        return even
    return spans if all(a[-1] < b[0] for a, b in pairwise(spans)) else []


def _are_alike(groups: list[range], below: list[Level], columns: Columns) -> bool:
    """Whether each has the same names under it. Otherwise a short text is the first line of one column's name."""
    lines = list(map(columns.cells, below))
    names = {
        tuple(" ".join(line[at].text for line in lines if at in line) for at in group) for group in groups
    }
    return len(names) == 1 and all(names.pop())
