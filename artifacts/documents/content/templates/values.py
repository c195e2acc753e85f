"""What a value means as a number, a date, a truth or a text. A CSV gives all of them as texts."""

import re
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Context, Decimal, DivisionByZero, InvalidOperation, Overflow
from typing import Any

from artifacts.documents.content.figures import Figure
from artifacts.documents.content.written_numbers import WrittenNumber
from artifacts.documents.errors import InputError

MAX_DIGITS = 30
MAX_TEXT = 1_000_000
EXACT = Context(80, ROUND_HALF_UP, -80, MAX_DIGITS - 1, traps=[DivisionByZero, InvalidOperation, Overflow])

_SHOWN_DECIMALS = 10
_PLAIN_NUMBER = re.compile(r"[-+]?[0-9]{1,30}(\.[0-9]{1,40})?")
_NO = ("", "false", "no", "n", "off", "n/a", "いいえ", "なし", *"否無无☐-–—－")
# As Excel and LibreOffice export a formula that failed, in any language, or a column that is too narrow.
_ERROR = re.compile(r"#(DIV/0!|N/[AD]|NV|¡?[A-Z]{3,9}[!?]|#{4,})|Err:5\d\d")


class Formatted(str):
    """What a filter made of a number or date. Sums and workbooks go on with its `value`.

    A template that already has its `lead` before the tag, or its `tail` after it, does not get them twice.
    """

    __slots__ = ("lead", "tail", "value")
    value: Decimal | date
    lead: str
    tail: str

    @classmethod
    def of(cls, text: str, value: Decimal | date, lead: str = "", tail: str = "") -> "Formatted":
        formatted = cls(text)
        formatted.value, formatted.lead, formatted.tail = value, lead, tail
        return formatted

    def between(self, before: str, after: str) -> str:
        text = self.removeprefix(self.lead) if before.rstrip().endswith(self.lead) else str(self)
        return text.removesuffix(self.tail) if after.lstrip()[:1] in tuple("元圓圆円") else text


class Stored(Formatted):
    """A cell of a list, as it is shown there. `figure` is the number that this says, if it is `value` rounded."""

    __slots__ = ("figure", "has_decimal_comma")
    figure: Decimal | None
    has_decimal_comma: bool

    @classmethod
    def cell(cls, text: str, value: Decimal | date) -> "Stored":
        from artifacts.documents.content.numbers.parsing import read_number, tidy

        stored = cls(text)
        stored.value, stored.lead, stored.tail = value, "", ""
        stored.figure, stored.has_decimal_comma = None, False
        for has_comma in (False, True) if isinstance(value, Decimal) and abs(value) < 10**15 else ():
            if (found := read_number(tidy(text), has_comma)) and not found.scientific:
                figure = rounded(number(value), found.decimals + 2 * ("%" in found.after))
                if float(figure) == found.value:
                    stored.figure, stored.has_decimal_comma = figure, has_comma
                    # 1,200.50 has two decimals in a sum too.
                    stored.value = figure if figure == value and "%" not in found.after else value
                    break
        return stored


class Unclear(str):
    """A figure such as 1.200 in a list that does not show its decimal mark. It can only be shown."""

    __slots__ = ()


def is_error(value: object) -> bool:
    return isinstance(value, str) and bool(_ERROR.fullmatch(value))


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def as_number(value: object) -> Decimal | None:
    if isinstance(value, Decimal):
        return value
    if isinstance(value, Formatted):
        return as_number(value.value)
    if isinstance(value, Unclear):
        raise InputError(
            f'"{value}" could hold a decimal mark or a thousands separator; give `decimal` as "," or "."'
        )
    if isinstance(value, int | float | WrittenNumber):
        return Decimal(int(value) if isinstance(value, bool) else str(value))
    if not isinstance(value, str):
        return None
    if isinstance(value, Figure) and type(stored := value.exact.value) in (int, float):
        return Decimal(str(stored))
    if _PLAIN_NUMBER.fullmatch(value):
        return Decimal(value)
    from artifacts.documents.content.numbers.parsing import read_number, tidy

    if (found := read_number(tidy(value))) is None:
        return None
    exact = Decimal(str(found.value)).normalize()
    return exact if found.scientific or "%" in found.after else rounded(exact, found.decimals)


def number(value: object) -> Decimal:
    if (found := as_number(value)) is None:
        raise InputError(f"{described(value)} is not a number")
    if found and found.adjusted() >= MAX_DIGITS:
        raise InputError(f"{described(value)} has more than {MAX_DIGITS} digits", "too_large")
    return EXACT.plus(found)


def whole(value: object, most: int) -> int:
    if (found := number(value)) != int(found) or abs(found) > most:
        raise InputError(f"{described(value)} is not a whole number of at most {most:,}")
    return int(found)


def rounded(value: Decimal, decimals: int, way: str = ROUND_HALF_UP) -> Decimal:
    # What a division left in the last digits must not make 99 of 100 / 3 * 3.
    settled = value.quantize(Decimal("1e-40"), context=EXACT)
    result = settled.quantize(Decimal(1).scaleb(-decimals), way, EXACT)
    return result if result else result.copy_abs()


def as_date(value: object) -> date | None:
    if isinstance(value, Formatted):
        value = value.value
    if isinstance(value, Figure):
        value = value.exact.text
    if isinstance(value, date) or not isinstance(value, str | int):
        return value if isinstance(value, date) else None
    from artifacts.documents.content.numbers.parsing import read_date, tidy

    text = tidy(str(value))
    if re.match(r"[0-9]{4}-[0-9]{2}-|(19|20)[0-9]{6}$", text):
        try:
            return date.fromisoformat(text) if len(text) <= 10 else datetime.fromisoformat(text)
        except ValueError:
            pass
    moment = read_date(text) or (read_date(f"民國{text}") if re.match(r"1[0-9]{2}[-./]", text) else None)
    return moment.value if moment else None


def day(value: object) -> date:
    if (found := as_date(value)) is None:
        raise InputError(f"{described(value)} is no date, or could be several; write it like 2026-03-31")
    return found


def is_true(value: object) -> bool:
    if isinstance(value, str) and not isinstance(value, Unclear):
        return value.strip().casefold() not in _NO and (value.strip()[-1:] != "0" or as_number(value) != 0)
    return bool(value)


def shown(value: Any) -> str:
    """As a person would type it."""
    if isinstance(value, str):
        return value
    if value is None or isinstance(value, bool):
        return "" if value is None else str(value).upper()
    if isinstance(value, Decimal):
        if int(value.as_tuple().exponent) < -_SHOWN_DECIMALS:
            value = rounded(value, _SHOWN_DECIMALS - min(value.adjusted() + 1, 0)).normalize(EXACT)
        return f"{value if value else value.copy_abs():f}"
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d}" if value.time() == time() else f"{value:%Y-%m-%d %H:%M}"
    if isinstance(value, int | float | date | time):
        return str(value)
    raise InputError(f"{described(value)} cannot be shown as a text")


def described(value: object) -> str:
    if isinstance(value, dict):
        return f"an object (with the fields {', '.join(map(str, list(value)[:8])) or 'none'})"
    if isinstance(value, str | int | float | Decimal | date):
        return f'"{str(value)[:60]}"'
    return "null" if value is None else "a list" if isinstance(value, list) else "a picture"


def require_room(length: int) -> None:
    if length > MAX_TEXT:
        raise InputError(f"it would make a text of more than {MAX_TEXT:,} characters", "too_large")
