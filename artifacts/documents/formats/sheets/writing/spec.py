"""Reads a workbook's JSON spec. Row n of `rows` is row n of the sheet, so that formulas mean what they say."""

import json
import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain, takewhile
from typing import Any

from artifacts.documents.content.cell_references import MAX_COLUMN, Area, cell_name, column_letters
from artifacts.documents.content.markdown.text import fields, items, label, storable
from artifacts.documents.content.numbers.format_codes import TEXT, checked_format
from artifacts.documents.content.numbers.parsing import MAX_DIGITS, read_date, read_number, tidy
from artifacts.documents.content.selection import quoted
from artifacts.documents.content.spans import Span, joined
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.documents.formats.sheets.charting.request import read_request
from artifacts.documents.formats.sheets.grammar.names import Home, Names
from artifacts.documents.formats.sheets.grammar.typed import stored_formula
from artifacts.documents.formats.sheets.writing.columns import Columns, Decimal
from artifacts.documents.formats.sheets.writing.model import (
    MAX_NAME_LENGTH,
    Cell,
    Line,
    Row,
    Sheet,
    sheet_name,
)
from artifacts.documents.formats.sheets.writing.spec_additions import (
    KEYS,
    LOOKS_OF_A_CELL,
    OF_THE_BOOK,
    SHOWN_KEYS,
    Addition,
    Layout,
    additions_of_cell,
    take_additions,
)
from artifacts.documents.formats.sheets.writing.spec_names import with_names

BOOK_KEYS = ("sheets", "title", "author", "footer", "lang", "theme", "brand", "paper", "orientation")
SHEET_KEYS = ("name", "rows", "columns", "header", "formats", "widths", "charts", "filter")
CELL_KEYS = ("value", "formula", "format", "bold")
MAX_SPEC_CELLS = 1_000_000
MAX_WIDTH = 255  # Excel's own limit.
_MOST_REFUSALS = 10
_MOST_ROWS_ABOVE = 20


class Spec:
    """`{"sheets": [...]}`, one sheet alone, or only its rows. Bare rows are data: none is a formula."""

    def __init__(self, spec: Any) -> None:
        self._is_data = isinstance(spec, list)
        if self._is_data:
            spec = {"rows": spec}
        if isinstance(spec, dict) and "rows" in spec:
            spec = {"sheets": [spec]}
        self._spec = fields(spec, "The spec", (*BOOK_KEYS, *OF_THE_BOOK))
        self.settings = {key: label(spec[key], key) for key in BOOK_KEYS[1:] if key in spec}
        # What operations do once the sheets are written. Known when they have been read.
        self.additions: list[Addition] = []
        # With its escapes read, so that its language can be found.
        self.sample = json.dumps(spec, ensure_ascii=False).replace("null", "")

    def sheets(
        self, default_name: str, decimal: Decimal, findings: list[Finding], host: Names
    ) -> list[Sheet]:
        named: dict[str, dict[str, Any]] = {}
        for number, given in enumerate(items(self._spec.get("sheets"), "sheets"), 1):
            given = _known(given, f"Sheet {number}", (*SHEET_KEYS, *SHOWN_KEYS), KEYS)
            name = label(given.get("name"), f"Sheet {number}: name") or f"{default_name}{number}"
            # Formulas refer to it, so it cannot be mended here.
            if name != sheet_name(name, list(named)):
                raise InputError(
                    f"{name[:60]!r} cannot name a sheet: use at most {MAX_NAME_LENGTH} characters,"
                    " none of []:*?/\\, only single spaces between words, and no name twice."
                )
            named[name] = given
        layouts = {name: self._layout(name, given) for name, given in named.items()}
        first = next(iter(layouts.values()))
        if not host.sheets and not any(layout.rows for layout in layouts.values()):
            raise InputError(f"{first.name}: rows must be a list that is not empty.")
        for name, given in named.items():
            self.additions += take_additions(given, layouts[name])
        self.additions += take_additions({key: self._spec.get(key) for key in OF_THE_BOOK}, first)
        self._names = with_names(host, layouts, self.additions)
        self._refused: list[str] = []
        sheets = [self._sheet(layouts[name], given, decimal, findings) for name, given in named.items()]
        if self._refused:
            more = len(self._refused[_MOST_REFUSALS:])
            raise InputError(" ".join(self._refused[:_MOST_REFUSALS]) + f" And {more:,} more." * bool(more))
        return sheets

    def _layout(self, name: str, given: dict[str, Any]) -> Layout:
        rows = _rows(given, name)
        start = given.get("header", _header_row(rows)) if rows else 0
        if not isinstance(start, int) or not 0 <= start <= len(rows):
            raise InputError(f"{name}: header must be the number of one of its rows, or 0 for none.")
        # The table ends at an empty row that is followed only by remarks, of one cell each.
        tail = len(list(takewhile(lambda row: not any(map(_is_filled, row[1:])), reversed(rows[start:]))))
        gaps = (at for at in range(len(rows) - tail, len(rows)) if not any(map(_is_filled, rows[at])))
        end = next(gaps, len(rows))
        names = [self._name(value, name) for value in rows[start - 1]] if start else []
        return Layout(name, rows, names, start, end)

    def _sheet(
        self, layout: Layout, given: dict[str, Any], decimal: Decimal, findings: list[Finding]
    ) -> Sheet:
        name, rows, names, start, end = layout
        columns = Columns(name, names, ([self._typed(v) for v in row] for row in rows[start:end]), start)
        columns.settle(decimal, findings)
        formats = {
            column: checked_format(label(code, f"{name}: a format"), name)
            for column, code in _by_column(given, "formats", names, len(columns), name).items()
        }

        def cells(at: int) -> list[Cell]:
            in_table, is_header = start <= at < end, at == start - 1
            row = rows[at] + [None] * (len(columns) - len(rows[at])) * (in_table or is_header)
            typed = columns.cells([self._typed(value) for value in row]) if in_table else []
            return [
                self._cell(
                    value,
                    typed[column] if in_table else Cell(self._typed(value)) if is_header else None,
                    formats.get(column, "") if in_table else "",
                    Home(name, (at + 1, column + 1)),
                )
                for column, value in enumerate(row)
            ]

        widths = _by_column(given, "widths", names, len(columns), name)
        if not all(isinstance(width, int | float) and 1 <= width <= MAX_WIDTH for width in widths.values()):
            raise InputError(f"{name}: a width is a number of characters, from 1 to {MAX_WIDTH}.")
        sheet = Sheet(
            name,
            above=[_outside(cells(at), is_title=at == 0) for at in range(start - 1)],
            header=cells(start - 1) if start else [],
            body=[cells(at) for at in range(start, end)],
            below=[_outside(cells(at), is_title=False) for at in range(end, len(rows))],
            widths=widths,
            filter=given.get("filter") is not False,
        )
        charts = items(given["charts"], f"{name}: charts") if given.get("charts") else []
        return replace(sheet, charts=[read_request(chart, f"{name}: a chart") for chart in charts])

    def _name(self, value: Any, sheet: str) -> str:
        return label(value.get("value") if isinstance(value, dict) else value, f"{sheet}: a header")

    def _typed(self, value: Any) -> str:
        """The text whose type its column decides."""
        is_text = isinstance(value, str) and (self._is_data or not value.startswith(("=", "'=")))
        return storable(value) if is_text else ""

    def _cell(self, given: Any, typed: Cell | None, shown: str, home: Home) -> Cell:
        """`typed` is what its column made of it, and `shown` that column's number format."""
        where = f"{home.sheet}!{cell_name(*home.at)}"
        spec = {"value": given}
        if isinstance(given, dict):
            spec = _known(given, where, (*CELL_KEYS, *LOOKS_OF_A_CELL), ["number_format"])
            self.additions += additions_of_cell(spec, home)
        value, formula = spec.get("value"), label(spec.get("formula"), f"{where}: formula")
        code = spec.get("format") or spec.get("number_format")
        shown = checked_format(label(code, f"{where}: format"), where) or shown
        if isinstance(given, str) and given.startswith("=") and not self._is_data:
            formula = storable(given)
        if formula and not self._is_data:
            cell = self._formula(formula.removeprefix("="), home)
            # Excel shows a formula in a text cell as it was typed.
            shown = shown.strip(TEXT)
        elif isinstance(value, list | dict) or formula:
            raise InputError(f"{where}: a cell is a text, a number, true, false or null.")
        elif isinstance(value, str):
            text = storable(value[1:] if value.startswith("'=") and not self._is_data else value)
            if shown == TEXT or text.startswith("="):
                cell = Cell(text)
            elif typed and isinstance(given, str) and not (shown and isinstance(typed.value, str)):
                cell = typed
            else:
                cell = _alone(text, shown)
        elif isinstance(value, float) and not math.isfinite(value):
            raise InputError(f"{where}: the number is too large for a cell.")
        elif type(value) is int and (abs(value) >= 10**MAX_DIGITS or shown == TEXT):
            cell = Cell(str(value))
        else:
            cell = Cell(value)
        return cell._replace(format=shown or cell.format, bold=spec.get("bold") is True)

    def _formula(self, typed: str, home: Home) -> Cell:
        """All that are refused are told at once, so that one more try will do."""
        try:
            text, is_array = stored_formula(typed, self._names, home)
        except InputError as error:
            self._refused.append(error.message)
            return Cell(None)
        return Cell(None, formula=text, array=Area(*home.at, *home.at) if is_array else None)


def _known(given: Any, what: str, keys: Sequence[str], spellings: Collection[str]) -> dict[str, Any]:
    """An error lists each key in only one of its spellings."""
    fields(
        {key: None for key in given if key not in spellings} if isinstance(given, dict) else given, what, keys
    )
    return dict(given)


def _alone(text: str, shown: str) -> Cell:
    """With no column to go by, a date is a date, and a number is one only if it was given a format."""
    if moment := read_date(tidy(text)):
        return Cell(moment.value, moment.format)
    number = read_number(tidy(text)) if shown else None
    return Cell(number.value if number else text)


def _is_filled(value: Any) -> bool:
    return value is not None and value != ""


def _rows(given: dict[str, Any], name: str) -> list[list[Any]]:
    """Lists of cells. Objects become a header and the rows below it."""
    header = items(given["columns"], f"{name}: columns") if "columns" in given else []
    if given.get("rows") in (None, []):
        return [header] if header else []
    rows = items(given["rows"], f"{name}: rows")
    are_records = all(isinstance(row, dict) for row in rows)
    if are_records:
        listed = (label(column, f"{name}: a column") for column in header)
        header = list(dict.fromkeys(chain(listed, *rows)))
    elif not all(isinstance(row, list) for row in rows):
        raise InputError(f"{name}: every row must be a list of cells, or every row an object.")
    width = max(len(header), *map(len, rows))
    if width > MAX_COLUMN or width * len(rows) > MAX_SPEC_CELLS:
        raise InputError(f"{name} has more than {MAX_SPEC_CELLS:,} cells: give data as CSV.", "too_large")
    if are_records:
        rows = [[row.get(key) for key in header] for row in rows]
    return [header, *rows] if header else rows


def _header_row(rows: list[list[Any]]) -> int:
    """The first, unless that is a lone title and a full row of texts stands over the first figures."""
    counts = [sum(map(_is_filled, row)) for row in rows[:_MOST_ROWS_ABOVE]]
    if counts[0] > 1 or max(counts) < 3:
        return 1

    def is_texts(row: list[Any]) -> bool:
        return all(isinstance(each, str) and each[0] != "=" for each in filter(_is_filled, row))

    full = (n for n, count in enumerate(counts[:-1]) if 4 * count >= 3 * max(counts) and is_texts(rows[n]))
    return next((n + 1 for n in full if counts[n + 1] > 1 and not is_texts(rows[n + 1])), 1)


def column_named(name: str, headers: Sequence[str], count: int, what: str) -> int:
    """From 0. A header wins over a letter."""
    letters = [column_letters(number + 1) for number in range(count)]
    for known in (headers, letters):
        folded = [one.strip().casefold() for one in known]
        if name.strip().casefold() in folded:
            return folded.index(name.strip().casefold())
    raise InputError(
        f"{what}: there is no column {name[:40]!r}; use its letter, or one of {quoted(headers)}."
        + ' Under a title, give the header\'s row, as in "header": 3.'
        * (sum(map(bool, headers)) == 1 < count)
    )


def _by_column(
    given: dict[str, Any], key: str, names: Sequence[str], count: int, sheet: str
) -> dict[int, Any]:
    values = given.get(key) or {}
    if not isinstance(values, dict):
        raise InputError(f"{sheet}: {key} must be an object whose keys are headers or column letters.")
    return {column_named(name, names, count, f"{sheet}: {key}"): value for name, value in values.items()}


def _outside(cells: list[Cell], is_title: bool) -> Row:
    """A lone text above or below the table runs across the sheet."""
    first = cells[0] if cells else Cell("")
    if isinstance(first.value, str) and not any(cell.formula or _is_filled(cell.value) for cell in cells[1:]):
        return Line(joined(Span(first.value, bold=first.bold)), level=int(is_title))
    return cells
