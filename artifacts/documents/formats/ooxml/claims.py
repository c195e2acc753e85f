"""Which elements the operations of one edit have taken, so that two which cannot both be carried out are refused."""

from collections.abc import Iterable
from enum import StrEnum

from artifacts.documents.errors import InputError
from artifacts.documents.package.elements import Element


class Use(StrEnum):
    CHANGE = "changes"
    MOVE = "moves"
    DELETE = "deletes"
    # A cell goes with its column, whatever becomes of its row.
    TRIM = "deletes the column"
    # As a picture or a chart's data is: what is replaced twice has no one outcome.
    REPLACE = "replaces"


_Claim = tuple[int, Use, str]
_GONE, _KEPT = (Use.DELETE, Use.TRIM), (Use.CHANGE, Use.MOVE, Use.REPLACE)
# For each use: those that clash with it on the same element, on one around it, and on one within it.
_CLASHES = {
    Use.CHANGE: (_GONE, _GONE, ()),
    Use.MOVE: ((*_GONE, Use.MOVE), (*_GONE, Use.MOVE), (Use.MOVE,)),
    Use.DELETE: ((*_KEPT, Use.DELETE), _GONE, (*_KEPT, Use.DELETE)),
    Use.TRIM: (_KEPT, (), (*_KEPT, Use.DELETE)),
    Use.REPLACE: ((*_GONE, Use.REPLACE), _GONE, ()),
}


class Claims:
    """`operation` is the number of the one that is being applied. An operation never clashes with itself."""

    def __init__(self) -> None:
        self.operation = 0
        self._on: dict[tuple[Element, Use], _Claim] = {}
        self._within: dict[tuple[Element, Use], _Claim] = {}

    def take(self, elements: Iterable[Element], use: Use, at: str) -> None:
        same, around, within = _CLASHES[use]
        claim = self.operation, use, at
        for element in elements:
            holders = list(element.iterancestors())
            others = [self._on.get((element, each)) for each in same]
            others += (self._within.get((element, each)) for each in within)
            others += (self._on.get((holder, each)) for holder in holders for each in around)
            for number, other, place in filter(None, others):
                if number != self.operation:
                    earlier = f"operation {number}" if number else "an option"
                    raise InputError(
                        f"It {use} {at}, but {earlier} {other} {place}: leave one of them out, or edit twice."
                    )
            self._on.setdefault((element, use), claim)
            for holder in holders:
                self._within.setdefault((holder, use), claim)

    def has(self, element: Element, use: Use) -> bool:
        """Whether it, or an element around it, was taken for this."""
        uses = _GONE if use is Use.DELETE else (use,)
        return any((each, one) in self._on for each in (element, *element.iterancestors()) for one in uses)
