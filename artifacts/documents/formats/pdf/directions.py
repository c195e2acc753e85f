"""Parts the characters of a page by the way that they run, so that each lot can be read as if upright."""

import re
from collections.abc import Iterable
from itertools import pairwise

from artifacts.documents.formats.pdf.characters import is_wide
from artifacts.documents.formats.pdf.glyphs import Gap, Glyph

# Vertical writing runs as text that was turned clockwise does: downwards, and line by line to the left.
DOWNWARDS = 3
# In ems. Lines of level text are never as close as the first, and a column is never spaced beyond the second.
_SOLID_PITCH = 1.12
_WIDEST_PITCH = 2.3
_READING_AID = re.compile("[\u3041-\u30ff\u3105-\u312fˊˇˋ˙]")


def by_direction(glyphs: list[Glyph], main_turns: int) -> list[list[Glyph]]:
    """The lots in the order in which they begin. Readings that are printed beside ideographs come last."""
    readings: list[Glyph] = []
    if any("\u2e80" <= text < "\ud800" for text in {glyph.text for glyph in glyphs}):
        glyphs, readings = _without_readings(glyphs)
        for column in _columns(glyphs, main_turns) + _columns(readings, main_turns):
            _lay_down(column, main_turns)
    if not readings and len({glyph.turns for glyph in glyphs} | {main_turns}) == 1:
        return [glyphs] if glyphs else []
    lots: dict[tuple[int, bool], list[Glyph]] = {}
    for group, is_reading in ((glyphs, False), (readings, True)):
        for glyph in group:
            lots.setdefault((glyph.turns, is_reading), []).append(glyph)
    for (turns, _), lot in lots.items():
        # PDFium has sorted these by their place along lines that are not theirs.
        if turns != main_turns:
            lot.sort(key=lambda glyph: glyph.run.order if glyph.run else 0)
    return list(lots.values())


def _without_readings(glyphs: list[Glyph]) -> tuple[list[Glyph], list[Glyph]]:
    """Ruby is kana or zhuyin at half the size of the smallest ideographs, and would split their words."""
    sizes = {glyph.size for glyph in glyphs if "\u3400" <= glyph.text < "\ua000"}
    limit = 0.62 * min(sizes, default=0)
    kept: list[Glyph] = []
    readings: list[Glyph] = []
    for glyph in glyphs:
        (readings if glyph.size < limit and _READING_AID.match(glyph.text) else kept).append(glyph)
    return kept, readings


def _middle(values: Iterable[float]) -> float:
    ordered = sorted(values)
    return ordered[(len(ordered) - 1) // 2]


def _centre(glyph: Glyph, upright: int) -> tuple[float, float]:
    if glyph.turns == upright:
        return (glyph.left + glyph.right) / 2, glyph.baseline + 0.38 * glyph.size
    return glyph.baseline + 0.38 * glyph.size, -(glyph.left + glyph.right) / 2


def _columns(glyphs: list[Glyph], upright: int) -> list[list[Glyph]]:
    """Each stretch of characters that stand one under the other."""
    stretches: list[list[Glyph]] = []
    start, axis, height = 0, 0.0, 0.0
    for index, glyph in enumerate([*glyphs, None]):
        if glyph and glyph.turns in (upright, (upright + DOWNWARDS) % 4):
            x, y = _centre(glyph, upright)
            drop, height = (height - y) / glyph.size, y
            # Only narrow characters, such as the digits of a date, share a place in a column.
            is_under = abs(x - axis) < 0.65 * glyph.size and -0.1 < drop < _WIDEST_PITCH
            if is_under and index > start and (drop > 0.25 or not is_wide(glyph.text)):
                continue
            axis = x
        if index - start > 1:
            first = start + (start > 0 and _side_by_side(glyphs[start - 1], glyphs[start], upright))
            last = index - (glyph is not None and _side_by_side(glyphs[index - 1], glyph, upright))
            stretches += [glyphs[first:last]] * (last - first > 1)
        elif index and stretches and _is_left_over(glyphs[start], stretches[-1], glyphs[start - 1], upright):
            stretches += [[glyphs[start]]] * (not glyph or not _side_by_side(glyphs[start], glyph, upright))
        start = index
    stretches = [stretch for stretch in stretches if _standing(stretch, upright)]
    inside = {id(glyph) for stretch in stretches for glyph in stretch}
    lines = {round(glyph.baseline) for glyph in glyphs if id(glyph) not in inside} if stretches else set()
    if not any(_is_column(_standing(stretch, upright), lines) for stretch in stretches):
        return []
    return [
        stretch
        for stretch in stretches
        if _is_column(standing := _standing(stretch, upright), lines)
        or not all(round(glyph.baseline) in lines for glyph in standing)
    ]


def _is_left_over(glyph: Glyph, column: list[Glyph], before: Glyph, upright: int) -> bool:
    """Whether it follows the column, alone at the head of the next."""
    if len(column) < 3 or column[-1] is not before or glyph.turns != upright:
        return False
    (x, y), (head_x, head_y) = _centre(glyph, upright), _centre(column[0], upright)
    return 0.9 < (head_x - x) / glyph.size < _WIDEST_PITCH and abs(y - head_y) < 2.2 * glyph.size


def _standing(stretch: list[Glyph], upright: int) -> list[Glyph]:
    return [glyph for glyph in stretch if glyph.turns == upright and glyph.text >= "\u2e80"]


def _side_by_side(first: Glyph, second: Glyph, upright: int) -> bool:
    is_level = first.turns == second.turns == upright and abs(first.baseline - second.baseline) < 1
    return is_level and abs(second.left - first.right) < 0.15 * second.size


def _is_column(standing: list[Glyph], lines: set[int]) -> bool:
    """Spaced more widely, and with other text level with each, they are the cells of a table."""
    if len(standing) < 3:
        return False
    pitch = _middle((a.baseline - b.baseline) / b.size for a, b in pairwise(standing))
    is_in_rows = sum(round(glyph.baseline) in lines for glyph in standing) > len(standing) / 2
    return pitch < _SOLID_PITCH or (pitch < 1.6 and not is_in_rows)


def _lay_down(column: list[Glyph], upright: int) -> None:
    """Gives each character the measures that it would have if it had been turned with its line."""
    axis = _middle(_centre(glyph, upright)[0] for glyph in column)
    for glyph in column:
        if glyph.turns == upright:
            glyph.left = -(glyph.baseline + 0.88 * glyph.size)
            glyph.right = glyph.left + glyph.size
            glyph.turns = (upright + DOWNWARDS) % 4
            glyph.gap = Gap.TYPED if glyph.gap is Gap.TYPED else Gap.NONE
        glyph.baseline = axis - 0.38 * glyph.size
