"""Tracked changes within a text, as CriticMarkup has them: `{--May--}{++June++}{>>change1, Mei, 2025-04-02<<}`."""

import re
from collections.abc import Callable
from dataclasses import replace

from artifacts.documents.content.addresses import Place, change_address, row_address
from artifacts.documents.content.blocks import Caveat, Item, Section, Table
from artifacts.documents.content.lookup import Lookup
from artifacts.documents.content.text_map import Passage, Piece, TextMap
from artifacts.documents.errors import SelectionError

INSERTED, DELETED, FORMATTED, LABEL = ("{++", "++}"), ("{--", "--}"), ("{==", "==}"), ("{>>", "<<}")
PARAGRAPH_END = "¶"

_SIGNS = re.compile(r"\{(?:\+\+|--|==)|(?:\+\+|--|==)\}")


def marked(text: str, *signs: tuple[str, str]) -> str:
    """The first pair of signs is the outermost."""
    for opening, closing in reversed(signs):
        text = opening + text + closing
    return text


def _without(text: str, *signs: tuple[str, str]) -> str:
    for opening, closing in (LABEL, *signs):
        text = re.sub(f"{re.escape(opening)}.*?{re.escape(closing)}", "", text, flags=re.DOTALL)
    return _SIGNS.sub("", text).replace(PARAGRAPH_END, "")


# Words are looked for in the new text, in the old, in both together, and at last just as they are printed.
_READINGS: tuple[Callable[[str], str], ...] = (
    lambda text: _without(text, DELETED),
    lambda text: _without(text, INSERTED),
    _without,
    str,
)


def no_such_change(at: str, count: int) -> SelectionError:
    known = {0: "no tracked changes", 1: "only change1"}.get(count, f"change1 to change{count}")
    return SelectionError(f"There is no {at}; the document has {known}.")


class MarkedLookup:
    """Finds places in a text that shows its changes: by old words as well as new, and by a change's address."""

    def __init__(self, items: list[Item]) -> None:
        self._items = items
        self._lookups: dict[int, Lookup] = {}

    def locate(self, at: str) -> Place:
        change = change_address(at)
        return self._showing(change) if change else self._first(lambda lookup: lookup.locate(at))

    def start_of(self, at: str) -> str:
        return self._first(lambda lookup: Place(lookup.start_of(at))).first

    def _showing(self, change: str) -> Place:
        """The blocks in which a change stands, or the one row."""
        label = re.compile(re.escape(LABEL[0]) + r"change(\d+)")
        found: dict[str, list[str]] = {}
        numbers = {0}
        for item in self._items:
            for at, text in _texts(item):
                numbers.update(shown := set(map(int, label.findall(text))))
                if int(change.removeprefix("change")) in shown:
                    found.setdefault(getattr(item, "at", ""), []).append(at)
        if not found:
            raise no_such_change(change, max(numbers))
        places = [at for each in found.values() for at in each]
        return Place(*(places if len(places) == 1 else found))

    def _first(self, ask: Callable[[Lookup], Place]) -> Place:
        errors = []
        for index, reading in enumerate(_READINGS):
            if index not in self._lookups:
                self._lookups[index] = Lookup(_reworded(item, reading) for item in self._items)
            try:
                return ask(self._lookups[index])
            except SelectionError as error:
                if error.code != "no_such_part":
                    raise
                errors.append(error)
        raise errors[-2]


def _texts(item: Item) -> list[tuple[str, str]]:
    if isinstance(item, Table):
        rows = zip(item.row_numbers, item.rows, strict=True)
        return [(row_address(item, number), " ".join(row)) for number, row in rows]
    return [] if isinstance(item, Caveat | Passage | Section) else [(item.at, item.text)]


def _reworded(item: Item, reading: Callable[[str], str]) -> Item:
    if isinstance(item, Passage):
        return Passage(item.at, TextMap([Piece(reading(item.map.text))]))
    if isinstance(item, Table):
        return replace(item, rows=[list(map(reading, row)) for row in item.rows])
    return item if isinstance(item, Caveat | Section) else replace(item, text=reading(item.text))
