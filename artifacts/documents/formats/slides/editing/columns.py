"""The widths and alignment of a table's columns."""

import re
from collections.abc import Iterable

from artifacts.documents.formats.slides.layouts import Slide
from artifacts.documents.formats.slides.measuring import WIDTH_SLACK, TextFrame, cell_margins
from artifacts.documents.package.elements import Element, child, children, find, integer, is_true

_RULE = re.compile(r"^[ \t]*(?=.*\|)(?=.*-)[-:| \t]+$", re.MULTILINE)
_ALIGNS = {(True, False): "l", (True, True): "ctr", (False, True): "r", (False, False): ""}
# Bold type is a little wider, and a line that only just fits wraps in another font.
_SPARE = WIDTH_SLACK * 1.06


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


def share_width(slide: Slide, table: Element) -> bool:
    """Columns with room to spare give it to those whose text wraps, if then none does. Returns whether any did."""
    columns = children(find(table, "tblGrid"), "gridCol")
    widths, needs = [integer(each.get("w")) for each in columns], [0.0] * len(columns)
    for row in children(table, "tr"):
        for index, cell in enumerate(children(row, "tc")[: len(columns)]):
            if integer(cell.get("gridSpan"), 1) == 1 and not is_true(cell.get("hMerge")):
                width = TextFrame(slide, cell).size(None)[0] * _SPARE + sum(cell_margins(cell)[:2])
                needs[index] = max(needs[index], width)
    lack = sum(max(need - width, 0) for need, width in zip(needs, widths, strict=True))
    spare = sum(max(width - need, 0) for need, width in zip(needs, widths, strict=True))
    if not 0 < lack <= spare:
        return False
    for column, need, width in zip(columns, needs, widths, strict=True):
        column.set("w", str(round(max(need, width - (width - need) * lack / spare))))
    return True
