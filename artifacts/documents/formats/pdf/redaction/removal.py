"""One reading of all that a PDF draws, which removes what it finds."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import pikepdf
import pypdfium2
from pikepdf import Array, ContentStreamInstruction, Dictionary, String

from artifacts.documents import progress
from artifacts.documents.formats.ocr.limits import require_within_limit
from artifacts.documents.formats.ocr.recognised import Recognised
from artifacts.documents.formats.pdf.garbled import garbled
from artifacts.documents.formats.pdf.geometry import Box, Matrix, extent, then
from artifacts.documents.formats.pdf.page_pictures import page_picture
from artifacts.documents.formats.pdf.redaction import pixels, proof
from artifacts.documents.formats.pdf.redaction.cleaning import Cleaner, text_of
from artifacts.documents.formats.pdf.redaction.contents import Drawn, Placement, drawn_by, rectangle, roots_of
from artifacts.documents.formats.pdf.redaction.fonts import Fonts
from artifacts.documents.formats.pdf.redaction.glyphs import INVISIBLE, Rewriting, inverse, letters_of
from artifacts.documents.formats.pdf.redaction.letters import (
    Hit,
    Letter,
    Quad,
    Search,
    at,
    box_of,
    is_inside,
    is_twin,
    lines_of,
    quad_of,
)
from artifacts.documents.formats.pdf.redaction.matching import Wanted
from artifacts.documents.formats.pdf.redaction.redrawing import is_opaque, redraw, seen_words, stored_words
from artifacts.documents.formats.pdf.redaction.sights import (
    ADVICE,
    Reader,
    Sight,
    box_of_placement,
    layers_of,
    mosaics,
    quads_of,
)
from artifacts.documents.formats.pdf.redaction.subsets import forget_glyphs
from artifacts.documents.formats.pdf.redaction.tally import Tally
from artifacts.documents.formats.pdf.text_layer import Words, add_text_layer

# In points: how much is read around an outline, which may be one character of a word.
_CONTEXT = 60
# A picture no larger may be one character too.
_CHARACTER = 30
# A scan may have so many characters of real text, such as a page number.
_STAMP = 200


@dataclass
class _Sheet:
    """A page, or with `number` 0 something that no page draws. `gone` is where words are being removed from it."""

    number: int
    root: Any
    drawn: Drawn
    letters: list[Letter]
    sights: list[Sight] = field(default_factory=list)
    gone: list[Quad] = field(default_factory=list)


class Removal:
    """Nothing changes before `apply`. `pages` are those on which something was found."""

    def __init__(self, pdf: pikepdf.Pdf, wanted: Wanted, tally: Tally, reader: Reader) -> None:
        self._pdf, self._wanted, self._tally, self._reader = pdf, wanted, tally, reader
        self.cleaner, self._fonts, self._rewriting = Cleaner(pdf, wanted, tally), Fonts(pdf), Rewriting(pdf)
        self._in_text = Search(wanted)
        self._in_pictures, self._in_sight = Search(wanted, by_ocr=True), Search(wanted, by_ocr=True)
        self._uses: Counter[object] = Counter()
        self._readings: dict[object, list[tuple[Recognised, Matrix]]] = {}
        self._blackouts: dict[object, tuple[Placement, list[Quad]]] = {}
        self._scans: list[_Sheet] = []
        self._redrawn: list[_Sheet] = []
        self._last: list[_Sheet] = []
        self.pages: set[int] = set()

    def search(self, task: str, shown: pypdfium2.PdfDocument | None) -> None:
        """With `shown`, the same file, a page on which nothing else is found is also read as a viewer has it."""
        roots = self._surveyed()
        for number, root in roots:
            drawn = drawn_by(root, self._fonts)
            sheet = _Sheet(number, root, drawn, letters_of(drawn))
            self._last = [*self._last[-1:], sheet]
            self._text(sheet)
            self._pictures(sheet)
            self._marks(sheet)
            if shown is None and _is_bare_scan(sheet):
                self._scans.append(sheet)
            if shown is not None and number and number not in self.pages:
                with closing(shown[number - 1]) as page:
                    self._as_shown(sheet, page)
            if number:
                progress.tell(task, number, len(self._pdf.pages))

    def _surveyed(self) -> list[tuple[int, Any]]:
        roots, keys, pages = [], set[object](), 0
        for number, root, drawn in roots_of(self._pdf, self._fonts):
            roots.append((number, root))
            self._uses.update(placement.key for placement in drawn.placements)
            own = {placement.key for placement in drawn.placements} | {box for box, _ in drawn.shapes}
            pages += bool(number) and not own <= keys
            keys |= own
        require_within_limit(pages, ADVICE)
        self._fonts.measure()
        return roots

    def _counted(self, hits: list[Hit], sheet: _Sheet, kind: str) -> Iterator[Hit]:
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

    def _text(self, sheet: _Sheet) -> None:
        hits = list(self._counted(self._in_text.hits(sheet.letters), sheet, "text"))
        if not hits:
            return
        alike = defaultdict(list)
        for letter in sheet.letters:
            alike[letter.text, round(letter.start.imag / 4)].append(letter)
        own = set(sheet.letters)
        for line in (line for hit in hits for line in lines_of(hit.letters)):
            home = sheet if line[0] in own else self._last[0]
            self._rewriting.remove(line)
            for one in line if home is sheet else ():
                near = (alike[one.text, round(one.start.imag / 4) + step] for step in (-1, 0, 1))
                self._rewriting.remove(other for others in near for other in others if is_twin(one, other))
            # A scan's own text layer may have been read better than we read the scan.
            if line[0].source.show.state.mode == INVISIBLE:
                self._black_out(home, quad_of(line), ())

    def _pictures(self, sheet: _Sheet) -> None:
        for tiles in mosaics(sheet.drawn.placements):
            if (key := tuple(tile.key for tile in tiles)) not in self._readings:
                self._readings[key] = []
                for image, to_unit, notes in layers_of(self._pdf, tiles):
                    self._readings[key].append((self._reader.read(image, sheet.number), to_unit))
                    if self.cleaner.found(notes, sheet.number, "metadata"):
                        self.pages.add(sheet.number)
                        self._blackouts |= {
                            tile.key: self._blackouts.get(tile.key, (tile, [])) for tile in tiles
                        }
            for recognised, to_unit in self._readings[key]:
                if recognised.lines:
                    sheet.sights.append(sight := Sight(recognised, then(to_unit, tiles[0].matrix), tiles))
                    for hit in self._counted(self._in_pictures.hits(sight.letters()), sheet, "pictures"):
                        for seen, quad in quads_of(hit.letters):
                            home = sheet if seen in sheet.sights else self._last[0]
                            self._black_out(home, quad, seen.tiles)

    def _black_out(self, sheet: _Sheet, quad: Quad, tiles: Sequence[Placement]) -> None:
        """In `tiles` and the other layers of a scan, but not in a background that other pages have too."""
        sheet.gone.append(quad)
        keys, box, hidden = {tile.key for tile in tiles}, box_of(quad), 0
        for placement in sheet.drawn.placements:
            is_own = placement.key in keys or self._uses[placement.key] == 1
            if is_own and box_of_placement(placement).meets(box):
                back = inverse(placement.matrix)
                _, quads = self._blackouts.setdefault(placement.key, (placement, []))
                quads.append(tuple(at(corner, back) for corner in quad))
                hidden = placement.shows if placement.key in keys else hidden
        # The scan's text layer, however it spells them.
        self._rewriting.remove(
            letter
            for letter in sheet.letters
            if tiles
            and (letter.source.order < hidden or not _is_visible(letter))
            and is_inside(letter.centre, quad)
        )

    def _marks(self, sheet: _Sheet) -> None:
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
                    and self.cleaner.found(data, sheet.number, "tags")
                ):
                    properties[key] = self.cleaner.replaced(text) if isinstance(text, str) else ""
                    self._rewriting.replace(
                        owner, step, ContentStreamInstruction([tag, properties], instruction.operator)
                    )
                    self.pages.add(sheet.number)

    def _as_shown(self, sheet: _Sheet, page: pypdfium2.PdfPage) -> None:
        """What is found now is beyond the reach of glyph by glyph."""
        hits = self._counted(proof.hits_in_text(page, self._wanted), sheet, "text")
        quads: dict[Any, list[Quad]] = defaultdict(list)
        for hit in hits:
            quads[None] += [quad_of(line, 0.1) for line in lines_of(hit.letters)]
        outlines = _outlines(sheet)
        whole = Box(*page.get_bbox())
        areas = [box for box in [*(box for box, _ in outlines), *_composed(sheet.drawn)] if box.meets(whole)]
        if areas:
            image, to_page = page_picture(page, part=extent(areas).grown(_CONTEXT))
            sheet.sights.insert(0, sight := Sight(self._reader.read(image, sheet.number), to_page))
            hits_seen = [
                hit for hit in self._in_sight.hits(sight.letters()) if not _is_stored(hit, sheet, areas)
            ]
            for hit in self._counted(hits_seen, sheet, "drawings"):
                for seen, quad in quads_of(hit.letters):
                    if seen is not sight:
                        raise proof.unproved(f"page {sheet.number}, where they are drawn across a page break")
                    box = box_of(quad)
                    owners = {
                        one.objgen if one else None: one for outline, one in outlines if outline.meets(box)
                    }
                    under = [one for one in sheet.drawn.placements if box_of_placement(one).meets(box)]
                    if under and not owners and not any(is_inside(one.centre, quad) for one in sheet.letters):
                        self._black_out(sheet, quad, under)
                        continue
                    for key in owners or [None]:
                        quads[key].append(quad)
        for key, some in quads.items():
            sheet.gone += some
            self._tally.redrawn.add(sheet.number)
            redraw(self._pdf, sheet.root, page, some, key and self._pdf.get_object(key))
        if None in quads:
            self._redrawn.append(sheet)

    def apply(self) -> None:
        for placement, quads in self._blackouts.values():
            pixels.black_out(self._pdf, placement, quads, self._rewriting)
        self._rewriting.apply(but={sheet.root.objgen for sheet in self._redrawn})
        for sheet in self._redrawn:
            kept = [
                letter
                for letter in sheet.letters
                if not letter.is_doubtful
                and letter.source.show.annotation is None
                and not any(is_inside(letter.centre, quad) for quad in sheet.gone)
            ]
            self._add_layer(sheet, list(stored_words(kept)), sheet.sights)
        for sheet in self._scans:
            if self._add_layer(sheet, [], sheet.sights):
                self._tally.searchable.add(sheet.number)
        if self._redrawn:
            # Other pages may list what the redrawn one drew.
            self._pdf.remove_unreferenced_resources()
        changed = [*self._rewriting.removed, *(one for sheet in self._redrawn for one in sheet.letters)]
        if names := {letter.source.show.state.font.name for letter in changed}:
            forget_glyphs(self._pdf, names)

    def _add_layer(self, sheet: _Sheet, words: list[Words], sights: list[Sight]) -> bool:
        page = pikepdf.Page(sheet.root)
        taken = [
            *map(box_of, sheet.gone),
            *(box_of(quad_of([one])) for one in sheet.letters if not one.is_doubtful),
        ]
        words += seen_words(sights, rectangle(page.cropbox), taken, sheet.drawn)
        add_text_layer(self._pdf, page, words)
        return bool(words)


def _is_visible(letter: Letter) -> bool:
    return bool(letter.source.show.state.mode != INVISIBLE)


def _is_bare_scan(sheet: _Sheet) -> bool:
    if (
        not sheet.number
        or not sheet.sights
        or len(sheet.letters) > _STAMP
        or not all(map(_is_visible, sheet.letters))
    ):
        return False
    page, covered = (
        rectangle(pikepdf.Page(sheet.root).cropbox),
        extent(map(box_of_placement, sheet.drawn.placements)),
    )
    return not sheet.letters or covered.width * covered.height > page.width * page.height / 2


def _outlines(sheet: _Sheet) -> list[tuple[Box, Any]]:
    """Ink that may be lettering though it is no text that can be read, each with its annotation."""
    visible: list[Any] = list(filter(_is_visible, sheet.letters))
    for letter in garbled(visible) if any(not one.text.isascii() for one in visible) else ():
        letter.is_doubtful = True
    unknown = [(box_of(quad_of([one])), one.source.show.annotation) for one in visible if one.is_doubtful]
    return sheet.drawn.shapes + unknown


def _composed(drawn: Drawn) -> Iterator[Box]:
    """Where a word may be partly in one picture, and partly in another or in text."""
    last = None
    for tiles in mosaics(drawn.placements):
        box = extent(map(box_of_placement, tiles))
        if max(box.width, box.height) < _CHARACTER or (last and last.meets(box) and not is_opaque(tiles[0])):
            yield box
        last = extent([last or box, box])


def _is_stored(hit: Hit, sheet: _Sheet, areas: list[Box]) -> bool:
    """Text that can be read has been searched, and more surely than by OCR."""
    boxes = [box_of(quad) for _, quad in quads_of(hit.letters)]
    stored = sum(
        any(box.holds(one.centre.real, one.centre.imag) for box in boxes)
        for one in sheet.letters
        if _is_visible(one) and not one.is_doubtful
    )
    return stored >= sum(not letter.text.isspace() for letter in hit.letters) or not any(
        area.meets(box) for area in areas for box in boxes
    )
