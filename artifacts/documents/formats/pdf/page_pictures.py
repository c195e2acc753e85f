"""A PDF page as a picture that is fine enough for OCR, and the way back from its pixels to the page."""

from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.formats.pdf.geometry import Box, Matrix, then

if TYPE_CHECKING:
    from PIL import Image

DPI = 200
_MOST_PIXELS = 12_000_000
_LONGEST_SIDE = 16_000
_MOST_MEGAPIXELS = 80
_FAX_FILTERS = {"CCITTFaxDecode", "JBIG2Decode"}


class PagePicture(NamedTuple):
    """As the page is displayed. `to_page` takes a pixel to the coordinates of the page's own content."""

    image: "Image.Image"
    to_page: Matrix


def page_picture(
    page: pypdfium2.PdfPage, dpi: float = DPI, *, annotations: bool = True, part: Box | None = None
) -> PagePicture:
    """`part` is in the page's own coordinates. Raises `DocumentError` if the page holds a huge picture."""
    require_drawable(page)
    whole, turns = Box(*page.get_bbox()), page.get_rotation() // 90
    left, bottom, right, top = part = part.within(whole) if part else whole
    across, up = max(right - left, 1), max(top - bottom, 1)
    scale = min(dpi / 72, (_MOST_PIXELS / (across * up)) ** 0.5, _LONGEST_SIDE / max(across, up))
    outer, inner = whole.turned(turns), part.turned(turns)
    crop = (
        inner.left - outer.left,
        inner.bottom - outer.bottom,
        outer.right - inner.right,
        outer.top - inner.top,
    )
    with closing(
        page.render(scale, crop=crop, draw_annots=annotations, may_draw_forms=annotations)
    ) as bitmap:
        image = bitmap.to_pil().convert("RGB")
    from_unit_square: list[Matrix] = [
        (across, 0, 0, -up, left, top),
        (0, up, across, 0, left, bottom),
        (-across, 0, 0, up, right, bottom),
        (0, -up, -across, 0, right, top),
    ]
    to_unit_square = (1 / image.width, 0, 0, 1 / image.height, 0, 0)
    return PagePicture(image, then(to_unit_square, from_unit_square[turns]))


def require_drawable(page: pypdfium2.PdfPage) -> None:
    if is_too_large(page):
        message = f"A picture in the PDF has more than {_MOST_MEGAPIXELS} megapixels; scan it at 300 dpi."
        raise DocumentError(Problem.TOO_COMPLEX, message)


def is_too_large(page: pypdfium2.PdfPage) -> bool:
    """PDFium decodes a picture whole, however small it is drawn. A fax's pixels take one bit each."""
    for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]):
        width, height = image.get_px_size()
        if width * height > _MOST_MEGAPIXELS * 1e6 * (4 if _FAX_FILTERS & set(image.get_filters()) else 1):
            return True
    return False
