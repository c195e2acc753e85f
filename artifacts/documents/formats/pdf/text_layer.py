"""Invisible text over a picture of a page, by which any viewer finds, selects and copies its words."""

import io
import math
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

import pikepdf
from pikepdf import Dictionary, Name

from artifacts.documents.formats.ocr.recognised import Character, Corners, Recognised, TextLine
from artifacts.documents.formats.pdf.characters import is_wide
from artifacts.documents.formats.pdf.geometry import Matrix, moved

FONT_NAME = "DuDuClawOCR"
# In thousandths of an em. Every character is an em wide, and is stretched to its place.
_ASCENT, _DESCENT = 800, -200
# A character's code is its number in Unicode. Those beyond two bytes borrow the codes of the surrogates.
_SPARE_CODES = range(0xD800, 0xE000)
_MOST_ENTRIES = 100


class Words(NamedTuple):
    """`corners` are in the coordinates of the page's own content."""

    text: str
    corners: Corners


def placed_words(recognised: Recognised, to_page: Matrix) -> list[Words]:
    """Row by row, since a viewer copies them in this order."""

    def placed(characters: list[Character], is_vertical: bool) -> Words:
        a, b, c, d = (moved(x, y, to_page) for x, y in recognised.corners(characters))
        # A vertical line is a level one on its side.
        return Words("".join(one.text for one in characters), (b, c, d, a) if is_vertical else (a, b, c, d))

    words = []
    for line in _in_rows(recognised.lines):
        whole = placed(line.characters, line.is_vertical)
        words += [whole] if _leans(whole) else [placed(part, line.is_vertical) for part in _words(line)]
    return words


def _leans(words: Words) -> bool:
    """Poppler would cut such a line in pieces, within words too, unless it is given whole as `ActualText`."""
    top_left, top_right, _, bottom_left = (complex(*corner) for corner in words.corners)
    along = top_right - top_left
    return min(abs(along.real), abs(along.imag)) > abs(top_left - bottom_left) / 4


def _in_rows(lines: list[TextLine]) -> Iterator[TextLine]:
    row, floor = 0, -math.inf
    rows = []
    for line in sorted((one for one in lines if not one.is_vertical), key=lambda one: one.characters[0].top):
        first = line.characters[0]
        if (first.top + first.bottom) / 2 > floor:
            row, floor = row + 1, first.bottom
        rows.append((row, first.left, line))
    yield from (line for *_, line in sorted(rows, key=lambda entry: entry[:2]))
    yield from sorted((one for one in lines if one.is_vertical), key=lambda one: -one.characters[0].left)


def _words(line: TextLine) -> Iterator[list[Character]]:
    """Stretches of characters that are about equally wide."""
    for _, group in groupby(line.characters, key=lambda one: (one.text == " ", is_wide(one.text))):
        yield list(group)


def add_text_layer(pdf: pikepdf.Pdf, page: pikepdf.Page, words: Sequence[Words]) -> None:
    if not words:
        return
    characters = {character for one in words for character in one.text}
    codes = {character: ord(character) for character in characters if ord(character) <= 0xFFFF}
    codes |= zip(sorted(characters - set(codes)), _SPARE_CODES, strict=False)
    # Pages may share their resources, and need not share this.
    resources = page.Resources = Dictionary(dict(page.resources.items()))
    fonts = resources.Font = Dictionary(dict(resources.get(Name.Font, Dictionary()).items()))
    fonts[name := f"/{FONT_NAME}{len(fonts)}"] = _font(pdf, codes)
    shown = "\n".join(_shown(one, codes) for one in words)
    page.contents_add(b"q\n", prepend=True)
    page.contents_add(f"\nQ\nq BT 3 Tr {name} 1 Tf\n{shown}\nET Q\n".encode())


def _shown(words: Words, codes: dict[str, int]) -> str:
    top_left, _, bottom_right, bottom_left = (complex(*corner) for corner in words.corners)
    along, up = (bottom_right - bottom_left) / len(words.text), top_left - bottom_left
    if not along or not up:
        return ""
    start, direction = bottom_left - up * _DESCENT / 1000, along / abs(along) * abs(up)
    matrix = " ".join(f"{part.real:.3f} {part.imag:.3f}" for part in (direction, up, start))
    text = "".join(f"{codes.get(character, 0):04X}" for character in words.text)
    shown = f"{matrix} Tm {100 * abs(along) / abs(up):.2f} Tz <{text}> Tj"
    if _leans(words):
        return f"/Span <</ActualText <FEFF{words.text.encode('utf-16-be').hex()}>>> BDC {shown} EMC"
    return shown


def _font(pdf: pikepdf.Pdf, codes: dict[str, int]) -> pikepdf.Object:
    name = Name(f"/{FONT_NAME}")
    descriptor = Dictionary(
        Type=Name.FontDescriptor,
        FontName=name,
        Flags=5,
        FontBBox=[0, _DESCENT, 1000, _ASCENT],
        ItalicAngle=0,
        Ascent=_ASCENT,
        Descent=_DESCENT,
        CapHeight=_ASCENT,
        StemV=80,
        FontFile2=pdf.make_stream(_font_file(), Length1=len(_font_file())),
    )
    glyphs = Dictionary(
        Type=Name.Font,
        Subtype=Name.CIDFontType2,
        BaseFont=name,
        CIDSystemInfo=Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0),
        FontDescriptor=pdf.make_indirect(descriptor),
        DW=1000,
        CIDToGIDMap=pdf.make_stream(zlib.compress(b"\0\1" * 0x10000), Filter=Name.FlateDecode),
    )
    font = Dictionary(
        Type=Name.Font,
        Subtype=Name.Type0,
        BaseFont=name,
        Encoding=Name("/Identity-H"),
        DescendantFonts=[pdf.make_indirect(glyphs)],
        ToUnicode=pdf.make_stream(_to_unicode(codes).encode()),
    )
    return pdf.make_indirect(font)


def _to_unicode(codes: dict[str, int]) -> str:
    """By whole blocks of 256, so that it does not tell which characters a page has, or had before a redaction."""
    blocks = sorted({code >> 8 for code in codes.values() if code not in _SPARE_CODES})
    ranges = [f"<{block:02X}00> <{block:02X}FF> <{block:02X}00>" for block in blocks]
    spare = [
        f"<{code:04X}> <{character.encode('utf-16-be').hex()}>"
        for character, code in sorted(codes.items())
        if code in _SPARE_CODES
    ]
    return "\n".join(
        [
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
            "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
            "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
            "1 begincodespacerange <0000> <FFFF> endcodespacerange",
            *_sections("bfrange", ranges),
            *_sections("bfchar", spare),
            "endcmap CMapName currentdict /CMap defineresource pop end end",
        ]
    )


def _sections(kind: str, entries: list[str]) -> Iterable[str]:
    for start in range(0, len(entries), _MOST_ENTRIES):
        some = entries[start : start + _MOST_ENTRIES]
        yield from (f"{len(some)} begin{kind}", *some, f"end{kind}")


@cache
def _font_file() -> bytes:
    """One glyph for all characters. It has two far corners and no area: PDFium skips a glyph with no outline."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    pen, names = TTGlyphPen(None), [".notdef", "blank"]
    pen.moveTo((0, _DESCENT))
    pen.lineTo((1000, _ASCENT))
    pen.closePath()
    builder = FontBuilder(1000)
    builder.updateHead(created=0, modified=0)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({})
    builder.setupGlyf(dict.fromkeys(names, pen.glyph()))
    builder.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    builder.setupHorizontalHeader(ascent=_ASCENT, descent=_DESCENT)
    builder.setupNameTable({"familyName": FONT_NAME, "styleName": "Regular"})
    builder.setupPost()
    builder.save(stream := io.BytesIO())
    return stream.getvalue()
