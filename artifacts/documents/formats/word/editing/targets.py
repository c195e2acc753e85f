"""What an address means in a docx: the elements that an operation works on."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from artifacts.documents.content.addresses import Place, by_words, lineage, table_column
from artifacts.documents.content.blocks import Heading, Table
from artifacts.documents.content.lookup import Lookup, searchable
from artifacts.documents.content.text_map import Passage
from artifacts.documents.errors import InputError, SelectionError
from artifacts.documents.formats.word.lines import Located
from artifacts.documents.package.elements import Element, local

BLOCKS = ("{*}p", "{*}tbl", "{*}sdt", "{*}customXml", "{*}altChunk")
_WRAPPERS = ("sdt", "sdtContent", "customXml")
_TOP_LEVEL = re.compile(r"[pt]\d+")


class Kind(StrEnum):
    """As an error calls it."""

    PARAGRAPH = "a paragraph"
    SECTION = "a section"
    TABLE = "a table"
    ROW = "a row"
    COLUMN = "a column"
    CELL = "a cell"
    PICTURE = "a picture"
    CHART = "a chart"
    DRAWING = "a drawing"
    TEXT_BOX = "a text box"
    NOTE = "a note"
    COMMENT = "a comment"
    MARGIN = "a header or footer"
    LABEL = "text within a drawing"


_KINDS = {
    "p": Kind.PARAGRAPH,
    "tbl": Kind.TABLE,
    "tr": Kind.ROW,
    "tc": Kind.CELL,
    "chart": Kind.CHART,
    "txbxContent": Kind.TEXT_BOX,
    "comment": Kind.COMMENT,
    **dict.fromkeys(("footnote", "endnote"), Kind.NOTE),
    **dict.fromkeys(("hdr", "ftr"), Kind.MARGIN),
}


class Target(NamedTuple):
    """`elements` are a section's blocks, a column's table, a picture's `docPr`, or else the thing itself."""

    at: str
    kind: Kind
    part: str
    elements: list[Element]
    place: Place

    @property
    def element(self) -> Element:
        return self.elements[0]

    @property
    def is_blocks(self) -> bool:
        return self.kind in (Kind.PARAGRAPH, Kind.SECTION, Kind.TABLE)

    @property
    def is_figure(self) -> bool:
        return self.kind in (Kind.PICTURE, Kind.CHART, Kind.DRAWING)

    @property
    def is_holder(self) -> bool:
        """Whether its element's children are paragraphs and tables."""
        return self.kind in (Kind.CELL, Kind.TEXT_BOX, Kind.NOTE, Kind.COMMENT, Kind.MARGIN)


class Targets:
    """Of the document as it was read."""

    def __init__(self, lookup: Lookup, located: dict[str, Located]) -> None:
        self.lookup, self.located = lookup, located

    def locate(self, at: str) -> Target:
        try:
            place = self.lookup.locate(at)
        except SelectionError as error:
            if error.code != "no_such_part" or (by_words(at) or ("",))[0] != "section":
                raise
            raise SelectionError(
                f"{error} Under a line that only looks like a heading, name a stretch such as p3-p9."
            ) from error
        first = place.first
        if len(place.addresses) > 1 or (by_words(at) or ("",))[0] == "section":
            return self._stretch(place, is_section=by_words(at) is not None)
        if (column := table_column(first)) and column[0] in self.located:
            return Target(first, Kind.COLUMN, *self.located[column[0]], place)
        holder = next((each for each in reversed(list(lineage(first))) if each in self.located), None)
        if holder is None:
            raise InputError(f"{first} lies in a file within this one: `convert` the docx to a docx first.")
        part, elements = self.located[holder]
        kind = _KINDS.get(local(elements[0]), Kind.PICTURE if "picture" in holder else Kind.DRAWING)
        if holder != first and kind is Kind.PARAGRAPH:
            raise InputError(f"{first} only remarks on {holder}: name that, and its words as `text`.")
        return Target(first, kind if holder == first else Kind.LABEL, part, elements, place)

    def refuse_one_line(self, at: str, target: Target) -> None:
        """Lines that only breaks part look like paragraphs, so the words of one must not take away all."""
        asked = by_words(at)
        if asked and target.kind is Kind.PARAGRAPH:
            lines = [line for line in self.lookup.passage_at[target.at].map.text.split("\n") if line.strip()]
            own = [line for line in lines if searchable(asked[1]).casefold() in searchable(line).casefold()]
            if len(lines) > 2 and own:
                raise SelectionError(
                    f'"{own[0].strip()[:60]}" is one of the {len(lines)} lines of the paragraph {target.at}. '
                    f"For all of them, name {target.at}; for that line, `replace` it, "
                    "with a \\n before it if it is to go.",
                    "ambiguous",
                )

    def passage_of(self, paragraph: Element) -> Passage | None:
        return self.lookup.passage_at.get(self.address_of(paragraph))

    def address_of(self, element: Element) -> str:
        """Empty for one that has none, such as a new one."""
        return self._addresses.get(element, "")

    def passages_in(self, target: Target) -> list[Passage]:
        """Those of its own paragraphs, without the notes, comments and drawings that are anchored in them."""
        if target.kind is Kind.PARAGRAPH:
            return [self.lookup.passage_at[target.at]]
        if target.kind is not Kind.SECTION:
            return self.lookup.passages_at(target.place)
        addresses = list(filter(None, map(self.address_of, members(target.elements))))
        return self.lookup.passages_at(Place(*addresses))

    @cached_property
    def _addresses(self) -> dict[Element, str]:
        return {element: at for at, (_, elements) in self.located.items() for element in elements}

    @cached_property
    def body(self) -> list[str]:
        """The addresses of the body's paragraphs and tables, in order."""
        return [at for at in self.located if _TOP_LEVEL.fullmatch(at)]

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {at: index for index, at in enumerate(self.body)}

    @cached_property
    def levels(self) -> dict[str, int]:
        return {block.at: block.level for block in self.lookup.blocks if isinstance(block, Heading)}

    @cached_property
    def widths(self) -> dict[str, int]:
        """How many columns of each table are shown."""
        return {block.at: len(block.rows[0]) for block in self.lookup.blocks if isinstance(block, Table)}

    def _stretch(self, place: Place, *, is_section: bool) -> Target:
        """A section takes in the empty paragraphs at its end."""
        own = [at for at in place.addresses if _TOP_LEVEL.fullmatch(at)]
        if any(at not in self._positions for at in own):
            raise InputError(f"{own[0]} holds a file within this one: `convert` the docx to a docx first.")
        start, end = self._positions[own[0]], self._positions[own[-1]] + 1
        while is_section and end < len(self.body) and self.body[end] not in self.levels:
            end += 1
        elements = [element for at in self.body[start:end] for element in self.located[at].elements]
        name = f"section:{own[0]}" if is_section else f"{own[0]}-{own[-1]}"
        return Target(name, Kind.SECTION, self.located[own[0]].part, self.whole(elements), place)

    def whole(self, elements: list[Element]) -> list[Element]:
        """The blocks, with the content control in place of those that fill one."""
        inside = set(elements)
        lifted: dict[Element, None] = {}
        verdicts: dict[Element, bool] = {}
        for element in elements:
            for holder in element.iterancestors():
                if local(holder) not in _WRAPPERS:
                    break
                if holder not in verdicts:
                    read = (each for each in members([holder]) if self.address_of(each))
                    verdicts[holder] = all(each in inside for each in read)
                if verdicts[holder] and local(holder) != "sdtContent":
                    element = holder
            lifted[element] = None
        return list(lifted)


def members(elements: "list[Element] | Element") -> Iterator[Element]:
    """The paragraphs and tables among these, also within content controls."""
    for element in elements:
        if local(element) in ("p", "tbl"):
            yield element
        elif local(element) in _WRAPPERS:
            yield from members(element)
