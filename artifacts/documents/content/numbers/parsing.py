"""Reads a number or a date out of what a person typed in a cell, and knows what only looks like one."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import lru_cache

# Excel keeps fifteen digits and turns the rest into zeros.
MAX_DIGITS = 15
MAX_VALUE_LENGTH = 40
# A long table repeats its dates, prices and rates.
_REMEMBERED = 8192

NO_VALUE = ("", "-", "–", "—", "－", "N/A", "n/a")

_CURRENCY = r"(?:NT|US|HK|[ACS])?\$|[€£¥₩]|(?:TWD|NTD|USD|JPY|EUR|CNY|RMB|HKD|GBP)"
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+▲△])?(?P<before>(?:{_CURRENCY}) ?)?(?P<late_sign>-)?"
    r"(?P<digits>[0-9][0-9,.' ]*(?<=[0-9])|\.[0-9]+)(?P<exponent>[eE][-+][0-9]{1,2})?"
    # Accounting systems put the minus last. Only after decimals: "10-" is as often the start of a range.
    r"(?P<last_sign>(?<=[.,][0-9]{2})-)?"
    rf"(?P<after> ?(?:%|{_CURRENCY}|[元円]))?(?(open)\))"
)
_WITH_POINT = re.compile(r"([0-9]*|[1-9][0-9]{0,2}([,' ])[0-9]{3}(?:\2[0-9]{3})*)(?:\.([0-9]+))?")
_WITH_COMMA = re.compile(r"([0-9]+|[1-9][0-9]{0,2}([.' ])[0-9]{3}(?:\2[0-9]{3})*)(?:,([0-9]+))?")
_NETWORK_ADDRESS = re.compile(r"[12]?\d?\d(\.[12]\d\d){3}")
_CLOCK = r"(?:[ T](?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d))?)?"
_YEAR_FIRST = re.compile(
    r"(?P<year>\d{4})(?P<mark>[-/.年])(?P<a>\d\d?)(?:(?P=mark)|月)(?P<b>\d\d?)日?" + _CLOCK
)
_YEAR_LAST = re.compile(r"(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)(?P=mark)(?P<year>\d{4})" + _CLOCK)
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name: n for n, full in enumerate(_MONTHS.split(), 1) for name in (full, full[:3])} | {
    "sept": 9
}
_NAMED_MONTH = re.compile(
    r"(?:(?P<a>\d\d?)[- ])?(?P<month>[A-Za-z]{3,9})\.?(?(a)| (?P<b>\d\d?)),?[- ](?P<year>\d{4})" + _CLOCK
)
_TOTAL = re.compile(
    r"((grand |sub-?)?totals?|sum|[合總总総小][計计]|[總总総][和額额]|合計金額|計|합계)\s*([(（].*[)）])?[:：]?",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(
    r"(?<![a-z])(id|sku|isbn|ean|upc|zip|postcode|phone|tel|mobile|fax|code|version)$"
    r"|\b(account|order|invoice|card|serial|phone|part) (no\.?|number|#)$"
    r"|(編號|编号|番号|代[碼码號号]|[號号][碼码]|[帳账單单學学料卡序][號号]|統編|電話|电话|手[機机]|[區区][號号]|邮编"
    r"|コード|版本)$",
    re.IGNORECASE,
)


def is_total_label(text: str) -> bool:
    return bool(_TOTAL.fullmatch(text.strip()))


def is_year(text: str) -> bool:
    return len(text) == 4 and text.isdigit() and text[:2] in ("19", "20")


def names_an_identifier(header: str) -> bool:
    return bool(_IDENTIFIER.search(header.strip()))


def tidy(text: str) -> str:
    """Full-width digits, typographic minus signs and no-break spaces, as their plain selves."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
    return text.strip()


def is_identifier(text: str) -> bool:
    """Digits that a number could not hold as typed: a leading zero, or too many. `text` is tidy."""
    return text.isdigit() and len(text) > 1 and (text[0] == "0" or len(text) > MAX_DIGITS)


@dataclass(frozen=True, slots=True)
class Number:
    """A value and how it was dressed, so that a number format can dress it the same way."""

    value: float
    decimals: int = 0
    grouped: bool = False
    before: str = ""
    after: str = ""
    sign: str = ""
    scientific: bool = False


@lru_cache(_REMEMBERED)
def read_number(text: str, decimal_comma: bool = False) -> Number | None:
    """`text` is tidy."""
    if len(text) > MAX_VALUE_LENGTH:
        return None
    if text.isascii() and text.isdigit():
        return None if is_identifier(text) else Number(int(text))
    match = _NUMBER.fullmatch(text)
    parts = match and (_WITH_COMMA if decimal_comma else _WITH_POINT).fullmatch(match["digits"])
    if not match or not parts or _NETWORK_ADDRESS.fullmatch(text):
        return None
    group, fraction = parts[2], parts[3] or ""
    whole = parts[1].replace(group, "") if group else parts[1]
    signs = [sign for sign in (match["open"], match["sign"], match["late_sign"], match["last_sign"]) if sign]
    is_phone = signs == ["+"] and len(whole) > 7 and group != "," and not fraction
    if len(signs) > 1 or is_phone or is_identifier(whole):
        return None
    # ▲ is a minus sign in Japanese accounts and "up" elsewhere.
    if signs in (["▲"], ["△"]):
        return None
    after = match["after"] or ""
    value = float(f"{whole or 0}.{fraction or 0}{match['exponent'] or ''}")
    if after.endswith("%"):
        value = float(f"{value / 100:.15g}")
    sign = signs[0] if signs else ""
    return Number(
        -value if sign in ("-", "(") else value,
        len(fraction),
        bool(group),
        match["before"] or "",
        after,
        sign,
        bool(match["exponent"]),
    )


def looks_numeric(text: str) -> bool:
    """Whether a reader would expect it to line up on the right."""
    text = tidy(text).lstrip("▲△▼±約约")
    text = re.sub(r" ?([萬万億亿千]?[元円]?|[kKMB]|pts?|pp|[人件天日個个倍家社名])$", "", text, count=1)
    return bool(read_number(text) or read_number(text, decimal_comma=True))


@dataclass(frozen=True, slots=True)
class Moment:
    value: date | datetime
    format: str


@lru_cache(_REMEMBERED)
def read_date(text: str, day_first: bool | None = None) -> Moment | None:
    """`text` is tidy. A date that ends in its year is read only when the order of the rest is given."""
    if match := _YEAR_FIRST.fullmatch(text):
        month, day = match["a"], match["b"]
        shown = {"年": 'yyyy"年"m"月"d"日"', "/": r"yyyy\/mm\/dd"}.get(match["mark"], "yyyy-mm-dd")
    elif day_first is not None and (match := _YEAR_LAST.fullmatch(text)):
        month, day = (match["b"], match["a"]) if day_first else (match["a"], match["b"])
        shown = "yyyy-mm-dd"
    elif (match := _NAMED_MONTH.fullmatch(text)) and match["month"].lower() in _MONTH_NUMBERS:
        month, day = str(_MONTH_NUMBERS[match["month"].lower()]), match["a"] or match["b"]
        name = "mmm" if len(match["month"]) == 3 else "mmmm"
        shown = f"d {name} yyyy" if match["a"] else f"{name} d, yyyy"
    else:
        return None
    try:
        value = date(int(match["year"]), int(month), int(day))
        if match["hour"]:
            clock = time(int(match["hour"]), int(match["minute"]), int(match["second"] or 0))
            value = datetime.combine(value, clock)
            shown += " hh:mm:ss" if match["second"] else " hh:mm"
    except ValueError:
        return None
    # Excel has no dates before 1900, and counts a 29 February in that year.
    return Moment(value, shown) if value.year > 1900 else None
