"""Tells a table's columns from vertical writing, for which the detector takes them when the rows are tight."""

import math
import re

import cv2
import numpy as np

from artifacts.documents.formats.ocr.boxes import Box, usual_height
from artifacts.documents.formats.ocr.glyphs import read_glyphs
from artifacts.documents.formats.ocr.ink import fitted
from artifacts.documents.formats.ocr.networks import Pixels

_FIGURE = re.compile(r"[-.,\d ]*\d[-.,\d ]*")


def unstacked(grey: Pixels, boxes: list[Box]) -> list[Box]:
    """A column is cut into its cells if they keep to the rows beside them, or are upright figures."""
    rows = [box for box in boxes if not box.angle and box.length > 1.5 * box.height]
    middles, usual, result = np.array([box.y for box in rows]), usual_height(rows or boxes), []
    for box in boxes:
        is_tall = abs(abs(box.angle) - math.pi / 2) < 0.05
        runs = _runs(grey, box._replace(angle=box.angle % math.pi), usual) if is_tall else []
        in_rows = [
            run.height < 1.2 * usual and len(rows) > 1 and abs(middles - run.y).min() < 0.2 * usual
            for run in runs
        ]
        cells = [run._replace(height=1.4 * float(np.median([run.height for run in runs]))) for run in runs]
        if len(runs) > 1 and np.mean(in_rows) > 0.8:
            result += [run._replace(height=max(usual, run.height)) for run in runs]
        elif len(runs) > 1 and _are_figures(grey, cells):
            result += [max(pair, key=lambda one: one.height) for pair in zip(runs, cells, strict=True)]
        else:
            result.append(box)
    return result


def is_rule(grey: Pixels, box: Box) -> bool:
    """An upright one with ticks across it, which would be read as 十十十."""
    if box.angle != math.pi / 2 or box.length < 6 * box.height:
        return False
    strip = box.cut(grey, round(24 * box.length / box.height), 24)[6:-6]
    inked = cv2.threshold(strip, 0, 1, cv2.THRESH_OTSU | cv2.THRESH_BINARY_INV)[1]
    return bool(inked.mean() < 0.25 and cv2.dilate(inked, np.ones((3, 1), np.uint8)).mean(1).max() > 0.87)


def _runs(grey: Pixels, box: Box, usual: float) -> list[Box]:
    """Level boxes, each as high as a stretch of its ink, and wide enough to join the rest of a figure."""
    runs = []
    for line in fitted(grey, box):
        inked = (np.flatnonzero(line.profile) / len(line.profile) - 0.5) * line.box.length
        gap = max(0.15 * min(usual, box.height), 2.5 * line.box.length / len(line.profile))
        for run in np.split(inked, np.flatnonzero(np.diff(inked) > gap) + 1):
            x, y = line.box.point(float(run[0] + run[-1]) / 2, 0)
            runs.append(Box(x, y, 1.3 * box.height, max(float(np.ptp(run)), 1)))
    return runs


def _are_figures(grey: Pixels, cells: list[Box]) -> bool:
    """Going by a few. A digit that lies on its side is wider than high."""

    def is_figure(cell: Box) -> bool:
        return any(
            _FIGURE.fullmatch("".join(glyph.text for glyph in glyphs))
            and line.box.length < len(glyphs) * line.box.height
            for line in fitted(grey, cell)
            for glyphs in [read_glyphs(grey, line)]
        )

    middle = len(cells) // 2
    return is_figure(cells[middle]) and (
        is_figure(cells[middle // 2]) or (middle > 1 and is_figure(cells[-1]))
    )
