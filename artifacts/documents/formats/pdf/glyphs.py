"""The characters of a PDF page, each with its place, its size and the way that it faces."""

import ctypes
import math
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import pypdfium2.raw as pdfium

from artifacts.documents.content.symbol_fonts import UNKNOWN
from artifacts.documents.formats.pdf.drawing import Run
from artifacts.documents.formats.pdf.geometry import Box

# The `turns` of text that no quarter turn sets upright, such as a watermark.
SLANTED = 4
# PDFium's sign for a hyphen that ends a line.
_HYPHEN = 2
_BLANKS = frozenset(map(ord, " \t\r\n\xa0"))
_WIDTHLESS = frozenset((0x200B, 0x200E, 0x200F, 0xFEFF))
_ANGLES_SAMPLED = 50
# In quarter turns: how far the lines of a scan may lean.
_LEAN = 0.12


class Gap(IntEnum):
    NONE = 0
    GUESSED = 1  # PDFium makes up spaces and line ends from distances.
    TYPED = 2


@dataclass(slots=True)
class Glyph:
    """Its measures are those on a page that has been given `turns` quarter turns clockwise to set it upright."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    turns: int
    gap: Gap
    # None where the page needs to know nothing more of it.
    run: Run | None = None
    index: int = 0
    # OCR was not sure of it.
    is_doubtful: bool = False

    @property
    def box(self) -> Box:
        return Box(self.left, self.baseline - 0.25 * self.size, self.right, self.baseline + 0.9 * self.size)


def main_turns(text: Any) -> int:
    count = pdfium.FPDFText_CountChars(text)
    angles = Counter(
        round(-pdfium.FPDFText_GetCharAngle(text, index) / (math.pi / 2)) % 4
        for index in range(0, count, count // _ANGLES_SAMPLED + 1)
        if not pdfium.FPDFText_IsGenerated(text, index)
    )
    return max(angles, key=angles.__getitem__, default=0)


def read_glyphs(text: Any) -> tuple[list[Glyph], list[Glyph]]:
    """All of them, and those for which the font names no character. This loop is most of the time spent."""
    glyphs: list[Glyph] = []
    unmapped = []
    box, matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
    x, y, pointer = ctypes.c_double(), ctypes.c_double(), ctypes.byref(box)
    box_of, no_gap = pdfium.FPDFText_GetLooseCharBox, Gap.NONE
    is_unmapped, is_generated = pdfium.FPDFText_HasUnicodeMapError, pdfium.FPDFText_IsGenerated
    gap, turns, baseline, size = Gap.NONE, 0, 0.0, 0.0
    top = bottom = math.nan
    for index, code in enumerate(_codes(text)):
        if code in _BLANKS:
            gap = (gap or Gap.GUESSED) if is_generated(text, index) else Gap.TYPED
            continue
        if code in _WIDTHLESS:
            continue
        # The second half of a character beyond U+FFFF.
        if 0xDC00 <= code < 0xE000 and glyphs and "\ud800" <= glyphs[-1].text < "\udc00":
            glyphs[-1].text = chr(0x10000 + (ord(glyphs[-1].text) - 0xD800 << 10) + code - 0xDC00)
            continue
        box_of(text, index, pointer)
        left, right = box.left, box.right
        # An upright character as high as the one before has its baseline and size.
        if turns or box.top != top or box.bottom != bottom:
            top, bottom = box.top, box.bottom
            pdfium.FPDFText_GetMatrix(text, index, matrix)
            pdfium.FPDFText_GetCharOrigin(text, index, x, y)
            turns, size = _stance(matrix, pdfium.FPDFText_GetFontSize(text, index))
            baseline, height = (y.value, -x.value, -y.value, x.value, y.value)[turns], top - bottom
            if turns:
                left, _, right, _ = turned = Box(left, bottom, right, top).turned(turns)
                height = turned.height
            # A Type 3 font may keep its size in its own matrix.
            size = size if size > height / 8 else height
        character = "-" if code == _HYPHEN else chr(code) if 0 < code <= 0x10FFFF else UNKNOWN
        glyphs.append(Glyph(character, left, right, baseline, size or 1, turns, gap, None, index))
        if is_unmapped(text, index):
            unmapped.append(glyphs[-1])
        gap = no_gap
    return glyphs, unmapped


def _codes(text: Any) -> list[int]:
    """All at once, unless PDFium's text has left out a character that it could not name."""
    count = pdfium.FPDFText_CountChars(text)
    buffer = (ctypes.c_ushort * (2 * count + 1))()
    if count > 0 and pdfium.FPDFText_GetText(text, 0, count, buffer) == count + 1:
        codes: list[int] = buffer[:count]
        # This stands for a hyphen that ends a line, and for a character that has no code.
        return [
            pdfium.FPDFText_GetUnicode(text, at) if code == 0xFFFE else code for at, code in enumerate(codes)
        ]
    return [pdfium.FPDFText_GetUnicode(text, index) for index in range(count)]


def _stance(matrix: pdfium.FS_MATRIX, font_size: float) -> tuple[int, float]:
    a, b = matrix.a * font_size, matrix.b * font_size
    size = abs(font_size * (a * matrix.d - b * matrix.c)) / (math.hypot(a, b) or 1)
    quarters = math.atan2(b, a) / (math.pi / 2)
    return (round(quarters) % 4 if abs(quarters - round(quarters)) < _LEAN else SLANTED), size
