"""Draws pages in a confined process, one at a time. pdfium cannot be interrupted, and is not thread-safe."""

import threading
from dataclasses import dataclass
from typing import BinaryIO

from artifacts.documents.content.rasters import picture_pages
from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.formats.pdf import pages
from previews.child_process import Answer, Child, serve
from previews.images import image_png

TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class Picture:
    png: bytes
    page_count: int


class Painter:
    def __init__(self, timeout: float = TIMEOUT_SECONDS) -> None:
        self._timeout = timeout
        self._lock = threading.Lock()
        self._child = Child(__name__, "Drawing the page", timeout)

    def paint(self, source: BinaryIO, page: int, width: int, *, is_pdf: bool) -> Picture:
        """Raises `DocumentError` or `NoSuchPage`. `source` is a real file."""
        if not self._lock.acquire(timeout=self._timeout):
            raise DocumentError(Problem.BUSY, "Too many pages are being drawn; try again shortly.")
        try:
            png, count = self._child.ask(source, page=page, width=width, is_pdf=is_pdf)
        finally:
            self._lock.release()
        if not png:
            raise pages.NoSuchPage(page, count)
        return Picture(png, count)

    def close(self) -> None:
        self._child.close()


def _draw(source: BinaryIO, page: int, width: int, is_pdf: bool) -> Answer:
    """A page that does not exist comes back empty."""
    count = pages.page_count(source) if is_pdf else picture_pages(source)
    if page > count:
        return Answer(b"", count)
    return Answer((pages.page_png if is_pdf else image_png)(source, page, width), count)


if __name__ == "__main__":
    serve(_draw)
