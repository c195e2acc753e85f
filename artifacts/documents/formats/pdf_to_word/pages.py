"""One page's lines, tables and figures in the order of reading, with what was filled in or drawn among its text."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from artifacts.documents.content import blocks
from artifacts.documents.content.text_width import text_width
from artifacts.documents.formats.pdf.annotations import Annotation, handles
from artifacts.documents.formats.pdf.field_values import is_misdrawn
from artifacts.documents.formats.pdf.geometry import Box, extent
from artifacts.documents.formats.pdf.glyphs import SLANTED, Gap, Glyph
from artifacts.documents.formats.pdf.layout import Layout
from artifacts.documents.formats.pdf.lines import Piece
from artifacts.documents.formats.pdf.page_reading import PageReading
from artifacts.documents.formats.pdf.placed import Placed
from artifacts.documents.formats.pdf.ruled_tables import whole_rules
from artifacts.documents.formats.pdf.seen_glyphs import Lettered
from artifacts.documents.formats.pdf.strings import entry
from artifacts.documents.formats.pdf_to_word.artwork import WHITE, Artwork, Mark, Shape
from artifacts.documents.formats.pdf_to_word.figures import Figures, is_recognised, shown_box
from artifacts.documents.formats.pdf_to_word.lettering import Lettering
from artifacts.documents.formats.pdf_to_word.model import (
    Figure,
    Line,
    Look,
    Page,
    Run,
    Stop,
    Table,
    commonest,
)
from artifacts.documents.formats.pdf_to_word.tables import items_of

DRAWN_ANNOTATIONS = (pdfium.FPDF_ANNOT_INK, pdfium.FPDF_ANNOT_STAMP)
_FIELD_SIZE = 10


def page_of(reading: PageReading, document: pypdfium2.PdfDocument | None) -> Page:
    pieces = [piece for line in reading.layout.lines for piece in line]
    facing = commonest(
        (one.turns for piece in pieces for one in piece.glyphs[::4] if one.turns != SLANTED), -1
    )
    if reading.scan or document is None:
        from artifacts.documents.formats.pdf_to_word.scanned_figures import scanned_figures

        turns, rules = max(facing, 0), reading.scan.rules if reading.scan else []
        lettering = Lettering(
            reading, None, {rule.turned(turns): "000000" for rule in whole_rules(rules)}, turns
        )
        items = items_of(reading.layout, lettering)
        _place(scanned_figures(reading, turns), items, reading.box.turned(turns))
        return Page(reading.number, reading.box.turned(turns), items, is_scan=True)
    with closing(document[reading.number - 1]) as page:
        art = Artwork(page, facing if facing >= 0 else page.get_rotation() // 90)
        return Page(reading.number, art.box.turned(art.turns), _printed(reading, art, pieces))


def _printed(reading: PageReading, art: Artwork, pieces: list[Piece]) -> list[Line | Table]:
    layout, lettering = reading.layout, Lettering(reading, art, art.coloured_rules, art.turns)
    tables = [one for one in layout.placed if isinstance(one.block, blocks.Table)]
    added = _bullets(
        art,
        [line[0] for line in layout.lines]
        + [cell.pieces[0] for one in tables for row in one.cells for cell in row if cell.pieces],
    )
    # Text that OCR read in a picture, or that lies unseen over one, takes its place.
    read = [shown_box(piece, art.turns) for piece in pieces if is_recognised(piece)]
    art.marks = [mark for mark in art.marks if not _is_text(mark, read)]
    figures = Figures(art, pieces, [one.box for one in tables if _is_full(one)])
    for annotation, handle in _with_handles(reading.annotations, art.page):
        box = annotation.box.turned(art.turns)
        if annotation.subtype in DRAWN_ANNOTATIONS:
            figures.add_annotation(annotation)
        elif text := _filled_in(annotation, entry(handle, b"AS")):
            added += _typed(text, box, art.turns)
    if added or figures.labels:
        kept = [piece for piece in pieces if id(piece) not in figures.labels]
        for piece in added:
            kept.insert(_place_of(piece, kept), piece)
        drawn = [one.box.grown(2) for one in figures.found if one.description]
        others = [
            rule for rule in art.rules if not any(box.contains(rule.turned(art.turns)) for box in drawn)
        ]
        layout = Layout(Lettered([glyph for piece in kept for glyph in piece.glyphs], art.turns), others)
    items = items_of(layout, lettering)
    _place(figures.found, items, art.box.turned(art.turns))
    taken = [one.box.grown(4) for one in [*figures.found, *items] if not isinstance(one, Line)]
    rules = whole_rules(list(art.coloured_rules))
    _rule(items, [rule for rule in rules if not any(box.holds(*rule.centre) for box in taken)], lettering)
    return items


def _with_handles(annotations: list[Annotation], page: pypdfium2.PdfPage) -> Iterator[tuple[Annotation, Any]]:
    wanted = {one.index: one for one in annotations}
    return ((wanted[index], handle) for index, handle in enumerate(handles(page)) if index in wanted)


def _is_text(mark: Mark, read: list[Box]) -> bool:
    held = (
        box.width * box.height for box in read if mark.shape is Shape.PICTURE and mark.box.holds(*box.centre)
    )
    return sum(held) > 0.04 * mark.box.width * mark.box.height


def _is_full(table: Placed) -> bool:
    """A chart's gridlines and figures may be taken for a table too."""
    cells = [bool(cell.text) for row in table.cells for cell in row]
    return sum(cells) > 0.6 * len(cells)


def _filled_in(annotation: Annotation, state: str) -> str:
    if annotation.kind is not blocks.Aside.FORM_FIELD:
        return (
            annotation.text
            if annotation.subtype in (pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_WATERMARK)
            else ""
        )
    if state and not annotation.is_lettered:
        return "☐" if state == "Off" else "☒"
    stored, shown = annotation.stored, annotation.shown
    return shown if shown and not is_misdrawn(stored, shown) else stored


def _typed(text: str, box: Box, turns: int, size: float = _FIELD_SIZE) -> list[Piece]:
    """As if it were printed in the box, a piece for each line."""
    lines, pieces = [line for line in text.splitlines() if line.strip()], []
    for index, line in enumerate(lines):
        baseline = (
            box.top
            - min(box.height / 2 + 0.3 * size if len(lines) == 1 else size, 1.5 * size)
            - 1.2 * size * index
        )
        step = min(text_width(line, size), max(box.width - 2, size)) / len(line)
        glyphs = [
            Glyph(
                one,
                left := box.left + 1 + at * step,
                left + step,
                baseline,
                size,
                turns,
                Gap.TYPED if not at or line[at - 1].isspace() else Gap.NONE,
            )
            for at, one in enumerate(line)
            if not one.isspace()
        ]
        pieces.append(Piece.of(glyphs))
    return pieces


def _bullets(art: Artwork, starts: list[Piece]) -> list[Piece]:
    """A browser draws them as shapes. They are taken from the page's marks."""
    dots = [
        mark for mark in art.marks if 2 < mark.box.width < 7 and abs(mark.box.width - mark.box.height) < 0.5
    ]
    bullets, used = [], set()
    for piece in starts if len(dots) < 500 else ():
        size, baseline = piece.glyphs[0].size, piece.glyphs[0].baseline
        room = Box(piece.left - 2 * size, baseline - 1, piece.left - 1, baseline + 0.7 * size)
        dot = next((dot for dot in dots if room.contains(dot.box) and dot.order not in used), None)
        if (
            dot
            and dot.box.width < size / 2
            and dot.fill in ("", art.looks[run.order].colour if (run := piece.glyphs[0].run) else "")
        ):
            used.add(dot.order)
            bullets.append(
                Piece.of(
                    [
                        Glyph(
                            "•",
                            dot.box.left,
                            dot.box.right,
                            baseline,
                            size,
                            art.turns,
                            Gap.TYPED,
                            run if (run := piece.glyphs[0].run) else None,
                        )
                    ]
                )
            )
            piece.glyphs[0].gap = Gap.TYPED
    art.marks = [mark for mark in art.marks if mark.order not in used]
    return bullets


def _place_of(new: Piece, pieces: list[Piece]) -> int:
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


def _place(figures: list[Figure], items: list[Line | Table], paper: Box) -> None:
    """In a cell, afloat beside text or under it, or else on a line of its own with any that are level with it."""
    for figure in sorted(figures, key=lambda one: one.box.left):
        box, own = figure.box, Line(figure.box, [Run("\ufffc", figure=figure)])
        cells = (
            cell
            for item in items
            if isinstance(item, Table) and item.box.grown(4).contains(box)
            for row in item.rows
            for cell in row
        )
        level = [
            item
            for item in items
            if isinstance(item, Line) and item.box.within(box).height > min(item.box.height, box.height) / 2
        ]
        texts = [line for line in level if line.look.size]
        if cell := next((cell for cell in cells if cell.box.holds(*box.centre)), None):
            own.left, own.right = cell.box.left, cell.box.right
            cell.lines.insert(sum(line.box.bottom > box.centre[1] for line in cell.lines), own)
        elif box.top > paper.top - 3 and (
            host := next((one for one in items if isinstance(one, Line) and one.look.size), None)
        ):
            figure.wrap = "page"
            host.floats.append(figure)
        elif texts and not _has_own_column(box, items):
            is_over = any(line.box.within(box).width > 3 for line in texts)
            figure.wrap = "behind" if is_over else "square"
            max(texts, key=lambda line: line.box.top).floats.append(figure)
            for line in (line for line in texts if line.box.right < box.left):
                line.obstacle = box.left - 9
        elif row := next(
            (line for line in level if not line.look.size and line.box.right <= box.left + 1), None
        ):
            row.runs += [Run("\t"), *own.runs]
            row.stops.append(Stop(box.left, box.right))
            row.box = extent([row.box, box])
        else:
            above = [at for at, item in enumerate(items) if item.box.bottom > box.centre[1]]
            over = [at for at in above if items[at].box.within(box).width > 0 and texts] or above
            items.insert(min(over, key=lambda at: (items[at].box.bottom, -at)) + 1 if over else 0, own)


def _has_own_column(box: Box, items: list[Line | Table]) -> bool:
    """Whether the lines above and below it keep clear of those beside it."""
    beside = [item.box for item in items if item.box.within(box).height > 0]
    stacked = [
        item.box
        for item in items
        if item.box.within(box).width > 0 and item.box.within(box.grown(80)).height > 0
    ]
    return len(stacked) > 3 and not any(one.within(other).width > 0 for one in stacked for other in beside)


def _rule(items: list[Line | Table], rules: list[Box], lettering: Lettering) -> None:
    """A rule by itself is a blank to fill in if it is on a line's level, and else a border or a line to sign on."""
    uprights = [rule.grown(3) for rule in rules if rule.height]
    free = [rule for rule in rules if rule.width > 30 and not any(map(rule.meets, uprights))]
    for rule in sorted(free) if len(free) < 200 else ():
        colour = next(
            (lettering.rules[one] for one in lettering.level_rules(rule.top - 1, rule.top + 4)), "000000"
        )
        lines = [
            item for item in items if isinstance(item, Line) and item.box.bottom - 3 < rule.top < item.box.top
        ]
        blank = [Run("\t", lines[0].look if lines else Look())]
        if lines and lines[0].box.right < rule.left + 3 and (lines[0].look.size or lines[0].rule):
            line = lines[0]
            if line.rule:
                line.runs, line.stops, line.rule = (
                    list(blank),
                    [Stop(line.box.right, line.box.right, "underscore")],
                    "",
                )
            if rule.left - line.box.right > 12:
                line.runs += blank
                line.stops.append(Stop(rule.left, rule.left))
            line.runs += blank
            line.stops.append(Stop(rule.right, rule.right, "underscore"))
            line.box = line.box._replace(right=rule.right)
        elif not lines and colour != WHITE:
            above = [at for at, item in enumerate(items) if item.box.bottom > rule.top]
            place = min(above, key=lambda at: (items[at].box.bottom, -at)) + 1 if above else 0
            items.insert(place, Line(rule._replace(top=rule.top + 2), [], rule=colour))
