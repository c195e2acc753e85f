"""The tracked changes that a docx had when it was read, and which of them an address or an author means."""

import io
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import takewhile

from artifacts.documents.content.addresses import Place, change_address, lineage, table_column
from artifacts.documents.content.change_markup import MarkedLookup, no_such_change
from artifacts.documents.content.selection import folded, quoted, some
from artifacts.documents.errors import InputError, SelectionError
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.targets import Kind
from artifacts.documents.formats.word.lines import Located
from artifacts.documents.formats.word.marked_view import MarkedReader
from artifacts.documents.formats.word.review.changes import Change
from artifacts.documents.formats.word.review.revision_kinds import (
    RUN_MARKS,
    holder_name,
    is_visible,
    marks_of,
    named,
    revisions_in,
)
from artifacts.documents.package.elements import Element, local
from artifacts.documents.package.parts import Package

_LISTED = 12


class Pending:
    """It reads the stored file, since operations may have added to the draft. `live` leads from one to the other."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        draft.source.stream.seek(0)
        stored = Package(io.BytesIO(draft.source.stream.read()))
        self._reader = MarkedReader(draft.source._replace(opened=stored))
        self.changes = self._reader.changes
        revisions = (each for root in self._reader.roots.values() for each in revisions_in(root))
        self.live = dict(zip(revisions, draft.revisions, strict=True))
        self._stored = {each: stored for stored, live in self.live.items() for each in (stored, live)}

    def change(self, at: str) -> Change:
        if at not in self.changes.by_address:
            raise no_such_change(at, len(self.changes.by_address))
        return self.changes.by_address[at]

    def by(self, author: str) -> dict[Element, None]:
        if (found := self._by_author.get(folded(author))) is None:
            authors = list(dict.fromkeys(each.author for each in self.changes.by_address.values()))
            known = f"the authors are {quoted(authors[:50])}" if authors else "the document has none"
            raise InputError(f'No tracked change is by "{author[:80]}"; {known}.')
        return found

    @cached_property
    def _by_author(self) -> dict[str, dict[Element, None]]:
        found: dict[str, dict[Element, None]] = defaultdict(dict)
        for change in self.changes.by_address.values():
            found[folded(change.author)].update(dict.fromkeys(change.revisions))
        return found

    def at(self, at: str) -> tuple[str, list[Element]]:
        """The address as it was found, and the revisions there."""
        if address := change_address(at):
            return address, self.change(address).revisions
        try:
            target = self._draft.locate(at)
        except SelectionError as error:
            if error.code != "no_such_part" or not self.live:
                raise
            place = self._lookup.locate(at)
            return place.first, self._within(place.first, _holders(place, self._reader.located))
        is_spread = target.kind in (Kind.COLUMN, Kind.SECTION)
        holders = _holders(target.place, self._draft.view.located) if is_spread else []
        return target.at, self._within(
            target.at, holders + target.elements * (target.kind is not Kind.COLUMN)
        )

    def place_of(self, revision: Element) -> str:
        holders = self.live[revision].iterancestors()
        return next(filter(None, map(self._draft.targets.address_of, holders)), "")

    @property
    def overview(self) -> str:
        """Where the changes are, for an error."""
        names = list(self.changes.by_address)
        for index, name in enumerate(names[:_LISTED]):
            if place := self.place_of(self.change(name).revisions[0]):
                names[index] = f"{name} in {place}"
        return f"the document has {some(names, _LISTED) or 'none'}"

    @cached_property
    def _lookup(self) -> MarkedLookup:
        """It also knows deleted words and cells."""
        return MarkedLookup(list(self._reader.items(self._reader.document())))

    def _within(self, at: str, holders: list[Element]) -> list[Element]:
        """A row or a column is settled as a whole, and not by way of one that only crosses it."""
        inside = dict.fromkeys(
            self._stored[each] for one in holders for each in _near(one) if each in self._stored
        )
        found = dict.fromkeys(each for each in inside if each not in self._borrowed)
        found.update(dict.fromkeys(self._lent[each] for each in inside if each in self._lent))
        is_row = len(holders) == 1 and local(holders[0]) == "tr"
        crossing = ("row", "table") if table_column(at) else ("column",) if is_row else ()
        found = {each: None for each in found if self.changes.of[each].part not in crossing}
        wholes: dict[tuple[Change, Element | None], None] = {}
        for revision in found:
            if (change := self.changes.of[revision]).part:
                row = None if change.part == "column" else next(revision.iterancestors("{*}tr"), None)
                wholes[change, row] = None
        for change, row in wholes:
            members = change.revisions if row is None else revisions_in(row)
            found.update(dict.fromkeys(each for each in members if self.changes.of[each] is change))
        return list(found)

    @cached_property
    def _lent(self) -> dict[Element, Element]:
        """Where new or deleted paragraphs follow one that stays, each has the mark before it, not its own.

        So it is at the end of a cell or of the body, and wherever Enter was pressed at the end of a line.
        For a revision of each such paragraph, this has that mark.
        """
        lent: dict[Element, Element] = {}
        for change in self.changes.by_address.values():
            for name in ("ins", "del"):
                own = [each for each in change.revisions if local(each) == name]
                marks = [each for each in own if holder_name(each) == "rPr"]
                paragraphs = [next(mark.iterancestors("{*}p"), mark) for mark in marks]
                later = [next(each.itersiblings("{*}p"), None) for each in paragraphs]
                if change.part or not marks or (last := later[-1]) is None:
                    continue
                if not _has_other_text(paragraphs[0], name) or _has_other_text(last, name):
                    continue
                if named(last, name) and not marks_of(last, name):
                    for mark, paragraph in zip(marks, later, strict=True):
                        lent.update(dict.fromkeys([] if paragraph is None else named(paragraph, name), mark))
        return lent

    @cached_property
    def _borrowed(self) -> set[Element]:
        return set(self._lent.values())


def _has_other_text(paragraph: Element, name: str) -> bool:
    runs = filter(is_visible, named(paragraph, "r"))
    return any(next(run.iterancestors("{*}" + name), None) is None for run in runs)


def _holders(place: Place, located: Mapping[str, Located]) -> list[Element]:
    if table_column(place.first):
        addresses = [at for at in located if place.covers(at)]
    else:
        lines = (list(filter(located.__contains__, lineage(at))) for at in place.addresses)
        addresses = [line[-1] for line in lines if line]
    return [element for at in dict.fromkeys(addresses) for element in located[at].elements]


def _near(holder: Element) -> Iterator[Element]:
    """Those in it, and those around a drawing."""
    yield from revisions_in(holder)
    if local(holder) not in ("p", "tbl", "tr", "tc"):
        around = takewhile(lambda each: local(each) != "p", holder.iterancestors())
        yield from (each for each in around if local(each) in RUN_MARKS)
