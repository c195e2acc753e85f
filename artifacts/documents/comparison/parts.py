"""A view's blocks as the things that are compared: their words apart from the numbers that Word gives them."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field

from artifacts.documents.comparison.attached import Attached
from artifacts.documents.comparison.grids import Grid, Row
from artifacts.documents.content.addresses import CHART_DATA, lineage
from artifacts.documents.content.alignment import Traits
from artifacts.documents.content.blocks import (
    BULLET,
    Aside,
    Block,
    Caveat,
    Heading,
    Item,
    ListItem,
    Note,
    Section,
    Table,
    Unit,
)
from artifacts.documents.content.text_map import NOTE_MARK, Passage

_NOTES = (Aside.FOOTNOTE, Aside.ENDNOTE)
_TEXTS = ("paragraph", "heading", "list item", "title")


class TextGrid(Grid):
    """`numbers` has the automatic ones of each cell, and `stored` a chart's values where it rounds them."""

    def __init__(self, at: str) -> None:
        self.at = at
        self.rows: list[Row] = []
        self.numbers: dict[tuple[int, int], str] = {}
        self.stored: dict[tuple[int, int], str] = {}

    def shown(self, index: int, position: int) -> str:
        return str(self.rows[index].values[position])

    def row_at(self, number: int) -> str:
        return f"{self.at}.r{number}"

    def column_at(self, number: int) -> str:
        return f"{self.at}.c{number}"


@dataclass
class Part:
    """`role` is a heading's level or a list item's depth, in words. `digest` stands for a picture."""

    what: str
    at: str
    text: str
    numbers: str = ""
    role: str = ""
    label: str = ""
    digest: str = ""
    grid: TextGrid | None = None

    @property
    def is_text(self) -> bool:
        return self.what in _TEXTS

    @property
    def shown(self) -> str:
        if self.grid:
            return "\n".join(filter(None, (self.text, self.grid.text())))
        return f"{self.label}: {self.text}" if self.label else self.text

    @property
    def key(self) -> Hashable:
        cells = tuple(row.values for row in self.grid.rows) if self.grid else ()
        return self.is_text or self.what, self.text, self.label, self.digest, cells

    @property
    def all_words(self) -> str:
        cells = (str(value) for row in (self.grid.rows if self.grid else ()) for value in row.values)
        return " ".join(filter(None, (self.label, self.text, self.digest, *cells)))

    @property
    def traits(self) -> Traits:
        return Traits.of(self.all_words, self.is_text or self.what)


@dataclass
class Division:
    """A page, a slide or a sheet, or all of a document that has none."""

    section: Section | None
    parts: list[Part] = field(default_factory=list)


class Reading:
    """All that a view yields."""

    def __init__(self, items: Iterable[Item], attached: Attached | None = None) -> None:
        self._attached = attached
        self.caveats: list[str] = []
        self.divisions = [Division(None)]
        self._passages: dict[str, Passage] = {}
        # For each place, the paragraphs in it that are numbered automatically: the number, and all that is shown.
        self._numbered: dict[str, list[tuple[str, str]]] = defaultdict(list)
        blocks = list(self._blocks(items))
        for block in blocks:
            self._add(block)

    @property
    def parts(self) -> list[Part]:
        return [part for division in self.divisions for part in division.parts]

    def _blocks(self, items: Iterable[Item]) -> Iterator[Block]:
        for item in items:
            if isinstance(item, Caveat):
                self.caveats.append(item.text)
            elif not isinstance(item, Passage):
                yield item
            elif item.at and (pieces := item.map.pieces):
                self._passages[item.at] = item
                for holder in lineage(item.at) if pieces[0].kind == "automatic numbering" else ():
                    self._numbered[holder].append((pieces[0].text, item.map.text.strip()))

    def _bare(self, at: str, text: str) -> tuple[str, str]:
        """The text without its automatic numbers, and those."""
        numbers = []
        for number, whole in self._numbered.get(at, ()):
            if whole in text:
                text = text.replace(whole, whole.removeprefix(number), 1)
                numbers.append(number.strip())
        if "[^" in text:
            numbers += re.findall(NOTE_MARK, text)
            text = re.sub(NOTE_MARK, "[^]", text)
        return text, " ".join(numbers)

    def _add(self, block: Block) -> None:
        parts, section = self.divisions[-1].parts, self.divisions[-1].section
        if isinstance(block, Section):
            self.divisions.append(Division(block))
        elif isinstance(block, Table) and block.at.endswith(f".{CHART_DATA}") and parts:
            parts[-1].grid = self._grid(block, self._attached.stored(block) if self._attached else [])
        elif isinstance(block, Table):
            parts.append(Part("table", block.at, "", grid=self._grid(block, [])))
        else:
            parts.append(part := Part("paragraph", block.at, *self._bare(block.at, block.text)))
            if isinstance(block, Note):
                self._describe_note(part, block)
            elif isinstance(block, Heading) and section and section.unit is Unit.SLIDE:
                part.what = part.role = "title"
            elif isinstance(block, Heading):
                part.what, part.role = "heading", f"heading {block.level}"
            elif isinstance(block, ListItem):
                is_bullet = block.marker == BULLET
                part.what = "list item"
                part.role = f"{'bullet' if is_bullet else 'numbered item'} of level {block.depth + 1}"
                part.numbers = " ".join(filter(None, ("" if is_bullet else block.marker, part.numbers)))

    def _describe_note(self, part: Part, note: Note) -> None:
        """A note's label is its number, and a link's the words of its paragraph: neither is its own."""
        part.what = {Aside.STRUCK_OUT: "struck-out text"}.get(note.kind, note.kind.value)
        if note.kind not in (*_NOTES, Aside.LINK) or "!" in note.at:
            part.label = note.label
        if note.kind is Aside.PICTURE and self._attached and (passage := self._passages.get(note.at)):
            part.digest = self._attached.picture(passage.map.pieces[0].node)

    def _grid(self, table: Table, stored: list[list[str]]) -> TextGrid:
        grid = TextGrid(table.at)
        numbers = table.row_numbers or range(1, len(table.rows) + 1)
        for index, (number, cells) in enumerate(zip(numbers, table.rows, strict=True)):
            held = {column: text for column, text in enumerate(cells, 1) if text}
            for column, text in held.items():
                if self._numbered or "[^" in text:
                    at = f"{table.at}.r{number}.c{column}"
                    held[column], grid.numbers[number, column] = self._bare(at, text)
                if stored:
                    grid.stored[number, column] = stored[index][column - 1]
            grid.rows.append(Row(number, tuple(held), tuple(held.values())))
        return grid
