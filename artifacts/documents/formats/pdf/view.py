"""Reads a PDF page by page: its text, comments and filled fields, and which pages are only pictures."""

import ctypes
from collections.abc import Callable, Iterator

import pypdfium2
import pypdfium2.raw as pdfium

from artifacts.documents.content.blocks import Aside, Caveat, Item, Note, Section, Unit, flatten
from artifacts.documents.content.selection import Selection, some
from artifacts.documents.formats.pdf.pages import open_pdf
from artifacts.documents.formats.pdf.paragraphs import page_blocks
from artifacts.documents.formats.source import Source

# A scan may still carry a stamp or a page number as real text.
_STAMP_CHARACTERS = 40
_PICTURES = [pdfium.FPDF_PAGEOBJ_IMAGE]
_SILENT_ANNOTATIONS = (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP)


def read(source: Source, selection: Selection) -> Iterator[Item]:
    """Not lazy, but bounded by the selection: PDFium's lock is not held while the caller works."""
    items: list[Item] = []
    scanned, garbled = [], []
    size = 0
    with open_pdf(source.stream) as document:
        if document.get_formtype() == pdfium.FORMTYPE_ACRO_FORM:
            document.init_forms()
        for number in selection.numbers(len(document), Unit.PAGE):
            items.append(Section(Unit.PAGE, number, len(document)))
            page = document[number - 1]
            blocks = list(page_blocks(page))
            text = flatten(blocks)
            if len(text) < _STAMP_CHARACTERS and _is_picture(page, has_text=bool(text)):
                scanned.append(number)
            if "\ufffd" in text:
                garbled.append(number)
            items += [*blocks, *dict.fromkeys(_annotations(document, page))]
            page.close()
            # Part of the page that a reading goes on from was shown before.
            size += 0 if selection.start.startswith(f"{Unit.PAGE}{number}.") else len(text)
            if size > selection.max_chars:
                break
    if scanned:
        yield Caveat(f"No text can be read from page {some(scanned, 40)}: it is a scan or a picture.")
    if garbled:
        yield Caveat(f"The PDF does not say what some characters are on page {some(garbled)}.")
    yield from items


def _is_picture(page: pypdfium2.PdfPage, *, has_text: bool) -> bool:
    if not has_text:
        return bool(pdfium.FPDFPage_CountObjects(page) > 1 or any(page.get_objects(_PICTURES)))
    width, height = page.get_size()
    bounds = (picture.get_bounds() for picture in page.get_objects(_PICTURES))
    return bool(
        sum((right - left) * (top - bottom) for left, bottom, right, top in bounds) > width * height / 2
    )


def _annotations(document: pypdfium2.PdfDocument, page: pypdfium2.PdfPage) -> Iterator[Note]:
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        subtype = pdfium.FPDFAnnot_GetSubtype(annotation)
        note = None
        if subtype == pdfium.FPDF_ANNOT_WIDGET and document.formenv:
            name = _string(pdfium.FPDFAnnot_GetFormFieldName, document.formenv, annotation)
            text = _string(pdfium.FPDFAnnot_GetFormFieldValue, document.formenv, annotation)
            note = Note(Aside.FORM_FIELD, text, name)
        elif subtype not in _SILENT_ANNOTATIONS:
            text = _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents")
            author = _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"T")
            note = Note(Aside.COMMENT, text, author) if text else None
        pdfium.FPDFPage_CloseAnnot(annotation)
        if note:
            yield note


def _string(getter: Callable[..., int], *arguments: object) -> str:
    """PDFium is asked twice for a string: for its size, then for its UTF-16."""
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(ctypes.c_ushort)), size)
    return "\n".join(buffer.raw.decode("utf-16-le", "replace").rstrip("\0").strip().splitlines())
