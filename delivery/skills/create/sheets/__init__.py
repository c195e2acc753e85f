"""Excel workbooks, from CSV, from Markdown tables or from a JSON spec."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from delivery.skills.create.blocks import Block, Chart, Table
from delivery.skills.create.details import Details
from delivery.skills.create.outline import split_title
from delivery.skills.create.sheets.columns import Decimal
from delivery.skills.create.sheets.defaults import dressed
from delivery.skills.create.sheets.model import sheet_name
from delivery.skills.create.sheets.separated import read_csv
from delivery.skills.create.sheets.spec import Spec
from delivery.skills.create.sheets.tables import read_blocks
from delivery.skills.create.sheets.writer import write_workbook
from delivery.skills.findings import Finding

__all__ = ["Spec", "from_blocks", "from_csv", "from_spec"]

# A streamed workbook has no shared strings, which not every viewer does without, so only large ones are.
STREAMED_ABOVE_CELLS = 100_000


def _decimal(details: Details) -> Decimal:
    if details.decimal:
        return Decimal.COMMA if details.decimal == "," else Decimal.POINT
    return Decimal.LIKELY_POINT


def from_csv(text: str, name: str, target: Path, details: Details, findings: list[Finding]) -> None:
    sheet, cells = read_csv(text, sheet_name(details.title or name, []), _decimal(details), findings)
    write_workbook([sheet], target, details, streamed=cells > STREAMED_ABOVE_CELLS)


def from_blocks(blocks: Sequence[Block], target: Path, details: Details, findings: list[Finding]) -> None:
    title, content = split_title(blocks, details.title)
    details = replace(details, title=title)
    if not any(isinstance(block, Table | Chart) for block in content):
        message = (
            "The source was read as Markdown and has no table: give it a |---| line, or say that it is CSV."
        )
        findings.append(Finding("no_table", message))
    write_workbook(read_blocks(content, details, _decimal(details), findings), target, details)


def from_spec(spec: Spec, target: Path, details: Details, findings: list[Finding]) -> None:
    from delivery.skills.create.sheets.calculation import calculated

    drafts = spec.sheets(details.language.sheet, _decimal(details), findings)
    sheets = calculated(drafts, lambda draft: write_workbook(drafts, draft, details), findings)
    write_workbook(list(map(dressed, sheets)), target, details)
