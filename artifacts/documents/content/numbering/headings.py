"""Moves headings' numbers out of their texts, if they run exactly as automatic numbering would give them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from artifacts.documents.content.blocks import Heading, NewBlock
from artifacts.documents.content.numbering.typed import Typed
from artifacts.documents.content.numerals import numeral
from artifacts.documents.content.spans import cut
from artifacts.documents.content.title import title_index

DEEPEST = 4

_HAN = "一二三四五六七八九十百壹貳參肆伍陸柒捌玖拾"
_COUNT = rf"(?:\d{{1,3}}|[{_HAN}]{{1,5}})"
_TYPED = re.compile(
    rf"(第 ?{_COUNT} ?[條条章節节款項项編编部](?=[\s（(【：:、])[：:、]?|[(（]{_COUNT}[)）]|{_COUNT}[、．](?!\d)"
    rf"|(?:\d{{1,3}}(?:\.\d{{1,3}})*[.)]?|[IVX]{{1,5}}\.|[A-Z]\."
    rf"|(?i:Article|Section|Chapter|Clause|Part) (?:\d{{1,3}}(?:\.\d{{1,3}})*|[IVX]{{1,5}})[.:]?)(?=\s)"
    rf"|\d{{1,2}}\.(?=[^\x00-\x7f]))\s*(?:[–—-] +)?(?=\S)"
)
_STYLES = {"1": "decimal", "１": "decimalFullWidth", "一": "taiwaneseCountingThousand"}
_STYLES |= {"壹": "ideographLegalTraditional", "I": "upperRoman", "A": "upperLetter"}
_FIRST = re.compile(r"(.*?)((?:\d+\.)*)([1１一壹]|\b[IA]\b)(\D*)")


class Level(NamedTuple):
    """As Word defines one: its `numFmt`, and its `lvlText` with `%2` for the count of level 2."""

    style: str
    text: str
    restarts: bool = True


def levels_of(numbers: Sequence[tuple[int, str]]) -> dict[int, Level] | None:
    """The numbering that gives headings of these levels exactly these numbers, if there is one."""
    levels: dict[int, Level] = {}
    for level, number in numbers:
        if level in levels:
            continue
        first = _FIRST.fullmatch(number)
        if not first or (above := first[2].count(".")) >= level:
            return None
        parents = "".join(f"%{each}." for each in range(level - above, level))
        levels[level] = Level(_STYLES[first[3]], f"{first[1]}{parents}%{level}{first[4]}")
    # Articles may be counted through all chapters.
    choices = [levels, *({**levels, level: own._replace(restarts=False)} for level, own in levels.items())]
    typed = [number for _, number in numbers]
    return next((each for each in choices if _counted([level for level, _ in numbers], each) == typed), None)


def _counted(depths: Sequence[int], levels: dict[int, Level]) -> list[str]:
    counts, numbers = dict.fromkeys(levels, 0), []

    def count(place: re.Match[str]) -> str:
        level = int(place[1])
        return numeral(counts[level], levels[level].style) if counts.get(level) else "?"

    for depth in depths:
        counts = {level: 0 if level > depth and levels[level].restarts else n for level, n in counts.items()}
        counts[depth] += 1
        numbers.append(re.sub(r"%(\d)", count, levels[depth].text))
    return numbers


def with_numbers(blocks: Sequence[NewBlock], title: str, is_asked: bool, typed: Typed) -> list[NewBlock]:
    skipped = title_index(blocks, title)
    headings = {at: block for at, block in enumerate(blocks) if isinstance(block, Heading) and at != skipped}
    top = min((heading.level for heading in headings.values()), default=1)
    depths = {at: heading.level - top + 1 for at, heading in headings.items()}
    found = {at: match for at, heading in headings.items() if (match := _TYPED.match(heading.text))}
    numbers = _automatic(headings, depths) if is_asked else {}
    if not is_asked or any(
        numbers.get(at) != match[1].rstrip(".") for at, match in found.items() if _is_sure(match)
    ):
        numbers = _as_typed(found, depths)
        if is_asked and not numbers:
            message = "Headings keep their typed numbers, which do not run in order: remove them to have them counted."
            typed.warn("heading_numbers", message, next(iter(found.values())).string[:20])
    done = list(blocks)
    for at, number in numbers.items():
        text, match = headings[at].text, found.get(at)
        start = match.end() if match and match[1].rstrip(".") == number.rstrip(".") else 0
        done[at] = replace(headings[at], number=number, text=cut(text, start, len(text)))
    return done


def _is_sure(match: re.Match[str]) -> bool:
    """Unlike the 5 of "5 reasons to stay"."""
    return not match[1].isdecimal()


def _as_typed(found: dict[int, re.Match[str]], depths: dict[int, int]) -> dict[int, str]:
    """Of as many levels as run in order."""
    for deepest in range(6, 0, -1):
        numbers = {at: match[1] for at, match in found.items() if depths[at] <= deepest}
        for each in (numbers, {at: number for at, number in numbers.items() if _is_sure(found[at])}):
            if len(each) > 1 and levels_of([(depths[at], number) for at, number in each.items()]):
                return each
    return {}


def _automatic(headings: dict[int, Heading], depths: dict[int, int]) -> dict[int, str]:
    """What lies under a heading without a number has none either."""
    counts: list[int] = []
    numbers, silent_below = {}, DEEPEST
    for at, heading in headings.items():
        depth = depths[at]
        if depth > silent_below or (depth > len(counts) + 1 and not heading.is_unnumbered):
            continue
        silent_below = depth if heading.is_unnumbered else DEEPEST
        if not heading.is_unnumbered:
            counts = [*counts[: depth - 1], sum(counts[depth - 1 : depth]) + 1]
            numbers[at] = ".".join(map(str, counts))
    return numbers
