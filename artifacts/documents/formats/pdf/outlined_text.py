"""Draws a form field's value as outlines, where the form's own font lacks its characters or it would not fit.

Most forms name only Helvetica, in which Chinese and Japanese come out as question marks. Outlines look the
same in every viewer, and the value itself stays in the field as text.
"""

import shutil
import subprocess
from typing import Any

from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont

from artifacts.documents.content.language import east_asian_tag, language_of
from artifacts.documents.content.selection import some
from artifacts.documents.content.text_width import wrap
from artifacts.documents.errors import InputError

DEFAULT_SIZE = 12.0
MIN_SIZE = 5.0
PADDING = 2
_LEADING = 1.15
# From the middle of a line down to its baseline, in ems.
_BASELINE = 0.36
_TIMEOUT_SECONDS = 30

Point = tuple[float, float]


class _Path(BasePen):  # type: ignore[misc]
    """A glyph as the operators of a PDF content stream."""

    def __init__(self, glyphs: Any, name: str) -> None:
        super().__init__(glyphs)
        self.operators = ""
        glyphs[name].draw(self)

    def _add(self, operator: str, *points: Point) -> None:
        self.operators += "".join(f"{x:.0f} {y:.0f} " for x, y in points) + operator + "\n"

    def _moveTo(self, point: Point) -> None:
        self._add("m", point)

    def _lineTo(self, point: Point) -> None:
        self._add("l", point)

    def _curveToOne(self, *points: Point) -> None:
        self._add("c", *points)


class Lettering:
    """A text in the installed font that suits its language."""

    def __init__(self, text: str) -> None:
        self._text = text.replace("\t", " ")
        codes = sorted(set(map(ord, self._text.replace("\n", " "))))
        if shutil.which("fc-match") is None:
            raise InputError(f'"{text[:40]}" cannot be drawn: fontconfig is not installed.')
        tag = east_asian_tag(language_of(text)).lower() or "en"
        pattern = f"sans-serif:lang={tag if tag.startswith('zh') else tag[:2]}:outline=true:color=false"
        pattern += ":charset=" + " ".join(f"{code:x}" for code in codes)
        command = ["fc-match", "--format", "%{index} %{file}", pattern]
        match = subprocess.run(command, capture_output=True, text=True, timeout=_TIMEOUT_SECONDS).stdout
        index, _, file = match.partition(" ")
        if not file:
            raise InputError(f'"{text[:40]}" cannot be drawn: no font is installed.')
        # The upper half of the index chooses an instance of a variable font.
        font = TTFont(file, fontNumber=int(index) & 0xFFFF)
        self._names = font.getBestCmap() or {}
        if lacking := [f"{chr(code)} (U+{code:04X})" for code in codes if code not in self._names]:
            raise InputError(
                f'"{text[:40]}" cannot be drawn: the fonts of this machine lack {some(lacking)}.'
            )
        self._glyphs = font.getGlyphSet()
        self._em = font["head"].unitsPerEm

    def _width(self, line: str) -> float:
        """In ems."""
        return float(sum(self._glyphs[self._names[ord(character)]].width for character in line) / self._em)

    def drawn(self, width: float, height: float, size: float, *, alignment: int, wraps: bool) -> bytes | None:
        """At `size`, or as much smaller as the box needs. None if that could not be read any more."""
        room = width - 2 * PADDING
        size = max(size or DEFAULT_SIZE, MIN_SIZE)
        while size >= MIN_SIZE:
            lines = wrap(self._text, size, room) if wraps else [self._text.replace("\n", " ")]
            lines = [line.rstrip() for line in lines]
            if max(map(self._width, lines)) * size <= room and len(lines) * size * _LEADING <= height:
                break
            size -= 0.5
        else:
            return None
        line_height, scale = size * _LEADING, size / self._em
        spare = height - len(lines) * line_height
        top = height - (min(PADDING, spare / 2) if wraps else spare / 2)
        stream = ""
        for number, line in enumerate(lines):
            # A field's alignment is 0, 1 or 2: left, centred or right.
            x = PADDING + (room - self._width(line) * size) * alignment / 2
            y = top - (number + 0.5) * line_height - size * _BASELINE
            for character in line:
                if path := _Path(self._glyphs, self._names[ord(character)]).operators:
                    stream += f"q {scale:.5f} 0 0 {scale:.5f} {x:.2f} {y:.2f} cm\n{path}f Q\n"
                x += self._width(character) * size
        return stream.encode()
