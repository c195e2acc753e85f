"""Which characters may be wrong. The network's own confidence says nothing of those that it drops."""

import re
from difflib import SequenceMatcher

from artifacts.documents.formats.ocr.glyphs import Glyph, read_glyphs
from artifacts.documents.formats.ocr.ink import Line
from artifacts.documents.formats.ocr.networks import Pixels
from artifacts.documents.formats.ocr.placing import placed

# Figures, with enough on each side for a sign and some context.
_FIGURES = re.compile(r"(?:.{0,3}\d)+.{0,3}")


def read_twice(grey: Pixels, line: Line, glyphs: list[Glyph]) -> list[Glyph]:
    letters = placed(line, glyphs)
    for found in _FIGURES.finditer("".join(letter.glyph.text for letter in letters)):
        first, last = letters[found.start()], letters[found.end() - 1]
        part = line._replace(box=line.box.part(first.start, last.end))
        middle = (first.start + last.end) / 2
        again = [one._replace(at=one.at + middle) for one in read_glyphs(grey, part, 1.3, 0.6)]
        start, end = glyphs.index(first.glyph), glyphs.index(last.glyph) + 1
        glyphs = [*glyphs[:start], *_compared(glyphs[start:end], again), *glyphs[end:]]
    return glyphs


def _compared(first: list[Glyph], second: list[Glyph]) -> list[Glyph]:
    texts = ["".join(glyph.text for glyph in reading) for reading in (first, second)]
    first = list(first)
    for kind, start, end, other_start, other_end in SequenceMatcher(
        None, *texts, autojunk=False
    ).get_opcodes():
        if kind != "equal" and (texts[0][start:end] + texts[1][other_start:other_end]).strip():
            for index in (
                range(start, end) if end > start else range(max(0, start - 1), min(len(first), end + 1))
            ):
                first[index] = first[index]._replace(is_doubtful=True)
    return first
