"""The number before a clause or heading, as someone types it: 3.2, (a), 一、 or 第三條."""

import re
import unicodedata

_HAN = "〇零一二三四五六七八九十百壹貳參叁肆伍陸柒捌玖拾"
_COUNT = rf"(?:\d{{1,3}}|[{_HAN}]{{1,5}})"
_LETTER = r"(?:[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})"
# Markdown itself knows only "3." and "3)".
UNKNOWN_TO_MARKDOWN = (
    rf"\d{{1,3}}(?:\.\d{{1,3}})+\.?(?=\s)|[(（](?:{_COUNT}|{_LETTER})[)）]|{_LETTER}[.)](?=\s)"
    rf"|{_COUNT}[、．](?!\d)|第\s?{_COUNT}\s?[條条章節节款項项](?=[\s（(：:、]|$)|[①-⑳]"
)
_NUMBER = re.compile(
    rf"({UNKNOWN_TO_MARKDOWN}|\d{{1,3}}[.)]?(?=\s)"
    rf"|(?i:Article|Section|Chapter|Clause|Part|Appendix|Step) (?:\d{{1,3}}(?:\.\d{{1,3}})*|{_LETTER})[.:]?(?=\s))(\s*)"
)
_SHAPES = (
    (r"[①-⑳]", "①"),
    (r"\d+", "1"),
    (f"[{_HAN}]+", "一"),
    (r"\b[ivx]+\b", "i"),
    (r"\b[IVX]+\b", "I"),
    (r"\b[a-hj-z]\b", "a"),
    (r"\b[A-HJ-Z]\b", "A"),
)


def number_before(text: str) -> tuple[str, str]:
    """The number, and the blanks after it. Both are empty if there is none."""
    match = _NUMBER.match(text)
    return (match[1], match[2]) if match else ("", "")


def shape_of(number: str) -> str:
    """Equal for the numbers of one level, such as 3.2 and 4.10."""
    for pattern, sign in _SHAPES:
        number = re.sub(pattern, sign, number)
    return number if number == "①" else unicodedata.normalize("NFKC", number).replace(" ", "").rstrip(".:")


def is_first(number: str) -> bool:
    """Whether it begins a count, as 3.1 and (a) do."""
    counts = re.findall(rf"\d+|[{_HAN}]+|\b{_LETTER}\b|[①-⑳]", number)
    return bool(counts) and counts[-1] in ("1", "一", "壹", "①", "a", "A", "i", "I")


def could_follow(number: str, neighbour: str, reach: int) -> bool:
    """Whether bare digits are a clause's number rather than a figure, as in "30 days" or "2.5 tons"."""
    if not re.fullmatch(r"[\d.]*\d", number):
        return True
    firsts = [int(found[0]) for each in (number, neighbour) if (found := re.search(r"\d+", each))]
    return abs(firsts[0] - firsts[-1]) <= reach
