"""Applies the plan for sheets to a workbook that LibreOffice saved as ODS: the bridge's work, without UNO."""

import copy
import re
import shutil
import zipfile
from itertools import accumulate
from pathlib import Path

from lxml import etree

from artifacts.documents.office import Abridged
from previews.office.order import not_converted
from previews.office.sheet_plan import Extent, Page, plan, window

_NAMESPACES = {
    prefix: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"
    for prefix, name in {
        "draw": "drawing",
        "fo": "xsl-fo-compatible",
        "office": "office",
        "style": "style",
        "svg": "svg-compatible",
        "table": "table",
        "text": "text",
    }.items()
} | {"loext": "urn:org:documentfoundation:names:experimental:office:xmlns:loext:1.0"}
_HUNDREDTHS_OF_MM = {"mm": 100, "cm": 1000, "in": 2540, "pt": 2540 / 72}

Element = etree._Element


def _name(prefixed: str) -> str:
    prefix, _, local = prefixed.partition(":")
    return f"{{{_NAMESPACES[prefix]}}}{local}"


def _length(text: str | None) -> int:
    match = re.fullmatch(r"(-?[\d.]+)(mm|cm|in|pt)", text or "")
    return round(float(match[1]) * _HUNDREDTHS_OF_MM[match[2]]) if match else 0


def _named(root: Element, path: str) -> dict[str | None, Element]:
    return {style.get(_name("style:name")): style for style in root.iterfind(path, _NAMESPACES)}


def _child(parent: Element, prefixed: str) -> Element:
    found = parent.find(_name(prefixed))
    return etree.SubElement(parent, _name(prefixed)) if found is None else found


def _renamed_copy(style: Element, name: str) -> Element:
    twin = copy.deepcopy(style)
    twin.set(_name("style:name"), name)
    twin.attrib.pop(_name("style:display-name"), "")
    style.addnext(twin)
    return twin


def fit_sheets(saved: Path, target: Path, abridged: Abridged | None) -> None:
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
    try:
        with zipfile.ZipFile(saved) as source, zipfile.ZipFile(target, "x") as result:
            parts = {
                name: etree.parse(source.open(name), parser).getroot()
                for name in ("content.xml", "styles.xml")
            }
            _forget_automatic_heights(parts["content.xml"])
            workbook = _Workbook(parts["content.xml"], parts["styles.xml"])
            for page in plan(workbook.measure(window(abridged)), abridged):
                workbook.lay_out(page, preview=abridged is not None)
            for entry in source.infolist():
                with result.open(copy.copy(entry), "w") as stream:
                    if entry.filename in parts:
                        etree.ElementTree(parts[entry.filename]).write(stream, encoding="utf-8")
                    else:
                        shutil.copyfileobj(source.open(entry), stream)
    except (zipfile.BadZipFile, KeyError, etree.XMLSyntaxError) as error:
        raise not_converted() from error


def _forget_automatic_heights(content: Element) -> None:
    """Such rows then grow to their wrapped text. Past the first 200, LibreOffice trusts a saved height."""
    for row in content.iterfind("office:automatic-styles/*/style:table-row-properties", _NAMESPACES):
        if row.get(_name("style:use-optimal-row-height")) == "true":
            row.attrib.pop(_name("style:row-height"), "")


class _Workbook:
    def __init__(self, content: Element, styles: Element) -> None:
        self.sheets = content.findall("office:body/office:spreadsheet/table:table", _NAMESPACES)
        self.styles = _named(content, "office:automatic-styles/style:style")
        self.masters = _named(styles, "office:master-styles/style:master-page")
        self.layouts = _named(styles, "office:automatic-styles/style:page-layout")

    def _page_styles(self, sheet: Element) -> tuple[Element, Element, Element]:
        """A sheet names a style, which names a master page, which names a layout."""
        style = self.styles[sheet.get(_name("table:style-name"))]
        master = self.masters[style.get(_name("style:master-page-name"), "Default")]
        return style, master, self.layouts[master.get(_name("style:page-layout-name"))]

    def measure(self, within: tuple[int, int] | None) -> list[Extent]:
        extents = []
        for index, sheet in enumerate(self.sheets):
            style, _, layout = self._page_styles(sheet)
            if _child(style, "style:table-properties").get(_name("table:display")) == "false":
                continue
            all_rows, all_columns = _reach(sheet, None)
            rows, columns = _reach(sheet, within) if within else (all_rows, all_columns)
            orientation = _child(layout, "style:page-layout-properties").get(_name("style:print-orientation"))
            width = self._width(sheet, columns)
            extents.append(
                Extent(index, all_rows, all_columns, rows, columns, width, orientation == "landscape")
            )
        return extents

    def _column_widths(self, sheet: Element) -> list[int]:
        widths: list[int] = []
        for column in sheet.iter(_name("table:table-column")):
            properties = _child(
                self.styles[column.get(_name("table:style-name"))], "style:table-column-properties"
            )
            hidden = column.get(_name("table:visibility"), "visible") != "visible"
            width = 0 if hidden else _length(properties.get(_name("style:column-width")))
            widths += [width] * _repeats(column, "columns")
        return widths

    def _width(self, sheet: Element, columns: int) -> int:
        widths = self._column_widths(sheet)
        edges = [sum(widths[:columns])]
        for shape in sheet.iterfind(".//draw:*[@svg:width]", _NAMESPACES):
            # A shape that is anchored to a cell is placed from that cell's corner.
            cell = next(shape.iterancestors(_name("table:table-cell")), None)
            before = [] if cell is None else cell.itersiblings(preceding=True)
            anchor = sum(widths[: sum(_repeats(sibling, "columns") for sibling in before)])
            edges.append(anchor + _length(shape.get(_name("svg:x"))) + _length(shape.get(_name("svg:width"))))
        return max(edges)

    def lay_out(self, page: Page, *, preview: bool) -> None:
        sheet, name = self.sheets[page.index], f"fitted{page.index}"
        style, master, layout = (_renamed_copy(shared, name) for shared in self._page_styles(sheet))
        sheet.set(_name("table:style-name"), name)
        style.set(_name("style:master-page-name"), name)
        master.set(_name("style:page-layout-name"), name)
        properties = _child(layout, "style:page-layout-properties")
        for scale in ("style:scale-to", "style:scale-to-pages", "style:scale-to-Y", "loext:scale-to-Y"):
            properties.attrib.pop(_name(scale), "")
        for attribute, value in {
            "fo:page-width": f"{page.width / 100}mm",
            "fo:page-height": f"{page.height / 100}mm",
            **{f"fo:margin-{side}": f"{page.margin / 100}mm" for side in ("top", "right", "bottom", "left")},
            "style:print-orientation": "landscape" if page.width > page.height else "portrait",
            "style:scale-to-X": str(page.across),
            "loext:scale-to-X": str(page.across),
        }.items():
            properties.set(_name(attribute), value)
        if preview:
            sheet.attrib.pop(_name("table:print-ranges"), "")
        title = sheet.get(_name("table:name"), "")
        if page.note:
            quoted = "'" + title.replace("'", "''") + "'"
            columns = 1 + sum(edge < page.span for edge in accumulate(self._column_widths(sheet)[:-1]))
            sheet.set(_name("table:print-ranges"), f"{quoted}.A1:{quoted}.{_letters(columns)}{page.rows}")
        header = _child(master, "style:header")
        if page.note or (preview and header.get(_name("style:display")) == "false"):
            _set_header(master, layout, f"{title}   {page.note}".strip(), page.header_height)


def _set_header(master: Element, layout: Element, text: str, height: int) -> None:
    for of_some_pages in master.xpath("*[local-name() = 'header-left' or local-name() = 'header-first']"):
        master.remove(of_some_pages)
    header = _child(master, "style:header")
    header.clear()
    _child(_child(header, "style:region-left"), "text:p").text = text
    size = _child(_child(layout, "style:header-style"), "style:header-footer-properties")
    size.clear()
    size.set(_name("svg:height"), f"{height / 100}mm")
    size.set(_name("fo:margin-bottom"), "0mm")


def _repeats(element: Element, what: str) -> int:
    return int(element.get(_name(f"table:number-{what}-repeated"), 1))


def _reach(sheet: Element, within: tuple[int, int] | None) -> tuple[int, int]:
    """The last row and the last column that hold something."""
    max_rows, max_columns = within or (2**31, 2**31)
    typed, formula = _name("office:value-type"), _name("table:formula")
    rows = columns = 1
    top = 0
    for row in sheet.iter(_name("table:table-row")):
        if top >= max_rows:
            break
        top += _repeats(row, "rows")
        left = 0
        for cell in row:
            if left >= max_columns:
                break
            left += _repeats(cell, "columns")
            if cell.get(typed) or cell.get(formula):
                rows, columns = top, max(columns, left)
    return min(rows, max_rows), min(columns, max_columns)


def _letters(column: int) -> str:
    before, last = divmod(column - 1, 26)
    return (_letters(before) if before else "") + chr(ord("A") + last)
