"""The chosen pages of a PDF or a picture file, read one at a time, and by OCR where they need it."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import BinaryIO

import pypdfium2

from artifacts.documents import progress
from artifacts.documents.content.blocks import Unit
from artifacts.documents.content.selection import Selection
from artifacts.documents.formats.ocr import limits
from artifacts.documents.formats.pdf.page_reading import Doubt, OpenPage, PageReading, picture_reading
from artifacts.documents.formats.pdf.pages import PDFIUM, open_pdf
from artifacts.documents.formats.pdf.stored_file import StoredFile
from artifacts.system.file_types import Family, Format

_TASK = "Reading"
# A reading that is to be cut may well end within the limit, unless it asks for more than so much of each page.
_PAGE_CHARS = 1000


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
    allowance = _Allowance(numbers, selection, lambda number: needs_ocr(document, number, file, parts=False))
    for done, number in enumerate(numbers):
        progress.tell(_TASK, done, len(numbers))
        with OpenPage(document, number, file, look=selection.ocr, with_looks=selection.with_looks) as page:
            if page.wants_ocr and allowance.grants(number):
                page.draw()
        with _unlocked():
            yield page.reading()
    progress.tell(_TASK, len(numbers), len(numbers))


def needs_ocr(document: pypdfium2.PdfDocument, number: int, file: StoredFile, *, parts: bool = True) -> bool:
    """Whether the page shows words that it does not store, rightly or as somebody's OCR. Loads nothing of OCR.

    Without `parts`, a page of real text does not count for the pictures of text on it.
    """
    with OpenPage(document, number, file, look=True) as page:
        return page.pictured.is_needed or (parts and page.wants_ocr and not page.pictured.has_layer)


def pages_needing_ocr(stream: BinaryIO, format: Format) -> list[int]:
    if format.family is Family.IMAGE:
        from artifacts.documents.content.rasters import picture_pages

        return list(range(1, picture_pages(stream) + 1))
    with open_pdf(stream) as document:
        file = StoredFile(stream)
        return [number for number in range(1, len(document) + 1) if needs_ocr(document, number, file)]


def _picture_readings(stream: BinaryIO, selection: Selection) -> Iterator[PageReading]:
    from artifacts.documents.content.rasters import picture_page, picture_pages

    total = picture_pages(stream)
    numbers = selection.numbers(total, Unit.PAGE)
    allowance = _Allowance(numbers, selection, lambda _: True)
    for done, number in enumerate(numbers):
        progress.tell(_TASK, done, len(numbers))
        if allowance.grants(number):
            yield picture_reading(
                picture_page(stream, number), number, total, with_looks=selection.with_looks
            )
        else:
            yield PageReading(number, total, doubts={Doubt.SCAN})
    progress.tell(_TASK, len(numbers), len(numbers))


class _Allowance:
    """Shares out the pages that one call may read by OCR. Those that have no other text come first."""

    def __init__(self, numbers: list[int], selection: Selection, is_needed: Callable[[int], bool]) -> None:
        self._numbers, self._is_needed = numbers, is_needed
        self._left = limits.MAX_PAGES if selection.ocr else 0
        may_be_cut = selection.max_chars < limits.MAX_PAGES * _PAGE_CHARS
        self._is_settled = may_be_cut or not selection.ocr or len(numbers) <= limits.MAX_PAGES
        self._reserved: set[int] = set()

    def grants(self, number: int) -> bool:
        if not self._is_settled:
            self._is_settled = True
            self._reserve(self._numbers[self._numbers.index(number) :])
        if number in self._reserved:
            return True
        self._left -= 1
        return self._left >= 0

    def _reserve(self, numbers: list[int]) -> None:
        needed = list(filter(self._is_needed, numbers))
        if len(needed) > limits.MAX_PAGES:
            first, last = sorted((self._numbers[0], needed[limits.MAX_PAGES - 1]))
            advice = f"ask for `pages` {first}-{last}, and then for the next ones"
            limits.require_within_limit(len(needed), advice)
        self._reserved = set(needed)
        self._left -= len(needed)


@contextmanager
def _unlocked() -> Iterator[None]:
    """A document may stay open while other threads use PDFium, as long as nothing touches it."""
    PDFIUM.release()
    try:
        yield
    finally:
        PDFIUM.acquire()
