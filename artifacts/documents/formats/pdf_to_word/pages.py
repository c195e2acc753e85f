"""One page's lines, tables and figures, in the order of reading."""

import io
from contextlib import closing

import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image

from artifacts.documents.formats.pdf.characters import is_wide
from artifacts.documents.formats.pdf.directions import DOWNWARDS
from artifacts.documents.formats.pdf.geometry import Box, extent
from artifacts.documents.formats.pdf.glyphs import SLANTED
from artifacts.documents.formats.pdf.layout import Layout
from artifacts.documents.formats.pdf.lines import Piece
from artifacts.documents.formats.pdf.page_reading import Doubt, PageReading
from artifacts.documents.formats.pdf.placed import Placed
from artifacts.documents.formats.pdf.ruled_tables import grids, whole_rules
from artifacts.documents.formats.pdf.seen_glyphs import Lettered
from artifacts.documents.formats.pdf_to_word.artwork import WHITE, Artwork, Shape
from artifacts.documents.formats.pdf_to_word.figures import Figures, encoded
from artifacts.documents.formats.pdf_to_word.items import items_of
from artifacts.documents.formats.pdf_to_word.lettering import Lettering, storable
from artifacts.documents.formats.pdf_to_word.model import (
    Figure,
    Line,
    Look,
    Page,
    Run,
    Table,
    commonest,
    every_line,
)
from artifacts.documents.formats.pdf_to_word.placing import place_figures, place_rules
from artifacts.documents.formats.pdf_to_word.unprinted import drawn_bullets, filled_in, place_of

DRAWN_ANNOTATIONS = (pdfium.FPDF_ANNOT_INK, pdfium.FPDF_ANNOT_STAMP)
# In points: slanted text that is larger is a watermark.
_WATERMARK = 24
_DIRECTION = "the direction of vertical or turned text"


def page_of(reading: PageReading, document: pypdfium2.PdfDocument | None) -> Page:
    pieces = [piece for line in reading.layout.lines for piece in line]
    facing = commonest((glyph.turns for piece in pieces for glyph in piece.glyphs[::4]), -1)
    pieces += (
        one for last in reading.layout.placed[-1:] for one in last.pieces if one.glyphs[0].turns == SLANTED
    )
    if reading.scan or document is None:
        return _scanned(reading, pieces, max(facing, 0))
    with closing(document[reading.number - 1]) as source:
        upright = source.get_rotation() // 90
        page = _printed(reading, pieces, Artwork(source, facing if facing >= 0 else upright))
    if facing == (upright + DOWNWARDS) % 4 and any(is_wide(piece.text[0]) for piece in pieces):
        page.lost.append(_DIRECTION)
    return page


def _scanned(reading: PageReading, pieces: list[Piece], turns: int) -> Page:
    from artifacts.documents.formats.pdf_to_word.scanned_figures import bold_glyphs, cut_out

    scan, layout, paper = reading.scan, reading.layout, reading.box.turned(turns)
    if not scan or not scan.picture:
        return Page(reading.number, paper, [], is_scan=True)
    rules = [rule.turned(turns) for rule in whole_rules(scan.rules)]
    lettering = Lettering(reading, None, dict.fromkeys(rules, "000000"), turns)
    picture = scan.picture.rotate(-90 * turns, expand=True)
    if pieces:
        lettering.bold = bold_glyphs(scan.picture, reading.box, pieces)
        figures, sealed = cut_out(picture, paper, pieces, rules, turns)
        layout = (
            _laid_out([one for one in pieces if id(one) not in sealed], scan.rules, 0) if sealed else layout
        )
    else:
        picture.thumbnail((2000, 2000))
        room = Box(0, 0, 0.8 * paper.width, 0.8 * paper.height).moved(
            (1, 0, 0, 1, 0.1 * paper.width, 0.1 * paper.height)
        )
        figures = [Figure(room, encoded(picture.convert("RGB")))]
    return _page(reading, layout, lettering, figures)


def _printed(reading: PageReading, pieces: list[Piece], art: Artwork) -> Page:
    layout, turns = reading.layout, art.turns
    added = drawn_bullets(art, pieces) + filled_in(reading.annotations, art, pieces)
    figures = Figures(art, pieces, [one.box for one in layout.placed if one.edges and _is_full(one)])
    for annotation in (one for one in reading.annotations if one.subtype in DRAWN_ANNOTATIONS):
        figures.add_annotation(annotation)
    for figure, read in figures.of_text:
        from artifacts.documents.formats.pdf_to_word.scanned_figures import cut_out

        found, sealed = cut_out(Image.open(io.BytesIO(figure.data)), figure.box, read, [], turns)
        figures.found += found
        figures.labels |= sealed
    # OCR's guesses at a picture that is kept have no place, wherever it put them. Nor have its doubts, if all are.
    for part in reading.scanned_parts:
        if not any(one.box.meets(part.box.turned(turns).grown(-4)) for one, _ in figures.of_text):
            own = set(map(id, part.glyphs))
            figures.labels |= {id(piece) for piece in pieces if own.issuperset(map(id, piece.glyphs))}
    if reading.scanned_parts and all(
        glyph.run for piece in pieces if id(piece) not in figures.labels for glyph in piece.glyphs
    ):
        reading.doubts -= {Doubt.OCR_PART, Doubt.CURLED}
        reading.doubtful, reading.unread = [], []
    if added or figures.labels:
        kept = [piece for piece in pieces if id(piece) not in figures.labels]
        for piece in added:
            kept.insert(place_of(piece, kept), piece)
        drawn = [one.box.grown(2).turned(-turns) for one in figures.found if one.description]
        layout = _laid_out(
            kept, [rule for rule in art.rules if not any(box.contains(rule) for box in drawn)], turns
        )
    return _page(reading, layout, Lettering(reading, art, art.coloured_rules, turns), figures.found)


def _laid_out(pieces: list[Piece], rules: list[Box], turns: int) -> Layout:
    return Layout(Lettered([glyph for piece in pieces for glyph in piece.glyphs], turns), rules)


def _page(reading: PageReading, layout: Layout, lettering: Lettering, figures: list[Figure]) -> Page:
    placed, paper, header = list(layout.placed), lettering.paper, []
    if placed and (first := placed[-1].pieces[0].glyphs[0]).turns == SLANTED and first.size > _WATERMARK:
        # In the body it would cut a paragraph on every page.
        words, look = (
            " ".join(dict.fromkeys(placed.pop().pieces[0].text.split("\n"))),
            Look(size=9, colour="808080"),
        )
        box = Box(paper.left, paper.top - 24, paper.right, paper.top - 14)
        header = [Line(box, [Run(storable(words), look)], look, align="center")]
    items = items_of(placed, lettering)
    place_figures(figures, items, paper)
    taken = [one.box.grown(4) for one in figures] + [
        one.box.grown(4) for one in items if isinstance(one, Table)
    ]
    rules = whole_rules(list(lettering.rules))
    free = [rule for rule in rules if not any(box.holds(*rule.centre) for box in taken)]
    place_rules(items, free, lettering)
    tables = [one.box.grown(-1) for one in items if isinstance(one, Table)]
    kept = {line.fill for line in every_line(items)} | {"", WHITE}
    marks = (
        mark
        for mark in (lettering.art.marks if lettering.art else ())
        if mark.box.height > 8 < mark.box.width
    )
    lost = {
        _DIRECTION: any(piece.glyphs[0].turns != lettering.turns for one in placed for piece in one.pieces),
        "the nesting of tables": any(box.contains(extent(grid)) for grid in grids(rules) for box in tables),
        "frames or backgrounds": sum(rule.height > 12 for rule in free) > 1
        or any(
            mark.fill not in ("", WHITE)
            if mark.box.height > paper.height / 2
            else mark.shape is Shape.ROUNDED or mark.fill not in kept
            for mark in marks
            if not any(box.contains(mark.box.within(paper)) for box in taken)
        ),
    }
    return Page(reading.number, paper, items, not lettering.art, header, lost=list(filter(lost.get, lost)))


def _is_full(table: Placed) -> bool:
    """A chart's gridlines and figures may be taken for a table too."""
    cells = [bool(cell.text) for row in table.cells for cell in row]
    return sum(cells) > 0.6 * len(cells)
