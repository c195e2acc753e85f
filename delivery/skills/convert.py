"""`duduclaw-office convert`: a document in another format, with a word on what that format cannot hold."""

import argparse
import csv
import re
from itertools import takewhile
from pathlib import Path

from artifacts.formats import Container, Family, format_of
from delivery.skills.documents import named, readable
from delivery.skills.errors import SkillError
from delivery.skills.files import local_files
from delivery.skills.findings import Finding
from delivery.skills.output import announce, refuse_overwrite, undeliverable, writing
from previews.office import Office
from previews.office.order import EXPORT_FILTERS
from previews.readers import can_extract, extract
from previews.readers.blocks import Note, Paragraph, Section, Table
from previews.readers.references import column_number
from previews.readers.selection import some

MAX_CSV_CELLS = 20_000_000
_SHEET_TITLE = 300
# What a spreadsheet would run on opening a CSV. A signed number is only a number.
_AS_FORMULA = re.compile(r"[=@]|[-+](?![^\w(]*[\d.,' ]*\W?$)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument(
        "--out", "-o", type=Path, metavar="FILE", required=True, help="its extension chooses the format"
    )
    parser.add_argument("--sheet", help="the sheet that a CSV is made of; default: the first")


def run(arguments: argparse.Namespace) -> int:
    announce(arguments.out, convert(arguments.file, arguments.out, arguments.sheet))
    return 0


def convert(source: Path, target: Path, sheet: str | None = None) -> list[Finding]:
    """Write `target`, whole or not at all. Raises one of `errors.EXPECTED`."""
    given, wanted = format_of(source), format_of(target)
    to_separated = given.family is Family.SHEET and wanted.container is Container.DELIMITED
    with named(source):
        readable(source)
        refuse_overwrite(target, [source])
        if sheet is not None and not to_separated:
            raise SkillError("A sheet is chosen only when a workbook becomes a CSV.")
        if given.extension in ("md", "json", "txt"):
            raise SkillError(f"{source.name}: use `create` to make a document from text.", "unsupported_type")
        if not can_extract(source.name):
            raise SkillError(f"{source.name}: only office documents and PDFs convert.", "unsupported_type")
        if wanted.extension not in (offered := {*EXPORT_FILTERS.get(given.family, ()), "md", "txt"}):
            advice = "for anything else, `extract` its text and `create` a document"
            message = (
                f"{target.name}: a .{given.extension} converts to {', '.join(sorted(offered))}; {advice}."
            )
            raise SkillError(message, "unsupported_type")
        if given.container is Container.DELIMITED and wanted.extension == "xlsx":
            from delivery.skills.create import Options, create

            return create(
                source.read_bytes(), target, local_files(source.parent), Options(source_format="csv")
            )
        with writing(target) as temporary:
            if wanted.extension in ("md", "txt"):
                findings = _to_text(source, temporary)
            elif to_separated:
                findings = _to_separated(source, temporary, sheet)
            else:
                findings = _with_libreoffice(source, temporary)
            return findings + undeliverable(temporary)


def _to_text(source: Path, target: Path) -> list[Finding]:
    extraction = extract(source, calculate=True)
    text = extraction.markdown if format_of(target).extension == "md" else extraction.text
    target.write_text(text + "\n", encoding="utf-8")
    return [Finding("not_kept", warning) for warning in extraction.warnings]


def _to_separated(source: Path, target: Path, sheet: str | None) -> list[Finding]:
    """Values as they are shown, each in its own row and column."""
    findings = []
    with Office() as office:
        if sheet is None and format_of(source).container is not Container.DELIMITED:
            # The first sheet that is not hidden, without reading the others.
            first = next(iter(extract(source, max_chars=_SHEET_TITLE, office=office).blocks), None)
            if isinstance(first, Section):
                sheet = first.name
                if first.total > 1:
                    message = f"A CSV holds one sheet, here {first}; choose another with --sheet."
                    findings.append(Finding("not_kept", message))
        extraction = extract(source, sheet=sheet, calculate=True, office=office)
    if extraction.truncated:
        raise SkillError(f"{source.name} holds too much text to convert.", "too_large")
    findings += (Finding("not_kept", warning) for warning in extraction.warnings)
    rows = []
    # A table after a note is the data of a chart.
    for block in takewhile(lambda block: not isinstance(block, Note), extraction.blocks):
        if isinstance(block, Paragraph):
            rows.append([block.text])
        elif isinstance(block, Table):
            rows += _spread(block) if block.columns else block.rows
    if not rows:
        raise SkillError(f"{source.name}: the sheet is empty; choose another with --sheet.")
    if formulas := [text for row in rows for text in row if _AS_FORMULA.match(text)]:
        message = f"An apostrophe keeps these from running as formulas: {some(formulas, 3)[:200]}."
        findings.append(Finding("kept_as_text", message))
    # Without the byte order mark, Excel reads UTF-8 in the system's legacy encoding.
    with target.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream, delimiter="\t" if format_of(target).extension == "tsv" else ",")
        writer.writerows(["'" + text if _AS_FORMULA.match(text) else text for text in row] for row in rows)
    return findings


def _spread(table: Table) -> list[list[str]]:
    """With the empty rows and columns that reading left out."""
    columns = list(map(column_number, table.columns))
    if columns[-1] * table.row_numbers[-1] > MAX_CSV_CELLS:
        raise SkillError(f"The CSV would have more than {MAX_CSV_CELLS:,} cells.", "too_large")
    rows = [[""] * columns[-1] for _ in range(table.row_numbers[-1])]
    for number, row in zip(table.row_numbers, table.rows, strict=True):
        for column, text in zip(columns, row, strict=True):
            rows[number - 1][column - 1] = text
    return rows


def _with_libreoffice(source: Path, target: Path) -> list[Finding]:
    with Office() as office:
        office.convert(source, target)
    if format_of(target).family is Family.PDF:
        from delivery.skills.check import check

        return [finding for finding in check(target) if finding.code in ("missing_glyph", "no_text")]
    findings = [
        Finding("not_kept", "LibreOffice wrote the file anew, so its layout may differ: `render` it.")
    ]
    if format_of(source).extension.endswith("m"):
        findings.append(Finding("not_kept", "Macros are not carried over."))
    return findings
