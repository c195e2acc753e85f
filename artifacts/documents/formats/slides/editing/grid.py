"""A table as rows, columns and merged regions. Its XML is written once, when all operations are known."""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from itertools import count

from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.slides.editing import runs
from artifacts.documents.formats.slides.editing.columns import make_room
from artifacts.documents.formats.slides.editing.deck import Deck, Stage
from artifacts.documents.formats.slides.editing.fitting import Fitting
from artifacts.documents.formats.slides.editing.links import Links
from artifacts.documents.formats.slides.layouts import Slide
from artifacts.documents.formats.slides.measuring import has_text
from artifacts.documents.formats.slides.properties import FILLS, made, put
from artifacts.documents.package.elements import (
    Element,
    child,
    children,
    find,
    integer,
    is_true,
    local,
    remove,
)

_SPANS = ("rowSpan", "gridSpan", "hMerge", "vMerge")
ROWS, COLUMNS = 0, 1
NOUNS = ("row", "column")


class Grid:
    """`read` has the rows and the columns as they were read, and `lines` as they are now; either is a line.

    `cells` has an element for each row and column, and `owners` the cell whose text is shown there.
    """

    def __init__(self, deck: Deck, slide: Slide, frame: Element, at: str) -> None:
        self.deck, self.slide, self.frame, self.at = deck, slide, frame, at
        self.table = next(frame.iter("{*}tbl"))
        self.read = (children(self.table, "tr"), children(find(self.table, "tblGrid"), "gridCol"))
        self.lines = (list(self.read[ROWS]), list(self.read[COLUMNS]))
        self.cells: dict[tuple[Element, Element], Element] = {}
        self.owners: dict[tuple[Element, Element], Element] = {}
        self.addresses: dict[Element, str] = {}
        rows, columns = self.read
        for down, row in enumerate(rows):
            if len(own := children(row, "tc")) != len(columns) or not own:
                raise InputError(
                    f"{at} is damaged: its row {down + 1} does not have one cell for each column."
                )
            for across, (column, cell) in enumerate(zip(columns, own, strict=True)):
                self.cells[row, column], self.addresses[cell] = cell, f"{at}.r{down + 1}.c{across + 1}"
                self.owners[row, column] = cell
                if is_true(cell.get("hMerge")) and across:
                    self.owners[row, column] = self.owners[row, columns[across - 1]]
                elif is_true(cell.get("vMerge")) and down:
                    self.owners[row, column] = self.owners[rows[down - 1], column]
        # For each new cell, the old one that it looks like.
        self.patterns: dict[Element, Element] = {}
        # The cells that an operation has given a fill.
        self.filled: set[Element] = set()
        self._last_after: dict[Element, Element] = {}
        self._is_changed = False

    def line(self, axis: int, number: int) -> Element:
        if number > len(self.read[axis]):
            last = f"{self.at}.{NOUNS[axis][0]}{len(self.read[axis])}"
            raise InputError(f"{self.at} has no {NOUNS[axis]} {number}; its last is {last}.", "no_such_part")
        return self.read[axis][number - 1]

    def live(self, axis: int) -> list[Element]:
        return [each for each in self.lines[axis] if each not in self.deck.gone]

    @staticmethod
    def key(axis: int, line: Element, other: Element) -> tuple[Element, Element]:
        return (line, other) if axis == ROWS else (other, line)

    def along(self, axis: int, line: Element) -> list[Element]:
        """The cell that is shown at each place of a line."""
        return [self.owners[self.key(axis, line, other)] for other in self.lines[1 - axis]]

    def written_like(self, empty: Element) -> Element | None:
        """The nearest cell with text in an empty one's column, or for one of the header in its row."""
        rows, columns = self.read
        places = (
            (down, across)
            for down, row in enumerate(rows)
            for across, column in enumerate(columns)
            if self.cells[row, column] is empty
        )
        down, across = next(places, (0, 0))
        line, index = (
            ([self.cells[row, columns[across]] for row in rows[1:]], down - 1)
            if down
            else ([self.cells[rows[0], column] for column in columns], across)
        )
        written = (at for at, cell in enumerate(line) if has_text(cell))
        nearest = min(
            written, key=lambda at: (not has_same_fill(line[at], empty), abs(at - index)), default=None
        )
        return None if nearest is None else line[nearest]

    def change(self, at: str) -> None:
        self.deck.claim(self.slide, [self.frame], Use.CHANGE, at)
        if not self._is_changed:
            self._is_changed = True
            self._stripes = self._found_stripes()
            self.deck.one(Links).watch(self.slide)
            self.deck.one(Fitting).watch(self.frame)
            self.deck.later(Stage.TABLES, self._write)

    def position(self, axis: int, anchor: Element, is_after: bool, new: Element) -> int:
        """After `anchor` is also after all that was put there earlier."""
        last = self._last_after.get(anchor, anchor) if is_after else anchor
        self._last_after.pop(new, None)
        if is_after:
            self._last_after[anchor] = new
        return self.lines[axis].index(last if last in self.lines[axis] else anchor) + is_after

    def merged_at(self, axis: int, index: int) -> dict[Element, Element]:
        """The cells that reach across the edge before a line, by the lines of the other axis that they cover."""
        if not 0 < index < len(self.lines[axis]):
            return {}
        before, after = (self.along(axis, each) for each in self.lines[axis][index - 1 : index + 1])
        places = zip(self.lines[1 - axis], before, after, strict=True)
        return {other: one for other, one, two in places if one is two}

    def add(
        self, axis: int, model: Element, anchor: Element, is_after: bool, *, is_merged: bool = True
    ) -> Element:
        """An empty line that looks like `model`, and is merged as that is unless told not to be."""
        line = made(model, local(model), **dict(model.items()))
        index = self.position(axis, anchor, is_after, line)
        through = self.merged_at(axis, index)
        made_for: dict[Element, Element] = {}
        for other in self.lines[1 - axis]:
            pattern = self.owners[self.key(axis, model, other)]
            cell = self.cells[self.key(axis, line, other)] = _emptied(pattern)
            own = made_for.setdefault(pattern, cell) if is_merged and other not in through else cell
            self.owners[self.key(axis, line, other)] = through.get(other, own)
            self.patterns[cell] = self.patterns.get(pattern, pattern)
        self.lines[axis].insert(index, line)
        if axis == ROWS and is_after and 2 < index < len(self.lines[ROWS]) - 1:
            self._rule_as_above(self.lines[ROWS][index - 1], line)
        self.deck.growth[self.frame] += integer(line.get("h"))
        return line

    def _rule_as_above(self, above: Element, row: Element) -> None:
        """The rule over a total stays with the total, and does not also run over a row that comes before it."""
        for column in self.lines[COLUMNS]:
            top, bottom = (
                find(self.cells[row, column], "tcPr", "lnT"),
                find(self.cells[above, column], "tcPr", "lnB"),
            )
            if top is not None and bottom is not None:
                bottom.attrib.update(dict(top.items()))
                bottom[:] = deepcopy(list(top))

    def _write(self) -> None:
        rows, columns = self.live(ROWS), self.live(COLUMNS)
        width = sum(integer(each.get("w")) for each in self.read[COLUMNS])
        total = sum(integer(each.get("w")) for each in columns) or 1
        for axis in (COLUMNS, ROWS):
            self._extend_bands(axis)
        if set(columns) != set(self.read[COLUMNS]):
            for column in columns:
                column.set("w", str(round(integer(column.get("w")) * width / total)))
        places: dict[Element, list[tuple[int, int]]] = {}
        for down, row in enumerate(rows):
            for across, column in enumerate(columns):
                places.setdefault(self.owners[row, column], []).append((down, across))
        for owner, covered in places.items():
            for down, across in covered:
                key = rows[down], columns[across]
                if (down, across) == covered[0]:
                    self.cells[key] = owner
                elif self.cells[key] is owner:
                    self.cells[key] = _emptied(owner)
                _span(self.cells[key], (down, across), covered[0], covered[-1])
        _replace(children(self.table, "tblGrid")[0], "gridCol", columns)
        for row in rows:
            _replace(row, "tc", [self.cells[row, column] for column in columns])
        _replace(self.table, "tr", rows)
        self._restripe(rows, columns)
        if total > width and make_room(self.slide, self.frame, total, self.deck.size, self.deck.gone):
            self.deck.say(f"The columns of {self.at} have new widths, to suit their text")

    def _extend_bands(self, axis: int) -> None:
        """A cell that was merged across the whole table takes in the empty places of new lines."""
        read, bands = set(self.read[axis]), dict[Element, list[tuple[Element, Element]]]()
        new = [each for each in self.lines[axis] if each not in read]
        for other in self.lines[1 - axis] if new and len(read) > 1 else ():
            band, *more = {self.owners[self.key(axis, line, other)] for line in read}
            if not more:
                keys = (self.key(axis, line, other) for line in new)
                bands.setdefault(band, []).extend(key for key in keys if self.owners[key] is not band)
        sizes = Counter(self.owners.values())
        for band, places in bands.items():
            cells = Counter(self.owners[key] for key in places)
            if all(not has_text(cell) and sizes[cell] == inside for cell, inside in cells.items()):
                self.owners.update(dict.fromkeys(places, band))

    def _found_stripes(self) -> tuple[list[Element], list[list[Element | None]]]:
        """Where the author coloured every other row by hand: those rows, and the fills of the first two."""
        rows = self.read[ROWS][1:]
        fills = [[_fill(cell) for cell in self.along(ROWS, row)] for row in rows]
        looks = [[runs.signature(each) for each in row] for row in fills]
        length = next(at for at in count(2) if at >= len(looks) or looks[at] != looks[at - 2])
        is_striped = length > 2 and length >= len(rows) - 1 and looks[0] != looks[1]
        return (rows[:length], deepcopy(fills[:2])) if is_striped else ([], [])

    def _restripe(self, rows: Sequence[Element], columns: Sequence[Element]) -> None:
        striped, fills = self._stripes
        others = set(self.read[ROWS]) - set(striped)
        for index, row in enumerate(row for row in rows if striped and row not in others):
            for column in columns:
                cell = self.cells[row, column]
                place = self.read[COLUMNS].index(column) if column in self.read[COLUMNS] else -1
                if cell in self.filled:
                    continue
                remove(_fill(cell))
                if (fill := fills[index % 2][place]) is not None:
                    put(cell_properties(cell), deepcopy(fill))


def cell_properties(cell: Element) -> Element:
    own = find(cell, "tcPr")
    return put(cell, made(cell, "tcPr")) if own is None else own


def has_same_fill(one: Element, other: Element) -> bool:
    return runs.signature(_fill(one)) == runs.signature(_fill(other))


def _fill(cell: Element) -> Element | None:
    return next((each for own in children(cell, "tcPr") for each in own if local(each) in FILLS), None)


def _emptied(pattern: Element) -> Element:
    cell = made(pattern, "tc")
    body = child(cell, "txBody")
    body.extend(
        deepcopy(each) for name in ("bodyPr", "lstStyle") for each in children(find(pattern, "txBody"), name)
    )
    if find(body, "bodyPr") is None:
        child(body, "bodyPr", 0)
    paragraph = child(body, "p")
    if (model := find(pattern, "txBody", "p")) is not None:
        paragraph.extend(map(deepcopy, children(model, "pPr")))
        runs.write_like(paragraph, "", model, str)
    cell.extend(map(deepcopy, children(pattern, "tcPr")))
    return cell


def _span(cell: Element, place: tuple[int, int], first: tuple[int, int], last: tuple[int, int]) -> None:
    """As PowerPoint writes it: the cells of a region's first row and column repeat its spans."""
    for name in _SPANS:
        cell.attrib.pop(name, None)
    for axis, (span, merge) in enumerate((("rowSpan", "vMerge"), ("gridSpan", "hMerge"))):
        if place[axis] > first[axis]:
            cell.set(merge, "1")
        elif last[axis] > first[axis]:
            cell.set(span, str(last[axis] - first[axis] + 1))


def _replace(parent: Element, name: str, new: Sequence[Element]) -> None:
    old = children(parent, name)
    if old != new:
        others = [each for each in parent if local(each) != name]
        last = [each for each in others if local(each) == "extLst"]
        parent[:] = [*others[: len(others) - len(last)], *new, *last]
