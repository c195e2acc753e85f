"""A rectangle around a line of text, at any angle."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from artifacts.documents.formats.ocr.networks import Floats, Pixels


class Box(NamedTuple):
    """`x` and `y` are its middle. `angle` is the direction of reading, clockwise from rightwards, in radians."""

    x: float
    y: float
    length: float
    height: float
    angle: float = 0

    def point(self, along: float, down: float) -> tuple[float, float]:
        """From the middle."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return self.x + along * cos - down * sin, self.y + along * sin + down * cos

    def corners(self) -> Floats:
        signs = ((-1, -1), (1, -1), (1, 1), (-1, 1))
        return np.array([self.point(a * self.length / 2, b * self.height / 2) for a, b in signs])

    def bounds(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom."""
        cos, sin = abs(math.cos(self.angle)), abs(math.sin(self.angle))
        across, down = (
            (self.length * cos + self.height * sin) / 2,
            (self.length * sin + self.height * cos) / 2,
        )
        return self.x - across, self.y - down, self.x + across, self.y + down

    def part(self, start: float, end: float) -> "Box":
        """Measured from the middle."""
        return Box(*self.point((start + end) / 2, 0), end - start, self.height, self.angle)

    def reversed(self) -> "Box":
        return self._replace(angle=math.remainder(self.angle + math.pi, math.tau))

    def cut(self, page: Pixels, width: int, height: int) -> Pixels:
        """What it holds, level and at this size."""
        # A warp skips pixels as it shrinks, so the most of that is left to `resize`.
        finer = max(1, round(self.height / height))
        along, down = self.length / width / finer, self.height / height / finer
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        x, y = self.point((along - self.length) / 2, (down - self.height) / 2)
        matrix = np.array([(along * cos, -down * sin, x - 0.5), (along * sin, down * cos, y - 0.5)])
        size, flags = (width * finer, height * finer), cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        strip = cv2.warpAffine(page, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return cv2.resize(strip, (width, height), interpolation=cv2.INTER_AREA)


def usual_height(boxes: list[Box], share: float = 0.5) -> float:
    """That which this share of the text does not exceed."""
    heights = sorted(boxes, key=lambda box: box.height)
    characters = np.cumsum([box.length / box.height for box in heights])
    return heights[int(np.searchsorted(characters, share * characters[-1]))].height
