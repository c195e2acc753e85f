"""Reads one page of a PDF: its text, what is noted on it, and what a reader must be warned of."""

import math
import re
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Self

import pypdfium2

from artifacts.documents.content.blocks import Aside, Note, flatten
from artifacts.documents.content.symbol_fonts import UNKNOWN
from artifacts.documents.formats.pdf.annotations import Annotation, page_annotations
from artifacts.documents.formats.pdf.appearances import read_appearances
from artifacts.documents.formats.pdf.drawing import Drawing
from artifacts.documents.formats.pdf.geometry import Box, BoxIndex
from artifacts.documents.formats.pdf.layout import Layout
from artifacts.documents.formats.pdf.lines import Line
from artifacts.documents.formats.pdf.page_pictures import DPI, PagePicture, has_damaged_jpeg, page_picture
from artifacts.documents.formats.pdf.page_reading import Doubt, PageReading
from artifacts.documents.formats.pdf.scans.detection import pictured
from artifacts.documents.formats.pdf.scans.doubtful import doubtful_in
from artifacts.documents.formats.pdf.seen_glyphs import page_glyphs
from artifacts.documents.formats.pdf.spelling import spelled
from artifacts.documents.formats.pdf.stored_file import StoredFile
from artifacts.documents.formats.pdf.strokes import struck_out
from artifacts.documents.formats.pdf.unseen import Sight, switch

if TYPE_CHECKING:
    from PIL import Image


_LEAST_PIXELS = 1200
_UNSIGNED = re.compile(r"(?:[A-Z]{0,3}[$€£¥￥] ?)?\d[\d,.]* ?[%€元円]?")
# Characters of one office's own making, as rare names need. The codes of symbol fonts lie higher, and
# are no loss where they begin a line as its bullet.
_PRIVATE = re.compile("[\ue000-\uefff]|\\w ?[\uf020-\uf0ff]")


class OpenPage:
    """All that needs PDFium is done inside `with`. The `reading`, with any OCR, comes afterwards."""

    def __init__(
        self,
        document: pypdfium2.PdfDocument,
        number: int,
        file: StoredFile,
        *,
        look: bool,
        with_looks: bool = False,
    ) -> None:
        self._document, self._number, self._file, self._look = document, number, file, look
        self._total, self._with_looks = len(document), with_looks
        self._pictures: list[PagePicture] = []
        self._is_damaged = False

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            page = self._page = stack.enter_context(closing(self._document[self._number - 1]))
            rotation = page.get_rotation()
            self._noted, self._drawing = page_annotations(self._document, page), Drawing(page)
            sight = Sight(page, self._drawing, self._noted.overlays, self._file)
            type3 = partial(self._file.type3_characters, self._number)
            self._lettered = page_glyphs(page, self._drawing, sight, type3, with_runs=self._with_looks)
            page.set_rotation(rotation)
            self.pictured = pictured(page, self._drawing, sight, self._lettered, look=self._look)
            stack.pop_all()
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self._page.close()
        if not error and (drawn := [one for one in self._noted.visible if one.is_lettered]):
            read_appearances(self._document, self._number, drawn)

    @property
    def wants_ocr(self) -> bool:
        return self.pictured.whole or bool(self.pictured.parts)

    def draw(self) -> None:
        """The pictures for OCR. They leave out the real text and annotations with words, which are read exactly."""
        switch(self._drawing.runs.values(), on=False)
        switch(self.pictured.shown, on=True)
        self._is_damaged = has_damaged_jpeg(self._page)
        # Others stay, since they may cover something.
        is_lettered = any(one.is_lettered for one in self._noted.visible)
        self._pictures = [
            page_picture(self._page, _dpi(part), annotations=not is_lettered, part=part)
            for part in self.pictured.parts or [self._drawing.box]
        ]

    def reading(self) -> PageReading:
        noted, found, lettered, rules = self._noted, self.pictured, self._lettered, self._drawing.rules
        layout = Layout(lettered, rules)
        lines = layout.lines
        reading = PageReading(self._number, self._total, layout, self._drawing.box, annotations=noted.visible)
        if self._pictures:
            self._recognise(reading)
        elif found.has_layer:
            reading.doubts.add(Doubt.OCR_LAYER)
        elif found.is_needed and not found.shown:
            reading.doubts.add(Doubt.SCAN)
        elif found.parts or (found.whole and not found.shown):
            reading.unread.append("the text in a picture (ask for it with `pages`)")
        reading.blocks += reading.layout.blocks()
        text = flatten(reading.blocks)
        said = {
            Doubt.GARBLED: UNKNOWN in text
            or bool(_PRIVATE.search(text))
            or (lettered.has_guesses and not (found.shown and reading.is_scan)),
            Doubt.DAMAGED: self._is_damaged,
            Doubt.UNSEEN: lettered.has_unseen or noted.has_unseen,
            Doubt.RED: _has_red_figures(lines, self._drawing),
        }
        reading.doubts |= {doubt for doubt, is_so in said.items() if is_so}
        reading.blocks += struck_out(lines, rules, noted.strikes)
        reading.blocks += dict.fromkeys(_notes(noted.visible, lines, self._file))
        reading.unread += ["a picture"] * found.has_other_pictures
        reading.unread += filter(None, (annotation.unread for annotation in noted.visible))
        return reading

    def _recognise(self, reading: PageReading) -> None:
        real = self.pictured.glyphs
        if self.pictured.whole and _is_blank(self._pictures[0].image):
            reading.doubts |= set() if self.pictured.shown else {Doubt.NO_TEXT}
            return
        from artifacts.documents.formats.pdf.scans.scan import among, read_part, read_scan

        if self.pictured.whole:
            image, to_page = self._pictures.pop()
            scan = read_scan(image, 72 / math.hypot(*to_page[:2]), real, to_page)
            if self.pictured.shown:
                # Signs that OCR cannot make out either stay marked as unknown.
                if 2 * scan.sure > len(self._lettered.glyphs) - len(real):
                    reading.take(scan, with_looks=self._with_looks)
            elif scan.has_text:
                reading.take(scan, with_looks=self._with_looks)
            else:
                reading.doubts.add(Doubt.NO_TEXT)
            return
        scans = [read_part(*picture) for picture in self._pictures]
        reading.unread += ["a picture"] * (not all(scan.has_text for scan in scans))
        if scans := [scan for scan in scans if scan.has_text]:
            rules = self._drawing.rules + [rule for scan in scans for rule in scan.rules]
            reading.layout = Layout(replace(self._lettered, glyphs=among(real, scans)), rules)
            reading.doubtful = list(doubtful_in(reading.layout.lines))
            for scan in scans:
                reading.note(scan)
            reading.doubts.add(Doubt.OCR_PART)
            reading.scanned_parts = scans if self._with_looks else []


def _is_blank(picture: "Image.Image") -> bool:
    return picture.getcolors(1) is not None


def _dpi(box: Box) -> float:
    """A small page or picture may be a large one that was shrunk."""
    return min(max(DPI, 72 * _LEAST_PIXELS / max(box.width, box.height, 1)), 3 * DPI)


def _has_red_figures(lines: list[Line], drawing: Drawing) -> bool:
    """A spreadsheet's format may show a negative amount in red and with no minus."""
    red: BoxIndex[Box] = BoxIndex(drawing.box)
    runs = [
        run
        for run in drawing.runs.values()
        if run.colour and run.colour[0] > 180 and max(run.colour[1:]) < 60
    ]
    for run in runs:
        red.add(run.box, run.box)
    figures = (
        piece.box.turned(-piece.glyphs[0].turns)
        for line in (lines if runs else ())
        for piece in line
        if len(line) > 1 and _UNSIGNED.fullmatch(piece.text)
    )
    return any(figure.holds(*box.centre) for figure in figures for box in red.near(figure))


def _notes(annotations: list[Annotation], lines: list[Line], file: StoredFile) -> Iterator[Note]:
    for annotation in annotations:
        if annotation.kind is Aside.LINK:
            words = _words_in(annotation.box, lines) if annotation.stored else ""
            if annotation.stored.removeprefix("mailto:").rstrip("/") not in words:
                yield Note(Aside.LINK, annotation.stored, words)
        elif annotation.kind is Aside.FORM_FIELD:
            yield file.form_field(annotation.label, annotation.text)
        elif annotation.text:
            yield Note(annotation.kind, annotation.text, annotation.label)


def _words_in(box: Box, lines: list[Line]) -> str:
    boxes = [box.turned(turns) for turns in range(4)]
    pieces = (piece for line in lines for piece in line if boxes[piece.glyphs[0].turns].meets(piece.box))
    held = (
        [glyph for glyph in piece.glyphs if boxes[glyph.turns].holds(*glyph.box.centre)] for piece in pieces
    )
    return " ".join(spelled(glyphs) for glyphs in held if glyphs)
