"""Follows content streams, and notes what they draw and where: text, pictures, and shapes that may be lettering."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, repeat
from typing import Any, NamedTuple

import pikepdf
from pikepdf import Array, Dictionary, Name, Stream, String

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.formats.pdf.geometry import IDENTITY, Box, Matrix, then
from artifacts.documents.formats.pdf.redaction.fonts import Font, Fonts

EVERYWHERE = Box(-1e9, -1e9, 1e9, 1e9)
UNIT = Box(0, 0, 1, 1)
_MOST_OPERATORS, _DEEPEST = 5_000_000, 40
_FILLS = frozenset(("f", "F", "f*", "B", "B*", "b", "b*"))
_PATH_ENDS = _FILLS | {"S", "s", "n"}
_SHOWS = frozenset(("Tj", "TJ", "'", '"'))
_TEXT_STATE = {
    "Tc": "spacing",
    "Tw": "word_spacing",
    "Tz": "stretch",
    "TL": "leading",
    "Ts": "rise",
    "Tr": "mode",
}


@dataclass(slots=True)
class State:
    matrix: Matrix
    font: Font
    clip: Box = EVERYWHERE
    size: float = 1
    spacing: float = 0
    word_spacing: float = 0
    stretch: float = 100
    leading: float = 0
    rise: float = 0
    mode: float = 0


class Show(NamedTuple):
    """Operator number `step` of `owner`. With no `line`, it goes on where the last one ended.

    `items` are codes, and adjustments. `span` is the step that gave it an `ActualText`, and that text.
    """

    owner: Any
    step: int
    state: State
    line: Matrix | None
    items: list[bytes | float]
    span: tuple[int, str] | None
    annotation: Any


class Placement(NamedTuple):
    """`picture` is a stream, or the step of `owner` that holds it inline. `shows` were drawn before it."""

    picture: Any
    owner: Any
    step: int
    resources: Any
    matrix: Matrix
    clip: Box
    shows: int

    @property
    def key(self) -> object:
        return self.picture.objgen if isinstance(self.picture, Stream) else (self.owner.objgen, self.step)


@dataclass
class Drawn:
    """`shapes` has the annotation that each is part of, if any. `covers` are fills that came after a picture."""

    shows: list[Show] = field(default_factory=list)
    placements: list[Placement] = field(default_factory=list)
    shapes: list[tuple[Box, Any]] = field(default_factory=list)
    covers: list[Box] = field(default_factory=list)
    owners: set[tuple[int, int]] = field(default_factory=set)
    # The owner, step and instruction of each mark that has properties of its own.
    marks: list[tuple[Any, int, Any]] = field(default_factory=list)


def steps_of(owner: Any) -> list[Any]:
    return list(pikepdf.parse_content_stream(owner))


def part(holder: Any, *keys: Any) -> Any:
    """None where a key is missing, or what should hold it is no dictionary."""
    for key in keys:
        holder = (
            holder.get(key)
            if isinstance(holder, Dictionary | Stream) and isinstance(key, str | Name)
            else None
        )
    return holder


def members(array: Any) -> list[Any]:
    return list(array) if isinstance(array, Array) else []  # type: ignore[call-overload]


def matrix_of(numbers: Any) -> Matrix:
    a, b, c, d, e, f = map(float, numbers or IDENTITY)
    return a, b, c, d, e, f


def rectangle(array: Any) -> Box:
    if len(numbers := members(array)) != 4:
        return EVERYWHERE
    left, bottom, right, top = map(float, numbers)
    return Box.around([(left, bottom), (right, top)])


def drawn_by(root: Any, fonts: Fonts) -> Drawn:
    """`root` is a page, with its annotations, or a content stream that no page draws."""
    walk = _Walk(fonts)
    state = State(IDENTITY, fonts.of(None))
    if part(root, "/Subtype") == Name.Image:
        return Drawn(placements=[Placement(root, root, 0, None, IDENTITY, EVERYWHERE, 0)])
    walk.run(root, root.get("/Resources", fonts.form_resources), state)
    for annotation in members(part(root, "/Annots")):
        look = part(annotation, "/AP", "/N")
        if isinstance(
            look := look if isinstance(look, Stream) else part(look, part(annotation, "/AS")), Stream
        ):
            inner = rectangle(look.get("/BBox")).moved(matrix_of(look.get("/Matrix")))
            outer = rectangle(annotation.get("/Rect"))
            x, y = outer.width / (inner.width or 1) or 1, outer.height / (inner.height or 1) or 1
            fitted = (x, 0, 0, y, outer.left - x * inner.left, outer.bottom - y * inner.bottom)
            walk.annotation = annotation
            walk.enter(look, fonts.form_resources, replace(state, matrix=fitted))
    return walk.drawn


def roots_of(pdf: pikepdf.Pdf, fonts: Fonts) -> Iterator[tuple[int, Any, Drawn]]:
    """Each page with its number, and then with 0 what no page draws: spare pictures, a button's other looks."""
    reached: set[object] = set()
    for number, root in chain(enumerate((page.obj for page in pdf.pages), 1), zip(repeat(0), _drawable(pdf))):
        if number or root.objgen not in reached:
            yield number, root, (drawn := drawn_by(root, fonts))
            reached |= drawn.owners | {placement.key for placement in drawn.placements}


def _drawable(pdf: pikepdf.Pdf) -> Iterator[Any]:
    pictures, masks = [], set()
    for one in pdf.objects:
        if part(one, "/Subtype") == Name.Image and isinstance(one, Stream):
            pictures.append(one)
            masks |= {mask.objgen for key in ("/SMask", "/Mask") if isinstance(mask := one.get(key), Stream)}
        elif (isinstance(one, Stream) and "/BBox" in one and "/ShadingType" not in one) or part(
            one, "/Type"
        ) in (Name.Page, Name.Template):
            yield one
        elif isinstance(glyphs := part(one, "/CharProcs"), Dictionary):
            for glyph in glyphs.values():
                if isinstance(glyph, Stream) and re.search(rb"\bBT\s", glyph.read_bytes()):
                    glyph.Resources = glyph.get("/Resources", one.get("/Resources", Dictionary()))
                    yield glyph
    yield from (picture for picture in pictures if picture.objgen not in masks)


class _Walk:
    def __init__(self, fonts: Fonts) -> None:
        self.drawn, self.annotation = Drawn(), None
        self._fonts, self._count = fonts, 0
        self._open: list[tuple[int, int]] = []

    def enter(self, form: Any, resources: Any, state: State) -> None:
        if isinstance(form, Stream) and form.objgen not in self._open:
            matrix = then(matrix_of(form.get("/Matrix")), state.matrix)
            clip = state.clip.within(rectangle(form.get("/BBox")).moved(matrix))
            self.run(form, form.get("/Resources", resources), replace(state, matrix=matrix, clip=clip))

    def run(self, owner: Any, resources: Any, state: State) -> None:
        steps = steps_of(owner)
        self._count += len(steps)
        if self._count > _MOST_OPERATORS or len(self._open) > _DEEPEST:
            raise DocumentError(Problem.TOO_COMPLEX, "A page of the PDF draws too much to be redacted.")
        self._open.append(owner.objgen)
        self.drawn.owners.add(owner.objgen)
        base, saved, path, line, is_new_line = state, [], _Path(), IDENTITY, True
        spans: list[tuple[int, str] | None] = [None]
        # A state is replaced and never changed, since each `Show` keeps its own.
        for step, instruction in enumerate(steps):
            operator, operands = str(instruction.operator), instruction.operands
            try:
                if operator in _SHOWS:
                    if operator == '"':
                        state = replace(state, word_spacing=float(operands[0]), spacing=float(operands[1]))
                    if operator in "'\"":
                        line, is_new_line = then((1, 0, 0, 1, 0, -state.leading), line), True
                    items = list(items_of(operands[-1], state.font))
                    start, is_new_line = line if is_new_line else None, False
                    self.drawn.shows.append(
                        Show(owner, step, state, start, items, spans[-1], self.annotation)
                    )
                elif operator in ("Td", "TD", "T*"):
                    x, y = (0, -state.leading) if operator == "T*" else map(float, operands[-2:])
                    state = replace(state, leading=-y) if operator == "TD" else state
                    line, is_new_line = then((1, 0, 0, 1, x, y), line), True
                elif operator in ("BT", "Tm"):
                    line, is_new_line = matrix_of(list(operands)[-6:] if operator == "Tm" else None), True
                elif operator == "Tf":
                    font = self._fonts.of(part(resources, "/Font", operands[-2]))
                    state = replace(state, font=font, size=float(operands[-1]))
                elif operator in _TEXT_STATE:
                    state = replace(state, **{_TEXT_STATE[operator]: float(operands[-1])})  # type: ignore[arg-type]
                elif operator == "q":
                    saved.append(state)
                elif operator == "Q":
                    state = saved.pop()
                elif operator == "cm":
                    state = replace(state, matrix=then(matrix_of(list(operands)[-6:]), state.matrix))
                elif operator in _PATH_ENDS:
                    state, path = self._painted(path, operator, state), _Path()
                elif operator in ("BMC", "BDC", "DP"):
                    if isinstance(operands[-1], Dictionary) and operands[-1].keys() != {"/MCID"}:
                        self.drawn.marks.append((owner, step, instruction))
                    given = part(resources, "/Properties", operands[-1]) or operands[-1]
                    actual = part(given, "/ActualText")
                    if operator != "DP":
                        spans.append((step, str(actual)) if isinstance(actual, String) else spans[-1])
                elif operator == "EMC":
                    spans = spans[:-1] or [None]
                elif operator in ("Do", "INLINE IMAGE"):
                    drawn = (
                        part(resources, "/XObject", operands[0]) if operator == "Do" else instruction.iimage
                    )
                    if operator == "Do" and part(drawn, "/Subtype") != Name.Image:
                        self.enter(drawn, resources, state)
                    else:
                        shows = len(self.drawn.shows)
                        self.drawn.placements.append(
                            Placement(drawn, owner, step, resources, state.matrix, state.clip, shows)
                        )
                elif operator in ("scn", "SCN"):
                    self._pattern(part(resources, "/Pattern", operands[-1]), resources, base)
                elif operator == "gs":
                    given = part(resources, "/ExtGState", operands[0])
                    self.enter(part(given, "/SMask", "/G"), resources, state)
                    if font_and_size := members(part(given, "/Font")):
                        state = replace(
                            state, font=self._fonts.of(font_and_size[0]), size=float(font_and_size[1])
                        )
                else:
                    path.add(operator, operands)
            except (IndexError, TypeError, ValueError):
                continue  # As a viewer does.
        self._open.pop()

    def _pattern(self, pattern: Any, resources: Any, base: State) -> None:
        if isinstance(pattern, Stream) and pattern.objgen not in self.drawn.owners:
            before = len(self.drawn.shapes)
            self.enter(pattern, resources, base)
            if len(self.drawn.shapes) > before:
                self.drawn.shapes.append((EVERYWHERE, self.annotation))

    def _painted(self, path: "_Path", operator: str, state: State) -> State:
        if not path.points:
            return state
        box = Box.around(path.points).moved(state.matrix)
        if path.may_be_lettering and (operator != "n" or path.clips):
            self.drawn.shapes.append((box, self.annotation))
        elif operator in _FILLS:
            if self.drawn.placements or self.drawn.shapes:
                self.drawn.covers.append(box.within(state.clip))
        return replace(state, clip=state.clip.within(box)) if path.clips else state


def items_of(shown: Any, font: Font) -> Iterator[bytes | float]:
    for item in members(shown) or [shown]:
        if isinstance(item, String):
            font.used.update(codes := font.codes(bytes(item)))
            yield from codes
        elif not isinstance(item, pikepdf.Object | None):
            yield float(item)


class _Path:
    """Rules, boxes, rounded boxes and circles are plain. The outline of a word has more to it."""

    def __init__(self) -> None:
        self.points: list[tuple[float, float]] = []
        self.clips = self.may_be_lettering = False
        self._lines = self._curves = self._parts = 0

    def add(self, operator: str, operands: Any) -> None:
        if operator in ("W", "W*"):
            self.clips = True
        elif operator == "re":
            x, y, width, height = map(float, operands)
            self.points += [(x, y), (x + width, y + height)]
            self._parts += 1
            self.may_be_lettering |= self._parts > 100
        elif operator in ("m", "l", "c", "v", "y"):
            self.points.append((float(operands[-2]), float(operands[-1])))
            if operator == "m":
                self._lines = self._curves = 0
            self._lines += operator == "l"
            self._curves += operator in "cvy"
            self.may_be_lettering |= self._lines > 5 or self._curves > 4
