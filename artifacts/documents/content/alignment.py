"""Pairs the paragraphs, rows or slides of an old and a new text, in order."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

# Texts that share less than this of their pairs of characters are not versions of each other.
ALIKE = 0.4
# How far from the diagonal a partner is looked for, which keeps a long rewritten stretch linear.
_REACH = 40

Pair = tuple[int | None, int | None]


def paired(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """Each index once: with its partner, which is equal or alike, or with None. What goes comes before what comes."""
    pairs: list[Pair] = []
    matcher = SequenceMatcher(None, old, new, autojunk=len(new) > 2000)
    for change, first, last, start, end in matcher.get_opcodes():
        if change == "equal":
            pairs += zip(range(first, last), range(start, end), strict=True)
            continue
        for one, other in _alike(old[first:last], new[start:end]):
            pairs.append((None if one is None else first + one, None if other is None else start + other))
    return pairs


def likeness(one: str, other: str) -> float:
    """From 0 to 1. Pairs of characters serve Chinese and Japanese as well as English."""
    return _overlap(_pairs_in(one), _pairs_in(other))


def _pairs_in(text: str) -> set[str]:
    text = f" {text.casefold()} "
    return set(map(str.__add__, text, text[1:]))


def _overlap(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other))


def _alike(old: Sequence[str], new: Sequence[str]) -> Iterator[Pair]:
    """The pairing in order whose likenesses add up to most."""
    ones, others = ([_pairs_in(text) for text in texts] if old and new else [] for texts in (old, new))
    # For each count of new texts, the best total so far and the chain of pairs that gives it.
    best: list[tuple[float, tuple[object, int, int] | None]] = [(0.0, None)] * (len(others) + 1)
    reached = 0
    for index, one in enumerate(ones):
        middle = index * len(others) // len(ones)
        low, high = max(middle - _REACH, 0), min(middle + _REACH + 1, len(others))
        best[reached + 1 : high + 1] = [best[reached]] * (high - reached)
        reached, diagonal = high, best[low]
        for at in range(low, high):
            score = _overlap(one, others[at])
            joined = (diagonal[0] + score, (diagonal[1], index, at)) if score >= ALIKE else diagonal
            diagonal = best[at + 1]
            best[at + 1] = max(diagonal, best[at], joined, key=lambda each: each[0])
    found, chain = [(len(old), len(new))], best[reached][1]
    while chain:
        found.append(chain[1:])
        chain = chain[0]  # type: ignore[assignment]
    first = start = 0
    for index, at in reversed(found):
        yield from ((each, None) for each in range(first, index))
        yield from ((None, each) for each in range(start, at))
        if index < len(old):
            yield index, at
        first, start = index + 1, at + 1
