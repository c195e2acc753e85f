"""`check`: what a recipient would see is wrong with a document, and how to mend it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, BinaryIO

from artifacts.documents.commands.arguments import File, Format
from artifacts.documents.commands.call import Call
from artifacts.documents.commands.naming_errors import named
from artifacts.documents.commands.output import capped, undeliverable
from artifacts.documents.commands.results import Result
from artifacts.documents.commands.text_options import Encoding
from artifacts.documents.commands.true_source import true_source
from artifacts.documents.content import faults as content
from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.findings import Finding, Severity
from artifacts.documents.formats.ooxml.literal_tags import NAME, checksum, noted
from artifacts.documents.formats.reading import extract
from artifacts.documents.formats.registry import backend_of
from artifacts.documents.formats.validity.faults import faults_in_parts
from artifacts.documents.formats.validity.scope import Scope
from artifacts.documents.formats.word.unfilled import unfilled
from artifacts.documents.office import Office
from artifacts.documents.package import check as package
from artifacts.documents.package import limits
from artifacts.documents.package.opening import damage_reported
from artifacts.documents.package.parts import Package
from artifacts.system.file_types import Container, Family, format_of


@dataclass(kw_only=True)
class Arguments:
    file: Annotated[str, File("An office document, a PDF or a picture")]
    encoding: Encoding = None
    format: Format = "text"


@dataclass
class Checked(Result):
    """`ok` unless one of the findings is an error."""

    ok: bool
    findings: list[Finding]

    @property
    def is_faulty(self) -> bool:
        return not self.ok

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings)) or "No problems found."


def run(arguments: Arguments, call: Call) -> Checked:
    """Find what to mend before sending: formula errors, overflowing slides, leftovers, missing glyphs."""
    source = call.take(arguments.file)
    with named(source):
        # A docx, xlsx or pptx that holds something else is broken, since Office refuses it.
        is_package = format_of(source).container is Container.OOXML
        held, told = (source, []) if is_package else true_source(source, call, arguments.encoding)
        findings = [*check(held, call.office), *told]
    return Checked(all(finding.severity is not Severity.ERROR for finding in findings), findings)


def check(path: Path, office: Office) -> list[Finding]:
    """Errors come first. Raises `DocumentError` for a file that cannot be opened at all."""
    format = format_of(path)
    if not format.is_office and format.family not in (Family.PDF, Family.IMAGE):
        raise DocumentError(Problem.UNSUPPORTED_TYPE, "Only office documents, PDFs and pictures are checked.")
    with path.open("rb") as stream, damage_reported():
        limits.check(stream, format)
        if format.family is Family.IMAGE:
            return [*undeliverable(path), *_picture_findings(stream, format.extension)]
        findings = [*undeliverable(path), *capped(_findings(stream, path.name, office))]
        return sorted(findings, key=lambda finding: finding.severity is not Severity.ERROR)


def _picture_findings(stream: BinaryIO, extension: str) -> Iterator[Finding]:
    """Every page is decoded, which is what shows damage. Its words are not read."""
    from PIL import Image

    from artifacts.documents.content.rasters import load, open_picture, pages_in

    with open_picture(stream) as image:
        for page in pages_in(image):
            load(page)
        # Some cameras' JPEGs hold further frames.
        held = "JPEG" if image.format == "MPO" else image.format
    if held != Image.registered_extensions().get(f".{extension}"):
        message = f"The picture is a {held}, which its name does not say: rename it."
        yield Finding("misnamed", message, severity=Severity.ERROR)


def _findings(stream: BinaryIO, name: str, office: Office) -> Iterator[Finding]:
    format, breaches, values = format_of(name), [], set()
    if format.container is Container.OOXML:
        if broken := list(package.faults(stream, format)):
            yield from broken
            return
        parts = Package(stream)
        breaches = list(faults_in_parts(Scope(parts), format))
        yield from breaches
        values = noted(parts)
        if format.family is Family.DOCUMENT:
            yield from unfilled(parts)
    try:
        with damage_reported():
            backend = backend_of(format)
            findings, code = (backend and backend.survey(stream)) or ([], "")
            extraction = extract(stream, name, hidden_sheets=True, ocr=False, office=office)
    except DocumentError:
        # A breach says better why it cannot be read.
        if not any(breach.severity is Severity.ERROR for breach in breaches):
            raise
    else:
        if format.family is Family.PDF:
            from artifacts.documents.formats.pdf.pages import open_pdf

            stream.seek(0)
            with open_pdf(stream.read()) as pdf:
                values = set(pdf.get_metadata_value(NAME).split())
        yield from findings
        yield from content.faults(extraction, format.family, code, lambda tag: checksum(tag) in values)
