"""The number of a sub-clause, such as 2.1, (a), （一） or ２, read as automatic numbering would give it."""

import re
from functools import cache
from typing import NamedTuple

from artifacts.documents.content.numerals import numeral

_HAN = "[一二三四五六七八九十]{1,3}"
_COUNT = rf"(?:\d{{1,2}}|{_HAN}|[A-Za-z]|[ivx]{{2,5}}|[IVX]{{2,5}}|[ア-ト])"
# What a line may begin with. "2.5 million" and "1.2 億" are amounts.
MARKER = (
    r"\d{1,2}(?:\.\d{1,2}){1,3}\.?(?=\s++(?![a-z\d%億亿萬万千倍])|[^\x00-\x7f億亿萬万千倍％])"
    rf"|[(（]{_COUNT}[)）]|{_COUNT}(?:[.)](?=\s)|[、．）](?!\d))|[①-⑳]"
    rf"|(?:\d{{1,2}}|{_HAN}|[ア-ト])(?=\u3000)|[１-９][０-９]?(?= )"
)
_PARTS = re.compile(r"([(（]?(?:\d+\.)*?)(\d+|[^\W\d]+)(\W?)")
_FORMATS = (
    *("decimal", "decimalFullWidth", "lowerLetter", "upperLetter", "lowerRoman", "upperRoman"),
    *("taiwaneseCountingThousand", "decimalEnclosedCircle", "aiueoFullWidth"),
)


class Count(NamedTuple):
    """`pattern` has `{}` for the `value`, which is spelled in one of Word's number formats."""

    pattern: str
    format: str
    value: int

    def plus(self, step: int) -> "Count":
        return self._replace(value=self.value + step)

    @property
    def parent(self) -> str:
        """The 2 of 2.1."""
        return self.pattern.partition("{}")[0].strip("(（.")


def readings(marker: str) -> list[Count]:
    """The lowest first: (i) is the first in Roman numerals, or the ninth letter."""
    if not (parts := _PARTS.fullmatch(marker)):
        return []
    pattern, count = f"{parts[1]}{{}}{parts[3]}", parts[2]
    if count.isascii() and count.isdecimal():
        return [Count(pattern, "decimal", int(count))] * (str(int(count)) == count)
    found = (Count(pattern, each, value) for each in _FORMATS[1:] if (value := _values(each).get(count)))
    return sorted(found, key=lambda each: each.value)


@cache
def _values(format: str) -> dict[str, int]:
    return {numeral(value, format): value for value in range(40, 0, -1)}
