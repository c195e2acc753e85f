"""Where two rows name the same list, a formula in one that reads the other means the same item there."""

from collections.abc import Mapping

from artifacts.documents.content.cell_references import column_letters
from artifacts.documents.content.templates.filling import Filling
from artifacts.documents.formats.sheets.cells import Cell
from artifacts.documents.formats.sheets.editing.shifts import ROWS
from artifacts.documents.formats.sheets.open_workbook import OpenSheet
from artifacts.documents.formats.sheets.tokens import Token, ends_of, tokens


def pair_items(tagged: Mapping[OpenSheet, Mapping[int, str]], filling: Filling) -> None:
    """Before any row is repeated, such a cell becomes an INDEX into its column. `tagged` has each row's tags."""
    named = {
        (sheet, row): items
        for sheet, rows in tagged.items()
        if "{" not in sheet.name
        for row, text in rows.items()
        if (items := filling.list_named(text, at=f"{sheet.name}!{row}:{row}")) is not None
    }

    def is_one_row_each(sheet: OpenSheet, row: int, items: list[object]) -> bool:
        """Otherwise an item's number does not tell its place in a column."""
        has_blocks = "{%" in tagged[sheet][row] or any("endfor" in text for text in tagged[sheet].values())
        if has_blocks or any(named.get((sheet, each)) is items for each in (row - 1, row + 1)):
            return False
        return filling.list_named(tagged[sheet][row], next(filling.scope.each(items), None)) is None

    lists = {place: id(items) for place, items in named.items() if is_one_row_each(*place, items)}
    sheets = {sheet.name.casefold(): sheet for sheet in tagged}

    def is_of_item(sheet: OpenSheet, cell: Cell | None) -> bool:
        if cell and cell.formula:
            own = (token.area for token in tokens(cell.formula) if token.area and not token.prefix)
            return "#This Row" in cell.formula or any(area.bottom == cell.row for area in own)
        return bool(cell and filling.list_named(cell.value or "") is not None)

    def paired(token: Token, sheet: OpenSheet, row: int, count: str) -> str:
        other = sheets.get(token.sheet.casefold()) if token.prefix else sheet
        area = token.area
        if not (other and area) or ":" in str(token) or ends_of(token)[0].fixed_row:
            return str(token)
        is_same_list = (other, area.top) != (sheet, row) and lists.get((other, area.top)) == lists[sheet, row]
        if not is_same_list or not is_of_item(other, other.cell(area.first)):
            return str(token)
        return f"INDEX({token.with_ends([ends_of(token)[0]._replace(fixed_row=True)] * 2)},{count})"

    for sheet, row in lists if len(set(lists.values())) < len(lists) else ():
        cells = list(sheet.cells(ROWS.lines(row, row)))
        first = next((cell.column for cell in cells if not cell.formula and is_of_item(sheet, cell)), 0)
        count = f"ROWS({column_letters(first)}${row}:{column_letters(first)}{row})"
        for cell in (cell for cell in cells if cell.formula and first):
            text = "".join(paired(token, sheet, row, count) for token in tokens(cell.formula[1:]))
            if text != cell.formula[1:]:
                sheet.rewrite_formula(cell.at, text)
