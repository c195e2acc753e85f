"""Accounts set a minus or a currency sign at the cell's left edge, where it looks like a column of its own."""

import re
from dataclasses import replace

from artifacts.documents.content.blocks import Merge, Table
from artifacts.documents.content.numbers.parsing import NO_VALUE, is_year, tidy
from artifacts.documents.formats.pdf.figure_tables.levels import CURRENCY, is_amount
from artifacts.documents.formats.pdf.placed import Cell, Placed

_SIGN = re.compile(rf"[-–+▲△(]? ?{CURRENCY}|(?:{CURRENCY} ?)?[-–+▲△(]")
_DASH = re.compile("[-–]")


def with_signs_joined(table: Placed) -> Placed:
    if not isinstance(table.block, Table):
        return table
    for at in reversed(range(1, len(table.cells[0]) - 1)):
        if _holds_signs(
            [(tidy(row[at].text), tidy(row[at + 1].text)) for row in table.cells], table.is_ruled
        ):
            cells = [[*row[:at], _signed(*row[at : at + 2]), *row[at + 2 :]] for row in table.cells]
            merges = [one for merge in table.merges if (one := _narrowed(merge, at)).rows * one.columns > 1]
            edges = table.edges[: at + 1] + table.edges[at + 2 :]
            table = replace(Placed.table(cells, edges), merges=merges, frame=table.frame)
    return table


def _holds_signs(pairs: list[tuple[str, str]], is_ruled: bool) -> bool:
    """A dash also means nil, but then in a column that has amounts or a name of its own, in a ruled cell of its
    own, before a signed amount, or in every row."""
    first = next((at for at, (_, b) in enumerate(pairs) if is_amount(b) and not is_year(b)), len(pairs))
    names = [(a, b) for a, b in pairs[:first] if not _SIGN.fullmatch(a)]
    signed = [(a, b) for at, (a, b) in enumerate(pairs) if a and (at >= first or _SIGN.fullmatch(a))]
    if not signed or all(any(side) for side in zip(*names or [("", "")], strict=True)):
        return False
    if not all(
        _SIGN.fullmatch(a) and b and (is_amount(a + b) or (b in NO_VALUE and not _DASH.search(a)))
        for a, b in signed
    ):
        return False
    if any(_DASH.search(a) and b[0] in "-–(△▲" for a, b in signed):
        return False
    if not all(_DASH.search(a) for a, _ in signed):
        return True
    return not is_ruled and any(map(any, names)) and any(not a and is_amount(b) for a, b in pairs[first:])


def _signed(sign: Cell, amount: Cell) -> Cell:
    return Cell(sign.text + amount.text, sign.pieces + amount.pieces)


def _narrowed(merge: Merge, at: int) -> Merge:
    """Once the column after `at` is part of it."""
    first, last = (one - (one > at) for one in (merge.column, merge.column + merge.columns - 1))
    return Merge(merge.row, first, merge.rows, last - first + 1)
