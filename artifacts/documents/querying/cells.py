"""A sheet's stored values. They are kept by column, so that a long sheet is handled by built-ins, not cell by cell."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from artifacts.documents.content.cell_references import Area
from artifacts.documents.errors import InputError

MAX_CELLS = 30_000_000

# None, a float, a bool, a text, a date, a datetime, a time or a timedelta. A column may mix them all.
Value = Any


class Fault(str):
    """An error such as #N/A, or a formula that has no value."""

    __slots__ = ()


class Declared(NamedTuple):
    """What Excel calls a table."""

    name: str
    area: Area
    columns: list[str]
    has_header: bool
    has_total: bool


@dataclass
class Cells:
    """Each of `columns` has a value for each of the row `numbers`, which rise. All count from 1, as in the sheet.

    `sums` are the rows with a formula over their own column, and whether it adds. `formats` are those of each column's
    numbers. `separator` is a CSV's.
    """

    numbers: list[int] = field(default_factory=list)
    columns: dict[int, list[Value]] = field(default_factory=dict)
    merges: list[Area] = field(default_factory=list)
    declared: list[Declared] = field(default_factory=list)
    sums: dict[int, bool] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    # The rows of a printed table that close it, or carry a sum from page to page.
    no_items: set[int] = field(default_factory=set)
    struck_rows: set[int] = field(default_factory=set)
    hidden_columns: list[range] = field(default_factory=list)
    formats: dict[int, set[str]] = field(default_factory=lambda: defaultdict(set))
    separator: str = ""

    def extend(self, numbers: Sequence[int], columns: Mapping[int, Sequence[Value]]) -> None:
        """Add some rows."""
        before = len(self.numbers)
        if (before + len(numbers)) * len(self.columns.keys() | columns.keys()) > MAX_CELLS:
            raise InputError(f"The sheet has more than {MAX_CELLS:,} cells: split it.", "too_large")
        self.numbers += numbers
        for column in columns.keys() - self.columns.keys():
            self.columns[column] = [None] * before
        for column, values in self.columns.items():
            values += columns.get(column) or [None] * len(numbers)


def text_of(value: Value) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value < timedelta())}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, datetime | date | time):
        return str(value)
    return value or ""


def brief(value: Value, most: int = 30) -> str:
    text = " ".join(text_of(value).split())
    return text if len(text) <= most else text[: most - 1] + "…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
