"""The errors in a file that a command has just built, and which of them are of the command's own making."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.findings import Finding, Severity
from artifacts.documents.formats.validity.faults import faults_in
from artifacts.documents.formats.validity.scope import Scope
from artifacts.documents.package.opening import damage_reported, open_package
from artifacts.documents.package.parts import Package
from artifacts.system.file_types import Container, Family, format_of

# Overflow is estimated, and a word more in a box that was too full already may take another line.
# A contrast is counted in hundredths.
_SAME_POINTS = 48


def package_errors(draft: Path, edited: Path | None, inputs: Iterable[Path]) -> list[Finding]:
    """Of the parts that were written. One that an input, such as the source or a template, had too is a warning."""
    is_word_edit = edited is not None and format_of(draft).family is Family.DOCUMENT
    with draft.open("rb") as stream, (edited or draft).open("rb") as former:
        package, source = Package(stream), Package(former) if is_word_edit else None
        written = _written(package, edited) if edited else None
        try:
            with damage_reported():
                # An error is rare, and is then judged beside all that the source had.
                is_sound = source is not None and not _errors(
                    Scope(package, written, samples=True, source=source), draft
                )
                errors = [] if is_sound else _errors(Scope(package, written, samples=True), draft)
        except DocumentError as error:
            if error.problem is not Problem.TOO_COMPLEX:
                raise
            return [Finding("not_all_checked", "The document is so long that it was not checked.")]
    had: Counter[Finding] = Counter()
    for path in inputs if errors else ():
        had.update(_errors_of_input(path, draft, written))
    return list(_judged(errors, had))


def _errors(scope: Scope, draft: Path) -> list[Finding]:
    found = faults_in(scope, format_of(draft))
    return [finding for finding in found if finding.severity is Severity.ERROR]


def _written(package: Package, source: Path) -> set[str]:
    with source.open("rb") as stream:
        stored = {entry.filename: (entry.CRC, entry.file_size) for entry in Package(stream).zip.infolist()}
    return {
        one.filename for one in package.zip.infolist() if stored.get(one.filename) != (one.CRC, one.file_size)
    }


def _errors_of_input(path: Path, draft: Path, parts: set[str] | None) -> list[Finding]:
    with path.open("rb") as stream, suppress(DocumentError), damage_reported():
        opened = open_package(stream)
        if opened and (opened.container, opened.family) == (Container.OOXML, format_of(draft).family):
            found = _errors(Scope(opened.package, parts, samples=True), draft)
            # A template is meant to be empty.
            return [finding for finding in found if parts is not None or finding.code != "empty_document"]
    return []


def _judged(errors: list[Finding], had: Counter[Finding]) -> Iterator[Finding]:
    """An edit may move a fault to another cell, so the first place at which it is found does not count."""
    left = Counter(_gist(finding) for finding in had.elements())
    for error in errors:
        left[_gist(error)] -= 1
        yield error.inherited() if left[_gist(error)] >= 0 else error


def _gist(finding: Finding) -> Finding:
    return replace(finding, message=finding.message.partition(", first at ")[0])


def slide_faults(draft: Path, source: Path) -> Iterator[Finding]:
    """On the slides that an edit wrote. A fault is its own unless the same shape had it, about as badly, before."""
    if format_of(draft).family is not Family.SLIDES:
        return
    from artifacts.documents.formats.slides.faults import faults_on

    with draft.open("rb") as after, source.open("rb") as before, damage_reported():
        package = Package(after)
        found = list(faults_on(package, _written(package, source)))
        source_package = Package(before)
        earlier = faults_on(source_package, {fault.part for fault in found})
        had = {(one.part, one.shape, one.finding.code): one.points + _SAME_POINTS for one in earlier}
        # The copy of a slide is a new part, with the faults of the original.
        has_new = any(fault.part not in source_package for fault in found)
        said = {
            fault.finding.message
            for fault in faults_on(source_package, set(source_package if has_new else ()))
        }
    for finding, part, shape, points in found:
        is_worse = points > had.get((part, shape, finding.code), -math.inf)
        if is_worse and (part in source_package or finding.message not in said):
            yield finding
        elif finding.severity is Severity.ERROR:
            yield finding.inherited()
