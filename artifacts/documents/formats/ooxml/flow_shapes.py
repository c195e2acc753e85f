"""The shapes and connectors of a flowchart, in the DrawingML that Word and PowerPoint share."""

from collections.abc import Iterator
from itertools import count
from math import copysign
from typing import NamedTuple

from artifacts.documents.content.flow_layout.geometry import TYPE, Arrow, Box, Drawing, Point
from artifacts.documents.content.flow_layout.sizes import INSET, PLAIN, SMALL
from artifacts.documents.content.flowcharts import Flowchart, Node, Shape, Stroke
from artifacts.documents.content.theme import Manner, Theme
from artifacts.documents.formats.ooxml.markup import emu
from artifacts.documents.formats.ooxml.paint import Paint, Palette

# Each one's preset, with the numbers of its connection sites at the top, left, bottom and right.
_SIDES = (0, 1, 2, 3)
_PRESETS = {
    Shape.CIRCLE: ("ellipse", (0, 2, 4, 6)),
    Shape.DECISION: ("flowChartDecision", _SIDES),
    Shape.HEXAGON: ("flowChartPreparation", _SIDES),
    Shape.SUBROUTINE: ("flowChartPredefinedProcess", _SIDES),
    Shape.DATABASE: ("flowChartMagneticDisk", (1, 2, 3, 4)),
    Shape.SLANTED: ("flowChartInputOutput", (1, 2, 4, 5)),
    Shape.TRAPEZOID: ("flowChartManualOperation", _SIDES),
    Shape.DOCUMENT: ("flowChartDocument", _SIDES),
}
_ENDS = {">": "triangle", "o": "oval", "x": "diamond"}
_NONE = "<a:noFill/>"


class Figure(NamedTuple):
    """`properties` are the children of its `spPr`. A connector has `glue`, which may be empty, and no text."""

    id: int
    name: str
    properties: str
    text: str = ""
    ink: Paint = Paint("tx1", "000000")
    size: float = TYPE
    inset: float = 0
    is_bold: bool = False
    glue: str | None = None

    @property
    def body(self) -> str:
        """The attributes of its `bodyPr`."""
        return (
            f'wrap="square" lIns="{emu(self.inset)}" tIns="0" rIns="{emu(self.inset)}" bIns="0" anchor="ctr"'
        )


def figures(chart: Flowchart, drawing: Drawing, palette: Palette, first_id: int) -> Iterator[Figure]:
    """From the back to the front."""
    theme, scale, ids = palette.theme, drawing.size / TYPE, count(first_id)
    small = int(drawing.size * SMALL * 2) / 2 or 0.5
    quiet = palette.faint(palette.ink, 0.35).against(theme.paper, 3)
    frame = palette.faint(palette.ink, 0.75)
    for group in chart.groups:
        outline = _outline(drawing.boxes[group.key], "rect") + _NONE + _line(frame, 0.75)
        yield Figure(next(ids), f"Frame {group.text}", outline)
    nodes = {node.key: (next(ids), node) for node in chart.nodes}
    for number, node in nodes.values():
        fill, line = _looks(node, palette)
        properties = (
            _node_outline(node, drawing.boxes[node.key], theme, scale) + fill.fill + _line(line, 0.75 * scale)
        )
        inset = INSET * scale * (node.shape in PLAIN and node.shape is not Shape.STADIUM)
        yield Figure(
            number,
            node.text,
            properties,
            node.text,
            palette.on(fill) if fill.opacity == 1 else palette.ink,
            drawing.size,
            inset,
        )
    arrows = [arrow for arrow in drawing.arrows if arrow.edge.stroke is not Stroke.INVISIBLE]
    for arrow in arrows:
        glue = ""
        for tag, key, (point, towards) in (
            ("stCxn", arrow.edge.start, arrow.points[:2]),
            ("endCxn", arrow.edge.end, arrow.points[:-3:-1]),
        ):
            if key in nodes:
                number, node = nodes[key]
                site = _PRESETS.get(node.shape, ("", _SIDES))[1][_side(point, towards)]
                glue += f'<a:{tag} id="{number}" idx="{site}"/>'
        yield Figure(next(ids), "Arrow", _connector(arrow.points) + _stroke(arrow, quiet, scale), glue=glue)
    words = palette.ink
    titles = {group.key: group.text for group in chart.groups} | {"": chart.title}
    labels = [(arrow.edge.text, arrow.label, small, False) for arrow in drawing.arrows if arrow.label]
    labels += [
        (titles[key], box, small if key else drawing.size, True) for key, box in drawing.titles.items()
    ]
    for text, box, size, is_title in labels:
        properties = _outline(box, "rect") + palette.paper.fill + _line(None, 0)
        yield Figure(next(ids), f"Label {text}", properties, text, words, size, is_bold=is_title)


def _looks(node: Node, palette: Palette) -> tuple[Paint, Paint | None]:
    """Its fill and outline."""
    manner, paper = palette.theme.manner, palette.theme.paper
    accent = palette.accent(node.shape is Shape.DECISION and manner is not Manner.MINIMAL)
    line = accent.against(paper, 2)
    if node.shape in (Shape.STADIUM, Shape.CIRCLE):
        return (palette.paper, line) if manner is Manner.MINIMAL else (palette.for_text(accent), line)
    # Tints are veils: made lighter instead, a deep green would turn to mint.
    if manner is Manner.MINIMAL:
        grey = palette.faint(palette.ink, 0.55)
        return (
            (accent._replace(opacity=0.07), line) if node.shape is Shape.DECISION else (palette.paper, grey)
        )
    if manner is Manner.CLASSIC:
        return palette.faint(palette.accent(1), 0.88), line
    return accent._replace(opacity=0.13), line


def _line(paint: Paint | None, width: float, more: str = "") -> str:
    return f'<a:ln w="{emu(width)}">{paint.fill}{more}</a:ln>' if paint else f"<a:ln>{_NONE}</a:ln>"


def _stroke(arrow: Arrow, paint: Paint, scale: float) -> str:
    edge = arrow.edge
    more = '<a:prstDash val="dash"/>' * (edge.stroke is Stroke.DOTTED) + '<a:miter lim="800000"/>'
    head = "lg" if scale > 1.2 and edge.stroke is not Stroke.THICK else "med"
    # DrawingML calls the start of a line its head.
    for tag, end in (("headEnd", edge.tail), ("tailEnd", edge.head)):
        more += end and f'<a:{tag} type="{_ENDS[end]}" w="{head}" len="{head}"/>'
    return _line(paint, (2 if edge.stroke is Stroke.THICK else 1) * min(scale, 1.5), more)


def _outline(box: Box, preset: str, adjustments: dict[str, float] | None = None, turn: str = "") -> str:
    (left, top), _ = box.corners
    guides = "".join(
        f'<a:gd name="{name}" fmla="val {round(share * 100000)}"/>'
        for name, share in (adjustments or {}).items()
    )
    return (
        f'<a:xfrm{turn}><a:off x="{emu(left)}" y="{emu(top)}"/><a:ext cx="{emu(box.width)}" cy="{emu(box.height)}"/>'
        f'</a:xfrm><a:prstGeom prst="{preset}"><a:avLst>{guides}</a:avLst></a:prstGeom>'
    )


def _node_outline(node: Node, box: Box, theme: Theme, scale: float) -> str:
    if node.shape in _PRESETS:
        return _outline(box, _PRESETS[node.shape][0])
    if node.shape is Shape.BOX and theme.manner is not Manner.MODERN:
        return _outline(box, "rect")
    radius = {Shape.BOX: 2.5, Shape.ROUNDED: 7}.get(node.shape, 20) * scale
    return _outline(box, "roundRect", {"adj": min(radius / min(box.width, box.height), 0.5)})


def _side(point: Point, towards: Point) -> int:
    right, down = towards[0] - point[0], towards[1] - point[1]
    return (2 if down > 0 else 0) if abs(down) > abs(right) else 3 if right > 0 else 1


def _connector(points: list[Point]) -> str:
    """A preset one sets out level and runs down to the right: it is turned and flipped to go any other way."""
    (x, y), (end_x, end_y) = points[0], points[-1]
    is_turned = len(points) > 2 and _side(*points[:2]) % 2 == 0
    own = [(b - y, x - a) if is_turned else (a - x, b - y) for a, b in points]
    # Its bends are given as shares of its size, so it must have one.
    size = [copysign(max(abs(each), len(points) > 2), each) for each in own[-1]]
    bends = {f"adj{index + 1}": point[index % 2] / size[index % 2] for index, point in enumerate(own[1:-2])}
    turn = ' rot="5400000"' * is_turned + ' flipH="1"' * (size[0] < 0) + ' flipV="1"' * (size[1] < 0)
    preset = f"bentConnector{len(points) - 1}" if len(points) > 2 else "straightConnector1"
    return _outline(Box((x + end_x) / 2, (y + end_y) / 2, *map(abs, size)), preset, bends, turn)
