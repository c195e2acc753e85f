"""Puts what was typed into a cell, as Excel would: as a formula, a number, a date or text."""

from datetime import datetime, time, timedelta

from artifacts.documents.content.cell_references import Area, Position, area_text
from artifacts.documents.content.numbers.dates import epoch
from artifacts.documents.content.numbers.display import is_date
from artifacts.documents.content.numbers.format_codes import GENERAL, TEXT, format_like
from artifacts.documents.content.numbers.parsing import read_date, read_number, tidy
from artifacts.documents.content.placeholders import PLACEHOLDER
from artifacts.documents.content.text_map import TextMap
from artifacts.documents.errors import InputError
from artifacts.documents.formats.sheets.looks import Look
from artifacts.documents.formats.sheets.open_workbook import OpenSheet, string_index
from artifacts.documents.formats.sheets.strings import rewrite, write_text
from artifacts.documents.package.elements import child, children, find, integer

MAX_CELL_CHARACTERS = 32_767


def enter(sheet: OpenSheet, at: Position, typed: str) -> None:
    if typed.startswith("="):
        _enter_formula(sheet, at, typed[1:])
    elif typed.startswith("'") or not enter_value(sheet, at, typed):
        enter_text(sheet, at, typed.removeprefix("'"))


def _enter_formula(sheet: OpenSheet, at: Position, typed: str) -> None:
    from artifacts.documents.formats.sheets.dynamic_arrays import dynamic_mark
    from artifacts.documents.formats.sheets.grammar.names import Home, Names
    from artifacts.documents.formats.sheets.grammar.typed import stored_formula

    stored = stored_formula(typed, Names.of(sheet.workbook, with_links=False), Home(sheet.name, at))
    cell = sheet.clear(at)
    formula = child(cell, "f", 0)
    formula.text = stored.text
    if stored.is_array:
        formula.attrib.update({"t": "array", "ref": area_text(Area(*at, *at))})
        cell.set("cm", dynamic_mark(sheet.workbook.package))
    sheet.has_formulas = True


def enter_text(sheet: OpenSheet, at: Position, text: str) -> None:
    _require_room(sheet, at, text)
    cell = sheet.clear(at)
    if text:
        cell.set("t", "inlineStr")
        write_text(child(child(cell, "is", 0), "t"), text)


def enter_edits(sheet: OpenSheet, at: Position, text: TextMap) -> None:
    """Stores the edits that were staged on a cell's text. The words that stay keep their formatting."""
    new = text.after(text.edits)
    _require_room(sheet, at, new)
    # A cell that was only a placeholder takes a number as a number, so that sums count it.
    if PLACEHOLDER.fullmatch(text.text.strip()) and enter_value(sheet, at, new):
        return
    # An empty text is no empty cell: a sum that reads it gives #VALUE!.
    if not new or (new.isspace() and PLACEHOLDER.search(text.text)):
        sheet.clear(at)
        return
    cell = sheet.change(at)
    if (index := string_index(cell)) is not None:
        sheet.workbook.released_strings.add(index)
        children(cell, "v")[0].text = str(sheet.workbook.strings.edited(index, text.edits))
    elif (string := find(cell, "is")) is not None:
        rewrite(string, text.edits)
    else:
        enter_text(sheet, at, new)


def _require_room(sheet: OpenSheet, at: Position, text: str) -> None:
    if len(text) > MAX_CELL_CHARACTERS:
        raise InputError(f"{sheet.place(at)}: a cell holds at most {MAX_CELL_CHARACTERS:,} characters.")


def enter_value(sheet: OpenSheet, at: Position, text: str) -> bool:
    """Whether `text` is a number, a date or a truth value, and was entered as one."""
    workbook = sheet.workbook
    style = integer(sheet.change(at).get("s"))
    current = workbook.number_format(style)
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
        value = (instant - epoch(workbook.date1904)) / timedelta(days=1)
        wanted = None if is_date(current) else moment.format
    else:
        return False
    if wanted:
        give_format(sheet, at, wanted)
    sheet.new_numbers.add(at)
    cell = sheet.clear(at)
    if kind != "n":
        cell.set("t", kind)
    child(cell, "v", 0).text = f"{value:.15g}"
    return True


def give_format(sheet: OpenSheet, at: Position, code: str) -> None:
    cell = sheet.element(at)
    cell.set("s", str(sheet.workbook.style_table.changed(integer(cell.get("s")), Look(number_format=code))))
