"""Places the glyphs of a content stream, and takes some out so that their neighbours stay where they are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import pikepdf
from pikepdf import Array, Stream, String

from artifacts.documents.formats.pdf.geometry import IDENTITY, Matrix, then
from artifacts.documents.formats.pdf.redaction.boxes import (
    box_alone,
    box_in_line,
    give_font,
    operation,
    plain_box,
)
from artifacts.documents.formats.pdf.redaction.drawn import Drawn, Show, State
from artifacts.documents.formats.pdf.redaction.letters import (
    ASCENT,
    DESCENT,
    Letter,
    Line,
    at,
    lines_of,
    quad_of,
)
from artifacts.documents.formats.pdf.redaction.objects import part, steps_of

_INVISIBLE = 3
_WATERMARK_SIZE = 40


class Glyph(NamedTuple):
    """Number `item` of `show`, which is number `order` of its page. It is letter `number` of the page."""

    show: Show
    item: int
    order: int
    number: int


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
                glyph = Glyph(show, index, order, len(letters))
                letters.append(Letter(text, origin + ahead * pen, along, up, is_unknown, glyph))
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
            show, index, *_ = letter.source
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
            steps = [self._replaced[key].get(number, one) for number, one in enumerate(steps_of(owner))]
            has_font = any(map(is_visible, letters)) and give_font(self._pdf, owner)
            write_steps(self._pdf, owner, _without(steps, letters, has_font))


def write_steps(pdf: pikepdf.Pdf, owner: Any, steps: Iterable[Any]) -> None:
    data = pikepdf.unparse_content_stream(list(steps))
    if isinstance(owner, Stream):
        owner.write(data)
    else:
        owner.Contents = pdf.make_stream(data)


def _without(steps: list[Any], letters: list[Letter], has_font: bool) -> Iterator[Any]:
    """A box is in the stream that held the glyphs, so that it is hidden, covered or repeated just as they were."""
    by_step = {
        number: list(group) for number, group in groupby(letters, key=lambda one: one.source.show.step)
    }
    spans = {letter.source.show.span[0] for letter in letters if letter.source.show.span}
    lines = {line[0]: line for line in _boxed(letters)}
    waiting: list[Any] = []
    for number, one in enumerate(steps):
        if gone := by_step.get(number):
            boxes: dict[int, list[Any]] = {letter.source.item: [] for letter in gone}
            for line in (lines[letter] for letter in gone if letter in lines):
                boxes[line[0].source.item], later = _box(line, has_font)
                waiting += later
            yield from _shown_without(one, gone[0].source.show, boxes)
        elif number in spans:
            # It would go on spelling what was taken out.
            tag, properties = one.operands
            is_inline = part(properties, "/ActualText") is not None
            kept = (
                {key: value for key, value in properties.items() if key != "/ActualText"} if is_inline else {}
            )
            yield operation("BDC", tag, pikepdf.Dictionary(kept))
        else:
            yield one
        if str(one.operator) == "ET" or number == len(steps) - 1:
            yield from waiting
            waiting = []


def _shown_without(shown: Any, show: Show, gone: dict[int, list[Any]]) -> Iterator[Any]:
    """`gone` has the items to take out, each with the steps to put before it."""
    if str(shown.operator) == '"':
        yield from (operation("Tw", shown.operands[0]), operation("Tc", shown.operands[1]))
    if str(shown.operator) in "'\"":
        yield operation("T*")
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
    for start, end in pairwise(sorted({0, len(items), *filter(gone.get, gone)})):
        merged: list[Any] = []
        # One number for all, since the width of each glyph would name it.
        for is_code, group in groupby(items[start:end], key=lambda item: isinstance(item, bytes)):
            some: list[Any] = list(group)
            merged.append(String(b"".join(some)) if is_code else round(sum(some), 3))
        yield from (*gone.get(start, ()), operation("TJ", Array(merged)))


def _boxed(letters: list[Letter]) -> Iterator[Line]:
    """No box runs over a letter that stays, nor on to where something else clips or covers it."""

    def stretch(pair: tuple[int, Letter]) -> object:
        show, *_, number = pair[1].source
        return number - pair[0], show.state.clip, show.covers

    for _, pairs in groupby(enumerate(filter(is_visible, letters)), key=stretch):
        yield from lines_of(letter for _, letter in pairs)


def _box(line: Line, has_font: bool) -> tuple[list[Any], Iterable[Any]]:
    """The steps within its text object, or else those after it."""
    quad = tuple(at(corner, inverse(line[0].source.show.state.matrix)) for corner in quad_of(line))
    # A watermark's box keeps its faint colour, or it would hide the page.
    is_black = abs(line[0].up) < _WATERMARK_SIZE
    if not (has_font and is_black):
        return [], plain_box(quad, is_black=is_black)
    return (within, ()) if (within := box_in_line(line)) else ([], box_alone(quad))


def inverse(matrix: Matrix) -> Matrix:
    a, b, c, d, e, f = matrix
    size = a * d - b * c or 1
    return d / size, -b / size, -c / size, a / size, (c * f - d * e) / size, (b * e - a * f) / size
