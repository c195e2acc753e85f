"""Words that a page shows and does not print: the values of a form, typed notes, and bullets that are shapes."""

from dataclasses import replace

import pypdfium2.raw as pdfium

from artifacts.documents.content import blocks
from artifacts.documents.content.text_width import text_width
from artifacts.documents.formats.pdf.annotations import Annotation, handles
from artifacts.documents.formats.pdf.field_values import is_misdrawn
from artifacts.documents.formats.pdf.geometry import Box
from artifacts.documents.formats.pdf.glyphs import Gap, Glyph
from artifacts.documents.formats.pdf.lines import Piece
from artifacts.documents.formats.pdf.strings import entry
from artifacts.documents.formats.pdf_to_word.artwork import Artwork

_FIELD_SIZE = 10
TYPED_ANNOTATIONS = (pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_WATERMARK)


def filled_in(annotations: list[Annotation], art: Artwork, printed: list[Piece]) -> list[Piece]:
    firsts = [piece.glyphs[0] for piece in printed if piece.glyphs[0].turns == art.turns]
    states = [entry(handle, b"AS") for handle in handles(art.page)]
    return [
        piece
        for one in annotations
        for piece in _typed(_text_of(one, states[one.index]), one.box.turned(art.turns), art.turns, firsts)
    ]


def _text_of(annotation: Annotation, state: str) -> str:
    if annotation.kind is not blocks.Aside.FORM_FIELD:
        return annotation.text * (annotation.subtype in TYPED_ANNOTATIONS)
    if state and not annotation.is_lettered:
        return "☐" if state == "Off" else "☒"
    stored, shown = annotation.stored, annotation.shown
    is_combed = shown.split() == list("".join(stored.split()))
    return shown if shown and not is_combed and not is_misdrawn(stored, shown) else stored


def _typed(text: str, box: Box, turns: int, printed: list[Glyph]) -> list[Piece]:
    """As if it were printed in the box, a piece for each line: in the size, and on the line, of the nearest label."""
    lines, pieces = list(filter(str.strip, text.splitlines())), []
    level = (
        one for one in printed if len(lines) == 1 and box.bottom - 2 < one.baseline < box.top - one.size / 2
    )
    label = min(level, key=lambda one: abs(one.left - box.left), default=None) if box.height < 40 else None
    size = min(label.size, 12) if label else _FIELD_SIZE
    top = box.top - min(box.height / 2 + 0.3 * size if len(lines) == 1 else size, 1.5 * size)
    top = label.baseline if label else top
    for index, line in enumerate(lines):
        step, glyphs = min(text_width(line, size), max(box.width - 2, size)) / len(line), []
        for at, one in enumerate(line):
            left, gap = box.left + 1 + at * step, Gap.NONE if line[at - 1 : at].strip() else Gap.TYPED
            glyphs += [Glyph(one, left, left + step, top - 1.2 * size * index, size, turns, gap)] * (
                not one.isspace()
            )
        pieces.append(Piece.of(glyphs))
    return pieces


def drawn_bullets(art: Artwork, pieces: list[Piece]) -> list[Piece]:
    """A browser draws them so. They are taken from the page's marks."""
    dots = [
        mark for mark in art.marks if 2 < mark.box.width < 7 and abs(mark.box.width - mark.box.height) < 0.5
    ]
    bullets, used = [], set()
    for first in (piece.glyphs[0] for piece in (pieces if len(dots) < 500 else ())):
        room = Box(
            first.left - 2 * first.size, first.baseline - 1, first.left - 1, first.baseline + 0.7 * first.size
        )
        held = [dot for dot in dots if room.contains(dot.box) and dot.box.width < first.size / 2]
        # A key of a legend has a colour of its own.
        if held and first.run and all(dot.fill in ("", art.looks[first.run.order].colour) for dot in held):
            used |= {dot.order for dot in held}
            first.gap = Gap.TYPED
            bullets.append(
                Piece.of([replace(first, text="•", left=held[0].box.left, right=held[0].box.right)])
            )
    art.marks = [mark for mark in art.marks if mark.order not in used]
    return bullets


def place_of(new: Piece, pieces: list[Piece]) -> int:
    """Beside the nearest on its line, or else after the lowest above it."""
    y = new.box.centre[1]
    if level := [
        (abs(one.box.centre[0] - new.left) - (one.right - one.left) / 2, at)
        for at, one in enumerate(pieces)
        if one.bottom < y < one.top
    ]:
        at = min(level)[1]
        return at + (pieces[at].left < new.left)
    above = [(one.bottom, -at) for at, one in enumerate(pieces) if one.bottom > y]
    return 1 - min(above)[1] if above else 0
