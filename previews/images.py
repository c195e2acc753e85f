"""A picture file as a preview."""

from typing import BinaryIO

from PIL import Image, ImageOps

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.formats.pdf.pages import DEFAULT_WIDTH, MAX_HEIGHT, as_png

MAX_IMAGE_PIXELS = 64_000_000
_RASTER_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")


def image_png(source: BinaryIO, width: int = DEFAULT_WIDTH) -> bytes:
    """A raster image, upright and at most `width` pixels wide."""
    too_large = DocumentError(Problem.TOO_COMPLEX, f"The image has more than {MAX_IMAGE_PIXELS:,} pixels.")
    try:
        with Image.open(source, formats=_RASTER_FORMATS) as image:
            image.draft(None, (width, width))
            if image.width * image.height > MAX_IMAGE_PIXELS:
                raise too_large
            upright = ImageOps.exif_transpose(image).convert("RGBA" if image.has_transparency_data else "RGB")
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, ValueError) as error:
        raise DocumentError(Problem.UNREADABLE, "The image is damaged or incomplete.") from error
    upright.thumbnail((width, MAX_HEIGHT))
    return as_png(upright)
