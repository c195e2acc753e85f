"""Fills the fields of a PDF form, and refuses a value that its field cannot take."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pypdf import PdfWriter
from pypdf.generic import Field, NameObject, TextStringObject

from artifacts.documents.content.selection import quoted
from artifacts.documents.content.text_width import text_width
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.pdf.outlined_text import PADDING, Lettering

_OFF = "/Off"
_YES = ("true", "yes", "on", "1", "x")
_NO = ("false", "no", "off", "0", "")
_MULTILINE = 1 << 12
_FREE_CHOICE = 1 << 18
_COMB = 1 << 24
_MAX_DEPTH = 32
_TYPE_SIZE = re.compile(r"(\d*\.?\d+)\s+Tf")


def fill_form(writer: PdfWriter, values: Mapping[str, str], report: Report) -> None:
    fields = {
        name: field
        for name, field in (writer.get_fields() or {}).items()
        if field.get("/FT") in ("/Tx", "/Btn", "/Ch")
    }
    if unknown := [name for name in values if name not in fields]:
        raise InputError(
            f"There is no form field {quoted(unknown)}; the PDF has {quoted(list(fields)) or 'none'}."
        )
    stored = {name: _stored(name, fields[name], value) for name, value in values.items()}
    form: Any = writer.root_object["/AcroForm"]
    # Of these, pypdf draws only the empty box.
    blanks = {
        name: ""
        for name, _, widget in _widgets(writer)
        if name in values and fields[name]["/FT"] != "/Btn" and _needs_lettering(form, widget, values[name])
    }
    writer.update_page_form_field_values(None, stored | blanks, auto_regenerate=False)
    for name, field, widget in _widgets(writer):
        if name in blanks:
            field[NameObject("/V")] = TextStringObject(stored[name])
            _letter(form, widget, name, values[name])
    if form.pop("/XFA", None) is not None:
        report.lost("The form's XFA version was removed, since it would show the old values.")
    report.done.append(f"Filled {quoted(list(values))}.")


def _widgets(writer: PdfWriter) -> Iterator[tuple[str, Any, Any]]:
    """Each box on a page, after the full name of the field that it shows and that field."""
    for page in writer.pages:
        for widget in (annotation.get_object() for annotation in page.annotations or ()):
            if widget.get("/Subtype") == "/Widget":
                lineage = [widget]
                while "/Parent" in lineage[-1] and len(lineage) < _MAX_DEPTH:
                    lineage.append(lineage[-1]["/Parent"])
                if named := [field for field in lineage if "/T" in field]:
                    yield ".".join(field["/T"] for field in reversed(named)), named[0], widget


def _type_size(form: Any, widget: Any) -> float:
    """0 stands for whatever fits."""
    match = _TYPE_SIZE.search(str(widget.get_inherited("/DA", form.get("/DA", ""))))
    return float(match[1]) if match else 0


def _needs_lettering(form: Any, widget: Any, text: str) -> bool:
    left, _, right, _ = widget["/Rect"]
    too_long = text_width(text, _type_size(form, widget)) > abs(right - left) - 2 * PADDING
    return not text.isascii() or (too_long and not widget.get_inherited("/Ff", 0) & _COMB)


def _letter(form: Any, widget: Any, name: str, text: str) -> None:
    appearance = widget["/AP"]["/N"]
    left, bottom, right, top = appearance["/BBox"]
    outlines = Lettering(text).drawn(
        abs(right - left),
        abs(top - bottom),
        _type_size(form, widget),
        alignment=widget.get_inherited("/Q", form.get("/Q", 0)),
        wraps=bool(widget.get_inherited("/Ff", 0) & _MULTILINE),
    )
    if outlines is None:
        raise InputError(
            f'The value of "{name}" does not fit its box at a size that can be read: shorten it.'
        )
    appearance.set_data(appearance.get_data() + b"\n0 g\n" + outlines)


def _stored(name: str, field: Field, value: str) -> str:
    choices: dict[str, str] = {}
    if field.get("/FT") == "/Btn":
        states = [state for state in field.get("/_States_", []) if state != _OFF]
        choices = {state[1:]: state for state in states}
        if value not in choices and value.lower() in _NO:
            return _OFF
        if len(states) == 1 and value.lower() in _YES:
            return str(states[0])
    elif field.get("/FT") == "/Ch" and not field.get("/Ff", 0) & _FREE_CHOICE:
        # An option is its text, or a pair of what is stored and what is shown.
        pairs = [option if isinstance(option, list) else [option] for option in field.get("/Opt", [])]
        choices = {str(text): str(pair[0]) for pair in pairs for text in pair}
    else:
        limit = field.indirect_reference and field.indirect_reference.get_object().get("/MaxLen")  # type: ignore[union-attr]
        if limit and len(value) > limit:
            raise InputError(f'The field "{name}" takes at most {limit} characters, not {len(value)}.')
        return value
    if value not in choices:
        raise InputError(f'The field "{name}" takes {quoted(list(choices)) or "no value"}, not "{value}".')
    return choices[value]
