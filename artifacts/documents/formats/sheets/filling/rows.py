"""Writes the copies of a template's rows, with their looks, formulas, merges and links."""

from collections.abc import Callable
from copy import deepcopy
from functools import cache
from itertools import groupby

from artifacts.documents.content.cell_references import Area, Position, area_text
from artifacts.documents.content.templates.filling import Filling
from artifacts.documents.content.templates.units import Filled
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.ooxml.filled_shapes import fill_link
from artifacts.documents.formats.sheets.cell_input import enter_value
from artifacts.documents.formats.sheets.editing.coverage import areas_of, recount, set_areas
from artifacts.documents.formats.sheets.editing.new_rows import copy_cell
from artifacts.documents.formats.sheets.editing.shifted_tables import shift_tables, tables_on
from artifacts.documents.formats.sheets.editing.shifting import follow_shift, refuse
from artifacts.documents.formats.sheets.editing.shifts import ROWS, joined
from artifacts.documents.formats.sheets.filling.layout import Copy
from artifacts.documents.formats.sheets.filling.references import RepeatedFormulas
from artifacts.documents.formats.sheets.filling.row_map import RowMap
from artifacts.documents.formats.sheets.grammar.table_references import data_area, table_name
from artifacts.documents.formats.sheets.open_workbook import OpenSheet
from artifacts.documents.formats.sheets.tokens import tokens
from artifacts.documents.package.elements import Element, children, integer, local, remove

_OF_CELLS = ("{*}mergeCell", "{*}hyperlink", "{*}sparkline")


class Rows:
    """`fill` writes the values of a cell that holds its template's text."""

    def __init__(
        self, sheet: OpenSheet, rows: RowMap, filling: Filling, fill: Callable[[Position, Filled], None]
    ) -> None:
        self._sheet, self._rows, self._filling, self._fill = sheet, rows, filling, fill
        self._cells = rows.layout.cells
        self._counts_items = cache(rows.layout.counts_items)
        self._looks: dict[int, dict[str, str]] = {}
        self._elements: dict[Position, Element] = {}

    def write(self, report: Report) -> None:
        sheet, rows = self._sheet, self._rows
        self._refuse()
        formulas = RepeatedFormulas(sheet, rows, report)
        self._take_out_rows()
        settings = [each for each in sheet.frame.iter(*_OF_CELLS) if self._is_copied(each)]
        models = [(each, deepcopy(each), areas_of(each)[0]) for each in settings]
        breaks = [
            each for each in sheet.frame.iterfind("{*}rowBreaks/*") if integer(each.get("id")) in rows.copies
        ]
        ends = [(each, integer(each.get("id"))) for each in breaks]
        alike = {
            row: joined((copy.number, copy.number) for copies in lanes.values() for copy in copies)
            for row, lanes in rows.copies.items()
            if row not in rows.layout.taken
        }
        listings = [each.getparent() for each in settings]
        for each in settings:
            # A shift passes over what names no cells, and keeps its link.
            each.attrib.pop("ref", "")
            remove(each.find("{*}sqref"))
        follow_shift(formulas, RepeatedFormulas(sheet, rows, report, of_rules=True), alike, report)
        shift_tables(sheet, rows, report)
        for number, copies in groupby(
            sorted(rows.layout.copies, key=lambda copy: copy.number), lambda c: c.number
        ):
            self._write_row(number, list(copies), formulas)
        for place, model, area in models:
            self._copy_setting(place, model, area, formulas)
        for listing in {each for each in listings if each is not None}:
            recount(listing)
            remove(None if len(listing) else listing)
        for each, row in ends:
            self._copy_break(each, row)
        vars(sheet).pop("merged", None)

    def _refuse(self) -> None:
        sheet, rows = self._sheet, self._rows
        for area in sheet.arrays:
            if rows.touches(area.top, area.bottom):
                raise InputError(f"The array formula in {sheet.name}!{area_text(area)} cannot be repeated.")
        for table in tables_on(sheet):
            head = rows.first_copy(table.area)
            if head and head.turns and table.area.top < data_area(table).top:
                raise InputError(
                    f"The header of the table {table_name(table)} cannot be repeated; use plain cells."
                )
        refuse(sheet, rows)

    def _take_out_rows(self) -> None:
        sheet, rows = self._sheet, self._rows
        for number in rows.copied:
            self._cells(number + 1)
            for column in self._cells(number):
                self._elements[number, column] = deepcopy(sheet.element((number, column)))
            for _, row in sheet.rows(number, number):
                self._looks[number] = {
                    str(key): str(v) for key, v in row.items() if key not in ("r", "spans")
                }
        for top, bottom in rows.loops.values():
            for number in range(top, bottom + 1):
                self._cells(number)
        for first, last in rows.renewed:
            for cell in list(sheet.cells(ROWS.lines(first, last))):
                sheet.clear(cell.at)
                sheet.changed.discard(cell.at)
            for number in [number for number, _ in sheet.rows(first, last)]:
                remove(sheet.element((number, 1)).getparent())

    def _is_copied(self, setting: Element) -> bool:
        return any(
            area.top in self._rows.copies and area.bottom in self._rows.copies for area in areas_of(setting)
        )

    def _write_row(self, number: int, copies: list[Copy], formulas: RepeatedFormulas) -> None:
        """Where no copy reaches, the row has the looks of the first."""
        sheet, base = self._sheet, copies[0]
        owners: dict[int, Copy | None] = dict.fromkeys(self._cells(base.row))
        for copy in reversed(copies):
            owners |= {column: copy for column in self._cells(copy.row) if copy.lane.has(column)}
        filled = {
            id(copy): {cell.unit.node: cell for cell in copy.filled.children}
            for copy in copies
            if copy.filled
        }
        for column, owner in sorted(owners.items()):
            at, cell = (number, column), self._cells((owner or base).row)[column]
            own = filled.get(id(owner), {}).get(column)
            if (
                owner is None
                or not owner.filled
                or not (cell.value or cell.formula)
                or (own and own.parts == [])
            ):
                if style := cell.style if owner else self._empty_style(base.row, column):
                    sheet.element(at).set("s", str(style))
            elif cell.formula:
                copy_cell(
                    sheet, self._elements[cell.at], formulas.copied(cell.formula[1:], owner, column), at
                )
            else:
                copy_cell(sheet, deepcopy(self._elements[cell.at]), "", at)
                if own:
                    self._fill(at, own)
                if owner.turns and self._counts_items(*cell.at):
                    enter_value(sheet, at, str(owner.turns[-1][1] + 1))
        if look := self._looks.get(base.row):
            row = sheet.element((number, min(owners, default=1))).getparent()
            assert row is not None
            row.attrib.update(look)

    def _empty_style(self, row: int, column: int) -> int:
        """A note beside a list does not lend its look to the rows under it."""
        cell = self._cells(row)[column]
        is_listed = any(lane.has(column) and not lane.is_rest for lane in self._rows.copies[row])
        if is_listed or not (cell.value or cell.formula):
            return cell.style
        below = self._cells(row + 1).get(column)
        return below.style if below and not (below.value or below.formula) else 0

    def _copy_setting(self, place: Element, model: Element, area: Area, formulas: RepeatedFormulas) -> None:
        corner, is_merge = Area(*area.first, *area.first), local(model) == "mergeCell"
        # A sparkline holds no text, and so belongs with the cells that it draws.
        drawn = (token.area for token in tokens(model.findtext("{*}f") or ""))
        corner = next((each for each in drawn if each and each.top == area.top), corner)
        for copy in (copy for copies in self._rows.lanes(area.top, corner) for copy in copies):
            bottom = (self._rows.ends(area, copy.turns) or (0, 0))[1] if area.top < area.bottom else 0
            new = area._replace(top=copy.number, bottom=max(bottom, copy.number))
            if (new.first == new.last) if is_merge else copy.filled is None:
                continue
            set_areas(setting := deepcopy(model), [new])
            for key in [key for key in setting.attrib if str(key).endswith("}uid")]:
                del setting.attrib[key]
            for formula in children(setting, "f"):
                formula.text = formulas.copied(formula.text or "", copy, area.left)
            if location := setting.get("location"):
                setting.set("location", formulas.copied(location, copy, area.left))
            sheet = self._sheet
            if not copy.filled or fill_link(
                sheet.workbook.package, sheet.part, setting, self._filling, copy.filled.scope
            ):
                place.addprevious(setting)
        remove(place)

    def _copy_break(self, own: Element, row: int) -> None:
        """A page that ends with a repeated row ends with each copy of it."""
        copies = next(iter(self._rows.copies[row].values()))
        if (listing := own.getparent()) is None or not copies[1:]:
            return
        kept = {integer(each.get("id")): each for each in listing if each is not own}
        top, bottom = self._rows.loops[copies[0].turns[-1][0]]
        for copy in copies if top < bottom else copies[-1:]:
            kept[copy.number] = deepcopy(own)
            kept[copy.number].set("id", str(copy.number))
        # Excel takes no more breaks than this.
        listing[:] = [kept[number] for number in sorted(kept)][:1023]
        listing.attrib.update(dict.fromkeys(("count", "manualBreakCount"), str(len(listing))))
