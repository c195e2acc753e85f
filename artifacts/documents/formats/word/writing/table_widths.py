"""The widths of a new table's columns, at which no figure, date or code has to break."""

import math
import re
from collections.abc import Collection, Sequence
from itertools import groupby
from typing import NamedTuple

from artifacts.documents.content.blocks import Align, Rules, Table
from artifacts.documents.content.spans import spans_of
from artifacts.documents.content.table_layout import by_column, insets_of
from artifacts.documents.content.text_width import WIDE, column_widths, text_width
from artifacts.documents.formats.word.writing.design import Design
from artifacts.documents.formats.word.writing.line_breaks import ems
from artifacts.documents.formats.word.writing.styles import CELL_PADDING
from artifacts.documents.formats.word.writing.table_rows import is_for_seals

_SMALLEST_SIZE, _NARROW_PADDING, _NARROW_TABLE = 7, 3, 290
_SEAL_BOX = 62
# A text with a digit that is no wider than this, in ems, stays on one line.
_LONGEST_VALUE = 11
_BOLD, _DIGIT = 1.06, text_width("0", 1)
_PICTURE = "0" * 12
_VALUES = {Align.LEFT: "some words that describe one item", Align.CENTER: "0000", Align.RIGHT: "000,000.00"}


class Fit(NamedTuple):
    """In points. `insets` are the extra room before each column's words."""

    size: float
    padding: float
    widths: list[float]
    insets: list[float]
    fits: bool


def fitted(
    table: Table, spanning: Collection[tuple[int, int]], larger: int, design: Design, padding: float
) -> Fit:
    """`spanning` are the cells that lie across columns, and so say nothing of any one. One row may be `larger`."""
    columns = [
        list(
            {
                _PICTURE
                if (row, column) in table.pictures
                else _measured(_as_filled(cells[column], table.column_aligns[column])) + "0" * (row == larger)
                for row, cells in enumerate(table.rows)
                if (row, column) not in spanning
            }
        )
        or [""]
        for column in range(len(table.rows[0]))
    ]
    usual, widening = design.type["Table Text"].size, design.widening
    insets = insets_of(table, CELL_PADDING * 1.5)
    if table.widths:
        return Fit(usual, padding, shared(table.widths, len(columns), design.width), insets, True)
    naturals = [
        _natural(column) * usual * widening + 2 * padding + inset
        for column, inset in zip(columns, insets, strict=True)
    ]
    if is_for_seals(table):
        box = max(_SEAL_BOX, _natural(table.rows[0]) * usual * widening + 2 * padding)
        if box * len(columns) <= design.width:
            return Fit(usual, _NARROW_PADDING, [box] * len(columns), insets, True)
    if sum(naturals) <= design.width:
        # One column of figures is not left a page's width from its labels.
        is_list = table.column_aligns == (Align.LEFT, Align.RIGHT) and table.rules is Rules.THEME
        width = min(max(sum(naturals) * 1.25, _NARROW_TABLE), design.width) if is_list else design.width
        width = design.width if width > design.width * 0.85 else width
        return Fit(usual, padding, _spread(naturals, table.column_aligns, width), insets, True)
    smaller = range(math.ceil(usual) - 1, _SMALLEST_SIZE - 1, -1)
    for room, sizes in ((padding, [usual, smaller[0]]), (min(padding, _NARROW_PADDING), list(smaller))):
        paddings = [(2 * room + inset) / widening for inset in insets]
        size, widths, fits = column_widths(columns, sizes, design.width / widening, paddings)  # type: ignore[arg-type]
        if fits:
            break
    if not fits and design.is_own:
        # Values give way at their spaces before any word is broken.
        words = [
            _longest_word(column, design.theme.text_font) * size + 2 * room + 1 for column in by_column(table)
        ]
        if sum(words) <= design.width:
            wants = [max(width * widening - word, 0.1) for width, word in zip(widths, words, strict=True)]
            spare = shared(wants, len(words), design.width - sum(words))
            return Fit(size, room, list(map(sum, zip(words, spare, strict=True))), [0] * len(words), fits)
    return Fit(size, room, [width * widening for width in widths], insets, fits)


def _longest_word(column: Sequence[str], font: str) -> float:
    """In ems, if it is bold."""
    return _BOLD * max(
        (ems(word, font) for word in re.findall(rf"[^\s{WIDE}]+", " ".join(column))), default=1
    )


def shared(shares: Sequence[float], count: int, total: float) -> list[float]:
    """Equal widths, unless each has a share."""
    shares = shares if len(shares) == count and min(shares) > 0 else [1] * count
    return [total * share / sum(shares) for share in shares]


def _as_filled(text: str, align: Align) -> str:
    """A template's column needs room for the values to come, however long the expressions for them are."""
    if "{{" not in text:
        return text
    from artifacts.documents.content.placeholders import PLACEHOLDER

    return PLACEHOLDER.sub(_VALUES[align], text)


def _measured(text: str) -> str:
    """The text as far as its width goes: a short value is one unbreakable word."""
    if any(span.math for span in spans_of(text)):
        from artifacts.documents.formats.ooxml.math_writer import math_text

        text = "".join(math_text(span.text) if span.math else span.text for span in spans_of(text))
    if len(text) < 24 and "\n" not in text and re.search(r"\d", text):
        width = text_width(text, 1)
        return "0" * math.ceil(width / _DIGIT - 0.2) if width <= _LONGEST_VALUE else text
    return text


def _natural(column: Sequence[str]) -> float:
    return _BOLD * max(1, *(text_width(line, 1) for text in column for line in text.split("\n")))


def _spread(naturals: list[float], aligns: Sequence[Align], total: float) -> list[float]:
    """Neighbouring columns of figures are alike where there is room, and the widest get most of what is left."""
    alike: list[float] = []
    for align, group in groupby(zip(naturals, aligns, strict=True), lambda pair: pair[1]):
        widths = [width for width, _ in group]
        alike += [max(widths)] * len(widths) if align is Align.RIGHT else widths
    return shared(alike if sum(alike) <= total else naturals, len(naturals), total)
