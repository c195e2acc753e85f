"""Decides what goes where on a topic's slides. Text shrinks a little to save a slide or a line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

from artifacts.documents.content.blocks import (
    Align,
    Callout,
    Columns,
    Equation,
    Heading,
    Paragraph,
    Table,
    shown_text,
)
from artifacts.documents.content.spans import Span, joined
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.frames import Frame, Layout
from artifacts.documents.formats.slides.writing.markup import Box
from artifacts.documents.formats.slides.writing.panels import CALLOUT_INSETS, Panel, height_of, set_text
from artifacts.documents.formats.slides.writing.pieces import (
    TABLE_SIZE,
    Boxed,
    Figures,
    Passage,
    Piece,
    Row,
    grid_of,
    passages,
    rows,
)
from artifacts.documents.formats.slides.writing.topics import Content, Figure, Prose, opened

SCALES = (1, 0.92, 0.83, 0.75)
_SIZES_TRIED_FOR_STRAYS = 3
_GAP = 18
# More cannot fit one slide, and is not worth measuring.
_MOST_CHARACTERS = 10_000
_LEAST_FIGURE = 0.6
# Up to this share of a slide's height, text goes above or below a figure rather than beside it.
_CAPTION_SHARE = 0.18


@dataclass(frozen=True)
class Placed:
    """Pieces of one kind that make one shape."""

    frame: Frame
    box: Box
    pieces: list[Piece]


Shape = Placed | Panel


@dataclass(frozen=True)
class Page:
    """What is `behind` lies under the title."""

    layout: Layout
    shapes: Sequence[Shape]
    behind: Sequence[Shape] = ()


def pages(content: Sequence[Content], design: Design, foot: float = 0) -> Iterator[Page]:
    """Each leaves this much room at its `foot`."""
    for group in groups(content):
        if design.columns and (sides := _sides(group, design)):
            fitted = fit(sides, [one.at(one.box.less(bottom=foot)) for one in design.columns.bodies])
            if fitted:
                yield Page(design.columns, fitted)
                continue
        frame = design.content.bodies[0].at(design.content.bodies[0].box.less(bottom=foot))
        if fitted := fit([group], [frame]):
            yield Page(design.content, fitted)
        else:
            yield from (Page(design.content, _place(run, frame)) for run in _flow(group, frame))


def fit(sides: Sequence[Sequence[Content]], frames: Sequence[Frame]) -> list[Placed] | None:
    """Each side in its frame and all in one size, if they have the room."""
    if sum(len(shown_text(side)) for side in sides) > _MOST_CHARACTERS:
        return None
    return min(islice(_fittings(sides, frames), _SIZES_TRIED_FOR_STRAYS), key=_strays, default=None)


def _strays(shapes: list[Placed]) -> int:
    return sum(isinstance(piece, Passage) and piece.has_stray for shape in shapes for piece in shape.pieces)


def _fittings(sides: Sequence[Sequence[Content]], frames: Sequence[Frame]) -> Iterator[list[Placed]]:
    """Largest type first."""
    for scale in SCALES:
        filled = [(_pieces(side, frame, scale), frame) for side, frame in zip(sides, frames, strict=True)]
        is_legible = all(
            piece.grid.size >= 13 for run, _ in filled for piece in run if isinstance(piece, Row)
        )
        if is_legible and all(len(_split(run, frame, frame.height)) == 1 for run, frame in filled):
            yield [placed for run, frame in filled for placed in _place(run, frame)]


def groups(content: Sequence[Content]) -> list[list[Content]]:
    """No more than one figure, or one pair of them, with the text that belongs to it."""
    runs = [list(run) for _, run in groupby(content, lambda block: isinstance(block, Figure))]
    text_leads = not isinstance(content[0], Figure)
    found: list[list[Content]] = [[]]
    for index, run in enumerate(runs):
        is_figures = isinstance(run[0], Figure)
        if index > 1 and is_figures != text_leads and (is_figures or index + 1 < len(runs)):
            found.append([])
        if is_figures:
            first, *others = (run[at : at + 2] for at in range(0, len(run), 2))
            found[-1] += first
            found += others
        else:
            found[-1] += run
    return found


def _sides(group: list[Content], design: Design) -> tuple[list[Content], list[Content]] | None:
    """The left and right half of a slide: a figure and what explains it, or two subheadings with their lists."""
    if len(group) == 1 and isinstance(group[0], Columns) and len(group[0].columns) == 2:
        left, right = map(opened, group[0].columns)
        return (left, right) if left and right else None
    figures: list[Content] = [block for block in group if isinstance(block, Figure)]
    others: list[Content] = [block for block in group if not isinstance(block, Figure)]
    if len(figures) == 2 and not others:
        return figures[:1], figures[1:]
    if len(figures) == 1 and others:
        frame = design.content.bodies[0]
        if sum(piece.height for piece in _pieces(others, frame, 1)) > _CAPTION_SHARE * frame.height:
            return (figures, others) if group[0] is figures[0] else (others, figures)
    heads = [index for index, block in enumerate(group) if isinstance(block, Heading)]
    if len(heads) == 2 and heads[0] == 0 and 1 < heads[1] < len(group) - 1:
        return (
            (group[: heads[1]], group[heads[1] :]) if all(isinstance(one, Prose) for one in group) else None
        )
    return None


def _pieces(content: Sequence[Content], frame: Frame, scale: float) -> list[Piece]:
    pieces: list[Piece] = []
    for block in content:
        if isinstance(block, Table):
            size = round(TABLE_SIZE * scale**1.5 * min(frame.box.height / 340, 1))
            pieces += rows(grid_of(block, frame.box.width, size), frame.height)
        elif isinstance(block, Callout | Columns):
            size = min(frame.levels[0].size * 0.9, 20) * scale
            box = boxed(block, frame.box.width, size) if isinstance(block, Callout) else None
            pieces += [box] if box and box.height < frame.height else _pieces(opened([block]), frame, scale)
        elif isinstance(block, Equation):
            pieces += passages(as_paragraph(block), frame, scale)
        elif not isinstance(block, Figure):
            pieces += passages(block, frame, scale)
        elif pieces and isinstance(last := pieces[-1], Figures):
            pieces[-1] = Figures((*last.figures, block), last.height)
        else:
            pieces.append(Figures((block,), frame.height * _LEAST_FIGURE))
    return pieces


def as_paragraph(equation: Equation) -> Paragraph:
    number = f"\u2003({equation.caption.number})" if equation.caption and equation.caption.number else ""
    return Paragraph(joined(Span(equation.tex, math=True), number), align=Align.CENTER)


def boxed(callout: Callout, width: float, size: float) -> Boxed | None:
    """None for one that holds more than text."""
    blocks = [as_paragraph(one) if isinstance(one, Equation) else one for one in opened([callout])]
    prose = [one for one in blocks if isinstance(one, Prose)]
    if len(prose) < len(blocks) or not prose:
        return None
    left, top, right, bottom = CALLOUT_INSETS
    text = set_text(prose, width - left - right, round(size), gap=0.25)
    return Boxed(callout, text, height_of(text) + top + bottom)


def _shape_of(piece: Piece) -> object:
    return piece.grid if isinstance(piece, Row) else piece if isinstance(piece, Boxed) else type(piece)


def _cost(piece: Piece, previous: Piece | None, frame: Frame) -> float:
    """Its height with the space above it and, where it opens a table, the header."""
    if previous is not None and _shape_of(previous) == _shape_of(piece):
        return piece.height + (piece.gap if isinstance(piece, Passage) else 0)
    above = 0 if previous is None else _GAP + frame.padding[1]
    return above + piece.height + (piece.grid.header_height if isinstance(piece, Row) else 0)


def _holds_on(piece: Piece, following: Piece) -> bool:
    """A heading stays with its text, an item with its first sub-item, and a total with a row above it."""
    if isinstance(piece, Passage):
        return piece.leads_on or (isinstance(following, Passage) and following.level > piece.level)
    if not isinstance(following, Row):
        return False
    merges = (following.grid.merges.get((following.index, at)) for at in range(len(following.cells)))
    return following.is_total or any(merge and merge.row < following.index for merge in merges)


def _split(pieces: list[Piece], frame: Frame, limit: float) -> list[list[Piece]]:
    runs: list[list[Piece]] = []
    start = 0
    while start < len(pieces):
        end, used = start + 1, _cost(pieces[start], None, frame)
        while end < len(pieces) and (used := used + _cost(pieces[end], pieces[end - 1], frame)) <= limit:
            end += 1
        if end < len(pieces):
            breaks = [at for at in range(end, start, -1) if not _holds_on(pieces[at - 1], pieces[at])]
            # Rather before an item than among its sub-items, if that costs little.
            tidy = (at for at in breaks[:3] if getattr(pieces[at], "level", 0) == 0)
            end = next(tidy, breaks[0] if breaks else end)
        runs.append(pieces[start:end])
        start = end
    return runs


def _flow(content: Sequence[Content], frame: Frame) -> list[list[Piece]]:
    """The fewest slides, in the largest type that allows it, filled evenly so that none holds a stray line."""
    best: tuple[list[Piece], list[list[Piece]]] | None = None
    for scale in SCALES:
        pieces = _pieces(content, frame, scale)
        runs = _split(pieces, frame, frame.height)
        if len(runs) == 1:
            return runs
        if best is None or len(runs) < len(best[1]):
            best = pieces, runs
    assert best
    pieces, runs = best
    for percent in range(95, 45, -5):
        if len(evener := _split(pieces, frame, frame.height * percent / 100)) > len(runs):
            break
        runs = evener
    return runs


def _place(run: list[Piece], frame: Frame) -> list[Placed]:
    """Stacked from the top. What is left goes to a figure, or else to text at the end."""
    shapes = [list(pieces) for _, pieces in groupby(run, _shape_of)]
    heights = [
        sum(_cost(piece, previous, frame) for previous, piece in zip((None, *pieces), pieces, strict=False))
        + frame.padding[1]
        for pieces in shapes
    ]
    spare = max(frame.box.height - sum(heights) - _GAP * (len(shapes) - 1), 0)
    figure = next((index for index, pieces in enumerate(shapes) if isinstance(pieces[0], Figures)), -1)
    heights[figure] += 0 if isinstance(shapes[figure][0], Boxed) else spare
    placed, top = [], frame.box.top
    for pieces, height in zip(shapes, heights, strict=True):
        placed.append(Placed(frame, frame.box._replace(top=top, height=height), pieces))
        top += height + _GAP
    return placed
