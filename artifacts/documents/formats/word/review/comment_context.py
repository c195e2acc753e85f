"""What a reader of a comment needs besides its words: what it is about, what it answers, and whether it is settled."""

from collections.abc import Iterable

from artifacts.documents.content.blocks import Aside, Comment
from artifacts.documents.content.change_list import shortened
from artifacts.documents.formats.ooxml.alternates import descendants
from artifacts.documents.formats.word.review.threads import Threads
from artifacts.documents.formats.word.runs import is_on
from artifacts.documents.package.elements import Element, attribute, find, local
from artifacts.documents.package.parts import Package

_BLANKS = ("p", "br", "cr", "tab")


class CommentContext:
    def __init__(self, package: Package, roots: Iterable[Element]) -> None:
        self._threads = Threads(package)
        self._about = {key: words for root in roots for key, words in _anchored(root).items()}
        self._addresses: dict[str, str] = {}

    def note(self, comment: Element, text: str, at: str) -> Comment:
        key, threads = attribute(comment, "id"), self._threads
        self._addresses[key], first = at, threads.first(key)
        earlier = "" if first == key else self._addresses.get(first, "another comment")
        about = "" if earlier else self._about.get(key, "")
        author = attribute(comment, "author")
        return Comment(Aside.COMMENT, text, author, about, earlier, threads.is_resolved(key), at=at)


def _anchored(root: Element) -> dict[str, str]:
    """The words in each comment's range, or the deleted ones if it has no others."""
    shown: list[str] = []
    deleted: list[str] = []
    starts: dict[str, tuple[int, int]] = {}
    words = {}
    for element in descendants(root, "commentRangeStart", "commentRangeEnd", "t", "delText", *_BLANKS):
        name, key = local(element), attribute(element, "id")
        if name == "commentRangeStart":
            starts[key] = len(shown), len(deleted)
        elif name == "commentRangeEnd" and key in starts:
            first, first_deleted = starts.pop(key)
            words[key] = shortened("".join(shown[first:])) or shortened("".join(deleted[first_deleted:]))
        elif starts and name in _BLANKS:
            shown.append(" ")
        elif starts and not is_on(find(element.getparent(), "rPr", "vanish")):
            is_gone = next(element.iterancestors("{*}del", "{*}moveFrom"), None) is not None
            (deleted if is_gone else shown).append(element.text or "")
    return words
