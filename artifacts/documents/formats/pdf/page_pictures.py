"""A PDF page as a picture that is fine enough for OCR, and the way back from its pixels to the page."""

import math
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
# PDFium takes most pictures a row at a time, but may hold these whole.
_MEGAPIXELS_BY_FILTER = {"JPXDecode": 50, "DCTDecode": 120}
_MOST_MEGAPIXELS = 300
_JPEG_SCAN, _JPEG_END = b"\xff\xda", b"\xff\xd9"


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
    if megapixels := huge_picture(page):
        message = f"A picture in the PDF has {megapixels:,} megapixels, too many to read: scan it at 300 dpi."
        raise DocumentError(Problem.TOO_COMPLEX, message)


def huge_picture(page: pypdfium2.PdfPage) -> int:
    """The megapixels of one that is beyond the limits, or 0."""
    for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]):
        megapixels = math.prod(image.get_px_size()) // 1_000_000
        limits = (_MEGAPIXELS_BY_FILTER.get(name, _MOST_MEGAPIXELS) for name in image.get_filters())
        if megapixels > min(limits, default=_MOST_MEGAPIXELS):
            return int(megapixels)
    return 0


def has_damaged_jpeg(page: pypdfium2.PdfPage) -> bool:
    """PDFium draws as much of one as there is, and says nothing."""
    for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]):
        if image.get_filters()[-1:] == ["DCTDecode"]:
            data = bytes(image.get_data(decode_simple=True))
            if not -1 < data.rfind(_JPEG_SCAN) < data.rfind(_JPEG_END):
                return True
    return False
