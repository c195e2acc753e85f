"""One reading of all that a PDF draws, which removes what it finds."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

import pikepdf
import pypdfium2
from pikepdf import Array, ContentStreamInstruction, Dictionary, String

from artifacts.documents import progress
from artifacts.documents.formats.ocr.limits import require_within_limit
from artifacts.documents.formats.ocr.recognised import Recognised
from artifacts.documents.formats.pdf.geometry import Box, Matrix, extent, then
from artifacts.documents.formats.pdf.page_pictures import PagePicture, page_picture
from artifacts.documents.formats.pdf.redaction import pixels, proof
from artifacts.documents.formats.pdf.redaction.boxes import add_boxes
from artifacts.documents.formats.pdf.redaction.cleaning import clear_value
from artifacts.documents.formats.pdf.redaction.contents import drawn_by, roots_of
from artifacts.documents.formats.pdf.redaction.drawn import Drawn, Placement
from artifacts.documents.formats.pdf.redaction.fonts import Fonts
from artifacts.documents.formats.pdf.redaction.glyphs import Rewriting, inverse, is_visible, letters_of
from artifacts.documents.formats.pdf.redaction.letters import (
    Quad,
    at,
    box_of,
    is_inside,
    is_twin,
    lines_of,
    quad_of,
)
from artifacts.documents.formats.pdf.redaction.lying_fonts import lying_fonts
from artifacts.documents.formats.pdf.redaction.objects import text_of
from artifacts.documents.formats.pdf.redaction.redrawing import redraw
from artifacts.documents.formats.pdf.redaction.search import Hit, Search
from artifacts.documents.formats.pdf.redaction.second_look import readings
from artifacts.documents.formats.pdf.redaction.sheets import Sheet
from artifacts.documents.formats.pdf.redaction.sights import (
    ADVICE,
    Reader,
    Sight,
    layers_of,
    mosaics,
    quads_of,
    stretch_of,
    undistorted,
)
from artifacts.documents.formats.pdf.redaction.subsets import forget_glyphs
from artifacts.documents.formats.pdf.redaction.tally import Tally

# In points: how much is read around an outline, which may be one character of a word.
_CONTEXT = 60


class Removal:
    """Nothing changes before `apply`. `pages` are those on which something was found."""

    def __init__(self, pdf: pikepdf.Pdf, tally: Tally, reader: Reader) -> None:
        wanted = tally.wanted
        self._pdf, self._wanted, self._tally, self._reader = pdf, wanted, tally, reader
        self._fonts, self._rewriting = Fonts(pdf), Rewriting(pdf)
        self._in_text = Search(wanted)
        self._in_pictures, self._in_sight = Search(wanted, by_ocr=True), Search(wanted, by_ocr=True)
        self._uses: Counter[object] = Counter()
        self._readings: dict[object, list[tuple[Recognised, Matrix]]] = {}
        self._blackouts: dict[object, tuple[Placement, list[Quad]]] = {}
        self._scans: list[Sheet] = []
        self._redrawn: list[Sheet] = []
        self._boxed: dict[int, Sheet] = {}
        # A word may begin on these.
        self._last = self._last_seen = Sheet(0, None, Drawn(), [])
        self._has_spare_outlines = False
        self.pages: set[int] = set()

    def search(self, task: str, shown: pypdfium2.PdfDocument | None) -> None:
        """With `shown`, the same file, a page on which nothing else is found is also read as a viewer has it."""
        roots = self._surveyed(is_first=shown is None)
        for number, root in roots:
            drawn = drawn_by(root, self._fonts)
            sheet = Sheet(number, root, drawn, letters_of(drawn))
            self._text(sheet)
            self._last = sheet
            self._pictures(sheet)
            self._marks(sheet)
            self._has_spare_outlines |= not number and bool(sheet.outlines())
            if shown is None and sheet.is_bare_scan:
                self._scans.append(sheet)
            if shown is not None and number and number not in self.pages:
                with closing(shown[number - 1]) as page:
                    self._as_shown(sheet, page)
            if number:
                progress.tell(task, number, len(self._pdf.pages))

    def _surveyed(self, *, is_first: bool) -> list[tuple[int, Any]]:
        """Learns the fonts, and refuses at once what would need too much OCR."""
        roots, codes, keys, pages = [], [], set[object](), set[int]()
        for number, root, drawn in roots_of(self._pdf, self._fonts):
            roots.append((number, root))
            codes.append(
                {
                    (show.state.font, one)
                    for show in drawn.shows
                    for one in show.items
                    if isinstance(one, bytes)
                }
            )
            self._uses.update(placement.key for placement in drawn.placements)
            own = {placement.key for placement in drawn.placements} | {one.box for one in drawn.outlines}
            pages |= set() if own <= keys else {number}
            keys |= own
        self._fonts.measure()
        if is_first:
            self._tally.lying_fonts = lying_fonts(self._fonts.known.values(), self._reader)
        for font in self._fonts.known.values():
            font.is_lying = font.name in self._tally.lying_fonts
        for (number, _), shown in zip(roots, codes, strict=True):
            pages.update(number for font, code in shown if font.is_lying or font.signs[code].is_unknown)
        require_within_limit(len(pages - {0}), ADVICE)
        return roots

    def _counted(self, hits: list[Hit], sheet: Sheet, kind: str) -> Iterator[Hit]:
        for hit in hits:
            if not hit.is_likely:
                self._tally.similar.add((sheet.number, "".join(letter.text for letter in hit.letters)))
                continue
            self.pages.add(sheet.number)
            self._wanted.seen.add(hit.word)
            self._tally.removed[sheet.number][kind] += 1
            self._tally.longer.update([sheet.number] * hit.is_longer)
            self._tally.near.update([sheet.number] * hit.is_near)
            yield hit

    def _text(self, sheet: Sheet) -> None:
        hits = list(self._counted(self._in_text.hits(sheet.letters), sheet, "text"))
        if not hits:
            return
        alike = defaultdict(list)
        for letter in sheet.letters:
            alike[letter.text, round(letter.start.imag / 4)].append(letter)
        own = set(sheet.letters)
        for line in (line for hit in hits for line in lines_of(hit.letters)):
            home = sheet if line[0] in own else self._last
            self._rewriting.remove(line)
            for one in line if home is sheet else ():
                near = (alike[one.text, round(one.start.imag / 4) + step] for step in (-1, 0, 1))
                self._rewriting.remove(other for others in near for other in others if is_twin(one, other))
            # A scan's own text layer may have been read better than we read the scan.
            if not is_visible(line[0]) or home.is_under_a_picture(line[0]):
                self._black_out(home, quad_of(line), ())
            if (annotation := line[0].source.show.annotation) is not None:
                clear_value(home.root.Annots[annotation])

    def _pictures(self, sheet: Sheet) -> None:
        for tiles in mosaics(sheet.drawn.placements):
            if (key := (*(tile.key for tile in tiles), stretch_of(tiles[0].matrix))) not in self._readings:
                self._readings[key] = []
                for image, to_unit, notes in layers_of(self._pdf, tiles):
                    image, to_unit = undistorted(image, to_unit, tiles[0].matrix)
                    self._readings[key] += readings(image, to_unit, sheet.number, self._reader, self._wanted)
                    if self._tally.found(notes, sheet.number, "metadata"):
                        self.pages.add(sheet.number)
                        self._blackouts |= {
                            tile.key: self._blackouts.get(tile.key, (tile, [])) for tile in tiles
                        }
            for recognised, to_unit in self._readings[key]:
                if recognised.lines:
                    sheet.sights.append(sight := Sight(recognised, then(to_unit, tiles[0].matrix), tiles))
                    for hit in self._counted(self._in_pictures.hits(sight.letters()), sheet, "pictures"):
                        for seen, quad in quads_of(hit.letters):
                            self._black_out(sheet if seen is sight else self._last_seen, quad, seen.tiles)
                    self._last_seen = sheet

    def _black_out(self, sheet: Sheet, quad: Quad, tiles: Sequence[Placement]) -> None:
        """In `tiles` and the other layers of a scan, but not in a background that other pages have too."""
        sheet.gone.append(quad)
        if sheet.number and tiles and sheet.is_in_view(quad, tiles):
            self._boxed.setdefault(sheet.number, sheet).boxes.append(quad)
        keys, box, hidden = {tile.key for tile in tiles}, box_of(quad), 0
        for placement in sheet.drawn.placements:
            is_own = placement.key in keys or self._uses[placement.key] == 1
            if is_own and placement.box.meets(box):
                back = inverse(placement.matrix)
                _, quads = self._blackouts.setdefault(placement.key, (placement, []))
                quads.append(tuple(at(corner, back) for corner in quad))
                hidden = placement.shows if placement.key in keys else hidden
        # The scan's text layer, however it spells them.
        self._rewriting.remove(
            letter
            for letter in sheet.letters
            if tiles
            and (letter.source.order < hidden or not is_visible(letter))
            and is_inside(letter.centre, quad)
        )

    def _marks(self, sheet: Sheet) -> None:
        for owner, step, instruction in sheet.drawn.marks:
            tag, properties = instruction.operands[0], instruction.operands[-1]
            texts = {
                key: text_of(value) if isinstance(value, String) else value
                for key, value in properties.items()
            }
            for key, text in texts.items():
                data = text.unparse() if isinstance(text, Array | Dictionary) else text
                if (
                    key != "/Lang"
                    and isinstance(data, str | bytes)
                    and self._tally.found(data, sheet.number, "tags")
                ):
                    properties[key] = self._tally.replaced(text) if isinstance(text, str) else ""
                    self._rewriting.replace(
                        owner, step, ContentStreamInstruction([tag, properties], instruction.operator)
                    )
                    self.pages.add(sheet.number)

    def _as_shown(self, sheet: Sheet, page: pypdfium2.PdfPage) -> None:
        """What is found only now cannot be taken out glyph by glyph."""
        # By annotation, and under None for the page's own content.
        quads: dict[int | None, list[Quad]] = defaultdict(list)
        for hit in self._counted(proof.hits_in_text(page, self._wanted), sheet, "text"):
            quads[None] += [quad_of(line, 0.1) for line in lines_of(hit.letters)]
        outlines = sheet.outlines()
        inked = [one.box for one in outlines]
        if areas := [box for box in [*inked, *sheet.composed()] if box.meets(sheet.box)]:
            sight = self._sight(sheet, page_picture(page, part=extent(areas).grown(_CONTEXT)))
            sheet.sights.insert(0, sight)
            for quad in self._in_drawing(sheet, sight, areas, self._in_sight):
                box = box_of(quad)
                owners = {one.annotation for one in outlines if one.box.meets(box)}
                under = [one for one in sheet.drawn.placements if one.box.meets(box)]
                if under and not owners and not any(is_inside(one.centre, quad) for one in sheet.letters):
                    self._black_out(sheet, quad, under)
                else:
                    for key in owners or [None]:
                        quads[key].append(quad)
        # A picture of the page has nothing hidden in it.
        hidden = [] if None in quads else sheet.hidden(self._pdf, outlines)
        if hidden and (picture := sheet.bared(extent(hidden).grown(_CONTEXT))):
            for quad in self._in_drawing(
                sheet, self._sight(sheet, picture), hidden, Search(self._wanted, by_ocr=True)
            ):
                quads[None] += []
                sheet.gone.append(quad)
        for key, some in quads.items():
            sheet.gone += some
            self._tally.redrawn.add(sheet.number)
            redraw(self._pdf, sheet.root, page, some, None if key is None else sheet.root.Annots[key])
        if None in quads:
            self._redrawn.append(sheet)
            self._boxed.setdefault(sheet.number, sheet).boxes += quads[None]

    def _sight(self, sheet: Sheet, picture: PagePicture) -> Sight:
        return Sight(self._reader.read(picture.image, sheet.number), picture.to_page)

    def _in_drawing(self, sheet: Sheet, sight: Sight, areas: list[Box], search: Search) -> Iterator[Quad]:
        hits = [
            hit
            for hit in search.hits(sight.letters())
            if not hit.is_near or sheet.is_unstored(hit.letters, areas)
        ]
        for hit in self._counted(hits, sheet, "drawings"):
            for seen, quad in quads_of(hit.letters):
                if seen is not sight:
                    raise proof.unproved(f"page {sheet.number}, where they are drawn across a page break")
                yield quad

    def apply(self) -> None:
        for placement, quads in self._blackouts.values():
            pixels.black_out(self._pdf, placement, quads, self._rewriting)
        self._rewriting.apply(but={sheet.root.objgen for sheet in self._redrawn})
        for sheet in self._redrawn:
            sheet.make_searchable(self._pdf, is_redrawn=True)
        self._tally.searchable.update(one.number for one in self._scans if one.make_searchable(self._pdf))
        for sheet in self._boxed.values():
            add_boxes(self._pdf, sheet.root, sheet.boxes)
        if self._redrawn or self._has_spare_outlines:
            # Other pages may list what a redrawn one drew.
            self._pdf.remove_unreferenced_resources()
        changed = [*self._rewriting.removed, *(one for sheet in self._redrawn for one in sheet.letters)]
        if names := {letter.source.show.state.font.name for letter in changed}:
            forget_glyphs(self._pdf, names)
