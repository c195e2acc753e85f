"""Where the ink is. The networks say roughly where a line and its characters lie; the pixels say exactly."""

import math
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from artifacts.documents.formats.ocr.boxes import Box, usual_height
from artifacts.documents.formats.ocr.detection import resized
from artifacts.documents.formats.ocr.networks import Floats, Pixels

# A detected box is looked at so many pixels high, with a margin on every side.
_HEIGHT = 40
_MARGIN = 16
# In heights. The reader's memory grows with a line's length.
_LONGEST = 90
_MOST_MARKS = 400


class Line(NamedTuple):
    """`box` fits the `ink`, and `profile` is the share of its height that is inked, at even steps along it."""

    box: Box
    ink: Pixels
    profile: Floats
    is_light: bool
    is_flat: bool = False

    def other_ways(self, grey: Pixels) -> list["Line"]:
        """Backwards, and downwards if it is taller than long."""
        ways = [self._replace(box=self.box.reversed(), ink=self.ink[::-1, ::-1], profile=self.profile[::-1])]
        x, y, length, height, angle = self.box
        if height > 1.3 * length and not angle:
            ways += fitted(grey, Box(x, y, height + 0.4 * length, 1.4 * length, math.pi / 2))[:1]
        return ways


def fitted(grey: Pixels, box: Box) -> list[Line]:
    """The ink in a detected box, cut where a table's rules cross it."""
    pixel = box.height / _HEIGHT
    width, height = round(box.length / pixel) + 2 * _MARGIN, _HEIGHT + 2 * _MARGIN
    strip = box._replace(length=width * pixel, height=height * pixel).cut(grey, width, height)
    inner = np.s_[_MARGIN + 4 : -_MARGIN - 4, _MARGIN:-_MARGIN]
    is_light = _is_light(strip[inner])
    depth = _depth(strip, is_light, _HEIGHT * 2 // 3)
    inked, uprights, levels = _ink(depth, _threshold(depth[inner]), _HEIGHT)
    _, labels, stats, middles = cv2.connectedComponentsWithStats(inked)
    is_own = (abs(middles + 0.5 - (width / 2, height / 2)) < (width / 2 - _MARGIN + 2, _HEIGHT * 0.45)).all(1)
    # What is left of a rule, or of the next line, does not reach into the middle.
    is_own &= (stats[:, 4] > 3) & (stats[:, 1] < height / 2 + _HEIGHT * 0.36)
    is_own &= stats[:, 1] + stats[:, 3] > height / 2 - _HEIGHT * 0.36
    for label in np.flatnonzero(is_own & (stats[:, 2] < 0.2 * _HEIGHT)):
        # A stroke from one rule to the next parts two cells, and is no 1.
        left, top, across, down, _ = stats[label]
        is_own[label] = not levels[[top - 1, min(top + down, height - 1)], left + across // 2].all()
    is_own[0] = False
    own = is_own[labels]
    own[: _MARGIN - 5] = own[-_MARGIN + 5 :] = False
    lines = []
    for start, end in pairwise([0, *_cuts(uprights[height // 2], own.sum(0)), width]):
        columns, rows = np.flatnonzero(own[:, start:end].any(0)), np.flatnonzero(own[:, start:end].any(1))
        # A speck is what is left where rules cross.
        if len(columns) and (np.ptp(rows) > 0.24 * _HEIGHT or np.ptp(columns) > max(4, 1.2 * np.ptp(rows))):
            left, right, top, bottom = start + columns[0], start + columns[-1] + 1, rows[0], rows[-1] + 1
            shape = own[top:bottom, left:right].astype(np.uint8)
            # A dash says nothing of the size of its type. Small figures in a roomy box are low too, but not solid.
            is_flat = bottom - top < min(0.3 * _HEIGHT, 0.75 * (right - left)) and (
                bottom - top < 0.18 * _HEIGHT or _is_stroke(shape)
            )
            tall = 0.7 * _HEIGHT if is_flat else max(bottom - top, 0.3 * _HEIGHT)
            x, y = box.point((left + right - width) / 2 * pixel, (top + bottom - height) / 2 * pixel)
            tight = Box(float(x), float(y), float((right - left) * pixel), float(tall * pixel), box.angle)
            lines.append(Line(tight, shape, shape.sum(0) / tall, is_light, bool(is_flat)))
    return lines


def _is_stroke(shape: Pixels) -> bool:
    crossings = (np.diff(shape.astype(int), axis=0, prepend=0) > 0).sum(0)
    return bool((crossings > 1).mean() < 0.1 and len(shape) < 0.6 * shape.shape[1])


def _cuts(rules: Pixels, profile: Pixels) -> list[int]:
    cuts = np.flatnonzero(np.diff(rules.astype(int)) > 0).tolist()
    stride = _LONGEST * _HEIGHT * 2 // 3
    for start in range(stride, len(profile) - stride // 2, stride):
        cuts.append(
            start + int(np.convolve(profile[start : start + 300], np.hanning(21), "valid").argmin()) + 10
        )
    return sorted(cuts)


def distinct(lines: list[Line]) -> list[Line]:
    """From the top down, without those whose ink a longer one holds too."""
    bounds = np.array([line.box.bounds() for line in lines]).reshape(-1, 4)
    areas = (bounds[:, 2:] - bounds[:, :2]).prod(1)
    is_level = np.array([abs(line.box.angle) < 0.02 for line in lines])
    kept = []
    for index, line in enumerate(lines):
        shared = np.minimum(bounds[:, 2:], bounds[index, 2:]) - np.maximum(bounds[:, :2], bounds[index, :2])
        around = np.flatnonzero(
            (shared.clip(0).prod(1) > 0.7 * areas[index]) & (areas > areas[index]) & is_level
        )
        if not any(lines[other].box.height < 1.5 * line.box.height for other in around):
            kept.append(line)
    return sorted(kept, key=lambda line: line.box.y)


def stray_marks(grey: Pixels, boxes: list[Box]) -> list[Box]:
    """Boxes for what the detector passes over, such as a lone 1, a dash or a smeared word. Some are only dirt."""
    rows = [box for box in boxes if not box.angle]
    if not rows:
        return []
    usual, size = usual_height(rows), 24
    scale = min(1.5, size / usual)
    size = max(4, round(usual * scale))
    small = resized(grey, (max(1, round(grey.shape[1] * scale)), max(1, round(grey.shape[0] * scale))))
    covered = np.zeros_like(small)
    for box in boxes:
        cv2.fillConvexPoly(covered, (box.corners() * scale).round().astype(np.int32), (1,))
    samples = [box.cut(grey, 96, 24)[3:-3] for box in rows[:: len(rows) // 15 + 1]]
    depth = _depth(small, 2 * sum(map(_is_light, samples)) > len(samples), size // 2)
    inked = _ink(depth, _threshold(depth[covered > 0]), size)[0]
    _, _, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(inked, np.ones((3, 3), np.uint8)))
    middles, marks = np.array([box.y for box in rows]), []
    for x, y, across, down, _ in stats[1:].tolist():
        is_dash = down - 2 < 0.2 * size and max(0.13 * size, 1.3 * (down - 2)) <= across - 2
        if covered[y + down // 2, x + across // 2] or (is_dash and across > 1.3 * size):
            continue
        if not (is_dash or 0.35 * size < down - 2 < 1.1 * size):
            continue
        reach = size // 2 if is_dash else size
        near = np.s_[max(0, y - size // 2) : y + down + size // 2, max(0, x - reach) : x + across + reach]
        clutter = (inked[near] > covered[near]).sum() / inked[y : y + down, x : x + across].sum()
        mark = Box((x + across / 2) / scale, (y + down / 2) / scale, (across + size / 2) / scale, usual)
        if clutter < 3 and (abs(middles - mark.y).min() < 0.25 * usual or (not is_dash and clutter < 1.1)):
            marks.append(mark)
    return marks[:_MOST_MARKS]


def _is_light(strip: Pixels) -> bool:
    """Whether the text is lighter than its ground. There is less of it, so it lies further from the median."""
    detail = strip - cv2.blur(strip.astype(np.float32), (2 * len(strip), 2 * len(strip)))
    low, middle, high = np.percentile(detail, (3, 50, 97))
    if max(high - middle, middle - low) > 1.6 * min(high - middle, middle - low):
        return bool(high - middle > middle - low)
    # In heavy type there is as much of each, but the rim is still ground.
    return bool(np.concatenate([detail[0], detail[-1], detail[:, 0], detail[:, -1]]).mean() < detail.mean())


def _depth(grey: Pixels, is_light: bool, reach: int) -> Pixels:
    """How far each pixel stands out from the paper around it, whether that is lit, shaded or coloured."""
    kind = cv2.MORPH_TOPHAT if is_light else cv2.MORPH_BLACKHAT
    return cv2.morphologyEx(
        cv2.GaussianBlur(grey, (3, 3), 0.6), kind, np.ones((reach | 1, reach | 1), np.uint8)
    )


def _threshold(depths: Pixels) -> float:
    """Low enough for a decimal point, which blur makes paler than a stem."""
    if not depths.size:
        return 255
    paper, full = np.percentile(depths, (30, 99))
    return float(paper + max(6, 0.3 * (full - paper)))


def _ink(depth: Pixels, threshold: float, size: int) -> tuple[Pixels, Pixels, Pixels]:
    """That of characters in boxes of this size, that of upright rules, and that of level ones."""
    inked, faint = ((depth > share * threshold).astype(np.uint8) for share in (1, 0.65))
    # A faint rule would fall into pieces that look like characters. Blurred lines of text merge, but not so far.
    uprights = _rules(inked, 1, int(1.25 * size)) | _rules(faint, 1, int(1.7 * size))
    # The strip of a short figure shows only a piece of a rule, which runs out of it.
    levels = _rules(inked, 2 * size, 1, beyond=1)
    inked[(uprights | levels) > 0] = 0
    return inked, uprights, levels


def _rules(inked: Pixels, across: int, down: int, beyond: int = 0) -> Pixels:
    kernel = np.ones((down | 1, across | 1), np.uint8)
    long = cv2.dilate(cv2.erode(inked, kernel, borderValue=(beyond,)), kernel)
    return cv2.dilate(long, np.ones((3, 3), np.uint8))
