"""`convert`: a document in another format, with a word on what that format cannot hold."""

from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from artifacts.documents.commands.arguments import File, Flag, Format, MoreFiles, Output, TextOrNumber
from artifacts.documents.commands.call import Call
from artifacts.documents.commands.csv_export import write_separated
from artifacts.documents.commands.libreoffice_export import export, require_markup_applies
from artifacts.documents.commands.naming_errors import named
from artifacts.documents.commands.output import AcceptErrors, Written
from artifacts.documents.commands.text_options import DecimalMark, Encoding
from artifacts.documents.commands.true_source import true_source
from artifacts.documents.content.selection import page_numbers
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.documents.formats.reading import can_extract, extract
from artifacts.documents.office import CONVERSIONS, Office
from artifacts.system.file_types import Container, Family, format_of

_READ_INTO = ("pdf", "docx", "xlsx", "csv", "tsv")
_OF_PAGES = {Family.PDF: _READ_INTO, Family.IMAGE: (*_READ_INTO, "jpg", "jpeg", "png")}


@dataclass(kw_only=True)
class Arguments:
    file: Annotated[str, File("An office document, a PDF or a picture")]
    more: Annotated[list[str] | None, MoreFiles("Further photos, scans or PDFs, as its next pages")] = None
    out: Annotated[str, Output("The file to write; its extension is its format")]
    sheet: Annotated[
        str | None, TextOrNumber("The sheet that a CSV is made of, by name or number; default: the first")
    ] = None
    pages: Annotated[str | None, TextOrNumber("Only these pages of a PDF or TIFF, such as 1-3,7")] = None
    markup: Annotated[bool, Flag("Show tracked changes in a PDF, instead of accepting them")] = False
    encoding: Encoding = None
    decimal: DecimalMark = None
    accept_errors: AcceptErrors = False
    format: Format = "text"


def run(arguments: Arguments, call: Call) -> Written:
    """Save a document in another format: a docx as a pdf, one sheet as a csv, a scan or photos as a searchable
    pdf, or a PDF or scan as a docx, and its tables as an xlsx."""
    source, target = call.take(arguments.file), call.draft(arguments.out)
    with named(source):
        held, findings = true_source(source, call, arguments.encoding)
        _require_convertible(held, target)
    is_picture_pdf = format_of(source).family is Family.IMAGE and format_of(target).family is Family.PDF
    is_part = (
        format_of(source).family is format_of(target).family is Family.PDF and arguments.pages is not None
    )
    if arguments.more or is_picture_pdf or is_part:
        from artifacts.documents.commands.gathering import gather

        sources = [source, *map(call.take, arguments.more or ())]
        held = Path(call.enter_context(TemporaryDirectory(prefix="duduclaw-pages-")), f"{source.stem}.pdf")
        findings += gather(sources, arguments.pages, held, call.office)
        arguments = replace(arguments, pages=None)
    with named(source):
        findings += _convert(held, target, arguments, call, is_copy=held != source)
    # A guess is told once, though whoever reads the text again makes it again.
    told = {finding.message: finding for finding in findings if finding.code == "guessed_encoding"}
    findings = [told.get(finding.message, finding) for finding in findings]
    return Written.kept(call, target, findings, arguments.accept_errors, source)


def _convert(source: Path, target: Path, arguments: Arguments, call: Call, *, is_copy: bool) -> list[Finding]:
    given, wanted = format_of(source), format_of(target)
    to_separated = given.family in (Family.SHEET, *_OF_PAGES) and wanted.container is Container.DELIMITED
    if arguments.sheet is not None and not to_separated:
        raise InputError("A sheet is chosen only when a workbook or a PDF becomes a CSV.")
    if arguments.markup:
        require_markup_applies(source, target)
    if wanted.extension in ("md", "txt"):
        return _to_text(source, target, call.office, arguments.pages)
    if given.family in _OF_PAGES:
        return _from_pages(source, target, arguments, call)
    if arguments.pages is not None:
        raise InputError(
            "pages: they are chosen from a PDF or TIFF; `edit --pages` takes them from the result."
        )
    if to_separated:
        return write_separated(source, target, call.office, arguments.sheet)
    if given.container is Container.DELIMITED and wanted.family is Family.SHEET:
        return _to_workbook(source, target, call, arguments.decimal)
    if is_copy and given == wanted and given.container is Container.OOXML:
        # Only its name was wrong, and LibreOffice would lose some of it.
        target.write_bytes(source.read_bytes())
        return []
    if given == wanted and (given.container, given.family) == (Container.OOXML, Family.SHEET):
        return _recalculated(source, target, call)
    return export(source, target, call.office, markup=arguments.markup)


def _from_pages(source: Path, target: Path, arguments: Arguments, call: Call) -> list[Finding]:
    """A PDF or a picture."""
    wanted = format_of(target)
    if wanted.family is Family.IMAGE:
        return _to_picture(source, target, arguments.pages)
    if wanted.family is Family.SHEET:
        from artifacts.documents.commands.pdf_tables import write_tables

        return write_tables(source, target, call, arguments.pages, arguments.sheet, arguments.decimal)
    if wanted.family is Family.DOCUMENT:
        from artifacts.documents.formats.pdf_to_word.conversion import to_word

        return to_word(source, target, arguments.pages)
    from artifacts.documents.formats.pdf.searchable import make_searchable

    return make_searchable(source, target)


def _to_picture(source: Path, target: Path, pages: str | None) -> list[Finding]:
    """For a HEIC or a TIFF that its recipient cannot open."""
    from artifacts.documents.content.rasters import at_page, decoded, on_white, open_picture, picture_pages

    with source.open("rb") as stream:
        number, *others = page_numbers(pages, picture_pages(stream))
        if others:
            raise InputError(f"{target.name} holds one page: choose it with `pages`, or convert to a PDF.")
        with open_picture(stream) as image:
            page = decoded(at_page(image, number)).copy()
    is_png = format_of(target).extension == "png"
    kept = {str(name): value for name, value in page.info.items()}
    (page if is_png else on_white(page)).save(target, "PNG" if is_png else "JPEG", quality=90, **kept)
    return []


def _recalculated(source: Path, target: Path, call: Call) -> list[Finding]:
    from artifacts.documents.operations.editing import edit
    from artifacts.documents.operations.recalculate import Recalculate

    return edit(source, target, [Recalculate()], call.read, call.office).findings


def _to_workbook(source: Path, target: Path, call: Call, decimal: str | None) -> list[Finding]:
    """Cells get their types in one way, whatever the kind of workbook."""
    from artifacts.documents.commands.create import create
    from artifacts.documents.commands.create_settings import Options

    extension, options = format_of(target).extension, Options(source_format="csv", decimal=decimal)
    typed = target if extension == "xlsx" else target.with_suffix(".xlsx")
    findings = create(source.read_bytes(), typed, call.read, call.office, options)
    if typed != target:
        target.write_bytes(call.office.converted(typed.read_bytes(), format_of(typed), extension))
    return findings


def _require_convertible(source: Path, target: Path) -> None:
    given, wanted = format_of(source), format_of(target)
    if given.extension in ("md", "json", "txt"):
        raise InputError(f"{source.name}: use `create` to make a document from text.", "unsupported_type")
    if not can_extract(source.name):
        raise InputError(
            f"{source.name}: only office documents, PDFs and pictures convert.", "unsupported_type"
        )
    if wanted.extension not in (offered := {*(CONVERSIONS | _OF_PAGES).get(given.family, ()), "md", "txt"}):
        advice = (
            "`render` draws its pages as images"
            if wanted.family is Family.IMAGE
            else "for anything else, `extract` its text and `create` a document"
        )
        message = f"{target.name}: a .{given.extension} converts to {', '.join(sorted(offered))}; {advice}."
        raise InputError(message, "unsupported_type")


def _to_text(source: Path, target: Path, office: Office, pages: str | None) -> list[Finding]:
    extraction = extract(source, calculate=True, office=office, pages=pages)
    text = extraction.markdown if format_of(target).extension == "md" else extraction.text
    target.write_text(text + "\n", encoding="utf-8")
    return [Finding("not_kept", warning) for warning in extraction.warnings]
