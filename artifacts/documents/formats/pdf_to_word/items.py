"""The blocks of a page's layout as lines and tables, in the order in which they are to flow."""

import math
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from operator import itemgetter
from statistics import median

from artifacts.documents.formats.pdf.characters import is_wide
from artifacts.documents.formats.pdf.geometry import Box, extent
from artifacts.documents.formats.pdf.lines import FIGURE
from artifacts.documents.formats.pdf.placed import Cell as PlacedCell
from artifacts.documents.formats.pdf.placed import Placed
from artifacts.documents.formats.pdf_to_word.lettering import LEADER, Lettering
from artifacts.documents.formats.pdf_to_word.model import ARTICLE, CAPTION, LABEL, Line, Table
from artifacts.documents.formats.pdf_to_word.tables import levels, table_of
from artifacts.documents.formats.word.tables import MAX_COLUMNS


def items_of(blocks: list[Placed], lettering: Lettering) -> list[Line | Table]:
    items: list[Line | Table] = []
    sideways: list[list[Line]] = []
    for placed in (part for one in _with_headers(blocks) for part in _parts(one, lettering)):
        is_upright = any(piece.glyphs[0].turns == lettering.turns for piece in placed.pieces)
        if placed.edges and len(placed.edges) <= MAX_COLUMNS and is_upright:
            items.append(table_of(placed, lettering))
        else:
            rows = ([piece for cell in row for piece in cell.pieces] for row in placed.cells)
            lines = [lettering.line(level) for row in rows for level in levels(row)]
            if is_upright:
                items += lines
            elif (
                sideways and lines and sideways[-1][-1].box.grown(2 * lines[0].look.size).meets(lines[0].box)
            ):
                sideways[-1] += lines
            elif lines:
                sideways.append(lines)
    items = _downwards(items)
    left, bottom, *_ = extent(item.box for item in items) if items else lettering.paper.grown(-72)
    for lines in sideways:
        box = extent(line.box for line in lines)
        # Beside other text it would cut a paragraph, so there it follows the rest.
        is_beside = any(item.box.within(box).height > 0 for item in items)
        at = len(items) if is_beside else sum(item.box.top > box.top for item in items)
        items[at:at] = _levelled(lines, left, bottom if is_beside else box.top - lines[0].look.size)
    return items


def _levelled(lines: list[Line], left: float, bottom: float) -> list[Line]:
    """Of text that runs another way. A full column of vertical writing goes on in the next."""
    foot, found, is_full = min(line.box.bottom for line in lines), list[Line](), False
    for line in lines:
        runs, size = [run._replace(text=run.text.replace("\t", " ")) for run in line.runs], line.look.size
        if is_full and not LABEL.match(line.text):
            found[-1].runs += runs
        else:
            found.append(Line(Box(left, bottom, left + size, bottom + size), runs, line.look, fill=line.fill))
        end = line.text[-1]
        is_full = len(line.text) > 4 and line.box.bottom < foot + size and is_wide(end) and end != "。"
    return found


def _with_headers(blocks: list[Placed]) -> list[Placed]:
    """A row of words right above a table, each over a column of its own, is its header."""
    found: list[Placed] = []
    for table in blocks:
        above = found[-1] if found and not found[-1].edges and table.edges and not table.is_ruled else None
        if above and len(above.cells[0]) > 1 and -2 < above.box.bottom - table.box.top < 14:
            inner = table.edges[1:-1]
            heads = {bisect(inner, cell.pieces[0].box.centre[0]): cell for cell in above.cells[0]}
            if len(heads) == len(above.cells[0]) >= len(inner):
                row = [heads.get(at, PlacedCell()) for at in range(len(inner) + 1)]
                merges = [one._replace(row=one.row + 1) for one in table.merges]
                found[-1] = Placed(table.block, [row, *table.cells], table.edges, merges)
                continue
        found.append(table)
    return found


def _downwards(items: list[Line | Table]) -> list[Line | Table]:
    """Whatever the order of drawing, nothing comes after what stands right below it."""
    ordered: list[Line | Table] = []
    lowest = math.inf
    for item in items:
        box = item.box
        below = (
            at
            for at, other in enumerate(ordered if box.bottom > lowest else ())
            if other.box.top < box.bottom + 2 and other.box.left < box.right and box.left < other.box.right
        )
        ordered.insert(next(below, len(ordered)), item)
        lowest = min(lowest, box.top - 2)
    return ordered


def _parts(placed: Placed, lettering: Lettering) -> Iterator[Placed]:
    """Clauses, contents and a footer line up with what is near them by chance. They get no `edges`."""
    box, rows = placed.box, [row for row in placed.cells if any(cell.pieces for cell in row)]
    if placed.is_ruled:
        yield placed
        return
    boxes = [extent(piece.box for cell in row for piece in cell.pieces) for row in rows]
    has_rules = (
        sum(rule.within(box).width > 0.8 * box.width for rule in lettering.level_rules(box.bottom, box.top))
        > 1
    )
    gaps = [a.bottom - b.top for a, b in pairwise(boxes)]
    body = lettering.paper.grown(-55)
    breaks = (
        not -40
        < gap
        < (min(2 * median(gaps) + 14, 90) if body.top > a.top > b.bottom > body.bottom or has_rules else 24)
        for gap, (a, b) in zip(gaps, pairwise(boxes), strict=True)
    )
    kinds: list[tuple[int, bool]] = []
    for row, block in zip(rows, accumulate(breaks, initial=0), strict=True):
        texts = [cell.text for cell in row if cell.pieces]
        goes_on = len(texts) == 1 and (not kinds or kinds[-1] != (block, False))
        is_title = (
            not kinds
            and len(rows) > 1
            and (CAPTION.match("".join(texts)) or _height(row) > 1.15 * _height(rows[1]))
            and len(texts) < 3
        )
        kinds.append((block, bool(is_title) or (not has_rules and (goes_on or _is_clause(texts)))))
    for (_, is_text), group in groupby(zip(kinds, rows, strict=True), key=itemgetter(0)):
        part = [row for _, row in group]
        used = [at for at in range(len(part[0])) if any(row[at].pieces for row in part)]
        cells = [[row[at] for at in used] for row in part]
        is_tall = len(part) > 1 or any(len(levels(cell.pieces)) > 1 for cell in part[0])
        edges = placed.edges or [*(min(one.left for one in cell.pieces) - 2 for cell in part[0]), box.right]
        edges = [*(edges[at] for at in used), edges[used[-1] + 1]]
        is_table = is_tall and not is_text and len(used) > 1 and edges == sorted(edges)
        yield (
            placed
            if is_table and cells == placed.cells and placed.edges
            else Placed(placed.block, cells, edges * is_table)
        )


def _height(row: list[PlacedCell]) -> float:
    return max(piece.height for cell in row for piece in cell.pieces)


def _is_clause(texts: list[str]) -> bool:
    line, label = "\t".join(texts), LABEL.match(f"{texts[0]}\tX")
    if LEADER.search(line):
        return True
    if len(texts) == 1:
        return bool(LABEL.match(line))
    is_label = (label and label[1] == texts[0]) or ARTICLE.fullmatch(texts[0])
    return len(texts) == 2 and bool(is_label) and not FIGURE.fullmatch(texts[1])
