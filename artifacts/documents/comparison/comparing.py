"""Compares two files of one kind. Each kind's code is imported only when it is used."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from artifacts.documents.comparison.attached import Attached, file_changes
from artifacts.documents.comparison.changes import Change, Comparison, with_renumbering_joined
from artifacts.documents.comparison.parts import Reading
from artifacts.documents.comparison.texts import edited, text_changes
from artifacts.documents.content.addresses import addressed
from artifacts.documents.content.blocks import Unit
from artifacts.documents.content.selection import Selection
from artifacts.documents.errors import DocumentError, InputError, Problem
from artifacts.documents.formats.pdf.scans.allowance import TooManyPages
from artifacts.documents.formats.registry import READ_EXTENSIONS, backend_of, open_source
from artifacts.documents.office import Office
from artifacts.documents.package.opening import SUCCESSORS, damage_reported
from artifacts.system.file_types import FORMATS, Container, Family, Format, format_of

_OCR = "A difference may be a mistake of OCR, and a small one may be missed: look at the pages with `render`."


class Version:
    """One of the two files. An old format or an ods is compared as LibreOffice saves it for Office."""

    def __init__(self, name: str, data: bytes, office: Office) -> None:
        self.name, self.data = name, data
        with self.named():
            self._open(format_of(name), office)

    def _open(self, format: Format, office: Office) -> None:
        if backend_of(format) is None:
            message = f"Only {', '.join(READ_EXTENSIONS)} files are compared."
            raise DocumentError(Problem.UNSUPPORTED_TYPE, message)
        backend, source = open_source(io.BytesIO(self.data), format, office)
        self.caveats = list(source.remarks)
        if backend.view in ("converted.read", "odf.sheets.read"):
            successor = SUCCESSORS[source.family]
            source.stream.seek(0)
            converted = office.converted(source.stream.read(), source.format, successor)
            backend, source = open_source(io.BytesIO(converted), FORMATS[successor], office)
        self.package = Attached(source.stream) if backend.editor and source.opened else None
        self.backend, self.source = backend, source._replace(opened=self.package or source.opened)

    @property
    def kind(self) -> "_Kind":
        if self.source.format.container is Container.DELIMITED:
            return _TABLE
        if self.backend.unit:
            return {Unit.PAGE: _PDF, Unit.SLIDE: _DECK, Unit.SHEET: _WORKBOOK}[self.backend.unit]
        return _DOCUMENT if self.source.family is Family.DOCUMENT and self.source.opened else _PLAIN

    def reading(self, *, ocr: bool = True) -> Reading:
        with self.named():
            items = self.backend.read(self.source, Selection(max_chars=sys.maxsize, ocr=ocr))
            reading = Reading(addressed(items), self.package)
        self.caveats += reading.caveats
        return reading

    @contextmanager
    def named(self) -> Iterator[None]:
        try:
            with damage_reported():
                yield
        except TooManyPages as error:
            advice = "compare parts of the two files, which `edit` makes with `pages`"
            raise InputError(
                f"{self.name}: {str(error).partition(':')[0]}: {advice}.", error.problem
            ) from error
        except DocumentError as error:
            raise InputError(f"{self.name}: {error}", error.problem) from error


class _Kind(NamedTuple):
    name: str
    changes: Callable[[Version, Version], Iterable[Change]]
    compared: str
    not_compared: str


def compare(old: Version, new: Version) -> Comparison:
    """Raises `InputError` for files of different kinds, and for one that cannot be read."""
    kind = old.kind
    if new.kind != kind:
        advice = " Convert the other to PDF first." if _PDF in (kind, new.kind) else ""
        raise InputError(
            f"{old.name} is {kind.name} and {new.name} is {new.kind.name}; only two of a kind are compared.{advice}",
            Problem.UNSUPPORTED_TYPE,
        )
    changes = list(kind.changes(old, new))
    if old.data == new.data:
        return Comparison([], "every byte", "", [], identical=True)
    not_compared = kind.not_compared
    if old.package and new.package:
        with new.named():
            changes += file_changes(old.package, new.package)
    elif kind in (_DOCUMENT, _DECK):
        not_compared = f"pictures, {not_compared}"
        changes = [change for change in changes if change.what != "picture" or change.old or change.new]
    compared = kind.compared + ", pictures" * (kind is _PDF or bool(old.package and new.package))
    return Comparison(with_renumbering_joined(changes), compared, not_compared, _warnings(old, new))


def _warnings(old: Version, new: Version) -> list[str]:
    """What could not be read may differ."""
    both = set(old.caveats) & set(new.caveats)
    said = (
        f"{'Both files' if caveat in both else side}: {caveat}"
        for side, version in (("Old file", old), ("New file", new))
        for caveat in version.caveats
    )
    return list(dict.fromkeys(said))


def _texts(old: Version, new: Version) -> Iterable[Change]:
    return text_changes(old.reading().parts, new.reading().parts)


def _tables(old: Version, new: Version) -> Iterable[Change]:
    """Each file is one table, however little the two share."""
    ones, others = old.reading().parts, new.reading().parts
    if not (ones and others and ones[-1].grid and others[-1].grid):
        return text_changes(ones, others)
    return [*text_changes(ones[:-1], others[:-1]), *edited(ones[-1], others[-1])]


def _decks(old: Version, new: Version) -> Iterable[Change]:
    from artifacts.documents.comparison.decks import deck_changes

    return deck_changes(old.reading(), new.reading(), (old.package, new.package))


def _workbooks(old: Version, new: Version) -> Iterable[Change]:
    from artifacts.documents.comparison.workbooks import Book, workbook_changes

    books = []
    for version in (old, new):
        assert version.package
        with version.named():
            books.append(Book(version.package))
        version.caveats += books[-1].caveats
    return workbook_changes(*books)


def _pdfs(old: Version, new: Version) -> Iterable[Change]:
    from artifacts.documents.comparison.page_text import page_texts
    from artifacts.documents.comparison.pages import page_changes, pictures

    # Equal files are read only to see that they open.
    readings = old.reading(ocr=old.data != new.data), new.reading(ocr=old.data != new.data)
    if is_ocr := any(page.section and page.section.ocr for one in readings for page in one.divisions):
        for version in (old, new):
            version.caveats.insert(0, _OCR)
    return page_changes(*page_texts(*readings, (pictures(old.source), pictures(new.source)), is_ocr=is_ocr))


_DOCUMENT = _Kind(
    "a text document",
    _texts,
    "text, tables, heading and list levels, headers, footers, notes, text boxes, comments, links, chart data",
    "other formatting, empty paragraphs and rows, page layout, shapes, hidden text",
)
_DECK = _Kind(
    "a deck",
    _decks,
    "slides and their order, text, tables, speaker notes, comments, links, chart data",
    "formatting, places and sizes, shapes without text, kinds of chart, animation",
)
_WORKBOOK = _Kind(
    "a workbook",
    _workbooks,
    "all sheets, stored values, formulas, number formats, defined names, comments, links, text boxes, chart data",
    "other formatting, merges, which rows and columns are hidden, validation, conditional formats",
)
_PDF = _Kind(
    "a PDF or a picture",
    _pdfs,
    "text, running headers and footers, comments, links, form fields",
    "formatting, where lines and pages break, page numbers, drawings, the words in small pictures",
)
_TABLE = _Kind(
    "a CSV or TSV file", _tables, "rows and cells", "empty rows, quoting, spaces around values, encoding"
)
_PLAIN = _Kind("plain text", _texts, "text", "empty lines, line endings, encoding")
