"""The parts of a document in reading order, whatever its format: what readers yield and builders take.

Every text is a `str`, which may carry formatting (see `spans`). `extract` loads this at each start, so it
imports nothing that only a builder needs.
"""

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, StrEnum, auto
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from artifacts.documents.content.text_map import Passage

if TYPE_CHECKING:
    from artifacts.documents.content.charts import ChartStyle, Series
    from artifacts.documents.content.flowcharts import Flowchart


class Unit(StrEnum):
    PAGE = "page"
    SLIDE = "slide"
    SHEET = "sheet"


class Aside(StrEnum):
    """Kinds of text that stand beside the body."""

    HEADER = "header"
    FOOTER = "footer"
    FOOTNOTE = "footnote"
    ENDNOTE = "endnote"
    COMMENT = "comment"
    SPEAKER_NOTES = "speaker notes"
    TEXT_BOX = "text box"
    PICTURE = "picture"
    CHART = "chart"
    LINK = "link"
    FORM_FIELD = "form field"
    STRUCK_OUT = "struck out"


class Role(Enum):
    BODY = auto()
    QUOTE = auto()
    CODE = auto()
    FOOTNOTE = auto()


class Align(StrEnum):
    LEFT = "left"
    CENTER = "center"
    RIGHT = "right"


class Rules(StrEnum):
    """The lines that a new table has."""

    THEME = "theme"
    GRID = "grid"
    NONE = "none"


class Merge(NamedTuple):
    """A cell that spans others, counted from 0."""

    row: int
    column: int
    rows: int
    columns: int


class Caption(NamedTuple):
    """`text` is without the `word` and `number`, such as Table and 3, which an unnumbered one lacks."""

    text: str
    word: str = ""
    number: int = 0
    anchor: str = ""

    @property
    def label(self) -> str:
        return f"{self.word} {self.number}".strip() if self.number else ""


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Addressed:
    """`at` says where a block that was read stands in its document. A new one has no address."""

    at: str = field(default="", kw_only=True, compare=False)


@dataclass(frozen=True)
class Section(Addressed):
    """The start of a page, slide or sheet: number `number` of `total`. With `ocr`, text on it is from a picture."""

    unit: Unit
    number: int
    total: int
    name: str = ""
    hidden: bool = False
    ocr: bool = False

    def __str__(self) -> str:
        return f"{self.unit} {self.number} of {self.total}" + (f": {self.name}" if self.name else "")


@dataclass(frozen=True)
class Heading(Addressed):
    """A new one's `number`, such as `2.1` or `第三條`, is not part of its text. `layout` is asked of a slide."""

    level: int
    text: str
    _: KW_ONLY
    number: str = ""
    anchor: str = ""
    align: Align | None = None
    layout: str = ""
    is_unnumbered: bool = False


@dataclass(frozen=True)
class Paragraph(Addressed):
    """`depth` counts the list items that it lies within."""

    text: str
    role: Role = Role.BODY
    depth: int = 0
    align: Align | None = None


@dataclass(frozen=True)
class ListItem(Addressed):
    """`marker` is the number as the document shows it, or a hyphen for any bullet."""

    depth: int
    marker: str
    text: str
    anchor: str = field(default="", kw_only=True)

    @property
    def number(self) -> int | None:
        """None for a bullet, and for a marker that is not in digits."""
        digits = self.marker.strip("(.)")
        return int(digits) if digits.isdecimal() else None


@dataclass(frozen=True)
class Table(Addressed):
    """Rows of equal length, the header first. A merged cell's text stands once, in its first cell.

    Empty rows are left out, so `row_numbers` says which these are. A sheet also leaves out empty
    columns, and gives its formulas by cell. Its cells may be `Figure`s.

    Only a new one has the fields from `aligns` on. `widths` are shares, and `pictures` stand in cells, by row and
    column.
    """

    rows: list[list[str]]
    columns: list[str] = field(default_factory=list)
    row_numbers: list[int] = field(default_factory=list, compare=False)
    formulas: dict[str, str] = field(default_factory=dict)
    _: KW_ONLY
    aligns: tuple[Align, ...] = ()
    has_header: bool = True
    rules: Rules = Rules.THEME
    merges: tuple[Merge, ...] = ()
    widths: tuple[float, ...] = ()
    pictures: dict[tuple[int, int], "Picture"] = field(default_factory=dict)
    caption: Caption | None = None

    @property
    def column_aligns(self) -> tuple[Align, ...]:
        return self.aligns or (Align.LEFT,) * len(self.rows[0])


@dataclass(frozen=True)
class Note(Addressed):
    """`label` says whose it is or what it belongs to: an author, a cell, a footnote's number."""

    kind: Aside
    text: str
    label: str = ""


@dataclass(frozen=True)
class Comment(Note):
    """One that knows the words that it is `about`, or the comment that it is a `reply_to`."""

    about: str = ""
    reply_to: str = ""
    resolved: bool = False


class Choice(NamedTuple):
    shown: str
    stored: str


@dataclass(frozen=True)
class FormField(Note):
    """One that knows what it takes. Its `text` is only its value, so that a search finds no other choice."""

    field_type: str = "text"
    choices: tuple[Choice, ...] = ()
    required: bool = False
    read_only: bool = False
    max_length: int = 0


@dataclass(frozen=True, eq=False, repr=False)
class Picture:
    """PNG or JPEG bytes, the right way up, and their size in points: the natural one, unless `is_sized`.

    `share` is a width that was asked for as a part of the text's.
    """

    data: bytes
    width: float
    height: float
    description: str
    caption: Caption | None = None
    align: Align | None = None
    is_sized: bool = False
    share: float = 0


@dataclass(frozen=True, repr=False)
class Chart:
    """For a scatter chart the categories are the x values."""

    style: "ChartStyle"
    categories: tuple[str, ...]
    series: tuple["Series", ...]
    caption: Caption | None = None

    @property
    def values(self) -> list[float]:
        return [value for one in self.series for value in one.values if value is not None]

    @property
    def number_format(self) -> str:
        return self.style.format_of(self.values)

    @property
    def description(self) -> str:
        return self.style.title or ", ".join(series.name for series in self.series)


class Diagram(NamedTuple):
    flowchart: "Flowchart"
    caption: Caption | None = None


class Equation(NamedTuple):
    """On a line of its own. Its caption has no text, only a number."""

    tex: str
    caption: Caption | None = None


class Callout(NamedTuple):
    """`kind` is note, tip, important, warning or caution. `title` may be empty."""

    kind: str
    title: str
    blocks: tuple["NewBlock", ...]


class Columns(NamedTuple):
    """Side by side; `widths` are shares. In a signature block each is one party's, and is signed by hand."""

    columns: tuple[tuple["NewBlock", ...], ...]
    widths: tuple[float, ...] = ()
    is_signatures: bool = False


class Break(Enum):
    """The last three say that a new page is turned that way, and that the contents stand here."""

    RULE = auto()
    PAGE = auto()
    LANDSCAPE = auto()
    PORTRAIT = auto()
    CONTENTS = auto()


class Caveat(NamedTuple):
    """Something the reader of the text must know, such as a page that could not be read."""

    text: str


Block = Section | Heading | Paragraph | ListItem | Table | Note
# A reader describes a picture or a chart in a note, where a builder needs the thing itself.
NewBlock = (
    Heading
    | Paragraph
    | ListItem
    | Table
    | Note
    | Picture
    | Chart
    | Diagram
    | Equation
    | Callout
    | Columns
    | Break
)
Item = Block | Caveat | Passage

BULLET = "-"
# Spans are numbers in the file, so a few bytes could otherwise ask for any number of empty cells.
MAX_SPAN = 1024


def table_of(rows: list[list[str]], at: str = "", first_row: int = 1) -> list[Table]:
    """The ragged `rows` as one table, or as none if they hold no text."""
    kept = {number: row for number, row in enumerate(rows, first_row) if any(row)}
    width = max((index + 1 for row in kept.values() for index, cell in enumerate(row) if cell), default=0)
    even = [row[:width] + [""] * (width - len(row)) for row in kept.values()]
    return [Table(even, row_numbers=list(kept), at=at)] if kept else []


def struck_out(pieces: Iterable[tuple[str, bool]]) -> list[Note]:
    """Each stretch of a paragraph's pieces that has a line through it: a cancelled price is no price."""
    stretches = (group for struck, group in groupby(pieces, key=lambda piece: piece[1]) if struck)
    texts = ("".join(text for text, _ in stretch).strip() for stretch in stretches)
    return [Note(Aside.STRUCK_OUT, text) for text in texts if text]


def plain(block: Block | NewBlock) -> str:
    """The block's own words, with no markup and no labels of ours."""
    match block:
        case Section():
            return block.name
        case Table():
            return "\n".join("\t".join(row).rstrip() for row in block.rows)
        case ListItem() if block.marker != BULLET:
            return f"{block.marker} {block.text}"
        case Picture(caption=caption):
            return caption.text if caption else ""
        case Diagram(flowchart):
            return flowchart.text
        case Equation(tex):
            return tex
        case Callout(_, title, blocks):
            return "\n".join((title, shown_text(blocks)))
        case Columns(columns):
            return "\n".join(map(shown_text, columns))
        case Chart(style, categories, series):
            names = (one.name for one in series)
            return "\n".join((style.title, style.x_title, style.y_title, *categories, *names))
        case Break():
            return ""
    return block.text


def every_block(blocks: Iterable[NewBlock]) -> Iterator[NewBlock]:
    """In reading order, each callout or set of columns before what it holds."""
    for block in blocks:
        yield block
        if isinstance(block, Callout):
            yield from every_block(block.blocks)
        elif isinstance(block, Columns):
            yield from every_block(each for column in block.columns for each in column)


def shown_text(blocks: Iterable[NewBlock]) -> str:
    """Every character that would stand on the page, where a note does not."""
    return "\n".join(plain(block) for block in blocks if not isinstance(block, Note))


def flatten(blocks: list[Block]) -> str:
    """Several blocks as one text, such as a cell's. Struck-out words are already part of their paragraph."""
    once = (block for block in blocks if not (isinstance(block, Note) and block.kind is Aside.STRUCK_OUT))
    return "\n".join(filter(None, map(plain, once)))


def cell_text(blocks: list[Block], notes: list[Block]) -> str:
    """The text of a table cell. Its notes cannot stand inside it, so they are moved to `notes`."""
    notes.extend(block for block in blocks if isinstance(block, Note))
    return flatten([block for block in blocks if not isinstance(block, Note)])
