"""A picture file as a preview."""

import io
from typing import BinaryIO

import pypdfium2
from PIL import Image

from artifacts.documents.content.rasters import at_page, decoded, on_white, open_picture, pages_in
from artifacts.documents.formats.pdf.pages import MAX_HEIGHT, as_png, open_pdf

_A4_HEIGHT_INCHES = 11.69


def image_png(source: BinaryIO, page: int, width: int) -> bytes:
    """Upright, and at most `width` pixels wide."""
    with open_picture(source) as image:
        # A JPEG can be decoded at a fraction of its size, and a HEIC holds a small copy of itself.
        at_page(image, page).draft(None, (width, width))
        return as_png(_within(decoded(image), width))


def image_pdf(source: BinaryIO) -> bytes:
    """For the pictures that no browser shows. Only one page is decoded at a time."""
    with open_picture(source) as image, pypdfium2.PdfDocument.new() as document:
        for page in map(decoded, pages_in(image)):
            # Left in black and white, a fax takes a tenth of the room.
            shown = page if page.mode == "1" else on_white(_within(page, MAX_HEIGHT))
            dpi = max(shown.size) / _A4_HEIGHT_INCHES
            quality = {} if shown.mode == "1" else {"quality": 85}
            shown.save(single := io.BytesIO(), "PDF", resolution=dpi, **quality)
            with open_pdf(single.getvalue()) as made:
                document.import_pages(made)
        document.save(whole := io.BytesIO())
    return whole.getvalue()


def _within(page: Image.Image, width: int) -> Image.Image:
    # Black and white would shrink by dropping pixels, and thin strokes with them.
    page = page.convert("L") if page.mode == "1" else page
    page.thumbnail((width, MAX_HEIGHT))
    return page
