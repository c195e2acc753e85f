"""Gives each character of a line its share of the ink, and parts words and cells where the ink parts."""

import math
import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from artifacts.documents.formats.ocr.glyphs import Glyph, is_wide
from artifacts.documents.formats.ocr.ink import Line

# Their ink fills a corner of a wide cell.
_ROOMY = "，。、．：；！？（）「」『』【】《》〈〉〔〕・“”‘’"
_IN_FIGURE = re.compile("[0-9.,]+")


class Placed(NamedTuple):
    """Where a glyph's ink starts and ends, from the middle of the line."""

    glyph: Glyph
    start: float
    end: float
    follows_space: bool = False

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    def doubted(self) -> "Placed":
        return self._replace(glyph=self.glyph._replace(is_doubtful=True))

    @property
    def is_digit(self) -> bool:
        return "0" <= self.glyph.text <= "9"


def placed(line: Line, glyphs: list[Glyph]) -> list[Placed]:
    """All but the spaces."""
    spaced = [
        index > 0 and glyphs[index - 1].text == " " for index, one in enumerate(glyphs) if one.text != " "
    ]
    letters = [glyph for glyph in glyphs if glyph.text != " "]
    count = len(line.profile)
    pixel, result = line.box.length / count, []
    for glyph, is_spaced, (left, right) in zip(letters, spaced, pairwise(_cuts(line, letters)), strict=False):
        own = np.flatnonzero(line.profile[left:right])
        start, end = (left + own[0], left + own[-1] + 1) if len(own) else (left, right)
        result.append(
            Placed(glyph, float(start - count / 2) * pixel, float(end - count / 2) * pixel, is_spaced)
        )
    return result


def _cuts(line: Line, letters: list[Glyph]) -> list[int]:
    """The cheapest set of columns: near where the network puts each border, in gaps, and with ink between any two."""
    count = len(line.profile)
    pixel, height = line.box.length / count, line.box.height * count / line.box.length
    inked = np.flatnonzero(line.profile)
    after = np.searchsorted(inked, np.arange(count)).clip(0, len(inked) - 1)
    gaps = (inked[after] - inked[after - 1]) / height
    costs = np.where(line.profile > 0, 0.12 + 0.5 * line.profile, -gaps.clip(0, 0.6))
    ink_before = np.concatenate([[0], np.cumsum(line.profile)]) / height
    columns, totals, steps = np.array([0]), np.zeros(1), []
    for one, other in zip(letters, [*letters[1:], None], strict=True):
        choices, own = np.array([count]), np.zeros(1)
        if other:
            first, second = one.at / pixel + count / 2, other.at / pixel + count / 2
            expected = first + (second - first) * _width(one.text) / (_width(one.text) + _width(other.text))
            choices = np.arange(round(first - 0.15 * height), round(second + 0.15 * height) + 1).clip(
                0, count - 1
            )
            own = costs[choices] + abs(choices - expected) / height
        ways = (
            totals
            + (ink_before[choices, None] - ink_before[columns] < 0.008)
            + 9 * (choices[:, None] <= columns)
        )
        steps.append((columns, ways.argmin(1)))
        columns, totals = choices, ways.min(1) + own
    cuts, chosen = [count], 0
    for columns, best in reversed(steps):
        chosen = best[chosen]
        cuts.append(min(int(columns[chosen]), cuts[-1]))
    return cuts[::-1]


def _width(letter: str) -> float:
    """Roughly, in ems."""
    if is_wide(letter) or letter in "mwMW%@—":
        return 0.9
    return 0.28 if letter in "iljtfrI.,:;'!|()[]-/" else 0.68 if letter.isupper() else 0.52


def digit_pitch(line: Line, letters: list[Placed]) -> float:
    """From one digit to the next. Nearly every font gives all ten the same width."""
    pairs = [(a, b) for a, b in pairwise(letters) if a.is_digit and b.is_digit and not b.follows_space]
    return max(1, float(np.median([b.middle - a.middle for a, b in pairs] or 0.7 * line.box.height)))


def _figures_spaced(line: Line, letters: list[Placed]) -> list[Placed]:
    """The network takes the room after a comma or a point for a space, or the reverse. A space puts it off centre."""
    letters, pitch = list(letters), digit_pitch(line, letters)
    text = "".join(letter.glyph.text for letter in letters)
    for found in re.finditer(r"(?<=[0-9])[,.，](?=([0-9]+))", text):
        before, mark, after = letters[found.start() - 1 : found.end() + 1]
        off_centre = (after.middle + before.middle - 2 * mark.middle) / pitch
        if found[0] != "." and len(found[1]) != 3:
            after = after._replace(follows_space=after.follows_space or off_centre > 0.3)
        else:
            # One number, or two? Some fonts set every comma off centre, so a space must also have been suspected.
            is_suspected = after.glyph.space_chance > 0.05 or after.follows_space
            if is_suspected and 0.25 < off_centre < 0.7:
                letters[found.start() - 1], after = before.doubted(), after.doubted()
            if off_centre < 0.4:
                comma = mark.glyph._replace(text=found[0].replace("，", ","))
                letters[found.start()] = mark._replace(glyph=comma, follows_space=False)
                after = after._replace(follows_space=False)
        letters[found.end()] = after
    for index, (one, other) in enumerate(pairwise(letters), 1):
        is_apart = other.middle - one.middle > 1.3 * pitch and other.start - one.end > 0.45 * pitch
        if one.is_digit and other.is_digit and is_apart and not other.follows_space:
            # A space, or a point too faint to see.
            letters[index - 1 : index + 1] = (
                letters[index - 1].doubted(),
                other.doubted()._replace(follows_space=True),
            )
    return letters


def cells(line: Line, letters: list[Placed]) -> list[list[Placed]]:
    """Parted at wide gaps. The network may miss a space, which would make one number of two, or add one to a number."""
    letters = _figures_spaced(line, letters)
    narrow = [b.glyph.at - a.glyph.at for a, b in pairwise(letters) if not is_wide(a.glyph.text)]
    has_wide = any(is_wide(letter.glyph.text) for letter in letters)
    em = line.box.height * (
        1.05 if has_wide else float(np.clip(2 * np.median(narrow or 0) / line.box.height, 1, 1.8))
    )
    is_across = abs(math.sin(line.box.angle)) < 0.7
    gaps = [(other.start - one.end) / em for one, other in pairwise(letters)]
    found, usual_gap = [letters[:1]], float(np.median(gaps or 0))
    for (one, other), gap in zip(pairwise(letters), gaps, strict=True):
        pair = one.glyph.text + other.glyph.text
        gap -= 0.6 * sum(letter in _ROOMY for letter in pair)
        gap -= 0.2 * sum(is_wide(letter) and (letter.isdigit() or not is_across) for letter in pair)
        if gap > 1:
            found.append([other._replace(follows_space=False)])
        else:
            found[-1].append(other._replace(follows_space=gap > _least_space(pair, other, usual_gap)))
    return found


def _least_space(pair: str, second: Placed, usual_gap: float) -> float:
    """The gap that makes a space between these two, in ems. The less the network expects one, the wider it must be."""
    if second.follows_space:
        return 0.1 if any(map(is_wide, pair)) else -1
    if _IN_FIGURE.fullmatch(pair):
        return 0.7
    if second.glyph.space_chance > 0.02:
        return 0.22 if second.glyph.space_chance < 1 else 0.12
    return min(0.7, 0.2 + 1.5 * max(usual_gap, 0.06)) if pair.isascii() and pair.isalnum() else 0.7
