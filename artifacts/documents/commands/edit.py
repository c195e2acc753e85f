"""`edit`: a changed copy of a document, in which everything else is as it was."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from artifacts.documents.commands.arguments import (
    INVALID,
    File,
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
from artifacts.documents.commands.output import AcceptErrors, Written, capped, marker
from artifacts.documents.commands.pdf_options import PdfOptions
from artifacts.documents.commands.text_options import DecimalMark, Encoding
from artifacts.documents.commands.unchanged_copy import unchanged_copy
from artifacts.documents.content.requests import AUTHOR
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding, Report
from artifacts.documents.operations.editing import edit, edit_printed
from artifacts.documents.operations.operation import BaseOperation
from artifacts.documents.operations.registry import KINDS, Operation, from_options, of_stage, parsed
from artifacts.system.file_types import Container, Family, format_of


class Operations(Json):
    is_unicode = True

    def schema(self) -> Schema:
        from artifacts.documents.commands.schemas import schema_of

        return schema_of(list[Operation])


class Rows(File):
    """The name of a file, or for a caller with no disk the list itself."""

    def schema(self) -> Schema:
        return {"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "object"}}]}

    def checked(self, value: object) -> Any:
        is_list = isinstance(value, list) or (isinstance(value, str) and re.match(r"\s*\[\s*[{\]]", value))
        return Json(self.description).checked(value) if is_list else super().checked(value)


@dataclass(kw_only=True)
class _Changes:
    file: Annotated[str, File("A docx, xlsx, pptx or pdf")]
    out: Annotated[
        str | None,
        Output(
            "The changed copy, with the same extension or as a .pdf; required but for `combine`."
            " With `each`, a pattern such as letters/{{name}}.pdf"
        ),
    ] = None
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
    each: Annotated[
        str | list[object] | None,
        Rows("Mail merge: fill the template for each row of this CSV, workbook or JSON list"),
    ] = None
    combine: Annotated[str | None, Output("With `each`: one pdf, docx or pptx that holds all rows")] = None
    group: Annotated[
        str | None,
        Text(
            "With `each`: rows with the same value in this column make one document, and fill its list",
            metavar="COLUMN",
        ),
    ] = None
    sheet: Annotated[
        str | None, TextOrNumber("The sheet of `each`; default: the one with the template's names")
    ] = None
    encoding: Encoding = None
    decimal: DecimalMark = None
    markup: Annotated[bool, Flag("Show tracked changes in a PDF, instead of accepting them")] = False
    cells: Annotated[
        dict[str, Any] | None,
        Pairs(
            "Cells such as Budget!B2, and for each a number, date, text or =formula",
            flag="--set",
            metavar="CELL=VALUE",
        ),
    ] = None
    recalculate: Annotated[bool, Flag("Store a value for every formula of a workbook")] = False


@dataclass(kw_only=True)
class Arguments(PdfOptions, _Changes):
    accept_errors: AcceptErrors = False
    format: Format = "text"


@dataclass(frozen=True)
class Edited(Written):
    """`done` says what was changed. After a mail merge, `paths` are the rows' own files, and `marker` may be
    several lines."""

    done: list[str]
    paths: list[str] = field(default_factory=list)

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
    """Write a changed copy of a docx, xlsx, pptx or pdf, keeping everything else in it. Fill in a template, once
    or for each row of a list."""
    _require_fitting(arguments)
    source = call.take(arguments.file)
    if not isinstance(data := {} if arguments.data is None else arguments.data, dict):
        raise InputError(
            'data: it must hold one object, such as {"customer": "Acme"}; `each` takes a list.', INVALID
        )
    values, format = data | (arguments.fill or {}), format_of(source)
    if arguments.each is not None:
        return _merged(source, values, arguments, call)
    target = call.draft(arguments.out or "")
    is_printed = format.container is Container.OOXML and format_of(target).family is Family.PDF
    if (
        format.container in (Container.OOXML, Container.PDF)
        and format_of(target) != format
        and not is_printed
    ):
        endings = " or ".join(dict.fromkeys((f".{format.extension}", ".pdf")))
        raise InputError(f"{target.name}: the name must end in {endings}; `convert` changes formats.")
    report = (_printed if is_printed else _edited)(
        source, target, _operations(arguments, values), arguments, call
    )
    return Edited.kept(call, target, report.findings, arguments.accept_errors, source, done=report.done)


def _require_fitting(arguments: Arguments) -> None:
    if not arguments.out and not arguments.combine:
        raise InputError("out: it is required.", INVALID)
    for name in ("combine", "group", "sheet", "encoding", "decimal") if arguments.each is None else ():
        if getattr(arguments, name):
            raise InputError(f"{name}: it goes with `each`, which names the rows of a mail merge.", INVALID)
    if arguments.markup:
        from artifacts.documents.commands.libreoffice_export import require_markup_applies

        names = [Path(name) for name in (arguments.out, arguments.combine) if name]
        require_markup_applies(
            Path(arguments.file), max(names, key=lambda name: name.suffix.lower() == ".pdf")
        )


def _operations(arguments: Arguments, values: Mapping[str, object]) -> list[BaseOperation]:
    first = from_options(
        arguments.replace, values, arguments.cells, arguments.recalculate, arguments.merge, arguments.pages
    )
    return first + ([] if arguments.ops is None else parsed(arguments.ops)) + arguments.finishing()


def _edited(
    source: Path, target: Path, operations: list[BaseOperation], arguments: Arguments, call: Call
) -> Report:
    with named(source):
        if not operations and call.protection.is_changed:
            return unchanged_copy(source, target)
        return edit(
            source, target, operations, call.read, call.office, track=arguments.track, author=arguments.author
        )


def _printed(
    source: Path, target: Path, operations: list[BaseOperation], arguments: Arguments, call: Call
) -> Report:
    from artifacts.documents.commands.libreoffice_export import print_edited

    own, afterwards = (of_stage(operations, printed=printed) for printed in (False, True))
    changed, report = source, Report()
    if own or not afterwards:
        report = _edited(source, changed := target.with_suffix(source.suffix), own, arguments, call)
        report.findings = Edited._reviewed(call, changed, report.findings, source)
    with named(source):
        report.findings += print_edited(
            changed.read_bytes(), source, target, call.office, markup=arguments.markup, name=target.stem
        )
    edit_printed(target, afterwards, call.read, call.office, report)
    return report


def _merged(source: Path, values: Mapping[str, object], arguments: Arguments, call: Call) -> Edited:
    from artifacts.documents.commands.merging.merge import merge
    from artifacts.documents.commands.merging.request import Request

    own = {
        name: getattr(arguments, name) for name in Request.__dataclass_fields__ if hasattr(arguments, name)
    }
    operations = partial(_operations, arguments)
    request = Request(**own, common=values, operations=operations, has_operations=arguments.ops is not None)
    path, offered, paths, findings, done = merge(source, request, call)
    return Edited(str(path), "\n".join(map(marker, offered)), findings, done, list(map(str, paths)))
