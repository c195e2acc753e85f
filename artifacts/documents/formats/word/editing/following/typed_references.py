"""Names the references that were typed as plain words, such as "see clause 7", when that number has moved on."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from artifacts.documents.content.numerals import numeral
from artifacts.documents.content.selection import some
from artifacts.documents.formats.word.editing.following.survey import Line, Survey, text_of
from artifacts.documents.formats.word.editing.following.switches import parsed
from artifacts.documents.formats.word.editing.following.values import Values
from artifacts.documents.formats.word.editing.following.versions import Versions

_HAN = "〇零一二三四五六七八九十百千壹貳參肆伍陸柒捌玖拾"
_UNITS = "clause|section|article|paragraph|chapter|part|item|step|schedule|annex|appendix|exhibit"
_CAPTIONS = "figure|fig|table|equation"
_NUMBER = r"(?:\d+(?:[.\-]\d+)*|(?-i:[IVX]+|[A-Z])\b)(?:\([a-z\d]{1,4}\))*"
MENTION = re.compile(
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
_SHOWN = 30


class _Numbered(NamedTuple):
    line: Line
    shown: str
    unit: str
    is_caption: bool


@cache
def _han_numbers() -> dict[str, str]:
    styles = (
        "taiwaneseCountingThousand",
        "taiwaneseCounting",
        "japaneseCounting",
        "ideographLegalTraditional",
    )
    return {numeral(number, style): str(number) for style in styles for number in range(1, 300)}


def _key(number: str) -> tuple[str, ...]:
    """The same for 7, "7." and 第七條."""
    parts = re.findall(rf"\d+|[a-z]+|[{_HAN}]+", _UNIT.sub("", unicodedata.normalize("NFKC", number)).lower())
    return tuple(_han_numbers().get(part, part) for part in parts)


def _unit(text: str) -> str:
    found = _UNIT.search(text)
    return found[0].lower()[:3].translate(str.maketrans("条节项点图図录", "條節項點圖圖錄")) if found else ""


def _numbered(survey: Survey) -> dict[Line, _Numbered]:
    found = {}
    for line, number in survey.numbers.items():
        # An article is cited without its chapter.
        shown = number.marker if _unit(number.marker) else number.spelled()
        found[line] = _Numbered(line, shown, _unit(shown), False)
    for field in Values(survey).counts:
        shown = text_of(field.line.nodes[: field.span.end.offset]).strip()
        unit = _unit(shown) or _unit(parsed(field.code).subject)
        found.setdefault(field.line, _Numbered(field.line, shown, unit, True))
    return found


def _counts(survey: Survey) -> list[object]:
    numbers = [(line.key, number.scheme, number.counts) for line, number in survey.numbers.items()]
    return [*numbers, *((field.key, count) for field, count in Values(survey).counts.items())]


def warn_of_typed(versions: Versions) -> None:
    before, after = versions.before, versions.after
    if _counts(before) == _counts(after):
        return
    old, new = _numbered(before), _numbered(after)
    shifted: dict[Line, str] = {}
    by_key = defaultdict(list)
    for line, own in old.items():
        by_key[_key(own.shown)].append(own)
        now = versions.successor(line, before)
        if now not in new or new[now].shown != own.shown:
            shifted[line] = f"now {new[now].shown}" if now in new else "now unnumbered" if now else "now gone"
    if not shifted:
        return
    in_fields = {node for field in after.fields for node in field.texts if field.kind != "HYPERLINK"}
    found = []
    for line in after.by_key.values():
        # Words that this edit wrote may mean the new numbers.
        if (was := before.by_key.get(line.key)) is None or not MENTION.search(line.text):
            continue
        typed = "".join("\0" if node in in_fields else text_of([node]) for node in line.nodes)
        for words, unit, number in _mentions(typed):
            meant = _meant(before, by_key.get(_key(number), []), unit) if words in was.text else []
            if moved := next((each for each in meant if each.line in shifted), None):
                found.append(f'{versions.address(line)} "{words}" ({moved.shown} is {shifted[moved.line]})')
    if found:
        message = "Numbers have shifted, and these references are typed text that cannot follow; check each"
        versions.report.warn("typed_references", f"{message}: {some(list(dict.fromkeys(found)), _SHOWN)}.")


def _mentions(text: str) -> Iterator[tuple[str, str, str]]:
    for found in MENTION.finditer(text):
        if _ELSEWHERE[0].match(text, found.end()) or _ELSEWHERE[1].search(text[: found.start()][-3:]):
            continue
        unit = _unit(found["unit"] or found["after"] or found["before"] or "")
        for number in (
            re.findall(_NUMBER, found["numbers"]) if found["numbers"] else [found["number"] or found["own"]]
        ):
            yield found[0], unit, number


def _meant(survey: Survey, candidates: list[_Numbered], unit: str) -> list[_Numbered]:
    """Those that bear its very word, or else headings, or else any paragraph of that number."""
    if same := [each for each in candidates if unit and each.unit == unit]:
        return same
    if unit in ("fig", "tab", "equ", "圖", "表"):
        return []
    plain = [each for each in candidates if not each.is_caption and (not each.unit or each.unit.isascii())]
    return [each for each in plain if survey.styles.heading_level(each.line.properties)] or plain
