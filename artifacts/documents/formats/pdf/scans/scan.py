"""What OCR finds in a picture, as the glyphs and rules from which a page's layout is read."""

import re
from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy
from PIL import Image

from artifacts.documents.content.selection import some
from artifacts.documents.formats.ocr.recognised import Recognised
from artifacts.documents.formats.ocr.recognition import recognise
from artifacts.documents.formats.pdf.geometry import Box, Matrix, extent, moved
from artifacts.documents.formats.pdf.glyphs import SLANTED, Gap, Glyph
from artifacts.documents.formats.pdf.scans.curl import curl_of
from artifacts.documents.formats.pdf.scans.figures import settle_figures
from artifacts.documents.formats.pdf.scans.ink import is_blot, unread_marks
from artifacts.documents.formats.pdf.scans.reading_order import in_order
from artifacts.documents.formats.pdf.scans.rules import find_rules
from artifacts.documents.formats.pdf.scans.words import usual_size, words_of
from artifacts.documents.formats.pdf.spelling import spelled

# In points. A photo has no true size, and the layout's tolerances suit print.
_USUAL_SIZE, _PLAUSIBLE_SIZES = 10.5, (6, 16)
_MARKS_LOOKED_AT = 50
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
    # What it was made of, and the way from the picture that OCR was given to a PDF's page.
    origin: tuple[Recognised, Matrix] | None = None
    # Ink that was not read, such as handwriting, a seal or a blot.
    marks: list[Box] = field(default_factory=list)
    is_curled: bool = False

    @property
    def glyphs(self) -> list[Glyph]:
        return in_order(self.words, self.rules)

    @property
    def unread(self) -> list[str]:
        """Its marks, each by the words that are nearest to it."""
        near = dict.fromkeys(self._nearest(mark) for mark in self.marks[:_MARKS_LOOKED_AT])
        named = some([f'"{words}"' for words in near], 5)
        return [f"print or handwriting that OCR missed, a seal or a blot near {named}"] if near else []

    def _nearest(self, mark: Box) -> str:
        def distance(word: list[Glyph]) -> float:
            common = mark.within(extent((word[0].box, word[-1].box)).turned(-word[0].turns))
            return max(-common.width, 0) + 8 * max(-common.height, 0)

        return spelled(min(self.words, key=distance))[:24]


def read_scan(
    picture: Image.Image, dpi: float, real: list[Glyph] | None = None, to_page: Matrix | None = None
) -> Scan:
    """A whole page. Its `real` text, which is not in the picture, is put in its place by way of `to_page`."""
    recognised = recognise(picture)
    em, scale = usual_size(recognised.lines), 72 / dpi
    if not _PLAUSIBLE_SIZES[0] < em * scale < _PLAUSIBLE_SIZES[1] and recognised.lines:
        scale = _USUAL_SIZE / em
    box = Box(0, 0, recognised.page.width * scale, recognised.page.height * scale)
    scan = replace(_placed(recognised, em, box, 0), picture=recognised.page)
    scan.origin = (recognised, to_page) if to_page else None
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
    scan = _placed(recognised, usual_size(recognised.lines), box, turns)
    scan.origin = recognised, to_page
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


def _placed(recognised: Recognised, em: float, box: Box, turns: int) -> Scan:
    grey, scale = numpy.asarray(recognised.page.convert("L")), box.width / recognised.page.width
    found = [line for line in recognised.lines if line.text.strip() and not is_blot(line, grey)]
    if not (lines := [line for line in found if not _DASHED_RULE.fullmatch(line.text)]):
        return Scan([], [], box, has_text=False)
    matrix = (scale, 0, 0, scale, box.left, box.top)
    rules = find_rules(grey, lines, em)
    curl, is_curled = curl_of(lines, grey, em)
    words = words_of(lines, curl, grey, rules, matrix, turns)
    illegible = [Box(left, -bottom, right, -top) for left, top, right, bottom in recognised.unread]
    if not words:
        return Scan([], [], box, has_text=False)
    named, slight = unread_marks(grey, found, rules, em)
    marks = [mark.moved(matrix).turned(-turns) for mark in illegible + named]
    rules = [rule.moved(matrix) for rule in rules]
    level = [word for word in words if word[0].turns == turns]
    settle_figures(level, [mark.moved(matrix) for mark in illegible + named + slight], rules)
    sure = sum(not glyph.is_doubtful for word in words for glyph in word)
    return Scan(words, rules, box, sure=sure, marks=marks, is_curled=is_curled)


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
