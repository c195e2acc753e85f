"""Writes the rows of one sheet, top to bottom, and measures them as they pass."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import Any

from artifacts.documents.content.blocks import Align
from artifacts.documents.content.cell_references import MAX_ROW, cell_name
from artifacts.documents.content.numbers.display import formatter
from artifacts.documents.content.numbers.format_codes import GENERAL, TEXT
from artifacts.documents.content.text_width import line_count, text_width
from artifacts.documents.errors import InputError
from artifacts.documents.formats.sheets.writing.cell_styles import POINTS_PER_CHARACTER, Looks, Part
from artifacts.documents.formats.sheets.writing.model import Cell, Sheet, Value, is_cell_link

MAX_CELL_CHARACTERS = 32_767
ROW_HEIGHT = 21
LINE_HEIGHT = 15
MAX_ROW_HEIGHT = 409  # Excel's own limit.
# In points. Longer text wraps.
_WIDEST_TEXT, _WIDEST_HEADER, _NARROWEST = 280, 120, 48
_POINTS_PER_INDENT = 7.5
# The widest date that a format can show: 28 December 2026, late in the evening.
_WIDE_MOMENT = 46384.99


class _EmptyResult(str):
    """XlsxWriter takes "" for "not calculated", and would leave out that the result is a text."""

    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other


def _result(value: Value) -> Value:
    return "" if value is None else _EmptyResult() if value == "" else value


def _write_link(worksheet: Any, row: int, column: int, link: str, look: Any) -> None:
    """The value that is written next takes the place of the address, and keeps the link."""
    if is_cell_link(link):
        worksheet.write_url(row, column, link, look)


def require_row(row: int) -> None:
    if row >= MAX_ROW:
        raise InputError(f"The table has more than the {MAX_ROW:,} rows of a sheet: split it.", "too_large")


def row_height(lines: int, part: Part) -> int:
    return min(ROW_HEIGHT + LINE_HEIGHT * (lines - 1) + 3 * (part is Part.HEADER), MAX_ROW_HEIGHT)


def write_text(worksheet: Any, row: int, column: int, text: str, look: Any, link: str = "") -> None:
    if len(text.encode("utf-16-le")) > 2 * MAX_CELL_CHARACTERS:
        where = f"{worksheet.name}!{cell_name(row + 1, column + 1)}"
        raise InputError(f"{where}: a cell holds at most {MAX_CELL_CHARACTERS:,} characters.", "too_large")
    _write_link(worksheet, row, column, link, look)
    worksheet.write_string(row, column, text, look)


class Grid:
    def __init__(self, worksheet: Any, sheet: Sheet, looks: Looks) -> None:
        self._worksheet = worksheet
        self._sheet = sheet
        self._looks = looks
        self._needs: dict[int, float] = defaultdict(float)
        self._largest: dict[tuple[int, str], float] = defaultdict(float)
        self._buttons = sheet.filter and bool(sheet.header)

    def _align(self, column: int) -> tuple[Align, int]:
        """With its indent, which keeps a filter's button off a header that lines up on the right."""
        align = self._sheet.aligns[column] if column < len(self._sheet.aligns) else Align.LEFT
        return align, {Align.LEFT: 1, Align.CENTER: 0, Align.RIGHT: 1 + self._buttons}[align]

    def write(self, row: int, cells: Sequence[Cell], part: Part) -> None:
        require_row(row)
        worksheet, lines = self._worksheet, 1
        for column, cell in enumerate(cells):
            value, _, bold, link, formula, array, _ = cell
            shown, needed = self._fit(column, cell, part)
            lines = max(lines, needed)
            own = Part.DOUBTFUL if (row, column) in self._sheet.notes else part
            look = self._look(column, own, shown, bold, needed > 1, is_cell_link(link))
            if array:
                ends = (number - 1 for number in array)
                worksheet.write_dynamic_array_formula(*ends, f"={formula}", look, _result(value))
            elif formula:
                worksheet.write_formula(row, column, f"={formula}", look, _result(value))
            elif value is None or value == "":
                worksheet.write_blank(row, column, None, look)
            elif isinstance(value, str):
                write_text(worksheet, row, column, value, look, link)
            else:
                _write_link(worksheet, row, column, link, look)
                worksheet.write(row, column, value, look)
        if lines > 1 or part is Part.HEADER:
            worksheet.set_row(row, row_height(lines, part))

    def flush(self) -> None:
        """After the last row of the body. Nothing is held back here."""

    def _fit(self, column: int, cell: Cell, part: Part) -> tuple[str, int]:
        """Notes the room that it needs, and gives its number format and its lines."""
        value, shown = cell.value, cell.format
        if isinstance(value, str):
            # As General, an identifier would lose its zeros as soon as someone edited it.
            is_code = value[:1].isdigit() and len(value) < 255 and not (cell.formula or cell.is_result)
            return TEXT if is_code and shown == GENERAL else shown, self._measure(column, value, part)
        if value is not None:
            size = _WIDE_MOMENT if isinstance(value, date) else abs(value)
            if size > self._largest[column, shown]:
                self._largest[column, shown] = size
        return shown, 1

    def _look(self, column: int, part: Part, shown: str, bold: bool, wraps: bool, is_link: bool) -> Any:
        align, indent = (Align.LEFT, 0) if part is Part.OUTSIDE else self._align(column)
        return self._looks.cell(part, shown, align, indent, bold, wraps, is_link, column % 2 == 1)

    def _measure(self, column: int, text: str, part: Part) -> int:
        """Widen the column as far as is sensible, and return the lines that the text then takes."""
        size = self._looks.measured_size()
        fixed = self._sheet.widths.get(column)
        if not fixed and "\n" not in text:
            needed = self._needs[column]
            if len(text) * size <= needed or (part is not Part.HEADER and text_width(text, size) <= needed):
                return 1
        is_header = part is Part.HEADER
        room = fixed * POINTS_PER_CHARACTER - self._padding(column) if fixed else _WIDEST_TEXT
        room = max(min(room, _WIDEST_HEADER) if is_header and not fixed else room, size)
        width = min(room, max(self._looks.width(line[:200]) for line in text.split("\n")))
        button = (
            2 * _POINTS_PER_INDENT * (is_header and self._buttons and self._align(column)[0] != Align.RIGHT)
        )
        self._needs[column] = max(self._needs[column], width + button)
        return line_count(text[:4000], size, room)

    def _padding(self, column: int) -> float:
        return (self._align(column)[1] + 1.5) * _POINTS_PER_INDENT

    def widths(self) -> list[float]:
        """In points. A number that does not fit shows as ####, so even a width that was asked for gives way."""
        figures: dict[int, float] = defaultdict(float)
        for (column, shown), largest in self._largest.items():
            text = formatter(shown)(repr(float(largest))) + "-"
            figures[column] = max(figures[column], self._looks.width(text))
        count = max([len(self._sheet.header) - 1, len(self._sheet.aligns) - 1, *self._needs, *figures]) + 1
        return [
            max(
                self._sheet.widths.get(column, 0) * POINTS_PER_CHARACTER
                or max(self._needs[column] + self._padding(column), _NARROWEST),
                figures[column] and figures[column] + self._padding(column),
            )
            for column in range(count)
        ]
