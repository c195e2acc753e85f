"""The numbering of new list items that do not simply go on from one of the document's."""

from copy import deepcopy
from functools import cached_property
from typing import TYPE_CHECKING

from artifacts.documents.content.blocks import ListItem
from artifacts.documents.formats.word.editing.choosing import Choice
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.properties import drop, ensure, made, place, put
from artifacts.documents.package.elements import Element, attribute, children, find, integer, namespace

if TYPE_CHECKING:
    from artifacts.documents.formats.word.writing.lists import Lists


class NewLists:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        # The list that stands for each of the document's in the fragment at hand.
        self._apart: dict[str, str] = {}

    def close(self) -> None:
        """The next item begins a list."""
        self._apart.clear()
        if "_own" in self.__dict__:
            self._own.close()

    def number(self, properties: Element, choice: Choice) -> None:
        model, item = choice.model, choice.item
        if (
            model
            and choice.nested
            and choice.depth is not None
            and not self._has_level(model.list_id, choice.nested)
        ):
            model, item = None, choice.nested
        if item and not (model and model.is_item):
            from artifacts.documents.formats.ooxml.markup import element

            drop(properties, "ind", "numPr")
            place(properties, element(self._own.properties(item)))
            put(properties, "contextualSpacing")
            return
        assert model is not None
        key, depth = model.list_id, model.depth if choice.depth is None else choice.depth
        if item and item.number is not None:
            if key not in self._apart or (item.number == 1 and not item.depth):
                self._apart[key] = self.restarted(key, depth, item.number)
            key = self._apart[key]
        if depth != model.depth:
            drop(properties, "ind")
        put(numbering := ensure(properties, "numPr"), "ilvl", val=depth)
        put(numbering, "numId", val=key)

    def _has_level(self, key: str, item: ListItem) -> bool:
        """At the item's depth, with bullets or with numbers as the item has."""
        path = "w:abstractNum[@w:abstractNumId = ../w:num[@w:numId = $key]/*/@w:val]/w:lvl[@w:ilvl = $depth]"
        levels = self._root.xpath(
            path, namespaces={"w": namespace(self._root)[1:-1]}, key=key, depth=item.depth
        )
        return any(
            (attribute(find(level, "numFmt")) == "bullet") == (item.number is None) for level in levels
        )

    def restarted(self, key: str, depth: int, start: int) -> str:
        """A list like this one that counts from `start`. It has a scheme of its own, lest the other go on from it."""
        root = self._root
        entry = next(each for each in children(root, "num") if attribute(each, "numId").lstrip("0") == key)
        new = self._copy(entry)
        for override in children(new, "lvlOverride"):
            drop(override, "startOverride")
        own = next(
            (each for each in children(new, "lvlOverride") if integer(attribute(each, "ilvl")) == depth), None
        )
        if own is None:
            new.append(own := made(new, "lvlOverride", ilvl=depth))
        own.insert(0, made(new, "startOverride", val=start))
        return attribute(new, "numId")

    def added(self, entry: Element) -> str:
        """The id of a copy of another document's list."""
        return attribute(self._copy(entry), "numId")

    def _copy(self, entry: Element) -> Element:
        """With its scheme."""
        root, schemes = self._root, children(entry.getparent(), "abstractNum")
        wanted = attribute(find(entry, "abstractNumId"))
        scheme = next((each for each in schemes if attribute(each, "abstractNumId") == wanted), None)
        if link := attribute(find(scheme, "numStyleLink")):
            scheme = next((each for each in schemes if attribute(find(each, "styleLink")) == link), scheme)
        taken = [attribute(each, "numId") or attribute(each, "abstractNumId") for each in root]
        key = max(map(integer, taken), default=0) + 1
        copy = made(root, "abstractNum", abstractNumId=key)
        copy.extend(deepcopy(level) for level in children(scheme, "lvl"))
        for level in copy:
            drop(level, "pStyle", "lvlPicBulletId")
        new = made(root, "num", numId=key)
        new.extend([made(root, "abstractNumId", val=key), *map(deepcopy, children(entry, "lvlOverride"))])
        place(root, copy)
        self.__dict__.pop("_own", None)
        return place(root, new)

    @cached_property
    def _root(self) -> Element:
        from artifacts.documents.formats.ooxml.markup import declared

        package = self._draft.package
        found = package.related(package.main, "numbering")
        return (
            package.tree(found[0])
            if found
            else self._draft.design.part("numbering", f"<w:numbering {declared('w')}/>")
        )

    @cached_property
    def _own(self) -> "Lists":
        from artifacts.documents.formats.word.writing.lists import Lists

        return Lists(self._draft.design)
