"""Stores new results for formulas and charts. LibreOffice calculates, but never writes the user's file."""

import io

from artifacts.documents.content.faults import formula_error
from artifacts.documents.content.selection import some
from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.findings import Report
from artifacts.documents.formats.sheets.cells import Cell, Workbook, escaped
from artifacts.documents.formats.sheets.dependents import Place, references, stale_formulas
from artifacts.documents.formats.sheets.open_workbook import OpenWorkbook
from artifacts.documents.office import Office
from artifacts.documents.package.elements import Element, child, children, find, local, remove
from artifacts.documents.package.parts import Package
from artifacts.system.file_types import FORMATS

MAX_ERRORS = 20
# What comes before calcPr in a workbook, whose elements have a fixed order.
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")


def recalculate(workbook: OpenWorkbook, office: Office, report: Report, *, everything: bool) -> None:
    stale = stale_formulas(workbook, everything=everything)
    if stale:
        try:
            results = _calculated(workbook, office)
        except DocumentError as error:
            if error.problem is not Problem.LIBREOFFICE_MISSING or everything:
                raise
            results = {}
        _store(workbook, stale, results, report)
    if everything and len(stale) == sum(find(sheet.cells[at], "v") is not None for sheet, at in stale):
        for settings in children(workbook.root, "calcPr"):
            settings.attrib.pop("fullCalcOnLoad", "")
    for sheet, at in stale:
        sheet.changed.add(at)
    changed = {(sheet, at) for sheet in workbook.sheets for at in sheet.changed}
    for _, part in workbook.package.parts("chart"):
        for source in workbook.package.tree(part).iter("{*}numRef", "{*}strRef"):
            _refresh(workbook, source, changed)
    if changed and any(workbook.package.parts("pivotTable")):
        report.warn("stale_pivot", "Pivot tables show the old figures until they are refreshed in Excel.")


def _calculated(workbook: OpenWorkbook, office: Office) -> dict[Place, Cell]:
    changed = io.BytesIO()
    workbook.package.save(changed)
    calculated = Workbook(Package(io.BytesIO(office.converted(changed.getvalue(), FORMATS["xlsx"], "xlsx"))))
    sheets = {sheet.name: sheet for sheet in workbook.sheets}
    return {
        (sheets[sheet.name], (cell.row, cell.column)): cell
        for sheet in calculated.sheets
        if sheet.name in sheets
        for cell in calculated.cells(sheet)
    }


def _store(
    workbook: OpenWorkbook, stale: dict[Place, str], results: dict[Place, Cell], report: Report
) -> None:
    unknown, errors = [], []
    for (sheet, at), formula in stale.items():
        cell, result = sheet.cells[at], results.get((sheet, at))
        # A function that LibreOffice lacks is no fault of a workbook that Excel could calculate.
        known_to_excel = "_xlfn." in formula or (at not in sheet.changed and workbook.value(cell) != "#NAME?")
        remove(find(cell, "v"))
        cell.attrib.pop("t", "")
        if result is None or result.value is None or (result.value == "#NAME?" and known_to_excel):
            unknown.append(sheet.place(at))
            continue
        if result.kind != "n":
            cell.set("t", result.kind if result.kind in ("b", "e") else "str")
        child(cell, "v", len(children(cell, "f"))).text = escaped(result.value)
        if result.kind == "e":
            errors.append(formula_error(sheet.place(at), formula, result.value))
    if len(stale) > len(unknown):
        report.done.append(f"Recalculated {len(stale) - len(unknown):,} of the workbook's formulas.")
    report.findings += errors[:MAX_ERRORS]
    if errors[MAX_ERRORS:]:
        report.warn("formula_error", f"{len(errors) - MAX_ERRORS:,} more formulas give errors.")
    if unknown:
        cause = "LibreOffice cannot calculate them" if results else "LibreOffice is missing"
        message = f"{cause}, so these formulas have no value until Excel opens the file: {some(unknown)}."
        report.warn("formula_no_value", message)
        _calculate_on_opening(workbook.root)


def _calculate_on_opening(root: Element) -> None:
    settings = find(root, "calcPr")
    if settings is None:
        after = max(index for index, element in enumerate(root) if local(element) in _BEFORE_CALCULATION)
        settings = child(root, "calcPr", after + 1)
    settings.set("fullCalcOnLoad", "1")


def _refresh(workbook: OpenWorkbook, source: Element, changed: set[Place]) -> None:
    """A chart keeps a copy of its cells, which viewers that cannot calculate draw from."""
    copy = next(source.iterchildren("{*}numCache", "{*}strCache"), None)
    if copy is None or not changed:
        return
    ranges = references(workbook, workbook.sheets[0], source.findtext("{*}f") or "") or []
    if len(ranges) != 1:
        return
    sheet, area = ranges[0]
    places = sorted(filter(area.covers, sheet.cells))
    if not any((sheet, at) in changed for at in places):
        return
    for point in children(copy, "pt"):
        remove(point)
    slot = len(copy) - len(children(copy, "extLst"))
    for at in places:
        cell = sheet.cells[at]
        if (value := workbook.value(cell)) and (local(copy) == "strCache" or cell.get("t", "n") == "n"):
            index = at[0] - area.top + at[1] - area.left
            child(child(copy, "pt", slot, idx=str(index)), "v").text = value
            slot += 1
