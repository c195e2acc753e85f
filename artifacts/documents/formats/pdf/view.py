"""Reads a PDF or a picture file page by page, and warns of what is in the file and could not be read."""

import ctypes
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from typing import cast

import pypdfium2
import pypdfium2.raw as pdfium

from artifacts.documents.content.addresses import addressed, lineage
from artifacts.documents.content.blocks import Aside, Block, Caveat, Item, Note, Section, Unit
from artifacts.documents.content.printing import as_markdown
from artifacts.documents.content.selection import Selection, some
from artifacts.documents.formats.ocr.limits import MAX_PAGES
from artifacts.documents.formats.pdf.page_reading import Doubt, PageReading
from artifacts.documents.formats.pdf.page_readings import page_readings, pdf_readings
from artifacts.documents.formats.pdf.pages import open_pdf
from artifacts.documents.formats.pdf.scans.doubtful import warnings_of
from artifacts.documents.formats.pdf.stored_file import StoredFile
from artifacts.documents.formats.pdf.strings import file_name
from artifacts.documents.formats.source import Source

_XFA_FORMS = (pdfium.FORMTYPE_XFA_FULL, pdfium.FORMTYPE_XFA_FOREGROUND)
_ONLY_XFA = "This is an XFA form, whose pages only Adobe Reader can draw. Its questions and layout could not be read; "


def read(source: Source, selection: Selection) -> Iterator[Item]:
    """Not lazy, but bounded by the selection: PDFium's lock is not held while the caller works."""
    with open_pdf(source.stream) as document:
        document.init_forms()
        pages = _Pages(pdf_readings(document, StoredFile(source.stream), selection), selection)
        pages.unread |= dict.fromkeys(f'the attached file "{name}"' for name in attachments(document))
        if document.get_formtype() in _XFA_FORMS:
            pages.items = _with_xfa(document, pages.items)
    yield from pages


def read_picture(source: Source, selection: Selection) -> Iterator[Item]:
    yield from _Pages(page_readings(source.stream, source.format, selection), selection)


class _Pages:
    """The blocks of as many pages as the selection has room for, after what must be said of them."""

    def __init__(self, readings: Generator[PageReading, None, None], selection: Selection) -> None:
        self.items: list[Item] = []
        self.unread: dict[str, None] = {}
        self._doubts: dict[Doubt, list[int]] = {doubt: [] for doubt in Doubt}
        self._doubtful: list[str] = []
        size = 0
        with closing(readings):
            for page in readings:
                self._add(page)
                size += _length(page, selection.start)
                if size > selection.max_chars:
                    break

    def _add(self, page: PageReading) -> None:
        self.items += [Section(Unit.PAGE, page.number, page.total, ocr=page.is_ocr), *page.blocks]
        for doubt in page.doubts:
            self._doubts[doubt].append(page.number)
        self.unread |= dict.fromkeys(f"{name} on page {page.number}" for name in page.unread)
        self._doubtful += warnings_of(page.doubtful, page.number)

    def __iter__(self) -> Iterator[Item]:
        for doubt, pages in self._doubts.items():
            if pages:
                yield Caveat(doubt.value.format(some(pages, MAX_PAGES if doubt is Doubt.OCR else 40)))
        yield from map(Caveat, self._doubtful)
        if self.unread:
            yield Caveat(f"Not read: {some(list(self.unread), 20)}.")
        yield from self.items


def _length(page: PageReading, start: str) -> int:
    """No more than it will take. Of the page that a reading goes on from, part was shown before."""
    section = Section(Unit.PAGE, page.number, page.total, ocr=page.is_ocr)
    blocks = cast("list[Block]", list(addressed([section, *page.blocks])))
    resumed = max((index + 1 for index, block in enumerate(blocks) if block.at in lineage(start)), default=0)
    return sum(len(as_markdown(block, False)) for block in blocks[resumed:] if not isinstance(block, Note))


def attachments(document: pypdfium2.PdfDocument) -> Iterator[str]:
    """A portfolio is a cover page and these."""
    for index in range(document.count_attachments()):
        if attachment := pdfium.FPDFDoc_GetAttachment(document, index):
            yield file_name(attachment)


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
