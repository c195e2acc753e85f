"""The smallest things that go on a slide, each with its height, so that they can be shared out over slides."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise, zip_longest

from artifacts.documents.content.blocks import Chart, Heading, ListItem, Paragraph, Picture, Role, Table
from artifacts.documents.content.spans import cut, joined, spans_of
from artifacts.documents.content.table_layout import by_column, ends_in_total, insets_of
from artifacts.documents.content.text_width import WIDE, column_widths, line_count, wrap
from artifacts.documents.formats.slides.writing.design import LINE_HEIGHT, Frame, Level
from artifacts.documents.formats.slides.writing.topics import Prose

CELL_PADDING = (9, 7)
TABLE_SIZE, _SMALLEST_TABLE_SIZE = 18, 10
INDENT = 26
# A number is wider than a bullet.
NUMBER_ROOM = 10
_INSET = 14
# A fixed-width letter is wider than the letters that `measure` knows.
_CODE_WIDENING = 1.3
_BOLD_WIDENING = 1.06
_ROLE_SIZES = {Role.CODE: 0.7, Role.FOOTNOTE: 0.6}
_PAUSE = re.compile(f"(?<=[：，、])|(?<=: )|(?<=[{WIDE}])[ \u3000](?=[{WIDE}])")
_STRAY = re.compile(f"[{WIDE}]{{1,2}}[。！？）」]*")

Figure = Picture | Chart


@dataclass(frozen=True)
class Passage:
    """A paragraph in its type `size`. `is_rest` marks what was left of it at the end of a slide.

    It `has_stray` when its last line is only an East Asian character or two.
    """

    block: Prose
    level: int
    size: float
    indent: float
    gap: float
    height: float
    is_rest: bool = False
    has_stray: bool = False

    @property
    def leads_on(self) -> bool:
        return isinstance(self.block, Heading) or self.block.text.endswith((":", "："))


@dataclass(frozen=True, eq=False)
class Grid:
    """What the rows of one table share."""

    table: Table
    size: float
    widths: list[float]
    fits: bool

    def height(self, cells: Sequence[str]) -> float:
        lines = max(len(self.lines(text, column)) for column, text in enumerate(cells))
        return lines * self.size * LINE_HEIGHT + 2 * self.padding

    @cached_property
    def insets(self) -> list[float]:
        return insets_of(self.table, _INSET)

    @property
    def padding(self) -> float:
        return CELL_PADDING[1] * self.size / 14

    @property
    def header_height(self) -> float:
        return self.height(self.table.rows[0]) if any(self.table.rows[0]) else 0

    def lines(self, text: str, column: int) -> list[str]:
        room = max(self.widths[column] - 2 * CELL_PADDING[0] - self.insets[column], self.size * 1.1)
        return wrap(text, self.size * _BOLD_WIDENING, room)


@dataclass(frozen=True)
class Row:
    grid: Grid
    cells: Sequence[str]
    height: float
    is_total: bool = False


@dataclass(frozen=True)
class Figures:
    """One or two, side by side. They take at least `height`, and whatever else the slide has left."""

    figures: tuple[Figure, ...]
    height: float


Piece = Passage | Row | Figures


def _cut_lines(text: str, lines: list[str], most: int) -> list[str]:
    ends = [0, *accumulate(len("".join(lines[at : at + most])) for at in range(0, len(lines), most))]
    return [cut(text, start, end - (text[end - 1 : end] == "\n")) for start, end in pairwise(ends)]


def passages(block: Prose, frame: Frame, scale: float) -> Iterator[Passage]:
    """One, unless the paragraph is taller than a slide."""
    depth = block.depth if isinstance(block, Paragraph) else 0
    level = block.depth if isinstance(block, ListItem) else max(depth - 1, 0)
    style = frame.levels[min(level, len(frame.levels) - 1)]
    role = block.role if isinstance(block, Paragraph) else Role.BODY
    size = max(round(style.size * scale * _ROLE_SIZES.get(role, 1)), 1)
    indent = _indent(block, style, level) if isinstance(block, ListItem) or depth else 0
    is_bold = isinstance(block, Heading) or any(span.bold for span in spans_of(block.text))
    widened = size * (_CODE_WIDENING if role is Role.CODE else _BOLD_WIDENING if is_bold else 1)
    lines = wrap(block.text, widened, max(frame.width - indent, 2 * widened))
    line = size * style.leading
    gap = style.gap + size * 0.4 * isinstance(block, Heading)
    most = max(int((frame.height - gap) / line), 1)
    if len(lines) <= most:
        has_stray = len(lines) > 1 and not lines[-2].endswith("\n") and bool(_STRAY.fullmatch(lines[-1]))
        yield Passage(block, level, size, indent, gap, len(lines) * line, has_stray=has_stray)
        return
    # Two lines are left for a heading above it.
    most = max(most - 2, 1)
    for index, text in enumerate(_cut_lines(block.text, lines, most)):
        height = min(most, len(lines) - index * most) * line
        yield Passage(replace(block, text=text), level, size, indent, gap, height, is_rest=index > 0)


def _indent(block: Prose, style: Level, level: int) -> float:
    indent = style.indent if style.has_bullet and style.indent else INDENT * (level + 1)
    is_numbered = isinstance(block, ListItem) and block.number is not None
    return max(indent, INDENT) + NUMBER_ROOM if is_numbered else indent


def rows(table: Table, frame: Frame, scale: float) -> list[Row]:
    sizes = range(
        round(TABLE_SIZE * scale**1.5 * min(frame.box.height / 340, 1)), _SMALLEST_TABLE_SIZE - 1, -1
    )
    paddings = [2 * CELL_PADDING[0] + inset for inset in insets_of(table, _INSET)]
    grid = Grid(
        table, *column_widths(by_column(table), sizes or [_SMALLEST_TABLE_SIZE], frame.box.width, paddings)
    )
    room = frame.height - grid.header_height - 2 * grid.padding
    most = max(int(room / (grid.size * LINE_HEIGHT)), 1)
    found = []
    for row in table.rows[1:] or [[""] * len(table.rows[0])]:
        if (height := grid.height(row)) <= room:
            found.append(Row(grid, row, height))
            continue
        parts = (_cut_lines(text, grid.lines(text, column), most) for column, text in enumerate(row))
        found += [Row(grid, cells, grid.height(cells)) for cells in zip_longest(*parts, fillvalue="")]
    found[-1] = replace(found[-1], is_total=ends_in_total(table))
    return found


def broken_well(title: str, frame: Frame) -> str:
    """A title of two lines, broken where its phrase ends. East Asian text would break in the middle of a word."""
    size = frame.levels[0].size * _BOLD_WIDENING
    if line_count(title, size, frame.width) == 2 and "\n" not in title:
        for pause in _PAUSE.finditer(title):
            halves = cut(title, 0, pause.start()), cut(title, pause.end(), len(title))
            if all(line_count(half, size, frame.width) == 1 for half in halves):
                return joined(halves[0], "\n", halves[1])
    return title


def fitted_size(text: str, frame: Frame) -> float | None:
    """The largest size, down to half its own, at which a title fits its placeholder."""
    style = frame.levels[0]
    for size in range(int(style.size), int(style.size / 2) - 1, -2):
        lines = line_count(text, size * _BOLD_WIDENING, frame.width)
        if lines == 1 or lines * size * style.leading <= frame.height:
            return style.size if size == int(style.size) else size
    return None
