"""What Word counts by section and LibreOffice does not, written out in a copy that is to be printed."""

import re
from functools import partial

from artifacts.documents.content.blocks import Aside
from artifacts.documents.formats.word.combining.fields import rewrite_codes
from artifacts.documents.formats.word.combining.markup import put
from artifacts.documents.formats.word.sections import Sections
from artifacts.documents.package.copying import Copier
from artifacts.documents.package.elements import (
    RELATIONSHIP_NAMESPACES,
    Element,
    attribute,
    child,
    find,
    is_true,
    local,
    namespace,
    relationship_id,
    remove,
)
from artifacts.documents.package.parts import Package

_FIELD = re.compile(r"(?i)^\s*SECTIONPAGES")
_FIRST_ID = 2**30 + 2**20


def count_section_pages(package: Package, root: Element, parts: set[str]) -> None:
    """As the number of a section's last page, in its own copy of the headers and footers in `parts`."""
    main, copier = package.main, Copier(package, package)
    originals: set[str] = set()
    used: set[str] = set()
    shown: dict[tuple[str, str], str] = {}
    sections = [*root.iterfind(".//{*}pPr/{*}sectPr"), *root.iterfind("{*}body/{*}sectPr")]
    for number, section in enumerate(sections):
        for reference in list(section.iterchildren("{*}headerReference", "{*}footerReference")):
            shown[local(reference), attribute(reference, "type", "default")] = relationship_id(reference)
            originals.add(relationship_id(reference))
            remove(reference)
        name, last = f"DuDuClawSection{number}", _last_paragraph(section)
        is_counted = (
            last is not None and attribute(find(section, "pgNumType"), "start", "" if number else "1") == "1"
        )
        for edge in ("bookmarkStart", "bookmarkEnd") if is_counted else ():
            assert last is not None
            put(
                child(last, edge),
                id=_FIRST_ID + number,
                **({"name": name} if edge == "bookmarkStart" else {}),
            )
        for (kind, pages), key in shown.items():
            own = key
            if is_counted and (link := package.relationships(main).get(key)) and link.target in parts:
                own = copier.carried(main, key, main)
                copy = package.tree(package.relationships(main)[own].target)
                rewrite_codes(copy, partial(_FIELD.sub, f" PAGEREF {name}"))
            reference = put(child(section, kind, 0), type=pages)
            reference.set(RELATIONSHIP_NAMESPACES[package.is_strict] + "id", own)
            used.add(own)
    # A copy that is prepared again then has nothing left to count.
    package.unrelate(main, *originals - used)


def _last_paragraph(section: Element) -> Element | None:
    """LibreOffice drops an empty paragraph that only ends a section, and a bookmark in it."""
    own = next(section.iterancestors("{*}p"), section)
    if own.find(".//{*}r") is not None or (before := own.getprevious()) is None:
        return own if local(own) == "p" else None
    return next(reversed(list(before.iter("{*}p"))), None)


def number_footnotes(package: Package, root: Element) -> None:
    """Each gets its number as a mark of its own. LibreOffice would restart them at every chapter's heading."""
    formats = (each.find("{*}numFmt") for each in root.iter("{*}footnotePr"))
    usual = find(package.related_xml(package.main, "settings"), "footnotePr", "numFmt")
    if any(attribute(each, default="decimal") != "decimal" for each in (*formats, usual)):
        return
    sections = Sections(package, root, lambda _: None)
    for paragraph in list(root.iter("{*}p")):
        for reference in paragraph.findall(".//{*}footnoteReference"):
            if not is_true(attribute(reference, "customMarkFollows")):
                mark = reference.makeelement(namespace(reference) + "t")
                mark.text = str(sections.note_number(Aside.FOOTNOTE))
                put(reference, customMarkFollows=1).addnext(mark)
        if find(paragraph, "pPr", "sectPr") is not None:
            sections.next()
    for restart in root.findall(".//{*}footnotePr/{*}numRestart"):
        remove(restart)
