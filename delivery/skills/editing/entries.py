"""Puts what was typed into a cell, as Excel would: as a formula, a number, a date or text."""

import re
from copy import deepcopy
from datetime import datetime, time, timedelta
from itertools import accumulate

from xlsxwriter.worksheet import FUTURE_FUNCTIONS

from delivery.skills.create.number_formats import GENERAL, TEXT, format_like
from delivery.skills.create.values import read_date, read_number, tidy
from delivery.skills.editing.draft import child, remove
from delivery.skills.editing.runs import write_cell_text
from delivery.skills.editing.sheets import OpenWorkbook
from delivery.skills.errors import SkillError
from previews.readers.date_formats import epoch
from previews.readers.number_formats import is_date
from previews.readers.package import Element, children, find, integer

MAX_CELL_CHARACTERS = 32_767
MAX_FORMULA_CHARACTERS = 8_192
_FIRST_OWN_FORMAT = 164
_QUOTED = r""""[^"]*"|'[^']*'"""
_FUNCTION = re.compile(rf"{_QUOTED}|(?<![\w.])([A-Za-z][A-Za-z0-9.]*)(?=\()")
_MALFORMED = re.compile(r"""["'{};@（），]|^[*/^&=]|[-+*/^&=<>!:]\s*(?:[,)*/^&]|$)|==|!=""")
_PREFIXES = {2: "_xlfn._xlws."}


def clear(cell: Element) -> None:
    """Its style stays."""
    for content in list(cell.iterchildren("{*}f", "{*}v", "{*}is")):
        remove(content)
    for name in ("t", "cm", "vm"):
        cell.attrib.pop(name, "")


def enter_formula(cell: Element, formula: str, where: str) -> None:
    """Excel calls a whole workbook damaged over one formula that it cannot parse."""
    bare = re.sub(rf"{_QUOTED}|\{{[^{{}}]*\}}|\[[^\]@]*\]", "x", formula).strip()
    depths = list(accumulate((mark == "(") - (mark == ")") for mark in bare)) or [1]
    if len(formula) > MAX_FORMULA_CHARACTERS or min(depths) < 0 or depths[-1] or _MALFORMED.search(bare):
        raise SkillError(
            f"{where}: ={formula[:60]} is not a complete formula. Close its brackets and quotes, "
            "and put commas between arguments; or start with ' to enter it as text."
        )

    def stored(match: re.Match[str]) -> str:
        name = (match[1] or "").upper()
        prefix = _PREFIXES.get(FUTURE_FUNCTIONS[name], "_xlfn.") if name in FUTURE_FUNCTIONS else ""
        return prefix + name or match[0]

    clear(cell)
    child(cell, "f", 0).text = _FUNCTION.sub(stored, formula)


def enter_text(cell: Element, text: str, where: str) -> None:
    if len(text) > MAX_CELL_CHARACTERS:
        raise SkillError(f"{where}: a cell holds at most {MAX_CELL_CHARACTERS:,} characters.")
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
