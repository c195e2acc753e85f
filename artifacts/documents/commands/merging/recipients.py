"""Which rows of a sheet are recipients. To lose one is worse than a letter too many, and every other row is told of."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from artifacts.documents.content.cell_references import Area
from artifacts.documents.content.selection import some
from artifacts.documents.findings import Finding
from artifacts.documents.querying.cells import Cells, brief, text_of
from artifacts.documents.querying.layout.block import TEXT, Survey
from artifacts.documents.querying.layout.body import sorted_body
from artifacts.documents.querying.sheet_tables import tables_of
from artifacts.documents.querying.table import Reading, Table

_HEADER_WITHIN = 50


class Recipients(NamedTuple):
    """`table` has every row under the header, of which `rows` are recipients."""

    table: Table
    rows: list[int]
    findings: list[Finding]


def header_of(cells: Cells, is_wanted: Callable[[str], bool]) -> tuple[int, int]:
    """How many wanted names the row with the most has, and its number; 0 if there is none."""
    counts = [
        len({text for values in cells.columns.values() if is_wanted(text := text_of(values[index]))})
        for index in range(min(len(cells.numbers), _HEADER_WITHIN))
    ]
    return max(counts), cells.numbers[counts.index(max(counts))] if any(counts) else 0


def recipients(cells: Cells, header: int, decimal: str | None, name: str) -> Recipients:
    found = tables_of(cells, Reading(decimal=decimal))
    top = header or (found[0].area.top if found else cells.numbers[0])
    own = next((each for each in found if each.area.top <= top < each.area.top + each.header_rows), None)
    is_stacked = own and own.area.top == top and any(merge.top == top for merge in cells.merges)
    first = own.header_rows if own and is_stacked else 1
    block = Survey(cells).block(own.area if own and own.declared else _area(cells, top, own, found))
    body = sorted_body(block, first, has_total=bool(own and own.declared and own.declared.has_total))
    rows, totals, repeated = set(body.records), set(body.totals.rows), set(body.repeated)
    # A last row that only says "Total" is one, even if its sum is out of date.
    if (last := max(rows, default=0)) in body.totals.doubted and block.shapes[last].count(TEXT) == 1:
        rows.remove(last)
        totals.add(last)
    for row in range(first, len(block)):
        # `query` takes a name with nothing beside it for a heading or a note sooner than a merge should.
        is_set_off = row > first and (block.gap(row) or row - 1 not in rows)
        is_heading = any(area.right > area.left for area in block.merges(row)) or len(totals) > 1
        if row not in totals and row not in repeated and not is_set_off and not is_heading:
            rows.add(row)
    numbers = [block.numbers[row] for row in sorted(rows)]
    summed, taken = {block.numbers[row] for row in totals}, set(numbers)
    below = {number: index for index, number in enumerate(cells.numbers) if number > block.numbers[first - 1]}
    findings = [
        *_told("totals_left_out", "Left out as totals", {n: below[n] for n in sorted(summed)}, cells, name),
        *_told(
            "rows_left_out",
            "Left out as headings, notes or another table",
            {
                number: index
                for number, index in below.items()
                if number not in taken and number not in summed
            },
            cells,
            name,
        ),
    ]
    doubted = {block.numbers[row]: block.rows[row] for row in body.totals.doubted if row in rows}
    findings += _told("not_a_total", "Merged, since it is no sum of other rows", doubted, cells, name)
    for marked, code, words in (
        (cells.hidden_rows, "hidden", "hidden or filtered out"),
        (cells.struck_rows, "struck", "struck out"),
    ):
        included = {number: below[number] for number in sorted(marked & taken)}
        findings += _told(code, f"Merged, though {words} in the sheet", included, cells, name)
    return Recipients(Table(block, Reading(first, all_rows=True, decimal=decimal)), numbers, findings)


def _area(cells: Cells, top: int, own: Table | None, found: list[Table]) -> Area:
    """Over any empty rows, up to a table that has a header over figures of its own."""
    later = (each.area.top - 1 for each in found if own and _is_another(each, own))
    index = cells.numbers.index(top)
    places = [place for place, values in cells.columns.items() if values[index] is not None]
    places += [own.area.left, own.area.right] if own else []
    return Area(top, min(places), min(later, default=cells.numbers[-1]), max(places))


def _is_another(table: Table, own: Table) -> bool:
    is_below = table.area.top > own.area.bottom and table.header_rows > 0
    names = [[column.name for column in each.columns] for each in (table, own)]
    return is_below and names[0] != names[1] and any(column.sql_type != "VARCHAR" for column in table.columns)


def _told(code: str, words: str, rows: dict[int, int], cells: Cells, name: str) -> Iterator[Finding]:
    """`rows` are numbers, with their indexes."""
    columns = [values for _, values in sorted(cells.columns.items())]
    firsts = {
        row: next((each[index] for each in columns if each[index] is not None), None)
        for row, index in rows.items()
    }
    if listed := [f'{row} "{brief(first, 24)}"' for row, first in firsts.items() if first is not None]:
        yield Finding(code, f"{words}: row {some(listed, 6)}.", name)
