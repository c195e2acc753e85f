"""The text of a document as a person would read it, for the `extract` command and for search."""

import io
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import BinaryIO

from artifacts.documents.content.addresses import (
    Place,
    Start,
    addressed,
    by_words,
    change_address,
    spelled,
    stretch_ends,
)
from artifacts.documents.content.blocks import Caveat, Item, Table, Unit
from artifacts.documents.content.cell_references import area_of
from artifacts.documents.content.excerpts import from_start, within
from artifacts.documents.content.extraction import Extraction, collect
from artifacts.documents.content.selection import MAX_CHARS, Selection
from artifacts.documents.errors import DocumentError, Problem, SelectionError
from artifacts.documents.formats.registry import READ_EXTENSIONS, backend_of, open_source
from artifacts.documents.formats.source import Source
from artifacts.documents.office import Office
from artifacts.documents.package.opening import container_of, damage_reported
from artifacts.system.file_types import FORMATS, Container, Family, Format, format_of

_TRACKING = (Container.OOXML, Container.ODF, Container.OLE, Container.RTF)


def can_extract(name: str) -> bool:
    return backend_of(format_of(name)) is not None


def extract(
    source: Path | BinaryIO,
    name: str | None = None,
    *,
    office: Office,
    max_chars: int = MAX_CHARS,
    pages: str | None = None,
    sheet: str | None = None,
    hidden_sheets: bool = False,
    calculate: bool = False,
    at: str | None = None,
    start: str | None = None,
    outline: bool = False,
    addresses: bool = False,
    changes: bool = False,
    encoding: str | None = None,
    ocr: bool = True,
) -> Extraction:
    """Read `source`, which is left open. `name` gives its format, and defaults to the path's.

    Raises `DocumentError`, and `SelectionError` for a part that the document does not have.
    Old formats are converted by `office`.
    With `calculate`, so is a workbook that stores no values for its formulas.
    Without `ocr`, only the text that is stored is read, and scanned pages are named in a warning.
    """
    name = name or (source.name if isinstance(source, Path) else "")
    if not can_extract(name):
        raise DocumentError(
            Problem.UNSUPPORTED_TYPE, f"Text is read from {', '.join(READ_EXTENSIONS)} files only."
        )
    max_chars = min(max_chars, MAX_CHARS)
    resume = None if start is None else Start.parse(start)
    change = None if at is None else change_address(at)
    changes = changes or change is not None
    selection = Selection(
        pages, sheet, max_chars, hidden_sheets, calculate, encoding=encoding, changes=changes, ocr=ocr
    )
    if sheet is not None and at is not None and area_of(at.strip()):
        at = f"{sheet}!{at}"
    asked = [address for address in (at, resume and resume.at) if address is not None]
    with ExitStack() as stack, damage_reported():
        stream = stack.enter_context(source.open("rb")) if isinstance(source, Path) else source

        def read(selection: Selection) -> Iterator[Item]:
            return stack.enter_context(closing(_read(stream, format_of(name), selection, office)))

        items: Iterable[Item]
        if is_by_words := change is not None or any(map(by_words, asked)) or bool(stretch_ends(at or "")):
            from artifacts.documents.content.change_markup import MarkedLookup
            from artifacts.documents.content.lookup import Lookup

            items = list(_whole(read(selection._replace(max_chars=MAX_CHARS))))
            lookup = MarkedLookup(items) if changes else Lookup(items)
            place = None if at is None else lookup.locate(at)
            resume = resume and resume._replace(at=lookup.start_of(resume.at))
        else:
            place = None if at is None else Place(spelled(at))
            resume = resume and resume._replace(at=spelled(resume.at))
            selection = selection._replace(at=place.first if place else "")
            if outline:
                items = _whole(read(selection._replace(max_chars=MAX_CHARS)))
            else:
                items = read(selection._replace(start=resume.at if resume else ""))
        items = within(items, place, is_typed=not is_by_words) if place else items
        if outline:
            from artifacts.documents.content.outline import entries

            items = entries(items)
        items = from_start(items, resume) if resume else items
        return collect(items, max_chars, addresses=addresses or outline, start=resume)


def _read(
    stream: BinaryIO, format: Format, selection: Selection, office: Office
) -> Generator[Item, None, None]:
    backend, source = open_source(stream, format, office, encoding=selection.encoding)
    if source.remarks:
        # The encoding was that of the file as it came, not of the one that stands in for it.
        selection = selection._replace(encoding=None)
    yield from map(Caveat, source.remarks)
    has_sheets = backend.unit is Unit.SHEET
    has_pages = backend.unit in (Unit.PAGE, Unit.SLIDE) or source.family is Family.DOCUMENT
    if selection.pages is not None and not has_pages:
        raise SelectionError("This file has no pages" + ("; choose a sheet instead." if has_sheets else "."))
    if selection.sheet is not None and not has_sheets:
        raise SelectionError("This file has no sheets" + ("; choose pages instead." if has_pages else "."))
    if selection.changes:
        yield from addressed(_with_changes(source, selection))
    elif selection.pages is not None and backend.unit is None:
        from artifacts.documents.formats.converted import read_pages

        yield from addressed(read_pages(source, selection))
    else:
        yield from addressed(backend.read(source, selection))


def _with_changes(source: Source, selection: Selection) -> Iterator[Item]:
    if source.family is not Family.DOCUMENT or source.format.container not in _TRACKING:
        raise SelectionError(
            "Only a docx, odt, doc or rtf has tracked changes: leave out `changes`, or `compare` two versions.",
            "bad_input",
        )
    if selection.pages is not None:
        raise SelectionError("Tracked changes are not shown by page: choose a part with `at`.", "bad_input")
    from artifacts.documents.formats.word import marked_view

    if source.opened is None or container_of(source.opened) is not Container.OOXML:
        yield Caveat(
            "This is the file as a docx, addresses too; to accept or reject changes, `convert` it to one."
        )
        source.stream.seek(0)
        converted = source.office.converted(source.stream.read(), source.format, "docx")
        _, source = open_source(io.BytesIO(converted), FORMATS["docx"], source.office)
    yield from marked_view.read(source)


def _whole(items: Iterable[Item]) -> Iterator[Item]:
    """A view stops in a table that is sure to be cut. Whoever searches or measures all of it must know."""
    for item in items:
        if isinstance(item, Table) and sum(len(cell) + 3 for row in item.rows for cell in row) > MAX_CHARS:
            yield Caveat(f"{item.at} is so long that only its first {len(item.rows):,} rows were looked at.")
        yield item
