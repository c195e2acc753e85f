"""Reads a line again by itself if it has the words, or nearly, and lies askew among the others.

OCR doubts every character of such a line, and gives it boxes that are much too large.
"""

from dataclasses import replace
from difflib import SequenceMatcher

from PIL import Image

from artifacts.documents.formats.ocr.recognised import Recognised, TextLine
from artifacts.documents.formats.pdf.geometry import Box, Matrix, then
from artifacts.documents.formats.pdf.redaction.matching import Wanted, fold
from artifacts.documents.formats.pdf.redaction.near_misses import near_misses
from artifacts.documents.formats.pdf.redaction.sights import Reader

_SAME_LINE = 0.8


def readings(
    image: Image.Image, to_unit: Matrix, page: int, reader: Reader, wanted: Wanted
) -> list[tuple[Recognised, Matrix]]:
    """Each line is in one of them."""
    first, kept, closer = reader.read(image, page), [], []
    for line in first.lines:
        text = fold(line.text)
        if _is_askew(line) and any(near_misses(wanted, text, [True] * len(text))):
            around = Box.around(corner for one in line.characters for corner in first.corners([one]))
            left, top, right, bottom = map(round, around.grown(4).within(Box(0, 0, *image.size)))
            second = reader.read(image.crop((left, top, max(left, right), max(top, bottom))), page)
            if same := [one for one in second.lines if _is_better(one, text, wanted)]:
                closer.append((replace(second, lines=same), then((1, 0, 0, 1, left, top), to_unit)))
                continue
        kept.append(line)
    return [(replace(first, lines=kept), to_unit), *closer]


def _is_askew(line: TextLine) -> bool:
    first, last = line.characters[0], line.characters[-1]
    return (
        not line.is_vertical
        and abs(first.top + first.bottom - last.top - last.bottom) > first.bottom - first.top
    )


def _is_better(line: TextLine, before: str, wanted: Wanted) -> bool:
    """It may clear up a near miss, but never take back words that were read exactly."""
    text = fold(line.text)
    return (
        not _is_askew(line)
        and SequenceMatcher(None, text, before).ratio() > _SAME_LINE
        and len(list(wanted.matches(text))) >= len(list(wanted.matches(before)))
    )
