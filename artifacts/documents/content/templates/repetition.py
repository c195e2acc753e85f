"""Decides which unit is repeated for a list that a tag names without a `for`, and which neighbours go with it."""

from collections.abc import Iterator, Sequence
from typing import Any

from artifacts.documents.content.templates.blocks import Block, Mark, Piece, Step, marks
from artifacts.documents.content.templates.scope import Scope, key
from artifacts.documents.content.templates.syntax import Use
from artifacts.documents.content.templates.tag_values import TagValues
from artifacts.documents.content.templates.tags import tags
from artifacts.documents.content.templates.units import Role
from artifacts.documents.errors import InputError


class Repetition:
    def __init__(self, values: TagValues) -> None:
        self._values = values

    def wanted(self, step: Step, scope: Scope) -> list[Any] | None:
        """The list for whose items this is repeated."""
        if isinstance(step, Block):
            return first_open([use for mark, _ in step.branches for use in self._values.uses(mark)], scope)
        if not isinstance(step, Piece) or step.steps is None or step.unit.role in (Role.GROUP, Role.CELL):
            return None
        lists = list({id(each): each for each in _open_lists(self._uses(step), scope)}.values())
        if lists and step.unit.role is Role.ROW:
            lists = [each for each in lists if not self._is_for_cell(step, each, scope, len(lists) > 1)]
        if len(lists) > 1:
            # Every item of one would be paired with every item of the other.
            mark = next(
                (each for each in marks([step]) if _names(self._values.uses(each), lists[1], scope)), None
            )
            cause = "it stands beside another list; give each its own row, or `join` one, or make one list of both"
            raise mark.error(cause) if mark else InputError(f"A field, control or picture: {cause}.")
        return lists[0] if lists else None

    def _is_for_cell(self, row: Piece, items: list[Any], scope: Scope, has_rivals: bool) -> bool:
        """A list that one cell alone names is listed in that cell, if the row is another list's too."""
        ends = [(use, scope.lists(use.path)[0]) for use in self._uses(row) if key(use.path[0]) != "loop"]
        is_inner = any(
            id(lists[-1]) in scope.items if lists else key(use.path[0]) in scope.names for use, lists in ends
        )
        pieces = (cell for cell in row.steps or () if isinstance(cell, Piece))
        cells = [cell for cell in pieces if _names(self._uses(cell), items, scope)]
        has_paragraphs = all(cell.unit.children for cell in cells)
        return has_paragraphs and (((is_inner or has_rivals) and len(cells) == 1) or (is_inner and not items))

    def joins(self, step: Step, items: list[Any], scope: Scope) -> bool:
        if self.wanted(step, scope) is items:
            return True
        if isinstance(step, Block) and step.branches[0][0].tag.word == "if":
            return any(self.wanted(each, scope) is items for _, body in step.branches for each in body)
        if isinstance(step, Piece) and step.unit.role is Role.GROUP:
            # A table of an item's own list stays under that item's heading.
            found = [use for mark in marks([step]) for use in self._values.uses(mark)]
            return first_open(found, scope) is items and any(
                first_open(found, inner) is not None for inner in scope.each(items)
            )
        return False

    def _uses(self, piece: Piece) -> list[Use]:
        """Those that can repeat it: not the ones of a table or list item within it, which repeats itself."""
        if piece.uses is None:
            found = [
                use
                for text in piece.unit.also
                for tag in tags(text)
                for use in self._values.uses(Mark(tag, piece.unit))
            ]
            piece.uses = found + list(self._uses_in(piece.steps or (), frozenset()))
        return piece.uses

    def _uses_in(self, steps: Sequence[Step], bound: frozenset[str]) -> Iterator[Use]:
        for step in steps:
            found: Sequence[Use] = ()
            if isinstance(step, Mark):
                found = self._values.uses(step)
            elif isinstance(step, Piece) and step.unit.role in (Role.PARAGRAPH, Role.CELL):
                found = self._uses(step)
            elif isinstance(step, Block):
                for mark, body in step.branches:
                    heads = self._values.uses(mark)
                    yield from (use for use in heads if key(use.path[0]) not in bound)
                    own = [
                        *self._values.names(mark),
                        *(use.path[0] for use in heads if mark.tag.word == "for"),
                    ]
                    yield from self._uses_in(body, bound | frozenset(map(key, own)))
            yield from (use for use in found if key(use.path[0]) not in bound)


def _open_lists(uses: Sequence[Use], scope: Scope) -> Iterator[list[Any]]:
    for use in uses:
        if not use.is_total:
            lists, ends_there = scope.lists(use.path)
            if lists and id(lists[-1]) not in scope.items and not (ends_there and use.is_whole):
                yield lists[-1]


def first_open(uses: Sequence[Use], scope: Scope) -> list[Any] | None:
    return next(_open_lists(uses, scope), None)


def _names(uses: Sequence[Use], items: list[Any], scope: Scope) -> bool:
    return any(each is items for each in _open_lists(uses, scope))
