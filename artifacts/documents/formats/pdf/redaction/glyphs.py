"""Places the glyphs of a content stream, and takes some out so that their neighbours stay where they are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

import pikepdf
from pikepdf import Array, ContentStreamInstruction, Operator, Stream, String

from artifacts.documents.formats.pdf.geometry import IDENTITY, Matrix, then
from artifacts.documents.formats.pdf.redaction.drawn import Drawn, Show, State
from artifacts.documents.formats.pdf.redaction.letters import ASCENT, DESCENT, Letter, at, lines_of, quad_of
from artifacts.documents.formats.pdf.redaction.objects import part, steps_of

_INVISIBLE = 3
_WATERMARK_SIZE = 40


class Glyph(NamedTuple):
    """Number `item` of `show`, which is number `order` of its page."""

    show: Show
    item: int
    order: int


def letters_of(drawn: Drawn) -> list[Letter]:
    """All but the blanks, which show as gaps."""
    letters: list[Letter] = []
    line = IDENTITY
    for order, show in enumerate(drawn.shows):
        state, font = show.state, show.state.font
        line, pen = show.line or line, 0.0
        a, b, c, d, e, f = then(line, state.matrix)
        x, y = complex(a, b) * state.stretch / 100, complex(c, d)
        ahead, up = (y, x * state.size) if font.is_vertical else (x, y * state.size * font.em)
        origin = complex(e, f) + y * state.rise - (up * (ASCENT - DESCENT) / 2 if font.is_vertical else 0)
        for index, item in enumerate(show.items):
            if isinstance(item, float):
                pen -= item * state.size / 1000
                continue
            text, advance, is_unknown = font.signs[item]
            if not text.isspace():
                along = ahead * advance * state.size
                letters.append(
                    Letter(text, origin + ahead * pen, along, up, is_unknown, Glyph(show, index, order))
                )
            pen += _advance(item, state)
        line = then((1, 0, 0, 1, *((0, pen) if font.is_vertical else (pen * state.stretch / 100, 0))), line)
    _take_actual_texts(letters)
    return letters


def is_visible(letter: Letter) -> bool:
    return bool(letter.source.show.state.mode != _INVISIBLE)


def _advance(code: bytes, state: State) -> float:
    return (
        state.font.signs[code].advance * state.size
        + state.spacing
        + (state.word_spacing if code == b" " else 0)
    )


def _take_actual_texts(letters: list[Letter]) -> None:
    """Chromium names ligatures and variant characters only so."""
    if any(letter.is_doubtful for letter in letters):
        for span, group in groupby(letters, key=lambda letter: letter.source.show.span):
            spanned = list(group)
            if span and span[1] and len(spanned) == 1 and spanned[0].is_doubtful:
                spanned[0].text, spanned[0].is_doubtful = span[1], False


class Rewriting:
    """Changes to content streams. They wait for `apply`, since pages may share a stream."""

    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self._pdf = pdf
        self._removed: dict[tuple[int, int], dict[tuple[int, int], Letter]] = defaultdict(dict)
        self._replaced: dict[tuple[int, int], dict[int, Any]] = defaultdict(dict)

    def remove(self, letters: Iterable[Letter]) -> None:
        for letter in letters:
            show, index, _ = letter.source
            self._removed[show.owner.objgen].setdefault((show.step, index), letter)

    def replace(self, owner: Any, step: int, instruction: Any) -> None:
        self._replaced[owner.objgen][step] = instruction

    @property
    def removed(self) -> Iterator[Letter]:
        return (letter for letters in self._removed.values() for letter in letters.values())

    def apply(self, but: set[tuple[int, int]]) -> None:
        for key in (self._removed.keys() | self._replaced.keys()) - but:
            owner = self._pdf.get_object(key)
            letters = [letter for _, letter in sorted(self._removed.get(key, {}).items())]
            steps = [self._replaced[key].get(step, one) for step, one in enumerate(steps_of(owner))]
            write_steps(self._pdf, owner, _without(steps, letters))


def write_steps(pdf: pikepdf.Pdf, owner: Any, steps: Iterable[Any]) -> None:
    data = pikepdf.unparse_content_stream(list(steps))
    if isinstance(owner, Stream):
        owner.write(data)
    else:
        owner.Contents = pdf.make_stream(data)


def _step(operator: str, *operands: Any) -> Any:
    return ContentStreamInstruction(list(operands), Operator(operator))


def _without(steps: list[Any], letters: list[Letter]) -> Iterator[Any]:
    by_step = {step: list(group) for step, group in groupby(letters, key=lambda one: one.source.show.step)}
    spans = {letter.source.show.span[0] for letter in letters if letter.source.show.span}
    waiting: list[Letter] = []
    for number, step in enumerate(steps):
        if gone := by_step.get(number):
            yield from _shown_without(step, gone[0].source.show, {letter.source.item for letter in gone})
            waiting += [letter for letter in gone if is_visible(letter)]
        elif number in spans:
            # It would go on spelling what was taken out.
            tag, properties = step.operands
            is_inline = part(properties, "/ActualText") is not None
            kept = (
                {key: value for key, value in properties.items() if key != "/ActualText"} if is_inline else {}
            )
            yield _step("BDC", tag, pikepdf.Dictionary(kept))
        else:
            yield step
        # A text object may not hold a path.
        if waiting and (str(step.operator) == "ET" or number == len(steps) - 1):
            yield from _boxes(waiting)
            waiting = []


def _shown_without(step: Any, show: Show, gone: set[int]) -> Iterator[Any]:
    if str(step.operator) == '"':
        yield from (_step("Tw", step.operands[0]), _step("Tc", step.operands[1]))
    if str(step.operator) in "'\"":
        yield _step("T*")
    items = list(show.items)
    for index, item in enumerate(items):
        # With the blanks within, whose places would tell how long each word was.
        is_within = (
            index - 1 in gone
            and index + 1 in gone
            and not isinstance(item, float)
            and show.state.font.signs[item].text.isspace()
        )
        if isinstance(item, bytes) and (index in gone or is_within):
            items[index] = -1000 * _advance(item, show.state) / (show.state.size or 1)
    merged: list[Any] = []
    # One number for all, since the width of each glyph would name it.
    for is_code, group in groupby(items, key=lambda item: isinstance(item, bytes)):
        some: list[Any] = list(group)
        merged.append(String(b"".join(some)) if is_code else round(sum(some), 3))
    yield _step("TJ", Array(merged))


def _boxes(letters: list[Letter]) -> Iterator[Any]:
    """In the stream that held the glyphs, so that a box is hidden, covered or repeated just as they were."""
    for line in lines_of(letters):
        yield _step("q")
        # A watermark's box keeps its faint colour, or it would hide the page.
        if abs(line[0].up) < _WATERMARK_SIZE:
            yield _step("g", 0)
        back = inverse(line[0].source.show.state.matrix)
        for number, corner in enumerate(quad_of(line)):
            point = at(corner, back)
            yield _step("l" if number else "m", round(point.real, 3), round(point.imag, 3))
        yield from (_step("f"), _step("Q"))


def inverse(matrix: Matrix) -> Matrix:
    a, b, c, d, e, f = matrix
    size = a * d - b * c or 1
    return d / size, -b / size, -c / size, a / size, (c * f - d * e) / size, (b * e - a * f) / size
