"""Writes the rows that a fill has made of a table's."""

from collections.abc import Sequence
from copy import deepcopy

from artifacts.documents.content.templates.units import Filled
from artifacts.documents.formats.ooxml.filled_shapes import write_paragraphs
from artifacts.documents.package.elements import Element, children, find, is_true, remove


def write_rows(table: Element, rows: Sequence[Filled], written: set[Element]) -> None:
    for old in children(table, "tr"):
        remove(old)
    last = children(table, "tblGrid")[0]
    for filled in rows:
        last.addnext(last := deepcopy(filled.unit.node))
        # PowerPoint's id of the row.
        remove(find(last, "extLst"))
        for cell, own in zip(children(last, "tc"), filled.children, strict=True):
            if (body := find(cell, "txBody")) is not None:
                write_paragraphs(body, own.children, written)
    _mend_merges(children(table, "tr"))


def _mend_merges(rows: list[Element]) -> None:
    """A cell that is merged downwards covers the rows that now follow it, such as all of a group's."""
    owners: dict[int, Element] = {}
    for row in rows:
        for column, cell in enumerate(children(row, "tc")):
            span = cell.attrib.pop("rowSpan", "1")
            if is_true(cell.get("vMerge")) and column in owners:
                owners[column].set("rowSpan", str(int(owners[column].get("rowSpan", "1")) + 1))
            elif span != "1" or is_true(cell.get("vMerge")):
                cell.attrib.pop("vMerge", "")
                owners[column] = cell
            else:
                owners.pop(column, None)
