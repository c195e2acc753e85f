"""A document's revisions as a reader counts them: what one author did at one place is one change, with an address."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from lxml import etree

from artifacts.documents.formats.ooxml.alternates import is_fallback
from artifacts.documents.formats.word.review.revision_kinds import (
    CONTROL_STARTS,
    FORMER_LOOKS,
    MOVE_STARTS,
    NOTES,
    RUN_MARKS,
    Companions,
    holder_name,
    is_visible,
    marks_of,
    revisions_in,
)
from artifacts.documents.formats.word.review.table_changes import members, slots_of
from artifacts.documents.package.elements import Element, attribute, find, local

UNKNOWN_AUTHOR = "Unknown"
_TABLE_LOOKS = ("tblPrChange", "tblPrExChange", "trPrChange", "tcPrChange", "cellMerge")
_FLOWS = tuple("{*}" + name for name in ("tc", "txbxContent", *NOTES, "body", "hdr", "ftr"))


@dataclass(eq=False)
class Change:
    """`part` is what is new or gone as a whole, if it is no mere text: a row, a column, a cell or a table."""

    author: str
    part: str = ""
    at: str = ""
    revisions: list[Element] = field(default_factory=list)

    @cached_property
    def date(self) -> str:
        """The day of the latest of its revisions, if they tell."""
        return max(attribute(each, "date")[:10] for each in self.revisions)


def author_of(revision: Element) -> str:
    return attribute(revision, "author").strip() or UNKNOWN_AUTHOR


class Changes:
    """They are numbered through `roots` in turn. `of` has the change of each revision."""

    def __init__(self, roots: Iterable[Element]) -> None:
        pending = {root: revisions for root in roots if (revisions := revisions_in(root))}
        self.by_address: dict[str, Change] = {}
        self.of: dict[Element, Change] = {}
        self.companions = Companions(pending)
        # The changes that reach up to here in each cell, note or body, and so may go on.
        self._open: dict[Element | None, dict[Hashable, Change]] = {}
        # Those of tables, which are known before their place is reached.
        self._planned: dict[Element, Change] = {}
        for root, revisions in pending.items():
            self._walk(root, set(revisions))
            for revision in revisions:
                if revision not in self.of:
                    self._take(revision, None)

    def _walk(self, root: Element, revisions: set[Element]) -> None:
        names = ("r", "p", "tbl", "tr", "tc", *RUN_MARKS, *CONTROL_STARTS)
        holders = {holder for revision in revisions for holder in revision.iterancestors()}
        walk = etree.iterwalk(root, ("start", "end"), tag=["{*}" + name for name in names])
        for event, element in walk:
            name = local(element)
            # Most of a document is as it was.
            if name in ("p", "tbl") and element not in holders:
                if event == "start":
                    walk.skip_subtree()
                    self._open.pop(next(element.iterancestors(*_FLOWS), None), None)
            elif (event == "end") != (name == "p") or is_fallback(element):
                continue
            elif name == "tbl":
                self._open.pop(next(element.iterancestors(*_FLOWS), None), None)
                self._plan(element)
            elif name in ("tr", "tc"):
                for revision in filter(self._planned.__contains__, table_revisions(element)):
                    self._take(revision, self._planned[revision])
            elif name == "p":
                own = [] if (looks := find(element, "pPr")) is None else revisions_in(looks)
                self._step(element, sorted(own, key=lambda each: local(each) in FORMER_LOOKS), ends=True)
            elif name == "r":
                around = [each for each in element.iterancestors() if each in revisions][::-1]
                # In an equation the mark lies inside the run.
                own = (
                    element.findall("{*}ins")
                    + element.findall("{*}del")
                    + element.findall("{*}rPr/{*}rPrChange")
                )
                self._step(element, [*around, *own], ends=is_visible(element))
            elif element in revisions and holder_name(element) not in ("rPr", "trPr", "numPr"):
                self._step(element, [element], ends=False)

    def _step(self, element: Element, revisions: list[Element], *, ends: bool) -> None:
        """Something with these revisions comes next. If it `ends` others, no other change goes on past it."""
        flow = next(element.iterancestors(*_FLOWS), None)
        before = self._open.get(flow, {})
        now: dict[Hashable, Change] = {}
        for revision in revisions:
            name, author = local(revision), author_of(revision)
            kind = "move" if name.startswith("move") else name if name in FORMER_LOOKS else "text"
            # What was inserted or deleted takes its formatting along, and a row its text.
            whole = self._of_holder(element, author) or now.get(("text", author))
            earlier = before.get((kind, author)) if kind in ("text", "rPrChange") else None
            now[kind, author] = self._take(revision, None if kind == "move" else whole or earlier)
        self._open[flow] = now if ends else before | now

    def _of_holder(self, element: Element, author: str) -> Change | None:
        for holder in element.iterancestors("{*}tc", "{*}tr"):
            for mark in marks_of(holder, "ins", "del", "cellIns", "cellDel"):
                if author_of(mark) == author and mark in self.of:
                    return self.of[mark]
        return None

    def _take(self, revision: Element, change: Change | None) -> Change:
        if revision in self.of:
            return self.of[revision]
        change = change or Change(author_of(revision))
        if not change.at:
            change.at = f"change{len(self.by_address) + 1}"
            self.by_address[change.at] = change
        for each in self.companions.of([revision]):
            if each not in self.of:
                self.of[each] = change
                change.revisions.append(each)
        return change

    def _plan(self, table: Element) -> None:
        """Each row is a change, unless all of them are. So is each column, and all the table's formatting."""
        rows = members(table, "tr")
        marks = [{(local(each), author_of(each)) for each in marks_of(row, "ins", "del")} for row in rows]
        of_all = set.intersection(*marks) if marks else set()
        planned: dict[Hashable, Change] = {}
        looks: list[Element] = []

        def plan(revision: Element, part: str, *key: Hashable) -> None:
            author = author_of(revision)
            self._planned[revision] = planned.setdefault((part, author, *key), Change(author, part))

        for row in rows:
            for mark in marks_of(row, "ins", "del"):
                is_whole = (local(mark), author_of(mark)) in of_all
                plan(mark, *(("table",) if is_whole else ("row", row)))
            looks += (each for each in table_revisions(row) if local(each) in _TABLE_LOOKS)
            for slot in slots_of(row):
                for revision in [] if slot.cell is None else table_revisions(slot.cell):
                    if local(revision) in _TABLE_LOOKS:
                        looks.append(revision)
                    else:
                        plan(revision, "column", local(revision), slot.columns.start)
        self._plan_looks(table, looks, list(planned.values()))

    def _plan_looks(self, table: Element, looks: list[Element], parts: list[Change]) -> None:
        """Widths and spans that changed with a column go with it. The grid names no author."""
        owners = {change.author: change for change in reversed(parts) if change.part != "row"}
        for revision in dict.fromkeys(looks):
            author = author_of(revision)
            own = self._of_row(revision, author)
            self._planned[revision] = own or owners.setdefault(author, Change(author))
        if (grid := find(table, "tblGrid", "tblGridChange")) is not None:
            self._planned[grid] = next(iter([*owners.values(), *parts]), None) or Change(author_of(grid))

    def _of_row(self, revision: Element, author: str) -> Change | None:
        row = None if local(revision) == "tblPrChange" else next(revision.iterancestors("{*}tr"), None)
        marks = [] if row is None else marks_of(row, "ins", "del")
        return next((self._planned[mark] for mark in marks if author_of(mark) == author), None)


def table_revisions(element: Element) -> list[Element]:
    """Those of a cell or a row itself. The table's own count as its first row's."""
    holders = [find(element, name) for name in ("tcPr", "trPr", "tblPrEx")]
    table = next(element.iterancestors("{*}tbl"), None)
    if local(element) == "tr" and table is not None and next(table.iter("{*}tr")) is element:
        holders += (find(table, name) for name in ("tblPr", "tblGrid"))
    found = (each for holder in holders if holder is not None for each in revisions_in(holder))
    return [each for each in found if local(each) not in MOVE_STARTS]
