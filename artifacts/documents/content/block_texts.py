"""Changes to what new blocks of any kind hold: their texts, their captions and the blocks within them."""

from collections.abc import Callable
from dataclasses import replace

from artifacts.documents.content.blocks import (
    Callout,
    Caption,
    Chart,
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


def caption_of(block: NewBlock) -> Caption | None:
    return block.caption if isinstance(block, Table | Picture | Chart | Diagram | Equation) else None


def captioned(block: NewBlock, caption: Caption | None) -> NewBlock:
    if isinstance(block, Diagram | Equation):
        return block._replace(caption=caption)
    return replace(block, caption=caption) if isinstance(block, Table | Picture | Chart) else block


def with_caption(block: NewBlock, given: Caption) -> NewBlock:
    """It keeps the text or anchor that it has, where none is given."""
    own = caption_of(block) or Caption("")
    return captioned(block, Caption(given.text or own.text, anchor=given.anchor or own.anchor))


def with_inner(block: NewBlock, change: Callable[[list[NewBlock]], list[NewBlock]]) -> NewBlock:
    """With the blocks of a callout, or of each column, changed."""
    if isinstance(block, Callout):
        return block._replace(blocks=tuple(change(list(block.blocks))))
    if isinstance(block, Columns):
        return block._replace(columns=tuple(tuple(change(list(column))) for column in block.columns))
    return block


def with_texts(block: NewBlock, change: Callable[[str], str]) -> NewBlock:
    """With each formatted text changed, in reading order."""
    if (caption := caption_of(block)) and caption.text:
        block = captioned(block, caption._replace(text=change(caption.text)))
    match block:
        case Paragraph(role=Role.CODE):
            return block
        case Heading() | Paragraph() | ListItem():
            text = change(block.text)
            return block if text is block.text else replace(block, text=text)
        case Table():
            return replace(block, rows=[list(map(change, row)) for row in block.rows])
        case Callout():
            block = block._replace(title=change(block.title))
    return with_inner(block, lambda blocks: [with_texts(each, change) for each in blocks])
