"""Notices when an edit leaves a table's total untrue. In a docx or pptx a total is only text, and does not follow."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal

from artifacts.documents.findings import Report
from artifacts.documents.package.elements import Element, find

# Enough to tell whether a closer look, with the rules for numbers, is worth its time.
_LIKE_A_LABEL = re.compile("total|sum|[計计和額额계]", re.IGNORECASE)
# Totals are looked for in so many rows at a table's end, since a tax or a remark may follow them.
_LAST_ROWS = 5


class Totals:
    """Made before anything is changed."""

    def __init__(self, tables: Iterable[Element]) -> None:
        self._as_read = {table: _texts(table) for table in tables if _may_have_total(table)}

    def warn(self, report: Report) -> None:
        for table, before in self._as_read.items():
            after = _texts(table)
            if after == before or table.getparent() is None:
                continue
            was_true = {cell for cell, _, stated, summed in _sums(before) if stated == summed}
            for cell, said, stated, summed in _sums(after):
                if cell in was_true and stated != summed:
                    report.warn(
                        "total_outdated",
                        f"{said}, but the figures above it now add up to {summed:,}: `set` it, and what depends on it.",
                    )


def _may_have_total(table: Element) -> bool:
    rows = zip(range(_LAST_ROWS), table.iterchildren("{*}tr", reversed=True), strict=False)
    return any(_LIKE_A_LABEL.search(_text(row)) for _, row in rows)


def _text(holder: Element) -> str:
    texts = (each for each in holder.iter("{*}t") if next(each.iterancestors("{*}moveFrom"), None) is None)
    return "".join(each.text or "" for each in texts).strip()


def _texts(table: Element) -> dict[Element, dict[Element, str]]:
    rows = (row for row in table.iterchildren("{*}tr") if find(row, "trPr", "del") is None)
    return {
        row: {
            cell: _text(cell) for cell in row.iterchildren("{*}tc") if find(cell, "tcPr", "cellDel") is None
        }
        for row in rows
    }


def _sums(rows: dict[Element, dict[Element, str]]) -> Iterator[tuple[Element, str, Decimal, Decimal]]:
    """Each figure of a total's row, with the sum of those above it back to the last total, or else to the top.

    Columns are counted from the right, since a total's label often lies across several.
    """
    from artifacts.documents.content.numbers.parsing import is_total_label, read_number, tidy

    since_total: dict[int, Decimal] = {}
    overall: dict[int, Decimal] = {}
    for cells in list(rows.values())[1:]:
        label = next(filter(is_total_label, cells.values()), "")
        for column, (cell, text) in enumerate(reversed(cells.items())):
            if (number := read_number(tidy(text))) is None:
                continue
            value = Decimal(str(number.value))
            if label and column in overall:
                yield cell, f'The row "{label}" says {text}', value, since_total.pop(column, overall[column])
            elif not label:
                for sums in (since_total, overall):
                    sums[column] = sums.get(column, Decimal()) + value
