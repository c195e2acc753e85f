"""Loads the pictures that a source names: local files only, in a form that every Office program shows."""

import io
import re
import warnings
from pathlib import PurePath
from urllib.parse import unquote

from artifacts.documents.content.blocks import Caption, Picture
from artifacts.documents.errors import InputError
from artifacts.documents.files import ReadFile

MAX_MEGAPIXELS = 60
MAX_PICTURES = 300
# Enough for a full page in print. More only pushes the document past what a chat will carry.
LONGEST_SIDE = 2600
_READABLE = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
_POINTS_PER_PIXEL = 0.75


class Pictures:
    """Reads each file once, however often it is named."""

    def __init__(self, read: ReadFile) -> None:
        self._read = read
        self._loaded: dict[str, tuple[bytes, float, float]] = {}

    def load(self, address: str, alt: str, title: str) -> Picture:
        if address not in self._loaded:
            if len(self._loaded) >= MAX_PICTURES:
                raise InputError(f"The source names more than {MAX_PICTURES} pictures.", "too_large")
            self._loaded[address] = _prepared(self._bytes(address), address)
        name = PurePath(address)
        is_filler = alt.casefold() in ("image", "img", "alt", "alt text") or alt in (name.name, name.stem)
        caption = title or ("" if is_filler else alt)
        return Picture(*self._loaded[address], alt or title, Caption(caption) if caption else None)

    def _bytes(self, address: str) -> bytes:
        path = re.sub("^file://(localhost)?(?=/)", "", address)
        if re.match(r"[a-z][a-z0-9+.-]*://|//|data:", path, re.IGNORECASE):
            raise InputError(
                f"{address[:80]}: pictures come from local files only; save it and give its path."
            )
        try:
            return self._read(path)
        except InputError as error:
            if error.code != "not_found" or unquote(path) == path:
                raise
        return self._read(unquote(path))


def _prepared(data: bytes, name: str) -> tuple[bytes, float, float]:
    from PIL import Image, ImageOps

    too_large = InputError(f"{name}: the picture has more than {MAX_MEGAPIXELS} megapixels.", "too_large")
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(data), formats=_READABLE)
            if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
                raise too_large
            image.load()
            is_photo = image.format in ("JPEG", "MPO")
            # A camera's metadata holds the turn that Word ignores, and the place where the photo was taken.
            is_ready = image.format == "PNG" or (is_photo and data[6:10] == b"JFIF")
            if not is_ready or image.getexif() or max(image.size) > LONGEST_SIDE or image.mode == "CMYK":
                image = ImageOps.exif_transpose(image).convert("RGB" if is_photo else "RGBA")
                image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
                buffer = io.BytesIO()
                image.save(buffer, "JPEG" if is_photo else "PNG", quality=90, exif=b"")
                data = buffer.getvalue()
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise InputError(
            f"{name}: it is damaged, or not a PNG, JPEG, GIF, WebP, BMP or TIFF picture."
        ) from error
    return data, image.width * _POINTS_PER_PIXEL, image.height * _POINTS_PER_PIXEL
