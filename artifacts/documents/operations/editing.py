"""Carries out a list of operations on a document: all of them, or none."""

import io
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import msgspec

from artifacts.documents.errors import DocumentError, InputError
from artifacts.documents.files import ReadFile
from artifacts.documents.findings import Report
from artifacts.documents.formats.editor import Editor
from artifacts.documents.formats.registry import backend_of, open_source
from artifacts.documents.formats.source import Source
from artifacts.documents.office import Office
from artifacts.documents.operations.fill import fill
from artifacts.documents.operations.operation import BaseOperation, Context
from artifacts.documents.operations.registry import Options
from artifacts.documents.package.opening import SUCCESSORS
from artifacts.system.file_types import format_of

MAX_AUTHOR = 255
# Of an answer. Its last lines tell what followed from the operations.
MAX_LINES, _LAST_LINES = 2000, 50
_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffc\ufffe\uffff]")


def edit(
    source: Path,
    target: Path,
    operations: Sequence[BaseOperation],
    read: ReadFile,
    office: Office,
    *,
    track: bool | None = None,
    author: str | None = None,
    opened: Source | None = None,
) -> Report:
    """`target` is written only once every operation has succeeded. Raises one of `errors.EXPECTED`.

    A mail merge, which checks its source only once, gives it as `opened`.
    """
    format = format_of(source)
    named = backend_of(format)
    if named is None or not named.editor:
        advice = f"; `convert` it to {SUCCESSORS[format.family]} first" if format.is_office else ""
        raise InputError(
            f"{source.name}: only docx, xlsx, pptx and pdf are edited{advice}.", "unsupported_type"
        )
    if not operations:
        raise InputError(
            "No change was asked for: give operations, text to replace, values, cells, or pages."
        )
    report = Report()
    with source.open("rb") as stream:
        backend, opened = (named, opened) if opened else open_source(stream, format, office, editable=True)
        editor = backend.editor_class(opened, report)
        editor.author = _checked_author(author) or editor.author
        editor.track(track)
        context = Context(editor, read, cache(lambda name: _other(name, read, editor)))
        number = 0
        for operation in operations:
            number += not isinstance(operation, Options)
            editor.begin(number)
            _apply(operation, number, context)
        if number and any(finding.code == "leftover_placeholder" for finding in report.findings):
            # A later operation may have rewritten or deleted them.
            fill(context, {}, {})
        editor.save(target)
    if len(report.done) > MAX_LINES:
        left_out = f"… and {len(report.done) - MAX_LINES:,} more lines; `compare` lists all that changed …"
        report.done[MAX_LINES - _LAST_LINES : -_LAST_LINES] = [left_out]
    report.done = report.done or ["Nothing needed changing."]
    return report


def edit_printed(
    pdf: Path, operations: Sequence[BaseOperation], read: ReadFile, office: Office, report: Report
) -> None:
    """Changes in place a PDF that the same call has made, and adds to its `report`."""
    if operations:
        printed = pdf.rename(pdf.with_name("printed-" + pdf.name[-40:]))
        later = edit(printed, pdf, operations, read, office)
        printed.unlink()
        report.done += later.done
        report.findings += later.findings


def _checked_author(author: str | None) -> str:
    if len(name := " ".join((author or "").split())) > MAX_AUTHOR or _UNSTORABLE.search(name):
        raise InputError(f"author: it must be a name of at most {MAX_AUTHOR} ordinary characters.")
    return name


def _other(name: str, read: ReadFile, editor: Editor) -> Editor:
    format, own = format_of(Path(name)), editor.source
    if (format.container, format.family) != (own.format.container, own.family):
        raise InputError(f"{name}: `from` must be a {own.format.extension} too; `convert` it first.")
    try:
        _, opened = open_source(io.BytesIO(read(name)), format, own.office, editable=True)
    except DocumentError as error:
        raise InputError(f"{name}: {error}", error.problem) from error
    return type(editor)(opened, Report())


def _apply(operation: BaseOperation, number: int, context: Context) -> None:
    try:
        if found := _UNSTORABLE.search("".join(_texts(operation))):
            raise InputError(f"A document cannot hold the character U+{ord(found[0]):04X}.")
        operation.apply(context)
    except InputError as error:
        if isinstance(operation, Options):
            raise
        raise InputError(
            f"Operation {number} ({operation.__struct_config__.tag}): {error}", error.code
        ) from error


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, msgspec.Struct):
        yield from _texts(msgspec.structs.astuple(value))
    elif isinstance(value, dict | list | tuple):
        for member in value.items() if isinstance(value, dict) else value:
            yield from _texts(member)
