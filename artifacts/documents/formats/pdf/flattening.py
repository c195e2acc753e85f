"""Turns the fields of a form into part of its pages, as they look."""

from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from typing import Any

import pypdfium2.raw as pdfium
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, BooleanObject, NameObject

from artifacts.documents.content.selection import quoted
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.pdf.annotations import UNSHOWN, page_annotations
from artifacts.documents.formats.pdf.appearances import read_appearances
from artifacts.documents.formats.pdf.field_drawing import draw, draw_sign
from artifacts.documents.formats.pdf.field_kinds import PUSH_BUTTON, RADIO
from artifacts.documents.formats.pdf.field_tree import fields_of, form_of, inherited, lineage, widgets
from artifacts.documents.formats.pdf.field_values import is_misdrawn
from artifacts.documents.formats.pdf.geometry import IDENTITY, Box
from artifacts.documents.formats.pdf.objects import written
from artifacts.documents.formats.pdf.overlays import overlay, placed, resource
from artifacts.documents.formats.pdf.pages import open_pdf
from artifacts.documents.formats.pdf.strings import same_words
from artifacts.documents.progress import tell


def flatten(writer: PdfWriter, report: Report) -> None:
    fields, boxes = fields_of(writer), list(widgets(writer))
    if not boxes:
        report.done.append("There are no form fields to flatten.")
        return
    # It asks viewers to draw the values anew, so the old drawings are not how the fields look.
    is_stale = inherited(form_of(writer), "/NeedAppearances") == BooleanObject(True)
    form_of(writer).pop("/NeedAppearances", None)
    for widget, page, name, value in list(_undrawn_values(writer, is_stale, report)):
        try:
            draw(writer, widget, page, name, value)
        except InputError as error:
            raise InputError(
                f'{error} Flattening would lose it, so give "{name}" another with `fill`.'
            ) from error
    for _, group in groupby(boxes, key=lambda box: id(box[1])):
        own, (page, *_) = zip(*group, strict=True)
        overlay(writer, page, "".join(_painted(writer, widget, page) for widget in own if _is_shown(widget)))
        gone = set(map(id, own))
        page[NameObject("/Annots")] = ArrayObject(
            one for one in page["/Annots"] if id(one.get_object()) not in gone
        )
    if hidden := [
        name
        for name, field in fields.items()
        if field.get("/V") not in (None, "", "/Off") and not any(_is_shown(box) for box, _ in field.boxes)
    ]:
        report.lost(f"Hidden fields were removed with their values: {quoted(hidden)}.")
    _remove(writer, [widget for widget, _ in boxes])
    report.done.append(f"Flattened {len(fields):,} form field{'s' * (len(fields) != 1)} into the pages.")


def _is_shown(widget: Any) -> bool:
    flags = inherited(widget, "/F", 0)
    return not flags & UNSHOWN and "/Rect" in widget and _has_area(_box(widget["/Rect"]))


def _has_area(box: Box) -> bool:
    return box.width > 0 and box.height > 0


def _box(numbers: Any) -> Box:
    left, bottom, right, top = (float(number.get_object()) for number in numbers)
    return Box.around([(left, bottom), (right, top)])


def _undrawn_values(writer: PdfWriter, is_stale: bool, report: Report) -> Iterator[tuple[Any, Any, str, str]]:
    """Those that their boxes show in part, as question marks or not at all: the drawing will be all that is left."""
    with open_pdf(written(writer)) as document:
        document.init_forms()
        for number, page in enumerate(writer.pages, 1):
            if not page.annotations:
                continue
            with closing(document[number - 1]) as sheet:
                visible = page_annotations(document, sheet).visible
            boxes = [
                (one, widget)
                for one in visible
                if one.subtype == pdfium.FPDF_ANNOT_WIDGET and (is_stale or one.stored.strip())
                if inherited(widget := page.annotations[one.index].get_object(), "/FT") in ("/Tx", "/Ch")
            ]
            if drawn := [one for one, widget in boxes if _appearance(widget) is not None]:
                read_appearances(document, number, drawn)
            tell("Flattening", number, len(document))
            for one, widget in boxes:
                is_formatted = "/F" in inherited(widget, "/AA", {})
                differs = not is_formatted and not same_words(one.stored, one.shown)
                if (is_stale and differs) or (one.stored.strip() and is_misdrawn(one.stored, one.shown)):
                    yield widget, page, one.label, one.stored
                elif differs and inherited(widget, "/FT") == "/Tx":
                    report.lost(
                        f'"{one.label}" stays as it shows, "{one.shown}", though it held "{one.stored}".'
                    )


def _state(widget: Any) -> str:
    return str(widget["/AS"] if "/AS" in widget else inherited(widget, "/V", "/Off"))


def _appearance(widget: Any) -> Any:
    normal = inherited(inherited(widget, "/AP", {}), "/N", {})
    if not hasattr(normal, "get_data") and isinstance(normal, dict) and _state(widget) in normal:
        normal = normal[_state(widget)]
    return normal if hasattr(normal, "get_data") else None


def _painted(writer: PdfWriter, widget: Any, page: Any) -> str:
    if _appearance(widget) is None:
        _draw_bare(writer, widget, page)
    form, box = _appearance(widget), _box(widget["/Rect"])
    if "/BBox" not in form:
        return ""
    own = _box(form["/BBox"]).moved(tuple(map(float, form["/Matrix"])) if "/Matrix" in form else IDENTITY)  # type: ignore[arg-type]
    if not _has_area(own):
        return ""
    form[NameObject("/Subtype")] = NameObject("/Form")
    if "/Resources" not in form and "/DR" in form_of(writer):
        form[NameObject("/Resources")] = form_of(writer).raw_get("/DR")
    across, up = box.width / own.width, box.height / own.height
    matrix = (across, 0, 0, up, box.left - own.left * across, box.bottom - own.bottom * up)
    operators = placed(resource(page, "/XObject", form), matrix)
    if "/OC" in widget:
        return f"/OC {resource(page, '/Properties', widget['/OC'])} BDC {operators} EMC\n"
    return operators


def _draw_bare(writer: PdfWriter, widget: Any, page: Any) -> None:
    """What a viewer makes up for a box that has no drawing: its frame, and any tick or caption."""
    flags, is_button = inherited(widget, "/Ff", 0), inherited(widget, "/FT") == "/Btn"
    if is_button and not flags & PUSH_BUTTON and _is_ticked(widget):
        draw_sign(writer, widget, page, "●" if flags & RADIO else "✓")
    else:
        caption = (
            inherited(inherited(widget, "/MK", {}), "/CA", "") if is_button and flags & PUSH_BUTTON else ""
        )
        draw(writer, widget, page, str(inherited(widget, "/T", "")), str(caption))


def _is_ticked(widget: Any) -> bool:
    """A box with no state of its own has its field's value, unless it has a drawing for another."""
    return _state(widget) not in ("/Off", "Off", "") and ("/AS" in widget or "/AP" not in widget)


def _remove(writer: PdfWriter, boxes: list[Any]) -> None:
    """Tags and actions may still point to a field, and would keep its value in the file."""
    gone, root = set(map(id, boxes)), writer.root_object
    waiting, seen = [root["/StructTreeRoot"]] if "/StructTreeRoot" in root else [], set()
    while waiting:
        node: Any = waiting.pop()
        if hasattr(node, "raw_get") and "/K" in node and id(node) not in seen:
            seen.add(id(node))
            kids = node["/K"] if isinstance(node["/K"], list) else [node.raw_get("/K")]
            kept = [kid for kid in kids if not _refers_to(kid.get_object(), gone)]
            if len(kept) < len(kids):
                node[NameObject("/K")] = ArrayObject(kept)
            waiting += (kid.get_object() for kid in kept)
    for node in [node for box in boxes for node in lineage(box)]:
        node.clear()
    for key in ("/AcroForm", "/Perms"):
        root.pop(key, None)


def _refers_to(kid: Any, gone: set[int]) -> bool:
    return isinstance(kid, dict) and "/Obj" in kid and id(kid["/Obj"]) in gone
