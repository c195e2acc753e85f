"""Runs a template's units with the data: which of them stand in the result, how often, and with what values."""

from collections.abc import Iterator, Sequence

from artifacts.documents.content.templates.blocks import Block, Mark, Piece, Step, program
from artifacts.documents.content.templates.repetition import Repetition
from artifacts.documents.content.templates.scope import Missing, Scope, key
from artifacts.documents.content.templates.tag_values import TagValues
from artifacts.documents.content.templates.units import Filled, Part, Role, Unit


class Expansion:
    """With no `root`, nothing is plain. Without `repeats`, a text that names a list is left as it is."""

    def __init__(self, values: TagValues, root: Scope | None, repeats: bool = True) -> None:
        self._values, self._root, self._repeats = values, root, repeats
        self._repetition = Repetition(values)
        self._left: set[Mark] = set()
        self._undecided: set[Mark] = set()
        # The `set`s that were carried out, by their names, and the names in the tags that stay.
        self._sets: dict[Mark, str] = {}
        self._awaited: set[str] = set()
        self._numbers: dict[Filled, int] = {}
        self._droppable: set[Filled] = set()

    def run(self, units: Sequence[Unit], scope: Scope) -> list[Filled]:
        """A block that cannot be decided stays in the text, for which all is read again with its tags as words."""
        names = dict(scope.names)
        while True:
            had = self._values.has_cents, self._values.amounts.differing
            found = list(self._siblings(program(units, self._left), scope, True))
            self._await(*self._undecided)
            # A later fill needs them again.
            self._undecided |= {
                mark for mark, name in self._sets.items() if name in self._awaited
            } - self._left
            differing = set(self._values.amounts.differing) - set(had[1])
            if not self._undecided and not differing and had[0] == self._values.has_cents:
                return self._settled(found)
            self._left |= self._undecided
            self._undecided, scope.names = set(), dict(names)

    def _await(self, *marks: Mark) -> None:
        self._awaited.update(key(use.path[0]) for mark in marks for use in self._values.uses(mark))

    def _siblings(self, steps: Sequence[Step], scope: Scope, is_once: bool) -> Iterator[Filled]:
        """Neighbours that name the same list are repeated together."""
        index = 0
        while index < len(steps):
            step, end = steps[index], index + 1
            items = self._repetition.wanted(step, scope) if self._repeats and scope.data.is_nested else None
            if items is not None:
                while end < len(steps) and self._repetition.joins(steps[end], items, scope):
                    end += 1
                for inner in scope.each(items):
                    yield from self._siblings(steps[index:end], inner, False)
            elif isinstance(step, Piece):
                yield self._filled(step, scope, is_once)
            elif isinstance(step, Block):
                for body, inner in self._taken(step, scope):
                    yield from self._siblings(body, inner, False)
            index = end

    def _filled(self, piece: Piece, scope: Scope, is_once: bool) -> Filled:
        unit, steps = piece.unit, piece.steps
        scope.data.spend()
        filled = Filled(unit, scope, is_repeated="loop" in scope.names)
        is_once = is_once and not piece.number
        if steps is None:
            filled.is_plain = is_once and self._root is not None
            filled.children = [self._filled(Piece(child, None), scope, is_once) for child in unit.children]
            return filled
        is_plain = is_once and scope is self._root and not piece.has_statements
        if unit.children:
            filled.children = list(self._siblings(steps, scope, is_once))
            filled.is_plain = (
                is_plain
                and len(filled.children) == len(steps)
                and all(each.is_plain for each in filled.children)
            )
        else:
            filled.parts = list(self._parts(steps, unit.text, scope))
            filled.is_plain = is_plain and not scope.names and not any(part.picture for part in filled.parts)
        if piece.number:
            self._numbers[filled] = piece.number
        if piece.has_statements and unit.role is not Role.CELL:
            self._droppable.add(filled)
        return filled

    def _parts(self, steps: Sequence[Step], text: str, scope: Scope) -> Iterator[Part]:
        for step in steps:
            if isinstance(step, range):
                scope.data.spend(1 + len(step) // 200)
                yield Part(step.start, step.stop, scope=scope)
            elif isinstance(step, Mark):
                yield (part := self._values.part(step, text, scope))
                if part.text is None and part.end > part.start:
                    self._await(step)
                elif step.tag.word == "set":
                    self._sets[step] = key(self._values.names(step)[0])
            elif isinstance(step, Block):
                for body, inner in self._taken(step, scope):
                    yield from self._parts(body, text, inner)

    def _taken(self, block: Block, scope: Scope) -> Iterator[tuple[list[Step], Scope]]:
        try:
            for mark, body in block.branches:
                if mark.tag.word == "for":
                    is_empty = True
                    for inner in self._values.loop(mark, scope):
                        is_empty = False
                        yield body, inner
                    if not is_empty:
                        return
                elif mark.tag.word == "else" or self._values.decides(mark, scope):
                    yield body, scope
                    return
        except Missing:
            self._leave(block)

    def _leave(self, block: Block) -> None:
        """What a loop's own names mean is not known either."""
        self._undecided.update(mark for mark, _ in block.branches)
        self._undecided.update([block.end] if block.end else ())
        if (head := block.branches[0][0]).tag.word == "for":
            own = {"loop", *map(key, self._values.names(head))}
            for step in _nested(block.branches[0][1]):
                heads = [mark for mark, _ in step.branches] if isinstance(step, Block) else [step]
                if any(key(use.path[0]) in own for mark in heads for use in self._values.uses(mark)):
                    self._leave(step) if isinstance(step, Block) else self._undecided.add(step)

    def _settled(self, found: list[Filled]) -> list[Filled]:
        """With pieces joined, cells complete, and without what only held tags."""
        joined: list[Filled] = []
        for filled in found:
            last = joined[-1] if joined else None
            if (
                last
                and last.unit is filled.unit
                and 0 < self._numbers.get(last, 0) < self._numbers.get(filled, 0)
            ):
                last.parts = None if last.parts is None else last.parts + (filled.parts or [])
                last.children += filled.children
                self._numbers[last] = self._numbers[filled]
            else:
                joined.append(filled)
        for filled in joined:
            if filled.unit.children and not filled.is_plain:
                filled.children = _with_all_cells(filled, self._settled(filled.children))
        return [each for each in joined if not self._has_gone(each)]

    def _has_gone(self, filled: Filled) -> bool:
        if filled.unit.role is Role.GROUP:
            return bool(filled.unit.children) and not filled.children
        return filled in self._droppable and _is_empty(filled)


def _is_empty(filled: Filled) -> bool:
    return not filled.text.strip() and all(map(_is_empty, filled.children))


def _with_all_cells(row: Filled, children: list[Filled]) -> list[Filled]:
    cells = row.unit.children
    if not all(cell.role is Role.CELL for cell in cells) or [each.unit for each in children] == list(cells):
        return children
    found = {each.unit: each for each in children}
    return [found.get(cell) or Filled(cell, row.scope, None if cell.children else []) for cell in cells]


def _nested(steps: Sequence[Step]) -> Iterator[Block | Mark]:
    for step in steps:
        if isinstance(step, Block | Mark):
            yield step
        if isinstance(step, Block):
            yield from _nested([each for _, body in step.branches for each in body])
        elif isinstance(step, Piece):
            yield from _nested(step.steps or ())
