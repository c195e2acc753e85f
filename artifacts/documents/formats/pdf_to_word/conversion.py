"""Reads a PDF or a picture page by page, writes it for Word, and says what could not be carried over."""

from collections import defaultdict
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import pypdfium2
import pypdfium2.raw as pdfium

from artifacts.documents.content.blocks import Aside
from artifacts.documents.content.selection import Selection, some
from artifacts.documents.findings import Finding
from artifacts.documents.formats.pdf.page_reading import PageReading
from artifacts.documents.formats.pdf.page_readings import page_readings, unlocked
from artifacts.documents.formats.pdf.page_warnings import PICTURE, PageWarnings, attachments
from artifacts.documents.formats.pdf.pages import PDFIUM, open_pdf
from artifacts.documents.formats.pdf_to_word.document import write_document
from artifacts.documents.formats.pdf_to_word.lettering import is_web, storable
from artifacts.documents.formats.pdf_to_word.model import Line, Page
from artifacts.documents.formats.pdf_to_word.pages import DRAWN_ANNOTATIONS, page_of
from artifacts.documents.formats.pdf_to_word.unprinted import TYPED_ANNOTATIONS
from artifacts.system.file_types import Family, format_of

_CARRIED = (*TYPED_ANNOTATIONS, *DRAWN_ANNOTATIONS)
_ADDED = {
    "ocr": " Seals, signatures and pictures in it were carried over only where they stand clear of the text.",
    "doubtful": " They are highlighted.",
}


def to_word(source: Path, target: Path, pages: str | None = None) -> list[Finding]:
    format, found = format_of(source), []
    warnings = PageWarnings()
    lost: dict[str, list[int]] = defaultdict(list)
    with ExitStack() as stack:
        # A copy of our own, since reading changes a page's annotations, and we switch off what it draws.
        document = None if format.family is Family.IMAGE else stack.enter_context(open_pdf(source))
        bookmarks, names, title = {}, [], ""
        if document:
            bookmarks, title = _bookmarks(document), storable(document.get_metadata_value("Title"))
            names = [f'the attached file "{name}"' for name in attachments(document)]
            if document.get_formtype() >= pdfium.FORMTYPE_XFA_FULL:
                names.append("the XFA side of the form, which `extract` reads")
            stack.enter_context(unlocked())
        readings = page_readings(
            stack.enter_context(source.open("rb")), format, Selection(pages, with_looks=True)
        )
        for reading in stack.enter_context(closing(readings)):
            with PDFIUM:
                found.append(page := page_of(reading, document))
            _mark_bookmarked(page, bookmarks.get(page.number, []))
            # Pictures are carried over, and `_lost` names the annotations that are not.
            told = {PICTURE, *(one.unread for one in reading.annotations)}
            warnings.add(replace(reading, unread=[name for name in reading.unread if name not in told]))
            for name in dict.fromkeys([*_lost(reading), *page.lost]):
                lost[name].append(page.number)
    names += (f"{name} on page {some(numbers)}" for name, numbers in lost.items())
    findings = [replace(one, message=one.message + _ADDED.get(one.code, "")) for one in warnings]
    findings += [Finding("not_kept", f"Not carried over: {'; '.join(names)}.")] * bool(names)
    return findings + write_document(found, target, title, warnings)


def _lost(reading: PageReading) -> set[str]:
    names = set()
    for one in reading.annotations:
        if one.kind is Aside.LINK:
            names |= (
                {"the targets of links"}
                if one.stored and (reading.is_scan or not is_web(one.stored))
                else set()
            )
        elif reading.is_scan:
            names.add("form values, stamps and comments")
        elif one.kind is not Aside.FORM_FIELD and (one.subtype not in _CARRIED):
            names.add(one.unread or "comments and markup")
    return names


def _bookmarks(document: pypdfium2.PdfDocument) -> dict[int, list[tuple[str, int]]]:
    """Each page's, as their letters and their level."""
    found = defaultdict(list)
    for bookmark in document.get_toc():
        if (target := bookmark.get_dest()) and (index := target.get_index()) is not None:
            found[index + 1].append((_letters(bookmark.get_title()), bookmark.level + 1))
    return found


def _mark_bookmarked(page: Page, bookmarks: list[tuple[str, int]]) -> None:
    lines = [(line, _letters(line.text)) for line in page.items if bookmarks and isinstance(line, Line)]
    for title, level in bookmarks if not any(line.level for line, _ in lines) else ():
        # A long one takes several lines, and a bookmark may leave out the number.
        named = [
            line
            for line, own in lines
            if title
            and not line.level
            and (
                own == title or own.lstrip("0123456789") == title or (len(own) > 20 and title.startswith(own))
            )
        ]
        if named:
            max(named, key=lambda line: (line.look.size, line.look.bold)).level = level


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
