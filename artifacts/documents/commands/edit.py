"""`duduclaw-office edit`: a changed copy of a document, in which everything else is as it was."""

import argparse
import json
import re
from pathlib import Path

from artifacts.documents.commands.output import announce, undeliverable, writing
from artifacts.documents.commands.sources import named, readable
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.office import Office
from artifacts.documents.operations.changes import Changes, as_typed
from artifacts.documents.package.kinds import SUCCESSORS
from artifacts.system.file_types import Container, Family, format_of

_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffc\ufffe\uffff]")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a docx, xlsx, pptx or pdf")
    add("--out", "-o", type=Path, metavar="FILE", required=True, help="the changed copy")
    add("--replace", nargs=2, action="append", metavar=("OLD", "NEW"), help="replace a text everywhere")
    add("--fill", type=_pair, action="append", metavar="NAME=VALUE", help="fill {{NAME}}, or a PDF's field")
    add("--data", type=Path, metavar="JSON", help="a file with an object of names and values to fill in")
    add("--set", type=_pair, action="append", metavar="CELL=VALUE", help="such as Budget!B2=980 or B4==B2+B3")
    add("--recalculate", action="store_true", help="store a value for every formula of a workbook")
    add("--merge", type=Path, nargs="+", action="extend", metavar="PDF", help="append these PDFs")
    add("--pages", help="split a PDF: keep these pages in this order, such as 1-3,7")


def run(arguments: argparse.Namespace) -> int:
    changes = Changes(
        replace=dict(arguments.replace or ()),
        fill=(_data(arguments.data) if arguments.data else {}) | dict(arguments.fill or ()),
        cells=dict(arguments.set or ()),
        recalculate=arguments.recalculate,
        merge=arguments.merge or (),
        pages=arguments.pages,
    )
    report = edit(arguments.file, arguments.out, changes, arguments.office)
    print(*report.done, sep="\n")
    announce(arguments.out, report.findings)
    return 0


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        raise argparse.ArgumentTypeError(f"{text} is not a name, then =, then a value")
    return name, value


def _data(path: Path) -> dict[str, str]:
    from artifacts.documents.formats.text.delimited import decode

    with named(path):
        try:
            # A number is filled in as it was written: 1.50 is not 1.5 on an invoice.
            values = json.loads(decode(readable(path).read_bytes()), parse_float=str)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{path.name}, line {error.lineno}: this is not valid JSON ({error.msg})."
            ) from error
    if not isinstance(values, dict):
        raise InputError(f'{path.name} must hold one object, such as {{"customer": "Acme"}}.')
    return as_typed(values)


def edit(source: Path, target: Path, changes: Changes, office: Office) -> Report:
    """Write `target`, whole or not at all. Raises one of `errors.EXPECTED`."""
    format = format_of(source)
    for path in (source, *changes.merge):
        with named(path):
            readable(path)
    _validate(source, target, changes)
    report = Report()
    with writing(target, source, *changes.merge) as temporary, named(source):
        if format.family is Family.PDF:
            from artifacts.documents.formats.pdf.editor import edit_pdf

            edit_pdf(source, temporary, changes, report)
        else:
            from artifacts.documents.operations.ooxml import edit_package

            edit_package(source, temporary, format.family, changes, office, report)
        report.findings += undeliverable(temporary)
    report.done = report.done or ["Nothing needed changing."]
    return report


def _validate(source: Path, target: Path, changes: Changes) -> None:
    format = format_of(source)
    if format.container not in (Container.OOXML, Container.PDF):
        advice = f"; `convert` it to {SUCCESSORS[format.family]} first" if format.is_office else ""
        raise InputError(
            f"{source.name}: only docx, xlsx, pptx and pdf are edited{advice}.", "unsupported_type"
        )
    if format_of(target) != format:
        raise InputError(
            f"{target.name}: the name must end in .{format.extension}; `convert` changes formats."
        )
    if changes == Changes():
        raise InputError("No change was asked for: give text to replace, values, cells, or pages.")
    if (changes.cells or changes.recalculate) and format.family is not Family.SHEET:
        raise InputError(f"{source.name} has no cells: only a workbook does.")
    if (changes.merge or changes.pages is not None) and format.family is not Family.PDF:
        raise InputError(f"{source.name}: only PDFs are merged and split; `convert` it first.")
    if changes.replace and format.family is Family.PDF:
        raise InputError(
            f"{source.name}: a PDF's text cannot be replaced; edit its source and `convert` that."
        )
    for texts in (changes.replace, changes.fill, changes.cells):
        if found := _UNSTORABLE.search("".join((*texts, *texts.values()))):
            raise InputError(f"A document cannot hold the character U+{ord(found[0]):04X}.")
