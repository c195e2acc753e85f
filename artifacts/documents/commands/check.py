"""`duduclaw-office check`: what a recipient would see is wrong with a document, and how to mend it."""

import argparse
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import BinaryIO

from artifacts.documents.commands.output import undeliverable
from artifacts.documents.commands.sources import named, readable
from artifacts.documents.content import faults as content
from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.findings import Finding, Severity
from artifacts.documents.formats.reading import extract
from artifacts.documents.formats.slides import faults as slides
from artifacts.documents.office import Office
from artifacts.documents.package import check as package
from artifacts.documents.package import limits
from artifacts.documents.package.kinds import damage_reported
from artifacts.documents.package.parts import Package
from artifacts.system.file_types import Container, Family, format_of

FAULTY = 1
MAX_ALIKE = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--format", choices=("text", "json"), default="text", type=str.lower)


def run(arguments: argparse.Namespace) -> int:
    with named(arguments.file):
        findings = check(readable(arguments.file), arguments.office)
    passed = all(finding.severity is not Severity.ERROR for finding in findings)
    if arguments.format == "json":
        print(json.dumps({"ok": passed, "findings": list(map(asdict, findings))}, ensure_ascii=False))
    else:
        print(present(findings))
    return 0 if passed else FAULTY


def present(findings: list[Finding]) -> str:
    return "\n".join(map(str, findings)) or "No problems found."


def check(path: Path, office: Office) -> list[Finding]:
    """Errors come first. Raises `DocumentError` for a file that cannot be opened at all."""
    format = format_of(path)
    if not format.is_office and format.family is not Family.PDF:
        raise DocumentError(Problem.UNSUPPORTED_TYPE, "Only office documents and PDF files are checked.")
    with path.open("rb") as stream, damage_reported():
        limits.check(stream, format)
        findings = [*undeliverable(path), *_capped(_findings(stream, path.name, office))]
        return sorted(findings, key=lambda finding: finding.severity is not Severity.ERROR)


def _findings(stream: BinaryIO, name: str, office: Office) -> Iterator[Finding]:
    format = format_of(name)
    code = ""
    if format.container is Container.OOXML:
        if faults := list(package.faults(stream, format)):
            yield from faults
            return
        parts = Package(stream)
        code = package.code_in(parts)
        if format.family is Family.SLIDES:
            yield from slides.faults(parts)
    elif format.family is Family.PDF:
        from artifacts.documents.formats.pdf.faults import survey

        fonts = survey(stream)
        code = fonts.code
        yield from fonts.findings
    yield from content.faults(extract(stream, name, hidden_sheets=True, office=office), format.family, code)


def _capped(findings: Iterable[Finding]) -> Iterator[Finding]:
    """One bad formula filled down a column should not bury everything else."""
    counts: Counter[tuple[str, Severity]] = Counter()
    for finding in dict.fromkeys(findings):
        counts[finding.code, finding.severity] += 1
        if counts[finding.code, finding.severity] <= MAX_ALIKE:
            yield finding
    for (code, severity), count in counts.items():
        if count > MAX_ALIKE:
            yield Finding(code, f"{count - MAX_ALIKE:,} more of this kind are not listed.", severity=severity)
