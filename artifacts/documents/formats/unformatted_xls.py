"""Reads an xls where there is no LibreOffice to convert it: the values, but not the way they are shown."""

from collections.abc import Iterator
from datetime import datetime, time
from typing import BinaryIO

from artifacts.documents.content.blocks import Caveat, Item, Section, Unit
from artifacts.documents.content.grid import Grid, chosen_sheets
from artifacts.documents.content.numbers.display import general
from artifacts.documents.content.selection import Selection
from artifacts.documents.errors import DocumentError, Problem


def read(stream: BinaryIO, selection: Selection) -> Iterator[Item]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    yield Caveat(
        "LibreOffice is missing, so numbers are shown without their formats (12.5% as 0.125), "
        "and comments and text boxes are not read."
    )
    try:
        stream.seek(0)
        workbook = CalamineWorkbook.from_filelike(stream)
        names = workbook.sheet_names
        hidden = [sheet.visible != SheetVisibleEnum.Visible for sheet in workbook.sheets_metadata]
        indexes, caveats = chosen_sheets(names, hidden, selection)
        yield from caveats
        for index in indexes:
            yield Section(Unit.SHEET, index + 1, len(names), names[index], hidden[index])
            grid = Grid(names[index], selection)
            for number, row in enumerate(
                workbook.get_sheet_by_index(index).to_python(skip_empty_area=False), 1
            ):
                for column, value in enumerate(row, 1):
                    grid.put(number, column, _text(value))
                if grid.is_full:
                    break
            yield from grid.items()
    except CalamineError as error:
        raise DocumentError(Problem.UNREADABLE, "The file is damaged, or not a workbook.") from error


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return general(value) if isinstance(value, float) else str(value)
