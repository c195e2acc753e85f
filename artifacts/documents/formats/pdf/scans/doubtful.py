"""The numbers and words of a page that OCR may have misread, each whole and with the words beside it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from artifacts.documents.formats.pdf.geometry import Box, extent
from artifacts.documents.formats.pdf.lines import Line, Piece

# An amount, a date or a code with its signs; a word; or a few characters of Chinese or Japanese.
_TOKEN = re.compile(
    r"[-−(△▲]?(?:[A-Z]{0,3}[$€£¥￥])?[-−.]?[A-Za-z]*\d"
    r"(?:[\dA-Za-z]|[-.,:/，．]+ ?(?=\d)|-(?=[A-Z])| (?=\d{3}\b))*[-%)]?"
    r"|[零壹貳贰參叁肆伍陸陆柒捌玖拾佰仟萬万億亿〇一二三四五六七八九十百千]{2,}"
    r"|[A-Za-zÀ-ɏ]+|\w"
)
_BESIDE = 16
_WORDS_NAMED = 20


class Doubtful(NamedTuple):
    """`text` is as it was read, and `beside` is its line around it. `box` is where the layout has it."""

    text: str
    beside: str
    is_number: bool
    box: Box

    def __str__(self) -> str:
        return f'"{self.text}"' + (f' in "{self.beside}"' if self.beside != self.text else "")


def doubtful_in(lines: list[Line]) -> Iterator[Doubtful]:
    for line in lines:
        text, offset = " ".join(piece.text for piece in line), 0
        for piece in line:
            for start, end, is_number, box in _doubts(piece):
                yield Doubtful(
                    piece.text[start:end], _around(text, offset + start, offset + end), is_number, box
                )
            offset += len(piece.text) + 1


def warnings_of(doubtful: list[Doubtful], page: int) -> Iterator[str]:
    if numbers := [one for one in doubtful if one.is_number]:
        yield f"Doubtful numbers on page {page}, to look at or ask about: {'; '.join(map(str, numbers))}."
    if words := [one for one in doubtful if not one.is_number]:
        more = len(words) - _WORDS_NAMED
        rest = f"; and {more:,} more, so rely on none of the page without a look" * (more > 0)
        yield f"Doubtful words on page {page}: {'; '.join(map(str, words[:_WORDS_NAMED]))}{rest}."


def _around(text: str, start: int, end: int) -> str:
    """Never part of a number, which would be another number."""
    start, end = max(start - _BESIDE, 0), end + _BESIDE
    for token in _TOKEN.finditer(text):
        start = token.start() if token.start() < start < token.end() else start
        end = token.end() if token.start() < end < token.end() else end
    return text[start:end].strip()


def _doubts(piece: Piece) -> list[tuple[int, int, bool, Box]]:
    """Doubtful words that follow each other are one."""
    if not any(glyph.is_doubtful for glyph in piece.glyphs):
        return []
    places = [index for index, character in enumerate(piece.text) if character != " "]
    glyph_at = dict(zip(places, piece.glyphs, strict=False))
    found: list[tuple[int, int, bool, Box]] = []
    for token in _TOKEN.finditer(piece.text):
        start, end = token.span()
        glyphs = [glyph_at[index] for index in range(start, end) if index in glyph_at]
        if any(glyph.is_doubtful for glyph in glyphs):
            is_number, box = any(map(str.isnumeric, token[0])), extent(glyph.box for glyph in glyphs)
            if found and not (is_number or found[-1][2]) and start - found[-1][1] < 2:
                start, _, _, before = found.pop()
                box = extent((before, box))
            found.append((start, end, is_number, box))
    return found
