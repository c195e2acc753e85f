"""The rows of a table that are no items: its header, and the totals that close it."""

import re
from collections.abc import Callable
from itertools import takewhile

from artifacts.documents.content.markdown.text import storable
from artifacts.documents.content.numbers.parsing import is_total_label, is_year
from artifacts.documents.formats.pdf import placed
from artifacts.documents.formats.pdf.joined_tables import Joined, has_amounts
from artifacts.documents.formats.sheets.writing.columns import is_header

_MOST_HEADER_ROWS = 3
_MOST_CLOSING_ROWS = 12
_CARRIED = re.compile(
    r"(?i)\W*(?:(?:balance|(?:sub-?)?total|amount)?(?:(?:carried|brought)(?:forward|over|down)|[bc]/f(?:wd)?)"
    r"(?:(?:from|to).*page.*|balance)?|balanceforward|übertrag|(?:[前次](?:頁|ページ|葉|月)(?:より|から|へ)?の?)繰り?越し?(?:残?高|金?額)?"
    r"|繰越(?:残高)?|[承接][前上][頁页]|[過过轉转接][次下][頁页]|[前上][頁页期月][結结][轉转]|[結结][轉转][下次][頁页期月])\W*"
)
_NO_ITEM = re.compile(r"(?i)\b(?:tax|vat|gst|cash|card|change)\b|[税稅]|対象|現金|現計|預|釣|找零|信用卡")
_SURELY_TOTAL = re.compile(r"(?i)due\W*$|[計计額额]\W*$")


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


def carried_rows(rows: list[list[placed.Cell]]) -> list[int]:
    """Those that only repeat a sum at the foot or the top of a page."""
    return [
        at for at, row in enumerate(rows) if any(_CARRIED.fullmatch("".join(one.text.split())) for one in row)
    ]


def closing_rows(
    rows: list[list[placed.Cell]], totals: list[int], figures: Callable[[int], dict[int, float]]
) -> int:
    """How many rows at the end are no items: a total, and the tax, cash and change after it."""
    filled = [sum(bool(cell.text) for cell in row) for row in rows]

    def adds_up(total: int, parts: list[int]) -> bool:
        return any(
            value and abs(value - sum(figures(row).get(at, 0) for row in parts)) < 0.0051
            for at, value in figures(total).items()
        )

    def items_of(total: int) -> list[int]:
        return list(range(max((one + 1 for one in totals if one < total), default=0), total))

    def ends_group(total: int) -> bool:
        labels = (cell.text for row in items_of(total) for cell in rows[row])
        return adds_up(total, items_of(total)) and not any(map(_NO_ITEM.search, labels))

    for total in totals:
        if (
            total
            and len(rows) - total <= _MOST_CLOSING_ROWS
            and max(filled[total:]) <= max(filled[total], 3 if max(filled) > 3 else 2)
            # A firm's name may start with Total, and more items may follow a subtotal.
            and (
                any(is_total_label(one.text) or _SURELY_TOTAL.search(one.text) for one in rows[total])
                or filled[total] < min(filled[:total])
                or adds_up(total, items_of(total))
            )
            and not any(ends_group(later) for later in totals if later > total)
        ):
            return len(rows) - total
    return 0
