"""Fills, prints and combines in a private folder, and only then writes anything."""

import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from artifacts.documents.commands.call import Call
from artifacts.documents.commands.merging.filling import about, fill_row
from artifacts.documents.commands.merging.handing_over import hand_over
from artifacts.documents.commands.merging.names import file_names
from artifacts.documents.commands.merging.patterns import Pattern
from artifacts.documents.commands.merging.pdf_steps import for_row, for_whole, require_pdfs
from artifacts.documents.commands.merging.request import Merged, Request
from artifacts.documents.commands.merging.rows import Row, Rows, read_rows
from artifacts.documents.commands.merging.template import Template
from artifacts.documents.commands.naming_errors import named
from artifacts.documents.commands.output import capped, undeliverable
from artifacts.documents.content.selection import quoted, some
from artifacts.documents.content.templates.scope import Data
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding, Report, Severity
from artifacts.documents.operations.editing import edit_printed
from artifacts.documents.operations.registry import of_stage
from artifacts.documents.package.parts import Package
from artifacts.system.file_types import Family, Format, format_of

MAX_TOTAL_MIB = 1024
_SHARED_LINES = 10
_THREADS = 3


class _Combined(Protocol):
    def add(self, data: bytes, label: str) -> None: ...
    def save(self, target: Path) -> None: ...


@dataclass
class _Document:
    """One row's. `own` is the draft of its own file, if it gets one, under `name`."""

    row: Row
    filled: Path
    pdf: Path
    own: Path | None
    name: str
    report: Report = field(default_factory=Report)


def merge(source: Path, request: Request, call: Call) -> Merged:
    with named(source):
        template = Template(source, request, call)
    pattern, combine = _outputs(request, template.format)
    require_pdfs(request, [pattern.suffix if pattern else None, combine and Path(combine).suffix])
    whole = call.draft(combine) if combine else None
    rows = read_rows(request, template, call)
    if len(template.data) * len(rows.rows) > MAX_TOTAL_MIB << 20:
        raise InputError(
            f"{len(rows.rows):,} copies of {source.name} are over the limit of {MAX_TOTAL_MIB:,} MiB.",
            "too_large",
        )
    documents = list(_drafted(template, rows, pattern, combine, call))
    for document in documents:
        document.report = fill_row(template, document.row, rows, document.filled)
    overall = Report()
    combined = _combiner(format_of(whole), overall) if whole else None
    is_pdf_whole = whole is not None and format_of(whole).family is Family.PDF
    is_printed = template.format.family is not Family.PDF and (
        is_pdf_whole or any(each.own == each.pdf for each in documents)
    )
    for document in documents if combined and not (is_printed and is_pdf_whole) else ():
        combined.add(document.filled.read_bytes(), document.row.label)  # type: ignore[union-attr]
    if is_printed:
        _print(template, documents, combined if is_pdf_whole else None, request, call)
    if combined and whole:
        combined.save(whole)
        edit_printed(whole, for_whole(request), call.read, call.office, overall)
        if not is_pdf_whole:
            _note_literal_tags(whole, rows)
        overall.findings += _faults_of_whole(whole, call)
    findings = [*rows.findings, *capped(_by_rows(documents, request)), *overall.findings]
    if not request.accept_errors and any(each.severity is Severity.ERROR for each in findings):
        faulty = (
            one.own for one in documents if any(f.severity is Severity.ERROR for f in one.report.findings)
        )
        return Merged(
            call.set_aside(next(faulty, None) or whole or documents[0].filled), [], [], findings, []
        )
    count = f"{len(documents):,} {'group' if request.group else 'row'}{'s' * (len(documents) > 1)}"
    done = [f"Merged {count} of {rows.origin}.", *_shared_lines(documents), *overall.done]
    return hand_over(
        {each.own: each.name for each in documents if each.own}, whole, pattern, call, findings, done
    )


def _outputs(request: Request, format: Format) -> tuple[Pattern | None, str | None]:
    pattern, combine = Pattern(request.out) if request.out else None, request.combine
    if pattern and not pattern.parts:
        if combine:
            raise InputError("out: beside `combine` it names each row's file, such as letters/{{name}}.pdf.")
        pattern, combine = None, request.out
    endings = " or ".join(dict.fromkeys((f".{format.extension}", ".pdf")))
    if pattern and pattern.suffix.lower() not in endings.split():
        raise InputError(f"out: the name must end in {endings}, such as letters/{{{{name}}}}.pdf.")
    if combine and Pattern(combine).parts:
        raise InputError("combine: it is one file, whose name takes no placeholder; `out` names each row's.")
    endings = ".pdf" if format.family is Family.SHEET else endings
    if combine and f".{format_of(combine).extension}" not in endings.split():
        raise InputError(
            f"{combine}: a combined file must end in {endings}. For a file a row, give an `out` such as"
            f" letters/{{{{name}}}}.{format.extension}."
        )
    return pattern, combine


def _drafted(
    template: Template, rows: Rows, pattern: Pattern | None, combine: str | None, call: Call
) -> Iterator[_Document]:
    folder = Path(call.enter_context(TemporaryDirectory(prefix="duduclaw-merge-")))
    names = file_names(pattern, rows, combine) if pattern else [""] * len(rows.rows)
    for number, (row, name) in enumerate(zip(rows.rows, names, strict=True)):
        filled, pdf = folder / f"{number}.{template.format.extension}", folder / f"{number}.pdf"
        with about(row):
            own = call.draft(name) if name else None
        if own and format_of(own) == template.format:
            filled = own
        elif own:
            pdf = own
        yield _Document(row, filled, pdf, own, name)


def _print(
    template: Template, documents: list[_Document], combined: _Combined | None, request: Request, call: Call
) -> None:
    """Each row is printed by itself, so that not even a font holds a trace of another.

    LibreOffice takes one at a time. Threads prepare the next and finish the last meanwhile, so that it never waits.
    """
    from concurrent.futures import ThreadPoolExecutor

    from artifacts.documents.commands.libreoffice_export import print_edited

    def printed(document: _Document) -> _Document:
        with about(document.row):
            data = template.slimmed(document.filled.read_bytes())
            name = document.own.stem if document.own else document.row.label
            document.report.findings += print_edited(
                data, template.path, document.pdf, call.office, markup=request.markup, name=name
            )
        return document

    pool = ThreadPoolExecutor(_THREADS)
    try:
        # The first starts LibreOffice, and is alone in importing what all need.
        for document in chain([printed(documents[0])], pool.map(printed, documents[1:])):
            with about(document.row):
                steps = of_stage(for_row(request.operations({}), document.row.values), printed=True)
                edit_printed(document.pdf, steps, call.read, call.office, document.report)
            if combined:
                combined.add(document.pdf.read_bytes(), document.row.label)
    finally:
        pool.shutdown(cancel_futures=True)


def _combiner(format: Format, report: Report) -> _Combined:
    if format.family is Family.PDF:
        from artifacts.documents.formats.pdf.combining import CombinedPdf

        return CombinedPdf()
    if format.family is Family.SLIDES:
        from artifacts.documents.formats.slides.combining import CombinedDeck

        return CombinedDeck()
    from artifacts.documents.formats.word.combining.document import CombinedDocument

    return CombinedDocument(report)


def _note_literal_tags(whole: Path, rows: Rows) -> None:
    """The combined file has the properties of the first row's alone."""
    if tags := {tag for row in rows.rows for tag in Data(row.values).tags}:
        from artifacts.documents.formats.ooxml.literal_tags import note

        note(package := Package(io.BytesIO(whole.read_bytes()), editable=True), tags)
        package.save(whole)


def _faults_of_whole(whole: Path, call: Call) -> list[Finding]:
    from artifacts.documents.commands.draft_faults import package_errors

    is_package = format_of(whole).family is not Family.PDF
    return [*capped(package_errors(whole, None, call.inputs()) if is_package else ()), *undeliverable(whole)]


def _by_rows(documents: list[_Document], request: Request) -> Iterator[Finding]:
    """What several rows have in common is said once. A column that the template does not use is no mistake."""
    lines: dict[Finding, list[int]] = defaultdict(list)
    unused = list(request.common)
    for document in documents:
        document.report.findings += undeliverable(document.own) if document.own else []
        spare = "".join(each.message for each in document.report.findings if each.code == "unused_value")
        unused = [name for name in unused if f'"{name}"' in spare and name not in (request.out or "")]
        for finding in dict.fromkeys(document.report.findings):
            if finding.code != "unused_value":
                lines[finding].append(document.row.line)
    for finding, found in lines.items():
        rows = (
            "all rows"
            if len(found) == len(documents) > 1
            else f"row{'s' * (len(found) > 1)} {some(found, 12)}"
        )
        yield replace(finding, where=", ".join(filter(None, (rows, finding.where))))
    if unused:
        yield Finding("unused_value", f"There is no placeholder for {quoted(unused)}.")


def _shared_lines(documents: list[_Document]) -> list[str]:
    """What was done to every row alike."""
    first = documents[0].report.done[:_SHARED_LINES]
    shared = set(first).intersection(*(each.report.done for each in documents))
    return [line for line in first if line in shared and not line.startswith("Filled ")]
