"""Whether a zip is the office package that its name claims, and why not, at three depths.

`is_listed_as` reads the zip's directory, which is all that delivery can afford. `open_as` reads the start of the
main part, before a file is changed or used as a template. `faults` reads every part.
"""

import zipfile
from collections import Counter
from collections.abc import Iterator
from typing import BinaryIO

from lxml import etree

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.findings import Finding, Severity
from artifacts.documents.package import limits
from artifacts.documents.package.elements import RELATIONSHIP_NAMESPACES
from artifacts.documents.package.opening import Opened, container_of, open_package
from artifacts.documents.package.parts import CONTENT_TYPES, Package, relationships_part
from artifacts.system.file_types import Container, Family, Format

_MAIN_FOLDERS = {Family.DOCUMENT: "word", Family.SHEET: "xl", Family.SLIDES: "ppt"}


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
    """What makes Office refuse an OOXML file or offer to repair it. The file has passed `limits.check`."""
    if not zipfile.is_zipfile(stream) or CONTENT_TYPES not in (package := Package(stream)):
        yield _broken(_misnamed(format))
    elif broken := list(_broken_parts(package)):
        yield from broken
    else:
        used = {link.target for part in ("", *package) for link in package.relationships(part).values()}
        untyped = (part for part in package if part in used and not package.content_type(part))
        yield from (_broken("The part has no content type.", part) for part in untyped)
        if (opened := open_package(stream)) and opened.family is not format.family:
            yield _broken(_misnamed(format, opened))


def _misnamed(format: Format, opened: Opened | None = None) -> str:
    holds = f" It holds a {opened.family} file." if opened and opened.family is not format.family else ""
    return f"It is not the .{format.extension} file that its name claims.{holds}"


def _broken(cause: str, part: str = "") -> Finding:
    return Finding("broken_package", f"{cause} Make the file again from its source.", part, Severity.ERROR)


def _broken_parts(package: Package) -> Iterator[Finding]:
    names = Counter(name for name in package.zip.namelist() if not name.endswith("/"))
    yield from (_broken("The part is stored twice.", name) for name, count in names.items() if count > 1)
    for part in ["", *names]:
        try:
            yield from _broken_references(package, part)
        except etree.XMLSyntaxError as error:
            yield _broken(f"Its XML, or that of its relationships, is broken ({error.msg}).", part)


def _broken_references(package: Package, part: str) -> Iterator[Finding]:
    relationships = package.relationships(part)
    for relationship in relationships.values():
        if not relationship.external and relationship.target not in package:
            yield _broken(f"It refers to {relationship.target}, which is missing.", relationships_part(part))
    if part.endswith(".xml") and package.entry(part).file_size:
        with package.open(part) as xml:
            for _, element in etree.iterparse(xml, resolve_entities=False):
                for name, value in element.items():
                    if name.startswith(RELATIONSHIP_NAMESPACES) and value and value not in relationships:
                        yield _broken(f"It uses the relationship {value}, which is not defined.", part)
                element.clear()
