"""Pairs each `{% if %}` and `{% for %}` with its end, which may stand in another paragraph, cell or row.

A unit that holds only one end of a block is cut there into pieces, and the tag is handed up to the unit's
parent, until both ends meet. Pieces that come out side by side are joined again.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from artifacts.documents.content.templates.syntax import Use
from artifacts.documents.content.templates.tags import Tag, tags
from artifacts.documents.content.templates.units import OBJECT, Role, Unit
from artifacts.documents.errors import InputError

MAX_NESTING = 20


class Mark(NamedTuple):
    """A tag, and the unit in whose text it stands."""

    tag: Tag
    unit: Unit

    def error(self, cause: InputError | str) -> InputError:
        place = f" in {self.unit.at}" if self.unit.at else ""
        code = cause.code if isinstance(cause, InputError) else "bad_input"
        return InputError(f"{self.tag.typed[:120]}{place}: {str(cause).rstrip('.')}.", code)


@dataclass(eq=False, slots=True)
class Block:
    """Each branch has the tag that opens it."""

    branches: list[tuple[Mark, list["Step"]]]
    end: Mark | None = None


@dataclass(eq=False, slots=True)
class Piece:
    """A unit, or the part of one that has this `number`, from 1. `steps` is None if it has no tags at all."""

    unit: Unit
    steps: list["Step"] | None
    number: int = 0
    has_statements: bool = False
    # The names that can repeat it, once they were looked for.
    uses: list[Use] | None = None


# A range is a stretch of a text that stays.
Step = Piece | Block | Mark | range


def program(units: Sequence[Unit], left: Container[Mark]) -> list[Step]:
    """Tags that are `left` count as text."""
    steps = _paired([step for unit in units for step in _pieces(unit, left)])
    for mark in filter(_is_loose, steps):
        assert isinstance(mark, Mark)
        word = mark.tag.word
        if word in ("if", "for"):
            raise mark.error(f"it has no {{% end{word} %}}")
        raise mark.error(f"no {{% {'for' if word == 'endfor' else 'if'} %}} is open there")
    return steps


def marks(steps: Sequence[Step]) -> Iterator[Mark]:
    for step in steps:
        if isinstance(step, Mark):
            yield step
        elif isinstance(step, Piece):
            yield from marks(step.steps or ())
        elif isinstance(step, Block):
            for mark, inner in step.branches:
                yield mark
                yield from marks(inner)
            yield from [step.end] if step.end else ()


def _is_loose(step: Step) -> bool:
    return isinstance(step, Mark) and step.tag.word not in ("", "?", "set")


def _pieces(unit: Unit, left: Container[Mark]) -> list[Step]:
    if unit.children:
        steps = [step for child in unit.children for step in _pieces(child, left)]
        if all(isinstance(step, Piece) and step.steps is None for step in steps) and not unit.also:
            return [Piece(unit, None)]
        has_statements = any(not isinstance(step, Piece) or step.has_statements for step in steps)
    else:
        steps = _text_steps(unit, left)
        if not (steps or unit.also):
            return [Piece(unit, None)]
        steps = steps or [range(len(unit.text))]
        has_statements = any(isinstance(step, Mark) and step.tag.word not in ("", "?") for step in steps)
    if not has_statements:
        return [Piece(unit, steps)]
    if unit.children and all(child.role is Role.CELL for child in unit.children):
        steps = _around_row(steps)
    else:
        steps = _paired(steps, within_row=unit.role is Role.CELL or not unit.children)
    return _cut(unit, steps) if any(map(_is_loose, steps)) else [Piece(unit, steps, 0, True)]


def _text_steps(unit: Unit, left: Container[Mark]) -> list[Step]:
    steps: list[Step] = []
    position = 0
    for tag in tags(unit.text):
        if (mark := Mark(tag, unit)) in left:
            mark = Mark(tag._replace(word="?"), unit)
        steps += [range(position, tag.start), mark]
        position = tag.end
    return [step for step in (*steps, range(position, len(unit.text))) if step] if steps else []


def _around_row(steps: list[Step]) -> list[Step]:
    """Cells are not repeated, so a loop that begins or ends among them takes in all of its row."""
    loose = [step for step in steps if isinstance(step, Mark) and _is_loose(step)]
    if columns := [mark for mark in loose if mark.tag.unit == "tc" and mark.tag.word == "for"]:
        raise columns[0].error("columns are not repeated; give each item a row")
    if loose and (first := loose[0]).tag.word in ("if", "for"):
        index = steps.index(first)
        if first.tag.word == "for" or first.tag.unit == "tr" or _is_blank(steps[:index], OBJECT):
            steps.insert(0, steps.pop(index))
    if loose and (last := loose[-1]).tag.word in ("endif", "endfor"):
        index = steps.index(last)
        if last.tag.word == "endfor" or last.tag.unit == "tr" or _is_blank(steps[index + 1 :], OBJECT):
            steps.append(steps.pop(index))
    return steps


def _cut(unit: Unit, steps: list[Step]) -> list[Step]:
    """What is blank beside the tags goes with them."""
    cut: list[Step] = []
    run: list[Step] = []
    for step in (*steps, None):
        if step is not None and not _is_loose(step):
            run.append(step)
            continue
        if unit.children:
            is_kept = bool(run) and not (unit.role is Role.ROW and _is_blank(run))
        else:
            is_kept = any(
                not isinstance(each, range) or unit.text[each.start : each.stop].strip() for each in run
            )
        cut += [Piece(unit, run, len(cut) + 1, True)] if is_kept else []
        cut += [step] if step else []
        run = []
    return cut


def _is_blank(steps: Sequence[Step], ignored: str = "") -> bool:
    def is_empty(unit: Unit) -> bool:
        return not unit.text.strip().strip(ignored) and all(map(is_empty, unit.children))

    return all(
        isinstance(step, Piece)
        and (is_empty(step.unit) if step.steps is None else _is_blank(step.steps, ignored))
        for step in steps
    )


def _paired(steps: list[Step], within_row: bool = False) -> list[Step]:
    """Tags with no partner among them stay as they are, as do a row's own while they are `within_row`."""
    result: list[Step] = []
    # For each open block, where its tags stand in the result.
    opened: list[list[int]] = []
    for step in steps:
        result.append(step)
        if not isinstance(step, Mark) or not _is_loose(step):
            continue
        word = step.tag.word
        if within_row and step.tag.unit == "tr":
            opened.clear()
        elif word in ("if", "for"):
            opened.append([len(result) - 1])
            if len(opened) > MAX_NESTING:
                raise step.error(f"blocks nest more than {MAX_NESTING} deep")
        elif opened and word in ("else", "elif"):
            opened[-1].append(len(result) - 1)
        elif opened:
            starts = opened.pop()
            ends = [*starts[1:], len(result) - 1]
            heads = [head for start in starts if isinstance(head := result[start], Mark)]
            if word != f"end{heads[0].tag.word}":
                raise heads[0].error(f"it needs its {{% end{heads[0].tag.word} %}} before {step.tag.typed}")
            bodies = (result[start + 1 : end] for start, end in zip(starts, ends, strict=True))
            result[starts[0] :] = [Block(list(zip(heads, bodies, strict=True)), step)]
    return result
