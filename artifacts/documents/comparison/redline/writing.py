"""Writes a redline, and proves it before it is offered: accepted it reads as the new file, and rejected as the old."""

import io
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from artifacts.documents.comparison.changes import Change, Kind
from artifacts.documents.comparison.comparing import Version, compare
from artifacts.documents.comparison.redline.blocks import mark_blocks
from artifacts.documents.comparison.redline.former import Former
from artifacts.documents.comparison.redline.margins import margins_of, mark_sections
from artifacts.documents.comparison.redline.marking import Marking
from artifacts.documents.comparison.redline.stories import Story
from artifacts.documents.comparison.wording import line_of
from artifacts.documents.content.selection import some
from artifacts.documents.errors import InputError, Problem
from artifacts.documents.findings import Finding, Severity
from artifacts.documents.formats.word.accepting import accept_all, has_changes, reject_all, show_changes
from artifacts.documents.formats.word.bindings import Bindings
from artifacts.documents.formats.word.editing import for_libreoffice
from artifacts.documents.formats.word.editing.marks import spelled_out
from artifacts.documents.formats.word.note_order import put_notes_in_order
from artifacts.documents.formats.word.stories import stories
from artifacts.documents.package.elements import find
from artifacts.documents.package.parts import Package
from artifacts.system.file_types import Family, format_of

# Word has no tracked change for these, or none for some of their changes. The redline has them as the new file does.
_UNTRACKED = ("comment", "header", "footer", "link", "style", "struck-out text", "macro project")
_NAMED = 20


def check_inputs(old: Version, new: Version, target: Path) -> None:
    for version in (old, new):
        if not version.package or version.source.family is not Family.DOCUMENT:
            raise InputError(
                f"{version.name}: a redline is written for Word files only; leave out --out to list the changes.",
                Problem.UNSUPPORTED_TYPE,
            )
    if format_of(target) != new.source.format:
        raise InputError(
            f"{target.name}: the name must end in .{new.source.format.extension}, as the new file's."
        )


def write_redline(old: Version, new: Version, target: Path, author: str) -> list[Finding]:
    findings, sources = [], []
    for version, side in ((old, "old"), (new, "new")):
        with version.named():
            package = Package(version.source.stream, editable=True)
            sources.append(version.source._replace(opened=package))
            if has_changes(package):
                accept_all(package)
                message = f"The tracked changes of the {side} file were taken as accepted, and are not kept as such."
                findings.append(Finding("revisions_accepted", message))
            _settle(package)
    with new.named():
        _mark(former := Former(sources[0], sources[1], author))
        findings += _loosen_controls(former)
        former.new.save(target)
    if styles := former.redefined_styles():
        message = f"These styles are defined otherwise, and stay as in the new file: {some(styles)}."
        findings.append(Finding("not_marked", message))
    return [*findings, *_proof(old, new, target)]


def _settle(package: Package) -> None:
    """Stores what Word shows, in a form that can be marked."""
    bindings = Bindings(package)
    for root in stories(package):
        for node, text in bindings.texts(root).items():
            node.text = text
        for field in list(root.iter("{*}fldSimple")):
            spelled_out(field)


def _mark(former: Former) -> None:
    old, new = (Story(package, package.main) for package in (former.old, former.new))
    body, margins = Marking(former, old, new), (margins_of(old), margins_of(new))
    before, after = find(old.root, "body"), find(new.root, "body")
    if before is not None and after is not None:
        mark_sections(body, mark_blocks(body, before, after), *margins)
    for root in stories(former.new):
        for_libreoffice.keep_shapes(former.reviser, root)
        for_libreoffice.keep_insertions_apart(former.reviser, root)
    put_notes_in_order(former.new)
    show_changes(former.new)


def _loosen_controls(former: Former) -> list[Finding]:
    loosened = [for_libreoffice.loosen_controls(former.reviser, root) for root in stories(former.new)]
    return [Finding("not_kept", for_libreoffice.LOOSENED)] if any(loosened) else []


def _proof(old: Version, new: Version, target: Path) -> Iterator[Finding]:
    steps: list[tuple[Callable[[Package], None], Version, str]] = [
        (accept_all, new, "Accepting all would not give the new file"),
        (reject_all, old, "Rejecting all would not give the old file"),
    ]
    for settle, expected, failure in steps:
        package = Package(io.BytesIO(target.read_bytes()), editable=True)
        settle(package)
        package.save(settled := io.BytesIO())
        left = compare(expected, Version(target.name, settled.getvalue(), expected.source.office)).changes
        for change in left[:_NAMED]:
            line = line_of(replace(change, old=change.old[:200], new=change.new[:200]))
            if expected is old and _is_untracked(change):
                yield Finding(
                    "not_marked", f"This is not a tracked change, and stays if all are rejected: {line}"
                )
            else:
                yield Finding("wrong_redline", f"{failure}: {line}", severity=Severity.ERROR)
        if rest := left[_NAMED:]:
            is_wrong = expected is new or not all(map(_is_untracked, rest))
            severity = Severity.ERROR if is_wrong else Severity.WARNING
            yield Finding("not_marked", f"{len(rest):,} more differences are not marked.", severity=severity)


def _is_untracked(change: Change) -> bool:
    return change.what in _UNTRACKED or change.kind is Kind.RENUMBERED or not (change.old_at or change.new_at)
