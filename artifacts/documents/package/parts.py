"""An OOXML or OpenDocument zip, to read or to change. Parts that were not changed are saved byte for byte."""

import io
import posixpath
import shutil
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypeAlias
from urllib.parse import unquote

from lxml import etree

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.package.elements import Element, children, relationship_id, remove

# A parsed tree takes ten times the memory of its XML. Sheets, which are streamed, may be larger.
MAX_TREE_MIB = 64
CONTENT_TYPES = "[Content_Types].xml"
_COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"

# A part's bytes, or a function that writes them when they are needed, so that a large sheet is never held whole.
Content: TypeAlias = bytes | Callable[[IO[bytes]], object]


def relationships_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", name + ".rels")


class MissingPartError(LookupError):
    pass


@dataclass(frozen=True)
class Relationship:
    """`kind` is the last word of the type. `target` is a part's name, or a URL if `external`."""

    kind: str
    target: str
    external: bool


class Package:
    def __init__(self, stream: IO[bytes], *, editable: bool = False) -> None:
        self.editable = editable
        self._trees: dict[str, Element] = {}
        self._dropped: set[str] = set()
        self._put: dict[str, Content] = {}
        self.zip = zipfile.ZipFile(stream)
        # Part names ignore letter case, and some writers separate folders as Windows does.
        self._entries = {_key(entry.filename): entry for entry in self.zip.infolist()}
        self._relationships: dict[str, dict[str, Relationship]] = {}

    def __contains__(self, part: str) -> bool:
        return _key(part) in self._entries

    def entry(self, part: str) -> zipfile.ZipInfo:
        if part not in self:
            raise MissingPartError(f"its part {part} is missing")
        return self._entries[_key(part)]

    def open(self, part: str) -> IO[bytes]:
        content = self._put.get(self.entry(part).filename)
        return io.BytesIO(content) if isinstance(content, bytes) else self.zip.open(self.entry(part))

    def put(self, part: str, content: Content) -> None:
        """Replace or add a part. A function runs at `save`; until then, and inside it, the part reads as before."""
        name = self._entries.setdefault(_key(part), zipfile.ZipInfo(part)).filename
        self._put[name] = content
        self._trees.pop(name, None)
        self._dropped.discard(name)

    def parse(self, part: str) -> Element:
        """The part exactly as it is stored."""
        if self.entry(part).file_size > MAX_TREE_MIB * 1024 * 1024:
            raise DocumentError(
                Problem.TOO_COMPLEX, f"The file is too complex to open: {part} is over {MAX_TREE_MIB} MiB."
            )
        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        with self.open(part) as stream:
            return etree.parse(stream, parser).getroot()

    def tree(self, part: str) -> Element:
        """The part's root. In an editable package it is live: what is changed in it is saved."""
        if not self.editable:
            return self.parse(part)
        name = self.entry(part).filename
        if name not in self._trees:
            self._trees[name] = self.parse(part)
        return self._trees[name]

    def xml(self, part: str) -> Element:
        """The part for reading. What is stored twice, for new and for old programs, is there once."""
        root = self.parse(part)
        etree.strip_elements(root, _COMPATIBILITY + "Fallback", with_tail=False)
        etree.strip_tags(root, _COMPATIBILITY + "AlternateContent", _COMPATIBILITY + "Choice")
        return root

    def stream(self, part: str, *names: str) -> Iterator[Element]:
        """The elements with these local names, each forgotten when the next is read."""
        tags = ["{*}" + name for name in names]
        with self.open(part) as stream:
            for _, element in etree.iterparse(stream, tag=tags, resolve_entities=False, no_network=True):
                yield element
                element.clear()
                parent = element.getparent()
                while parent is not None and element.getprevious() is not None:
                    del parent[0]

    def relationships(self, part: str) -> dict[str, Relationship]:
        if part not in self._relationships:
            listing = relationships_part(part)
            entries = children(self.parse(listing), "Relationship") if listing in self else []
            self._relationships[part] = {entry.get("Id", ""): _relationship(part, entry) for entry in entries}
        return self._relationships[part]

    def related(self, part: str, *kinds: str) -> list[str]:
        """The parts of these kinds that `part` refers to and that exist."""
        return [
            relationship.target
            for relationship in self.relationships(part).values()
            if relationship.kind in kinds and not relationship.external and relationship.target in self
        ]

    def related_xml(self, part: str, kind: str) -> Element | None:
        return next(map(self.xml, self.related(part, kind)), None)

    def target(self, part: str, element: Element | None, name: str = "id") -> str:
        """Where the element's relationship attribute points, or an empty string."""
        relationship = self.relationships(part).get(relationship_id(element, name))
        return relationship.target if relationship else ""

    @property
    def main(self) -> str:
        parts = self.related("", "officeDocument")
        if not parts:
            raise MissingPartError("its main part is missing")
        return parts[0]

    def parts(self, *kinds: str) -> Iterator[tuple[str, str]]:
        """The kind and name of each part of these kinds, wherever in the package it is referred to."""
        seen, waiting = {""}, [""]
        for part in waiting:
            for relationship in self.relationships(part).values():
                target = relationship.target
                if not relationship.external and target not in seen and target in self:
                    seen.add(target)
                    waiting.append(target)
                    if relationship.kind in kinds:
                        yield relationship.kind, target

    def drop(self, owner: str, kind: str) -> None:
        """Leave out the parts of this kind that `owner` refers to."""
        for part in self.related(owner, kind):
            self._dropped.add(self.entry(part).filename)
            for entry in children(self.tree(relationships_part(owner)), "Relationship"):
                if entry.get("Type", "").endswith(f"/{kind}"):
                    remove(entry)
            for entry in children(self.tree(CONTENT_TYPES), "Override"):
                if entry.get("PartName", "").lower() == f"/{part.lower()}":
                    remove(entry)

    def save(self, target: Path | IO[bytes]) -> None:
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as saved:
            for name in dict.fromkeys((*self.zip.namelist(), *self._put)):
                if name in self._dropped:
                    continue
                if callable(write := self._put.get(name)):
                    with saved.open(name, "w") as stream:
                        write(stream)
                    continue
                data = _serialized(self._trees[name]) if name in self._trees else None
                if data is not None and data != _serialized(self.parse(name)):
                    saved.writestr(name, data)
                else:
                    with self.open(name) as original, saved.open(name, "w") as copy:
                        shutil.copyfileobj(original, copy)


def _serialized(root: Element) -> bytes:
    return etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8", standalone=True)


def _key(part: str) -> str:
    return unquote(part).replace("\\", "/").lstrip("/").lower()


def _relationship(source: str, entry: Element) -> Relationship:
    target = entry.get("Target", "")
    external = entry.get("TargetMode") == "External" or target.startswith("#")
    if not external:
        target = posixpath.join("/", posixpath.dirname(source), target.replace("\\", "/"))
        target = posixpath.normpath(target).lstrip("/")
    return Relationship(entry.get("Type", "").rpartition("/")[2], target, external)
