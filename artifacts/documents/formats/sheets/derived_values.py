"""Keeps true what a workbook stores a second time: tables' headings, formulas' values and charts' data."""

import io

from artifacts.documents.content.cell_references import Area, Position
from artifacts.documents.errors import InputError, Problem
from artifacts.documents.findings import Report
from artifacts.documents.formats.sheets.calculator import UNKNOWN_NAME, Calculator
from artifacts.documents.formats.sheets.cell_input import enter_text
from artifacts.documents.formats.sheets.cells import Sheet
from artifacts.documents.formats.sheets.dependents import Marks, Precedents, dependents, formulas_of
from artifacts.documents.formats.sheets.open_workbook import OpenSheet, OpenWorkbook
from artifacts.documents.formats.sheets.strings import escaped, unescaped
from artifacts.documents.formats.sheets.tokens import Kind, tokens
from artifacts.documents.office import Office
from artifacts.documents.package.elements import Element, child, children, find, local, remove

# What comes before calcPr in a workbook, whose elements have a fixed order.
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")


def rename_table_columns(workbook: OpenWorkbook) -> None:
    """Excel calls the file damaged if a table's headings differ from its cells."""
    for sheet in workbook.sheets:
        for table in workbook.tables if sheet.changed else ():
            if table.sheet is not sheet or table.root.get("headerRowCount") == "0":
                continue
            top, left, _, right = table.area
            names = {cell.at: cell.value or "" for cell in sheet.cells(Area(top, left, top, right))}
            for index, column in enumerate(table.columns):
                at, old = (top, left + index), unescaped(column.get("name", ""))
                if at in sheet.changed and (name := names.get(at, "")) != old:
                    _refuse_heading(sheet, at, old, name, list(names.values()))
                    enter_text(sheet, at, name)
                    column.set("name", escaped(name).replace("\n", "_x000a_"))


def _refuse_heading(sheet: OpenSheet, at: Position, old: str, name: str, names: list[str]) -> None:
    if not name or [other.casefold() for other in names].count(name.casefold()) > 1:
        raise InputError(f"{sheet.place(at)} heads a table's column, and needs a text of its own.")
    formulas = [cell.formula for cell in formulas_of(sheet.workbook).values()]
    formulas += (entry.text or "" for entry in sheet.workbook.root.iter("{*}definedName"))
    used = {
        column.casefold() for text in formulas if "[" in text for t in tokens(text) for column in t.columns
    }
    if old.casefold() in used:
        raise InputError(f'{sheet.place(at)} cannot be renamed: formulas use "{old}" by name.')


def recalculate(workbook: OpenWorkbook, office: Office, report: Report, *, everything: bool) -> None:
    """Unless `everything` is asked for, a value that no change has made untrue stays as it is."""

    def draft() -> bytes:
        workbook.store()
        workbook.package.save(saved := io.BytesIO())
        return saved.getvalue()

    if not everything and not workbook.changed:
        return
    formulas = formulas_of(workbook)
    if everything or not formulas or workbook.zeros_are_stand_ins:
        stale = set(formulas)
    else:
        stale = dependents(workbook, formulas, workbook.changed)
        stale.update(key for key, cell in formulas.items() if cell.value is None)
    calculator = Calculator(office, draft, borne=() if everything else (Problem.LIBREOFFICE_MISSING,))
    sheets = {sheet.name: sheet for sheet in workbook.sheets}
    for key, cell in formulas.items():
        if key in stale:
            sheet = sheets[key[0].name]
            is_proven = cell.at not in sheet.changed and cell.value != UNKNOWN_NAME
            result = calculator.result(sheet.name, cell.at, cell.formula, is_proven=is_proven)
            element = sheet.change(cell.at)
            remove(find(element, "v"))
            element.attrib.pop("t", "")
            if result:
                sheet.new_numbers.add(cell.at)
                element.attrib.update({} if result.kind == "n" else {"t": result.kind})
                child(element, "v", len(children(element, "f"))).text = escaped(result.value)
    if count := len(stale) - len(calculator.unknown):
        report.done.append(f"Recalculated {count:,} of the workbook's formulas.")
    report.findings += calculator.findings()
    settings = find(workbook.root, "calcPr")
    if calculator.unknown:
        after = max(i for i, element in enumerate(workbook.root) if local(element) in _BEFORE_CALCULATION)
        settings = child(workbook.root, "calcPr", after + 1) if settings is None else settings
        settings.set("fullCalcOnLoad", "1")
    elif everything and settings is not None:
        settings.attrib.pop("fullCalcOnLoad", "")


def refresh_charts(workbook: OpenWorkbook, report: Report) -> None:
    """A chart keeps a copy of its cells, which viewers that cannot calculate draw from."""
    if not (changed := workbook.changed):
        return
    marks, precedents = Marks(changed), Precedents(workbook)
    for _, part in workbook.package.parts("chart"):
        for copy in list(workbook.package.tree(part).iter("{*}numCache", "{*}strCache")):
            formula = next((f.text or "" for f in children(copy.getparent(), "f")), "")
            # What a name or a table stands for may be only a part of the range that it reads.
            is_plain = [token.kind for token in tokens(formula.strip("()"))] == [Kind.REFERENCE]
            ranges = precedents.of(workbook.sheets[0], formula) if is_plain else None
            if ranges and len(ranges) == 1 and marks.within(*ranges[0]):
                _fill(copy, *ranges[0])
    if any(workbook.package.parts("pivotTable")):
        report.warn("stale_pivot", "Pivot tables show the old figures until they are refreshed in Excel.")


def _fill(copy: Element, sheet: Sheet, area: Area) -> None:
    for point in children(copy, "pt"):
        remove(point)
    for cell in sheet.cells(area):
        if cell.value and (local(copy) == "strCache" or cell.kind == "n"):
            index = cell.row - area.top + cell.column - area.left
            child(child(copy, "pt", idx=str(index)), "v").text = escaped(cell.value)
    copy.extend(children(copy, "extLst"))
