"""A docx's styles without the hundred unused table styles that many templates carry, and that take most of the time."""

import re

from lxml import etree

from artifacts.documents.package.elements import attribute, children, find, is_true, remove
from artifacts.documents.package.parts import Package

_NAMED = re.compile(rb"""(?:tblStyle|defaultTableStyle)\s[^>]*?val=["']([^"']*)""")


def slim_styles(package: Package) -> dict[str, bytes]:
    """For the part that holds them. They lay out the same pages."""
    for part in package.related(package.main, "styles"):
        texts = (package.read(each) for each in package if each.endswith(".xml") and each != part)
        used = [name.decode(errors="replace") for text in texts for name in set(_NAMED.findall(text))]
        root = package.parse(part)
        tables = (each for each in children(root, "style") if attribute(each, "type") == "table")
        unused = {
            attribute(each, "styleId"): each for each in tables if not is_true(attribute(each, "default"))
        }
        for name in used:
            if (style := unused.pop(name, None)) is not None:
                used.append(attribute(find(style, "basedOn")))
        for each in (*unused.values(), find(root, "latentStyles")):
            remove(each)
        return {part: etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)}
    return {}
