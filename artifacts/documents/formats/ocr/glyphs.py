"""Reads the characters of one line, with what else each might be."""

import unicodedata
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from artifacts.documents.formats.ocr import networks
from artifacts.documents.formats.ocr.ink import Line
from artifacts.documents.formats.ocr.networks import LINE_HEIGHT, STEP, Pixels

_PADDING = 12
# The network answers about so many pixels after the middle of a character.
_LAG = 3
_FILL = 0.72
# In heights.
_SHORT = 3


class Glyph(NamedTuple):
    """`at` is measured from the middle of the line. `others` are the next best readings, with their chances."""

    text: str
    at: float
    chance: float
    others: tuple[tuple[str, float], ...] = ()
    is_doubtful: bool = False
    # The chance of another character, in its place or passed over beside it.
    other_chance: float = 0
    # That a space comes before it.
    space_chance: float = 0


def is_wide(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) in "WF"


def legibility(glyphs: list[Glyph]) -> float:
    """About the number of letters and digits that are beyond doubt."""
    return sum(glyph.chance**8 for glyph in glyphs if glyph.text.isalnum())


def read_glyphs(grey: Pixels, line: Line, stretch: float = 1, fill: float = _FILL) -> list[Glyph]:
    """With the ink filling this share of the network's height. The time goes with `stretch`."""
    strip = strip_of(grey, line, stretch, fill)
    width = strip.shape[1]
    after = _PADDING + -(width + 2 * _PADDING) % STEP
    paper = (float(np.percentile(strip, 75)),)
    glyphs = decode(cv2.copyMakeBorder(strip, 0, 0, _PADDING, after, cv2.BORDER_CONSTANT, value=paper))
    pixel = (line.box.length + 0.2 * line.box.height) / width
    return [glyph._replace(at=(glyph.at - _PADDING - width / 2) * pixel) for glyph in glyphs]


def strip_of(grey: Pixels, line: Line, stretch: float = 1, fill: float = _FILL) -> Pixels:
    """Dark on light."""
    box = line.box._replace(length=line.box.length + 0.2 * line.box.height, height=line.box.height / fill)
    strip = box.cut(grey, max(4, round(box.length / box.height * LINE_HEIGHT * stretch)), LINE_HEIGHT)
    strip = cv2.normalize(~strip if line.is_light else strip, strip, 0, 255, cv2.NORM_MINMAX)
    if line.box.length < _SHORT * line.box.height:
        # With few characters to go by, the network takes a rule for a stroke: 日 becomes 旦, and 口 可.
        paper, rows = np.percentile(strip, 85), int(LINE_HEIGHT * (1 - fill) / 2)
        for margin in (strip[:rows], strip[-rows:]):
            if (margin.min(0) < paper - 30).mean() > 0.9:
                margin[:] = paper
    return strip


def decode(strip: Pixels) -> list[Glyph]:
    """Here `at` is in the strip's pixels."""
    steps, alphabet = networks.character_chances(strip), networks.alphabet()
    best = steps.argmax(1)
    starts = np.flatnonzero(np.diff(best, prepend=-1)).tolist()
    runs = [(start, end) for start, end in pairwise([*starts, len(best)]) if best[start]]
    spare = 1 - steps[:, 0] - steps[:, -1]
    glyphs = []
    for index, (start, end) in enumerate(runs):
        entry = best[start]
        chances = steps[start + steps[start:end, entry].argmax()]
        rivals = sorted(np.flatnonzero(chances[1:] > 0.0001) + 1, key=lambda other: -chances[other])[1:6]
        others = tuple((alphabet[other], float(chances[other])) for other in rivals)
        beside = runs[max(0, index - 1) : index + 2]
        around = np.s_[beside[0][1] if index else 0 : beside[-1][0] if end < runs[-1][1] else None]
        passed = spare[around] - steps[
            around, list({best[at] for at, _ in beside} - {len(alphabet) - 1})
        ].sum(1)
        chance = float(chances[entry])
        other = max(float(passed.max()), 1 - chance - float(chances[0]))
        space = float(steps[around.start : start + 1, -1].max())
        glyphs.append(
            Glyph(alphabet[entry], (start + end) / 2 * STEP - _LAG, chance, others, False, other, space)
        )
    return glyphs
