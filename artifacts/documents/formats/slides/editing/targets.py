"""From an address to the elements that it names."""

import re
from enum import StrEnum
from typing import NamedTuple

from artifacts.documents.content.addresses import by_words, spelled
from artifacts.documents.content.selection import folded
from artifacts.documents.errors import InputError
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.formats.slides.layouts import Slide
from artifacts.documents.package.elements import Element

_ADDRESS = re.compile(r"slide(\d+)(?:\.(([a-z]+)\d*)(?:\.r(\d+))?(?:\.c(\d+))?(?:\.p(\d+))?(\..*)?)?")
_STRETCH = re.compile(r"slides? ?(\d{1,5}) ?(?:[-–~:]|\.\.|to) ?(?:slide ?)?(\d{1,5})")


class Kind(StrEnum):
    SLIDE = "a slide"
    TITLE = "a title"
    SHAPE = "a shape"
    NOTES = "speaker notes"
    PARAGRAPH = "a paragraph"
    TABLE = "a table"
    ROW = "a row"
    COLUMN = "a column"
    CELL = "a cell"
    PICTURE = "a picture"
    CHART = "a chart"
    DIAGRAM = "SmartArt"
    COMMENT = "a comment"
    OTHER = "part of a chart, diagram, link or layout"


_KINDS = {"title": Kind.TITLE, "shape": Kind.SHAPE, "notes": Kind.NOTES, "t": Kind.TABLE}
_KINDS |= {"picture": Kind.PICTURE, "chart": Kind.CHART, "diagram": Kind.DIAGRAM, "comment": Kind.COMMENT}
FRAMES = (Kind.TITLE, Kind.SHAPE, Kind.TABLE, Kind.PICTURE, Kind.CHART, Kind.DIAGRAM)
_ALL = "set, insert, delete, move, copy, replace, format and comment"
_TAKES = {
    Kind.NOTES: "set, insert, delete, replace and format",
    Kind.CELL: "set, replace, format and comment; rows and columns are inserted, deleted and moved",
    Kind.PICTURE: "picture, set (its description), insert, delete, move, copy and comment",
    Kind.CHART: "chart, set and format (its title), insert, delete, move, copy and comment",
    Kind.DIAGRAM: "replace, delete, move, copy and comment, and each of its shapes takes set and format",
    Kind.COMMENT: "set, replace, delete and comment",
    Kind.OTHER: "set, replace and format for its words; a chart's data takes chart",
}


class Target(NamedTuple):
    """`element` is the shape, table or comment whose address is `whole`, or None for a title or notes that are to come.

    `row`, `column` and `paragraph` count from 1, and are 0 where the address has none.
    """

    kind: Kind
    at: str
    slide: Slide
    whole: str
    element: Element | None
    row: int = 0
    column: int = 0
    paragraph: int = 0

    @property
    def shape(self) -> Element:
        if self.element is None:
            raise InputError(f"There is no {self.at}; `set` adds it.", "no_such_part")
        return self.element

    @property
    def slide_at(self) -> str:
        return self.at.partition(".")[0]

    @property
    def holder(self) -> Kind:
        """The kind of what `whole` names."""
        return _KINDS.get(self.whole.partition(".")[2].rstrip("0123456789"), self.kind)

    def refusal(self, cause: str = "") -> InputError:
        takes = f"which takes {_TAKES.get(self.kind, _ALL)}"
        return InputError(f"{self.at} is {self.kind}, {takes}{cause and '; '}{cause}.")


def target_of(deck: Deck, at: str) -> Target:
    address = deck.reading.locate(at)[1].first if by_words(at) else spelled(at)
    found = _parsed(deck, address)
    # Whether a row, column or paragraph exists is asked of its table or shape.
    if found is None or found.kind is Kind.OTHER:
        deck.reading.locate(address)
    return found or Target(Kind.OTHER, address, deck.slides[0], address, None)


def each_slide(at: str) -> list[str]:
    """Those of a stretch such as slide2-slide5, or else the address itself."""
    ends = _STRETCH.fullmatch(folded(at))
    if not ends:
        return [at]
    if int(ends[1]) > int(ends[2]):
        raise InputError(f"slide{ends[2]} comes before slide{ends[1]}: write slide{ends[2]}-slide{ends[1]}.")
    return [f"slide{number}" for number in range(int(ends[1]), int(ends[2]) + 1)]


def _parsed(deck: Deck, at: str) -> Target | None:
    match = _ADDRESS.fullmatch(at)
    if not match or not 0 < int(match[1]) <= len(deck.slides):
        return None
    slide = deck.slides[int(match[1]) - 1]
    deck.reading.items_of(slide)
    if not match[2]:
        return Target(Kind.SLIDE, at, slide, at, slide.root)
    whole = f"slide{int(match[1])}.{match[2]}"
    kind, element = _KINDS.get(match[3]), slide.named.get(whole)
    row, column, paragraph = (int(each or 0) for each in match.group(4, 5, 6))
    if kind is None or (element is None and (match[2] not in ("title", "notes") or at != whole)):
        return None
    if any(each and not int(each) for each in match.group(4, 5, 6)):
        return None
    if match[7] or ((row or column) and kind is not Kind.TABLE):
        kind = Kind.OTHER
    elif paragraph and kind is not Kind.COMMENT:
        has_text = kind in (Kind.TITLE, Kind.SHAPE, Kind.NOTES) or (row and column)
        kind = Kind.PARAGRAPH if has_text else Kind.OTHER
    elif row or column:
        kind = Kind.CELL if row and column else Kind.ROW if row else Kind.COLUMN
    return Target(kind, at, slide, whole, element, row, column, paragraph)
