"""OCR's lines as glyphs with a size, a baseline and true gaps, cut where a rule parts two cells."""

import unicodedata
from itertools import pairwise
from statistics import median
from typing import Any

from artifacts.documents.formats.ocr.recognised import Character, TextLine
from artifacts.documents.formats.pdf.characters import is_wide
from artifacts.documents.formats.pdf.directions import DOWNWARDS
from artifacts.documents.formats.pdf.geometry import Box, Matrix, moved
from artifacts.documents.formats.pdf.glyphs import Gap, Glyph
from artifacts.documents.formats.pdf.scans.ink import blanks_in

# In ems: blanks that are more than a space, and more than the room that a narrow sign leaves in its square.
_WIDE_SPACE, _WIDE_BLANK, _CELL_GAP, _WIDER_THAN_A_SIGN = 0.55, 0.8, 1.1, 1.4
_BARS, _STROKES = "|丨│｜", "1lI-—一"


def usual_size(lines: list[TextLine]) -> float:
    """In pixels."""
    return _em_of_height(lines) * median([_height(line) for line in lines for _ in line.characters] or [1])


def words_of(
    lines: list[TextLine], curl: list[float], grey: Any, rules: list[Box], matrix: Matrix, turns: int
) -> list[list[Glyph]]:
    """`matrix` takes pixels, measured upwards, to points on a page that has been given `turns`."""
    em, ratio = usual_size(lines), _em_of_height(lines)
    words = []
    is_vertical = 2 * sum(len(line.text) for line in lines if line.is_vertical) > sum(
        len(line.text) for line in lines
    )
    for found, drop in zip(lines, curl, strict=True):
        # One character runs whichever way the others do.
        line = (
            found._replace(is_vertical=True)
            if is_vertical and len(found.text) == 1 and is_wide(found.text)
            else found
        )
        # A box's height varies with the letters in it, and its length with the typeface, but not both alike.
        low, high = sorted((ratio * _height(line), _pitch(line.characters, line)))
        least, most = (0.85, 1.15) if len(line.characters) > 2 else (0, 1.5)
        size = low if low > most * em else high if high < least * em else em
        if not (glyphs := _glyphs(line, size)):
            continue
        if not line.is_vertical:
            _open_gaps(glyphs, blanks_in(line, grey, size))
        for glyph in glyphs:
            glyph.baseline += drop
        words += [glyphs] if line.is_vertical else _cut_at(glyphs, rules)
    for glyph in (glyph for word in words for glyph in word):
        origin = Box.around([moved(0, 0, matrix)]).turned(glyph.turns)
        glyph.left, glyph.right = (origin.left + matrix[0] * x for x in (glyph.left, glyph.right))
        glyph.baseline, glyph.size = origin.top + matrix[0] * glyph.baseline, matrix[0] * glyph.size
        glyph.turns = (glyph.turns + turns) % 4
    return words


def _box(one: Character, line: TextLine) -> Box:
    return Box(one.left, -one.bottom, one.right, -one.top).turned(DOWNWARDS * line.is_vertical)


def _height(line: TextLine) -> float:
    return max(median(_box(one, line).height for one in line.characters), 1)


def _pitch(characters: list[Character], line: TextLine) -> float:
    """The size of type that their widths suggest: an ideograph takes an em, and a letter about half."""
    ems = sum(1 if is_wide(one.text) else 0.53 if one.text.isalnum() else 0.28 for one in characters)
    return sum(_box(one, line).width for one in characters) / ems


def _em_of_height(lines: list[TextLine]) -> float:
    """How roomy OCR's boxes are."""
    ratios = [
        _pitch(line.characters[1:-1], line) / _height(line) for line in lines if len(line.characters) > 4
    ]
    return min(max(median(ratios or [0.9]), 0.7), 1.1)


def _glyphs(line: TextLine, size: float) -> list[Glyph]:
    boxes = [_box(one, line) for one in line.characters]
    baseline = median(box.centre[1] for box in boxes) - 0.35 * size
    glyphs: list[Glyph] = []
    gap, turns = Gap.GUESSED, DOWNWARDS * line.is_vertical
    for one, box in zip(line.characters, boxes, strict=True):
        # OCR takes the end of a rule for an underscore.
        if one.text.isspace() or (one.text == "_" and one.is_doubtful):
            gap = Gap.TYPED if glyphs else gap
            continue
        glyphs.append(
            Glyph(one.text, box.left, box.right, baseline, size, turns, gap, is_doubtful=one.is_doubtful)
        )
        gap = Gap.NONE
    return glyphs


def _open_gaps(glyphs: list[Glyph], blanks: list[tuple[float, float]]) -> None:
    """OCR reads a wide gap as one space or as none, and a cell would run into the one beside it."""
    first, last, size = glyphs[0], glyphs[-1], glyphs[0].size
    borders = [(before.right + after.left) / 2 for before, after in pairwise(glyphs)]
    for start, end in blanks:
        index = min(range(len(borders)), key=lambda at: abs(borders[at] - (start + end) / 2), default=-1)
        is_between = index >= 0 and start - 0.3 * size < borders[index] < end + 0.3 * size
        # A box may reach out to a rule. What lies beyond a wide blank is then not the character.
        is_spare = end - start > _WIDE_BLANK * size and not is_between
        if (start <= first.left + 1 or (is_spare and first is not last)) and end < first.right:
            first.left = end
        elif (end >= last.right - 1 or (is_spare and first is not last)) and start > last.left:
            last.right = start
        elif is_between:
            before, after = glyphs[index : index + 2]
            is_wide_gap = end - start > _least_gap(before, after) * size and not _is_one_number(before, after)
            if is_wide_gap and before.left < start and end < after.right:
                before.right, after.left, after.gap = start, end, Gap.GUESSED


def _least_gap(before: Glyph, after: Glyph) -> float:
    pair = before.text + after.text
    if any(not one.isascii() and unicodedata.category(one) != "Lo" for one in pair):
        return _WIDER_THAN_A_SIGN
    if after.gap:
        # A till's typeface has wide spaces, which part no cells unless they part two figures.
        return (
            _WIDE_SPACE
            if before.text.isdigit() and (after.text.isdigit() or after.text in "$-")
            else _CELL_GAP
        )
    return _WIDE_BLANK if pair.isalnum() else _WIDER_THAN_A_SIGN


def _cut_at(glyphs: list[Glyph], rules: list[Box]) -> list[list[Glyph]]:
    """Two cells may have been read as one line, and the rule between them as a character."""
    size, middle = glyphs[0].size, glyphs[0].baseline + 0.35 * glyphs[0].size
    borders = [rule.left for rule in rules if rule.bottom < middle - size / 2 < middle + size / 2 < rule.top]
    if len(glyphs) == 1 and glyphs[0].text in _STROKES:
        x = glyphs[0].box.centre[0]
        if any(rule.grown(0.15 * size).holds(x, middle) for rule in rules):
            return []
    words: list[list[Glyph]] = []
    for glyph in glyphs:
        x = glyph.box.centre[0]
        if glyph.text in _BARS and any(abs(border - x) < size / 2 for border in borders):
            continue
        last = words[-1][-1] if words else glyph
        is_parted = any(last.box.centre[0] <= border < x for border in borders)
        if is_parted and _is_one_number(last, glyph):
            # More likely its box reaches over the rule, and half a number would be another number.
            is_parted, glyph.is_doubtful = False, True
        if is_parted or not words:
            words.append([])
            glyph.gap = Gap.GUESSED
        words[-1].append(glyph)
    for word in words:
        first, last = word[0], word[-1]
        first.left = max([first.left, *(x + 0.1 * size for x in borders if x < first.right - 0.3 * size)])
        last.right = min([last.right, *(x - 0.1 * size for x in borders if x > last.left + 0.3 * size)])
    return words


def _is_one_number(before: Glyph, after: Glyph) -> bool:
    return not after.gap and all(glyph.text.isdigit() or glyph.text in ",." for glyph in (before, after))
