"""Inserts, deletes and moves a sheet's rows or columns, and has all that refers to them follow."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import groupby

from artifacts.documents.content.cell_references import MAX_COLUMN, Area, cell_name
from artifacts.documents.content.selection import some
from artifacts.documents.findings import Report
from artifacts.documents.formats.sheets.editing import new_rows
from artifacts.documents.formats.sheets.editing.cell_formulas import follow_in_cells
from artifacts.documents.formats.sheets.editing.following import (
    begin_restructuring,
    follow,
    follow_in_sources,
    warn_of_broken,
)
from artifacts.documents.formats.sheets.editing.shifted_cells import refuse_cut_arrays, shift_cells
from artifacts.documents.formats.sheets.editing.shifted_formulas import ShiftedFormulas
from artifacts.documents.formats.sheets.editing.shifted_objects import shift_objects
from artifacts.documents.formats.sheets.editing.shifted_rules import Likenesses, shift_rules
from artifacts.documents.formats.sheets.editing.shifted_settings import shift_settings
from artifacts.documents.formats.sheets.editing.shifted_tables import (
    refuse_tearing,
    shift_column_formulas,
    shift_tables,
)
from artifacts.documents.formats.sheets.editing.shifts import Deletion, Insertion, Shift
from artifacts.documents.formats.sheets.open_workbook import OpenSheet

_HEAD = Area(1, 1, 20, MAX_COLUMN)


def refuse(sheet: OpenSheet, shift: Shift) -> None:
    """What Excel would not allow either."""
    refuse_tearing(sheet, shift)
    refuse_cut_arrays(sheet, shift)


def shift_sheet(sheet: OpenSheet, shift: Shift, report: Report, likenesses: Likenesses | None = None) -> None:
    rewording = ShiftedFormulas(sheet, shift)
    refuse(sheet, shift)
    if isinstance(shift, Deletion):
        _warn_of_titles(sheet, shift, report)
        _keep_merged_values(sheet, shift)
    if likenesses is None:
        likenesses = new_rows.likenesses(sheet, shift) if isinstance(shift, Insertion) else {}
    follow_shift(rewording, rewording, likenesses, report)
    for old, spans in likenesses.items() if shift.axis.of_rows else ():
        for first, last in spans:
            new_rows.dress_rows(sheet, shift.line(old) or old, (first, last))
    shift_tables(sheet, shift, report)


def follow_shift(
    rewording: ShiftedFormulas, of_rules: ShiftedFormulas, likenesses: Likenesses, report: Report
) -> None:
    """All but the looks of new rows, and the tables, which wait for those."""
    sheet, shift, workbook = rewording.sheet, rewording.shift, rewording.sheet.workbook
    begin_restructuring(workbook, report)
    follow(workbook, rewording, report, relative=False)
    warn_of_broken(list(dict.fromkeys(_shift_relative(of_rules, likenesses))), report)
    follow_in_sources(workbook, rewording, report)
    follow_in_cells(workbook, rewording, but=sheet)
    shift_objects(sheet, shift, report)
    shift_cells(rewording, likenesses)
    shift_settings(sheet, shift, likenesses)
    sheet.origins.append(lambda at: shift.position(at, back=True))


def _warn_of_titles(sheet: OpenSheet, shift: Deletion, report: Report) -> None:
    """A title stands in some column without being of it."""
    merged, lone = {area.first for area in sheet.merged if shift.area(area)}, list[str]()
    for _, row in groupby(sheet.cells(_HEAD), lambda cell: cell.row) if not shift.axis.of_rows else ():
        cell, *others = row
        if len(others) > 1:
            if lone:
                report.lost(
                    f"The deleted columns held a title or remark above the list: {some(lone)}.", sheet.name
                )
            return
        if cell.kind != "n" and shift.line(cell.column) is None and cell.at not in merged:
            lone.append(f'"{sheet.workbook.shown(cell)}" in {cell_name(*cell.at)}')


def _keep_merged_values(sheet: OpenSheet, shift: Deletion) -> None:
    """A title or a group's label is stored in the first of its merged cells, and is meant for those that stay too."""
    for area in sheet.merged:
        new = shift.area(area)
        if new and shift.position(area.first) is None and (cell := sheet.cell(area.first)):
            at = shift.position(new.first, back=True) or area.first
            model = deepcopy(sheet.element(area.first))
            new_rows.copy_cell(sheet, model, cell.formula[1:], at)


def _shift_relative(rewording: ShiftedFormulas, likenesses: Likenesses) -> Iterator[str]:
    """The formulas that are written once for many cells."""
    workbook = rewording.sheet.workbook
    for other in workbook.sheets:
        yield from shift_rules(other, rewording, likenesses)
    for table in workbook.tables:
        yield from shift_column_formulas(table, rewording)
