"""`convert` of a PDF, a scan or a photo to a workbook or a CSV: its tables."""

from pathlib import Path
from tempfile import TemporaryDirectory

from artifacts.documents.commands.call import Call
from artifacts.documents.commands.csv_export import write_separated
from artifacts.documents.commands.output import capped
from artifacts.documents.content.selection import quoted
from artifacts.documents.findings import Finding
from artifacts.documents.formats.pdf_sheets.workbook import Tables
from artifacts.documents.formats.registry import open_source
from artifacts.documents.package import limits
from artifacts.system.file_types import Container, format_of


def write_tables(
    source: Path, target: Path, call: Call, pages: str | None, sheet: str | None, decimal: str | None
) -> list[Finding]:
    """A CSV holds one table, which `sheet` chooses, and nothing else."""
    with limits.opened(source) as stream:
        _, opened = open_source(stream, format_of(source), call.office)
        tables = Tables(opened.stream, opened.format, pages, decimal)
    if format_of(target).container is not Container.DELIMITED:
        return list(capped(tables.write(target)))
    with TemporaryDirectory(prefix="duduclaw-convert-") as folder:
        typed = Path(folder, "table.xlsx")
        findings = tables.write(typed, is_bare=True, only=sheet or "1")
        findings += write_separated(typed, target, call.office, None)
    if sheet is None and len(tables.names) > 1:
        message = (
            f"A CSV holds one table, here the first of {quoted(tables.names)}; choose another with --sheet."
        )
        findings.append(Finding("not_kept", message))
    return list(capped(findings))
