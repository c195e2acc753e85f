"""Spells out a row of characters: where its spaces are, what is raised or lowered, and which way it reads."""

import re
from dataclasses import replace
from itertools import pairwise

from artifacts.documents.content.scripts import Shift, shifted
from artifacts.documents.formats.pdf.characters import as_meant, is_wide
from artifacts.documents.formats.pdf.glyphs import Gap, Glyph
from artifacts.documents.formats.pdf.right_to_left import RIGHT_TO_LEFT, in_reading_order

_LONGEST_SCRIPT = 12
_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        strict=True,
    )
)


def spelled(glyphs: list[Glyph]) -> str:
    """`glyphs` stand from left to right."""
    text = "".join([glyph.text for glyph in glyphs])
    if RIGHT_TO_LEFT.search(text):
        return as_meant(in_reading_order(glyphs))
    if not text.isascii() and not _ACCENTS.keys().isdisjoint(text):
        glyphs = _accented(glyphs)
    texts = [glyph.text for glyph in glyphs]
    gaps = [index for index, glyph in enumerate(glyphs) if glyph.gap and index]
    # PDFium takes spaced letters for words, and guesses a space after each.
    may_be_spaced = any(b - a < 3 and glyphs[b].gap is Gap.GUESSED for a, b in pairwise([0, *gaps]))
    spacing = letter_spacing(glyphs) if may_be_spaced else {}
    for index in gaps:
        if _is_spaced(glyphs[index - 1], glyphs[index], spacing.get(index, 0)):
            texts[index] = " " + texts[index]
    if len({glyph.baseline for glyph in glyphs}) > 1:
        texts = _with_scripts(glyphs, texts)
    return as_meant("".join(texts))


def _accented(glyphs: list[Glyph]) -> list[Glyph]:
    """TeX draws an accent as a character of its own, over the letter before or after it."""
    kept = glyphs[:1]
    for glyph in glyphs[1:]:
        last = kept[-1]
        accent, letter = (last, glyph) if last.text in _ACCENTS else (glyph, last)
        is_over = letter.left < (accent.left + accent.right) / 2 < letter.right
        if accent.text in _ACCENTS and is_over and letter.text.isalpha():
            text = letter.text.replace("\u0131", "i") + _ACCENTS[accent.text]
            kept[-1] = replace(letter, text=text, gap=last.gap)
        else:
            kept.append(glyph)
    return kept


def _is_spaced(last: Glyph, glyph: Glyph, letter_spacing: float) -> bool:
    if glyph.gap is Gap.TYPED:
        return True
    # Chinese and Japanese are justified by spreading the characters.
    least = 0.2 if is_wide(last.text) and is_wide(glyph.text) else 0.1
    size = min(glyph.size, last.size)
    distance = glyph.left - last.right
    if not letter_spacing and last.baseline == glyph.baseline and glyph.text.isalnum():
        # A box holds all of a letter's ink, and these reach into the space beside them, most of all in italics.
        distance += 0.09 * size * ((last.text in "fﬀVWY") + (glyph.text in "fjﬁﬂ"))
    return distance > max(least * size, letter_spacing + 0.1 * size)


def letter_spacing(glyphs: list[Glyph]) -> dict[int, float]:
    """How far the letters of spaced-out words stand apart, by the index of each after the first."""
    apart = [
        index
        for index, (last, glyph) in enumerate(pairwise(glyphs), 1)
        if glyph.left - last.right > 0.08 * glyph.size
    ]
    stretches: list[list[int]] = []
    for index in apart:
        if stretches and stretches[-1][-1] == index - 1:
            stretches[-1].append(index)
        else:
            stretches.append([index])
    spacing: dict[int, float] = {}
    # The first and last gap may be those beside words of the usual kind.
    inner = (
        stretch[stretch[0] > 1 : len(stretch) - (stretch[-1] < len(glyphs) - 1)] for stretch in stretches
    )
    for stretch in (stretch for stretch in inner if len(stretch) > 2):
        gaps = {index: glyphs[index].left - glyphs[index - 1].right for index in stretch}
        usual, size = sorted(gaps.values())[len(gaps) // 3], glyphs[stretch[0]].size
        text = "".join(
            " " * (gaps.get(index, 0) > usual + 0.15 * size or glyphs[index].gap is Gap.TYPED)
            + glyphs[index].text
            for index in (stretch[0] - 1, *stretch)
        )
        # Evenly spaced digits may be a scale from 1 to 5, unless they are closer than a space or spell an amount.
        has_word = re.search(r"[^\W\d]{4}|\d[,.]\d\d", text) or (
            usual < 0.21 * size and re.search(r"\w{4}", text)
        )
        if has_word and usual < 0.8 * size:
            spacing |= dict.fromkeys(stretch, usual + 0.05 * size)
    return spacing


def _with_scripts(glyphs: list[Glyph], texts: list[str]) -> list[str]:
    """A PDF does not say what is a superscript: it is only smaller and higher than what it touches."""
    starts = [
        index
        for index, glyph in enumerate(glyphs)
        if not index or abs(glyph.baseline - glyphs[index - 1].baseline) > 0.05 * glyph.size
    ]
    runs: list[tuple[str, Shift | None]] = []
    base = None
    for start, end in pairwise([*starts, len(glyphs)]):
        glyph, text = glyphs[start], "".join(texts[start:end])
        is_touching = not text.startswith(" ")
        shift = (
            _shift(glyph, base, beside_digit=texts[start - 1][-1].isdigit()) if base and is_touching else None
        )
        is_on_line = base and abs(base.baseline - glyph.baseline) < 0.05 * base.size
        if not shift and not is_on_line and end < len(texts) and not texts[end].startswith(" "):
            shift = _shift(glyph, glyphs[end], beside_digit=False)
        if not shift or end - start > _LONGEST_SCRIPT:
            base, shift = glyphs[end - 1], None
        runs.append((text, shift))
    return shifted(runs)


def _shift(glyph: Glyph, base: Glyph, *, beside_digit: bool) -> Shift | None:
    rise = (glyph.baseline - base.baseline) / base.size
    if glyph.size < 0.92 * base.size:
        up, down = 0.15, -0.07
    elif beside_digit and glyph.size < 1.05 * base.size:
        up, down = 0.24, -0.2
    else:
        return None
    return Shift.UP if rise > up else Shift.DOWN if rise < down else None
