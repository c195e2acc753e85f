"""The numbers and words of a page that OCR may have misread, each whole and with the words beside it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from artifacts.documents.content.selection import some
from artifacts.documents.formats.pdf.geometry import Box, extent
from artifacts.documents.formats.pdf.lines import Line, Piece

# An amount, a date or a code with its signs; a word; or a few characters of Chinese or Japanese.
_TOKEN = re.compile(
    r"[-−(△▲]?[$€£¥￥]?[-−]?[A-Za-z]*\d(?:[\dA-Za-z]|[-.,:/，．]+(?=[\dA-Za-z]))*[-%)]?"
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
                beside = text[max(offset + start - _BESIDE, 0) : offset + end + _BESIDE]
                yield Doubtful(piece.text[start:end], beside.strip(), is_number, box)
            offset += len(piece.text) + 1


def warnings_of(doubtful: list[Doubtful], page: int) -> Iterator[str]:
    if numbers := [one for one in doubtful if one.is_number]:
        yield f"Doubtful numbers on page {page}, to look at or ask about: {'; '.join(map(str, numbers))}."
    if words := [one for one in doubtful if not one.is_number]:
        yield f"Doubtful words on page {page}: {some(words, _WORDS_NAMED)}."


def _doubts(piece: Piece) -> Iterator[tuple[int, int, bool, Box]]:
    if not any(glyph.is_doubtful for glyph in piece.glyphs):
        return
    places = [index for index, character in enumerate(piece.text) if character != " "]
    glyph_at = dict(zip(places, piece.glyphs, strict=False))
    for token in _TOKEN.finditer(piece.text):
        glyphs = [glyph_at[index] for index in range(*token.span()) if index in glyph_at]
        if any(glyph.is_doubtful for glyph in glyphs):
            is_number = any(map(str.isnumeric, token[0]))
            yield *token.span(), is_number, extent(glyph.box for glyph in glyphs)
