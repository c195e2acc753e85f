"""Puts callouts, columns, footnotes and the like as plain paragraphs and tables, for a place that has only those."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from artifacts.documents.content.block_texts import caption_of, captioned, with_texts
from artifacts.documents.content.blocks import (
    Break,
    Callout,
    Columns,
    Diagram,
    Equation,
    Heading,
    ListItem,
    NewBlock,
    Paragraph,
    Picture,
    Role,
    Table,
)
from artifacts.documents.content.spans import Span, joined, restyled, spans_of


def lowered(blocks: Iterable[NewBlock]) -> list[NewBlock]:
    """No words are lost. A footnote follows the block with its mark, and a missing header becomes an empty one."""
    done: list[NewBlock] = []
    waiting: dict[str, str] = {}
    seen: set[str] = set()

    def lower(text: str) -> str:
        waiting.update(
            (span.text, span.note) for span in spans_of(text) if span.note and span.text not in seen
        )
        return lowered_text(text, has_notes=True)

    def notes() -> Iterator[Paragraph]:
        yield from (Paragraph(joined(f"[{number}] ", lowered_text(note))) for number, note in waiting.items())
        seen.update(waiting)
        waiting.clear()

    for block in (plain for each in blocks for plain in _plain(each)):
        if not isinstance(block, ListItem):
            done += notes()
        done.append(with_texts(block, lower))
    return [*done, *notes()]


def lowered_text(text: str, has_notes: bool = False) -> str:
    """A footnote stands in brackets where its mark was, unless the place `has_notes` below it."""
    if not any(span.note or span.math or span.reference for span in spans_of(text)):
        return text
    return joined(*(_plain_span(span, has_notes) for span in spans_of(text)))


def _plain_span(span: Span, has_notes: bool) -> str | Span:
    if span.note:
        # In brackets, or a cell would read 1,200 and its mark as 1,2001.
        return f"[{span.text}]" if has_notes else joined(" (", lowered_text(span.note), ")")
    if span.math:
        return replace(span, text=f"${span.text}$", math=False)
    return replace(span, reference=False, link="") if span.reference else span


def _plain(block: NewBlock) -> Iterator[NewBlock]:
    caption = caption_of(block)
    words = joined(f"{caption.label} " * bool(caption.label), caption.text) if caption else ""
    match block:
        case Heading(number=number, text=text):
            if text:
                yield replace(block, number="", text=joined(f"{number} ", text)) if number else block
        case Callout(_, title, blocks):
            inner = [plain for each in blocks for plain in _plain(each)]
            label = (
                restyled(joined(title, "：" if title[-1:] > "\u2fff" else ":"), bold=True) if title else ""
            )
            if label and inner and isinstance(first := inner[0], Paragraph) and first.role is Role.BODY:
                inner[0] = replace(first, text=joined(label, " " * label.endswith(":"), first.text))
            elif label:
                inner.insert(0, Paragraph(label))
            yield from map(quoted, inner)
        case Columns(columns):
            yield from (plain for column in columns for each in column for plain in _plain(each))
        case Equation(tex):
            tag = caption and (caption.number or caption.text)
            yield Paragraph(f"$${tex}$$" + (f" ({tag})" if tag else ""))
        case Diagram(flowchart):
            lines = (
                flowchart.title,
                *(group.text for group in flowchart.groups),
                flowchart.description,
                words,
            )
            yield from map(Paragraph, filter(None, lines))
        case Table():
            yield from [Paragraph(words)] * bool(words)
            yield Table(_under_one_header(block), aligns=block.aligns)
            yield from block.pictures.values()
        case Picture():
            yield captioned(
                block, caption._replace(text=words, word="", number=0) if caption and words else None
            )
        case Break.CONTENTS:
            yield Paragraph("[TOC]")
        case Break.LANDSCAPE | Break.PORTRAIT:
            yield Break.PAGE
        case _:
            yield captioned(block, None)
            yield from [Paragraph(words)] * bool(words)


def quoted(block: NewBlock) -> NewBlock:
    if isinstance(block, Paragraph) and block.role is Role.BODY:
        return replace(block, role=Role.QUOTE)
    return block


def _under_one_header(table: Table) -> list[list[str]]:
    """Sales over 2025 and 2026 becomes Sales 2025 and Sales 2026, or the years would be taken for data."""
    if not table.has_header:
        return [[""] * len(table.rows[0]), *table.rows]
    depth = max((merge.rows for merge in table.merges if not merge.row), default=1)
    header = [list(row) for row in table.rows[:depth]]
    for row, column, _, columns in table.merges if depth > 1 else ():
        if row < depth:
            header[row][column : column + columns] = [header[row][column]] * columns
    names = (
        [piece for text in texts if text for piece in (" ", text)][1:] for texts in zip(*header, strict=True)
    )
    return [[joined(*pieces) for pieces in names], *table.rows[depth:]]
