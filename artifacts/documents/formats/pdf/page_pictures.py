"""A PDF page as a picture that is fine enough for OCR, and the way back from its pixels to the page."""

from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

import pypdfium2

from artifacts.documents.formats.pdf.geometry import Matrix, then

if TYPE_CHECKING:
    from PIL import Image

DPI = 200
_MOST_PIXELS = 12_000_000


class PagePicture(NamedTuple):
    """As the page is displayed. `to_page` takes a pixel to the coordinates of the page's own content."""

    image: "Image.Image"
    to_page: Matrix


def page_picture(page: pypdfium2.PdfPage, dpi: float = DPI, *, annotations: bool = True) -> PagePicture:
    width, height = page.get_size()
    scale = min(dpi / 72, (_MOST_PIXELS / (width * height)) ** 0.5)
    with closing(page.render(scale=scale, draw_annots=annotations, may_draw_forms=annotations)) as bitmap:
        image = bitmap.to_pil().convert("RGB")
    left, bottom, right, top = page.get_bbox()
    across, up = right - left, top - bottom
    from_unit_square: dict[int, Matrix] = {
        0: (across, 0, 0, -up, left, top),
        90: (0, up, across, 0, left, bottom),
        180: (-across, 0, 0, up, right, bottom),
        270: (0, -up, -across, 0, right, top),
    }
    to_unit_square = (1 / image.width, 0, 0, 1 / image.height, 0, 0)
    return PagePicture(image, then(to_unit_square, from_unit_square[page.get_rotation()]))
