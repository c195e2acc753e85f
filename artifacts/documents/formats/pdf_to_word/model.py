"""What is kept of a page on its way to Word. Measures are points on the upright page, upwards."""

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from artifacts.documents.content.blocks import Merge
from artifacts.documents.content.clause_counts import MARKER
from artifacts.documents.formats.pdf.geometry import Box

T = TypeVar("T", bound=Hashable)

BULLETS = "•◦▪■●○◆◇➢►▶‣⁃·・\uf0b7\uf0a7"
# What an item of a list begins with, and the blanks after it.
LABEL = re.compile(
    rf"([{BULLETS}]|[-–o](?=\t)|[-–](?= [^\d$€£¥])|{MARKER}|\d{{1,2}}\.(?=[\u2e80-\ud7af]))(\s*)(?=\S)"
)
ARTICLE = re.compile(r"第\s?[\d〇零一二三四五六七八九十百]{1,5}\s?[編章節节條条](?=[\s（(【]|$)")

CAPTION = re.compile(r"(?i)(fig(ure|\.)?|table|chart|[圖图図表])\s*[\d一二三四五六七八九十]")


class Look(NamedTuple):
    """`shift` is Word's name for raised or lowered text. `is_doubtful`: OCR may have misread it."""

    font: str = ""
    size: float = 0
    bold: bool = False
    italic: bool = False
    colour: str = "000000"
    underline: bool = False
    strike: bool = False
    shift: str = ""
    link: str = ""
    is_doubtful: bool = False
    # Pale text on a picture has a dark ground of its own.
    is_shaded: bool = False


@dataclass
class Figure:
    """A picture. One with a `wrap` floats: text goes round it or lies over it, or it hangs from the top of the page."""

    box: Box
    data: bytes
    description: str = ""
    wrap: str = ""


class Run(NamedTuple):
    """It may stand for a figure, for the mark of a footnote, or for a field such as PAGE."""

    text: str
    look: Look = Look()
    figure: Figure | None = None
    note: "list[Run] | None" = None
    code: str = ""


class Stop(NamedTuple):
    """Where the text after a tab begins and ends."""

    left: float
    right: float
    leader: str = "none"


@dataclass
class Item:
    """Its column, one of `columns`, reaches from `left` to `right`."""

    box: Box
    page: int = field(default=0, kw_only=True)
    left: float = field(default=0, kw_only=True)
    right: float = field(default=0, kw_only=True)
    columns: int = field(default=1, kw_only=True)


@dataclass
class Line(Item):
    """`level` is that of the heading which a tag or a bookmark says it is. `rule` is the colour of one below it.

    Its first word ends at `first_end`, and what follows any label begins at `words_left`.
    """

    runs: list[Run]
    look: Look = field(default_factory=Look)
    stops: list[Stop] = field(default_factory=list)
    first_end: float = 0
    words_left: float = 0
    fill: str = ""
    rule: str = ""
    level: int = 0
    # Known from the other cells of its column.
    align: str = ""
    # Where a figure on its right leaves it no more room.
    obstacle: float = math.inf
    floats: list[Figure] = field(default_factory=list)

    @property
    def text(self) -> str:
        return text_of(self.runs)


@dataclass
class Cell:
    """`borders` are colours, by side."""

    box: Box
    merge: Merge
    lines: list[Line]
    fill: str = ""
    borders: dict[str, str] = field(default_factory=dict)


@dataclass
class Table(Item):
    """A cell that spans rows is in each of them. The first `header_rows` are repeated on every page."""

    edges: list[float]
    rows: list[list[Cell]]
    header_rows: int = 0
    # Its `page` is its last.
    more_pages: int = 0


@dataclass
class Paragraph:
    """`runs` are without the `label` once Word's numbering shows that."""

    lines: list[Line]
    runs: list[Run]
    style: str = "Body Text"
    label: str = ""
    is_kept: bool = False

    @property
    def text(self) -> str:
        return text_of(self.runs)

    @property
    def look(self) -> Look:
        return main_look(self.runs) if len(self.lines) > 1 else self.lines[0].look


@dataclass
class Page:
    number: int
    paper: Box
    items: list[Line | Table]
    is_scan: bool = False
    header: list[Line] = field(default_factory=list)
    footer: list[Line] = field(default_factory=list)
    # The number that it bears.
    folio: int | None = None
    # What a reader would miss, by name.
    lost: list[str] = field(default_factory=list)


def text_of(runs: Iterable[Run]) -> str:
    return "".join(run.text for run in runs)


def cut(runs: list[Run], start: int, end: int | None = None) -> list[Run]:
    kept, at = [], 0
    for run in runs:
        if part := run.text[max(start - at, 0) : None if end is None else max(end - at, 0)]:
            kept.append(run._replace(text=part))
        at += len(run.text)
    return kept


def main_look(runs: Iterable[Run]) -> Look:
    """That of most characters."""
    counts: Counter[Look] = Counter()
    for run in runs:
        counts[Look(*run.look[:5])] += len(run.text.strip())
    return max(counts, key=counts.__getitem__, default=Look())


def commonest(values: Iterable[T], default: T) -> T:
    counts = Counter(values)
    return max(counts, key=counts.__getitem__, default=default)


def every_line(items: Iterable[Line | Table]) -> Iterator[Line]:
    for item in items:
        if isinstance(item, Line):
            yield item
        else:
            cells = {id(cell): cell for row in item.rows for cell in row}
            yield from (line for cell in cells.values() for line in cell.lines)


def is_bold(line: Line) -> bool:
    return all(run.look.bold for run in line.runs if run.text.strip())
