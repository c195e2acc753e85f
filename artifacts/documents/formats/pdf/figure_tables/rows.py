"""Which lines of a table make one row, where no rule runs between the rows or not between all of them."""

from dataclasses import dataclass
from itertools import pairwise, starmap
from statistics import median

from artifacts.documents.formats.pdf.characters import is_wide
from artifacts.documents.formats.pdf.figure_tables.columns import Column, Columns
from artifacts.documents.formats.pdf.figure_tables.levels import Level, by_height, is_amount, is_total
from artifacts.documents.formats.pdf.geometry import Box
from artifacts.documents.formats.pdf.lines import Piece
from artifacts.documents.formats.pdf.wrapping import is_full

# In heights of a line: how much closer the lines of a cell are than rows, if they are, and the most they lie apart.
_CLOSER = 0.14
_LOOSEST = 0.9
_NARROWEST_WRAPPED = 7
# The most that lies between two rows.
ROW_GAP = 2.6
MOST_LINES_WITHOUT_FIGURES = 12


@dataclass
class Row:
    """A line, or several. `cells` has the lines of each column that holds any."""

    levels: list[Level]
    cells: dict[int, list[Piece]]
    has_figures: bool

    def add(self, below: "Row") -> None:
        self.levels += below.levels
        self.has_figures |= below.has_figures
        for index, lines in below.cells.items():
            self.cells.setdefault(index, []).extend(lines)

    @property
    def order(self) -> list[int]:
        """When its texts were drawn."""
        return [piece.glyphs[0].index for lines in self.cells.values() for piece in lines]


def line_of(level: Level, columns: Columns) -> Row:
    cells = {index: [piece] for index, piece in columns.cells(level).items()}
    return Row([level], cells, _has_figures(cells, columns))


def _has_figures(cells: dict[int, list[Piece]], columns: Columns) -> bool:
    return any(at and columns[at].has_figures and is_amount(own[-1].text) for at, own in cells.items())


def has_amount_under(level: Level, columns: Columns) -> bool:
    starts_alike = abs(level.pieces[0].left - columns[0].left) < level.height and len(level.pieces) > 1
    for piece in Level(columns.parted(level), level.bottom, level.top).amounts:
        met = columns.met(piece)
        # The first credit comes under no amount, if only debits stand above it.
        if (met and met[-1] and columns[met[-1]].amounts) or (not met and starts_alike):
            return True
    return False


def is_long_item(levels: list[Level], columns: Columns, widest: float) -> bool:
    """Whether the second of three lines is an item's name that leaves its amount no room until the third."""
    if len(levels) < 3 or len(levels[1].pieces) > 1:
        return False
    above, level, below = levels
    name = level.pieces[0]
    is_close = max(above.gap_to(level), level.gap_to(below)) < max(widest, 0.5) + 0.3
    is_name = (
        name.left < columns[0].right and name.text[-1] not in ".:。：" and level.height < 1.15 * below.height
    )
    return is_close and is_name and has_amount_under(below, columns) and not is_total(above.pieces[0].text)


def is_ruled_off(above: Level, below: Level, rules: list[Box]) -> bool:
    """By a rule that reaches the start of both: one under the figures alone only marks a sum."""
    left = max(above.pieces[0].left, below.pieces[0].left) + below.height / 2
    low, high = below.top - below.height / 3, above.bottom + above.height / 4
    return any(low < rule.top < high and rule.left < left < rule.right for rule in rules)


def rows_between_uprights(cells: list[list[list[Piece]]]) -> list[list[list[Piece]]]:
    """The pieces by row and column, from the lines of ruled columns. Nothing, unless they hold amounts."""
    held = [[piece for line in lines for piece in line] for lines in cells]
    places = {id(piece): index for index, pieces in enumerate(held) for piece in pieces}
    columns = Columns()
    for own_lines, pieces in zip(cells, held, strict=True):
        left, right = min((p.left for p in pieces), default=0), max((p.right for p in pieces), default=0)
        amounts = sum(is_amount(line[-1].text) for line in own_lines)
        columns.append(Column(left, right, amounts, len(own_lines) - amounts))
    lines = []
    for level in by_height([piece for pieces in held for piece in pieces]):
        own: dict[int, list[Piece]] = {}
        for piece in level.pieces:
            own.setdefault(places[id(piece)], []).append(piece)
        lines.append(Row([level], own, _has_figures(own, columns)))
    if sum(line.has_figures for line in lines) < 2:
        return []
    return [[row.cells.get(index, []) for index in range(len(cells))] for row in rows_of(lines, columns, [])]


def rows_of(lines: list[Row], columns: Columns, rules: list[Box]) -> list[Row]:
    levels = [line.levels[0] for line in lines]
    gaps = list(starmap(_gap, pairwise(lines)))
    ruled = [is_ruled_off(above, below, rules) for above, below in pairwise(levels)]
    hearts = [index for index, line in enumerate(lines) if line.has_figures]
    widest = sorted(max(gaps[above:below]) for above, below in pairwise(hearts))
    usual = widest[len(widest) // 4] if widest else max(gaps, default=0)
    # Scanned lines are never evenly spaced, which shows in those that are surely rows.
    even = [gaps[above] for above, below in pairwise(hearts) if below == above + 1]
    unevenness = median(abs(gap - median(even)) for gap in even) if even else 0
    close = max(usual - _CLOSER - 3 * unevenness, -0.3)
    rows = lines[:1]
    for line, gap, is_ruled in zip(lines[1:], gaps, ruled, strict=True):
        # Figures that are centred on a tall cell stand between its lines.
        is_same = gap < -0.3
        # What was drawn before the last figure of the row above belongs to that row.
        is_taken = len(rows) > 1 and max(rows[-1].order) < max(rows[-2].order) < min(line.order)
        is_apart = is_ruled or (line.has_figures and (rows[-1].has_figures or is_taken))
        if (is_same or (gap < close and not is_apart)) and not _clash(rows[-1], line, columns):
            rows[-1].add(line)
        else:
            rows.append(line)
    is_padded = 2 * sum(not row.has_figures for row in rows) < len(lines) - len(rows)
    return _Strays(rows, columns, rules, is_padded=is_padded).settled()


def _gap(above: Row, below: Row) -> float:
    """In a column of words that both have: cells in other fonts stand a little higher or lower."""
    shared = [(above.cells[at][-1], below.cells[at][0]) for at in above.cells if at in below.cells]
    words = [(a.bottom - b.top) / (b.height or 1) for a, b in shared if not is_amount(b.text)]
    return min(words) if words else above.levels[-1].gap_to(below.levels[0])


def _clash(above: Row, below: Row, columns: Columns) -> bool:
    """An amount shares its cell with nothing."""
    shared = (at for at in above.cells.keys() & below.cells if columns[at].has_figures)
    return any(is_amount(row.cells[at][-1].text) for at in shared for row in (above, below))


class _Strays:
    """Gives the lines that have no figure to the row above or below, unless they head a group of rows."""

    def __init__(self, rows: list[Row], columns: Columns, rules: list[Box], *, is_padded: bool) -> None:
        self._rows, self._columns, self._rules, self._is_padded = rows, columns, rules, is_padded
        hearts = [row for row in rows if row.has_figures]
        self._is_drawn_by_row = all(max(a.order) < min(b.order) for a, b in pairwise(hearts))
        # Where figures stand on a cell's last line, the line above them is always a full one.
        down = [
            self._wraps(a, b, is_strict=True)
            for a, b in pairwise(rows)
            if b.has_figures and not a.has_figures
        ]
        up = [self._wraps(a, b) for a, b in pairwise(rows) if a.has_figures and not b.has_figures]
        self._ends_in_figures = sum(down) >= 0.7 * len(down) and (not up or sum(up) < 0.9 * len(up))

    def settled(self) -> list[Row]:
        rows: list[Row] = []
        strays: list[Row] = []
        for row in self._rows:
            if not row.has_figures:
                strays.append(row)
                continue
            while strays and self._opens(strays, row, rows[-1] if rows else None):
                strays[-1].add(row)
                row = strays.pop()
            self._follow(rows, strays)
            rows.append(row)
            strays = []
        self._follow(rows, strays)
        return rows

    def _follow(self, rows: list[Row], strays: list[Row]) -> None:
        for stray in strays:
            if rows and self._are_near(rows[-1], stray) and self._goes_on(rows[-1], stray):
                rows[-1].add(stray)
            else:
                rows.append(stray)

    def _are_near(self, above: Row, below: Row) -> bool:
        last, first = above.levels[-1], below.levels[0]
        if _clash(above, below, self._columns):
            return False
        is_within = min(above.order) < min(below.order) and max(below.order) < max(above.order)
        return (is_within or last.gap_to(first) < _LOOSEST) and not is_ruled_off(last, first, self._rules)

    def _goes_on(self, above: Row, stray: Row) -> bool:
        if 0 not in stray.cells:
            return True
        if len(stray.cells) > 1 and stray.cells.keys() >= above.cells.keys():
            return False
        is_within = max(stray.order) < max(above.order)
        is_aside = (
            len(stray.cells) == 1
            and stray.cells[0][0].text[0] in "(（"
            and stray.cells[0][0].text[-1] in ")）"
        )
        return not self._is_padded and (is_within or is_aside or self._runs_on(above, stray))

    def _opens(self, strays: list[Row], row: Row, before: Row | None) -> bool:
        """Whether the last of these is the start of `row`."""
        stray = strays[-1]
        if not self._are_near(stray, row):
            return False
        if self._is_drawn_by_row and before and max(stray.order) < max(before.order):
            return False
        if 0 not in row.cells and not any(is_total(lines[0].text) for lines in row.cells.values()):
            # A date or an item's name opens a row, whose figures may come some lines later.
            opening = next((one for one in reversed(strays) if 0 in one.cells), None)
            has_words = any(not self._columns[index].has_figures for index in row.cells)
            if opening and (len(opening.cells) > 1 or not has_words or len(row.cells) > 2):
                return True
        if self._is_padded:
            return False
        if self._is_drawn_by_row and min(row.order) < min(stray.order) < max(row.order):
            return True
        if 0 in stray.cells:
            above = strays[-2] if len(strays) > 1 else before
            is_rest = not self._ends_in_figures and above and self._runs_on(above, stray)
            return len(stray.cells) == 1 and not is_rest and self._runs_on(stray, row)
        return self._ends_in_figures and self._wraps(stray, row)

    def _wraps(self, above: Row, below: Row, *, is_strict: bool = False) -> bool:
        """`is_strict` takes a capital after small letters for the start of another cell."""
        return any(
            (width := self._columns[index].right - self._columns[index].left)
            > _NARROWEST_WRAPPED * lines[0].height
            and not (lines[0].text[0].isupper() and above.cells[index][-1].text[-2:].islower() and is_strict)
            and is_full(above.cells[index][-1], lines[0], width)
            for index, lines in below.cells.items()
            if index in above.cells and not self._columns[index].has_figures
        )

    def _runs_on(self, above: Row, below: Row) -> bool:
        """In the first column, where a heading may stand, it takes words that cannot begin a label."""
        if 0 not in above.cells or 0 not in below.cells:
            return False
        last, first = above.cells[0][-1], below.cells[0][0]
        is_long = last.right - last.left > 2 * _NARROWEST_WRAPPED * last.height
        is_open = first.text[0].islower() or (is_long and is_wide(first.text[0]))
        return is_open and self._wraps(above, below)
