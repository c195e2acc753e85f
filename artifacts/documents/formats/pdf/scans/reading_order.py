"""Puts what OCR found in the order in which a PDF would draw it: column by column, and in each line by line."""

import re
from collections import Counter
from itertools import groupby, pairwise, takewhile
from statistics import median, median_low

from artifacts.documents.formats.pdf.characters import is_wide
from artifacts.documents.formats.pdf.geometry import Box, extent
from artifacts.documents.formats.pdf.glyphs import SLANTED, Gap, Glyph
from artifacts.documents.formats.pdf.lines import FIGURE

Word = list[Glyph]

# In ems: the shortest line of a column of running text, and the gutter beside it.
_SHORTEST_LINE, _NARROWEST_GUTTER, _WIDEST_GUTTER = 8, 0.8, 7
_LEAST_LINES = 3
_GUTTERS_TRIED = 4
_SENTENCES = re.compile(r"[^\W\d][.,;]|[，。、；]")


def in_order(words: list[Word], rules: list[Box]) -> list[Glyph]:
    lots: dict[int, list[Word]] = {}
    for word in sorted(words, key=lambda word: -word[0].box.turned(-word[0].turns).top):
        lots.setdefault(word[0].turns, []).extend(_between_gaps(word))
    lots.pop(SLANTED, None)
    rows = [_levelled(row) for lot in lots.values() for row in _by_column(lot)]
    for row in rows:
        _close_up(row, rules)
    for above, below in pairwise(rows):
        # Should the layout take a stamp and the line under it for one paragraph, their words stay apart.
        if not 0.85 < above[-1].size / below[0].size < 1.15:
            below[0].gap = Gap.TYPED
    glyphs = [glyph for row in rows for glyph in row]
    return glyphs + [glyph for word in words if word[0].turns == SLANTED for glyph in word]


def _middle(word: Word) -> float:
    return word[0].baseline + 0.35 * word[0].size


def _text(word: Word) -> str:
    return "".join(glyph.text for glyph in word)


def _rows(words: list[Word]) -> list[list[Word]]:
    rows: list[list[Word]] = []
    for word in sorted(words, key=_middle, reverse=True):
        first = rows[-1][0] if rows else word
        if rows and _middle(first) - _middle(word) < 0.28 * (first[0].size + word[0].size):
            rows[-1].append(word)
        else:
            rows.append([word])
    return rows


def _levelled(row: list[Word]) -> list[Glyph]:
    """OCR's heights waver, which the layout would take for other lines, or for superscripts."""
    middle = median(map(_middle, row))
    row = sorted(row, key=lambda word: word[0].left)
    for (*_, last), (first, *_) in pairwise(row):
        # Two numbers stay two, however close their boxes are.
        if first.left - last.right < 0.2 * first.size and not (is_wide(last.text) and is_wide(first.text)):
            first.gap = max(first.gap, Gap.TYPED if first.gap else Gap.NONE)
    glyphs = [glyph for word in row for glyph in word]
    for before, after in pairwise(glyphs):
        # A smudge may have cut one number in two, and then the clear half is no more to be believed.
        if (
            after.gap
            and (before.text + after.text).isdigit()
            and after.left - before.right < 1.5 * after.size
        ):
            before.is_doubtful = after.is_doubtful = before.is_doubtful or after.is_doubtful
    size = median_low(glyph.size for glyph in glyphs)
    for glyph in glyphs:
        if 0.75 < glyph.size / size < 1.4:
            glyph.baseline, glyph.size = middle - 0.35 * size, size
    return glyphs


def _between_gaps(word: Word) -> list[Word]:
    """OCR may read on across a narrow gutter, or across the place of some real text."""
    gaps = (after.left - before.right > _NARROWEST_GUTTER * after.size for before, after in pairwise(word))
    cuts = [index for index, is_wide_gap in enumerate(gaps, 1) if is_wide_gap]
    return [word[start:end] for start, end in pairwise([0, *cuts, len(word)])]


def _close_up(row: list[Glyph], rules: list[Box]) -> None:
    """A Chinese or Japanese title, or the label of a total, is spread out, and would be taken for cells."""
    label = list(
        takewhile(
            lambda glyph: is_wide(glyph.text) and glyph.text.isalpha() and not glyph.text.isnumeric(), row
        )
    )
    if label and all(
        0.3 < (after.left - before.right) / after.size < 2.5 for before, after in pairwise(label)
    ):
        box = extent(glyph.box for glyph in label).turned(-row[0].turns)
        for before, after in pairwise(label) if not any(map(box.meets, rules)) else ():
            before.right, after.gap = after.left, Gap.NONE


def _by_column(words: list[Word]) -> list[list[Word]]:
    rows = _rows(words)
    for x in _gutters(words):
        start = 0
        for is_crossed, group in groupby(rows, lambda row: any(w[0].left < x < w[-1].right for w in row)):  # noqa: B023
            band = [word for row in group for word in row]
            left, right = [w for w in band if w[0].left < x], [w for w in band if w[0].left >= x]
            if not is_crossed and _are_columns(left, right, x):
                every = [word for row in rows for word in row]
                parts = every[:start], left, right, every[start + len(band) :]
                return [row for part in parts for row in _by_column(part)]
            start += len(band)
    return rows


def _is_long(word: Word) -> bool:
    return word[-1].right - word[0].left > _SHORTEST_LINE * word[0].size


def _gutters(words: list[Word]) -> list[float]:
    """Just left of where several long lines begin."""
    long = list(filter(_is_long, words))
    size = median([word[0].size for word in long] or [1])
    starts = Counter(round(word[0].left / size) for word in long).most_common(_GUTTERS_TRIED)
    return [
        min(word[0].left for word in long if abs(word[0].left / size - start) <= 1) - 0.3 * size
        for start, count in starts
        if count > 1
    ]


def _are_columns(left: list[Word], right: list[Word], x: float) -> bool:
    """Both sides are sentences that reach the gutter. Figures on their own belong to rows, as in a table."""
    if sum(bool(FIGURE.fullmatch(_text(word))) for word in left + right) > 1 + len(left + right) / 12:
        return False
    for side in (left, right):
        near = [
            word for word in side if _is_long(word) and _distance(word, x) < _WIDEST_GUTTER * word[0].size
        ]
        is_prose = sum(bool(_SENTENCES.search(_text(word))) for word in near) > len(near) / 4
        if len(near) < max(_LEAST_LINES, 0.4 * len(_rows(side))) or not is_prose:
            return False
    return True


def _distance(word: Word, x: float) -> float:
    return min(abs(word[0].left - x), abs(word[-1].right - x))
