"""The words by which a text cites a numbered part, such as "clause 7", "Table 2" or 第七條."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from artifacts.documents.content.numerals import numeral

_HAN = "〇零一二三四五六七八九十百千壹貳參肆伍陸柒捌玖拾"
_UNITS = "clause|section|article|paragraph|chapter|part|item|step|schedule|annex|appendix|exhibit"
_CAPTIONS = "figure|fig|table|equation"
_NUMBER = r"(?:\d+(?:[.\-]\d+)*|(?-i:[IVX]+|[A-Z])\b)(?:\([a-z\d]{1,4}\))*"
_MENTION = re.compile(
    rf"(?:\b(?P<unit>{_UNITS}|{_CAPTIONS})s?\.?|§§?)\s*(?P<numbers>{_NUMBER}(?:(?:,|,? and|,? or| to)\s{_NUMBER})*)"
    rf"|第\s*(?P<number>[\d{_HAN}]+(?:[.．]\d+)*)\s*(?P<after>[條条章節节項项款點点])"
    rf"|(?P<before>[圖图図表]|附[件錄录表])\s*(?P<own>\d+(?:[.\-]\d+)*|[{_HAN}]+(?![{_HAN}般起些定]))",
    re.IGNORECASE,
)
# A law or another contract has numbers of its own.
_ELSEWHERE = (
    re.compile(r" of (?:the )?(?!Agreement|Contract)[A-Z]"),
    re.compile("(?<![本辦办])(法|[條条]例|細則|》)$"),
)
_UNIT = re.compile(rf"{_UNITS}|{_CAPTIONS}|附[件錄录表]|[條条章節节項项款點点圖图図表]", re.IGNORECASE)


@cache
def _han_numbers() -> dict[str, str]:
    styles = (
        "taiwaneseCountingThousand",
        "taiwaneseCounting",
        "japaneseCounting",
        "ideographLegalTraditional",
    )
    return {numeral(number, style): str(number) for style in styles for number in range(1, 300)}


def key_of(number: str) -> tuple[str, ...]:
    """The same for 7, "7." and 第七條."""
    parts = re.findall(rf"\d+|[a-z]+|[{_HAN}]+", _UNIT.sub("", unicodedata.normalize("NFKC", number)).lower())
    return tuple(_han_numbers().get(part, part) for part in parts)


def unit_of(text: str) -> str:
    found = _UNIT.search(text)
    return found[0].lower()[:3].translate(str.maketrans("条节项点图図录", "條節項點圖圖錄")) if found else ""


def mentions_in(text: str) -> Iterator[tuple[str, str, str]]:
    for found in _MENTION.finditer(text):
        if _ELSEWHERE[0].match(text, found.end()) or _ELSEWHERE[1].search(text[: found.start()][-3:]):
            continue
        unit = unit_of(found["unit"] or found["after"] or found["before"] or "")
        for number in (
            re.findall(_NUMBER, found["numbers"]) if found["numbers"] else [found["number"] or found["own"]]
        ):
            yield found[0], unit, number


def may_mention(text: str) -> bool:
    """Quick over a whole document, since the pattern is tried only where one of its words begins."""
    lowered = text.lower()
    for word in (*f"{_UNITS}|{_CAPTIONS}".split("|"), *"§第圖图図表附"):
        start = -1
        while (start := lowered.find(word, start + 1)) >= 0:
            if len(lowered) != len(text) or _MENTION.match(text, start):
                return True
    return False
