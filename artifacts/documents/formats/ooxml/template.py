"""Admits a company's own docx or pptx as the design of a new document."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from lxml import etree

from artifacts.documents.errors import DocumentError, InputError
from artifacts.documents.files import ReadFile
from artifacts.documents.formats.ooxml.new_package import zipped
from artifacts.documents.package import limits
from artifacts.system.file_types import FORMATS

_TYPES = "[Content_Types].xml"
_MAIN = {"docx": b"wordprocessingml.document.main", "pptx": b"presentationml.presentation.main"}
_AS_TEMPLATE = {"docx": b"wordprocessingml.template.main", "pptx": b"presentationml.template.main"}


@dataclass(frozen=True)
class Template:
    name: str
    data: bytes

    @contextmanager
    def opened(self) -> Iterator[io.BytesIO]:
        """The libraries raise anything at all over a part that is missing or malformed."""
        try:
            yield io.BytesIO(self.data)
        except (KeyError, ValueError, AttributeError, IndexError, TypeError, etree.XMLSyntaxError) as error:
            raise InputError(f"The template {self.name} is damaged.", "unreadable") from error


def read_template(name: str, read: ReadFile, extension: str) -> Template:
    """A .dotx or .potx differs only in the type of its main part, and is relabelled."""
    data = read(name)
    try:
        limits.check(io.BytesIO(data), FORMATS[extension])
    except DocumentError as error:
        raise DocumentError(error.problem, f"The template {name} cannot be used. {error}") from error
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            types = package.read(_TYPES) if _TYPES in package.namelist() else b""
            if _MAIN[extension] in types:
                return Template(name, data)
            if _AS_TEMPLATE[extension] in types:
                parts = {part: package.read(part) for part in package.namelist()}
                parts[_TYPES] = types.replace(_AS_TEMPLATE[extension], _MAIN[extension])
                return Template(name, zipped(parts).getvalue())
    raise InputError(f"The template {name} is not a {extension} file without macros.", "unsupported_type")
