"""Changes a workbook's cells, and keeps what depends on them true: formulas, tables and charts."""

import re
from collections import defaultdict
from collections.abc import Mapping

from artifacts.documents.content.cell_references import Position, area_of, cell_name, position
from artifacts.documents.content.placeholders import PLACEHOLDER
from artifacts.documents.content.selection import sheet_index, some
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.ooxml.runs import CellRuns
from artifacts.documents.formats.sheets.cells import escaped, unescaped
from artifacts.documents.formats.sheets.entries import enter_formula, enter_text, enter_value
from artifacts.documents.formats.sheets.open_workbook import OpenSheet, OpenWorkbook
from artifacts.documents.operations.text import Remains, Substitution
from artifacts.documents.package.elements import Element, attribute, children, find, is_true


def substitute_in_cells(workbook: OpenWorkbook, substitution: Substitution) -> None:
    users: dict[Element, list[tuple[OpenSheet, Position]]] = defaultdict(list)
    for sheet in workbook.sheets:
        for at, cell in sheet.cells.items():
            if (string := workbook.string(cell)) is not None:
                users[string].append((sheet, at))
    for string, places in users.items():
        runs = CellRuns(string)
        if substitution.apply(runs, len(places)):
            for sheet, at in places:
                sheet.changed.add(at)
                # A cell that was only a placeholder takes a number as a number, so that sums count it.
                if PLACEHOLDER.fullmatch(runs.text.strip()):
                    enter_value(workbook, sheet.cells[at], workbook.value(sheet.cells[at]))


def add_numbers(workbook: OpenWorkbook, remains: Remains) -> None:
    """Numbers and dates are not replaced: a year may also be an amount. Whoever read them saw only text."""
    places = defaultdict(list)
    for sheet in workbook.sheets if any(re.search(r"\d", old) for old in remains) else ():
        for at, cell in sheet.cells.items():
            if find(cell, "f") is None and (shown := workbook.shown_number(cell)):
                for old in remains:
                    if re.search(rf"(?<![\d,.]){re.escape(old)}(?![,.]?\d)", shown):
                        places[old].append(sheet.place(at))
    for old, cells in places.items():
        remains[old].append(f"numbers or dates ({some(cells)}; use --set)")


def set_cells(workbook: OpenWorkbook, cells: Mapping[str, str], report: Report) -> None:
    overwritten = set()
    for reference, typed in cells.items():
        sheet, at = _locate(workbook, reference)
        where = sheet.place(at)
        _refuse_covered(sheet, at)
        cell = sheet.cell(at)
        overwritten.add(workbook.string(cell))
        if (formula := find(cell, "f")) is not None:
            _unshare(sheet, formula)
            # Excel rebuilds this list of formulas, but objects to one that names a cell without any.
            workbook.package.drop(workbook.package.main, "calcChain")
            if not typed.startswith("="):
                report.lost(f"The formula ={formula.text} was replaced by a fixed value.", where)
        if typed.startswith("="):
            enter_formula(cell, typed[1:], where)
        elif typed.startswith("'") or not enter_value(workbook, cell, typed):
            enter_text(cell, typed.removeprefix("'"), where)
        sheet.changed.add(at)
        report.done.append(
            f"Set {where} to {' '.join(typed.splitlines())}." if typed else f"Emptied {where}."
        )
        if is_true(attribute(find(sheet.root, "sheetProtection"), "sheet")):
            report.warn("protected", "The sheet is protected against changes, and stays so.", sheet.name)
    # A text that no cell shows any more would otherwise still travel with the file.
    in_use = {workbook.string(cell) for sheet in workbook.sheets for cell in sheet.cells.values()}
    for string in overwritten - in_use:
        if string is not None and (runs := CellRuns(string)).text:
            runs.rewrite([(0, len(runs.text), "")])


def _locate(workbook: OpenWorkbook, reference: str) -> tuple[OpenSheet, Position]:
    name, _, cell = reference.strip().rpartition("!")
    at = position(cell)
    if at is None:
        raise InputError(f'"{reference}" is not a cell; write it like B2 or Budget!B2.')
    names = [sheet.name for sheet in workbook.sheets]
    if name:
        return workbook.sheet(name) or workbook.sheets[sheet_index(name, names)], at
    shown = [sheet.name for sheet in workbook.stored.sheets if not sheet.hidden and sheet.name in names]
    if len(shown) != 1:
        examples = " or ".join(f"{name}!{cell}" for name in shown[:8])
        raise InputError(f"Say which sheet {cell} is on: {examples}.")
    return workbook.sheets[names.index(shown[0])], at


def _refuse_covered(sheet: OpenSheet, at: Position) -> None:
    for merged in children(find(sheet.root, "mergeCells"), "mergeCell"):
        area = area_of(merged.get("ref", ""))
        if area and area.covers(at) and at != area.first:
            first = cell_name(*area.first)
            raise InputError(f"{sheet.place(at)} is merged into {first} and would not show; set {first}.")
    for formula in sheet.root.iterfind("{*}sheetData/*/*/{*}f[@t='array']"):
        area = area_of(formula.get("ref", ""))
        if area and area.covers(at) and area.first != area.last:
            raise InputError(f"{sheet.place(at)} is part of the array formula in {formula.get('ref')}.")


def _unshare(sheet: OpenSheet, formula: Element) -> None:
    """A formula that was filled down is stored in its first cell, so the others need their own copies."""
    if formula.get("t") == "shared":
        texts, group = sheet.formula_texts(), formula.get("si")
        for at, other in sheet.formulas():
            if other.get("si") == group:
                other.attrib.clear()
                other.text = texts[at].removeprefix("=")


def rename_table_columns(workbook: OpenWorkbook) -> None:
    """A table stores its headings a second time, and Excel calls the file damaged if the two differ."""
    for sheet in workbook.sheets:
        for table in map(workbook.package.tree, workbook.package.related(sheet.part, "table")):
            area = area_of(table.get("ref", ""))
            if not area or table.get("headerRowCount") == "0":
                continue
            columns = children(find(table, "tableColumns"), "tableColumn")
            places = [(area.top, area.left + index) for index in range(len(columns))]
            names = [workbook.value(sheet.cells.get(at)) for at in places]
            for column, at, name in zip(columns, places, names, strict=True):
                old = unescaped(column.get("name", ""))
                if at not in sheet.changed or name == old:
                    continue
                if not name or [other.casefold() for other in names].count(name.casefold()) > 1:
                    raise InputError(
                        f"{sheet.place(at)} heads a table's column, and needs a text of its own."
                    )
                if any(f"[{old}]" in (f.text or "") for each in workbook.sheets for _, f in each.formulas()):
                    raise InputError(f'{sheet.place(at)} cannot be renamed: formulas use "{old}" by name.')
                enter_text(sheet.cells[at], name, sheet.place(at))
                column.set("name", escaped(name).replace("\n", "_x000a_"))
