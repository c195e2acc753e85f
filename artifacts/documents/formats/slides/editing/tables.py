"""Sets, inserts, deletes, moves and copies the rows and columns of a table."""

from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from itertools import zip_longest

from artifacts.documents.content.markdown.fragment import Fragment
from artifacts.documents.content.requests import Beside
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.ooxml.shape_text import body_text
from artifacts.documents.formats.slides.editing import runs
from artifacts.documents.formats.slides.editing.body import Body
from artifacts.documents.formats.slides.editing.deck import Deck, counted
from artifacts.documents.formats.slides.editing.grid import COLUMNS, NOUNS, ROWS, Grid, has_same_fill
from artifacts.documents.formats.slides.editing.prose import Marker, Wanted
from artifacts.documents.formats.slides.editing.targets import Kind, Target
from artifacts.documents.formats.slides.measuring import has_text
from artifacts.documents.package.elements import Element, attribute, children, find, is_true

Rows = Sequence[Sequence[str]]


def grid_of(deck: Deck, target: Target) -> Grid:
    return deck.one(Grid, target.slide, target.shape, target.whole)


def line_of(deck: Deck, target: Target) -> tuple[Grid, int, Element]:
    grid, axis = grid_of(deck, target), COLUMNS if target.kind is Kind.COLUMN else ROWS
    return grid, axis, grid.line(axis, target.column if axis == COLUMNS else target.row)


def cell_body(grid: Grid, row: Element, column: Element) -> Body:
    cell = grid.cells[row, column]
    if (owner := grid.owners[row, column]) is not cell:
        merged = grid.addresses.get(cell, "A cell")
        raise InputError(
            f"{merged} is merged into {grid.addresses.get(owner, 'another')}, which has its text."
        )
    if find(cell, "txBody", "p") is None:
        raise InputError(f"{grid.addresses[cell]} is damaged: it has no paragraph.")
    return grid.deck.one(Body, grid.slide, grid.slide, cell, grid.addresses[cell])


def texts_of(grid: Grid, axis: int, line: Element) -> list[str]:
    """As they were read."""
    keys = (grid.key(axis, line, other) for other in grid.read[1 - axis])
    return [
        body_text(find(grid.cells[key], "txBody")) * (grid.cells[key] is grid.owners[key]) for key in keys
    ]


def rows_in(content: Fragment, at: str) -> Rows:
    if content.rows is None:
        raise InputError(f"For {at}, write a line like `| a | b |` for each row.")
    return content.rows


def write_cell(grid: Grid, row: Element, column: Element, text: str) -> list[str]:
    """Returns the lines that say how an old cell changed."""
    cell, owner = grid.cells[row, column], grid.owners[row, column]
    if owner is not cell and text in ("", body_text(find(owner, "txBody"))):
        return []
    if cell in grid.patterns and owner is cell:
        _fill_new(grid, cell, text)
        return []
    body = cell_body(grid, row, column)
    wanted = [Wanted(text)] if text else []
    if len(body.written) > 1:
        wanted = [line for each in wanted for line in each.lines()]
    if wanted:
        drop_stray_marker(grid, body)
    if told := body.set(wanted):
        grid.deck.claims.take([column], Use.CHANGE, body.at)
    return told


def drop_stray_marker(grid: Grid, body: Body) -> None:
    """An empty cell may hide a bullet, which its first words would show although the cells near it have none."""
    paragraph = body.paragraphs[0]
    if body.written or body.models.marker(paragraph) is Marker.NONE:
        return
    model = next(filter(has_text, children(find(grid.written_like(body.shape), "txBody"), "p")), None)
    if model is not None and body.models.marker(model) is Marker.NONE:
        paragraph[: len(children(paragraph, "pPr"))] = deepcopy(children(model, "pPr"))
        body.models.marker.cache_clear()


def _fill_new(grid: Grid, cell: Element, text: str) -> None:
    paragraph = children(find(cell, "txBody"), "p")[0]
    if text:
        pattern, look = grid.patterns[cell], deepcopy(paragraph)
        written = pattern if has_text(pattern) else grid.written_like(pattern)
        for model in [each for each in children(find(written, "txBody"), "p") if has_text(each)][:1]:
            paragraph[: len(children(paragraph, "pPr"))] = deepcopy(children(model, "pPr"))
            # Its colour is for its own fill.
            look = model if written is not None and has_same_fill(written, pattern) else look
        runs.clear(paragraph)
        link = partial(grid.deck.package.relate, grid.slide.part, "hyperlink", external=True)
        runs.write_like(paragraph, text, look, link)


def _spread(grid: Grid, axis: int, line: Element, texts: Sequence[str]) -> list[tuple[Element, str]]:
    """The text for each line that crosses this one. Merged and empty places may be left out, as `extract` does."""
    read, other = grid.read[1 - axis], 1 - axis
    if len(read) == len(texts):
        return list(zip(read, texts, strict=True))
    used = [each for each in read if any(map(has_text, grid.along(other, each)))]
    trimmed = read[: read.index(used[-1]) + 1] if used else read
    for lines in (read, grid.live(other), used if axis == COLUMNS else trimmed):
        shown = [each for each in lines if grid.cells[key := grid.key(axis, line, each)] is grid.owners[key]]
        for fitting in (lines, shown):
            if len(fitting) == len(texts):
                return list(zip(fitting, texts, strict=True))
    raise InputError(
        f'The {NOUNS[axis]} "{texts[0][:30] if texts else ""}" has {counted(len(texts), "cell")}, but {grid.at} has '
        f"{counted(len(read), NOUNS[other])}: give a cell for each, even an empty one."
    )


def _write_line(grid: Grid, axis: int, line: Element, texts: Sequence[str]) -> list[str]:
    places = _spread(grid, axis, line, texts)
    return [told for other, text in places for told in write_cell(grid, *grid.key(axis, line, other), text)]


def _as_lines(grid: Grid, axis: int, rows: Rows) -> Rows:
    """A column is written downwards, as it will stand, or else on one line."""
    if axis == ROWS or (len(rows) == 1 and len(grid.read[ROWS]) > 1):
        return rows
    return list(zip_longest(*rows, fillvalue=""))


def set_line(deck: Deck, target: Target, rows: Rows) -> None:
    grid, axis, line = line_of(deck, target)
    first, *more = _as_lines(grid, axis, rows)
    told = _write_line(grid, axis, line, first)
    deck.report.done += [f"Set {target.at}.", *told] if told else []
    if more:
        add_lines(grid, axis, line, more, True, f"after {target.at}")


def as_one_line(texts: Sequence[str]) -> str:
    return " ".join(" | ".join(texts).split())[:200]


def new_line(
    grid: Grid, axis: int, anchor: Element, is_after: bool, texts: Sequence[str], at: str
) -> Element:
    grid.change(at)
    model = _model(grid, axis, anchor, is_after, texts)
    is_merged = sum(map(bool, texts)) <= len(set(grid.along(axis, model)))
    return grid.add(axis, model, anchor, is_after, is_merged=is_merged)


def _model(grid: Grid, axis: int, anchor: Element, is_after: bool, texts: Sequence[str]) -> Element:
    """The nearest line of the same sort: no header for a row of figures, and a total only for a total."""
    from artifacts.documents.content.numbers.parsing import is_total_label

    lines = grid.read[axis]
    index, filled = lines.index(anchor), sum(map(bool, texts))
    is_total = is_total_label(next(filter(None, texts), ""))
    is_marked = is_true(attribute(find(grid.table, "tblPr"), ("lastRow", "lastCol")[axis]))

    # A row with only its first cell filled is a heading, in a table that has such rows.
    is_band = axis == ROWS and filled == 1 and bool(texts[0]) and not is_total
    bands = [at for at, each in enumerate(lines) if is_band and len(set(grid.along(axis, each))) == 1]

    def rank(at: int) -> tuple[float, ...]:
        cells = list(dict.fromkeys(grid.along(axis, lines[at])))
        label = next((body_text(find(cell, "txBody")) for cell in cells if has_text(cell)), "")
        is_a_total = is_total_label(label) or (is_marked and at == len(lines) - 1)
        is_head = at == 0 and (index > 0 or is_after)
        is_too_merged = len(cells) < filled or (len(texts) == 1 and len(cells) > 1)
        return is_too_merged, is_head, is_a_total != is_total, (len(cells) == 1) != is_band, abs(at - index)

    return lines[min([*range(max(index - 4, 0), min(index + 5, len(lines))), *bands], key=rank)]


def insert_lines(deck: Deck, target: Target, beside: Beside, rows: Rows) -> None:
    grid, axis, anchor = line_of(deck, target)
    add_lines(grid, axis, anchor, _as_lines(grid, axis, rows), beside.is_after, beside.named(target.at))


def add_lines(grid: Grid, axis: int, anchor: Element, lines: Rows, is_after: bool, where: str) -> None:
    for texts in lines:
        _write_line(grid, axis, new_line(grid, axis, anchor, is_after, texts, grid.at), texts)
    grid.deck.say(f"Inserted {counted(len(lines), NOUNS[axis])} {where}", *map(as_one_line, lines))


def take_out_line(grid: Grid, axis: int, line: Element, at: str) -> None:
    grid.change(at)
    grid.deck.claims.take([line], Use.DELETE, at)
    grid.deck.gone.add(line)


def delete_line(deck: Deck, target: Target) -> None:
    grid, axis, line = line_of(deck, target)
    take_out_line(grid, axis, line, target.at)
    if not grid.live(axis):
        raise InputError(
            f"{target.at} is the last {NOUNS[axis]} that is left: `delete` {target.whole} instead."
        )
    deck.say(f"Deleted {target.at}", as_one_line(texts_of(grid, axis, line)))


def move_line(deck: Deck, target: Target, place: Target, beside: Beside) -> None:
    grid, axis, line = line_of(deck, target)
    if place.element is not target.element:
        copy_line(deck, deck, target, place, beside)
        delete_line(deck, target)
        return
    anchor, lines = line_of(deck, place)[2], grid.lines[axis]
    grid.change(target.at)
    deck.claims.take([line], Use.MOVE, target.at)
    if anchor is line:
        return
    index = lines.index(line)
    is_tied = grid.merged_at(axis, index) or grid.merged_at(axis, index + 1)
    del lines[index]
    index = grid.position(axis, anchor, beside.is_after, line)
    if is_tied or grid.merged_at(axis, index):
        raise InputError(
            f"Moving {target.at} there would part merged cells: `insert` a {NOUNS[axis]} and `delete` this."
        )
    lines.insert(index, line)
    deck.say(f"Moved {target.at} {beside.named(place.at)}", as_one_line(texts_of(grid, axis, line)))


def copy_line(deck: Deck, origin: Deck, target: Target, place: Target, beside: Beside) -> None:
    """Within a table it keeps its own looks, and in another it takes that table's."""
    source, axis, line = line_of(origin, target)
    grid, _, anchor = line_of(deck, place)
    bodies = (find(source.cells[source.key(axis, line, other)], "txBody") for other in source.read[1 - axis])
    shown = texts_of(source, axis, line)
    texts = [
        runs.marked_text(source.slide, body) if text else "" for body, text in zip(bodies, shown, strict=True)
    ]
    if grid is not source:
        add_lines(grid, axis, anchor, [texts], beside.is_after, beside.named(place.at))
        return
    grid.change(place.at)
    new = grid.add(axis, line, anchor, beside.is_after)
    for other in grid.read[1 - axis]:
        cell, old = grid.cells[key := grid.key(axis, new, other)], grid.owners[grid.key(axis, line, other)]
        if grid.owners[key] is cell and (body := find(old, "txBody")) is not None:
            cell[0] = deepcopy(body)
    deck.say(f"Copied {target.at} {beside.named(place.at)}", as_one_line(shown))
