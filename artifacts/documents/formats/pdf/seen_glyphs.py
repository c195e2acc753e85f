"""The characters that a PDF page shows, as distinct from those that it holds."""

import ctypes
from contextlib import closing
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from artifacts.documents.formats.pdf.characters import in_symbol_font, is_wide
from artifacts.documents.formats.pdf.drawing import Drawing, Run, address
from artifacts.documents.formats.pdf.font_codes import Type3Characters, settle_unmapped, symbol_fonts
from artifacts.documents.formats.pdf.garbled import garbled
from artifacts.documents.formats.pdf.geometry import Box
from artifacts.documents.formats.pdf.glyphs import SLANTED, Glyph, main_turns, read_glyphs
from artifacts.documents.formats.pdf.unseen import Sight, switch


@dataclass
class Lettered:
    """`turns` set most of the text upright. The others say what a reader must be told."""

    glyphs: list[Glyph] = field(default_factory=list)
    turns: int = 0
    has_unseen: bool = False
    has_guesses: bool = False
    garbled: set[Run] = field(default_factory=set)
    # Every glyph knows its run.
    with_runs: bool = False


def page_glyphs(
    page: pypdfium2.PdfPage,
    drawing: Drawing,
    sight: Sight,
    type3: Type3Characters,
    *,
    with_runs: bool = False,
) -> Lettered:
    """PDFium orders text as it would be displayed, so a page that lies on its side is first set upright."""
    lettered = Lettered(has_unseen=_switch_off(page, drawing, sight.unseen), with_runs=with_runs)
    with closing(page.get_textpage()) as text:
        lettered.turns = main_turns(text.raw)
        if page.get_rotation() == 90 * lettered.turns:
            return _read(text.raw, drawing, sight, type3, lettered)
    page.set_rotation(90 * lettered.turns)
    with closing(page.get_textpage()) as text:
        return _read(text.raw, drawing, sight, type3, lettered)


def plain_glyphs(page: pypdfium2.PdfPage) -> Lettered:
    """All that is switched on, taken as seen."""
    with closing(page.get_textpage()) as text:
        glyphs, unmapped = read_glyphs(text.raw)
        settle_unmapped(unmapped, dict)
        return Lettered(glyphs, main_turns(text.raw))


def _switch_off(page: pypdfium2.PdfPage, drawing: Drawing, runs: list[Run]) -> bool:
    """True if any held words. Blanks leave no ink either, but they are no loss, and they part words."""
    if not runs:
        return False
    unseen, met, worded = set(runs), set(), set()
    with closing(page.get_textpage()) as text:
        for index in range(text.count_chars()):
            if (run := _run(text.raw, index, drawing)) in unseen:
                met.add(run)
                if chr(min(pdfium.FPDFText_GetUnicode(text.raw, index), 0xFFFF)).strip():
                    worded.add(run)
    # PDFium passes over a run that repeats another, and would read it once that one is off.
    switch((run for run in runs if run in worded or (run not in met and run.box.height > 0)), on=False)
    return bool(worded)


def _run(text: Any, index: int, drawing: Drawing) -> Run | None:
    return drawing.runs.get(address(pdfium.FPDFText_GetTextObject(text, index)))


def _read(text: Any, drawing: Drawing, sight: Sight, type3: Type3Characters, lettered: Lettered) -> Lettered:
    glyphs, unmapped = read_glyphs(text)
    symbolic = symbol_fonts(drawing)
    is_turned = any(glyph.turns != lettered.turns for glyph in glyphs)
    is_mixed = is_turned or drawing.stamped or sight.layer
    if lettered.with_runs or symbolic or unmapped or is_mixed or not sight.is_all_seen:
        for glyph in glyphs:
            glyph.run = _run(text, glyph.index, drawing)
            # At whatever angle, a stamp is no part of the lines and cells that it lies on.
            glyph.turns = SLANTED if glyph.run in drawing.stamped else glyph.turns
    for glyph in glyphs if symbolic else ():
        if glyph.run in symbolic:
            glyph.text = in_symbol_font(
                glyph.text, symbolic[glyph.run], (glyph.right - glyph.left) / glyph.size
            )
    lettered.has_guesses = settle_unmapped([glyph for glyph in unmapped if glyph.run not in symbolic], type3)
    lettered.glyphs = glyphs if sight.is_all_seen else _seen(text, glyphs, sight)
    lettered.has_unseen |= len(lettered.glyphs) < len(glyphs)
    if lost := garbled(lettered.glyphs):
        for glyph in glyphs:
            glyph.run = _run(text, glyph.index, drawing)
        nameless = {glyph.run for glyph in unmapped if glyph.run}
        # Without its font, a glyph's number is drawn as some other font's glyph.
        if all(pdfium.FPDFFont_GetIsEmbedded(pdfium.FPDFTextObj_GetFont(run.handle)) for run in nameless):
            lettered.garbled = ({glyph.run for glyph in lost if glyph.run} | nameless) - sight.layer
    return lettered


def _seen(text: Any, glyphs: list[Glyph], sight: Sight) -> list[Glyph]:
    """A word that runs over an edge is kept whole, since half a number would be another number."""
    edges = [ctypes.c_double() for _ in range(4)]
    marked: list[tuple[int, bool, Glyph]] = []
    word, last = 0, None
    for glyph in glyphs:
        is_cut_off = False
        if (
            last is None
            or glyph.gap
            or glyph.run is not last.run
            or (is_wide(glyph.text) and not glyph.text.isnumeric())
        ):
            word += 1
        last = glyph
        if glyph.run is not None and sight.doubts(glyph.run):
            pdfium.FPDFText_GetCharBox(text, glyph.index, *edges)
            left, right, bottom, top = (edge.value for edge in edges)
            if sight.is_covered(glyph.run, ink := Box(left, bottom, right, top)):
                continue
            is_cut_off = sight.is_cut_off(glyph.run, ink)
        marked.append((word, is_cut_off, glyph))
    kept: list[Glyph] = []
    for _, group in groupby(marked, key=lambda entry: entry[0]):
        entries = list(group)
        if not all(is_cut_off for _, is_cut_off, _ in entries):
            kept += (glyph for _, _, glyph in entries)
    return kept
