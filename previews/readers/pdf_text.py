"""Turns the characters of a PDF page into paragraphs and tables. A PDF itself knows neither.

Lines keep the order in which they were drawn, which is what keeps two columns apart. Consecutive lines
whose wide gaps line up are a table.
"""

import ctypes
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

import pypdfium2
import pypdfium2.raw as pdfium

from previews.readers.blocks import Block, Paragraph, table_of

# In heights of a line: the gap that parts two cells, and the one that parts two paragraphs.
_CELL_GAP = 0.8
_PARAGRAPH_GAP = 0.5
# PDFium's sign for a hyphen that ends a line.
_HYPHEN = 2
# Fonts give one glyph to an ideograph and its look-alike radical, and many writers name the radical.
_LOOK_ALIKES = re.compile("[\u2e80-\u2fdf\ufb00-\ufb06]")
_MARKER = re.compile(r"\W|[\ue000-\uf8ff]|o|\(?\w{1,3}[.)、]")


@dataclass
class _Cell:
    left: float
    right: float
    text: str = ""


@dataclass
class _Line:
    top: float
    bottom: float
    cells: list[_Cell] = field(default_factory=list)


def page_blocks(page: pypdfium2.PdfPage) -> Iterator[Block]:
    text_page = page.get_textpage()
    try:
        lines = _lines(text_page)
    finally:
        text_page.close()
    for tabular, group in groupby(lines, key=lambda line: len(line.cells) > 1):
        run = list(group)
        rows = _aligned(run) if tabular and len(run) > 1 else None
        yield from table_of(rows) if rows else _paragraphs(run)


def _lines(text_page: pypdfium2.PdfTextPage) -> list[_Line]:
    lines: list[_Line] = []
    handle, box = text_page.raw, pdfium.FS_RECTF()
    pointer = ctypes.byref(box)
    gap = "\n"
    for index in range(text_page.count_chars()):
        code = pdfium.FPDFText_GetUnicode(handle, index)
        character = "-" if code == _HYPHEN else chr(code) if 0 < code <= 0x10FFFF else "\ufffd"
        if character in " \t\r\n":
            gap += character
            continue
        pdfium.FPDFText_GetLooseCharBox(handle, index, pointer)
        height = box.top - box.bottom
        if "\n" in gap and not (lines and _continues(lines[-1], box.left, box.bottom + height / 2)):
            lines.append(_Line(box.top, box.bottom, [_Cell(box.left, box.right)]))
        else:
            cells = lines[-1].cells
            is_marker = len(cells) == 1 and len(cells[0].text) < 6 and _MARKER.fullmatch(cells[0].text)
            if height > 0 and box.left - cells[-1].right > _CELL_GAP * height and not is_marker:
                cells.append(_Cell(box.left, box.right))
            elif gap:
                cells[-1].text += " "
        cell = lines[-1].cells[-1]
        cell.text += character
        cell.right = max(cell.right, box.right)
        gap = "\n" if code == _HYPHEN else ""
    for line in lines:
        for cell in line.cells:
            text = cell.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            cell.text = _LOOK_ALIKES.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return lines


def _continues(line: _Line, left: float, middle: float) -> bool:
    """PDFium also breaks a line at a superscript, or where the font changes."""
    return line.bottom < middle < line.top and left >= line.cells[-1].right - 1


def _aligned(lines: list[_Line]) -> list[list[str]] | None:
    """The lines as rows, or None unless every cell falls in a column of its own."""
    columns: list[_Cell] = []
    for cell in sorted((cell for line in lines for cell in line.cells), key=lambda cell: cell.left):
        if columns and cell.left <= columns[-1].right:
            columns[-1].right = max(columns[-1].right, cell.right)
        else:
            columns.append(_Cell(cell.left, cell.right))
    rows = []
    for line in lines:
        row = [""] * len(columns)
        for cell in line.cells:
            index = next(index for index, column in enumerate(columns) if cell.left <= column.right)
            if row[index]:
                return None
            row[index] = cell.text
        rows.append(row)
    return rows


def _paragraphs(lines: list[_Line]) -> Iterator[Paragraph]:
    texts: list[str] = []
    for previous, line in zip([None, *lines], lines, strict=False):
        if previous and abs(previous.bottom - line.top) > _PARAGRAPH_GAP * (line.top - line.bottom):
            yield Paragraph("\n".join(texts))
            texts = []
        texts.append("\t".join(cell.text for cell in line.cells))
    yield Paragraph("\n".join(texts))
