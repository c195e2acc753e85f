"""The XML of a chart of cells, drawn as `create` draws it, and its frame on the sheet."""

from lxml import etree

from artifacts.documents.content.cell_references import Area
from artifacts.documents.content.language import language_of
from artifacts.documents.content.theme import Theme
from artifacts.documents.formats.ooxml.markup import CONTENT, DRAWING, DRAWINGS, emu
from artifacts.documents.formats.ooxml.paint import Palette, theme_in
from artifacts.documents.formats.sheets.charting.drawing import sheet_chart
from artifacts.documents.formats.sheets.charting.plot import Plot
from artifacts.documents.formats.sheets.editing.occupied import width_in_points
from artifacts.documents.formats.sheets.editing.ordered import added
from artifacts.documents.formats.sheets.open_workbook import OpenSheet, OpenWorkbook
from artifacts.documents.package.dialects import in_dialect, uri_in_dialect
from artifacts.documents.package.elements import (
    RELATIONSHIP_NAMESPACES,
    Element,
    attribute,
    child,
    find,
    integer,
    remove,
)

# Libraries give every workbook the colours of Office 2007, which say nothing of anyone's taste.
_STOCK_ACCENT = "4F81BD"
# Strict Open XML has a % sign in these, and whole percents where the other has thousandths.
_PERCENTS = {"gapWidth": 1, "overlap": 1, "holeSize": 1, "lblOffset": 1}
_PERCENTS |= dict.fromkeys(("alpha", "lumMod", "lumOff"), 1000)


def chart_xml(workbook: OpenWorkbook, plot: Plot, width: float) -> str:
    words = [plot.title, *(one.name for one in plot.series)]
    words += (point.text for point in plot.categories.points[:50]) if plot.categories else ()
    own = attribute(find(workbook.styles, "fonts", "font", "name"), default=Theme.text_font)
    font = language_of(" ".join(words)).font or own
    root = etree.fromstring(sheet_chart(plot, _palette(workbook), font, width, workbook.date1904))
    for name, scale in _PERCENTS.items() if workbook.package.is_strict else ():
        for setting in root.iter("{*}" + name):
            setting.set("val", f"{integer(setting.get('val')) // scale}%")
    return in_dialect(etree.tostring(root, encoding="unicode"), workbook.package.is_strict)


def _palette(workbook: OpenWorkbook) -> Palette:
    """In the workbook's own colours, if it has any."""
    package = workbook.package
    own = theme_in(package, package.main, Theme())
    is_own = bool(package.related(package.main, "theme")) and own.accent != _STOCK_ACCENT
    return Palette(own, own) if is_own else Palette(Theme(), None)


def drawing_part(sheet: OpenSheet) -> str:
    """It is added if the sheet has none."""
    package = sheet.workbook.package
    part = package.target(sheet.part, find(sheet.frame, "drawing"))
    if part not in package:
        blank = f'<xdr:wsDr xmlns:xdr="{DRAWINGS}/spreadsheetDrawing" xmlns:a="{DRAWING}"/>'
        name, kind = "xl/drawings/drawing1.xml", f"{CONTENT}.drawing+xml"
        part, key = package.add(sheet.part, "drawing", name, kind, in_dialect(blank, package.is_strict))
        remove(find(sheet.frame, "drawing"))
        added(sheet.frame, "drawing").set(RELATIONSHIP_NAMESPACES[package.is_strict] + "id", key)
    return part


def add_frame(sheet: OpenSheet, xml: str, area: Area, width: float, description: str) -> None:
    """It is held by its cells, so that it covers no others however high a program makes the rows."""
    package = sheet.workbook.package
    reference = RELATIONSHIP_NAMESPACES[package.is_strict] + "id"
    main, chart = (uri_in_dialect(uri, package.is_strict) for uri in (DRAWING, f"{DRAWINGS}/chart"))
    part = drawing_part(sheet)
    _, key = package.add(part, "chart", "xl/charts/chart1.xml", f"{CONTENT}.drawingml.chart+xml", xml)
    root = package.tree(part)
    number = max((integer(own.get("id")) for own in root.iter("{*}cNvPr")), default=1) + 1
    anchor = child(root, "twoCellAnchor", editAs="oneCell")
    _marker(anchor, "from", area.top - 1, area.left - 1, 0)
    rest = width - width_in_points(sheet, area._replace(right=area.right - 1))
    _marker(anchor, "to", area.bottom, area.right - 1, max(rest, 0))
    frame = child(anchor, "graphicFrame", macro="")
    own = child(frame, "nvGraphicFramePr")
    child(own, "cNvPr", id=str(number), descr=description).set("name", f"Chart {number - 1}")
    child(own, "cNvGraphicFramePr")
    place = child(frame, "xfrm")
    etree.SubElement(place, f"{{{main}}}off", x="0", y="0")
    etree.SubElement(place, f"{{{main}}}ext", cx="0", cy="0")
    data = child(etree.SubElement(frame, f"{{{main}}}graphic"), "graphicData", uri=chart)
    etree.SubElement(data, f"{{{chart}}}chart", {reference: key}, nsmap={"c": chart, "r": reference[1:-3]})
    child(anchor, "clientData")


def _marker(anchor: Element, name: str, row: int, column: int, offset: float) -> None:
    marker = child(anchor, name)
    for tag, value in (("col", column), ("colOff", emu(offset)), ("row", row), ("rowOff", 0)):
        child(marker, tag).text = str(value)
