"""Whether a zip is the office package that its name claims, and why not, at three depths.

`is_listed_as` reads the zip's directory, which is all that delivery can afford. `open_as` reads the start of the
main part, before a file is changed or used as a template. `faults` reads every part.
"""

import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO, BinaryIO

from lxml import etree

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.findings import Finding, Severity
from artifacts.documents.package import limits
from artifacts.documents.package.elements import COMPATIBILITY, RELATIONSHIP_NAMESPACES, Element, children
from artifacts.documents.package.opening import Opened, container_of, open_package
from artifacts.documents.package.parts import CONTENT_TYPES, Package, relationships_part
from artifacts.system.file_types import Container, Family, Format

_MAIN_FOLDERS = {Family.DOCUMENT: "word", Family.SHEET: "xl", Family.SLIDES: "ppt"}
MALFORMED = "Its XML, or that of its relationships, is broken"
Parsed = Callable[[str, Element], object]

_SEARCHED_BYTES = 4 * 2**20
_IGNORABLE = COMPATIBILITY + "Ignorable"
# Office knows these by their content type, and the one that stands for any XML will not do.
_TYPED_KINDS = re.compile(
    "officeDocument|styles|numbering|settings|header|footer|footnotes|endnotes|comments|theme|chart|drawing"
    "|worksheet|sharedStrings|table|slide|slideLayout|slideMaster|notesSlide|notesMaster"
)


class MisnamedError(DocumentError):
    """The file may be sound, but it is of another kind."""


def is_listed_as(stream: BinaryIO, format: Format) -> bool:
    """Raises what `zipfile` does, if the file is not a whole zip."""
    with zipfile.ZipFile(stream) as archive:
        names = archive.namelist()
        if format.container is Container.ODF:
            with archive.open("mimetype") as declared:
                has_content = "content.xml" in names or "encrypted-package" in names
                return has_content and declared.read(200).startswith(format.mime.encode())
    folders = (
        name.replace("\\", "/").rpartition("/")[0] for name in map(str.lower, names) if name.endswith(".xml")
    )
    return _MAIN_FOLDERS[format.family] in folders and container_of(names) is Container.OOXML


def open_as(stream: BinaryIO, format: Format, *, editable: bool = False) -> Package:
    """Raises `DocumentError` unless the file is within the limits and holds what `format` names."""
    limits.check(stream, format)
    return as_named(format, open_package(stream, editable=editable))


def as_named(format: Format, opened: Opened | None) -> Package:
    """The same, for a file that is open already."""
    if opened is None or (opened.container, opened.family) != (format.container, format.family):
        raise MisnamedError(Problem.UNREADABLE, _misnamed(format, opened))
    return opened.package


def faults(stream: BinaryIO, format: Format) -> Iterator[Finding]:
    """What is wrong with an OOXML file as a zip of parts. The file has passed `limits.check`."""
    if not zipfile.is_zipfile(stream) or CONTENT_TYPES not in (package := Package(stream)):
        yield broken(_misnamed(format))
    elif found := list(broken_parts(package, package.open)):
        yield from found
    elif (opened := open_package(stream)) and opened.family is not format.family:
        yield broken(_misnamed(format, opened))


def _misnamed(format: Format, opened: Opened | None = None) -> str:
    holds = f" It holds a {opened.family} file." if opened and opened.family is not format.family else ""
    return f"It is not the .{format.extension} file that its name claims.{holds}"


def broken(cause: str, part: str = "") -> Finding:
    return Finding("broken_package", f"{cause} Make the file again from its source.", part, Severity.ERROR)


def irregular(cause: str, part: str) -> Finding:
    return Finding("irregular_package", f"{cause} Office allows that, but other programs may not.", part)


def doubled(values: Iterable[str], what: str, part: str) -> Iterator[Finding]:
    counts = Counter(filter(None, values))
    return (broken(f"The {what} {value} is used twice.", part) for value in counts if counts[value] > 1)


def broken_parts(
    package: Package, opened: Callable[[str], IO[bytes] | None], parsed: Parsed = lambda part, root: None
) -> Iterator[Finding]:
    """Every relationship is followed. A part is read if `opened` gives it, and its tree handed to `parsed`."""
    names = Counter(name for name in package.zip.namelist() if not name.endswith("/"))
    spellings = Counter(map(str.lower, names.elements()))
    yield from (broken("The part is stored twice.", name) for name in names if spellings[name.lower()] > 1)
    used: set[str] = set()
    for part in ["", *names]:
        try:
            used.update(link.target for link in package.relationships(part).values())
            yield from _broken_relationships(package, part)
            if part.endswith(".xml") and package.entry(part).file_size and (xml := opened(part)):
                with xml:
                    yield from _broken_references(package, part, xml, parsed)
        except etree.XMLSyntaxError as error:
            yield broken(f"{MALFORMED} ({error.msg}).", part)
            if part == CONTENT_TYPES:
                return
    yield from _untyped(package, [name for name in names if name in used])


def _untyped(package: Package, parts: list[str]) -> Iterator[Finding]:
    types = package.parse(CONTENT_TYPES)
    entries = children(types, "Override")
    yield from doubled((entry.get("PartName", "").lower() for entry in entries), "part name", CONTENT_TYPES)
    entries = children(types, "Default")
    yield from doubled((entry.get("Extension", "").lower() for entry in entries), "extension", CONTENT_TYPES)
    yield from (
        broken("The part has no content type.", part) for part in parts if not package.content_type(part)
    )


def _broken_relationships(package: Package, part: str) -> Iterator[Finding]:
    if (listing := relationships_part(part)) not in package:
        return
    ids = (entry.get("Id", "") for entry in children(package.parse(listing), "Relationship"))
    yield from doubled(ids, "relationship id", listing)
    for kind, target, external in package.relationships(part).values():
        if external:
            continue
        if target not in package:
            yield broken(f"It refers to {target}, which is missing.", listing)
        elif _TYPED_KINDS.fullmatch(kind) and package.content_type(target) in ("application/xml", "text/xml"):
            yield broken("The part has no content type of its own.", target)


def _broken_references(package: Package, part: str, xml: IO[bytes], parsed: Parsed) -> Iterator[Finding]:
    relationships = package.relationships(part)
    for element in _with_references(xml, package.entry(part).file_size, partial(parsed, part)):
        for name, value in element.items():
            if name.startswith(RELATIONSHIP_NAMESPACES) and value and value not in relationships:
                yield broken(f"It uses the relationship {value}, which is not defined.", part)
            elif name == _IGNORABLE and (undeclared := set(value.split()) - set(element.nsmap)):
                yield broken(f"It names the prefix {min(undeclared)}, which is not declared.", part)


def _with_references(xml: IO[bytes], size: int, parsed: Callable[[Element], object]) -> Iterator[Element]:
    """At least the elements that have one. A tree is quicker to search, but a large sheet is never held as one."""
    if size > _SEARCHED_BYTES:
        for _, element in etree.iterparse(xml, resolve_entities=False):
            yield element
            element.clear()
        return
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    parsed(root := etree.fromstring(data := xml.read(), parser))
    for space in (*RELATIONSHIP_NAMESPACES, COMPATIBILITY):
        if space[1:-1].encode() in data or b"\0" in data[:8]:
            yield from root.xpath("/descendant::*/@n:*/..", namespaces={"n": space[1:-1]})
