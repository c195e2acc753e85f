"""The `insert` operation in a docx."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from artifacts.documents.content.blocks import (
    Break,
    Columns,
    Heading,
    ListItem,
    NewBlock,
    Note,
    Paragraph,
    Role,
    shown_text,
)
from artifacts.documents.content.change_list import shortened
from artifacts.documents.content.markdown.fragment import Fragment
from artifacts.documents.content.requests import Beside
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.word.editing.answers import warn_of_typed_numbers
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.grid import grid_of
from artifacts.documents.formats.word.editing.new_blocks import Composer
from artifacts.documents.formats.word.editing.sites import Site
from artifacts.documents.formats.word.editing.targets import Kind, Target
from artifacts.documents.package.elements import local


def insert(draft: Draft, beside: Beside, content: Fragment) -> None:
    composer = draft.shared(Composer)
    target = None if beside.edge else draft.locate(beside.at)
    with composer.writer.noting(content):
        if target and content.has_only_rows and target.kind in (Kind.CELL, Kind.PARAGRAPH, Kind.TABLE):
            target = _row_meant(draft, target, beside.is_after) or target
        if target and target.kind in (Kind.ROW, Kind.COLUMN):
            _insert_in_table(draft, target, beside, content)
            return
        if target and target.kind is Kind.LABEL:
            raise InputError(f"{target.at} is {target.kind}, and takes only `set` and `replace`.")
        if content.has_only_rows:
            raise InputError(
                "Lines like `| a | b |` go beside a row, such as t1.r2; a new table needs `|---|---|` below its header."
            )
        site = composer.sites.of(beside, target)
        blocks = _at_their_depth(content, site)
        models = composer.insert(site, blocks)
    warn_of_typed_numbers(draft, site, models)
    numbered = next((each.at for each in models if each.marker not in ("", "-")), "")
    like = f", numbered like {numbered}" * bool(numbered)
    words = shortened(shown_text(blocks))
    draft.report.done.append(
        f"Inserted {_counted(blocks)} {site.name}{like}" + (f': "{words}"' if words else ".")
    )


def blocks_of(content: Fragment) -> list[NewBlock]:
    blocks: list[NewBlock] = [block for block in content.rich_blocks if not isinstance(block, Note)]
    for block in blocks:
        if block is Break.LANDSCAPE or block is Break.PORTRAIT:
            raise InputError(
                "`edit` cannot turn pages: leave out the landscape or portrait mark, or `create` it anew."
            )
        if isinstance(block, Paragraph) and block.role is Role.QUOTE and (kind := _remark_kind(block.text)):
            raise InputError(
                f'"> {kind}" is how `extract` shows what stands beside the text: leave that line out.'
            )
    return blocks


def _at_their_depth(content: Fragment, site: Site) -> list[NewBlock]:
    """An item that is indented as `extract` shows it has that depth; one that is not has its neighbour's."""
    indent = re.match(r"\n*( +)(?:[-*+]|\d+[.)]) ", content.markdown)
    if not indent or len(indent[1]) < 2:
        return blocks_of(content)
    near = next((each for each in site.neighbours if each.is_item), None)
    deeper = max(math.ceil(len(indent[1]) / 4) - near.depth, 0) if near else 0
    blocks = blocks_of(content.unindented(len(indent[1])))
    return [
        replace(each, depth=each.depth + deeper) if isinstance(each, ListItem) else each for each in blocks
    ]


def _remark_kind(text: str) -> str:
    kinds = (
        "Footnote (",
        "Endnote (",
        "Comment (",
        "Picture:",
        "Chart:",
        "Text box:",
        "Link (",
        "Struck out:",
    )
    return next((kind.strip(" (:") for kind in kinds if text.startswith(kind)), "")


def _row_meant(draft: Draft, target: Target, is_after: bool) -> Target | None:
    """Rows may be put beside anything in a row, or at either end of a table."""
    if target.kind is Kind.TABLE:
        row = grid_of(draft, target.element).rows[-is_after]
    else:
        holder = next(target.element.iterancestors("{*}tr", "{*}txbxContent"), None)
        if holder is None or local(holder) != "tr":
            return None
        row = holder
    return target._replace(at=draft.targets.address_of(row), kind=Kind.ROW, elements=[row])


def _insert_in_table(draft: Draft, target: Target, beside: Beside, content: Fragment) -> None:
    from artifacts.documents.formats.word.editing import columns
    from artifacts.documents.formats.word.editing.deleting import column_of
    from artifacts.documents.formats.word.editing.rows import insert_rows

    grid, rows = grid_of(draft, target.element), content.rows
    draft.claims.take([grid.table], Use.CHANGE, target.at)
    if target.kind is Kind.ROW:
        if rows is None:
            table = draft.targets.address_of(grid.table)
            raise InputError(
                f"Beside a row, write each new row as `| a | b |`; other content goes beside {table}."
            )
        insert_rows(draft, target.element, beside.is_after, rows, target.part)
        count, noun = len(rows), "row"
    else:
        rows = rows or [[content.inline(line.strip())] for line in content.markdown.strip().split("\n")]
        if len({len(row) for row in rows}) > 1:
            raise InputError(
                "Beside a column, write one line for each row of the table, all with as many cells."
            )
        for texts in zip(*rows, strict=True):
            draft.shared(columns.Columns).insert(grid, column_of(target), beside.is_after, texts, target.part)
        count, noun = len(rows[0]), "column"
    words = shortened(" / ".join(" | ".join(row) for row in rows))
    draft.report.done.append(
        f'Inserted {count:,} {noun}{"s" * (count > 1)} {beside.named(target.at)}: "{words}"'
    )


def _counted(blocks: Sequence[NewBlock]) -> str:
    nouns = {Heading: "heading", ListItem: "list item", Break: "break", Columns: "side-by-side block"}
    counts = Counter(nouns.get(type(block), type(block).__name__.lower()) for block in blocks)
    return ", ".join(f"{count:,} {noun}{'s' * (count > 1)}" for noun, count in counts.items()) or "nothing"
