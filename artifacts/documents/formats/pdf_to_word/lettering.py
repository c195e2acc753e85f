"""Gives the pieces of a line their fonts, colours, underlines and links, and leaves their words as they were read."""

import re
import unicodedata
from bisect import bisect_left
from functools import cache
from itertools import groupby
from statistics import median

import pypdfium2.raw as pdfium

from artifacts.documents.content.blocks import Aside
from artifacts.documents.content.colours import contrast
from artifacts.documents.content.extraction import CONTROL
from artifacts.documents.content.text_width import text_width
from artifacts.documents.formats.pdf.characters import as_meant, is_wide
from artifacts.documents.formats.pdf.geometry import Box, extent
from artifacts.documents.formats.pdf.glyphs import SLANTED, Glyph
from artifacts.documents.formats.pdf.lines import Piece
from artifacts.documents.formats.pdf.page_reading import PageReading
from artifacts.documents.formats.pdf.paragraphs import side_by_side
from artifacts.documents.formats.pdf.right_to_left import RIGHT_TO_LEFT
from artifacts.documents.formats.pdf_to_word.artwork import WHITE, Artwork, Shape
from artifacts.documents.formats.pdf_to_word.figures import shown_box
from artifacts.documents.formats.pdf_to_word.model import (
    LABEL,
    Line,
    Look,
    Run,
    Stop,
    cut,
    main_look,
    text_of,
)

_WEB = re.compile(r"(?i)(https?://|mailto:|tel:)[^\x00-\x1f]+")
LEADER = re.compile(r"\s?(?:[.·…] ?){5,}\s*(?=\w{1,4}$)")


class Lettering:
    """`art` is None for a scan. `rules` are all of the page's, with their colours."""

    def __init__(self, reading: PageReading, art: Artwork | None, rules: dict[Box, str], turns: int) -> None:
        self.art, self.rules, self.turns = art, rules, turns
        self.paper = reading.box.turned(turns)
        # Of OCR's glyphs, by identity. Their sizes are estimates, and must let the words fit where they did.
        self.bold: set[int] = set()
        read = (
            piece
            for line in reading.layout.lines
            for piece in line
            if len(piece.text) > 7 and not piece.glyphs[0].run
        )
        fits = [piece.box.width / text_width(piece.text, piece.glyphs[0].size) for piece in read]
        self._scale = min(max(median(fits or [1]), 0.75), 1)
        self._level = sorted((rule for rule in rules if not rule.height), key=lambda rule: rule.top)
        self._doubtful = [one.box for one in reading.doubtful]
        noted = [(one, one.box.turned(turns)) for one in reading.annotations if art]
        self._links = [
            (box, one.stored) for one, box in noted if one.kind is Aside.LINK and is_web(one.stored)
        ]
        self._strikes = [box for one, box in noted if one.subtype == pdfium.FPDF_ANNOT_STRIKEOUT]

    def line(self, pieces: list[Piece]) -> Line:
        """Of pieces that stand side by side."""
        is_spread = "\t" not in side_by_side([piece.text for piece in pieces])
        runs: list[Run] = []
        placed: list[Glyph] = []
        for piece in pieces:
            if runs and not is_spread:
                runs.append(Run("\t", Look(*runs[-1].look[:5])))
                placed.append(placed[-1])
            placed += (glyphs := _glyph_of_each(piece))
            runs += self._runs(piece, glyphs)
        stops = [Stop(piece.left, piece.right) for piece in pieces[1:] if not is_spread]
        text, box = text_of(runs), extent(shown_box(piece, self.turns) for piece in pieces)
        line = Line(box, runs, main_look(runs), stops, words_left=box.left)
        first = next((at for at, one in enumerate(text) if one.isspace() or is_wide(one)), len(text))
        line.first_end = placed[max(first - 1, 0)].right
        if label := LABEL.match(text):
            line.words_left = placed[label.end()].left
        if leader := LEADER.search(text):
            line.runs = [*cut(runs, 0, leader.start()), Run("\t", line.look), *cut(runs, leader.end())]
            line.stops = [*stops[: text.count("\t", 0, leader.start())], Stop(box.right, box.right, "dot")]
        if self.art:
            run = placed[-1].run
            line.level = self.art.levels.get(run.order, 0) if run else 0
            behind = self.art.behind(box)
            line.fill = (
                behind.fill if behind and behind.fill != WHITE and behind.box.width > 0.9 * box.width else ""
            )
            if behind and behind.shape is Shape.PICTURE:
                # Text flows, and may leave the picture that it stood out against.
                line.runs = [
                    run._replace(look=run.look._replace(is_shaded=_blends(run.look.colour, WHITE)))
                    for run in line.runs
                ]
            line.runs = readable(line.runs, line.fill)
        return line

    def level_rules(self, bottom: float, top: float) -> list[Box]:
        start, end = (bisect_left(self._level, y, key=lambda rule: rule.top) for y in (bottom, top))
        return self._level[start:end]

    def _runs(self, piece: Piece, glyphs: list[Glyph]) -> list[Run]:
        main = sorted(piece.glyphs, key=lambda glyph: glyph.size)[len(piece.glyphs) * 3 // 4]
        size, room = main.size, piece.box.grown(main.size / 3)
        is_upright = main.turns == self.turns
        own = [
            rule
            for rule in self.level_rules(main.baseline - 0.27 * size, main.baseline + 0.52 * size)
            if is_upright and self.art and room.left < rule.left and rule.right < room.right
        ]
        under = [rule for rule in own if rule.top < main.baseline + 0.05 * size]
        through = [rule for rule in own if rule.top > main.baseline + 0.14 * size and rule.width > size / 2]
        through += [box for box in self._strikes if box.holds(box.left, main.baseline + size / 3)]
        links = [(box, link) for box, link in self._links if box.holds(box.left, main.baseline + size / 3)]
        doubts = [box for box in self._doubtful if box.holds(box.left, main.baseline + size / 3)]
        is_plain = not (own or through or links or doubts)
        looks = self.art.looks if self.art else {}
        styled: list[tuple[str, Look]] = []
        look, last = Look(), None
        for character, glyph in zip(piece.text, glyphs, strict=True):
            if (key := (glyph.run, glyph.size, glyph.baseline)) != last or not is_plain:
                last, x = key, (glyph.left + glyph.right) / 2
                shift = _shift(glyph, main) if glyph.run and main.turns != SLANTED else ""
                look = (
                    looks.get(glyph.run.order, Look()) if glyph.run and not glyph.run.is_invisible else Look()
                )
                look = look._replace(
                    size=min(
                        max(
                            round(2 * (size if shift else glyph.size) * (1 if glyph.run else self._scale))
                            / 2,
                            1,
                        ),
                        400,
                    ),
                    bold=look.bold or id(glyph) in self.bold,
                    underline=_spans(under, x),
                    strike=_spans(through, x) and character != "−",
                    shift=shift,
                    link=next((link for box, link in links if _spans([box], x)), ""),
                    is_doubtful=_spans(doubts, x),
                )
            if styled and styled[-1][0] == " " and (space := styled[-1][1])[5:] != look[5:]:
                styled[-1] = " ", Look(*space[:5])
            # Plain text has m² for what Word raises itself.
            is_raised = look.shift and unicodedata.normalize("NFKC", character) != character
            styled.append((as_meant(glyph.text)[0] if is_raised else character, look))
        return [
            Run(storable("".join(character for character, _ in group)), look)
            for look, group in groupby(styled, key=lambda one: one[1])
        ]


def is_web(link: str) -> bool:
    """Any other link could start a program, or open a file of whoever clicks on it."""
    return bool(_WEB.fullmatch(link))


def storable(text: str) -> str:
    return re.sub("[\ufffe\uffff]", "\ufffd", CONTROL.sub("\ufffd", text)).replace("\t", " ")


def _glyph_of_each(piece: Piece) -> list[Glyph]:
    """For each character of its text. A space has that of the plainer neighbour, so that none is raised."""
    glyphs, letters = piece.glyphs, len("".join(piece.text.split()))
    if RIGHT_TO_LEFT.search(piece.text):
        return [glyphs[len(glyphs) // 2]] * len(piece.text)
    if len(glyphs) != letters:
        glyphs = [glyph for glyph in glyphs for _ in as_meant(glyph.text)]
    found: list[Glyph] = []
    at = 0
    for character in piece.text:
        glyph = glyphs[min(at * len(glyphs) // max(letters, 1), len(glyphs) - 1)]
        found.append(found[-1] if character.isspace() and found and found[-1].size >= glyph.size else glyph)
        at += not character.isspace()
    return found


def _shift(glyph: Glyph, main: Glyph) -> str:
    rise = (glyph.baseline - main.baseline) / main.size * (glyph.size < 0.92 * main.size)
    return "superscript" if rise > 0.15 else "subscript" if rise < -0.07 else ""


def _spans(boxes: list[Box], x: float) -> bool:
    return any(box.left <= x <= box.right for box in boxes)


@cache
def _blends(colour: str, fill: str) -> bool:
    return contrast(colour, fill) < 1.4


def readable(runs: list[Run], fill: str) -> list[Run]:
    """On `fill`, which may be all that is carried over of what they stood out against."""
    fill = fill or WHITE
    ink = WHITE if _blends("000000", fill) else "000000"
    return [
        run._replace(look=run.look._replace(colour=ink))
        if _blends(run.look.colour, fill) and not run.look.is_shaded
        else run
        for run in runs
    ]
