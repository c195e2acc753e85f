"""The chosen pages of a PDF or a picture file, read one at a time, and by OCR where they need it."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import BinaryIO

import pypdfium2

from artifacts.documents import progress
from artifacts.documents.content.blocks import Unit
from artifacts.documents.content.selection import Selection
from artifacts.documents.formats.pdf.open_page import OpenPage
from artifacts.documents.formats.pdf.page_reading import Doubt, PageReading, picture_reading
from artifacts.documents.formats.pdf.pages import PDFIUM, open_pdf
from artifacts.documents.formats.pdf.scans.allowance import Allowance
from artifacts.documents.formats.pdf.stored_file import StoredFile
from artifacts.system.file_types import Family, Format

_TASK = "Reading"


def page_readings(
    stream: BinaryIO, format: Format, selection: Selection | None = None
) -> Generator[PageReading, None, None]:
    """Those of `selection.pages`, or all. Raises `DocumentError` before any OCR if too many need it.

    PDFium's lock is free during OCR, and while the caller works on a page.
    """
    selection = selection or Selection()
    if format.family is Family.IMAGE:
        yield from _picture_readings(stream, selection)
        return
    with open_pdf(stream) as document:
        document.init_forms()
        yield from pdf_readings(document, StoredFile(stream), selection)


def pdf_readings(
    document: pypdfium2.PdfDocument, file: StoredFile, selection: Selection
) -> Generator[PageReading, None, None]:
    """`document` is from `open_pdf`."""
    numbers = selection.numbers(len(document), Unit.PAGE)
    allowance = Allowance(numbers, selection, lambda number: needs_ocr(document, number, file, parts=False))
    for done, number in enumerate(numbers):
        progress.tell(_TASK, done, len(numbers))
        with OpenPage(document, number, file, look=selection.ocr, with_looks=selection.with_looks) as page:
            if page.wants_ocr and allowance.grants(number):
                page.draw()
        with unlocked():
            yield page.reading()
    progress.tell(_TASK, len(numbers), len(numbers))


def needs_ocr(document: pypdfium2.PdfDocument, number: int, file: StoredFile, *, parts: bool = True) -> bool:
    """Whether the page shows words that it does not store, rightly or as somebody's OCR. Loads nothing of OCR.

    Without `parts`, a page of real text does not count for the pictures of text on it.
    """
    with OpenPage(document, number, file, look=True) as page:
        return page.pictured.is_needed or (parts and page.wants_ocr and not page.pictured.has_layer)


def _picture_readings(stream: BinaryIO, selection: Selection) -> Iterator[PageReading]:
    from artifacts.documents.content.rasters import picture_page, picture_pages

    total = picture_pages(stream)
    numbers = selection.numbers(total, Unit.PAGE)
    allowance = Allowance(numbers, selection, lambda _: True)
    for done, number in enumerate(numbers):
        progress.tell(_TASK, done, len(numbers))
        if allowance.grants(number):
            yield picture_reading(
                picture_page(stream, number), number, total, with_looks=selection.with_looks
            )
        else:
            yield PageReading(number, total, doubts={Doubt.SCAN})
    progress.tell(_TASK, len(numbers), len(numbers))


@contextmanager
def unlocked() -> Iterator[None]:
    """A document may stay open while other threads use PDFium, as long as nothing touches it."""
    PDFIUM.release()
    try:
        yield
    finally:
        PDFIUM.acquire()
