"""Orders the shapes of a slide as the eye does. Files store them back to front, which says nothing."""

from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    def within(self, other: "Box") -> "Box":
        """The part that lies in the other, which has no `area` if there is none."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Box(left, top, min(self.right, other.right), min(self.bottom, other.bottom))

    def meets(self, other: "Box") -> bool:
        across = self.left <= other.right and other.left <= self.right
        return across and self.top <= other.bottom and other.top <= self.bottom


def in_reading_order(placed: list[tuple[Box, T]]) -> list[T]:
    """Bands from top to bottom, and the columns of each band from left to right."""
    bands = _split(placed, across=False)
    # Columns that run on through several bands, such as two headed lists, are read one after the other.
    merged: list[list[tuple[Box, T]]] = []
    for band in bands:
        count = len(_split(band, across=True))
        if merged and count > 1 and _continues(merged[-1], band, count):
            merged[-1] = merged[-1] + band
        else:
            merged.append(band)
    ordered = []
    for band in merged:
        for column in _split(band, across=True):
            ordered += [item for _, item in sorted(column, key=lambda entry: (entry[0].top, entry[0].left))]
    return ordered


def _continues(above: list[tuple[Box, T]], band: list[tuple[Box, T]], count: int) -> bool:
    """Only a single row of headings is continued: more rows than that are a grid, read row by row."""
    return len(above) == count == len(_split(above, across=True)) == len(
        _split(above + band, across=True)
    ) and (max(box.bottom - box.top for box, _ in band) > 1.5 * max(box.bottom - box.top for box, _ in above))


def _split(placed: list[tuple[Box, T]], *, across: bool) -> list[list[tuple[Box, T]]]:
    """Groups with clear space between them. Neighbours often overlap a little, so edges do not count."""

    def extent(entry: tuple[Box, T]) -> tuple[float, float]:
        box = entry[0]
        start, end = (box.left, box.right) if across else (box.top, box.bottom)
        margin = (end - start) / 20
        return start + margin, end - margin

    groups: list[list[tuple[Box, T]]] = []
    reach = 0.0
    for entry in sorted(placed, key=extent):
        start, end = extent(entry)
        if not groups or start > reach:
            groups.append([])
            reach = end
        groups[-1].append(entry)
        reach = max(reach, end)
    return groups
