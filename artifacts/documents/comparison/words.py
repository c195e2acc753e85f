"""Where two texts differ: in whole words and numbers, and in single characters of Chinese and Japanese."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from artifacts.documents.comparison.changes import Fate, Span
from artifacts.documents.content.equal_items import equal_items
from artifacts.documents.content.match_edges import Edges

# Where a word might end. Asking at every letter would take five times as long.
_PIECE = re.compile(r"\[\^\]|[A-Za-z]+|.", re.DOTALL)
_SIGNED = re.compile(r"(?<![\w)%])[-−]\d")


class Difference(NamedTuple):
    """The indexes of the words that go, and of those that take their place."""

    old: range
    new: range


def words_of(text: str) -> list[str]:
    """With the spaces and marks between them. A number keeps its sign."""
    edges, signed = Edges(text), {match.start() + 1 for match in _SIGNED.finditer(text)}
    starts = (match.start() for match in _PIECE.finditer(text))
    cuts = [at for at in starts if not at or not (at in signed or edges.is_inside(at))]
    return [text[start:end] for start, end in pairwise([*cuts, len(text)])]


def differences(old: Sequence[str], new: Sequence[str]) -> list[Difference]:
    """Two that only a space or a comma keeps apart are one: a rewritten phrase is read as a phrase."""
    ones, others = ([at for at, word in enumerate(words) if word != " "] for words in (old, new))
    matches = equal_items([old[at] for at in ones], [new[at] for at in others])
    found: list[Difference] = []
    first = start = 0
    for one, other in [*((ones[one], others[other]) for one, other in matches), (len(old), len(new))]:
        last, end = one, other
        while first < last and start < end and old[first] == new[start]:
            first, start = first + 1, start + 1
        while first < last and start < end and old[last - 1] == new[end - 1]:
            last, end = last - 1, end - 1
        if first < last or start < end:
            if found and _is_slight(old[found[-1].old.stop : first]):
                before = found.pop()
                first, start = before.old.start, before.new.start
            found.append(Difference(range(first, last), range(start, end)))
        first, start = one + 1, other + 1
    return found


def _is_slight(words: Sequence[str]) -> bool:
    return len(words) <= 2 and all(word in (" ", ",", "-", "、", "，") for word in words)


def spans_of(old: str, new: str) -> tuple[Span, ...]:
    ones, others = words_of(old), words_of(new)
    return spans(ones, others, differences(ones, others), range(len(others)))


def spans(old: Sequence[str], new: Sequence[str], found: list[Difference], shown: range) -> tuple[Span, ...]:
    """For the stretch of the new words that is `shown`, which holds all that was `found`."""

    def stretches() -> Iterator[tuple[Fate, Sequence[str]]]:
        start = shown.start
        for gone, come in found:
            yield Fate.KEPT, new[start : come.start]
            yield Fate.DELETED, old[gone.start : gone.stop]
            yield Fate.INSERTED, new[come.start : come.stop]
            start = come.stop
        yield Fate.KEPT, new[start : shown.stop]

    return tuple(Span(fate, "".join(words)) for fate, words in stretches() if words)
