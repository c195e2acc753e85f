"""A picture file as a preview."""

import io
from typing import BinaryIO

import pypdfium2

from artifacts.documents.content.rasters import at_page, decoded, on_white, open_picture, pages_in
from artifacts.documents.formats.pdf.pages import MAX_HEIGHT, as_png, open_pdf
from artifacts.documents.formats.pdf.picture_pages import picture_pdf


def image_png(source: BinaryIO, page: int, width: int) -> bytes:
    """Upright, and at most `width` pixels wide."""
    with open_picture(source) as image:
        # A JPEG can be decoded at a fraction of its size, and a HEIC holds a small copy of itself.
        at_page(image, page).draft(None, (width, width))
        shown = decoded(image)
        # Black and white would shrink by dropping pixels, and thin strokes with them.
        shown = shown.convert("L") if shown.mode == "1" else shown
        shown.thumbnail((width, MAX_HEIGHT))
        return as_png(shown)


def image_pdf(source: BinaryIO) -> bytes:
    """For the pictures that no browser shows. Only one page is decoded at a time."""
    with open_picture(source) as image, pypdfium2.PdfDocument.new() as document:
        for page in map(decoded, pages_in(image)):
            with open_pdf(picture_pdf(on_white(page).convert("RGB"))) as made:
                document.import_pages(made)
        document.save(whole := io.BytesIO())
    return whole.getvalue()
