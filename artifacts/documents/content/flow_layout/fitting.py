"""Finds the arrangement of a flowchart that keeps its type largest in the room that there is."""

from collections.abc import Iterator
from math import ceil

from artifacts.documents.content.flow_layout.geometry import TYPE, Arrow, Box, Drawing, Point
from artifacts.documents.content.flow_layout.layers import ranks
from artifacts.documents.content.flow_layout.routes import LEANING, routed
from artifacts.documents.content.flow_layout.sizes import label_size, node_sizes, text_size
from artifacts.documents.content.flowcharts import Direction, Edge, Flowchart

# Widths at which text is wrapped, each with how much of its type size it is worth.
_WRAPS = ((13, 1.0), (8, 0.97), (22, 0.94), (5, 0.9))
# What the author did not ask for has to make the type this much larger.
_FOLDED, _TURNED = 0.86, 0.76
_LEGIBLE = 0.78
_ROW_GAP = 26.0


def lay_out(chart: Flowchart, width: float, height: float, size: float) -> Drawing:
    """With type of at most `size`. A long row is folded, and a chart that is still too long is turned."""
    best, best_worth, rank = None, 0.0, ranks(chart)
    for worth, arranged, ems, rows in sorted(_arrangements(chart), key=lambda each: -each[0]):
        if best_worth >= worth:
            break
        if drawing := _folded(arranged, rank, ems, rows):
            drawing = _titled(drawing, chart.title)
            fit = min(size, TYPE * width / drawing.bounds.width, TYPE * height / drawing.bounds.height)
            # A little smaller hardly matters, but type that is hard to read outweighs any wish.
            worth *= (fit / size) ** 0.7 * min(fit / size / _LEGIBLE, 1) ** 1.5
            if worth > best_worth:
                best, best_worth = drawing._replace(size=fit), worth
    assert best is not None
    size = max(int(best.size * 2) / 2, min(best.size, 1))
    (left, top), _ = best.bounds.corners
    return best.moved(lambda x, y: ((x - left) * size / TYPE, (y - top) * size / TYPE))._replace(size=size)


def _arrangements(chart: Flowchart) -> Iterator[tuple[float, Flowchart, int, int]]:
    turned = chart._replace(direction=Direction.DOWN if chart.direction.is_across else Direction.RIGHT)
    for arranged, liking in ((chart, 1.0), (turned, _TURNED)):
        for ems, worth in _WRAPS:
            for rows in range(1, 6) if arranged.direction.is_across else (1,):
                yield liking * worth * (1 if rows == 1 else _FOLDED * 0.92 ** (rows - 2)), arranged, ems, rows


def _titled(drawing: Drawing, title: str) -> Drawing:
    if not title:
        return drawing
    bounds = drawing.bounds
    width, height = text_size(title, max(bounds.width / TYPE, 20), TYPE * 1.08)
    box = Box(bounds.x, bounds.corners[0][1] - height / 2 - 10, max(width, bounds.width), height)
    return drawing._replace(titles=drawing.titles | {"": box})


def _cuts(chart: Flowchart, rank: dict[str, int], rows: int) -> dict[int, Edge]:
    """The ranks at which new rows begin, each with the one arrow that leads there, where nothing else does."""
    spans = [
        (min(own), max(own), edge)
        for keys, edge in [
            *((edge[:2], edge) for edge in chart.edges),
            *(([g.key], None) for g in chart.groups),
        ]
        if (own := [rank[member] for key in keys for member in chart.members(key)])
    ]
    count, possible = max(rank.values()) + 1, {}
    for at in range(2, count):
        match [edge for low, high, edge in spans if low < at <= high]:
            case [Edge(start, end) as edge] if (rank.get(start), rank.get(end)) == (at - 1, at):
                possible[at] = edge
    wanted = range(ceil(count / rows), count, ceil(count / rows)) if possible else ()
    return {
        at: possible[at]
        for at in sorted({min(possible, key=lambda at: (abs(at - each), -at)) for each in wanted})
    }


def _folded(chart: Flowchart, rank: dict[str, int], ems: int, rows: int) -> Drawing | None:
    """Each row runs back under the one before."""
    if rows == 1:
        return routed(chart, node_sizes(chart, rank, ems), ems)
    if len(cuts := _cuts(chart, rank, rows)) != rows - 1:
        return None
    sizes, whole, direction = node_sizes(chart, rank, ems), None, chart.direction
    for low, high in zip([0, *cuts], [*cuts, len(rank)], strict=True):
        nodes = tuple(node for node in chart.nodes if low <= rank[node.key] < high)
        groups = tuple(group for group in chart.groups if low <= rank[chart.members(group.key)[0]] < high)
        keys = {each.key for kind in (nodes, groups) for each in kind}
        edges = tuple(edge for edge in chart.edges if {edge.start, edge.end} <= keys)
        row = routed(Flowchart(nodes, edges, direction, groups), sizes, ems)
        side = 1 if direction is Direction.LEFT else -1
        whole = (
            row
            if whole is None
            else _joined(chart, whole, row, cuts[low], label_size(cuts[low].text, ems), side)
        )
        direction = Direction.LEFT if direction is Direction.RIGHT else Direction.RIGHT
    return whole


def _joined(chart: Flowchart, upper: Drawing, lower: Drawing, edge: Edge, label: Point, side: int) -> Drawing:
    """Straight down if nothing is in the way, and else round the `side` at which the upper row ends."""
    start, floor = upper.boxes[edge.start], upper.bounds.corners[1][1]
    gap = _ROW_GAP + label[1]
    lower = lower.shifted(start.x - lower.boxes[edge.end].x, floor + gap - lower.bounds.corners[0][1])
    end = lower.boxes[edge.end]
    both = Drawing(upper.boxes | lower.boxes, upper.titles | lower.titles, upper.arrows + lower.arrows)
    points = [(start.x, start.corners[1][1]), (end.x, end.corners[0][1])]
    way = Box.around(points)._replace(width=8)
    way = way._replace(height=way.height + 0.1)
    others = [both.boxes[node.key] for node in chart.nodes if node.key in both.boxes.keys() - edge[:2]]
    others += [Box(*point, 0, 0) for arrow in both.arrows for point in arrow.points]
    others += [Box.around(arrow.points) for arrow in both.arrows] + list(both.titles.values())
    if any(map(way.meets, others)):
        x = both.bounds.x + side * (both.bounds.width / 2 + 16)
        leaning = {node.key for node in chart.nodes if node.shape in LEANING}
        first, last = (
            (box.x + side * box.width * (0.4 if key in leaning else 0.5), box.y)
            for key, box in ((edge.start, start), (edge.end, end))
        )
        points = [first, (x, start.y), (x, end.y), last]
    box = Box(points[1][0], floor + gap / 2 - 2, *label) if edge.text else None
    return both._replace(arrows=[*both.arrows, Arrow(edge, points, box)])
