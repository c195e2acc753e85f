"""Moves headings' numbers out of their texts, if they run exactly as automatic numbering would give them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from artifacts.documents.content.blocks import Heading, NewBlock
from artifacts.documents.content.clause_numbers import shape_of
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
_APART = re.compile(
    r"(?i)(appendix|annex|schedule|exhibit) (\d+|[A-Z]|[IVX]+)\b"
    "|附[錄录件]|付録|別紙|((table of )?contents|目[錄录次])$"
)
_STYLES = {"1": "decimal", "１": "decimalFullWidth", "一": "taiwaneseCountingThousand"}
_STYLES |= {"壹": "ideographLegalTraditional", "I": "upperRoman", "A": "upperLetter"}
_FIRST = re.compile(r"(.*?)((?:\d+\.)*)([1１一壹]|\b[IA]\b)(\D*)")


class _Level(NamedTuple):
    """As Word defines one: its `numFmt`, and its `lvlText` with `%2` for the count of level 2."""

    style: str
    text: str
    restarts: bool = True


def _runs(numbers: Sequence[tuple[int, str]]) -> bool:
    """Whether some automatic numbering gives headings of these levels exactly these numbers."""
    levels: dict[int, _Level] = {}
    for level, number in numbers:
        if level in levels:
            continue
        first = _FIRST.fullmatch(number)
        if not first or (above := first[2].count(".")) >= level:
            return False
        parents = "".join(f"%{each}." for each in range(level - above, level))
        levels[level] = _Level(_STYLES[first[3]], f"{first[1]}{parents}%{level}{first[4]}")
    # Articles may be counted through all chapters.
    choices = [levels, *({**levels, level: own._replace(restarts=False)} for level, own in levels.items())]
    typed = [number for _, number in numbers]
    return any(_counted([level for level, _ in numbers], each) == typed for each in choices)


def _counted(depths: Sequence[int], levels: dict[int, _Level]) -> list[str]:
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
    found = _usual(found, depths)
    numbers = _automatic(headings, depths) if is_asked else {}
    if not is_asked or any(numbers.get(at) != match[1].rstrip(".") for at, match in found.items()):
        numbers = _as_typed(found, depths)
        if is_asked and not any(depths[at] == 1 for at in numbers):
            message = "Headings keep their typed numbers, which differ from the count: remove those."
            typed.warn("heading_numbers", message, next(iter(found.values())).string[:20])
    done = list(blocks)
    for at, number in numbers.items():
        text, match = headings[at].text, found.get(at)
        start = match.end() if match else 0
        done[at] = replace(headings[at], number=number, text=cut(text, start, len(text)))
    return done


def _usual(found: dict[int, re.Match[str]], depths: dict[int, int]) -> dict[int, re.Match[str]]:
    """Those of the shape that their level has. The 5 of "5 reasons to stay" is no number, unless others have one."""
    # With a sign after it, its full stop is part of its shape.
    shapes = {at: (depths[at], shape_of(f"{match[1]}#")) for at, match in found.items()}
    counts, totals = Counter(shapes.values()), Counter(depths.values())
    usual = {depth: (depth, shape) for (depth, shape), _ in reversed(counts.most_common())}
    return {
        at: match
        for at, match in found.items()
        if shapes[at] == usual[depths[at]]
        and (counts[shapes[at]] > totals[depths[at]] / 2 or re.search(r"[^\d.]|\.$|\b1$", match[1]))
    }


def _as_typed(found: dict[int, re.Match[str]], depths: dict[int, int]) -> dict[int, str]:
    """Of as many levels as run in order."""
    for deepest in range(6, 0, -1):
        numbers = {at: match[1] for at, match in found.items() if depths[at] <= deepest}
        if len(numbers) > 1 and _runs([(depths[at], number) for at, number in numbers.items()]):
            return numbers
    return {}


def _automatic(headings: dict[int, Heading], depths: dict[int, int]) -> dict[int, str]:
    """What lies under a heading without a number has none either."""
    counts: list[int] = []
    numbers, silent_below = {}, DEEPEST
    for at, heading in headings.items():
        depth, is_unnumbered = depths[at], heading.is_unnumbered or _APART.match(heading.text)
        if depth > silent_below or (depth > len(counts) + 1 and not is_unnumbered):
            continue
        silent_below = depth if is_unnumbered else DEEPEST
        if not is_unnumbered:
            counts = [*counts[: depth - 1], sum(counts[depth - 1 : depth]) + 1]
            numbers[at] = ".".join(map(str, counts))
    return numbers
