"""Finds the lines of a picture, as boxes with a margin around their ink."""

import math
from itertools import pairwise, product

import cv2
import numpy as np

from artifacts.documents.formats.ocr import networks
from artifacts.documents.formats.ocr.boxes import Box
from artifacts.documents.formats.ocr.networks import Floats, Pixels

# The network's memory grows with what it sees at once.
_TILE = 768
_OVERLAP = 32
_CORE = 0.25
_SURE = 0.45


def detect(pixels: Pixels, scale: float) -> tuple[list[Box], Floats]:
    """Looking at this scale. Also gives points that lie along the middles of the lines."""
    height, width = pixels.shape[:2]
    size = max(1, round(width * scale)), max(1, round(height * scale))
    chances = _chances(resized(pixels, size))
    cores = (chances > _CORE).astype(np.uint8)
    back = np.divide((width, height), size)
    boxes = []
    for outline in cv2.findContours(cores, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, across, down = cv2.boundingRect(outline)
        inside = cv2.fillPoly(np.zeros((down, across), np.uint8), [outline - (x, y)], (1,))
        if min(across, down) > 1 and cv2.mean(chances[y : y + down, x : x + across], inside)[0] > _SURE:
            boxes.append(_around(((outline + 0.5) * back).astype(np.float32), 1 / scale))
    return boxes, (np.argwhere(chances > _SURE)[:, ::-1] + 0.5) * back


def resized(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    is_smaller = size[0] < pixels.shape[1]
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if is_smaller else cv2.INTER_CUBIC)


def _chances(pixels: Pixels) -> Floats:
    height, width = pixels.shape[:2]
    # Text that touches the edge, as in a screenshot, is found better with a margin.
    edge = 16
    below, beside = edge + -height % 32, edge + -width % 32
    paper = np.median(pixels[::4, ::4], (0, 1)).tolist()
    padded = cv2.copyMakeBorder(pixels, edge, below, edge, beside, cv2.BORDER_CONSTANT, value=paper)
    chances = np.empty(padded.shape[:2], np.float32)
    for (top, bottom), (left, right) in product(*map(_stretches, chances.shape)):
        y, x = max(0, top - _OVERLAP), max(0, left - _OVERLAP)
        tile = networks.text_chances(padded[y : bottom + _OVERLAP, x : right + _OVERLAP])
        chances[top:bottom, left:right] = tile[top - y : bottom - y, left - x : right - x]
    return chances[edge:-below, edge:-beside]


def _stretches(length: int) -> list[tuple[int, int]]:
    count = math.ceil(length / _TILE)
    return list(pairwise(length // 32 * index // count * 32 for index in range(count + 1)))


def _around(core: Floats, pixel: float) -> Box:
    (x, y), (length, height), degrees = cv2.minAreaRect(core)
    if height > length:
        length, height, degrees = height, length, degrees + 90
    length, height = length + pixel, height + pixel
    # The network marks a line shrunk by a distance that follows from its area and its perimeter.
    margin = 1.5 * length * height / (length + height)
    return Box(x, y, length + margin, height + margin, math.radians(math.remainder(degrees, 180)))


def squared(box: Box, usual: float) -> Box:
    """On a level page of lines so high. A short box's angle is mostly chance, and a single character has none."""
    if box.length < 1.5 * box.height and box.height < 0.6 * usual:
        # A lone sign is boxed so tightly that neither its paper nor its size would show.
        return Box(box.x, box.y, box.length + 0.5 * box.height, min(usual, 2.2 * box.height))
    slant = math.remainder(box.angle, math.pi / 2)
    if box.length > 2 * box.height and abs(math.sin(slant)) * box.length > 0.4 * box.height:
        return box
    is_tall = abs(box.angle) > math.pi / 4
    if is_tall and box.length > max(1.4 * box.height, min(1.4 * usual, 2.5 * box.height)):
        return box._replace(angle=math.pi / 2)
    return Box(box.x, box.y, box.height, box.length) if is_tall else box._replace(angle=0)


def joined(boxes: list[Box]) -> list[Box]:
    """Level boxes that touch in a row become one, so that no ink is read twice and a sign stays with its figure."""
    done, reaching = [box for box in boxes if box.angle], list[Box]()
    for box in sorted((box for box in boxes if not box.angle), key=lambda box: box.x - box.length / 2):
        for index, other in enumerate(reaching):
            if abs(box.y - other.y) > box.height:
                continue
            low, high = sorted((box.height, other.height))
            gap = abs(box.x - other.x) - (box.length + other.length) / 2
            if abs(box.y - other.y) < 0.3 * low and high < 1.7 * low and gap < 0.1 * low:
                left, right = other.bounds()[0], max(box.bounds()[2], other.bounds()[2])
                longer = max(box, other, key=lambda one: one.length)
                reaching[index] = longer._replace(x=(left + right) / 2, length=right - left)
                break
        else:
            reaching.append(box)
    return done + reaching
