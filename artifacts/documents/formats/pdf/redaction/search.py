"""Finds words among the letters of a page, in each order in which someone might read them."""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from artifacts.documents.formats.pdf.redaction.letters import (
    SAME_ROW,
    Letter,
    Line,
    between,
    is_twin,
    lines_of,
    words_of,
)
from artifacts.documents.formats.pdf.redaction.matching import PUNCTUATION, Wanted, fold, folded
from artifacts.documents.formats.pdf.redaction.near_misses import near_misses

# In ems.
_NEXT_ROW = 3.5
# A header, a footer or a table's head may stand between the two halves of a word.
_ROWS_AT_A_BREAK = 6


class Hit(NamedTuple):
    """A near miss that is not `is_likely` was surely read as another word."""

    word: int
    letters: list[Letter]
    is_longer: bool = False
    is_near: bool = False
    is_likely: bool = True


class Search:
    """Pages are given in their order, so that a word is found across a page break."""

    def __init__(self, wanted: Wanted, *, by_ocr: bool = False) -> None:
        self._wanted, self._by_ocr = wanted, by_ocr
        self._last: list[Line] = []
        self._taken: set[Letter] = set()

    def hits(self, letters: Sequence[Letter]) -> list[Hit]:
        """Some letters of a hit may be on the page before."""
        found = chain.from_iterable(map(self._in, self._readings(letters)))
        hits, taken = [], set(self._taken)
        for hit in sorted(found, key=lambda hit: (hit.is_near, not hit.is_likely, -len(hit.letters))):
            if taken.isdisjoint(hit.letters) if hit.is_near else not taken.issuperset(hit.letters):
                hits.append(hit)
                taken.update(hit.letters)
            elif not hit.is_near:
                self._wanted.seen.add(hit.word)
        self._taken = taken - self._taken
        return hits

    def _readings(self, letters: Sequence[Letter]) -> Iterator[Sequence[Letter]]:
        yield letters
        before, self._last = self._last, []
        for rows in _rows(letters):
            yield [letter for row in rows for line in row for letter in line]
            yield from self._wrapped(rows)
            if self._by_ocr:
                # It may read narrow cells as one line.
                yield from self._wrapped(
                    [[word for line in row for word in words_of(line)] for row in rows], True
                )
            first = [line for row in rows[:_ROWS_AT_A_BREAK] for line in row if self._may_join(line[0])]
            last = [line for row in rows[-_ROWS_AT_A_BREAK:] for line in row if self._may_join(_end(line))]
            self._last += last
            for line in first:
                # At the foot of the page before, or of the column before.
                ends = before + [end for end in last if _span(end)[1] < _span(line)[0]]
                yield from (self._tail(end) + line[: 3 * self._wanted.longest] for end in ends)

    def _wrapped(self, rows: list[list[Line]], aligned: bool = False) -> Iterator[list[Letter]]:
        """Each line's end with the lines under it, as in a cell or a column."""
        for number, row in enumerate(rows):
            for line in row:
                if self._may_join(_end(line)):
                    below = chain.from_iterable(_lines_under(line, rows, number, aligned))
                    yield self._tail(line) + list(islice(below, 3 * self._wanted.longest + 20))

    def _tail(self, line: Line) -> Line:
        """From the start of a word."""
        start = max(len(line) - 3 * self._wanted.longest, 0)
        while start and not between(line[start - 1], line[start]) and line[start].text.isascii():
            start -= 1
        return line[start:]

    def _may_join(self, letter: Letter) -> bool:
        return letter.is_doubtful or not self._wanted.characters.isdisjoint(fold(letter.text))

    def _in(self, letters: Sequence[Letter]) -> Iterator[Hit]:
        parts, last = [], None
        for letter in letters:
            text = folded(letter.text) if len(letter.text) == 1 else fold(letter.text)
            parts.append((between(last, letter) if last else "", text))
            last = letter
        text = "".join(chain.from_iterable(parts))
        matches = [(match, False, True) for match in self._wanted.matches(text)]
        may_miss = self._by_ocr or any(letter.is_doubtful for letter in letters)
        if not matches and not may_miss:
            return
        owners: list[Letter | None] = []
        for letter, (gap, own) in zip(letters, parts, strict=True):
            owners += [None] * len(gap) + [letter] * len(own)
        if may_miss:
            doubts = [bool(owner and owner.is_doubtful) for owner in owners]
            matches += [(match, True, likely) for match, likely in near_misses(self._wanted, text, doubts)]
        for match, is_near, is_likely in matches:
            found = list(dict.fromkeys(filter(None, owners[match.start : match.end])))
            if self._by_ocr or not is_near or (is_likely and any(letter.is_doubtful for letter in found)):
                yield Hit(match.word, found, match.is_longer, is_near, is_likely)


def _end(line: Line) -> Letter:
    return next((one for one in reversed(line) if fold(one.text).strip(f"-·/{PUNCTUATION}")), line[-1])


def _frame(letter: Letter) -> complex:
    """What turns it level."""
    ahead = letter.along or letter.up * -1j
    return ahead.conjugate() / abs(ahead) if ahead else 1


def _span(line: Line) -> tuple[float, float]:
    frame = _frame(line[0])
    return (line[0].start * frame).real, ((line[-1].start + line[-1].along) * frame).real


def _rows(letters: Sequence[Letter]) -> Iterator[list[list[Line]]]:
    """For each direction of writing its rows from the top, each cut where a cell or column ends."""
    directions: dict[int, list[Letter]] = defaultdict(list)
    for letter in letters:
        directions[round(cmath.phase(letter.up) * 10) % 63].append(letter)
    for group in directions.values():
        frame = _frame(group[0])
        sign = 1 if (group[0].up * frame).imag > 0 else -1
        rows: list[list[Letter]] = []
        level = 0.0
        for letter in sorted(group, key=lambda one: -sign * (one.start * frame).imag):
            height = (letter.start * frame).imag
            if not rows or abs(level - height) > SAME_ROW * min(abs(letter.up), abs(rows[-1][0].up)):
                rows.append([])
                level = height
            rows[-1].append(letter)
        yield [lines_of(_single(sorted(row, key=lambda one: (one.start * frame).real))) for row in rows]


def _single(row: list[Letter]) -> list[Letter]:
    return row[:1] + [letter for last, letter in pairwise(row) if not is_twin(last, letter)]


def _lines_under(line: Line, rows: list[list[Line]], number: int, aligned: bool) -> Iterator[Line]:
    for row in islice(rows, number + 1, None):
        if abs(((row[0][0].start - line[0].start) * _frame(line[0])).imag) > _NEXT_ROW * abs(line[0].up):
            return
        left, right = _span(line)
        slack = SAME_ROW * abs(line[0].up) if aligned else math.inf
        for under, (start, end) in zip(row, map(_span, row), strict=True):
            if (
                start < right
                and end > left
                and min(abs(start - left), abs(start + end - left - right)) < slack
            ):
                yield (line := under)
                break
