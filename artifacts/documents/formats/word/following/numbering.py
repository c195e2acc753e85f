"""A paragraph's number as a cross-reference gives it: alone, or after those of the levels above it."""

import re
from typing import NamedTuple

from artifacts.documents.content.blocks import BULLET
from artifacts.documents.formats.word.lists import Lists
from artifacts.documents.package.elements import Element, attribute, find


class Level(NamedTuple):
    """`first` is the highest level whose count the `marker` shows, as 1.2 shows that of the level above."""

    marker: str
    first: int
    value: int


class Number(NamedTuple):
    """`levels` end with the paragraph's own. `gap` stands between the number and the words."""

    scheme: str
    levels: tuple[Level, ...]
    gap: str

    @property
    def marker(self) -> str:
        return self.levels[-1].marker

    def spelled(self, start: int = 0, *, with_stops: bool = False) -> str:
        """From the level `start` down, as in 4.2(a). Word drops a full stop at the end, and before a bracket."""
        text, depth = "", len(self.levels) - 1
        while depth >= min(start, len(self.levels) - 1):
            marker, first, _ = self.levels[depth]
            text = (marker if with_stops or text[:1].isalnum() else marker.rstrip(".")) + text
            depth = min(first, depth) - 1
        return text.rstrip(".")

    def shared_with(self, other: "Number | None") -> int:
        """How many levels a reference from the other paragraph need not repeat."""
        if other is None or other.scheme != self.scheme:
            return 0
        pairs = zip(self.levels, other.levels, strict=False)
        return next(
            (depth for depth, (own, theirs) in enumerate(pairs) if own.value != theirs.value),
            min(len(self.levels), len(other.levels)),
        )


class Numbers(Lists):
    """Ask once for each paragraph, in reading order."""

    def number(self, properties: Element | None, part: str) -> Number | None:
        listed = self.marker(properties, part)
        if not listed or listed[1] == BULLET or not (place := self._place(properties)):
            return None
        _, own, depth = place
        counts = self._counts[part, own.scheme]
        levels = []
        for each in range(depth + 1):
            level = own.levels.get(each)
            shown = re.findall("%([1-9])", attribute(find(level, "lvlText")))
            marker = listed[1] if each == depth else self._spelled(own, each, counts) if shown else ""
            levels.append(Level(marker, int(min(shown)) - 1 if shown else each, counts.get(each, 0)))
        is_tab = attribute(find(own.levels[depth], "suff"), default="tab") == "tab"
        return Number(own.scheme, tuple(levels), "\t" if is_tab else " ")


def without_words(number: str) -> str:
    """As the switches \\s and \\t give it: "Chapter 2" is 2, and 第三章 is 三."""
    return re.sub(
        r"\b(?![ivxlc]+\b|[IVXLC]+\b)[A-Za-zÀ-ÿ]{3,}\b|[第章節节條条篇編编項项款目部附件錄录§]", "", number
    ).strip()
