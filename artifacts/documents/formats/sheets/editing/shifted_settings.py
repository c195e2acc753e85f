"""Carries a sheet's settings along with its cells: merges, links, filters, widths, frozen panes and page breaks."""

from copy import deepcopy
from itertools import pairwise

from artifacts.documents.content.cell_references import Area, cell_name, position
from artifacts.documents.formats.sheets.editing.coverage import areas_of, discard, set_areas
from artifacts.documents.formats.sheets.editing.shifted_rules import Likenesses
from artifacts.documents.formats.sheets.editing.shifts import Move, Shift, joined
from artifacts.documents.formats.sheets.open_workbook import OpenSheet
from artifacts.documents.package.elements import Element, children, integer, local, relationship_id, remove

_FILTERS = ("{*}autoFilter", "{*}nsvFilter")
_WITH_CELLS = """cellSmartTags cellWatch hyperlink ignoredError inputCells mergeCell protectedRange singleXmlCell
sortCondition sortState sparkline webPublishItem"""


def shift_settings(sheet: OpenSheet, shift: Shift, likenesses: Likenesses) -> None:
    package, frame = sheet.workbook.package, sheet.frame
    links = {relationship_id(link) for link in frame.iter("{*}hyperlink")}
    for root in (
        frame,
        *map(package.tree, package.related(sheet.part, "namedSheetView", "tableSingleCells")),
    ):
        shift_ranges(root, shift)
    package.unrelate(sheet.part, *links - {relationship_id(link) for link in frame.iter("{*}hyperlink")})
    vars(sheet).pop("merged", None)
    for size in children(frame, "dimension"):
        set_areas(size, [*filter(None, map(shift.area, areas_of(size)))] or [Area(1, 1, 1, 1)])
    for pane in list(frame.iter("{*}pane")):
        _shift_pane(pane, shift)
    for breaks in list(frame.iter("{*}rowBreaks" if shift.axis.of_rows else "{*}colBreaks")):
        _shift_breaks(breaks, shift)
    for listing in children(frame, "cols") if not shift.axis.of_rows else ():
        _shift_widths(listing, shift, likenesses)


def shift_ranges(root: Element, shift: Shift) -> None:
    """Of a sheet, or of a part that belongs to one."""
    for buttons in list(root.iter(*_FILTERS)):
        _shift_filter(buttons, shift)
    for setting in list(root.iter(*("{*}" + name for name in _WITH_CELLS.split()))):
        old = areas_of(setting)
        new = list(filter(None, map(shift.area, old)))
        if local(setting) == "mergeCell":
            new = [area for area in new if area.first != area.last]
        if new != old:
            set_areas(setting, new)


def _shift_filter(buttons: Element, shift: Shift) -> None:
    """It goes with the row of its buttons."""
    for old in areas_of(buttons):
        new = shift.area(old)
        if new is None or (shift.axis.of_rows and shift.line(old.top) is None):
            remove(buttons)
            return
        set_areas(buttons, [new])
        for column in list(buttons.iter("{*}filterColumn", "{*}columnFilter")) * (not shift.axis.of_rows):
            number = shift.line(old.left + integer(column.get("colId")))
            if number and new.left <= number <= new.right:
                column.set("colId", str(number - new.left))
            else:
                remove(column)


def _shift_pane(pane: Element, shift: Shift) -> None:
    view, index = pane.getparent(), not shift.axis.of_rows
    key, other = ("xSplit", "ySplit") if index else ("ySplit", "xSplit")
    count = integer(pane.get(key))
    if view is None or not count or not pane.get("state", "").startswith("frozen") or isinstance(shift, Move):
        return
    first = (position(view.get("topLeftCell", "")) or (1, 1))[index]
    span = shift.span(first, first + count - 1)
    new = max(span[1] - first + 1, 0) if span else 0
    if new == count:
        return
    at = list(position(pane.get("topLeftCell", "")) or (1, 1))
    at[index] = first + new
    pane.attrib.update({key: str(new), "topLeftCell": cell_name(*at)})
    if not new:
        del pane.attrib[key]
        pane.set("activePane", "bottomLeft" if index else "topRight")
        for gone in children(view, "selection") + [pane] * (not integer(pane.get(other))):
            remove(gone)


def _shift_breaks(breaks: Element, shift: Shift) -> None:
    """A break is stored as the number of lines before it."""
    kept = {}
    for each in breaks:
        if (number := shift.landing(integer(each.get("id")) + 1)) > 1:
            each.set("id", str(number - 1))
            kept[number] = each
    breaks[:] = [kept[number] for number in sorted(kept)]
    breaks.set("count", str(len(kept)))
    breaks.set("manualBreakCount", str(sum(each.get("man") in ("1", "true") for each in breaks)))
    if not kept:
        remove(breaks)


def _shift_widths(listing: Element, shift: Shift, likenesses: Likenesses) -> None:
    found: list[tuple[tuple[int, int], Element]] = []
    for old in children(listing, "col"):
        first, last = integer(old.get("min")), min(integer(old.get("max")), shift.axis.most)
        pieces = list(pairwise([first, *(edge for edge in shift.edges if first < edge <= last), last + 1]))
        kept = [span for start, after in pieces if (span := shift.span(start, after - 1))]
        new = [
            span
            for start, after in pieces
            for line in {start, after - 1}
            for span in likenesses.get(line, ())
        ]
        if old.get("hidden") in ("1", "true"):
            shown = deepcopy(old)
            for key in ("hidden", *("width", "customWidth") * (not integer(old.get("width")))):
                shown.attrib.pop(key, "")
            found += ((span, deepcopy(shown)) for span in new)
            new = []
        found += ((span, deepcopy(old)) for span in joined(kept + new))
    for (first, last), settings in found:
        settings.attrib.update({"min": str(first), "max": str(min(last, shift.axis.most))})
    listing[:] = [settings for _, settings in sorted(found, key=lambda each: each[0])]
    if not found:
        discard(listing)
