"""Reads an ods, which stores beside each value the text that its cell shows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from artifacts.documents.content.blocks import Aside, Block, Item, Note, Section, Unit, cell_text
from artifacts.documents.content.cell_references import MAX_COLUMN, MAX_ROW, cell_name
from artifacts.documents.content.grid import Grid, chosen_sheets
from artifacts.documents.content.selection import Selection
from artifacts.documents.formats.odf.styles import value
from artifacts.documents.formats.odf.text import CONTENT, TextReader
from artifacts.documents.formats.source import Source
from artifacts.documents.package.elements import Element, children, find, integer, local
from artifacts.documents.package.parts import Package


def read(source: Source, selection: Selection) -> Iterator[Item]:
    package = source.package
    names, hidden = _sheets(package)
    indexes, caveats = chosen_sheets(names, hidden, selection)
    yield from caveats
    reader = TextReader(package)
    for index, entries in groupby(_contents(package), key=lambda entry: entry[0]):
        if index in indexes:
            yield Section(Unit.SHEET, index + 1, len(names), names[index], hidden[index])
            yield from _sheet(reader, Grid(names[index], selection), (element for _, element in entries))


def _is_sheet(element: Element | None) -> bool:
    parent = None if element is None else element.getparent()
    return (
        element is not None
        and parent is not None
        and (local(element), local(parent)) == ("table", "spreadsheet")
    )


def _sheets(package: Package) -> tuple[list[str], list[bool]]:
    names, hidden, hiding = [], [], set()
    for element in package.stream(CONTENT, "automatic-styles", "table", "table-row"):
        if _is_sheet(element):
            names.append(value(element, "name"))
            hidden.append(value(element, "style-name") in hiding)
        for style in children(element, "style"):
            if value(find(style, "table-properties"), "display") == "false":
                hiding.add(value(style, "name"))
    return names, hidden


def _contents(package: Package) -> Iterator[tuple[int, Element]]:
    """Each sheet's columns, rows and shapes, and last the sheet itself, with the sheet's index."""
    index = 0
    for element in package.stream(CONTENT, "table", "table-column", "table-row", "shapes"):
        if _is_sheet(element):
            yield index, element
            index += 1
        elif _is_sheet(next(element.iterancestors("{*}table"), None)):
            yield index, element


def _sheet(reader: TextReader, grid: Grid, elements: Iterator[Element]) -> Iterator[Item]:
    notes: list[Block] = []
    row = column = 1
    for element in elements:
        hidden = value(element, "visibility") in ("collapse", "filter")
        if local(element) == "shapes":
            notes += reader.blocks(element)
        elif local(element) == "table-column":
            span = range(column, column + integer(value(element, "number-columns-repeated"), 1))
            grid.hidden_columns += [span] if hidden else []
            column = span.stop
        elif local(element) == "table-row":
            cells = list(_cells(reader, element, row, notes))
            rows = range(row, min(row + integer(value(element, "number-rows-repeated"), 1), MAX_ROW + 1))
            for number in rows if cells else ():
                for place, text, formula in cells:
                    grid.put(number, place, text or "", formula, calculated=text is not None)
                if hidden:
                    grid.hidden_rows.add(number)
                if grid.is_full:
                    yield from grid.items()
                    return
            row = rows.stop
    yield from grid.items()
    yield from notes


def _cells(
    reader: TextReader, row: Element, number: int, notes: list[Block]
) -> Iterator[tuple[int, str | None, str]]:
    """The column, text and formula of each cell in use. The text is None where no value is stored."""
    column = 1
    for cell in row:
        repeats = integer(value(cell, "number-columns-repeated"), 1)
        asides: list[Block] = []
        text = ""
        if local(cell) == "table-cell":
            blocks: list[Block] = []
            for child in cell:
                found = list(reader.blocks([child]))
                # A chart's table is no part of the cell that the chart is anchored in.
                (blocks if local(child) in ("p", "h") else asides).extend(found)
            text = cell_text(blocks, asides) if blocks else value(cell, "value") or value(cell, "date-value")
        for aside in asides:
            if isinstance(aside, Note) and aside.kind is Aside.COMMENT:
                aside = replace(
                    aside, label=", ".join(filter(None, (cell_name(number, column), aside.label)))
                )
            notes.append(aside)
        formula = _formula(value(cell, "formula"))
        if text or formula:
            stored = text if text or len(cell) or value(cell, "value-type") else None
            for place in range(column, min(column + repeats, MAX_COLUMN + 1)):
                yield place, stored, formula
        column += repeats


def _formula(stored: str) -> str:
    """of:=SUM([.A1:.A2]) as it is typed: =SUM(A1:A2)."""
    return re.sub(
        r'"[^"]*"|\[([^\]]*)\]',
        lambda match: re.sub(r"(^|:)\.", r"\1", match[1]) if match[1] else match[0],
        re.sub(r"^\w+:(?==)", "", stored),
    )
