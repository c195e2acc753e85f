"""Draws a value into the box of a form field, since most viewers show only what was drawn."""

import re
from typing import Any

from pypdf import PageObject, PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, NumberObject, TextStringObject

from artifacts.documents.content.text_width import text_width
from artifacts.documents.errors import InputError
from artifacts.documents.formats.pdf.field_kinds import MULTILINE
from artifacts.documents.formats.pdf.field_tree import form_of, inherited
from artifacts.documents.formats.pdf.lettering import BASELINE, FONT, PADDING, Lettering
from artifacts.documents.formats.pdf.objects import as_object

_PASSWORD = 1 << 13
_COMB = 1 << 24
_TYPE_SIZE = re.compile(r"(\d*\.?\d+)\s+Tf")
_LOOKS = ("/Subtype", "/Rect", "/DA", "/DR", "/Q", "/MK", "/BS", "/MaxLen")


def draw(writer: PdfWriter, widget: Any, page: Any, name: str, text: str) -> None:
    form, flags = form_of(writer), inherited(widget, "/Ff", 0)
    if flags & _PASSWORD:
        text = "*" * len(text)
    if "\n" in text and inherited(widget, "/FT") == "/Ch":
        flags |= MULTILINE
    match = _TYPE_SIZE.search(str(inherited(widget, "/DA", form.get("/DA", ""))))
    # 0 stands for whatever fits.
    size = float(match[1]) if match else 0
    left, bottom, right, top = widget["/Rect"]
    # A box that does not say how its text is turned goes with its page, if that makes it level.
    is_tall = abs(top - bottom) > abs(right - left)
    turn = inherited(inherited(widget, "/MK", {}), "/R", page.rotation if is_tall else 0) % 360
    room = abs(top - bottom if turn % 180 else right - left) - 2 * PADDING
    is_too_long = text_width(text, size) > room and not flags & _COMB
    is_too_tall = (text.count("\n") + 1) * size > abs(top - bottom) and "\n" in text
    is_plain = text.isascii() and not (is_too_long or is_too_tall)
    appearances = _appearance(writer, widget, turn, flags, text if is_plain else "")
    if not is_plain:
        lettering, alignment = Lettering(text), inherited(widget, "/Q", form.get("/Q", 0))
        operators = lettering.drawn(
            *_sides(appearances["/N"]), size, alignment=alignment, wraps=bool(flags & MULTILINE)
        )
        if operators is None:
            raise InputError(
                f'The value of "{name}" does not fit its box at a size that can be read: shorten it.'
            )
        _add(writer, appearances["/N"], lettering, operators)
    widget[NameObject("/AP")] = appearances


def draw_sign(writer: PdfWriter, widget: Any, page: Any, sign: str) -> None:
    """A tick or a dot, as large as its box has room for."""
    draw(writer, widget, page, "", "")
    lettering, (width, height) = Lettering(sign), _sides(widget["/AP"]["/N"])
    size = 0.8 * min(width, height)
    x, y = (width - lettering.width(sign) * size) / 2, height / 2 - BASELINE * size
    _add(writer, widget["/AP"]["/N"], lettering, lettering.shown(sign, size, x, y))


def _sides(appearance: Any) -> tuple[float, float]:
    left, bottom, right, top = appearance["/BBox"]
    return abs(right - left), abs(top - bottom)


def _add(writer: PdfWriter, appearance: Any, lettering: Lettering, operators: str) -> None:
    appearance.set_data(appearance.get_data() + f"\n0 g\n{operators}".encode())
    fonts = dict(appearance["/Resources"]["/Font"].items()) if "/Resources" in appearance else {}
    appearance[NameObject("/Resources")] = as_object({"Font": fonts | {FONT: lettering.embedded(writer)}})


def _appearance(writer: PdfWriter, widget: Any, turn: int, flags: int, text: str) -> Any:
    """pypdf draws it for a stand-in, a plain text field that looks the same.

    Given the real one, it would draw a choice's code, fill every field whose name ends alike, and
    overwrite an appearance that other boxes share.
    """
    looks = {key: value for key in _LOOKS if (value := inherited(widget, key)) is not None}
    entries = {"/Q": NumberObject(form_of(writer).get("/Q", 0))} | looks
    entries |= {
        "/FT": NameObject("/Tx"),
        "/MK": as_object({**looks.get("/MK", {}), "/R": turn}),
        "/T": TextStringObject("_"),
        "/Ff": NumberObject(flags & (MULTILINE | _COMB)),
    }
    stand_in = DictionaryObject({NameObject(key): value for key, value in entries.items()})
    sheet = PageObject()
    sheet[NameObject("/Annots")] = ArrayObject([stand_in])
    sheet[NameObject("/Rotate")] = NumberObject(turn)
    writer.update_page_form_field_values(sheet, {"_": text}, auto_regenerate=None)
    return stand_in["/AP"]
