"""Fills a content control as someone would who clicked into it. It stays a control."""

import re
from copy import deepcopy

from artifacts.documents.content.selection import folded, quoted
from artifacts.documents.content.templates.values import as_date, is_true, shown
from artifacts.documents.errors import InputError
from artifacts.documents.formats.word.editing.filling.paragraphs import add_text, is_property
from artifacts.documents.formats.word.editing.properties import drop, made, set_value
from artifacts.documents.formats.word.review.dropping import unwrap
from artifacts.documents.package.elements import Element, attribute, child, children, find, local, remove

_NOT_FILLED = (
    "docPartObj",
    "docPartList",
    "group",
    "citation",
    "bibliography",
    "equation",
    "repeatingSectionItem",
)
_KINDS = ("picture", "checkbox", "date", "dropDownList", "comboBox", "repeatingSection", "text")


def kind_of(control: Element) -> str:
    return next((kind for kind in _KINDS if find(control, "sdtPr", kind) is not None), "richText")


def names_of(control: Element) -> list[str]:
    """Its tag, its title, and the name of the element that it is bound to."""
    properties = find(control, "sdtPr")
    if properties is None or any(local(each) in _NOT_FILLED for each in properties):
        return []
    bound = re.search(
        r"([\w.-]+)(\[\d+\])?$", attribute(find(properties, "dataBinding"), "xpath") or _binding(properties)
    )
    names = (
        attribute(find(properties, "tag")),
        attribute(find(properties, "alias")),
        bound[1] if bound else "",
    )
    # Google Docs puts one around each suggestion.
    return [name for each in names if (name := each.strip("{} ")) and not name.startswith("goog_rdk")]


def _binding(properties: Element) -> str:
    """Word 2013's own kind has its attributes in the older namespace."""
    bindings = children(properties, "dataBinding")
    return next(
        (str(value) for each in bindings for key, value in each.items() if str(key).endswith("}xpath")), ""
    )


def release(control: Element) -> None:
    """Word would show its prompt, or fill it from its stored data again."""
    drop(find(control, "sdtPr"), "dataBinding", "showingPlcHdr")


def fill_control(control: Element, name: str, value: object, drawing: Element | None) -> None:
    properties, content = find(control, "sdtPr"), find(control, "sdtContent")
    if properties is None or content is None:
        return
    run = _new_run(control, properties)
    text = "" if drawing is not None else _chosen(control, properties, name, value)
    if drawing is not None:
        run.append(drawing)
        drop(properties, "text")
    if "\n" in text and (plain := find(properties, "text")) is not None:
        set_value(plain, "multiLine", 1)
    release(control)
    holder = next(content.iter("{*}p"), content)
    for each in [
        each for each in holder if not is_property(each) and not local(each).endswith(("Start", "End"))
    ]:
        remove(each)
    for each in list(holder.itersiblings("{*}p", "{*}tbl")) if holder is not content else ():
        remove(each)
    if holder is content and next(control.iterancestors("{*}p"), None) is None and not _is_inline(control):
        content.append(holder := made(content, "p"))
    holder.append(add_text(run, text))
    if not text and drawing is None:
        # An empty control would show its prompt again.
        unwrap(control, list(content))


def _is_inline(control: Element) -> bool:
    return (holder := control.getparent()) is not None and local(holder) == "p"


def _new_run(control: Element, properties: Element) -> Element:
    """Not grey like the prompt."""
    run = made(control, "r")
    looks = find(next(control.iter("{*}r"), None), "rPr")
    is_prompt = find(properties, "showingPlcHdr") is not None
    if is_prompt and (own := find(properties, "rPr")) is not None:
        run.append(deepcopy(own))
    elif looks is not None:
        run.append(looks := deepcopy(looks))
        if is_prompt:
            drop(looks, "rStyle", "color", "highlight")
    return run


def _chosen(control: Element, properties: Element, name: str, value: object) -> str:
    kind = kind_of(control)
    settings, text = find(properties, kind), shown(value)
    if settings is None:
        return text
    if kind == "checkbox":
        drop(settings, "checked")
        set_value(child(settings, "checked", 0), "val", int(is_true(value)))
        code = attribute(find(settings, "checkedState" if is_true(value) else "uncheckedState"))
        is_code = re.fullmatch("(?i)[0-9a-cf][0-9a-f]{3}", code) and int(code, 16) in range(0x20, 0xFFF0)
        return chr(int(code, 16)) if is_code else "☒" if is_true(value) else "☐"
    if kind == "date":
        return _date(settings, value)
    if kind in ("dropDownList", "comboBox") and text:
        choices = [
            (attribute(each, "value"), attribute(each, "displayText"))
            for each in children(settings, "listItem")
        ]
        found = [choice for index in (1, 0) for choice in choices if folded(choice[index]) == folded(text)]
        if not found and kind == "dropDownList":
            offered = quoted([words or stored for stored, words in choices if stored][:30])
            raise InputError(f'The drop-down {name} has no choice "{text[:60]}"; it has {offered}.')
        stored, words = found[0] if found else (text, text)
        set_value(settings, "lastValue", stored)
        return words or stored
    return text


def _date(settings: Element, value: object) -> str:
    """In the control's own format. Words such as "on signing" stay words."""
    from artifacts.documents.content.templates import date_formats

    settings.attrib.clear()
    if (day := as_date(value)) is None:
        return shown(value)
    set_value(settings, "fullDate", f"{day.isoformat()[:10]}T00:00:00Z")
    calendars = {"taiwan": date_formats.roc, "japan": date_formats.wareki}
    pattern = attribute(find(settings, "dateFormat"))
    if not pattern or (
        re.search("MMM|ddd", pattern) and attribute(find(settings, "lid"))[:2] not in ("", "en")
    ):
        # The names of months and days are known in English only.
        return shown(value)
    calendar = (
        calendars.get(attribute(find(settings, "calendar"))) if "e" in pattern or "g" not in pattern else None
    )
    return str((calendar or date_formats.dated)(day, pattern))
