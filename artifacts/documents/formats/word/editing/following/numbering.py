"""A paragraph's number as a cross-reference gives it: alone, or after those of the levels above it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from artifacts.documents.content.blocks import BULLET
from artifacts.documents.formats.word.lists import Lists, _List
from artifacts.documents.formats.word.styles import Styles
from artifacts.documents.package.elements import Element, attribute, find
from artifacts.documents.package.parts import Package


class Level(NamedTuple):
    """`first` is the highest level whose count the `marker` shows, as 1.2 shows that of the level above."""

    marker: str
    first: int


@dataclass(frozen=True)
class Number:
    """`counts` end with the paragraph's own. Few numbers of a document are ever spelled, so that waits."""

    scheme: str
    counts: tuple[int, ...]
    definition: Element
    spell: Callable[[], tuple[Level, ...]]

    @cached_property
    def levels(self) -> tuple[Level, ...]:
        return self.spell()

    @property
    def marker(self) -> str:
        return self.levels[-1].marker

    @property
    def gap(self) -> str:
        """What stands between it and the words in the contents."""
        return "\t" if attribute(find(self.definition, "suff"), default="tab") == "tab" else " "

    def spelled(self, start: int = 0, *, with_stops: bool = False) -> str:
        """From the level `start` down, as in 4.2(a). Word drops a full stop at the end, and before a bracket."""
        text, depth = "", len(self.levels) - 1
        while depth >= min(start, len(self.levels) - 1):
            marker, first = self.levels[depth]
            text = (marker if with_stops or text[:1].isalnum() else marker.rstrip(".")) + text
            depth = min(first, depth) - 1
        return text.rstrip(".")

    def shared_with(self, other: "Number | None") -> int:
        """How many levels a reference from the other paragraph need not repeat."""
        if other is None or other.scheme != self.scheme:
            return 0
        pairs = zip(self.counts, other.counts, strict=False)
        return next(
            (depth for depth, (own, theirs) in enumerate(pairs) if own != theirs),
            min(len(self.counts), len(other.counts)),
        )


class Numbers(Lists):
    """Ask once for each paragraph, in reading order."""

    def __init__(self, package: Package, styles: Styles) -> None:
        super().__init__(package, styles, lambda _: None)
        self._latest: Number | None = None
        self._is_number: dict[Element, bool] = {}

    def number(self, properties: Element | None, part: str) -> Number | None:
        self._latest = None
        self.marker(properties, part)
        return self._latest

    def _spelled(self, own: _List, depth: int, counts: dict[int, int]) -> str:
        level = own.levels[depth]
        if level not in self._is_number:
            self._is_number[level] = super()._spelled(own, depth, counts) not in ("", BULLET)
        if self._is_number[level]:
            above = tuple(counts[each] for each in range(depth + 1))
            self._latest = Number(own.scheme, above, level, partial(self._levels, own, above))
        return ""

    def _levels(self, own: _List, counts: tuple[int, ...]) -> tuple[Level, ...]:
        levels = []
        for depth in range(len(counts)):
            shown = re.findall("%([1-9])", attribute(find(own.levels.get(depth), "lvlText")))
            is_shown = shown or depth == len(counts) - 1
            marker = super()._spelled(own, depth, dict(enumerate(counts))) if is_shown else ""
            levels.append(Level(marker, int(min(shown)) - 1 if shown else depth))
        return tuple(levels)


def without_words(number: str) -> str:
    """As the switches \\s and \\t give it: "Chapter 2" is 2, and 第三章 is 三."""
    return re.sub(
        r"\b(?![ivxlc]+\b|[IVXLC]+\b)[A-Za-zÀ-ÿ]{3,}\b|[第章節节條条篇編编項项款目部附件錄录§]", "", number
    ).strip()
