"""Carries out a list of operations on a document: all of them, or none."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from artifacts.documents.errors import InputError
from artifacts.documents.files import ReadFile
from artifacts.documents.findings import Report
from artifacts.documents.formats.registry import backend_of, open_source
from artifacts.documents.office import Office
from artifacts.documents.operations.operation import BaseOperation, Context
from artifacts.documents.operations.registry import Options
from artifacts.documents.package.opening import SUCCESSORS
from artifacts.system.file_types import format_of

_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffc\ufffe\uffff]")


def edit(
    source: Path, target: Path, operations: Sequence[BaseOperation], read: ReadFile, office: Office
) -> Report:
    """`target` is written only once every operation has succeeded. Raises one of `errors.EXPECTED`."""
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
        backend, opened = open_source(stream, format, office, editable=True)
        context = Context(backend.editor_class(opened, report), read)
        number = 0
        for operation in operations:
            number += not isinstance(operation, Options)
            _apply(operation, number, context)
        context.editor.save(target)
    report.done = report.done or ["Nothing needed changing."]
    return report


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
