"""Finds the fonts that name other characters than they draw, by reading some of each one's glyphs by OCR."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain

import pikepdf
from pikepdf import Dictionary, Name

from artifacts.documents.formats.pdf.page_pictures import page_picture
from artifacts.documents.formats.pdf.pages import open_pdf
from artifacts.documents.formats.pdf.redaction.boxes import BLOCK
from artifacts.documents.formats.pdf.redaction.fonts import Font, as_stored
from artifacts.documents.formats.pdf.redaction.matching import fold
from artifacts.documents.formats.pdf.redaction.near_misses import is_misreading
from artifacts.documents.formats.pdf.redaction.sights import Reader, Sight
from artifacts.documents.formats.pdf.redaction.subsets import program_of
from artifacts.documents.formats.pdf.text_layer import FONT_NAME

# In points, which are drawn as pixels.
_SIZE, _CELL, _ROW = 28, 30, 56
_COLUMNS, _ROWS = 40, 24
# Of each kind of character in a font.
_SAMPLE = 10
# The share of a sample that must be read as something else: OCR takes a part of any alphabet for Latin letters.
_MOSTLY = 0.55
# So many of it, too: ─ and ○ are read as 一 and O.
_LEAST_LETTERS, _LEAST_SIGNS = 2, 5

Glyph = tuple[Font, bytes]


def lying_fonts(fonts: Iterable[Font], reader: Reader) -> set[str]:
    """Their names. A font may be wrong in its digits alone, so each kind of character is judged by itself."""
    kinds: dict[object, list[Glyph]] = defaultdict(list)
    for font in (font for font in fonts if not _is_plain(font)):
        # Some writers cut a font into many of a glyph or two.
        owner = font if len(font.signs) > _LEAST_LETTERS else font.name
        for code, (text, _, is_unknown) in font.signs.items():
            if not is_unknown and len(text.strip()) == 1 and text != BLOCK:
                kinds[owner, text.isdigit(), text.isalpha(), text.isascii()].append((font, code))
    samples = [glyphs[:: math.ceil(len(glyphs) / _SAMPLE)] for glyphs in kinds.values()]
    glyphs, most = list(chain.from_iterable(samples)), _COLUMNS * _ROWS
    wrong = {one for at in range(0, len(glyphs), most) for one in _misnamed(glyphs[at : at + most], reader)}
    return {
        font.name
        for sample in samples
        for font, code in sample[:1]
        for least in [_LEAST_LETTERS if font.signs[code].text.isalnum() else _LEAST_SIGNS]
        if len(wrong.intersection(sample)) >= max(_MOSTLY * len(sample), least)
    }


def _is_plain(font: Font) -> bool:
    """Whether a viewer picks each glyph by the very character that the font names."""
    entries, encoding = font.dictionary, font.dictionary.get("/Encoding")
    is_own = program_of(font) is not None or "/CharProcs" in entries
    if FONT_NAME in font.name or not (is_own or "/ToUnicode" in entries):
        return True
    # Codes with no gap between them were given out in the order of use, whatever the encoding is called.
    codes = [int.from_bytes(code) for code in font.signs if code != b" "]
    is_counted = is_own and bool(codes) and max(codes) - min(codes) < len(codes)
    return (
        encoding in (Name.WinAnsiEncoding, Name.MacRomanEncoding)
        and not is_counted
        and all(sign.text == code.decode("cp1252", "replace") for code, sign in font.signs.items())
    )


def _misnamed(glyphs: Sequence[Glyph], reader: Reader) -> Iterator[Glyph]:
    with open_pdf(_specimen(glyphs)) as document, closing(document[0]) as page:
        image, to_page = page_picture(page, 72)
    sight = Sight(reader.read(image, 0), to_page)
    for read in (one for line in sight.recognised.lines for one in line.characters if one.text.isalnum()):
        centre = sum(sight.quad([read])) / 4
        if 0 <= (at := int(centre.imag // _ROW * _COLUMNS + centre.real // _CELL)) < len(glyphs):
            font, code = glyphs[at]
            if not is_misreading(fold(font.signs[code].text), fold(read.text)):
                yield font, code


def _specimen(glyphs: Sequence[Glyph]) -> bytes:
    """Rows of cells from the bottom up, with a glyph in the middle of each."""
    with pikepdf.new() as probe:
        page, fonts, steps = probe.add_blank_page(), Dictionary(), []
        for at, (font, code) in enumerate(glyphs):
            fonts[f"/F{at}"], size = probe.copy_foreign(font.dictionary), _SIZE / font.em
            row, column = divmod(at, _COLUMNS)
            x = (column + 0.5) * _CELL - (0 if font.is_vertical else font.signs[code].advance * size / 2)
            y = (row + 0.5) * _ROW + _SIZE * (0.5 if font.is_vertical else -0.35)
            steps.append(f"BT /F{at} {size:.4f} Tf {x:.2f} {y:.2f} Td <{code.hex()}> Tj ET")
        page.MediaBox = [-_CELL, -_CELL, (_COLUMNS + 1) * _CELL, (row + 1) * _ROW + _CELL]
        page.Resources, page.Contents = Dictionary(Font=fonts), probe.make_stream("\n".join(steps).encode())
        return as_stored(probe)
