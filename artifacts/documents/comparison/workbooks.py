"""Compares two workbooks: sheets, rows and columns, cells and formulas, names, and what stands beside the cells."""

import re
from collections.abc import Iterator
from dataclasses import replace

from artifacts.documents.comparison.attached import Attached
from artifacts.documents.comparison.changes import Change, Kind
from artifacts.documents.comparison.formulas import Shift, Shifts
from artifacts.documents.comparison.grids import columns_aligned, facing_cells, reshaped, rows_aligned
from artifacts.documents.comparison.moves import aligned
from artifacts.documents.comparison.parts import Part, Reading
from artifacts.documents.comparison.sheets import SheetGrid, Stored
from artifacts.documents.comparison.texts import text_changes
from artifacts.documents.comparison.words import spans_of
from artifacts.documents.content.cell_references import cell_name, position
from artifacts.documents.formats.sheets.asides import asides
from artifacts.documents.formats.sheets.cells import Workbook
from artifacts.documents.formats.sheets.tokens import moved
from artifacts.documents.formats.sheets.unread import unread
from artifacts.documents.package.elements import children, find, integer

# A cell's formula is as it was, and gives something else.
RESULT = "result"


class Book:
    """Every sheet, hidden ones too."""

    def __init__(self, package: Attached) -> None:
        self.workbook = Workbook(package)
        self.sheets = list(map(SheetGrid, self.workbook.sheets))
        self.beside: dict[str, list[Part]] = {}
        self.caveats: list[str] = []
        for grid in self.sheets:
            reading = Reading(asides(grid.sheet), package)
            self.beside[grid.name] = reading.parts
            self.caveats += reading.caveats
            self.caveats += (each.text for each in unread(grid.sheet, grid.sheet.frame)) if grid.rows else ()
        if any(grid.lacks_results for grid in self.sheets):
            self.caveats.append("Some formulas have no stored result, so their results were not compared.")

    def names(self) -> dict[tuple[str, str], str]:
        """What each defined name stands for, by its sheet and itself. Excel's own, such as a filter's, are left out."""
        sheets = dict(enumerate(grid.name for grid in self.sheets))
        return {
            (sheets.get(integer(each.get("localSheetId"), -1), ""), name): f"={each.text or ''}"
            for each in children(find(self.workbook.root, "definedNames"), "definedName")
            if not (name := each.get("name", "")).startswith("_xl")
        }


def workbook_changes(old: Book, new: Book) -> list[Change]:
    """Results come last: one new figure may change thousands."""
    alignment = aligned(old.sheets, new.sheets, lambda grid: grid.name.casefold(), SheetGrid.traits)
    partners = sorted(alignment.partners.items(), key=lambda pair: pair[1])
    pairs = [(old.sheets[one], new.sheets[other], one in alignment.moves) for one, other in partners]
    shifted = {}
    for before, after, _ in pairs:
        columns = columns_aligned(before.rows, after.rows)
        shifted[before.name] = Shift(after.name, rows_aligned(before.rows, after.rows, columns), columns)
    shifts, kept = Shifts(shifted), {shift.name for shift in shifted.values()}
    changes = [
        *(_sheet(Kind.DELETED, grid) for grid in old.sheets if grid.name not in shifted),
        *(_sheet(Kind.INSERTED, grid) for grid in new.sheets if grid.name not in kept),
    ]
    if old.workbook.date1904 != new.workbook.date1904:
        years = ("1904", "1900") if old.workbook.date1904 else ("1900", "1904")
        changes.append(Change(Kind.CHANGED, "date system", "", "", *years, remark="every date differs"))
    for before, after, is_moved in pairs:
        shift = shifted[before.name]
        changes += _about_sheet(before, after, is_moved=is_moved)
        changes += reshaped(before, after, shift.rows, shift.columns)
        changes += _cell_changes(before, after, shift, shifts)
        beside = [_following(part, shift) for part in old.beside[before.name]]
        changes += text_changes(beside, new.beside[after.name])
    changes += _name_changes(old, new, shifted, shifts)
    return sorted(changes, key=lambda change: change.what == RESULT)


def _sheet(kind: Kind, grid: SheetGrid) -> Change:
    at, remark = f"{grid.name}!", "hidden" * grid.sheet.hidden
    if kind is Kind.DELETED:
        return Change(kind, "sheet", old_at=at, old=grid.text(), remark=remark)
    return Change(kind, "sheet", new_at=at, new=grid.text(), remark=remark)


def _about_sheet(old: SheetGrid, new: SheetGrid, *, is_moved: bool) -> Iterator[Change]:
    at = f"{old.name}!", f"{new.name}!"
    if is_moved:
        one, other = (grid.sheet.workbook.sheets.index(grid.sheet) + 1 for grid in (old, new))
        yield Change(Kind.MOVED, "sheet", *at, remark=f"from place {one} to place {other}")
    if old.name != new.name:
        yield Change(Kind.CHANGED, "sheet name", *at, old.name, new.name)
    if old.sheet.hidden != new.sheet.hidden:
        states = ("hidden", "shown") if old.sheet.hidden else ("shown", "hidden")
        yield Change(Kind.CHANGED, "sheet", *at, *states)


def _cell_changes(old: SheetGrid, new: SheetGrid, shift: Shift, shifts: Shifts) -> Iterator[Change]:
    """A number format that makes a column's values read otherwise is one change."""
    formats: dict[tuple[int, str, str], tuple[Change, int]] = {}
    columns = shift.columns
    for first, second in sorted(shift.rows.alignment.partners.items(), key=lambda pair: pair[1]):
        if columns.is_unmoved and old.is_plain_copy(first, new, second):
            continue
        before, after = old.rows[first], new.rows[second]
        for column, left, right in facing_cells(before, after, columns):
            one, other = old.stored(first, left), new.stored(second, right)
            if one == other and not one.formula:
                continue
            is_same_formula = shifts.is_same(one.formula, other.formula, old.name) or (
                # Sorting copies formulas, where inserting makes them follow their cells.
                bool(shift.rows.moved and (down := after.number - before.number))
                and moved(one.formula, down, columns.partners[column] - column) == other.formula
            )
            is_unknown = one.formula and None in (one.value, other.value)
            is_same = is_same_formula and (one.value == other.value or is_unknown)
            if is_same and (one.code == other.code or is_unknown or old.face(one) == new.face(other)):
                continue
            at = old.cell_at(before.number, column), new.cell_at(after.number, columns.partners[column])
            if is_same:
                change = Change(Kind.CHANGED, "number format", *at, old.face(one), new.face(other))
                change, count = formats.get(key := (column, one.code, other.code), (change, 0))
                formats[key] = change, count + 1
                continue
            label = after.values[0] if right and isinstance(after.values[0], str) else ""
            yield _cell_change(old, new, one, other, at, label[:40], is_same_formula=is_same_formula)
    yield from (replace(change, count=count) for change, count in formats.values())


def _cell_change(
    old: SheetGrid,
    new: SheetGrid,
    one: Stored,
    other: Stored,
    at: tuple[str, str],
    label: str,
    *,
    is_same_formula: bool,
) -> Change:
    exact = one.value != other.value and old.face(one) == new.face(other)
    if is_same_formula and one.formula:
        texts = old.result(one, exact=exact), new.result(other, exact=exact)
        return Change(Kind.CHANGED, RESULT, *at, *texts, remark=label)
    texts = old.whole(one, exact=exact), new.whole(other, exact=exact)
    remarks = [label]
    if one.formula and one.formula == other.formula:
        remarks.append("it did not follow its cells, so it now refers to others")
    if exact and isinstance(one.value, str) != isinstance(other.value, str):
        remarks.append("no longer text" if isinstance(one.value, str) else "now text")
    what = "formula" if one.formula or other.formula else "cell"
    is_text = what == "cell" and isinstance(one.value, str) and isinstance(other.value, str)
    spans = spans_of(*texts) if is_text else ()
    return Change(Kind.CHANGED, what, *at, *texts, spans, remark="; ".join(filter(None, remarks)))


def _following(part: Part, shift: Shift) -> Part:
    """A comment or link is labelled with its cell, as that is called now."""

    def renamed(match: re.Match[str]) -> str:
        row, column = position(match[0]) or (0, 0)
        now = shift.rows.place_of(row), shift.columns.place_of(column)
        return cell_name(*now) if row else match[0]

    return replace(part, label=re.sub(r"(?:^|(?<=:))[A-Z]{1,3}\d+\b", renamed, part.label))


def _name_changes(old: Book, new: Book, shifted: dict[str, Shift], shifts: Shifts) -> Iterator[Change]:
    others = new.names()
    for (sheet, name), one in old.names().items():
        other = others.pop((shifted[sheet].name if sheet in shifted else sheet, name), None)
        if other is None:
            yield Change(Kind.DELETED, "defined name", old=one, remark=name)
        elif not shifts.is_same(one, other, sheet):
            yield Change(Kind.CHANGED, "defined name", old=one, new=other, remark=name)
    for (_, name), other in others.items():
        yield Change(Kind.INSERTED, "defined name", new=other, remark=name)
