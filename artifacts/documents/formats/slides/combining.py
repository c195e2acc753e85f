"""One deck of many that were filled from the same template."""

import posixpath
import uuid
from collections import Counter

from lxml import etree

from artifacts.documents.formats.ooxml.combining import Combined
from artifacts.documents.formats.slides.editing.carrying import MEDIA
from artifacts.documents.package.elements import (
    RELATIONSHIP_NAMESPACES,
    Element,
    child,
    children,
    find,
    integer,
    remove,
)
from artifacts.documents.package.parts import Package, relationships_part

_FIRST_SLIDE_ID = 256


class CombinedDeck(Combined):
    def _begin(self, label: str) -> None:
        self._root = self.package.tree(self.package.main)
        self._slides = find(self._root, "sldIdLst")
        self._sections = [(label, [entry.get("id", "") for entry in children(self._slides, "sldId")])]
        self._last_slide = max(map(integer, self._sections[0][1]), default=_FIRST_SLIDE_ID)
        masters = map(self.package.xml, self.package.related(self.package.main, "slideMaster"))
        ids = (
            each for root in (self._root, *masters) for each in root.iter("{*}sldMasterId", "{*}sldLayoutId")
        )
        self._last_design = max([2**31, *(integer(each.get("id")) for each in ids)])
        self._numbers: Counter[str] = Counter()

    def _append(self, other: Package, label: str) -> None:
        package = self.package
        copies = {part: part for part in other.related(other.main, "notesMaster") if part in package}
        for master in other.related(other.main, "slideMaster"):
            # A placeholder on a master or a layout was filled too, and then this row needs its own.
            if self.is_as_in_first(other, master):
                copies |= {part: part for part in (master, *other.related(master, "slideLayout"))}
            else:
                self._add_master(self._copy(other, master, copies))
        self._sections.append((label, ids := []))
        for entry in other.xml(other.main).iterfind("{*}sldIdLst/{*}sldId"):
            slide = self._copy(other, other.target(other.main, entry), copies)
            self._last_slide += 1
            ids.append(str(self._last_slide))
            if self._slides is None:
                place = self._root.index(children(self._root, "sldSz")[0])
                self._slides = child(self._root, "sldIdLst", place)
            self._link(child(self._slides, "sldId", id=ids[-1]), "slide", slide)
            # PowerPoint tells slides apart by this mark, and gives one that has none a new one.
            for mark in package.tree(slide).findall("{*}cSld/{*}extLst/*/{*}creationId"):
                remove(mark.getparent())
            for part in package.related(slide, "comments"):
                for anchor in package.tree(part).iter("{*}sldMk"):
                    anchor.set("sldId", ids[-1])

    def _link(self, entry: Element, kind: str, part: str) -> None:
        name = RELATIONSHIP_NAMESPACES[self.package.is_strict] + "id"
        entry.set(name, self.package.relate(self.package.main, kind, part))

    def _add_master(self, part: str) -> None:
        """Masters and layouts share one range of ids."""
        entry = child(children(self._root, "sldMasterIdLst")[0], "sldMasterId")
        for each in (entry, *self.package.tree(part).iter("{*}sldLayoutId")):
            self._last_design += 1
            each.set("id", str(self._last_design))
        self._link(entry, "slideMaster", part)

    def _copy(self, other: Package, part: str, copies: dict[str, str]) -> str:
        """With all that it refers to. Its relationships keep their ids."""
        if part in copies:
            return copies[part]
        package, (stem, extension) = self.package, posixpath.splitext(part)
        stem, new = stem.rstrip("0123456789"), part
        while new in package:
            self._numbers[stem] += 1
            new = f"{stem}{self._numbers[stem]}{extension}"
        copies[part] = new
        package.set_content_type(new, other.content_type(part) or "application/octet-stream")
        package.put(new, other.read(part))
        if (listing := relationships_part(part)) in other:
            root = other.parse(listing)
            for entry in children(root, "Relationship"):
                kind, target, external = other.relationships(part)[entry.get("Id", "")]
                if not external and target in other:
                    same = kind in MEDIA and package.holding(posixpath.dirname(target), other.read(target))
                    copy = same or self._copy(other, target, copies)
                    entry.set("Target", posixpath.relpath(f"/{copy}", f"/{posixpath.dirname(new)}"))
            package.put(relationships_part(new), etree.tostring(root, encoding="unicode"))
        return new

    def _end(self) -> None:
        """In a deck that has sections every slide must be in one, so each row's become one."""
        if (sections := self._root.find("{*}extLst/*/{*}sectionLst")) is None:
            return
        sections[:] = []
        for label, ids in self._sections:
            section = child(sections, "section", id=f"{{{str(uuid.uuid4()).upper()}}}")
            section.set("name", label)
            listed = child(section, "sldIdLst")
            for key in ids:
                child(listed, "sldId", id=key)
