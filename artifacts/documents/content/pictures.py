"""Loads the pictures that a source names: local files only, in a form that every Office program shows."""

import io
import re
from pathlib import PurePath
from urllib.parse import unquote

from artifacts.documents.content.blocks import Caption, Picture
from artifacts.documents.errors import DocumentError, InputError, Problem
from artifacts.documents.files import ReadFile

MAX_PICTURES = 300
# Enough for a full page in print. More only pushes the document past what a chat will carry.
LONGEST_SIDE = 2600
_POINTS_PER_PIXEL = 0.75
_METADATA = {"exif", "xmp", "Raw profile type exif"}


def left_out(name: str) -> bytes:
    """Reads nothing. Given to `Pictures`, it puts an empty frame for every picture, wherever that lies."""
    from PIL import Image, ImageDraw

    frame = Image.new("L", (96, 64), 238)
    ImageDraw.Draw(frame).polygon([(20, 48), (40, 20), (54, 40), (62, 30), (76, 48)], 190)
    frame.save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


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
        if self._read is not left_out and re.match(r"[a-z][a-z0-9+.-]*://|//|data:", path, re.IGNORECASE):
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
    from artifacts.documents.content import rasters

    try:
        with rasters.open_picture(io.BytesIO(data)) as image:
            # A PNG may have its metadata after its pixels.
            if rasters.at_page(image, 1).format == "PNG":
                rasters.load(image)
            is_photo = image.format in ("JPEG", "MPO", "HEIF")
            is_ready = image.format == "PNG" or (is_photo and data[6:10] == b"JFIF")
            # A camera's metadata holds the turn that Word ignores, and the place where the photo was taken.
            is_ready = is_ready and image.mode != "CMYK" and not _METADATA & set(image.info)
            size, page = image.size, rasters.decoded(image)
            if not is_ready or page.size != size or max(size) > LONGEST_SIDE:
                is_photo = is_photo and page.mode != "RGBA"
                page = page.convert("L") if page.mode == "1" else page
                page.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
                buffer, profile = io.BytesIO(), page.info.get("icc_profile")
                page.save(buffer, "JPEG" if is_photo else "PNG", quality=90, exif=b"", icc_profile=profile)
                data = buffer.getvalue()
    except DocumentError as error:
        if error.problem is Problem.TOO_COMPLEX:
            raise InputError(f"{name}: {error.message}", "too_large") from error
        raise InputError(f"{name}: it is damaged, or not a {rasters.KINDS} picture.") from error
    return data, page.width * _POINTS_PER_PIXEL, page.height * _POINTS_PER_PIXEL
