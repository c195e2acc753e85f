"""Copies parts and shapes, from this deck as it was stored or from another, with all that they refer to."""

import posixpath
from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from itertools import count

from lxml import etree

from artifacts.documents.formats.ooxml.markup import insert_before
from artifacts.documents.formats.slides.editing import traces
from artifacts.documents.formats.slides.editing.deck import Deck, Stage
from artifacts.documents.formats.slides.editing.links import Links, drawings_of, references
from artifacts.documents.formats.slides.layouts import Slide
from artifacts.documents.package.elements import Element, children, integer, remove
from artifacts.documents.package.parts import Package, Relationship, relationships_part

# Nobody edits these in place, so copies may share them.
MEDIA = ("image", "media", "audio", "video", "hdphoto", "model3d")
# The part that a relationship of a copy leads to; None to have it copied too, and "" to leave it out.
Redirect = Callable[[Relationship], str | None]


class Carrier:
    def __init__(self, deck: Deck, origin: Package) -> None:
        self._deck, self._origin, self._package = deck, origin, deck.package
        self.is_own = origin is deck.package or origin.zip.fp is deck.package.zip.fp
        # For each slide of another deck, its copy in this one.
        self.copies: dict[str, str] = {}
        self._shared: dict[str, str] = {}
        self._numbers: Counter[str] = Counter()

    def part(self, part: str, redirect: Redirect = lambda _: None, name: str = "") -> str:
        """A copy that nothing refers to yet. Its relationships keep their ids."""
        package, origin = self._package, self._origin
        new = name or self.reserve(part)
        package.put(new, origin.read(part))
        if (listing := relationships_part(part)) not in origin:
            return new
        root, known, lost = origin.parse(listing), origin.relationships(part), set()
        for entry in children(root, "Relationship"):
            link = known[key := entry.get("Id", "")]
            if link.external:
                self._watch_outside(new, key, link)
                continue
            target = redirect(link)
            if target := self._target(link, new, key) if target is None else target:
                entry.set("Target", posixpath.relpath(f"/{target}", f"/{posixpath.dirname(new)}"))
            else:
                lost.add(key)
                remove(entry)
        package.put(relationships_part(new), etree.tostring(root, encoding="unicode"))
        if lost and new.endswith(".xml"):
            traces.drop_links(package.tree(new), lost, ())
        return new

    def _watch_outside(self, owner: str, key: str, link: Relationship) -> None:
        if not self.is_own and link.kind != "hyperlink" and link.target != "NULL":
            from artifacts.documents.formats.slides.editing.outside_links import settle

            self._deck.later(Stage.SHAPES, lambda: settle(self._deck, owner, key, link))

    def reserve(self, part: str) -> str:
        """A free name like that of a part of the origin."""
        stem, extension = posixpath.splitext(part)
        stem = stem.rstrip("0123456789")
        while True:
            self._numbers[stem] += 1
            if (name := f"{stem}{self._numbers[stem]}{extension}") not in self._package:
                self._package.set_content_type(
                    name, self._origin.content_type(part) or "application/octet-stream"
                )
                self._package.put(name, b"")
                return name

    def _target(self, link: Relationship, owner: str, key: str) -> str:
        if link.target not in self._origin:
            return ""
        if link.kind == "slide":
            if not self.is_own:
                self._deck.later(Stage.FIT, lambda: self._settle_link(owner, key, link.target))
            return link.target if self.is_own else owner
        if link.kind not in MEDIA:
            return self.part(link.target)
        if self._shared.get(link.target, "") not in self._package:
            same = self._package.holding(posixpath.dirname(link.target), self._origin.read(link.target))
            self._shared[link.target] = same or self.part(link.target)
        return self._shared[link.target]

    def _settle_link(self, owner: str, key: str, slide: str) -> None:
        """Once it is known whether the slide that a link leads to has come along."""
        root = self._package.tree(owner)
        if copy := self.copies.get(slide):
            for element, name, _ in [each for each in references(root) if each[2] == key]:
                element.set(name, self._package.relate(owner, "slide", copy))
        elif traces.drop_links(root, {key}, ()):
            self._deck.report.warn("link_removed", "A link to a slide that was not copied was removed.")
        if copy != owner:
            self._package.unrelate(owner, key)

    def relink(self, element: Element, source: str, owner: str, *, is_moved: bool = False) -> None:
        """For an element that comes from the part `source` into `owner`. What is moved keeps its charts."""
        known, keys = self._origin.relationships(source), {}
        found = list(references(element))
        if not found:
            return
        entries = children(self._origin.tree(relationships_part(source)), "Relationship")
        kinds = {entry.get("Id"): entry.get("Type", "") for entry in entries}

        def carried(key: str) -> str:
            link = known[key]
            if link.kind == "slide" and not self.is_own:
                self._deck.report.warn("link_removed", "A link to a slide of the other deck was removed.")
                return ""
            target = link.target if link.external or is_moved else self._target(link, owner, key)
            for pointer in drawings_of(self._package, target) if link.kind == "diagramData" else ():
                if pointer.get("relId") in known:
                    pointer.set("relId", carried(pointer.get("relId", "")))
            new = target and self._package.relate(owner, kinds[key], target, external=link.external)
            if link.external:
                self._watch_outside(owner, new, link)
            return new

        for each, name, key in found:
            if key not in keys:
                keys[key] = carried(key) if key in known else ""
            if keys[key]:
                each.set(name, keys[key])
            else:
                remove(each)

    def shape(self, shape: Element, source: Slide, slide: Slide, *, is_moved: bool = False) -> Element:
        """Puts a copy of the shape, or else the shape itself, in front of all on the slide."""
        assert slide.tree is not None
        new = shape if is_moved else deepcopy(shape)
        free = count(next_id(slide))
        ids: dict[str, str] = {}
        for each in new.iter("{*}cNvPr"):
            if (old := each.get("id", "")) != "0":
                each.set("id", ids.setdefault(old, str(next(free))))
        for end in list(new.iter("{*}stCxn", "{*}endCxn")):
            if end.get("id") in ids:
                end.set("id", ids[end.get("id", "")])
            else:
                remove(end)
        for mark in [] if is_moved else list(new.iter("{*}creationId")):
            remove(mark.getparent())
        self.relink(new, source.part, slide.part, is_moved=is_moved)
        self._deck.one(Links).watch(slide)
        return insert_before(slide.tree, new, "extLst")


def next_id(slide: Slide) -> int:
    return max((integer(each.get("id")) for each in slide.root.iter("{*}cNvPr")), default=1) + 1
