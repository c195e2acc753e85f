"""Works out an expression. It sees only the data's own keys and items, never an attribute of Python's."""

from collections.abc import Iterator
from decimal import Decimal, DecimalException, Overflow
from itertools import pairwise
from typing import Any

from artifacts.documents.content.templates.filter_names import LIST_FILTERS
from artifacts.documents.content.templates.operators import calculate, compare, joined
from artifacts.documents.content.templates.scope import Missing, Scope, Wanted
from artifacts.documents.content.templates.spelled_amounts import IN_WORDS, SpelledAmounts
from artifacts.documents.content.templates.syntax import Node, is_total, uses
from artifacts.documents.content.templates.values import (
    EXACT,
    MAX_DIGITS,
    MAX_TEXT,
    as_number,
    is_blank,
    is_true,
    shown,
    whole,
)
from artifacts.documents.errors import InputError


class Evaluator:
    """`blanks` are the names that were null where a figure was needed, and `absent` the fields that no item has.

    `blank_terms` left a calculation without a result. Once an amount `has_cents`, all that are formatted
    afterwards show theirs.
    """

    def __init__(self) -> None:
        self.blanks: dict[str, None] = {}
        self.blank_terms: dict[str, None] = {}
        self.absent: dict[str, None] = {}
        self.has_cents = False
        self.amounts = SpelledAmounts()
        # What the latest filter was given.
        self._filtered_last: object = None
        self._totals: dict[tuple[int, ...], tuple[Any, object]] = {}

    def result(self, node: Node, scope: Scope) -> Any:
        """Raises `Missing`, `Wanted`, or an `InputError` whose words can follow the tag."""
        try:
            return self._value(node, scope)
        except Overflow as error:
            raise InputError(f"a number has more than {MAX_DIGITS} digits", "too_large") from error
        except (DecimalException, OverflowError) as error:
            is_zero = "Division" in str(error)
            raise InputError("it divides by zero" if is_zero else "it has no result") from error

    def holds(self, node: Node, scope: Scope) -> bool:
        try:
            return is_true(self.result(node, scope))
        except Missing as missing:
            if not missing.of_item:
                raise
            self.absent[missing.name] = None
            return False

    def _value(self, node: Node, scope: Scope) -> Any:
        scope.data.spend()
        operands = node.operands
        match node.kind:
            case "path":
                return scope.get(node.value)
            case "const":
                return node.value
            case "filter":
                return self._filtered(node, scope)
            case "test":
                return self._tested(node, scope)
            case "not":
                return not self.holds(operands[0], scope)
            case "and":
                return self.holds(operands[0], scope) and self._value(operands[1], scope)
            case "or":
                return self._value(operands[0 if self.holds(operands[0], scope) else 1], scope)
            case "if":
                chosen = operands[1:2] if self.holds(operands[0], scope) else operands[2:]
                return self._value(chosen[0], scope) if chosen else ""
        values = [self._value(each, scope) for each in operands]
        scope.data.spend(sum(map(_weight, values)))
        match node.kind:
            case "list":
                if any(
                    isinstance(each, list) and any(isinstance(item, list) for item in each) for each in values
                ):
                    raise InputError("its lists nest too deeply")
                return values
            case "compare":
                return all(
                    compare(sign, *pair) for sign, pair in zip(node.value, pairwise(values), strict=True)
                )
            case "get":
                return scope.below(values[0], (shown(values[1]),), 0, of_item=True)
            case "slice":
                start, end = (None if each is None else whole(each, MAX_TEXT) for each in values[1:])
                return (values[0] if isinstance(values[0], list) else shown(values[0]))[start:end]
        _require_items(values)
        if node.kind == "~":
            self._note_nulls(node, values)
            return joined(values)
        return calculate("-", 0, values[0]) if node.kind == "neg" else self._calculated(node, *values)

    def _note_nulls(self, node: Node, values: list[Any]) -> None:
        self.blanks.update(
            (_name(each), None) for each, value in zip(node.operands, values, strict=True) if value is None
        )

    def _calculated(self, node: Node, left: Any, right: Any) -> Any:
        literals = [each.value for each in node.operands if each.kind == "const"]
        has_text = any(isinstance(each, str) and as_number(each) is None for each in literals)
        if node.kind == "%" and has_text:
            from artifacts.documents.content.templates.number_formats import formatted

            return formatted(left, right)
        has_text = has_text or (node.kind == "+" and node.operands[0].kind == "+" and type(left) is str)
        if has_text:
            self._note_nulls(node, [left, right])
        else:
            self.blank_terms.update(
                (_name(each), None)
                for each, value in zip(node.operands, (left, right), strict=True)
                if each.kind == "path" and is_blank(value)
            )
        result = calculate(node.kind, left, right, has_literal_text=has_text)
        if (
            node.kind == "*"
            and isinstance(result, Decimal)
            and any(isinstance(each, Decimal) for each in literals)
        ):
            # 5% of 1500 is 75, and not 75.00.
            return result.normalize(EXACT)
        return result

    def _filtered(self, node: Node, scope: Scope) -> Any:
        from artifacts.documents.content.templates import filters

        name, operands = node.value, node.operands
        if name == "default" and operands:
            value = self._given(operands[0], scope)
            others = [self._value(each, scope) for each in node.children[1:]] or [""]
            return (
                others[0] if is_blank(value) or value == [] or (others[1:] and not is_true(value)) else value
            )
        named = {word: self._value(each, scope) for word, each in node.named}
        others = [self._value(each, scope) for each in operands[1:]]
        if name in LIST_FILTERS and operands:
            return self._of_list(node, scope, others, named)
        values = [*(self._value(each, scope) for each in operands[:1]), *others]
        _require_items(values[:1])
        self._filtered_last = values[0] if values else None
        if name in IN_WORDS and values:
            values[0] = self.amounts.to_spell(values[0])
        result = filters.apply(name, values, named, self.has_cents)
        self.has_cents = self.has_cents or filters.brings_cents(name, values, named)
        scope.data.spend(_weight(result) + sum(map(_weight, values)))
        return result

    def _of_list(self, node: Node, scope: Scope, others: list[Any], named: dict[str, Any]) -> Any:
        """A total that stands in each of many rows is worked out once."""
        from artifacts.documents.content.templates import list_filters

        paths = [use.path for use in uses(node.operands[0])]
        # The length of an item's text, or its initial, is that item's own.
        is_of_text = (
            node.value in ("length", "first", "last")
            and node.operands[0].kind == "path"
            and (len(paths[0]) > 1 and not isinstance(self._source(paths[0], scope), list))
        )
        scope = scope.over_all(paths) if is_total(node) and not is_of_text else scope
        inputs = [*(self._source(path, scope) for path in paths), *others, *named.values()]
        if (known := (id(node), *map(id, inputs))) not in self._totals:
            try:
                items = self._value(node.operands[0], scope)
            except Wanted:
                if not is_total(node):
                    raise
                items = self.gathered(node.operands[0], scope)
            scope.data.spend(_weight(items))
            result, has_blanks = list_filters.apply(node.value, items, others, named, scope)
            scope.data.spend(_weight(result))
            if has_blanks and node.operands[0].kind == "list":
                self._note_nulls(node.operands[0], [None if is_blank(each) else each for each in items])
            elif has_blanks:
                self.blanks[_name(node.operands[0])] = None
            self._totals[known] = result, (node, inputs)
        return self._totals[known][0]

    @staticmethod
    def _source(path: tuple[str, ...], scope: Scope) -> object:
        try:
            return scope.get(path)
        except Wanted as wanted:
            return wanted.items
        except Missing:
            return None

    def gathered(self, node: Node, scope: Scope) -> list[Any]:
        """What it comes to for every item of the lists that it names."""
        return list(self._each(node, scope))

    def _each(self, node: Node, scope: Scope) -> Iterator[Any]:
        try:
            value = self.result(node, scope)
        except Wanted as wanted:
            if id(wanted.items) in scope.items or not _is_named(wanted.items, node, scope):
                raise InputError("it needs one item where it has a whole list") from None
            for inner in scope.each(wanted.items):
                yield from self._each(node, inner)
        else:
            scope.data.spend(_weight(value))
            yield from value if isinstance(value, list) else [value]

    def _given(self, node: Node, scope: Scope) -> Any:
        try:
            return self._value(node, scope)
        except Missing:
            return None

    def _tested(self, node: Node, scope: Scope) -> bool:
        from artifacts.documents.content.templates.list_filters import passes

        is_asked = node.value in ("defined", "undefined")
        value = (self._given if is_asked else self._value)(node.operands[0], scope)
        return passes(node.value, value, *(self._value(each, scope) for each in node.operands[1:]))


def _is_named(items: list[Any], node: Node, scope: Scope) -> bool:
    return any(each is items for use in uses(node) for each in scope.lists(use.path)[0])


def _require_items(values: list[Any]) -> None:
    for value in values:
        if isinstance(value, list):
            raise Wanted(value)


def _weight(value: object) -> int:
    """In steps, beyond the one that anything takes."""
    return len(value) if isinstance(value, list) else len(value) // 50 if isinstance(value, str) else 0


def _name(node: Node) -> str:
    return next((".".join(use.path) for use in uses(node)), "a list")
