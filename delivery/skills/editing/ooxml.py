"""Edits a docx, pptx or xlsx."""

from pathlib import Path

from artifacts.formats import Container, Family
from delivery.skills.checks import slides
from delivery.skills.editing.changes import Changes, Report
from delivery.skills.editing.draft import Draft
from delivery.skills.editing.text import Remains, Substitution, remains, substitute
from previews import limits
from previews.errors import DocumentError, Problem
from previews.readers.kinds import open_package
from previews.readers.package import Package, attribute, find


def edit_package(source: Path, target: Path, family: Family, changes: Changes, report: Report) -> None:
    limits.check(source)
    with source.open("rb") as stream:
        opened = open_package(stream)
        if opened is None or (opened.container, opened.family) != (Container.OOXML, family):
            raise DocumentError(
                Problem.UNREADABLE, f"It is not the {source.suffix} file that its name claims."
            )
        draft = Draft(opened.package)
        substitution = Substitution(changes)
        substitute(draft, substitution)
        left = remains(draft, changes.replace, own_charts=family is Family.SHEET)
        if family is Family.SHEET:
            _edit_workbook(draft, substitution, left, changes, report)
        else:
            substitution.account(left, report)
        _report_losses(draft, report)
        draft.save(target)
        if family is Family.SLIDES:
            _report_overflow(opened.package, target, report)


def _edit_workbook(
    draft: Draft, substitution: Substitution, left: Remains, changes: Changes, report: Report
) -> None:
    from delivery.skills.editing import workbook as cells
    from delivery.skills.editing.recalculation import recalculate
    from delivery.skills.editing.sheets import OpenWorkbook
    from delivery.skills.editing.widths import widen_columns
    from previews.office import Office

    workbook = OpenWorkbook(draft)
    if changes.replace or changes.fill:
        cells.substitute_in_cells(workbook, substitution)
        cells.add_numbers(workbook, left)
        substitution.account(left, report)
    cells.set_cells(workbook, changes.cells, report)
    cells.rename_table_columns(workbook)
    with Office() as office:
        recalculate(workbook, office, report, everything=changes.recalculate)
    widen_columns(workbook, report)


def _report_overflow(original: Package, target: Path, report: Report) -> None:
    """Only on slides that did not have the same fault before."""
    known = {(finding.code, finding.where) for finding in slides.faults(original)}
    with target.open("rb") as stream:
        report.findings += (
            finding
            for finding in slides.faults(Package(stream))
            if (finding.code, finding.where) not in known
        )


def _report_losses(draft: Draft, report: Report) -> None:
    if any(draft.parts("signature")):
        report.lost("The document's digital signature is no longer valid.")
    tracking = find(draft.package.related_xml(draft.package.main, "settings"), "trackRevisions")
    if tracking is not None and attribute(tracking) not in ("0", "false"):
        report.warn("untracked", "The document tracks changes, but these were made without a mark.")
