"""Finds where each table of figures begins and ends on a page, and its header."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from artifacts.documents.content.numbers.parsing import is_year
from artifacts.documents.formats.pdf.figure_tables.columns import Columns, columns_of
from artifacts.documents.formats.pdf.figure_tables.headers import header_range, header_rows, names_of
from artifacts.documents.formats.pdf.figure_tables.levels import Level, is_typed_rule, levels_of
from artifacts.documents.formats.pdf.figure_tables.rows import (
    MOST_LINES_WITHOUT_FIGURES,
    ROW_GAP,
    Row,
    has_amount_under,
    is_long_item,
    line_of,
    rows_of,
)
from artifacts.documents.formats.pdf.figure_tables.wrapped_figures import unwrapped_figures
from artifacts.documents.formats.pdf.geometry import Box
from artifacts.documents.formats.pdf.lines import Piece
from artifacts.documents.formats.pdf.placed import Cell, Placed
from artifacts.documents.formats.pdf.wrapping import joined

# In heights of a line: the most that lies between two rows that are alike in every column.
_LIKE_ROW_GAP = 8
# Scattered figures are tried again from the next line, which a long run of them would make slow.
_MOST_LINES_RETRIED = 30
_LEAST_FILLED = 0.35


def figure_tables(pieces: list[Piece], rules: list[Box]) -> Iterator[Placed]:
    """`rules` are the level ones."""
    typed = [piece for piece in pieces if is_typed_rule(piece.text)]
    rules = rules + [Box(one.left, one.box.centre[1], one.right, one.box.centre[1]) for one in typed]
    levels = levels_of(unwrapped_figures([piece for piece in pieces if not is_typed_rule(piece.text)]))
    start = floor = 0
    while start < len(levels):
        level = levels[start]
        if level.amounts and len(level.pieces) > 1 and not _names_years(level):
            end = _body_end(levels, start)
            if found := _table(levels, floor, start, end, rules):
                table, floor = found
                yield table
                start = floor - 1
            elif end - start > _MOST_LINES_RETRIED:
                start = end - 1
        start += 1


def _names_years(level: Level) -> bool:
    years = [int(piece.text) for piece in level.amounts if is_year(piece.text)]
    steps = {abs(a - b) for a, b in pairwise(years)}
    return len(years) == len(level.amounts) and max(steps, default=0) == 1


def _body_end(levels: list[Level], start: int) -> int:
    """After the last line whose amounts stand under those before."""
    columns = columns_of([levels[start]])
    end, widest = start + 1, 0.0
    for index in range(start + 1, len(levels)):
        level, gap = levels[index], levels[index - 1].gap_to(levels[index])
        met = [columns.met(piece) for piece in columns.parted(level)]
        is_alike = met == [range(at, at + 1) for at in range(len(columns))]
        reach = _LIKE_ROW_GAP if is_alike and level.amounts and index == end else ROW_GAP
        if gap > max(reach, 1.3 * widest) or index - end > MOST_LINES_WITHOUT_FIGURES or _names_years(level):
            break
        is_page_number = index == len(levels) - 1 and len(level.pieces[-1].text) < 4 and not is_alike
        if gap > widest + 0.6 and (
            is_page_number or (len(level.pieces) == 1 and level.amounts and gap > widest + 1)
        ):
            break
        if has_amount_under(level, columns) and sum(len(one) > 1 for one in met) < 2:
            widest = max(widest, *(a.gap_to(b) for a, b in pairwise(levels[end - 1 : index + 1])))
            end = index + 1
            for piece in columns.parted(level):
                columns.see(piece)
        elif (
            _interrupts(level, levels[end - 1], columns)
            and not is_long_item(levels[index - 1 : index + 2], columns, widest)
            and not (is_alike and index == end and gap < (widest if end > start + 1 else 0.8) + 0.3)
        ):
            break
    return end


def _interrupts(level: Level, last_row: Level, columns: Columns) -> bool:
    """A heading, a sentence that runs across the table, or another table's header."""
    figures = [index for index, column in enumerate(columns) if index and column.amounts]
    words = [piece for piece in level.pieces if sum(map(str.isalpha, piece.text)) > 1]
    over = [met for met in map(columns.met, words) if set(met) & set(figures)]
    is_across = any(len(met) > 1 and met[-1] == len(columns) - 1 for met in over)
    is_header = len(words) > 1 and 2 * len(over) >= len(figures)
    return is_across or is_header or level.height > 1.3 * last_row.height


def _table(
    levels: list[Level], floor: int, start: int, end: int, rules: list[Box]
) -> tuple[Placed, int] | None:
    """The table of this body, with what belongs to it from `floor` on, and where it ends."""
    body = levels[start:end]
    columns = columns_of(body)
    if len(columns) < 2:
        return None
    reach = max([0.6, *(a.gap_to(b) for a, b in pairwise(body))]) + 0.3
    first, last = header_range(levels, floor, start, columns, rules)
    header = levels[first:last]
    if header:
        columns.name(names_of(header, columns))
    else:
        last = start - _belonging(levels[floor : start + 1][::-1], columns, reach)
    after = end + _belonging(levels[end - 1 :], columns, reach)
    columns.fold(header + body)
    rows = rows_of([line_of(level, columns) for level in levels[last:after]], columns, rules)
    while rows and not _is_row(rows[-1]):
        after -= len(rows.pop().levels)
    while rows and not header and not _is_row(rows[0]):
        del rows[0]
    hearts = [row for row in rows if row.has_figures]
    if len(hearts) < (1 if header and len(columns) > 2 else 2) or not _line_up(hearts, columns):
        return None
    heads, merges = header_rows(header, columns)
    cells = [[_cell(row.cells.get(index, [])) for index in range(len(columns))] for row in heads + rows]
    return replace(Placed.table(cells, columns.edges), merges=merges), after


def _is_row(row: Row) -> bool:
    """At the table's top or foot, words in the first column alone are a title or a note."""
    return row.has_figures or row.cells.keys() != {0}


def _line_up(rows: list[Row], columns: Columns) -> bool:
    """The labels of a chart are also amounts, here and there."""
    filled = sum(len(row.cells) for row in rows)
    used = sum(any(index in row.cells for row in rows) for index in range(len(columns)))
    return filled >= max(_LEAST_FILLED * used, 1.5) * len(rows)


def _belonging(levels: list[Level], columns: Columns, reach: float) -> int:
    """How many lines after the first stay within the columns, as the rest of a cell does."""
    for count, (last, level) in enumerate(pairwise(levels)):
        gap = max(last.gap_to(level), level.gap_to(last))
        met = [columns.met(piece) for piece in level.pieces]
        if gap > reach or level.height > 1.15 * last.height or not all(len(one) == 1 for one in met):
            return count
        starts = (abs(p.left - columns[one[0]].left) for p, one in zip(level.pieces, met, strict=True))
        is_full_row = len(met) == len(columns) and gap < reach - 0.2
        is_under_figures = any(one[0] and columns[one[0]].has_figures for one in met)
        if not is_full_row and (is_under_figures or max(starts) > 2 * level.height):
            return count
    return len(levels) - 1


def _cell(lines: list[Piece]) -> Cell:
    return Cell(joined(lines), lines) if lines else Cell()
