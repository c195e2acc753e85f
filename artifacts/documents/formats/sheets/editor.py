"""An xlsx that is open for change. As in Excel, each change sees the one before."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from artifacts.documents.content.addresses import Place, by_words, sheet_area, spelled, split_sheet
from artifacts.documents.content.blocks import Item, Table
from artifacts.documents.content.cell_references import (
    MAX_COLUMN,
    MAX_ROW,
    Area,
    Position,
    area_of,
    cell_name,
    column_letters,
)
from artifacts.documents.content.lookup import Lookup, searchable
from artifacts.documents.content.requests import Beside
from artifacts.documents.content.selection import sheet_index, some
from artifacts.documents.content.text_map import Passage, Piece, TextMap
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.editor import Editor
from artifacts.documents.formats.ooxml.editor import PackageEditor, is_left
from artifacts.documents.formats.sheets import derived_values
from artifacts.documents.formats.sheets.asides import asides
from artifacts.documents.formats.sheets.cell_input import enter_edits
from artifacts.documents.formats.sheets.cells import TEXT_KINDS
from artifacts.documents.formats.sheets.editing.setting import set_value
from artifacts.documents.formats.sheets.editing.table_growth import grow_tables
from artifacts.documents.formats.sheets.open_workbook import OpenSheet, OpenWorkbook
from artifacts.documents.formats.sheets.view import section
from artifacts.documents.formats.sheets.widths import widen_columns
from artifacts.documents.formats.source import Source
from artifacts.documents.package.elements import attribute, find, local

if TYPE_CHECKING:
    from artifacts.documents.content.templates.filling import Filling
    from artifacts.documents.formats.sheets.editing.structure import Structure
    from artifacts.documents.formats.sheets.filling.workbook import WorkbookFill

_RULES = {"formula": "conditional formats", "formula1": "a cell's list of choices", "f": "formulas"}
# Where words match nothing, the nearest are looked for in so many rows of each sheet.
_NEAREST_ROWS = 2_000
# A pivot table may feed the source of another, or its own.
_PIVOT_ROUNDS = 4


class WorkbookEditor(PackageEditor):
    kept = ((("officeDocument",), "sheet", "name", "a sheet's name"),)
    linking = ("worksheet", "drawing")

    def __init__(self, source: Source, report: Report) -> None:
        super().__init__(source, report)
        self._workbook = OpenWorkbook(source.package)
        self._recalculates_all = False
        self._structure: Structure | None = None
        self._fill: WorkbookFill | None = None

    @property
    def workbook(self) -> OpenWorkbook:
        """With every operation so far carried out."""
        if self._structure:
            self._structure.lines.finish()
        return self._workbook

    @property
    def structure(self) -> "Structure":
        from artifacts.documents.formats.sheets.editing.structure import Structure

        self._forget_views()
        self._structure = self._structure or Structure(self._workbook, self.report, self._locate)
        return self._structure

    def begin(self, operation: int) -> None:
        """A formula may name a table's column by the heading that an earlier operation gave it."""
        super().begin(operation)
        self._rename_columns(is_final=False)

    def _rename_columns(self, *, is_final: bool) -> None:
        if any(sheet.changed for sheet in self._workbook.sheets) and self._workbook.tables:
            from artifacts.documents.formats.sheets.editing.table_headings import rename_columns

            rename_columns(self.workbook, self.report, is_final=is_final)

    def view(self) -> Iterator[Item]:
        """Without the cells, which are too many to hold."""
        for sheet in self.workbook.sheets:
            yield section(sheet)
            yield from asides(sheet)

    def _forget(self, *names: str) -> None:
        for name in names:
            vars(self).pop(name, None)

    def passages(self, at: str | None, wanted: Callable[[str], object]) -> Iterator[Passage]:
        """The edits staged on one are stored when the next is asked for."""
        place = None if at is None else self._locate(at)
        area = sheet_area(place.first) if place else None
        for sheet in self.workbook.sheets:
            if place is None or place.covers(f"{sheet.name}!") or (area and sheet is self._sheet(place)):
                yield from self._cell_passages(sheet, area, wanted)
        for passage in self.everywhere if place is None else () if area else self.lookup.passages_at(place):
            if wanted(passage.map.text):
                yield passage
                if passage.map.edits:
                    self.store(passage)
                    self._forget("lookup", "everywhere")

    def _cell_passages(
        self, sheet: OpenSheet, area: Area | None, wanted: Callable[[str], object]
    ) -> Iterator[Passage]:
        for cell in sheet.cells(area):
            shown = self.workbook.text(cell) if cell.kind in TEXT_KINDS else ""
            if shown and wanted(shown) and not sheet.is_calculated(cell):
                # One piece stands for all its runs, which are looked up only if there is something to store.
                text = TextMap([Piece(shown, cell, lambda *_: None)])
                yield Passage(sheet.place(cell.at), text)
                if text.edits:
                    enter_edits(sheet, cell.at, text)
                    if type(cell.value) is str and shown != cell.value:
                        self._require_shown(sheet, cell.at, text.after(text.edits))
                    self._forget("_fixed_texts", "_numbers")

    def expand(self, filling: "Filling") -> None:
        from artifacts.documents.formats.sheets.filling.workbook import WorkbookFill

        if self._structure:
            self._structure.lines.settle()
        self._fill = WorkbookFill(self.workbook, filling, self.report)
        self._forget_views()

    def is_expanded(self, passage: Passage) -> bool:
        return self._fill is not None and self._fill.has_written(passage)

    def _require_shown(self, sheet: OpenSheet, at: Position, wanted: str) -> None:
        """In a cell that is all in Symbol, an m is a μ."""
        if (cell := sheet.cell(at)) and (shown := self.workbook.text(cell)) != wanted:
            raise InputError(f'The font of {sheet.place(at)} would show "{wanted}" as "{shown}".')

    def left_alone(self, old: str, new: str) -> Iterable[str]:
        """Numbers and dates are not replaced: a year may also be an amount. Whoever read them saw only text."""
        yield from super().left_alone(old, new)
        for place, texts in self._fixed_texts.items():
            if any(is_left(text, old, new) for text in texts):
                yield place
        number = re.compile(rf"(?m)^(\w+)\t.*?(?<![\d,.]){re.escape(old)}(?![,.]?\d)")
        sheets = self._numbers.items() if re.search(r"\d", old) else ()
        if cells := [f"{name}!{cell}" for name, lines in sheets for cell in number.findall(lines)]:
            yield f"numbers or dates ({some(cells)}; use --set)"

    @cached_property
    def _fixed_texts(self) -> dict[str, set[str]]:
        """For each kind of place where other things depend on the exact text, the texts."""
        texts = defaultdict(set)
        is_untouched = not any(sheet.changed for sheet in self.workbook.sheets)
        for sheet in self.workbook.sheets:
            for cell in sheet.calculated_cells():
                texts["formulas"].add(cell.formula)
                # Once a cell has changed, a result may well follow it.
                if cell.kind == "str" and cell.value and is_untouched:
                    texts["the results of formulas"].add(cell.value)
            for rule in sheet.frame.iter(*("{*}" + name for name in _RULES)):
                texts[_RULES[local(rule)]].add(rule.text or "")
        for _, part in self.package.parts("drawing"):
            for shape in self.package.tree(part).iter("{*}nvSpPr", "{*}nvGraphicFramePr", "{*}nvGrpSpPr"):
                texts["a shape's description"].add(attribute(find(shape, "cNvPr"), "descr"))
        for _, part in self.package.parts("chart"):
            # The rest of a chart's data follows its cells.
            for value in self.package.tree(part).iter("{*}v"):
                if not any(local(each).endswith("Ref") for each in value.iterancestors()):
                    texts["a chart's data"].add(value.text or "")
        return texts

    @cached_property
    def _numbers(self) -> dict[str, str]:
        """For each sheet, a line with the cell and the shown text of each number that was typed in."""
        return {
            sheet.name: "".join(
                f"{cell_name(*cell.at)}\t{self.workbook.shown(cell)}\n"
                for cell in sheet.cells()
                if cell.kind in ("n", "d") and not cell.formula
            )
            for sheet in self.workbook.sheets
        }

    def set_cell(self, at: str, typed: str) -> None:
        name, rest = split_sheet(at.strip(" []"))
        if name is not None and rest and not area_of(rest) and not by_words(at):
            sheet, area = self.structure.under_heading(at)
        elif by_words(at) or area_of(rest or ("" if typed else "A1")):
            sheet, area = self.cells_at(at)
        else:
            raise InputError(f'"{at}" is not a cell or a range; write it like Budget!B2 or Budget!B2:D9.')
        if typed and by_words(at) and area.first != area.last:
            raise InputError(f'"{at}" is not a cell but a row; name one of its cells, or give `rows`.')
        set_value(sheet, area, typed, self.report)

    def cells_at(self, at: str) -> tuple[OpenSheet, Area]:
        """For an operation on a cell, a range, rows, columns, or all the cells of a sheet."""
        self._forget_views()
        place = self._locate(at)
        sheet = self._sheet(place)
        area = Area(1, 1, MAX_ROW, MAX_COLUMN) if place.first.endswith("!") else sheet_area(place.first)
        if area is None:
            raise InputError(f'"{at}" names no cells; write it like Budget!B2:D9, Budget!5:7 or Budget!C:D.')
        if not sheet.has_cells:
            raise InputError(f"{sheet.name} is a chart or a macro, and has no cells.")
        return sheet, area

    def sheet_at(self, at: str) -> OpenSheet:
        """For an operation on a sheet, named with or without its !."""
        self._forget_views()
        name, rest = split_sheet(spelled(at)) if "!" in at else (at, "")
        if rest:
            raise InputError(f'"{at}" is a part of a sheet; name the sheet, as in {name}!.')
        sheets = self.workbook.sheets
        return sheets[sheet_index(name or "", [sheet.name for sheet in sheets])]

    def _forget_views(self) -> None:
        self._forget("lookup", "everywhere", "_kept_texts", "_fixed_texts", "_numbers")

    def _locate(self, at: str) -> Place:
        if asked := by_words(at):
            return Lookup(self._near(asked[1])).locate(at)
        if area_of(cells := at.strip()):
            shown = [sheet.name for sheet in self.workbook.sheets if sheet.has_cells and not sheet.hidden]
            if len(shown) != 1:
                examples = " or ".join(f"{name}!{cells}" for name in shown[:8])
                raise InputError(f"Say which sheet {cells} is on: {examples}.")
            at = f"{shown[0]}!{cells}"
        return Place(spelled(at)) if sheet_area(spelled(at)) else self.lookup.locate(at)

    def _sheet(self, place: Place) -> OpenSheet:
        sheets = self.workbook.sheets
        return sheets[sheet_index(split_sheet(place.first)[0] or "", [sheet.name for sheet in sheets])]

    def _near(self, words: str) -> Iterator[Item]:
        """What `extract` shows, but of a long sheet only the start and the rows that may hold the words."""
        wanted = _squeezed(words)
        for sheet in (sheet for sheet in self.workbook.sheets if not sheet.hidden):
            yield section(sheet)
            for count, (number, row) in enumerate(sheet.rows()):
                cells = sheet.cells_in(number, row)
                texts = [self.workbook.shown(cell) or cell.formula * (cell.value is None) for cell in cells]
                if count < _NEAREST_ROWS or wanted in _squeezed(" ".join(texts)):
                    letters = [column_letters(cell.column) for cell in cells]
                    yield Table([texts], letters, [number], at=f"{sheet.name}!{number}:{number}")
            yield from asides(sheet)

    def delete(self, at: str) -> None:
        self.structure.delete(at)

    def move(self, at: str, beside: Beside) -> None:
        self.structure.move(at, beside)

    def copy(self, at: str, beside: Beside, origin: Editor | None) -> None:
        if origin:
            raise InputError("Only a whole sheet, such as Budget!, is copied `from` another workbook.")
        self.structure.copy(at, beside)

    def recalculate(self) -> None:
        self._recalculates_all = True

    def bring_up_to_date(self) -> None:
        """Works out what follows from the changes so far. For an operation that reads the values of formulas."""
        self._follow_changes()
        for rounds_left in reversed(range(_PIVOT_ROUNDS)):
            if self.workbook.stale_pivots:
                from artifacts.documents.formats.sheets.editing.pivots.refreshing import refresh_pivots

                refresh_pivots(self.workbook, self.report, refills=rounds_left > 0)
                self._follow_changes(of_pivots=True)
        self._forget_views()

    def _follow_changes(self, *, of_pivots: bool = False) -> None:
        if self._structure:
            self._structure.lines.settle()
        grow_tables(self.workbook, self.report)
        self._rename_columns(is_final=True)
        derived_values.recalculate(self.workbook, self.source, self.report, everything=self._recalculates_all)
        derived_values.refresh_charts(self.workbook)
        if find(self.workbook.root, "pivotCaches") is not None:
            from artifacts.documents.formats.sheets.editing.pivots.refreshing import note_stale_pivots

            note_stale_pivots(self.workbook, self.report, again=of_pivots)
        for sheet in self.workbook.sheets:
            widen_columns(sheet, self.report)
            for places in sheet.noted:
                places.clear()
        self.workbook.stale_series.clear()
        self._recalculates_all = False

    def store_staged(self) -> None:
        """Nothing is still staged."""
        self.bring_up_to_date()
        self.workbook.store()


def _squeezed(text: str) -> str:
    return "".join(searchable(text).casefold().split())
