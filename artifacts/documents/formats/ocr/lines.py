"""Reads the lines of a level page."""

import math
import re
from itertools import pairwise
from statistics import fmean

import cv2

from artifacts.documents.formats.ocr import ink
from artifacts.documents.formats.ocr.boxes import Box, usual_height
from artifacts.documents.formats.ocr.detection import joined, squared
from artifacts.documents.formats.ocr.doubts import figure_threshold, read_again, with_doubts
from artifacts.documents.formats.ocr.glyphs import Glyph, is_wide, legibility, read_glyphs
from artifacts.documents.formats.ocr.networks import Pixels
from artifacts.documents.formats.ocr.placing import Placed, cells
from artifacts.documents.formats.ocr.recognised import Character, TextLine
from artifacts.documents.formats.ocr.signs import fully_placed, with_triangles
from artifacts.documents.formats.ocr.spelling import as_zero, respelt, script_of
from artifacts.documents.formats.ocr.stacks import is_rule, unstacked

# The time goes with a line's width. Latin letters begin to drop out under 0.7, and wide characters far later.
_USUAL, _SQUEEZED, _STRETCHED = 0.8, 0.58, 1.15
# In heights: a line that is worth squeezing.
_LONG = 12
# Of the mean chance of a line's characters.
_LEGIBLE, _WELL_READ = 0.6, 0.85
_ASKEW = math.radians(10)
_LATIN = re.compile("[A-Za-z][A-Za-z ]{5,}[a-z]")


def read_lines(page: Pixels, boxes: list[Box]) -> tuple[list[TextLine], list[Box]]:
    """Of those that were detected, and any that were missed. Also gives what looks like text and cannot be read."""
    grey = cv2.cvtColor(page, cv2.COLOR_RGB2GRAY)
    if not boxes:
        return [], []
    usual = usual_height(boxes)
    boxes = [squared(box, usual) for box in boxes]
    rules = [box for box in boxes if is_rule(grey, box)]
    boxes = unstacked(grey, [box for box in boxes if box not in rules])
    boxes = joined(boxes + ink.stray_marks(grey, boxes + rules))
    found = [line for box in boxes for line in ink.fitted(grey, box)]
    readings, unread, follows_wide = [], [], False
    for line in ink.distinct(found):
        is_long = line.box.length > _LONG * line.box.height
        line, glyphs = _read(grey, line, is_long and follows_wide)
        follows_wide = _is_wide(glyphs) if is_long else follows_wide
        glyphs = with_triangles(line, as_zero(glyphs))
        if _is_text(line, glyphs):
            readings.append((line, read_again(grey, line, glyphs)))
        elif line.box.length > 2.5 * line.box.height and not line.is_flat:
            unread.append(line.box)
    # In a picture with no text, some leaf or crack still looks a little like a character.
    if not any(_chance(glyphs) > _WELL_READ and legibility(glyphs) > 0.9 for _, glyphs in readings):
        return [], unread + [line.box for line, glyphs in readings if len(glyphs) > 2]
    script = script_of("".join(glyph.text for _, glyphs in readings for glyph in glyphs))
    lines, threshold = [], figure_threshold([glyphs for _, glyphs in readings])
    for line, glyphs in readings:
        is_doubtful = _chance(glyphs) < _WELL_READ or _is_askew(line.box, glyphs)
        glyphs = with_doubts(line, respelt(_latin_spaced(grey, line, glyphs), script), threshold)
        for cell in cells(line, fully_placed(grey, line, glyphs)):
            lines.append(_text_line(line.box, cell, is_doubtful))
    return lines, unread


def _read(grey: Pixels, line: ink.Line, squeeze: bool) -> tuple[ink.Line, list[Glyph]]:
    """The line as it reads best, and its glyphs."""
    if line.is_flat and line.box.length < 1.6 * line.box.height and line.profile.all():
        # Alone, a dash gives the network nothing to go by.
        # A stubby one may be dirt, which must not pass for the minus of a figure beside it.
        is_stubby = line.ink.shape[1] < 1.6 * line.ink.shape[0]
        return line, [Glyph("-" if line.box.length < line.box.height else "—", 0, 1, is_doubtful=is_stubby)]
    if squeeze and _is_wide(glyphs := read_glyphs(grey, line, _SQUEEZED)) and all(map(_is_unhurt, glyphs)):
        return line, glyphs
    glyphs = read_glyphs(grey, line, _USUAL)
    is_one = len(glyphs) < 2 or (line.box.length < 1.8 * line.box.height and not _is_wide(glyphs))
    if is_one and line.box.angle == math.pi / 2:
        # One narrow character, not a vertical line.
        x, y, length, height, _ = line.box
        for level in ink.fitted(grey, Box(x, y, height + 0.4 * length, 1.4 * length))[:1]:
            return _read(grey, level, False)
    is_narrow = len(glyphs) > 3 and line.box.length / len(glyphs) < 0.39 * line.box.height
    has_dropped = not _is_wide(glyphs) and any(one.other_chance - (1 - one.chance) > 0.25 for one in glyphs)
    if is_narrow or has_dropped or _chance(glyphs) < 0.95:
        glyphs = max(glyphs, read_glyphs(grey, line, _STRETCHED), key=legibility)
    is_stacked = _is_wide(glyphs) and line.box.height > 1.6 * line.box.length
    if _chance(glyphs) < _WELL_READ or abs(line.box.angle) > _ASKEW or is_stacked:
        for other in line.other_ways(grey):
            turned = read_glyphs(grey, other, _USUAL)
            if len(turned) > 1 and legibility(turned) > 1.2 * legibility(glyphs) + 0.7:
                line, glyphs = other, turned
    return line, glyphs


def _latin_spaced(grey: Pixels, line: ink.Line, glyphs: list[Glyph]) -> list[Glyph]:
    """Amid Chinese or Japanese the network leaves out the spaces of Latin words, so those are read on their own."""
    text, glyphs = "".join(glyph.text for glyph in glyphs), list(glyphs)
    for found in _LATIN.finditer(text) if any(map(is_wide, text)) else ():
        letters = [index for index in range(*found.span()) if text[index] != " "]
        margin = 0.4 * line.box.height
        box = line.box.part(glyphs[letters[0]].at - margin, glyphs[letters[-1]].at + margin)
        alone = "".join(glyph.text for glyph in read_glyphs(grey, line._replace(box=box)))
        for before, after in pairwise(letters):
            # Its ends may have been cut off.
            if f"{text[before]} {text[after]}" in alone:
                glyphs[after] = glyphs[after]._replace(space_chance=1)
    return glyphs


def _is_unhurt(glyph: Glyph) -> bool:
    """By squeezing, which drops narrow characters and blurs wide ones."""
    is_letter = glyph.text.isalnum()
    return glyph.other_chance - (1 - glyph.chance) < 0.05 and (glyph.chance > 0.8 or not is_letter)


def _chance(glyphs: list[Glyph]) -> float:
    return fmean([glyph.chance for glyph in glyphs if glyph.text != " "] or [0])


def _is_wide(glyphs: list[Glyph]) -> bool:
    return sum(is_wide(glyph.text) for glyph in glyphs) > 0.6 * len(glyphs)


def _is_text(line: ink.Line, glyphs: list[Glyph]) -> bool:
    """Any blot looks like some character, so one or two must look much like theirs."""
    text = "".join(glyph.text for glyph in glyphs).strip()
    if len(text) < 3 and abs(line.box.angle) > _ASKEW:
        return len(text) == 2 and _chance(glyphs) > _WELL_READ and text.isalnum()
    if text in ("0", "O", "o", "1", "l", "I"):
        # Alone, these share their chances.
        return (
            glyphs[0].chance + sum(chance for other, chance in glyphs[0].others if other in "0Oo1lI")
            > _LEGIBLE
        )
    return _chance(glyphs) > (_LEGIBLE if len(text) > 2 or text.isdigit() else 0.7)


def _is_askew(box: Box, glyphs: list[Glyph]) -> bool:
    """Its place among the rows is then a guess."""
    return abs(box.angle) > _ASKEW and not (abs(box.angle - math.pi / 2) < _ASKEW and _is_wide(glyphs))


def _text_line(box: Box, letters: list[Placed], is_doubtful: bool) -> TextLine:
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
        Character(
            glyph.text, *box.part(*span).bounds(), glyph.is_doubtful or (is_doubtful and glyph.text != " ")
        )
        for glyph, span in zip(shown, pairwise([*edges, letters[-1].end + margin]), strict=True)
    ]
    return TextLine(characters, abs(math.sin(box.angle)) > 0.7 and len(characters) > 1)
