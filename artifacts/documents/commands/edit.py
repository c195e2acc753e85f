"""`edit`: a changed copy of a document, in which everything else is as it was."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from artifacts.documents.commands.arguments import (
    INVALID,
    File,
    FileList,
    Flag,
    Format,
    Json,
    Output,
    Pairs,
    Schema,
    Switch,
    Text,
    TextOrNumber,
)
from artifacts.documents.commands.call import Call
from artifacts.documents.commands.naming_errors import named
from artifacts.documents.commands.output import AcceptErrors, Written, capped
from artifacts.documents.content.requests import AUTHOR
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.documents.operations.editing import edit
from artifacts.documents.operations.registry import KINDS, Operation, from_options, parsed
from artifacts.system.file_types import Container, format_of


class Operations(Json):
    is_unicode = True

    def schema(self) -> Schema:
        from artifacts.documents.commands.schemas import schema_of

        return schema_of(list[Operation])


@dataclass(kw_only=True)
class Arguments:
    file: Annotated[str, File("A docx, xlsx, pptx or pdf")]
    out: Annotated[str, Output("The changed copy, with the same extension")]
    ops: Annotated[
        object,
        Operations(
            'A list of operations, such as [{"op": "set", "at": "p3", "markdown": "New"}], after any options. '
            + ", ".join(
                f"{name} ({', '.join(kind.__struct_encode_fields__)})" for name, kind in KINDS.items()
            )
        ),
    ] = None
    track: Annotated[
        bool | None,
        Switch(
            "Make every change to a docx a tracked one. The default where tracking is on or changes are pending"
        ),
    ] = None
    author: Annotated[
        str | None, Text(f"Whose tracked changes and comments they are; by default {AUTHOR}", metavar="NAME")
    ] = None
    replace: Annotated[
        dict[str, Any] | None, Pairs("Old texts and their new texts, everywhere", metavar="OLD NEW")
    ] = None
    fill: Annotated[
        dict[str, Any] | None,
        Pairs("Values for {{placeholders}}, or for a PDF's form fields", metavar="NAME=VALUE"),
    ] = None
    data: Annotated[object, Json("An object of names and values to fill in")] = None
    cells: Annotated[
        dict[str, Any] | None,
        Pairs(
            "Cells such as Budget!B2, and for each a number, date, text or =formula",
            flag="--set",
            metavar="CELL=VALUE",
        ),
    ] = None
    recalculate: Annotated[bool, Flag("Store a value for every formula of a workbook")] = False
    merge: Annotated[list[str] | None, FileList("PDFs to append", metavar="PDF")] = None
    pages: Annotated[
        str | None, TextOrNumber("Split a PDF: keep these pages in this order, such as 1-3,7")
    ] = None
    accept_errors: AcceptErrors = False
    format: Format = "text"


@dataclass(frozen=True)
class Edited(Written):
    """`done` says what was changed."""

    done: list[str]

    @staticmethod
    def _reviewed(call: Call, draft: Path, findings: list[Finding], source: Path | None) -> list[Finding]:
        """Only what was changed is looked at."""
        if source is None or format_of(draft).container is not Container.OOXML:
            return findings
        from artifacts.documents.commands.draft_faults import package_errors, slide_faults

        return [
            *findings,
            *capped([*package_errors(draft, source, call.inputs()), *slide_faults(draft, source)]),
        ]

    def __str__(self) -> str:
        return "\n".join([*self.done, super().__str__()])


def run(arguments: Arguments, call: Call) -> Edited:
    """Write a changed copy of a docx, xlsx, pptx or pdf, keeping everything else in it."""
    source, target = call.take(arguments.file), call.draft(arguments.out)
    format = format_of(source)
    if format.container in (Container.OOXML, Container.PDF) and format_of(target) != format:
        raise InputError(
            f"{target.name}: the name must end in .{format.extension}; `convert` changes formats."
        )
    if not isinstance(data := {} if arguments.data is None else arguments.data, dict):
        raise InputError('data: it must hold one object, such as {"customer": "Acme"}.', INVALID)
    fill = data | (arguments.fill or {})
    operations = from_options(
        arguments.replace, fill, arguments.cells, arguments.recalculate, arguments.merge, arguments.pages
    )
    operations += [] if arguments.ops is None else parsed(arguments.ops)
    with named(source):
        report = edit(
            source, target, operations, call.read, call.office, track=arguments.track, author=arguments.author
        )
    return Edited.kept(call, target, report.findings, arguments.accept_errors, source, done=report.done)
