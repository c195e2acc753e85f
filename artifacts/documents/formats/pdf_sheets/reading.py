"""Reads the pages, and sorts what is on them into tables, the lines that go with each, and the rest."""

import re
from dataclasses import dataclass, field, replace
from functools import partial
from typing import BinaryIO

from artifacts.documents.content.blocks import Aside, Note
from artifacts.documents.content.numbers.parsing import is_year
from artifacts.documents.content.selection import Selection
from artifacts.documents.findings import Finding
from artifacts.documents.formats.pdf.figure_tables.levels import is_amount, is_total, is_typed_rule
from artifacts.documents.formats.pdf.joined_tables import Joined, joined_tables
from artifacts.documents.formats.pdf.page_margins import PAGE_NUMBER, Page
from artifacts.documents.formats.pdf.page_reading import PageReading
from artifacts.documents.formats.pdf.page_readings import page_readings
from artifacts.documents.formats.pdf.page_warnings import PageWarnings, attachments
from artifacts.documents.formats.pdf.pages import open_pdf
from artifacts.documents.formats.pdf.placed import Cell, Placed
from artifacts.documents.formats.pdf.scans.doubtful import doubtful_in
from artifacts.system.file_types import Family, Format

# More lines than these would push the header out of view.
_LINES_ABOVE, _LINES_BELOW = 9, 15
_LONGEST_TITLE = 60
_LABELLED = re.compile(r"[:：]|\d{3}.*\d{3}|[.。]$|^[\W\d年月日份令和中華民國一二三四五六七八九十]+$")


@dataclass
class Words:
    """A line outside the tables, or several texts side by side."""

    cells: list[Cell]
    page: int

    @property
    def text(self) -> str:
        return "   ".join(cell.text for cell in self.cells)

    @property
    def size(self) -> float:
        return max((piece.height for cell in self.cells for piece in cell.pieces), default=0)


@dataclass
class FoundTable:
    table: Joined
    is_ocr: bool
    above: list[Words] = field(default_factory=list)
    below: list[Words] = field(default_factory=list)
    title: Words | None = None


@dataclass
class Contents:
    warnings: PageWarnings
    tables: list[FoundTable] = field(default_factory=list)
    rest: list[Words] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    # Whether page numbers or repeated lines were left out.
    has_repeats: bool = False
    # Texts of which OCR doubts every character, as it does a seal's.
    unsure: set[str] = field(default_factory=set)


def is_doubtful(cell: Cell) -> bool:
    return any(piece.glyphs[0].is_doubtful for piece in cell.pieces)


def read_contents(stream: BinaryIO, format: Format, pages: str | None) -> Contents:
    attached: list[str] = []
    if format.family is Family.PDF:
        with open_pdf(stream) as document:
            attached += attachments(document)
    contents = Contents(PageWarnings(attached, with_numbers=False))
    read: list[Page] = []
    scanned: set[int] = set()
    for reading in page_readings(stream, format, Selection(pages)):
        pieces = (piece for line in reading.layout.lines for piece in line)
        contents.unsure |= {one.text for one in pieces if all(glyph.is_doubtful for glyph in one.glyphs)}
        read.append(Page(reading.number, reading.box, list(map(_slim, reading.layout.placed))))
        scanned |= {reading.number} if reading.is_ocr else set()
        contents.warnings.add(reading)
        _keep_notes(reading, contents)
    contents.findings[:0] = contents.warnings
    _sort(joined_tables(read), scanned, contents)
    contents.rest.sort(key=lambda words: words.page)
    return contents


def _slim(block: Placed) -> Placed:
    """Characters are most of a page's memory. One for each text can say whether OCR doubts a number in it."""
    for cell in (cell for row in block.cells for cell in row):
        for index, piece in enumerate(cell.pieces):
            doubted = any(one.is_number for one in doubtful_in([[piece]]))
            first = replace(piece.glyphs[0], run=None, is_doubtful=doubted)
            cell.pieces[index] = replace(piece, glyphs=[first])
    return block


def _keep_notes(reading: PageReading, contents: Contents) -> None:
    for note in reading.blocks:
        if isinstance(note, Note) and note.text and note.kind is not Aside.LINK:
            label = " ".join(filter(None, (note.kind, note.label)))
            contents.rest.append(Words([Cell(f"[{label}] {note.text}")], reading.number))
            if note.kind is Aside.STRUCK_OUT:
                message = (
                    f'"{note.text[:80]}" is struck out on the page, and stands here like any other text.'
                )
                contents.findings.append(Finding("not_kept", message, f"page {reading.number}"))


def _sort(blocks: list[Joined], scanned: set[int], contents: Contents) -> None:
    tables = [one for one in blocks if one.is_table]
    proper = {id(one) for one in [one for one in tables if not _is_details(one)] or tables}
    seen: dict[str, int] = {}
    waiting: list[Words] = []
    for block in blocks:
        if id(block) in proper:
            found = FoundTable(block, not scanned.isdisjoint(range(block.page, block.last_page + 1)))
            _share(waiting, found, contents)
            contents.tables.append(found)
            waiting = []
            continue
        for words in _lines(block):
            text = "\t".join(cell.text for cell in words.cells)
            key = PAGE_NUMBER.sub(partial(_less_page, words.page), text)
            is_number = block.is_in_margin and _is_page_number(text, block)
            is_within = bool(contents.tables) and words.page <= contents.tables[-1].table.last_page
            # What stands once on each page of a table is a running head. Above another table it may be its title.
            is_repeat = is_within and seen.get(key, words.page) != words.page
            if is_repeat or is_number:
                contents.has_repeats = True
            elif not is_typed_rule(words.text):
                waiting.append(words)
            seen.setdefault(key, words.page)
    _share(waiting, None, contents)


def _is_page_number(text: str, block: Joined) -> bool:
    """Also one in two parts, as 第1頁，共2頁 is. Bare figures count only where they stand alone."""
    rest, count = PAGE_NUMBER.subn("", text)
    is_named = any(map(str.isalpha, text)) and "\t" not in text
    return count > 0 and not any(map(str.isalnum, rest)) and (is_named or len(block.parts[0].pieces) == 1)


def _title(lines: list[Words], unsure: set[str]) -> Words | None:
    """The largest that is no sentence, date, seal or label with its value; of those, the nearest to the table."""
    titles = (
        one
        for one in reversed(lines)
        if len(one.cells) == 1
        and len(one.text) < _LONGEST_TITLE
        and not _LABELLED.search(one.text)
        and one.text not in unsure
    )
    return max(titles, key=lambda one: round(one.size), default=None)


def _less_page(page: int, match: re.Match[str]) -> str:
    """A page's number is then the same on every page, and an amount is not."""
    return re.sub(r"\d+", lambda number: str(int(number[0]) - page), match[0], count=1)


def _is_details(table: Joined) -> bool:
    """Labels with their values, which no one sorts or sums: a statement's account and period, an invoice's totals."""
    rows = [[cell.text for cell in row] for row in table.cells]
    if len(rows) > _LINES_ABOVE:
        return False
    if 2 * sum(any(re.match(r"\D+[:：]", text) for text in row) for row in rows) > len(rows):
        return True
    # A title whose characters are spread out, with whatever stands near it.
    texts = [text for row in rows for text in row if text]
    if len(rows) < 4 and len(texts) < 0.5 * len(rows) * len(rows[0]) and not table.parts[0].is_ruled:
        return True
    if len(rows[0]) == 2 and is_total(rows[0][0]):
        return True
    has_header = not any(any(map(str.isdigit, text)) and not is_year(text) for text in rows[0])
    values = [row[1 if len(row) % 2 == 0 else -1] for row in rows]
    are_amounts = 2 * sum(map(is_amount, values)) > len(values)
    is_plain = len(rows[0]) == 2 and not table.parts[0].is_ruled
    has_labels = not any(row[0][:1].isdigit() for row in rows)
    return (
        len(rows) < 6 and len(rows[0]) < 5 and has_labels and not are_amounts and (is_plain or not has_header)
    )


def _lines(block: Joined) -> list[Words]:
    rows = [[cell for cell in row if cell.text] for row in block.cells]
    lines: list[list[Cell]] = []
    for row in filter(None, rows):
        lines += (
            [Cell(line, [one for one in cell.pieces if one.text in line] or cell.pieces)]
            for cell in row
            if "\n" in cell.text
            for line in filter(str.strip, cell.text.split("\n"))
        )
        lines += filter(None, [[cell for cell in row if "\n" not in cell.text]])
    return [Words(cells, block.page) for cells in lines]


def _share(lines: list[Words], following: FoundTable | None, contents: Contents) -> None:
    """Lines between two tables go above the second if they are on its page, or else below the first."""
    if following:
        own = [one for one in lines if one.page == following.table.page]
        is_short = len(own) <= 2 * _LINES_ABOVE and not contents.tables
        following.above = own if is_short else own[-_LINES_ABOVE:]
        following.above = [one for one in following.above if len(one.text) < 200]
        following.title = _title(following.above, contents.unsure)
        lines = [one for one in lines if not any(one is other for other in following.above)]
    if contents.tables:
        last = contents.tables[-1]
        own = [one for one in lines if one.page <= last.table.last_page]
        if len(own) <= _LINES_BELOW:
            last.below, lines = own, lines[len(own) :]
    contents.rest += lines
