"""The text of a document as a person would read it, for the skills' `extract` and for search.

An agent waits for this in a new process each time, so a format's reader is imported only for that format.
"""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import BinaryIO

from artifacts.documents.content.blocks import Caveat, Item
from artifacts.documents.content.extraction import Extraction, collect
from artifacts.documents.content.selection import MAX_CHARS, Selection
from artifacts.documents.errors import DocumentError, Problem, SelectionError
from artifacts.documents.office import Office
from artifacts.system.file_types import FORMATS, Container, Family, Format, format_of

__all__ = ["Extraction", "can_extract", "extract"]

_PLAIN = ("txt", "md", "json")


def can_extract(name: str) -> bool:
    format = format_of(name)
    return format.is_office or format.family is Family.PDF or format.extension in _PLAIN


def extract(
    source: Path | BinaryIO,
    name: str | None = None,
    *,
    max_chars: int = MAX_CHARS,
    pages: str | None = None,
    sheet: str | None = None,
    hidden_sheets: bool = False,
    calculate: bool = False,
    office: Office,
) -> Extraction:
    """Read `source`, which is left open. `name` gives its format, and defaults to the path's.

    Raises `DocumentError`, and `SelectionError` for `pages` or a `sheet` that the document does not have.
    Old formats are converted by `office`.
    With `calculate`, so is a workbook that stores no values for its formulas.
    """
    from artifacts.documents.package.kinds import damage_reported

    name = name or (source.name if isinstance(source, Path) else "")
    if not can_extract(name):
        raise DocumentError(
            Problem.UNSUPPORTED_TYPE,
            "Text is read from docx, xlsx, pptx, pdf, csv, doc, xls, ppt, odt, ods, odp and rtf files only.",
        )
    selection = Selection(pages, sheet, min(max_chars, MAX_CHARS), hidden_sheets, calculate)
    with ExitStack() as stack, damage_reported():
        stream = stack.enter_context(source.open("rb")) if isinstance(source, Path) else source
        items = stack.enter_context(closing(_read(stream, format_of(name), selection, office)))
        return collect(items, selection.max_chars)


def _read(
    stream: BinaryIO, format: Format, selection: Selection, office: Office
) -> Generator[Item, None, None]:
    from artifacts.documents.package import limits

    limits.check(stream, format)
    if format.family is Family.PDF:
        from artifacts.documents.formats.pdf import view as pdf

        _require_fit(selection, has_pages=True, has_sheets=False)
        yield from pdf.read(stream, selection)
    elif format.container is Container.DELIMITED or format.extension in _PLAIN:
        from artifacts.documents.formats.text import view as text

        _require_fit(selection, has_pages=False, has_sheets=False)
        data = stream.read()
        yield from text.read(data, selection) if format.is_office else text.read_plain(data)
    else:
        yield from _read_office(stream, format, selection, office)


def _read_office(stream: BinaryIO, format: Format, selection: Selection, office: Office) -> Iterator[Item]:
    from artifacts.documents.package.kinds import open_package

    opened = open_package(stream)
    family = opened.family if opened else format.family
    _require_fit(selection, has_pages=family is not Family.SHEET, has_sheets=family is Family.SHEET)
    if opened is None or (family is Family.DOCUMENT and selection.pages is not None):
        yield from _read_converted(stream, format, family, selection, office)
    elif opened.container is Container.ODF:
        from artifacts.documents.formats.odf import sheets, text
        from artifacts.documents.formats.odf import slides as opendocument_slides

        if family is Family.DOCUMENT:
            yield from text.read_text(opened.package)
        else:
            read = sheets.read if family is Family.SHEET else opendocument_slides.read
            yield from read(opened.package, selection)
    elif family is Family.DOCUMENT:
        from artifacts.documents.formats.word import view as word

        yield from word.read(opened.package)
    elif family is Family.SHEET:
        from artifacts.documents.formats.sheets import view as sheets
        from artifacts.documents.formats.sheets.calculator import Calculator

        yield from sheets.read(opened.package, selection, Calculator(stream, format, office))
    else:
        from artifacts.documents.formats.slides import view as slides

        yield from slides.read(opened.package, selection)


def _read_converted(
    stream: BinaryIO, format: Format, family: Family, selection: Selection, office: Office
) -> Iterator[Item]:
    from artifacts.documents.formats import legacy
    from artifacts.documents.package.kinds import SUCCESSORS

    extension = SUCCESSORS[family]
    if family is Family.DOCUMENT and selection.pages is not None:
        extension = "pdf"
        yield Caveat("These are the pages as LibreOffice lays them out; Word may break them elsewhere.")
    try:
        result = legacy.converted(stream, format, extension, office)
    except DocumentError as error:
        if error.problem is not Problem.LIBREOFFICE_MISSING or family is not Family.SHEET:
            raise
        yield from legacy.read_unformatted(stream, selection)
    else:
        yield from _read(result, FORMATS[extension], selection, office)


def _require_fit(selection: Selection, *, has_pages: bool, has_sheets: bool) -> None:
    if selection.pages is not None and not has_pages:
        raise SelectionError("This file has no pages" + ("; choose a sheet instead." if has_sheets else "."))
    if selection.sheet is not None and not has_sheets:
        raise SelectionError("This file has no sheets" + ("; choose pages instead." if has_pages else "."))
