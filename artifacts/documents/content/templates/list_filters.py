"""The filters that take a whole list, and the tests by which items are chosen."""

from collections.abc import Callable
from decimal import Decimal
from functools import reduce
from itertools import groupby
from typing import Any

from artifacts.documents.content.templates import filters
from artifacts.documents.content.templates.currencies import common_sign, in_currency_of
from artifacts.documents.content.templates.filter_names import filter_name
from artifacts.documents.content.templates.operators import calculate, compare, joined, rank
from artifacts.documents.content.templates.scope import Missing, Scope, Wanted
from artifacts.documents.content.templates.values import (
    EXACT,
    as_number,
    described,
    is_blank,
    is_true,
    number,
    shown,
    whole,
)
from artifacts.documents.errors import InputError

_COMPARISONS = {
    **dict.fromkeys(("eq", "equalto", "==", "sameas"), "eq"),
    **dict.fromkeys(("ne", "!="), "ne"),
    **dict.fromkeys(("gt", "greaterthan", ">"), "gt"),
    **dict.fromkeys(("lt", "lessthan", "<"), "lt"),
    **dict.fromkeys(("ge", ">="), "gteq"),
    **dict.fromkeys(("le", "<="), "lteq"),
    "in": "in",
}
_TESTS: dict[str, Callable[[Any], bool]] = {
    "defined": lambda value: value is not None,
    **dict.fromkeys(("undefined", "none", "null"), lambda value: value is None),
    "empty": lambda value: is_blank(value) or value == [],
    "true": is_true,
    "false": lambda value: not is_true(value),
    "odd": lambda value: calculate("%", value, 2) == 1,
    "even": lambda value: calculate("%", value, 2) == 0,
    "number": lambda value: as_number(value) is not None,
    "string": lambda value: isinstance(value, str),
}


def passes(test: str, value: Any, *others: Any) -> bool:
    if test in _COMPARISONS and len(others) == 1:
        return compare(_COMPARISONS[test], value, others[0])
    if test == "divisibleby" and len(others) == 1:
        return bool(calculate("%", value, others[0]) == 0)
    if test not in _TESTS or others:
        raise InputError(
            f'there is no such test as "{test}"; there are {", ".join(_TESTS)}, eq(x), gt(x) and in(x)'
        )
    return _TESTS[test](value)


def apply(name: str, value: Any, others: list[Any], named: dict[str, Any], scope: Scope) -> tuple[Any, bool]:
    """The result, and whether blanks were left out of it."""
    if name in ("items", "keys", "values") and isinstance(value, dict):
        return [
            {"items": [key, item], "keys": key, "values": item}[name] for key, item in value.items()
        ], False
    if name == "length" and isinstance(value, str | dict):
        return len(value), False
    if name in ("first", "last") and isinstance(value, str):
        return value[:1] if name == "first" else value[-1:], False
    if name in ("min", "max") and not isinstance(value, list):
        value, others = [value, *others], []
    if name == "list" and isinstance(value, list):
        return value[:], False
    if (value is not None and not isinstance(value, list)) or not hasattr(_List, name):
        raise InputError(f"{name} cannot take {described(value)}")
    items = _List(value or [], scope)
    return filters.called(name, getattr(_List, name), [items, *others], named), items.has_blanks


class _List:
    """Its public methods are filters."""

    def __init__(self, items: list[Any], scope: Scope) -> None:
        self._items, self._scope = items, Scope(scope.data, {}, {})
        self.has_blanks = False

    def _field(self, item: Any, attribute: Any) -> Any:
        if attribute is None:
            return item
        try:
            return self._scope.below(item, tuple(shown(attribute).split(".")), 0, of_item=True)
        except (Missing, Wanted):
            raise InputError(
                f'its items have no field "{attribute}": the first is {described(item)}'
            ) from None

    def _given(self, attribute: Any) -> list[Any]:
        values = [self._field(item, attribute) for item in self._items]
        self.has_blanks = any(map(is_blank, values))
        return [value for value in values if not is_blank(value)]

    def sum(self, attribute: Any = None, start: Any = 0) -> Decimal:
        values = self._given(attribute)
        return in_currency_of(values, reduce(EXACT.add, map(number, values), number(start)))

    def average(self, attribute: Any = None) -> Any:
        values = self._given(attribute)
        return in_currency_of(values, calculate("/", self.sum(attribute), len(values))) if values else None

    def _extreme(self, choose: Callable[..., Any], attribute: Any) -> Any:
        items = [item for item in self._items if not is_blank(self._field(item, attribute))]
        if len(kinds := {rank(self._field(item, attribute))[0] for item in items}) > 1:
            raise InputError("its items are not all numbers, all dates or all texts")
        common_sign(self._field(item, attribute) for item in items if kinds == {0})
        return choose(items, key=lambda item: rank(self._field(item, attribute)), default=None)

    def min(self, attribute: Any = None) -> Any:
        return self._extreme(min, attribute)

    def max(self, attribute: Any = None) -> Any:
        return self._extreme(max, attribute)

    def length(self) -> int:
        return len(self._items)

    def join(self, d: Any = ", ", attribute: Any = None) -> str:
        return joined(self._given(attribute), shown(d))

    def first(self) -> Any:
        return self._items[0] if self._items else None

    def last(self) -> Any:
        return self._items[-1] if self._items else None

    def reverse(self) -> Any:
        return self._items[::-1]

    def map(self, filter: Any = None, *others: Any, attribute: Any = None, default: Any = None) -> Any:
        if filter is None:
            return [
                default if (each := self._field(item, attribute)) is None else each for item in self._items
            ]
        results = []
        for item in self._items:
            results.append(filters.apply(filter_name(shown(filter)), [item, *others], {}, False))
            self._scope.data.spend(len(results[-1]) if isinstance(results[-1], str | list) else 1)
        return results

    def _chosen(self, attribute: Any, test: tuple[Any, ...], wanted: bool) -> Any:
        name, *others = test or ("true",)
        self._scope.data.spend(len(self._items) * sum(len(each) for each in others if isinstance(each, list)))
        return [
            item
            for item in self._items
            if passes(shown(name), self._field(item, attribute), *others) == wanted
        ]

    def select(self, *test: Any) -> Any:
        return self._chosen(None, test, True)

    def reject(self, *test: Any) -> Any:
        return self._chosen(None, test, False)

    def selectattr(self, attribute: Any, *test: Any) -> Any:
        return self._chosen(attribute, test, True)

    def rejectattr(self, attribute: Any, *test: Any) -> Any:
        return self._chosen(attribute, test, False)

    def sort(self, reverse: Any = False, attribute: Any = None) -> Any:
        if isinstance(reverse, str):
            reverse, attribute = False, reverse
        return sorted(
            self._items, key=lambda item: rank(self._field(item, attribute)), reverse=is_true(reverse)
        )

    def unique(self, attribute: Any = None) -> Any:
        firsts: dict[str, Any] = {}
        for item in self._items:
            firsts.setdefault(shown(self._field(item, attribute)), item)
        return [*firsts.values()]

    def groupby(self, attribute: Any) -> Any:
        def name(item: Any) -> str:
            return shown(self._field(item, attribute))

        ordered = sorted(self._items, key=lambda item: (rank(name(item)), name(item)))
        return [{"grouper": grouper, "list": [*items]} for grouper, items in groupby(ordered, name)]

    def batch(self, linecount: Any) -> Any:
        size = max(whole(linecount, filters.MAX_RANGE), 1)
        return [self._items[start : start + size] for start in range(0, len(self._items), size)]
