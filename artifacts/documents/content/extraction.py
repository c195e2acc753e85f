"""Takes blocks from a reader until the character limit is reached, and presents them as text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace

from artifacts.documents.content.blocks import (
    Block,
    Caveat,
    Heading,
    Item,
    ListItem,
    Note,
    Paragraph,
    Section,
    Table,
    flatten,
)

# A terminal would obey these, and PostgreSQL refuses to store NUL.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_LONGEST_VALUE = 200
_TYPES: dict[type, str] = {ListItem: "list_item"}


@dataclass(frozen=True)
class Extraction:
    """`markdown` never exceeds the limit. If `truncated`, the last warning says where it stops."""

    blocks: list[Block]
    markdown: str
    truncated: bool
    warnings: list[str]

    @property
    def text(self) -> str:
        """The document's own words without markup or labels: what a search should index."""
        return printable(flatten(self.blocks))

    def as_json(self) -> dict[str, object]:
        return {
            "truncated": self.truncated,
            "warnings": self.warnings,
            "blocks": [
                {"type": _TYPES.get(type(block), type(block).__name__.lower())}
                | {
                    field.name: value
                    for field in fields(block)
                    if (value := getattr(block, field.name)) not in ("", [], {})
                    and (field.name != "row_numbers" or getattr(block, "columns", None))
                }
                for block in self.blocks
            ],
        }


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def collect(items: Iterable[Item], max_chars: int) -> Extraction:
    """Readers are generators, so the rest of a long document is never read."""
    blocks: list[Block] = []
    pieces: list[str] = []
    warnings: dict[str, None] = {}
    room = max_chars
    truncated = False
    for item in items:
        if isinstance(item, Caveat):
            warnings[printable(item.text)] = None
            continue
        in_list = isinstance(item, ListItem) and blocks and isinstance(blocks[-1], ListItem)
        gap = "\n" if in_list else "\n\n" if blocks else ""
        piece = gap + _markdown(item)
        if len(piece) > room:
            truncated = True
            start = _shortened(item, room - len(gap))
            if start is not None:
                blocks.append(start)
                pieces.append((gap + _markdown(start))[:room])
            warnings[f"Cut at {max_chars:,} characters{_position(blocks)}; the rest is not shown."] = None
            break
        blocks.append(item)
        pieces.append(piece)
        room -= len(piece)
    if not truncated and all(isinstance(block, Section) for block in blocks):
        warnings["No text was found."] = None
    return Extraction(blocks, printable("".join(pieces)), truncated, list(warnings))


def _position(blocks: list[Block]) -> str:
    section = next((block for block in reversed(blocks) if isinstance(block, Section)), None)
    position = f", in {printable(str(section))}" if section else ""
    if blocks and isinstance(blocks[-1], Table) and blocks[-1].row_numbers:
        position += f", after row {blocks[-1].row_numbers[-1]}"
    return position


def _shortened(block: Block, room: int) -> Block | None:
    """As much of the block as fits. Of a table only whole rows: half a number is another number."""
    if isinstance(block, Section):
        return None
    if not isinstance(block, Table):
        start = replace(block, text=block.text[: max(room, 0)])
        keep = room - (len(_markdown(start)) - len(start.text))
        return replace(block, text=block.text[:keep]) if keep > 0 else None
    count = -2 if block.columns else -1
    left = room + 1
    for line in _table_lines(block):
        left -= len(line) + 1
        if left < 0:
            break
        count += 1
    if count < 1:
        # Where a table is used for layout, its first row can hold the whole document.
        prose = max(map(len, block.rows[0])) > _LONGEST_VALUE
        return _shortened(Paragraph("\t".join(filter(None, block.rows[0]))), room) if prose else None
    numbers = block.row_numbers[:count]
    formulas = {
        cell: formula
        for cell, formula in block.formulas.items()
        if int(re.sub(r"\D", "", cell)) <= numbers[-1]
    }
    return Table(block.rows[:count], block.columns, numbers, formulas)


def _markdown(block: Block) -> str:
    match block:
        case Section():
            name = f": {block.name}" if block.name else ""
            return f"## {block.unit.capitalize()} {block.number}{name}{' (hidden)' if block.hidden else ''}"
        case Heading():
            return "#" * min(block.level, 6) + " " + block.text.replace("\n", " ")
        case Paragraph():
            return block.text
        case ListItem():
            indent = "    " * block.depth
            return f"{indent}{block.marker} " + block.text.replace("\n", f"\n{indent}  ")
        case Note():
            label = f" ({block.label})" if block.label else ""
            return f"> {block.kind.capitalize()}{label}: " + block.text.replace("\n", "\n> ")
        case Table():
            return "\n".join(_table_lines(block))


def _table_lines(table: Table) -> Iterator[str]:
    rows = iter(table.rows)
    if table.columns:
        header = ["", *table.columns]
        rows = ([str(number), *row] for number, row in zip(table.row_numbers, table.rows, strict=True))
    else:
        header = next(rows)
    yield _table_line(header)
    yield "|" + "---|" * len(header)
    yield from map(_table_line, rows)


def _table_line(cells: list[str]) -> str:
    line = " | ".join([cell.replace("|", "\\|") for cell in cells])
    return "| " + line.replace("\r\n", "\n").replace("\n", "<br>") + " |"
