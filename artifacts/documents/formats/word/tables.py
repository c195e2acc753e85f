"""A Word table as it is drawn: without deleted rows and cells, or the text that a merged cell covers."""

from collections.abc import Iterable, Iterator
from itertools import compress

from artifacts.documents.content.addresses import Numbering
from artifacts.documents.content.blocks import MAX_SPAN, Block, cell_text, table_of
from artifacts.documents.formats.ooxml.alternates import ALTERNATE, choice
from artifacts.documents.formats.word.cascade import Cell
from artifacts.documents.formats.word.lines import LineReader, Story
from artifacts.documents.package.elements import Element, attribute, find, integer, is_true, local

MAX_COLUMNS = 63  # Word's own limit.

_WRAPPERS = frozenset({"sdt", "sdtContent", "customXml", "ins", "moveTo", "smartTag"})
# The parts of a table that its style may format apart, the one that wins first, with their bits in `tblLook`.
_REGIONS = {"firstRow": 0x20, "lastRow": 0x40, "firstCol": 0x80, "lastCol": 0x100}


def unwrapped(parent: Iterable[Element] | None, *names: str) -> Iterator[Element]:
    """The children of a body, table or row, whether or not a content control surrounds them."""
    for child in () if parent is None else parent:
        if (name := local(child)) in names:
            yield child
        elif name in _WRAPPERS or child.tag == ALTERNATE:
            yield from unwrapped(child if name in _WRAPPERS else choice(child), *names)


def _continues(merge: Element | None) -> bool:
    return merge is not None and attribute(merge) != "restart"


def _styled_regions(look: Element | None) -> set[str]:
    code = attribute(look, default="04A0")
    bits = 0 if code.strip("0123456789abcdefABCDEF") else int(code, 16)
    return {
        name
        for name, bit in _REGIONS.items()
        if is_true(attribute(look, name.replace("Col", "Column"), "1" if bits & bit else "0"))
    }


def table(reader: LineReader, story: Story, element: Element, at: str) -> Iterator[Block]:
    rows: list[list[str]] = []
    notes: list[Block] = []
    stored, settings = list(unwrapped(element, "tr")), find(element, "tblPr")
    style, styled = attribute(find(settings, "tblStyle")), _styled_regions(find(settings, "tblLook"))
    merging: set[int] = set()
    for row in stored:
        cells = [""] * min(integer(attribute(find(row, "trPr", "gridBefore"))), MAX_SPAN)
        rows.append(cells)
        reader.locate(story, f"{at}.r{len(rows)}", row)
        members = list(unwrapped(row, "tc")) if find(row, "trPr", "del") is None else []
        above, merging = merging, set()
        for cell in members:
            own, column = {local(each): each for each in cell.iterfind("{*}tcPr/*")}, len(cells)
            if "vMerge" in own:
                merging.add(column)
            edges = row is stored[0], row is stored[-1], cell is members[0], cell is members[-1]
            inner = story._replace(
                cell=Cell(style, tuple(filter(styled.__contains__, compress(_REGIONS, edges))))
            )
            if (column in above and _continues(own.get("vMerge"))) or "cellDel" in own:
                reader.flat(inner._replace(is_hidden=True), cell, "")
                cells.append("")
            else:
                place = Numbering(reader.locate(story, f"{at}.r{len(rows)}.c{column + 1}", cell))
                cells.append(cell_text(list(reader.blocks(inner, cell, place)), notes))
            cells += [""] * (min(integer(attribute(own.get("gridSpan"))), MAX_SPAN) - 1)
        reader.end_row(story, row, cells, f"{at}.r{len(rows)}")
    yield from table_of(rows, at)
    yield from notes
