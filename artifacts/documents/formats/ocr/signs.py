"""Signs that the network passes over or mistakes, and that would turn a loss into a profit."""

import cv2
import numpy as np

from artifacts.documents.formats.ocr.glyphs import Glyph, is_wide, read_glyphs
from artifacts.documents.formats.ocr.ink import Line
from artifacts.documents.formats.ocr.networks import Pixels
from artifacts.documents.formats.ocr.placing import Placed, digit_pitch, placed

# The most that one character's ink takes: of a digit's pitch, and of the line's height.
_END_DIGIT, _INNER_DIGIT, _WIDE = 1.25, 1.8, 1.5
_LIKELY, _SURE = 0.5, 0.8


def triangles(line: Line) -> list[Placed]:
    """△ and ▲, told by their shape."""
    found = []
    pixel, middle = line.box.length / line.ink.shape[1], line.ink.shape[1] / 2
    for outline in cv2.findContours(line.ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, across, down = cv2.boundingRect(outline)
        if line.box.angle or down < max(8, 0.55 * len(line.ink)) or not 0.65 < across / down < 1.5:
            continue
        shape = cv2.fillPoly(np.zeros((down, across), np.uint8), [outline - (x, y)], (1,)) > 0
        # Blur blunts the corners.
        ideal = abs(np.linspace(-1, 1, across)) < np.linspace(0.12, 1.08, down)[:, None]
        if (shape & ideal).sum() > 0.82 * (shape | ideal).sum() and shape[-down // 6].mean() > 0.8:
            core = line.ink[y : y + down, x : x + across][down * 3 // 5, across // 2]
            start, end = (x - middle) * pixel, (x + across - middle) * pixel
            found.append(Placed(Glyph("▲" if core else "△", (start + end) / 2, 1), start, end))
    return found


def with_triangles(line: Line, glyphs: list[Glyph]) -> list[Glyph]:
    """Each in place of whatever the network made of it."""
    for sign in triangles(line):
        before = [glyph for glyph in glyphs if glyph.at < sign.start]
        glyphs = [*before, sign.glyph, *(glyph for glyph in glyphs if glyph.at > sign.end)]
    return glyphs


def fully_placed(grey: Pixels, line: Line, glyphs: list[Glyph]) -> list[Placed]:
    """A character with more ink than it can have hides another. That is read on its own, or else it is doubtful."""
    letters, result = placed(line, glyphs), []
    pitch = max(digit_pitch(line, letters), 0.55 * line.box.height)
    for index, letter in enumerate(letters):
        text, at, width = letter.glyph.text, letter.glyph.at, letter.end - letter.start
        if letter.is_digit or text in ",.$":
            # Within a number, a digit may have been given some of a comma's ink.
            before, after = (
                0 <= other < len(letters) and letters[other].glyph.text in "0123456789,.-/"
                for other in (index - 1, index + 1)
            )
            overhang = max((at - letter.start) * (not before), (letter.end - at) * (not after))
            hides = width > (_END_DIGIT if overhang > 0.85 * pitch else _INNER_DIGIT) * pitch
        else:
            hides = is_wide(text) and width > _WIDE * line.box.height and not line.is_flat
        result += _parted(grey, line, letter) if hides and not line.box.angle else [letter]
    return result


def _parted(grey: Pixels, line: Line, letter: Placed) -> list[Placed]:
    count = len(line.profile)
    places = (np.flatnonzero(line.profile) + 0.5 - count / 2) * line.box.length / count
    places = places[(letter.start < places) & (places < letter.end)]
    gaps = np.diff(places)
    if not len(gaps) or gaps.max() < 1.5 * line.box.length / count:
        return [letter.doubted()]
    cut = int(gaps.argmax())
    spans = [(letter.start, float(places[cut])), (float(places[cut + 1]), letter.end)]
    parts = []
    for start, end in spans:
        if start < letter.glyph.at < end:
            parts.append(letter._replace(start=start, end=end, follows_space=False))
            continue
        read = read_glyphs(grey, line._replace(box=line.box.part(start, end)))
        if len(read) != 1 or read[0].chance < _LIKELY:
            return [letter.doubted()]
        parts.append(Placed(read[0]._replace(at=(start + end) / 2), start, end))
    if letter.glyph.text not in (part.glyph.text for part in parts):
        return [letter.doubted()]
    parts[0] = parts[0]._replace(follows_space=letter.follows_space)
    is_doubtful = letter.is_digit or letter.glyph.is_doubtful
    return [part.doubted() if is_doubtful or part.glyph.chance < _SURE else part for part in parts]
