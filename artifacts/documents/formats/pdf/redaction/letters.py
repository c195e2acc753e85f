"""Finds words among letters that are placed on a page, in each order in which someone might read them.

A point is a complex number, so that turning it is a multiplication.
"""

import cmath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from artifacts.documents.formats.pdf.geometry import Box, Matrix
from artifacts.documents.formats.pdf.redaction.matching import Wanted, fold, folded
from artifacts.documents.formats.pdf.redaction.near_misses import near_misses

# In ems.
DESCENT, ASCENT = 0.24, 0.92
_SPACE, _CELL_GAP, _SAME_ROW, _NEXT_ROW = 0.13, 1.0, 0.45, 3.5
# A header, a footer or a table's head may stand between the two halves of a word.
_ROWS_AT_A_BREAK = 6

Quad = tuple[complex, ...]


@dataclass(slots=True, eq=False)
class Letter:
    """It starts on its baseline, `along` is its advance, and `up` one em. `source` is what it was read from."""

    text: str
    start: complex
    along: complex
    up: complex
    is_doubtful: bool = False
    source: Any = None

    @property
    def centre(self) -> complex:
        return self.start + self.along / 2 + self.up * (ASCENT - DESCENT) / 2


class Hit(NamedTuple):
    """A near miss that is not `is_likely` was surely read as another word."""

    word: int
    letters: list[Letter]
    is_longer: bool = False
    is_near: bool = False
    is_likely: bool = True


Line = list[Letter]


def at(point: complex, matrix: Matrix) -> complex:
    a, b, c, d, e, f = matrix
    return complex(a * point.real + c * point.imag + e, b * point.real + d * point.imag + f)


def box_of(points: Iterable[complex]) -> Box:
    return Box.around((point.real, point.imag) for point in points)


def quad_of(line: Sequence[Letter], margin: float = 0) -> Quad:
    """Top left, top right, bottom right and bottom left, with a margin in ems."""
    up, origin = max((letter.up for letter in line), key=abs), line[0].start
    ahead = line[0].along or up * -1j
    ahead *= abs(up) / (abs(ahead) or 1)
    reach = [
        ((end - origin) / (ahead or 1)).real for one in line for end in (one.start, one.start + one.along)
    ]
    left, right = origin + ahead * (min(reach) - margin), origin + ahead * (max(reach) + margin)
    right += (
        up * ((line[-1].start - origin) / (ahead or 1)).imag * (1 if (up / (ahead or 1)).imag > 0 else -1)
    )
    top, bottom = up * (ASCENT + margin), -up * (DESCENT + margin)
    return left + top, right + top, right + bottom, left + bottom


def is_inside(point: complex, quad: Quad) -> bool:
    sides = zip(quad, quad[1:] + quad[:1], strict=True)
    return len({((point - a) * (b - a).conjugate()).imag > 0 for a, b in sides}) == 1


def between(last: Letter, letter: Letter) -> str:
    """Nothing, a space, or a line end, which also parts cells."""
    if not (em := last.up * -1j):
        return ""
    step = (letter.start - last.start - last.along) / em
    # Mirrored, or on a page that counts downwards.
    ahead = -step.real if (last.along / em).real < 0 else step.real
    if abs(step.imag) > _SAME_ROW or not -2 * _CELL_GAP < ahead < _CELL_GAP:
        return "\n"
    return " " if ahead > _SPACE else ""


def lines_of(letters: Iterable[Letter]) -> list[Line]:
    lines: list[Line] = []
    for letter in letters:
        if lines and between(lines[-1][-1], letter) != "\n":
            lines[-1].append(letter)
        else:
            lines.append([letter])
    return lines


class Search:
    """Pages are given in their order, so that a word is found across a page break."""

    def __init__(self, wanted: Wanted, *, by_ocr: bool = False) -> None:
        self._wanted, self._by_ocr = wanted, by_ocr
        self._last: list[Line] = []

    def hits(self, letters: Sequence[Letter]) -> list[Hit]:
        """Some letters of a hit may be on the page before."""
        found = chain.from_iterable(map(self._in, self._readings(letters)))
        hits, taken = [], set[Letter]()
        for hit in sorted(found, key=lambda hit: (hit.is_near, not hit.is_likely, -len(hit.letters))):
            if taken.isdisjoint(hit.letters) if hit.is_near else not taken.issuperset(hit.letters):
                hits.append(hit)
                taken.update(hit.letters)
            elif not hit.is_near:
                self._wanted.seen.add(hit.word)
        return hits

    def _readings(self, letters: Sequence[Letter]) -> Iterator[Sequence[Letter]]:
        yield letters
        before, self._last = self._last, []
        for rows in _rows(letters):
            yield [letter for row in rows for line in row for letter in line]
            yield from self._wrapped(rows)
            first = [line for row in rows[:_ROWS_AT_A_BREAK] for line in row if self._may_join(line[0])]
            last = [line for row in rows[-_ROWS_AT_A_BREAK:] for line in row if self._may_join(_end(line))]
            self._last += last
            for line in first:
                # At the foot of the page before, or of the column before.
                ends = before + [end for end in last if _span(end)[1] < _span(line)[0]]
                yield from (self._tail(end) + line[: 3 * self._wanted.longest] for end in ends)

    def _wrapped(self, rows: list[list[Line]]) -> Iterator[list[Letter]]:
        """Each line's end with the lines under it, as in a cell or a column."""
        for number, row in enumerate(rows):
            for line in row:
                if self._may_join(_end(line)):
                    below = chain.from_iterable(_lines_under(line, rows, number))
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
    return line[-2] if len(line) > 1 and fold(line[-1].text) in "-,.)" else line[-1]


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
            if not rows or abs(level - height) > _SAME_ROW * min(abs(letter.up), abs(rows[-1][0].up)):
                rows.append([])
                level = height
            rows[-1].append(letter)
        yield [lines_of(_single(sorted(row, key=lambda one: (one.start * frame).real))) for row in rows]


def is_twin(one: Letter, other: Letter) -> bool:
    """Bold and shadows are made by printing a letter again, a little aside."""
    return one.text == other.text and abs(one.start - other.start) < abs(one.along) / 2


def _single(row: list[Letter]) -> list[Letter]:
    return row[:1] + [letter for last, letter in zip(row, row[1:], strict=False) if not is_twin(last, letter)]


def _lines_under(line: Line, rows: list[list[Line]], number: int) -> Iterator[Line]:
    for row in islice(rows, number + 1, None):
        if abs(((row[0][0].start - line[0].start) * _frame(line[0])).imag) > _NEXT_ROW * abs(line[0].up):
            return
        left, right = _span(line)
        if under := next((one for one in row if _span(one)[0] < right and _span(one)[1] > left), None):
            yield (line := under)
