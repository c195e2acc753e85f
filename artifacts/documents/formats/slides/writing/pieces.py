"""The smallest things that go on a slide, each with its height, so that they can be shared out over slides."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise, zip_longest

from artifacts.documents.content.blocks import (
    Align,
    Callout,
    Heading,
    ListItem,
    Merge,
    Paragraph,
    Role,
    Table,
)
from artifacts.documents.content.spans import cut, spans_of
from artifacts.documents.content.table_layout import by_column, insets_of
from artifacts.documents.content.text_width import WIDE, column_widths, line_count, text_width, wrap
from artifacts.documents.formats.slides.writing.emphasis import summing_rows
from artifacts.documents.formats.slides.writing.frames import LINE_HEIGHT, Frame, Level
from artifacts.documents.formats.slides.writing.phrases import are_pauses, phrase_breaks
from artifacts.documents.formats.slides.writing.topics import Figure, Prose

CELL_PADDING = (9, 7)
TABLE_SIZE, _SMALLEST_TABLE_SIZE = 18, 10
INDENT = 26
# A number is wider than a bullet.
NUMBER_ROOM = 10
UNIT_SCALE = 0.55
_INSET = 22
# In ems. Longer lines in a placeholder are running text, which may break anywhere but before a unit.
_WIDEST_DISPLAY = 23
# Type from this size on is a headline, which never breaks inside a word.
_LARGE = 28
# A fixed-width letter is wider than the letters that `measure` knows.
_CODE_WIDENING = 1.3
_BOLD_WIDENING = 1.06
_ROLE_SIZES = {Role.CODE: 0.7, Role.FOOTNOTE: 0.6}
_STRAY = re.compile(f"[{WIDE}]{{1,2}}[。！？）」]*")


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
    # Where they are not those of its placeholder or its role.
    ink: str = ""
    align: Align | None = None
    is_display: bool = False
    is_spread: bool = False
    # So many characters at its start and its end are a figure's unit, in smaller type.
    unit_lengths: tuple[int, int] = (0, 0)
    bold_size: float = 0
    # How far its first line starts before the others.
    hang: float = 0
    # Where its lines start, if that is not left to Office.
    breaks: tuple[int, ...] = ()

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
    # More room above and below the text of each row, in a table that has a slide to itself.
    air: float = 0

    def height(self, cells: Sequence[str], row: int) -> float:
        def needed(text: str, column: int) -> float:
            merge = self.merges.get((row, column))
            lines = len(self.lines(text, column, row)) / (merge.rows if merge else 1)
            return max(lines, 1) * self.size * LINE_HEIGHT + self.picture_size(row, column)[1]

        return max(needed(text, column) for column, text in enumerate(cells)) + 2 * self.padding + self.air

    def picture_size(self, row: int, column: int) -> tuple[float, float]:
        if (picture := self.table.pictures.get((row, column))) is None:
            return 0, 0
        room = self.widths[column] - 2 * CELL_PADDING[0]
        is_large = picture.is_sized or not any(self.table.rows[row])
        scale = min(room / picture.width, self.size * (8 if is_large else 4) / picture.height, 1)
        return picture.width * scale, picture.height * scale

    @cached_property
    def merges(self) -> dict[tuple[int, int], Merge]:
        """For each cell that is part of one."""
        return {
            (row, column): merge
            for merge in self.table.merges
            for row in range(merge.row, merge.row + merge.rows)
            for column in range(merge.column, merge.column + merge.columns)
        }

    @cached_property
    def header_rows(self) -> int:
        if not self.table.has_header or not any(self.table.rows[0]):
            return 0
        count = max((merge.rows for merge in self.table.merges if not merge.row), default=1)
        return count if count < min(len(self.table.rows), 4) else 1

    @cached_property
    def header(self) -> list["Row"]:
        cells = enumerate(self.table.rows[: self.header_rows])
        return [Row(self, row, self.height(row, at) - self.air / 3, at) for at, row in cells]

    @cached_property
    def insets(self) -> list[float]:
        return insets_of(self.table, _INSET)

    @property
    def padding(self) -> float:
        return CELL_PADDING[1] * self.size / 14

    @property
    def header_height(self) -> float:
        return sum(row.height for row in self.header)

    def _room(self, column: int, row: int) -> float:
        merge = self.merges.get((row, column))
        width = sum(self.widths[column : column + (merge.columns if merge else 1)])
        return max(width - 2 * CELL_PADDING[0] - self.insets[column], self.size * 1.1)

    def lines(self, text: str, column: int, row: int) -> list[str]:
        return wrap(text, self.size * _BOLD_WIDENING, self._room(column, row))

    def breaks(self, text: str, column: int, row: int) -> tuple[int, ...]:
        """Between phrases, if that takes no line more."""
        found = phrase_breaks(text, self.size, self._room(column, row))
        return found if found and len(found) + text.count("\n") < len(self.lines(text, column, row)) else ()


@dataclass(frozen=True)
class Row:
    grid: Grid
    cells: Sequence[str]
    height: float
    index: int
    is_total: bool = False


@dataclass(frozen=True)
class Figures:
    """One or two, side by side. They take at least `height`, and whatever else the slide has left."""

    figures: tuple[Figure, ...]
    height: float
    is_cropped: bool = False


@dataclass(frozen=True, eq=False)
class Boxed:
    """A callout, which is not split."""

    callout: Callout
    passages: list[Passage]
    height: float


Piece = Passage | Row | Figures | Boxed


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
    if any(span.math for span in spans_of(block.text)):
        # Fractions and sums are taller than a line, and far shorter than their TeX.
        yield Passage(
            block, level, size, indent, style.gap, (len(lines) + 1 + block.text.count("\\\\")) * line
        )
        return
    gap = style.gap + size * 0.4 * isinstance(block, Heading)
    most = max(int((frame.height - gap) / line), 1)
    room = frame.width - indent
    has_stray = len(lines) > 1 and not lines[-2].endswith("\n") and bool(_STRAY.fullmatch(lines[-1]))
    parts_figure = any(each.rstrip()[-1:].isdigit() for each in lines[:-1])
    is_display = (
        len(lines) > 1
        and role is not Role.CODE
        and size >= 14
        and (not frame.reference or room < size * _WIDEST_DISPLAY or parts_figure)
    )
    if is_display and (breaks := phrase_breaks(block.text, size * (1 + 0.02 * is_bold), room)):
        parts = (block.text[start:end] for start, end in pairwise((0, *breaks, len(block.text))))
        count = sum(line_count(each.rstrip(" "), size, room) for each in parts)
        # These are real breaks to whoever edits the slide, so they have to be worth it.
        is_better = (
            size >= _LARGE
            or parts_figure
            or count <= min(len(lines), 3)
            or (count <= len(lines) + 1 and are_pauses(block.text, breaks))
        )
        if is_better and count <= most:
            yield Passage(block, level, size, indent, gap, count * line, breaks=breaks)
            return
    if len(lines) <= most:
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


def grid_of(table: Table, width: float, size: int) -> Grid:
    """In this size, or the largest below it at which no word breaks."""
    sizes = range(max(size, _SMALLEST_TABLE_SIZE), _SMALLEST_TABLE_SIZE - 1, -1)
    paddings = [2 * CELL_PADDING[0] + inset for inset in insets_of(table, _INSET)]
    columns = [list(column) for column in by_column(table)]
    for merge in (each for each in table.merges if each.columns > 1):
        columns[merge.column][merge.row] = ""
    for row, column in table.pictures:
        columns[column][row] += "\nmmmmmm"
    size, widths, fits = column_widths(columns, sizes, width, paddings)
    centred = [at for at, align in enumerate(table.column_aligns) if align is Align.CENTER]
    # Centred columns are compared with each other, so they are equally wide if all their text allows it.
    natural = [
        max(text_width(line, size * _BOLD_WIDENING) for cell in column for line in cell.split("\n")) + padding
        for column, padding in zip(columns, paddings, strict=True)
    ]
    if centred:
        even = max(sum(widths[at] for at in centred) / len(centred), *(natural[at] for at in centred))
        others = [at for at in range(len(widths)) if at not in centred]
        share = (width - even * len(centred)) / (sum(widths[at] for at in others) or 1)
        if all(widths[at] * share >= min(natural[at], widths[at]) - 0.01 for at in others) and share > -0.01:
            widths = [even if at in centred else each * share for at, each in enumerate(widths)]
    if len(table.widths) == len(widths) and all(table.widths):
        widths = [width * share / sum(table.widths) for share in table.widths]
    return Grid(table, size, widths, fits)


def rows(grid: Grid, height: float) -> list[Row]:
    """Those under the header. One that is taller than this `height` is cut."""
    table = grid.table
    room = height - grid.header_height - 2 * grid.padding
    most = max(int(room / (grid.size * LINE_HEIGHT)), 1)
    # A header of nothing but pictures is shown as a row like any other.
    first = grid.header_rows or int(table.has_header and all(row for row, _ in table.pictures))
    found = []
    for at, row in enumerate(table.rows[first:] or [[""] * len(table.rows[0])], first):
        if (needed := grid.height(row, at)) <= room or not any(row):
            found.append(Row(grid, row, needed, at))
            continue
        parts = (_cut_lines(text, grid.lines(text, column, at), most) for column, text in enumerate(row))
        found += [Row(grid, cells, grid.height(cells, at), at) for cells in zip_longest(*parts, fillvalue="")]
    totals = summing_rows(table)
    return [replace(row, is_total=True) if row.index in totals else row for row in found]
