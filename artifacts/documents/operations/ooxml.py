"""Edits a docx, pptx or xlsx."""

from pathlib import Path

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.findings import Report
from artifacts.documents.formats.slides import faults
from artifacts.documents.office import Office
from artifacts.documents.operations.changes import Changes
from artifacts.documents.operations.text import Remains, Substitution, remains, substitute
from artifacts.documents.package import limits
from artifacts.documents.package.elements import attribute, find
from artifacts.documents.package.kinds import open_package
from artifacts.documents.package.parts import Package
from artifacts.system.file_types import Container, Family


def edit_package(
    source: Path, target: Path, family: Family, changes: Changes, office: Office, report: Report
) -> None:
    limits.check(source)
    with source.open("rb") as stream:
        opened = open_package(stream)
        if opened is None or (opened.container, opened.family) != (Container.OOXML, family):
            raise DocumentError(
                Problem.UNREADABLE, f"It is not the {source.suffix} file that its name claims."
            )
        package = Package(stream, editable=True)
        substitution = Substitution(changes)
        substitute(package, substitution)
        left = remains(package, changes.replace, own_charts=family is Family.SHEET)
        if family is Family.SHEET:
            _edit_workbook(package, substitution, left, changes, office, report)
        else:
            substitution.account(left, report)
        _report_losses(package, report)
        package.save(target)
        if family is Family.SLIDES:
            _report_overflow(opened.package, target, report)


def _edit_workbook(
    package: Package,
    substitution: Substitution,
    left: Remains,
    changes: Changes,
    office: Office,
    report: Report,
) -> None:
    from artifacts.documents.formats.sheets import editor as cells
    from artifacts.documents.formats.sheets.open_workbook import OpenWorkbook
    from artifacts.documents.formats.sheets.recalculation import recalculate
    from artifacts.documents.formats.sheets.widths import widen_columns

    workbook = OpenWorkbook(package)
    if changes.replace or changes.fill:
        cells.substitute_in_cells(workbook, substitution)
        cells.add_numbers(workbook, left)
        substitution.account(left, report)
    cells.set_cells(workbook, changes.cells, report)
    cells.rename_table_columns(workbook)
    recalculate(workbook, office, report, everything=changes.recalculate)
    widen_columns(workbook, report)


def _report_overflow(original: Package, target: Path, report: Report) -> None:
    """Only on slides that did not have the same fault before."""
    known = {(finding.code, finding.where) for finding in faults.faults(original)}
    with target.open("rb") as stream:
        report.findings += (
            finding
            for finding in faults.faults(Package(stream))
            if (finding.code, finding.where) not in known
        )


def _report_losses(package: Package, report: Report) -> None:
    if any(package.parts("signature")):
        report.lost("The document's digital signature is no longer valid.")
    tracking = find(package.related_xml(package.main, "settings"), "trackRevisions")
    if tracking is not None and attribute(tracking) not in ("0", "false"):
        report.warn("untracked", "The document tracks changes, but these were made without a mark.")
