"""Makes the workbook behind a chart hold what the chart shows, since "Edit Data" redraws the chart from it."""

import io
import posixpath
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from artifacts.documents.content.cell_references import Area, Position, column_letters
from artifacts.documents.errors import DocumentError, InputError
from artifacts.documents.formats.ooxml.chart_sheet import Book, Sheet
from artifacts.documents.formats.ooxml.chart_sources import (
    Range,
    Stored,
    categories_of,
    number,
    range_of,
    sources_of,
    store,
    stored_in,
    values_of,
)
from artifacts.documents.formats.ooxml.chart_totals import totals_in
from artifacts.documents.formats.ooxml.markup import insert_before
from artifacts.documents.package import limits
from artifacts.documents.package.elements import (
    RELATIONSHIP_NAMESPACES,
    Element,
    child,
    find,
    relationship_id,
    remove,
)
from artifacts.documents.package.opening import damage_reported
from artifacts.documents.package.parts import Package
from artifacts.system.file_types import FORMATS

_NEW_SHEET = "Chart data"
_FIRST_SHEET = "Sheet1"


class Layout(NamedTuple):
    """Where a chart's data lay before the change. It has no `sheet` unless all lay on one."""

    sheet: str = ""
    areas: frozenset[Area] = frozenset()
    is_across: bool = False
    totals: Range | None = None

    @classmethod
    def of(cls, series: Sequence[Element]) -> "Layout":
        ranges = [
            range_of(source) for one in series for source in sources_of(one) if source.findtext("*/{*}f")
        ]
        if not ranges or len({each and each.sheet for each in ranges}) > 1 or ranges[0] is None:
            return cls()
        values = [
            each.area for one in series if (own := values_of(one)) is not None and (each := range_of(own))
        ]
        is_across = any(area.right > area.left for area in values) or (
            len({area.top for area in values}) > 1 and all(area.first == area.last for area in values)
        )
        return cls(ranges[0].sheet, frozenset(each.area for each in ranges if each), is_across)

    def covers(self, at: Position) -> bool:
        return any(area.covers(at) for area in self.areas)


_Places = dict[Element, Area]
# What each cell is to hold, and its number format.
_Cells = dict[Position, tuple[str, str]]


def write_workbook(package: Package, part: str, series: Sequence[Element], old: Layout) -> Iterator[str]:
    """Points the series at their cells, and yields what the user should know."""
    root = package.tree(part)
    link = package.relationships(part).get(relationship_id(find(root, "externalData")))
    embedded = link.target if link and not link.external and link.target in package else ""
    if link and link.external and link.target != "NULL":
        yield f"It was linked to {link.target}, which would bring the old values back; it now has its own workbook."
    try:
        with damage_reported():
            book = Book(_opened(package.read(embedded) if embedded else _blank(root)))
            yield from _fill(book, series, old if embedded else Layout(_FIRST_SHEET))
            book.package.save(saved := io.BytesIO())
    except DocumentError as error:
        raise InputError(
            f"The chart's data is in {posixpath.basename(embedded)}, which is damaged or not an xlsx workbook, and"
            " cannot be changed with it. Delete the chart and insert a new one.",
            "unsupported_type",
        ) from error
    others = (other for _, other in package.parts("chart") if other != part)
    if embedded and not any(embedded in package.related(other, "package", "oleObject") for other in others):
        package.put(embedded, saved.getvalue())
        return
    package.unrelate(part, relationship_id(find(root, "externalData")))
    remove(find(root, "externalData"))
    name = embedded or posixpath.join(posixpath.dirname(package.main), "embeddings/data1.xlsx")
    kind = package.content_type(embedded) if embedded else FORMATS["xlsx"].mime
    _, key = package.add(part, "package", name, kind, saved.getvalue())
    data = insert_before(root, child(root, "externalData"), "printSettings", "userShapes", "extLst")
    data.set(RELATIONSHIP_NAMESPACES[package.is_strict] + "id", key)
    child(data, "autoUpdate", val="0")


def _opened(data: bytes) -> Package:
    limits.check(stream := io.BytesIO(data), FORMATS["xlsx"])
    return Package(stream, editable=True)


def _blank(chart: Element) -> bytes:
    import xlsxwriter

    is_1904 = chart.find("{*}date1904[@val='1']") is not None
    with xlsxwriter.Workbook(buffer := io.BytesIO(), {"in_memory": True, "date_1904": is_1904}) as workbook:
        workbook.add_worksheet(_FIRST_SHEET)
    return buffer.getvalue()


def _fill(book: Book, series: Sequence[Element], old: Layout) -> Iterator[str]:
    """In the same cells if the data has the same shape, else as a block where it was, else on a sheet of its own."""
    sheet = book.sheet(old.sheet)
    own = [at for at in sheet.cells if old.covers(at)] if sheet else []
    # Sums of the parts are written again, wherever those then lie.
    if sheet and old.totals:
        for at in filter(old.totals.area.covers, own):
            remove(find(sheet.cells[at], "f"))
    if sheet is None or any(find(sheet.cells[at], "f") is not None for at in own):
        sheet = places = None
    elif places := _same_places(series, old):
        for at, (text, code) in (_cells(places, old.is_across) or {}).items():
            sheet.write(at, text, code, keeps_format=True)
        for entry, table, area in sheet.tables:
            if any(map(area.meets, old.areas)):
                sheet.fit_table(entry, table, area)
    elif not book.formulas:
        places = _write_block(sheet, series, old, own)
    is_moved = not places
    if sheet is None or not places:
        sheet = book.add_sheet(_NEW_SHEET)
        places = _write_block(sheet, series, Layout(), []) or {}
        yield (
            f'The new data is on the sheet "{sheet.name}" of its workbook. The old data is still in that workbook,'
            " among formulas or other cells that had to stay."
        )
    for source, area in places.items():
        store(source, stored_in(source), str(Range(sheet.name, area)))
    sheet.finish()
    book.finish(are_inputs_changed=not is_moved)
    if old.totals and totals_in(next(series[0].iterancestors("{*}plotArea"))) is not None:
        _write_sums(sheet, [places[held] for one in series if (held := values_of(one)) is not None])


def _write_sums(sheet: Sheet, areas: Sequence[Area]) -> None:
    """In the last of them, so that the totals follow what is typed in Office."""
    cells = (product(range(each.top, each.bottom + 1), range(each.left, each.right + 1)) for each in areas)
    for *parts, total in zip(*cells, strict=False):
        if total in sheet.cells:
            names = ",".join(f"{column_letters(column)}{row}" for row, column in parts)
            child(sheet.cells[total], "f", 0).text = f"SUM({names})"


def _same_places(series: Sequence[Element], old: Layout) -> _Places | None:
    places = {}
    for source in (source for one in series for source in sources_of(one)):
        if (found := range_of(source)) is None:
            return None
        stored, (top, left, bottom, right) = stored_in(source), found.area
        if sorted((bottom - top + 1, right - left + 1)) != sorted((len(stored.points), len(stored.levels))):
            return None
        places[source] = found.area
    return places if set(places.values()) == old.areas and _cells(places, old.is_across) else None


def _cells(places: _Places, is_across: bool = False) -> _Cells | None:
    """None if two sources want different things of one cell."""
    cells: _Cells = {}
    for source, area in places.items():
        stored, height = stored_in(source), area.bottom - area.top + 1
        is_square = len(stored.points) == len(stored.levels)
        lies_across = is_across if is_square else height != len(stored.points)
        for depth, level in enumerate(reversed(stored.levels)):
            for index, text in enumerate(level):
                at = (
                    (area.top + depth, area.left + index)
                    if lies_across
                    else (area.top + index, area.left + depth)
                )
                wanted = (text, stored.code if number(text) is not None else "")
                if cells.setdefault(at, wanted)[0] != text:
                    return None
    return cells


def _block(series: Sequence[Element], corner: Position, is_across: bool) -> _Places:
    """Names in the first row, and categories before the series that have them; or the same turned over."""
    places: dict[Element, tuple[int, int, int, int]] = {}
    shared: dict[Stored, tuple[int, int, int, int]] = {}
    column = 0
    for one in series:
        if (categories := categories_of(one)) is not None:
            if (stored := stored_in(categories)) not in shared:
                shared[stored] = (1, column, max(len(stored.points), 1), column + len(stored.levels) - 1)
                column += len(stored.levels)
            places[categories] = shared[stored]
        if (name := find(one, "tx")) is not None:
            places[name] = (0, column, 0, column)
        for source in (values_of(one), find(one, "bubbleSize")):
            if source is not None:
                places[source] = (1, column, max(len(stored_in(source).points), 1), column)
                column += 1
    if is_across:
        places = {source: (left, top, right, bottom) for source, (top, left, bottom, right) in places.items()}
    row, column = corner
    return {
        source: Area(row + top, column + left, row + bottom, column + right)
        for source, (top, left, bottom, right) in places.items()
    }


def _around(areas: Sequence[Area]) -> Area:
    tops, lefts, bottoms, rights = zip(*areas, strict=True)
    return Area(min(tops), min(lefts), max(bottoms), max(rights))


def _write_block(sheet: Sheet, series: Sequence[Element], old: Layout, own: list[Position]) -> _Places | None:
    """None, with nothing written, if something else is in the way."""
    before = _around([*old.areas] or [Area(1, 1, 1, 1)])
    places = _block(series, before.first, old.is_across)
    cells = _cells(places, old.is_across) or {}
    block = _around([Area(*before.first, *before.first), *places.values()])
    tables = [each for each in sheet.tables if each[2].meets(before) or each[2].meets(block)]
    if (
        any(sheet.is_filled(at) for at in set(cells).difference(own))
        or any(map(block.meets, sheet.merged))
        or len(tables) > 1
        or any(area.first != before.first for _, _, area in tables)
    ):
        return None
    for at in own:
        sheet.write(at, "")
    for at, (text, code) in sorted(cells.items()):
        sheet.write(at, text, code)
    for entry, table, _ in tables:
        # Office names a table's column above the categories with a blank.
        if not sheet.is_filled(block.first):
            sheet.write(block.first, " ")
        sheet.fit_table(entry, table, block)
    return places
