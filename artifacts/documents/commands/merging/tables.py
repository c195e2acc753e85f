"""The rows of a CSV or a workbook, with each value as it is shown there and as what it is."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from artifacts.documents.commands.merging.recipients import header_of, recipients
from artifacts.documents.commands.naming_errors import named
from artifacts.documents.content import blocks
from artifacts.documents.content.cell_references import column_number
from artifacts.documents.content.numbers.parsing import names_an_identifier, read_number, tidy
from artifacts.documents.content.selection import sheet_index, some
from artifacts.documents.content.templates.values import Stored, Unclear, as_date, is_blank, is_error
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.documents.formats.reading import extract
from artifacts.documents.formats.text.decoding import decode
from artifacts.documents.formats.text.delimited import read_table
from artifacts.documents.office import Office
from artifacts.documents.querying.cells import Cells, Fault, Value, text_of
from artifacts.documents.querying.columns import Column
from artifacts.documents.querying.reading.files import DataFile, Tab

MAX_LINES = 20_000
# Word, PowerPoint and some databases break a line with a vertical tab.
_LINE_BREAK = re.compile("\r\n|[\x0b\x0c]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
_ROC_YEARS = 1911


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
    headed = ((header_of(cells, is_wanted), tab, cells) for tab, cells in read)
    if (best := max(headed, key=lambda found: found[0][0], default=None)) is None:
        raise InputError(f"{path.name}: it has no rows.")
    (_, header), tab, cells = best
    if len(cells.numbers) > MAX_LINES:
        raise InputError(
            f"{path.name}: it has over {MAX_LINES:,} rows; choose some with `query`.", "too_large"
        )
    if header and cells.separator and not any(each.code == "misnamed" for each in file.findings):
        _require_even(path, encoding, cells.separator, header)
    table, rows, findings = recipients(cells, header, decimal, path.name)
    shown = _shown(path, tab, office) if tab.name else {}
    columns = {column.name: _values(column, cells, shown) for column in table.columns}
    every = {row: {name: next(values) for name, values in columns.items()} for row in table.rows}
    records, findings = {row: every[row] for row in rows}, [*file.findings, *findings]
    for column in filter(lambda column: is_wanted(column.name), table.columns):
        guesses = (each for each in column.findings if each.code.startswith("guessed"))
        findings += (Finding(each.code, each.message, column.name) for each in guesses)
        if f"{column.name}_2" in columns and not is_wanted(f"{column.name}_2"):
            message = (
                f'Of two columns "{column.name}" the first was used; the second is {{{{{column.name}_2}}}}.'
            )
            findings.append(Finding("same_name", message, path.name))
        if faulty := [row for row, record in records.items() if _is_fault(record[column.name])]:
            shows = records[faulty[0]][column.name]
            raise InputError(f'{path.name}: "{column.name}" has no value but {shows} in row {some(faulty)}.')
        if old := [row for row, record in records.items() if _is_early_roc(record[column.name])]:
            first = records[old[0]][column.name]
            message = (
                f"{first} was read as {as_date(first)}, a year of 民國 like the others: row {some(old)}."
            )
            findings.append(Finding("guessed_date", message, column.name))
    # Such as those that are numbered in advance, or whose formulas have nothing to show yet.
    wanted = list(filter(is_wanted, columns))
    if empty := [
        row for row, record in records.items() if wanted and all(is_blank(record[name]) for name in wanted)
    ]:
        message = f"Left out, as they have no value that the template uses: row {some(empty)}."
        findings.append(Finding("rows_left_out", message, path.name))
    for row in empty:
        del records[row]
    return Lines(tab.name, records, findings)


def _is_fault(value: object) -> bool:
    return type(value) is Fault or is_error(value)


def _is_early_roc(value: object) -> bool:
    """Whether its two digits could as well be a year of this century."""
    day, year = getattr(value, "value", None), re.match(r"([0-3]?[0-9])[-/.]", str(value))
    return (
        isinstance(day, date)
        and year is not None
        and day.year == _ROC_YEARS + int(year[1])
        and not re.search(r"\d{4}", str(value))
    )


def _require_even(path: Path, encoding: str | None, separator: str, header: int) -> None:
    """An unquoted 1,000 would be merged as 1, and all after it under the wrong names."""
    text = read_table(decode(path.read_bytes(), encoding).text).text
    lines = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True))
    width = len(lines[header - 1]) if header <= len(lines) else 0
    long = [
        number for number, line in enumerate(lines, 1) if number > header and "".join(line[width:]).strip()
    ]
    if width and long:
        raise InputError(
            f"{path.name}: row {some(long)} has more cells than the header; put quotes around a value"
            f' that holds "{separator}", or name the further column.'
        )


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
    """From the cells themselves: a blank stays blank, unless it is merged with the cell above."""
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
    is_unclear = any("could hold a decimal mark" in each.message for each in column.findings)
    for row, typed in zip(column.rows, column.values, strict=True):
        # An amount that is merged over several rows is one amount.
        top = row if typed is None else tops.get(row, row)
        if (value := stored.get(top)) is None or type(value) is Fault:
            yield value
        elif isinstance(value, str):
            text = _CONTROL.sub("", _LINE_BREAK.sub("\n", value)).strip()
            yield Unclear(text) if is_unclear and _reads_two_ways(text) else _typed(text, typed, is_code)
        else:
            text = shown.get((top, column.place), "").strip() or text_of(value)
            yield _typed(text, value if typed is None or isinstance(typed, str) else typed, is_code)


def _typed(text: str, value: Value, is_code: bool) -> object:
    if isinstance(value, float) and not (is_code and text.isdecimal()):
        return Stored.cell(text, Decimal(text_of(value)))
    return Stored.cell(text, value) if isinstance(value, date) else text


def _reads_two_ways(text: str) -> bool:
    with_point, with_comma = (read_number(tidy(text), has_comma) for has_comma in (False, True))
    return bool(with_point and with_comma and with_point.value != with_comma.value)
