"""The filters that take one value. A null stays a null through all of them."""

import calendar
import inspect
from collections.abc import Callable
from datetime import date, datetime, timedelta
from decimal import ROUND_CEILING, ROUND_DOWN, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from functools import cache, partial
from typing import Any

from artifacts.documents.content.templates import amounts_in_words, date_formats, number_formats
from artifacts.documents.content.templates.filter_names import FORMATS
from artifacts.documents.content.templates.images import image
from artifacts.documents.content.templates.values import (
    MAX_TEXT,
    as_number,
    day,
    is_blank,
    is_true,
    number,
    require_room,
    rounded,
    shown,
    whole,
)
from artifacts.documents.errors import InputError

MAX_RANGE = 10_000
MAX_WIDTH = 1000

_WAYS = {"common": ROUND_HALF_UP, "ceil": ROUND_CEILING, "floor": ROUND_FLOOR}
_OF_FIGURES = FORMATS | {"round", "floor", "ceil", "int", "float", "abs", "add_days", "add_months", "image"}
# Other names for arguments.
_WORDS = {
    **dict.fromkeys(("places", "digits", "precision", "decimal_places", "ndigits"), "decimals"),
    **dict.fromkeys(("symbol", "code"), "currency"),
    **dict.fromkeys(("fmt", "pattern", "style"), "format"),
    "era": "calendar",
}


def _round(value: Any, decimals: Any = 0, method: str = "common") -> Decimal:
    if shown(method) not in _WAYS:
        raise InputError(f"round's method is one of {', '.join(_WAYS)}")
    return rounded(number(value), whole(decimals, number_formats.MAX_DECIMALS), _WAYS[method])


def _replace(value: Any, old: Any, new: Any, count: Any = -1) -> str:
    text, old, new = shown(value), shown(old), shown(new)
    require_room(len(text) + text.count(old) * len(new))
    return text.replace(old, new, whole(count, MAX_TEXT))


def _truncate(value: Any, length: Any = 255, killwords: Any = True, end: Any = "…") -> str:
    text, room = shown(value), whole(length, MAX_TEXT)
    return text if len(text) <= room else text[: max(room - len(shown(end)), 0)] + shown(end)


def _range(first: Any, end: Any = None, step: Any = 1) -> list[int]:
    start, stop = (whole(each, 10**9) for each in ((0, first) if end is None else (first, end)))
    if len(numbers := range(start, stop, whole(step, 10**9) or 1)) > MAX_RANGE:
        raise InputError(f"a range has at most {MAX_RANGE:,} numbers", "too_large")
    return list(numbers)


def _add_months(value: Any, months: Any) -> date:
    start = day(value)
    year, month = divmod(start.year * 12 + start.month - 1 + whole(months, 1200), 12)
    if not 0 < year < 10_000:
        raise OverflowError
    return start.replace(year, month + 1, min(start.day, calendar.monthrange(year, month + 1)[1]))


def _yesno(value: Any, yes: Any = "Yes", no: Any = None) -> str:
    words = [yes, no] if no is not None else [*shown(yes).split(","), "No"]
    return shown(words[not is_true(value)])


_FILTERS: dict[str, Callable[..., Any]] = {
    "money": number_formats.money,
    **{code: partial(number_formats.in_currency, code) for code in ("usd", "twd", "jpy", "eur")},
    "number": number_formats.grouped,
    "percent": number_formats.percent,
    "format": number_formats.formatted,
    "date": date_formats.dated,
    "roc": date_formats.roc,
    "wareki": date_formats.wareki,
    "大寫": amounts_in_words.traditional,
    "大写": amounts_in_words.simplified,
    "大字": amounts_in_words.japanese,
    "words": amounts_in_words.english,
    "image": image,
    "round": _round,
    "floor": lambda value, decimals=0: _round(value, decimals, "floor"),
    "ceil": lambda value, decimals=0: _round(value, decimals, "ceil"),
    "int": lambda value, default=None: rounded(number(value), 0, ROUND_DOWN),
    "float": lambda value, default=None: number(value),
    "abs": lambda value: number(value).copy_abs(),
    "string": lambda value: str(shown(value)),
    "upper": lambda value: shown(value).upper(),
    "lower": lambda value: shown(value).lower(),
    "title": lambda value: shown(value).title(),
    "capitalize": lambda value: shown(value).capitalize(),
    "trim": lambda value: shown(value).strip(),
    "replace": _replace,
    "truncate": _truncate,
    "center": lambda value, width=80: shown(value).center(whole(width, MAX_WIDTH)),
    "zfill": lambda value, width: shown(value).zfill(whole(width, MAX_WIDTH)),
    "split": lambda value, separator=None: [
        each.strip() for each in shown(value).split(shown(separator) or None)
    ],
    "startswith": lambda value, start: shown(value).startswith(shown(start)),
    "endswith": lambda value, end: shown(value).endswith(shown(end)),
    "yesno": _yesno,
    "checkbox": lambda value: "☑" if is_true(value) else "☐",
    "range": _range,
    "today": lambda: datetime.now().astimezone().date(),
    "add_days": lambda value, days: day(value) + timedelta(whole(days, 100_000)),
    "add_months": _add_months,
}
_signature = cache(inspect.signature)


def apply(name: str, values: list[Any], named: dict[str, Any], has_cents: bool) -> Any:
    if (
        values
        and name not in ("yesno", "checkbox")
        and (values[0] is None or (name in _OF_FIGURES and is_blank(values[0])))
    ):
        return None
    named = {_WORDS.get(word, word): value for word, value in named.items()}
    if name in ("money", "twd"):
        named["has_cents"] = has_cents
    return called(name, _FILTERS.get(name) or _without_a_value, values, named)


def _without_a_value() -> None:
    raise InputError("it has nothing to work on")


def called(name: str, function: Callable[..., Any], values: list[Any], named: dict[str, Any]) -> Any:
    try:
        _signature(function).bind(*values, **named)
    except TypeError as error:
        words = [word for word in list(_signature(function).parameters)[1:] if word != "has_cents"]
        raise InputError(f"{name} takes {', '.join(words) or 'no arguments'}") from error
    return function(*values, **named)


def brings_cents(name: str, values: list[Any], named: dict[str, Any]) -> bool:
    """Whether it is an amount with cents, for which nobody said how many decimals to show."""
    if name not in ("money", "twd") or not values or (amount := as_number(values[0])) is None:
        return False
    is_said = any(type(each) is int for each in (*values[1:], *named.values()))
    return not is_said and rounded(amount, 2) != rounded(amount, 0)
