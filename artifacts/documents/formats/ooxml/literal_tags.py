"""Notes in a file's properties which of its `{{tags}}` came as values, so that `check` takes them for text.

Only checksums are kept: the words may later be taken out of the document.
"""

import zlib
from collections.abc import Iterable

from lxml import etree

from artifacts.documents.package.elements import children, integer, namespace
from artifacts.documents.package.parts import Package

_KIND, NAME = "custom-properties", "DuDuClawText"
_TYPE = "application/vnd.openxmlformats-officedocument.custom-properties+xml"
_BASE = "http://schemas.openxmlformats.org/officeDocument/2006/"
_USER_DEFINED = "{D5CDD505-2E9C-101B-9397-08002B2CF9AE}"
# Office keeps 255 characters of a property.
_PER_PROPERTY = 28


def checksum(tag: str) -> str:
    return f"{zlib.crc32(''.join(tag.split()).encode()):08x}"


def noted(package: Package) -> set[str]:
    root = package.related_xml("", _KIND)
    own = (each for each in children(root, "property") if each.get("name", "").startswith(NAME))
    return {word for each in own for value in each for word in (value.text or "").split()}


def note(package: Package, tags: Iterable[str]) -> None:
    # The strict flavour of the format spells all of this otherwise.
    if package.is_strict or not (new := sorted(set(map(checksum, tags)) - noted(package))):
        return
    if not package.related("", _KIND):
        package.add("", _KIND, "docProps/custom.xml", _TYPE, f'<Properties xmlns="{_BASE}{_KIND}"/>')
    root = package.tree(package.related("", _KIND)[0])
    last = max((integer(each.get("pid")) for each in children(root, "property")), default=1)
    for number, start in enumerate(range(0, len(new), _PER_PROPERTY), last + 1):
        words = new[start : start + _PER_PROPERTY]
        own = etree.SubElement(
            root, namespace(root) + "property", fmtid=_USER_DEFINED, pid=str(number), name=f"{NAME}{number}"
        )
        types = f"{_BASE}docPropsVTypes"
        etree.SubElement(own, f"{{{types}}}lpwstr", nsmap={"vt": types}).text = " ".join(words)
