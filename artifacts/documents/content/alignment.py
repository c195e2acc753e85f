"""Pairs the paragraphs, rows or slides of an old and a new text, in order."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from typing import NamedTuple

from artifacts.documents.content.equal_items import Match, equal_items

# Texts that share less than this are not versions of each other.
ALIKE = 0.4
# How far from the diagonal a partner is looked for, and how many are tried in all: a long stretch stays linear.
_REACH, _TRIES = 40, 200_000
# Any two long texts in an alphabet share most of their pairs of letters, so only short ones are judged by them.
_SHORT = 60
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u2e80-\ua4cf\uac00-\ud7ff\uf900-\ufaff\uff66-\uffdc"
_WORD = re.compile(rf"[^\W{_UNSPACED}]+")
_UNSPACED_PAIR = re.compile(rf"(?=([{_UNSPACED}]{{2}}))")

Pair = tuple[int | None, int | None]


class Traits(NamedTuple):
    """What a thing is recognised by after an edit. Things of different `kind` are never versions of each other."""

    words: Set[Hashable]
    letters: Set[str] = frozenset()
    kind: Hashable = ""

    @classmethod
    def of(cls, text: str, kind: Hashable = "") -> "Traits":
        """Pairs of characters stand for the words of Chinese and Japanese."""
        text = f" {text.casefold()} "
        letters = set(map(str.__add__, text, text[1:])) if len(text) <= _SHORT else set()
        return cls({*_WORD.findall(text), *_UNSPACED_PAIR.findall(text)} or {text}, letters, kind)

    def likeness(self, other: "Traits") -> float:
        if self.kind != other.kind:
            return 0
        return max(_overlap(self.words, other.words), _overlap(self.letters, other.letters))


def _overlap(one: Set[Hashable], other: Set[Hashable]) -> float:
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0


def likeness(one: str, other: str) -> float:
    """From 0 to 1."""
    return Traits.of(one).likeness(Traits.of(other))


def paired(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """Each index once: with its partner, which is equal or alike, or with None. What goes comes before what comes."""
    matches = equal_items(old, new)
    for ones, others in list(gaps(matches, len(old), len(new))):
        found = alike([Traits.of(old[at]) for at in ones], [Traits.of(new[at]) for at in others])
        matches += ((ones[one], others[other]) for one, other in found)
    return with_the_rest(sorted(matches), len(old), len(new))


def gaps(matches: Iterable[Match], old_count: int, new_count: int) -> Iterator[tuple[range, range]]:
    """The stretches between rising matches that hold something on both sides."""
    first = start = 0
    for one, other in [*matches, (old_count, new_count)]:
        if first < one and start < other:
            yield range(first, one), range(start, other)
        first, start = one + 1, other + 1


def with_the_rest(matches: Iterable[Match], old_count: int, new_count: int) -> list[Pair]:
    """Rising matches, and between them each index that has none."""
    pairs: list[Pair] = []
    first = start = 0
    for one, other in [*matches, (old_count, new_count)]:
        if first < one or start < other:
            pairs += [(each, None) for each in range(first, one)]
            pairs += [(None, each) for each in range(start, other)]
        pairs.append((one, other))
        first, start = one + 1, other + 1
    return pairs[:-1]


def alike(ones: Sequence[Traits], others: Sequence[Traits]) -> list[Match]:
    """The pairing in order whose likenesses add up to most."""
    # For each count of new texts, the best total so far and the chain of pairs that gives it.
    best: list[tuple[float, tuple[object, int, int] | None]] = [(0.0, None)] * (len(others) + 1)
    reached, reach = 0, max(min(_REACH, _TRIES // (len(ones) + 1)), 1)
    # A few texts among many may stand anywhere.
    reach += len(others) // (len(ones) + 1)
    for index, one in enumerate(ones):
        middle = index * len(others) // len(ones)
        low, high = max(middle - reach, 0), min(middle + reach + 1, len(others))
        best[reached + 1 : high + 1] = [best[reached]] * (high - reached)
        reached, diagonal = high, best[low]
        for at in range(low, high):
            score = one.likeness(others[at])
            joined = (diagonal[0] + score, (diagonal[1], index, at)) if score >= ALIKE else diagonal
            diagonal = best[at + 1]
            best[at + 1] = max(diagonal, best[at], joined, key=lambda each: each[0])
    found, chain = [], best[reached][1]
    while chain:
        found.append(chain[1:])
        chain = chain[0]  # type: ignore[assignment]
    return found[::-1]
