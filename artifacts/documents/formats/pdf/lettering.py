"""Sets a short text in a font that has its characters, and embeds just those: for fields, stamps and page numbers.

Most forms name only Helvetica, in which Chinese and Japanese come out as question marks.
"""

import io
import shutil
import subprocess
import unicodedata
import zlib
from typing import Any

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from pypdf import PdfWriter

from artifacts.documents.content.language import east_asian_tag, language_of
from artifacts.documents.content.selection import some
from artifacts.documents.content.text_width import wrap
from artifacts.documents.errors import InputError
from artifacts.documents.formats.pdf.objects import added, added_stream

DEFAULT_SIZE = 12.0
MIN_SIZE = 5.0
PADDING = 2
# In ems: the height of a line, and from its middle down to its baseline.
LEADING, BASELINE = 1.15, 0.36
# Among the resources of what shows the text.
FONT = "/Lettering"
_ASCENT, _DESCENT = 880, -120
_MOST_ENTRIES = 100
_TIMEOUT_SECONDS = 30


class Lettering:
    """A text in the installed font that suits its language."""

    def __init__(self, text: str) -> None:
        self.text = unicodedata.normalize("NFC", "\n".join(text.replace("\t", " ").splitlines()))
        characters = sorted(set(self.text.replace("\n", " ")))
        self._font = _installed_font(text, characters)
        names = self._font.getBestCmap() or {}
        if lacking := [f"{each} (U+{ord(each):04X})" for each in characters if ord(each) not in names]:
            raise InputError(
                f'"{text[:40]}" cannot be drawn: the fonts of this machine lack {some(lacking)}.'
            )
        self._outlines, self._em = self._font.getGlyphSet(), self._font["head"].unitsPerEm
        self._glyphs = {character: self._outlines[names[ord(character)]] for character in characters}
        self._codes = {character: f"{code:04X}" for code, character in enumerate(characters, 1)}

    def width(self, line: str) -> float:
        """In ems."""
        return float(sum(self._glyphs[character].width for character in line) / self._em)

    def shown(self, line: str, size: float, x: float, y: float) -> str:
        """The operators that show a line from this point of its baseline."""
        return f"BT {FONT} {size:.3f} Tf {x:.3f} {y:.3f} Td <{''.join(map(self._codes.__getitem__, line))}> Tj ET\n"

    def drawn(self, width: float, height: float, size: float, *, alignment: int, wraps: bool) -> str | None:
        """At `size`, or as much smaller as the box needs. None if that could not be read any more."""
        room = width - 2 * PADDING
        size = max(size or DEFAULT_SIZE, MIN_SIZE)
        while size >= MIN_SIZE:
            lines = wrap(self.text, size, room) if wraps else [self.text.replace("\n", " ")]
            lines = [line.rstrip() for line in lines] or [""]
            if max(map(self.width, lines)) * size <= room and len(lines) * size * LEADING <= height:
                break
            size -= 0.5
        else:
            return None
        spare = height - len(lines) * size * LEADING
        top = height - (min(PADDING, spare / 2) if wraps else spare / 2)
        stream = ""
        for number, line in enumerate(lines):
            # A field's alignment is 0, 1 or 2: left, centred or right.
            x = PADDING + (room - self.width(line) * size) * alignment / 2
            stream += self.shown(line, size, x, top - ((number + 0.5) * LEADING + BASELINE) * size)
        return stream

    def embedded(self, writer: PdfWriter) -> Any:
        """The font, to be named `FONT`."""
        own = "".join(filter(str.isalnum, self._font["name"].getDebugName(6) or "")) or "Sans"
        # Viewers tell two subsets of a font apart by six letters.
        checksum = zlib.crc32("".join(self._codes).encode())
        name = "/" + "".join(chr(65 + checksum // 26**place % 26) for place in range(6)) + f"+{own}"
        file = self._subset(own)
        descriptor = added(
            writer,
            Type="/FontDescriptor",
            FontName=name,
            Flags=4,
            FontBBox=[0, _DESCENT, 1000, _ASCENT],
            ItalicAngle=0,
            Ascent=_ASCENT,
            Descent=_DESCENT,
            CapHeight=730,
            StemV=80,
            FontFile2=added_stream(writer, file, Length1=len(file)),
        )
        glyphs = added(
            writer,
            Type="/Font",
            Subtype="/CIDFontType2",
            BaseFont=name,
            CIDSystemInfo={"Registry": "Adobe", "Ordering": "Identity", "Supplement": 0},
            FontDescriptor=descriptor,
            W=[1, [round(1000 * self.width(character)) for character in self._codes]],
            CIDToGIDMap="/Identity",
        )
        return added(
            writer,
            Type="/Font",
            Subtype="/Type0",
            BaseFont=name,
            Encoding="/Identity-H",
            DescendantFonts=[glyphs],
            ToUnicode=added_stream(writer, self._to_unicode().encode()),
        )

    def _subset(self, name: str) -> bytes:
        """Built anew from the outlines, in a fraction of the time that cutting down a Chinese font takes."""
        glyphs, widths = {".notdef": TTGlyphPen(None).glyph()}, {".notdef": 0}
        for character, code in self._codes.items():
            self._glyphs[character].draw(outline := DecomposingRecordingPen(self._outlines))
            pen = TTGlyphPen(None)
            outline.replay(Cu2QuPen(pen, self._em / 2000, reverse_direction="glyf" not in self._font))
            glyphs[f"g{code}"], widths[f"g{code}"] = pen.glyph(), self._glyphs[character].width
        builder = FontBuilder(self._em)
        # With no date, the same edit gives the same bytes.
        builder.updateHead(created=0, modified=0)
        builder.setupGlyphOrder(list(glyphs))
        builder.setupCharacterMap({})
        builder.setupGlyf(glyphs)
        builder.setupHorizontalMetrics({key: (widths[key], one.xMin) for key, one in glyphs.items()})
        builder.setupHorizontalHeader(ascent=_ASCENT * self._em // 1000, descent=_DESCENT * self._em // 1000)
        builder.setupNameTable({"familyName": name, "styleName": "Regular"})
        builder.setupPost(keepGlyphNames=False)
        builder.save(stream := io.BytesIO())
        return stream.getvalue()

    def _to_unicode(self) -> str:
        pairs = [f"<{code}> <{each.encode('utf-16-be').hex()}>" for each, code in self._codes.items()]
        lots = (pairs[start : start + _MOST_ENTRIES] for start in range(0, len(pairs), _MOST_ENTRIES))
        return (
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
            "/CMapName /Adobe-Identity-UCS def /CMapType 2 def\n"
            "1 begincodespacerange <0000> <FFFF> endcodespacerange\n"
            + "".join("\n".join([f"{len(lot)} beginbfchar", *lot, "endbfchar\n"]) for lot in lots)
            + "endcmap CMapName currentdict /CMap defineresource pop end end"
        )


def _installed_font(text: str, characters: list[str]) -> Any:
    if shutil.which("fc-match") is None:
        raise InputError(f'"{text[:40]}" cannot be drawn: fontconfig is not installed.')
    tag = east_asian_tag(language_of(text)).lower() or "en"
    pattern = f"sans-serif:lang={tag if tag.startswith('zh') else tag[:2]}:outline=true:color=false"
    pattern += ":charset=" + " ".join(f"{ord(character):x}" for character in characters)
    command = ["fc-match", "--format", "%{index} %{file}", pattern]
    match = subprocess.run(command, capture_output=True, text=True, timeout=_TIMEOUT_SECONDS).stdout
    index, _, file = match.partition(" ")
    if not file:
        raise InputError(f'"{text[:40]}" cannot be drawn: no font is installed.')
    # The upper half of the index chooses an instance of a variable font.
    return TTFont(file, fontNumber=int(index) & 0xFFFF)
