"""Tells a formula that was changed from one that only followed its cells to other rows, columns or sheet names."""

from typing import NamedTuple

from artifacts.documents.comparison.grids import Axis
from artifacts.documents.content.cell_references import MAX_COLUMN, MAX_ROW
from artifacts.documents.formats.sheets.tokens import Kind, Token, tokens


class Shift(NamedTuple):
    """What became of one sheet."""

    name: str
    rows: Axis
    columns: Axis


class Shifts:
    """`sheets` has each by its old name."""

    def __init__(self, sheets: dict[str, Shift]) -> None:
        self._sheets = {name.casefold(): shift for name, shift in sheets.items()}
        self._is_still = all(
            name == shift.name and shift.rows.is_unmoved and shift.columns.is_unmoved
            for name, shift in sheets.items()
        )

    def is_same(self, old: str, new: str, sheet: str) -> bool:
        """For formulas on the sheet of this old name."""
        if old == new and (self._is_still or not old):
            return True
        ones, others = ([one for one in tokens(text) if one.kind is not Kind.SPACE] for text in (old, new))
        return len(ones) == len(others) and all(
            self._is_same_token(one, other, sheet) for one, other in zip(ones, others, strict=True)
        )

    def _is_same_token(self, old: Token, new: Token, sheet: str) -> bool:
        if old.kind is not new.kind:
            return False
        if (old.prefix or new.prefix) and list(map(self._renamed, old.sheets or [sheet])) != [
            name.casefold() for name in new.sheets or [self._renamed(sheet)]
        ]:
            return False
        shift = self._sheets.get((old.sheet or sheet).casefold())
        if old.area and new.area and shift and len(old.sheets) < 2:
            one, other = old.area, new.area
            is_range = one.first != one.last
            return (
                old.text.endswith("#") == new.text.endswith("#")
                and _follows(shift.rows, one[::2], other[::2], is_range, MAX_ROW)
                and _follows(shift.columns, one[1::2], other[1::2], is_range, MAX_COLUMN)
                and (old.text.count("$") == new.text.count("$"))
            )
        if old.text == new.text or old.kind is Kind.TEXT:
            return old.text == new.text
        if old.kind is Kind.NUMBER:
            return float(old.text) == float(new.text)
        return (old.function or old.text.upper()) == (new.function or new.text.upper())

    def _renamed(self, name: str) -> str:
        shift = self._sheets.get(name.casefold())
        return (shift.name if shift else name).casefold()


def _follows(axis: Axis, old: tuple[int, ...], new: tuple[int, ...], is_range: bool, most: int) -> bool:
    if old == new:
        # Sorting the rows of a range leaves it the same range.
        is_sorted = axis.moved and all(old[0] <= axis.partners.get(end, end) <= old[1] for end in old)
        if old == (1, most) or is_sorted:
            return True
    return all(
        one == other == most or axis.may_become(one, other, is_edge=is_range)
        for one, other in zip(old, new, strict=True)
    )
