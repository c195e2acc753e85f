"""Finds where some words stand on the pages, by OCR on those that are scans."""

import re
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from artifacts.documents.content.selection import folded
from artifacts.documents.formats.ocr.limits import require_within_limit
from artifacts.documents.formats.pdf.characters import as_meant
from artifacts.documents.formats.pdf.drawing import Drawing
from artifacts.documents.formats.pdf.geometry import Box, extent, moved
from artifacts.documents.formats.pdf.marks.places import Sheet
from artifacts.documents.formats.pdf.page_pictures import page_picture
from artifacts.documents.progress import tell

# A character with its corners, in the coordinates of the page's own content.
Placed = tuple[str, Any]


def find(document: pypdfium2.PdfDocument, sheets: dict[int, Sheet], words: str) -> dict[int, list[Box]]:
    """By page, for those that have them."""
    found, scans = {}, []
    for number, sheet in sheets.items():
        with closing(document[number - 1]) as page:
            found[number] = _matches(list(_characters(page)), words, sheet)
            scans += [number] if not found[number] and Drawing(page).is_mostly_pictures else []
    if not any(found.values()):
        require_within_limit(len(scans), "choose the pages to stamp")
        for done, number in enumerate(scans):
            tell("Looking for the words", done, len(scans))
            with closing(document[number - 1]) as page:
                found[number] = _matches(list(_recognised(page)), words, sheets[number])
    return {number: boxes for number, boxes in found.items() if boxes}


def _characters(page: pypdfium2.PdfPage) -> Iterator[Placed]:
    with closing(page.get_textpage()) as text:
        for index in range(text.count_chars()):
            left, bottom, right, top = text.get_charbox(index, loose=True)
            yield chr(min(pdfium.FPDFText_GetUnicode(text, index), 0x10FFFF)), ((left, bottom), (right, top))


def _recognised(page: pypdfium2.PdfPage) -> Iterator[Placed]:
    from artifacts.documents.formats.ocr.recognition import recognise

    image, to_page = page_picture(page)
    read = recognise(image)
    for character in (character for line in read.lines for character in line.characters):
        yield character.text, [moved(x, y, to_page) for x, y in read.corners([character])]


def _key(text: str) -> str:
    """Spaces do not count: a label is often spread out, as in 甲 方. PDFium gives a rare character in two halves."""
    units = "".join(folded(as_meant(text)).split()).encode("utf-16-be", "surrogatepass")
    return "".join(chr(int.from_bytes(units[at : at + 2])) for at in range(0, len(units), 2))


def _matches(characters: list[Placed], words: str, sheet: Sheet) -> list[Box]:
    letters = [(letter, corners) for text, corners in characters for letter in _key(text)]
    # With its colon, if the label has one.
    matches = re.finditer(re.escape(_key(words)) + ":?", "".join(letter for letter, _ in letters))
    boxes = (extent(sheet.shown(corners) for _, corners in letters[slice(*one.span())]) for one in matches)
    return [box for box in boxes if sheet.box.holds(*box.centre)]
