"""The rows of a CSV or a workbook, with each value as it is shown there and as what it is."""

from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from artifacts.documents.commands.naming_errors import named
from artifacts.documents.content import blocks
from artifacts.documents.content.cell_references import Area, column_number
from artifacts.documents.content.numbers.parsing import names_an_identifier
from artifacts.documents.content.selection import sheet_index, some
from artifacts.documents.content.templates.values import Formatted, as_number
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.documents.formats.reading import extract
from artifacts.documents.office import Office
from artifacts.documents.querying.cells import Cells, Fault, Value, text_of
from artifacts.documents.querying.columns import Column
from artifacts.documents.querying.reading.files import DataFile, Tab
from artifacts.documents.querying.sheet_tables import table_in, tables_of
from artifacts.documents.querying.table import Reading, Table

MAX_LINES = 20_000
_HEADER_WITHIN = 50
_TOLD_OF_ROWS = ("totals_left_out", "rows_left_out", "stands_apart", "sections")


class Lines(NamedTuple):
    """`records` are keyed by their row in the sheet."""

    sheet: str
    records: dict[int, dict[str, object]]
    findings: list[Finding]


def read_lines(
    path: Path,
    office: Office,
    is_wanted: Callable[[str], bool],
    *,
    sheet: str | None,
    encoding: str | None,
    decimal: str | None,
) -> Lines:
    """The header is the row, and by default the sheet is the one, with the most names that are wanted."""
    file = DataFile(path, office, encoding, named)
    tabs = [tab for tab in file.tabs if not tab.is_hidden] or file.tabs
    if sheet is not None and file.tabs[0].name:
        tabs = [file.tabs[sheet_index(sheet, [tab.name for tab in file.tabs])]]
    read = ((tab, cells) for tab in tabs if (cells := file.cells(tab)).numbers)
    headed = ((_header(cells, is_wanted), tab, cells) for tab, cells in read)
    if (best := max(headed, key=lambda found: found[0][0], default=None)) is None:
        raise InputError(f"{path.name}: it has no rows.")
    (_, header), tab, cells = best
    if len(cells.numbers) > MAX_LINES:
        raise InputError(
            f"{path.name}: it has over {MAX_LINES:,} rows; choose some with `query`.", "too_large"
        )
    table = _table(cells, header, decimal)
    shown = _shown(path, tab, office) if tab.name else {}
    columns = {column.name: _values(column, cells, shown) for column in table.columns if column.place}
    records = {row: {name: next(values) for name, values in columns.items()} for row in table.rows}
    findings = [*file.findings, *_findings(table, cells, path.name)]
    for column in filter(lambda column: column.place and is_wanted(column.name), table.columns):
        guesses = (each for each in column.findings if each.code.startswith("guessed"))
        findings += (Finding(each.code, each.message, column.name) for each in guesses)
        if faulty := [row for row, record in records.items() if type(record[column.name]) is Fault]:
            shows = records[faulty[0]][column.name]
            raise InputError(f'{path.name}: "{column.name}" has no value but {shows} in row {some(faulty)}.')
    return Lines(tab.name, records, findings)


def _header(cells: Cells, is_wanted: Callable[[str], bool]) -> tuple[int, int]:
    """How many of its names are wanted, and its index among the rows."""
    counts = [
        len({text for values in cells.columns.values() if is_wanted(text := text_of(values[index]))})
        for index in range(min(len(cells.numbers), _HEADER_WITHIN))
    ]
    return max(counts), counts.index(max(counts)) if any(counts) else -1


def _table(cells: Cells, header: int, decimal: str | None) -> Table:
    """All under the header, over any empty rows: a list of people has no figures that would show where it ends."""
    found = tables_of(cells, Reading(decimal=decimal))
    top = cells.numbers[header] if header >= 0 else found[0].area.top if found else cells.numbers[0]
    own = next((each for each in found if each.area.top <= top < each.area.top + each.header_rows), None)
    if own and own.declared:
        return own
    # Another table, which has a header over figures of its own, ends it.
    later = (each.area.top - 1 for each in found if own and _is_another(each, own))
    places = [
        place for place, values in cells.columns.items() if values[cells.numbers.index(top)] is not None
    ]
    area = Area(top, min(places), min(later, default=cells.numbers[-1]), max(places))
    if own:
        area = Area(top, min(area.left, own.area.left), area.bottom, max(area.right, own.area.right))
    is_stacked = own and own.area.top == top and any(merge.top == top for merge in cells.merges)
    table = table_in(cells, area, Reading(own.header_rows if own and is_stacked else 1, decimal=decimal))
    assert table is not None
    table.beside = [line for each in found for line in each.beside]
    return table


def _is_another(table: Table, own: Table) -> bool:
    is_below = table.area.top > own.area.bottom and table.header_rows > 0
    names = ([column.name for column in each.columns] for each in (table, own))
    has_figures = any(column.sql_type != "VARCHAR" for column in table.columns)
    return is_below and has_figures and next(names) != next(names)


def _shown(path: Path, tab: Tab, office: Office) -> dict[tuple[int, int], str]:
    """Each cell in its number format."""
    with named(path):
        extraction = extract(path, sheet=tab.name, hidden_sheets=True, calculate=True, office=office)
    return {
        (number, column_number(letters)): str(text)
        for block in extraction.blocks
        if isinstance(block, blocks.Table) and block.columns
        for number, row in zip(block.row_numbers, block.rows, strict=True)
        for letters, text in zip(block.columns, row, strict=True)
    }


def _values(column: Column, cells: Cells, shown: dict[tuple[int, int], str]) -> Iterator[object]:
    """From the cells themselves: `query` reads a blank under a name as that name, which here is someone else's."""
    stored = dict(zip(cells.numbers, cells.columns[column.place], strict=True))
    tops = (
        {
            row: area.top
            for area in cells.merges
            if area.left == column.place and area.top >= column.rows[0]
            for row in range(area.top, min(area.bottom, column.rows[-1]) + 1)
        }
        if column.rows
        else {}
    )
    is_code = names_an_identifier(column.name)
    for row, typed in zip(column.rows, column.values, strict=True):
        # An amount that is merged over several rows is one amount.
        top = row if typed is None else tops.get(row, row)
        if (value := stored.get(top)) is None or type(value) is Fault:
            yield value
        elif isinstance(value, str):
            yield _typed(str(value).replace("\r\n", "\n").strip(), typed, is_code)
        else:
            text = shown.get((top, column.place), "").strip() or text_of(value)
            yield _typed(text, value if typed is None or isinstance(typed, str) else typed, is_code)


def _typed(text: str, value: Value, is_code: bool) -> object:
    if isinstance(value, float) and not (is_code and text.isdecimal()):
        # 1,200.50 has two decimals in a sum too.
        exact, written = Decimal(text_of(value)), as_number(text)
        return Formatted.of(text, written if written is not None and written == exact else exact)
    return Formatted.of(text, value) if isinstance(value, date) else text


def _findings(table: Table, cells: Cells, name: str) -> Iterator[Finding]:
    for finding in table.findings():
        if finding.code in _TOLD_OF_ROWS:
            message = finding.message.replace(", lest they count twice", "").replace(
                " --all-rows keeps them.", ""
            )
            if finding.code == "sections":
                message = "Left out as headings: " + message.partition(": ")[2]
            yield Finding(finding.code, message, name)
    if strays := [line for line in table.beside if table.declared and line.may_be_a_record]:
        yield Finding("rows_left_out", f"Left out, as they lie outside its table: {some(strays, 3)}.", name)
    for marked, words, code in (
        (cells.hidden_rows, "hidden or filtered out", "hidden"),
        (cells.struck_rows, "struck out", "struck"),
    ):
        if rows := sorted(marked.intersection(table.rows)):
            yield Finding(code, f"Merged, though {words} in the sheet: row {some(rows)}.", name)
