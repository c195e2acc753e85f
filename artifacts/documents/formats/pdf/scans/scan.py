"""What OCR finds in a picture, as the glyphs and rules from which a page's layout is read."""

import re
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import median

import numpy
from PIL import Image

from artifacts.documents.formats.ocr.recognised import Recognised, TextLine
from artifacts.documents.formats.ocr.recognition import recognise
from artifacts.documents.formats.pdf.directions import DOWNWARDS
from artifacts.documents.formats.pdf.geometry import Box, Matrix, moved
from artifacts.documents.formats.pdf.glyphs import SLANTED, Gap, Glyph
from artifacts.documents.formats.pdf.scans.reading_order import in_order
from artifacts.documents.formats.pdf.scans.rules import find_rules

# In points. A photo has no true size, and the layout's tolerances suit print.
_USUAL_SIZE, _PLAUSIBLE_SIZES = 10.5, (6, 16)
_EM_OF_HEIGHT = 0.82
_DASHED_RULE = re.compile(r"[-=_*.·—–─ ]{6,}")


@dataclass
class Scan:
    """`words` are stretches of glyphs, in no order. All is in points on the upright page, which fills `box`."""

    words: list[list[Glyph]]
    rules: list[Box]
    box: Box
    has_text: bool = True
    # How many characters OCR was sure of.
    sure: int = 0
    picture: Image.Image | None = None

    @property
    def glyphs(self) -> list[Glyph]:
        return in_order(self.words)


def read_scan(
    picture: Image.Image, dpi: float, real: list[Glyph] | None = None, to_page: Matrix | None = None
) -> Scan:
    """A whole page. Its `real` text, which is not in the picture, is put in its place by way of `to_page`."""
    recognised = recognise(picture)
    em, scale = _em(recognised), 72 / dpi
    if not _PLAUSIBLE_SIZES[0] < em * scale < _PLAUSIBLE_SIZES[1] and recognised.lines:
        scale = _USUAL_SIZE / em
    box = Box(0, 0, recognised.page.width * scale, recognised.page.height * scale)
    scan = replace(_placed(recognised, box, 0), picture=recognised.page)
    if real and to_page:
        scan.words += _real_words(real, recognised, to_page, box)
    return scan


def read_part(picture: Image.Image, to_page: Matrix) -> Scan:
    """A picture on a page of real text, in that page's own coordinates."""
    recognised = recognise(picture)
    turns = _turns(recognised, to_page)
    room = Box(0, 0, *picture.size).moved(to_page).turned(turns)
    scale = min(room.width / recognised.page.width, room.height / recognised.page.height)
    box = room._replace(
        right=room.left + scale * recognised.page.width, bottom=room.top - scale * recognised.page.height
    )
    scan = _placed(recognised, box, turns)
    return replace(scan, rules=[rule.turned(-turns) for rule in scan.rules], box=room.turned(-turns))


def among(real: list[Glyph], parts: list[Scan]) -> list[Glyph]:
    """Each part goes after the nearest real text above it."""
    glyphs = list(real)
    for part in parts:
        boxes = [part.box.turned(turns) for turns in range(SLANTED + 1)]
        above = [
            (not box.left - box.width / 2 < glyph.left < box.right, glyph.baseline - box.top, -index)
            for index, glyph in enumerate(glyphs)
            if glyph.baseline > (box := boxes[glyph.turns]).top - glyph.size
        ]
        place = 1 - min(above)[2] if above else 0
        while 0 < place < len(glyphs) and glyphs[place].baseline == glyphs[place - 1].baseline:
            place += 1
        glyphs[place:place] = part.glyphs
    return glyphs


def _turns(recognised: Recognised, to_page: Matrix) -> int:
    """The quarter turns that set the PDF's own page upright."""
    a, b = to_page[:2]
    displayed = (0 if a > 0 else 2) if abs(a) > abs(b) else (1 if b > 0 else 3)
    return (displayed + recognised.turns) % 4


def _size(line: TextLine) -> float:
    across = (one.right - one.left if line.is_vertical else one.bottom - one.top for one in line.characters)
    return max(_EM_OF_HEIGHT * median(across), 1)


def _em(recognised: Recognised) -> float:
    return median([_size(line) for line in recognised.lines for _ in line.characters] or [1])


def _placed(recognised: Recognised, box: Box, turns: int) -> Scan:
    lines = [line for line in recognised.lines if line.text.strip() and not _DASHED_RULE.fullmatch(line.text)]
    if not lines:
        return Scan([], [], box, has_text=False)
    scale, em = box.width / recognised.page.width, _em(recognised)
    matrix = (scale, 0, 0, scale, box.left, box.top)
    rules = [rule.moved(matrix) for rule in find_rules(replace(recognised, lines=lines), em)]
    uprights = [rule for rule in rules if rule.height]
    words = []
    for line in lines:
        # A box's height varies with the letters in it, which the layout would take for other sizes of type.
        size = scale * (em if 0.75 < _size(line) / em < 1.25 else _size(line))
        words += _cut_at(_glyphs(line, matrix, size, turns), [] if line.is_vertical else uprights)
    return Scan(words, rules, box, sure=sum(not glyph.is_doubtful for word in words for glyph in word))


def _glyphs(line: TextLine, matrix: Matrix, size: float, turns: int) -> list[Glyph]:
    own = DOWNWARDS if line.is_vertical else 0
    boxes = [Box(c.left, -c.bottom, c.right, -c.top).moved(matrix).turned(own) for c in line.characters]
    baseline = median(box.centre[1] for box in boxes) - 0.35 * size
    glyphs, gap = [], Gap.GUESSED
    for one, box in zip(line.characters, boxes, strict=True):
        if one.text.isspace():
            gap = Gap.TYPED if glyphs else gap
            continue
        facing = (turns + own) % 4
        glyphs.append(
            Glyph(one.text, box.left, box.right, baseline, size, facing, gap, None, 0, one.is_doubtful)
        )
        gap = Gap.NONE
    return glyphs


def _cut_at(glyphs: list[Glyph], uprights: list[Box]) -> list[list[Glyph]]:
    """Two cells may have been read as one line, and the rule between them as a character."""
    size, middle = glyphs[0].size, glyphs[0].baseline + 0.35 * glyphs[0].size
    borders = [
        rule.left for rule in uprights if rule.bottom < middle - size / 2 < middle + size / 2 < rule.top
    ]
    kept = [
        glyph
        for glyph in glyphs
        if glyph.text not in "|丨│" or all(abs(x - glyph.box.centre[0]) > size / 2 for x in borders)
    ]
    words = [list(word) for _, word in groupby(kept, lambda g: sum(x < g.box.centre[0] for x in borders))]
    for word in words:
        first, last = word[0], word[-1]
        first.gap = Gap.GUESSED
        first.left = max([first.left, *(x + 0.1 * size for x in borders if x < first.box.centre[0])])
        last.right = min([last.right, *(x - 0.1 * size for x in borders if x >= last.box.centre[0])])
    return words


def _real_words(real: list[Glyph], recognised: Recognised, to_page: Matrix, box: Box) -> list[list[Glyph]]:
    """Each run moves as the scan beneath it did when that was set upright and level."""
    a, b, c, d, e, f = to_page
    forth = numpy.linalg.inv([[a, c, e], [b, d, f], [0, 0, 1]] @ numpy.reshape(recognised.back, (3, 3)))
    scale, turns = box.width / recognised.page.width, _turns(recognised, to_page)

    def placed(x: float, y: float) -> complex:
        across, down, depth = forth @ (x, y, 1)
        return complex(*moved(across / depth, -down / depth, (scale, 0, 0, scale, 0, box.top)))

    words = []
    for (_, own, _), group in groupby(real, lambda glyph: (glyph.run, glyph.turns, glyph.baseline)):
        word = list(group)
        first, facing = word[0], SLANTED if own == SLANTED else (own - turns) % 4
        x, y = Box.around([(first.left, first.baseline)]).turned(-own).centre
        start = placed(x, y)
        ratio = abs(placed(x + 1, y) - start)
        left, baseline = Box.around([(start.real, start.imag)]).turned(facing).centre
        words.append(
            [
                replace(
                    glyph,
                    left=left + ratio * (glyph.left - first.left),
                    right=left + ratio * (glyph.right - first.left),
                    baseline=baseline,
                    size=ratio * glyph.size,
                    turns=facing,
                    gap=max(glyph.gap, Gap.GUESSED) if glyph is first else glyph.gap,
                    run=None,
                )
                for glyph in word
            ]
        )
    return words
