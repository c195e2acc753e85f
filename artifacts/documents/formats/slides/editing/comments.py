"""Adds, answers, resolves and deletes comments, in the kind that the deck has."""

from collections.abc import Container
from datetime import UTC, datetime

from artifacts.documents.content.requests import Remark
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.ooxml.markup import require_transitional
from artifacts.documents.formats.slides.editing import threads
from artifacts.documents.formats.slides.editing.deck import Deck, Stage, counted
from artifacts.documents.formats.slides.editing.slide_list import SlideList
from artifacts.documents.formats.slides.editing.targets import Kind, Target
from artifacts.documents.formats.slides.editing.threads import MODERN, Entry
from artifacts.documents.formats.slides.layouts import Slide, answered
from artifacts.documents.package.elements import Element, children, local, remove
from artifacts.documents.package.parts import Package

# Keeps a comment's pin on the slide, and off the one before it.
_PIN = 228_600


class Comments:
    """A deck without comments gets the old kind, which every program shows, unless one has to be resolved."""

    def __init__(self, deck: Deck) -> None:
        self._deck, self._package = deck, deck.package
        kinds = {
            self._package.content_type(each)
            for slide in deck.slides
            for each in self._package.related(slide.part, "comments")
        }
        self._is_modern = threads.MODERN_TYPE in kinds or (
            not kinds and bool(self._package.related(self._package.main, "authors"))
        )
        self._resolved: set[Element] = set()
        self._slides = dict.fromkeys(deck.slides)
        self._has_deleted = False
        deck.later(Stage.COMMENTS, self._finish)

    def add(self, target: Target, remark: Remark, author: str) -> None:
        require_transitional(self._package)
        if remark.comment is None:
            raise InputError(
                f"{target.at} is no comment: `resolve` takes one, such as {target.slide_at}.comment1."
            )
        shape = None if target.kind is Kind.SLIDE or target.holder is Kind.NOTES else target.element
        self._deck.claim(target.slide, [shape], Use.CHANGE, target.at)
        box = next((box for each, box in target.slide.placed() if each is shape), None)
        page, count = self._deck.size, sum(len(root) for root in self._lists(target.slide))
        x, y = (min(box.right, page.right) - _PIN, max(box.top, 0)) if box else (0, 0)
        # A comment is pinned to a shape at best, so it quotes the words that it is about.
        text = f"“{remark.words}”: {remark.comment}" if remark.words else remark.comment
        entry = Entry(author, _now(), text, (max(x, 0), y + count % 4 * _PIN), bool(remark.resolve))
        self._add(target.slide, entry, shape)
        self._deck.say(f"Commented on {target.at}", text)

    def _add(self, slide: Slide, entry: Entry, shape: Element | None = None) -> None:
        if self._is_modern:
            threads.add_modern(self._package, slide, self._id(slide), entry, shape)
            return
        new = threads.add_legacy(self._package, slide, entry)
        if entry.is_resolved:
            self._resolved.add(new)

    def _id(self, slide: Slide) -> str:
        return self._deck.one(SlideList).entries[slide].get("id", "")

    def answer(self, target: Target, remark: Remark, author: str) -> None:
        require_transitional(self._package)
        thread = target.shape if (parent := answered(target.shape)) is None else parent
        self._deck.claim(target.slide, [thread], Use.CHANGE, target.at)
        is_modern = MODERN in str(thread.tag)
        if remark.comment:
            entry = Entry(author, _now(), remark.comment)
            if is_modern:
                threads.answer_modern(self._package, thread, entry)
            else:
                threads.add_legacy(self._package, target.slide, entry, thread)
            self._deck.say(f"Replied to {target.at}", remark.comment)
        if remark.resolve is not None:
            if is_modern:
                thread.set("status", "resolved" if remark.resolve else "active")
            else:
                (self._resolved.add if remark.resolve else self._resolved.discard)(thread)
            self._deck.say(f"{'Resolved' if remark.resolve else 'Reopened'} the thread of {target.at}")

    def delete(self, target: Target) -> None:
        comment = target.shape
        replies = [
            each for each in comment.itersiblings() if local(each) == "cm" and answered(each) is comment
        ]
        self._deck.claim(target.slide, [comment], Use.DELETE, target.at)
        self._deck.gone.update([comment, *replies])
        self._has_deleted = True
        count = len(replies) + len(comment.findall("{*}replyLst/*"))
        answers = f", with {count} {'reply' if count == 1 else 'replies'}" * bool(count)
        words = (each.map.text for each in self._deck.passages_at(target.slide, target.at))
        self._deck.say(f"Deleted {target.at}{answers}", *words)

    def forget_slide(self) -> None:
        self._has_deleted = True

    def forget_shapes(self, slide: Slide, ids: Container[str], *, are_kept: bool) -> None:
        """Comments on shapes that have left the slide are deleted with them, or else stay on the slide."""
        for comment in (each for root in self._lists(slide) for each in children(root, "cm")):
            anchors = [each for each in comment if local(each).endswith("MkLst")]
            if any(mark.get("id") in ids for anchor in anchors for mark in anchor if local(mark) != "sldMk"):
                if are_kept:
                    comment[: len(anchors)] = [threads.anchor(slide, self._id(slide), None)]
                    continue
                self._deck.gone.add(comment)
                self._has_deleted = True
                self._deck.say(
                    "Deleted the comment on a deleted shape",
                    *(each.text or "" for each in comment.iter("{*}t")),
                )

    def copy(self, origin: Package, part: str, slide: Slide) -> None:
        self._slides[slide] = None
        for root in map(origin.tree, origin.related(part, "comments")):
            for entry in threads.read_threads(origin, root).values():
                self._add(slide, entry)

    def _lists(self, slide: Slide) -> list[Element]:
        return [self._package.tree(part) for part in self._package.related(slide.part, "comments")]

    def _finish(self) -> None:
        package, gone = self._package, self._deck.gone
        slides = [slide for slide in self._slides if slide not in self._deck.deleted]
        for slide in slides if self._has_deleted else ():
            for root in self._lists(slide):
                for each in [each for each in root.iter("{*}cm", "{*}reply") if each in gone]:
                    remove(each)
        if self._resolved - gone:
            self._modernise(slides)
        for slide in slides:
            for key, link in list(package.relationships(slide.part).items()):
                if (
                    link.kind == "comments"
                    and link.target in package
                    and not len(root := package.tree(link.target))
                ):
                    for pointer in list(slide.root.iter("{*}commentRel")) if MODERN in str(root.tag) else ():
                        remove(pointer.getparent())
                    package.unrelate(slide.part, key)
        if self._has_deleted or self._resolved:
            self._forget_authors(slides)

    def _modernise(self, slides: list[Slide]) -> None:
        """All of them, as PowerPoint does: it does not keep both kinds in one file."""
        count = 0
        for slide in slides:
            for root in [each for each in self._lists(slide) if MODERN not in str(each.tag)]:
                for comment, entry in threads.read_threads(self._package, root).items():
                    entry.is_resolved = comment in self._resolved
                    threads.add_modern(self._package, slide, self._id(slide), entry)
                    count += 1
                del root[:]
        message = (
            f"Only modern comments can be resolved, so the deck's {counted(count, 'thread')} became such;"
        )
        self._deck.report.warn("modern_comments", f"{message} PowerPoint 2019 and older do not show them.")

    def _forget_authors(self, slides: list[Slide]) -> None:
        package = self._package
        roots = (root for slide in slides for root in self._lists(slide))
        values = [
            (name, value) for root in roots for each in root.iter("{*}*") for name, value in each.items()
        ]
        # A modern comment may also mention a person, or be assigned to some.
        named = {
            word for name, value in values if name == "authorId" or "{" in value for word in value.split()
        }
        for key, link in list(package.relationships(package.main).items()):
            if link.kind in ("commentAuthors", "authors") and link.target in package:
                authors = package.tree(link.target)
                authors[:] = [each for each in authors if each.get("id") in named]
                if not len(authors):
                    package.unrelate(package.main, key)


def _now() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S}.000"
