"""Pages as pictures. pdfium is not thread-safe, so all use of it in a process goes through one lock."""

import io
import logging
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import pypdfium2

from artifacts.documents.formats.pdf.page_pictures import require_drawable
from artifacts.documents.package.limits import damaged_pdf, password_protected

if TYPE_CHECKING:
    from PIL import Image

# It logs advice on building PDFium for each XFA form, and an agent would take that for a failure.
logging.getLogger("pypdfium2").setLevel(logging.ERROR)

# Hold it from opening a document until its last page and bitmap are closed. `open_pdf` does.
PDFIUM = threading.RLock()

DEFAULT_WIDTH = 800
MIN_WIDTH, MAX_WIDTH = 16, 2400
# A strip of a page is drawn narrower than asked, rather than a million pixels tall.
MAX_HEIGHT = 4800


class NoSuchPage(LookupError):
    def __init__(self, page: int, count: int) -> None:
        super().__init__(f"There is no page {page}; the document has {count}.")


@contextmanager
def open_pdf(source: Path | BinaryIO | bytes) -> Iterator[pypdfium2.PdfDocument]:
    """The open document, under the lock. pdfium's errors, inside the block too, become `DocumentError`."""
    with PDFIUM:
        try:
            with closing(pypdfium2.PdfDocument(source)) as document:
                yield document
        except pypdfium2.PdfiumError as error:
            if getattr(error, "err_code", None) == pypdfium2.raw.FPDF_ERR_PASSWORD:
                raise password_protected() from error
            raise damaged_pdf() from error


def page_count(pdf: Path | BinaryIO | bytes) -> int:
    with open_pdf(pdf) as document:
        return len(document)


def text_of(pdf: bytes, most_pages: int | None = None) -> str:
    """As it is stored, in no particular order."""
    texts = []
    with open_pdf(pdf) as document:
        for page in islice(document, most_pages):
            with closing(page), closing(page.get_textpage()) as words:
                texts.append(words.get_text_range())
    return "\n".join(texts)


def page_png(pdf: Path | BinaryIO | bytes, page: int = 1, width: int = DEFAULT_WIDTH) -> bytes:
    """Page `page`, counted from 1, `width` pixels wide."""
    with open_pdf(pdf) as document:
        if not 1 <= page <= len(document):
            raise NoSuchPage(page, len(document))
        document.init_forms()
        with closing(document[page - 1]) as sheet:
            require_drawable(sheet)
            # pypdfium2 rounds sizes up; aiming just short gives exactly the width asked for.
            scale = min((width - 0.01) / sheet.get_width(), (MAX_HEIGHT - 0.01) / sheet.get_height())
            with closing(sheet.render(scale=scale)) as bitmap:
                image = bitmap.to_pil().copy()
    return as_png(image)


def as_png(image: "Image.Image") -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()
