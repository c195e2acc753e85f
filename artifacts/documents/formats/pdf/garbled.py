"""Tells where a font names nonsense for its characters, so that they are better read as they are drawn."""

import re
from collections import Counter

from artifacts.documents.content.symbol_fonts import UNKNOWN
from artifacts.documents.formats.pdf.glyphs import Glyph

_NAMELESS = re.compile(f"[{UNKNOWN}\x00-\x1f\x80-\x9f\ue000-\uefff\U000f0000-\U0010ffff]")
_ACCENTED = re.compile("[\xa1-\u024f]")
# Fewer are stray signs, or the rare characters of a name, which OCR knows no better.
_LEAST = 12


def garbled(glyphs: list[Glyph]) -> list[Glyph]:
    text = "".join([glyph.text for glyph in glyphs])
    # No language is written mostly in accented letters and signs.
    accented = Counter(_ACCENTED.findall(text))
    if len(accented) > _LEAST and 2 * accented.total() > len(text):
        return glyphs
    if len(_NAMELESS.findall(text)) < min(_LEAST, len(text) / 2):
        return []
    return [glyph for glyph in glyphs if _NAMELESS.match(glyph.text)]
