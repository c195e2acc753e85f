"""Changes a PDF: its pages, its form, what is stamped on it, and its size."""

import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NoReturn

from pypdf import PdfReader, PdfWriter

from artifacts.documents.content.selection import page_numbers, quoted
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.editor import Editor
from artifacts.documents.formats.pdf.appending import append, keep_description
from artifacts.documents.formats.pdf.chosen_pages import chosen_pages, described
from artifacts.documents.formats.pdf.field_tree import fields_of, form_of, inherited
from artifacts.documents.formats.pdf.forms import fill_form, remove_xfa
from artifacts.documents.formats.pdf.objects import DAMAGE, reader_of, written
from artifacts.documents.formats.pdf.pages import page_count
from artifacts.documents.formats.source import Source
from artifacts.documents.package import limits

if TYPE_CHECKING:
    from artifacts.documents.formats.pdf.marks.stamping import Stamping

# Each copy brings its own fonts and pictures.
_MAX_REPEATS = 100


class PdfEditor(Editor):
    def __init__(self, source: Source, report: Report) -> None:
        super().__init__(source, report)
        self._redacted: list[str] = []
        self._most_bytes: int | None = None
        with _damage_reported():
            _open(source.stream, "", report)

    @cached_property
    def _writer(self) -> PdfWriter:
        """It holds the whole file in memory, which a file that is only to be shrunk is spared."""
        return PdfWriter(clone_from=reader_of(self.source.stream))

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
            _report_left_behind(other, self.report)
            remove_xfa(self._writer, self.report)
            if "/XFA" in form_of(other):
                remove_xfa(copy := PdfWriter(clone_from=other), self.report, name)
                other = PdfReader(written(copy))
            append(self._writer, other, None, self.report)
        self.report.done.append(f"Appended {name}; the document now ends at page {len(self._writer.pages)}.")

    def keep_pages(self, pages: str) -> None:
        with _damage_reported():
            remove_xfa(self._writer, self.report)
            reader = PdfReader(whole := written(self._writer))
            total = len(reader.pages)
            indices = [
                number - 1 for part in re.split("[,、，]", pages) for number in page_numbers(part, total)
            ]
            self.report.done.append(f"Kept {len(set(indices))} of {total} pages.")
            _report_left_behind(reader, self.report)
            metadata, self._writer = reader.metadata, PdfWriter()
            keep_description(self._writer, reader)
            if len(set(indices)) < len(indices):
                reader, indices = _with_repeats(whole, indices, self.report)
            append(self._writer, reader, indices, self.report)
            self._writer.add_metadata(metadata or {})

    def flatten(self) -> None:
        from artifacts.documents.formats.pdf.flattening import flatten

        with self._changing_pages() as writer:
            flatten(writer, self.report)

    def rotate(self, degrees: int, pages: str | None) -> None:
        with self._changing_pages() as writer:
            numbers = chosen_pages(pages, len(writer.pages))
            for page in (writer.pages[number - 1] for number in numbers):
                page.rotation += degrees
        self.report.done.append(f"Turned {described(numbers)} clockwise by {degrees}°.")

    def stamp(self, asked: "Stamping") -> None:
        from artifacts.documents.formats.pdf.marks.stamping import stamp

        with self._changing_pages() as writer:
            stamp(writer, asked, self.report)

    def number_pages(self, pattern: str, at: str | None, pages: str | None, first: int) -> None:
        from artifacts.documents.formats.pdf.marks.numbering import number_pages

        with self._changing_pages() as writer:
            number_pages(writer, pattern, at, pages, first, self.report)

    @contextmanager
    def _changing_pages(self) -> Iterator[PdfWriter]:
        with _damage_reported():
            remove_xfa(self._writer, self.report)
            yield self._writer

    def shrink(self, most_bytes: int) -> None:
        """It is done once all has been added that could make the file larger."""
        self._most_bytes = min(most_bytes, self._most_bytes or most_bytes)

    def redact(self, texts: Sequence[str]) -> None:
        """It is done last, so that no other operation can bring the words back."""
        if not texts:
            raise InputError("Give the words to redact.")
        self._redacted += texts

    def save(self, target: Path) -> None:
        if self._most_bytes and "_writer" not in vars(self):
            stream = self.source.stream
        else:
            with _damage_reported():
                # What a fill replaced would otherwise stay in the file, old values and all.
                self._writer.compress_identical_objects(remove_duplicates=False, remove_unreferenced=True)
                self._writer.write(target)
            del self._writer
            stream = io.BytesIO(target.read_bytes())
        target.write_bytes(self._finished(stream, target.stem))

    def _finished(self, stream: BinaryIO, name: str) -> bytes:
        if self._most_bytes:
            from artifacts.documents.formats.pdf.shrinking import shrunk

            return shrunk(stream, self._most_bytes, self.report, partial(self._redacted_in, name))
        return self._redacted_in(name, stream.read(), self.report)

    def _redacted_in(self, name: str, data: bytes, report: Report) -> bytes:
        if not self._redacted:
            return data
        from artifacts.documents.formats.pdf.redaction.redacting import redacted

        self.source.stream.seek(0)
        return redacted(data, self._redacted, report, self.source.stream.read(), name)


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise limits.damaged_pdf() from error


def _open(stream: BinaryIO, name: str, report: Report) -> PdfReader:
    page_count(stream)  # Judges a password or damage as every other command does.
    reader = reader_of(stream)
    # A signature that is not shown may be on no page.
    listed = (one.get_object() for one in inherited(form_of(reader), "/Fields", []))
    fields: list[Any] = [*fields_of(reader).values(), *(one for one in listed if isinstance(one, dict))]
    if any(field.get("/FT") == "/Sig" and field.get("/V") for field in fields):
        report.lost("Its digital signature is no longer valid.", name)
    return reader


def _with_repeats(whole: io.BytesIO, indices: list[int], report: Report) -> tuple[PdfReader, list[int]]:
    """A document with a page of its own for each repeat, and where in it the wanted pages are."""
    times: Counter[int] = Counter()
    copies = []
    for index in indices:
        copies.append((times[index], index))
        times[index] += 1
    if max(times.values()) > _MAX_REPEATS:
        raise InputError(f"A page can be repeated at most {_MAX_REPEATS} times.")
    writer = PdfWriter()
    for _, group in groupby(sorted(copies), key=itemgetter(0)):
        append(writer, PdfReader(whole), [index for _, index in group], report)
    places = {copy: place for place, copy in enumerate(sorted(copies))}
    return PdfReader(written(writer)), [places[copy] for copy in copies]


def _report_left_behind(reader: PdfReader, report: Report) -> None:
    """Pages bring their links, bookmarks and form fields, but not all that belongs to the whole file."""
    if reader.attachments:
        report.lost(f"Attached files are not carried over: {quoted(list(reader.attachments))}.")
