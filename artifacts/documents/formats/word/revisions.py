"""Stores the edits of a Word paragraph as tracked changes, so that each word stands under its own author's name.

Inside someone else's insertion it does as Word does: our deletion lies within theirs, which is split around ours.
"""

from collections.abc import Iterator
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count, takewhile

from artifacts.documents.content.requests import AUTHOR
from artifacts.documents.content.text_map import Edit, Piece, TextMap
from artifacts.documents.content.word_changes import by_piece
from artifacts.documents.formats.word.runs import CHARACTERS
from artifacts.documents.formats.word.stories import stories
from artifacts.documents.package.elements import (
    XML_SPACE,
    Element,
    attribute,
    children,
    find,
    local,
    namespace,
    remove,
)
from artifacts.documents.package.parts import Package

_INSERTIONS = ("{*}ins", "{*}moveTo")
_REVISIONS = (
    *_INSERTIONS,
    "{*}del",
    "{*}moveFrom",
    "{*}cellIns",
    "{*}cellDel",
    "{*}cellMerge",
    *(f"{{*}}{name}PrChange" for name in ("r", "p", "tr", "tc", "tbl")),
)
_MARKABLE = frozenset({"t", "sym", "symEx", "p", *CHARACTERS})
# What may stand between the runs of one word.
_SILENT = ("proofErr", "bookmarkStart", "bookmarkEnd")


def insertion_around(node: Element) -> Element | None:
    """The tracked insertion or move that a piece of text belongs to. An empty paragraph's is that of its mark."""
    inside = find(node, "pPr", "rPr") if local(node) == "p" else node if local(node) == "oMath" else None
    found = [] if inside is None else list(inside.iter(*_INSERTIONS))
    found += node.iterancestors(*_INSERTIONS)
    found += (mark for row in node.iterancestors("{*}tr") for mark in children(find(row, "trPr"), "ins"))
    found += (
        mark for cell in node.iterancestors("{*}tc") for mark in children(find(cell, "tcPr"), "cellIns")
    )
    return found[0] if found else None


def can_be_marked(piece: Piece) -> bool:
    """Word has no mark for a change to a form field's state, WordArt or a description, and we none for an equation."""
    return local(piece.node) in _MARKABLE and "drawingml" not in namespace(piece.node)


class Reviser:
    """Keep one for a package: it hands out the ids."""

    def __init__(self, package: Package, author: str = AUTHOR) -> None:
        self.author = author
        self.date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        # Revisions, bookmarks and comments share one series of ids.
        taken = {
            str(key)
            for root in stories(package)
            for key in root.xpath("//@w:id", namespaces={"w": namespace(root)[1:-1]})
        }
        self._ids = (free for free in map(str, count(1)) if free not in taken)
        self._new: set[str] = set()

    @property
    def has_marked(self) -> bool:
        return bool(self._new)

    def next_id(self) -> str:
        return next(self._ids)

    def new_mark(self, like: Element, name: str) -> Element:
        """An empty revision of this name, in the namespace of `like`."""
        prefix = namespace(like)
        facts = {"id": self.next_id(), "author": self.author, "date": self.date}
        self._new.add(facts["id"])
        return like.makeelement(prefix + name, {prefix + key: value for key, value in facts.items()})

    def is_new(self, revision: Element) -> bool:
        """Whether this reviser made it, and it was not in the document."""
        return attribute(revision, "id") in self._new

    def write_unmarked(self, text: TextMap) -> list[str]:
        """With no revision of ours, and yet with none of our words inside another's insertion."""
        holders = {next(piece.node.iterancestors("{*}p"), piece.node) for piece, _ in text.changed()}
        losses = self.write(text)
        for mark in [
            each for holder in holders for each in holder.iter("{*}ins", "{*}del") if self.is_new(each)
        ]:
            for run in list(mark) if local(mark) == "ins" else ():
                mark.addprevious(run)
            _discard(mark)
        return losses

    def write(self, text: TextMap) -> list[str]:
        """What cannot be marked is changed in place. Returns what could not be kept."""
        losses = []
        # From the end, so that splitting a run or an insertion moves nothing twice.
        for piece, edits in reversed(by_piece(text)):
            if can_be_marked(piece):
                self._revise(piece, edits)
            elif piece.write:
                losses.append(piece.write(piece.node, piece.lead + _applied(piece, edits)))
        return list(filter(None, losses))

    def copy(self, element: Element) -> Element:
        """A deep copy in which the revisions have ids of their own."""
        copy = deepcopy(element)
        for revision in copy.iter(*_REVISIONS):
            self.give_id(revision)
        return copy

    def give_id(self, revision: Element) -> None:
        key = self.next_id()
        if self.is_new(revision):
            self._new.add(key)
        revision.set(namespace(revision) + "id", key)

    def split(self, run: Element, index: int) -> Element:
        """Cuts a run that holds one text, and returns the second part."""
        text = "".join(each.text or "" for each in run.iter("{*}t"))
        run.addnext(rest := _with_text(self.copy(run), text[index:]))
        _with_text(run, text[:index])
        return rest

    def put_after(self, run: Element, new: Element) -> Element:
        """Places a new run or mark after `run`, and outside any insertion that holds that."""
        run.addnext(new)
        self._leave_insertions(new)
        return new

    def _revise(self, piece: Piece, edits: list[Edit]) -> None:
        if local(piece.node) == "p":
            assert piece.write
            piece.write(piece.node, _applied(piece, edits))
            self._mark("ins", piece.node[-1])
            return
        run = self.alone(piece.node)
        stored, shift = piece.node.text or "", len(piece.lead)
        if local(piece.node) != "t" or len(stored) != shift + len(piece.text):
            self._revise_whole(run, piece, edits)
            return
        for start, end, new in reversed(edits):
            if rest := stored[shift + end :]:
                run.addnext(_with_text(self.copy(run), rest))
            inserted = self._insert(run, piece, new)
            if start < end:
                run.addnext(deleted := _with_text(self.copy(run), stored[shift + start : shift + end]))
                self._delete(deleted)
            self._place(inserted)
            stored = stored[: shift + start]
            _with_text(run, stored)
        if not stored:
            _discard(run)

    def _revise_whole(self, run: Element, piece: Piece, edits: list[Edit]) -> None:
        """A symbol, a tab or the like cannot be cut, but words may be added on either side of it."""
        if any(edit.start < edit.end or 0 < edit.start < len(piece.text) for edit in edits):
            inserted = self._insert(run, piece, piece.lead + _applied(piece, edits))
            self._delete(run)
            self._place(inserted)
            return
        for edit in reversed(edits):
            if (inserted := self._insert(run, piece, edit.new)) is not None and not edit.start:
                run.addprevious(inserted)
            self._place(inserted)

    def alone(self, node: Element) -> Element:
        """The node's run, once all else that it held has a run of its own."""
        run = next(node.iterancestors("{*}r"))
        own = next(each for each in (node, *node.iterancestors()) if each.getparent() is run)
        earlier = [each for each in own.itersiblings(preceding=True) if local(each) != "rPr"][::-1]
        for others, put in ((earlier, run.addprevious), (list(own.itersiblings()), run.addnext)):
            if others:
                put(other := run.makeelement(run.tag, dict(run.items())))
                other.extend([*map(self.copy, children(run, "rPr")), *others])
        self._bring_insertions_to(run)
        return run

    def _bring_insertions_to(self, run: Element) -> None:
        """An insertion around a link or a content control cannot be split, so the runs inside take it over."""
        holders = list(takewhile(lambda each: local(each) not in ("p", "r"), run.iterancestors()))
        if any(not _is_insertion(holder) for holder in holders[: _last_insertion(holders)]):
            insertion = holders[_last_insertion(holders)]
            for each in list(_runs_in(insertion)):
                _wrap(each, self._shell(insertion))
            for member in list(insertion):
                insertion.addprevious(member)
            remove(insertion)
            self._bring_insertions_to(run)

    def _insert(self, run: Element, piece: Piece, words: str) -> Element | None:
        """Straight after `run`, and like it. The piece writes even no words: it may have a binding to release."""
        assert piece.write
        run.addnext(new := deepcopy(run))
        piece.write(list(new.iter())[list(run.iter()).index(piece.node)], words)
        for revision in list(new.iter(*_REVISIONS)):
            remove(revision)
        if words:
            return self._mark("ins", new)
        remove(new)
        return None

    def _delete(self, run: Element) -> None:
        if self.is_own(run.getparent(), "ins"):
            _discard(run)
            return
        for text in run.iter("{*}t"):
            text.tag = namespace(text) + "delText"
        self._mark("del", run)

    def _place(self, inserted: Element | None) -> None:
        """Out of any other insertion, and after all of the words that it replaces."""
        if inserted is None:
            return
        self._leave_insertions(inserted)
        following = next((each for each in inserted.itersiblings() if local(each) not in _SILENT), None)
        first = following
        while first is not None and _is_insertion(first) and len(first):
            first = first[0]
        if first is not None and local(first) == "del" and self.is_new(first):
            first.addnext(inserted)
            self._place(inserted)

    def _leave_insertions(self, new: Element) -> None:
        while (holder := new.getparent()) is not None and _is_insertion(holder):
            if later := list(new.itersiblings()):
                holder.addnext(rest := self._shell(holder))
                rest.extend(later)
            holder.addnext(new)
            if not len(holder):
                remove(holder)

    def is_own(self, revision: Element | None, name: str) -> bool:
        return (
            revision is not None and local(revision) == name and attribute(revision, "author") == self.author
        )

    def _mark(self, name: str, run: Element) -> Element:
        return _wrap(run, self.new_mark(run, name))

    def _shell(self, revision: Element) -> Element:
        """The same revision once more, as yet empty."""
        self.give_id(shell := revision.makeelement(revision.tag, dict(revision.items())))
        return shell


def _is_insertion(element: Element) -> bool:
    return local(element) in ("ins", "moveTo")


def _last_insertion(holders: list[Element]) -> int:
    return max((index for index, holder in enumerate(holders) if _is_insertion(holder)), default=0)


def _runs_in(holder: Element) -> Iterator[Element]:
    """With the revisions that lie directly around them."""
    for member in holder:
        if local(member) in ("r", "oMath", "oMathPara", "ins", "moveTo", "del", "moveFrom"):
            if _is_insertion(member) and any(local(each) not in ("r", "del") for each in member):
                yield from _runs_in(member)
            else:
                yield member
        elif not local(member).endswith("Pr"):
            yield from _runs_in(member)


def _applied(piece: Piece, edits: list[Edit]) -> str:
    text = piece.text
    for start, end, new in reversed(edits):
        text = text[:start] + new + text[end:]
    return text


def _with_text(run: Element, text: str) -> Element:
    (node,) = run.iter("{*}t")
    node.text = text
    node.set(XML_SPACE, "preserve")
    return run


def _wrap(element: Element, wrapper: Element) -> Element:
    element.addprevious(wrapper)
    wrapper.append(element)
    return wrapper


def _discard(element: Element) -> None:
    """With the insertion that held nothing else."""
    holder = element.getparent()
    remove(element)
    if holder is not None and _is_insertion(holder) and not len(holder):
        _discard(holder)
