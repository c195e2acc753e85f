"""Finds the text of a PDF page that no viewer shows: cropped, clipped, switched off, covered or colourless.

Positions and colours only raise a suspicion. It is settled by drawing the page with and without the text,
so layers, blending and odd shapes mean here what they mean in `render`.
"""

import ctypes
import math
from collections.abc import Iterable
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING

import pypdfium2
import pypdfium2.raw as pdfium

from artifacts.documents.formats.pdf.drawing import Area, Colour, Drawing, Run
from artifacts.documents.formats.pdf.geometry import Box, BoxIndex, extent
from artifacts.documents.formats.pdf.stored_file import StoredFile

if TYPE_CHECKING:
    from PIL import Image

_OWN_FONT = b"DuDuClawOCR"
_PAPER = (255, 255, 255)
# Out of 255 in each channel: a smaller difference is not made out.
_FAINTEST = 8
# In points: smaller type is a speck at any zoom that people use.
_SMALLEST_SIZE = 1.0
_PIXELS_PER_POINT = 2
_MAX_PIXELS = 4_000_000
# Runs that overlap are tried in separate drawings. Those beyond so many are taken to be seen.
_MAX_TRIALS = 6
# The topmost areas near a run are looked at, not every dot of a chart under it.
_MAX_NEAR = 150


class Sight:
    """Which runs of a page are wholly `unseen`, and which characters of the others."""

    def __init__(
        self, page: pypdfium2.PdfPage, drawing: Drawing, overlays: list[Box], file: StoredFile
    ) -> None:
        """`overlays` are the page's annotations."""
        self._page, self._drawing = page, drawing
        self._changes: dict[Run, _Change] = {}
        self._covers: dict[Run, list[Box]] = {}
        self.unseen: list[Run] = []
        self._cut: set[Run] = set()
        # What OCR once read here: this engine's, and anybody's.
        self.own_layer = {run for run in drawing.runs.values() if run.is_invisible and _is_own(run)}
        self.layer = set(self.own_layer)
        runs = []
        for run in drawing.runs.values():
            if run in self.own_layer:
                continue
            if run.clip.box.contains(run.box):
                runs.append(run)
            elif run.clip.box.meets(run.box) and run.clip.box.width > 0 and run.clip.box.height > 0:
                runs.append(run)
                self._cut.add(run)
            else:
                self.unseen.append(run)
        self._try(self._suspects(runs, overlays, file))
        self._cut.update(run for run in self._changes if not run.clip.is_exact)

    @property
    def is_all_seen(self) -> bool:
        return not (self._cut or self._covers)

    def doubts(self, run: Run) -> bool:
        return run in self._cut or run in self._covers

    def is_cut_off(self, run: Run, glyph: Box) -> bool:
        if not run.clip.box.meets(glyph):
            return True
        return not run.clip.is_exact and run in self._changes and not self._changes[run].is_in(glyph)

    def is_covered(self, run: Run, glyph: Box) -> bool:
        is_under = any(cover.holds(*glyph.centre) for cover in self._covers.get(run, ()))
        return is_under and run in self._changes and not self._changes[run].is_in(glyph)

    def _suspects(self, runs: list[Run], overlays: list[Box], file: StoredFile) -> list[Run]:
        areas = [*self._drawing.areas, *(Area(1 << 62, box, None) for box in overlays)]
        index: BoxIndex[Area] = BoxIndex(self._drawing.box)
        for area in areas:
            index.add(area.box, area)
        touched = {
            run: {area for area in islice(index.near(run.box), _MAX_NEAR) if area.box.meets(run.box)}
            if areas
            else set()
            for run in runs
        }
        self.layer |= self._recognised(touched)
        suspects = []
        for run, near in touched.items():
            if run in self.layer or _is_stencil(run, near):
                continue
            if covers := [area.box for area in near if area.order > run.order and _hides(area.box, run.box)]:
                self._covers[run] = covers
            if _is_tiny(run):
                self.unseen.append(run)
            elif (
                covers
                or run.is_invisible
                or run.is_optional
                or not run.clip.is_exact
                or _blends_in(run, near)
                or (run.is_in_form and file.has_layered_forms)
            ):
                suspects.append(run)
        return suspects

    def _recognised(self, touched: dict[Run, set[Area]]) -> set[Run]:
        """The words of a scan or of drawn outlines, which lie invisibly on them or else under the picture."""
        invisible = {
            run
            for run, near in touched.items()
            if run.is_invisible and any(area.is_picture or not area.is_rectangle for area in near)
        }
        above = {
            run
            for run, near in touched.items()
            if any(area.is_picture and area.order > run.order for area in near)
        }
        is_scan = 2 * len(above) >= len(touched) and self._drawing.is_mostly_pictures
        lettered = invisible | above if is_scan else invisible
        return {run for run in lettered if not _is_stencil(run, touched[run])}

    def _try(self, suspects: list[Run]) -> None:
        if not suspects:
            return
        region = extent(run.box for run in suspects).grown(2).within(self._drawing.box)
        if min(region.width, region.height) < 2:
            return
        self._page.set_rotation(0)
        whole = self._picture(region)
        for trial in self._apart(suspects):
            switch(trial, on=False)
            change = _Change(whole, self._picture(region), region)
            switch(trial, on=True)
            for run in trial:
                if change.is_in(run.box):
                    self._changes[run] = change
                else:
                    self.unseen.append(run)

    def _apart(self, runs: list[Run]) -> list[list[Run]]:
        """Groups in which no run overlaps another, whose ink it could be credited with."""
        groups: dict[int, list[Run]] = {}
        placed: BoxIndex[tuple[Box, int]] = BoxIndex(self._drawing.box)
        for run in runs:
            inner = run.box.grown(-min(0.3, run.box.width / 2, run.box.height / 2))
            taken = {group for box, group in placed.near(inner) if box.meets(inner)}
            if (group := min(set(range(_MAX_TRIALS + 1)) - taken)) < _MAX_TRIALS:
                groups.setdefault(group, []).append(run)
                placed.add(inner, (inner, group))
        return list(groups.values())

    def _picture(self, region: Box) -> "Image.Image":
        page = self._drawing.box
        scale = min(_PIXELS_PER_POINT, math.sqrt(_MAX_PIXELS / (region.width * region.height)))
        width, height = math.ceil(region.width * scale), math.ceil(region.height * scale)
        with closing(pypdfium2.PdfBitmap.new_native(width, height, pdfium.FPDFBitmap_BGR)) as bitmap:
            bitmap.fill_rect((*_PAPER, 255), 0, 0, width, height)
            across, down = width / region.width, height / region.height
            shift = (page.left - region.left) * across, (region.top - page.top) * down
            matrix, clip = pdfium.FS_MATRIX(across, 0, 0, down, *shift), pdfium.FS_RECTF(0, 0, width, height)
            pdfium.FPDF_RenderPageBitmapWithMatrix(bitmap, self._page, matrix, clip, pdfium.FPDF_ANNOT)
            picture: Image.Image = bitmap.to_pil().copy()
        return picture


class _Change:
    """Where two drawings of a region differ."""

    def __init__(self, first: "Image.Image", second: "Image.Image", region: Box) -> None:
        from PIL import ImageChops

        levels = [255 * (level >= _FAINTEST) for level in range(256)]
        self._mask = ImageChops.difference(first, second).point(levels * 3).convert("L")
        self._region = region

    def is_in(self, box: Box) -> bool:
        region, box = self._region, box.within(self._region)
        across, down = self._mask.width / region.width, self._mask.height / region.height
        left, right = _pixels((box.left - region.left) * across, (box.right - region.left) * across)
        top, bottom = _pixels((region.top - box.top) * down, (region.top - box.bottom) * down)
        return self._mask.crop((left, top, right, bottom)).getbbox() is not None


def switch(runs: Iterable[Run], *, on: bool) -> None:
    """A run that is off is neither drawn nor read."""
    for run in runs:
        pdfium.FPDFPageObj_SetIsActive(run.handle, on)


def _pixels(start: float, end: float) -> tuple[int, int]:
    """Those wholly between the two, since the others may hold a neighbour's ink; but never too few to tell."""
    if end - start < 4:
        return math.floor(start), max(math.ceil(end), math.floor(start) + 1)
    return math.ceil(start), math.floor(end)


def _hides(cover: Box, text: Box) -> bool:
    common = cover.within(text)
    return (common.height >= 0.7 * text.height and common.width >= min(0.7 * text.width, 2)) or (
        common.width >= 0.7 * text.width and common.height >= 0.7 * text.width
    )


def _blends_in(run: Run, near: set[Area]) -> bool:
    if run.colour is None:
        return False
    beneath = [area for area in near if area.order < run.order and area.box.holds(*run.box.centre)]
    ground: Colour | None = max(beneath).colour if beneath else _PAPER
    return ground is not None and all(abs(a - b) < _FAINTEST for a, b in zip(run.colour, ground, strict=True))


def _is_stencil(run: Run, near: set[Area]) -> bool:
    """Letters with a gradient or a picture in them have no ink of their own: they clip what is painted next."""
    return (
        run.is_invisible
        and pdfium.FPDFTextObj_GetTextRenderMode(run.handle) == pdfium.FPDF_TEXTRENDERMODE_CLIP
        and any(area.order > run.order for area in near)
    )


def _is_own(run: Run) -> bool:
    name = ctypes.create_string_buffer(256)
    pdfium.FPDFFont_GetBaseFontName(pdfium.FPDFTextObj_GetFont(run.handle), name, len(name))
    return _OWN_FONT in name.value


def _is_tiny(run: Run) -> bool:
    """A row of dashes is as low, so only the size of its type can tell."""
    if not 0 < run.box.height < _SMALLEST_SIZE or run.box.width < 6 * run.box.height or run.is_in_form:
        return False
    pdfium.FPDFTextObj_GetFontSize(run.handle, size := ctypes.c_float())
    pdfium.FPDFPageObj_GetMatrix(run.handle, matrix := pdfium.FS_MATRIX())
    return bool(abs(size.value) * math.hypot(matrix.c, matrix.d) < _SMALLEST_SIZE)
