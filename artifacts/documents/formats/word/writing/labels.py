"""Lines such as `**Date:** 4 May`, a run of which is set with its values in one column."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from artifacts.documents.content.blocks import NewBlock, Paragraph, Role
from artifacts.documents.content.label_lines import split_label
from artifacts.documents.content.spans import lines_of, restyled, spans_of
from artifacts.documents.content.text_width import text_width
from artifacts.documents.formats.word.writing.properties import indent, spacing
from artifacts.documents.formats.word.writing.text import Text

_GAP = 12


class Labelled(NamedTuple):
    """Each line's label and value."""

    lines: list[tuple[str, str]]


def with_labels(blocks: Sequence[NewBlock]) -> Iterator[NewBlock | Labelled]:
    """The lines may be one paragraph or several."""
    for is_labelled, group in groupby(((each, _lines(each)) for each in blocks), lambda pair: bool(pair[1])):
        own = list(group)
        lines = [line for _, each in own for line in each]
        yield from [Labelled(lines)] if is_labelled and len(lines) > 1 else (block for block, _ in own)


def _lines(block: NewBlock) -> list[tuple[str, str]]:
    if not isinstance(block, Paragraph) or block.role is not Role.BODY or block.depth or block.align:
        return []
    if not block.text or not spans_of(block.text)[0].bold:
        return []
    lines = list(map(split_label, lines_of(block.text)))
    return [line for line in lines if line] if all(lines) else []


def labelled_xml(block: Labelled, text: Text, before: float) -> Iterator[str]:
    design, last = text.design, len(block.lines) - 1
    widest = max(text_width(label, design.body.size) for label, _ in block.lines) * design.widening
    hang = min(widest + _GAP, design.width / 2)
    for index, (label, value) in enumerate(block.lines):
        runs = (
            text.runs(restyled(label, bold=False), style="Label") + "<w:r><w:tab/></w:r>" + text.runs(value)
        )
        room = spacing((index == 0 and before) or None, design.body.after * 1.5 if index == last else None)
        yield text.paragraph("Labelled Line", runs, room + indent(hang, hang), keep=index < last < 8)
