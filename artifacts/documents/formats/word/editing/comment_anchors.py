"""The marks in the text by which Word knows what a comment is about: a range, and a reference after it."""

from functools import cached_property

from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.alternates import is_fallback
from artifacts.documents.formats.word.editing.comment_parts import CommentParts
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.properties import made
from artifacts.documents.formats.word.editing.targets import Kind, Target
from artifacts.documents.formats.word.review.revision_kinds import named
from artifacts.documents.formats.word.review.threads import ANCHORS
from artifacts.documents.formats.word.stories import stories
from artifacts.documents.package.elements import Element, attribute, children, local

# Word writes the content of these anew, or allows no comment in them.
_CLOSED = ("r", "sdt", "fldSimple", "del", "moveFrom", "oMath", "oMathPara")


def edges_of(draft: Draft, target: Target) -> list[Element]:
    """The first and the last paragraph of a target, or the run of a drawing. A column's are its first cell's."""
    holders = target.elements
    if target.kind is Kind.COLUMN:
        holders = draft.view.located[draft.lookup.passages_at(target.place)[0].at].elements
    elif target.kind in (Kind.PICTURE, Kind.CHART, Kind.DRAWING, Kind.LABEL, Kind.TEXT_BOX):
        return list(target.element.iterancestors("{*}r"))[-1:]
    depth = _depth(holders[0])
    found = [each for holder in holders for each in named(holder, "p") if _depth(each) == depth]
    if not (shown := list(filter(draft.targets.address_of, found)) or found):
        raise InputError(f"{target.at} has no paragraph to comment on.")
    return [shown[0], shown[-1]]


def _depth(element: Element) -> int:
    return len(list(element.iterancestors("{*}txbxContent")))


class Anchors:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._parts = draft, draft.shared(CommentParts)

    def put(self, key: str, elements: list[Element]) -> None:
        """From the first of these paragraphs, runs or revisions to the last."""
        first, last = _outside(elements[0]), _outside(elements[-1])
        start, end = (made(self._draft.body, name, id=key) for name in ANCHORS[:2])
        if local(first) == "p":
            first.insert(len(children(first, "pPr")), start)
        else:
            first.addprevious(start)
        # The reference must outlive whatever insertion is rejected around it.
        if local(last) == "p":
            last.append(end)
        else:
            self._draft.reviser.put_after(last, end)
        end.addnext(self._parts.mark("commentReference", id=key))

    def put_beside(self, key: str, first: str) -> None:
        """A reply has the range of its thread, and its reference comes after theirs."""
        thread = self._parts.threads.with_replies([first])
        start, end, reference = (
            next(
                (self._existing[name, each] for each in reversed(thread) if (name, each) in self._existing),
                None,
            )
            for name in ANCHORS
        )
        if reference is None:
            return
        run = self._parts.mark("commentReference", id=key)
        next(reference.iterancestors("{*}r"), reference).addnext(run)
        self._existing["commentReference", key] = run[-1]
        if start is not None and end is not None:
            for name, put in (("commentRangeStart", start.addnext), ("commentRangeEnd", run.addprevious)):
                self._existing[name, key] = made(start, name, id=key)
                put(self._existing[name, key])

    @cached_property
    def _existing(self) -> dict[tuple[str, str], Element]:
        anchors = (each for root in stories(self._draft.package) for each in named(root, *ANCHORS))
        return {(local(each), attribute(each, "id")): each for each in anchors if not is_fallback(each)}


def _outside(element: Element) -> Element:
    """The element, or the outermost one around it within the paragraph that a comment cannot go into."""
    holders = list(element.iterancestors())
    paragraphs = [index for index, holder in enumerate(holders) if local(holder) == "p"]
    closed = [each for each in holders[: paragraphs[-1] if paragraphs else 0] if local(each) in _CLOSED]
    return closed[-1] if closed else element
