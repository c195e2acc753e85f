"""The paper and margins that pages share, and the column in which each line or table stands."""

from dataclasses import dataclass
from itertools import pairwise

from artifacts.documents.content.blocks import Merge
from artifacts.documents.formats.pdf.geometry import Box, extent
from artifacts.documents.formats.pdf_to_word.model import Cell, Line, Page, Table

_LEAST_COLUMN_LINES = 4


@dataclass
class Section:
    """Pages on one kind of paper. `text` is the room within its margins."""

    pages: list[Page]
    paper: Box
    text: Box


def sections_of(pages: list[Page]) -> list[Section]:
    groups: list[list[Page]] = []
    for page in pages:
        first = groups[-1][0].paper if groups else Box(0, 0, 0, 0)
        slack = 0.15 if page.is_scan else 0.02
        if abs(first.width / page.paper.width - 1) < slack > abs(first.height / page.paper.height - 1):
            groups[-1].append(page)
        else:
            groups.append([page])
    return [_section(group) for group in groups]


def _section(pages: list[Page]) -> Section:
    paper = pages[0].paper
    filled = [(page, _filled(page)) for page in pages if page.items]
    boxes = [box for _, box in filled] or [paper.grown(-paper.width / 9)]
    widest = max(box.width for box in boxes)
    wide = sorted((box for box in boxes if box.width > 0.8 * widest), key=lambda box: box.width)
    left, _, right, _ = wide[len(wide) * 2 // 3]
    # Where no line reaches the right margin, it is taken to be as wide as the left.
    ends = sum(
        item.box.right > right - 25 and item.box.width > widest / 2 for page in pages for item in page.items
    )
    if ends < 3 or (widest < 0.6 * paper.width and paper.right - right > 2 * (left - paper.left)):
        left = min(left, paper.left + max(paper.right - right, 72))
        right = max(right, paper.right - (left - paper.left))
    elif 0 < (spare := paper.right - right - (left - paper.left)) < 15:
        right += spare
    headers = [line.box.bottom - 4 for page in pages for line in page.header]
    top = min([max(paper.top - 110, *(box.top for box in boxes)), paper.top - 18, *headers])
    bottom = min(min(box.bottom for box in boxes), paper.bottom + min(paper.top - top, 72))
    text = Box(left, bottom, right, top).within(paper)
    for page, box in filled:
        # Facing pages and scans have their text at different places.
        shift = (
            box.left - left if abs(box.width - text.width) < (0.04 * text.width if page.is_scan else 4) else 0
        )
        for item in page.items:
            item.page, item.left, item.right = page.number, left + shift, right + shift
        _find_columns(page.items)
    for line in (line for page in pages for line in page.header + page.footer):
        line.left, line.right = left, right
    return Section(pages, paper, text)


def _filled(page: Page) -> Box:
    """Not by a picture that bleeds into the margin, if there is text."""
    texts = [item.box for item in page.items if isinstance(item, Table) or item.look.size]
    whole = extent(item.box for item in page.items)
    across = extent(texts) if texts and whole.width > 0.93 * page.paper.width else whole
    return whole._replace(left=across.left, right=across.right)


def _find_columns(items: list[Line | Table]) -> None:
    """A column begins where reading goes up and to the right."""
    bands: list[list[list[Line | Table]]] = []
    done = 0
    for at in (
        at
        for at, (a, b) in enumerate(pairwise(items), 1)
        if b.box.top > a.box.top + 2 and b.box.left > a.box.right
    ):
        if at < done:
            continue
        last, first, start, end = items[at - 1].box, items[at].box, at, at
        while (
            start > done
            and items[start - 1].box.right < first.left
            and items[start - 1].box.bottom < first.top + 2
        ):
            start -= 1
        before = items[start:at] or (bands[-1][-1] if bands and at == done else [])
        edge = max((item.box.right for item in before), default=last.right)
        while (
            end < len(items)
            and items[end].box.left > edge
            and (end == at or items[end].box.top < items[end - 1].box.top + 2)
        ):
            end += 1
        if start == at == done and bands:
            bands[-1].append(items[at:end])
        else:
            bands.append([before, items[at:end]])
        done = end
    for band in (band for band in bands if all(band)):
        boxes = [extent(item.box for item in column) for column in band]
        width = max(box.width for box in boxes)
        full = [sum(item.box.width > 0.85 * width for item in column) for column in band]
        lines = [[item for item in column if isinstance(item, Line)] for column in band]
        if min(full[:-1]) >= _LEAST_COLUMN_LINES and full[-1]:
            for column, box in zip(band, boxes, strict=True):
                for item in column:
                    item.left, item.right, item.columns = box.left, box.left + width, len(band)
        elif lines == band and all(
            a.right < b.left and a.within(b).height > max(a.height, b.height) / 4 for a, b in pairwise(boxes)
        ):
            start = next(at for at, item in enumerate(items) if item is band[0][0])
            items[start : start + sum(map(len, band))] = [_side_by_side(lines, boxes)]


def _side_by_side(columns: list[list[Line]], boxes: list[Box]) -> Table:
    """Blocks such as two addresses, as the cells of a table without lines."""
    first, whole = columns[0][0], extent(boxes)
    edges = [
        whole.left - 2,
        *((a.right + b.left) / 2 for a, b in pairwise(boxes)),
        max(whole.right + 2, first.right),
    ]
    cells, margins = [], (first.left, first.right)
    for at, (lines, (left, right)) in enumerate(zip(columns, pairwise(edges), strict=True)):
        cells.append(Cell(whole._replace(left=left, right=right), Merge(0, at, 1, 1), lines))
        for line in lines:
            line.left, line.right = left, right
    return Table(whole, edges, [cells], page=first.page, left=margins[0], right=margins[1])
