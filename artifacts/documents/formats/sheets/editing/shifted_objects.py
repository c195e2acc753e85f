"""Carries what lies over a sheet along with its cells: comments, pictures, charts, shapes and controls."""

import re

from artifacts.documents.content.cell_references import Area, cell_name, position
from artifacts.documents.content.selection import some
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.sheets.editing.shifts import (
    COLUMNS,
    ROWS,
    Insertion,
    Move,
    Shift,
    Span,
)
from artifacts.documents.formats.sheets.editing.vml import vml_trees
from artifacts.documents.formats.sheets.open_workbook import OpenSheet
from artifacts.documents.package.elements import (
    COMPATIBILITY,
    RELATIONSHIP_NAMESPACES,
    Element,
    attribute,
    children,
    find,
    integer,
    local,
    remove,
)
from artifacts.documents.package.parts import Package


def shift_objects(sheet: OpenSheet, shift: Shift, report: Report) -> None:
    """Before the cells are shifted."""
    package = sheet.workbook.package
    _shift_comments(sheet, shift, report)
    for own in [each for root in vml_trees(sheet) for each in root.iter("{*}ClientData")]:
        _shift_box(own, shift)
    for anchor in sheet.frame.iter("{*}anchor"):
        _carry(anchor, shift)
    controls = {each.get("shapeId") for each in sheet.frame.iter("{*}control", "{*}oleObject")}
    for part in package.related(sheet.part, "drawing"):
        for anchor in list(package.tree(part).iter("{*}twoCellAnchor", "{*}oneCellAnchor")):
            named = next(anchor.iter("{*}cNvPr"), None)
            if attribute(named, "id") in controls or anchor.find(".//{*}compatExt") is not None:
                _carry(anchor, shift)
            elif not _shift_drawn(anchor, sheet, shift):
                report.lost(
                    f'"{attribute(named, "name")}" stood in the deleted cells, and went with them.',
                    sheet.name,
                )
                remove_drawn(package, part, anchor)


def _shift_comments(sheet: OpenSheet, shift: Shift, report: Report) -> None:
    package, lost = sheet.workbook.package, []
    for root in map(package.tree, package.related(sheet.part, "comments", "threadedComment")):
        for comment in list(root.iter("{*}comment", "{*}threadedComment")):
            if (old := position(comment.get("ref", "").partition(":")[0])) and (new := shift.position(old)):
                comment.set("ref", cell_name(*new))
            elif old:
                lost.append(cell_name(*old))
                remove(comment)
    if lost:
        report.lost(f"The comments on {some(list(dict.fromkeys(lost)))} went with their cells.", sheet.name)


def _shift_box(own: Element, shift: Shift) -> None:
    """A note's box keeps its place beside its cell. All is counted from 0."""
    anchor, line = find(own, "Anchor"), find(own, "Row" if shift.axis.of_rows else "Column")
    numbers = [] if anchor is None else list(map(int, re.findall(r"-?\d+", anchor.text or "")))
    first = 2 * shift.axis.of_rows
    if own.get("ObjectType") == "Note" and line is not None:
        if (new := shift.line(old := integer(line.text) + 1)) is None:
            remove(own.getparent())
            return
        line.text, steps = str(new - 1), new - old
    else:
        steps = _steps(numbers[first] + 1, shift) if len(numbers) == 8 else 0
    if anchor is not None and steps and len(numbers) == 8:
        steps = max(steps, -numbers[first])
        numbers[first], numbers[first + 4] = numbers[first] + steps, numbers[first + 4] + steps
        anchor.text = ", ".join(map(str, numbers))


def _steps(line: int, shift: Shift) -> int:
    return shift.landing(line) - line


def _marks(anchor: Element, of_rows: bool) -> list[tuple[Element, Element]]:
    """Of each corner, its line and how far into that it lies."""
    name = "row" if of_rows else "col"
    corners = (*children(anchor, "from"), *children(anchor, "to"))
    return [pair for c in corners for pair in zip(children(c, name), children(c, name + "Off"), strict=False)]


def _covered(anchor: Element, of_rows: bool) -> Span:
    (start, _), (end, into) = _marks(anchor, of_rows)[0], _marks(anchor, of_rows)[-1]
    first = integer(start.text) + 1
    return first, max(first, integer(end.text) + bool(integer(into.text)))


def _carry(anchor: Element, shift: Shift) -> None:
    """It keeps its size."""
    if marks := _marks(anchor, shift.axis.of_rows):
        steps = _steps(integer(marks[0][0].text) + 1, shift)
        for line, _ in marks * bool(steps):
            line.text = str(min(integer(line.text) + steps, shift.axis.most - 1))


def _shift_drawn(anchor: Element, sheet: OpenSheet, shift: Shift) -> bool:
    """Whether it stays. A picture goes with the cells that hold all of it, lest it be taken for the next row's."""
    if len(marks := _marks(anchor, shift.axis.of_rows)) < 2:
        _carry(anchor, shift)
        return True
    first, last = _covered(anchor, shift.axis.of_rows)
    span, follows = shift.span(first, last), anchor.get("editAs", "twoCell")
    if follows == "absolute":
        # It stands still, unless the cells before it would be pushed under it.
        before = shift.axis.with_span(cells_under(anchor), shift.edges[0] - 1, last)
        if isinstance(shift, Insertion) and shift.edges[0] <= first and any(sheet.cells(before)):
            _carry(anchor, shift)
    elif span is None and (follows == "twoCell" or find(anchor, "pic") is not None):
        return False
    elif span is None or follows != "twoCell" or isinstance(shift, Move) or not shift.cuts(first, last):
        _carry(anchor, shift)
    else:
        (start, start_into), (end, end_into) = marks
        start_into.text = start_into.text if shift.line(first) else "0"
        end_into.text = end_into.text if shift.line(last) else "0"
        start.text, end.text = str(span[0] - 1), str(span[1] - bool(integer(end_into.text)))
    return True


def cells_under(anchor: Element) -> Area:
    whole = ROWS.lines(*_covered(anchor, True))
    return COLUMNS.with_span(whole, *_covered(anchor, False))


def has_drawing_from(sheet: OpenSheet, area: Area) -> bool:
    """Whether a picture or a chart begins in these rows, and reaches into these columns."""
    package = sheet.workbook.package
    roots = map(package.tree, package.related(sheet.part, "drawing"))
    covered = (
        cells_under(anchor) for root in roots for anchor in root.iter("{*}twoCellAnchor", "{*}oneCellAnchor")
    )
    return any(area.top <= each.top and area.meets(each) for each in covered)


def remove_drawn(package: Package, part: str, anchor: Element) -> None:
    """With the picture or chart that only it showed."""

    def used(root: Element) -> set[str]:
        pairs = (pair for each in root.iter("{*}*") for pair in each.items())
        return {key for name, key in pairs if str(name).startswith(RELATIONSHIP_NAMESPACES)}

    whole = next(anchor.iterancestors(COMPATIBILITY + "AlternateContent"), anchor)
    if any(local(each) in ("slicer", "timeslicer") for each in whole.iter("{*}*")):
        raise InputError("A slicer would be deleted, which only Excel can do.")
    remove(whole)
    package.unrelate(part, *used(whole) - used(package.tree(part)))
