"""`duduclaw-office convert`: a document in another format, with a word on what that format cannot hold."""

import argparse
from pathlib import Path

from artifacts.documents.commands.csv_export import write_separated
from artifacts.documents.commands.output import announce, refuse_overwrite, undeliverable, writing
from artifacts.documents.commands.sources import named, readable
from artifacts.documents.errors import InputError
from artifacts.documents.files import local_files
from artifacts.documents.findings import Finding
from artifacts.documents.formats.reading import can_extract, extract
from artifacts.documents.formats.text.delimited import read_table
from artifacts.documents.office import CONVERSIONS, Office
from artifacts.system.file_types import Container, Family, format_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument(
        "--out", "-o", type=Path, metavar="FILE", required=True, help="its extension chooses the format"
    )
    parser.add_argument("--sheet", help="the sheet that a CSV is made of; default: the first")


def run(arguments: argparse.Namespace) -> int:
    announce(arguments.out, convert(arguments.file, arguments.out, arguments.office, arguments.sheet))
    return 0


def convert(source: Path, target: Path, office: Office, sheet: str | None = None) -> list[Finding]:
    """Write `target`, whole or not at all. Raises one of `errors.EXPECTED`."""
    given, wanted = format_of(source), format_of(target)
    to_separated = given.family is Family.SHEET and wanted.container is Container.DELIMITED
    with named(source):
        readable(source)
        refuse_overwrite(target, [source])
        if sheet is not None and not to_separated:
            raise InputError("A sheet is chosen only when a workbook becomes a CSV.")
        if given.extension in ("md", "json", "txt"):
            raise InputError(f"{source.name}: use `create` to make a document from text.", "unsupported_type")
        if not can_extract(source.name):
            raise InputError(f"{source.name}: only office documents and PDFs convert.", "unsupported_type")
        if wanted.extension not in (offered := {*CONVERSIONS.get(given.family, ()), "md", "txt"}):
            advice = (
                "`render` draws its pages as images"
                if wanted.family is Family.IMAGE
                else "for anything else, `extract` its text and `create` a document"
            )
            message = (
                f"{target.name}: a .{given.extension} converts to {', '.join(sorted(offered))}; {advice}."
            )
            raise InputError(message, "unsupported_type")
        if given.container is Container.DELIMITED and wanted.extension == "xlsx":
            from artifacts.documents.commands.create import Options, create

            return create(
                source.read_bytes(), target, local_files(source.parent), office, Options(source_format="csv")
            )
        with writing(target) as temporary:
            if wanted.extension in ("md", "txt"):
                findings = _to_text(source, temporary, office)
            elif to_separated:
                findings = write_separated(source, temporary, office, sheet)
            else:
                findings = _with_libreoffice(source, temporary, office)
            return findings + undeliverable(temporary)


def _to_text(source: Path, target: Path, office: Office) -> list[Finding]:
    extraction = extract(source, calculate=True, office=office)
    text = extraction.markdown if format_of(target).extension == "md" else extraction.text
    target.write_text(text + "\n", encoding="utf-8")
    return [Finding("not_kept", warning) for warning in extraction.warnings]


def _with_libreoffice(source: Path, target: Path, office: Office) -> list[Finding]:
    target.write_bytes(office.converted(source.read_bytes(), format_of(source), format_of(target).extension))
    findings = []
    is_separated = format_of(source).container is Container.DELIMITED
    if is_separated and (encoding := read_table(source.read_bytes()).guessed_encoding):
        message = f"The source was read as {encoding}, which is a guess: see that its text came out right."
        findings.append(Finding("guessed_encoding", message))
    if format_of(target).family is Family.PDF:
        from artifacts.documents.commands.check import check

        return findings + [
            finding for finding in check(target, office) if finding.code in ("missing_glyph", "no_text")
        ]
    if not is_separated:
        message = "LibreOffice wrote the file anew, so its layout may differ: `render` it."
        findings.append(Finding("not_kept", message))
    if format_of(source).extension.endswith("m"):
        findings.append(Finding("not_kept", "Macros are not carried over."))
    return findings
