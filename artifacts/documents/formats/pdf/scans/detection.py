"""Finds the words of a PDF page that only OCR can read. An ordinary page is told from what it draws alone."""

from dataclasses import dataclass, field

import pypdfium2
import pypdfium2.raw as pdfium

from artifacts.documents.formats.pdf.drawing import Drawing, Run
from artifacts.documents.formats.pdf.geometry import Box, extent
from artifacts.documents.formats.pdf.glyphs import SLANTED, Glyph
from artifacts.documents.formats.pdf.page_pictures import huge_picture, page_picture
from artifacts.documents.formats.pdf.seen_glyphs import Lettered
from artifacts.documents.formats.pdf.unseen import Sight, switch

# A scan may still carry a stamp or a page number as real text.
_STAMP_CHARACTERS = 40
# In points: a smaller picture is a logo, a seal or a signature.
_NARROWEST, _LOWEST, _LEAST_AREA = 90, 36, 12_000
# The share of a page from which a picture is worth naming, though it shows no lines of text.
_NOTABLE = 0.08
_LEAST_OUTLINED_LETTERS = 60
_MOSTLY = 0.7
_GLANCE_DPI = 100


@dataclass
class Pictured:
    """What OCR is to read: the `whole` page, or `parts` of it. `glyphs` are the page's real text besides.

    `shown` runs are to be in the picture, and all others left out. Unless OCR `is_needed`, the page can do without.
    """

    glyphs: list[Glyph]
    whole: bool = False
    parts: list[Box] = field(default_factory=list)
    shown: set[Run] = field(default_factory=set)
    is_needed: bool = False
    has_layer: bool = False
    has_other_pictures: bool = False


def pictured(
    page: pypdfium2.PdfPage, drawing: Drawing, sight: Sight, lettered: Lettered, *, look: bool
) -> Pictured:
    """Without `look` nothing is drawn, and a picture beside real text is taken to hold none."""
    ours, layer = sight.own_layer, sight.layer
    stored = [glyph for glyph in lettered.glyphs if glyph.run in layer] if layer else []
    # An invisible word or two on a scan is a watermark, not what somebody's OCR made of it.
    has_layer = bool(ours) or len(stored) > min(_STAMP_CHARACTERS, len(lettered.glyphs) / 2)
    if has_layer and not ours:
        return Pictured(lettered.glyphs, has_layer=True)
    glyphs = [glyph for glyph in lettered.glyphs if glyph.run not in ours] if ours else lettered.glyphs
    if garbled := lettered.garbled:
        good = [glyph for glyph in glyphs if glyph.run not in garbled]
        is_needed = not ours and 2 * len(good) < len(glyphs)
        # OCR reads whole lines best, so only a page that is mostly good keeps its exact text.
        if len(good) < _MOSTLY * len(glyphs):
            good, garbled = [], set(drawing.runs.values()) - set(sight.unseen) - layer
        return Pictured(good, whole=True, shown=garbled, is_needed=is_needed, has_layer=has_layer)
    if _is_bare(page, drawing, len(glyphs), has_unseen=lettered.has_unseen):
        return Pictured(glyphs, whole=True, is_needed=not ours, has_layer=has_layer)
    found = Pictured(glyphs, has_layer=has_layer)
    pictures, outlines = _picture_regions(drawing), _outlined(drawing, len(glyphs))
    if not (pictures or outlines) or not look:
        return found
    switch(drawing.runs.values(), on=False)
    is_drawable = not huge_picture(page)
    pieces = {box: _pieces_in(page, box) for box in outlines + pictures if is_drawable}
    found.parts = [box for box, count in pieces.items() if count]
    # A letterhead fills the page too, but says little beside the letter.
    is_scan = any(
        box.area > 0.7 * drawing.box.area and 12 * count > len(glyphs) for box, count in pieces.items()
    )
    if is_scan or any(box in outlines for box in found.parts):
        return Pictured(glyphs, whole=True, is_needed=not ours and _is_sparse(glyphs), has_layer=has_layer)
    if (
        is_drawable
        and not found.parts
        and drawing.is_mostly_pictures
        and not _is_background(drawing.box, glyphs)
    ):
        # A scan of a line or two, under a fax's header.
        return Pictured(glyphs, whole=True, has_layer=has_layer)
    found.has_other_pictures = any(
        box.area > _NOTABLE * drawing.box.area and not _is_background(box, glyphs)
        for box in pictures
        if box not in found.parts
    )
    return found


def _is_bare(page: pypdfium2.PdfPage, drawing: Drawing, characters: int, *, has_unseen: bool) -> bool:
    if characters:
        return characters < _STAMP_CHARACTERS and drawing.is_mostly_pictures
    if any(area.is_picture or not area.is_rectangle for area in drawing.areas):
        return True
    return bool(pdfium.FPDFPage_CountObjects(page) > 1 + len(drawing.runs) and not has_unseen)


def _is_sparse(glyphs: list[Glyph]) -> bool:
    """No more than a fax's header or a court's stamp."""
    return len(glyphs) < 8 * _STAMP_CHARACTERS


def _picture_regions(drawing: Drawing) -> list[Box]:
    """Scanners and printer drivers store one picture as strips, tiles or layers."""
    regions: list[Box] = []
    for box in (area.box for area in drawing.areas if area.is_picture):
        while met := [other for other in regions[-20:] if other.meets(box.grown(0.5))]:
            regions[-20:] = [other for other in regions[-20:] if other not in met]
            box = extent([box, *met])
        regions.append(box)
    return [
        box
        for box in regions
        if max(box.width, box.height) > _NARROWEST
        and min(box.width, box.height) > _LOWEST
        and box.area > _LEAST_AREA
    ]


def _outlined(drawing: Drawing, characters: int) -> list[Box]:
    """Around the shapes that may be letters or words, if there are more of them than of real characters."""
    boxes = [area.box for area in drawing.areas if not area.is_rectangle and area.box.height < 30]
    letters = sum(max(box.width / box.height, 1) for box in boxes if box.height)
    return [extent(boxes).within(drawing.box)] if letters > max(_LEAST_OUTLINED_LETTERS, characters) else []


def _is_background(box: Box, glyphs: list[Glyph]) -> bool:
    """Whether real text stands on it, and not only at its edges."""
    inner = [box.grown(-0.1 * min(box.width, box.height)).turned(turns) for turns in range(SLANTED + 1)]
    return (
        sum(inner[glyph.turns].holds(glyph.left, glyph.baseline) for glyph in glyphs) >= _STAMP_CHARACTERS / 2
    )


def _pieces_in(page: pypdfium2.PdfPage, box: Box) -> int:
    from artifacts.documents.formats.pdf.scans.text_likeness import text_pieces

    if min(box.width, box.height) < 4:
        return 0
    return text_pieces(page_picture(page, _GLANCE_DPI, annotations=False, part=box).image)
