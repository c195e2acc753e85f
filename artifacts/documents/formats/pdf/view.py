"""Reads a PDF or a picture file page by page, and warns of what is in the file and could not be read."""

import ctypes
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import cast

import pypdfium2
import pypdfium2.raw as pdfium

from artifacts.documents.content.addresses import addressed, lineage
from artifacts.documents.content.blocks import Aside, Block, Caveat, Item, Note, Section, Unit
from artifacts.documents.content.printing import as_markdown
from artifacts.documents.content.selection import Selection
from artifacts.documents.formats.pdf.page_reading import PageReading
from artifacts.documents.formats.pdf.page_readings import page_readings, pdf_readings
from artifacts.documents.formats.pdf.page_warnings import PageWarnings, attachments
from artifacts.documents.formats.pdf.pages import open_pdf
from artifacts.documents.formats.pdf.stored_file import StoredFile
from artifacts.documents.formats.source import Source

_XFA_FORMS = (pdfium.FORMTYPE_XFA_FULL, pdfium.FORMTYPE_XFA_FOREGROUND)
_ONLY_XFA = "This is an XFA form, whose pages only Adobe Reader can draw. Its questions and layout could not be read; "


def read(source: Source, selection: Selection) -> Iterator[Item]:
    """Not lazy, but bounded by the selection: PDFium's lock is not held while the caller works."""
    with open_pdf(source.stream) as document:
        document.init_forms()
        pages = _Pages(
            pdf_readings(document, StoredFile(source.stream), selection), selection, attachments(document)
        )
        if document.get_formtype() in _XFA_FORMS:
            pages.items = _with_xfa(document, pages.items)
    yield from pages


def read_picture(source: Source, selection: Selection) -> Iterator[Item]:
    yield from _Pages(page_readings(source.stream, source.format, selection), selection)


class _Pages:
    """The blocks of as many pages as the selection has room for, after what must be said of them."""

    def __init__(
        self, readings: Generator[PageReading, None, None], selection: Selection, attached: Iterable[str] = ()
    ) -> None:
        self.items: list[Item] = []
        self._warnings = PageWarnings(attached)
        size = 0
        with closing(readings):
            for page in readings:
                self.items += [Section(Unit.PAGE, page.number, page.total, ocr=page.is_ocr), *page.blocks]
                self._warnings.add(page)
                size += _length(page, selection.start)
                if size > selection.max_chars:
                    break

    def __iter__(self) -> Iterator[Item]:
        yield from (Caveat(finding.message) for finding in self._warnings)
        yield from self.items


def _length(page: PageReading, start: str) -> int:
    """No more than it will take. Of the page that a reading goes on from, part was shown before."""
    section = Section(Unit.PAGE, page.number, page.total, ocr=page.is_ocr)
    blocks = cast("list[Block]", list(addressed([section, *page.blocks])))
    resumed = max((index + 1 for index, block in enumerate(blocks) if block.at in lineage(start)), default=0)
    return sum(len(as_markdown(block, False)) for block in blocks[resumed:] if not isinstance(block, Note))


def _xfa_packets(document: pypdfium2.PdfDocument) -> Iterator[bytes]:
    for index in range(pdfium.FPDF_GetXFAPacketCount(document)):
        pdfium.FPDF_GetXFAPacketContent(document, index, None, 0, size := ctypes.c_ulong())
        buffer = ctypes.create_string_buffer(size.value)
        pdfium.FPDF_GetXFAPacketContent(document, index, buffer, size.value, size)
        yield buffer.raw


def _with_xfa(document: pypdfium2.PdfDocument, items: list[Item]) -> list[Item]:
    """Some programs fill in only the XFA side of a form, and some forms have no other."""
    from artifacts.documents.formats.pdf.xfa import FieldData, form_data

    data = form_data(_xfa_packets(document))
    is_field = [isinstance(item, Note) and item.kind is Aside.FORM_FIELD for item in items]
    if any(is_field) or (document.get_formtype() != pdfium.FORMTYPE_XFA_FULL and len(document) > 1):
        values = FieldData(data)
        return [
            replace(item, text=values.value_of(item.label))
            if field and isinstance(item, Note) and not item.text
            else item
            for item, field in zip(items, is_field, strict=True)
        ]
    notes = [Note(Aside.FORM_FIELD, value, name.replace("[0]", "")) for name, value in data.items()]
    found = "the values that were filled in are given by name." if data else "no values were found in it."
    return [Caveat(_ONLY_XFA + found), *items, *notes]
