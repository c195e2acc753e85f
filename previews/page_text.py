"""Reads PDFs and pictures for the search, in a confined process. OCR's models live and end with it."""

import os
import time
from typing import BinaryIO

from artifacts.documents.content.blocks import Section
from artifacts.documents.formats.reading import extract
from previews.child_process import Answer, Child, NoOffice, serve
from previews.look_alikes import with_traditional_forms

# How long one request looks for a page that needs OCR, so that a long PDF holds up nothing.
_LOOK_SECONDS = 1
# Sends and conversions share the processor with it.
_NICENESS = 5


class PageReader(Child):
    """`name` says whether `source` is a PDF. Every method raises `DocumentError`."""

    def __init__(self, timeout: float) -> None:
        super().__init__(__name__, "Reading the file", timeout)

    def stored_text(self, source: BinaryIO, name: str, max_chars: int) -> str:
        return self.ask(source, task="stored", name=name, number=max_chars).data.decode()

    def next_scan(self, source: BinaryIO, name: str, start: int) -> tuple[int, int]:
        """The first page from `start` on that may need OCR, or else 0; and how many pages there are."""
        page, count = self.ask(source, task="next", name=name, number=start).facts
        return page, count

    def recognised_text(self, source: BinaryIO, name: str, page: int) -> str | None:
        """None if the page needed no OCR after all."""
        text, is_recognised = self.ask(source, task="recognised", name=name, number=page)
        return text.decode() if is_recognised else None


def _stored(source: BinaryIO, name: str, max_chars: int) -> Answer:
    return Answer(extract(source, name, max_chars=max_chars, office=NoOffice(), ocr=False).text.encode())


def _next(source: BinaryIO, name: str, start: int) -> Answer:
    from artifacts.documents.content.rasters import picture_pages
    from artifacts.documents.formats.pdf.page_readings import needs_ocr
    from artifacts.documents.formats.pdf.pages import open_pdf
    from artifacts.documents.formats.pdf.stored_file import StoredFile

    if not name.endswith(".pdf"):
        count = picture_pages(source)
        return Answer(b"", (start if start <= count else 0, count))
    with open_pdf(source) as document:
        file, ends = StoredFile(source), time.monotonic() + _LOOK_SECONDS
        pages = range(start, len(document) + 1)
        found = (page for page in pages if time.monotonic() > ends or needs_ocr(document, page, file))
        return Answer(b"", (next(found, 0), len(document)))


def _recognised(source: BinaryIO, name: str, page: int) -> Answer:
    read = extract(source, name, pages=str(page), office=NoOffice())
    return Answer(
        with_traditional_forms(read.text).encode(),
        any(isinstance(block, Section) and block.ocr for block in read.blocks),
    )


if __name__ == "__main__":
    os.nice(_NICENESS)
    _TASKS = {"stored": _stored, "next": _next, "recognised": _recognised}
    serve(lambda source, task, name, number: _TASKS[task](source, name, number))
