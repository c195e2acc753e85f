"""What a PDF page draws, in order: its runs of text, the areas that it paints, and its straight lines.

PDFium's text of a page says nothing of what hides it, strikes it out or rules it into cells.
"""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from artifacts.documents.formats.pdf.geometry import IDENTITY, Box, Matrix, moved, then

Colour = tuple[int, int, int]
Point = tuple[float, float]

# In points: a filled shape that is thinner is a line, and a stroke that is thicker is an area.
_THICKEST_RULE = 3.2
_SHORTEST_RULE = 2.5
# A rectangle is stored as its corners, the first of them twice.
_RECTANGLE = 5
# A map or a plan has more segments than any table, and is not searched for one.
_SEGMENTS_READ = 30_000
_INVISIBLE_MODES = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)
_OPTIONAL_CONTENT = "OC\0".encode("utf-16-le")

# An entry of the marked content around what `edit` stamps on a page.
STAMP_KEY = "Stamp"


class Clip(NamedTuple):
    """The box outside which nothing shows. Unless it `is_exact`, parts of its inside do not show either."""

    box: Box
    is_exact: bool = True


@dataclass(slots=True, eq=False)
class Run:
    """Text that one operator draws. `colour` is None where it is drawn in no one colour, or not at all."""

    handle: Any
    order: int
    box: Box
    clip: Clip
    colour: Colour | None
    is_invisible: bool
    is_optional: bool
    is_in_form: bool


class Area(NamedTuple):
    """`colour` is None for a picture or a gradient."""

    order: int
    box: Box
    colour: Colour | None
    is_picture: bool = False
    is_rectangle: bool = True


def address(handle: Any) -> int:
    return ctypes.addressof(handle.contents) if handle else 0


class Drawing:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.box = Box(*page.get_bbox())
        self.runs: dict[int, Run] = {}
        self.stamped: set[Run] = set()
        self.areas: list[Area] = []
        # Level and upright lines, as boxes with no height or no width.
        self.rules: list[Box] = []
        self._order = 0
        self._segments_left = _SEGMENTS_READ
        self._outlines: dict[tuple[int, Matrix], Clip] = {}
        # PDFium answers through pointers, and making new ones would take most of the time.
        self._edges = [ctypes.c_float() for _ in range(4)]
        self._channels = [ctypes.c_uint() for _ in range(4)]
        self._modes = ctypes.c_int(), ctypes.c_int()
        self._name = (ctypes.c_ushort * 4)()
        count = pdfium.FPDFPage_CountObjects(page.raw)
        objects = (pdfium.FPDFPage_GetObject(page.raw, index) for index in range(count))
        self._walk(objects, IDENTITY, Clip(self.box), is_optional=False)

    @property
    def is_mostly_pictures(self) -> bool:
        """Whether they take up more than half of the page."""
        covered = sum(area.box.width * area.box.height for area in self.areas if area.is_picture)
        return covered > self.box.width * self.box.height / 2

    def _walk(self, objects: Iterator[Any], matrix: Matrix, clip: Clip, *, is_optional: bool) -> None:
        for handle in objects:
            self._order += 1
            kind = pdfium.FPDFPageObj_GetType(handle)
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                self._add_run(handle, matrix, clip, is_optional=is_optional)
            elif kind == pdfium.FPDF_PAGEOBJ_PATH:
                self._add_path(handle, matrix)
            elif kind == pdfium.FPDF_PAGEOBJ_FORM:
                count, earlier = pdfium.FPDFFormObj_CountObjects(handle), len(self.runs)
                self._walk(
                    (pdfium.FPDFFormObj_GetObject(handle, index) for index in range(count)),
                    then(matrix_of(handle), matrix),
                    self._clip(handle, matrix, clip),
                    is_optional=is_optional or self._is_optional(handle),
                )
                if _is_stamp(handle):
                    self.stamped.update(islice(reversed(self.runs.values()), len(self.runs) - earlier))
            else:
                box = self._box(handle, matrix).within(self._clip(handle, matrix, clip).box)
                if box.width > 0 and box.height > 0:
                    self.areas.append(Area(self._order, box, None, kind == pdfium.FPDF_PAGEOBJ_IMAGE))

    def _add_run(self, handle: Any, matrix: Matrix, clip: Clip, *, is_optional: bool) -> None:
        mode = pdfium.FPDFTextObj_GetTextRenderMode(handle)
        is_outlined = mode == pdfium.FPDF_TEXTRENDERMODE_STROKE
        colour, opacity = self._paint(handle, stroke=is_outlined)
        is_invisible = mode in _INVISIBLE_MODES or not opacity
        self.runs[address(handle)] = Run(
            handle,
            self._order,
            self._box(handle, matrix),
            self._clip(handle, matrix, clip),
            None if is_invisible else colour,
            is_invisible,
            is_optional or self._is_optional(handle),
            matrix is not IDENTITY,
        )

    def _add_path(self, handle: Any, matrix: Matrix) -> None:
        box = self._box(handle, matrix)
        thickness, length = sorted((box.right - box.left, box.top - box.bottom))
        if length < _SHORTEST_RULE:
            return
        pdfium.FPDFPath_GetDrawMode(handle, *self._modes)
        is_filled, is_stroked = self._modes[0].value, self._modes[1].value
        count = pdfium.FPDFPath_CountSegments(handle)
        is_thin = thickness < _THICKEST_RULE
        if is_stroked and not is_thin:
            pdfium.FPDFPageObj_GetStrokeWidth(handle, self._edges[0])
        if not is_thin and (is_filled or (is_stroked and self._edges[0].value > _THICKEST_RULE)):
            colour, opacity = self._paint(handle, stroke=not is_filled)
            if opacity:
                self.areas.append(Area(self._order, box, colour, is_rectangle=count <= _RECTANGLE))
        if count <= (2 if is_stroked else _RECTANGLE) and (is_thin or not is_stroked):
            self._add_rule(box)
        elif count <= self._segments_left:
            self._segments_left -= count
            segments = (pdfium.FPDFPath_GetPathSegment(handle, index) for index in range(count))
            for points in _straight_stretches(segments, then(matrix_of(handle), matrix)):
                for part in pairwise(points) if is_stroked else [points]:
                    self._add_rule(Box.around(part))

    def _add_rule(self, box: Box) -> None:
        left, bottom, right, top = box
        width, height = right - left, top - bottom
        if height < _THICKEST_RULE and width > _SHORTEST_RULE and width > 1.5 * height:
            self.rules.append(Box(left, bottom + height / 2, right, bottom + height / 2))
        elif width < _THICKEST_RULE and height > _SHORTEST_RULE and height > 1.5 * width:
            self.rules.append(Box(left + width / 2, bottom, left + width / 2, top))

    def _box(self, handle: Any, matrix: Matrix) -> Box:
        left, bottom, right, top = self._edges
        pdfium.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
        return Box(left.value, bottom.value, right.value, top.value).moved(matrix)

    def _paint(self, handle: Any, *, stroke: bool) -> tuple[Colour | None, int]:
        red, green, blue, opacity = self._channels
        getter = pdfium.FPDFPageObj_GetStrokeColor if stroke else pdfium.FPDFPageObj_GetFillColor
        if not getter(handle, red, green, blue, opacity):
            return None, 255
        return (red.value, green.value, blue.value), opacity.value

    def _is_optional(self, handle: Any) -> bool:
        for index in range(pdfium.FPDFPageObj_CountMarks(handle)):
            size = ctypes.c_ulong()
            mark = pdfium.FPDFPageObj_GetMark(handle, index)
            pdfium.FPDFPageObjMark_GetName(mark, self._name, ctypes.sizeof(self._name), size)
            if size.value == len(_OPTIONAL_CONTENT) and bytes(self._name).startswith(_OPTIONAL_CONTENT):
                return True
        return False

    def _clip(self, handle: Any, matrix: Matrix, clip: Clip) -> Clip:
        paths = pdfium.FPDFPageObj_GetClipPath(handle)
        for path in range(pdfium.FPDFClipPath_CountPaths(paths)):
            # Objects that are clipped alike share their path's segments.
            key = address(pdfium.FPDFClipPath_GetPathSegment(paths, path, 0)), matrix
            if not key[0]:
                continue
            if key not in self._outlines:
                count = pdfium.FPDFClipPath_CountPathSegments(paths, path)
                points = [
                    point_of(pdfium.FPDFClipPath_GetPathSegment(paths, path, index), matrix)
                    for index in range(count)
                ]
                is_square = all(min(abs(a[0] - b[0]), abs(a[1] - b[1])) < 0.1 for a, b in pairwise(points))
                self._outlines[key] = Clip(Box.around(points), is_square and count <= _RECTANGLE)
            outline = self._outlines[key]
            clip = Clip(clip.box.within(outline.box), clip.is_exact and outline.is_exact)
        return clip


def _is_stamp(handle: Any) -> bool:
    marks = (pdfium.FPDFPageObj_GetMark(handle, at) for at in range(pdfium.FPDFPageObj_CountMarks(handle)))
    return any(pdfium.FPDFPageObjMark_GetParamValueType(mark, STAMP_KEY.encode()) for mark in marks)


def matrix_of(handle: Any) -> Matrix:
    pdfium.FPDFPageObj_GetMatrix(handle, matrix := pdfium.FS_MATRIX())
    return matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f


def point_of(segment: Any, matrix: Matrix) -> Point:
    pdfium.FPDFPathSegment_GetPoint(segment, x := ctypes.c_float(), y := ctypes.c_float())
    return moved(x.value, y.value, matrix)


def _straight_stretches(segments: Iterator[Any], matrix: Matrix) -> Iterator[list[Point]]:
    points: list[Point] = []
    for segment in segments:
        if pdfium.FPDFPathSegment_GetType(segment) != pdfium.FPDF_SEGMENT_LINETO:
            if len(points) > 1:
                yield points
            points = []
        points.append(point_of(segment, matrix))
    if len(points) > 1:
        yield points
