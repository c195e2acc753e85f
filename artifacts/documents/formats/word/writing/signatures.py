"""Signature blocks: the parties side by side, with real lines to sign on, and never split between pages."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from artifacts.documents.content.blocks import Columns, NewBlock, Paragraph, Picture, Rules, Table
from artifacts.documents.content.spans import cut, joined, lines_of, restyled
from artifacts.documents.formats.word.writing.figures import picture_run
from artifacts.documents.formats.word.writing.properties import aligned, spacing, tab_stop
from artifacts.documents.formats.word.writing.table_rows import is_bold
from artifacts.documents.formats.word.writing.table_widths import shared
from artifacts.documents.formats.word.writing.tables import cell_xml, grid_xml, margins_xml
from artifacts.documents.formats.word.writing.text import EAST_ASIAN, Text

BLANK = re.compile("[_＿]{3,}")
SIGNING = re.compile(r"(?i)\bsign|\b(accepted|approved|by|witness)\b|[簽签署印]|蓋章|[甲乙]方|代表")
_LINE = "___"
_MOST_ROWS, _MOST_PARTIES = 8, 4
# In points: between parties, above a line to sign on, and above one to write on.
_GUTTER, _TO_SIGN, _TO_WRITE = 28, 26, 11

# Each cell's lines, by row and party.
Grid = list[list[list[str | Picture]]]


def signature_grid(block: NewBlock) -> Grid | None:
    """None for a block that is not for signing, or that holds more than lines and pictures."""
    if isinstance(block, Table):
        return _of_table(block)
    if not isinstance(block, Columns) or not block.is_signatures:
        return None
    if not all(isinstance(each, Paragraph | Picture) for column in block.columns for each in column):
        return None
    parties = [_party(column) for column in block.columns]
    # A row for each line, so that those of all parties are level.
    if len({tuple(map(_is_line, party)) for party in parties}) == 1:
        return [[[line] for line in row] for row in zip_longest(*parties)]
    return [parties]


def _is_line(line: str | Picture) -> bool:
    return isinstance(line, Picture) or bool(BLANK.search(line))


def _party(blocks: Sequence[NewBlock]) -> list[str | Picture]:
    """A label with nothing after it gets a line, and a party with no line to sign on gets one."""
    lines: list[str | Picture] = []
    for block in blocks:
        lines += filter(None, lines_of(block.text)) if isinstance(block, Paragraph) else ()
        lines += [block] if isinstance(block, Picture) else []
    has_line = any(map(_is_line, lines))
    for index, line in enumerate(lines):
        if isinstance(line, str) and line.rstrip().endswith((":", "：")) and (index or len(lines) == 1):
            lines[index] = joined(line, " " * line.endswith(":"), _LINE)
            has_line = has_line or bool(SIGNING.search(line))
    if not has_line:
        # In the West one signs above one's name, and in East Asia seals below it.
        first = lines[0] if lines and isinstance(lines[0], str) else ""
        below = next((index for index, line in enumerate(lines) if _is_line(line)), len(lines))
        lines.insert(below if EAST_ASIAN.search(first) else is_bold(first), _LINE)
    return lines


def _of_table(table: Table) -> Grid | None:
    rows = table.rows
    if len(rows) > _MOST_ROWS or len(rows[0]) > _MOST_PARTIES or table.merges or table.rules is Rules.GRID:
        return None
    cells = [text for row in rows for text in row if text]
    if table.caption or not any(map(BLANK.search, cells)) or not any(map(SIGNING.search, cells)):
        return None
    # A list of people who each sign in their row keeps its lines and its header.
    if (
        len(rows) > 2
        and table.has_header
        and not all(BLANK.search("".join(each)) for each in zip(*rows, strict=True))
    ):
        return None
    grid: Grid = []
    for number, row in enumerate(rows):
        is_header = table.has_header and not number and not any(map(BLANK.search, row))
        grid.append(
            [list(filter(None, lines_of(restyled(text, bold=True) if is_header else text))) for text in row]
        )
        for column, cell in enumerate(grid[-1]):
            cell += filter(None, [table.pictures.get((number, column))])
    return [row for row in grid if any(row)]


def signatures_xml(grid: Grid, shares: Sequence[float], text: Text, keep: bool) -> str:
    design, count, rows = text.design, len(grid[0]), []
    widths = shared(shares, count, design.width + _GUTTER if count > 1 else min(design.width, 240) + _GUTTER)
    widths[-1] = max(widths[-1] - _GUTTER, _GUTTER)
    for number, row in enumerate(grid, 1):
        cells = ""
        for column, (lines, width) in enumerate(zip(row, widths, strict=True), 1):
            gutter = min(_GUTTER, width / 2) * (column < count)
            with design.narrowed(width - gutter):
                content = "".join(_line(line, text, keep or number < len(grid)) for line in lines or [""])
            cells += cell_xml(width, content, margins_xml("tcMar", right=gutter))
        rows.append(f"<w:tr><w:trPr><w:cantSplit/></w:trPr>{cells}</w:tr>")
    return grid_xml(design, "Layout Table", widths, rows, '<w:tblLook w:val="0600"/>')


def _line(line: str | Picture, text: Text, keep: bool) -> str:
    design = text.design
    if isinstance(line, Picture):
        drawing = picture_run(design, text.part, line, (design.width, 60))
        return text.paragraph("Signature", drawing, aligned(line.align), keep)
    blanks = list(BLANK.finditer(line))
    if not blanks:
        return text.paragraph("Signature", text.runs(line, style="Label" * is_bold(line)), keep=keep)
    # Each blank is a tab that draws a line up to the words after it.
    edges = [0, *(edge for each in blanks for edge in each.span()), len(line)]
    pieces = [cut(line, start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    runs = "<w:r><w:tab/></w:r>".join(map(text.runs, pieces))
    start = design.width * 0.25 * (len(blanks) > 1)
    places = (start + (design.width - start) * (step + 1) / len(blanks) for step in range(len(blanks)))
    stops = "".join(tab_stop(place - 0.5, "right", "underscore") for place in places)
    is_signed = BLANK.fullmatch(line.strip()) or SIGNING.search(line)
    room = _TO_SIGN * (1 + design.scale.spaces) / 2 if is_signed else _TO_WRITE
    return text.paragraph("Signature", runs, f"<w:tabs>{stops}</w:tabs>{spacing(room)}", keep)
