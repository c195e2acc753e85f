"""A document's comments, and the side parts that say which answers which and which are resolved."""

from collections import defaultdict
from collections.abc import Iterable

from artifacts.documents.formats.word.review.dropping import drop
from artifacts.documents.formats.word.review.revision_kinds import named
from artifacts.documents.formats.word.stories import stories
from artifacts.documents.package.elements import Element, attribute, children, is_true, remove
from artifacts.documents.package.parts import Package

PARAGRAPH_ID = "{http://schemas.microsoft.com/office/word/2010/wordml}paraId"
ANCHORS = ("commentRangeStart", "commentRangeEnd", "commentReference")


def side_entries(package: Package, kind: str) -> list[Element]:
    """What the comments part, or one beside it, lists."""
    return [
        entry for part in package.related(package.main, kind) for entry in package.tree(part).iterfind("*")
    ]


def paragraph_ids(comment: Element) -> list[str]:
    """The side parts know a comment by the id of a paragraph, which as a rule is its last."""
    return [key.upper() for each in reversed(named(comment, "p")) if (key := each.get(PARAGRAPH_ID))]


class Threads:
    """Comments are known by their ids."""

    def __init__(self, package: Package) -> None:
        parts = package.related(package.main, "comments")
        self.comments = {
            attribute(each, "id"): each for part in parts for each in children(package.tree(part), "comment")
        }
        owners = {paragraph: key for key, each in self.comments.items() for paragraph in paragraph_ids(each)}
        self.entries: dict[str, Element] = {}
        self.parents: dict[str, str] = {}
        self.replies: dict[str, list[str]] = defaultdict(list)
        for entry in side_entries(package, "commentsExtended"):
            if (key := owners.get(attribute(entry, "paraId").upper())) is not None:
                self.entries[key] = entry
                if (parent := owners.get(attribute(entry, "paraIdParent").upper(), key)) != key:
                    self.parents[key] = parent
                    self.replies[parent].append(key)

    def first(self, key: str) -> str:
        """The comment that began its thread."""
        seen = set()
        while key in self.parents and key not in seen:
            seen.add(key)
            key = self.parents[key]
        return key

    def with_replies(self, keys: Iterable[str]) -> list[str]:
        found = list(dict.fromkeys(keys))
        known = set(found)
        for key in found:
            found += (reply for reply in self.replies.get(key, ()) if reply not in known)
            known.update(self.replies.get(key, ()))
        return found

    def is_resolved(self, key: str) -> bool:
        return is_true(attribute(self.entries.get(self.first(key)), "done"))


def forget(package: Package, comment_ids: Iterable[str]) -> None:
    """Removes these comments and their replies, with their marks in the text and all that is kept about them."""
    threads = Threads(package)
    keys = set(threads.with_replies(comment_ids))
    gone = [comment for key, comment in threads.comments.items() if key in keys]
    for comment in gone:
        remove(comment)
    roots = stories(package)
    for anchor in (each for root in roots for each in named(root, *ANCHORS)):
        if attribute(anchor, "id") in keys:
            _remove_anchor(anchor)
    paragraphs = {key for comment in gone for key in paragraph_ids(comment)}
    _remove_entries(package, "commentsExtended", "paraId", paragraphs)
    lasting = _remove_entries(package, "commentsIds", "paraId", paragraphs)
    _remove_entries(package, "commentsExtensible", "durableId", {attribute(e, "durableId") for e in lasting})
    present = {name for root in roots for name in root.xpath("//@*[local-name()='author']")}
    _remove_entries(package, "people", "author", {attribute(each, "author") for each in gone} - present)


def _remove_anchor(anchor: Element) -> None:
    run = next(anchor.iterancestors())
    remove(anchor)
    if run.tag == str(anchor.tag).replace("commentReference", "r") and len(run) == len(children(run, "rPr")):
        drop(run)


def _remove_entries(package: Package, kind: str, name: str, values: set[str]) -> list[Element]:
    wanted = {value.upper() for value in values}
    found = [entry for entry in side_entries(package, kind) if attribute(entry, name).upper() in wanted]
    for entry in found:
        remove(entry)
    return found
