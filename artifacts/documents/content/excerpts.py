"""Part of a document's blocks: those at an address, or those from where an earlier reading was cut."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from string import ascii_uppercase

from artifacts.documents.content.addresses import (
    Place,
    Start,
    cells_of,
    lineage,
    on_sheet,
    row_address,
    sheet_area,
    split_sheet,
)
from artifacts.documents.content.blocks import Block, Caveat, Item, Paragraph, Section, Table, Unit
from artifacts.documents.content.cell_references import column_number
from artifacts.documents.content.text_map import Passage
from artifacts.documents.errors import SelectionError


def with_rows(table: Table, keep: Callable[[int], object]) -> list[Table]:
    """The rows whose numbers are kept, as one table or none."""
    rows = {number: row for number, row in zip(table.row_numbers, table.rows, strict=True) if keep(number)}
    formulas = {
        cell: formula for cell, formula in table.formulas.items() if int(cell.lstrip(ascii_uppercase)) in rows
    }
    return (
        [replace(table, rows=list(rows.values()), row_numbers=list(rows), formulas=formulas)] if rows else []
    )


def row_as_text(table: Table, index: int) -> Paragraph:
    """Where a table is used for layout, one row can hold the whole document."""
    text = "\t".join(filter(None, table.rows[index]))
    return Paragraph(text, at=row_address(table, table.row_numbers[index]))


def _inside(table: Table, place: Place) -> list[Block]:
    if not table.columns:
        if table.at not in lineage(place.first):
            return []
        cell = [Paragraph(text, at=at) for at, text in cells_of(table) if at == place.first]
        return [*cell, *with_rows(table, lambda number: row_address(table, number) == place.first)]
    area = sheet_area(place.first)
    if area is None or split_sheet(place.first)[0] != split_sheet(table.at)[0]:
        return []
    kept = [i for i, letters in enumerate(table.columns) if area.left <= column_number(letters) <= area.right]
    columns = [table.columns[index] for index in kept]
    return [
        replace(
            part,
            rows=[[row[index] for index in kept] for row in part.rows],
            columns=columns,
            formulas={
                cell: text for cell, text in part.formulas.items() if cell.rstrip("0123456789") in columns
            },
            at=place.first,
        )
        for part in with_rows(table, lambda number: kept and area.top <= number <= area.bottom)
    ]


def within(items: Iterable[Item], place: Place, *, is_typed: bool) -> Iterator[Item]:
    """What lies at a place. One paragraph of a cell or a header is no block, so its passage stands for it."""
    seen: list[str] = []
    passages: list[Passage] = []
    found = False
    for item in items:
        if isinstance(item, Caveat):
            yield item
            continue
        seen.append(item.at)
        # A view reads only the sheet that was named, in whatever letter case or by its number.
        if is_typed and isinstance(item, Section) and item.unit is Unit.SHEET and "!" in place.first:
            place = Place(item.at + split_sheet(place.first)[1])
        if isinstance(item, Passage):
            passages += [item] if not found and place.covers(item.at) else []
        elif place.covers(item.at) or (isinstance(item, Section) and _names_cells(place.first, item)):
            found = True
            yield item
        elif isinstance(item, Table) and (parts := _inside(item, place)):
            found = True
            yield from parts
    if not found and not passages:
        from artifacts.documents.content.lookup import missing

        raise missing(place.first, seen)
    for passage in () if found else passages:
        if text := passage.map.text.strip():
            yield Paragraph(text, at=passage.at)


def _names_cells(at: str, section: Section) -> bool:
    return sheet_area(at) is not None and split_sheet(at)[0] == section.name


def from_start(items: Iterable[Item], start: Start) -> Iterator[Item]:
    rest = iter(items)
    for item in rest:
        if isinstance(item, Section):
            start = start._replace(at=on_sheet(start.at, item))
        if isinstance(item, Caveat):
            yield item
        elif not isinstance(item, Passage) and (blocks := _resumed(item, start)) is not None:
            yield from blocks
            yield from rest
            return
    raise SelectionError(f"There is no {start.at} to start from; use the place that the cut named.")


def _resumed(block: Block, start: Start) -> list[Block] | None:
    """What is left of the block, or None if the start is not in it."""
    if isinstance(block, Table) and (number := _starting_row(block, start.at)):
        if not start.offset or number not in block.row_numbers:
            return [*with_rows(block, number.__le__)]
        row = row_as_text(block, block.row_numbers.index(number))
        return [*_resumed(row, Start(row.at, start.offset)), *with_rows(block, number.__lt__)]  # type: ignore[misc]
    if start.at not in lineage(block.at):
        return None
    if not start.offset or isinstance(block, Section | Table):
        return [block]
    return [replace(block, text=text)] if (text := block.text[start.offset :]) else []


def _starting_row(table: Table, at: str) -> int:
    if table.columns:
        area = sheet_area(at)
        return area.top if area and split_sheet(at)[0] == split_sheet(table.at)[0] else 0
    # A link in a cell is a block of its own, after the table.
    row = re.fullmatch(re.escape(table.at) + r"\.r(\d+)(?:\.[ctrp]\d+)*", at)
    return int(row[1]) if row else 0
