"""Writes cells of the small workbook behind a chart, and leaves the rest of it as it is."""

import posixpath
import re
from copy import deepcopy
from functools import cached_property
from itertools import count

from artifacts.documents.content.cell_references import (
    Area,
    Position,
    area_of,
    area_text,
    cell_name,
    position,
)
from artifacts.documents.formats.ooxml.chart_sources import GENERAL
from artifacts.documents.formats.ooxml.markup import CONTENT, insert_before
from artifacts.documents.package.elements import (
    RELATIONSHIP_NAMESPACES,
    XML_SPACE,
    Element,
    child,
    children,
    find,
    integer,
    namespace,
    relationship_id,
    remove,
)
from artifacts.documents.package.parts import Package

_FIRST_OWN_FORMAT = 164
_AFTER_CALCULATION = (
    "oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes webPublishing fileRecoveryPr"
    " webPublishObjects extLst"
)


class Book:
    def __init__(self, package: Package) -> None:
        self.package, self.root = package, package.tree(package.main)
        entries = children(find(self.root, "sheets"), "sheet")
        self._parts = {entry.get("name", ""): package.target(package.main, entry) for entry in entries}
        self._styles: dict[tuple[str, str], str] = {}
        self.released: set[int] = set()

    @cached_property
    def _worksheets(self) -> list[Element]:
        return [self.package.tree(part) for part in self.package.related(self.package.main, "worksheet")]

    @cached_property
    def strings(self) -> list[Element]:
        parts = self.package.related(self.package.main, "sharedStrings")
        return [string for part in parts for string in children(self.package.tree(part), "si")]

    @cached_property
    def formulas(self) -> list[Element]:
        return [cell for sheet in self._worksheets for cell in sheet.iterfind("{*}sheetData/*/{*}c[{*}f]")]

    def sheet(self, name: str) -> "Sheet | None":
        part = next((part for own, part in self._parts.items() if own.casefold() == name.casefold()), "")
        data = find(self.package.tree(part), "sheetData") if part in self.package else None
        return None if data is None else Sheet(self, name, part, data)

    def add_sheet(self, wanted: str) -> "Sheet":
        """It is the one that the workbook opens at."""
        taken, main = {name.casefold() for name in self._parts}, self.package.main
        names = (f"{wanted} {number}" if number > 1 else wanted for number in count(1))
        name = next(name for name in names if name.casefold() not in taken)
        file = posixpath.join(posixpath.dirname(main), "worksheets/sheet1.xml")
        empty = f'<worksheet xmlns="{namespace(self.root)[1:-1]}"><sheetData/></worksheet>'
        part, key = self.package.add(main, "worksheet", file, f"{CONTENT}.spreadsheetml.worksheet+xml", empty)
        for sheets in children(self.root, "sheets"):
            last = max((integer(each.get("sheetId")) for each in sheets), default=0)
            entry = child(sheets, "sheet", sheetId=str(last + 1))
            entry.set("name", name)
            entry.set(RELATIONSHIP_NAMESPACES[self.package.is_strict] + "id", key)
        for view in self.root.iter("{*}workbookView"):
            view.set("activeTab", str(len(self._parts)))
        for sheet in self._worksheets:
            for view in sheet.iterfind("{*}sheetViews/*[@tabSelected]"):
                del view.attrib["tabSelected"]
        self._parts[name] = part
        return Sheet(self, name, part, self.package.tree(part)[0])

    def style(self, like: str, code: str) -> str:
        """The number of a style that is `like` another but for its number format."""
        parts = self.package.related(self.package.main, "styles")
        root = self.package.tree(parts[0]) if parts else None
        styles = find(root, "cellXfs")
        if root is None or styles is None or not 0 <= integer(like) < len(styles):
            return like
        if code == GENERAL and not integer(styles[integer(like)].get("numFmtId")):
            return like
        if (like, code) not in self._styles:
            style = deepcopy(styles[integer(like)])
            style.attrib.update({"numFmtId": _format_id(root, code), "applyNumberFormat": "1"})
            same = (index for index, each in enumerate(styles) if dict(each.attrib) == dict(style.attrib))
            if (index := next(same, None)) is None or len(style):
                index = len(styles)
                styles.append(style)
                styles.set("count", str(len(styles)))
            self._styles[like, code] = str(index)
        return self._styles[like, code]

    def finish(self, *, are_inputs_changed: bool) -> None:
        """No old name lingers among the shared texts, and no formula keeps a result of the old values."""
        cells = (cell for sheet in self._worksheets for cell in sheet.iterfind("{*}sheetData/*/{*}c[@t='s']"))
        for index in self.released.difference(integer(cell.findtext("{*}v")) for cell in cells):
            for string in self.strings[index : index + 1]:
                del string[:]
                child(string, "t")
        if are_inputs_changed and self.formulas:
            for cell in self.formulas:
                remove(find(cell, "v"))
            if (settings := find(self.root, "calcPr")) is None:
                settings = insert_before(self.root, child(self.root, "calcPr"), *_AFTER_CALCULATION.split())
            settings.set("fullCalcOnLoad", "1")


def _format_id(styles: Element, code: str) -> str:
    if code == GENERAL:
        return "0"
    if (formats := find(styles, "numFmts")) is None:
        formats = child(styles, "numFmts", 0)
    known = {each.get("formatCode"): integer(each.get("numFmtId")) for each in formats}
    if code not in known:
        known[code] = max(_FIRST_OWN_FORMAT - 1, *(integer(each.get("numFmtId")) for each in formats), 0) + 1
        child(formats, "numFmt", numFmtId=str(known[code]), formatCode=code)
        formats.set("count", str(len(formats)))
    return str(known[code])


class Sheet:
    def __init__(self, book: Book, name: str, part: str, data: Element) -> None:
        self.book, self.name, self._part, self._data = book, name, part, data
        self._rows: dict[int, Element] = {}
        self.cells: dict[Position, Element] = {}
        number = 0
        for row in children(data, "row"):
            number, column = integer(row.get("r"), number + 1), 0
            self._rows[number] = row
            for cell in children(row, "c"):
                column = (position(cell.get("r", "")) or (number, column + 1))[1]
                self.cells[number, column] = cell

    def text(self, at: Position) -> str | None:
        """None unless the cell holds a text."""
        cell = self.cells.get(at)
        holder = find(cell, "is")
        if cell is not None and cell.get("t") == "s":
            holder = next(iter(self.book.strings[integer(cell.findtext("{*}v")) :][:1]), None)
        texts = () if holder is None else (*children(holder, "t"), *holder.iterfind("{*}r/{*}t"))
        return "".join(each.text or "" for each in texts) if texts else None

    def is_filled(self, at: Position) -> bool:
        text = self.text(at)
        return len(self.cells.get(at, ())) > 0 if text is None else bool(text.strip())

    @property
    def merged(self) -> list[Area]:
        merges = self.book.package.tree(self._part).iterfind("{*}mergeCells/*")
        return [area for each in merges if (area := area_of(each.get("ref", "")))]

    @property
    def tables(self) -> list[tuple[Element, Element, Area]]:
        """Each with its entry in the sheet."""
        package, found = self.book.package, []
        for entry in package.tree(self._part).iterfind("{*}tableParts/*"):
            part = package.target(self._part, entry)
            if part in package and (area := area_of(package.tree(part).get("ref", ""))):
                found.append((entry, package.tree(part), area))
        return found

    def write(self, at: Position, text: str, code: str = "", *, keeps_format: bool = False) -> None:
        """A number if it has a format `code`. A new cell looks like the one above it, or else to its left."""
        row, column = at
        if (cell := self.cells.get(at)) is None:
            if not text:
                return
            if row not in self._rows:
                self._rows[row] = child(self._data, "row")
            near = self.cells.get(
                (row, column - 1) if (row - 2, column) not in self.cells else (row - 1, column)
            )
            self.cells[at] = cell = child(self._rows[row], "c")
            cell.set("s", "0" if near is None else near.get("s", "0"))
            keeps_format = False
        if cell.attrib.pop("t", "") == "s":
            self.book.released.add(integer(cell.findtext("{*}v")))
        del cell[:]
        if text and code:
            child(cell, "v").text = text
            if not keeps_format:
                cell.set("s", self.book.style(cell.get("s", "0"), code))
        elif text:
            cell.set("t", "inlineStr")
            holder = child(child(cell, "is"), "t")
            holder.text = re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text)
            holder.set(XML_SPACE, "preserve")

    def fit_table(self, entry: Element, table: Element, area: Area) -> None:
        """Excel repairs a table whose columns are not named as its first row is. One that cannot be becomes cells."""
        names = [self.text((area.top, column)) or "" for column in range(area.left, area.right + 1)]
        has_header = table.get("headerRowCount") != "0"
        if not has_header and area_of(table.get("ref", "")) == area:
            return
        is_named = all(names) and len({name.casefold() for name in names}) == len(names)
        if not has_header or not is_named or area.top == area.bottom or any("\n" in name for name in names):
            self.book.package.unrelate(self._part, relationship_id(entry))
            listing = entry.getparent()
            remove(entry)
            if listing is not None:
                listing.set("count", str(len(listing)))
                remove(None if len(listing) else listing)
            return
        if area_of(table.get("ref", "")) != area:
            remove(find(table, "sortState"))
            for each in (table, *children(table, "autoFilter")):
                each.set("ref", area_text(area))
        for columns in children(table, "tableColumns"):
            del columns[len(names) :]
            while len(columns) < len(names):
                child(
                    columns,
                    "tableColumn",
                    id=str(max((integer(c.get("id")) for c in columns), default=0) + 1),
                )
            for column, name in zip(columns, names, strict=True):
                column.set("name", name)
            columns.set("count", str(len(names)))

    def finish(self) -> None:
        """Rows and cells stand in order."""
        for (number, column), cell in sorted(self.cells.items()):
            cell.set("r", cell_name(number, column))
            self._rows[number].append(cell)
        for number, row in sorted(self._rows.items()):
            row.set("r", str(number))
            row.attrib.pop("spans", "")
            row.extend(children(row, "extLst"))
            self._data.append(row)
        rows, columns = zip(*self.cells or [(1, 1)], strict=True)
        for size in children(self._data.getparent(), "dimension"):
            size.set("ref", area_text(Area(min(rows), min(columns), max(rows), max(columns))))
