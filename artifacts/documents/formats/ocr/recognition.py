"""Finds and reads the lines of text in a picture."""

import math
from itertools import pairwise
from statistics import fmean

import cv2
import numpy as np
from PIL import Image

from artifacts.documents.formats.ocr import ink, levelling
from artifacts.documents.formats.ocr.boxes import Box, usual_height
from artifacts.documents.formats.ocr.detection import detect, joined, squared
from artifacts.documents.formats.ocr.doubts import read_twice
from artifacts.documents.formats.ocr.glyphs import Glyph, read_glyphs
from artifacts.documents.formats.ocr.networks import Floats, Pixels
from artifacts.documents.formats.ocr.placing import Placed, cells, placed
from artifacts.documents.formats.ocr.recognised import Character, Recognised, TextLine

_MOST_PIXELS = 16_000_000
_LONGEST_SIDE = 20_000
_BEST_HEIGHT = 18
SQ = 1


def recognise(picture: Image.Image) -> Recognised:
    shrink = math.ceil(
        max(math.sqrt(picture.width * picture.height / _MOST_PIXELS), max(picture.size) / _LONGEST_SIDE)
    )
    pixels = np.asarray((picture if picture.mode == "RGB" else picture.convert("RGB")).reduce(shrink))
    boxes, cores = _survey(pixels)
    if not boxes:
        return Recognised([], picture)
    angle = levelling.upright_angle(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), boxes)
    matrix = np.eye(3) if angle is None else levelling.level_matrix(boxes, cores, angle)
    page, matrix = levelling.levelled(pixels, matrix, np.vstack([box.corners() for box in boxes]))
    scale = min(max(_BEST_HEIGHT / usual_height(boxes, 0.25), _scale_for(page, 0.5)), _scale_for(page, 8))
    lines = _read(page, scale)
    back = np.diag([shrink, shrink, 1]) @ np.linalg.inv(matrix)
    turns = -round((angle or 0) / (math.pi / 2)) % 4
    return Recognised(lines, Image.fromarray(page), turns, tuple((back / back[2, 2]).ravel().tolist()))


def _scale_for(pixels: Pixels, megapixels: float) -> float:
    return min(2, math.sqrt(megapixels * 1e6 / pixels.shape[0] / pixels.shape[1]))


def _survey(pixels: Pixels) -> tuple[list[Box], Floats]:
    """A quick look, for the size and the direction of the text, and a closer one if that is too small to tell."""
    for scale in sorted({_scale_for(pixels, 0.4), _scale_for(pixels, 2.5)}):
        boxes, cores = detect(pixels, scale)
        if sum(box.length / box.height for box in boxes) > 5 and usual_height(boxes) * scale > 7:
            break
    return boxes, cores


def _read(page: Pixels, scale: float) -> list[TextLine]:
    grey = cv2.cvtColor(page, cv2.COLOR_RGB2GRAY)
    boxes = [squared(box) for box in detect(page, scale)[0]]
    lines = []
    for box in joined(boxes + ink.stray_marks(grey, boxes)):
        for line in ink.fitted(grey, box):
            glyphs = read_glyphs(grey, line, SQ)
            if any(one.text != " " for one in glyphs) and fmean(one.chance for one in glyphs) > 0.5:
                glyphs = read_twice(grey, line, glyphs)
                lines += [_text_line(line.box, cell) for cell in cells(line, placed(line, glyphs))]
    return lines


def _text_line(box: Box, letters: list[Placed]) -> TextLine:
    margin = 0.08 * box.height
    box = box._replace(height=box.height + 2 * margin)
    edges, shown = [letters[0].start - margin], [letters[0].glyph]
    for one, other in pairwise(letters):
        if other.follows_space:
            spare = min(margin, (other.start - one.end) / 4)
            edges += [one.end + spare, other.start - spare]
            shown += [Glyph(" ", 0, 1), other.glyph]
        else:
            edges.append((one.end + other.start) / 2)
            shown.append(other.glyph)
    characters = [
        Character(glyph.text, *box.part(*span).bounds(), glyph.is_doubtful or glyph.chance < 0.8)
        for glyph, span in zip(shown, pairwise([*edges, letters[-1].end + margin]), strict=True)
    ]
    return TextLine(characters, abs(math.sin(box.angle)) > 0.7)
