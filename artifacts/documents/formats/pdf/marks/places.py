"""Places and lengths on a page as it is displayed: in true points, upright, from its bottom left corner."""

import re
from typing import Any, NamedTuple, Self

from artifacts.documents.content.selection import folded
from artifacts.documents.errors import InputError
from artifacts.documents.formats.pdf.geometry import Box, Matrix, moved, then

MM = 72 / 25.4
NAMES = "top-left, top, top-right, left, center, right, bottom-left, bottom or bottom-right"
_UNITS = {"mm": MM, "cm": 10 * MM, "in": 72, "pt": 1}
_LENGTH = re.compile(r"(\d{1,5}(?:\.\d+)?|\.\d+) ?(mm|cm|in|pt|%|)")
_ACROSS, _UP = {"left": 0, "right": 1}, {"bottom": 0, "lower": 0, "top": 1, "upper": 1}
_MIDDLE = {"center", "centre", "middle"}

Point = tuple[float, float]


class Sheet(NamedTuple):
    """`to_page` takes a point of it to the coordinates of the page's own content, and `from_page` back."""

    width: float
    height: float
    to_page: Matrix
    from_page: Matrix

    @classmethod
    def of(cls, page: Any, own: Any) -> Self:
        """`page` is PDFium's, which knows what part is shown; `own` is pypdf's, which knows the unit."""
        box, unit, turns = Box(*page.get_bbox()), float(own.user_unit) or 1, page.get_rotation() // 90
        shown = box.turned(turns)
        cos, sin = ((1, 0), (0, 1), (-1, 0), (0, -1))[turns]
        to_page = then((1 / unit, 0, 0, 1 / unit, shown.left, shown.bottom), (cos, sin, -sin, cos, 0, 0))
        from_page = then((cos, -sin, sin, cos, -shown.left, -shown.bottom), (unit, 0, 0, unit, 0, 0))
        return cls(shown.width * unit, shown.height * unit, to_page, from_page)

    @property
    def box(self) -> Box:
        return Box(0, 0, self.width, self.height)

    @property
    def scale(self) -> float:
        """For default sizes. A photo that was made a page at 72 dpi is a metre tall, and is looked at as A4."""
        return max(1, min(self.width, self.height) / 842)

    def at(self, shares: Point, width: float, height: float, margin: float) -> Point:
        """The centre of something of this size at a named place."""
        return _along(shares[0], self.width, width, margin), _along(shares[1], self.height, height, margin)

    def inside(self, centre: Point, width: float, height: float) -> Point:
        x, y = centre
        return min(max(x, width / 2), self.width - width / 2), min(
            max(y, height / 2), self.height - height / 2
        )

    def position(self, typed: str) -> Point:
        """From the top left corner, as people measure."""
        parts = re.findall(r"[\d.]+ ?[a-z%]*", text := folded(typed))
        if len(parts) != 2 or not re.fullmatch(r"[\d.]+ ?[a-z%]+[ ,;]+[\d.]+ ?[a-z%]+", text):
            raise InputError(
                f'"{typed[:40]}" is no place. Give {NAMES}; a position from the top left corner with units,'
                " such as 150mm,240mm; or text: and some words on the page."
            )
        x, y = length(parts[0], self.width), self.height - length(parts[1], self.height)
        if not self.box.holds(x, y):
            raise InputError(
                f"{typed} is off the page, which is {self.width / MM:.0f} × {self.height / MM:.0f} mm."
            )
        return x, y

    def described(self, point: Point) -> str:
        return f"{point[0] / MM:.0f}mm,{(self.height - point[1]) / MM:.0f}mm"

    def shown(self, corners: Any) -> Box:
        return Box.around(moved(x, y, self.from_page) for x, y in corners)


def _along(share: float, whole: float, size: float, margin: float) -> float:
    margin = min(margin, max(whole - size, 0) / 2)
    return margin + size / 2 + share * (whole - size - 2 * margin)


def around(centre: Point, width: float, height: float) -> Box:
    x, y = centre
    return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def named_place(typed: str) -> Point | None:
    """How far across and up the page it is, as shares."""
    words = set(re.split("[-_ ]+", folded(typed))) - _MIDDLE
    across, up = ([side[word] for word in words if word in side] for side in (_ACROSS, _UP))
    if len(across) > 1 or len(up) > 1 or len(across) + len(up) < len(words):
        return None
    return (*across, 0.5)[0], (*up, 0.5)[0]


def length(typed: str, whole: float, bare: float = 0) -> float:
    """A percentage is of `whole`. A number with no unit is so many times `bare`, if there is one."""
    if not (match := _LENGTH.fullmatch(folded(typed))) or not (match[2] or bare):
        raise InputError(f'"{typed[:40]}" is no length; give one such as 30mm, 3cm, 1in, 24pt or 50%.')
    return float(match[1]) * (_UNITS | {"%": whole / 100, "": bare})[match[2]]
