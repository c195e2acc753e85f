"""Gives typed text its type. One cell may not tell what it is (1.234, 03/04/2026, 10417); its column does."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from artifacts.documents.content.blocks import Align
from artifacts.documents.content.cell_references import MAX_COLUMN, cell_name
from artifacts.documents.content.numbers.format_codes import GENERAL, format_like
from artifacts.documents.content.numbers.parsing import (
    MAX_VALUE_LENGTH,
    NO_VALUE,
    Number,
    is_identifier,
    is_year,
    names_an_identifier,
    read_date,
    read_number,
    tidy,
)
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.documents.formats.sheets.writing.model import Cell

MAX_CELLS = 5_000_000
# A column is padded to its most precise number, unless that is a calculator's raw output.
_MAX_SHARED_DECIMALS = 4
_DIGIT = re.compile(r"\d")
_BLANK = Cell(None)


class Decimal(Enum):
    """What is known about the decimal mark before any cell is read."""

    POINT = auto()
    COMMA = auto()
    LIKELY_POINT = auto()
    UNKNOWN = auto()


@dataclass
class _Reading:
    """A column's numbers under one decimal mark."""

    count: int = 0
    # Whether some cell is a number only under this mark.
    is_shown: bool = False
    grouped: bool = False
    decimals: dict[tuple[str, str], int] = field(default_factory=dict)

    def add(self, number: Number, alone: bool) -> None:
        self.count += 1
        self.is_shown |= alone
        self.grouped |= number.grouped
        if 0 < number.decimals <= _MAX_SHARED_DECIMALS:
            dress = number.before, number.after
            self.decimals[dress] = max(self.decimals.get(dress, 0), number.decimals)


@dataclass
class _Column:
    holds_identifiers: bool = False
    filled: int = 0
    whole: int = 0
    years: int = 0
    point: _Reading = field(default_factory=_Reading)
    comma: _Reading = field(default_factory=_Reading)
    day_first: set[bool] = field(default_factory=set)
    # The row and text of the first cell that could be read in two ways.
    unclear_number: tuple[int, str] | None = None
    unclear_date: tuple[int, str] | None = None
    # The first that has digits and is neither, such as "about 1200".
    odd: tuple[int, str] | None = None
    decimal_comma: bool = False

    def see(self, row: int, text: str) -> None:
        if text.isascii() and text.isdigit():
            self.holds_identifiers |= is_identifier(text)
            self.whole += 1
            self.years += is_year(text)
        elif len(text) <= MAX_VALUE_LENGTH and _DIGIT.search(text):
            self._see_value(row, text)
        self.filled += text not in NO_VALUE

    def _see_value(self, row: int, text: str) -> None:
        with_point, with_comma = read_number(text), read_number(text, decimal_comma=True)
        if with_point:
            self.point.add(with_point, alone=not with_comma)
        if with_comma:
            self.comma.add(with_comma, alone=not with_point)
        if with_point and with_comma and with_point.value != with_comma.value:
            self.unclear_number = self.unclear_number or (row, text)
        elif not with_point and not with_comma and not read_date(text):
            orders = {order: found for order in (True, False) if (found := read_date(text, order))}
            if len(orders) == 1:
                self.day_first |= set(orders)
            elif orders:
                self.unclear_date = self.unclear_date or (row, text)
            else:
                self.odd = self.odd or (row, text)

    @property
    def marks_shown(self) -> set[bool]:
        """True for a decimal comma, which counts only among numbers: "1,2" is as often a list."""
        shows_comma = self.comma.is_shown and (self.whole + self.comma.count) * 2 >= self.filled
        return {mark for mark, shown in ((False, self.point.is_shown), (True, shows_comma)) if shown}

    @property
    def reading(self) -> _Reading:
        return self.comma if self.decimal_comma else self.point

    @property
    def holds_figures(self) -> bool:
        """Years and identifiers are labels."""
        is_mostly_numbers = (self.whole + self.reading.count) * 2 > self.filled
        return is_mostly_numbers and not self.holds_identifiers and self.years < self.filled

    def cell(self, typed: str) -> Cell:
        text = tidy(typed)
        if not text:
            return _BLANK
        if not self.holds_identifiers and len(text) <= MAX_VALUE_LENGTH and _DIGIT.search(text):
            if number := read_number(text, self.decimal_comma):
                shared = self.reading.decimals.get((number.before, number.after), 0)
                grouped = self.reading.grouped and not number.after.endswith("%")
                shown = format_like(number, max(shared, number.decimals), grouped)
                return Cell(number.value, GENERAL if shown == "0" and abs(number.value) < 1e10 else shown)
            if moment := read_date(text, min(self.day_first) if len(self.day_first) == 1 else None):
                return Cell(moment.value, moment.format)
        return Cell(typed.strip())


def is_header(row: Sequence[str]) -> bool:
    """A header may hold years, but no other figures."""
    texts = [text for text in map(tidy, row) if not is_year(text)]
    return not any(text.isdigit() or read_number(text) or read_date(text) for text in texts)


class Columns:
    """Reads all the rows once, and can then type any of them. `first_row` is the sheet's, from 0."""

    def __init__(
        self, sheet: str, header: Sequence[str], rows: Iterable[Sequence[str]], first_row: int
    ) -> None:
        self._sheet = sheet
        self._columns = [_Column(names_an_identifier(name)) for name in header]
        self._formula: tuple[int, int] | None = None
        self.cell_count = 0
        for number, row in enumerate(rows, first_row):
            self._columns += [_Column() for _ in row[len(self._columns) :]]
            self.cell_count += len(self._columns)
            if len(self._columns) > MAX_COLUMN or self.cell_count > MAX_CELLS:
                limits = f"{MAX_COLUMN:,} columns or {MAX_CELLS:,} cells"
                raise InputError(f"The table has more than {limits}: split it.", "too_large")
            for index, typed in enumerate(row):
                if text := tidy(typed):
                    self._columns[index].see(number, text)
                    if text[0] == "=" and not self._formula:
                        self._formula = index, number

    def settle(self, decimal: Decimal, findings: list[Finding]) -> None:
        """Decide what each column left open, or say that it cannot be decided."""
        valued = {index: one for index, one in enumerate(self._columns) if not one.holds_identifiers}
        table_marks = {mark for column in valued.values() for mark in column.marks_shown}
        table_orders = {order for column in valued.values() for order in column.day_first}
        for index, column in valued.items():
            marks = column.marks_shown or table_marks
            if decimal in (Decimal.POINT, Decimal.COMMA):
                marks = {decimal is Decimal.COMMA}
            if len(marks) != 1 and column.unclear_number and (marks or decimal is Decimal.UNKNOWN):
                row, text = column.unclear_number
                raise InputError(
                    f"{self._place(index, row)}: {text} could hold a decimal mark or a thousands separator;"
                    ' set the option --decimal to "." or ",", or write the number without the separator.'
                )
            column.decimal_comma = marks == {True}
            if column.marks_shown - {column.decimal_comma}:
                message = "Numbers with another decimal mark were kept as text; write them all in one way."
                findings.append(Finding("kept_as_text", message, self._place(index, None)))
            if column.odd and column.holds_figures:
                row, text = column.odd
                message = f"{text} is not a plain number, so it was kept as text, which a sum leaves out."
                findings.append(Finding("kept_as_text", message, self._place(index, row)))
            column.day_first = column.day_first or table_orders
            if column.unclear_date and len(column.day_first) != 1:
                row, text = column.unclear_date
                message = f"{text} could start with its day or its month, so such dates were kept as text."
                findings.append(
                    Finding("kept_as_text", f"{message} Write 2026-03-04.", self._place(index, row))
                )
        if self._formula:
            message = (
                "A cell that starts with = is kept as text; for formulas, write a JSON spec with sheets."
            )
            findings.append(Finding("kept_as_text", message, self._place(*self._formula)))

    def _place(self, column: int, row: int | None) -> str:
        name = cell_name((row or 0) + 1, column + 1)
        return f"{self._sheet}!{name}" if row is not None else f"{self._sheet}, column {name[:-1]}"

    def __len__(self) -> int:
        return len(self._columns)

    def cells(self, row: Sequence[str]) -> list[Cell]:
        cells = [column.cell(text) for column, text in zip(self._columns, row, strict=False)]
        return cells + [_BLANK] * (len(self._columns) - len(cells))

    @property
    def aligns(self) -> list[Align]:
        return [Align.RIGHT if column.holds_figures else Align.LEFT for column in self._columns]
