"""Sets a page upright and level, and undoes the perspective of a photo, going by its text alone."""

import math
from itertools import product

import cv2
import numpy as np

from artifacts.documents.formats.ocr import ink
from artifacts.documents.formats.ocr.boxes import Box, usual_height
from artifacts.documents.formats.ocr.glyphs import Glyph, decode, is_wide, legibility, read_glyphs, strip_of
from artifacts.documents.formats.ocr.networks import LINE_HEIGHT, Floats, Pixels

_SWAP = np.array([(0, 1, 0), (1, 0, 0), (0, 0, 1)])
# About 10 degrees: how far the first and the last row may slope from the mean, and columns likewise.
_MOST_SLOPE = 0.18
# So many characters that read better one way up settle it.
_ENOUGH = 14
# A long strip that is turned a little takes far more room.
_MOST_PIXELS = 32_000_000


def upright_angle(grey: Pixels, boxes: list[Box]) -> float | None:
    """Of the page's rightward direction, clockwise. None if no line can be read."""
    tilt = _tilt(boxes)
    votes, is_legible = [0.5, 0.0, 0.0, 0.0], False
    square = [box for box in boxes if abs(math.remainder(box.angle - tilt, math.pi / 2)) < 0.3]
    longest = sorted(square, key=lambda box: -box.length / box.height)[: max(12, len(square) // 2)]
    # Taken by chance, since the few longest may be a note in the margin.
    for index in np.random.default_rng(0).permutation(len(longest))[:12]:
        box = longest[index]
        for line in ink.fitted(grey, box._replace(length=min(box.length, 7 * box.height)))[:1]:
            angle, lead, best = _direction(grey, line)
            # One character may look like another when it is turned.
            if best > 1.3:
                votes[round((angle - tilt) / (math.pi / 2)) % 4] += lead
                is_legible = True
        if 2 * max(votes) - sum(votes) > _ENOUGH:
            break
    return tilt + int(np.argmax(votes)) * math.pi / 2 if is_legible else None


def _tilt(boxes: list[Box]) -> float:
    """Within 45 degrees. Lines that run down the page agree with those that run across."""
    directions = np.exp(4j * np.array([box.angle for box in boxes]))
    weights = np.array([max(0, box.length / box.height - 1.5) for box in boxes])
    mean = (directions * weights).sum()
    near = abs(np.angle(directions * mean.conjugate())) < 0.8
    return float(np.angle((directions * weights)[near].sum() or mean)) / 4


def _direction(grey: Pixels, line: ink.Line) -> tuple[float, float, float]:
    """The rightward direction by one line, how much better it reads so, and how well."""
    readings = [(box, read_glyphs(grey, line._replace(box=box))) for box in (line.box, line.box.reversed())]
    (_, worse), (box, glyphs) = sorted(readings, key=lambda reading: legibility(reading[1]))
    is_vertical = _is_vertical(grey, line._replace(box=box), glyphs)
    return (
        box.angle - is_vertical * math.pi / 2,
        legibility(glyphs) - legibility(worse),
        legibility(glyphs),
    )


def _is_vertical(grey: Pixels, line: ink.Line, glyphs: list[Glyph]) -> bool:
    """The network reads characters that stand, or lie on their left. Only the first survive a turn to the left."""
    wide = [glyph for glyph in glyphs if is_wide(glyph.text) and glyph.text.isalpha()]
    half, least = line.box.height * 0.55, 0.0
    if line.box.length > len(glyphs) * line.box.height and not wide:
        # Digits this far apart may be a table's column.
        wide = [glyph for glyph in glyphs if glyph.text.isdigit()]
        half, least = line.box.length / max(len(glyphs), 1) / 2, len(wide) / 2
    if len(wide) < max(2, len(glyphs) / 2):
        return False
    cells = [strip_of(grey, line._replace(box=line.box.part(one.at - half, one.at + half))) for one in wide]
    cells = [cv2.resize(cell, (LINE_HEIGHT, LINE_HEIGHT)) for cell in cells]
    left, right = (
        legibility(decode(np.hstack([np.rot90(cell, turn) for cell in cells]))) for turn in (1, -1)
    )
    return right > max(left, least)


def level_matrix(boxes: list[Box], cores: Floats, angle: float) -> Floats:
    """From the picture to a plane in which the rows are level and, if lines begin or end together, columns plumb."""
    x, y = (cores.min(0) + cores.max(0)) / 2
    cos, sin = math.cos(angle), math.sin(angle)
    matrix: Floats = np.array([(cos, sin, 0), (-sin, cos, 0), (0, 0, 1)]) @ np.array(
        [(1, 0, -x), (0, 1, -y), (0, 0, 1)]
    )
    across = [box for box in boxes if abs(math.sin(box.angle - angle)) < 0.3]
    down = [box for box in boxes if abs(math.cos(box.angle - angle)) < 0.3]
    lines = max(across, down, key=lambda some: sum(box.length - box.height for box in some))
    if not lines:
        return matrix
    swap, height = _SWAP if lines is down else np.eye(3), usual_height(lines)
    matrix = swap @ matrix
    sample = np.random.default_rng(0).choice(cores, min(len(cores), 4000), replace=False)
    matrix = _rows_level(moved(sample, matrix), height) @ matrix
    ends = np.array([box.point(side * (box.length - box.height) / 2, 0) for box in lines for side in (-1, 1)])
    # Columns are rows, once the axes are swapped.
    matrix = _SWAP @ _rows_aligned(moved(ends, _SWAP @ matrix), height) @ _SWAP @ matrix
    return np.asarray(swap @ matrix)


def moved(points: Floats, matrix: Floats) -> Floats:
    return np.asarray(cv2.perspectiveTransform(points[None].astype(float), matrix.astype(float))[0])


def _rows_level(points: Floats, height: float) -> Floats:
    slope, _, flat = _best_fan(points, height / 8, can_spread=False)
    fan_slope, spread, fanned = _best_fan(points, height / 8)
    # A scan has no perspective, and chance alone gains a little.
    slope, spread = (fan_slope, spread) if fanned > 1.03 * flat else (slope, 0)
    cos = 1 / math.hypot(1, slope)
    return np.array([(cos, slope * cos, 0), (-slope * cos, cos, 0), (spread, 0, 1)])


def _rows_aligned(ends: Floats, height: float) -> Floats:
    """Lines may end anywhere, so this takes much more proof."""
    slope, spread, best = _best_fan(ends, height / 5)
    alone = len(ends) * _bunching(np.arange(100) * 10.37) / 100
    plain = _bunching(ends[:, 1] / (height / 5))
    is_proved = len(ends) >= 12 and best > 2.5 * alone and best - alone > 1.3 * (plain - alone)
    return np.array([(1, 0, 0), (-slope, 1, 0), (spread, 0, 1)]) if is_proved else np.eye(3)


def _best_fan(points: Floats, grain: float, *, can_spread: bool = True) -> tuple[float, float, float]:
    """The lines `y = c + (slope + spread * c) * x` along which the points bunch most, and how much they do."""
    x, y = points.T / grain
    wide, tall = max(abs(x).max(), 1), max(abs(y).max(), 1)
    most_spread = min(_MOST_SLOPE / tall, 0.3 / wide) * can_spread

    def bunching(fan: tuple[float, float]) -> float:
        return _bunching((y - fan[0] * x) / (1 + fan[1] * x))

    def around(middle: float, step: float, count: int) -> list[float]:
        return [middle + step * index for index in sorted(range(-count, count + 1), key=abs)]

    step = max(0.008, min(0.03, 2 / wide))
    slopes = around(0, step, int(_MOST_SLOPE / 2 / step) + 2)
    best = max(product(slopes, around(0, step / tall, int(most_spread * tall / step))), key=bunching)
    for finer in (step / 3, step / 9, step / 27):
        spreads = around(best[1], min(finer / tall, most_spread / 9), 2 * can_spread)
        best = max(product(around(best[0], finer, 2), spreads), key=bunching)
    return best[0], best[1] / grain, bunching(best)


def _bunching(places: Floats) -> float:
    counts = np.bincount(((places - places.min()) * 2).astype(int))
    return float(np.square(np.convolve(counts, (1, 2, 3, 2, 1))).sum())


def levelled(pixels: Pixels, matrix: Floats, text: Floats) -> tuple[Pixels, Floats]:
    """The page, and the matrix that leads to it. It holds at least the points `text`."""
    height, width = pixels.shape[:2]
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], float)
    square = np.vstack([np.round(matrix[:2, :2]) @ np.eye(2, 3), (0, 0, 1)])
    # Resampling blurs, and is not worth a pixel or two.
    if np.ptp(moved(corners, matrix) - moved(corners, square), axis=0).max() < 3:
        matrix = square
    # Towards the horizon, a photo's desk would grow without end.
    placed = np.column_stack([corners, np.ones(4)]) @ matrix.T
    kept = np.vstack([placed[:, :2] / placed[:, 2:].clip(0.7), moved(text, matrix)])
    zoom = min(1, math.sqrt(_MOST_PIXELS / np.ptp(kept, axis=0).prod()))
    (left, top), (right, bottom) = (zoom * kept.min(0)).round(), (zoom * kept.max(0)).round()
    matrix = np.array([(zoom, 0, -left), (0, zoom, -top), (0, 0, 1)]) @ matrix
    # OpenCV counts from the middle of the first pixel.
    half = np.array([(1, 0, 0.5), (0, 1, 0.5), (0, 0, 1)])
    rim = np.median(np.vstack([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]), 0).tolist()
    size = int(right - left), int(bottom - top)
    warp = np.linalg.inv(half) @ matrix @ half
    return cv2.warpPerspective(pixels, warp, size, flags=cv2.INTER_CUBIC, borderValue=rim), matrix
