"""Finds the formulas whose stored values a change has made untrue, so that the others keep theirs."""

import re
from bisect import bisect_left, insort
from collections import defaultdict

from artifacts.documents.content.cell_references import Area, Position, area_of
from artifacts.documents.formats.sheets.open_workbook import OpenSheet, OpenWorkbook
from artifacts.documents.package.elements import Element

Place = tuple[OpenSheet, Position]

# Each pass follows any chain that runs down and to the right. Longer chains against that are not traced.
_MAX_PASSES = 12
_TOKEN = re.compile(
    r'"[^"]*"|#[A-Z/0]+[!?]?|(?P<function>[\w.]+)\('
    r"|(?:(?P<sheet>'(?:[^']|'')+'|[\w.]+)!)?(?P<word>[\w.$]+(?::[\w.$]+)?)(?P<spans>[!\[(:]?)"
)
_CONSTANT = re.compile(r"[\d.]+E?|TRUE|FALSE", re.IGNORECASE)
_COMPUTED_REFERENCES = ("INDIRECT", "OFFSET")


def references(workbook: OpenWorkbook, home: OpenSheet, formula: str) -> list[tuple[OpenSheet, Area]] | None:
    """The ranges that a formula reads; None if it may read others, through a name or a computed reference."""
    found = []
    for token in _TOKEN.finditer(formula):
        if (token["function"] or "").upper() in _COMPUTED_REFERENCES:
            return None
        if token["word"] and not _CONSTANT.fullmatch(token["word"]):
            sheet = workbook.sheet(token["sheet"]) if token["sheet"] else home
            area = area_of(token["word"])
            if sheet is None or area is None or token["spans"]:
                return None
            found.append((sheet, area))
    return found


class Marks:
    """A set of cells that answers quickly whether a range holds one of them."""

    def __init__(self) -> None:
        self._rows: dict[OpenSheet, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))

    def add(self, sheet: OpenSheet, at: Position) -> None:
        insort(self._rows[sheet][at[1]], at[0])

    def within(self, sheet: OpenSheet, area: Area) -> bool:
        return any(
            area.left <= column <= area.right
            and bisect_left(rows, area.top) < bisect_left(rows, area.bottom + 1)
            for column, rows in self._rows[sheet].items()
        )


def _lacks_value(cell: Element) -> bool:
    return not cell.findtext("{*}v") and cell.get("t") != "str"


def stale_formulas(workbook: OpenWorkbook, *, everything: bool) -> dict[Place, str]:
    """Each cell with its formula, which an array formula shares with all the cells that it fills."""
    changed = [(sheet, at) for sheet in workbook.sheets for at in sheet.changed]
    if not changed and not everything:
        return {}
    formulas = {(sheet, at): text for sheet in workbook.sheets for at, text in sheet.formula_texts().items()}
    if everything or workbook.stored.zeros_are_stand_ins:
        return formulas
    stale = {
        (sheet, at): text
        for (sheet, at), text in formulas.items()
        if at in sheet.changed or _lacks_value(sheet.cells[at])
    }
    marks = Marks()
    for place in changed:
        marks.add(*place)
    waiting = {
        place: references(workbook, place[0], text) for place, text in formulas.items() if place not in stale
    }
    for _ in range(_MAX_PASSES):
        count = len(waiting)
        for place, ranges in list(waiting.items()):
            if ranges is None or any(marks.within(*area) for area in ranges):
                stale[place] = formulas[place]
                marks.add(*place)
                del waiting[place]
        if len(waiting) == count:
            return stale
    return formulas
