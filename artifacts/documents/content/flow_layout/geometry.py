"""A flowchart that has been laid out, in points from its top left corner."""

from collections.abc import Callable
from typing import NamedTuple

from artifacts.documents.content.flowcharts import Edge

# Everything is laid out for type of this size, and scaled at the end.
TYPE = 10.0

Point = tuple[float, float]
Move = Callable[[float, float], Point]


class Box(NamedTuple):
    """About its centre."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, points: list[Point]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2, max(xs) - min(xs), max(ys) - min(ys))

    @property
    def corners(self) -> list[Point]:
        return [(self.x + side * self.width / 2, self.y + side * self.height / 2) for side in (-1, 1)]

    def moved(self, move: Move) -> "Box":
        return Box.around([move(*corner) for corner in self.corners])

    def meets(self, other: "Box") -> bool:
        across, down = (self.width + other.width) / 2 - 0.01, (self.height + other.height) / 2 - 0.01
        return abs(self.x - other.x) < across and abs(self.y - other.y) < down


class Arrow(NamedTuple):
    """Two to six points, with a right angle at each bend."""

    edge: Edge
    points: list[Point]
    label: Box | None = None


class Drawing(NamedTuple):
    """`boxes` has the nodes and the frames of groups, by key. The chart's own title has the empty key."""

    boxes: dict[str, Box]
    titles: dict[str, Box]
    arrows: list[Arrow]
    size: float = TYPE

    @property
    def bounds(self) -> Box:
        boxes = [
            *self.boxes.values(),
            *self.titles.values(),
            *(each.label for each in self.arrows if each.label),
        ]
        bends = [point for arrow in self.arrows for point in arrow.points]
        return Box.around([corner for box in boxes for corner in box.corners] + bends)

    def moved(self, move: Move) -> "Drawing":
        arrows = [
            Arrow(edge, [move(*point) for point in points], label and label.moved(move))
            for edge, points, label in self.arrows
        ]
        boxes, titles = ({key: box.moved(move) for key, box in each.items()} for each in self[:2])
        return Drawing(boxes, titles, arrows, self.size)

    def shifted(self, right: float, down: float) -> "Drawing":
        return self.moved(lambda x, y: (x + right, y + down))
