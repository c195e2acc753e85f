"""The widths and alignment of a table's columns."""

import re
from collections.abc import Container, Iterable
from copy import deepcopy
from dataclasses import replace

from artifacts.documents.content.reading_order import Box
from artifacts.documents.content.text_width import WIDE, text_width
from artifacts.documents.formats.ooxml.markup import EMU_PER_POINT
from artifacts.documents.formats.slides.editing.places import GAP, content_area, obstacles, set_box
from artifacts.documents.formats.slides.layouts import Slide
from artifacts.documents.formats.slides.measuring import WIDTH_SLACK, TextFrame, cell_margins, row_heights
from artifacts.documents.package.elements import Element, attribute, child, children, find, integer, is_true

_RULE = re.compile(r"^[ \t]*(?=.*\|)(?=.*-)[-:| \t]+$", re.MULTILINE)
_ALIGNS = {(True, False): "l", (True, True): "ctr", (False, True): "r", (False, False): ""}
# Bold type is a little wider, and a line that only just fits wraps in another font.
_SPARE = WIDTH_SLACK * 1.06
_WORD = re.compile(rf"[^\s{WIDE}-]+")
# How much taller a table may get by wrapping before its columns are given new widths.
_TALLER = 1.15


def aligns_in(markdown: str) -> list[list[str]]:
    """For each table, what the colons of its line of dashes ask for. A column without any keeps its own."""
    rules = (
        [cell.strip() for cell in rule.strip().strip("|").split("|")] for rule in _RULE.findall(markdown)
    )
    return [[_ALIGNS[cell.startswith(":"), cell.endswith(":")] for cell in rule] for rule in rules]


def align(cells: Iterable[Element], alignment: str) -> None:
    for paragraph in [each for cell in cells for each in cell.iter("{*}p")]:
        own = find(paragraph, "pPr")
        (child(paragraph, "pPr", 0) if own is None else own).set("algn", alignment)


def set_width(table: Element, width: float) -> None:
    columns = list(table.iter("{*}gridCol"))
    total = sum(integer(each.get("w")) for each in columns) or 1
    for each in columns:
        each.set("w", str(round(integer(each.get("w")) * width / total)))


def _needs(slide: Slide, table: Element) -> tuple[list[float], list[float]]:
    """For each column, the width at which no word breaks, and that at which no line wraps."""
    count = len(children(find(table, "tblGrid"), "gridCol"))
    words, lines = [0.0] * count, [0.0] * count
    for row in children(table, "tr"):
        for index, cell in enumerate(children(row, "tc")[:count]):
            if integer(cell.get("gridSpan"), 1) == 1 and not is_true(cell.get("hMerge")):
                frame, margins = TextFrame(slide, cell), sum(cell_margins(cell)[:2])
                size = max(map(frame.type_size, frame.paragraphs), default=0) * EMU_PER_POINT
                word = max((text_width(each, 1) for each in _WORD.findall(frame.text)), default=1) * size
                line = frame.size(None)[0] * _SPARE
                indent = max((_indent(each) for each in frame.paragraphs), default=0)
                words[index] = max(words[index], min(word * _SPARE / WIDTH_SLACK + indent, line) + margins)
                lines[index] = max(lines[index], line + margins)
    return words, lines


def _indent(paragraph: Element) -> int:
    return max(integer(attribute(find(paragraph, "pPr"), "marL")), 0)


def make_room(slide: Slide, frame: Element, natural: float, page: Box, gone: Container[Element]) -> bool:
    """For a table whose columns were squeezed from their `natural` width. Returns whether they got new widths.

    If a word breaks or much more wraps, they share the width by their text, and the table widens as far as it must.
    """
    table, box = next(frame.iter("{*}tbl")), slide.box(frame)
    columns = children(find(table, "tblGrid"), "gridCol")
    widths, (words, lines) = [integer(each.get("w")) for each in columns], _needs(slide, table)
    if box is None or not (width := sum(widths)):
        return False
    roomy = deepcopy(table)
    set_width(roomy, natural)
    height = sum(row_heights(slide, table))
    breaks = any(word > own for word, own in zip(words, widths, strict=True))
    if not breaks and height <= sum(row_heights(slide, roomy)) * _TALLER:
        return False
    box = replace(box, right=box.left + width, bottom=box.top + height)
    left, right = _free_span(slide, frame, box, page, gone)
    new = max(min(sum(lines), right - left), width)
    if new >= sum(lines):
        shares = [each + (new - sum(lines)) / len(lines) for each in lines]
    else:
        part = max(new - sum(words), 0) / (sum(lines) - sum(words) or 1)
        shares = [word + (line - word) * part for word, line in zip(words, lines, strict=True)]
    for column, share in zip(columns, shares, strict=True):
        column.set("w", str(round(share * new / sum(shares))))
    is_centred = abs(box.left + box.right - page.width) < page.width * 0.04
    start = max(min(box.left - (new - width) / 2 * is_centred, right - new), left)
    set_box(frame, replace(slide.box(frame) or box, left=start, right=start + new))
    return True


def _free_span(
    slide: Slide, frame: Element, box: Box, page: Box, gone: Container[Element]
) -> tuple[float, float]:
    """How far left and right a table may reach: to the margins, to a shape beside it, or to the edge of its panel."""
    if frame.getparent() is not slide.tree:
        return box.left, box.right
    area = content_area(slide, page)
    left, right = area.left, area.right
    for other in obstacles(slide, area, gone, frame):
        if other.top >= box.bottom or other.bottom <= box.top:
            continue
        if other.left <= box.left and other.right >= box.right:
            left, right = max(left, other.left), min(right, other.right)
        elif other.left + other.right < box.left + box.right:
            left = max(left, other.right + GAP)
        else:
            right = min(right, other.left - GAP)
    return min(left, box.left), max(right, box.right)


def share_width(slide: Slide, table: Element) -> bool:
    """Columns with room to spare give it to those whose text wraps, if then none does. Returns whether any did."""
    columns = children(find(table, "tblGrid"), "gridCol")
    widths, needs = [integer(each.get("w")) for each in columns], _needs(slide, table)[1]
    lack = sum(max(need - width, 0) for need, width in zip(needs, widths, strict=True))
    spare = sum(max(width - need, 0) for need, width in zip(needs, widths, strict=True))
    if not 0 < lack <= spare:
        return False
    for column, need, width in zip(columns, needs, widths, strict=True):
        column.set("w", str(round(max(need, width - (width - need) * lack / spare))))
    return True
