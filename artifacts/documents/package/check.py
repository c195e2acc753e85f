"""Faults of the zip and its parts: the ones that make Office offer to repair a file."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from typing import BinaryIO

from lxml import etree

from artifacts.documents.findings import Finding, Severity
from artifacts.documents.package.elements import RELATIONSHIP_NAMESPACES, attribute, children, find
from artifacts.documents.package.kinds import open_package
from artifacts.documents.package.parts import CONTENT_TYPES, Package, relationships_part
from artifacts.system.file_types import Format

CODE_FONT = re.compile("mono|courier|consolas|menlo|code|verbatim|preformatted", re.IGNORECASE)


def _broken(cause: str, part: str = "") -> Finding:
    return Finding("broken_package", f"{cause} Make the file again from its source.", part, Severity.ERROR)


def faults(stream: BinaryIO, format: Format) -> Iterator[Finding]:
    if not zipfile.is_zipfile(stream) or CONTENT_TYPES not in (package := Package(stream)):
        yield _broken(f"It is not the .{format.extension} file that its name claims.")
        return
    names = Counter(name for name in package.zip.namelist() if not name.endswith("/"))
    yield from (_broken("The part is stored twice.", name) for name, count in names.items() if count > 1)
    sound = True
    for part in ["", *names]:
        try:
            found = list(_references(package, part))
        except etree.XMLSyntaxError as error:
            found = [_broken(f"Its XML, or that of its relationships, is broken ({error.msg}).", part)]
        sound = sound and not found
        yield from found
    if sound:
        yield from _untyped(package, list(names))
        opened = open_package(stream)
        if opened and opened.family is not format.family:
            yield _broken(f"It holds a {opened.family} file, which .{format.extension} is not the name for.")


def _references(package: Package, part: str) -> Iterator[Finding]:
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


def _untyped(package: Package, names: list[str]) -> Iterator[Finding]:
    types = package.parse(CONTENT_TYPES)
    known = {entry.get("Extension", "").lower() for entry in children(types, "Default")}
    listed = (entry.get("PartName", "") for entry in children(types, "Override"))
    typed = {package.entry(part).filename for part in listed if part in package}
    used = {relationship.target for name in names for relationship in package.relationships(name).values()}
    for name in names:
        if name in used and name not in typed and name.rpartition(".")[2].lower() not in known:
            yield _broken("The part has no content type.", name)


def code_in(package: Package) -> str:
    """The text that is set as program code, where `**` and `{{x}}` are meant to show."""
    slides = package.related(package.main, "slide")
    pieces: list[str] = []
    for part in (package.main, *slides, *package.related(package.main, "sharedStrings")):
        for run in package.xml(part).iter("{*}r"):
            properties = find(run, "rPr")
            looks = (
                attribute(find(run.getparent(), "pPr", "pStyle")),
                attribute(find(properties, "rStyle")),
                attribute(find(properties, "rFonts"), "ascii"),
                attribute(find(properties, "latin"), "typeface"),
                attribute(find(properties, "rFont")),
            )
            if CODE_FONT.search(" ".join(looks)):
                pieces += (node.text or "" for node in children(run, "t"))
    return "".join(pieces)
