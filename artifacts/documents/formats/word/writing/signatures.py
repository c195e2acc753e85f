"""Signature blocks: the parties side by side, with real lines to sign on, and never split between pages."""

import re
from collections.abc import Sequence

from artifacts.documents.content.blocks import Columns, NewBlock, Paragraph, Picture, Rules, Table
from artifacts.documents.content.spans import cut, joined, lines_of, restyled
from artifacts.documents.content.text_width import text_width
from artifacts.documents.formats.word.writing.fields import run, text_run
from artifacts.documents.formats.word.writing.figures import picture_run
from artifacts.documents.formats.word.writing.properties import aligned, spacing, tab_stop
from artifacts.documents.formats.word.writing.table_rows import is_bold
from artifacts.documents.formats.word.writing.table_widths import shared
from artifacts.documents.formats.word.writing.tables import cell_xml, grid_xml, margins_xml
from artifacts.documents.formats.word.writing.text import EAST_ASIAN, Text

BLANK = re.compile("[_＿]{3,}")
SIGNING = re.compile(r"(?i)\bsign|\b(accepted|approved|by|witness)\b|[簽签署印]|蓋章|[甲乙]方|代表")
_LINE = "___"
_SEAL = re.compile(r"\s*(?:(?<=\s)印|㊞|[(（]印[)）])$")
_SIGNER = re.compile("代表|取締役|社長|理事|氏名")
_MOST_ROWS, _MOST_PARTIES = 8, 4
# In points: between parties, above a line to sign on, and above one to write on.
_GUTTER, _TO_SIGN, _TO_WRITE = 28, 26, 11
# Above the line for a company's two seals, and around a name that is sealed.
_TO_STAMP, _BY_SEAL = 72, 15

# Each cell's lines, by row and party.
Grid = list[list[list[str | Picture]]]


def signature_grid(block: NewBlock, *, is_sealed: bool = False) -> Grid | None:
    """None for a block that is not for signing, or that holds more than lines and pictures.

    `is_sealed`: as in Japan, a seal beside the name takes the place of a line to sign on.
    """
    if isinstance(block, Table):
        return _of_table(block)
    if not isinstance(block, Columns) or not block.is_signatures:
        return None
    if not all(isinstance(each, Paragraph | Picture) for column in block.columns for each in column):
        return None
    parties = [_party(column, is_sealed) for column in block.columns]
    if len(parties) > 2 and all(len(party) == 2 and _has_seal(party[1]) for party in parties):
        # Officers stand one below the other, at the right.
        return [[[], party[:1], party[1:]] for party in parties]
    # A row for each line, so that those of all parties are level.
    if len(set(map(len, parties))) == 1:
        return [[[line] for line in row] for row in zip(*parties, strict=True)]
    return [parties]


def _is_line(line: str | Picture) -> bool:
    return isinstance(line, Picture) or bool(BLANK.search(line))


def _has_seal(line: str | Picture) -> bool:
    return isinstance(line, str) and bool(_SEAL.search(line))


def _party(blocks: Sequence[NewBlock], is_sealed: bool) -> list[str | Picture]:
    """A label with nothing after it gets a line, and a party with no line to sign on gets one."""
    lines: list[str | Picture] = []
    for block in blocks:
        lines += filter(None, lines_of(block.text)) if isinstance(block, Paragraph) else ()
        lines += [block] if isinstance(block, Picture) else []
    has_line = any(map(_is_line, lines)) or any(map(_has_seal, lines))
    for index, line in enumerate(lines):
        if isinstance(line, str) and line.rstrip().endswith((":", "：")) and (index or len(lines) == 1):
            lines[index] = joined(line, " " * line.endswith(":"), _LINE)
            has_line = has_line or bool(SIGNING.search(line))
    named = {at: each for at, each in enumerate(lines) if isinstance(each, str) and not _is_line(each)}
    if not has_line and is_sealed and named and not any("署名" in each for each in named.values()):
        at = max(
            (at for at in named if _SIGNER.search(named[at]) and not is_bold(named[at])), default=max(named)
        )
        lines[at] = joined(named[at], "\u3000印")
    elif not has_line:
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
    if not any(row[0] for row in grid):
        shares = (0.46, 0.26, 0.28)
    widths = shared(shares, count, design.width + _GUTTER if count > 1 else min(design.width, 240) + _GUTTER)
    widths[-1] = max(widths[-1] - _GUTTER, _GUTTER)
    every = [line for row in grid for lines in row for line in lines if isinstance(line, str)]
    # Seals stand in one column, just clear of the longest name.
    names = (text_width(_SEAL.sub("", line), design.body.size) for line in every if _has_seal(line))
    seal = max(names, default=0) + 2 * design.body.size
    is_stamped = design.details.language.tag.startswith("zh") and any("公司" in line for line in every)
    to_sign = (_TO_STAMP if is_stamped else _TO_SIGN) * (1 + design.scale.spaces) / 2
    for number, row in enumerate(grid, 1):
        # Single lines share a baseline, however much room each has above it.
        is_level = all(len(_with_pictures(lines)) < 2 for lines in row)
        cells, level = "", f'<w:vAlign w:val="{"center" if not row[0] else "bottom"}"/>' * is_level
        for column, (lines, width) in enumerate(zip(row, widths, strict=True), 1):
            gutter = min(_GUTTER, width / 2) * (column < count)
            with design.narrowed(width - gutter):
                is_kept = keep or number < len(grid)
                content = "".join(
                    _line(*each, text, (seal, to_sign), is_kept) for each in _with_pictures(lines or [""])
                )
            cells += cell_xml(width, content, margins_xml("tcMar", right=gutter) + level)
        rows.append(f"<w:tr><w:trPr><w:cantSplit/></w:trPr>{cells}</w:tr>")
    return grid_xml(design, "Layout Table", widths, rows, '<w:tblLook w:val="0600"/>')


def _with_pictures(lines: Sequence[str | Picture]) -> list[tuple[str, Picture | None]]:
    """A seal stands beside the label that asks for it."""
    done: list[tuple[str, Picture | None]] = []
    for line in lines:
        if isinstance(line, str):
            done.append((line, None))
        elif done and done[-1][0].rstrip().endswith((":", "：")) and not done[-1][1]:
            done[-1] = (done[-1][0], line)
        else:
            done.append(("", line))
    return done


def _line(line: str, picture: Picture | None, text: Text, places: tuple[float, float], keep: bool) -> str:
    """`places` are where a seal stands, and the room above a line to sign on."""
    design, (seal, to_sign) = text.design, places
    if picture:
        drawing = picture_run(design, text.part, picture, (design.width, 60))
        return text.paragraph(
            "Signature", text.runs(line) + drawing, spacing(5) + aligned(picture.align), keep
        )
    if (mark := _SEAL.search(line)) and not BLANK.search(line):
        runs = text.runs(cut(line, 0, mark.start())) + text_run(f"\t{mark[0].strip()}")
        stop = tab_stop(min(seal, design.width - 3 * design.body.size))
        return text.paragraph(
            "Signature", runs, f"<w:tabs>{stop}</w:tabs>{spacing(_BY_SEAL, _BY_SEAL + 3)}", keep
        )
    blanks = list(BLANK.finditer(line))
    if not blanks:
        return text.paragraph("Signature", text.runs(line, style="Label" * is_bold(line)), keep=keep)
    # Each blank is a tab that draws a line up to the words after it.
    edges = [0, *(edge for each in blanks for edge in each.span()), len(line)]
    pieces = [cut(line, start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    # Underlined, since a leader is drawn as a row of underscores.
    blank = run("<w:tab/>", f'<w:u w:val="single" w:color="{design.theme.muted}"/>')
    if design.is_older:
        # In such a file LibreOffice draws neither in these cells.
        free = design.width / design.body.size / design.widening - text_width("".join(pieces), 1)
        blank = text_run("_" * max(int(free * 2 / len(blanks)), 3))
    runs = blank.join(map(text.runs, pieces))
    start = design.width * 0.25 * (len(blanks) > 1)
    ends = (start + (design.width - start) * (step + 1) / len(blanks) for step in range(len(blanks)))
    stops = "".join(tab_stop(end - 0.5, "right") for end in ends)
    is_signed = SIGNING.search(line)
    room = to_sign if BLANK.fullmatch(line.strip()) else min(to_sign, _TO_SIGN) if is_signed else _TO_WRITE
    return text.paragraph("Signature", runs, f"<w:tabs>{stops}</w:tabs>{spacing(room)}", keep)
