"""Fills one sheet: its rows, the values of its cells, and what is drawn over them."""

from collections.abc import Sequence
from functools import cache
from itertools import chain, pairwise

from artifacts.documents.content.blocks import Picture
from artifacts.documents.content.cell_references import Area, Position
from artifacts.documents.content.templates.filling import Filling
from artifacts.documents.content.templates.scope import Scope
from artifacts.documents.content.templates.units import Filled
from artifacts.documents.findings import Report
from artifacts.documents.formats.ooxml.filled_shapes import fill_link, pictures_in
from artifacts.documents.formats.sheets.cells import Cell
from artifacts.documents.formats.sheets.editing.coverage import discard
from artifacts.documents.formats.sheets.editing.entering import warn_of_protection
from artifacts.documents.formats.sheets.editing.line_settings import width_of
from artifacts.documents.formats.sheets.editing.ordered import found_or_added
from artifacts.documents.formats.sheets.editing.shifts import ROWS, joined
from artifacts.documents.formats.sheets.editing.sizes import Ruler, fit_heights
from artifacts.documents.formats.sheets.filling.drawings import Drawings
from artifacts.documents.formats.sheets.filling.layout import Layout
from artifacts.documents.formats.sheets.filling.row_map import RowMap
from artifacts.documents.formats.sheets.filling.rows import Rows
from artifacts.documents.formats.sheets.filling.template import Template
from artifacts.documents.formats.sheets.filling.values import needs_writing, wrap, write_cell
from artifacts.documents.formats.sheets.open_workbook import OpenSheet
from artifacts.documents.package.elements import Element, attribute, find, is_true, relationship_id

# A form that is printed on one page would be too small to read with more new rows than these.
_MOST_ADDED_TO_A_PAGE = 25
# Widths are estimated on the wide side.
_WIDTH_SLACK = 1.1


class SheetFill:
    """`texts` are the cells that it has given a text."""

    def __init__(self, sheet: OpenSheet, filling: Filling, written: set[Element]) -> None:
        self._sheet, self._filling = sheet, filling
        self._drawings = Drawings(sheet, filling, written)
        self._pictures: list[tuple[Picture, Position]] = []
        self.texts: set[Position] = set()

    def run(self, tagged: Sequence[int], scope: Scope | None, report: Report) -> None:
        sheet = self._sheet
        units = list(Template(sheet, self._filling, scope).units(tagged))
        layout = Layout(sheet, units, self._filling.fill(units, scope), len(scope.turns) if scope else 0)
        if (rows := RowMap(layout)).edges:
            self._drawings.take_out(rows)
            Rows(sheet, rows, self._filling, self._fill).write(report)
            warn_of_protection(sheet, report)
            self._tell(rows, report)
        for stretch in layout.stretches:
            for cell in (cell for cell in stretch.filled.children if cell.unit.node):
                self._fill((stretch.number, cell.unit.node), cell)
        self._fill_links(scope or self._filling.scope)
        merges = {area.first: area for area in sheet.merged}
        self._show_texts(merges)
        self._drawings.fill(scope)
        for picture, at in self._pictures:
            self._drawings.add(picture, at, merges.get(at))

    def _fill(self, at: Position, filled: Filled) -> None:
        if needs_writing(filled):
            self._filling.take(filled)
            self._pictures += ((picture, at) for picture in pictures_in(filled))
            if write_cell(self._sheet, at, filled):
                self.texts.add(at)

    def _fill_links(self, scope: Scope) -> None:
        sheet, package = self._sheet, self._sheet.workbook.package
        for link in list(sheet.frame.iter("{*}hyperlink")):
            if not fill_link(package, sheet.part, link, self._filling, scope):
                discard(link)
        used = {relationship_id(link) for link in sheet.frame.iter("{*}hyperlink")}
        known = package.relationships(sheet.part).items()
        package.unrelate(
            sheet.part, *(key for key, one in known if one.kind == "hyperlink" and key not in used)
        )

    def _show_texts(self, merges: dict[Position, Area]) -> None:
        """A text of several lines is wrapped, as is one that its neighbour would cut off, and its row is raised."""
        sheet, ruler = self._sheet, Ruler(self._sheet)
        width = cache(lambda left, right: sum(width_of(sheet, each) for each in range(left, right + 1)))
        wrapped: list[Position] = []
        rows: list[int] = []

        def is_cut(cell: Cell, after: Cell | None) -> bool:
            text, area = cell.value or "", merges.get(cell.at)
            right = area.right if area else after.column - 1 if after and after.row == cell.row else 0
            room = width(cell.column, right) * _WIDTH_SLACK
            is_long = right and 2.5 * ruler.type(cell.style).scale * len(text) > room
            return "\n" in text or bool(is_long and ruler.width(cell, text) > room)

        for top, bottom in joined((row, row) for row, _ in self.texts):
            for cell, after in pairwise(chain(sheet.cells(ROWS.lines(top, bottom)), [None])):
                if (
                    cell
                    and cell.at in self.texts
                    and not ruler.type(cell.style).shrinks
                    and is_cut(cell, after)
                ):
                    rows.append(cell.row)
                    wrapped += [] if ruler.type(cell.style).wraps else [cell.at]
        for at in wrapped:
            wrap(sheet, at)
        if rows:
            fit_heights(sheet, ROWS.lines(rows[0], rows[-1]), set(rows))

    def _tell(self, rows: RowMap, report: Report) -> None:
        sheet = self._sheet
        for first, last in rows.renewed:
            made = rows.reach(ROWS.lines(first, last))
            old = f"{ROWS.named(first, last)} of {sheet.name}"
            report.done.append(
                f"Made {ROWS.named(*made)} of the template's {old}." if made else f"Left out {old}."
            )
        end = rows.layout.stretches[-1]
        is_fitted = is_true(attribute(find(sheet.frame, "sheetPr", "pageSetUpPr"), "fitToPage"))
        is_one_page = is_fitted and attribute(find(sheet.frame, "pageSetup"), "fitToHeight", "1") == "1"
        if is_one_page and end.number - end.first > _MOST_ADDED_TO_A_PAGE:
            found_or_added(sheet.frame, "pageSetup").set("fitToHeight", "0")
            report.done.append(f"{sheet.name} is now printed on as many pages as it needs, and not on one.")
