"""Adds each document's body, with its headers, notes and comments, and gives all in it ids of its own."""

import re
from copy import deepcopy
from functools import cache
from itertools import count

from lxml import etree

from artifacts.documents.findings import Report
from artifacts.documents.formats.ooxml.combining import Combined
from artifacts.documents.formats.word.combining import fields, sections
from artifacts.documents.formats.word.combining.lists import Lists
from artifacts.documents.formats.word.combining.markup import ensured, put
from artifacts.documents.formats.word.review.revision_kinds import RANGE_ENDS, REVISIONS
from artifacts.documents.formats.word.stories import stories
from artifacts.documents.formats.word.styles import Styles
from artifacts.documents.formats.word.vocabulary import UNIQUE_ATTRIBUTES
from artifacts.documents.package.copying import Copier
from artifacts.documents.package.elements import (
    RELATIONSHIP_NAMESPACES,
    Element,
    attribute,
    children,
    find,
    integer,
    local,
    namespace,
    relationship_id,
    remove,
)
from artifacts.documents.package.namespaces import declare_like
from artifacts.documents.package.parts import Package

_ASIDES = ("footnote", "endnote", "comment")
_MARKS = {*REVISIONS, *RANGE_ENDS, "bookmarkStart", "bookmarkEnd", "permStart", "permEnd"}
# A header with one of these differs from row to row once it is combined, though it is stored alike.
_TIED = re.compile(rb"(?<!STYLE)REF\b|bookmarkStart|:anchor=")
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"


class CombinedDocument(Combined):
    def __init__(self, report: Report) -> None:
        super().__init__()
        self._report, self._number = report, 1
        self._blank_part = cache(self._new_blank_part)
        self._lists: Lists | None = None

    def _begin(self, label: str) -> None:
        package, roots = self.package, stories(self.package)
        self._root = package.tree(package.main)
        self._body = children(self._root, "body")[0]
        taken = (
            integer(attribute(each, "id"))
            for root in roots
            for each in root.iter("{*}*")
            if local(each) != "id"
        )
        self._ids = count(max((key for key in taken if key < 2**30), default=0) + 1)
        self._styles = Styles(package)
        self._settings = package.related_xml(package.main, "settings")
        self._stand_alone(self._body, roots)
        self._last = self._taken_from(self._body)

    def _append(self, other: Package, label: str) -> None:
        package, root = self.package, other.tree(other.main)
        body, copier = children(root, "body")[0], Copier(other, package)
        self._number += 1
        shared = {
            reference: key
            for reference in body.iter("{*}headerReference", "{*}footerReference")
            if (key := self._shared_margin(other, reference))
        }
        for reference in shared:
            reference.attrib.pop(RELATIONSHIP_NAMESPACES[other.is_strict] + "id")
        copier.relink(body, other.main, package.main)
        for reference, key in shared.items():
            reference.set(RELATIONSHIP_NAMESPACES[other.is_strict] + "id", key)
        margins = [package.tree(part) for part, kind in copier.made.items() if kind in ("header", "footer")]
        asides = [aside for kind in _ASIDES for aside in self._copy_asides(other, body, kind, copier)]
        self._adopt_styles(other)
        for numbering in map(other.tree, other.related(other.main, "numbering")):
            self._lists = self._lists or Lists(package.tree(self._own_part(other, "numbering")))
            self._lists.restart(body, numbering, self._styles)
        fields.rename_bookmarks(roots := [body, *margins, *asides], self._number)
        fields.restart_sequences(body)
        self._renumber(roots)
        self._stand_alone(body, roots)
        if root.nsmap.keys() - self._root.nsmap.keys():
            declare_like(self._root, root)
        sections.close(self._last)
        self._body.extend(self._last)
        self._last = body

    def _end(self) -> None:
        self._body.extend(self._last)
        if self._body.find(".//{*}endnoteReference") is not None:
            for part in self.package.related(self.package.main, "settings"):
                if (own := find(self.package.tree(part), "endnotePr")) is not None:
                    ensured(own, "pos", val="sectEnd")

    @staticmethod
    def _taken_from(body: Element) -> Element:
        """The last document waits outside, since its last section is stored otherwise if another follows."""
        holder = body.makeelement(body.tag, nsmap=body.nsmap)
        holder.extend(list(body))
        return holder

    def _stand_alone(self, body: Element, roots: list[Element]) -> None:
        is_one_section = sections.stand_alone(body, self._settings, self._point_at_blank) == 1
        for root in roots:
            # Word would show the first row's value in every control that is bound to the file's data.
            for binding in list(root.iter("{*}dataBinding")):
                remove(binding)
            if is_one_section:
                fields.count_own_pages(root)
            elif self._number == 1 and b"NUMPAGES" in etree.tostring(root):
                self._report.lost(
                    "The template has several sections, so its count of pages is that of the whole combined docx;"
                    " a combined PDF counts each row's own."
                )

    def _point_at_blank(self, reference: Element) -> None:
        key = self._blank_part(local(reference).removesuffix("Reference"))
        reference.set(RELATIONSHIP_NAMESPACES[self.package.is_strict] + "id", key)

    def _new_blank_part(self, kind: str) -> str:
        name, space = {"header": "hdr", "footer": "ftr"}[kind], namespace(self._root).strip("{}")
        xml = f'<w:{name} xmlns:w="{space}"><w:p/></w:{name}>'
        return self.package.add(self.package.main, kind, f"word/{kind}1.xml", _TYPE.format(kind), xml)[1]

    def _shared_margin(self, other: Package, reference: Element) -> str:
        kind, part, _ = other.relationships(other.main).get(relationship_id(reference), ("", "", False))
        if part not in other or not self.is_as_in_first(other, part) or _TIED.search(other.read(part)):
            return ""
        return self.package.relate(self.package.main, kind, part)

    def _own_part(self, other: Package, kind: str) -> str:
        """The part of this kind. If the first row had none it is like the other's, with only its separators."""
        package = self.package
        if not package.related(package.main, kind):
            root = other.parse(source := other.related(other.main, kind)[0])
            for each in [each for each in root if attribute(each, "type", "normal") == "normal"]:
                remove(each)
            package.add(package.main, kind, source, other.content_type(source), etree.tostring(root))
        return package.related(package.main, kind)[0]

    def _copy_asides(self, other: Package, body: Element, kind: str, copier: Copier) -> list[Element]:
        marks = list(body.iter(*(f"{{*}}{kind}{end}" for end in ("Reference", "RangeStart", "RangeEnd"))))
        if not marks or not (sources := other.related(other.main, f"{kind}s")):
            return []
        part, keys = self._own_part(other, f"{kind}s"), {attribute(mark, "id"): "" for mark in marks}
        copies = [each for each in other.tree(sources[0]) if attribute(each, "id") in keys]
        for copy in copies:
            keys[attribute(copy, "id")] = key = str(next(self._ids))
            copier.relink(put(copy, id=key), sources[0], part)
        self.package.tree(part).extend(copies)
        for mark in marks:
            put(mark, id=keys[attribute(mark, "id")] or next(self._ids))
        return copies

    def _adopt_styles(self, other: Package) -> None:
        for source in other.related(other.main, "styles"):
            if not self.is_as_in_first(other, source):
                own = self.package.tree(self._own_part(other, "styles"))
                known = {attribute(each, "styleId") for each in own}
                lacking = (
                    each
                    for each in children(other.tree(source), "style")
                    if attribute(each, "styleId") not in known
                )
                own.extend(map(deepcopy, lacking))

    def _renumber(self, roots: list[Element]) -> None:
        keys: dict[tuple[str, str], int] = {}
        for each in [each for root in roots for each in root.iter("{*}*")]:
            if (name := local(each)) in _MARKS and attribute(each, "id"):
                old = name.removesuffix("Start").removesuffix("End"), attribute(each, "id")
                put(each, id=keys.setdefault(old, next(self._ids)))
            elif name == "docPr":
                each.set("id", str(next(self._ids)))
            elif name == "sdtPr":
                remove(find(each, "id"))
            elif name in ("p", "tr", "inline", "anchor"):
                for key in [key for key in each.attrib if str(key).endswith(UNIQUE_ATTRIBUTES)]:
                    del each.attrib[key]
