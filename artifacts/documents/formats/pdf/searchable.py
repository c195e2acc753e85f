"""Makes the scanned pages of a PDF searchable. Their pictures stay as they are, byte for byte."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pikepdf

from artifacts.documents.content.selection import Selection, some
from artifacts.documents.findings import Finding
from artifacts.documents.formats.ocr.limits import MAX_PAGES, require_within_limit
from artifacts.documents.formats.pdf.page_reading import Doubt, PageReading
from artifacts.documents.formats.pdf.page_readings import needs_ocr, page_readings
from artifacts.documents.formats.pdf.page_warnings import PageWarnings
from artifacts.documents.formats.pdf.pages import open_pdf
from artifacts.documents.formats.pdf.stored_file import StoredFile
from artifacts.documents.formats.pdf.text_layer import add_text_layer, placed_words
from artifacts.documents.package.limits import damaged_pdf
from artifacts.system.file_types import FORMATS

_IN_PARTS = "convert some at a time with `pages`, and join the results with `edit --merge`"


def make_searchable(source: Path, target: Path) -> list[Finding]:
    with source.open("rb") as stream:
        with open_pdf(stream) as document:
            file = StoredFile(stream)
            numbers = [number for number in range(1, len(document) + 1) if needs_ocr(document, number, file)]
        if not numbers:
            target.write_bytes(source.read_bytes())
            return [
                Finding("no_ocr_needed", "No page needed OCR: whatever text it has is searchable already.")
            ]
        require_within_limit(len(numbers), _IN_PARTS)
        selection = Selection(",".join(map(str, numbers)), with_looks=True)
        try:
            with (
                pikepdf.open(source) as pdf,
                closing(page_readings(stream, FORMATS["pdf"], selection)) as readings,
            ):
                findings = list(_with_text(pdf, readings))
                pdf.save(target)
        except (pikepdf.PdfError, IndexError) as error:
            raise damaged_pdf() from error
    return findings


def _with_text(pdf: pikepdf.Pdf, readings: Iterator[PageReading]) -> Iterator[Finding]:
    read: list[int] = []
    turned: list[int] = []
    warnings = PageWarnings()
    for reading in readings:
        page = pdf.pages[reading.number - 1]
        found = [scan.origin for scan in (reading.scan, *reading.scanned_parts) if scan and scan.origin]
        words = [one for origin in found for one in placed_words(*origin)]
        add_text_layer(pdf, page, words)
        read += [reading.number] * bool(words)
        if reading.is_scan and (turns := found[0][0].turns):
            page.rotate(90 * turns, relative=True)
            turned.append(reading.number)
        # The PDF keeps whatever is hidden in it.
        reading.doubts = reading.doubts - {Doubt.UNSEEN} | (set() if words else {Doubt.NO_TEXT})
        warnings.add(reading)
    if read:
        yield Finding(
            "ocr", f"The hidden text of page {some(read, MAX_PAGES)} is from OCR, and may hold mistakes."
        )
    if turned:
        yield Finding("turned", f"Page {some(turned, MAX_PAGES)} was turned upright.")
    if any(
        field.get("/FT") == "/Sig" and "/V" in field for field in (one.obj for one in pdf.acroform.fields)
    ):
        yield Finding("not_kept", "Its digital signature is no longer valid.")
    yield from (finding for finding in warnings if finding.code != "ocr")
