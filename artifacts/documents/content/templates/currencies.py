"""The currency that an amount is written in, so that euros are neither added to yen nor shown as dollars."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from artifacts.documents.errors import InputError

SIGNS = {
    "TWD": "NT$",
    "NTD": "NT$",
    "USD": "$",
    "JPY": "¥",
    "CNY": "¥",
    "RMB": "¥",
    "EUR": "€",
    "GBP": "£",
    "HKD": "HK$",
    "KRW": "₩",
    "SGD": "S$",
    "AUD": "A$",
    "CAD": "CA$",
    "INR": "₹",
    "THB": "฿",
}
_DOLLARS = {"USD", "TWD", "HKD", "SGD", "AUD", "CAD", "NZD", "MXN", "BRL"}
# All that a sign can stand for.
_CODES = {sign: {code} for code, sign in SIGNS.items()} | {
    "$": _DOLLARS,
    "US$": {"USD"},
    "C$": {"CAD"},
    "NZ$": {"NZD"},
    "R$": {"BRL"},
    "NT$": {"TWD"},
    "NTD": {"TWD"},
    "RMB": {"CNY"},
    "¥": {"JPY", "CNY"},
    "円": {"JPY"},
    "원": {"KRW"},
    **dict.fromkeys("元圓", _DOLLARS | {"CNY"}),
}
_FIGURE = re.compile(r"[-+–−()\d.,'\s]")


class Amount(Decimal):
    """A sum of figures that were written with this `sign`."""

    sign: str


def common_sign(values: Iterable[object]) -> str:
    """The most telling of those that they have. Raises if no one currency fits all."""
    found, possible = "", set[str]()
    for sign in dict.fromkeys(map(_sign, values)):
        if not (codes := _CODES.get(sign) or set(re.findall("^[A-Z]{3}$", sign))):
            continue
        if found and possible.isdisjoint(codes):
            raise InputError(
                f"it mixes the currencies {found} and {sign}; convert the amounts, or drop a sign with `| float`"
            )
        if not found or codes < possible:
            found, possible = sign, codes
    return found


def in_currency_of(values: Iterable[object], total: Decimal) -> Decimal:
    if not (sign := common_sign(values)):
        return total
    amount = Amount(total)
    amount.sign = sign
    return amount


def _sign(value: object) -> str:
    if isinstance(value, str):
        return _FIGURE.sub("", unicodedata.normalize("NFKC", value)).upper()
    return value.sign if isinstance(value, Amount) else ""
