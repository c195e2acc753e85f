"""Puts figures, and rules that belong to no table, among the lines and tables of a page."""

from artifacts.documents.formats.pdf.geometry import Box, extent
from artifacts.documents.formats.pdf_to_word.artwork import WHITE
from artifacts.documents.formats.pdf_to_word.lettering import Lettering
from artifacts.documents.formats.pdf_to_word.model import (
    Figure,
    Line,
    Look,
    Run,
    Stop,
    Table,
)


def place_figures(figures: list[Figure], items: list[Line | Table], paper: Box) -> None:
    """In a cell, afloat beside text or under it, or else on a line of its own with any that are level with it."""
    for figure in sorted(figures, key=lambda one: one.box.left):
        box, own = figure.box, Line(figure.box, [Run("\ufffc", figure=figure)])
        cells = (
            cell
            for item in items
            if isinstance(item, Table) and item.box.grown(4).contains(box)
            for row in item.rows
            for cell in row
        )
        level = [
            item
            for item in items
            if isinstance(item, Line) and item.box.within(box).height > min(item.box.height, box.height) / 2
        ]
        texts = [line for line in level if line.look.size]
        if cell := next((cell for cell in cells if cell.box.holds(*box.centre)), None):
            own.left, own.right = cell.box.left, cell.box.right
            cell.lines.insert(sum(line.box.bottom > box.centre[1] for line in cell.lines), own)
        elif box.top > paper.top - 3 and (
            host := next((one for one in items if isinstance(one, Line) and one.look.size), None)
        ):
            figure.wrap = "page"
            host.floats.append(figure)
        elif texts and not _has_own_column(box, items):
            is_over = any(line.box.within(box).width > 3 for line in texts)
            figure.wrap = "behind" if is_over else "square"
            max(
                texts, key=lambda line: (min(line.box.within(box).width, 0) // 100, line.box.top)
            ).floats.append(figure)
            for line in (line for line in texts if line.box.right < box.left):
                line.obstacle = box.left - 9
        elif row := next(
            (line for line in level if not line.look.size and line.box.right <= box.left + 1), None
        ):
            row.runs += [Run("\t"), *own.runs]
            row.stops.append(Stop(box.left, box.right))
            row.box = extent([row.box, box])
        else:
            above = [at for at, item in enumerate(items) if item.box.bottom > box.centre[1]]
            over = [at for at in above if items[at].box.within(box).width > 0 and texts] or above
            items.insert(min(over, key=lambda at: (items[at].box.bottom, -at)) + 1 if over else 0, own)


def _has_own_column(box: Box, items: list[Line | Table]) -> bool:
    """Whether the lines above and below it keep clear of those beside it."""
    beside = [item.box for item in items if item.box.within(box).height > 0]
    stacked = [
        item.box
        for item in items
        if item.box.within(box).width > 0 and item.box.within(box.grown(80)).height > 0
    ]
    return len(stacked) > 3 and not any(one.within(other).width > 0 for one in stacked for other in beside)


def place_rules(items: list[Line | Table], rules: list[Box], lettering: Lettering) -> None:
    """A rule by itself is a blank to fill in if it is on a line's level, and else a border or a line to sign on."""
    uprights = [rule.grown(3) for rule in rules if rule.height]
    free = [rule for rule in rules if rule.width > 30 and not any(map(rule.meets, uprights))]
    for rule in sorted(free) if len(free) < 200 else ():
        colour = next(
            (lettering.rules[one] for one in lettering.level_rules(rule.top - 1, rule.top + 4)), "000000"
        )
        lines = [
            item for item in items if isinstance(item, Line) and item.box.bottom - 3 < rule.top < item.box.top
        ]
        blank = [Run("\t", lines[0].look if lines else Look())]
        if lines and lines[0].box.right < rule.left + 3 and (lines[0].look.size or lines[0].rule):
            line = lines[0]
            if line.rule:
                line.runs, line.stops, line.rule = (
                    list(blank),
                    [Stop(line.box.right, line.box.right, "underscore")],
                    "",
                )
            if rule.left - line.box.right > 12:
                line.runs += blank
                line.stops.append(Stop(rule.left, rule.left))
            line.runs += blank
            line.stops.append(Stop(rule.right, rule.right, "underscore"))
            line.box = line.box._replace(right=rule.right)
        elif lines and not any(run.look.underline for run in lines[0].runs):
            lines[0].stops = [
                stop._replace(leader="underscore") if -3 < stop.left - rule.right < 30 else stop
                for stop in lines[0].stops
            ]
        elif not lines and colour != WHITE:
            above = [at for at, item in enumerate(items) if item.box.bottom > rule.top]
            place = min(above, key=lambda at: (items[at].box.bottom, -at)) + 1 if above else 0
            items.insert(place, Line(rule._replace(top=rule.top + 2), [], rule=colour))
