"""The source as a tree: what `>`, `:::`, `!!!` and HTML's tags enclose, before it is known what each becomes."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from artifacts.documents.content.blocks import Heading, NewBlock, Note
from artifacts.documents.content.markdown.attributes import Attributes
from artifacts.documents.content.markdown.block_rules import MAX_NESTING, TOO_DEEP
from artifacts.documents.content.markdown.images import Layout
from artifacts.documents.content.markdown.source import Source
from artifacts.documents.errors import InputError

# What a tag ends without saying so.
_ENDS = {"li": ("li",), "td": ("td", "th"), "th": ("td", "th"), "tr": ("td", "th", "tr")}
_ENDS |= dict.fromkeys(("dt", "dd"), ("dt", "dd"))
_ENDS |= dict.fromkeys(("tbody", "tfoot"), ("td", "th", "tr", "thead", "tbody"))
_ALWAYS_CLOSED = (">", "!!!")
COLUMN = re.compile(r"col(umn)?|col-.*|party")


class Loose(NamedTuple):
    """Attributes for the table or figure beside them: that on their `side`, -1 or 1, if there is one on both."""

    attributes: Attributes
    line: int
    side: int


class Definition(NamedTuple):
    """`: text`. It `is_tight` if no blank line is above it."""

    text: str
    is_tight: bool
    loose: Loose


class NoteText(NamedTuple):
    line: int
    label: str
    markdown: str


@dataclass
class Box:
    tag: str
    attributes: Attributes = field(default_factory=Attributes)
    line: int = 0
    title: str = ""
    items: list["Item"] = field(default_factory=list)

    @property
    def is_column(self) -> bool:
        return any(map(COLUMN.fullmatch, self.attributes.classes))


Item = NewBlock | Box | Loose | Definition | Layout | NoteText


class Tree:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._open = [Box("")]

    def add(self, item: Item) -> None:
        """What concerns the whole slide or document stands outside every box."""
        self._open[0 if isinstance(item, Layout | NoteText | Note) else -1].items.append(item)

    def open(self, box: Box) -> None:
        ends = ("p", *_ENDS.get(box.tag, ()))
        while self._open[-1].tag in ends or (box.tag == ":::" and box.is_column and self._open[-1].is_column):
            self._open.pop()
        if len(self._open) > MAX_NESTING:
            raise InputError(TOO_DEEP)
        self.add(box)
        self._open.append(box)

    def close(self, tag: str) -> None:
        for index, box in reversed(list(enumerate(self._open))):
            if box.tag == tag:
                self._end_unclosed(index + 1)
                self._open.pop()
            if box.tag in (tag, *_ALWAYS_CLOSED):
                return

    def finish(self) -> list[Item]:
        self._end_unclosed(1)
        return self._open[0].items

    def _end_unclosed(self, depth: int) -> None:
        while len(self._open) > depth:
            box = self._open.pop()
            if box.tag in (":::", "div", "center"):
                # Or it would swallow the rest of the document.
                headings = (n for n, each in enumerate(box.items) if n and isinstance(each, Heading))
                end = next(headings, len(box.items))
                self._open[-1].items += box.items[end:]
                del box.items[end:]
                here, self._source.line = self._source.line, box.line
                closing = ":::" if box.tag == ":::" else f"</{box.tag}>"
                self._source.warn(
                    "unclosed_block", f"No {closing} ends this block, so it ends at the next heading."
                )
                self._source.line = here
