"""Finds the words that an operation names within its place."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from artifacts.documents.content.addresses import Place
from artifacts.documents.content.match_edges import Edges, Fit
from artifacts.documents.content.text_map import Passage
from artifacts.documents.errors import InputError
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.formats.slides.editing.targets import Kind, Target


class Stretch(NamedTuple):
    """Characters of a passage as it was read, or if they are `new` as earlier operations leave it."""

    passage: Passage
    start: int
    end: int
    is_new: bool

    def from_the_end(self) -> tuple[int, int]:
        """How many characters follow its start and its end, once all edits are made."""
        text = self.passage.map
        characters = text.after(text.edits) if self.is_new else text.characters(text.edits)
        return len("".join(characters[self.start :])), len("".join(characters[self.end :]))


def passages_of(deck: Deck, target: Target) -> list[Passage]:
    """A slide's are those that it shows."""
    lookup, place = deck.reading.locate(target.whole if target.kind is Kind.SHAPE else target.at)
    found = lookup.passages_at(Place(target.at) if target.kind is Kind.SHAPE else place)
    aside = re.compile(r"\.(notes|comment|picture)")
    return [each for each in found if target.kind is not Kind.SLIDE or not aside.search(each.at)]


def found_in(passages: Sequence[Passage], words: str, at: str) -> list[Stretch]:
    """Wherever they stand whole, or failing that within other words."""
    pattern = re.compile(r"\s+".join(map(re.escape, words.split())) or re.escape(words))
    fits: dict[Fit, list[Stretch]] = {fit: [] for fit in Fit}
    for passage in passages:
        old = passage.map
        is_new = bool(old.edits) and not pattern.search(old.text)
        edges = Edges(text := old.after(old.edits) if is_new else old.text)
        for match in pattern.finditer(text):
            fits[edges.fit(*match.span())].append(Stretch(passage, *match.span(), is_new))
    if found := fits[Fit.WHOLE] or fits[Fit.IN_WORD]:
        return found
    if fits[Fit.IN_NUMBER]:
        raise InputError(f'"{words}" stands in {at} only inside a longer number: quote all of it.')
    shown = " / ".join(filter(None, (each.map.text.strip() for each in passages[:12])))[:200]
    raise InputError(f'{at} does not hold "{words[:80]}" within one paragraph; it says "{shown}".')
