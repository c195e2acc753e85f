"""Which part of a document is wanted: some pages, one sheet, so many characters."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from artifacts.documents.errors import SelectionError

# A million rows of ten cells take some 130 million.
MAX_CHARS = 250_000_000

_RANGE = re.compile(r"(\d{1,9})(?:(-)(\d{1,9})?)?")


def page_numbers(pages: str | None, total: int, unit: str = "page") -> list[int]:
    """The numbers that `pages` names, such as "1-3,7,9-", in that order. All of them for None."""
    if pages is None:
        return list(range(1, total + 1))
    numbers: dict[int, None] = {}
    for part in re.split("[,、]", re.sub("[–~〜]", "-", unicodedata.normalize("NFKC", pages))):
        match = _RANGE.fullmatch(part.replace(" ", ""))
        if not match or int(match[1]) < 1 or (match[3] and int(match[3]) < int(match[1])):
            raise SelectionError(f'"{pages}" is not a list of {unit}s; write it like 1-3,7,9-.')
        first = int(match[1])
        if first > total:
            raise SelectionError(f"There is no {unit} {first}: the last is {unit} {total}.")
        last = int(match[3] or total) if match[2] else first
        numbers.update(dict.fromkeys(range(first, min(last, total) + 1)))
    return list(numbers)


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def sheet_index(wanted: str, names: Sequence[str]) -> int:
    """The sheet with this name, in any letter case, or else with this number."""
    if wanted in names:
        return names.index(wanted)
    keys = [folded(name) for name in names]
    if folded(wanted) in keys:
        return keys.index(folded(wanted))
    if wanted.isdecimal() and 1 <= int(wanted[:9]) <= len(names):
        return int(wanted) - 1
    raise SelectionError(f'There is no sheet "{wanted}"; the sheets are {quoted(names)}.')


def quoted(names: Sequence[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def some(places: Sequence[object], shown: int = 8) -> str:
    """The first few of `places`, and how many more there are."""
    listed = ", ".join(map(str, places[:shown]))
    return listed + (f" and {len(places) - shown:,} more" if len(places) > shown else "")


class Selection(NamedTuple):
    """`at` and `start` are plain addresses. They only let a view skip ahead: what it yields is filtered again."""

    pages: str | None = None
    sheet: str | None = None
    max_chars: int = MAX_CHARS
    hidden_sheets: bool = False
    calculate: bool = False
    at: str = ""
    start: str = ""
    encoding: str | None = None
    changes: bool = False
    ocr: bool = True
    # A PDF's reader also keeps what tells how the text looks, which takes time and memory.
    with_looks: bool = False

    def numbers(self, total: int, unit: str) -> list[int]:
        """The pages or slides to read."""
        numbers = page_numbers(self.pages, total, unit)
        if match := re.match(rf"{unit}(\d+)", self.at):
            if (wanted := page_numbers(match[1], total, unit))[0] not in numbers:
                raise SelectionError(
                    f"{self.at} is not among the {unit}s {self.pages}: leave one of them out."
                )
            numbers = wanted
        if (match := re.match(rf"{unit}(\d+)", self.start)) and int(match[1]) in numbers:
            numbers = numbers[numbers.index(int(match[1])) :]
        return numbers
