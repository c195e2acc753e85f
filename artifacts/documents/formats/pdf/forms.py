"""Fills the fields of a PDF form, and refuses a value that its field cannot take."""

import re
from collections.abc import Mapping
from contextlib import suppress

from pypdf import PdfWriter
from pypdf.generic import ArrayObject, BooleanObject, NameObject, NumberObject, PdfObject, TextStringObject

from artifacts.documents.content.selection import folded, quoted
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.pdf.field_drawing import draw
from artifacts.documents.formats.pdf.field_kinds import (
    FREE_CHOICE,
    OFF,
    PUSH_BUTTON,
    SEVERAL_CHOICES,
    choices_of,
)
from artifacts.documents.formats.pdf.field_tree import Field, fields_of, form_of, holder
from artifacts.documents.formats.pdf.xfa import FieldData, form_data

_YES = ("true", "yes", "on", "1", "x")
_NO = ("false", "no", "off", "0", "")
_NUMBER_FORMAT = re.compile(r"AF(?:Number|Percent)_Format")


def fill_form(writer: PdfWriter, values: Mapping[str, str], report: Report) -> None:
    remove_xfa(writer, report)
    fields = {
        name: field
        for name, field in fields_of(writer).items()
        if field.get("/FT") in ("/Tx", "/Ch") or (field.get("/FT") == "/Btn" and not field.has(PUSH_BUTTON))
    }
    if unknown := [name for name in values if name not in fields]:
        raise InputError(
            f"There is no form field {quoted(unknown)}; the PDF has {quoted(list(fields)) or 'none'}."
        )
    for name, value in values.items():
        _FILLERS[fields[name].get("/FT")](writer, fields[name], value)
    _settle_appearances(writer, fields)
    if stale := [name for name, field in fields.items() if _script(field, "/C") and name not in values]:
        message = f"The form's scripts were not run, so {quoted(stale)} may be out of date: fill them too."
        report.warn("not_calculated", message)
    if formatted := [name for name in values if _NUMBER_FORMAT.search(_script(fields[name], "/F"))]:
        message = (
            f"{quoted(formatted)}: drawn as typed. Adobe Reader formats a number, and shows 0.15 as 15%."
        )
        report.warn("not_formatted", message)
    report.done.append(f"Filled {quoted(list(values))}.")


def remove_xfa(writer: PdfWriter, report: Report, name: str = "") -> None:
    """Adobe Reader shows a form's XFA in place of its pages and fields, whatever was done to those."""
    form = form_of(writer)
    if "/XFA" not in form:
        return
    if not (fields := fields_of(writer)):
        # Its pages are then a notice to use Adobe Reader, which makes the real ones from the XFA.
        raise InputError(
            f"{name or 'It'} is an XFA form, which only Adobe Reader can fill or lay out; print it to PDF there."
        )
    packets = form["/XFA"] if isinstance(form["/XFA"], list) else [form["/XFA"]]
    streams = (packet.get_object() for packet in packets)
    data = FieldData(form_data(stream.get_data() for stream in streams if hasattr(stream, "get_data")))
    for field in fields.values():
        if field.get("/FT") == "/Tx" and not field.get("/V") and (value := data.value_of(field.name)):
            _store(writer, field, TextStringObject(value), value)
    del form["/XFA"]
    writer.root_object.pop("/NeedsRendering", None)
    report.lost("The form's XFA version was removed, since it would show the old pages and values.", name)


def _script(field: Field, event: str) -> str:
    actions = field.get("/AA", {})
    if event not in actions:
        return ""
    script = actions[event].get("/JS", TextStringObject(" ")).get_object()
    return str(script.get_data() if hasattr(script, "get_data") else script)


def _settle_appearances(writer: PdfWriter, fields: dict[str, Field]) -> None:
    """A viewer that is asked to draw the fields anew does so in the form's font, which may lack our characters."""
    form = form_of(writer)
    if form.get("/NeedAppearances") != BooleanObject(True):
        return
    # Whoever asked for that may have left the old drawing of a value in place.
    for field in fields.values():
        if (
            field.get("/FT") == "/Tx"
            and isinstance(value := field.get("/V"), str)
            and not _script(field, "/F")
        ):
            for widget, page in field.boxes:
                with suppress(InputError):
                    draw(writer, widget, page, field.name, value)
    undrawn = (widget for field in fields.values() if field.get("/V") for widget, _ in field.boxes)
    form[NameObject("/NeedAppearances")] = BooleanObject(any("/AP" not in widget for widget in undrawn))


def _store(writer: PdfWriter, field: Field, value: PdfObject, shown: str) -> None:
    for widget, page in field.boxes:
        # A rich-text value, or a list of chosen places, would be shown instead.
        for node in (widget, holder(widget)):
            for key in ("/V", "/RV", "/I"):
                node.pop(key, None)
        holder(widget)[NameObject("/V")] = value
        draw(writer, widget, page, field.name, shown)


def _fill_text(writer: PdfWriter, field: Field, value: str) -> None:
    if (limit := field.get("/MaxLen")) and len(value) > limit:
        raise InputError(f'The field "{field.name}" takes at most {limit} characters, not {len(value)}.')
    _store(writer, field, TextStringObject(value), value)


def _fill_choice(writer: PdfWriter, field: Field, value: str) -> None:
    labels, codes = _labels_and_codes(field)
    wanted = [value]
    if field.has(SEVERAL_CHOICES) and _place(value, labels, codes) is None:
        wanted = [part.strip() for part in re.split("\n" if "\n" in value else "[;,、]", value)]
    places = [_place(part, labels, codes) for part in wanted]
    if None in places:
        if value and not field.has(FREE_CHOICE):
            raise _no_choice(field, labels, wanted[places.index(None)])
        _store(writer, field, TextStringObject(value), value)
        return
    chosen = sorted({place for place in places if place is not None})
    stored = [TextStringObject(codes[place]) for place in chosen]
    shown = "\n".join(labels[place] for place in chosen)
    _store(writer, field, stored[0] if len(stored) == 1 else ArrayObject(stored), shown)
    for widget, _ in field.boxes:
        holder(widget)[NameObject("/I")] = ArrayObject(map(NumberObject, chosen))


def _fill_button(writer: PdfWriter, field: Field, value: str) -> None:
    boxes = [widget for widget, _ in field.boxes]
    labels, names = _labels_and_codes(field)
    states = [f"/{name}" for name in names]
    place = _place(value, labels, names)
    if place is None and len(set(states)) == 1 and value.lower() in _YES:
        place = 0
    if place is None and value.lower() not in _NO:
        raise _no_choice(field, labels, value)
    state = NameObject(OFF if place is None else states[place])
    for widget, own in zip(boxes, states, strict=True):
        widget.pop("/V", None)
        holder(widget)[NameObject("/V")] = state
        widget[NameObject("/AS")] = state if own == state else NameObject(OFF)


def _labels_and_codes(field: Field) -> tuple[list[str], list[str]]:
    choices = choices_of(field)
    return [choice.shown for choice in choices], [choice.stored for choice in choices]


def _place(value: str, labels: list[str], codes: list[str]) -> int | None:
    """A label counts before a code: it is what the person reads."""
    for texts in (labels, codes):
        if value in texts:
            return texts.index(value)
    alike = [place for place, label in enumerate(labels) if folded(label) == folded(value)]
    return alike[0] if len({labels[place] for place in alike}) == 1 else None


def _no_choice(field: Field, labels: list[str], value: str) -> InputError:
    choices = quoted(list(dict.fromkeys(labels))) or "no value"
    return InputError(f'The field "{field.name}" takes {choices}, not "{value}".')


_FILLERS = {"/Tx": _fill_text, "/Ch": _fill_choice, "/Btn": _fill_button}
