"""Blocks as `extract` prints them: Markdown, with or without addresses, and JSON."""

from collections.abc import Iterator

from artifacts.documents.content.addresses import row_address
from artifacts.documents.content.blocks import (
    Block,
    Comment,
    FormField,
    Heading,
    ListItem,
    Note,
    Section,
    Table,
    plain,
)
from artifacts.documents.content.figures import Figure

_FIELDS = {
    "Section": ("section", "unit", "number", "total", "name", "hidden"),
    "Heading": ("heading", "level", "text"),
    "Paragraph": ("paragraph", "text"),
    "ListItem": ("list_item", "depth", "marker", "text"),
    "Table": ("table", "rows", "columns", "row_numbers", "formulas"),
    "Note": ("note", "kind", "text", "label"),
    "Comment": ("note", "kind", "text", "label", "about", "reply_to", "resolved"),
    "FormField": ("note", "kind", "text", "label", "field_type"),
    "Entry": ("outline_entry", "depth", "title", "characters", "cells"),
}


def as_json(block: Block) -> dict[str, object]:
    kind, *names = _FIELDS[type(block).__name__]
    # A plain table's rows are numbered only where some were left out.
    if isinstance(block, Table) and not block.columns and block.row_numbers[-1:] == [len(block.rows)]:
        names.remove("row_numbers")
    if isinstance(block, Section) and block.ocr:
        names.append("ocr")
    values = ((name, getattr(block, name)) for name in ("at", *names))
    fields = {"type": kind} | {name: value for name, value in values if value not in ("", [], {})}
    if isinstance(block, Table) and block.columns:
        fields["rows"] = [list(map(str, row)) for row in block.rows]
        if stored := _stored_values(block):
            fields["values"] = stored
    if isinstance(block, FormField):
        fields |= {
            name: value for name in ("required", "read_only", "max_length") if (value := getattr(block, name))
        }
        fields |= {"choices": [choice._asdict() for choice in block.choices]} if block.choices else {}
    return fields


def _stored_values(table: Table) -> dict[str, object]:
    """By cell, for those that do not show just what they store."""
    return {
        f"{letters}{number}": value
        for number, row in zip(table.row_numbers, table.rows, strict=True)
        for letters, cell in zip(table.columns, row, strict=True)
        if isinstance(cell, Figure) and str(value := cell.exact.value) != cell
    }


def as_markdown(block: Block, addresses: bool) -> str:
    if isinstance(block, Table):
        return "\n".join(table_lines(block, addresses))
    return f"[{block.at}] {_text(block)}" if addresses else _text(block)


def _text(block: Block) -> str:
    match block:
        case Section():
            name = f": {block.name}" if block.name else ""
            remark = " (hidden)" * block.hidden + " (read by OCR)" * block.ocr
            return f"## {block.unit.capitalize()} {block.number}{name}{remark}"
        case Heading():
            return "#" * min(block.level, 6) + " " + block.text.replace("\n", " ")
        case ListItem():
            indent = "    " * block.depth
            return f"{indent}{block.marker} " + block.text.replace("\n", f"\n{indent}  ")
        case Note():
            label = f" ({facts})" if (facts := ", ".join(filter(None, _facts(block)))) else ""
            text = block.text + (_takes(block) if isinstance(block, FormField) else "")
            return f"> {block.kind.capitalize()}{label}: " + text.replace("\n", "\n> ")
    return plain(block)


def _takes(field: FormField) -> str:
    """A line of its own, unless it takes any text."""
    choices = (f'"{shown}"' + f" (stored as {stored})" * (stored != shown) for shown, stored in field.choices)
    facts = [
        field.field_type,
        *["required"] * field.required,
        *["read-only"] * field.read_only,
        *[f"at most {field.max_length} characters"] * bool(field.max_length),
        *[f"choices: {', '.join(choices)}"] * bool(field.choices),
    ]
    return "" if facts == ["text"] else f"\n[{'; '.join(facts)}]"


def _facts(note: Note) -> tuple[str, ...]:
    if not isinstance(note, Comment):
        return (note.label,)
    reply, about = note.reply_to and f"reply to {note.reply_to}", note.about and f'on "{note.about}"'
    return note.label, reply, "resolved" * note.resolved, about


def table_lines(table: Table, addresses: bool) -> Iterator[str]:
    """One text for each row, the first with all that heads the table. A row's address follows it."""
    width = len(table.rows[0]) + bool(table.columns)
    head, rule = f"[{table.at}]\n" if addresses else "", "|" + "---|" * width
    for index, row in enumerate(table.rows):
        if table.columns:
            line = _line([str(table.row_numbers[index]), *row])
            yield line if index else f"{head}{_line(['', *table.columns])}\n{rule}\n{line}"
        else:
            line = _line(row) + (f" [{row_address(table, table.row_numbers[index])}]" if addresses else "")
            yield line if index else f"{head}{line}\n{rule}"


def _line(cells: list[str]) -> str:
    if (line := " | ".join(cells)).count("|") >= len(cells):
        line = " | ".join([cell.replace("|", "\\|") for cell in cells])
    return "| " + line.replace("\r\n", "\n").replace("\n", "<br>") + " |"
