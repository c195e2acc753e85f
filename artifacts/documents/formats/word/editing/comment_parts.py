"""Writes comments, with what Word keeps beside them: their threads, lasting ids and authors."""

import posixpath
from collections.abc import Iterator
from copy import deepcopy
from functools import cached_property
from itertools import count

from lxml import etree

from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.properties import made, set_value
from artifacts.documents.formats.word.review.revision_kinds import named
from artifacts.documents.formats.word.review.threads import PARAGRAPH_ID, Threads, paragraph_ids, side_entries
from artifacts.documents.formats.word.stories import stories
from artifacts.documents.package.elements import (
    COMPATIBILITY,
    XML_SPACE,
    Element,
    attribute,
    child,
    children,
    find,
    local,
    namespace,
)

_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"
_EXTENDED = "http://schemas.microsoft.com/office/2011/relationships/commentsExtended"
_WORD_2012 = "{http://schemas.microsoft.com/office/word/2012/wordml}"
# Word takes ids below 0x7FFFFFFF.
_FIRST_ID = 0x10000000
_MAX_INITIALS = 9


class CommentParts:
    """Comments are known by their ids."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self._package = draft, draft.package
        self.threads = Threads(draft.package)

    def add(self, text: str, parent: str | None = None) -> str:
        """A paragraph for each line."""
        author, reviser = self._draft.author, self._draft.reviser
        key, initials = reviser.next_id(), "".join(word[0] for word in author.split()).upper()[:_MAX_INITIALS]
        comment = _entry(
            self._comments, "comment", id=key, author=author, date=reviser.date, initials=initials
        )
        for line in filter(str.strip, text.splitlines()):
            paragraph = child(comment, "p")
            if style := self._styles.get("annotation text"):
                _entry(child(paragraph, "pPr"), "pStyle", val=style)
            if len(comment) == 1:
                paragraph.append(self.mark("annotationRef"))
            _write(child(paragraph, "r"), line)
        self._enter(key, comment, parent)
        self._name_author()
        return key

    def copied(self, keys: list[str]) -> dict[str, str]:
        """The id of a copy of each of these comments, in threads of their own."""
        threads, copies = self.threads, {}
        for key in sorted(filter(threads.comments.__contains__, keys), key=threads.parents.__contains__):
            self._comments.append(comment := deepcopy(threads.comments[key]))
            set_value(comment, "id", own := self._draft.reviser.next_id())
            for paragraph in named(comment, "p"):
                paragraph.attrib.clear()
            copies[key] = own
            self._enter(own, comment, copies.get(threads.parents.get(key, "")))
            set_value(self._entry_of(own), "done", int(threads.is_resolved(key)))
        return copies

    def _enter(self, key: str, comment: Element, parent: str | None) -> None:
        self.threads.comments[key] = comment
        if parent is not None:
            earlier = self._entry_of(parent)
            set_value(self._entry_of(key), "paraIdParent", attribute(earlier, "paraId"))
            set_value(self._entry_of(key), "done", int(self.threads.is_resolved(parent)))
            self.threads.parents[key] = parent
            self.threads.replies[parent].append(key)
        self._entry_of(key)

    def resolve(self, first: str, *, is_done: bool) -> None:
        for key in self.threads.with_replies([first]):
            set_value(self._entry_of(key), "done", int(is_done))

    def mark(self, name: str, **values: str) -> Element:
        """The run that stands for a comment, in the text or in the comment itself."""
        run = made(self._draft.body, "r")
        if style := self._styles.get("annotation reference"):
            _entry(child(run, "rPr"), "rStyle", val=style)
        _entry(run, name, **values)
        return run

    def _entry_of(self, key: str) -> Element:
        """Comments from other programs have none as yet."""
        if key not in self.threads.entries:
            comment = self.threads.comments[key]
            last = (named(comment, "p") or [child(comment, "p")])[-1]
            if not last.get(PARAGRAPH_ID):
                _declare_paragraph_ids(self._comments)
                last.set(PARAGRAPH_ID, next(self._ids))
                self._give_lasting_id(comment)
            self.threads.entries[key] = _entry(
                self._extended, "commentEx", paraId=paragraph_ids(comment)[0], done=0
            )
        return self.threads.entries[key]

    def _give_lasting_id(self, comment: Element) -> None:
        if (ids := self._existing("commentsIds")) is not None:
            lasting = next(self._ids)
            _entry(ids, "commentId", paraId=paragraph_ids(comment)[0], durableId=lasting)
            is_ours = attribute(comment, "date") == self._draft.reviser.date
            if is_ours and (dates := self._existing("commentsExtensible")) is not None:
                entry = _entry(
                    dates, "commentExtensible", durableId=lasting, dateUtc=self._draft.reviser.date
                )
                if (previous := entry.getprevious()) is not None and local(previous) == "extLst":
                    previous.addprevious(entry)

    def _name_author(self) -> None:
        people, author = self._existing("people"), self._draft.author
        if people is not None and all(
            attribute(each, "author") != author for each in children(people, "person")
        ):
            _entry(_entry(people, "person", author=author), "presenceInfo", providerId="None", userId=author)

    def _existing(self, kind: str) -> Element | None:
        return next(map(self._package.tree, self._package.related(self._package.main, kind)), None)

    def _part(self, name: str, kind: str, tag: str, prefix: str) -> Element:
        if (root := self._existing(name)) is not None:
            return root
        empty = etree.tostring(
            etree.Element(tag, nsmap={prefix: tag[1 : tag.index("}")]}), encoding="unicode"
        )
        main = self._package.main
        place = posixpath.join(posixpath.dirname(main), f"{name}.xml")
        return self._package.tree(self._package.add(main, kind, place, _TYPE.format(name), empty)[0])

    @cached_property
    def _comments(self) -> Element:
        return self._part("comments", "comments", namespace(self._draft.body) + "comments", "w")

    @cached_property
    def _extended(self) -> Element:
        return self._part("commentsExtended", _EXTENDED, _WORD_2012 + "commentsEx", "w15")

    @cached_property
    def _styles(self) -> dict[str, str]:
        styles = children(self._existing("styles"), "style")
        return {attribute(find(each, "name")).lower(): attribute(each, "styleId") for each in styles}

    @cached_property
    def _ids(self) -> Iterator[str]:
        holders = (each for root in stories(self._package) for each in named(root, "p", "tr"))
        taken = {each.get(PARAGRAPH_ID, "").upper() for each in holders}
        for kind in ("commentsExtended", "commentsIds"):
            taken.update(
                str(value).upper() for each in side_entries(self._package, kind) for value in each.values()
            )
        return (free for number in count(_FIRST_ID) if (free := f"{number:08X}") not in taken)


def _entry(parent: Element, name: str, **values: object) -> Element:
    entry = child(parent, name)
    for key, value in values.items():
        set_value(entry, key, value)
    return entry


def _write(run: Element, line: str) -> None:
    for index, words in enumerate(line.split("\t")):
        if index:
            child(run, "tab")
        text = child(run, "t")
        text.text = words
        text.set(XML_SPACE, "preserve")


def _declare_paragraph_ids(root: Element) -> None:
    """As something that older programs may pass over."""
    needed = {"mc": COMPATIBILITY[1:-1], "w14": PARAGRAPH_ID[1 : PARAGRAPH_ID.index("}")]}
    if missing := {prefix: uri for prefix, uri in needed.items() if uri not in root.nsmap.values()}:
        prefixes = {prefix for each in root.iter(etree.Element) for prefix in each.nsmap if prefix}
        etree.cleanup_namespaces(root, top_nsmap=missing, keep_ns_prefixes=[*prefixes, *missing])
    own = next(prefix for prefix, uri in root.nsmap.items() if uri == needed["w14"])
    if own not in (ignorable := root.get(COMPATIBILITY + "Ignorable", "").split()):
        root.set(COMPATIBILITY + "Ignorable", " ".join([*ignorable, str(own)]))
