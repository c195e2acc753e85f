"""Merges PDFs, keeps some of their pages, and fills their forms."""

import io
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NoReturn

from pypdf import PdfReader, PdfWriter
from pypdf.errors import DependencyError, PyPdfError

from artifacts.documents.content.selection import page_numbers, quoted
from artifacts.documents.errors import DocumentError, InputError, Problem
from artifacts.documents.findings import Report
from artifacts.documents.formats.editor import Editor
from artifacts.documents.formats.pdf.forms import fill_form
from artifacts.documents.formats.pdf.pages import page_count
from artifacts.documents.formats.source import Source
from artifacts.documents.package import limits

# pypdf logs each flaw that it works around, and an agent would take those lines for failures.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


class PdfEditor(Editor):
    def __init__(self, source: Source, report: Report) -> None:
        super().__init__(source, report)
        with _damage_reported():
            self._writer = PdfWriter(clone_from=_open(source.stream, "", report))

    def passages(self, at: str | None, wanted: object) -> NoReturn:
        raise InputError("A PDF's text cannot be replaced; edit its source and `convert` that.")

    def fill_form(self, values: Mapping[str, str]) -> bool:
        with _damage_reported():
            fill_form(self._writer, values, self.report)
        return True

    def merge(self, name: str, data: bytes) -> None:
        with _damage_reported():
            limits.check(stream := io.BytesIO(data), self.source.format)
            other = _open(stream, name, self.report)
            if shared := sorted({*(self._writer.get_fields() or ())} & {*(other.get_fields() or ())}):
                self.report.lost(
                    f"Form fields of the same name may show one value: {quoted(shared[:8])}.", name
                )
            _append(self._writer, other, None, self.report)
        self.report.done.append(f"Appended {name}; the document now ends at page {len(self._writer.pages)}.")

    def keep_pages(self, pages: str) -> None:
        with _damage_reported():
            self._writer.write(whole := io.BytesIO())
            reader = PdfReader(whole)
            numbers = page_numbers(pages, len(reader.pages))
            self.report.done.append(f"Kept {len(numbers)} of {len(reader.pages)} pages.")
            self._writer = PdfWriter()
            _append(self._writer, reader, [number - 1 for number in numbers], self.report)
            self._writer.add_metadata(reader.metadata or {})

    def save(self, target: Path) -> None:
        with _damage_reported():
            self._writer.write(target)


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    # pypdf meets an object of the wrong type with whatever Python raises for it.
    except (PyPdfError, DependencyError, LookupError, TypeError, AttributeError, AssertionError) as error:
        raise DocumentError(Problem.UNREADABLE, "The PDF is damaged or incomplete.") from error


def _open(stream: BinaryIO, name: str, report: Report) -> PdfReader:
    page_count(stream)  # Judges a password or damage as every other command does.
    reader = PdfReader(stream)
    if reader.is_encrypted:
        report.lost("Its restrictions on printing, copying or changing are not carried over.", name)
    if any(field.get("/FT") == "/Sig" and field.get("/V") for field in (reader.get_fields() or {}).values()):
        report.lost("Its digital signature is no longer valid.", name)
    return reader


def _append(writer: PdfWriter, reader: PdfReader, pages: list[int] | None, report: Report) -> None:
    """Pages bring their links, bookmarks and form fields, but nothing that belongs to the whole file."""
    writer.append(reader, pages=pages)
    if reader.attachments:
        report.lost(f"Attached files are not carried over: {quoted(list(reader.attachments))}.")
    if "/StructTreeRoot" in reader.root_object:
        report.lost("The tags for screen readers are not carried over.")
