"""Gathers the characters of a PDF page into lines, in the order drawn, each cut where it has a wide gap."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

import pypdfium2
import pypdfium2.raw as pdfium

from artifacts.documents.content.numerals import raised

# In heights of a line: the gap that parts two cells.
_CELL_GAP = 0.8
# PDFium's sign for a hyphen that ends a line.
_HYPHEN = 2
# Fonts give one glyph to an ideograph and its look-alike radical, and many writers name the radical.
_LOOK_ALIKES = re.compile("[\u2e80-\u2fdf\ufb00-\ufb06]")
_MARKER = re.compile(r"\W|[\ue000-\uf8ff]|o|\(?\w{1,3}[.)、]")
_ANGLES_SAMPLED = 50
# A box's left, right, top and bottom once the page has been given so many quarter turns clockwise.
_TURNED: dict[int, Callable[[pdfium.FS_RECTF], tuple[float, float, float, float]]] = {
    0: lambda box: (box.left, box.right, box.top, box.bottom),
    1: lambda box: (box.bottom, box.top, -box.left, -box.right),
    2: lambda box: (-box.right, -box.left, -box.bottom, -box.top),
    3: lambda box: (-box.top, -box.bottom, box.right, box.left),
}


@dataclass
class Piece:
    """Text on one line with no wide gap in it. Heights are measured upwards."""

    left: float
    right: float
    top: float
    bottom: float
    text: str = ""

    @property
    def height(self) -> float:
        return self.top - self.bottom


Line = list[Piece]


def page_lines(page: pypdfium2.PdfPage) -> list[Line]:
    """PDFium orders text as it would be displayed, so a page that lies on its side is first set upright."""
    with closing(page.get_textpage()) as text_page:
        turns = _turns(text_page)
        if page.get_rotation() == 90 * turns:
            return _lines(text_page, turns)
    page.set_rotation(90 * turns)
    with closing(page.get_textpage()) as text_page:
        return _lines(text_page, turns)


def _turns(text_page: pypdfium2.PdfTextPage) -> int:
    count = text_page.count_chars()
    angles = Counter(
        round(-pdfium.FPDFText_GetCharAngle(text_page, index) / (math.pi / 2)) % 4
        for index in range(0, count, count // _ANGLES_SAMPLED + 1)
        if not pdfium.FPDFText_IsGenerated(text_page, index)
    )
    return max(angles, key=angles.__getitem__, default=0)


def _lines(text_page: pypdfium2.PdfTextPage, turns: int) -> list[Line]:
    lines: list[Line] = []
    handle, box = text_page.raw, pdfium.FS_RECTF()
    pointer, upright = ctypes.byref(box), _TURNED[turns]
    gap = "\n"
    for index in range(text_page.count_chars()):
        code = pdfium.FPDFText_GetUnicode(handle, index)
        character = "-" if code == _HYPHEN else chr(code) if 0 < code <= 0x10FFFF else "\ufffd"
        if character in " \t\r\n":
            gap += character
            continue
        pdfium.FPDFText_GetLooseCharBox(handle, index, pointer)
        glyph = Piece(*upright(box), character)
        if "\n" in gap and not (lines and _continues(lines[-1][-1], glyph)):
            lines.append([glyph])
        else:
            _extend(lines[-1], glyph, spaced=bool(gap))
        gap = "\n" if code == _HYPHEN else ""
    for line in lines:
        for piece in line:
            text = piece.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            piece.text = _LOOK_ALIKES.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return lines


def _continues(last: Piece, glyph: Piece) -> bool:
    """PDFium also breaks a line at a superscript, or where the font changes."""
    return last.bottom < glyph.bottom + glyph.height / 2 < last.top and glyph.left >= last.right - 1


def _extend(line: Line, glyph: Piece, *, spaced: bool) -> None:
    last = line[-1]
    distance = glyph.left - last.right
    is_marker = len(line) == 1 and len(last.text) < 6 and _MARKER.fullmatch(last.text)
    if 0 < _CELL_GAP * glyph.height < distance and not is_marker:
        line.append(glyph)
        return
    is_raised = glyph.bottom > last.bottom + last.height / 4 and glyph.height < 0.8 * last.height
    if is_raised and distance < glyph.height / 4:
        last.text += raised(glyph.text, after=last.text)
    else:
        last.text += " " * spaced + glyph.text
    last.right = max(last.right, glyph.right)
