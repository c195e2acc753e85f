"""Opens a picture file, within limits and whatever its name: for reading, previews and new documents alike."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count, islice
from typing import Any, BinaryIO

from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from artifacts.documents.errors import DocumentError, Problem

MAX_MEGAPIXELS = 64
MAX_SIDE = 65_500
MAX_TIFF_PAGES = 1000
KINDS = "PNG, JPEG, GIF, WebP, BMP, TIFF or HEIC"

_TIFF_MARKS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_MOST_HEIF_BOXES = 1000
_INCOMPLETE = "The image is damaged or incomplete."
_TAG = ExifTags.Base
# Bits of a TIFF frame's kind: it is a small copy of another frame, or a mask for one.
_NOT_A_PAGE = 0b101
# What Pillow and libheif raise on damaged input.
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, TypeError, LookupError, ArithmeticError, struct.error)


def is_tiff(stream: BinaryIO) -> bool:
    return _head(stream).startswith(_TIFF_MARKS)


def is_heif(stream: BinaryIO) -> bool:
    return _head(stream)[4:] == b"ftyp"


def _head(stream: BinaryIO) -> bytes:
    stream.seek(0)
    head = stream.read(8)
    stream.seek(0)
    return head


def _require_whole_heif(stream: BinaryIO) -> None:
    """The decoder paints what is missing green. Each box says how long it is; phones add trailers of their own."""
    end, place = stream.seek(0, io.SEEK_END), 0
    for _ in range(_MOST_HEIF_BOXES):
        stream.seek(place)
        size, kind, long_size = struct.unpack(">I4sQ", stream.read(16).ljust(16, b"\0"))
        size = long_size if size == 1 else size
        if (place := place + size) > end and kind in (b"meta", b"mdat"):
            raise DocumentError(Problem.UNREADABLE, _INCOMPLETE)
        if not size or place >= end:
            break
    stream.seek(0)


@contextmanager
def open_picture(stream: BinaryIO) -> Iterator[Image.Image]:
    """Not yet decoded. Pillow's errors, inside the block too, become `DocumentError`."""
    formats = ["PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF"]
    if is_heif(stream):
        _require_whole_heif(stream)
        import pillow_heif

        pillow_heif.register_heif_opener(depth_images=False, aux_images=False)
        # Web sites serve AVIF, which shares the container, and people save it as .jpg.
        formats = ["HEIF", "AVIF"]
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(stream, formats=formats) as image:
            yield image
    except (Image.DecompressionBombError, MemoryError) as error:
        raise _too_large() from error
    except UnidentifiedImageError as error:
        raise DocumentError(Problem.UNREADABLE, f"The image is damaged, or not a {KINDS}.") from error
    except (*_DAMAGE, RuntimeError) as error:
        raise DocumentError(Problem.UNREADABLE, _INCOMPLETE) from error


def pages_in(image: Image.Image) -> Iterator[Image.Image]:
    """The open picture, moved to each page in turn.

    Only a TIFF has several. The further frames of other pictures are an animation, or a camera's extras.
    """
    if image.format != "TIFF":
        yield image
        return
    pages = 0
    for frame in count():
        try:
            image.seek(frame)
        except EOFError:
            break
        if pages == MAX_TIFF_PAGES or frame > 3 * MAX_TIFF_PAGES:
            message = f"The TIFF has more than {MAX_TIFF_PAGES:,} pages."
            raise DocumentError(Problem.TOO_COMPLEX, message)
        if not _tags(image).get(_TAG.NewSubfileType, 0) & _NOT_A_PAGE:
            pages += 1
            yield image
    if not pages:
        image.seek(0)
        yield image


def picture_pages(stream: BinaryIO) -> int:
    with open_picture(stream) as image:
        return sum(1 for _ in pages_in(image))


def picture_page(stream: BinaryIO, number: int = 1) -> Image.Image:
    """As `decoded`, in RGB on white."""
    with open_picture(stream) as image:
        page = on_white(decoded(at_page(image, number)))
        return page if page.mode == "RGB" and page is not image else page.convert("RGB")


def at_page(image: Image.Image, number: int) -> Image.Image:
    """`number` counts from 1."""
    return list(islice(pages_in(image), number))[number - 1]


def load(image: Image.Image) -> None:
    if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
        raise _too_large()
    if max(image.size) > MAX_SIDE:
        raise DocumentError(Problem.TOO_COMPLEX, f"A side of the image has more than {MAX_SIDE:,} pixels.")
    image.load()


def decoded(image: Image.Image) -> Image.Image:
    """The page that an open picture is at: turned as the camera says, with square pixels, in 1, L, RGB or RGBA.

    It may be `image` itself. Its `info` has any `dpi` and `icc_profile`.
    """
    # Pillow turns a TIFF as it loads it, and then forgets that it did.
    is_sideways = _tags(image).get(_TAG.Orientation) in (5, 6, 7, 8)
    load(image)
    # A photo whose EXIF some program has mangled is still a photo.
    with suppress(*_DAMAGE):
        ImageOps.exif_transpose(image, in_place=True)
    page = _in_plain_mode(image)
    kept = {"icc_profile": image.info.get("icc_profile")} if image.mode in ("RGB", "RGBA", "P") else {}
    across, down = (float(one) for one in image.info.get("dpi") or (0, 0))
    # Programs that know no resolution write 0, 1 or 0/0.
    if across > 1 and down > 1:
        if image.format == "TIFF" or image.mode == "1":
            page = _with_square_pixels(page, down / across if is_sideways else across / down)
        kept["dpi"] = (max(across, down),) * 2
    if page is image and image.format == "TIFF":
        page = page.copy()  # The next page would be decoded into the same memory.
    page.info = {key: value for key, value in kept.items() if value}
    return page


def on_white(page: Image.Image) -> Image.Image:
    if page.mode != "RGBA":
        return page
    paper = Image.new("RGB", page.size, "white")
    paper.paste(page, mask=page)
    paper.info = page.info
    return paper


def _tags(image: Image.Image) -> Any:
    return getattr(image, "tag_v2", {})


def _in_plain_mode(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # Converting would cut deep greys off at 255, and leave a white page.
        deep = image.convert("F")
        highest: Any = deep.getextrema()[1]
        white = next((top for top in (1, 255, 4095, 65535) if highest <= top), highest)
        grey = deep.point(lambda value: value * (255 / white)).convert("L")
        return ImageOps.invert(grey) if _tags(image).get(_TAG.PhotometricInterpretation) == 0 else grey
    mode = "RGBA" if image.has_transparency_data else image.mode if image.mode in ("1", "L") else "RGB"
    return image if image.mode == mode else image.convert(mode)


def _with_square_pixels(page: Image.Image, tallness: float) -> Image.Image:
    """A fax has half as many lines to the inch as dots, or twice as many."""
    if abs(tallness - 1) < 0.02 or not 0.2 < tallness < 5:
        return page
    width, height = round(page.width * max(1, 1 / tallness)), round(page.height * max(1, tallness))
    if width * height > MAX_MEGAPIXELS * 1_000_000:
        raise _too_large()
    return page.resize((width, height))


def _too_large() -> DocumentError:
    return DocumentError(Problem.TOO_COMPLEX, f"The image has more than {MAX_MEGAPIXELS} megapixels.")
