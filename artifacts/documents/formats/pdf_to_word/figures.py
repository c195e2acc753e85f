"""Finds a page's pictures, and the drawings that are to become pictures, and draws each by itself."""

import io
from collections import defaultdict
from contextlib import closing

import pypdfium2.raw as pdfium
from PIL import Image

from artifacts.documents.content.pictures import LONGEST_SIDE
from artifacts.documents.formats.pdf.annotations import Annotation
from artifacts.documents.formats.pdf.geometry import Box, BoxIndex, extent
from artifacts.documents.formats.pdf.lines import Piece
from artifacts.documents.formats.pdf.page_pictures import require_drawable
from artifacts.documents.formats.pdf_to_word.artwork import WHITE, Artwork, Mark, Shape
from artifacts.documents.formats.pdf_to_word.model import CAPTION, Figure

_DPI = 200
# In points: marks this near are one drawing, and a smaller drawing is a speck.
_NEAR, _SMALLEST = 5, 5
# The share of a drawing that its labels cover at most. More is text in a frame.
_LABELLED, _PICTURE_OF_TEXT = 0.22, 0.25


class Figures:
    """`labels` are the pieces of text that went into the drawings, by identity. `tables` have text in most cells."""

    def __init__(self, art: Artwork, pieces: list[Piece], tables: list[Box]) -> None:
        self._art, self._paper = art, art.box.turned(art.turns)
        self.found: list[Figure] = []
        # Pictures that give way to the text that OCR read in them.
        self.of_text: list[tuple[Figure, list[Piece]]] = []
        self.labels: set[int] = set()
        self._pieces: BoxIndex[Piece] = BoxIndex(self._paper)
        for piece in pieces:
            self._pieces.add(shown_box(piece, art.turns), piece)
        self._objects: list[pdfium.FPDF_PAGEOBJECT] = []
        self._drawn: set[int] = set()
        paths = [mark for mark in art.marks if mark.shape is not Shape.PICTURE]
        seeds = [mark for mark in paths if mark.shape is not Shape.SQUARE and not self._is_frame(mark)]
        self._add_diagrams(paths, seeds)
        if seeds := seeds + self._bars(paths):
            self._add_drawings(seeds, tables)
        pictures = [
            mark for mark in art.marks if mark.shape is Shape.PICTURE and mark.order not in self._drawn
        ]
        for group in _touching(pictures, pictures, 0.2, self._paper):
            box = _around(group)
            read = list(filter(_is_recognised, self._within(box)))
            share = 0.01 if box.area > 0.7 * self._paper.area else _PICTURE_OF_TEXT
            is_text, count = sum(piece.box.area for piece in read) > share * box.area, len(self.found)
            self._add(group, [] if is_text else read)
            if is_text and len(self.found) > count:
                self.of_text.append((self.found.pop(), read))

    def add_annotation(self, annotation: Annotation) -> None:
        self._hide_all()
        box = annotation.box.turned(self._art.turns).within(self._paper)
        if min(box.width, box.height) > 2 and (data := self._picture(box, _DPI, annotations=True)):
            self.found.append(Figure(box, data, annotation.shown))

    def _within(self, box: Box) -> list[Piece]:
        near = {id(piece): piece for piece in self._pieces.near(box) if id(piece) not in self.labels}
        return [piece for piece in near.values() if box.holds(*shown_box(piece, self._art.turns).centre)]

    def _is_frame(self, mark: Mark) -> bool:
        held = self._within(mark.box)
        return bool(held) if mark.shape is Shape.ROUNDED else sum(map(_is_prose, held)) > 1

    def _bars(self, paths: list[Mark]) -> list[Mark]:
        """Those of a chart start on one line, are equally thick, stand apart, and differ in length as no cells do."""
        rows: dict[tuple[int, int, int], list[Mark]] = defaultdict(list)
        for mark in paths:
            if (
                mark.shape is Shape.SQUARE
                and mark.fill not in ("", WHITE)
                and min(mark.box.width, mark.box.height) > 3
            ):
                rows[0, round(mark.box.bottom), round(mark.box.width)].append(mark)
                rows[1, round(mark.box.left), round(mark.box.height)].append(mark)
        bars = []
        for (is_level, *_), row in rows.items():
            lengths = {round(mark.box.turned(is_level).height / 2) for mark in row}
            if len(lengths) > 1 and len(lengths) > len(row) / 2:
                texts = sum(piece.right - piece.left for mark in row for piece in self._within(mark.box))
                bars += row * (not texts or (len(lengths) > 2 and (not is_level or texts < sum(lengths) / 2)))
        return bars

    def _add_diagrams(self, paths: list[Mark], seeds: list[Mark]) -> None:
        """Boxes that arrows join mean nothing apart, however much text they hold."""
        heads = [mark for mark in seeds[:500] if mark.fill and 3 < mark.box.width < 13 > mark.box.height > 3]
        shafts = [mark.box for mark in (paths if 2 < len(heads) < 200 else ()) if not mark.fill]
        arrows = [head for head in heads if any(_points_along(head.box, shaft) for shaft in shafts)]
        marks = [mark for mark in paths if mark.box.area < 0.6 * self._paper.area]
        for group in _touching(arrows, marks, 16, self._paper) if len(arrows) > 2 else ():
            if sum(arrow in group for arrow in arrows) > 2:
                self._add(group, self._within(_around(group)))

    def _add_drawings(self, seeds: list[Mark], tables: list[Box]) -> None:
        sown = {mark.order for mark in seeds}
        marks = [
            mark
            for mark in self._art.marks
            if mark.order in sown
            or (
                mark.box.area < 0.6 * self._paper.area
                and not any(table.grown(_NEAR).contains(mark.box) for table in tables)
                and sum(map(_is_prose, self._within(mark.box))) < 2
            )
        ]
        for group in sorted(_touching(seeds, marks, _NEAR, self._paper), key=lambda one: -_around(one).area):
            if any(mark.order in self._drawn for mark in group if mark.order in sown):
                continue
            box = _around(group)
            held = self._within(box)
            if sum(piece.box.area for piece in held) > _LABELLED * box.area or sum(map(_is_prose, held)) > 2:
                own = [mark for mark in group if mark.order in sown and not self._within(mark.box)]
                for part in _touching(own, own, _NEAR, self._paper):
                    self._add(part, [])
                continue
            # An icon has no labels, and the words beside it are the page's own.
            labels = self._labels(box) if min(box.width, box.height) > 50 and len(group) > 1 else held
            box = extent([box, *(shown_box(piece, self._art.turns) for piece in labels)])
            self._add(group + [mark for mark in self._art.marks if box.grown(12).contains(mark.box)], labels)

    def _labels(self, box: Box) -> list[Piece]:
        """Those within it, and the short ones around it: the figures of an axis, its title, a legend."""
        labels = {id(piece): piece for piece in self._within(box)}
        keys = [
            mark.box for mark in self._art.marks if mark.fill and max(mark.box.width, mark.box.height) < 12
        ]
        for _ in range(3):
            box = extent([box, *filter(box.grown(16).meets, keys)])
            for piece in self._within(box.grown(60)):
                own = shown_box(piece, self._art.turns)
                is_short = len(piece.text) < 30 and not _is_prose(piece) and not CAPTION.match(piece.text)
                is_small = piece.height < 1.1 * max((one.height for one in labels.values()), default=11)
                if is_short and is_small and own.grown(max(1.1 * piece.height, 15)).meets(box):
                    labels[id(piece)] = piece
            box = extent([box, *(shown_box(piece, self._art.turns) for piece in labels.values())])
        return list((labels | {id(piece): piece for piece in self._within(box)}).values())

    def _add(self, marks: list[Mark], labels: list[Piece]) -> None:
        box = extent([_around(marks), *(shown_box(one, self._art.turns) for one in labels)]).within(
            self._paper
        )
        if min(box.width, box.height) < 2 or max(box.width, box.height) < _SMALLEST:
            return
        self._hide_all()
        orders = {mark.order for mark in marks}
        self._drawn |= orders
        orders |= {glyph.run.order for piece in labels for glyph in piece.glyphs if glyph.run}
        self._switch(orders, on=True)
        data = self._picture(box, _DPI * (1 + (max(box.width, box.height) < 150)))
        self._switch(orders, on=False)
        if data:
            self.labels.update(map(id, labels))
            ordered = sorted(labels, key=lambda piece: piece.glyphs[0].index)
            self.found.append(
                Figure(box, data, "; ".join(piece.text for piece in ordered if piece.glyphs[0].run))
            )

    def _hide_all(self) -> None:
        if not self._objects:
            require_drawable(self._art.page)
            self._objects = [one.raw for one in self._art.page.get_objects(max_depth=1000)]
            self._switch(set(range(1, len(self._objects) + 1)), on=False)

    def _switch(self, orders: set[int], *, on: bool) -> None:
        for handle in (self._objects[order - 1] for order in orders):
            if pdfium.FPDFPageObj_GetType(handle) != pdfium.FPDF_PAGEOBJ_FORM:
                pdfium.FPDFPageObj_SetIsActive(handle, on)

    def _picture(self, box: Box, dpi: float, *, annotations: bool = False) -> bytes:
        """Drawn by PDFium, which applies masks, clips and turns. Empty if nothing shows."""
        page, paper = self._art.page, self._paper
        page.set_rotation(90 * self._art.turns)
        crop = (
            box.left - paper.left,
            box.bottom - paper.bottom,
            paper.right - box.right,
            paper.top - box.top,
        )
        scale = min(dpi / 72, LONGEST_SIDE / max(box.width, box.height))
        if min(box.width, box.height) * scale < 3:
            return b""
        with closing(
            page.render(scale, crop=crop, draw_annots=annotations, fill_color=(255, 255, 255, 0))
        ) as bitmap:
            image = bitmap.to_pil().copy()
        return encoded(image) if image.getbbox() else b""


def encoded(image: Image.Image) -> bytes:
    """A photograph as JPEG, and anything flat or cut out as PNG."""
    inner = image.crop((2, 2, max(image.width - 2, 3), max(image.height - 2, 3)))
    is_opaque = image.mode != "RGBA" or inner.getchannel("A").getextrema()[0] == 255
    if is_opaque and inner.getcolors(4096 if image.mode == "RGBA" else 64) is None:
        inner.convert("RGB").save(stream := io.BytesIO(), "JPEG", quality=88)
    else:
        image.save(stream := io.BytesIO(), "PNG", compress_level=4)
    return stream.getvalue()


def _is_recognised(piece: Piece) -> bool:
    """By OCR, ours or an earlier one."""
    return not (run := piece.glyphs[0].run) or run.is_invisible


def shown_box(piece: Piece, turns: int) -> Box:
    """On the page that was given `turns`, whichever way the piece runs."""
    return piece.box.turned(turns - piece.glyphs[0].turns)


def _touching(seeds: list[Mark], marks: list[Mark], reach: float, paper: Box) -> list[list[Mark]]:
    """Each seed with all that comes within `reach` of its group. One that a group covers costs no search."""
    index: BoxIndex[Mark] = BoxIndex(paper)
    for mark in marks:
        index.add(mark.box, mark)
    taken: set[int] = set()
    groups = []
    for seed in (seed for seed in seeds if seed.order not in taken):
        group: list[Mark] = []
        box = seed.box
        while met := {
            mark.order: mark
            for mark in index.near(box.grown(reach))
            if mark.order not in taken and box.grown(reach).meets(mark.box)
        }:
            taken.update(met)
            group += met.values()
            box = extent([box, _around(list(met.values()))])
        groups += [group] * bool(group)
    return groups


def _points_along(head: Box, shaft: Box) -> bool:
    return any(
        one.width < 4 < one.height
        and abs(one.centre[0] - tip.centre[0]) < 1
        and 0 < one.within(tip.grown(2)).height < one.height
        for tip, one in ((head, shaft), (head.turned(1), shaft.turned(1)))
    )


def _around(marks: list[Mark]) -> Box:
    return extent(mark.box for mark in marks)


def _is_prose(piece: Piece) -> bool:
    return piece.right - piece.left > 17 * piece.height
