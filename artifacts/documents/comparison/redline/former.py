"""The old file as the source of what was deleted, with its styles, lists and bookmarks matched to the new file's."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from copy import deepcopy
from functools import cached_property

from artifacts.documents.comparison.redline.stories import text_in
from artifacts.documents.content.lookup import Lookup
from artifacts.documents.findings import Report
from artifacts.documents.formats.ooxml.claims import Claims
from artifacts.documents.formats.source import Source
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.new_blocks import Composer
from artifacts.documents.formats.word.editing.properties import set_value
from artifacts.documents.formats.word.editing.transfer import Transfer
from artifacts.documents.formats.word.review.revision_kinds import named
from artifacts.documents.formats.word.stories import stories
from artifacts.documents.formats.word.view import View
from artifacts.documents.package.elements import Element, attribute, children, find, is_true, local, remove
from artifacts.documents.package.parts import Package

_STYLES = ("pStyle", "rStyle", "tblStyle", "basedOn")
# Word sets these by itself, or they are compared elsewhere. None is a change that anyone made.
_INCIDENTAL = (
    *("lang", "noProof", "webHidden", "cnfStyle", "tcW", "tblW", "tblLook", "divId", "printerSettings"),
    *("rPr", "sectPr", "headerReference", "footerReference", ""),
)


class Former:
    """Both sources are open for change, and have no tracked changes."""

    def __init__(self, old: Source, new: Source, author: str) -> None:
        self.old, self.new = old.package, new.package
        self._drafts = [
            Draft(each, Report(), View(each), Lookup(()), Claims(), author, True) for each in (old, new)
        ]
        self.reviser = self._drafts[1].reviser
        self._styles = _styles(self.old), _styles(self.new)
        self._lists = _same_lists(self.old, self.new)
        self._keep_lost_bookmarks()

    @cached_property
    def _transfer(self) -> Transfer:
        return Transfer(self._drafts[1].shared(Composer), self._drafts[0])

    def bring(self, elements: Sequence[Element], source: str, part: str) -> list[Element]:
        copies = self._transfer.copy(elements, source, part, keeps_revisions=True, lists=self._lists)
        for original, copy in zip(elements, copies, strict=True):
            for one, other in zip(named(original, "p"), named(copy, "p"), strict=True):
                for edge in list(one.iterchildren("{*}bookmarkStart", "{*}bookmarkEnd")):
                    other.insert(one.index(edge), deepcopy(edge))
        return copies

    def _keep_lost_bookmarks(self) -> None:
        """A cross-reference to a deleted clause needs its bookmark back. Other marks are never copied."""
        known = {
            attribute(each, "name") for root in stories(self.new) for each in named(root, "bookmarkStart")
        }
        for root in stories(self.old):
            ends = {attribute(each, "id"): each for each in named(root, "bookmarkEnd")}
            kept = set()
            for start in named(root, "bookmarkStart"):
                end, holder = ends.get(attribute(start, "id")), next(start.iterancestors())
                if attribute(start, "name") not in known and end is not None and end.getparent() is holder:
                    kept |= {start, end}
                    set_value(start, "id", key := self.reviser.next_id())
                    set_value(end, "id", key)
            edges = (
                "bookmarkStart",
                "bookmarkEnd",
                "commentRangeStart",
                "commentRangeEnd",
                "permStart",
                "permEnd",
            )
            for each in set(named(root, *edges, "commentReference")) - kept:
                remove(each)

    def looks(self, properties: Element | None, *, is_old: bool) -> tuple[Hashable, ...]:
        """Equal for properties that say the same in the two files."""
        return () if properties is None else tuple(sorted(self._stated(properties, is_old), key=repr))

    def _stated(self, properties: Element, is_old: bool) -> Iterator[Hashable]:
        for each in properties:
            if (name := local(each)) in _STYLES:
                style = self._styles[not is_old].get(attribute(each))
                if style is not None and not is_true(attribute(style, "default")):
                    yield name, _name(style)
            elif name == "numId":
                key = attribute(each)
                yield name, self._lists.get(key, f"old {key}") if is_old else key
            elif name not in _INCIDENTAL:
                values = sorted(item for item in each.items() if not str(item[0]).endswith("}hint"))
                if values or name != "rFonts":
                    yield name, *values, *self.looks(each, is_old=is_old)

    def redefined_styles(self) -> list[str]:
        """Those in use that both files have, and define otherwise."""

        def definition(style: Element, *, is_old: bool) -> Hashable:
            return tuple(self.looks(find(style, name), is_old=is_old) for name in ("pPr", "rPr", "tblPr"))

        used = {attribute(each) for root in stories(self.new) for each in named(root, *_STYLES)}
        former = {_name(style): style for style in self._styles[0].values()}
        return [
            attribute(find(style, "name"))
            for key, style in self._styles[1].items()
            if (key in used or is_true(attribute(style, "default"))) and _name(style) in former
            if definition(style, is_old=False) != definition(former[_name(style)], is_old=True)
        ]


def _styles(package: Package) -> dict[str, Element]:
    styles = children(package.related_xml(package.main, "styles"), "style")
    return {attribute(style, "styleId"): style for style in styles}


def _name(style: Element) -> str:
    return attribute(find(style, "name")).lower()


def _same_lists(old: Package, new: Package) -> dict[str, str]:
    """The new id of each old list that is still there. Saving may renumber them, so their items tell."""
    ones, others = _lists_by_text(old), _lists_by_text(new)
    shapes = _list_shapes(old), _list_shapes(new)
    votes = Counter((key, others[text]) for text, key in ones.items() if text in others)
    found = {"0": "0"}
    for one, other in (*(pair for pair, _ in votes.most_common()), *((key, key) for key in shapes[0])):
        if one not in found and other not in found.values() and shapes[0].get(one) == shapes[1].get(other):
            found[one] = other
    return found


def _lists_by_text(package: Package) -> dict[str, str]:
    keys = (key for root in stories(package) for key in named(root, "numId"))
    return {text_in(item): attribute(key) for key in keys for item in list(key.iterancestors("{*}p"))[:1]}


def _list_shapes(package: Package) -> dict[str, list[str]]:
    """How the first level of each list counts."""
    root = package.related_xml(package.main, "numbering")
    levels = {attribute(each, "abstractNumId"): find(each, "lvl") for each in children(root, "abstractNum")}
    return {
        attribute(entry, "numId"): [
            *(attribute(find(level, name)) for name in ("numFmt", "lvlText", "start")),
            attribute(find(entry, "lvlOverride", "startOverride")),
        ]
        for entry in children(root, "num")
        for level in [levels.get(attribute(find(entry, "abstractNumId")))]
    }
