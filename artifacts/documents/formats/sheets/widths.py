"""Widens a column whose new number would not fit, because Excel would show it as ####."""

from collections import defaultdict
from copy import deepcopy

from artifacts.documents.content.cell_references import area_of, column_letters
from artifacts.documents.content.numbers.format_codes import GENERAL
from artifacts.documents.content.text_width import text_width
from artifacts.documents.findings import Report
from artifacts.documents.formats.sheets.open_workbook import OpenSheet, OpenWorkbook
from artifacts.documents.package.elements import Element, attribute, child, children, find, integer, is_true

# Widths are counted in digits, and include the cell's margins.
_DEFAULT_WIDTH = "9.14"
_MARGINS = 0.71


def widen_columns(workbook: OpenWorkbook, report: Report) -> None:
    for sheet in workbook.sheets:
        if not sheet.changed:
            continue
        merged = [
            area_of(cells.get("ref", "")) for cells in children(find(sheet.root, "mergeCells"), "mergeCell")
        ]
        spanning = {area.first for area in merged if area and area.right > area.left}
        columns = {column for _, column in sheet.changed}
        new, kept = defaultdict[int, float](float), defaultdict[int, float](float)
        for at, cell in sheet.cells.items():
            if at[1] in columns and at not in spanning:
                widest = new if at in sheet.changed else kept
                widest[at[1]] = max(widest[at[1]], _needed(workbook, cell))
        default = attribute(find(sheet.root, "sheetFormatPr"), "defaultColWidth", _DEFAULT_WIDTH)
        for column, needed in sorted(new.items()):
            settings = sheet.column(column)
            # Numbers as long as those that were there will fit too, whatever the font.
            room = max(float(attribute(settings, "width", default)), kept[column])
            if needed > room and not is_true(attribute(settings, "hidden")):
                _own_settings(sheet, column).attrib.update({"width": f"{needed + 1:.1f}", "customWidth": "1"})
                report.done.append(f"Widened column {column_letters(column)} of {sheet.name} to fit.")


def _needed(workbook: OpenWorkbook, cell: Element) -> float:
    shown = workbook.shown_number(cell)
    if workbook.stored.number_format(integer(cell.get("s"))) == GENERAL:
        # This format drops decimals until the number fits.
        shown = shown.partition(".")[0]
    return text_width(shown, 1) / text_width("0", 1) + _MARGINS if shown else 0


def _own_settings(sheet: OpenSheet, column: int) -> Element:
    own = sheet.column(column)
    if own is None:
        spans = find(sheet.root, "cols")
        if spans is None:
            spans = child(sheet.root, "cols", sheet.root.index(children(sheet.root, "sheetData")[0]))
        own = child(spans, "col", sum(integer(span.get("min")) < column for span in spans))
    else:
        before, after = deepcopy(own), deepcopy(own)
        if integer(own.get("min")) < column:
            before.set("max", str(column - 1))
            own.addprevious(before)
        if integer(own.get("max")) > column:
            after.set("min", str(column + 1))
            own.addnext(after)
    own.attrib.update({"min": str(column), "max": str(column)})
    return own
