"""What each code of a font stands for, and how far it moves the pen.

PDFium is asked, with a page that shows each code alone: it knows every encoding, and the metrics of every font.
"""

import io
import re
from collections import defaultdict
from contextlib import closing
from typing import Any, NamedTuple

import pikepdf
import pypdfium2
import pypdfium2.raw as pdfium
from pikepdf import Dictionary, Name

from artifacts.documents.content.symbol_fonts import UNKNOWN
from artifacts.documents.formats.pdf.characters import as_meant, symbol_font
from artifacts.documents.formats.pdf.drawing import address
from artifacts.documents.formats.pdf.pages import open_pdf

_SIZE, _ROW, _ROWS = 100, 150, 200
_NAMELESS = re.compile(f"[{UNKNOWN}\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uefff\U000f0000-\U0010ffff]")
_TEX_SIGNS = re.compile(r"\b(CMEX|CMB?SY|MS[AB]M|LINEW?|LCIRCLEW?|LMMath(Extension|Symbols))\d")
# How the predefined CMaps cut a string into codes, by a part of their names.
_CODES = {
    "UTF16": rb"[\xd8-\xdb]...|..",
    "UTF32": rb"....",
    "UTF8": rb".[\x80-\xbf]*",
    "RKSJ": rb"[\x81-\x9f\xe0-\xfc].|.",
    "GBK2K": rb"[\x81-\xfe][0-9]..|[\x81-\xfe].|.",
    "EUC|B5|GBK|UHC": rb"[\x81-\xfe].|.",
    "": rb"..|.",
}


class Sign(NamedTuple):
    """`advance` is in units of the font's size; downwards, if the font is for vertical writing."""

    text: str
    advance: float
    is_unknown: bool = False


class Font:
    def __init__(self, dictionary: Any) -> None:
        self.dictionary = dictionary
        self.name = dictionary.get("/BaseFont", Name.Type3).unparse().decode()
        self.signs: dict[bytes, Sign] = {}
        self.used: set[bytes] = set()
        self.is_vertical = self.is_lying = False
        # In units of its size. A Type 3 font may have any.
        self.em = 1.0
        self.codes = re.compile(_code_pattern(dictionary), re.DOTALL).findall


def _code_pattern(font: Any) -> bytes:
    if font.get("/Subtype") != Name.Type0:
        return b"."
    if isinstance(encoding := font.get("/Encoding"), pikepdf.Stream):
        cmap = encoding.read_bytes().decode("latin-1")
        spaces = "".join(re.findall("begincodespacerange(.*?)endcodespacerange", cmap, re.DOTALL))
        ranges = [
            b"".join(
                b"[\\x%02x-\\x%02x]" % (min(pair), max(pair))
                for pair in zip(*map(bytes.fromhex, ends), strict=False)
            )
            for ends in re.findall(r"<((?:[0-9A-Fa-f]{2})+)>\s*<((?:[0-9A-Fa-f]{2})+)>", spaces)
        ]
        if ranges:
            return b"|".join([*ranges, b"."])
        encoding = "".join(re.findall(r"(\S+)\s+usecmap", cmap))
    return next(pattern for part, pattern in _CODES.items() if re.search(part, str(encoding))) + b"|."


def _helvetica() -> Dictionary:
    return Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica)


class Fonts:
    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self._pdf = pdf
        self.known: dict[object, Font] = {}
        # For the appearance of a field that has none of its own.
        form = pdf.Root.get("/AcroForm")
        self.form_resources = form.get("/DR") if isinstance(form, Dictionary) else None

    def of(self, dictionary: Any) -> Font:
        """A viewer takes Helvetica for one that is missing."""
        dictionary = dictionary if isinstance(dictionary, Dictionary) else _helvetica()
        key = dictionary.objgen if dictionary.is_indirect else dictionary.unparse()
        if key not in self.known:
            self.known[key] = Font(
                dictionary if dictionary.is_indirect else self._pdf.make_indirect(dictionary.copy())
            )
        return self.known[key]

    def measure(self) -> None:
        """Once all that is `used` is known."""
        batches = [
            (font, codes[start : start + _ROWS])
            for font in self.known.values()
            for codes in [sorted(font.used)]
            for start in range(0, len(codes), _ROWS)
        ]
        if not batches:
            return
        with pikepdf.new() as probe:
            for font, codes in batches:
                page = probe.add_blank_page()
                page.Resources = Dictionary(
                    Font=Dictionary(F=probe.copy_foreign(font.dictionary), M=_helvetica())
                )
                # The mark after each code begins where the code has left the pen.
                rows = (
                    f"BT 0 {row * _ROW} Td /F {_SIZE} Tf <{code.hex()}> Tj /M {_SIZE} Tf (|) Tj ET"
                    for row, code in enumerate(codes)
                )
                page.Contents = probe.make_stream("\n".join(rows).encode())
            data = as_stored(probe)
        with open_pdf(data) as document:
            for shown, (font, codes) in zip(document, batches, strict=True):
                with closing(shown), closing(shown.get_textpage()) as text:
                    _read(shown, text, font, codes)


def as_stored(pdf: pikepdf.Pdf) -> bytes:
    """For PDFium to read at once, so nothing is compressed."""
    pdf.save(
        stream := io.BytesIO(), compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.none
    )
    return stream.getvalue()


def _read(page: pypdfium2.PdfPage, text: Any, font: Font, codes: list[bytes]) -> None:
    objects = list(page.get_objects(max_depth=1))
    if len(objects) != 2 * len(codes):
        font.signs |= dict.fromkeys(codes, Sign(UNKNOWN, 0.5, True))
        return
    spelled: dict[int, str] = defaultdict(str)
    for index in range(text.count_chars()):
        if not pdfium.FPDFText_IsGenerated(text, index):
            code = (
                0
                if pdfium.FPDFText_HasUnicodeMapError(text, index)
                else pdfium.FPDFText_GetUnicode(text, index)
            )
            character = (
                "-"
                if pdfium.FPDFText_IsHyphen(text, index)
                else chr(code)
                if 0 < code <= 0x10FFFF
                else UNKNOWN
            )
            spelled[address(pdfium.FPDFText_GetTextObject(text, index))] += character
    is_symbols = bool(symbol_font(font.name[1:]) or _TEX_SIGNS.search(font.name))
    heights = []
    for row, (code, shown, mark) in enumerate(zip(codes, objects[::2], objects[1::2], strict=True)):
        *_, across, down = mark.get_matrix().get()
        down -= row * _ROW
        font.is_vertical |= abs(down) > 1
        # PDFium leaves out what has no ink.
        said = as_meant(spelled.get(address(shown.raw), " "))
        said = _NAMELESS.sub("□", said) if is_symbols else said
        is_unknown = bool(_NAMELESS.search(said))
        font.signs[code] = Sign(
            UNKNOWN if is_unknown else said, (down if abs(down) > 1 else across) / _SIZE, is_unknown
        )
        _, bottom, _, top = shown.get_bounds()
        heights.append((top - bottom) / _SIZE)
    if font.dictionary.get("/Subtype") == Name.Type3 and not 0.4 < max(heights) < 1.5:
        font.em = max(heights) / 0.8 or 1.0
