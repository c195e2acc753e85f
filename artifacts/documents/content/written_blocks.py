"""A document as the writers see it: a flat run of blocks, with no trace of the syntax it came from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto

from artifacts.documents.content.numbers.display import formatter
from artifacts.documents.content.numbers.format_codes import format_for
from artifacts.documents.content.numbers.parsing import is_total_label
from artifacts.documents.content.text_width import text_width


@dataclass(frozen=True)
class Span:
    """Text in one style. A newline in it is a line break."""

    text: str
    bold: bool = False
    italic: bool = False
    underline: bool = False
    strike: bool = False
    code: bool = False
    superscript: bool = False
    subscript: bool = False
    link: str = ""


Text = tuple[Span, ...]


def plain(text: Text) -> str:
    return "".join(span.text for span in text)


def cut(text: Text, start: int, end: int) -> Text:
    """The characters from `start` up to `end`, in their styles."""
    spans, at = [], 0
    for span in text:
        if part := span.text[max(start - at, 0) : max(end - at, 0)]:
            spans.append(replace(span, text=part))
        at += len(span.text)
    return tuple(spans)


@dataclass(frozen=True)
class Heading:
    level: int
    text: Text

    @property
    def anchor(self) -> str:
        """What a link to this heading says after its `#`."""
        return re.sub(r"[^\w -]", "", plain(self.text).casefold()).replace(" ", "-")


class Role(Enum):
    BODY = auto()
    QUOTE = auto()
    CODE = auto()
    FOOTNOTE = auto()


@dataclass(frozen=True)
class Paragraph:
    """`depth` counts the list items that it lies within."""

    text: Text
    role: Role = Role.BODY
    depth: int = 0


@dataclass(frozen=True)
class Item:
    """A list item. `level` starts at 0; a bullet has no `number`."""

    text: Text
    level: int
    number: int | None


class Align(StrEnum):
    LEFT = "left"
    CENTER = "center"
    RIGHT = "right"


@dataclass(frozen=True)
class Table:
    """`rows[0]` is the header, and every row is as long as `aligns`."""

    rows: tuple[tuple[Text, ...], ...]
    aligns: tuple[Align, ...]

    @property
    def columns(self) -> list[list[str]]:
        return [list(map(plain, column)) for column in zip(*self.rows, strict=True)]

    @property
    def ends_in_total(self) -> bool:
        return len(self.rows) > 2 and is_total_label(plain(next(filter(None, self.rows[-1]), ())))

    def insets(self, points: float) -> list[float]:
        """The extra room before each column: words that follow figures would otherwise run into them."""
        pairs = zip((Align.LEFT, *self.aligns), self.aligns, strict=False)
        return [points * (pair == (Align.RIGHT, Align.LEFT)) for pair in pairs]


@dataclass(frozen=True)
class Picture:
    """PNG or JPEG bytes, the right way up, and their natural size in points."""

    data: bytes
    width: float
    height: float
    description: str
    caption: str


# Up to this many bars carry their value; more would run into each other.
MAX_LABELLED = 12
# Between groups of bars, in percent of one bar.
BAR_GAP = 55


class ChartKind(StrEnum):
    COLUMN = "column"
    BAR = "bar"
    LINE = "line"
    AREA = "area"
    PIE = "pie"
    DOUGHNUT = "doughnut"
    SCATTER = "scatter"

    @property
    def is_round(self) -> bool:
        return self in (ChartKind.PIE, ChartKind.DOUGHNUT)


@dataclass(frozen=True)
class ChartStyle:
    kind: ChartKind
    title: str = ""
    stacked: bool = False
    number_format: str = ""
    x_title: str = ""
    y_title: str = ""

    def labels(self, series: Sequence[Sequence[object]], shown: str, width_ems: float) -> bool:
        """Whether each bar has room for its value, and so needs no scale and no lines to be read off."""
        values = [value for one in series for value in one]
        if self.kind not in (ChartKind.COLUMN, ChartKind.BAR) or self.stacked or len(values) > MAX_LABELLED:
            return False
        # A label may reach into the gap beside its column, but not over another column.
        widths_in_group = 1 if len(series) == 1 else len(series) + BAR_GAP / 100
        room = width_ems / len(series[0]) / widths_in_group
        texts = (formatter(shown)(str(value)) for value in values if isinstance(value, int | float))
        return self.kind is ChartKind.BAR or all(text_width(text, 1) + 0.5 <= room for text in texts)


@dataclass(frozen=True)
class Series:
    name: str
    values: tuple[float | None, ...]


@dataclass(frozen=True)
class Chart:
    """For a scatter chart the categories are the x values."""

    style: ChartStyle
    categories: tuple[str, ...]
    series: tuple[Series, ...]

    @property
    def values(self) -> list[float]:
        return [value for one in self.series for value in one.values if value is not None]

    def is_labelled(self, width_ems: float) -> bool:
        return self.style.labels([one.values for one in self.series], self.number_format, width_ems)

    @property
    def number_format(self) -> str:
        return self.style.number_format or format_for(self.values)

    @property
    def description(self) -> str:
        return self.style.title or ", ".join(series.name for series in self.series)


@dataclass(frozen=True)
class Comment:
    """Not for the page. On a slide it is a speaker's note."""

    text: str


class Break(Enum):
    RULE = auto()
    PAGE = auto()


Block = Heading | Paragraph | Item | Table | Picture | Chart | Comment | Break


def text_of(block: Block) -> str:
    """Every character that the block shows."""
    match block:
        case Heading() | Paragraph() | Item():
            return plain(block.text)
        case Table():
            return "\n".join("\t".join(map(plain, row)) for row in block.rows)
        case Picture():
            return block.caption
        case Chart(style, categories, series):
            names = (one.name for one in series)
            return "\n".join((style.title, style.x_title, style.y_title, *categories, *names))
    return ""
