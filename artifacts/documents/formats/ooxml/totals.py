"""Notices when an edit leaves a table's total untrue. In a docx or pptx a total is only text, and does not follow."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from artifacts.documents.findings import Report
from artifacts.documents.package.elements import Element, find
from artifacts.documents.package.parts import Package

if TYPE_CHECKING:
    from decimal import Decimal

# Enough to tell whether a closer look, with the rules for numbers, is worth its time.
_LIKE_A_LABEL = re.compile("total|sum|[計计和額额계]", re.IGNORECASE)
# Totals are looked for in so many rows at a table's end, since a tax or a remark may follow them.
_LAST_ROWS = 5


class _Total(NamedTuple):
    """It is known before and after the edit by the first three."""

    table: str
    row: str
    column: str
    text: str
    stated: "Decimal"
    summed: "Decimal"


def warn_of_totals(package: Package, report: Report) -> None:
    """Of those that were the sum of the figures above them."""
    for part, root in package.live_trees():
        if untrue := [each for each in _totals(root) if each.stated != each.summed]:
            before = list(_totals(package.parse(part)))
            were_true = {each[:3] for each in before if each.stated == each.summed}
            for total in (each for each in untrue if each[:3] in were_true and each not in before):
                report.warn(
                    "total_outdated",
                    f'Under "{total.column}", the row "{total.row}" says {total.text}, but the figures above it '
                    f"now add up to {total.summed:,}: `set` it, and whatever depends on it.",
                )


def _totals(root: Element) -> Iterator[_Total]:
    for table in root.iter("{*}tbl"):
        rows = islice(table.iterchildren("{*}tr", reversed=True), _LAST_ROWS)
        if _LIKE_A_LABEL.search("".join(each.text or "" for row in rows for each in row.iter("{*}t"))):
            yield from _totals_in(table)


def _totals_in(table: Element) -> Iterator[_Total]:
    """Each figure of a total's row, with the sum of those above it back to the last total, or else to the top.

    Columns are counted from the right, since a total's label often lies across several.
    """
    from decimal import Decimal

    from artifacts.documents.content.numbers.parsing import is_total_label, read_number, tidy

    shown = (row for row in table.iterchildren("{*}tr") if find(row, "trPr", "del") is None)
    rows = [
        [
            _text(cell)
            for cell in row.iterchildren("{*}tc", reversed=True)
            if find(cell, "tcPr", "cellDel") is None
        ]
        for row in shown
    ]
    since_total: dict[int, Decimal] = {}
    overall: dict[int, Decimal] = {}
    for cells in rows[1:]:
        label = next(filter(is_total_label, cells), "")
        for column, text in enumerate(cells):
            if (number := read_number(tidy(text))) is None:
                continue
            value = Decimal(str(number.value))
            if label and column in overall:
                name, heading = ("".join(each) for each in (rows[0][-1:], rows[0][column : column + 1]))
                yield _Total(name, label, heading, text, value, since_total.pop(column, overall[column]))
            elif not label:
                for sums in (since_total, overall):
                    sums[column] = sums.get(column, Decimal()) + value


def _text(cell: Element) -> str:
    texts = (each for each in cell.iter("{*}t") if next(each.iterancestors("{*}moveFrom"), None) is None)
    return "".join(each.text or "" for each in texts).strip()
