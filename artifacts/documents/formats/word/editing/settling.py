"""The `accept` and `reject` operations. They are about the revisions that the document had when it was read."""

from collections import defaultdict
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

from artifacts.documents.content.addresses import change_address
from artifacts.documents.content.change_list import MAX_QUOTED
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.word.accepting import decide_within
from artifacts.documents.formats.word.editing.draft import Draft, Step
from artifacts.documents.formats.word.editing.pending import Pending
from artifacts.documents.formats.word.review.change_words import summary
from artifacts.documents.formats.word.review.changes import Change
from artifacts.documents.formats.word.review.revision_kinds import (
    NEW,
    OLD,
    VERDICT,
    holder_name,
    marks_of,
    revisable,
    revisions_in,
)
from artifacts.documents.formats.word.unreferenced import drop_unreferenced, references
from artifacts.documents.package.elements import Element, local


class _Reach(IntEnum):
    """Of two operations that mean the same revision, the narrower wins."""

    ALL = 0
    AUTHOR = 1
    PLACE = 2
    CHANGE = 3


class _Order(NamedTuple):
    """`line` is the index of its line in the answer."""

    number: int
    accept: bool
    reach: _Reach
    scope: str
    line: int

    @property
    def verb(self) -> str:
        return "accept" if self.accept else "reject"

    def refused(self, reason: str) -> InputError:
        return InputError(f"Operation {self.number} ({self.verb}): {reason}")


def settle(draft: Draft, at: str | None, author: str | None, *, accept: bool) -> None:
    pending = draft.shared(Pending)
    theirs = None if author is None else pending.by(author)
    name = "" if theirs is None else f" by {pending.changes.of[next(iter(theirs))].author}"
    if at is None:
        reach, scope = (_Reach.ALL if theirs is None else _Reach.AUTHOR), name
        revisions = list(pending.live if theirs is None else theirs)
    else:
        found, there = pending.at(at)
        reach, scope = (_Reach.CHANGE, name) if change_address(at) else (_Reach.PLACE, f"{name} in {found}")
        revisions = [each for each in there if theirs is None or each in theirs]
        if not revisions:
            raise InputError(f"{found} has no tracked change{name}; {pending.overview}.")
    order = _Order(draft.claims.operation, accept, reach, scope, len(draft.report.done))
    draft.shared(_Settlement).add(order, pending.changes.companions.of(revisions))
    draft.report.done.append(f"There is no tracked change{' left' * bool(revisions)} to {order.verb}.")


class _Settlement:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._pending = draft, draft.shared(Pending)
        self._orders: dict[_Order, list[Element]] = {}
        self._verdicts: dict[Element, _Order] = {}
        self._lines: dict[int, list[str]] = {}
        draft.later(Step.TEXT, self._prepare)
        draft.later(Step.SETTLE, self._finish)

    def add(self, order: _Order, revisions: list[Element]) -> None:
        self._orders[order] = revisions
        for revision in revisions:
            earlier = self._verdicts.setdefault(revision, order)
            if earlier.reach < order.reach:
                self._verdicts[revision] = order
            elif earlier.reach == order.reach and earlier.accept != order.accept:
                raise InputError(self._overlap(order, revision))

    def _overlap(self, order: _Order, revision: Element) -> str:
        other, at = self._verdicts[revision], self._pending.changes.of[revision].at
        return (
            f"It {order.verb}s {at}, but operation {other.number} {other.verb}s it: "
            "leave one of them out, or name each change by its own address."
        )

    def _prepare(self) -> None:
        """Before any staged text is stored. Formatting is settled at once, so that `format` starts from the result."""
        self._refuse_overlaps()
        self._describe()
        looks = {}
        for revision, order in self._verdicts.items():
            if local(live := self._pending.live[revision]) in ("rPrChange", "pPrChange"):
                looks[live] = order.accept
            else:
                live.set(VERDICT, order.verb)
        for root in revisable(self._draft.package) if looks else ():
            decide_within(root, looks)

    def _refuse_overlaps(self) -> None:
        """Other operations mean the text as it reads with all changes accepted, which a rejection makes untrue."""
        draft, pending = self._draft, self._pending
        for order, revisions in self._orders.items():
            if order.reach is _Reach.PLACE and all(
                self._verdicts[each].accept != order.accept for each in revisions
            ):
                raise order.refused(self._overlap(order, revisions[0]))
        rejected = {
            pending.live[each]: (order, pending.changes.of[each].at)
            for each, order in self._verdicts.items()
            if not order.accept and local(each) in (*NEW, *OLD)
        }

        def refuse(revision: Element, clash: str) -> None:
            if revision in rejected:
                order, at = rejected[revision]
                raise order.refused(f"It rejects {at}, but another operation {clash}: edit twice.")

        for passage in draft.lookup.passages if rejected else ():
            nodes = [piece.node for piece, _ in passage.map.changed()]
            for holder in chain.from_iterable(node.iterancestors() for node in nodes):
                is_part = local(holder) in ("tr", "tc")
                for revision in marks_of(holder, *NEW) if is_part else [holder]:
                    refuse(revision, f"changes its words in {passage.at}")
            if nodes and passage.map.is_rewritten and passage.at in draft.view.located:
                for paragraph in draft.view.located[passage.at].elements:
                    for revision in revisions_in(paragraph):
                        refuse(revision, f"rewrites {passage.at}")
        for revision in rejected:
            if local(revision) in OLD and draft.claims.has(revision, Use.DELETE):
                refuse(revision, "deletes the place where it stands")
            elif local(revision) in NEW and holder_name(revision) in ("trPr", "tcPr"):
                part = next(revision.iterancestors("{*}tr", "{*}tc"))
                if any(draft.reviser.is_new(each) for each in revisions_in(part)):
                    refuse(revision, "adds to it")

    def _describe(self) -> None:
        changes = self._pending.changes
        settled: dict[_Order, dict[Change, list[Element]]] = {
            order: defaultdict(list) for order in self._orders
        }
        for change in changes.by_address.values():
            for revision in filter(self._verdicts.__contains__, change.revisions):
                settled[self._verdicts[revision]][change].append(revision)
        room = MAX_QUOTED
        for order, own in settled.items():
            if not own:
                continue
            count = f"{len(own):,} tracked change{'s' * (len(own) != 1)}"
            lines = [self._line(*each) for each in list(own.items())[: max(room, 1)]]
            room -= len(lines)
            more = [f"  and {len(own) - len(lines):,} more"] * (len(own) > len(lines))
            self._lines[order.line] = [f"{order.verb.capitalize()}ed {count}{order.scope}:", *lines, *more]

    def _line(self, change: Change, revisions: list[Element]) -> str:
        part = "part of " * (len(revisions) < len(change.revisions))
        facts = ", ".join(filter(None, (change.author, self._pending.place_of(revisions[0]))))
        return f"  {part}{change.at} ({facts}): {summary(change, revisions)}"

    def _finish(self) -> None:
        package, done = self._draft.package, self._draft.report.done
        before = references(package)
        for root in revisable(package):
            marked = [each for each in revisions_in(root) if VERDICT in each.attrib]
            verdicts = {each: each.get(VERDICT) == "accept" for each in marked}
            for each in root.iterfind(f".//*[@{VERDICT}]"):
                del each.attrib[VERDICT]
            decide_within(root, verdicts)
        drop_unreferenced(package, before)
        self._report_rest(before - references(package))
        done[:] = [line for index, own in enumerate(done) for line in self._lines.get(index, [own])]

    def _report_rest(self, gone: set[tuple[str, str]]) -> None:
        if comments := sum(kind == "comments" for kind, _ in gone):
            what = "A comment" if comments == 1 else f"{comments:,} comments"
            self._draft.report.lost(f"{what} went with the text that was commented on.")
        changes = self._pending.changes.by_address.values()
        if left := sum(not all(map(self._verdicts.__contains__, each.revisions)) for each in changes):
            self._draft.report.done.append(
                f"{left:,} earlier change{' was' if left == 1 else 's were'} not settled; "
                "`extract --changes` numbers those that are pending anew."
            )
