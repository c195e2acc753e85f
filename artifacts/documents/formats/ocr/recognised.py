"""What OCR finds on a page. Places are pixels from the top left of the page once it is upright and level."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from PIL import Image

Point = tuple[float, float]
# Top left, top right, bottom right and bottom left, as the text stands.
Corners = tuple[Point, Point, Point, Point]


class Character(NamedTuple):
    """The boxes of a line's characters abut and cover their ink. A space is a character too."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    is_doubtful: bool = False


class TextLine(NamedTuple):
    """Characters that the detector found together, in the order of reading. A table's cell is a line of its own."""

    characters: list[Character]
    is_vertical: bool = False

    @property
    def text(self) -> str:
        return "".join(character.text for character in self.characters)


@dataclass(frozen=True)
class Recognised:
    """`lines` are in no particular order. `page` is the upright, level picture in which they lie.

    `turns` quarter turns clockwise set the given picture upright. `back` is the 3×3 matrix, row by row, from
    `page` to the given picture. `unread` has the left, top, right and bottom of each line that looks like text and
    cannot be read.
    """

    lines: list[TextLine]
    page: "Image.Image"
    turns: int = 0
    back: tuple[float, ...] = (1, 0, 0, 0, 1, 0, 0, 0, 1)
    unread: tuple[tuple[float, float, float, float], ...] = ()

    def corners(self, characters: Sequence[Character]) -> Corners:
        """Around these, in the picture as it was given."""
        left, top = min(one.left for one in characters), min(one.top for one in characters)
        right, bottom = max(one.right for one in characters), max(one.bottom for one in characters)
        given = self._given
        return given(left, top), given(right, top), given(right, bottom), given(left, bottom)

    def _given(self, x: float, y: float) -> Point:
        a, b, c, d, e, f, g, h, i = self.back
        scale = g * x + h * y + i
        return (a * x + b * y + c) / scale, (d * x + e * y + f) / scale
