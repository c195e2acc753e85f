"""Takes blocks from a view until the character limit is reached, and says where to go on from there."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from artifacts.documents.content.addresses import Start, row_address
from artifacts.documents.content.blocks import (
    Aside,
    Block,
    Caveat,
    Item,
    ListItem,
    Note,
    Section,
    Table,
    flatten,
)
from artifacts.documents.content.excerpts import row_as_text, with_rows
from artifacts.documents.content.printing import as_json, as_markdown, table_lines
from artifacts.documents.content.text_map import Passage

# A terminal would obey these, and PostgreSQL refuses to store NUL.
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_LONGEST_VALUE = 200


class Extraction(NamedTuple):
    """`markdown` never exceeds the limit.

    If `truncated`, the last warning says where it stops, and `next` is the start from which the rest is read.
    Where the limit let nothing through, there is no `next`.
    """

    blocks: list[Block]
    markdown: str
    truncated: bool
    warnings: list[str]
    next: str | None = None

    @property
    def text(self) -> str:
        """The document's own words without markup or labels: what a search should index."""
        return printable(flatten(self.blocks))

    def as_json(self) -> dict[str, object]:
        cut = {"truncated": self.truncated} | ({"next": self.next} if self.next else {})
        return cut | {"warnings": self.warnings, "blocks": list(map(as_json, self.blocks))}


def printable(text: str) -> str:
    return CONTROL.sub(" ", text)


def collect(
    items: Iterable[Item], max_chars: int, *, addresses: bool = False, start: Start | None = None
) -> Extraction:
    """Views are generators, so the rest of a long document is never read."""
    blocks: list[Block] = []
    pieces: list[str] = []
    warnings: dict[str, None] = {}
    room = max_chars
    for item in items:
        if isinstance(item, Caveat):
            warnings[printable(item.text)] = None
            continue
        # All that can be told of a picture with no description is its address.
        is_blank = isinstance(item, Note) and item.kind is Aside.PICTURE and not item.text
        if isinstance(item, Passage) or (is_blank and not addresses):
            continue
        in_list = isinstance(item, ListItem) and blocks and isinstance(blocks[-1], ListItem)
        gap = "\n" if in_list else "\n\n" if blocks else ""
        piece = gap + as_markdown(item, addresses)
        if len(piece) > room:
            shown, rest = _cut(item, room - len(gap), addresses)
            if start and not blocks and rest.at == start.at:
                rest = Start(rest.at, start.offset + rest.offset)
            if shown is not None:
                blocks.append(shown)
                pieces.append(gap + as_markdown(shown, addresses))
            onward = str(rest) if blocks else None
            warnings[_cut_warning(max_chars, blocks, onward)] = None
            return Extraction(blocks, printable("".join(pieces)), True, list(warnings), onward)
        blocks.append(item)
        pieces.append(piece)
        room -= len(piece)
    if not start and all(isinstance(block, Section) for block in blocks):
        warnings["No text was found."] = None
    return Extraction(blocks, printable("".join(pieces)), False, list(warnings))


def _cut_warning(max_chars: int, blocks: list[Block], onward: str | None) -> str:
    from shlex import quote

    section = next((block for block in reversed(blocks) if isinstance(block, Section)), None)
    position = f", in {section}" if section else ""
    if blocks and isinstance(blocks[-1], Table) and blocks[-1].row_numbers:
        position += f", after row {blocks[-1].row_numbers[-1]}"
    advice = f"Go on with --start {quote(onward)}" if onward else "Nothing fits: raise --max-chars."
    return printable(f"Cut at {max_chars:,} characters{position}; the rest is not shown. {advice}")


def _cut(block: Block, room: int, addresses: bool) -> tuple[Block | None, Start]:
    """As much of the block as fits, and where the rest starts. Half a number would be another number."""
    if isinstance(block, Section):
        return None, Start(block.at)
    if isinstance(block, Table):
        return _cut_table(block, room, addresses)
    # Markup only adds to a text, so what is over can be taken from the text.
    text = block.text[: max(room, 0)]
    keep = min(len(text), room - (len(as_markdown(replace(block, text=text), addresses)) - len(text)))
    while keep > 0 and re.fullmatch(r"\d\d.?|\d[,.]\d|[,.]\d.?", block.text[keep - 1 : keep + 2], re.DOTALL):
        keep -= 1
    return (replace(block, text=text[:keep]), Start(block.at, keep)) if keep > 0 else (None, Start(block.at))


def _cut_table(table: Table, room: int, addresses: bool) -> tuple[Block | None, Start]:
    table = replace(table, row_numbers=table.row_numbers or list(range(1, len(table.rows) + 1)))
    left = room + 1
    for number, line in zip(table.row_numbers, table_lines(table, addresses), strict=True):  # noqa: B007
        if (left := left - len(line) - 1) < 0:
            break
    shown = with_rows(table, number.__gt__)
    if not shown and max(map(len, table.rows[0])) > _LONGEST_VALUE:
        return _cut(row_as_text(table, 0), room, addresses)
    return next(iter(shown), None), Start(row_address(table, number))
