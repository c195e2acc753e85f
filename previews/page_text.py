"""Reads PDFs and pictures for the search, in a confined process. OCR's models live and end with it."""

import os
import time
from typing import BinaryIO, NamedTuple

from artifacts.documents.content.blocks import Section
from artifacts.documents.content.rasters import picture_pages
from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.formats.pdf.pages import open_pdf, page_count
from artifacts.documents.formats.reading import extract
from previews.child_process import Answer, Child, NoOffice, Stopped, serve
from previews.look_alikes import with_traditional_forms

# How long one request looks for a page that needs OCR, so that a long PDF holds up nothing.
_LOOK_SECONDS = 1
LOOK_LIMIT_SECONDS = 20
# Sends and conversions share the processor with it.
_NICENESS = 5


class Onward(NamedTuple):
    """`page` is 0 if none is left."""

    page: int
    looks_ahead: bool


class PageReader(Child):
    """`name` says whether `source` is a PDF. Every method raises `DocumentError`."""

    def __init__(self, timeout: float) -> None:
        super().__init__(__name__, "Reading the file", timeout)

    def stored_text(self, source: BinaryIO, name: str, max_chars: int) -> str:
        return self.ask(source, task="stored", name=name, number=max_chars).data.decode()

    def onward(self, source: BinaryIO, name: str, start: int, *, looks_ahead: bool = True) -> Onward:
        """The first page from `start` on that may need OCR."""
        try:
            task = "scanned" if looks_ahead else "any"
            page = self.ask(source, within=LOOK_LIMIT_SECONDS, task=task, name=name, number=start).facts
        except DocumentError as error:
            if looks_ahead:
                # Some page ahead is at fault, and every look would meet it again.
                return self.onward(source, name, start, looks_ahead=False)
            if isinstance(error, Stopped) or error.problem is Problem.UNAVAILABLE:
                raise
            page = 0
        return Onward(page, looks_ahead)

    def recognised_text(self, source: BinaryIO, name: str, page: int) -> str | None:
        """None if the page needed no OCR after all."""
        text, is_recognised = self.ask(source, task="recognised", name=name, number=page)
        return text.decode() if is_recognised else None


def _stored(source: BinaryIO, name: str, max_chars: int) -> Answer:
    return Answer(extract(source, name, max_chars=max_chars, office=NoOffice(), ocr=False).text.encode())


def _any(source: BinaryIO, name: str, start: int) -> Answer:
    count = page_count(source) if name.endswith(".pdf") else picture_pages(source)
    return Answer(b"", start if start <= count else 0)


def _scanned(source: BinaryIO, name: str, start: int) -> Answer:
    # Imported late: the service imports this module too, and has no use for them.
    from artifacts.documents.formats.pdf.page_readings import needs_ocr
    from artifacts.documents.formats.pdf.stored_file import StoredFile

    if not name.endswith(".pdf"):
        return _any(source, name, start)
    with open_pdf(source) as document:
        file, ends = StoredFile(source), time.monotonic() + _LOOK_SECONDS
        pages = range(start, len(document) + 1)
        found = (page for page in pages if time.monotonic() > ends or needs_ocr(document, page, file))
        return Answer(b"", next(found, 0))


def _recognised(source: BinaryIO, name: str, page: int) -> Answer:
    read = extract(source, name, pages=str(page), office=NoOffice())
    return Answer(
        with_traditional_forms(read.text).encode(),
        any(isinstance(block, Section) and block.ocr for block in read.blocks),
    )


if __name__ == "__main__":
    os.nice(_NICENESS)
    _TASKS = {"stored": _stored, "any": _any, "scanned": _scanned, "recognised": _recognised}
    serve(lambda source, task, name, number: _TASKS[task](source, name, number))
