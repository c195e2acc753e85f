"""Merges PDFs, keeps some of their pages, and fills their forms."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pypdf import PdfReader, PdfWriter
from pypdf.errors import DependencyError, PyPdfError

from artifacts.documents.commands.sources import named
from artifacts.documents.content.selection import page_numbers, quoted
from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.findings import Report
from artifacts.documents.formats.pdf.forms import fill_form
from artifacts.documents.formats.pdf.pages import page_count
from artifacts.documents.operations.changes import Changes
from artifacts.documents.package import limits

# pypdf logs each flaw that it works around, and an agent would take those lines for failures.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def edit_pdf(source: Path, target: Path, changes: Changes, report: Report) -> None:
    with _damage_reported():
        reader = _open(source, report)
        writer = PdfWriter(clone_from=reader)
        names = set(reader.get_fields() or ())
        for path in changes.merge:
            with named(path), _damage_reported():
                other = _open(path, report)
                fields = set(other.get_fields() or ())
                if shared := sorted(names & fields):
                    report.lost(
                        f"Form fields of the same name may show one value: {quoted(shared[:8])}.", path.name
                    )
                names |= fields
                _append(writer, other, None, report)
                report.done.append(
                    f"Appended {path.name}; the document now ends at page {len(writer.pages)}."
                )
        if changes.fill:
            fill_form(writer, changes.fill, report)
        if changes.pages is not None:
            whole = io.BytesIO()
            writer.write(whole)
            numbers = page_numbers(changes.pages, len(writer.pages))
            report.done.append(f"Kept {len(numbers)} of {len(writer.pages)} pages.")
            writer = PdfWriter()
            _append(writer, PdfReader(whole), [number - 1 for number in numbers], report)
            writer.add_metadata(reader.metadata or {})
        writer.write(target)


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    # pypdf meets an object of the wrong type with whatever Python raises for it.
    except (PyPdfError, DependencyError, LookupError, TypeError, AttributeError, AssertionError) as error:
        raise DocumentError(Problem.UNREADABLE, "The PDF is damaged or incomplete.") from error


def _open(path: Path, report: Report) -> PdfReader:
    limits.check(path)
    page_count(path)  # Judges a password or damage as every other command does.
    reader = PdfReader(path)
    if reader.is_encrypted:
        report.lost("Its restrictions on printing, copying or changing are not carried over.", path.name)
    if any(field.get("/FT") == "/Sig" and field.get("/V") for field in (reader.get_fields() or {}).values()):
        report.lost("Its digital signature is no longer valid.", path.name)
    return reader


def _append(writer: PdfWriter, reader: PdfReader, pages: list[int] | None, report: Report) -> None:
    """Pages bring their links, bookmarks and form fields, but nothing that belongs to the whole file."""
    writer.append(reader, pages=pages)
    if reader.attachments:
        report.lost(f"Attached files are not carried over: {quoted(list(reader.attachments))}.")
    if "/StructTreeRoot" in reader.root_object:
        report.lost("The tags for screen readers are not carried over.")
