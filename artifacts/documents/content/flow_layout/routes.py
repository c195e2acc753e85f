"""Spaces the layers, and leads each arrow through the gaps between them, on a track of its own."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from artifacts.documents.content.flow_layout.columns import PADDING, Columns
from artifacts.documents.content.flow_layout.geometry import Arrow, Box, Drawing, Point
from artifacts.documents.content.flow_layout.layers import Item, Link, layered
from artifacts.documents.content.flow_layout.sizes import label_size
from artifacts.documents.content.flowcharts import Direction, Flowchart, Shape

_TRACK = 8.0
# Between a box and the first bend, and between the last bend and a box, where the arrowhead is.
_LEAD, _APPROACH = 9.0, 13.0
# The sides of these lean in by a tenth of their width.
LEANING = (Shape.SLANTED, Shape.TRAPEZOID)


@dataclass(eq=False)
class _Jog:
    """A stretch across the gap below `layer`, which one node's arrows may share."""

    layer: int
    node: Item
    lane: Item
    is_leaving: bool
    link: Link
    track: int = 0

    @property
    def span(self) -> list[float]:
        return sorted((self.node.x, self.lane.x))

    @property
    def above(self) -> float:
        return self.node.x if self.is_leaving else self.lane.x

    @property
    def below(self) -> float:
        return self.lane.x if self.is_leaving else self.node.x


def routed(chart: Flowchart, sizes: dict[str, Point], ems: float) -> Drawing:
    router = _Router(chart, sizes, ems, centres_loops=True)
    drawing = router.drawing()
    if any(
        link.lane in router.centred and not _is_free(arrow, drawing)
        for link, arrow in zip(router.links, drawing.arrows, strict=True)
    ):
        drawing = _Router(chart, sizes, ems, centres_loops=False).drawing()
    flow = -1 if chart.direction in (Direction.UP, Direction.LEFT) else 1
    return drawing.moved(lambda x, y: (y * flow, x) if chart.direction.is_across else (x, y * flow))


def _is_free(arrow: Arrow, drawing: Drawing) -> bool:
    """Whether its label lies on one stretch of it, and on no other arrow or label."""
    label, others = arrow.label, [other for other in drawing.arrows if other is not arrow]
    taken = [Box.around(list(pair)) for other in others for pair in pairwise(other.points)]
    taken += [other.label for other in others if other.label] + list(drawing.titles.values())
    return not label or (
        label.height + _APPROACH < Box.around(arrow.points).height and not any(map(label.meets, taken))
    )


class _Router:
    def __init__(self, chart: Flowchart, sizes: dict[str, Point], ems: float, centres_loops: bool) -> None:
        self.chart, self.is_across = chart, chart.direction.is_across
        self.shapes = {node.key: node.shape for node in chart.nodes}
        self.root, self.links = layered(chart)
        self.items = list(self.root.leaves())
        self.sizes = {item: self._turned(sizes[item.key]) for item in self.items if item.key}
        self.labels = {
            link.lane: (link.label_layer, self._turned(label_size(link.edge.text, ems)))
            for link in self.links
        }
        # A label in the middle of its loop needs no gap between two layers widened for it.
        self.centred = {
            link.lane
            for link in self.links
            if centres_loops and link.is_back and link.edge.text and link.start is not link.end
        }
        self.titles = {group.key: label_size(group.text, ems + 4) for group in chart.groups}
        margins = {
            key: (PADDING + height, PADDING, 0.0) if self.is_across else (PADDING, PADDING, width + PADDING)
            for key, (width, height) in self.titles.items()
        }
        self.columns = Columns(self.root, self._width, margins)
        decisions = [item for item in self.sizes if self.shapes[item.key] is Shape.DECISION]
        self.columns.place(self.links, {item.key: self.sizes[item][0] / 2 + _APPROACH for item in decisions})
        self.sides: dict[tuple[Item, bool], bool] = {}
        self.jogs: dict[tuple[Link, bool], _Jog] = {}
        self.beside: set[tuple[Link, bool]] = set()
        self.middles: dict[int, float] = {}
        self.tracks: dict[int, float] = {}
        self.frames: dict[str, list[float]] = defaultdict(list)

    def _turned(self, size: Point) -> Point:
        return (size[1], size[0]) if self.is_across else size

    def _size(self, item: Item, layer: int) -> Point:
        own, size = self.labels.get(item, (layer, self.sizes.get(item, (0, 0))))
        return size if own == layer and item not in self.centred else (0, 0)

    def _width(self, item: Item, layer: int) -> float:
        return (self.labels[item][1] if item in self.centred else self._size(item, layer))[0]

    def drawing(self) -> Drawing:
        for link in sorted(self.links, key=lambda link: not link.is_back):
            self._choose_ports(link)
        self._space()
        boxes = {item.key: Box(item.x, self.middles[item.first], *size) for item, size in self.sizes.items()}
        for key, (left, right) in self.columns.walls.items():
            boxes[key] = Box.around(list(zip((left.x, right.x), self.frames[key], strict=True)))
        arrows = [self._arrow(link, boxes) for link in self.links]
        for at, (link, arrow) in enumerate(zip(self.links, arrows, strict=True)):
            # An answer that leaves by a corner has its label halfway along, not up against its arrowhead.
            if arrow.label and len(arrow.points) == 3 and len(link.lane.layers) == 1 and not link.is_back:
                label = arrow.label._replace(y=(arrow.points[1][1] + arrow.points[2][1]) / 2)
                arrows[at] = arrow._replace(label=label)
                if not _is_free(arrows[at], Drawing({}, {}, arrows)) or any(map(label.meets, boxes.values())):
                    arrows[at] = arrow
        titles = {key: self._title(boxes[key], size, arrows) for key, size in self.titles.items() if size[0]}
        return Drawing(boxes, titles, arrows)

    def _choose_ports(self, link: Link) -> None:
        for node, key, is_leaving in ((link.start, link.edge.start, True), (link.end, link.edge.end, False)):
            side = (node, link.lane.x > node.x)
            # A long way round is easier to follow if it comes in at the side.
            turns = link.is_back or len(link.lane.layers) > 1 or (is_leaving and self._branches(node))
            if (
                turns
                and key == node.key
                and self.sides.get(side, is_leaving) == is_leaving
                and self._is_clear(link, node, is_leaving)
            ):
                self.sides[side] = is_leaving
                self.beside.add((link, is_leaving))
            elif abs(node.x - link.lane.x) > 0.01:
                self.jogs[link, is_leaving] = _Jog(
                    node.first - (not is_leaving), node, link.lane, is_leaving, link
                )

    def _branches(self, node: Item) -> bool:
        """Whether it is a decision whose answers can each leave by a corner."""
        offsets = [
            abs(link.lane.x - node.x) for link in self.links if link.start is node and not link.is_back
        ]
        is_wide = all(each < 0.01 or each >= self.sizes[node][0] / 2 + _LEAD for each in offsets)
        return self.shapes[node.key] is Shape.DECISION and is_wide and len(offsets) <= 3

    def _is_clear(self, link: Link, node: Item, is_leaving: bool) -> bool:
        """Whether the arrow can run straight between the side of the node and its lane."""
        if abs(link.lane.x - node.x) < self.sizes[node][0] / 2 + _LEAD or (
            link.start is link.end and link.edge.text and is_leaving
        ):
            return False
        low, high = sorted((node.x, link.lane.x))
        shared = {other.lane for other in self.links if (other.start if is_leaving else other.end) is node}
        for item in self.items:
            reach = self._size(item, node.first)[0] / 2 + 4
            is_in_way = node.first in item.layers and low - reach < item.x < high + reach
            if is_in_way and item is not node and (item not in shared or reach > 4):
                return False
        # Two that turn into one layer from opposite sides must not meet.
        for other, leaves in self.beside:
            end = other.start if leaves else other.end
            ends = sorted((end.x, other.lane.x))
            if end.first == node.first and end is not node and ends[0] < high + 4 and low < ends[1] + 4:
                return False
        return True

    def _lay_tracks(self, layer: int) -> int:
        """How many the gap below this layer needs."""
        buses: dict[object, list[_Jog]] = defaultdict(list)
        for jog in self.jogs.values():
            if jog.layer == layer:
                buses[jog.node, jog.link.is_back, jog.link.edge.stroke].append(jog)

        def cost(upper: list[_Jog], lower: list[_Jog]) -> int:
            """The crossings if one lies above the other. To run along another's line is far worse."""
            return sum(
                (b.span[0] < a.below < b.span[1])
                + (a.span[0] < b.above < a.span[1])
                + 9 * (abs(a.below - b.above) < 3)
                for a in upper
                for b in lower
            )

        waiting, laid = list(buses.values()), list[_Jog]()
        while waiting:
            bus = min(
                waiting, key=lambda one: sum(max(cost(one, other) - cost(other, one), 0) for other in waiting)
            )
            waiting.remove(bus)
            low, high = min(jog.span[0] for jog in bus), max(jog.span[1] for jog in bus)
            track = max(
                (jog.track + 1 for jog in laid if jog.span[0] < high + 6 and low < jog.span[1] + 6), default=0
            )
            for jog in bus:
                jog.track = track
            laid += bus
        return max((jog.track + 1 for jog in laid), default=0)

    def _space(self) -> None:
        y, last = 0.0, self.root.last
        for layer in range(-1, last + 1):
            y = self._edges(layer, y, 0)
            depth = max(
                (self._size(item, layer)[1] for item in self.items if layer in item.layers), default=0
            )
            if self.is_across:
                own = [
                    key for key, (wall, _) in self.columns.walls.items() if wall.first == wall.last == layer
                ]
                depth = max([depth, *(self.titles[key][0] - PADDING for key in own)])
            self.middles[layer] = y + depth / 2
            y = self._edges(layer, y + depth, 1)
            count = self._lay_tracks(layer)
            before, after = (_LEAD, 5 * bool(count)) if layer % 2 == 0 else (5 * bool(count), _APPROACH)
            self.tracks[layer] = y + before
            y += before + max(count - 1, 0) * _TRACK + after

    def _edges(self, layer: int, y: float, end: int) -> float:
        """Makes room for the frames that begin, or end, at this layer."""
        own = [key for key, (wall, _) in self.columns.walls.items() if (wall.first, wall.last)[end] == layer]
        is_titled = not self.is_across and end == (self.chart.direction is Direction.UP)
        depths = {key: sum(outer in own for outer in self.chart.around(key)) for key in own}
        for depth in sorted(set(depths.values()), reverse=bool(end)):
            keys = [key for key in own if depths[key] == depth]
            room = PADDING + is_titled * max(self.titles[key][1] for key in keys)
            for key in keys:
                self.frames[key].append(y + room * end)
            y += room
        return y

    def _arrow(self, link: Link, boxes: dict[str, Box]) -> Arrow:
        halves = []
        for node, key, is_leaving in ((link.start, link.edge.start, True), (link.end, link.edge.end, False)):
            box, lean = boxes[key], 0.8 if self.shapes.get(key) in LEANING else 1
            if (link, is_leaving) in self.beside:
                reach = box.width / 2 * (1 if self.is_across else lean)
                halves.append(
                    [(box.x + (reach if link.lane.x > box.x else -reach), box.y), (link.lane.x, box.y)]
                )
                continue
            reach = box.height / 2 * (lean if self.is_across else 1)
            halves.append([(node.x, box.y + (reach if is_leaving else -reach))])
            if jog := self.jogs.get((link, is_leaving)):
                y = self.tracks[jog.layer] + jog.track * _TRACK
                halves[-1] += [(node.x, y), (link.lane.x, y)]
        layer, size = self.labels[link.lane]
        y = (halves[0][-1][1] + halves[1][-1][1]) / 2 if link.lane in self.centred else self.middles[layer]
        label = Box(link.lane.x, y, *size) if link.edge.text else None
        return Arrow(link.edge, halves[0] + halves[1][::-1], label)

    def _title(self, frame: Box, size: Point, arrows: list[Arrow]) -> Box:
        """At the top, as far left as it is clear of arrows."""
        (left, top), (right, bottom) = frame.corners
        width, height = size
        if self.is_across:
            y = bottom - width / 2 - 4 if self.chart.direction is Direction.LEFT else top + width / 2 + 4
            return Box(left + height / 2 + 4, y, height, width)
        y = bottom - height / 2 - 4 if self.chart.direction is Direction.UP else top + height / 2 + 4
        lines = [Box.around(list(pair)) for arrow in arrows for pair in pairwise(arrow.points)]
        places = [Box(left + x + width / 2, y, *size) for x in range(4, max(int(right - left - width), 5), 2)]
        return next((box for box in places if not any(map(box.meets, lines))), places[0])
