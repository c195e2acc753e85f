"""How large each box and label has to be for its text."""

from artifacts.documents.content.flow_layout.geometry import TYPE, Point
from artifacts.documents.content.flowcharts import Flowchart, Shape
from artifacts.documents.content.text_width import text_width, wrap

# Labels and the titles of groups, as a share of the boxes' type.
SMALL = 0.9
# East Asian fonts have taller lines.
_LINE, _TALL_LINE = 1.25, 1.45
# How much wider and taller each shape is than the room that Office gives its text.
_OUTSIDE = {
    Shape.DECISION: (2.0, 2.0),
    Shape.CIRCLE: (1.42, 1.42),
    Shape.HEXAGON: (1.67, 1.0),
    Shape.SLANTED: (1.67, 1.0),
    Shape.TRAPEZOID: (1.67, 1.0),
    Shape.SUBROUTINE: (1.34, 1.0),
    Shape.DATABASE: (1.0, 2.0),
    Shape.DOCUMENT: (1.0, 1.25),
}
PLAIN = (Shape.BOX, Shape.ROUNDED, Shape.STADIUM)
# Between the text of a plain box and its sides.
INSET = 5.0


def text_size(text: str, ems: float, size: float = TYPE) -> Point:
    """Wrapped at about `ems`, in lines of like length, with no word broken unless it is very long."""
    words = (word for word in text.split() if word.isascii())
    width = max(ems * size, min(max((text_width(word, size) for word in words), default=0), 20 * size)) + 0.1
    # A line that is only just too long is better left whole.
    lines = wrap(text, size, width * 1.15 if text_width(text, size) <= width * 1.15 else width)
    while width > 2 * size and "\n" not in text and len(lines) > 1:
        narrower = wrap(text, size, width := width - size / 2)
        if len(narrower) > len(lines) or any(
            line[-1:].isascii() and line[-1:] != " " for line in narrower[:-1]
        ):
            break
        lines = narrower
    longest = max(text_width(line.strip(), size) for line in lines)
    return longest * 1.04 + 2, len(lines) * size * (_LINE if text.isascii() else _TALL_LINE)


def label_size(text: str, ems: float) -> Point:
    width, height = text_size(text, ems, TYPE * SMALL)
    return (width + 4, height + 1) if text else (0, 0)


def node_sizes(chart: Flowchart, rank: dict[str, int], ems: float) -> dict[str, Point]:
    """Boxes of a kind are as wide as each other, and in a row as tall, unless that would take much more room."""
    sizes = {}
    for key, text, shape, _ in chart.nodes:
        wider, taller = _OUTSIDE.get(shape, (1, 1))
        width, height = text_size(text, ems if wider < 1.4 else max(ems * 0.62, 5.5))
        if shape in PLAIN:
            sizes[key] = (max(width + 2 * INSET + 8, 54), height + 13)
        elif shape is Shape.CIRCLE:
            sizes[key] = (max(width, height, 26) * wider,) * 2
        else:
            padding = 14 if wider < 1.4 else 0, 15 if taller == 1 else 10 if taller < 2 else 0
            sizes[key] = (
                max((width + padding[0]) * wider, 60),
                max((height + padding[1]) * taller, 21 * taller),
            )
    plain = [node for node in chart.nodes if node.shape in PLAIN]
    widest, is_across = max((sizes[node.key][0] for node in plain), default=0), chart.direction.is_across
    even = {}
    for key, _, shape, _ in plain:
        width, height = sizes[key]
        tallest = max(sizes[node.key][1] for node in plain if is_across or rank[node.key] == rank[key])
        even[key] = (
            width if is_across and widest > width * 1.5 else widest,
            height if shape is Shape.STADIUM or tallest > height * 2 else tallest,
        )
    decisions = [node.key for node in chart.nodes if node.shape is Shape.DECISION]
    for key in decisions:
        like = [sizes[other] for other in decisions if sizes[other][0] <= sizes[key][0] * 2]
        even[key] = max(width for width, _ in like), max(height for _, height in like)
    return sizes | even
