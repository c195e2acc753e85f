"""Opens a PDF's objects with pypdf, which is slow to import, and is needed to read only the rare file."""

import io
import logging
from typing import Any, BinaryIO

from pypdf import PdfReader, PdfWriter
from pypdf.errors import DependencyError, PyPdfError
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    FloatObject,
    NameObject,
    NumberObject,
    PdfObject,
    TextStringObject,
)

# pypdf logs each flaw that it works around, and an agent would take those lines for failures.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)

# It meets an object of the wrong type with whatever Python raises for it.
DAMAGE = (PyPdfError, DependencyError, LookupError, TypeError, AttributeError, AssertionError)


def reader_of(stream: BinaryIO) -> PdfReader:
    stream.seek(0)
    return PdfReader(stream)


def written(writer: PdfWriter) -> io.BytesIO:
    writer.write(stream := io.BytesIO())
    stream.seek(0)
    return stream


def as_object(value: Any) -> Any:
    """A text that begins with a slash is a name, and an object of the file is referred to."""
    if isinstance(value, PdfObject):
        return getattr(value, "indirect_reference", None) or value
    if isinstance(value, dict):
        return DictionaryObject(
            {NameObject(f"/{key.lstrip('/')}"): as_object(one) for key, one in value.items()}
        )
    if isinstance(value, list | tuple):
        return ArrayObject(map(as_object, value))
    if isinstance(value, str):
        return NameObject(value) if value.startswith("/") else TextStringObject(value)
    return NumberObject(value) if isinstance(value, int) else FloatObject(value)


def added(writer: PdfWriter, **entries: Any) -> Any:
    return writer._add_object(as_object(entries))


def added_stream(writer: PdfWriter, data: bytes, **entries: Any) -> Any:
    """Compressed, unless `entries` say that it is so already."""
    stream = DecodedStreamObject()
    stream.set_data(data)
    stream.update(as_object(entries))
    return writer._add_object(stream if "Filter" in entries else stream.flate_encode())
