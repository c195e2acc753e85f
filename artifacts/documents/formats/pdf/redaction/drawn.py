"""What the content streams of a page draw, and where."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pikepdf import Stream

from artifacts.documents.formats.pdf.geometry import Box, Matrix
from artifacts.documents.formats.pdf.redaction.fonts import Font
from artifacts.documents.formats.pdf.redaction.objects import EVERYWHERE

UNIT = Box(0, 0, 1, 1)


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
    is_white: bool = False
    # None unless this very stream chose the font, by that name.
    font_name: Any = None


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
    annotation: int | None
    covers: int


class Outline(NamedTuple):
    """Ink that may be lettering, with the number of its annotation, if any. `covers` were drawn before it."""

    box: Box
    annotation: int | None
    covers: int
    is_visible: bool = True


class Placement(NamedTuple):
    """`picture` is a stream, or the step of `owner` that holds it inline. `shows` and `covers` came before."""

    picture: Any
    owner: Any
    step: int
    resources: Any
    matrix: Matrix
    clip: Box
    shows: int
    covers: int

    @property
    def box(self) -> Box:
        return UNIT.moved(self.matrix)

    @property
    def is_opaque(self) -> bool:
        entries = self.picture if isinstance(self.picture, Stream) else self.picture.obj
        return "/SMask" not in entries and "/Mask" not in entries and not entries.get("/ImageMask")

    @property
    def key(self) -> object:
        return self.picture.objgen if isinstance(self.picture, Stream) else (self.owner.objgen, self.step)


@dataclass
class Drawn:
    """`covers` are plain fills and opaque pictures, in the order in which they hide what is under them."""

    shows: list[Show] = field(default_factory=list)
    placements: list[Placement] = field(default_factory=list)
    outlines: list[Outline] = field(default_factory=list)
    covers: list[Box] = field(default_factory=list)
    owners: set[tuple[int, int]] = field(default_factory=set)
    # The owner, step and instruction of each mark that has properties of its own.
    marks: list[tuple[Any, int, Any]] = field(default_factory=list)


class Path:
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
