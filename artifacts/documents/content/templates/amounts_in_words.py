"""Amounts as cheques and contracts spell them, so that no digit can be added."""

from typing import Any

from artifacts.documents.content.numerals import numeral
from artifacts.documents.content.templates.values import Formatted, is_true, number, rounded, shown
from artifacts.documents.errors import InputError

_LIMIT = 10**16


def _amount(value: Any) -> tuple[bool, int, int]:
    """Whether it is negative, its units and its cents."""
    if abs(amount := rounded(number(value), 2)) >= _LIMIT:
        raise InputError("an amount in words has at most 16 digits")
    return (amount < 0, *divmod(int(abs(amount) * 100), 100))


def _counted(units: int, digits: str, places: str, myriads: str, zero: str) -> str:
    """One `zero` stands for each stretch of zeros between digits, but for those just before 萬 or 億."""
    text, has_gap = "", False
    figures = str(units)
    for index, figure in enumerate(map(int, figures)):
        myriad, place = divmod(len(figures) - index - 1, 4)
        if figure:
            text += zero * has_gap + digits[figure] + ("", *places)[place]
        has_gap = not figure
        if myriad and not place and units // 10_000**myriad % 10_000:
            text, has_gap = text + myriads[myriad - 1], False
    return text or digits[0]


def _chinese(value: Any, unit: Any, digits: str, myriads: str, minus: str) -> Formatted:
    is_negative, units, cents = _amount(value)
    unit = ("元" if is_true(unit) else "") if isinstance(unit, bool) else shown(unit)
    text = _counted(units, digits, "拾佰仟", myriads, "零")
    if not cents:
        tail = f"{unit}整" if unit else ""
        return Formatted.of(minus * is_negative + text + tail, number(value), tail=tail)
    tenths, hundredths = divmod(cents, 10)
    text = f"{text}{unit or '元'}" if units else ""
    text += f"{digits[tenths]}角" if tenths else "零" * bool(units)
    text += f"{digits[hundredths]}分" if hundredths else ""
    return Formatted.of(minus * is_negative + text, number(value))


def traditional(value: Any, unit: Any = "元") -> Formatted:
    return _chinese(value, unit, "零壹貳參肆伍陸柒捌玖", "萬億兆", "負")


def simplified(value: Any, unit: Any = "元") -> Formatted:
    if abs(number(value)) >= 10**12:
        raise InputError("an amount in 大写 has at most 12 digits")
    return _chinese(value, unit, "零壹贰叁肆伍陆柒捌玖", "万亿", "负")


def japanese(value: Any, unit: Any = "円") -> Formatted:
    is_negative, units, cents = _amount(value)
    text = (
        "マイナス" * is_negative
        + _counted(units, "零壱弐参四五六七八九", "拾百千", "萬億兆", "")
        + shown(unit)
    )
    if cents:
        return Formatted.of(f"{text}{_counted(cents, '零壱弐参四五六七八九', '拾', '', '')}銭", number(value))
    return Formatted.of(text, number(value), tail=shown(unit))


def english(value: Any) -> Formatted:
    is_negative, units, cents = _amount(value)
    words = []
    for power, name in reversed(
        list(enumerate(("", "thousand", "million", "billion", "trillion", "quadrillion")))
    ):
        if count := units // 1000**power % 1000:
            words += [numeral(count, "cardinalText"), name]
    text = "minus " * is_negative + (" ".join(words).strip() or "zero") + f" and {cents:02}/100" * bool(cents)
    return Formatted.of(text.capitalize(), number(value))
