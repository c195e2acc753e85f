"""Fills the fields of a PDF form, and refuses a value that its field cannot take."""

from collections.abc import Mapping
from typing import cast

from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, Field

from delivery.skills.editing.changes import Report
from delivery.skills.errors import SkillError
from previews.readers.selection import quoted

_OFF = "/Off"
_YES = ("true", "yes", "on", "1", "x")
_NO = ("false", "no", "off", "0", "")
_FREE_CHOICE = 1 << 18


def fill_form(writer: PdfWriter, values: Mapping[str, str], report: Report) -> None:
    fields = {
        name: field
        for name, field in (writer.get_fields() or {}).items()
        if field.get("/FT") in ("/Tx", "/Btn", "/Ch")
    }
    if unknown := [name for name in values if name not in fields]:
        raise SkillError(
            f"There is no form field {quoted(unknown)}; the PDF has {quoted(list(fields)) or 'none'}."
        )
    stored = {name: _stored(name, fields[name], value) for name, value in values.items()}
    writer.update_page_form_field_values(None, stored, auto_regenerate=False)
    form = cast(DictionaryObject, writer.root_object["/AcroForm"])
    if form.pop("/XFA", None) is not None:
        report.lost("The form's XFA version was removed, since it would show the old values.")
    report.done.append(f"Filled {quoted(list(values))}.")


def _stored(name: str, field: Field, value: str) -> str:
    choices: dict[str, str] = {}
    if field["/FT"] == "/Btn":
        states = [state for state in field.get("/_States_", []) if state != _OFF]
        choices = {state[1:]: state for state in states}
        if value not in choices and value.lower() in _NO:
            return _OFF
        if len(states) == 1 and value.lower() in _YES:
            return str(states[0])
    elif field["/FT"] == "/Ch" and not field.get("/Ff", 0) & _FREE_CHOICE:
        # An option is its text, or a pair of what is stored and what is shown.
        pairs = [option if isinstance(option, list) else [option] for option in field.get("/Opt", [])]
        choices = {str(text): str(pair[0]) for pair in pairs for text in pair}
    else:
        return value
    if value not in choices:
        raise SkillError(f'The field "{name}" takes {quoted(list(choices)) or "no value"}, not "{value}".')
    return choices[value]
