"""Puts what a fill made of a cell's text into the cell. A lone value is typed, and none becomes a formula."""

import re
from datetime import date
from decimal import Decimal

from artifacts.documents.content.cell_references import Position
from artifacts.documents.content.numbers.display import is_date
from artifacts.documents.content.numbers.format_codes import GENERAL, TEXT, format_like
from artifacts.documents.content.numbers.parsing import Number, is_identifier, read_number, tidy
from artifacts.documents.content.templates.filling import edits_of
from artifacts.documents.content.templates.units import Filled
from artifacts.documents.content.templates.values import Formatted, Stored, Unclear, as_number, shown
from artifacts.documents.content.text_map import Piece, TextMap
from artifacts.documents.formats.sheets.cell_input import enter_edits, enter_text, enter_value, give_format
from artifacts.documents.formats.sheets.editing.rich_text import has_runs
from artifacts.documents.formats.sheets.looks import Look
from artifacts.documents.formats.sheets.open_workbook import OpenSheet

_AMOUNT = re.compile(
    r'(?P<sign>-?)(?P<before>[^\d"]*)(?P<whole>[\d,]+)(?:\.(?P<cents>\d+))?(?P<after>[^\d"]*)'
)


def needs_writing(filled: Filled) -> bool:
    """The pass over the passages fills a plain cell, but knows nothing of a filter's number or of wrapping."""
    if filled.parts is None or not filled.is_plain:
        return filled.parts is not None
    values = [part.text for part in filled.parts if part.text is not None]
    is_whole = len(values) == filled.unit.text.count("{{")
    return is_whole and (
        any("\n" in text for text in values)
        or bool(filled.only and isinstance(filled.only.value, Formatted | Unclear | Decimal))
    )


def write_cell(sheet: OpenSheet, at: Position, filled: Filled) -> bool:
    """The cell holds its template's text. Returns whether it holds a text afterwards too."""
    text, only, parts = filled.text, filled.only, filled.parts or []
    text = text if text.strip() else ""
    if only and isinstance(only.value, Unclear) and sheet.workbook.number_format(sheet.style(at)) != TEXT:
        as_number(only.value)
    if only and isinstance(only.value, Decimal) and enter_value(sheet, at, shown(only.value)):
        return False
    if only and isinstance(only.value, Formatted):
        if _enter_formatted(sheet, at, only.value):
            return False
    elif text and (only or all(part.text is None for part in parts)) and enter_value(sheet, at, text):
        return False
    if text and has_runs(sheet, sheet.element(at)):
        mapped = TextMap([Piece(filled.unit.text, None, lambda *_: None)])
        mapped.edits = list(edits_of(filled.unit.text, parts))
        enter_edits(sheet, at, mapped)
    else:
        enter_text(sheet, at, text)
    return bool(text)


def wrap(sheet: OpenSheet, at: Position) -> None:
    style = sheet.workbook.style_table.changed(sheet.style(at), Look(wrap=True))
    sheet.element(at).set("s", str(style))


def _enter_formatted(sheet: OpenSheet, at: Position, formatted: Formatted) -> bool:
    """A format of the cell's own wins over the filter's. An amount in words stays a text."""
    value, own = formatted.value, sheet.workbook.number_format(sheet.style(at))
    if own == TEXT:
        return False
    if isinstance(formatted, Stored):
        return _enter_stored(sheet, at, formatted, own)
    if isinstance(value, date):
        return (is_date(own) or formatted == shown(value)) and enter_value(sheet, at, shown(value))
    if (number := read_number(tidy(formatted)) or _amount(formatted, value)) is None:
        return False
    if not enter_value(sheet, at, shown(value)):
        return False
    if own == GENERAL:
        give_format(sheet, at, format_like(number, number.decimals, number.grouped))
    return True


def _enter_stored(sheet: OpenSheet, at: Position, stored: Stored, own: str) -> bool:
    """With all its digits, whatever the list's cell showed of them."""
    if isinstance(stored.value, date):
        return enter_value(sheet, at, str(stored.value).partition(".")[0].removesuffix(" 00:00:00"))
    if (is_identifier(stored) and own == GENERAL) or not enter_value(
        sheet, at, f"{float(stored.value):.15g}"
    ):
        return False
    number = None if stored.figure is None else read_number(tidy(stored), stored.has_decimal_comma)
    if (
        own == GENERAL
        and number
        and (number.grouped or number.before or number.after or stored != shown(stored.value))
    ):
        give_format(sheet, at, format_like(number, number.decimals, number.grouped))
    return True


def _amount(text: str, value: Decimal) -> Number | None:
    """With a currency or a unit that `read_number` does not know."""
    if not (found := _AMOUNT.fullmatch(text)) or re.match(r"0\d", found["whole"]):
        return None
    whole, cents = found["whole"].replace(",", ""), found["cents"] or ""
    if not whole or Decimal(f"{found['sign']}{whole}.{cents}") != value:
        return None
    return Number(float(value), len(cents), "," in found["whole"], found["before"], found["after"])
