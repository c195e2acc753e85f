"""Checks the figures that OCR read against a table's own sums: products, a running balance, and totals."""

from collections.abc import Iterator
from itertools import combinations, pairwise, permutations, product
from typing import NamedTuple

# A row's numbers by column.
Figures = dict[int, float]
Place = tuple[int, int]

_MOST_COLUMNS = 8
_MOST_ADJUSTMENTS = 6
_CENT = 0.0051


class Check(NamedTuple):
    """Whether the cell at `place` holds what the cells at `parts` make. `kind` is product, balance or total."""

    kind: str
    place: Place
    parts: list[Place]
    made: float
    holds: bool


def checks(rows: list[Figures], totals: list[int], *, is_rounded: bool = False) -> list[Check]:
    """`totals` are the rows that are labelled so. Figures in thousands or millions are rounded one by one."""
    columns = sorted({column for row in rows for column in row})[-_MOST_COLUMNS:]
    closing = set(totals)
    items = {index: row for index, row in enumerate(rows) if row and index not in closing}
    products = _best(list(_products(items, *three)) for three in combinations(columns, 3))
    balances = _best(_balances(items, columns))
    summed = set(columns) - {one.place[1] for one in balances[:1]}
    sums = (one for column in sorted(summed) for one in _totals(rows, totals, column, is_rounded=is_rounded))
    across = (one for three in combinations(columns, 3) for one in _sums_across(items, *three))
    return [*products, *balances, *sums, *across]


def _sums_across(items: dict[int, Figures], a: int, b: int, result: int) -> list[Check]:
    """Only if every row keeps it: no label says that a column is the sum of two others."""
    rows = {index: row for index, row in items.items() if {a, b, result} <= row.keys()}
    if sum(bool(row[result]) for row in rows.values()) < 3 or any(
        abs(row[a] + row[b] - row[result]) > _CENT for row in rows.values()
    ):
        return []
    return [
        Check("total", (at, result), [(at, a), (at, b)], row[result], holds=True) for at, row in rows.items()
    ]


def _best(trials: Iterator[list[Check]]) -> list[Check]:
    """The rule that most rows keep, if it is the table's."""
    best = max(trials, key=lambda trial: sum(one.holds for one in trial), default=[])
    return best if sum(one.holds for one in best) >= max(2, 0.6 * len(best)) else []


def _products(items: dict[int, Figures], a: int, b: int, result: int) -> Iterator[Check]:
    for index, row in items.items():
        if {a, b, result} <= row.keys() and (row[result] or row[a] * row[b]):
            made = row[a] * row[b]
            # A weight times a price is rounded, in yen or dollars to a whole one.
            slack = 1 if made % 1 and not row[result] % 1 else 2 * _CENT
            holds = abs(made - row[result]) < slack
            yield Check("product", (index, result), [(index, a), (index, b)], made, holds)


def _balances(items: dict[int, Figures], columns: list[int]) -> Iterator[list[Check]]:
    """For each column as the balance, each way in which others may move it, and with the newest first or last."""
    for balance in columns:
        others = [column for column in columns if column != balance]
        ways = [{plus: 1, minus: -1} for plus, minus in permutations(others, 2)]
        ways += ({column: sign} for column in others for sign in (1, -1))
        for signs, order in product(ways, (list(items), list(items)[::-1])):
            # A balance may be printed only at the end of each day.
            stops = [at for at, index in enumerate(order) if balance in items[index]]
            trial, changes = [], 0
            for start, end in pairwise(stops):
                moves = [(row, at) for row in order[start + 1 : end + 1] for at in signs if at in items[row]]
                made = items[order[start]][balance] + sum(signs[at] * items[row][at] for row, at in moves)
                holds = abs(made - items[order[end]][balance]) < _CENT
                changes += abs(made - items[order[start]][balance]) > _CENT
                trial.append(
                    Check("balance", (order[end], balance), [(order[start], balance), *moves], made, holds)
                )
            # The same figure again and again is no balance.
            if 2 * changes > len(trial):
                yield trial


def _totals(rows: list[Figures], totals: list[int], column: int, *, is_rounded: bool) -> Iterator[Check]:
    earlier: list[float] = []
    every, start = 0.0, 0
    for index in (index for index in totals if column in rows[index]):
        places = [(row, column) for row in range(start, index) if column in rows[row]]
        parts = [rows[row][column] for row, _ in places]
        every, start, total = every + sum(parts), index + 1, rows[index][column]
        made = [every, sum(earlier)]
        # Tax may be added or only mentioned, and a discount may have no sign.
        base, last = (earlier[-1], parts) if earlier else (sum(parts[:-1]), parts[-1:])
        if len(last) <= _MOST_ADJUSTMENTS:
            signs = product((1.0, 0.0, -1.0) if earlier else (1.0, -1.0), repeat=len(last))
            made += (base + sum(map(float.__mul__, last, way)) for way in signs)
        nearest = min(sum(parts), base + sum(last), key=lambda one: abs(one - total))
        last_digit = next(
            (10**-n for n in (0, 1) if all(round(one, n) == one for one in (total, *parts))), 0.01
        )
        slack = _CENT + is_rounded * last_digit * (len(parts) + len(earlier))
        if parts and abs(nearest - total) < _CENT:
            yield Check("total", (index, column), places, nearest, holds=True)
        elif parts and all(abs(one - total) > slack for one in (nearest, *made)):
            yield Check("total", (index, column), places, nearest, holds=False)
        earlier.append(total)
