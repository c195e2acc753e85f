"""How a part of a document is named: `p12`, `t2.r3.c1`, `slide3.title`, `Budget!B2:D9`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from artifacts.documents.content.blocks import Aside, Block, Caveat, Item, Note, Section, Table, Unit
from artifacts.documents.content.cell_references import Area, area_of
from artifacts.documents.content.selection import folded
from artifacts.documents.content.text_map import Passage
from artifacts.documents.errors import SelectionError

CHART_DATA = "data"

_BY_WORDS = re.compile(r"\s*(text|row|column|section)\s*[:：](.*)", re.IGNORECASE | re.DOTALL)
_DOTTED = re.compile(r"[a-z]+\d{0,9}(\.[a-z]+\d{0,9})*")
_STRETCH = re.compile(r"((?:p|t|slide)\d{1,9}) ?(?:[-–~:]|\.\.|to) ?((?:p|t|slide)\d{1,9})")
_LINES = re.compile(r"((?:[a-z\d.]+\.)?t\d+\.)([rc])(\d{1,5}) ?(?:[-–~:]|\.\.|to) ?\1?\2(\d{1,5})")
_COLUMN = re.compile(r"((?:.*\.)?t\d+)\.c(\d+)")
# A slide has one of each as a rule, so the first goes without a number.
_SINGULAR = ("title", "notes")
_ASIDES = {Aside.SPEAKER_NOTES: "notes", Aside.FORM_FIELD: "field", Aside.STRUCK_OUT: "struck"}


class Numbering:
    """Hands out the addresses within one place, such as a slide or a cell: each kind is counted from 1."""

    __slots__ = ("_counts", "_prefix")

    def __init__(self, within: str = "") -> None:
        self._prefix = within + "." if within and not within.endswith("!") else within
        self._counts: dict[str, int] = {}

    def next(self, kind: str | Aside) -> str:
        name = _ASIDES.get(kind, kind.replace(" ", "")) if isinstance(kind, Aside) else kind
        count = self._counts[name] = self._counts.get(name, 0) + 1
        return f"{self._prefix}{name}{'' if count == 1 and name in _SINGULAR else count}"

    @property
    def depth(self) -> int:
        """How many steps its addresses have before their own."""
        return self._prefix.count(".")

    def give(self, notes: Iterable[Note]) -> list[Note]:
        return [replace(note, at=self.next(note.kind)) for note in notes]


def by_words(at: str) -> tuple[str, str] | None:
    """The kind and the words of an address such as `row:Office chair`."""
    match = _BY_WORDS.fullmatch(at)
    return (match[1].lower(), match[2]) if match else None


def change_address(at: str) -> str | None:
    """The address as it is spelled, if it is that of a tracked change, such as `change3`."""
    match = re.fullmatch(r"\[?change ?(\d{1,9})\]?", folded(at))
    return match and f"change{int(match[1])}"


def stretch_ends(at: str) -> tuple[str, ...] | None:
    """The first and last address of one such as `p3-p9` or `slide2-slide5`."""
    match = _STRETCH.fullmatch(folded(at))
    return match.groups() if match else None


def each_line(at: str) -> list[str]:
    """The rows or columns of a stretch such as `t1.r3-r9`, or else the address itself."""
    if not (match := _LINES.fullmatch(folded(at))):
        return [at]
    first, last = sorted(map(int, match.group(3, 4)))
    return [f"{match[1]}{match[2]}{number}" for number in range(first, last + 1)]


def split_sheet(at: str) -> tuple[str | None, str]:
    """The sheet's name, if the address has one, and the rest."""
    name, mark, rest = at.rpartition("!")
    return name if mark else None, rest


def sheet_area(at: str) -> Area | None:
    """The cells of `Budget!B2`, `Budget!B2:D9`, `Budget!5:7` or `Budget!C:D`."""
    name, rest = split_sheet(at)
    return None if name is None else area_of(rest)


def table_column(at: str) -> tuple[str, int] | None:
    """The table and the number of a column such as `t2.c3`."""
    match = _COLUMN.fullmatch(at)
    return (match[1], int(match[2])) if match else None


def spelled(at: str) -> str:
    """A typed address as the views spell it, whatever its letter case, brackets or quotes."""
    # A sheet's name may begin with a blank.
    typed = at.strip() if at.lstrip()[:1] in ("[", "'") else at
    name, rest = split_sheet(typed[1:-1] if typed.startswith("[") and typed.endswith("]") else typed)
    rest = unicodedata.normalize("NFKC", rest).replace(" ", "").lower()
    if name is not None:
        name = name[1:-1].replace("''", "'") if name.startswith("'") else name
        if area_of(rest):
            return f"{name}!{rest.replace('$', '').upper()}"
        if not rest or _DOTTED.fullmatch(rest):
            return f"{name}!{rest}"
    elif _DOTTED.fullmatch(rest):
        return rest
    raise SelectionError(
        f'"{at[:80]}" is not an address; '
        "write it like p12, t2.r3, slide3.title, Budget!, Budget!B2:D9 or text:some words.",
        "bad_input",
    )


def lineage(at: str) -> Iterator[str]:
    """The addresses of all that holds a part, from the outermost to its own."""
    name, rest = split_sheet(at)
    sheet = "" if name is None else f"{name}!"
    if sheet:
        yield sheet
    steps = rest.split(".") if rest else []
    for count in range(1, len(steps) + 1):
        yield sheet + ".".join(steps[:count])


class Place:
    """One address, or the many of a section, with all that lies within."""

    def __init__(self, *addresses: str) -> None:
        self.first = addresses[0]
        self.addresses = dict.fromkeys(addresses)
        self._area = sheet_area(self.first)
        column = table_column(self.first)
        self._column = column and re.compile(rf"{re.escape(column[0])}\.r\d+\.c{column[1]}(?!\d)")

    def covers(self, at: str) -> bool:
        if self._column:
            return self._column.match(at) is not None
        if self._area is None:
            return any(holder in self.addresses for holder in lineage(at))
        area = sheet_area(at) if split_sheet(at)[0] == split_sheet(self.first)[0] else None
        return area is not None and self._area.covers(area.first) and self._area.covers(area.last)


class Start(NamedTuple):
    """Where a cut text goes on: an address, and how many of its characters were already shown."""

    at: str
    offset: int = 0

    @classmethod
    def parse(cls, text: str) -> "Start":
        match = None if by_words(text) else re.fullmatch(r"(.*)\+(\d{1,9})\s*", text)
        return cls(match[1], int(match[2])) if match else cls(text)

    def __str__(self) -> str:
        return f"{self.at}+{self.offset}" if self.offset else self.at


def row_address(table: Table, number: int) -> str:
    return f"{split_sheet(table.at)[0]}!{number}:{number}" if table.columns else f"{table.at}.r{number}"


def cells_of(table: Table) -> Iterator[tuple[str, str]]:
    """The address and text of each cell that holds any."""
    sheet = split_sheet(table.at)[0]
    for number, row in zip(table.row_numbers, table.rows, strict=True):
        for index, text in enumerate(row):
            if text and table.columns:
                yield f"{sheet}!{table.columns[index]}{number}", text
            elif text:
                yield f"{table.at}.r{number}.c{index + 1}", text


def section_address(section: Section) -> str:
    return f"{section.name}!" if section.unit is Unit.SHEET else f"{section.unit}{section.number}"


def on_sheet(at: str, section: Section) -> str:
    """The address with its sheet's name as the workbook spells it, if this is that sheet."""
    name, rest = split_sheet(at)
    return section.at + rest if name is not None and folded(name) == folded(section.name) else at


def addressed(items: Iterable[Item]) -> Iterator[Item]:
    """Numbers the blocks that their view did not: those of the formats that are only read."""
    numbering, in_sheet = Numbering(), False
    previous: Block | None = None
    for item in items:
        if not isinstance(item, Caveat | Passage):
            if isinstance(item, Section):
                item = replace(item, at=section_address(item))
                numbering, in_sheet = Numbering(item.at), item.unit is Unit.SHEET
            elif item.at:
                pass
            elif isinstance(item, Note):
                item = replace(item, at=numbering.next(item.kind))
            elif isinstance(item, Table) and isinstance(previous, Note) and previous.kind is Aside.CHART:
                item = replace(item, at=f"{previous.at}.{CHART_DATA}")
            else:
                # In a sheet, P1 and T1 are cells.
                kind = "table" if isinstance(item, Table) else "paragraph"
                item = replace(item, at=numbering.next(kind if in_sheet else kind[0]))
            previous = item
        yield item
