"""The `picture` operation in a workbook."""

from artifacts.documents.content.addresses import Numbering, split_sheet
from artifacts.documents.content.blocks import Picture
from artifacts.documents.content.selection import folded
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml import media
from artifacts.documents.formats.ooxml.markup import EMU_PER_POINT
from artifacts.documents.formats.sheets.asides import drawn
from artifacts.documents.formats.sheets.editing.line_settings import width_of
from artifacts.documents.formats.sheets.editing.named_cells import Editor
from artifacts.documents.formats.sheets.open_workbook import OpenSheet
from artifacts.documents.package.elements import (
    Element,
    attribute,
    child,
    children,
    find,
    integer,
    local,
    namespace,
    remove,
)

_POINTS_PER_DIGIT, _USUAL_HEIGHT = 5.25, "15"


def swap_picture(editor: Editor, at: str, picture: Picture) -> None:
    """It keeps the old one's top left corner, and is as large as fits its frame."""
    name, rest = split_sheet(at.strip().removeprefix("[").removesuffix("]"))
    sheets = editor.workbook.sheets if name is None else [editor.sheet_at(f"{name}!")]
    known = {
        f"{sheet.name}!picture{number}": (sheet, *found)
        for sheet in sheets
        for number, found in enumerate(_pictures(sheet), 1)
    }
    wanted = folded(rest).replace(" ", "")
    meant = [address for address in known if not wanted or split_sheet(address)[1] == wanted]
    if len(meant) != 1:
        raise InputError(f'"{at[:80]}" names no one picture; there are {", ".join(known) or "none"}.')
    sheet, part, shape = known[meant[0]]
    old = media.references(shape)
    show_picture(sheet, part, shape, picture)
    media.release(sheet.workbook.package, part, old)
    editor.report.done.append(f"Swapped the picture {meant[0]}.")


def show_picture(sheet: OpenSheet, part: str, shape: Element, picture: Picture) -> None:
    """The caller releases the old one's parts."""
    anchor = next(each for each in shape.iterancestors() if local(each).endswith("Anchor"))
    is_alone = shape.getparent() is anchor
    sizes = [
        each
        for each in (find(anchor, "ext") if is_alone else None, find(shape, "spPr", "xfrm", "ext"))
        if each is not None
    ]
    stated = ((integer(size.get("cx")), integer(size.get("cy"))) for size in sizes)
    frame = next(filter(all, stated), None) or _spanned(sheet, anchor)
    media.show_picture(sheet.workbook.package, part, children(shape, "blipFill")[0], picture)
    width, height = (max(round(side), 1) for side in media.fitted(picture, *frame))
    if is_alone and (end := find(anchor, "to")) is not None:
        # Held by two corners, it would be stretched between them.
        anchor.tag = namespace(anchor) + "oneCellAnchor"
        anchor.attrib.pop("editAs", "")
        sizes.append(child(anchor, "ext", anchor.index(end)))
        remove(end)
    for size in sizes:
        size.attrib.update({"cx": str(width), "cy": str(height)})
    for own in shape.iterfind("{*}nvPicPr/{*}cNvPr"):
        # What described the old picture would be untrue of the new one.
        own.attrib.pop("title", "")
        own.attrib.update({"descr": picture.description, "name": f"Picture {own.get('id')}"})


def _pictures(sheet: OpenSheet) -> list[tuple[str, Element]]:
    """As `extract` counts them, each with the part that it is in."""
    shown = drawn(sheet, Numbering()) if sheet.part else ()
    return [(part, element) for part, element, _ in shown if local(element) == "pic"]


def _spanned(sheet: OpenSheet, anchor: Element) -> tuple[int, int]:
    """The size of the cells between its corners."""

    def ends(name: str) -> tuple[int, int]:
        return integer(anchor.findtext("{*}from/{*}" + name)), integer(anchor.findtext("{*}to/{*}" + name))

    (left, right), (top, bottom), across, down = map(ends, ("col", "row", "colOff", "rowOff"))
    usual = float(attribute(find(sheet.frame, "sheetFormatPr"), "defaultRowHeight", _USUAL_HEIGHT))
    width = sum(width_of(sheet, column + 1) for column in range(left, right)) * _POINTS_PER_DIGIT
    height = (bottom - top) * usual + sum(
        float(row.get("ht", usual)) - usual for _, row in sheet.rows(top + 1, bottom)
    )
    return int(width * EMU_PER_POINT) + across[1] - across[0], int(height * EMU_PER_POINT) + down[1] - down[0]
