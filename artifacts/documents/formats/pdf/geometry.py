"""Boxes on a PDF page, in points. Heights are measured upwards."""

from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

Matrix = tuple[float, float, float, float, float, float]
IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)

_SQUARES_ACROSS = 24


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, points: Iterable[tuple[float, float]]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top

    def contains(self, other: "Box") -> bool:
        return self.holds(other.left, other.bottom) and self.holds(other.right, other.top)

    def meets(self, other: "Box") -> bool:
        return (
            self.left <= other.right
            and other.left <= self.right
            and self.bottom <= other.top
            and other.bottom <= self.top
        )

    def within(self, other: "Box") -> "Box":
        """What the two have in common. Where that is nothing, its width or height is negative."""
        return Box(
            max(self.left, other.left),
            max(self.bottom, other.bottom),
            min(self.right, other.right),
            min(self.top, other.top),
        )

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.bottom - margin, self.right + margin, self.top + margin)

    def turned(self, turns: int) -> "Box":
        """Where it is once the page has been given so many quarter turns clockwise."""
        left, bottom, right, top = self
        for _ in range(turns % 4):
            left, bottom, right, top = bottom, -right, top, -left
        return Box(left, bottom, right, top)

    def moved(self, matrix: Matrix) -> "Box":
        if matrix is IDENTITY:
            return self
        return Box.around(
            moved(x, y, matrix) for x in (self.left, self.right) for y in (self.bottom, self.top)
        )


def extent(boxes: Iterable[Box]) -> Box:
    return Box.around(corner for box in boxes for corner in (box[:2], box[2:]))


def moved(x: float, y: float, matrix: Matrix) -> tuple[float, float]:
    a, b, c, d, e, f = matrix
    return a * x + c * y + e, b * x + d * y + f


def then(first: Matrix, second: Matrix) -> Matrix:
    a, b, c, d, e, f = first
    linear = (*second[:4], 0, 0)
    return (*moved(a, b, linear), *moved(c, d, linear), *moved(e, f, second))


class BoxIndex(Generic[T]):
    """Finds what lies near a box without going through all that is on the page."""

    def __init__(self, page: Box) -> None:
        self._page = page
        self._side = max(page.width, page.height, 1) / _SQUARES_ACROSS
        self._squares: dict[tuple[int, int], list[T]] = {}

    def add(self, box: Box, item: T) -> None:
        for square in self._under(box):
            self._squares.setdefault(square, []).append(item)

    def near(self, box: Box) -> Iterator[T]:
        """The last added first. An item may come more than once."""
        for square in self._under(box):
            yield from reversed(self._squares.get(square, ()))

    def _under(self, box: Box) -> Iterator[tuple[int, int]]:
        left, bottom, right, top = (int(edge // self._side) for edge in box.within(self._page))
        return ((x, y) for x in range(left, right + 1) for y in range(bottom, top + 1))
