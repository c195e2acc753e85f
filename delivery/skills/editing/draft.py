"""An OOXML package being changed. Parts that were not changed are saved byte for byte."""

import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from lxml import etree

from previews.readers.package import CONTENT_TYPES, Element, Package, children, namespace, relationships_part


def child(parent: Element, name: str, index: int | None = None, **attributes: str) -> Element:
    """A new element in its parent's namespace, by default the last."""
    element = etree.SubElement(parent, namespace(parent) + name, attributes)
    if index is not None:
        parent.insert(index, element)
    return element


def remove(element: Element | None) -> None:
    if element is not None and (parent := element.getparent()) is not None:
        parent.remove(element)


class Draft:
    def __init__(self, package: Package) -> None:
        self.package = package
        self._trees: dict[str, Element] = {}
        self._originals: dict[str, int] = {}
        self._dropped: set[str] = set()

    def tree(self, part: str) -> Element:
        """The part's root, to read or to change in place."""
        name = self.package.entry(part).filename
        if name not in self._trees:
            self._trees[name] = self.package.parse(part)
            self._originals[name] = hash(_serialized(self._trees[name]))
        return self._trees[name]

    def parts(self, *kinds: str) -> Iterator[tuple[str, str]]:
        """The kind and name of each part of these kinds, wherever in the package it is referred to."""
        seen, waiting = {""}, [""]
        for part in waiting:
            for relationship in self.package.relationships(part).values():
                target = relationship.target
                if not relationship.external and target not in seen and target in self.package:
                    seen.add(target)
                    waiting.append(target)
                    if relationship.kind in kinds:
                        yield relationship.kind, target

    def drop(self, owner: str, kind: str) -> None:
        """Leave out the parts of this kind that `owner` refers to."""
        for part in self.package.related(owner, kind):
            self._dropped.add(self.package.entry(part).filename)
            for entry in children(self.tree(relationships_part(owner)), "Relationship"):
                if entry.get("Type", "").endswith(f"/{kind}"):
                    remove(entry)
            for entry in children(self.tree(CONTENT_TYPES), "Override"):
                if entry.get("PartName", "").lower() == f"/{part.lower()}":
                    remove(entry)

    def save(self, target: Path | BinaryIO) -> None:
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as saved:
            for name in dict.fromkeys(self.package.zip.namelist()):
                if name in self._dropped:
                    continue
                data = _serialized(self._trees[name]) if name in self._trees else None
                if data is not None and hash(data) != self._originals[name]:
                    saved.writestr(name, data)
                else:
                    with self.package.zip.open(name) as original, saved.open(name, "w") as copy:
                        shutil.copyfileobj(original, copy)


def _serialized(root: Element) -> bytes:
    return etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8", standalone=True)
