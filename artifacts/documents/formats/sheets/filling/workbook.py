"""Fills each sheet of a template, and makes a sheet for each item of a list that a sheet's name names."""

from artifacts.documents.content.selection import quoted
from artifacts.documents.content.templates.filling import Filling
from artifacts.documents.content.templates.scope import Scope
from artifacts.documents.content.templates.tags import has_tags, tags
from artifacts.documents.content.templates.units import Role, Unit
from artifacts.documents.content.templates.values import Stored, Unclear
from artifacts.documents.content.text_map import Passage
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.ooxml import filled_shapes
from artifacts.documents.formats.sheets.asides import asides
from artifacts.documents.formats.sheets.cells import TEXT_KINDS
from artifacts.documents.formats.sheets.open_workbook import OpenSheet, OpenWorkbook
from artifacts.documents.formats.sheets.tokens import prefix_of
from artifacts.documents.package.elements import Element

MAX_SHEETS = 250


class WorkbookFill:
    def __init__(self, workbook: OpenWorkbook, filling: Filling, report: Report) -> None:
        self._workbook, self._filling, self._report = workbook, filling, report
        self._places: set[str] = set()
        self._written: set[Element] = set()
        tagged = {sheet: _tagged_rows(sheet) for sheet in workbook.sheets}
        if filling.data.is_nested:
            from artifacts.documents.formats.sheets.filling.pairing import pair_items

            pair_items(tagged, filling)
        for sheet, rows in tagged.items():
            for each, scope in self._named(sheet) if has_tags(sheet.name) else [(sheet, None)]:
                if each.has_cells:
                    self._fill(each, rows, scope)

    def has_written(self, passage: Passage) -> bool:
        return passage.at in self._places or filled_shapes.is_written(passage, self._written)

    def _needs_more_than_words(self, sheet: OpenSheet, typed: str) -> bool:
        filling, package = self._filling, self._workbook.package
        texts = (value for value in filling.data.values.values() if isinstance(value, str))
        is_more = any("\n" in text or isinstance(text, Stored | Unclear) for text in texts)
        drawings = map(package.tree, package.related(sheet.part, "drawing"))
        return (
            bool(typed and (is_more or filling.may_expand(typed)))
            or any(map(filled_shapes.tags_in, drawings))
            or filled_shapes.has_tagged_links(package, sheet.part)
        )

    def _fill(self, sheet: OpenSheet, tagged: dict[int, str], scope: Scope | None) -> None:
        filling = self._filling
        if scope or self._needs_more_than_words(sheet, "".join(tagged.values())):
            from artifacts.documents.formats.sheets.filling.sheet import SheetFill

            fill = SheetFill(sheet, filling, self._written)
            fill.run(list(tagged), scope, self._report)
            self._places.update(map(sheet.place, fill.texts))
        for passage in [each for each in asides(sheet) if isinstance(each, Passage)] if scope else ():
            if scope and not passage.is_comment and not self.has_written(passage):
                filled_shapes.fill_passage(passage, filling, scope)
                self._places.add(passage.at)

    def _named(self, sheet: OpenSheet) -> list[tuple[OpenSheet, Scope | None]]:
        """The sheets that stand for one with tags in its name. Those of a list's items have a scope."""
        from artifacts.documents.formats.sheets.editing.copying.sheets import copy_sheet
        from artifacts.documents.formats.sheets.editing.sheet_order import delete_sheet, rename_sheet
        from artifacts.documents.formats.sheets.writing.model import sheet_name

        workbook, old = self._workbook, sheet.name
        unit = Unit(None, Role.PARAGRAPH, old, at=f'the name of the sheet "{old}"')
        found = self._filling.fill([unit], self._filling.scope)
        if len(found) > MAX_SHEETS:
            raise InputError(
                f'"{old}" would make {len(found):,} sheets; a fill makes at most {MAX_SHEETS}.', "too_large"
            )
        if not found:
            delete_sheet(sheet, self._report)
            return []
        sheets, said = [sheet], len(self._report.done)
        for _ in found[1:]:
            copy_sheet(sheet, workbook, None, None, 0, self._report)
            sheets.insert(1, workbook.sheets[workbook.sheets.index(sheet) + 1])
        if found[1:] and self._is_read_elsewhere(sheets):
            message = (
                f'What other sheets read from "{old}" is now read from the first of its {len(found)} copies.'
            )
            self._report.warn("not_extended", message)
        for each, filled in zip(sheets, found, strict=True):
            name = sheet_name(filled.text, [other.name for other in workbook.sheets if other is not each])
            if name != each.name:
                rename_sheet(each, name, self._report)
        if found[1:]:
            self._report.done[said:] = [
                f'Made {len(found)} sheets of "{old}": {quoted([s.name for s in sheets])}.'
            ]
        return [
            (each, filled.scope if filled.is_repeated else None)
            for each, filled in zip(sheets, found, strict=True)
        ]

    def _is_read_elsewhere(self, sheets: list[OpenSheet]) -> bool:
        others = (other for other in self._workbook.sheets if other not in sheets)
        return any(
            prefix_of(sheets[0].name) in cell.formula for other in others for cell in other.calculated_cells()
        )


def _tagged_rows(sheet: OpenSheet) -> dict[int, str]:
    """For each row that has tags, all of them."""
    found: dict[int, str] = {}
    for cell in sheet.cells():
        if "{" in (cell.value or "") and cell.kind in TEXT_KINDS and not sheet.is_calculated(cell):
            for tag in tags(sheet.workbook.text(cell)):
                found[cell.row] = found.get(cell.row, "") + tag.typed
    return found
