"""Rewords the formulas that read repeated rows, and those that stand in them."""

from collections.abc import Sequence
from itertools import pairwise

from artifacts.documents.content.cell_references import MAX_ROW, Area, area_text
from artifacts.documents.content.templates.tags import has_tags
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.sheets.cells import Cell
from artifacts.documents.formats.sheets.editing.rewording import Effect, argument_of, takes_range
from artifacts.documents.formats.sheets.editing.shifted_formulas import ShiftedFormulas
from artifacts.documents.formats.sheets.editing.shifts import ROWS, Span, joined
from artifacts.documents.formats.sheets.filling.layout import Copy
from artifacts.documents.formats.sheets.filling.row_map import EVERYWHERE, RowMap
from artifacts.documents.formats.sheets.open_workbook import OpenSheet
from artifacts.documents.formats.sheets.tokens import End, Kind, Token, ends_of, tokens

# These take any number of ranges.
_TOTALS = ("SUM", "SUBTOTAL", "AVERAGE", "COUNT", "COUNTA", "MAX", "MIN", "MEDIAN", "PRODUCT")
# These take a range, and yet mean one cell.
_OF_ONE_CELL = ("ROW", "COLUMN", "CELL", "OFFSET", "N", "T", "TYPE", "AND", "OR", "CONCAT", "ISFORMULA")
# Excel allows a function 255 arguments, and a formula 8,192 characters.
_MOST_RANGES, _MOST_CHARACTERS = 250, 7_000


class RepeatedFormulas(ShiftedFormulas):
    """The formulas `of_rules` are written for their first cell, so only what is fixed in them means a whole list."""

    def __init__(self, sheet: OpenSheet, rows: RowMap, report: Report, *, of_rules: bool = False) -> None:
        super().__init__(sheet, rows)
        self._rows, self._report, self._of_rules, self.is_even = rows, report, of_rules, False
        self._copy: Copy | None = None
        self._column = 0

    def copied(self, formula: str, copy: Copy, column: int) -> str:
        """As it reads in a copy of its row."""
        self._copy, self._column = copy, column
        try:
            return self.formula(formula, self.sheet.name)[0]
        finally:
            self._copy = None

    def _reference(self, words: Sequence[Token], index: int, area: Area, home: str) -> tuple[str, Effect]:
        token, ends = words[index], ends_of(words[index])
        is_ours = [name.casefold() for name in token.sheets or [home]] == [self._name]
        is_fixed = all(end.fixed_row for end in ends)
        is_relative = not (is_fixed and ends[1:]) if self._of_rules else self._is_definition and not is_fixed
        if is_ours and ends[0].row and not is_relative and token.text[-1] != "#":
            ends = sorted(ends, key=lambda end: end.row)
            if before := self._item_before(words, index, area, ends):
                return _written(token, ends, before), Effect.STALE
            if self._rows.touches(area.top, area.bottom):
                return self._repeated(words, index, area, ends, home), Effect.STALE
        return super()._reference(words, index, area, home)

    def _item_before(self, words: Sequence[Token], index: int, area: Area, ends: list[End]) -> Span | None:
        """A formula that reads the row above its list reads, in each later item, the item before."""
        copy, rows = self._copy, self._rows
        if not copy or not copy.turns or ends[-1].fixed_row or not copy.lane.has(area.left):
            return None
        top, bottom = rows.loops[copy.turns[-1][0]]
        if area.bottom >= top or (area.top < area.bottom and not ends[0].fixed_row):
            return None
        is_own = area.left == area.right == self._column
        # An opening balance may stand above the header, where a rate does too. That one is not added.
        if any(map(rows.line, range(area.bottom + 1, top))) and not (is_own and _is_added(words, index)):
            return None
        held = [row for row in range(top, bottom + 1) if _is_value(rows.layout.cells(row).get(area.left))]
        like, within = [copy.row] if is_own else held[-1:], rows.around(area, copy.turns)
        before = within[0], rows.turns[copy.turns[-1]][0] - 1
        if not like or not (last := rows.reach(area._replace(top=like[0], bottom=like[0]), before)):
            return None
        start = ends[1:] and ends[0].fixed_row and rows.reach(area, within)
        return start[0] if start else last[1], last[1]

    def _repeated(self, words: Sequence[Token], index: int, area: Area, ends: list[End], home: str) -> str:
        rows, token, turns = self._rows, words[index], self._copy.turns if self._copy else ()
        if area.top in rows.layout.taken and not rows.reach(area):
            # An empty line that an item has taken: what read it goes on from the last item.
            model = area._replace(top=(row := rows.layout.taken[area.top]), bottom=row)
            if _is_chain(words) and self._opening(model) is None:
                # The list's own cell in it stands for all the items.
                return "0"
            last = self._one_of(model, rows.reach(model) or EVERYWHERE, ends[0])
            return _written(token, ends, (last, last))
        span = rows.ends(area, turns, [end.fixed_row for end in ends])
        function, _ = argument_of(words, index)
        if span is None:
            # A row that a condition left out is read as empty: where 0 would not do, as the sheet's last row.
            beside = _beside(words, index)
            is_figure = not ends[1:] and beside & set("+-*/") and not beside & {"&", "=", "<>"}
            return (
                "0"
                if function == "SUM" or (home and is_figure)
                else _written(token, ends, (MAX_ROW, MAX_ROW))
            )
        if not ends[1:] and not self._means_all(words, index, area, home):
            if span[0] < span[1] and not turns and _is_chain(words) and self._opening(area) is None:
                return f"SUM({self._repeated(tokens(f'SUM({token})'), 2, area, ends, home)})"
            return _written(token, ends, (self._one_of(area, span, ends[0]),) * 2)
        if span[0] < span[1] and (between := self._between(area, span)):
            return self._apart(words, index, ends, span, between, home)
        return _written(token, ends, span)

    def _means_all(self, words: Sequence[Token], index: int, area: Area, home: str) -> bool:
        """Whether one cell stands for its column, as in SUM(D5)."""
        function, place = argument_of(words, index)
        if self._opening(area) is not None:
            return f"({words[index]})" in "".join(map(str, words)) if home else not self._is_definition
        is_range = function not in _OF_ONE_CELL and takes_range(function, place)
        return not home or is_range or "SUMPRODUCT" in _enclosing(words, index)

    def _one_of(self, area: Area, span: Span, end: End) -> int:
        """Within its list a fixed cell is the first item's. From outside it is the last, as a closing balance is."""
        first, opening = self._rows.first_copy(area), self._opening(area)
        if first and first.filled is None and opening:
            return self._rows.line(opening) or span[0]
        if span[0] == span[1] or (
            end.fixed_row and first and self._copy and len(first.turns) == len(self._copy.turns)
        ):
            return span[0]
        if opening is None:
            cell = area_text(area)
            message = f"A formula reads {cell} alone, which is now the last item's. For all items, write SUM({cell})."
            self._report.warn("not_extended", message, self.sheet.name)
        return span[1]

    def _opening(self, area: Area) -> int | None:
        """If the cell is a running figure, the row of the one that it starts from, or 0."""
        cell = self._rows.layout.cells(area.top).get(area.left) if area.top in self._rows.copies else None
        for index, token in enumerate(words := tokens(cell.formula[1:]) if cell else ()):
            if (read := token.area) and not token.prefix and not ends_of(token)[-1].fixed_row:
                if read.first == read.last and read.left == area.left and read.top < area.top:
                    return read.top if read.top == area.top - 1 or _is_added(words, index) else None
                if ends_of(token)[0].fixed_row and read.bottom == area.top:
                    return 0
        return None

    def _between(self, area: Area, span: Span) -> list[Cell]:
        """What other rows of the template have put among the area's copies, such as a group's items among subtotals."""
        rows, found = self._rows, list[Cell]()
        for outside in (
            area._replace(top=1, bottom=area.top - 1),
            area._replace(top=area.bottom + 1, bottom=MAX_ROW),
        ):
            for copies, _, _ in rows.slices(outside, span):
                cells = rows.layout.cells(copies[0].row).values()
                found += (
                    c for c in cells if area.left <= c.column <= area.right and copies[0].lane.has(c.column)
                )
        return [cell for cell in found if cell.value or cell.formula]

    def _apart(
        self, words: Sequence[Token], index: int, ends: list[End], span: Span, between: list[Cell], home: str
    ) -> str:
        """A total must not take in what stands between the rows that it was written for."""
        token, (function, _) = words[index], argument_of(words, index)
        area = token.area
        assert area is not None
        # A chart or a name takes several ranges in brackets.
        is_listed = not home and len(words) == 1
        counted = [cell for cell in between if _is_value(cell) or function == "COUNTA" or is_listed]
        if function == "SUBTOTAL":
            counted = [cell for cell in counted if "SUBTOTAL(" not in cell.formula.upper()]
        if not counted or not (function in _TOTALS or is_listed):
            if counted and "SUMPRODUCT" in _enclosing(words, index):
                message = (
                    f"A SUMPRODUCT over {token.text} now takes in the copies of row {counted[0].row} too."
                )
                self._report.warn("not_extended", message, self.sheet.name)
            return _written(token, ends, span)
        own = (copies[start:stop] for copies, start, stop in self._rows.slices(area, span))
        runs = [(copy.number, copy.number) for copies in own for copy in copies]
        kept = (
            each
            for each in self._rows.layout.stretches
            if each.first <= area.bottom and area.top <= each.last
        )
        lines = (ROWS.lines(max(each.first, area.top), min(each.last, area.bottom)) for each in kept)
        runs = joined([*runs, *filter(None, map(self._rows.reach, lines))])
        ranges = [
            _written(token, ends[:1] if a == b and area.left == area.right else ends, (a, b)) for a, b in runs
        ]
        if len(ranges) <= _MOST_RANGES and sum(map(len, ranges)) <= _MOST_CHARACTERS:
            return f"({','.join(ranges)})" if is_listed and ranges[1:] else ",".join(ranges)
        steps = {after[0] - before[1] for before, after in pairwise(runs)}
        if function == "SUM" and len(steps) == 1 and area.first == area.last:
            whole = _written(token, ends, span)
            return f"SUMPRODUCT(--(MOD(ROW({whole})-ROW({ranges[0]}),{steps.pop()})=0),{whole})"
        raise InputError(
            f"{self.sheet.name}!{area_text(area)} is repeated in {len(ranges):,} separate places, which no formula or"
            " chart can list. Use SUBTOTAL(9,…) for the subtotals and the total alike, or SUMIF on a label."
        )


def _written(token: Token, ends: list[End], span: Span) -> str:
    if len(ends) == 1 and span[0] == span[1]:
        return token.with_ends([ends[0]._replace(row=span[0])])
    return token.with_ends([ends[0]._replace(row=span[0]), ends[-1]._replace(row=span[1])])


def _is_value(cell: Cell | None) -> bool:
    return bool(cell and (cell.formula or (cell.value and (cell.kind == "n" or has_tags(cell.value)))))


def _is_chain(words: Sequence[Token]) -> bool:
    """Such as D5+D6-D9: a total that was typed cell by cell, in which a list's cell means all its items."""
    cells = [word for word in words if word.kind is not Kind.SPACE and word.text not in ("+", "-")]
    return len(cells) > 1 and all(word.area for word in cells)


def _beside(words: Sequence[Token], index: int) -> set[str]:
    """The words before and after one. At either end of the formula that is a +."""
    sides = reversed(words[:index]), words[index + 1 :]
    return {next((word.text for word in side if word.kind is not Kind.SPACE), "+") for side in sides}


def _is_added(words: Sequence[Token], index: int) -> bool:
    beside = _beside(words, index)
    return beside <= set("+-(),") and (
        bool(beside & set("+-")) or argument_of(words, index)[0] in ("SUM", "N")
    )


def _enclosing(words: Sequence[Token], index: int) -> list[str]:
    """The functions within whose brackets a word stands."""
    opened = []
    for at, word in enumerate(words[:index]):
        if word.text == "(":
            opened.append(words[at - 1].function if at else "")
        elif word.text == ")" and opened:
            opened.pop()
    return opened
