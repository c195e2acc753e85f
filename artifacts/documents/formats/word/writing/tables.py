"""A table in a Word document: fitted to the page, with a header that repeats, and no row left alone."""

from collections.abc import Callable

from artifacts.documents.content.blocks import Table
from artifacts.documents.content.table_layout import by_column, ends_in_total, insets_of
from artifacts.documents.content.text_width import column_widths, line_count
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.documents.formats.ooxml.markup import escape
from artifacts.documents.formats.word.tables import MAX_COLUMNS
from artifacts.documents.formats.word.writing.design import Design
from artifacts.documents.formats.word.writing.styles import CELL_PADDING, TABLE_SIZE, header_fill, twips

# A table of up to this many rows is not split between pages, and nor is a row of up to this many lines.
_SHORT_TABLE, _SHORT_ROW = 8, 12
_SMALLEST_SIZE = 7
# A font that we did not choose may be as wide as Verdana, and a figure must not break.
_TEMPLATE_WIDENING = 1.25

# Takes a style, a text, the properties of its runs and of its paragraph, and whether it stays with the next.
WriteCell = Callable[[str, str, str, str, bool], str]


def table_xml(table: Table, design: Design, write: WriteCell, findings: list[Finding]) -> str:
    if len(table.column_aligns) > MAX_COLUMNS:
        raise InputError(f"A table has more than the {MAX_COLUMNS} columns that Word allows: make an xlsx.")
    insets = insets_of(table, CELL_PADDING * 1.5)
    size, widths = _fitted(table, insets, design, findings)
    small = "" if size == TABLE_SIZE else f'<w:sz w:val="{size * 2}"/>'
    layouts = [
        f'<w:ind w:left="{twips(inset)}"/>' * bool(inset) + f'<w:jc w:val="{align}"/>'
        for inset, align in zip(insets, table.column_aligns, strict=True)
    ]
    last, has_header, has_total = len(table.rows) - 1, any(table.rows[0]), ends_in_total(table)
    rows = []
    for index, row in list(enumerate(table.rows))[not has_header :] or [(1, table.rows[0])]:
        lines = max(line_count(cell, size, width) for cell, width in zip(row, widths, strict=True))
        keep = index < last and lines <= _SHORT_ROW and (last <= _SHORT_TABLE or index in (1, last - 1))
        style, fill = ("Table Text", "") if index else ("Table Heading", header_fill(design.theme.accent))
        cells = "".join(
            f'<w:tc><w:tcPr><w:tcW w:w="{twips(width)}" w:type="dxa"/>{fill}</w:tcPr>'
            f"{write(style, cell, small, layout, keep)}</w:tc>"
            for cell, width, layout in zip(row, widths, layouts, strict=True)
        )
        flow = "<w:cantSplit/>" * (lines <= _SHORT_ROW) + "<w:tblHeader/>" * (index == 0)
        rows.append(f"<w:tr><w:trPr>{flow}</w:trPr>{cells}</w:tr>")
    grid = "".join(f'<w:gridCol w:w="{twips(width)}"/>' for width in widths)
    look = f'w:val="{0x600 + 0x20 * has_header + 0x40 * has_total:04X}"'
    look += f' w:firstRow="{has_header:d}" w:lastRow="{has_total:d}"'
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="{escape(design.style("Ruled Table"))}"/>'
        f'<w:tblW w:w="{twips(sum(widths))}" w:type="dxa"/><w:tblLayout w:type="fixed"/><w:tblLook {look}/>'
        f"</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )


def _fitted(
    table: Table, insets: list[float], design: Design, findings: list[Finding]
) -> tuple[int, list[float]]:
    """The size of its type and the widths of its columns."""
    widening = 1 if design.is_own else _TEMPLATE_WIDENING
    paddings = [(2 * CELL_PADDING + inset) / widening for inset in insets]
    sizes = range(TABLE_SIZE, _SMALLEST_SIZE - 1, -1)
    size, widths, fits = column_widths(by_column(table), sizes, design.width / widening, paddings)
    if not fits:
        message = "A table has too many columns for the page: set `orientation: landscape`, or split it."
        findings.append(Finding("table_too_wide", message))
    return size, [width * widening for width in widths]
