"""Which characters may be wrong. The network's own confidence says nothing of those that it drops.

So a figure is held against its ink, and read again at another size unless the two plainly agree.
"""

import re
from difflib import SequenceMatcher
from itertools import pairwise
from statistics import fmean

from artifacts.documents.formats.ocr.glyphs import Glyph, read_glyphs
from artifacts.documents.formats.ocr.ink import Line
from artifacts.documents.formats.ocr.networks import Pixels
from artifacts.documents.formats.ocr.placing import Placed, blots, digit_pitch, placed

# With enough on each side for a sign and some context.
_FIGURES = re.compile(r"(?:.{0,2}[0-9])+.{0,2}")
_FIGURES_AND_LATIN = re.compile(r"(?:.{0,2}[0-9A-Za-z])+.{0,2}")
_IN_FIGURES = "0123456789.,-()$"
_SURE = 0.99
_SURE_IN_FIGURE = 0.9
_SURE_IN_WORD = 0.7
# Heights of a line's ink, in the picture's pixels.
_CLEAR = 16
_TOO_SMALL = 8


def checked(grey: Pixels, line: Line, glyphs: list[Glyph], *, was_squeezed: bool) -> list[Glyph]:
    """The better of two readings, with its doubts."""
    letters = placed(line, glyphs)
    pattern = _FIGURES_AND_LATIN if was_squeezed else _FIGURES
    for found in pattern.finditer("".join(letter.glyph.text for letter in letters)):
        some = letters[found.start() : found.end()]
        is_plain = all(
            one.glyph.chance > _SURE and blots(line, one) == 1
            for one in some
            if one.glyph.text in _IN_FIGURES
        )
        if was_squeezed or line.box.height < _CLEAR or not is_plain or _misfits(line, some):
            part = line._replace(box=line.box.part(some[0].start, some[-1].end))
            middle = (some[0].start + some[-1].end) / 2
            again = [one._replace(at=one.at + middle) for one in read_glyphs(grey, part, 1.15, 0.62)]
            start, end = glyphs.index(some[0].glyph), glyphs.index(some[-1].glyph) + 1
            glyphs = [*glyphs[:start], *_better(glyphs[start:end], again, was_squeezed), *glyphs[end:]]
    misfits = _misfits(line, placed(line, glyphs))
    return [
        one._replace(is_doubtful=True) if one in misfits or _is_weak(line, one) else one for one in glyphs
    ]


def _is_weak(line: Line, glyph: Glyph) -> bool:
    if glyph.text.isdigit() and line.box.height < _TOO_SMALL:
        return True
    return glyph.text != " " and glyph.chance < (
        _SURE_IN_FIGURE if glyph.text in _IN_FIGURES else _SURE_IN_WORD
    )


def _better(first: list[Glyph], second: list[Glyph], was_squeezed: bool) -> list[Glyph]:
    readings = [[one for one in reading if one.text != " "] for reading in (first, second)]
    texts = ["".join(one.text for one in reading) for reading in readings]
    if texts[0] == texts[1]:
        return second if was_squeezed else first
    sure = [fmean([one.chance for one in reading] or [0]) for reading in readings]
    # Characters are dropped far more often than they are made up.
    pick = int(sure[1] + 0.05 * (len(texts[1]) - len(texts[0])) > sure[0])
    doubted = []
    for kind, start, end, _, _ in SequenceMatcher(
        None, texts[pick], texts[1 - pick], autojunk=False
    ).get_opcodes():
        if kind != "equal":
            doubted += readings[pick][start:end] or readings[pick][max(0, start - 1) : end + 1]
    return [one._replace(is_doubtful=True) if one in doubted else one for one in (first, second)[pick]]


def _misfits(line: Line, letters: list[Placed]) -> list[Glyph]:
    """Digits with more ink or more room than one takes, as beside a point or a sign that was not read."""
    pitch = digit_pitch(line, letters)
    misfits = [one.glyph for one in letters if one.is_digit and one.end - one.start > 1.15 * pitch]
    for one, other in pairwise(letters):
        if (
            one.is_digit
            and other.is_digit
            and not other.follows_space
            and 1.3 < (other.middle - one.middle) / pitch < 2.2
        ):
            misfits += [one.glyph, other.glyph]
    return misfits
