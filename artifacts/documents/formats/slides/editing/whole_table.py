"""`set` for a whole table."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest

from artifacts.documents.formats.slides.editing.columns import align, share_width
from artifacts.documents.formats.slides.editing.deck import Deck, Stage, counted
from artifacts.documents.formats.slides.editing.grid import COLUMNS, NOUNS, ROWS, Grid
from artifacts.documents.formats.slides.editing.prose import aligned
from artifacts.documents.formats.slides.editing.tables import (
    Rows,
    as_one_line,
    grid_of,
    new_line,
    take_out_line,
    texts_of,
    write_cell,
)
from artifacts.documents.formats.slides.editing.targets import Target
from artifacts.documents.package.elements import Element, attribute, find, integer


def set_table(deck: Deck, target: Target, rows: Rows, aligns: Sequence[str]) -> None:
    """Rows and columns that stay are known by their words, and keep their looks."""
    grid, told = grid_of(deck, target), []
    width = max(map(len, rows))
    rows = [[*row, *[""] * (width - len(row))] for row in rows]
    old = [texts_of(grid, ROWS, row) for row in grid.read[ROWS]]
    texts = ((old, rows), (list(zip(*old, strict=True)), list(zip(*rows, strict=True))))
    lines: list[list[Element]] = [[], []]
    for axis in (COLUMNS, ROWS):
        before, after = (["\t".join(line) for line in side] for side in texts[axis])
        # Columns of which none keeps its heading share words only by chance.
        is_in_turn = axis == COLUMNS and (
            len(before) == len(after) or (any(rows[0]) and not set(old[0]) & set(filter(None, rows[0])))
        )
        pairs = (
            list(zip_longest(range(len(before)), range(len(after)))) if is_in_turn else aligned(before, after)
        )
        anchor, is_after = grid.read[axis][0], False
        for one, other in pairs:
            if one is not None:
                anchor, is_after = grid.read[axis][one], True
            if other is None:
                at = f"{target.at}.{NOUNS[axis][0]}{(one or 0) + 1}"
                told.append(f'  {at} is deleted: "{as_one_line(texts[axis][0][one or 0])}"')
                take_out_line(grid, axis, anchor, at)
            elif one is None:
                told.append(f'  a new {NOUNS[axis]}: "{as_one_line(texts[axis][1][other])}"')
                lines[axis].append(new_line(grid, axis, anchor, is_after, texts[axis][1][other], target.at))
            else:
                lines[axis].append(anchor)
    for row, cells in zip(lines[ROWS], rows, strict=True):
        for column, text in zip(lines[COLUMNS], cells, strict=True):
            told += write_cell(grid, row, column, text)
    if told:
        deck.later(Stage.SHAPES, partial(_share_width, grid))
    for column, alignment in zip(lines[COLUMNS], aligns, strict=False):
        own = [cell for cell in grid.along(COLUMNS, column) if integer(cell.get("gridSpan"), 1) == 1]
        if alignment and any(
            attribute(find(each, "txBody", "p", "pPr"), "algn", "l") != alignment for each in own
        ):
            grid.change(target.at)
            deck.later(Stage.LOOKS, partial(align, own, alignment))
            told.append(f"  column {lines[COLUMNS].index(column) + 1} is aligned as in the Markdown")
    size = f"{counted(len(rows), 'row')} and {counted(width, 'column')}"
    is_resized = (len(rows), width) != (len(old), len(old[0]))
    deck.report.done += [f"Set {target.at}{f', which now has {size}' * is_resized}.", *told] if told else []


def _share_width(grid: Grid) -> None:
    if share_width(grid.slide, grid.table):
        grid.deck.say(f"The columns of {grid.at} share its width anew, so that no text wraps")
