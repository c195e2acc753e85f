"""Reads CSV and TSV as one table of the text that was typed, and plain text as its paragraphs."""

import re
from collections.abc import Iterator

from artifacts.documents.content.blocks import Caveat, Item, Paragraph, table_of
from artifacts.documents.content.selection import Selection
from artifacts.documents.formats.text.delimited import decode, read_table


def read(data: bytes, selection: Selection) -> Iterator[Item]:
    table = read_table(data)
    if table.guessed_encoding:
        yield Caveat(f"The file does not say how it is encoded; it was read as {table.guessed_encoding}.")
    yield from map(Paragraph, table.title)
    rows: list[list[str]] = []
    characters = width = 0
    for row in table.rows():
        rows.append([cell.strip().replace("\r\n", "\n") for cell in row])
        characters += sum(map(len, rows[-1]))
        width = max(width, max(index + 1 for index, cell in enumerate(rows[-1]) if cell))
        if characters + 3 * width * len(rows) > selection.max_chars:
            break
    yield from table_of(rows)


def read_plain(data: bytes) -> Iterator[Item]:
    text = decode(data).replace("\r\n", "\n").replace("\r", "\n")
    return (Paragraph(part.strip("\n")) for part in re.split(r"\n\n+", text) if part.strip())
