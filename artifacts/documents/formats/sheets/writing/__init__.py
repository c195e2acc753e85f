"""Excel workbooks, from CSV, from Markdown tables or from a JSON spec."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from artifacts.documents.content.blocks import Chart, NewBlock, Table
from artifacts.documents.content.details import Details
from artifacts.documents.content.plain_blocks import lowered
from artifacts.documents.content.title import split_title
from artifacts.documents.findings import Finding
from artifacts.documents.formats.sheets.grammar.names import Names
from artifacts.documents.formats.sheets.writing.calculation import Results, calculated, results_of
from artifacts.documents.formats.sheets.writing.columns import Decimal
from artifacts.documents.formats.sheets.writing.defaults import dressed
from artifacts.documents.formats.sheets.writing.from_csv import read_csv
from artifacts.documents.formats.sheets.writing.model import Sheet, sheet_name
from artifacts.documents.formats.sheets.writing.spec import Spec
from artifacts.documents.formats.sheets.writing.tables import read_blocks
from artifacts.documents.formats.sheets.writing.writer import write_workbook, written
from artifacts.documents.office import Office

__all__ = ["Spec", "from_blocks", "from_csv", "from_spec", "read_spec"]

# A streamed workbook has no shared strings, which not every viewer does without, so only large ones are.
STREAMED_ABOVE_CELLS = 100_000


def decimal_of(details: Details) -> Decimal:
    if details.decimal:
        return Decimal.COMMA if details.decimal == "," else Decimal.POINT
    return Decimal.LIKELY_POINT


def from_csv(text: str, name: str, target: Path, details: Details, findings: list[Finding]) -> None:
    sheet, cells = read_csv(text, sheet_name(details.title or name, []), decimal_of(details), findings)
    write_workbook([sheet], target, details, streamed=cells > STREAMED_ABOVE_CELLS)


def from_blocks(blocks: Sequence[NewBlock], target: Path, details: Details, findings: list[Finding]) -> None:
    title, content = split_title(lowered(blocks), details.title)
    details = replace(details, title=title)
    if not any(isinstance(block, Table | Chart) for block in content):
        message = (
            "The source was read as Markdown and has no table: give it a |---| line, or say that it is CSV."
        )
        findings.append(Finding("no_table", message))
    write_workbook(read_blocks(content, details, decimal_of(details), findings), target, details)


def read_spec(
    spec: Spec, details: Details, findings: list[Finding], host: Names | None = None
) -> list[Sheet]:
    """`host` is what formulas may use of the workbook which the sheets join."""
    return spec.sheets(details.language.sheet, decimal_of(details), findings, host or Names([]))


def from_spec(
    drafts: list[Sheet], target: Path, details: Details, office: Office, findings: list[Finding]
) -> None:
    def calculate() -> Results:
        from artifacts.documents.formats.sheets.fixed_values import opened

        return results_of(opened(written(drafts, details)), office, findings)

    write_workbook(list(map(dressed, calculated(drafts, calculate))), target, details)
