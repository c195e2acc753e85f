"""A workbook as its writer sees it, whether it came from CSV, Markdown or a JSON spec."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from artifacts.documents.content.blocks import Align, Picture
from artifacts.documents.content.cell_references import Area
from artifacts.documents.content.numbers.format_codes import GENERAL
from artifacts.documents.formats.sheets.charting.request import ChartRequest

MAX_NAME_LENGTH = 31  # Excel's own limit.
MAX_SHEETS = 200

Value = str | float | bool | date | None


class Cell(NamedTuple):
    """A `formula` has no leading =, and its `value` is None until it is calculated.

    `array` are the cells that it fills, if it is an array formula. Each of those `is_result` once it has its value.
    """

    value: Value
    format: str = GENERAL
    bold: bool = False
    link: str = ""
    formula: str = ""
    array: Area | None = None
    is_result: bool = False


@dataclass(frozen=True)
class Line:
    """Prose across the sheet, which has no say in the widths of columns. A heading has a `level` from 1."""

    text: str
    level: int = 0


Row = Sequence[Cell] | Line | Picture


@dataclass(frozen=True)
class Sheet:
    """One table with whatever stands above and below it. `body` may be a stream, which is read once.

    `closing` counts the rows at the body's end that are no data. `notes` mark doubtful cells, by row and column from 0.
    """

    name: str
    above: Sequence[Row] = ()
    header: Sequence[Cell] = ()
    body: Iterable[Sequence[Cell]] = ()
    below: Sequence[Row] = ()
    aligns: Sequence[Align] = ()
    widths: Mapping[int, float] = field(default_factory=dict)
    charts: Sequence[ChartRequest] = ()
    filter: bool = True
    closing: int = 0
    notes: Mapping[tuple[int, int], str] = field(default_factory=dict)

    @property
    def first_row(self) -> int:
        return len(self.above) + bool(self.header)


def is_cell_link(link: str) -> bool:
    return link.startswith(("http://", "https://", "mailto:"))


def sheet_name(wanted: str, taken: Sequence[str]) -> str:
    """The nearest name that Excel allows and no other sheet has."""
    base = " ".join(re.sub(r"[\[\]:*?/\\：＊？／＼［］￥]", " ", wanted).split())
    # Excel keeps "History" for itself.
    used = {"history", *map(str.casefold, taken)}
    for number in range(1, len(used) + 2):
        suffix = f" ({number})" if number > 1 else ""
        units = base.encode("utf-16-le")[: 2 * (MAX_NAME_LENGTH - len(suffix))]
        name = (units.decode("utf-16-le", "ignore").strip("' ") or "Sheet") + suffix
        if name.casefold() not in used:
            break
    return name
