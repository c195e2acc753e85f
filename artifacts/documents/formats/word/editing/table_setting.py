"""The `set` operation for a row, a column or the whole of a Word table."""

from collections.abc import Sequence
from itertools import groupby, zip_longest
from typing import Protocol

from artifacts.documents.content.alignment import paired
from artifacts.documents.content.blocks import Table
from artifacts.documents.content.change_list import shortened
from artifacts.documents.content.markdown.fragment import Fragment
from artifacts.documents.errors import InputError
from artifacts.documents.formats.word.editing.deleting import column_of, delete_blocks, delete_row
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.grid import Slot, grid_of
from artifacts.documents.formats.word.editing.models import Model
from artifacts.documents.formats.word.editing.new_blocks import Composer
from artifacts.documents.formats.word.editing.rows import insert_rows
from artifacts.documents.formats.word.editing.targets import Kind, Target
from artifacts.documents.package.elements import Element


class Setter(Protocol):
    """The `set` at hand, which rewrites the cells."""

    draft: Draft
    target: Target
    lines: list[str]

    def models(self, blocks: Element) -> list[Model]: ...

    def set_text(self, holder: Element, text: str) -> None: ...


def set_in_table(setter: Setter, target: Target, content: Fragment) -> None:
    grid, rows = grid_of(setter.draft, target.element), content.rows
    if rows is None or (target.kind is Kind.ROW and len(rows) > 1):
        wanted = "one line" if target.kind is Kind.ROW else "a line for each row"
        raise InputError(
            f"{target.at} is {target.kind}: write {wanted}, such as `| a | b |`, or `set` one of its cells."
        )
    if target.kind is Kind.TABLE:
        set_table(setter, target.element, rows)
    elif target.kind is Kind.ROW:
        _set_row(setter, target.element, rows[0])
    elif len(rows) != len(grid.rows) or any(len(row) != 1 for row in rows):
        raise InputError(
            f"{target.at} has {len(grid.rows)} rows: write one line such as `| text |` for each."
        )
    else:
        for row, (text,) in zip(grid.rows, rows, strict=True):
            slot = grid.slot_at(row, column_of(target))
            if slot and slot.start == column_of(target):
                _set_cell(setter, slot, text)
            elif text:
                raise _merged(text)


def words_of(draft: Draft, element: Element) -> str:
    """Of a table or row."""
    passages = draft.lookup.passages_at(draft.lookup.locate(draft.targets.address_of(element)))
    return "\t".join(filter(None, (each.map.text for each in passages)))


def set_table(setter: Setter, table: Element, rows: Sequence[Sequence[str]]) -> None:
    """With other columns than it had, it is made anew in its old look."""
    draft, part = setter.draft, setter.target.part
    grid, at = grid_of(draft, table), draft.targets.address_of(table)
    if not any(grid.texts_for(row, rows[0]) is not None for row in grid.rows):
        composer, width = draft.shared(Composer), max(map(len, rows))
        even = [[*row, *[""] * (width - len(row))] for row in rows]
        composer.insert(
            composer.sites.at(part, table, is_after=True), [Table(even)], composer.sites.model(table)
        )
        delete_blocks(draft, [table], at)
        setter.lines.append(f"  {at} is made anew, with {width} columns")
        return
    # `extract` does not show empty rows, so nobody repeats them.
    worded = {row: words for row in grid.rows if (words := words_of(draft, row))}
    old = list(worded) or grid.rows
    pairs = paired([worded.get(row, "") for row in old], ["\t".join(filter(None, row)) for row in rows])
    anchor, is_after = old[0], False
    for is_pair, group in groupby(pairs, lambda pair: None not in pair):
        own = list(group)
        gone, new = ([each for each in side if each is not None] for side in zip(*own, strict=True))
        # Rows that come and go at one place are rewritten, as far as there are both.
        for one, other in own if is_pair else zip_longest(gone, new):
            if one is not None and other is not None and grid.texts_for(old[one], rows[other]) is not None:
                _set_row(setter, old[one], rows[other])
                anchor, is_after = old[one], True
                continue
            if one is not None:
                delete_row(draft, anchor := old[one], own_at := draft.targets.address_of(old[one]))
                setter.lines.append(f'  {own_at} is deleted: "{shortened(worded.get(anchor, ""))}"')
            if other is not None:
                insert_rows(draft, anchor, is_after, [rows[other]], part)
                setter.lines.append(f'  a new row of {at}: "{shortened(" | ".join(rows[other]))}"')


def _set_row(setter: Setter, row: Element, texts: Sequence[str]) -> None:
    grid = grid_of(setter.draft, row)
    if (own := grid.texts_for(row, texts)) is None:
        raise grid.wrong_count(row, texts)
    for slot, text in zip(grid.slots(row), own, strict=True):
        _set_cell(setter, slot, text)


def _set_cell(setter: Setter, slot: Slot, text: str) -> None:
    if setter.draft.targets.address_of(slot.cell):
        if (
            text != "\n".join(each.text for each in setter.models(slot.cell) if each.text)
            or type(text) is not str
        ):
            setter.set_text(slot.cell, text)
    elif text:
        raise _merged(text)


def _merged(text: str) -> InputError:
    return InputError(
        f'"{text[:40]}" would stand in a cell that is merged into another: leave that one empty.'
    )
