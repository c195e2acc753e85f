"""Sorts the rows under a header: records, and what only looks like them."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import compress

from artifacts.documents.querying.cells import text_of
from artifacts.documents.querying.layout.block import BLANK, DATE, NUMBER, TEXT, Block
from artifacts.documents.querying.layout.headers import is_same_header
from artifacts.documents.querying.layout.regions import PAGE_BREAK_ROWS
from artifacts.documents.querying.layout.totals import Totals, find_totals
from artifacts.documents.querying.layout.words import NOTE, Label


@dataclass
class Body:
    """Rows of the block. `sections` are headings over some records. `end` is where the notes below it start."""

    end: int
    records: list[int] = field(default_factory=list)
    repeated: list[int] = field(default_factory=list)
    notes: list[int] = field(default_factory=list)
    sections: dict[int, str] = field(default_factory=dict)
    totals: Totals = field(default_factory=lambda: Totals([], [], []))


def whole_body(block: Block, first: int) -> Body:
    return Body(len(block), list(range(first, len(block))))


def sorted_body(block: Block, first: int, title: str = "", *, has_total: bool = False) -> Body:
    """`title` is the line above the header. With `has_total`, the last row is known to be one."""
    body, rows = Body(len(block)), range(first, len(block))

    body.repeated = sorted({row for line in range(first) for row in _repeats(block, line, first)})
    kinds = block.profile(first, len(block))
    lone = {shape for shape in block.distinct_shapes if _is_line(shape, kinds)}
    _sort_lines(
        block, first, kinds, body, list(compress(rows, map(lone.__contains__, block.shapes[first:]))), title
    )
    skipped = {*body.repeated, *body.notes, *body.sections, *range(body.end, len(block))}
    known = (
        {row for row in rows if block.numbers[row] in block.cells.no_items} if block.cells.no_items else set()
    )
    known -= skipped
    body.totals = find_totals(block, first, skipped | known)
    body.totals.rows[:] = sorted({*body.totals.rows, *known})
    if has_total and len(block) - 1 not in body.totals.rows:
        body.totals.rows.append(len(block) - 1)
    skipped.update(body.totals.rows)
    body.records = [row for row in rows if row not in skipped] if skipped else list(rows)
    return body


def _repeats(block: Block, line: int, first: int) -> Iterator[int]:
    """The rows that say again what this one of the header says."""
    names = block.values(line)
    places = [place for place, name in enumerate(names) if name is not None]
    for place in {*places[:2], *places[-1:]}:
        column, index = block.cells.columns[block.columns[place]], block.rows[first - 1]
        with suppress(ValueError):
            while index := column.index(names[place], index + 1, block.span.stop):
                row = bisect_left(block.rows, index)
                if row < len(block) and is_same_header(block.values(row), names):
                    yield row


def _is_line(shape: bytes, kinds: bytes) -> bool:
    """One text, or a year or date where the names are."""
    own = shape.replace(b" ", b"")
    return len(own) == 1 < len(shape) and (own == b"t" or (shape[0] in (NUMBER, DATE) and kinds[0] == TEXT))


def _sort_lines(block: Block, first: int, kinds: bytes, body: Body, lone: list[int], title: str) -> None:
    """A row of one text is a note, a heading, or a record of which only the name is known."""
    is_lone, repeated = set(lone), set(body.repeated)

    def is_no_record(row: int) -> bool:
        is_merged = any(area.right > area.left for area in block.merges(row))
        place = block.shapes[row].find(TEXT)
        return is_merged or (place >= 0 and kinds[place] != TEXT)

    def is_note(row: int) -> bool:
        return bool(NOTE.match(text_of(block.first_value(row))))

    tail = len(block)
    while tail - 1 in is_lone or (tail > first + 1 and NUMBER in kinds and _is_signature(block, tail - 1)):
        tail -= 1
    for row in range(tail, len(block)):
        is_apart = block.gap(row) or block.label(row - 1)[0] >= Label.AFFIXED
        if row not in is_lone or is_apart or is_no_record(row) or is_note(row):
            body.end = row
            break
    titles = _page_breaks(block, first, body, is_lone)
    if title and set(titles.values()) - {title}:
        body.sections = {first - 1: title, **titles}
    else:
        body.notes += titles
    taken = {*body.notes, *body.sections}
    lines = [row for row in lone if row < min(tail, body.end) and row not in taken]

    def is_set_off(row: int) -> bool:
        return bool(block.gap(row) or block.label(row - 1)[0] >= Label.AFFIXED or row - 1 in repeated)

    # Headings start right under the header, and a table of few columns has many records of one cell.
    leftmost = [row for row in lines if block.shapes[row][0] != BLANK and row + 1 not in is_lone]
    is_outlined = leftmost[:1] == [first] and NUMBER in kinds
    is_outlined &= len(leftmost) > 1 and (block.width > 2 or all(map(is_set_off, leftmost[1:])))
    headings = set(leftmost) if is_outlined else set()
    for row in lines:
        if row in headings or (is_no_record(row) and not is_note(row) and (body.sections or row == first)):
            body.sections[row] = text_of(block.first_value(row)).strip()
        elif (is_no_record(row) and (block.width > 2 or block.merges(row))) or (
            is_note(row) and is_set_off(row)
        ):
            body.notes.append(row)


def _is_signature(block: Block, row: int) -> bool:
    """Such as "Prepared by: | Ann", or whatever has no figure under a total."""
    if NUMBER in block.shapes[row]:
        return False
    is_named = NOTE.match(text_of(block.first_value(row))) and 2 * block.filled(row) <= block.width + 2
    return bool(is_named) or block.label(row - 1)[0] >= Label.BARE


def _page_breaks(block: Block, first: int, body: Body, is_lone: set[int]) -> dict[int, str]:
    """Takes what stands above each repeated header for notes, and returns the titles among it."""
    titles, repeated = {}, set(body.repeated)
    for again in (row for row in body.repeated if row - 1 not in repeated):
        for row in range(again - 1, max(first, again - PAGE_BREAK_ROWS), -1):
            text = text_of(block.first_value(row))
            is_line = row in is_lone or (NUMBER not in block.shapes[row] and NOTE.match(text))
            if not is_line and not (block.filled(row) * 2 <= block.width and NUMBER not in block.shapes[row]):
                break
            if row == again - 1 and row in is_lone and not NOTE.match(text):
                titles[row] = text.strip()
            else:
                body.notes.append(row)
    return titles
