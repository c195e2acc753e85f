"""The pictures and shapes over a template's cells: they are repeated with their rows, and filled."""

from collections.abc import Callable
from copy import deepcopy
from itertools import count

from lxml import etree

from artifacts.documents.content.blocks import Picture
from artifacts.documents.content.cell_references import Area, Position
from artifacts.documents.content.templates.filling import Filling
from artifacts.documents.content.templates.scope import Scope
from artifacts.documents.content.templates.tags import has_tags
from artifacts.documents.content.templates.units import Role, Unit
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml import filled_shapes, media
from artifacts.documents.formats.ooxml.markup import DRAWING, DRAWINGS, emu
from artifacts.documents.formats.sheets.editing.charts.parts import drawing_part
from artifacts.documents.formats.sheets.editing.occupied import row_height, width_in_points
from artifacts.documents.formats.sheets.editing.picture_swap import show_picture
from artifacts.documents.formats.sheets.editing.shifted_objects import cells_under, remove_drawn
from artifacts.documents.formats.sheets.editing.shifts import ROWS
from artifacts.documents.formats.sheets.editing.sizes import MAX_HEIGHT, set_height
from artifacts.documents.formats.sheets.filling.layout import Copy
from artifacts.documents.formats.sheets.filling.row_map import RowMap
from artifacts.documents.formats.sheets.open_workbook import OpenSheet
from artifacts.documents.package.dialects import in_dialect
from artifacts.documents.package.elements import (
    Element,
    attribute,
    child,
    children,
    find,
    integer,
    local,
    remove,
)

# In points: the gap around a picture in a cell, and how high a row of ordinary height is made for one.
_MARGIN, _LOW_ROW, _PICTURE_ROW = 2, 30, 60
_BLANK = (
    f'<oneCellAnchor xmlns="{DRAWINGS}/spreadsheetDrawing" xmlns:a="{DRAWING}"><from/><ext/><pic><nvPicPr>'
    '<cNvPr/><cNvPicPr><a:picLocks noChangeAspect="1"/></cNvPicPr></nvPicPr><blipFill/>'
    '<spPr><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></spPr></pic><clientData/></oneCellAnchor>'
)


class Drawings:
    """`written` gets the elements whose text is a value's."""

    def __init__(self, sheet: OpenSheet, filling: Filling, written: set[Element]) -> None:
        self._sheet, self._filling, self._written = sheet, filling, written
        self._package = sheet.workbook.package
        self._part = next(iter(self._package.related(sheet.part, "drawing")), "")
        anchors = self._package.tree(self._part) if self._part else ()
        self._anchors = [each for each in anchors if local(each).endswith("Anchor")]
        self._ids = count(
            max((integer(own.get("id")) for a in anchors for own in a.iter("{*}cNvPr")), default=1) + 1
        )
        self._copies: list[tuple[Element, Scope]] = []
        self._replaced: set[str] = set()

    def take_out(self, rows: RowMap) -> None:
        """Before the rows are shifted. What only lies beside them keeps its size."""
        for anchor in [each for each in self._anchors if find(each, "from") is not None]:
            area = cells_under(anchor)
            if copies := self._copies_for(anchor, area, rows):
                self._anchors.remove(anchor)
                self._replaced |= media.references(anchor)
                remove(anchor)
                self._copies += [
                    (self._moved(anchor, c.number - c.row), c.filled.scope) for c in copies if c.filled
                ]
            elif rows.span(area.top, area.bottom) is None:
                self._anchors.remove(anchor)
                remove_drawn(self._package, self._part, anchor)
            elif local(anchor) == "twoCellAnchor":
                stands_still = anchor.get("editAs") == "absolute" and rows.edges[0] <= area.bottom
                if stands_still or rows.touches(area.top, area.bottom):
                    anchor.set("editAs", "oneCell")

    def _copies_for(self, anchor: Element, area: Area, rows: RowMap) -> list[Copy]:
        """Those of the row with which it is repeated: it lies within an item's cells, or names the item."""
        named = filled_shapes.tags_in(anchor)
        is_of_item = named and (
            self._filling.list_named(named) is not None or not self._filling.mentions(named)
        )
        lanes = sorted(
            rows.lanes(area.top, ROWS.lines(area.top, area.top)), key=lambda c: not c[0].lane.has(area.left)
        )
        for copies in lanes if find(anchor, "graphicFrame") is None else ():
            first = copies[0]
            bottom = rows.loops[first.turns[-1][0]][1] if first.turns else first.row
            is_within = first.lane.has(area.left) and area.bottom <= bottom
            if (first.turns or first.filled is None) and (is_of_item or is_within):
                return copies
        return []

    def _moved(self, anchor: Element, steps: int) -> Element:
        new = deepcopy(anchor)
        for row in new.iterfind("*/{*}row"):
            row.text = str(integer(row.text) + steps)
        for own in new.iter("{*}cNvPr"):
            own.set("id", str(next(self._ids)))
            remove(find(own, "extLst"))
        return new

    def fill(self, scope: Scope | None) -> None:
        for anchor, _ in self._copies:
            self._package.tree(self._part).append(anchor)
        for anchor, own in (*((each, scope) for each in self._anchors), *self._copies):
            for shape in list(anchor.iter("{*}pic", "{*}sp")):
                (self._picture if local(shape) == "pic" else self._shape)(anchor, shape, own)
        if self._replaced:
            self._package.unrelate(
                self._part, *self._replaced - media.references(self._package.tree(self._part))
            )

    def _picture(self, anchor: Element, shape: Element, scope: Scope | None) -> None:
        own = find(shape, "nvPicPr", "cNvPr")
        if own is None or not has_tags(text := attribute(own, "descr")):
            return
        unit = Unit(own, Role.CELL, text, at=f"a picture on {self._sheet.name}")
        (filled,) = self._filling.fill([unit], scope)
        picture = filled_shapes.described_picture(self._filling, filled)
        if picture or not filled.text.strip():
            self._replaced |= media.references(shape)
        if picture:
            show_picture(self._sheet, self._part, shape, picture)
        elif not filled.text.strip():
            remove(anchor if shape.getparent() is anchor else shape)
        elif not filled.is_plain:
            own.set("descr", filled.text)
        self._written.update([own] if picture or not filled.is_plain else ())

    def _shape(self, anchor: Element, shape: Element, scope: Scope | None) -> None:
        if (body := find(shape, "txBody")) is None or not filled_shapes.tags_in(body):
            return
        at = f"a text box on {self._sheet.name}"
        units = [filled_shapes.paragraph_unit(each, Role.ITEM, at) for each in children(body, "p")]
        (filled,) = self._filling.fill([Unit(shape, Role.CELL, children=units)], scope)
        if filled.is_plain:
            return
        if any(filled_shapes.pictures_in(filled)):
            raise InputError(
                f"A picture cannot stand in {at}; put its tag in a cell, or in a picture's alt text."
            )
        filled_shapes.write_paragraphs(body, filled.children, self._written)
        if filled_shapes.is_dropped(filled):
            remove(anchor if shape.getparent() is anchor else shape)

    def add(self, picture: Picture, at: Position, merged: Area | None) -> None:
        """In the middle of its cell. A row of ordinary height is raised for it, as is one too low for its size."""
        sheet, area = self._sheet, merged or Area(*at, *at)
        width = width_in_points(sheet, area)
        height = sum(row_height(sheet, row) for row in range(area.top, area.bottom + 1))
        room = width * (picture.share or 1) - 2 * _MARGIN
        if picture.is_sized:
            size = picture.width, picture.height
        else:
            size = media.fitted(
                picture, max(room, 1), (_PICTURE_ROW if height < _LOW_ROW else height) - 2 * _MARGIN
            )
        if (more := size[1] + 2 * _MARGIN - height) > 0.5:
            set_height(
                sheet, area.top, area.top, round(min(row_height(sheet, area.top) + more, MAX_HEIGHT), 1)
            )
            height += more
        self._part = drawing_part(sheet)
        anchor = etree.fromstring(in_dialect(_BLANK, self._package.is_strict))
        self._package.tree(self._part).append(anchor)
        across, down = emu(max(width - size[0], 0) / 2), emu(max(height - size[1], 0) / 2)
        column, across = _within(
            area.left, across, lambda each: emu(width_in_points(sheet, Area(1, each, 1, each)))
        )
        row, down = _within(area.top, down, lambda each: emu(row_height(sheet, each)))
        for name, value in (("col", column - 1), ("colOff", across), ("row", row - 1), ("rowOff", down)):
            child(anchor[0], name).text = str(value)
        anchor[1].attrib.update({"cx": str(emu(size[0])), "cy": str(emu(size[1]))})
        next(anchor.iter("{*}cNvPr")).set("id", str(next(self._ids)))
        show_picture(sheet, self._part, anchor[2], picture)


def _within(line: int, offset: int, size: Callable[[int], int]) -> tuple[int, int]:
    """Excel cuts an offset short at the end of its row or column."""
    while offset and offset >= size(line):
        line, offset = line + 1, offset - size(line)
    return line, offset
