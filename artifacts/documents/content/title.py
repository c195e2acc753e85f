"""Tells a document's title from its headings."""

from collections.abc import Sequence
from dataclasses import replace

from artifacts.documents.content.blocks import Break, Heading, NewBlock, Note, plain
from artifacts.documents.content.plain_blocks import lowered_text


def title_index(blocks: Sequence[NewBlock], given: str) -> int | None:
    """An opening `#` heading is the title, unless another is `given` or it is the first of several chapters."""
    at = next((index for index, block in enumerate(blocks) if not _may_precede(block)), None)
    if at is None or not isinstance(first := blocks[at], Heading) or first.level != 1 or first.number:
        return None
    chapters = sum(isinstance(block, Heading) and block.level == 1 for block in blocks)
    following = next((block for block in blocks[at + 1 :] if not _may_precede(block)), None)
    stands_alone = chapters == 1 or (isinstance(following, Heading) and following.level == 1)
    return at if given == first.text or (not given and stands_alone) else None


def split_title(blocks: Sequence[NewBlock], given: str) -> tuple[str, list[NewBlock]]:
    """The title, and the other blocks with their topmost headings at level 1."""
    rest = list(blocks)
    if (at := title_index(blocks, given)) is not None:
        # A title takes its look from its style alone.
        given = str(lowered_text(plain(rest.pop(at))))
    top = min((block.level for block in rest if isinstance(block, Heading)), default=1)
    return given, [replace(b, level=b.level - top + 1) if isinstance(b, Heading) else b for b in rest]


def _may_precede(block: NewBlock) -> bool:
    return isinstance(block, Note) or block is Break.CONTENTS or block is Break.LANDSCAPE
