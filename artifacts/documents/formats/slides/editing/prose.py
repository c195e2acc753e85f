"""Markdown as the paragraphs of a shape, and which of the old ones each replaces."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import groupby, zip_longest
from typing import NamedTuple

from artifacts.documents.content.alignment import Pair, paired
from artifacts.documents.content.blocks import Break, Heading, ListItem, NewBlock, Note, Paragraph, Role
from artifacts.documents.content.markdown.fragment import Fragment
from artifacts.documents.content.spans import cut, joined, restyled
from artifacts.documents.errors import InputError

DEEPEST = 8
_ITEM = re.compile(r"([ \t]*)([-*+]|\d{1,4}[.)])[ \t]+(.*)")


class Marker(Enum):
    NONE = auto()
    BULLET = auto()
    NUMBER = auto()


class Wanted(NamedTuple):
    """A `marker` of None leaves the marker and the depth to the paragraph that it replaces or stands beside."""

    text: str
    marker: Marker | None = None
    depth: int = 0
    number: int = 1

    @property
    def as_typed(self) -> "Wanted":
        """For a list whose author typed its marks, as people do."""
        mark = {Marker.BULLET: "- ", Marker.NUMBER: f"{self.number}. "}.get(self.marker or Marker.NONE)
        return Wanted(joined(mark, self.text), Marker.NONE, self.depth) if mark else self

    def lines(self) -> Iterator["Wanted"]:
        """Each line as a paragraph."""
        for line in re.finditer("(?m)^.*$", self.text):
            yield self._replace(text=cut(self.text, *line.span()))


def is_item(content: Fragment) -> bool:
    return _ITEM.match(content.markdown.strip()) is not None


def is_indented(content: Fragment) -> bool:
    first = _ITEM.match(content.markdown.lstrip("\n"))
    return first is not None and len(first[1].expandtabs(4)) > 1


def blocks_of(content: Fragment) -> list[NewBlock]:
    """`extract` indents a sub-item by four spaces a level, which on its own Markdown would take for code."""
    if content.notes:
        raise InputError(
            "A slide that is revised has no footnotes: end it with a line `Source: …`, or use its notes."
        )
    items = [_ITEM.fullmatch(line) for line in content.markdown.split("\n") if line.strip()]
    if not is_indented(content) or not all(items):
        return content.blocks
    widths = [(len(item[1].expandtabs(4)), item) for item in items if item]
    step = 4 if all(width % 4 == 0 for width, _ in widths) else 2
    return [
        ListItem(width // step, item[2] if item[2][0].isdigit() else "-", content.inline(item[3]))
        for width, item in widths
    ]


def is_prose(block: NewBlock) -> bool:
    return isinstance(block, Heading | Paragraph | ListItem)


def wanted_in(blocks: Iterable[NewBlock], at: str) -> list[Wanted]:
    wanted = []
    for block in blocks:
        if isinstance(block, ListItem):
            marker = Marker.BULLET if block.number is None else Marker.NUMBER
            wanted.append(Wanted(block.text, marker, min(block.depth, DEEPEST), block.number or 1))
        elif isinstance(block, Heading):
            wanted.append(Wanted(restyled(block.text, bold=True), Marker.NONE))
        elif isinstance(block, Paragraph):
            text = restyled(block.text, code=True) if block.role is Role.CODE else block.text
            wanted.append(Wanted(text, Marker.NONE, max(min(block.depth - 1, DEEPEST), 0)))
        elif isinstance(block, Note | Break):
            raise InputError(
                f"{at} holds neither notes nor breaks: `set` the slide's notes, or `insert` a slide."
            )
        else:
            raise InputError(f"{at} holds only text: `insert` a table, picture or chart beside a shape.")
    return wanted


def aligned(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """Texts that are not alike still take each other's place, and so its formatting and animation."""
    if len(old) == len(new) == 1:
        return [(0, 0)]
    pairs: list[Pair] = []
    for is_gap, stretch in groupby(paired(old, new), lambda pair: None in pair):
        found = list(stretch)
        olds, news = ([pair[side] for pair in found if pair[side] is not None] for side in (0, 1))
        pairs += zip_longest(olds, news) if is_gap else found
    return pairs
