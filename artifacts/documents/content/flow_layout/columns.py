"""Places ordered items across the flow: in straight columns where they can be, and forks about their middle."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, pairwise
from statistics import fmean

from artifacts.documents.content.flow_layout.layers import Item, Link

# Between a frame and what it holds.
PADDING = 10.0
# A bend of less than this looks like a slip.
_JOG = 12.0
_ROUNDS = 60

Width = Callable[[Item, int], float]


class Columns:
    def __init__(self, root: Item, width: Width, margins: dict[str, tuple[float, float, float]]) -> None:
        """`margins` has for each group the room inside its two sides, and the least width of its frame."""
        self.apart: dict[tuple[Item, Item], float] = defaultdict(float)
        self.walls: dict[str, tuple[Item, Item]] = {}
        items = list(self._walled(root))
        self.column, self._width = {item: item for item in items}, width
        inner = {}
        for key, (left, right) in self.walls.items():
            inner[left, True], inner[right, False], self.apart[left, right] = margins[key]
        for layer in root.layers:
            for one, other in pairwise(item for item in items if layer in item.layers):
                gap = (
                    inner.get((one, True))
                    or inner.get((other, False))
                    or (18 if one.key and other.key else 13)
                )
                need = (width(one, layer) + width(other, layer)) / 2 + gap
                self.apart[one, other] = max(self.apart[one, other], need)

    def _walled(self, group: Item) -> Iterator[Item]:
        for item in group.inside:
            if item.inside:
                left, right = Item("", item.first, item.last), Item("", item.first, item.last)
                self.walls[item.key] = left, right
                yield from (left, *self._walled(item), right)
            else:
                yield item

    def place(self, links: list[Link], decisions: dict[str, float]) -> None:
        """`decisions` has for each how far aside an arrow must run to leave by a corner."""
        forward = [link for link in links if not link.is_back]
        straight = _straight(forward, set(decisions))
        for link in straight:
            self._align(link.lane, link.end)
            self._align(link.lane, link.start)
        for key, reach in decisions.items():
            self._spread([link for link in forward if link.start.key == key], reach)
        for link in forward:
            # The label belongs on the stretch that the arrow shares with no other.
            is_fork = sum(other.start is link.start for other in forward) > 1
            is_join = sum(other.end is link.end for other in forward) > 1
            ends = (link.start, link.end) if is_join and not is_fork else (link.end, link.start)
            if link not in straight and not (is_fork and is_join and link.edge.text):
                any(
                    self._align(link.lane, end)
                    for end in ends[: 1 + (is_fork and is_join)]
                    if self._is_free(link, end, straight)
                )
        pulls = [(link.lane, end) for link in links for end in (link.start, link.end)]
        self._settle(pulls, links)
        near = [(a, b) for a, b in pulls if 0 < abs(a.x - b.x) < _JOG]
        if sum(self._align(*pair) for pair in near):
            self._settle(pulls, links)
        nodes = [item for item in self.column if item.key]
        near = [(a, b) for a, b in combinations(nodes, 2) if 0.01 < abs(a.x - b.x) < _JOG]
        if sum(self._align(*pair) for pair in near if self.column[pair[0]] is not self.column[pair[1]]):
            self._settle(pulls, links)

    def _spread(self, answers: list[Link], reach: float) -> None:
        """Keeps the outer two of a decision's answers clear of its corners."""
        if len(answers) not in (2, 3):
            return
        node, lanes = answers[0].start, sorted((link.lane for link in answers), key=lambda lane: lane.x)
        row = [item for item in self.column if node.first in item.layers]
        at = row.index(node)
        for lane, way, beside in ((lanes[0], 1, row[:at][-1:]), (lanes[-1], -1, row[at + 1 : at + 2])):
            if self._part(*(lane, node)[::way], need=reach):
                for other in beside:
                    self._part(*(other, lane)[::way], need=self._width(other, node.first) / 2 + _JOG)

    def _part(self, *pair: Item, need: float) -> bool:
        """Whether the first can be kept this far to the left of the second."""
        key = pair[0], pair[1]
        self.apart[key] = max(self.apart[key], need)
        try:
            self._order(self.column)
        except CycleError:
            del self.apart[key]
        return key in self.apart

    def _is_free(self, link: Link, end: Item, straight: list[Link]) -> bool:
        """Whether no straight arrow has the column on that side of the node."""
        return not any((other.start if end is link.start else other.end) is end for other in straight)

    def _order(self, column: dict[Item, Item]) -> list[Item]:
        sorter: TopologicalSorter[Item] = TopologicalSorter(dict.fromkeys(column.values(), ()))
        for left, right in self.apart:
            sorter.add(column[right], column[left])
        return list(sorter.static_order())

    def _align(self, one: Item, other: Item) -> bool:
        kept, gone = self.column[one], self.column[other]
        merged = {item: kept if own is gone else own for item, own in self.column.items()}
        try:
            self._order(merged)
        except CycleError:
            return False
        self.column = merged
        return True

    def _settle(self, pulls: list[tuple[Item, Item]], links: list[Link]) -> None:
        column, order = self.column, self._order(self.column)
        place = {item: index for index, item in enumerate(order)}
        apart = sorted((place[column[a]], place[column[b]], need) for (a, b), need in self.apart.items())
        # A loop goes round what is there, and does not draw it aside.
        loops = {link.lane for link in links if link.is_back}
        near: list[list[int]] = [[] for _ in order]
        for a, b in pulls:
            if a not in loops and (one := place[column[a]]) != (other := place[column[b]]):
                near[one].append(other)
                near[other].append(one)
        # A fork or a join with no straight arrow stands in the middle of its branches, whatever else pulls it.
        for is_fork in (False, True):
            branches = defaultdict(list)
            for link in links:
                node, branch = (link.start, link.end) if is_fork else (link.end, link.start)
                if not link.is_back and len(link.lane.layers) == 1:
                    branches[place[column[node]]].append(place[column[branch]])
            for at, own in branches.items():
                near[at] = own if len(own) > 1 and at not in own else near[at]
        xs = _relaxed(near, apart)
        for a, b in [*((a, b) for a, b in pulls if a in loops), *self.walls.values()]:
            near[place[column[a]]].append(place[column[b]])
            near[place[column[b]]] += [] if a in loops else [place[column[a]]]
        _centre(xs, near, apart)
        for item in column:
            item.x = xs[place[column[item]]]


def _relaxed(near: list[list[int]], apart: list[tuple[int, int, float]]) -> list[float]:
    """Places for columns that are drawn to those `near` them, and kept `apart`."""
    xs = [0.0] * len(near)
    for _ in range(_ROUNDS):
        xs = [(x + fmean(xs[at] for at in own)) / 2 if own else x for x, own in zip(xs, near, strict=True)]
        # Pushed apart to the right and to the left. The mean of two that fit also fits.
        right, left = xs[:], xs[:]
        for a, b, need in apart:
            right[b] = max(right[b], right[a] + need)
        for a, b, need in reversed(apart):
            left[a] = min(left[a], left[b] - need)
        xs = [(one + other) / 2 for one, other in zip(left, right, strict=True)]
    return xs


def _centre(xs: list[float], near: list[list[int]], apart: list[tuple[int, int, float]]) -> None:
    """Each goes as near to the middle of its neighbours as there is room."""
    lefts, rights = defaultdict(list), defaultdict(list)
    for a, b, need in apart:
        lefts[b].append((a, need))
        rights[a].append((b, need))
    for at in [*range(len(xs)), *reversed(range(len(xs)))] * 3:
        if own := [xs[each] for each in near[at]]:
            x = max([(min(own) + max(own)) / 2, *(xs[a] + need for a, need in lefts[at])])
            xs[at] = min([x, *(xs[b] - need for b, need in rights[at])])


def _straight(links: list[Link], decisions: set[str]) -> list[Link]:
    """The middle one of the shortest links at each node. Of a decision's two, the one with more still to come."""
    ahead: dict[Item, int] = defaultdict(int)
    for link in sorted(links, key=lambda link: -link.start.first):
        ahead[link.start] = max(ahead[link.start], ahead[link.end] + 1)

    def middle(own: list[Link], is_decision: bool) -> list[Link]:
        shortest = min(len(link.lane.layers) for link in own)
        row = sorted(
            (link for link in own if len(link.lane.layers) == shortest), key=lambda link: link.lane.x
        )
        both = row[(len(row) - 1) // 2 : len(row) // 2 + 1]
        if len(both) == 2 and is_decision and ahead[both[0].end] != ahead[both[1].end]:
            return [max(both, key=lambda link: ahead[link.end])]
        # In a chain of questions, the last one has a neighbour on one side, and no room to fork both ways.
        is_chained = any(link.end is own[0].start and link.start.key in decisions for link in links)
        if len(both) == 2 and is_decision and is_chained and not ahead[both[0].end]:
            return [max(both, key=own.index)]
        return both if len(both) == 1 else []

    leaving = [
        link
        for start in dict.fromkeys(link.start for link in links)
        for link in middle([link for link in links if link.start is start], start.key in decisions)
    ]
    ends = dict.fromkeys(link.end for link in leaving)
    return [link for end in ends for link in middle([link for link in leaving if link.end is end], False)]
