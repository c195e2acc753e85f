"""What stands at the head and foot of pages, and so says nothing of whether a table ends there."""

import re
from dataclasses import dataclass

from artifacts.documents.content.numbers.parsing import tidy
from artifacts.documents.formats.pdf.geometry import Box
from artifacts.documents.formats.pdf.placed import Placed

PAGE_NUMBER = re.compile(
    r"(?:\bpage|\bp\.|頁次|頁碼|页码|ページ)[:： ]*\d+(?: ?(?:of|/) ?\d+)?|[第共全] ?\d+(?: ?/ ?\d+)? ?[頁页]"
    r"|\d+(?: ?/ ?\d+)? ?(?:ページ|頁)|(?:^|(?<=\t))[-–— ]*\d{1,4}(?: ?(?:of|/) ?\d{1,4})?[-–— ]*(?=\t|$)",
    re.IGNORECASE,
)
_CONTINUED = re.compile(
    r"\bcont(?:inued|['’]d|\.)|[續续][上前下]?[頁页表]?[)）]|[承接][上前下次][頁页]|続き|つづき|続く",
    re.IGNORECASE,
)
_WORD = re.compile(r"\w+")


@dataclass
class Page:
    number: int
    box: Box
    blocks: list[Placed]


def is_footer(block: Placed, page: Page) -> bool:
    return block.box.top < page.box.bottom + 0.08 * page.box.height


def is_in_margin(block: Placed, page: Page, share: float = 0.15) -> bool:
    margin = share * page.box.height
    return not page.box.bottom + margin < block.box.centre[1] < page.box.top - margin


def is_followed(table: Placed, page: Page, following: Page) -> bool:
    """By words that are no footer."""
    recurring = words_of([one for one in following.blocks if len(one.cells) < 3])
    return any(
        one.box.top < table.box.bottom
        and not is_footer(one, page)
        and words_of([one]) - recurring
        and not says_continued(one)
        for one in page.blocks
    )


def _text(block: Placed) -> str:
    return "\n".join("\t".join(cell.text for cell in row) for row in block.cells)


def words_of(blocks: list[Placed]) -> set[str]:
    """But for the page's number."""
    lines = (line for block in blocks for line in _text(block).split("\n"))
    return {word for line in lines for word in _WORD.findall(PAGE_NUMBER.sub("", tidy(line)).casefold())}


def wording(block: Placed) -> tuple[int, frozenset[str]]:
    """The same for a block that recurs from page to page."""
    return len(block.cells), frozenset(words_of([block]))


def says_continued(block: Placed) -> bool:
    return bool(_CONTINUED.search(_text(block)))
