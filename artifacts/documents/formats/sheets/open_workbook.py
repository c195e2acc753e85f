"""The cells of a workbook being changed: finding, adding and reading them in the sheets' own XML."""

from bisect import bisect
from collections.abc import Iterator
from functools import cached_property

from artifacts.documents.content.cell_references import Position, area_of, cell_name, position
from artifacts.documents.formats.sheets.cells import (
    Cell,
    SharedFormulas,
    Sheet,
    Workbook,
    formula_text,
    string_text,
    unescaped,
)
from artifacts.documents.package.elements import Element, attribute, child, children, find, integer, is_true
from artifacts.documents.package.parts import Package


class OpenSheet:
    def __init__(self, sheet: Sheet, root: Element, data: Element) -> None:
        self.name = sheet.name
        self.part = sheet.part
        self.root = root
        self.changed: set[Position] = set()
        self.cells: dict[Position, Element] = {}
        self._data = data
        self._rows: dict[int, Element] = {}
        number = 0
        for row in children(data, "row"):
            number = integer(row.get("r"), number + 1)
            self._rows[number] = row
            column = 0
            for cell in children(row, "c"):
                column = (position(cell.get("r", "")) or (number, column + 1))[1]
                self.cells[number, column] = cell

    def place(self, at: Position) -> str:
        return f"{self.name}!{cell_name(*at)}"

    def formulas(self) -> Iterator[tuple[Position, Element]]:
        return ((at, formula) for at, cell in self.cells.items() if (formula := find(cell, "f")) is not None)

    def formula_texts(self) -> dict[Position, str]:
        """The formula behind each calculated cell, also where it is stored only in the first of several."""
        texts: dict[Position, str] = {}
        shared: SharedFormulas = {}
        for at, formula in self.formulas():
            texts[at] = formula_text(formula, *at, shared)
            area = area_of(formula.get("ref", "")) if formula.get("t") == "array" else None
            if area and area.first != area.last:
                texts |= {other: texts[at] for other in self.cells if area.covers(other)}
        return texts

    def cell(self, at: Position) -> Element:
        """The cell, added if need be with the style that its row or column gives it."""
        if at not in self.cells:
            number, column = at
            self._name_everything()
            if number not in self._rows:
                self._rows[number] = child(
                    self._data, "row", bisect(sorted(self._rows), number), r=str(number)
                )
            row = self._rows[number]
            row.attrib.pop("spans", "")
            before = sum((position(cell.get("r", "")) or at) < at for cell in children(row, "c"))
            self.cells[at] = child(row, "c", before, r=cell_name(*at))
            style = (
                row.get("s") if is_true(row.get("customFormat")) else attribute(self.column(column), "style")
            )
            if style:
                self.cells[at].set("s", style)
            self._extend_dimension(at)
        return self.cells[at]

    def _name_everything(self) -> None:
        """Rows and cells without a reference follow the one before, and would move if one were put there."""
        if self._data.xpath("*[not(@r)] | */*[not(@r)]"):
            for number, row in self._rows.items():
                row.set("r", str(number))
            for at, cell in self.cells.items():
                cell.set("r", cell_name(*at))

    def column(self, number: int) -> Element | None:
        """Its settings, which it may share with its neighbours."""
        spans = children(find(self.root, "cols"), "col")
        return next((s for s in spans if integer(s.get("min")) <= number <= integer(s.get("max"))), None)

    def _extend_dimension(self, at: Position) -> None:
        dimension = find(self.root, "dimension")
        if dimension is not None and (area := area_of(dimension.get("ref", ""))):
            first = cell_name(min(area.top, at[0]), min(area.left, at[1]))
            dimension.set("ref", f"{first}:{cell_name(max(area.bottom, at[0]), max(area.right, at[1]))}")


class OpenWorkbook:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.stored = Workbook(package)
        self.root = package.tree(package.main)
        self.sheets = [
            OpenSheet(sheet, package.tree(sheet.part), data)
            for sheet in self.stored.sheets
            # A sheet that is only a chart has no cells.
            if sheet.part and (data := find(package.tree(sheet.part), "sheetData")) is not None
        ]

    def part(self, kind: str) -> Element | None:
        return next(map(self.package.tree, self.package.related(self.package.main, kind)), None)

    @cached_property
    def strings(self) -> list[Element]:
        return children(self.part("sharedStrings"), "si")

    def sheet(self, name: str) -> OpenSheet | None:
        """By its name as a formula writes it."""
        if name.startswith("'"):
            name = name[1:-1].replace("''", "'")
        return next((sheet for sheet in self.sheets if sheet.name.casefold() == name.casefold()), None)

    def string(self, cell: Element) -> Element | None:
        """Where the cell's text is kept, which other cells may share."""
        if cell.get("t") != "s":
            return find(cell, "is")
        index = integer(cell.findtext("{*}v"), -1)
        return self.strings[index] if 0 <= index < len(self.strings) else None

    def value(self, cell: Element | None) -> str:
        """As it is stored, without its number format."""
        if cell is None:
            return ""
        string = self.string(cell)
        return unescaped(cell.findtext("{*}v") or "") if string is None else string_text(string)

    def shown_number(self, cell: Element) -> str:
        """In its number format. Empty for any other kind of cell."""
        value = cell.findtext("{*}v") if cell.get("t", "n") == "n" else None
        return self.stored.shown(Cell(0, 0, "n", value, integer(cell.get("s")), ""))
