"""Makes list items of the sub-clauses that Markdown takes for plain lines, and nests them by their numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from artifacts.documents.content.blocks import BULLET, Heading, ListItem, NewBlock, Paragraph, Role
from artifacts.documents.content.clause_counts import MARKER, Count, readings
from artifacts.documents.content.spans import cut, spans_of

_LINE = re.compile(rf"(?m)^[ \xa0\u3000]*({MARKER})[ \t\xa0\u3000]*(?=\S)")
_DEEPEST = 8


@dataclass(frozen=True)
class _Open:
    """`within` is its depth in the Markdown. One of Markdown's own lists has no `count`."""

    within: int
    count: Count | None


def with_clauses(blocks: Sequence[NewBlock]) -> list[NewBlock]:
    done: list[NewBlock] = []
    number = ""
    for is_heading, group in groupby(blocks, lambda each: isinstance(each, Heading)):
        own = list(group)
        if isinstance(last := own[-1], Heading):
            number = last.number or last.text
        done += own if is_heading else _Section(own, number).blocks()
    return done


def _marks(block: NewBlock) -> list[re.Match[str]]:
    """A line that is all bold stands for a heading."""
    if not isinstance(block, ListItem) and not (
        isinstance(block, Paragraph) and block.role is Role.BODY and not block.align
    ):
        return []
    text = block.text
    return [
        mark
        for mark in _LINE.finditer(text)
        if (mark.start() or isinstance(block, Paragraph) or block.marker == BULLET)
        and not any(
            span.code or span.math or span.link or span.note or span.superscript
            for span in spans_of(cut(text, *mark.span(1)))
        )
        and not all(span.bold for span in spans_of(cut(text, mark.start(1), len(text))))
    ]


class _Section:
    """What stands below one heading, which has the `number`."""

    def __init__(self, blocks: list[NewBlock], number: str) -> None:
        self._marked = [(block, _marks(block)) for block in blocks]
        self._counts = {each for _, marks in self._marked for mark in marks for each in readings(mark[1])}
        self._parents = {*re.findall(r"[\d.]*\d", number)[:1]}
        self._open: list[_Open] = []
        # Whether text or a table has come since the last item.
        self._is_parted = False

    def blocks(self) -> Iterator[NewBlock]:
        for block, marks in self._marked:
            if not self._counts:
                yield block
            elif isinstance(block, Paragraph | ListItem):
                yield from self._split(block, [mark for mark in marks if self._is_clause(mark[1])])
            else:
                self._is_parted = True
                yield block

    def _is_clause(self, marker: str) -> bool:
        """A number alone may be a figure or an initial. In Japanese, the first paragraph has no number."""
        is_clause = any(
            not self._counts.isdisjoint((each.plus(-1), each.plus(1)))
            or (each.value == 1 and (each.parent in self._parents or marker[0] in "(（"))
            or each == Count("{}", "decimalFullWidth", 2)
            for each in readings(marker)
        )
        self._parents |= {marker.rstrip(".")} if is_clause else set()
        return is_clause

    def _split(self, block: Paragraph | ListItem, marks: list[re.Match[str]]) -> Iterator[NewBlock]:
        text, within = block.text, block.depth
        ends = [*(mark.start() - 1 for mark in marks), len(text)]
        if ends[0] >= 0:
            head = cut(text, 0, ends[0]) if marks else text
            if isinstance(block, ListItem):
                depth = self._place(within, None, goes_on=(block.number or 1) > 1)
                within += 1
            else:
                depth = sum(each.within < within for each in self._open) if within else 0
                self._is_parted = self._is_parted or not within
            yield replace(block, text=head, depth=min(max(depth, block.depth), _DEEPEST))
        for mark, end in zip(marks, ends[1:], strict=True):
            count, goes_on = self._reading(mark[1])
            depth, anchor = self._place(within, count, goes_on), f"clause {mark[1]}" * bool(count.parent)
            yield ListItem(depth, mark[1], cut(text, mark.end(), end), anchor=anchor)

    def _reading(self, marker: str) -> tuple[Count, bool]:
        """And whether it goes on with an open list."""
        counts = readings(marker)
        first = counts[0]
        if first.value == 1 and first.plus(1) in self._counts:
            return first, False
        going_on = [each.count.plus(1) for each in self._open if each.count and each.count.plus(1) in counts]
        return (going_on[-1], True) if going_on else (first, False)

    def _place(self, within: int, count: Count | None, goes_on: bool) -> int:
        """An item stands level with the last of its kind, or else within the item above."""
        opened = [] if self._is_parted and not goes_on else self._open
        if not (goes_on and count):
            opened = [each for each in opened if each.within <= within]
        kinds = [each.count[:2] if each.count else each.within for each in opened]
        if (kind := count[:2] if count else within) in kinds:
            opened = opened[: kinds.index(kind)]
        elif count and count.parent:
            opened = [
                each
                for each in opened
                if each.within < within
                or (each.count and f"{count.parent}.".startswith(_spelled(each.count)))
            ]
        self._open, self._is_parted = [*opened, _Open(within, count)], False
        return min(len(opened), _DEEPEST)


def _spelled(count: Count) -> str:
    return count.pattern.format(count.value).rstrip(".") + "."
