"""Has a table of contents or of figures follow an edit: entries come, go, move and change with what they list."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from artifacts.documents.content.selection import some
from artifacts.documents.formats.word.editing import marks
from artifacts.documents.formats.word.editing.following.entries import Entry, Maker, entries_of
from artifacts.documents.formats.word.editing.following.former_contents import Past, squeezed, tables_in
from artifacts.documents.formats.word.editing.following.listing import Item, item_of, listed
from artifacts.documents.formats.word.editing.following.rearranging import (
    Bookmarks,
    edges_lifted,
    out_of_order,
    remove_entry,
)
from artifacts.documents.formats.word.editing.following.survey import Line, PlacedField, text_of
from artifacts.documents.formats.word.editing.following.versions import Versions
from artifacts.documents.package.elements import Element, local

UPDATE = "in Word, right-click the contents and choose Update Field"
_SHOWN = 20


def follow_contents(versions: Versions) -> set[Element]:
    """Returns the paragraphs of the entries that it made, whose pages are still to be found."""
    new: set[Element] = set()
    for index in range(len(tables_in(versions.after))):
        new.update(_Table(versions, tables_in(versions.after)[index]).follow())
        versions.look_again()
    return new


class _Table:
    def __init__(self, versions: Versions, contents: PlacedField) -> None:
        self.versions, self.after, self.contents = versions, versions.after, contents
        self.pasts = [Past(versions, survey, contents) for survey in versions.earlier]
        self.items = listed(self.after, contents, self.pasts[0].styles)
        self.entries = entries_of(self.after, contents)

    def follow(self) -> list[Element]:
        pairs, gone = self._paired()
        had = {line for _, line in pairs}
        added = [
            line for line in self.items if line not in had and any(line not in p.origins for p in self.pasts)
        ]
        renamed = [(entry, line) for entry, line in pairs if self._is_reworded(entry, line)]
        remade = self._misplaced(pairs) | {
            entry.line for entry, line in pairs if self._needs_remaking(entry, line)
        }
        if self._is_unfilled:
            is_new = all(each.key is not self.contents.key for each in self.pasts[0].survey.fields)
            is_changed = is_new or list(self.items.values()) != list(self.pasts[0].items.values())
            added = list(self.items) if is_changed else []
            gone = self.entries if added else []
        if not (added or gone or renamed or remade):
            return []
        if obstacle := self._obstacle(is_rearranged=bool(added or gone or remade)):
            at = self.versions.address(self.contents.line)
            self.versions.report.warn(
                "contents_stale", f"The contents are out of date, since {obstacle}: {UPDATE}.", at
            )
            return []
        again = [(entry, line) for entry, line in pairs if entry.line in remade]
        self._say(added, gone, renamed, again)
        # New entries are made first, while their models are whole.
        new = self._made([*((None, line) for line in added), *again])
        for entry, line in renamed:
            if entry.line not in remade:
                self.versions.write(entry.label, self._item(entry, line).label)
        if new or gone:
            staying = [(entry, line) for entry, line in pairs if entry.line not in remade]
            self._rearrange(staying, new, [*gone, *(entry for entry, _ in again)])
        return [paragraph for _, paragraph in new]

    @property
    def _is_unfilled(self) -> bool:
        """It says no more than that it has no entries, or that it must be updated."""
        past = self.pasts[0]
        is_bare = not any(each.bookmark or each.page for each in self.entries)
        return is_bare and len(self.entries) <= 1 and not past.sources

    def _obstacle(self, *, is_rearranged: bool) -> str:
        edges = (self.contents.separator, self.contents.end)
        holders = [
            None if each is None else next(each.iterancestors("{*}p"), each).getparent() for each in edges
        ]
        if self.contents.is_locked:
            return "their field is locked"
        if is_rearranged and (holders[0] is None or local(self.contents.start) == "fldSimple"):
            return "they were never filled in"
        if is_rearranged and any(each.line.paragraph.getparent() is not holders[0] for each in self.entries):
            return "their entries do not stand together"
        return ""

    def _paired(self) -> tuple[list[tuple[Entry, Line]], list[Entry]]:
        """The entries that list a line, and those whose line is gone or no longer to be listed."""
        pairs, gone = [], []
        for entry in self.entries:
            known = [
                (past, past.sources[entry.line.key]) for past in self.pasts if entry.line.key in past.sources
            ]
            lines = (self.versions.successor(old, past.survey) for past, old in known)
            line = next(filter(None, lines), None) if known else self.after.target(entry.bookmark)
            if line is not None and (line in self.items or not any(old in past.items for past, old in known)):
                pairs.append((entry, line))
            elif known or any(past.survey.target(entry.bookmark) for past in self.pasts):
                gone.append(entry)
        return pairs, gone

    def _former(self, entry: Entry) -> Iterator[tuple[Item, Entry]]:
        for past in self.pasts:
            if old := past.sources.get(entry.line.key):
                yield (
                    past.items.get(old) or item_of(past.survey, old, entry.level),
                    past.entries[entry.line.key],
                )

    def _item(self, entry: Entry | None, line: Line) -> Item:
        """Spelled as this entry was: some programs leave out the number, or the tab after it."""
        item = self.items.get(line) or item_of(self.after, line, entry.level if entry else 1)
        for old, was in self._former(entry) if entry else ():
            if old.number and squeezed(was.text) == squeezed(old.words):
                return item._replace(number="")
            if old.number and (gap := re.match(rf"\s*{re.escape(old.number)}(\s*)", was.text)):
                return item._replace(gap=gap[1])
            if not old.number and ("\t" in was.text) != ("\t" in old.words):
                spaces = ("\t", " ") if "\t" in old.words else (" ", "\t")
                return item._replace(words=item.words.replace(*spaces, 1))
        return item

    def _is_reworded(self, entry: Entry, line: Line) -> bool:
        """An entry that a TC field made has words of its own."""
        item, former = (
            self.items.get(line) or item_of(self.after, line, entry.level),
            list(self._former(entry)),
        )
        if line not in self.items and not any(
            squeezed(old.label) == squeezed(was.text) for old, was in former
        ):
            return False
        is_affected = any(old.label != item.label for old, _ in former) or not former
        return (
            is_affected and bool(entry.label) and entry.text.split() != self._item(entry, line).label.split()
        )

    def _needs_remaking(self, entry: Entry, line: Line) -> bool:
        if line not in self.items:
            return False
        item = self.items[line]
        had_mark = any(past.survey.target(entry.bookmark) for past in self.pasts)
        if had_mark and self.after.target(entry.bookmark) is not line:
            return True
        is_relevelled = (
            any(old.level != item.level for old, _ in self._former(entry)) and entry.level != item.level
        )
        needs_tab = "\t" in self._item(entry, line).label and "\t" not in entry.text
        return is_relevelled or (needs_tab and self._is_reworded(entry, line))

    def _misplaced(self, pairs: list[tuple[Entry, Line]]) -> set[Line]:
        """The fewest that must move, if the edit changed the order of what they list."""
        orders = [[now.index for now in past.successors.values() if now] for past in self.pasts]
        if all(order == sorted(order) for order in orders):
            return set()
        return {pairs[index][0].line for index in out_of_order([line.index for _, line in pairs])}

    def _say(
        self,
        added: list[Line],
        gone: list[Entry],
        renamed: list[tuple[Entry, Line]],
        again: list[tuple[Entry, Line]],
    ) -> None:
        reworded = {entry.line for entry, _ in renamed}
        said = {
            "added": [f'"{self.items[line].label}"' for line in added],
            "removed": [f'"{entry.text}"' for entry in gone],
            "changed": [f'"{entry.text}" → "{self._item(entry, line).label}"' for entry, line in renamed],
            "moved": [f'"{entry.text}"' for entry, _ in again if entry.line not in reworded],
        }
        words = "; ".join(f"{verb} {some(own, _SHOWN)}" for verb, own in said.items() if own)
        self.versions.report.done.append(f"The contents follow: {words}.".replace("\t", " "))

    def _made(self, coming: list[tuple[Entry | None, Line]]) -> list[tuple[Line, Element]]:
        """A paragraph for each line, which may have had an entry of its own."""
        bookmarks, maker, new = Bookmarks(self.versions), Maker(self.after, self.contents), []
        for own, line in sorted(coming, key=lambda pair: pair[1].index):
            item = self._item(own, line)
            model, source, level = self._model(item, line)
            if own is None and model and source and item.number and self.after.numbers.get(source):
                spelled = self._item(model, source)
                item = item._replace(number=item.number * bool(spelled.number), gap=spelled.gap)
            if own and line not in self.items:
                item = Item(item.level, "", own.text)
            page = text_of(own.page) if own else ""
            new.append(
                (line, maker.entry(item, bookmarks.of(line, own.bookmark if own else ""), model, level, page))
            )
        return new

    def _rearrange(
        self, staying: list[tuple[Entry, Line]], new: list[tuple[Line, Element]], gone: list[Entry]
    ) -> None:
        versions, places = self.versions, [line.index for _, line in staying]
        with edges_lifted(versions, self.contents) as (opening, closing):
            for line, paragraph in new:
                if (index := bisect_left(places, line.index)) < len(staying):
                    following = staying[index][0].line
                    [*following.joined, following.paragraph][0].addprevious(paragraph)
                elif closing.getparent() is opening.getparent():
                    closing.addprevious(paragraph)
                else:
                    next(opening.iterancestors()).append(paragraph)
                if versions.is_tracked:
                    marks.mark_inserted(versions.draft.reviser, [paragraph])
            for entry in gone:
                remove_entry(versions, entry.line)
        versions.changed(self.contents.start)

    @cached_property
    def _models(self) -> dict[tuple[int, bool], list[tuple[int, Entry, Line | None]]]:
        """By level, and by whether a tab follows a number; each after the place of what it lists."""
        found = defaultdict(list)
        for entry in [] if self._is_unfilled else self.entries:
            line = self.after.target(entry.bookmark)
            if level := entry.level or next((old.level for old, _ in self._former(entry)), 0):
                found[level, "\t" in entry.text].append((line.index if line else 0, entry, line))
        return {key: sorted(own, key=lambda each: each[0]) for key, own in found.items()}

    def _model(self, item: Item, line: Line) -> tuple[Entry | None, Line | None, int]:
        """The nearest entry of the nearest level, what it lists, and that level."""
        if not self._models:
            return None, None, 0
        key = min(self._models, key=lambda each: (abs(each[0] - item.level), each[1] != ("\t" in item.label)))
        own = self._models[key]
        _, entry, source = own[max(bisect_left(own, line.index, key=lambda each: each[0]) - 1, 0)]
        return entry, source, key[0]
