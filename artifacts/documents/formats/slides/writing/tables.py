"""A table as a slide's XML, ruled and filled in the manner of the design."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from artifacts.documents.content.blocks import Align, Picture, Rules
from artifacts.documents.content.spans import restyled
from artifacts.documents.content.text_width import text_width
from artifacts.documents.content.theme import Manner
from artifacts.documents.formats.ooxml.markup import emu
from artifacts.documents.formats.slides.contrast import NO_STYLE
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.emphasis import chosen_among, chosen_column
from artifacts.documents.formats.slides.writing.frames import LINE_HEIGHT
from artifacts.documents.formats.slides.writing.markup import Box, fill, outline
from artifacts.documents.formats.slides.writing.pieces import CELL_PADDING, Row
from artifacts.documents.formats.slides.writing.text import ALIGNS, Typesetter

# A colour, and a width in points.
_Rule = tuple[str, float]
_IN_BRACKETS = re.compile(r"\D{0,3}\([^()]*\d[^()]{0,2}\)")


def table_xml(body: Sequence[Row], typesetter: Typesetter, design: Design) -> str:
    grid, palette = body[0].grid, design.palette
    rows, rules = [*grid.header, *body], _rules(body, design)
    is_ruled, spans = grid.table.rules is not Rules.NONE, _spans([*grid.header, *body])
    side = (palette.line if grid.table.rules is Rules.GRID else "", 0.75)
    # In points: with an East Asian font's own line height, the table would grow over what lies below it.
    leading = f'<a:lnSpc><a:spcPts val="{round(grid.size * LINE_HEIGHT * 100)}"/></a:lnSpc>'
    table, xml = grid.table, ""
    best_column = chosen_column(table.rows[0]) if grid.header_rows == 1 else None
    best_row = chosen_among([row[0] for row in table.rows])
    for at, row in enumerate(rows):
        is_header = at < grid.header_rows
        background, ink = (
            palette.wash * (row.is_total and is_ruled and row is rows[-1] and best_column is None),
            palette.ink,
        )
        if is_header:
            is_filled = design.manner is Manner.MODERN and is_ruled
            background, ink = (palette.solid, palette.on_solid) if is_filled else ("", palette.strong)
            background = palette.wash if design.manner is Manner.CLASSIC and is_ruled else background
        cells = ""
        for column, (text, align) in enumerate(zip(row.cells, grid.table.column_aligns, strict=True)):
            marks, down = spans.get((at, column), ("", 1))
            align = Align.CENTER if is_header and "gridSpan" in marks else align
            is_best = column == best_column or row.index == best_row
            paint, pen = background, ink
            if is_best:
                paint, pen = (
                    (palette.solid, palette.on_solid) if is_header else (palette.wash, palette.strong)
                )
            elif is_header and best_column is not None:
                paint, pen = "", palette.strong
            text = restyled(text, bold=True) if is_header or row.is_total or is_best else text
            runs = typesetter.runs(
                text, grid.size, pen, palette.font, breaks=grid.breaks(text, column, row.index)
            )
            edges = {"lnL": side, "lnR": side, "lnT": rules[at], "lnB": rules[at + down]}
            if best_column is not None:
                frame = {
                    "lnL": column - best_column in (0, 1),
                    "lnR": best_column - column in (0, 1),
                    "lnB": is_best and row is rows[-1],
                }
                edges |= {tag: (palette.solid, 1.5) for tag, is_edge in frame.items() if is_edge}
            # A closing bracket hangs in the margin, so that digits stand under digits.
            hang = text_width(")", grid.size * 0.9) * (
                align is Align.RIGHT and bool(_IN_BRACKETS.fullmatch(text))
            )
            across, above = emu(CELL_PADDING[0]), grid.padding + grid.picture_size(row.index, column)[1]
            cells += (
                f'<a:tc{marks}><a:txBody><a:bodyPr/><a:p><a:pPr algn="{ALIGNS[align]}">{leading}</a:pPr>{runs}'
                f'</a:p></a:txBody><a:tcPr marL="{across + emu(grid.insets[column])}" marR="{across - emu(hang)}"'
                f' marT="{emu(above)}" marB="{emu(grid.padding)}" anchor="ctr">'
                f"{''.join(outline(*rule, tag) for tag, rule in edges.items())}{fill(paint)}</a:tcPr></a:tc>"
            )
        xml += f'<a:tr h="{emu(row.height)}">{cells}</a:tr>'
    columns = "".join(f'<a:gridCol w="{emu(width)}"/>' for width in grid.widths)
    return (
        f'<a:tbl><a:tblPr firstRow="{bool(grid.header):d}" lastRow="{rows[-1].is_total:d}">'
        f"<a:tableStyleId>{NO_STYLE}</a:tableStyleId></a:tblPr><a:tblGrid>{columns}</a:tblGrid>{xml}</a:tbl>"
    )


def _rules(body: Sequence[Row], design: Design) -> list[_Rule]:
    """Above each row, and under the last."""
    grid, palette = body[0].grid, design.palette
    rules = [(palette.line * (grid.table.rules is not Rules.NONE), 0.75)] * (grid.header_rows + len(body) + 1)
    if grid.table.rules is not Rules.THEME:
        return rules
    if design.manner is Manner.CLASSIC:
        rules[0] = ("", 0) if grid.header else rules[0]
        rules[grid.header_rows] = rules[-1] = palette.strong, 1.25
    elif grid.header:
        rules[0] = "", 0
        rules[grid.header_rows] = (
            (palette.ink, 1.5) if design.manner is Manner.MINIMAL else (palette.solid, 1)
        )
    for at, row in enumerate(body, grid.header_rows):
        if row.is_total:
            rules[at] = palette.strong, 1
    return rules


def _spans(rows: Sequence[Row]) -> dict[tuple[int, int], tuple[str, int]]:
    """The attributes of merged cells, and how many rows each has. A slide shows its own share of a merge."""
    grid, found = rows[0].grid, {}
    for column in range(len(grid.widths)) if grid.merges else ():
        merges = [grid.merges.get((row.index, column)) for row in rows]
        counts = Counter(merges)
        for at, merge in enumerate(merges):
            if merge:
                is_top, is_left = not at or merges[at - 1] != merge, column == merge.column
                marks = f' rowSpan="{counts[merge]}"' * (is_top and counts[merge] > 1)
                marks += f' gridSpan="{merge.columns}"' * (is_left and merge.columns > 1)
                marks += ' hMerge="1"' * (not is_left) + ' vMerge="1"' * (not is_top)
                found[at, column] = marks, counts[merge] if is_top else 1
    return found


def pictures_in(body: Sequence[Row], box: Box) -> Iterator[tuple[Picture, Box]]:
    """A cell cannot hold a picture, so each lies over the room that its cell keeps for it."""
    grid, top = body[0].grid, box.top
    for row in (*grid.header, *body) if grid.table.pictures else ():
        for column, cell in enumerate(box.across(grid.widths, 0)):
            if picture := grid.table.pictures.get((row.index, column)):
                width, height = grid.picture_size(row.index, column)
                share = {Align.CENTER: 0.5, Align.RIGHT: 1}.get(grid.table.column_aligns[column], 0)
                left = cell.left + CELL_PADDING[0] + (cell.width - 2 * CELL_PADDING[0] - width) * share
                above = grid.padding if row.cells[column] else (row.height - height) / 2
                yield picture, Box(left, top + above, width, height)
        top += row.height
