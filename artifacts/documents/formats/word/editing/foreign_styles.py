"""Gives what comes from another docx this document's styles of the same names, and brings along those that it lacks."""

from collections.abc import Mapping
from copy import deepcopy

from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.new_blocks import Composer
from artifacts.documents.formats.word.editing.properties import set_value
from artifacts.documents.formats.word.review.revision_kinds import named
from artifacts.documents.package.elements import Element, attribute, children, find, namespace, remove


class ForeignStyles:
    def __init__(self, composer: Composer, origin: Draft) -> None:
        self._composer, self._draft = composer, composer.draft
        package = origin.package
        self._theirs = {attribute(each, "styleId"): each for each in origin.styles.values()}
        self._numbering = package.related_xml(package.main, "numbering")
        self._own = {_name(each): attribute(each, "styleId") for each in self._draft.styles.values()}
        self._lists: dict[str, str] = {"0": "0"}

    def adopt(self, element: Element, lists: Mapping[str, str]) -> None:
        for reference in named(element, "pStyle", "rStyle", "tblStyle", "basedOn", "next", "link"):
            if key := self._style(attribute(reference)):
                set_value(reference, "val", key)
            else:
                remove(reference)
        for reference in named(element, "numId"):
            set_value(reference, "val", lists.get(attribute(reference)) or self._list(attribute(reference)))

    def _style(self, key: str) -> str:
        if (style := self._theirs.get(key)) is None:
            return ""
        if _name(style) not in self._own:
            styles, copy = self._draft.design.styles, deepcopy(style)
            taken = {attribute(each, "styleId") for each in styles}
            while key in taken:
                key += "_"
            self._own[_name(style)] = key
            set_value(copy, "styleId", key)
            copy.attrib.pop(namespace(copy) + "default", None)
            styles.append(copy)
            self.adopt(copy, {})
        return self._own[_name(style)]

    def _list(self, key: str) -> str:
        if key not in self._lists:
            entries = (each for each in children(self._numbering, "num") if attribute(each, "numId") == key)
            self._lists[key] = next((self._composer.lists.added(entry) for entry in entries), "0")
        return self._lists[key]


def _name(style: Element) -> tuple[str, str]:
    return attribute(style, "type"), attribute(find(style, "name")).lower()
