"""A pipe table, and what is worked out for the columns of any table."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from artifacts.documents.content.blocks import Align, Picture, Table
from artifacts.documents.content.markdown.block_rules import STATEMENT
from artifacts.documents.content.markdown.boxes import Item
from artifacts.documents.content.markdown.source import Source
from artifacts.documents.content.numbers.parsing import NO_VALUE, is_year, looks_numeric, names_an_identifier
from artifacts.documents.content.spans import spans_of
from artifacts.documents.errors import InputError

_FIGURE_TO_COME = re.compile(r"\S{0,4}\{\{[^{}]*\| ?(money|number|percent|round|sum)\b[^{}]*\}\}\S{0,2}")


def read_pipe_table(
    tokens: Iterator[Token],
    lines: Sequence[str],
    read_cell: Callable[[str], tuple[str, list[Item]]],
    read_line: Callable[[str], Iterator[Item]],
    source: Source,
) -> list[Item]:
    """The table, and the sentences right below it, which would otherwise become rows."""
    typed: list[tuple[int, list[str]]] = []
    asked: list[str] = []
    for token in tokens:
        if token.type == "table_close":
            break
        if token.type == "tr_open" and token.map:
            typed.append((token.map[0], []))
        elif token.type == "th_open":
            asked.append(str(token.attrs.get("style", "")).removeprefix("text-align:"))
        elif token.type == "inline":
            typed[-1][1].append(token.content)
    has_header = any(typed[0][1]) or len(typed) == 1
    last_row = max(number for number, _ in typed if "|" in lines[number] or number == typed[0][0])
    rows: list[list[str]] = []
    pictures: dict[tuple[int, int], Picture] = {}
    after: list[Item] = []
    open_statements = 0
    for source.line, cells in typed[not has_header :]:
        line = lines[source.line].lstrip("> \t").strip()
        # A template's loop over rows stays among them.
        if STATEMENT.fullmatch(line) and (source.line <= last_row or open_statements > 0):
            open_statements += bool(re.match(r"\W*(\w+ )?(for|if)\b", line)) - bool(
                re.match(r"\W*(\w+ )?end", line)
            )
        elif "|" not in line:
            after += read_line(cells[0])
            continue
        elif (rows or not has_header) and any(
            map(str.strip, escapedSplit(line.removeprefix("|"))[len(asked) :])
        ):
            raise InputError(
                f"the row has more cells than the {len(asked)} of its header; write a | inside a cell as \\|."
            )
        rows.append([])
        for column, cell in enumerate(cells):
            text, others = read_cell(cell)
            rows[-1].append(text)
            for other in others:
                if isinstance(other, Picture) and (len(rows) - 1, column) not in pictures:
                    pictures[len(rows) - 1, column] = replace(other, caption=None)
                else:
                    after.append(other)
    if not rows:
        return after
    aligns = (
        Align(align) if align else natural_align(cells, has_header)
        for align, cells in zip(asked, zip(*rows, strict=True), strict=True)
    )
    return [Table(rows, aligns=tuple(aligns), has_header=has_header, pictures=pictures), *after]


def natural_align(column: Sequence[str], has_header: bool) -> Align:
    """Figures line up on the right."""
    bare = ("".join(span.text for span in spans_of(cell) if not span.note) for cell in column[has_header:])
    values = [cell for cell in bare if cell not in NO_VALUE and not STATEMENT.fullmatch(cell)]
    is_named = all(map(is_year, values)) or (has_header and names_an_identifier(column[0]))
    is_figures = all(looks_numeric(value) or _FIGURE_TO_COME.fullmatch(value) for value in values)
    return Align.RIGHT if is_figures and not is_named else Align.LEFT


def shares(widths: Sequence[float]) -> tuple[float, ...]:
    """Where some are 0, those divide what the others leave."""
    left, unknown = 1 - sum(widths), sum(not width for width in widths)
    if unknown == len(widths) or (unknown and left <= 0):
        return ()
    filled = [width or left / unknown for width in widths]
    total = sum(filled)
    return tuple(width / total for width in filled)
