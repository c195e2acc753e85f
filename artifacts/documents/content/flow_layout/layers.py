"""Puts nodes in layers, and orders each layer so that few arrows cross.

The flow runs down here. Nodes stand in even layers and labels in odd ones. An arrow that passes a layer has one
straight lane for its whole length, so it needs at most the four bends that a connector in Office can have.
"""

from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from functools import lru_cache
from graphlib import TopologicalSorter
from itertools import product, takewhile

from artifacts.documents.content.flowcharts import Direction, Edge, Flowchart, Shape


@dataclass(eq=False)
class Item:
    """A node, a lane (which has no key), or a group with the items `inside` it. `x` is its order, then its place."""

    key: str
    first: int
    last: int
    inside: list["Item"] = field(default_factory=list)
    x: float = 0

    @property
    def layers(self) -> range:
        return range(self.first, self.last + 1)

    def leaves(self) -> Iterator["Item"]:
        if not self.inside:
            yield self
        for item in self.inside:
            yield from item.leaves()


@dataclass(eq=False)
class Link:
    """An edge between two nodes. Where the edge names a group, one of its nodes stands for it."""

    edge: Edge
    start: Item
    end: Item
    lane: Item

    @property
    def is_back(self) -> bool:
        return self.end.first <= self.start.first

    @property
    def label_layer(self) -> int:
        return self.start.first + (0 if self.start is self.end else -1 if self.is_back else 1)


def ranks(chart: Flowchart) -> dict[str, int]:
    """An edge that would close a loop, taken in the order written, points back."""
    after: dict[str, set[str]] = {node.key: set() for node in chart.nodes}
    reach = {key: {key} for key in after}
    for edge in chart.edges:
        pairs = list(product(chart.members(edge.start), chart.members(edge.end)))
        for start, end in [] if any(start in reach[end] for start, end in pairs) else pairs:
            after[start].add(end)
            for reached in reach.values():
                if start in reached:
                    reached |= reach[end]
    order = list(TopologicalSorter({key: sorted(ends) for key, ends in after.items()}).static_order())
    rank = dict.fromkeys(after, 0)
    for key in reversed(order):
        for end in after[key]:
            rank[end] = max(rank[end], rank[key] + 1)
    # What only feeds a late step stands just before it.
    for key in order:
        if len(after[key]) > sum(key in ends for ends in after.values()):
            rank[key] = min(rank[end] for end in after[key]) - 1
    used = sorted(set(rank.values()))
    return {key: used.index(value) for key, value in rank.items()}


def layered(chart: Flowchart) -> tuple[Item, list[Link]]:
    """Everything as one group, in order, and the links."""
    # The order is the same however the chart is then turned and wrapped.
    return deepcopy(_layered(chart._replace(direction=Direction.DOWN, title="")))


@lru_cache(maxsize=16)
def _layered(chart: Flowchart) -> tuple[Item, list[Link]]:
    nodes = {key: Item(key, rank * 2, rank * 2) for key, rank in ranks(chart).items()}
    groups = {"": Item("", 0, max(node.last for node in nodes.values()))}
    for group in chart.groups:
        layers = [nodes[key].first for key in chart.members(group.key)]
        groups[group.key] = Item(group.key, min(layers), max(layers))
    links = []
    for edge in chart.edges:
        starts, ends = ([nodes[key] for key in chart.members(each)] for each in edge[:2])
        starts = [each for each in starts if each.first == max(other.first for other in starts)]
        ends = [each for each in ends if each.first == min(other.first for other in ends)]
        start, end = starts[(len(starts) - 1) // 2], ends[(len(ends) - 1) // 2]
        span = (start.first + 1, end.first - 1) if start.first < end.first else (end.first, start.first)
        links.append(Link(edge, start, end, Item("", *span)))

    def put(item: Item, around: list[str]) -> None:
        for outer, inner in zip(["", *around], [*(groups[key] for key in around), item], strict=True):
            if inner not in groups[outer].inside:
                groups[outer].inside.append(inner)

    def put_lane(link: Link) -> None:
        pairs = zip(chart.around(link.start.key), chart.around(link.end.key), strict=False)
        put(link.lane, [key for key, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)])

    seen = set()

    def visit(node: Item) -> None:
        if node not in seen:
            seen.add(node)
            put(node, chart.around(node.key))
            for link in links:
                if link.start is node and not link.is_back:
                    put_lane(link)
                    visit(link.end)

    for node in nodes.values():
        visit(node)
    for link in sorted((link for link in links if link.is_back), key=lambda link: len(link.lane.layers)):
        put_lane(link)
    _untangle(groups, links)
    decisions = [nodes[node.key] for node in chart.nodes if node.shape is Shape.DECISION and not chart.groups]
    for decision in sorted(decisions, key=lambda item: item.first):
        _turn_aside(groups[""], links, decision)
    return groups[""], links


def _turn_aside(root: Item, links: list[Link], node: Item) -> None:
    """An answer that ends the flow goes to the side on which nothing stands beside its decision."""
    own = [link for link in links if link.start is node]
    last = [link for link in own if sum(link.end in (other.start, other.end) for other in links) == 1]
    row = [item for item in root.inside if node.first in item.layers]
    if len(own) != 2 or not last or len(row) == 1 or node not in (row[0], row[-1]):
        return
    moved = [last[0].lane, last[0].end]
    rest = [item for item in root.inside if item not in moved]
    root.inside = moved + rest if node is row[0] else rest + moved
    for index, item in enumerate(root.inside):
        item.x = index


def _untangle(groups: dict[str, Item], links: list[Link]) -> None:
    """Sifting: each item in turn is tried at every place among its siblings, and left at the best."""
    leaves = list(groups[""].leaves())
    gaps: dict[int, list[tuple[Item, Item]]] = defaultdict(list)
    turns = []
    for link in links:
        for layer in link.lane.layers[:-1]:
            gaps[layer].append((link.lane, link.lane))
        if link.is_back:
            turns += [(link.start, link.lane), (link.end, link.lane)]
        else:
            gaps[link.start.first].append((link.start, link.lane))
            gaps[link.lane.last].append((link.lane, link.end))
    # Each is a crossing when its two pairs are in opposite orders. A loop crosses what stands in its way.
    risks = {
        (a, c, b, d) for gap in gaps.values() for (a, b), (c, d) in product(gap, gap) if a != c and b != d
    }
    for (node, lane), other in product(turns, leaves):
        if node.first in other.layers and other not in (node, lane) and (node, other) not in turns:
            risks |= {(node, other, lane, other), (other, node, other, lane)}
    by_pair = defaultdict(list)
    for a, c, b, d in risks:
        by_pair[a, c].append((b, d))
        by_pair[b, d].append((a, c))

    def swap(row: list[Item], at: int) -> int:
        """Exchanges two neighbours, and says how many more crossings there are."""
        left, right = list(row[at].leaves()), list(row[at + 1].leaves())
        others = [pair for key in product(left, right) for pair in by_pair.get(key, ())]
        before = [b.x > d.x for b, d in others]
        for moved, step in ((left, len(right)), (right, -len(left))):
            for leaf in moved:
                leaf.x += step
        row[at : at + 2] = row[at + 1], row[at]
        return sum((b.x < d.x) - was for (b, d), was in zip(others, before, strict=True))

    for index, leaf in enumerate(leaves):
        leaf.x = index
    for _ in range(4):
        gained = 0
        for row, item in [(group.inside, item) for group in groups.values() for item in group.inside]:
            start = row.index(item)
            costs = [sum(swap(row, at) for at in reversed(range(start)))]
            for at in range(len(row) - 1):
                costs.append(costs[-1] + swap(row, at))
            best = min(range(len(row)), key=lambda at: (costs[at], abs(at - start)))
            for at in reversed(range(best, len(row) - 1)):
                swap(row, at)
            gained -= costs[best]
        if not gained:
            break
