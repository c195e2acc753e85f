"""Finds and reads the lines of text in a picture."""

import math

import cv2
import numpy as np
from PIL import Image

from artifacts.documents.formats.ocr import levelling
from artifacts.documents.formats.ocr.boxes import Box, usual_height
from artifacts.documents.formats.ocr.detection import detect
from artifacts.documents.formats.ocr.lines import read_lines
from artifacts.documents.formats.ocr.networks import Floats, Pixels
from artifacts.documents.formats.ocr.recognised import Recognised
from artifacts.documents.formats.ocr.seals import without_seals

# A larger picture is reduced first.
_MOST_PIXELS = 16_000_000
_LONGEST_SIDE = 20_000
# Heights of a line's box, as the detector sees it: between which it finds lines, and at which it parts them best.
_LEAST_HEIGHT, _BEST_HEIGHT, _MOST_HEIGHT = 7, 20, 120


def recognise(picture: Image.Image) -> Recognised:
    excess = max(math.sqrt(picture.width * picture.height / _MOST_PIXELS), max(picture.size) / _LONGEST_SIDE)
    shrink = math.ceil(excess)
    pixels = np.asarray((picture if picture.mode == "RGB" else picture.convert("RGB")).reduce(shrink))
    boxes, cores, angle = _survey(pixels)
    if not boxes:
        return Recognised([], picture)
    matrix = np.eye(3) if angle is None else levelling.level_matrix(boxes, cores, angle)
    page, matrix = levelling.levelled(pixels, matrix, np.vstack([box.corners() for box in boxes]))
    text, seals = without_seals(page, usual_height(boxes))
    small = usual_height(boxes, 0.25)
    # The survey may have seen only the headings, so the scale does not fall with their size alone.
    scale = max(_BEST_HEIGHT / small, min(max(_scale_for(page, 1), shrink / 3), _MOST_HEIGHT / small))
    lines, unread = read_lines(text, _detected(text, scale, _scale_for(page, 2.5 if angle is None else 16)))
    if seals is not None:
        for line in read_lines(seals, detect(seals, min(scale / 1.5, _scale_for(page, 2.5)))[0])[0]:
            lines.append(
                line._replace(characters=[one._replace(is_doubtful=True) for one in line.characters])
            )
    back = np.diag([shrink, shrink, 1]) @ np.linalg.inv(matrix)
    turns = -round((angle or 0) / (math.pi / 2)) % 4
    places = tuple(box.bounds() for box in unread)
    return Recognised(
        lines, Image.fromarray(page), turns, tuple((back / back[2, 2]).ravel().tolist()), places
    )


def _detected(page: Pixels, scale: float, most: float) -> list[Box]:
    """Looks again, more closely, if it finds much that is smaller than was thought."""
    scale = min(scale, most)
    boxes = detect(page, scale)[0]
    closer = min(_BEST_HEIGHT / usual_height(boxes, 0.25), most) if boxes else 0
    return detect(page, closer)[0] if closer > 1.4 * scale else boxes


def _scale_for(pixels: Pixels, megapixels: float) -> float:
    return min(2, math.sqrt(megapixels * 1e6 / pixels.shape[0] / pixels.shape[1]))


def _survey(pixels: Pixels) -> tuple[list[Box], Floats, float | None]:
    """A quick look for the size and the direction of the text, and closer ones while none can be read."""
    grey, best = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), None
    scales = {_scale_for(pixels, 0.4), _scale_for(pixels, 2.5), max(0.7, _scale_for(pixels, 2.5))}
    for scale in sorted(scales):
        boxes, cores = detect(pixels, scale)
        angle = levelling.upright_angle(grey, boxes) if boxes else None
        if best is None or angle is not None or (boxes and best[2] is None):
            best = boxes, cores, angle
        if angle is not None and usual_height(boxes) * scale > _LEAST_HEIGHT:
            break
    assert best
    return best
