"""Columns and signature blocks, whether each column is marked or not."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from artifacts.documents.content.blocks import (
    Align,
    Break,
    Columns,
    Heading,
    ListItem,
    NewBlock,
    Paragraph,
    Table,
)
from artifacts.documents.content.markdown.boxes import Box, Item
from artifacts.documents.content.markdown.source import Source
from artifacts.documents.content.markdown.tables import shares
from artifacts.documents.content.spans import restyled, spans_of

MAX_COLUMNS = 6


def read_columns(
    box: Box, is_signatures: bool, read: Callable[[Sequence[Item]], list[NewBlock]], source: Source
) -> list[NewBlock]:
    is_spread = box.attributes.take("justify-content") == "space-between"
    box.attributes.take("display", "flex-wrap", "layout-ncol", "grid-template-columns", "width")
    lead: list[NewBlock] = [Paragraph(restyled(box.title, bold=True))] if box.title else []
    columns: list[list[NewBlock]] = []
    widths = []
    if any(isinstance(item, Box) and (item.is_column or item.tag == "div") for item in box.items):
        for item in box.items:
            if isinstance(item, Box) and item.tag != ">":
                flex = re.match(r"[1-9]\d?(?![\d%p])", item.attributes.take("flex"))
                widths.append(
                    item.attributes.take_length("width", "flex-basis")[1] or float(flex[0] if flex else 0)
                )
                columns.append([])
            (columns[-1] if columns else lead).extend(read([item]))
    else:
        columns = _divided(read(box.items))
    if len(columns) > MAX_COLUMNS:
        source.line = box.line
        source.skip(f"A row of more than {MAX_COLUMNS} columns", "their text follows in one")
    if not 2 - is_signatures <= len(columns) <= MAX_COLUMNS:
        return [*lead, *(block for column in columns for block in column)]
    last = columns[-1]
    if is_spread and len(last) == 1 and isinstance(last[0], Paragraph) and "\n" not in last[0].text:
        last[0] = replace(last[0], align=last[0].align or Align.RIGHT)
    return [*lead, Columns(tuple(map(tuple, columns)), shares(widths), is_signatures)]


def _divided(blocks: list[NewBlock]) -> list[list[NewBlock]]:
    """Columns that are not marked: a table's, or else parted by rules, by headings or by bold lines."""
    if len(blocks) == 1 and isinstance(table := blocks[0], Table) and not (table.merges or table.caption):
        columns: list[list[NewBlock]] = [[] for _ in table.rows[0]]
        for row, cells in enumerate(table.rows):
            for column, text in enumerate(cells):
                is_header = table.has_header and not row
                columns[column] += [Paragraph(restyled(text, bold=True) if is_header else text)] * bool(text)
                columns[column] += filter(None, [table.pictures.get((row, column))])
        return list(filter(None, columns))
    for begins in (_is_rule, lambda each: isinstance(each, Heading), _is_bold, lambda each: True):
        parts: list[list[NewBlock]] = [[]]
        for index, block in enumerate(blocks):
            is_same_list = index and isinstance(block, ListItem) and isinstance(blocks[index - 1], ListItem)
            if parts[-1] and begins(block) and not is_same_list:
                parts.append([])
            parts[-1] += [] if _is_rule(block) else [block]
        if len(parts) > 1:
            break
    return list(filter(None, parts))


def _is_rule(block: NewBlock) -> bool:
    return block is Break.RULE or (isinstance(block, Paragraph) and block.text in ("|||", "+++"))


def _is_bold(block: NewBlock) -> bool:
    return isinstance(block, Paragraph) and any(span.bold for span in spans_of(block.text)[:1])
