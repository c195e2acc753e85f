"""Shows a spreadsheet's serial number as the date or time that its format asks for, eras included."""

import re
from datetime import date, datetime, timedelta

DATE_TOKEN = r"am/pm|a/p|上午/下午|\[h+\]|\[m+\]|\[s+\]|y+|m+|d+|h+|s+|e+|g+|a{3,4}"

_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_JAPANESE_ERAS = (
    (date(2019, 5, 1), "R", "令和"),
    (date(1989, 1, 8), "H", "平成"),
    (date(1926, 12, 25), "S", "昭和"),
    (date(1912, 7, 30), "T", "大正"),
    (date(1868, 1, 1), "M", "明治"),
)
_HALF_DAYS = {"am/pm": ("AM", "PM"), "a/p": ("A", "P"), "上午/下午": ("上午", "下午")}
_SECONDS = {"h": 3600, "m": 60, "s": 1}
# These ask for the reader's own long date or time, whatever follows them.
_SYSTEM_FORMATS = {
    **dict.fromkeys(("f800", "x-sysdate"), ("yyyy", '"-', "mm", '"-', "dd")),
    **dict.fromkeys(("f400", "x-systime"), ("h", '":', "mm", '":', "ss")),
}


def epoch(date1904: bool) -> datetime:
    """Day zero for dates from March 1900 on. Before that, Excel counts a 29 February that never was."""
    return datetime(1904, 1, 1) if date1904 else datetime(1899, 12, 30)


def date_text(tokens: tuple[str, ...], locale: str, serial: float, date1904: bool) -> str | None:
    """None for a number that is no date."""
    if not 0 <= serial < 2_957_000:
        return None
    tokens = _SYSTEM_FORMATS.get(locale, tokens)
    places = min(tokens.count("0"), 3)
    seconds = round(serial * 86400, places)
    moment = epoch(date1904) + timedelta(days=serial < 60 and not date1904, seconds=seconds)
    codes = [(index, token) for index, token in enumerate(tokens) if re.fullmatch(DATE_TOKEN, token)]
    minutes = {
        index
        for order, (index, token) in enumerate(codes)
        if token in ("m", "mm")
        and (
            (order and codes[order - 1][1].lstrip("[")[0] == "h")
            or (order + 1 < len(codes) and codes[order + 1][1].lstrip("[")[0] == "s")
        )
    }
    twelve_hours = any(token in _HALF_DAYS for token in tokens)
    decimals = iter(f"{moment.microsecond:06}")
    text = ""
    for index, token in enumerate(tokens):
        if token[0] == '"':
            text += token[1:]
        elif token == "0":
            text += next(decimals, "0")
        elif token[0] == "[":
            text += f"{int(seconds // _SECONDS[token[1]]):0{len(token) - 2}}"
        elif token in _HALF_DAYS:
            text += _HALF_DAYS[token][moment.hour >= 12]
        elif index in minutes or token[0] in "hs":
            hour = (moment.hour % 12 or 12) if twelve_hours else moment.hour
            number = {"h": hour, "m": moment.minute, "s": moment.second}[token[0]]
            text += f"{number:0{min(len(token), 2)}}"
        else:
            text += _calendar(token, locale, moment)
    return text


def _calendar(token: str, locale: str, moment: datetime) -> str:
    width = len(token)
    japanese = locale.endswith("411") or locale.startswith("ja")
    match token[0]:
        case "y":
            return str(moment.year) if width > 2 else f"{moment.year % 100:02}"
        case "m" if width > 2:
            name = _MONTHS.split()[moment.month - 1]
            return {3: name[:3], 5: name[0]}.get(width, name)
        case "m":
            return f"{moment.month:0{width}}"
        case "d" if width > 2:
            return _DAYS.split()[moment.weekday()][: 3 if width == 3 else None]
        case "d":
            return f"{moment.day:0{width}}"
        case "a" if locale.endswith("04") or locale.startswith("zh"):
            return ("週" if width == 3 else "星期") + "一二三四五六日"[moment.weekday()]
        case "a":
            return "月火水木金土日"[moment.weekday()] + ("曜日" if width == 4 else "")
        case "e" | "g" if japanese:
            start, letter, name = next(era for era in _JAPANESE_ERAS if era[0] <= moment.date())
            era = {1: letter, 2: name[0]}.get(width, name)
            return era if token[0] == "g" else f"{moment.year - start.year + 1:0{width}}"
        case "e" | "g" if locale.endswith("404") or locale.startswith("zh-tw"):
            return str(moment.year - 1911) if token[0] == "e" else "中華民國" if width > 2 else "民國"
        case "e":
            return str(moment.year)
    return "" if token[0] == "g" else token
