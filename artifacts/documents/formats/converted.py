"""What needs LibreOffice: doc, xls, ppt and rtf, and the pages of a text document, which has none stored."""

import io
import re
from collections.abc import Iterable, Iterator

from artifacts.documents.content.blocks import Caveat, Item
from artifacts.documents.content.selection import Selection
from artifacts.documents.content.unseen import TRACKED_CHANGES
from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.formats.registry import open_source
from artifacts.documents.formats.source import Source
from artifacts.documents.package.opening import SUCCESSORS
from artifacts.system.file_types import FORMATS, Family

# In an xls, the record of an option button, a list or a drop-down. The arrow of a filter is one too, but is flagged.
_CHOICE = re.compile(rb"\x5d\x00..\x15\x00\x12\x00[\x0c\x12\x14]\x00...[\x00\x20\x40\x60]", re.DOTALL)


def read(source: Source, selection: Selection) -> Iterator[Item]:
    source.stream.seek(0)
    data, successor = source.stream.read(), SUCCESSORS[source.family]
    if source.family is Family.SHEET and _CHOICE.search(data):
        yield Caveat("What is chosen in the workbook's option buttons, lists and drop-downs is not read.")
    try:
        converted = source.office.converted(data, source.format, successor)
    except DocumentError as error:
        if error.problem is not Problem.LIBREOFFICE_MISSING or source.family is not Family.SHEET:
            raise
        from artifacts.documents.formats import unformatted_xls

        yield from unformatted_xls.read(source.stream, selection)
    else:
        yield from _read_as(successor, converted, source, selection)


def read_pages(source: Source, selection: Selection) -> Iterator[Item]:
    from artifacts.documents.formats.printing import printed

    yield Caveat("These are the pages as LibreOffice lays them out; Word may break them elsewhere.")
    pdf, has_changes = printed(source)
    if has_changes:
        yield Caveat(TRACKED_CHANGES)
    yield from _read_as("pdf", pdf, source, selection._replace(ocr=False))


def _read_as(extension: str, data: bytes, source: Source, selection: Selection) -> Iterable[Item]:
    backend, converted = open_source(io.BytesIO(data), FORMATS[extension], source.office)
    return backend.read(converted, selection)
