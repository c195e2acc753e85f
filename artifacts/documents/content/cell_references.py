"""Cell references such as B7, and moving the ones in a formula."""

import re
from functools import cache
from typing import NamedTuple

# A row and a column, both from 1.
Position = tuple[int, int]

MAX_COLUMN = 16_384
MAX_ROW = 1_048_576

_CELL = re.compile(r"\$?([A-Za-z]{1,3})\$?([0-9]{1,7})")
# Text, quoted sheet names and table columns are matched only so that they are passed over.
_IN_FORMULA = re.compile(
    r""""[^"]*"|'[^']*'|\[[^\]]*\]"""
    r"|(?<![\w.$])(?:\$?[A-Z]{1,3}\$?\d+|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+)(?![\w(!])"
)


@cache
def column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


def column_letters(number: int) -> str:
    letters = ""
    while number > 0:
        number, index = divmod(number - 1, 26)
        letters = chr(ord("A") + index) + letters
    return letters


def cell_name(row: int, column: int) -> str:
    return f"{column_letters(column)}{row}"


def position(cell: str) -> Position | None:
    """None if no sheet has such a cell."""
    match = _CELL.fullmatch(cell)
    if not match or not 0 < int(match[2]) <= MAX_ROW or column_number(match[1]) > MAX_COLUMN:
        return None
    return int(match[2]), column_number(match[1])


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    @property
    def first(self) -> Position:
        return self.top, self.left

    @property
    def last(self) -> Position:
        return self.bottom, self.right

    def covers(self, at: Position) -> bool:
        return self.top <= at[0] <= self.bottom and self.left <= at[1] <= self.right


def area_of(reference: str) -> Area | None:
    """A cell or a range, such as B7, A1:C3, A:C or 2:5."""
    start, colon, end = reference.replace("$", "").partition(":")
    if colon and start.isalpha():
        start, end = f"{start}1", f"{end}{MAX_ROW}"
    elif colon and start.isdigit():
        start, end = f"A{start}", f"{column_letters(MAX_COLUMN)}{end}"
    first, last = position(start), position(end or start)
    if first is None or last is None:
        return None
    (top, bottom), (left, right) = map(sorted, zip(first, last, strict=True))
    return Area(top, left, bottom, right)


def moved(formula: str, rows: int, columns: int) -> str:
    """The formula as it reads when copied so many rows down and columns to the right."""

    def move_part(match: re.Match[str]) -> str:
        if match[1]:
            return match[0]
        if match[2].isdigit():
            return str(int(match[2]) + rows)
        return column_letters(column_number(match[2]) + columns)

    def move(match: re.Match[str]) -> str:
        return match[0] if match[0][0] in "\"'[" else re.sub(r"(\$?)([A-Z]+|\d+)", move_part, match[0])

    return _IN_FORMULA.sub(move, formula)
