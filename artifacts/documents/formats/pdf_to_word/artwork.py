"""How a page looks besides its words: its fonts, fills, rules, shapes and tags."""

import ctypes
from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from artifacts.documents.formats.pdf.drawing import Clip, Colour, Drawing, address, matrix_of, point_of
from artifacts.documents.formats.pdf.geometry import Box, BoxIndex, Matrix, then
from artifacts.documents.formats.pdf.strings import utf16
from artifacts.documents.formats.pdf_to_word.fonts import font_look
from artifacts.documents.formats.pdf_to_word.model import Look

WHITE = "FFFFFF"
# In points: a corner that is cut by less is only rounded.
_CORNER = 14
_MOST_SEGMENTS = 64


class Shape(Enum):
    SQUARE = auto()
    ROUNDED = auto()
    CURVED = auto()
    PICTURE = auto()


class Mark(NamedTuple):
    """Anything drawn that is no text. `order` counts the page's objects, as in `Drawing`."""

    order: int
    box: Box
    shape: Shape
    fill: str = ""


class Artwork(Drawing):
    """Its `marks` and `coloured_rules` are on the page once that has been given `turns`."""

    def __init__(self, page: pypdfium2.PdfPage, turns: int) -> None:
        self.page, self.turns = page, turns
        self.marks: list[Mark] = []
        self.coloured_rules: dict[Box, str] = {}
        super().__init__(page)
        self.marks += [
            Mark(area.order, area.box.turned(turns), Shape.PICTURE)
            for area in self.areas
            if area.colour is None
        ]
        self._fills: BoxIndex[Mark] = BoxIndex(self.box.turned(turns))
        for mark in sorted(self.marks, key=lambda mark: mark.order):
            if mark.shape is Shape.PICTURE or (mark.fill and min(mark.box.width, mark.box.height) > 4):
                self._fills.add(mark.box, mark)
        self._fonts: dict[int, Look] = {}
        self.looks = {run.order: self._look(run.handle, run.colour) for run in self.runs.values()}
        tagged = dict(_tagged_headings(page))
        self.levels = {
            run.order: tagged.get(pdfium.FPDFPageObj_GetMarkedContentID(run.handle), 0)
            for run in (self.runs.values() if tagged else ())
        }

    def behind(self, box: Box) -> Mark | None:
        x, y = box.centre
        return next((mark for mark in self._fills.near(Box(x, y, x, y)) if mark.box.holds(x, y)), None)

    def _look(self, handle: Any, colour: Colour | None) -> Look:
        font = pdfium.FPDFTextObj_GetFont(handle)
        if (look := self._fonts.get(address(font))) is None:
            look = self._fonts[address(font)] = font_look(font)
        # Where a font has no bold or italic of its own, its letters are outlined or sheared.
        is_outlined = pdfium.FPDFTextObj_GetTextRenderMode(handle) == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE
        a, b, c, d, *_ = matrix_of(handle)
        is_sheared = abs(a * c + b * d) > 0.1 * abs(a * d - b * c)
        return Look(look.font, 0, look.bold or is_outlined, look.italic or is_sheared, _hex(colour))

    def _add_path(self, handle: Any, matrix: Matrix) -> None:
        known = len(self.rules)
        super()._add_path(handle, matrix)
        pdfium.FPDFPath_GetDrawMode(handle, filled := ctypes.c_int(), stroked := ctypes.c_int())
        colour, opacity = self._paint(handle, stroke=not filled.value)
        if not opacity or not (filled.value or stroked.value):
            return
        shown = _hex(colour, opacity)
        line = _hex(*self._paint(handle, stroke=True)) if stroked.value else shown
        box = self._box(handle, matrix).within(self._clip(handle, matrix, Clip(self.box)).box)
        if min(box.width, box.height) >= 0:
            shape = _shape(handle, then(matrix_of(handle), matrix), box)
            if stroked.value or shape is Shape.SQUARE:
                self.coloured_rules |= {rule.turned(self.turns): line for rule in self.rules[known:]}
            self.marks.append(Mark(self._order, box.turned(self.turns), shape, shown * bool(filled.value)))


def _hex(colour: Colour | None, opacity: int = 255) -> str:
    return "".join(f"{255 - (255 - part) * opacity // 255:02X}" for part in colour or (0, 0, 0))


def _shape(path: Any, matrix: Matrix, box: Box) -> Shape:
    count = pdfium.FPDFPath_CountSegments(path)
    if min(box.width, box.height) < 2.5 < max(box.width, box.height) / 2:
        return Shape.SQUARE
    segments = [pdfium.FPDFPath_GetPathSegment(path, index) for index in range(min(count, _MOST_SEGMENTS))]
    steps = [
        sorted((abs(a[0] - b[0]), abs(a[1] - b[1])))
        for (a, b), end in zip(pairwise(point_of(one, matrix) for one in segments), segments[1:], strict=True)
        if pdfium.FPDFPathSegment_GetType(end) != pdfium.FPDF_SEGMENT_MOVETO
    ]
    if all(short < 0.3 for short, _ in steps):
        return Shape.SQUARE
    corners = [long for short, long in steps if short >= 0.3]
    is_boxy = count < _MOST_SEGMENTS and max(corners) < _CORNER and 2 * sum(corners) < box.width + box.height
    return Shape.ROUNDED if is_boxy else Shape.CURVED


def _tagged_headings(page: pypdfium2.PdfPage) -> Iterator[tuple[int, int]]:
    """The level of each piece of marked content that is within a heading."""
    if not (tree := pdfium.FPDF_StructTree_GetForPage(page)):
        return
    roots = range(pdfium.FPDF_StructTree_CountChildren(tree))
    waiting = [(pdfium.FPDF_StructTree_GetChildAtIndex(tree, index), 0, 0) for index in roots]
    for element, level, depth in waiting:
        if not element or depth > 40:
            continue
        kind = utf16(pdfium.FPDF_StructElement_GetType, element)
        level = int(kind[1]) if kind in ("H1", "H2", "H3", "H4", "H5", "H6") else level
        for index in range(pdfium.FPDF_StructElement_CountChildren(element)):
            if child := pdfium.FPDF_StructElement_GetChildAtIndex(element, index):
                waiting.append((child, level, depth + 1))
            elif level and (key := pdfium.FPDF_StructElement_GetChildMarkedContentID(element, index)) >= 0:
                yield key, level
    pdfium.FPDF_StructTree_Close(tree)
