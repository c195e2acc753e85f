"""Dates as texts: by strftime's codes or a plain pattern, and in the years of Taiwan and Japan."""

import re
from datetime import date, datetime, time
from typing import Any

from artifacts.documents.content.numerals import numeral
from artifacts.documents.content.templates.values import Formatted, day, shown
from artifacts.documents.errors import InputError

_MONTHS = "January February March April May June July August September October November December"
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_ERAS = (
    (date(2019, 5, 1), "令和", "R"),
    (date(1989, 1, 8), "平成", "H"),
    (date(1926, 12, 25), "昭和", "S"),
    (date(1912, 7, 30), "大正", "T"),
    (date(1868, 10, 23), "明治", "M"),
)
_ROC, _WAREKI = "民國e年M月d日", "ggge年M月d日"
_NAMED = {
    **dict.fromkeys(("", "iso", "short"), "yyyy-MM-dd"),
    **dict.fromkeys(("long", "en", "us"), "MMMM d, yyyy"),
    "medium": "MMM d, yyyy",
    "full": "dddd, MMMM d, yyyy",
    **dict.fromkeys(("zh", "zh-tw", "zh_tw", "ja", "jp", "chinese", "japanese"), "yyyy年M月d日"),
    **dict.fromkeys(("roc", "minguo", "民國", "民国"), _ROC),
    **dict.fromkeys(("wareki", "reiwa", "era", "令和", "和暦"), _WAREKI),
}
_STRFTIME = {
    "Y": "yyyy",
    "y": "yy",
    "m": "MM",
    "-m": "M",
    "d": "dd",
    "-d": "d",
    "e": "d",
    "B": "MMMM",
    "b": "MMM",
    "A": "dddd",
    "a": "ddd",
    "H": "HH",
    "-H": "H",
    "I": "hh",
    "-I": "h",
    "M": "nn",
    "S": "ss",
    "p": "tt",
    "EC": "ggg",
    "Ey": "e",
    "EY": "ggg e '年'",
    "F": "yyyy '-' MM '-' dd",
    "%": "'%'",
}
_TOKEN = re.compile(r"'[^']*'|\[[^\]]*\]|(?i:am/pm)|[A-Za-z]+|.", re.DOTALL)
_CODE = re.compile(r"Do|([yYMmdDHhsegGEatA])\1*")


def dated(value: Any, format: Any = "", calendar: Any = None) -> Formatted:
    if calendar is not None:
        if (usual := _NAMED.get(shown(calendar).lower())) not in (_ROC, _WAREKI):
            raise InputError("a date's calendar is roc or wareki")
        return (roc if usual == _ROC else wareki)(value, format or usual)
    return _written(day(value), _NAMED.get(shown(format).lower(), shown(format)), None)


def roc(value: Any, format: Any = _ROC) -> Formatted:
    return _written(day(value), _NAMED.get(shown(format), shown(format)), "roc")


def wareki(value: Any, format: Any = _WAREKI) -> Formatted:
    return _written(day(value), _NAMED.get(shown(format), shown(format)), "japan")


def _written(value: date, pattern: str, calendar: str | None) -> Formatted:
    """In a `calendar` that was asked for, every year is the era's."""
    if len(pattern) > 200:
        raise InputError("a date's format has at most 200 characters")
    if named := re.search("民[國国]|令和|平成|昭和", pattern):
        calendar = "roc" if named[0][0] == "民" else "japan"
        # The date decides which era it is.
        pattern = (
            pattern if calendar == "roc" else pattern.replace(named[0], "%EC" if "%" in pattern else "ggg")
        )
    tokens = _strftime_tokens(pattern) if "%" in pattern else _plain_tokens(pattern)
    if all(token[0] == "'" for token in tokens):
        raise InputError(f'"{pattern}" is not a date format such as yyyy/MM/dd or %d %B %Y')
    is_japanese = calendar == "japan" or (not calendar and any(token[0] in "gG" for token in tokens))
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    texts = []
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        if token[0] == "'":
            texts.append(token[1:-1])
        elif token[0] in "gGe" or (calendar and token[0] in "yY"):
            texts.append(_of_era(moment.date(), token, is_japanese, following.startswith("'年")))
        else:
            texts.append(
                _field(
                    moment, token, is_japanese or "曜" in pattern or not re.search("星期|[週周民]", pattern)
                )
            )
    text = "".join(texts)
    return Formatted.of(text, value, lead=lead[0] if (lead := re.match("民國|令和|平成|昭和", text)) else "")


def _strftime_tokens(pattern: str) -> list[str]:
    tokens = []
    for code, literal in re.findall(r"%([-#E]?.)|([^%]+|%)", pattern):
        if code and code.replace("#", "-") not in _STRFTIME:
            raise InputError(f"a date has no %{code}; it has {' '.join('%' + each for each in _STRFTIME)}")
        tokens += _STRFTIME[code.replace("#", "-")].split() if code else [f"'{literal}'"]
    return tokens


def _plain_tokens(pattern: str) -> list[str]:
    """A word that is not made of codes is a word. As in Excel, an m beside hours or seconds means minutes."""
    tokens = []
    for word in _TOKEN.findall(pattern):
        codes = [match[0] for match in _CODE.finditer(word)]
        if word.lower() == "am/pm":
            tokens.append("tt")
        elif "".join(codes) == word and word not in ("at", "de", "the", "day", "Date", "date"):
            tokens += codes
        else:
            tokens.append(f"'{word[1:-1] if len(word) > 1 and word[0] in '[' + chr(39) else word}'")
    codes = [token[0] for token in tokens if token[0] != "'"]
    has_half = bool({"t", "A"} & set(codes)) or "a" in tokens
    position = 0
    for index, token in enumerate(tokens):
        if token[0] == "m":
            is_minute = codes[position - 1 : position] in (["h"], ["H"]) or codes[
                position + 1 : position + 2
            ] == ["s"]
            tokens[index] = token.replace("m", "n" if is_minute else "M")
        elif token[0] == "h" and not has_half:
            tokens[index] = token.upper()
        position += token[0] != "'"
    return tokens


def _of_era(value: date, token: str, is_japanese: bool, is_before_nen: bool) -> str:
    if is_japanese:
        if not (era := next((era for era in _ERAS if value >= era[0]), None)):
            raise InputError(f"{value} is before 明治")
        name, letter, year = era[1], era[2], value.year - era[0].year + 1
    else:
        name, letter, year = "民國", "民國", value.year - 1911
    if token[0] in "gG":
        return name if len(token) > 2 else name[0] if len(token) == 2 and is_japanese else letter
    if year < 1:
        return f"前{1 - year}"
    return "元" if year == 1 and is_before_nen else f"{year:02}" if token == "ee" else str(year)


def _field(moment: datetime, token: str, has_japanese_days: bool) -> str:
    letter, size = token[0], len(token)
    if token == "Do":
        return numeral(moment.day, "ordinal")
    if letter in "yY":
        return f"{moment.year % 100:02}" if size == 2 else str(moment.year)
    if letter == "a" and size > 2:
        name = ("月火水木金土日" if has_japanese_days else "一二三四五六日")[moment.weekday()]
        return name if size == 3 else f"{name}曜日" if has_japanese_days else f"星期{name}"
    if letter in "taA":
        return "AM" if moment.hour < 12 else "PM"
    if letter == "E" or (size > 2 and letter in "MdD"):
        name = _MONTHS.split()[moment.month - 1] if letter == "M" else _WEEKDAYS.split()[moment.weekday()]
        return name if size > 3 else name[:3]
    figures = {
        "M": moment.month,
        "H": moment.hour,
        "h": moment.hour % 12 or 12,
        "n": moment.minute,
        "s": moment.second,
    }
    return str(figures.get(letter, moment.day)).zfill(min(size, 2))
