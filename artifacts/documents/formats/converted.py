"""What needs LibreOffice: doc, xls, ppt and rtf, and the pages of a text document, which has none stored."""

import io
from collections.abc import Iterable, Iterator

from artifacts.documents.content.blocks import Caveat, Item
from artifacts.documents.content.selection import Selection
from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.formats.registry import open_source
from artifacts.documents.formats.source import Source
from artifacts.documents.package.opening import SUCCESSORS
from artifacts.system.file_types import FORMATS, Family


def read(source: Source, selection: Selection) -> Iterable[Item]:
    try:
        return _read_as(SUCCESSORS[source.family], source, selection)
    except DocumentError as error:
        if error.problem is not Problem.LIBREOFFICE_MISSING or source.family is not Family.SHEET:
            raise
    from artifacts.documents.formats import unformatted_xls

    return unformatted_xls.read(source.stream, selection)


def read_pages(source: Source, selection: Selection) -> Iterator[Item]:
    yield Caveat("These are the pages as LibreOffice lays them out; Word may break them elsewhere.")
    yield from _read_as("pdf", source, selection)


def _read_as(extension: str, source: Source, selection: Selection) -> Iterable[Item]:
    source.stream.seek(0)
    data = source.office.converted(source.stream.read(), source.format, extension)
    backend, converted = open_source(io.BytesIO(data), FORMATS[extension], source.office)
    return backend.read(converted, selection)
