"""A formula as a tree. Its kinds, parts and settings have the names that Office Math gives them."""

from typing import NamedTuple

# The style of words, as against letters that stand for something.
TEXT = "text"


class Run(NamedTuple):
    """`style` is empty for mathematics' own, `p`, `b`, `i` or `bi`, `TEXT`, or an alphabet such as `script`."""

    text: str
    style: str = ""

    @property
    def is_words(self) -> bool:
        return self.style.startswith(TEXT)


class Layout(NamedTuple):
    kind: str
    parts: tuple[tuple[str, "Row"], ...]
    settings: dict[str, str]

    def part(self, name: str) -> "Row":
        return next((row for own, row in self.parts if own == name), [])


Row = list[Run | Layout]


def layout(kind: str, settings: dict[str, str] | None = None, **parts: Row) -> Layout:
    return Layout(kind, tuple(parts.items()), settings or {})


def fenced(left: str, row: Row, right: str) -> Layout:
    return layout("d", {"begChr": left, "endChr": right}, e=row)


def matrix(rows: list[list[Row]], aligns: str) -> Layout:
    """`aligns` has l, c or r for each column, and is repeated as need be."""
    width = max(map(len, rows))
    even = (row + [[]] * (width - len(row)) for row in rows)
    lines: Row = [Layout("mr", tuple(("e", cell) for cell in row), {}) for row in even]
    return layout("m", {"columns": (aligns * width)[:width]}, rows=lines)
