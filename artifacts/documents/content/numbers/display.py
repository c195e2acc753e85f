"""Applies a spreadsheet's number format, so that 0.125 reads as the 12.5% that its cell shows.

Separators are the file's own, a comma for thousands and a point for decimals, whatever the locale.
"""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from artifacts.documents.content.numbers.dates import DATE_TOKEN, date_text

# Where a format depends on the reader's locale, dates are ISO and no currency sign is made up.
BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    **dict.fromkeys((5, 6, 37, 38), "#,##0;(#,##0)"),
    **dict.fromkeys((7, 8, 39, 40), "#,##0.00;(#,##0.00)"),
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    **dict.fromkeys((20, 32, 34), "h:mm"),
    **dict.fromkeys((21, 33, 35), "h:mm:ss"),
    22: "yyyy-mm-dd h:mm",
    **dict.fromkeys((41, 42), '#,##0;(#,##0);"-"'),
    **dict.fromkeys((43, 44), '#,##0.00;(#,##0.00);"-"'),
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
    49: "@",
}
# Excel's own limit.
_MAX_CODE_LENGTH = 255
_TOKEN = re.compile(rf'(?i)"[^"]*"?|[\\_*].|\[[^\]]*\]|general|g/標準|g/通用格式|e[+-]|{DATE_TOKEN}|.', re.S)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d+\.?\d*)\]")
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_GENERAL = ("general", "g/標準", "g/通用格式", "@")
_DIGITS = ("0", "#", "?")
_PADDING = {"0": "0", "#": "", "?": ""}
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)


@dataclass(frozen=True)
class _Section:
    """Tokens that begin with a quotation mark are literal text; the others are lower-case codes."""

    tokens: tuple[str, ...]
    condition: tuple[str, float] | None
    locale: str
    is_date: bool


@lru_cache(maxsize=1024)
def formatter(code: str, date1904: bool = False) -> Callable[[str], str]:
    """A function from a stored number to what a cell of this format shows."""
    sections = _sections(code if 0 < len(code) <= _MAX_CODE_LENGTH else "General")

    def show(stored: str) -> str:
        try:
            value = float(stored)
        except ValueError:
            return stored
        if not math.isfinite(value):
            return stored
        section, signed = _choose(sections, value)
        if section.is_date:
            return (date_text(section.tokens, section.locale, value, date1904) or general(value)).strip()
        text = _number_text(section.tokens, abs(value)).strip()
        return "-" + text if signed and value < 0 and re.search("[1-9]", text) else text

    return show


def is_date(code: str) -> bool:
    return _sections(code)[0].is_date


def general(value: float) -> str:
    """About ten digits, as in a cell of ordinary width, but never fewer than the units and cents."""
    if value == int(value) and abs(value) < 1e15:
        return str(int(value))
    if not 1e-9 <= abs(value) < 1e15:
        return f"{value:.6G}"
    places = max(2, 10 - len(str(int(abs(value)))))
    return f"{value:.{places}f}".rstrip("0").rstrip(".")


def _sections(code: str) -> list[_Section]:
    groups: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            groups.append([])
        else:
            groups[-1].append(token)
    # The fourth section is for text, and so is an earlier last one that holds "@".
    if len(groups) > 1 and "@" in groups[-1]:
        groups.pop()
    return [_section(group) for group in groups[:3]]


def _section(raw: list[str]) -> _Section:
    tokens, condition, locale = [], None, ""
    for token in raw:
        lower = token.lower()
        if match := _CONDITION.fullmatch(token):
            condition = (match[1], float(match[2]))
        elif token.startswith("[$"):
            currency, _, locale = token[2:-1].partition("-")
            tokens.append('"' + currency)
        elif token[0] in '"\\':
            tokens.append('"' + (token[1:].removesuffix('"') if token[0] == '"' else token[1:]))
        elif lower in (*_GENERAL, *"0#?.,%/", "e+", "e-") or re.fullmatch(DATE_TOKEN, lower):
            tokens.append(lower)
        elif token[0] not in "[_*":
            tokens.append('"' + token)
    dated = any(re.fullmatch(DATE_TOKEN, token) for token in tokens) and "#" not in tokens
    return _Section(tuple(tokens), condition, locale.lower(), dated)


def _choose(sections: list[_Section], value: float) -> tuple[_Section, bool]:
    """The section for the value, and whether a minus sign has to be put before it."""
    if any(section.condition for section in sections):
        for section in sections:
            if section.condition is None:
                return section, True
            comparison, bound = section.condition
            if _COMPARE[comparison](value, bound):
                return section, not (comparison in ("<", "<=") and bound <= 0)
        return _sections("General")[0], True
    if value < 0 and len(sections) > 1:
        return sections[1], False
    return (sections[2] if value == 0 and len(sections) > 2 else sections[0]), True


def _literal(token: str) -> str:
    return token[1:] if token[0] == '"' else token


def _number_text(tokens: tuple[str, ...], value: float) -> str:
    if not any(token in _DIGITS for token in tokens):
        return "".join(general(value) if token in _GENERAL else _literal(token) for token in tokens)
    # Spreadsheets work to 15 digits, which is why 2.675 rounds up there.
    number = Decimal(f"{value:.15g}").scaleb(2 * tokens.count("%"))
    if "/" in tokens and tokens[tokens.index("/") - 1] in _DIGITS:
        return _fraction(tokens, number)
    for index, token in enumerate(tokens):
        if token in ("e+", "e-"):
            return _scientific(tokens[:index], token, tokens[index + 1 :], number)
    return _decimal(tokens, number)


def _halves(tokens: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    point = tokens.index(".") if "." in tokens else len(tokens)
    return tokens[:point], tokens[point:]


def _rounded(number: Decimal, tokens: tuple[str, ...]) -> Decimal:
    places = sum(token in _DIGITS for token in _halves(tokens)[1])
    return number.quantize(Decimal(1).scaleb(-places), context=_EXACT)


def _decimal(tokens: tuple[str, ...], number: Decimal) -> str:
    whole, fraction = _halves(tokens)
    shape = "".join("0" if token in _DIGITS else token if token in ",." else "x" for token in tokens)
    thousands = sum(map(len, re.findall(r"(?<=0),+(?![,0])", shape)))
    units, _, decimals = f"{_rounded(number.scaleb(-3 * thousands), tokens):f}".partition(".")
    text = _whole(whole, units.lstrip("0"), grouped=bool(re.search("0,+0", shape[: len(whole)])))
    digits = iter(decimals.rstrip("0"))
    for token in fraction:
        text += next(digits, _PADDING[token]) if token in _DIGITS else "" if token == "," else _literal(token)
    return text


def _whole(tokens: tuple[str, ...], digits: str, *, grouped: bool = False) -> str:
    """Fills the places from the right. The leftmost takes all the digits that are left."""
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        return "".join(map(_literal, tokens)) + digits
    text, count = "", 0
    for index, token in reversed(list(enumerate(tokens))):
        if token not in _DIGITS:
            text = ("" if token == "," else _literal(token)) + text
            continue
        taken, digits = (digits, "") if index == places[0] else (digits[-1:], digits[:-1])
        for digit in reversed(taken or _PADDING[token]):
            text = digit + ("," if grouped and count and count % 3 == 0 else "") + text
            count += 1
    return text


def _scientific(mantissa: tuple[str, ...], sign: str, power: tuple[str, ...], number: Decimal) -> str:
    step = max(1, sum(token in _DIGITS for token in _halves(mantissa)[0]))
    exponent = number.adjusted() // step * step if number else 0
    if _rounded(number.scaleb(-exponent), mantissa) >= 10**step:
        exponent += step
    shown_sign = "-" if exponent < 0 else sign[1].strip("-")
    return f"{_decimal(mantissa, number.scaleb(-exponent))}E{shown_sign}{_whole(power, str(abs(exponent)))}"


def _fraction(tokens: tuple[str, ...], number: Decimal) -> str:
    slash = start = tokens.index("/")
    while start and tokens[start - 1] in _DIGITS:
        start -= 1
    below = "".join(map(_literal, tokens[slash + 1 :]))
    pattern = re.split(r"[^\d#?]", below)[0]
    mixed = any(token in _DIGITS for token in tokens[:start])
    if pattern.isdecimal() and int(pattern):
        denominator = int(pattern)
        numerator = int((number * denominator).to_integral_value(ROUND_HALF_UP))
    else:
        nearest = Fraction(number).limit_denominator(10 ** max(1, len(pattern)) - 1)
        numerator, denominator = nearest.as_integer_ratio()
    units, numerator = divmod(numerator, denominator) if mixed else (0, numerator)
    shown = f"{numerator}/{denominator}" if numerator or not mixed else ""
    return (
        _whole(tokens[:start], str(units) if mixed and (units or not shown) else "")
        + shown
        + below[len(pattern) :]
    )
