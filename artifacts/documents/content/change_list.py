"""The lines by which an answer names every place that an operation changed, and stays short enough to read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from artifacts.documents.content.text_map import Edit, Passage, common_length

MAX_QUOTED = 200
MAX_NAMED = 1000

_CONTEXT = 25
_LONGEST = 200
# What counts on from one place to the next: a table's row, or else the last number.
_COUNTER = re.compile(r"(?<=\.r)\d+(?=\.c)|\d+$")


class ChangeList:
    """Equal changes share a line. After `MAX_QUOTED` different ones, places are named without their words."""

    def __init__(self) -> None:
        self._quoted: dict[str, list[str]] = {}
        self._others: list[str] = []
        self._count = 0

    def add(self, passage: Passage, edits: Sequence[Edit]) -> None:
        at = passage.place
        self._count += 1
        for cluster in _clusters(edits):
            if len(self._quoted) >= MAX_QUOTED or self._count > MAX_NAMED:
                self._others.append(at)
                return
            self._quoted.setdefault(_before_and_after(passage, cluster), []).append(at)

    def add_whole(self, at: str, before: str, after: str) -> None:
        self._quoted.setdefault(f'"{shortened(before)}" → "{shortened(after)}"', []).append(at)

    def lines(self) -> list[str]:
        lines = [f"  {_with_times(places)}: {words}" for words, places in self._quoted.items()]
        return [*lines, f"  and likewise in {_named(self._others)}"] if self._others else lines


def shortened(text: str, length: int = 120) -> str:
    """On one line. Both ends tell where a long stretch lies."""
    if len(text) > length:
        text = f"{text[: length * 2 // 3]} … {text[-(length // 3) :]}"
    return " ".join(text.split())


def _with_times(places: Sequence[str]) -> str:
    return ", ".join(at if times == 1 else f"{at} ({times} times)" for at, times in Counter(places).items())


def _named(places: Sequence[str]) -> str:
    """Very many are named as stretches, such as Budget!A2 to Budget!A9000."""
    if len(places) <= MAX_NAMED:
        return ", ".join(places)
    stretches: list[list[str]] = []
    # Each stretch, by the address that would come next in it.
    awaiting: dict[str, list[str]] = {}
    for at in places:
        if not (stretch := awaiting.pop(at, [])):
            stretches.append(stretch)
        stretch.append(at)
        if number := _COUNTER.search(at):
            awaiting[f"{at[: number.start()]}{int(number[0]) + 1}{at[number.end() :]}"] = stretch
    names = [each[0] if len(each) == 1 else f"{each[0]} to {each[-1]}" for each in stretches[:MAX_NAMED]]
    if rest := stretches[MAX_NAMED:]:
        names.append(f"and {sum(map(len, rest)):,} more between {rest[0][0]} and {places[-1]}")
    return ", ".join(names)


def _clusters(edits: Sequence[Edit]) -> Iterator[Sequence[Edit]]:
    """Those that are near enough to be quoted together."""
    first = 0
    for index in range(1, len(edits) + 1):
        if index == len(edits) or edits[index].start - edits[index - 1].end > 2 * _CONTEXT:
            yield edits[first:index]
            first = index


def _before_and_after(passage: Passage, edits: Sequence[Edit]) -> str:
    before, after = passage.map.text, passage.map.after(edits)
    head = max(common_length(before, after) - _CONTEXT, 0)
    tail = max(common_length(before[head:][::-1], after[head:][::-1]) - _CONTEXT, 0)
    longest = _LONGEST + min(edits[-1].start - edits[0].start, 4 * _LONGEST)

    def excerpt(text: str) -> str:
        end = min(len(text) - tail, head + longest)
        return "…" * bool(head) + " ".join(text[head:end].splitlines()) + "…" * (end < len(text))

    return f'"{excerpt(before)}" → "{excerpt(after)}"'
