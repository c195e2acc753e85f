"""Pairs the items of an old and a new sequence wherever they stand, and tells which of them were moved."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from artifacts.documents.content.alignment import Pair, Traits, alike, gaps, with_the_rest
from artifacts.documents.content.equal_items import Match, equal_items, in_turn, rising

T = TypeVar("T")

# It takes more to be recognised somewhere else than in the same place.
_ALIKE_ELSEWHERE = 0.6
# A word that more of the unpaired items have leads to no partner.
_RARE = 4


class Alignment(NamedTuple):
    """`pairs` has each index once, in order. A moved item is there twice without a partner, and in `moves`."""

    pairs: list[Pair]
    moves: dict[int, int]

    @property
    def in_place(self) -> list[Match]:
        return [(one, other) for one, other in self.pairs if one is not None and other is not None]

    @property
    def partners(self) -> dict[int, int]:
        return dict(self.in_place) | self.moves

    def moved_runs(self) -> list[list[Match]]:
        """Neighbours that were moved together, in the new order."""
        runs: list[list[Match]] = []
        for one, other in sorted(self.moves.items(), key=lambda move: move[1]):
            if runs and runs[-1][-1] == (one - 1, other - 1):
                runs[-1].append((one, other))
            else:
                runs.append([(one, other)])
        return runs


def aligned(
    old: Sequence[T],
    new: Sequence[T],
    key: Callable[[T], Hashable],
    traits: Callable[[T], Traits],
    *,
    replaced: int = 0,
) -> Alignment:
    """An item with an empty `key`, such as an empty paragraph, moves only along with its neighbours.

    Where as many items came as went, and no more than `replaced`, they are paired however little they share.
    """
    ones, others = list(map(key, old)), list(map(key, new))
    old_traits, new_traits = cache(lambda at: traits(old[at])), cache(lambda at: traits(new[at]))
    found = dict(equal_items(ones, others))

    def unpaired() -> tuple[list[int], list[int]]:
        taken = set(found.values())
        return (
            [at for at, each in enumerate(ones) if each and at not in found],
            [at for at, each in enumerate(others) if each and at not in taken],
        )

    gone, come = unpaired()
    found.update(in_turn(((at, ones[at]) for at in gone), ((at, others[at]) for at in come)))
    gone, come = unpaired()
    if gone and come:
        found.update(_recognised({at: old_traits(at) for at in gone}, {at: new_traits(at) for at in come}))
    staying = rising(sorted(item for item in found.items() if ones[item[0]]))
    moves = dict({item for item in found.items() if ones[item[0]]} - set(staying))
    _take_along(moves, staying, ones, others)
    arrived = set(moves.values())

    def open_gaps() -> Iterator[tuple[list[int], list[int]]]:
        for left, right in list(gaps(sorted(staying), len(old), len(new))):
            yield [at for at in left if at not in moves], [at for at in right if at not in arrived]

    for left, right in open_gaps():
        matches = alike(list(map(old_traits, left)), list(map(new_traits, right)))
        staying += ((left[one], right[other]) for one, other in matches)
    for left, right in open_gaps():
        if len(left) == len(right) <= replaced:
            facing = zip(left, right, strict=True)
            staying += (pair for pair in facing if old_traits(pair[0]).kind == new_traits(pair[1]).kind)
    return Alignment(with_the_rest(sorted(staying), len(old), len(new)), moves)


def _recognised(gone: dict[int, Traits], come: dict[int, Traits]) -> Iterator[Match]:
    """Edited items, found through the rare words that they kept. The most alike choose first, then the nearest."""
    holders: dict[Hashable, list[int]] = defaultdict(list)
    for at, traits in come.items():
        for word in traits.words:
            holders[word].append(at)
    ranks = {at: rank for rank, at in enumerate(come)}
    candidates = []
    for rank, (one, traits) in enumerate(gone.items()):
        shared = (holders.get(word, ()) for word in traits.words)
        votes = Counter([at for places in shared if len(places) <= _RARE for at in places])
        for other in sorted(votes, key=lambda at: (-votes[at], at))[:_RARE]:
            if (score := traits.likeness(come[other])) >= _ALIKE_ELSEWHERE:
                candidates.append((-score, abs(ranks[other] - rank), one, other))
    ones, others = set(), set()
    for *_, one, other in sorted(candidates):
        if one not in ones and other not in others:
            ones.add(one)
            others.add(other)
            yield one, other


def _take_along(
    moves: dict[int, int], staying: list[Match], ones: list[Hashable], others: list[Hashable]
) -> None:
    """The empty items that follow a moved one in both places."""
    old_taken = {one for one, _ in staying} | set(moves)
    new_taken = {other for _, other in staying} | set(moves.values())
    for one, other in sorted(moves.items()):
        while (one := one + 1) < len(ones) and (other := other + 1) < len(others):
            if ones[one] or others[other] or one in old_taken or other in new_taken:
                break
            moves[one] = other
            old_taken.add(one)
            new_taken.add(other)
