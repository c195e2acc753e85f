"""Copies what a part refers to, within one package or into another."""

import posixpath

from lxml import etree

from artifacts.documents.package.elements import RELATIONSHIP_NAMESPACES, Element, children
from artifacts.documents.package.parts import Package, relationships_part

# Nobody edits these in place, so copies may share them.
_SHARED = ("image", "media", "audio", "video", "hdphoto")


def relink(element: Element, origin: Package, source: str, package: Package, owner: str) -> None:
    """For a copy of an element of the part `source` that is to stand in `owner`. It gets charts of its own."""
    _Copier(origin, package).relink(element, source, owner, ())


class _Copier:
    def __init__(self, origin: Package, package: Package) -> None:
        self._origin, self._package = origin, package

    def relink(self, element: Element, source: str, owner: str, within: tuple[str, ...]) -> dict[str, str]:
        keys: dict[str, str] = {}
        for each in element.iter("{*}*"):
            for name, key in each.items():
                if str(name).startswith(RELATIONSHIP_NAMESPACES) or str(name).endswith("}relid"):
                    if key not in keys:
                        keys[key] = self._carried(source, key, owner, within)
                    each.set(name, keys[key])
        return keys

    def _carried(self, source: str, key: str, owner: str, within: tuple[str, ...]) -> str:
        origin, package = self._origin, self._package
        if key not in origin.relationships(source):
            return ""
        kind, target, external = origin.relationships(source)[key]
        entries = children(origin.tree(relationships_part(source)), "Relationship")
        whole = next(entry.get("Type", "") for entry in entries if entry.get("Id") == key)
        if external or target not in origin or target in within:
            return package.relate(owner, whole, target, external=True) if external else ""
        if kind in _SHARED and (same := package.holding(posixpath.dirname(target), origin.read(target))):
            return package.relate(owner, whole, same)
        is_xml = target.endswith(".xml")
        content = etree.tostring(origin.tree(target), encoding="unicode") if is_xml else origin.read(target)
        part, own = package.add(
            owner, whole, target, origin.content_type(target) or "application/octet-stream", content
        )
        used = self.relink(package.tree(part), target, part, (*within, target)) if is_xml else {}
        for other in [each for each in origin.relationships(target) if each not in used]:
            self._carried(target, other, part, (*within, target))
        # SmartArt's data names its drawing by a relationship of the part that shows it.
        for pointer in package.tree(part).iter("{*}dataModelExt") if kind == "diagramData" else ():
            pointer.set("relId", self._carried(source, pointer.get("relId", ""), owner, within))
        return own
