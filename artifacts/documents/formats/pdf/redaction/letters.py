"""Letters with their places on a page, whether they were read from a content stream or by OCR.

A point is a complex number, so that turning it is a multiplication.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from artifacts.documents.formats.pdf.geometry import Box, Matrix

# In ems.
DESCENT, ASCENT = 0.24, 0.92
_SPACE, _CELL_GAP, SAME_ROW = 0.13, 1.0, 0.45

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
    if abs(step.imag) > SAME_ROW or not -2 * _CELL_GAP < ahead < _CELL_GAP:
        return "\n"
    return " " if ahead > _SPACE else ""


def lines_of(letters: Iterable[Letter], breaks: str = "\n") -> list[Line]:
    lines: list[Line] = []
    for letter in letters:
        if lines and between(lines[-1][-1], letter) not in tuple(breaks):
            lines[-1].append(letter)
        else:
            lines.append([letter])
    return lines


def words_of(letters: Iterable[Letter]) -> list[Line]:
    return lines_of((letter for letter in letters if not letter.text.isspace()), " \n")


def is_twin(one: Letter, other: Letter) -> bool:
    """Bold and shadows are made by printing a letter again, a little aside."""
    return one.text == other.text and abs(one.start - other.start) < abs(one.along) / 2
