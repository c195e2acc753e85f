"""The rows of a table that are no items: its header, and the totals that close it."""

import re
from itertools import takewhile

from artifacts.documents.content.markdown.text import storable
from artifacts.documents.content.numbers.parsing import is_year
from artifacts.documents.formats.pdf import placed
from artifacts.documents.formats.pdf.joined_tables import Joined, has_amounts
from artifacts.documents.formats.sheets.writing.columns import is_header

_MOST_HEADER_ROWS = 3
_MOST_CLOSING_ROWS = 12


def split_header(table: Joined) -> tuple[list[str], list[list[placed.Cell]]]:
    """A name for each column, after that of its group, and the other rows."""
    rows, merges = table.cells, table.parts[0].merges
    heads = list(takewhile(_may_be_names, rows[: min(_MOST_HEADER_ROWS, len(rows) - 1)]))
    if not heads or _is_one_amount(rows):
        return [], rows
    count = 1
    while count < len(heads) and any(one.row == count - 1 and one.columns > 1 for one in merges):
        count += 1
    texts = [[" ".join(cell.text.split()) for cell in row] for row in heads[:count]]
    for row, column, _, width in merges:
        if row < count - 1 and width < len(texts[row]):
            texts[row][column : column + width] = [texts[row][column]] * width
    return [storable(" ".join(filter(None, parts))) for parts in zip(*texts, strict=True)], rows[count:]


def _may_be_names(row: list[placed.Cell]) -> bool:
    return is_header([cell.text for cell in row]) and not has_amounts(row)


def _is_one_amount(rows: list[list[placed.Cell]]) -> bool:
    """Whether the first row's only year is rather an amount, as in Rent 2000 above Food 1450."""
    years = [index for index, cell in enumerate(rows[0]) if is_year(cell.text)]
    if len(years) != 1 or not rows[0][0].text:
        return False
    return not any(re.search(r"\d[,.]\d", row[years[0]].text) for row in rows[1:])


def closing_rows(rows: list[list[placed.Cell]], totals: list[int]) -> int:
    """How many rows at the end are no items: a total, and the tax, cash and change after it."""
    filled = [sum(bool(cell.text) for cell in row) for row in rows]
    for total in totals:
        if (
            total
            and len(rows) - total <= _MOST_CLOSING_ROWS
            and max(filled[total:]) <= max(filled[total], 3 if max(filled) > 3 else 2)
        ):
            return len(rows) - total
    return 0
