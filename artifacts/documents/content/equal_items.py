"""Finds what two long sequences have in common, in order, in time that stays near linear."""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from difflib import SequenceMatcher

Match = tuple[int, int]

# difflib's matches read best, but its time is quadratic or worse, so it gets only stretches up to this area.
_SMALL = 400 * 400
# Where no single item is unique, a run of so many may be.
_WINDOWS = (1, 4, 32)


def equal_items(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Match]:
    """The indexes of equal items, rising on both sides."""
    found: list[Match] = []
    waiting = [(0, len(old), 0, len(new))]
    while waiting:
        first, last, start, end = waiting.pop()
        while first < last and start < end and old[first] == new[start]:
            found.append((first, start))
            first, start = first + 1, start + 1
        while first < last and start < end and old[last - 1] == new[end - 1]:
            last, end = last - 1, end - 1
            found.append((last, end))
        if first == last or start == end:
            continue
        ones, others = old[first:last], new[start:end]
        if len(ones) * len(others) <= _SMALL:
            for one, other, size in SequenceMatcher(None, ones, others, autojunk=False).get_matching_blocks():
                found += ((first + one + step, start + other + step) for step in range(size))
        elif anchors := [(first + one, start + other) for one, other in _anchors(ones, others)]:
            found += anchors
            for one, other in [*anchors, (last, end)]:
                if first < one and start < other:
                    waiting.append((first, one, start, other))
                first, start = one + 1, other + 1
    return sorted(found)


def _anchors(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Match]:
    for size in _WINDOWS:
        ones, others = _unique(old, size), _unique(new, size)
        found = rising([(index, others[key]) for key, index in ones.items() if key in others])
        # One that stands alone among many repeated items may well have been moved.
        if len(found) > 1:
            return found
    return rising(in_turn(enumerate(old), enumerate(new)))


def _unique(items: Sequence[Hashable], size: int) -> dict[Hashable, int]:
    keys = items if size == 1 else list(zip(*(items[step:] for step in range(size)), strict=False))
    counts = Counter(keys)
    return {key: index for index, key in enumerate(keys) if counts[key] == 1}


def in_turn(old: Iterable[tuple[int, Hashable]], new: Iterable[tuple[int, Hashable]]) -> list[Match]:
    """The first of each value with the first, the second with the second, wherever they stand."""
    places: dict[Hashable, deque[int]] = defaultdict(deque)
    for index, key in new:
        places[key].append(index)
    return [(index, places[key].popleft()) for index, key in old if places.get(key)]


def rising(matches: Sequence[Match]) -> list[Match]:
    """The most of these matches, which are in the old order, that are in the new order too."""
    ends: list[int] = []
    lasts: list[int] = []
    before: list[int] = []
    for position, (_, index) in enumerate(matches):
        length = bisect_left(ends, index)
        before.append(lasts[length - 1] if length else -1)
        ends[length : length + 1], lasts[length : length + 1] = [index], [position]
    found, position = [], lasts[-1] if lasts else -1
    while position >= 0:
        found.append(matches[position])
        position = before[position]
    return found[::-1]
