"""Shows the pictures of a fill: in place of a picture or a shape, or over a table's cell."""

from collections.abc import Sequence
from itertools import accumulate

from artifacts.documents.content.blocks import Picture
from artifacts.documents.content.reading_order import Box
from artifacts.documents.content.templates.units import Filled
from artifacts.documents.formats.ooxml.filled_shapes import pictures_in
from artifacts.documents.formats.ooxml.markup import EMU_PER_POINT, element, insert_before
from artifacts.documents.formats.slides.editing.carrying import next_id
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.formats.slides.editing.figures import as_picture, show_picture
from artifacts.documents.formats.slides.editing.places import set_box
from artifacts.documents.formats.slides.layouts import Slide
from artifacts.documents.package.elements import Element, children, find, integer, local, remove

_MARGIN = 3 * EMU_PER_POINT
# A row of ordinary height is made so high for a picture.
_LOW_ROW, _PICTURE_ROW = 36 * EMU_PER_POINT, 54 * EMU_PER_POINT


def fill_shape(deck: Deck, slide: Slide, shape: Element, picture: Picture) -> None:
    """In its middle, and as large as fits, unless a smaller size was asked for."""
    if box := slide.box(shape):
        width, height = box.width * (picture.share or 1), box.height
        if picture.is_sized:
            width, height = (
                min(width, picture.width * EMU_PER_POINT),
                min(height, picture.height * EMU_PER_POINT),
            )
        left, top = box.left + (box.width - width) / 2, box.top + (box.height - height) / 2
        set_box(shape, Box(left, top, left + width, top + height))
    if local(shape) == "sp":
        # The fill of a shape that marked the place would show through a clear picture.
        for fill in shape.findall("{*}spPr/*"):
            if local(fill).endswith("Fill"):
                remove(fill)
        as_picture(deck, shape)
    show_picture(deck, slide, shape, picture)


def make_room(table: Element, rows: Sequence[Filled]) -> bool:
    """Whether any of the rows has a picture."""
    found = False
    for row, filled in zip(children(table, "tr"), rows, strict=True):
        for picture in pictures_in(filled):
            found, own = True, integer(row.get("h"))
            wanted = (
                picture.height * EMU_PER_POINT + 2 * _MARGIN
                if picture.is_sized
                else _PICTURE_ROW * (own < _LOW_ROW)
            )
            row.set("h", str(round(max(own, wanted))))
    return found


def fill_cells(
    deck: Deck, slide: Slide, table: Element, box: Box, rows: Sequence[Filled], heights: list[float]
) -> None:
    """A cell cannot hold one, so each lies over its cell. The rows get the `heights` that it is placed by."""
    widths = (integer(column.get("w")) for column in children(find(table, "tblGrid"), "gridCol"))
    lefts, tops = list(accumulate(widths, initial=box.left)), list(accumulate(heights, initial=box.top))
    assert slide.tree is not None
    for down, (row, filled) in enumerate(zip(children(table, "tr"), rows, strict=True)):
        row.set("h", str(round(heights[down])))
        for across, (cell, own) in enumerate(zip(children(row, "tc"), filled.children, strict=True)):
            for picture in pictures_in(own):
                shape = element(
                    "<p:sp><p:nvSpPr><p:cNvPr/><p:nvPr/></p:nvSpPr>"
                    '<p:spPr><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr></p:sp>'
                )
                shape[0][0].set("id", str(next_id(slide)))
                right = lefts[min(across + integer(cell.get("gridSpan"), 1), len(lefts) - 1)]
                bottom = tops[down + integer(cell.get("rowSpan"), 1)]
                set_box(
                    shape,
                    Box(lefts[across] + _MARGIN, tops[down] + _MARGIN, right - _MARGIN, bottom - _MARGIN),
                )
                fill_shape(deck, slide, insert_before(slide.tree, shape, "extLst"), picture)
