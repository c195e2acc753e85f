"""Puts what was typed into a cell, as Excel would: as a formula, a number, a date or text."""

from copy import deepcopy
from datetime import datetime, time, timedelta

from artifacts.documents.content.numbers.dates import epoch
from artifacts.documents.content.numbers.display import is_date
from artifacts.documents.content.numbers.format_codes import GENERAL, TEXT, format_like
from artifacts.documents.content.numbers.parsing import read_date, read_number, tidy
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.runs import write_cell_text
from artifacts.documents.formats.sheets.formulas import stored_formula
from artifacts.documents.formats.sheets.open_workbook import OpenWorkbook
from artifacts.documents.package.elements import Element, child, children, find, integer, remove

MAX_CELL_CHARACTERS = 32_767
_FIRST_OWN_FORMAT = 164


def clear(cell: Element) -> None:
    """Its style stays."""
    for content in list(cell.iterchildren("{*}f", "{*}v", "{*}is")):
        remove(content)
    for name in ("t", "cm", "vm"):
        cell.attrib.pop(name, "")


def enter_formula(cell: Element, formula: str, where: str) -> None:
    stored = stored_formula(formula, where)
    clear(cell)
    child(cell, "f", 0).text = stored


def enter_text(cell: Element, text: str, where: str) -> None:
    if len(text) > MAX_CELL_CHARACTERS:
        raise InputError(f"{where}: a cell holds at most {MAX_CELL_CHARACTERS:,} characters.")
    clear(cell)
    if text:
        cell.set("t", "inlineStr")
        write_cell_text(child(child(cell, "is", 0), "t"), text)


def enter_value(workbook: OpenWorkbook, cell: Element, text: str) -> bool:
    """Whether `text` is a number, a date or a truth value, and was entered as one."""
    style = integer(cell.get("s"))
    current = workbook.stored.number_format(style)
    text = tidy(text)
    kind, wanted = "n", None
    if current == TEXT:
        return False
    if text in ("TRUE", "FALSE"):
        kind, value = "b", float(text == "TRUE")
    elif number := read_number(text):
        value = number.value
        if current == GENERAL and (number.grouped or number.before or number.after):
            wanted = format_like(number, number.decimals, number.grouped)
    elif moment := read_date(text):
        instant = (
            moment.value if isinstance(moment.value, datetime) else datetime.combine(moment.value, time())
        )
        value = (instant - epoch(workbook.stored.date1904)) / timedelta(days=1)
        wanted = None if is_date(current) else moment.format
    else:
        return False
    if wanted:
        styles = workbook.part("styles")
        if styles is None or (formats := find(styles, "cellXfs")) is None or style >= len(formats):
            return False
        cell.set("s", str(_restyled(styles, formats, style, wanted)))
        workbook.stored.formats.append(wanted)
    clear(cell)
    if kind != "n":
        cell.set("t", kind)
    child(cell, "v", 0).text = f"{value:.15g}"
    return True


def _restyled(styles: Element, formats: Element, style: int, code: str) -> int:
    """A style like `style`, but with this number format."""
    codes = find(styles, "numFmts")
    codes = child(styles, "numFmts", 0) if codes is None else codes
    known = {entry.get("formatCode"): entry.get("numFmtId", "") for entry in children(codes, "numFmt")}
    if code not in known:
        taken = (integer(entry.get("numFmtId")) for entry in styles.iter("{*}numFmt"))
        known[code] = str(max([_FIRST_OWN_FORMAT - 1, *taken]) + 1)
        child(codes, "numFmt", numFmtId=known[code], formatCode=code)
        codes.set("count", str(len(codes)))
    restyled = deepcopy(formats[style])
    restyled.attrib.update({"numFmtId": known[code], "applyNumberFormat": "1"})
    formats.append(restyled)
    formats.set("count", str(len(formats)))
    return len(formats) - 1
