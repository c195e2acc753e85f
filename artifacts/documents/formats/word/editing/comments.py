"""The `comment` operation, and `delete` of a comment."""

from collections.abc import Callable

from artifacts.documents.content.addresses import change_address
from artifacts.documents.content.change_list import shortened
from artifacts.documents.content.requests import Remark
from artifacts.documents.content.selection import some
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.alternates import is_fallback
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.word.editing.comment_anchors import Anchors, edges_of
from artifacts.documents.formats.word.editing.comment_parts import CommentParts
from artifacts.documents.formats.word.editing.draft import Draft, Step
from artifacts.documents.formats.word.editing.targets import Target
from artifacts.documents.formats.word.editing.words import Stretch, find_words, runs_of
from artifacts.documents.formats.word.review.revision_kinds import RUN_MARKS, holder_name
from artifacts.documents.formats.word.review.threads import forget
from artifacts.documents.formats.word.unreferenced import drop_unreferenced, references
from artifacts.documents.package.elements import Element, attribute, local


def comment(draft: Draft, at: str | None, remark: Remark) -> None:
    if at is not None and remark.reply_to is None and (change := change_address(at)):
        _on_change(draft, change, remark)
        return
    target = draft.locate(remark.reply_to or at or "")
    earlier = next((each for each in _with_holders(target.element) if local(each) == "comment"), None)
    if earlier is not None:
        _in_thread(draft, earlier, remark)
    elif remark.reply_to is not None or remark.comment is None:
        raise _no_comment(draft, target.at)
    elif remark.words is None:
        edges = edges_of(draft, target)
        _begin(draft, target.at, edges, remark, lambda: edges)
    else:
        stretch = _one_place(draft, target, remark.words)
        paragraphs = draft.view.located[stretch.at].elements
        place = f'"{shortened(remark.words)}" in {stretch.at}'
        _begin(draft, place, paragraphs, remark, lambda: runs_of(draft, stretch) or paragraphs)


def delete(draft: Draft, target: Target) -> None:
    """With its replies. Word does not track this."""
    draft.claims.take([target.element], Use.DELETE, target.at)
    threads, key = draft.shared(CommentParts).threads, attribute(target.element, "id")
    draft.shared(_Deleted).keys.append(key)
    replies = len(threads.with_replies([key])) - 1
    words = shortened(" ".join(passage.map.text for passage in draft.targets.passages_in(target)))
    more = f", with {replies:,} {'reply' if replies == 1 else 'replies'}" * bool(replies)
    draft.report.done.append(f'Deleted {target.at}{more}: "{words}"')


class _Deleted:
    def __init__(self, draft: Draft) -> None:
        self.keys: list[str] = []
        self._package = draft.package
        draft.later(Step.DELETE, self._finish)

    def _finish(self) -> None:
        before = references(self._package)
        forget(self._package, self.keys)
        drop_unreferenced(self._package, before)


def _with_holders(element: Element) -> list[Element]:
    return [element, *element.iterancestors()]


def _no_comment(draft: Draft, at: str) -> InputError:
    known = [each for each in draft.view.located if each.removeprefix("comment").isdecimal()]
    return InputError(
        f"{at} is no comment, so it cannot be answered or resolved; "
        f"the document has {some(known, 12) or 'no comments'}."
    )


def _one_place(draft: Draft, target: Target, words: str) -> Stretch:
    if len(found := find_words(draft, target, words)) > 1:
        places = some(list(dict.fromkeys(each.at for each in found)))
        raise InputError(
            f'"{shortened(words)}" stands {len(found):,} times in {places}: give more words as `text`.',
            "ambiguous",
        )
    return found[0]


def _on_change(draft: Draft, at: str, remark: Remark) -> None:
    from artifacts.documents.formats.word.editing.pending import Pending

    if remark.comment is None:
        raise _no_comment(draft, at)
    pending = draft.shared(Pending)
    revisions = [pending.live[each] for each in pending.change(at).revisions]
    # Each half of a move lies elsewhere, and so does the text of a note.
    root, is_move = revisions[0].getroottree().getroot(), local(revisions[0]).startswith("move")
    shown = [each for each in revisions if each.getroottree().getroot() is root and not is_fallback(each)]
    holders = [
        next(each.iterancestors("{*}p", "{*}tc", "{*}tr"), None) for each in shown[: 1 if is_move else None]
    ]
    paragraphs = [each for holder in holders if holder is not None for each in holder.iter("{*}p")]
    if not paragraphs:
        raise InputError(f"{at} stands in no paragraph: comment on one that it concerns.")
    words = [each for each in shown if local(each) in RUN_MARKS and holder_name(each) in ("p", "hyperlink")]

    def anchors() -> list[Element]:
        present = [each for each in words if each.getparent() is not None]
        return present if present and not is_move else paragraphs

    _begin(draft, at, [paragraphs[0], paragraphs[-1]], remark, anchors)


def _begin(
    draft: Draft, place: str, held: list[Element], remark: Remark, anchors: Callable[[], list[Element]]
) -> None:
    """`held` is what must stay for the comment to have a place, and `anchors` gives that place in the end."""
    holders = set(map(local, _with_holders(held[0])))
    if holders & {"hdr", "ftr"}:
        raise InputError(
            f"Word allows no comment in a header or footer, as {place} is: comment on a paragraph such as p1."
        )
    assert remark.comment
    draft.claims.take(held, Use.CHANGE, place)
    parts = draft.shared(CommentParts)
    key = parts.add(remark.comment)
    if remark.resolve:
        parts.resolve(key, is_done=True)
    draft.later(Step.WORDS, lambda: draft.shared(Anchors).put(key, anchors()))
    where = f"the text box that holds {place}" if "txbxContent" in holders else place
    draft.report.done.append(f'Commented on {where} as {draft.author}: "{shortened(remark.comment)}"')


def _in_thread(draft: Draft, earlier: Element, remark: Remark) -> None:
    """A thread has one level: a reply to a reply answers the first comment, as in Word."""
    parts, at = draft.shared(CommentParts), draft.targets.address_of(earlier)
    first = parts.threads.first(attribute(earlier, "id"))
    draft.claims.take([earlier, parts.threads.comments[first]], Use.CHANGE, at)
    if remark.comment is not None:
        key = parts.add(remark.comment, first)
        draft.later(Step.WORDS, lambda: draft.shared(Anchors).put_beside(key, first))
        draft.report.done.append(f'Replied to {at} as {draft.author}: "{shortened(remark.comment)}"')
    if remark.resolve is not None:
        if parts.threads.is_resolved(first) == remark.resolve:
            draft.report.done.append(f"{at} was {'resolved' if remark.resolve else 'open'} already.")
        else:
            parts.resolve(first, is_done=remark.resolve)
            draft.report.done.append(f"{'Resolved' if remark.resolve else 'Reopened'} the thread of {at}.")
