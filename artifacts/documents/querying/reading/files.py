"""Opens a workbook or a CSV of any kind that the engine reads. A sheet is read only when it is asked for."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import datetime, time
from functools import partial
from itertools import count, islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from artifacts.documents.content.cell_references import Area
from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.findings import Finding
from artifacts.documents.formats.registry import backend_of, open_source
from artifacts.documents.formats.sheets.cells import Workbook
from artifacts.documents.formats.source import Source
from artifacts.documents.formats.text.decoding import decode
from artifacts.documents.formats.text.delimited import read_table
from artifacts.documents.office import Office
from artifacts.documents.package import limits
from artifacts.documents.package.opening import container_of
from artifacts.documents.querying.cells import Cells, Value
from artifacts.documents.querying.reading.workbook_cells import UncalculatedError, cells_of, declared
from artifacts.system.file_types import FORMATS, Container, Family, format_of
from artifacts.system.names import split_archive_name

_BATCH_ROWS = 2000
_ONLY_SHEETS = "It is no workbook or CSV file; read this one with `extract`."

# Around each reading, to say of which file it is true that it is damaged.
Naming = Callable[[Path], AbstractContextManager[None]]


class Tab(NamedTuple):
    """A sheet, or a CSV, which has no `name`. `declared` names the Excel tables on it."""

    name: str
    read: Callable[[], Cells]
    is_hidden: bool = False
    declared: Sequence[str] = ()


class DataFile:
    """`findings` grow as its sheets are read. With `reads_pages`, each table of a PDF or a picture is a sheet."""

    def __init__(
        self,
        path: Path,
        office: Office,
        encoding: str | None,
        naming: Naming,
        decimal: str | None = None,
        *,
        reads_pages: bool = False,
    ) -> None:
        self.path, self._naming, self._decimal = path, naming, decimal
        self._families = {Family.SHEET, *(Family.PDF, Family.IMAGE) * reads_pages}
        # A file that a chat sent lies in the archive under its time and its name.
        self.name = Path(split_archive_name(path.name)[1])
        self.findings: list[Finding] = []
        self._is_calculated = False
        self._no_items: dict[int, set[int]] = {}
        with naming(path):
            self.tabs = self._opened(office, encoding)

    def cells(self, tab: Tab) -> Cells:
        with self._naming(self.path):
            return tab.read()

    def _say(self, code: str, message: str) -> None:
        self.findings.append(Finding(code, message, self.path.name))

    def _opened(self, office: Office, encoding: str | None) -> list[Tab]:
        format = format_of(self.path)
        format = FORMATS["csv"] if format.extension == "txt" else format
        if backend_of(format) is None or format.family not in self._families:
            raise DocumentError(Problem.UNSUPPORTED_TYPE, _ONLY_SHEETS)
        with limits.opened(self.path) as stream:
            data = limits.read_whole(stream)
        _, source = open_source(io.BytesIO(data), format, office, encoding=encoding)
        for remark in source.remarks:
            self._say("misnamed", remark)
        if source.family in self._families - {Family.SHEET}:
            _, source = open_source(self._printed_tables(source), FORMATS["xlsx"], office)
        if source.family is not Family.SHEET:
            raise DocumentError(Problem.UNSUPPORTED_TYPE, _ONLY_SHEETS)
        if source.format.container is Container.DELIMITED:
            return [Tab("", partial(self._separated, source, None if source.remarks else encoding))]
        if source.opened is None or container_of(source.opened) is not Container.OOXML:
            source.stream.seek(0)
            try:
                converted = office.converted(source.stream.read(), source.format, "xlsx")
            except DocumentError as error:
                if error.problem is not Problem.LIBREOFFICE_MISSING:
                    raise
                return self._unformatted(source)
            _, source = open_source(io.BytesIO(converted), FORMATS["xlsx"], office)
        self._workbook = Workbook(source.package)
        tables = self._workbook.tables
        return [
            Tab(
                sheet.name,
                partial(self._sheet, source, index),
                sheet.hidden,
                [declared(table).name for table in tables if table.sheet is sheet],
            )
            for index, sheet in enumerate(self._workbook.sheets)
        ]

    def _printed_tables(self, source: Source) -> io.BytesIO:
        """The workbook that `convert` makes, with nothing but the tables."""
        from tempfile import TemporaryDirectory

        from artifacts.documents.formats.pdf_sheets.workbook import Tables

        with TemporaryDirectory(prefix="duduclaw-query-") as folder:
            tables = Tables(source.stream, source.format, None, self._decimal)
            self.findings += tables.write(path := Path(folder, "tables.xlsx"), is_bare=True)
            self._no_items = dict(enumerate(tables.no_items))
            return io.BytesIO(path.read_bytes())

    def _sheet(self, source: Source, index: int) -> Cells:
        try:
            cells = cells_of(self._workbook.sheets[index], is_calculated=self._is_calculated)
        except UncalculatedError:
            from artifacts.documents.formats.sheets.fixed_values import calculated_copy

            self._workbook, self._is_calculated = calculated_copy(source.stream, source.office)[0], True
            self._say("calculated", "The file stores no value for some formulas; they were calculated here.")
            return self._sheet(source, index)
        cells.no_items = self._no_items.get(index, set())
        return cells

    def _separated(self, source: Source, encoding: str | None) -> Cells:
        decoded = decode(source.stream.read(), encoding)
        for doubt in decoded.doubts:
            self._say("guessed_encoding", doubt)
        table = replace(read_table(decoded.text), title=(), width=0)
        # The engine's reader leaves out empty rows, which part one table from the next.
        lines = csv.reader(
            io.StringIO(table.text, newline=""), delimiter=table.separator, skipinitialspace=True
        )
        numbers = (number for number, row in enumerate(lines, 1) if "".join(row).replace('=""', "").strip())
        return _from_rows(zip(table.rows(), numbers, strict=False), Cells(separator=table.separator))

    def _unformatted(self, source: Source) -> list[Tab]:
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

        def read(index: int) -> Cells:
            try:
                sheet = workbook.get_sheet_by_index(index)
            except CalamineError as error:
                raise damaged from error
            merges = [
                Area(*(n + 1 for n in (*first, *last))) for first, last in sheet.merged_cell_ranges or ()
            ]
            rows = (list(map(_plain, row)) for row in sheet.to_python(skip_empty_area=False))
            return _from_rows(zip(rows, count(1)), Cells(merges=merges))

        damaged = DocumentError(Problem.UNREADABLE, "The file is damaged, or not a workbook.")
        message = (
            "LibreOffice is missing, so errors read as blanks, and formulas and hidden rows are not seen."
        )
        self._say("not_kept", message)
        try:
            source.stream.seek(0)
            workbook = CalamineWorkbook.from_filelike(source.stream)
        except CalamineError as error:
            raise damaged from error
        return [
            Tab(sheet.name, partial(read, index), sheet.visible != SheetVisibleEnum.Visible)
            for index, sheet in enumerate(workbook.sheets_metadata)
        ]


def _plain(value: Any) -> Value:
    if isinstance(value, datetime) and value.time() == time():
        return value.date()
    return float(value) if type(value) is int else value


def _from_rows(rows: Iterable[tuple[Sequence[Value], int]], cells: Cells) -> Cells:
    rows = iter(rows)
    while batch := list(islice(rows, _BATCH_ROWS)):
        columns = {}
        for column, values in enumerate(zip_longest(*(row for row, _ in batch)), 1):
            # Equal texts become one, which a long column of few names needs to fit in memory.
            texts = {value: value if value.strip() else None for value in set(values) if type(value) is str}
            columns[column] = [texts.get(value, value) if type(value) is str else value for value in values]
        cells.extend([number for _, number in batch], columns)
    return cells
