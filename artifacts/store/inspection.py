"""Refuses a file that is empty or is not what its extension claims, before anyone is told it was sent.

libmagic passes truncated packages and fails valid ones zipped in another order, so structure decides wherever
a format has one. libmagic is heard on images and on CSV, which have none that we read.
"""

import io
import zipfile
from collections.abc import Callable
from typing import BinaryIO

import olefile

from artifacts.documents.formats.misnamed import MAIN_STREAMS
from artifacts.documents.package.check import is_listed_as
from artifacts.documents.package.signatures import text_form
from artifacts.system.file_types import FORMATS, Container, Family, Format, format_of
from artifacts.system.refusal import Cause, Refusal

_HEAD_BYTES = 8192
_NEVER_TEXT = ("image/", "audio/", "video/", "application/vnd.", "application/pdf", "application/x-ole")


def inspect(stream: BinaryIO, name: str, *, sent_in: bool = False) -> None:
    """Raise a `Refusal` unless `stream` holds what `name` claims. Leaves the stream at its start.

    A person who has `sent_in` a file did not choose its name, so it may hold another kind that can be read.
    """
    claimed = format_of(name)
    stream.seek(0)
    head = stream.read(_HEAD_BYTES)
    if not head:
        raise Refusal(Cause.EMPTY)
    genuine = _holds(stream, head, claimed) or (sent_in and _is_misnamed(stream, head, claimed))
    stream.seek(0)
    if not genuine:
        raise Refusal(Cause.WRONG_CONTENT, claimed.extension)


def _holds(stream: BinaryIO, head: bytes, format: Format) -> bool:
    try:
        return _JUDGES[format.container](stream, head, format)
    except ImportError:
        raise
    except Exception:  # The parsers raise many kinds of error on damaged input, and each means the same.
        return False


def _is_misnamed(stream: BinaryIO, head: bytes, claimed: Format) -> bool:
    if not claimed.is_office:
        return False
    kin = (one for one in FORMATS.values() if one.family is claimed.family)
    containers = (one for one in kin if one.container is not Container.DELIMITED)
    return bool(text_form(stream, claimed)) or any(_holds(stream, head, one) for one in containers)


def _is_package(stream: BinaryIO, head: bytes, claimed: Format) -> bool:
    if claimed.container is Container.OOXML and head.startswith(olefile.MAGIC):
        return _has_stream(stream, "EncryptedPackage")
    return is_listed_as(stream, claimed)


def _is_ole(stream: BinaryIO, head: bytes, claimed: Format) -> bool:
    if head.startswith(olefile.MAGIC):
        return _has_stream(stream, *MAIN_STREAMS[claimed.family], "EncryptedPackage")
    # Word itself saves RTF under .doc, and opens it without a word.
    return claimed.family is Family.DOCUMENT and _is_rtf(stream, head, claimed)


def _has_stream(stream: BinaryIO, *names: str) -> bool:
    stream.seek(0)
    container = olefile.OleFileIO(stream)
    return any(container.exists(name) for name in names)


def _is_rtf(stream: BinaryIO, head: bytes, claimed: Format) -> bool:
    return b"{\\rtf" in head[:16]


def _is_pdf(stream: BinaryIO, head: bytes, claimed: Format) -> bool:
    stream.seek(max(0, stream.seek(0, io.SEEK_END) - _HEAD_BYTES))
    return b"%PDF-" in head[:1024] and b"%%EOF" in stream.read()


def picture_type(stream: BinaryIO) -> str | None:
    """The media type, if it holds a picture. Leaves the stream at its start."""
    seen = _sniff(stream.read(_HEAD_BYTES))
    stream.seek(0)
    # Older versions of libmagic have their own word for a BMP; a Live Photo or a burst is a sequence.
    plain = seen.replace("x-ms-", "").removesuffix("-sequence")
    return plain if plain.startswith("image/") and "svg" not in plain else None


def _sniff(head: bytes) -> str:
    import magic  # Not at the top: `duduclaw check` has to start in order to say that libmagic is missing.

    return magic.from_buffer(head, mime=True)


def _is_delimited(stream: BinaryIO, head: bytes, claimed: Format) -> bool:
    # libmagic goes by a few leading letters for some binary types; real ones also hold NUL bytes.
    binary = b"\0" in head and _sniff(head).startswith(_NEVER_TEXT)
    utf16 = head.startswith((b"\xff\xfe", b"\xfe\xff"))
    return utf16 or not (binary or head.startswith((b"PK\x03\x04", b"%PDF-", b"\x1f\x8b", olefile.MAGIC)))


def _is_raster(stream: BinaryIO, head: bytes, claimed: Format) -> bool:
    # A PNG saved as .jpg opens everywhere, so any raster type will do.
    return picture_type(io.BytesIO(head)) is not None


_JUDGES: dict[Container, Callable[[BinaryIO, bytes, Format], bool]] = {
    Container.OOXML: _is_package,
    Container.ODF: _is_package,
    Container.OLE: _is_ole,
    Container.RTF: _is_rtf,
    Container.PDF: _is_pdf,
    Container.DELIMITED: _is_delimited,
    Container.RASTER: _is_raster,
    Container.ZIP: lambda stream, head, claimed: zipfile.is_zipfile(stream),
    Container.ANY: lambda stream, head, claimed: True,
}
