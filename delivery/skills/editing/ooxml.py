"""Edits a docx, pptx or xlsx."""

from pathlib import Path

from artifacts.formats import Container, Family
from delivery.skills.editing.changes import Changes, Report
from delivery.skills.editing.draft import Draft
from delivery.skills.editing.text import Substitution, report_remains, substitute
from previews import limits
from previews.errors import DocumentError, Problem
from previews.office import Office
from previews.readers.kinds import open_package
from previews.readers.package import attribute, find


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
        if family is Family.SHEET:
            _edit_workbook(draft, substitution, changes, report)
        else:
            substitution.account(report)
        report_remains(draft, changes.replace, report, own_charts=family is Family.SHEET)
        _report_losses(draft, report)
        draft.save(target)


def _edit_workbook(draft: Draft, substitution: Substitution, changes: Changes, report: Report) -> None:
    from delivery.skills.editing.recalculation import recalculate
    from delivery.skills.editing.sheets import OpenWorkbook
    from delivery.skills.editing.workbook import rename_table_columns, set_cells, substitute_in_cells

    workbook = OpenWorkbook(draft)
    if changes.replace or changes.fill:
        substitute_in_cells(workbook, substitution)
        substitution.account(report)
    set_cells(workbook, changes.cells, report)
    rename_table_columns(workbook)
    with Office() as office:
        recalculate(workbook, office, report, everything=changes.recalculate)


def _report_losses(draft: Draft, report: Report) -> None:
    if any(draft.parts("signature")):
        report.lost("The document's digital signature is no longer valid.")
    tracking = find(draft.package.related_xml(draft.package.main, "settings"), "trackRevisions")
    if tracking is not None and attribute(tracking) not in ("0", "false"):
        report.warn("untracked", "The document tracks changes, but these were made without a mark.")
