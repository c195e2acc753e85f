"""The XML of a table, with the widths, heights, merges, borders and fills that it had."""

from collections.abc import Callable
from itertools import pairwise

from artifacts.documents.formats.pdf_to_word.model import (
    Cell,
    Line,
    Table,
)
from artifacts.documents.formats.word.writing.design import Design
from artifacts.documents.formats.word.writing.properties import (
    border,
    twips,
)
from artifacts.documents.formats.word.writing.tables import cell_xml, grid_xml, margins_xml

PADDING = 2
# The XML of some lines, in a style.
_Paragraphs = Callable[[list[Line], str], str]


def table_xml(table: Table, design: Design, paragraphs: _Paragraphs) -> str:
    widths, rows = [max(b - a, 4) for a, b in pairwise(table.edges)], []
    for index, row in enumerate(table.rows):
        above = table.rows[index - 1] if index else []
        height = max(min(cell.box.height / cell.merge.rows for cell in row) - 0.5, 0)
        flow = "<w:cantSplit/>" * (height < 100) + f'<w:trHeight w:val="{twips(height)}"/>'
        flow += "<w:tblHeader/>" * (index < table.header_rows)
        cells = "".join(
            _cell(cell, design, paragraphs, widths, any(cell is one for one in above)) for cell in row
        )
        rows.append(f"<w:tr><w:trPr>{flow}</w:trPr>{cells}</w:tr>")
    inset = f'<w:tblInd w:w="{twips(table.edges[0] - table.left)}" w:type="dxa"/>'
    return grid_xml(
        design,
        "Layout Table",
        widths,
        rows,
        margins_xml("tblCellMar", left=PADDING, right=PADDING),
        inset,
    )


def _cell(
    cell: Cell, design: Design, paragraphs: _Paragraphs, widths: list[float], is_continued: bool
) -> str:
    merge, lines = cell.merge, [] if is_continued else cell.lines
    look = f'<w:gridSpan w:val="{merge.columns}"/>' * (merge.columns > 1)
    look += f'<w:vMerge w:val="{"continue" if is_continued else "restart"}"/>' * (merge.rows > 1)
    sides = (side for side in ("top", "left", "bottom", "right") if side in cell.borders)
    rules = "".join(border(side, 0.5, cell.borders[side], design.theme) for side in sides)
    look += f"<w:tcBorders>{rules}</w:tcBorders>" * bool(rules)
    look += f'<w:shd w:val="clear" w:color="auto" w:fill="{cell.fill}"/>' * bool(cell.fill)
    if lines:
        over, under = cell.box.top - lines[0].box.top, lines[-1].box.bottom - cell.box.bottom
        if abs(over - under) < 8:
            look += '<w:vAlign w:val="center"/>'
        elif over > under:
            look += '<w:vAlign w:val="bottom"/>'
        else:
            look += margins_xml("tcMar", top=min(max(over - 2, 0), 4))
    empty = f'<w:p><w:pPr><w:pStyle w:val="{design.style("Table Text")}"/></w:pPr></w:p>'
    return cell_xml(
        sum(widths[merge.column :][: merge.columns]), paragraphs(lines, "Table Text") or empty, look
    )
