"""Joins the parts of a table that runs over several pages, past the headers and footers between them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import pairwise, takewhile
from math import inf

from artifacts.documents.content.blocks import Table
from artifacts.documents.content.numbers.parsing import is_year
from artifacts.documents.formats.pdf.characters import is_wide
from artifacts.documents.formats.pdf.figure_tables.levels import is_amount, is_total
from artifacts.documents.formats.pdf.page_margins import (
    Page,
    is_followed,
    is_footer,
    is_in_margin,
    says_continued,
    wording,
    words_of,
)
from artifacts.documents.formats.pdf.placed import Cell, Placed

_MOST_HEADER_ROWS = 4
# Of the page's height: a table that goes on reaches at least so low.
_FOOT = 0.4

Span = tuple[float, float]


@dataclass
class Joined:
    """A paragraph, or a table with all its `cells`, whose `parts` lie on the pages from `page` to `last_page`."""

    parts: list[Placed]
    cells: list[list[Cell]]
    page: int
    last_page: int
    is_in_margin: bool

    @property
    def is_table(self) -> bool:
        return isinstance(self.parts[0].block, Table)


def joined_tables(pages: Sequence[Page]) -> list[Joined]:
    """Every block once. A table stands where it begins, and what lies between its parts comes after it."""
    result: list[Joined] = []
    table: _Growing | None = None
    for index, page in enumerate(pages):
        rest = None
        if table and pages[index - 1].number == page.number - 1:
            rest = table.take_from(
                page, pages[index - 1], pages[index + 1].blocks if pages[index + 1 : index + 2] else []
            )
        tables = [one for one in page.blocks if isinstance(one.block, Table) or one is rest]
        last = min(
            tables,
            key=lambda one: (len(one.cells) < 3 and is_footer(one, page), one.box.bottom),
            default=None,
        )
        table = table if rest and last is rest else None
        for block in _in_order(page.blocks, tables):
            if block is not rest:
                result.append(
                    Joined([block], list(block.cells), page.number, page.number, is_in_margin(block, page))
                )
                if block is last:
                    table = _Growing(result[-1])
    return result


def _in_order(blocks: list[Placed], tables: list[Placed]) -> list[Placed]:
    """A footer is often drawn first, and a title last."""
    tops = [table.box.top for table in tables]
    own = set(map(id, tables))

    def place(block: Placed) -> float:
        top = block.box.top
        return sum(other > top for other in tops) + 0.5 * (id(block) in own)

    return sorted(blocks, key=place)


def has_amounts(row: list[Cell]) -> bool:
    return any(is_amount(cell.text) and not is_year(cell.text) for cell in row)


class _Growing:
    def __init__(self, table: Joined) -> None:
        self._table = table
        first = table.parts[0]
        self._spans = list(pairwise(first.edges)) if first.is_ruled else _spans(first)
        self._header = list(takewhile(lambda row: not has_amounts(row), table.cells[:_MOST_HEADER_ROWS]))
        self._figures = _figures(table.cells)
        self._known: set[str] = set()

    def take_from(self, page: Page, before: Page, later: list[Placed]) -> Placed | None:
        """The block with which it goes on, whose rows it then has. `later` are those of the page after."""
        table, above = self._table, self._table.parts[-1]
        others = [one for one in before.blocks if one is not above]
        known = self._known | words_of(others)
        twins, is_said = set(map(wording, others)), False
        for block in sorted(page.blocks, key=lambda one: -one.box.top):
            repeated, new = self._repeated(block.cells), words_of([block]) - known
            is_twin = wording(block) in twins
            is_row = isinstance(block.block, Table) or (len(block.cells[0]) > 1 and new)
            if (repeated or (is_row and not is_twin)) and (places := self._places(block, repeated)):
                is_low = above.box.bottom < before.box.bottom + _FOOT * before.box.height
                has_ended = is_followed(above, before, page) or any(is_total(c.text) for c in table.cells[-1])
                if repeated or is_said or (is_low and not has_ended):
                    self._add(block, places, repeated, page.number)
                    self._known = known
                    return block
            # A running head may begin on the second page. Another account's name or number may recur as well.
            is_head = len(table.parts) == 1 and is_in_margin(block, page, 0.08) and all(map(str.isalpha, new))
            if says_continued(block):
                is_said = True
            elif new and not (is_head and (not later or wording(block) in map(wording, later))):
                return None
        return None

    def _repeated(self, rows: list[list[Cell]]) -> int:
        """How many of these rows repeat the header."""
        pairs = zip(self._header, rows, strict=False)
        return sum(1 for _ in takewhile(lambda pair: _is_alike(*pair) and not has_amounts(pair[1]), pairs))

    def _places(self, block: Placed, repeated: int) -> list[int] | None:
        """The column of each of its own, or None if it is another table."""
        spans = _spans(block)
        if repeated and len(spans) == len(self._spans):
            return list(range(len(spans)))
        figures = _figures(block.cells[repeated:])
        if not repeated and any(self._figures) and _is_header(block.cells[0], figures):
            return None
        # Facing pages have other margins, and no two scans lie alike.
        for shift in (0, self._spans[-1][1] - spans[-1][1], self._spans[0][0] - spans[0][0]):
            places = _matched([(left + shift, right + shift) for left, right in spans], self._spans)
            pairs = zip(figures, places or (), strict=False)
            if places and all(
                None in (own, self._figures[at]) or own == self._figures[at] for own, at in pairs
            ):
                is_table = isinstance(block.block, Table)
                return places if is_table or any(figures) or repeated else None
        return None

    def _add(self, block: Placed, places: list[int], repeated: int, page: int) -> None:
        table = self._table
        rows = []
        for cells in block.cells[repeated:]:
            by_place = dict(zip(places, cells, strict=True))
            rows.append([by_place.get(index) or Cell() for index in range(len(self._spans))])
        if rows and len(table.cells) > 1 and self._is_cut(table.cells[-1], rows[0], rows[1:]):
            table.cells[-1] = list(map(_continued, table.cells[-1], rows.pop(0)))
        table.cells += rows
        table.parts.append(block)
        table.last_page = page
        self._figures = (
            [a if a is not None else b for a, b in zip(self._figures, _figures(rows), strict=False)]
            if rows
            else self._figures
        )

    def _is_cut(self, last: list[Cell], first: list[Cell], later: list[list[Cell]]) -> bool:
        """Whether these two are one row: no column has a figure in both, and one of them lacks what rows have."""
        if any(
            is_figures and a.text and b.text
            for is_figures, a, b in zip(self._figures, last, first, strict=True)
        ):
            return False
        if not first[0].text:
            is_keyed = 2 * sum(bool(row[0].text) for row in later) >= len(later)
            is_whole = all(
                any(is_figures and cell.text for is_figures, cell in zip(self._figures, row, strict=True))
                for row in (last, first)
            )
            return not is_whole and (is_keyed or any(self._figures))
        is_alone = not any(cell.text for cell in first[1:])
        return is_alone and bool(last[0].text) and first[0].text[0].islower()


def _is_alike(first: list[Cell], second: list[Cell]) -> bool:
    """OCR may misread a character of either. Other years make another header."""
    one, other = ("".join("".join(cell.text for cell in row).split()) for row in (first, second))
    if one == other or re.findall(r"\d+", one) != re.findall(r"\d+", other):
        return one == other
    return _is_scanned(first) and SequenceMatcher(None, one[:200], other[:200]).ratio() > 0.85


def _is_scanned(row: list[Cell]) -> bool:
    """Characters from OCR have no place in the page's own text."""
    return not any(piece.glyphs[0].index for cell in row for piece in cell.pieces)


def _is_header(row: list[Cell], figures: list[bool | None]) -> bool:
    named = [cell for cell, is_figures in zip(row, figures, strict=True) if is_figures]
    return not has_amounts(row) and any(any(map(str.isalnum, cell.text)) for cell in named)


def _figures(rows: list[list[Cell]]) -> list[bool | None]:
    """Whether each column holds amounts. None for one that has no more than a name."""
    body = rows[1:] if len(rows) > 1 and not has_amounts(rows[0]) else rows
    columns = (
        [cell.text for cell in column if any(map(str.isalnum, cell.text))]
        for column in zip(*body, strict=True)
    )
    return [2 * sum(map(is_amount, texts)) > len(texts) if texts else None for texts in columns]


def _spans(block: Placed) -> list[Span]:
    """How far the text of each column reaches."""
    spans = []
    for index, column in enumerate(zip(*block.cells, strict=True)):
        left, right = block.edges[index : index + 2] or (-inf, inf)
        pieces = [
            piece
            for cell in column
            for piece in cell.pieces
            if left - 1 < piece.left < piece.right < right + 1
        ]
        spans.append((min(p.left for p in pieces), max(p.right for p in pieces)) if pieces else (left, right))
    return spans


def _matched(spans: list[Span], known: list[Span]) -> list[int] | None:
    places = []
    for left, right in spans:
        shared = [(min(right, b) - max(left, a)) / max(min(right - left, b - a), 1) for a, b in known]
        if len(met := [index for index, share in enumerate(shared) if share > 0.3]) != 1:
            return None
        places += met
    return places if all(a < b for a, b in pairwise(places)) else None


def _continued(above: Cell, below: Cell) -> Cell:
    if not (above.text and below.text):
        return above if above.text else below
    between = "" if is_wide(above.text[-1]) and is_wide(below.text[0]) else " "
    return replace(above, text=above.text + between + below.text, pieces=above.pieces + below.pieces)
