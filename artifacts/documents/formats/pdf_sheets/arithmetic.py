"""Checks the figures that OCR read against a table's own sums: products, a running balance, and totals."""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import combinations, pairwise, permutations, product
from typing import NamedTuple

# A row's numbers by column.
Figures = dict[int, float]

_MOST_COLUMNS = 8
_MOST_ADJUSTMENTS = 6
_CENT = 0.0051


class Sum(Enum):
    PRODUCT = auto()
    BALANCE = auto()
    TOTAL = auto()


class Break(NamedTuple):
    """The cell that does not hold what the others make."""

    row: int
    column: int
    kind: Sum
    expected: float


def breaks(rows: list[Figures], totals: list[int]) -> list[Break]:
    """`totals` are the rows that are labelled so."""
    columns = sorted({column for row in rows for column in row})[-_MOST_COLUMNS:]
    items = {index: row for index, row in enumerate(rows) if row and index not in totals}
    products = _best(
        [
            list(_products(items, *pair, c))
            for c in columns
            for pair in combinations(columns, 2)
            if c > pair[1]
        ]
    )
    balances = _best(list(_balances(items, columns)))
    balance = balances[0][0].column if balances else None
    found = [one for one, holds in products + balances if not holds]
    return found + [one for column in columns if column != balance for one in _totals(rows, totals, column)]


def _best(trials: list[list[tuple[Break, bool]]]) -> list[tuple[Break, bool]]:
    """The rule that most rows keep, if it is the table's."""
    best = max(trials, key=lambda trial: sum(holds for _, holds in trial), default=[])
    kept = sum(holds for _, holds in best)
    return best if kept >= max(2, 0.6 * len(best)) else []


def _products(items: dict[int, Figures], a: int, b: int, result: int) -> Iterator[tuple[Break, bool]]:
    for index, row in items.items():
        if {a, b, result} <= row.keys():
            made = row[a] * row[b]
            # A weight times a price is rounded.
            slack = _CENT if made == round(made) or row[result] % 1 else 1
            yield Break(index, result, Sum.PRODUCT, made), abs(made - row[result]) < 2 * slack - (slack == 1)


def _balances(items: dict[int, Figures], columns: list[int]) -> Iterator[list[tuple[Break, bool]]]:
    for balance in columns:
        others = [column for column in columns if column != balance]
        moves = [*permutations(others, 2), *product(others, [-1]), *product([-1], others)]
        for (plus, minus), order in product(moves, (list(items), list(items)[::-1])):
            trial, moved = [], {}
            # A balance may be printed only at the end of each day.
            running = 0.0
            for index in order:
                running += items[index].get(plus, 0) - items[index].get(minus, 0)
                if balance in items[index]:
                    moved[index], running = running, 0.0
            for before, index in pairwise(moved):
                made = items[before][balance] + moved[index]
                trial.append(
                    (Break(index, balance, Sum.BALANCE, made), abs(made - items[index][balance]) < _CENT)
                )
            # The same figure again and again is no balance.
            if 2 * sum(map(bool, moved.values())) > len(moved):
                yield trial


def _totals(rows: list[Figures], totals: list[int], column: int) -> Iterator[Break]:
    earlier: list[float] = []
    every, start = 0.0, 0
    for index in totals:
        if column not in rows[index]:
            continue
        parts = [row[column] for row in rows[start:index] if column in row]
        every, start, total = every + sum(parts), index + 1, rows[index][column]
        made = [sum(parts), every, sum(earlier)]
        # Tax may be added or only mentioned, and a discount may have no sign.
        base, last = (earlier[-1], parts) if earlier else (sum(parts[:-1]), parts[-1:])
        if len(last) <= _MOST_ADJUSTMENTS:
            signs = product((1, 0, -1) if earlier else (1, -1), repeat=len(last))
            made += (base + sum(map(float.__mul__, last, way)) for way in signs)
        if parts and all(abs(one - total) > _CENT for one in made):
            yield Break(
                index, column, Sum.TOTAL, min(made[0], base + sum(last), key=lambda one: abs(one - total))
            )
        earlier.append(total)
