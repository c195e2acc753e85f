"""What every format says alike of text that is left out or cannot be read."""

import re
from collections.abc import Iterable, Iterator

from artifacts.documents.content.blocks import Caveat, Item, plain
from artifacts.documents.content.selection import some
from artifacts.documents.content.symbol_fonts import UNKNOWN
from artifacts.documents.content.text_map import Passage

HIDDEN_TEXT = "The document has hidden text, which is left out."
TRACKED_CHANGES = (
    "The document has tracked changes; it is shown as if they were all accepted. "
    "`extract --changes` shows them."
)

# These mean something only in the font of the file's author: unlisted dingbats, and self-made ideographs.
_PRIVATE = re.compile(f"[{UNKNOWN}\ue000-\uf8ff\U000f0000-\U0010ffff]")


def with_unknown_named(items: Iterable[Item]) -> Iterator[Item]:
    """`items`, with a caveat before the first block that has such a character."""
    is_said = False
    for item in items:
        if not is_said and not isinstance(item, Caveat | Passage) and (found := _PRIVATE.search(plain(item))):
            is_said = True
            yield Caveat(
                "Some characters are symbols of a particular font, and cannot be read as text; "
                f"the first is U+{ord(found[0]):04X}{f' in {item.at}' if item.at else ''}."
            )
        yield item


def only_pictures(numbers: list[int]) -> list[Caveat]:
    """It comes before the first slide, so that a reading which is cut short has it too."""
    return (
        [Caveat(f"Only pictures, whose text cannot be read, are on slide {some(numbers)}.")]
        if numbers
        else []
    )


def unseen_text(number: int, where: str) -> Caveat:
    return Caveat(f"Slide {number} has text {where}, which the show does not have and which is left out.")
