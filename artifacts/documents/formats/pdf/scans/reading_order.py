"""Puts what OCR found in the order in which a PDF would draw it: line by line, each from left to right."""

from statistics import median

from artifacts.documents.formats.pdf.glyphs import SLANTED, Glyph

Word = list[Glyph]


def in_order(words: list[Word]) -> list[Glyph]:
    lots: dict[int, list[Word]] = {}
    for word in words:
        lots.setdefault(word[0].turns, []).append(word)
    glyphs = []
    for row in (row for turns, lot in lots.items() if turns != SLANTED for row in _rows(lot)):
        middle = median(map(_middle, row))
        for glyph in (glyph for word in sorted(row, key=lambda word: word[0].left) for glyph in word):
            glyph.baseline = middle - 0.35 * glyph.size
            glyphs.append(glyph)
    return glyphs + [glyph for word in lots.get(SLANTED, ()) for glyph in word]


def _middle(word: Word) -> float:
    return word[0].baseline + 0.35 * word[0].size


def _rows(words: list[Word]) -> list[list[Word]]:
    rows: list[list[Word]] = []
    for word in sorted(words, key=_middle, reverse=True):
        if rows and _middle(rows[-1][0]) - _middle(word) < 0.55 * word[0].size:
            rows[-1].append(word)
        else:
            rows.append([word])
    return rows
