"""What kind each field of a form is and what it takes: one account, for `extract` to show and `fill` to go by."""

from typing import Any

from artifacts.documents.content.blocks import Aside, Choice, FormField
from artifacts.documents.formats.pdf.field_tree import Field, inherited

OFF = "/Off"
MULTILINE = 1 << 12
RADIO = 1 << 15
PUSH_BUTTON = 1 << 16
FREE_CHOICE = 1 << 18
SEVERAL_CHOICES = 1 << 21
_READ_ONLY, _REQUIRED = 1, 2
_DROP_DOWN = 1 << 17


def described(field: Field, value: str) -> FormField:
    choices = list(dict.fromkeys(choices_of(field)))
    kind = _kind(field, choices)
    return FormField(
        Aside.FORM_FIELD,
        value,
        field.name,
        field_type=kind,
        choices=tuple([*choices, Choice(OFF[1:], OFF[1:])] if kind == "tick box" else choices),
        required=field.has(_REQUIRED),
        read_only=field.has(_READ_ONLY),
        max_length=int(field.get("/MaxLen", 0)) if field.get("/FT") == "/Tx" else 0,
    )


def _kind(field: Field, choices: list[Choice]) -> str:
    match field.get("/FT"):
        case "/Btn" if field.has(PUSH_BUTTON):
            return "button"
        case "/Btn":
            return "radio group" if field.has(RADIO) or len(choices) > 1 else "tick box"
        case "/Ch" if field.has(_DROP_DOWN):
            return "editable drop-down" if field.has(FREE_CHOICE) else "drop-down"
        case "/Ch":
            return "multiple-choice list" if field.has(SEVERAL_CHOICES) else "list"
        case "/Sig":
            return "signature"
    return "multi-line text" if field.has(MULTILINE) else "text"


def choices_of(field: Field) -> list[Choice]:
    """A button's are one for each of its boxes."""
    options = [option.get_object() for option in field.get("/Opt", [])]
    if field.get("/FT") == "/Ch":
        # An option is its text, or a pair of what is stored and what is shown.
        pairs = (option if isinstance(option, list) else [option] for option in options)
        return [Choice(str(pair[-1].get_object()), str(pair[0].get_object())) for pair in pairs if pair]
    if field.get("/FT") != "/Btn" or field.has(PUSH_BUTTON):
        return []
    # With /Opt, the states are mostly numbers, and the options stand in the order of the field's boxes.
    kids = [id(kid.get_object()) for kid in field.get("/Kids", [])] or [id(field.boxes[0][0])]
    labels = dict(zip(kids, map(str, options), strict=False))
    states = ((widget, _on_state(widget)[1:]) for widget, _ in field.boxes)
    return [Choice(labels.get(id(widget), state), state) for widget, state in states]


def _on_state(widget: Any) -> str:
    appearances = inherited(widget, "/AP", {})
    states = appearances["/N"] if "/N" in appearances and not hasattr(appearances["/N"], "get_data") else {}
    return next((str(state) for state in states if state != OFF), "/Yes")
