"""The sheets and cells of an xlsx as they are stored, streamed so that size costs no memory."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from artifacts.documents.content.cell_references import column_number
from artifacts.documents.content.numbers.display import BUILT_IN, formatter
from artifacts.documents.formats.sheets.tokens import moved
from artifacts.documents.package.elements import (
    Element,
    attribute,
    children,
    find,
    integer,
    is_true,
    local,
    namespace,
)
from artifacts.documents.package.parts import MissingPartError, Package

# For each group of cells, the row, column and formula of its first.
SharedFormulas = dict[str, tuple[int, int, str]]

_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")


@dataclass(frozen=True)
class Sheet:
    name: str
    part: str
    hidden: bool


class Cell(NamedTuple):
    """`kind` is the file's: n, s, str, inlineStr, b, e or d. `value` is None where none is stored."""

    row: int
    column: int
    kind: str
    value: str | None
    style: int
    formula: str


def unescaped(text: str) -> str:
    """Characters that XML cannot hold are stored as _x000D_."""
    if "_x" not in text:
        return text
    units = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text).replace("\r", "")
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def escaped(text: str) -> str:
    return re.sub(f"(?={_ESCAPE.pattern})_", "_x005F_", text)


def text_nodes(string: Element) -> list[Element]:
    """The text of a string, without the furigana that is stored beside it."""
    nodes = []
    for child in string:
        if local(child) == "t":
            nodes.append(child)
        elif local(child) == "r":
            nodes += children(child, "t")
    return nodes


def string_text(string: Element | None) -> str:
    return "" if string is None else unescaped("".join([node.text or "" for node in text_nodes(string)]))


class Workbook:
    def __init__(self, package: Package) -> None:
        self.package = package
        root = package.xml(package.main)
        self.date1904 = is_true(attribute(find(root, "workbookPr"), "date1904"))
        self._asks_to_calculate = is_true(attribute(find(root, "calcPr"), "fullCalcOnLoad"))
        self.sheets = [
            Sheet(
                unescaped(sheet.get("name", "")),
                package.target(package.main, sheet),
                sheet.get("state", "visible") != "visible",
            )
            for sheet in children(find(root, "sheets"), "sheet")
        ]
        self._strings: list[str] = []
        self._unread_strings = (
            string_text(string)
            for part in package.related(package.main, "sharedStrings")
            for string in package.stream(part, "si")
        )

    @cached_property
    def _styles(self) -> Element | None:
        return self.package.related_xml(self.package.main, "styles")

    @cached_property
    def struck_styles(self) -> set[int]:
        """The styles whose font has a line through it."""
        strikes = (find(font, "strike") for font in children(find(self._styles, "fonts"), "font"))
        fonts = {
            index
            for index, strike in enumerate(strikes)
            if strike is not None and is_true(strike.get("val", "1"))
        }
        styles = children(find(self._styles, "cellXfs"), "xf")
        return {index for index, style in enumerate(styles) if integer(style.get("fontId")) in fonts}

    @cached_property
    def formats(self) -> list[str]:
        """The number format of each style."""
        styles = self._styles
        codes = BUILT_IN | {
            integer(entry.get("numFmtId")): entry.get("formatCode", "")
            for entry in children(find(styles, "numFmts"), "numFmt")
        }
        return [
            codes.get(integer(xf.get("numFmtId")), "General")
            for xf in children(find(styles, "cellXfs"), "xf")
        ]

    @cached_property
    def zeros_are_stand_ins(self) -> bool:
        """Libraries that cannot calculate store 0 for every formula, and ask Excel to do it on opening."""
        if not self._asks_to_calculate:
            return False
        has_figures = False
        for cell in (cell for sheet in self.sheets if sheet.part for cell in self.cells(sheet)):
            if cell.value not in ("0", None):
                if cell.formula:
                    return False
                has_figures = has_figures or cell.kind == "n"
        return has_figures

    def has_value(self, cell: Cell) -> bool:
        return cell.value is not None and not (
            cell.formula and cell.value == "0" and self.zeros_are_stand_ins
        )

    def number_format(self, style: int) -> str:
        return self.formats[style] if 0 <= style < len(self.formats) else "General"

    def shared_string(self, index: int) -> str:
        """Read only as far as needed: the start of a large sheet uses the start of the table."""
        while index >= len(self._strings):
            string = next(self._unread_strings, None)
            if string is None:
                raise MissingPartError("a cell refers to a text that is not stored")
            self._strings.append(string)
        return self._strings[index]

    def shown(self, cell: Cell) -> str:
        if not cell.value:
            return ""
        if cell.kind == "n":
            return formatter(self.number_format(cell.style), self.date1904)(cell.value)
        if cell.kind == "b":
            return "TRUE" if is_true(cell.value) else "FALSE"
        return cell.value.removesuffix("T00:00:00") if cell.kind == "d" else cell.value

    def walk(self, sheet: Sheet, *others: str) -> Iterator[tuple[Element, list[Cell]]]:
        """Each row with those of its cells that hold something, and the elements named in `others`."""
        number = 0
        shared: SharedFormulas = {}
        for element in self.package.stream(sheet.part, "row", *others):
            if local(element) != "row":
                yield element, []
            elif len(element):
                number = integer(element.get("r"), number + 1)
                yield element, self._cells(element, number, shared)
            elif element.text is None or not element.text.strip():
                # An anchor of a form control also has a <row>, which holds a number and is not counted.
                number = integer(element.get("r"), number + 1)

    def cells(self, sheet: Sheet) -> Iterator[Cell]:
        for _, cells in self.walk(sheet):
            yield from cells

    def _cells(self, row: Element, number: int, shared: SharedFormulas) -> list[Cell]:
        prefix = namespace(row)
        value_tag, formula_tag, string_tag = prefix + "v", prefix + "f", prefix + "is"
        cells = []
        column = 0
        for element in row.iterchildren(prefix + "c"):
            name = element.get("r")
            column = column_number(name.rstrip("0123456789")[:3]) if name else column + 1
            kind, value, formula = element.get("t", "n"), None, ""
            for child in element:
                tag = child.tag
                if tag == value_tag:
                    value = child.text or ("" if kind == "str" else None)
                elif tag == string_tag:
                    value = string_text(child)
                elif tag == formula_tag:
                    formula = formula_text(child, number, column, shared)
            if value and kind == "s":
                value = self.shared_string(int(value))
            elif value and kind == "str":
                value = unescaped(value)
            if value or formula:
                cells.append(Cell(number, column, kind, value, int(element.get("s") or 0), formula))
        return cells


def formula_text(element: Element, row: int, column: int, shared: SharedFormulas) -> str:
    """A formula that was filled down is stored once, in its first cell."""
    text = element.text or ""
    if element.get("t") == "shared":
        group = element.get("si", "")
        if text:
            shared[group] = (row, column, text)
        elif group in shared:
            first_row, first_column, first = shared[group]
            text = moved(first, row - first_row, column - first_column)
    return "=" + text if text else ""
