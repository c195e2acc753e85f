"""Finds the place that an address names, also by its words, or says what the document has instead."""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, islice

from artifacts.documents.content.addresses import (
    CHART_DATA,
    Place,
    by_words,
    cells_of,
    lineage,
    sheet_area,
    spelled,
    split_sheet,
    stretch_ends,
    table_column,
)
from artifacts.documents.content.blocks import (
    Aside,
    Block,
    Caveat,
    Heading,
    Item,
    Note,
    Section,
    Table,
    Unit,
    plain,
)
from artifacts.documents.content.selection import sheet_index, some
from artifacts.documents.content.text_map import NOTE_MARK, Passage
from artifacts.documents.errors import SelectionError

_NOUNS = {"text": "paragraph", "row": "table row", "column": "column heading", "section": "heading"}
# These only repeat, or remark on, the words of their paragraph.
_REMARKS = (Aside.STRUCK_OUT, Aside.LINK)
_MARGINS = (Aside.HEADER, Aside.FOOTER)
_CELL = re.compile(r"(.*)\.r\d+(\.c\d+)")
_TOP_LEVEL = re.compile(r"(p|t|slide)\d+")
_EXCERPT = 60
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_UNSPOKEN = re.compile(r"\\?\||<br>")


def searchable(text: str) -> str:
    """A text as words are looked for in it."""
    text = unicodedata.normalize("NFKC", text)
    text = text if text.isascii() else text.translate(_STRAIGHT)
    if "[" in text or "|" in text or "<" in text:
        text = _UNSPOKEN.sub(" ", re.sub(NOTE_MARK, "", text))
    return " ".join(text.split())


class _Joined:
    """Many texts as one, which is far quicker to search than each in turn."""

    def __init__(self, texts: dict[str, str]) -> None:
        self._addresses, self._all = list(texts), "\n".join(texts.values())
        self._ends = list(accumulate(len(text) + 1 for text in texts.values()))

    def only(self, words: str) -> str:
        """The address of the text that holds them, if just one does."""
        if not words or (first := self._all.find(words)) < 0:
            return ""
        index = bisect_right(self._ends, first)
        return self._addresses[index] if self._all.find(words, self._ends[index]) < 0 else ""


class Lookup:
    """A document's addresses, indexed once for any number of questions."""

    def __init__(self, items: Iterable[Item]) -> None:
        self.blocks: list[Block] = []
        self.passages: list[Passage] = []
        self._read: list[str] = []
        self._joined: dict[str, _Joined] = {}
        self._places: dict[str, Place] = {}
        for item in items:
            if not isinstance(item, Caveat):
                self._read.append(item.at)
            if isinstance(item, Passage):
                self.passages.append(item)
            elif not isinstance(item, Caveat):
                self.blocks.append(item)

    def locate(self, at: str) -> Place:
        """Raises `SelectionError` unless the address names exactly one place."""
        if at not in self._places:
            self._places[at] = self._place(at)
        return self._places[at]

    def _place(self, at: str) -> Place:
        if ends := stretch_ends(at):
            return self._stretch(*map(self._existing, ends))
        if not (asked := by_words(at)):
            return Place(self._existing(spelled(at)))
        kind, words = asked
        if kind == "column":
            return Place(_holder(self._columns, words, kind))
        if kind != "section":
            texts = self._texts if kind == "text" else self._rows
            if kind not in self._joined:
                self._joined[kind] = _Joined(texts)
            return Place(self._joined[kind].only(searchable(words)) or _holder(texts, words, kind))
        if (address := words.strip()) in self._headings:
            return self._section(address)
        if address in self._addresses:
            raise SelectionError(f"{address} is no heading; `extract --outline` lists them.")
        return self._section(_holder(self._headings, words, kind))

    def start_of(self, at: str) -> str:
        """The address of the block, or table row, from which a reading takes in this place."""
        first = self.locate(at).first
        holders = (block for block in reversed(self.blocks) if block.at in lineage(first))
        return first if isinstance(holder := next(holders, None), Table | Section | None) else holder.at

    def passages_at(self, place: Place) -> list[Passage]:
        if column := table_column(place.first):
            return [each for each in self._passages_by_holder.get(column[0], ()) if place.covers(each.at)]
        if len(place.addresses) == 1 and re.fullmatch(r"p\d+", place.first):
            return [self.passage_at[place.first]] if place.first in self.passage_at else []
        found = (passage for at in place.addresses for passage in self._passages_by_holder.get(at, ()))
        return list({id(passage): passage for passage in found}.values())

    @cached_property
    def passage_at(self) -> dict[str, Passage]:
        return {passage.at: passage for passage in self.passages}

    @cached_property
    def _passages_by_holder(self) -> dict[str, list[Passage]]:
        holders = defaultdict(list)
        for passage in self.passages:
            for holder in lineage(passage.at):
                holders[holder].append(passage)
        return holders

    def _existing(self, at: str) -> str:
        name, rest = split_sheet(at)
        sheets = self._sheets
        if name is not None and sheets:
            at = f"{sheets[sheet_index(name, sheets)]}!{rest}"
        if at in self._addresses or (sheets and sheet_area(at)):
            return at
        raise missing(at, self._addresses)

    @cached_property
    def _sheets(self) -> list[str]:
        return [
            block.name for block in self.blocks if isinstance(block, Section) and block.unit is Unit.SHEET
        ]

    @cached_property
    def _addresses(self) -> dict[str, None]:
        own = [item.at for item in (*self.blocks, *self.passages)]
        for block in self.blocks:
            if isinstance(block, Table) and not block.columns:
                own += (at for at, _ in cells_of(block))
        known = _holders_of(own)
        return known | dict.fromkeys(cell[1] + cell[2] for cell in map(_CELL.fullmatch, known) if cell)

    @cached_property
    def _texts(self) -> dict[str, str]:
        """Each paragraph's words. Where a format has no passages, its blocks and cells stand for them."""
        texts = {passage.at: passage.map.text for passage in self.passages if passage.at}
        mapped = _holders_of(texts)
        for block in self.blocks:
            if isinstance(block, Table) and not block.at.endswith(f".{CHART_DATA}"):
                texts.update(cell for cell in cells_of(block) if cell[0] not in mapped)
            elif isinstance(block, Table | Section) or block.at in mapped:
                continue
            elif not (isinstance(block, Note) and block.kind in _REMARKS):
                texts[block.at] = plain(block)
        return {at: searchable(text) for at, text in texts.items()}

    @cached_property
    def _rows(self) -> dict[str, str]:
        rows = defaultdict(list)
        for at, text in self._texts.items():
            if area := sheet_area(at):
                rows[f"{split_sheet(at)[0]}!{area.top}:{area.top}"].append(text)
            elif row := re.match(r".*\.r\d+(?=\.c\d)", at):
                rows[row[0]].append(text)
        return {at: " ".join(filter(None, texts)) for at, texts in rows.items()}

    @cached_property
    def _columns(self) -> dict[str, str]:
        """Each by its first words."""
        columns: dict[str, str] = {}
        for at, text in self._texts.items():
            if text and (cell := _CELL.match(at)):
                columns.setdefault(cell[1] + cell[2], text)
        return columns

    @cached_property
    def _headings(self) -> dict[str, str]:
        return {block.at: searchable(block.text) for block in self.blocks if isinstance(block, Heading)}

    def _stretch(self, first: str, last: str) -> Place:
        start, end = self._order[first], self._order[last]
        if start > end:
            raise SelectionError(f"{last} comes before {first}: write {last}-{first}.", "bad_input")
        return Place(*islice(self._order, start, end + 1))

    @cached_property
    def _order(self) -> dict[str, int]:
        """The body's paragraphs and tables, or the slides. An empty paragraph has only a passage."""
        tops = (next(lineage(at)) for at in self._read if at)
        return {at: index for index, at in enumerate(dict.fromkeys(filter(_TOP_LEVEL.fullmatch, tops)))}

    def _section(self, at: str) -> Place:
        if at.startswith(Unit.SLIDE):
            return Place(next(lineage(at)))
        index = next(index for index, block in enumerate(self.blocks) if block.at == at)
        return Place(*(block.at for block in under_heading(self.blocks, index)))


def _holders_of(addresses: Iterable[str]) -> dict[str, None]:
    """With the addresses themselves, each after all that holds it."""
    known: dict[str, None] = {}
    for at in addresses:
        holder, _, _ = at.rpartition(".")
        if holder in known and "!" not in at:
            known[at] = None
        elif at not in known:
            known.update(dict.fromkeys(lineage(at)))
    return known


def under_heading(blocks: list[Block], index: int) -> Iterator[Block]:
    """The heading at `index`, and all up to the next one that is not below it."""
    heading = blocks[index]
    yield heading
    for position in range(index + 1, len(blocks)):
        block = blocks[position]
        if isinstance(block, Heading) and not (isinstance(heading, Heading) and block.level > heading.level):
            return
        if not (isinstance(block, Note) and block.kind in _MARGINS):
            yield block


def missing(at: str, addresses: Iterable[str]) -> SelectionError:
    """Names what there is in the innermost part that does exist."""
    known = dict.fromkeys(holder for address in addresses for holder in lineage(address))
    holder = next((step for step in reversed(list(lineage(at))) if step in known and step != at), "")
    kinds = defaultdict(list)
    for address in known:
        if ["", *lineage(address)][-2] == holder:
            kinds[address.rstrip("0123456789")].append(address)
    if re.search(r"\.c\d+$", at) and re.search(r"\.r\d+$", holder):
        cells = some([address for each in kinds.values() for address in each], 12)
        return SelectionError(f"There is no {at}, or it is merged into another; {holder} has {cells}.")
    # The length stands for the size of the number.
    ends = (sorted(each, key=lambda address: (len(address), address)) for each in kinds.values())
    spans = [each[0] if len(each) == 1 else f"{each[0]} to {each[-1]}" for each in ends]
    return SelectionError(
        f"There is no {at}; {holder or 'the document'} has {some(spans, 12) or 'no parts'}."
    )


def _holder(texts: dict[str, str], words: str, kind: str) -> str:
    noun, words = _NOUNS[kind], searchable(words)
    if not words:
        raise SelectionError(f"{kind}: needs some words of the {noun} after it.", "bad_input")
    found = [at for at, text in texts.items() if words in text]
    found = found or [at for at, text in texts.items() if words.casefold() in text.casefold()]
    if len(found) == 1:
        return found[0]

    def listed(addresses: list[str]) -> str:
        prefix = "section:" if kind == "section" else ""
        return some([f'{prefix}{at} "{_excerpt(texts[at], words)}"' for at in addresses])

    if found:
        message = f'{len(found):,} {noun}s hold "{words}"; give more words, or one address: {listed(found)}.'
        raise SelectionError(message, "ambiguous")
    nearest = _nearest(texts, words)
    raise SelectionError(
        f'No {noun} holds "{words}"' + (f"; the nearest: {listed(nearest)}." if nearest else ".")
    )


def _excerpt(text: str, words: str) -> str:
    start = max(min(text.casefold().find(words.casefold()) - _EXCERPT // 4, len(text) - _EXCERPT), 0)
    end = start + _EXCERPT
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")


def _nearest(texts: dict[str, str], words: str) -> list[str]:
    """Those that share the most pairs of characters, which serves Chinese and Japanese as well as English."""
    words = words.casefold()[:200]
    pairs = {words[index : index + 2] for index in range(max(len(words) - 1, 1))}
    lowered = ((at, text.casefold()) for at, text in texts.items())
    scores = [(-sum(pair in text for pair in pairs), len(text), at) for at, text in lowered]
    return [at for score, _, at in sorted(scores)[:3] if score]
