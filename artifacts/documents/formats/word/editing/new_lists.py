"""The numbering of new list items that do not simply go on from one of the document's."""

from copy import deepcopy
from functools import cached_property
from typing import TYPE_CHECKING

from artifacts.documents.content.blocks import ListItem
from artifacts.documents.formats.ooxml.markup import declared, element, insert_before
from artifacts.documents.formats.word.editing.choosing import Choice
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.models import Model
from artifacts.documents.formats.word.editing.properties import drop, ensure, made, place, put
from artifacts.documents.package.elements import Element, attribute, children, find, integer

if TYPE_CHECKING:
    from artifacts.documents.formats.word.writing.lists import Lists

# In twentieths of a point.
_STEP = 360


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
        if item and not (model and model.is_item):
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
        if choice.nested and choice.depth is not None and not self._has_level(model.list_id, choice.nested):
            key = self._with_level(model, choice.nested)
        if depth != model.depth:
            drop(properties, "ind")
        put(numbering := ensure(properties, "numPr"), "ilvl", val=depth)
        put(numbering, "numId", val=key)

    def _has_level(self, key: str, item: ListItem) -> bool:
        """At the item's depth, with bullets or with numbers as the item has."""
        levels = _levels_of(self._entries[key]) if key in self._entries else []
        formats = (
            attribute(find(each, "numFmt"))
            for each in levels
            if integer(attribute(each, "ilvl")) == item.depth
        )
        return any((each == "bullet") == (item.number is None) for each in formats)

    def _with_level(self, model: Model, item: ListItem) -> str:
        """A list like the model's that has the item's level, a step further in than the model."""
        name = f"{model.list_id} {item.depth} {item.number is None}"
        if name not in self._apart or item.number == 1:
            new = self._copy(self._entries[model.list_id])
            own = (
                find(each, "pPr", "ind")
                for each in _levels_of(new)
                if integer(attribute(each, "ilvl")) == model.depth
            )
            indent = next((each for each in (find(model.properties, "ind"), *own) if each is not None), None)
            left = integer(attribute(indent, "left") or attribute(indent, "start"), _STEP)
            level = made(new, "lvl", ilvl=item.depth)
            format, text = ("bullet", "–") if item.number is None else ("decimal", f"%{item.depth + 1}.")
            level.extend(
                made(new, key, val=value)
                for key, value in (("start", item.number or 1), ("numFmt", format), ("lvlText", text))
            )
            level.append(layout := made(new, "pPr"))
            put(layout, "ind", left=left + _STEP * (item.depth - model.depth), hanging=_STEP)
            scheme = next(each for each in self._root.iterchildren("{*}abstractNum", reversed=True))
            others = [each for each in scheme if integer(attribute(each, "ilvl")) != item.depth]
            scheme[:] = sorted([*others, level], key=lambda each: integer(attribute(each, "ilvl")))
            del new[1:]
            self._apart[name] = attribute(new, "numId")
        return self._apart[name]

    def restarted(self, key: str, depth: int, start: int) -> str:
        """A list like this one that counts from `start`. It has a scheme of its own, lest the other go on from it."""
        new = self._copy(self._entries[key])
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
        root, last = self._root, next(self._root.iterchildren("{*}num", reversed=True), None)
        key = self._last_id = max(self._last_id, integer(attribute(last, "numId"))) + 1
        scheme = made(root, "abstractNum", abstractNumId=key)
        scheme.extend(map(deepcopy, _levels_of(entry)))
        for level in scheme:
            drop(level, "pStyle", "lvlPicBulletId")
        new = made(root, "num", numId=key)
        new.extend([made(root, "abstractNumId", val=key), *map(deepcopy, children(entry, "lvlOverride"))])
        insert_before(root, scheme, "num", "numIdMacAtCleanup")
        # Our own lists would go on from an id that is now taken.
        self.__dict__.pop("_own", None)
        return insert_before(root, new, "numIdMacAtCleanup")

    @cached_property
    def _entries(self) -> dict[str, Element]:
        return {attribute(each, "numId").lstrip("0"): each for each in children(self._root, "num")}

    @cached_property
    def _last_id(self) -> int:
        taken = (attribute(each, "numId") or attribute(each, "abstractNumId") for each in self._root)
        return max(map(integer, taken), default=0)

    @cached_property
    def _root(self) -> Element:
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


def _levels_of(entry: Element) -> list[Element]:
    """A list may take them from a list style, which has a scheme of its own."""
    root, wanted = next(entry.iterancestors()), attribute(find(entry, "abstractNumId"))
    schemes = root.iterchildren("{*}abstractNum")
    scheme = next((each for each in schemes if attribute(each, "abstractNumId") == wanted), None)
    if link := attribute(find(scheme, "numStyleLink")):
        schemes = root.iterchildren("{*}abstractNum")
        scheme = next((each for each in schemes if attribute(find(each, "styleLink")) == link), scheme)
    return children(scheme, "lvl")
