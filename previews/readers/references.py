"""Cell references such as B7, and moving the ones in a formula."""

import re
from functools import cache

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


def position(cell: str) -> tuple[int, int] | None:
    """The row and column of a reference, both from 1, or None if no sheet has such a cell."""
    match = _CELL.fullmatch(cell)
    if not match or not 0 < int(match[2]) <= MAX_ROW or column_number(match[1]) > MAX_COLUMN:
        return None
    return int(match[2]), column_number(match[1])


def covers(area: str, row: int, column: int) -> bool:
    """Whether a range such as A1:C3 includes the cell."""
    first, last = position(area.partition(":")[0]), position(area.rpartition(":")[2])
    return bool(first and last and first[0] <= row <= last[0] and first[1] <= column <= last[1])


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
