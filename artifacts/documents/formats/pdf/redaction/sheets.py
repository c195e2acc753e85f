"""A page as one reading knows it, and the parts of it that only OCR can read."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import pikepdf
import pypdfium2.raw as pdfium

from artifacts.documents.formats.pdf.garbled import garbled
from artifacts.documents.formats.pdf.geometry import Box, BoxIndex, extent
from artifacts.documents.formats.pdf.page_pictures import PagePicture, page_picture
from artifacts.documents.formats.pdf.pages import open_pdf
from artifacts.documents.formats.pdf.redaction.drawn import Drawn, Outline, Placement
from artifacts.documents.formats.pdf.redaction.fonts import as_stored
from artifacts.documents.formats.pdf.redaction.glyphs import is_visible
from artifacts.documents.formats.pdf.redaction.letters import Letter, Quad, box_of, is_inside, quad_of
from artifacts.documents.formats.pdf.redaction.objects import members, part, rectangle
from artifacts.documents.formats.pdf.redaction.redrawing import seen_words, stored_words
from artifacts.documents.formats.pdf.redaction.sights import Sight, mosaics, quads_of
from artifacts.documents.formats.pdf.text_layer import add_text_layer

# In points: a picture no larger may be one character of a word.
_CHARACTER = 30
# A scan may have so many characters of real text, such as a page number.
_STAMP = 200
_LARGEST_PAGE = Box(-3000, -3000, 5000, 5000)


@dataclass
class Sheet:
    """With `number` 0, something that no page draws. `gone` is where words are being removed from its pictures.

    `boxes` are those of them that are in view.
    """

    number: int
    root: Any
    drawn: Drawn
    letters: list[Letter]
    sights: list[Sight] = field(default_factory=list)
    gone: list[Quad] = field(default_factory=list)
    boxes: list[Quad] = field(default_factory=list)

    @property
    def box(self) -> Box:
        return rectangle(pikepdf.Page(self.root).cropbox)

    @property
    def is_bare_scan(self) -> bool:
        if not (
            self.number and self.sights and len(self.letters) <= _STAMP and all(map(is_visible, self.letters))
        ):
            return False
        page, covered = self.box, extent(placement.box for placement in self.drawn.placements)
        return not self.letters or covered.width * covered.height > page.width * page.height / 2

    def is_under_a_picture(self, letter: Letter) -> bool:
        later = (one for one in self.drawn.placements if one.shows > letter.source.order and one.is_opaque)
        return any(one.box.holds(letter.centre.real, letter.centre.imag) for one in later)

    def is_in_view(self, quad: Quad, tiles: Sequence[Placement]) -> bool:
        """In these pictures, with nothing over it that a box would hide."""
        box, last = box_of(quad), tiles[-1]
        return (
            any(tile.clip.holds(*box.centre) for tile in tiles)
            and not any(cover.meets(box) for cover in self.drawn.covers[last.covers + last.is_opaque :])
            and not any(
                one.source.order >= last.shows and is_visible(one) and is_inside(one.centre, quad)
                for one in self.letters
            )
        )

    def is_unstored(self, seen: list[Letter], areas: list[Box]) -> bool:
        """Of what OCR saw. Text that can be read has been searched, and more surely than by OCR."""
        quads = [quad for _, quad in quads_of(seen)]
        known = (one for one in self.letters if is_visible(one) and not one.is_doubtful)
        stored = sum(any(is_inside(one.centre, quad) for quad in quads) for one in known)
        is_there = any(area.meets(box) for box in map(box_of, quads) for area in areas)
        return is_there and stored < sum(not letter.text.isspace() for letter in seen)

    def make_searchable(self, pdf: pikepdf.Pdf, *, is_redrawn: bool = False) -> bool:
        """With what OCR saw, and with the page's own text if that has become a picture. False if there is none."""
        known = [one for one in self.letters if not one.is_doubtful]
        own = (one for one in known if is_redrawn and one.source.show.annotation is None)
        kept = [one for one in own if not any(is_inside(one.centre, quad) for quad in self.gone)]
        taken = [*map(box_of, self.gone), *(box_of(quad_of([one])) for one in known)]
        words = [*stored_words(kept), *seen_words(self.sights, self.box, taken, self.drawn)]
        add_text_layer(pdf, pikepdf.Page(self.root), words)
        return bool(words)

    def outlines(self) -> list[Outline]:
        """Ink that may be lettering, though it is no text that can be read."""
        letters: list[Any] = self.letters
        for letter in garbled(letters) + [one for one in letters if one.source.show.state.font.is_lying]:
            letter.is_doubtful = True
        return self.drawn.outlines + [
            Outline(
                box_of(quad_of([one])),
                one.source.show.annotation,
                one.source.show.covers,
                is_visible(one) and not one.source.show.state.is_white,
            )
            for one in self.letters
            if one.is_doubtful
        ]

    def composed(self) -> Iterator[Box]:
        """Where a word may be partly in one picture, and partly in another or in text."""
        before = None
        for tiles in mosaics(self.drawn.placements):
            box = extent(tile.box for tile in tiles)
            if max(box.width, box.height) < _CHARACTER or (
                before and before.meets(box) and not tiles[0].is_opaque
            ):
                yield box
            before = extent([before or box, box])

    def hidden(self, pdf: pikepdf.Pdf, outlines: list[Outline]) -> list[Box]:
        """The page's own outlines that are white, invisible, covered, off the page, or perhaps on a hidden layer."""
        if not (own := [outline for outline in outlines if outline.annotation is None]):
            return []
        page = self.box
        covers = BoxIndex[tuple[int, Box]](page)
        for number, box in enumerate(self.drawn.covers):
            covers.add(box, (number, box))
        layers = part(pdf.Root, "/OCProperties", "/D")
        has_layers = bool(members(part(layers, "/OFF"))) or part(layers, "/BaseState") == pikepdf.Name.OFF
        return [
            box
            for box, _, before, is_shown in own
            if has_layers
            or not is_shown
            or not page.holds(*box.centre)
            or any(number >= before and cover.holds(*box.centre) for number, cover in covers.near(box))
        ]

    def bared(self, area: Box) -> PagePicture | None:
        """Its text and outlines, on all layers and also off the page, with nothing over or under them."""
        if min((area := area.within(_LARGEST_PAGE)).width, area.height) < 1:
            return None
        with pikepdf.new() as probe:
            probe.pages.append(pikepdf.Page(self.root))
            probe.pages[0].MediaBox = probe.pages[0].CropBox = list(area)
            data = as_stored(probe)
        with open_pdf(data) as document, closing(document[0]) as page:
            for one in page.get_objects():
                is_plain = one.type == pdfium.FPDF_PAGEOBJ_PATH and pdfium.FPDFPath_CountSegments(one) <= 5
                if one.type == pdfium.FPDF_PAGEOBJ_IMAGE or (is_plain and _is_wide(Box(*one.get_bounds()))):
                    pdfium.FPDFPageObj_SetIsActive(one, False)
                elif one.type != pdfium.FPDF_PAGEOBJ_FORM:
                    pdfium.FPDFPageObj_SetFillColor(one, 0, 0, 0, 255)
                    pdfium.FPDFTextObj_SetTextRenderMode(one, pdfium.FPDF_TEXTRENDERMODE_FILL)
            return page_picture(page, annotations=False)


def _is_wide(box: Box) -> bool:
    """Unlike an I or an l, which are plain rectangles too."""
    return box.width > box.height / 3 and box.height > box.width / 200
