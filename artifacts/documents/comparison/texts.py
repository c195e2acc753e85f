"""Compares two runs of paragraphs, tables and notes: all of a document, or what is on a slide."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from artifacts.documents.comparison.changes import Change, Kind
from artifacts.documents.comparison.grids import columns_aligned, facing_cells, reshaped, rows_aligned
from artifacts.documents.comparison.moves import Alignment, aligned
from artifacts.documents.comparison.parts import Part, TextGrid
from artifacts.documents.comparison.words import spans_of
from artifacts.documents.content.alignment import gaps, with_the_rest
from artifacts.documents.content.equal_items import Match, equal_items


def text_changes(old: Sequence[Part], new: Sequence[Part]) -> Iterator[Change]:
    """In the order of the new text."""
    alignment = _aligned(old, new)
    runs = {run[0][1]: run for run in alignment.moved_runs()}
    arrived = set(alignment.moves.values())
    for one, other in alignment.pairs:
        if one is not None and other is not None:
            yield from edited(old[one], new[other])
        elif other in runs:
            yield from moved(old, new, runs[other])
        elif one is not None and one not in alignment.moves:
            yield Change(Kind.DELETED, old[one].what, old_at=old[one].at, old=old[one].shown)
        elif other is not None and other not in arrived:
            yield Change(Kind.INSERTED, new[other].what, new_at=new[other].at, new=new[other].shown)


def _aligned(old: Sequence[Part], new: Sequence[Part]) -> Alignment:
    """A picture, table or note that stands where another stood has replaced it, whatever came or went beside it."""
    alignment = aligned(old, new, lambda part: part.key, lambda part: part.traits, replaced=1)
    matches, arrived = alignment.in_place, set(alignment.moves.values())
    for left, right in list(gaps(matches, len(old), len(new))):
        ones = [at for at in left if at not in alignment.moves and not old[at].is_text]
        others = [at for at in right if at not in arrived and not new[at].is_text]
        found = equal_items([old[at].what for at in ones], [new[at].what for at in others])
        matches += ((ones[one], others[other]) for one, other in found if old[ones[one]].what != "table")
    return Alignment(with_the_rest(sorted(matches), len(old), len(new)), alignment.moves)


def moved(old: Sequence[Part], new: Sequence[Part], run: list[Match]) -> Iterator[Change]:
    """The move, and then what was edited in it."""
    one, other = old[run[0][0]], new[run[0][1]]
    edits = [change for first, second in run for change in edited(old[first], new[second])]
    if len(run) == 1 and edits and edits[0].spans and edits[0].new_at == other.at:
        yield replace(edits.pop(0), kind=Kind.MOVED)
    elif len(run) > 1 and other.what == "heading":
        remark = f"with what follows it, to {new[run[-1][1]].at}"
        yield Change(Kind.MOVED, "section", one.at, other.at, one.shown, other.shown, remark=remark)
    else:
        what = other.what if all(new[at].what == other.what for _, at in run) else "block"
        yield Change(Kind.MOVED, what, one.at, other.at, one.shown, other.shown, count=len(run))
    yield from edits


def edited(old: Part, new: Part) -> Iterator[Change]:
    at = old.at, new.at
    one, other = replace(old, grid=None).shown, replace(new, grid=None).shown
    if one != other:
        yield Change(Kind.CHANGED, new.what, *at, one, other, spans_of(one, other))
    if old.digest != new.digest:
        yield Change(Kind.CHANGED, new.what, *at, remark="another image")
    if old.role != new.role:
        yield Change(Kind.CHANGED, "style", *at, old.role or old.what, new.role or new.what)
    elif _is_renumbered(old.numbers, new.numbers, is_edited=one != other):
        yield Change(Kind.RENUMBERED, "item", *at, old.numbers, new.numbers)
    if old.grid or new.grid:
        yield from _table_changes(old.grid or TextGrid(old.at), new.grid or TextGrid(new.at))


def _is_renumbered(old: str, new: str, *, is_edited: bool) -> bool:
    """A note's mark that came or went is part of the edit."""
    return old != new and not (is_edited and len(old.split()) != len(new.split()))


def _table_changes(old: TextGrid, new: TextGrid) -> Iterator[Change]:
    if (old.rows, old.numbers, old.stored) == (new.rows, new.numbers, new.stored):
        return
    columns = columns_aligned(old.rows, new.rows)
    rows = rows_aligned(old.rows, new.rows, columns)
    # A row that is deleted as a tracked change is read as an empty one.
    yield from (each for each in reshaped(old, new, rows, columns) if not each.what.startswith("empty"))
    for first, second in sorted(rows.alignment.partners.items(), key=lambda pair: pair[1]):
        before, after = old.rows[first], new.rows[second]
        for column, left, right in facing_cells(before, after, columns):
            cells = (before.number, column), (after.number, columns.partners[column])
            one = "" if left is None else old.shown(first, left)
            other = "" if right is None else new.shown(second, right)
            if one == other and old.stored and new.stored:
                one, other = old.stored.get(cells[0], ""), new.stored.get(cells[1], "")
            numbers = old.numbers.get(cells[0], ""), new.numbers.get(cells[1], "")
            if one == other and numbers[0] == numbers[1]:
                continue
            at = f"{old.row_at(before.number)}.c{column}", f"{new.row_at(after.number)}.c{cells[1][1]}"
            if one != other:
                label = new.shown(second, 0)[:40] if right else ""
                yield Change(Kind.CHANGED, "cell", *at, one, other, spans_of(one, other), remark=label)
            if _is_renumbered(*numbers, is_edited=one != other):
                yield Change(Kind.RENUMBERED, "item", *at, *numbers)
