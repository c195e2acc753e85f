"""Which parts of a docx may need more than new words. A plain letter has none, and is spared the rest."""

import re

from artifacts.documents.content.templates.filling import Filling
from artifacts.documents.package.parts import Package

_ASKING = re.compile(rb'sdt[ >]|(?:descr|title)="[^"]*\{')
_FIELD = re.compile(r"(?i)MERGEFIELD|=|\{|%7B")


def parts_to_expand(package: Package, filling: Filling) -> list[str]:
    """The body comes first, since its loops take their notes with them."""
    found = []
    for part in (package.main, *package.related(package.main, "header", "footer", "footnotes", "endnotes")):
        root = package.tree(part)
        text = "".join([each.text or "" for each in root.iter("{*}t")])
        codes = [
            each.text or "".join(map(str, each.values()))
            for each in root.iter("{*}instrText", "{*}fldSimple")
        ]
        links = (link.target for link in package.relationships(part).values() if link.external)
        if (
            ("{" in text and filling.may_expand(text))
            or _ASKING.search(package.as_opened(part))
            or _FIELD.search("".join(codes))
            or any("{" in link or "%7b" in link.lower() for link in links)
        ):
            found.append(part)
    return list(dict.fromkeys(found))
