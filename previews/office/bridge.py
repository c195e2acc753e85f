"""Starts LibreOffice and drives it over a UNO pipe, one line of JSON for each request and each answer.

    python bridge.py [--warm] SOFFICE ARGUMENT...

`uno` imports only in LibreOffice's own Python, so this file runs there, inside the sandbox, and imports
nothing of the project. It measures and applies; every decision is its owner's.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import threading
import time
import uuid
from typing import Any

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException
from com.sun.star.lang import DisposedException
from com.sun.star.table import CellRangeAddress
from com.sun.star.uno import Exception as UnoException

_NEVER_EXECUTE = _NO_UPDATE = 0
# CellFlags: VALUE, DATETIME, STRING and FORMULA.
_CONTENT = 1 | 2 | 4 | 16
# What a copy of a page style keeps. A header must be on before its size can be set.
_KEPT = (
    *(f"{part}{what}" for part in ("Header", "Footer") for what in ("IsOn", "BodyDistance", "Height")),
    *("RightPageHeaderContent", "RightPageFooterContent", "CenterHorizontally", "PrintGrid", "PrintHeaders"),
)


def _properties(**values: object) -> tuple[Any, ...]:
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


class Bridge:
    def __init__(self, context: Any) -> None:
        self.context = context
        self.desktop = self._service("com.sun.star.frame.Desktop")
        self.document: Any = None

    def _service(self, name: str) -> Any:
        return self.context.ServiceManager.createInstanceWithContext(name, self.context)

    def warm(self) -> None:
        """Load each application's libraries and the fonts now, rather than during somebody's first click."""
        target = uno.systemPathToFileUrl(os.path.join(os.environ["TMPDIR"], "warm.pdf"))
        for application in ("writer", "calc", "impress"):
            self.load(f"private:factory/s{application}", recalculate=False)
            if self.document is not None:
                self.store(target, f"{application}_pdf_Export", "")

    def ping(self) -> dict[str, Any]:
        self.desktop.getFrames()
        return {}

    def load(self, url: str, recalculate: bool) -> dict[str, Any]:
        options = _properties(Hidden=True, MacroExecutionMode=_NEVER_EXECUTE, UpdateDocMode=_NO_UPDATE)
        self.document = self.desktop.loadComponentFromURL(url, "_blank", 0, options)
        if self.document is None:
            return {"error": "not loaded"}
        is_workbook = self.document.supportsService("com.sun.star.sheet.SpreadsheetDocument")
        if is_workbook and recalculate:
            self.document.calculateAll()
        return {"is_workbook": is_workbook}

    def measure(self, window: list[int] | None) -> dict[str, Any]:
        styles = self.document.StyleFamilies.getByName("PageStyles")
        extents = []
        for index, sheet in enumerate(self.document.Sheets):
            if sheet.IsVisible:
                landscape = styles.getByName(sheet.PageStyle).IsLandscape
                extents.append({"index": index, "landscape": landscape, **_extent(sheet, window)})
        return {"extents": extents}

    def lay_out(self, pages: list[dict[str, Any]], preview: bool) -> dict[str, Any]:
        styles = self.document.StyleFamilies.getByName("PageStyles")
        sheets = self.document.Sheets
        for page in pages:
            _fit_rows(sheets.getByIndex(page["index"]), page["rows"])
        # Unlocked, every property that is set paginates the sheet again.
        self.document.addActionLock()
        self._unshare_styles(styles, [sheets.getByIndex(page["index"]) for page in pages])
        for page in pages:
            sheet = sheets.getByIndex(page["index"])
            style = styles.getByName(sheet.PageStyle)
            if page["note"] or (preview and not style.HeaderIsOn):
                _set_header(style, f"{sheet.Name}   {page['note']}".strip(), page["header_height"])
            if page["note"]:
                last_column = _last_column(sheet, page["span"])
                sheet.setPrintAreas((CellRangeAddress(page["index"], 0, 0, last_column, page["rows"] - 1),))
            elif preview and sheet.getPrintAreas():
                # LibreOffice trims an area of all rows and columns to what is used.
                sheet.setPrintAreas((sheet.RangeAddress,))
            _set_page(style, page)
        self.document.removeActionLock()
        return {}

    def _unshare_styles(self, styles: Any, sheets: list[Any]) -> None:
        """Each sheet gets a page of its own size, so each needs a page style of its own."""
        taken = set()
        for sheet in sheets:
            if sheet.PageStyle in taken:
                shared, name = styles.getByName(sheet.PageStyle), uuid.uuid4().hex
                styles.insertByName(name, self.document.createInstance("com.sun.star.style.PageStyle"))
                own = styles.getByName(name)
                for kept, value in zip(_KEPT, shared.getPropertyValues(_KEPT)):  # noqa: B905
                    own.setPropertyValue(kept, value)
                sheet.PageStyle = name
            taken.add(sheet.PageStyle)

    def tag(self, is_on: bool) -> dict[str, Any]:
        """In the profile: an export that is given one setting of its own ignores all those there."""
        provider = self._service("com.sun.star.configuration.ConfigurationProvider")
        settings = provider.createInstanceWithArguments(
            "com.sun.star.configuration.ConfigurationUpdateAccess",
            _properties(nodepath="/org.openoffice.Office.Common/Filter/PDF/Export"),
        )
        settings.setPropertyValue("UseTaggedPDF", is_on)
        settings.commitChanges()
        return {}

    def store(self, url: str, filter: str, options: str) -> dict[str, Any]:
        extra = {"FilterOptions": options} if options else {}
        self.document.storeToURL(url, _properties(FilterName=filter, **extra))
        self.document.close(True)
        self.document = None
        return {}


def _extent(sheet: Any, window: list[int] | None) -> dict[str, int]:
    def reach(cells: Any) -> tuple[int, int]:
        ranges = cells.queryContentCells(_CONTENT).RangeAddresses
        return max((r.EndRow + 1 for r in ranges), default=1), max(
            (r.EndColumn + 1 for r in ranges), default=1
        )

    all_rows, all_columns = reach(sheet)
    rows, columns = all_rows, all_columns
    if window and (rows > window[0] or columns > window[1]):
        rows, columns = reach(sheet.getCellRangeByPosition(0, 0, window[1] - 1, window[0] - 1))
    width = sheet.getCellRangeByPosition(0, 0, columns - 1, 0).Size.Width
    for shape in sheet.DrawPage:
        width = max(width, shape.Position.X + shape.Size.Width)
    return {
        "all_rows": all_rows,
        "all_columns": all_columns,
        "rows": rows,
        "columns": columns,
        "width": width,
    }


def _fit_rows(sheet: Any, rows: int) -> None:
    """Let rows grow to their wrapped text, unless their height was set by hand.

    Programs that write workbooks leave that to the viewer, and LibreOffice does it only when a format
    changes. So the rows get a format that does not show on a page.
    """
    sheet.getCellRangeByPosition(0, 0, 0, rows - 1).CharWordMode = False


def _set_page(style: Any, page: dict[str, Any]) -> None:
    values = {
        "BottomMargin": page["margin"],
        "Height": page["height"],
        "IsLandscape": page["width"] > page["height"],
        "LeftMargin": page["margin"],
        "RightMargin": page["margin"],
        "TopMargin": page["margin"],
        "Width": page["width"],
        # Last: once a sheet is fitted, each further change has LibreOffice search for its scale again.
        "ScaleToPagesY": 0,
        "ScaleToPagesX": page["across"],
    }
    style.setPropertyValues(tuple(values), tuple(values.values()))


def _set_header(style: Any, text: str, height: int) -> None:
    style.HeaderIsOn = style.HeaderIsShared = True
    # Since LibreOffice 7.2 a first page can have a header of its own.
    if hasattr(style, "FirstPageHeaderIsShared"):
        style.FirstPageHeaderIsShared = True
    style.HeaderIsDynamicHeight, style.HeaderBodyDistance, style.HeaderHeight = False, 0, height
    header = style.RightPageHeaderContent
    header.LeftText.String, header.CenterText.String, header.RightText.String = text, "", ""
    style.RightPageHeaderContent = header


def _last_column(sheet: Any, span: int) -> int:
    first, last = 0, sheet.Columns.Count - 1
    while first < last:
        middle = (first + last + 1) // 2
        # Positions and sizes are rounded apart, so they can differ by a unit or two.
        begins = sheet.getCellByPosition(middle, 0).Position.X
        if begins < span - 10:
            first = middle
        else:
            last = middle - 1
    return first


def _start(soffice: list[str]) -> Bridge:
    connection = f"pipe,name=duduclaw-{uuid.uuid4().hex};urp;"
    process = subprocess.Popen(
        [*soffice, "--nodefault", f"--accept={connection}"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
    )
    # The owner learns that LibreOffice is gone from the end of our output.
    threading.Thread(target=lambda: os._exit(process.wait() or 1), daemon=True).start()
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    while True:
        try:
            return Bridge(resolver.resolve(f"uno:{connection}StarOffice.ComponentContext"))
        except (NoConnectException, DisposedException):
            time.sleep(0.02)


def main(arguments: list[str]) -> None:
    warm = arguments[0] == "--warm"
    bridge = _start(arguments[warm:])
    if warm:
        bridge.warm()
    for line in sys.stdin:
        request = json.loads(line)
        try:
            answer = getattr(bridge, request.pop("do"))(**request)
        except DisposedException:
            return
        except UnoException as error:
            answer = {"error": f"{type(error).__name__}: {error.Message}"}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
