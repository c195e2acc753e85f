"""Opens a picture file, within a limit: for reading, previews and new documents alike."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from PIL import Image, ImageOps

from artifacts.documents.errors import DocumentError, Problem

MAX_MEGAPIXELS = 64
_READABLE = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "HEIF")


@contextmanager
def open_picture(stream: BinaryIO) -> Iterator[Image.Image]:
    """Not yet decoded. Pillow's errors, inside the block too, become `DocumentError`."""
    import pillow_heif

    pillow_heif.register_heif_opener()
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(stream, formats=_READABLE) as image:
            yield image
    except Image.DecompressionBombError as error:
        raise _too_large() from error
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise DocumentError(Problem.UNREADABLE, "The image is damaged or incomplete.") from error


def picture_pages(stream: BinaryIO) -> int:
    """Only a TIFF has several. The further frames of other pictures are an animation, or a camera's extras."""
    with open_picture(stream) as image:
        return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def picture_page(stream: BinaryIO, number: int = 1) -> Image.Image:
    """In RGB on white, turned as the camera says. Its `info` has any `dpi`."""
    with open_picture(stream) as image:
        if number > 1:
            image.seek(number - 1)
        if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
            raise _too_large()
        upright = ImageOps.exif_transpose(image)
        if not upright.has_transparency_data:
            return upright.convert("RGB")
        page = Image.new("RGBA", upright.size, "white")
        page.alpha_composite(upright.convert("RGBA"))
        return page.convert("RGB")


def _too_large() -> DocumentError:
    return DocumentError(Problem.TOO_COMPLEX, f"The image has more than {MAX_MEGAPIXELS} megapixels.")
