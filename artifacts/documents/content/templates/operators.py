"""Arithmetic and comparisons. A figure counts as its number even if it came as a text, and a text is never one."""

import operator
import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import ROUND_FLOOR, Decimal
from typing import Any

from artifacts.documents.content.templates.currencies import common_sign, in_currency_of
from artifacts.documents.content.templates.values import (
    EXACT,
    Unclear,
    as_date,
    as_number,
    described,
    is_blank,
    is_true,
    number,
    require_room,
    rounded,
    shown,
    whole,
)
from artifacts.documents.errors import InputError

_MAX_DAYS = 100_000
_ARITHMETIC: dict[str, Callable[[Decimal, Decimal], Decimal]] = {
    "+": EXACT.add,
    "-": EXACT.subtract,
    "*": EXACT.multiply,
    "/": EXACT.divide,
    "//": lambda left, right: rounded(EXACT.divide(left, right), 0, ROUND_FLOOR),
    "%": lambda left, right: EXACT.subtract(left, EXACT.multiply(right, _ARITHMETIC["//"](left, right))),
    "**": lambda left, right: (
        EXACT.power(left, right) if right >= 0 else EXACT.divide(1, EXACT.power(left, -right))
    ),
}
_ORDERS = {"lt": operator.lt, "lteq": operator.le, "gt": operator.gt, "gteq": operator.ge}


def calculate(sign: str, left: Any, right: Any, *, has_literal_text: bool = False) -> Any:
    """With a blank there is no result."""
    if sign == "+" and has_literal_text:
        return joined([left, right])
    if is_blank(left) or is_blank(right):
        return None
    one, other = as_number(left), as_number(right)
    if one is None and sign in "+-" and (start := as_date(left)):
        if sign == "-" and other is None and (end := as_date(right)):
            return start.toordinal() - end.toordinal()
        return start + timedelta(whole(right, _MAX_DAYS) * (1 if sign == "+" else -1))
    if sign == "+" and type(left) is type(right) is str:
        if one is None and other is None:
            return joined([left, right])
        if any(re.match("0[0-9]", each) for each in (left, right)):
            raise InputError(
                f'"{left[:30]}" + "{right[:30]}" may be a sum or a code; ~ joins texts, and `| int` makes a number'
            )
    result = _ARITHMETIC[sign](number(left), number(right))
    if sign == "*" and (places := -int(result.as_tuple().exponent)) > 2:
        # 40000 at 0.0517 is 2068, and not 2068.0000. Cents stay.
        has_cents = any(each is not None and each.as_tuple().exponent == -2 for each in (one, other))
        needed = -int(result.normalize(EXACT).as_tuple().exponent)
        return rounded(result, max(needed, 2 * has_cents)) if needed < places else result
    return in_currency_of([left, right], result) if sign in "+-" else result


def joined(values: list[Any], between: str = "") -> str:
    texts = list(map(shown, values))
    require_room(sum(map(len, texts)) + len(between) * len(texts))
    return between.join(texts)


def compare(sign: str, left: Any, right: Any) -> bool:
    if sign in ("eq", "ne"):
        return is_equal(left, right) == (sign == "eq")
    if sign in ("in", "notin"):
        is_in = (
            any(is_equal(left, each) for each in right)
            if isinstance(right, list | dict)
            else (not is_blank(left) and shown(left) in shown(right))
        )
        return is_in == (sign == "in")
    if is_blank(left) or is_blank(right):
        return False
    one, other = rank(left), rank(right)
    if one[0] != other[0]:
        raise InputError(f"{described(left)} cannot be compared with {described(right)}")
    if one[0] == 0:
        common_sign([left, right])
    return bool(_ORDERS[sign](one, other))


def is_equal(left: Any, right: Any) -> bool:
    if is_blank(left) or is_blank(right):
        return is_blank(left) and is_blank(right)
    if isinstance(left, bool) or isinstance(right, bool):
        return is_true(left) == is_true(right)
    if isinstance(left, list | dict) or isinstance(right, list | dict):
        # Looking into them could take any time.
        return left is right or (left == [] and right == [])
    if {type(left), type(right)} <= {str, Unclear}:
        return bool(left == right)
    return rank(left) == rank(right)


def rank(value: Any) -> tuple[int, Any]:
    """For sorting: numbers, dates, texts, and blanks last."""
    if is_blank(value):
        return 3, ""
    if (figure := as_number(value)) is not None:
        return 0, figure
    if isinstance(moment := as_date(value), date):
        return 1, moment.replace(tzinfo=None) if isinstance(moment, datetime) else datetime.combine(
            moment, time()
        )
    return 2, shown(value)
