"""Makes a workbook, or one more sheet of a workbook, from a spec."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

from artifacts.documents.content.details import Details, Paper
from artifacts.documents.content.language import ENGLISH
from artifacts.documents.content.theme import Theme
from artifacts.documents.files import ReadFile
from artifacts.documents.findings import Finding, Report
from artifacts.documents.formats.sheets.editing.copying.sheets import graft
from artifacts.documents.formats.sheets.editing.copying.styles import normal_font
from artifacts.documents.formats.sheets.editing.new_sheets import ask_for_values, for_a_while
from artifacts.documents.formats.sheets.editor import WorkbookEditor
from artifacts.documents.formats.sheets.fixed_values import opened
from artifacts.documents.formats.sheets.grammar.names import Names
from artifacts.documents.formats.sheets.open_workbook import OpenSheet, OpenWorkbook
from artifacts.documents.formats.sheets.writing import Spec, read_spec
from artifacts.documents.formats.sheets.writing.calculation import (
    Results,
    calculated,
    results_in_host,
    results_of,
)
from artifacts.documents.formats.sheets.writing.defaults import dressed
from artifacts.documents.formats.sheets.writing.model import Sheet
from artifacts.documents.formats.sheets.writing.spec_additions import Addition
from artifacts.documents.formats.sheets.writing.writer import written
from artifacts.documents.formats.source import Source
from artifacts.documents.office import Office
from artifacts.documents.operations.operation import Context
from artifacts.documents.operations.spec_operations import apply_all, operations_of, still_true
from artifacts.documents.package.elements import attribute, find
from artifacts.documents.package.parts import Package
from artifacts.system.file_types import FORMATS, Family


def create_workbook(
    drafts: list[Sheet],
    additions: Sequence[Addition],
    target: Path,
    details: Details,
    read: ReadFile,
    office: Office,
    findings: list[Finding],
) -> None:
    def no_other(name: str) -> NoReturn:
        raise AssertionError("No key of a spec opens another document.")

    def context_of(stream: BinaryIO) -> Context:
        source = Source(stream, FORMATS["xlsx"], office, Package(stream, editable=True), Family.SHEET)
        return Context(WorkbookEditor(source, Report()), read, no_other)

    def calculate() -> Results:
        apply_all(operations, draft := context_of(written(drafts, details)), only_naming=True)
        return results_of(draft.workbook.workbook, office, of_draft)

    # Before anything is calculated, so that a mistake in them is told at once.
    operations = operations_of(additions, drafts)
    of_draft: list[Finding] = []
    sheets = list(map(dressed, calculated(drafts, calculate)))
    apply_all(operations_of(additions, sheets), context := context_of(written(sheets, details)))
    context.editor.save(target)
    findings += [*still_true(of_draft, context.workbook.workbook), *context.editor.report.findings]


def add_sheet(given: dict[str, Any], context: Context) -> OpenSheet:
    """The writer makes it alone in a workbook, from which it is copied. A draft of it is calculated here first."""
    editor = context.workbook
    workbook, details, spec = editor.workbook, _details(editor.workbook), Spec({"sheets": [given]})
    editor.bring_up_to_date()
    drafts = read_spec(spec, details, editor.report.findings, Names.of(workbook, with_links=False))
    operations = operations_of(spec.additions, drafts)
    of_draft: list[Finding] = []

    def put(sheet: Sheet) -> OpenSheet:
        return graft(opened(written([sheet], details, date1904=workbook.date1904)), workbook)

    def calculate() -> Results:
        report, editor.report = editor.report, Report()
        with for_a_while(workbook):
            draft = put(replace(drafts[0], charts=()))
            apply_all(operations, context, only_naming=True)
            results = results_in_host(draft, editor.source, of_draft)
        editor.report = report
        return results

    (final,) = map(dressed, calculated(drafts, calculate))
    sheet = put(final)
    ask_for_values(sheet)
    apply_all(operations_of(spec.additions, [final]), context)
    if of_draft:
        editor.bring_up_to_date()
        editor.report.findings += still_true(of_draft, workbook)
    return sheet


def _details(workbook: OpenWorkbook) -> Details:
    """The workbook's own font and paper. Widths are counted in the digits of that font, whatever its size."""
    setups = (find(sheet.frame, "pageSetup") for sheet in workbook.sheets)
    paper = next(filter(None, (attribute(setup, "paperSize") for setup in setups)), "")
    font = normal_font(workbook)[0]
    theme = Theme(text_font=font, heading_font=font)
    return Details(ENGLISH, paper=Paper.LETTER if paper == "1" else Paper.A4, theme=theme)
