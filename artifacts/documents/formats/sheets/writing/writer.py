"""Lays sheets out: the table, the prose around it, its charts, and how it all prints."""

import io
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import xlsxwriter

from artifacts.documents.content.blocks import Picture
from artifacts.documents.content.details import Details
from artifacts.documents.content.language import ENGLISH
from artifacts.documents.content.numbers.parsing import is_total_label
from artifacts.documents.content.spans import Span, spans_of
from artifacts.documents.content.text_width import line_count
from artifacts.documents.content.theme import Theme
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.theme_part import theme_xml
from artifacts.documents.formats.sheets.writing import charts
from artifacts.documents.formats.sheets.writing.cell_styles import (
    POINTS_PER_CHARACTER,
    Looks,
    Part,
    drawn_width,
)
from artifacts.documents.formats.sheets.writing.grid import (
    LINE_HEIGHT,
    MAX_ROW_HEIGHT,
    ROW_HEIGHT,
    Grid,
    write_text,
)
from artifacts.documents.formats.sheets.writing.model import MAX_SHEETS, Cell, Line, Row, Sheet
from artifacts.documents.formats.sheets.writing.page_setup import (
    LOGO_HEIGHT,
    LOGO_WIDTH,
    PAGE_WIDTH,
    WIDEST_UPRIGHT,
    keep_whole,
    set_page,
)
from artifacts.documents.formats.sheets.writing.streamed_grid import StreamedGrid

# More than this, frozen, would leave a laptop's screen no room for the table.
MAX_FROZEN_ROWS = 11


def write_workbook(
    sheets: Sequence[Sheet], target: Path, details: Details, *, streamed: bool = False, date1904: bool = False
) -> None:
    """A `streamed` workbook keeps one row in memory at a time, and so can have no chart."""
    if len(sheets) > MAX_SHEETS:
        raise InputError(f"The workbook would have more than {MAX_SHEETS} sheets.", "too_large")
    with TemporaryDirectory(prefix="duduclaw-create-") as folder, target.open("wb") as stream:
        options = {"constant_memory": streamed, "tmpdir": folder, "date_1904": date1904}
        workbook = xlsxwriter.Workbook(stream, options)
        described = {"title": details.title, "subject": details.subtitle, "author": details.author}
        workbook.set_properties(described | {"company": details.company.name})
        # Columns are measured in the theme's text font, so that one stays the library's.
        palette = theme_xml(replace(details.theme, text_font=Theme.text_font), ENGLISH)
        workbook.use_custom_theme(
            io.StringIO(f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>{palette}')
        )
        looks = Looks(workbook, details.language, details.theme)
        book = charts.NewBook(sheets, _totals)
        for sheet in sheets:
            _Layout(workbook, sheet, looks, streamed).write(details, book)
        try:
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error


class _Layout:
    def __init__(self, workbook: Any, sheet: Sheet, looks: Looks, streamed: bool) -> None:
        self._workbook = workbook
        self._worksheet = workbook.add_worksheet(sheet.name)
        self._sheet = sheet
        self._looks = looks
        self._streamed = streamed
        self._grid = (StreamedGrid if streamed else Grid)(self._worksheet, sheet, looks)
        self._prose: list[tuple[int, Line | Picture]] = []

    def write(self, details: Details, book: charts.NewBook) -> None:
        sheet, worksheet = self._sheet, self._worksheet
        worksheet.set_default_row(ROW_HEIGHT)
        self._outside(sheet.above, 0)
        if sheet.header:
            self._grid.write(len(sheet.above), sheet.header, Part.HEADER)
        # Totals at the end stay out of the filter, which would sort them in among the rows.
        end = sheet.first_row
        totals: list[int] = []
        for row, cells in enumerate(sheet.body, sheet.first_row):
            is_total = _is_total(cells)
            self._grid.write(
                row, cells, Part.TOTAL if is_total else Part.SUBTOTAL if _is_subtotal(cells) else Part.BODY
            )
            end = row + 1
            totals += [row] * is_total
        self._grid.flush()
        data_end = min(_data_end(totals, sheet.first_row, end), end - sheet.closing)
        for (row, column), note in sheet.notes.items():
            worksheet.write_comment(row, column, note, {"x_scale": 2})
        self._outside(sheet.below, end)
        widths = self._widths()
        for column, width in enumerate(widths):
            worksheet.set_column(column, column, width / POINTS_PER_CHARACTER)
        for row, prose in self._prose:
            self._write_prose(row, prose, widths)
        if sheet.header:
            self._keep_header_in_view(len(widths), data_end, is_wide=sum(widths) > WIDEST_UPRIGHT)
        last = end + len(sheet.below)
        width, spans = charts.place(self._workbook, worksheet, sheet, book, last, widths, self._looks)
        worksheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        if sheet.above or sheet.charts:
            worksheet.hide_gridlines(2)
        has_logo = self._place_logo(details.company.logo, widths)
        set_page(worksheet, details, width, self._looks.font, with_logo=not has_logo)
        keep_whole(worksheet, details, width, drawn_width(widths) - sum(widths), spans)

    def _outside(self, rows: Sequence[Row], first: int) -> None:
        for number, row in enumerate(rows, first):
            if isinstance(row, Sequence):
                self._grid.write(number, row, Part.OUTSIDE)
            elif self._streamed:
                self._write_prose(number, row, [])
            else:
                self._prose.append((number, row))

    def _widths(self) -> list[float]:
        """A narrow table among prose is stretched towards the page, so that both share their margins."""
        if not (widths := self._grid.widths() or [PAGE_WIDTH] * bool(self._prose)):
            return []
        lines = [line for _, line in self._prose if isinstance(line, Line)]
        wanted = max((self._looks.width(line.text, line.level) for line in lines), default=0)
        wanted = PAGE_WIDTH if self._sheet.charts or len(lines) > 3 else min(wanted + 8, PAGE_WIDTH)
        scale = 1 if self._sheet.widths else max(1, wanted / sum(widths))
        return [width * scale for width in widths]

    def _write_prose(self, row: int, prose: Line | Picture, widths: Sequence[float]) -> None:
        worksheet = self._worksheet
        if isinstance(prose, Picture):
            scale = min(1, sum(widths) / prose.width, (MAX_ROW_HEIGHT - 9) / prose.height)
            worksheet.set_row(row, prose.height * scale + 6)
            _insert(worksheet, row, prose, scale, {})
            return
        spans = [span for span in spans_of(prose.text) if span.text]
        size = self._looks.measured_size(prose.level)
        lines = line_count(prose.text, size, sum(widths) - 6) if widths else 1
        height = (ROW_HEIGHT + LINE_HEIGHT * (lines - 1)) * max(1, size / 12) if spans else ROW_HEIGHT / 2
        worksheet.set_row(row, min(height, MAX_ROW_HEIGHT))
        if not spans:
            return
        looks = [self._looks.words(span, prose.level) for span in spans]
        whole = spans[0] if len(set(looks)) == 1 else Span("")
        look = self._looks.words(whole, prose.level, lines > 1, (row, 0) in self._sheet.notes)
        if lines > 1 and len(widths) > 1:
            worksheet.merge_range(row, 0, row, len(widths) - 1, "", look)
        write_text(worksheet, row, 0, prose.text, look, spans[0].link)
        if len(set(looks)) > 1:
            runs = groupby(zip(looks, spans, strict=True), lambda pair: pair[0])
            pieces = (piece for font, run in runs for piece in (font, "".join(span.text for _, span in run)))
            worksheet.write_rich_string(row, 0, *pieces, look)

    def _keep_header_in_view(self, columns: int, data_end: int, is_wide: bool) -> None:
        top = self._sheet.first_row
        self._worksheet.repeat_rows(top - 1)
        if top <= MAX_FROZEN_ROWS:
            self._worksheet.freeze_panes(top, int(is_wide and not self._sheet.above))
        if self._sheet.filter and data_end > top:
            self._worksheet.autofilter(top - 1, 0, data_end - 1, columns - 1)

    def _place_logo(self, logo: Picture | None, widths: Sequence[float]) -> bool:
        """At the end of the title's row, if there is one and it has room: no cell may move for it."""
        title = next(iter(self._sheet.above), None)
        if not logo or self._streamed or not isinstance(title, Line):
            return False
        scale = min(LOGO_HEIGHT / logo.height, LOGO_WIDTH / logo.width)
        left = drawn_width(widths) - logo.width * scale - 6
        if left < self._looks.width(title.text, title.level) + 12:
            return False
        self._worksheet.set_row(0, LOGO_HEIGHT + 12)
        offsets = {
            "x_offset": round(left * 4 / 3),
            "y_offset": round((LOGO_HEIGHT + 12 - logo.height * scale) * 2 / 3),
        }
        _insert(self._worksheet, 0, logo, scale, offsets)
        return True


def _insert(worksheet: Any, row: int, picture: Picture, scale: float, offsets: dict[str, int]) -> None:
    image = xlsxwriter.image.Image(io.BytesIO(picture.data))
    scales = {"x_scale": scale * image.x_dpi / 96, "y_scale": scale * image.y_dpi / 96}
    worksheet.insert_image(row, 0, image, {**scales, **offsets, "description": picture.description})


def written(sheets: Sequence[Sheet], details: Details, *, date1904: bool = False) -> io.BytesIO:
    """A draft, to be opened again."""
    with TemporaryDirectory(prefix="duduclaw-create-") as folder:
        write_workbook(sheets, path := Path(folder, "draft.xlsx"), details, date1904=date1904)
        return io.BytesIO(path.read_bytes())


def last_data_row(sheet: Sheet) -> int:
    """From 1, and above the totals that close its table."""
    body = list(sheet.body)
    totals = [row for row, cells in enumerate(body, sheet.first_row) if _is_total(cells)]
    return _data_end(totals, sheet.first_row, sheet.first_row + len(body))


def _is_total(cells: Sequence[Cell]) -> bool:
    label = next((cell.value for cell in cells if cell.value is not None), None)
    return isinstance(label, str) and is_total_label(label)


def _is_subtotal(cells: Sequence[Cell]) -> bool:
    """Such as Gross profit: a row that is bold throughout, and has a figure."""
    if not cells or not cells[0].bold:
        return False
    filled = [cell for cell in cells[1:] if cell.formula or cell.value is not None]
    return all(cell.bold for cell in filled) and any(not isinstance(cell.value, str) for cell in filled)


def _totals(sheet: Sheet) -> list[int]:
    """The rows that a chart leaves out."""
    body = list(sheet.body)
    totals = [row for row, cells in enumerate(body, sheet.first_row) if _is_total(cells)]
    end = sheet.first_row + len(body)
    return [*totals, *range(_data_end(totals, sheet.first_row, end), end)]


def _data_end(totals: list[int], first: int, end: int) -> int:
    """Where the closing rows begin, such as subtotal, tax and total."""
    for row in reversed(totals):
        if row > first and end - row <= 1 + (row != totals[-1]):
            end = row
    return end
