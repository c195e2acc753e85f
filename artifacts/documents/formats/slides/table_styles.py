"""The colour that a table's style gives the text of a cell."""

from artifacts.documents.formats.slides.properties import made
from artifacts.documents.package.elements import Element, attribute, children, find, is_true, local


def text_colour(styles: Element | None, table: Element, cell: Element) -> Element | None:
    """A file need not define PowerPoint's own styles. Its usual one is assumed then, whose edges are white."""
    row, settings = cell.getparent(), find(table, "tblPr")
    rows, cells = children(table, "tr"), children(row, "tc")
    edges = {
        "firstRow": row is rows[0],
        "lastRow": row is rows[-1],
        "firstCol": cell is cells[0],
        "lastCol": cell is cells[-1],
    }
    parts = [name for name, is_there in edges.items() if is_there and is_true(attribute(settings, name))]
    key = table.findtext("{*}tblPr/{*}tableStyleId")
    style = next((each for each in children(styles, "tblStyle") if each.get("styleId") == key), None)
    looks = (
        each
        for name in (*parts, "wholeTbl")
        for own in children(find(style, name), "tcTxStyle")
        for each in own
    )
    plain = made(cell, "schemeClr", val="lt1" if parts and style is None else "dk1")
    return next((each for each in looks if local(each).endswith("Clr")), plain)
