"""Amounts, numbers and shares as texts, rounded half up."""

import re
from decimal import Decimal, localcontext
from typing import Any

from artifacts.documents.content.templates.currencies import SIGNS, common_sign
from artifacts.documents.content.templates.values import (
    EXACT,
    Formatted,
    as_number,
    number,
    require_room,
    rounded,
    shown,
    whole,
)
from artifacts.documents.errors import InputError

MAX_DECIMALS = 20

_WITHOUT_CENTS = ("JPY", "KRW", "VND", "円", "₩")
# Their amounts are whole as a rule, but a unit price may not be.
_SELDOM_CENTS = ("", "TWD", "NTD", "NT$", "元", "¥", "￥")
_FIELD = re.compile(
    r"%%|%(?P<flags>[-+0, ]*)(?P<size>\d*(?:\.\d+)?)(?P<kind>[sdif])|\{(?P<index>\d?)(?::(?P<spec>[^{}]*))?\}"
)
_SPEC = re.compile(r"(.?[<>^])?[-+ ]?0?\d{0,3}[,_]?(\.\d{1,2})?[sdf%]?")
_PICTURE = re.compile(r"(?P<before>[^#0]*?)(?P<whole>[#0,]*[#0])?(?:\.(?P<decimals>[#0]+))?(?P<after>[^#0]*)")


def money(value: Any, currency: Any = "", decimals: Any = None, *, has_cents: bool = False) -> Formatted:
    if type(currency) is int:
        currency, decimals = decimals or "", currency
    amount, currency = number(value), shown(currency)
    code = currency.strip().upper()
    common_sign([value, code])
    if decimals is None and code in _SELDOM_CENTS:
        decimals = 2 if has_cents or rounded(amount, 2) != rounded(amount, 0) else 0
    elif decimals is None:
        decimals = 0 if code in _WITHOUT_CENTS else 2
    amount = rounded(amount, whole(decimals, MAX_DECIMALS))
    minus, digits = "-" * (amount < 0), f"{amount.copy_abs():,f}"
    if code in ("元", "円", "圓", "원"):
        return Formatted.of(f"{minus}{digits}{currency}", amount, tail=currency)
    sign = SIGNS.get(code) or (f"{code}\xa0" if re.fullmatch("[A-Z]{3}", code) else currency)
    return Formatted.of(f"{minus}{sign}{digits}", amount, lead=sign)


def in_currency(code: str, value: Any, decimals: Any = None, *, has_cents: bool = False) -> Formatted:
    return money(value, code, decimals, has_cents=has_cents)


def grouped(value: Any, decimals: Any = None, format: Any = None) -> Formatted:
    """With the decimals that it has, unless it is told."""
    if isinstance(code := format or decimals, str) and not re.fullmatch("[1-9]", code):
        return by_picture(number(value), code)
    figure = (
        Decimal(shown(number(value)))
        if decimals is None
        else rounded(number(value), whole(decimals, MAX_DECIMALS))
    )
    return Formatted.of(f"{figure:,f}", figure)


def percent(value: Any, decimals: Any = None) -> Formatted:
    """0.05 is 5%."""
    share = rounded(
        EXACT.multiply(number(value), 100), whole(2 if decimals is None else decimals, MAX_DECIMALS)
    )
    return Formatted.of(
        f"{share.normalize(EXACT) if decimals is None else share:,f}%", share.scaleb(-2, EXACT)
    )


def by_picture(figure: Decimal, code: str, *, scales: bool = True) -> Formatted:
    """By a code such as `$#,##0.00;(#,##0.00)`. A % sign `scales` it by 100 in Excel, and not in Word."""
    sections = code.split(";")
    index = 1 if figure < 0 and sections[1:] else 2 if not figure and sections[2:] else 0
    literals: list[str] = []

    def put_aside(match: re.Match[str]) -> str:
        literals.append(match[0][1:-1])
        return "\0"

    section = re.sub("'[^']*'|\"[^\"]*\"", put_aside, sections[index])
    if (
        len(code) > 200
        or not (match := _PICTURE.fullmatch(section))
        or not (index or re.search("[#0]", section))
    ):
        raise InputError(f'"{code[:40]}" is not a number format such as #,##0.00')
    places, decimals = match["whole"] or "", (match["decimals"] or "")[:MAX_DECIMALS]
    scale = 2 if scales and "%" in section else 0
    figure = rounded(figure.scaleb(scale, EXACT), len(decimals))
    units, _, fraction = f"{figure.copy_abs():f}".partition(".")
    units = units.zfill(places.count("0"))
    units = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", units) if "," in places else units
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    digits = f"{units}.{fraction}".rstrip(".") if places or decimals else ""
    text = "-" * (figure < 0 and not index) + match["before"] + digits + match["after"]
    return Formatted.of(re.sub("\0", lambda _: literals.pop(0), text), figure.scaleb(-scale, EXACT))


def formatted(pattern: Any, *values: Any) -> str | None:
    """`"%.2f" | format(x)`, `"{:,.2f}".format(x)`, and `x | format(",.2f")`."""
    if len(values) == 1 and isinstance(values[0], str) and not _FIELD.search(shown(pattern)):
        pattern, values = values[0], (pattern,)
        if "#" in pattern or re.fullmatch(r"0+(\.0+)?%?", pattern):
            return by_picture(number(values[0]), pattern)
        pattern = pattern if _FIELD.search(pattern) else f"{{:{pattern}}}"
    if any(value is None for value in values):
        return None
    waiting, length = list(values), 0

    def field(match: re.Match[str]) -> str:
        nonlocal length
        if match[0] == "%%":
            return "%"
        spec = match["spec"] or ""
        if match["kind"]:
            width, point, places = match["size"].partition(".")
            flags = "".join(flag.replace("-", "<") for flag in "-+0" if flag in match["flags"])
            spec = (
                flags
                + width
                + "," * ("," in match["flags"])
                + point
                + places
                + match["kind"].replace("i", "d")
            )
        if not _SPEC.fullmatch(spec) or not waiting or int(match["index"] or 0) >= len(values):
            raise InputError(f'"{match[0][:40]}" has no value, or is not a format such as {{:,.2f}} or %05d')
        text = _by_spec(values[int(match["index"])] if match["index"] else waiting.pop(0), spec)
        require_room(length := length + len(text))
        return text

    return _FIELD.sub(field, shown(pattern))


def _by_spec(value: Any, spec: str) -> str:
    is_text = not spec or spec.endswith("s") or (not re.search("[,_.df%]", spec) and as_number(value) is None)
    try:
        with localcontext(EXACT):
            if is_text:
                return format(shown(value), spec)
            return format(int(rounded(number(value), 0)) if spec.endswith("d") else number(value), spec)
    except ValueError as error:
        raise InputError(f'"{spec}" is not a format such as ,.2f') from error
