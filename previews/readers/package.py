"""The parts of an OOXML or OpenDocument zip, and the relationships between them.

Elements are matched by local name throughout, so that Strict and Transitional files read alike.
"""

import posixpath
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, TypeAlias
from urllib.parse import unquote

from lxml import etree

from previews.errors import DocumentError, Problem

Element: TypeAlias = etree._Element

# A parsed tree takes ten times the memory of its XML. Sheets, which are streamed, may be larger.
MAX_TREE_MIB = 64
CONTENT_TYPES = "[Content_Types].xml"
RELATIONSHIP_NAMESPACES = (
    "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}",
    "{http://purl.oclc.org/ooxml/officeDocument/relationships}",
)
_COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"


def local(element: Element) -> str:
    tag = element.tag
    return tag[tag.rfind("}") + 1 :] if isinstance(tag, str) else ""


def namespace(element: Element) -> str:
    """The element's namespace in braces, ready to be put before another name."""
    tag = str(element.tag)
    return tag[: tag.rfind("}") + 1]


def find(element: Element | None, *path: str) -> Element | None:
    """The first child with each local name in turn."""
    for name in path:
        if element is None:
            break
        element = next(element.iterchildren("{*}" + name), None)
    return element


def children(element: Element | None, name: str) -> list[Element]:
    return [] if element is None else list(element.iterchildren("{*}" + name))


def attribute(element: Element | None, name: str = "val", default: str = "") -> str:
    """An attribute that is in no namespace, or in the element's own."""
    if element is None:
        return default
    return element.get(name) or element.get(namespace(element) + name) or default


def integer(text: str | None, default: int = 0) -> int:
    try:
        return int(float(text)) if text else default
    except (ValueError, OverflowError):
        return default


def is_true(text: str | None) -> bool:
    return text in ("1", "true", "on")


def relationship_id(element: Element | None, name: str = "id") -> str:
    if element is None:
        return ""
    return next(filter(None, (element.get(prefix + name) for prefix in RELATIONSHIP_NAMESPACES)), "")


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
    def __init__(self, stream: IO[bytes]) -> None:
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
        return self.zip.open(self.entry(part))

    def parse(self, part: str) -> Element:
        """The part exactly as it is stored."""
        if self.entry(part).file_size > MAX_TREE_MIB * 1024 * 1024:
            raise DocumentError(
                Problem.TOO_COMPLEX, f"The file is too complex to open: {part} is over {MAX_TREE_MIB} MiB."
            )
        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        with self.open(part) as stream:
            return etree.parse(stream, parser).getroot()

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


def _key(part: str) -> str:
    return unquote(part).replace("\\", "/").lstrip("/").lower()


def _relationship(source: str, entry: Element) -> Relationship:
    target = entry.get("Target", "")
    external = entry.get("TargetMode") == "External" or target.startswith("#")
    if not external:
        target = posixpath.join("/", posixpath.dirname(source), target.replace("\\", "/"))
        target = posixpath.normpath(target).lstrip("/")
    return Relationship(entry.get("Type", "").rpartition("/")[2], target, external)
