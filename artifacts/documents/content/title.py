"""Tells a document's title from its headings."""

from collections.abc import Sequence
from dataclasses import replace

from artifacts.documents.content.blocks import Heading, NewBlock, Note


def split_title(blocks: Sequence[NewBlock], given: str) -> tuple[str, list[NewBlock]]:
    """The title, and the other blocks with their topmost headings at level 1.

    An opening `#` heading is the title, unless another is `given` or it is the first of several chapters.
    """
    rest = list(blocks)
    first = next((block for block in rest if not isinstance(block, Note)), None)
    if isinstance(first, Heading) and first.level == 1:
        chapters = sum(isinstance(block, Heading) and block.level == 1 for block in rest)
        following = next(iter(rest[rest.index(first) + 1 :]), None)
        stands_alone = chapters == 1 or (isinstance(following, Heading) and following.level == 1)
        if given == first.text or (not given and stands_alone):
            # A title takes its look from its style alone.
            given = str(first.text)
            rest.remove(first)
    top = min((block.level for block in rest if isinstance(block, Heading)), default=1)
    return given, [replace(b, level=b.level - top + 1) if isinstance(b, Heading) else b for b in rest]
