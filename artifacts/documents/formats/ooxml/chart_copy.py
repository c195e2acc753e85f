"""A second chart that can be changed without changing the first."""

from lxml import etree

from artifacts.documents.package.elements import children
from artifacts.documents.package.parts import Package, relationships_part


def copy_chart(package: Package, owner: str, part: str) -> tuple[str, str]:
    """With its workbook, styles and shapes. Returns the new part, and the id by which `owner` refers to it."""
    return _copy(package, owner, "chart", part, ())


def _copy(package: Package, owner: str, kind: str, part: str, within: tuple[str, ...]) -> tuple[str, str]:
    is_xml = part.endswith(".xml")
    content = etree.tostring(package.tree(part), encoding="unicode") if is_xml else package.read(part)
    copy, key = package.add(owner, kind, part, package.content_type(part), content)
    listing, ids = relationships_part(part), {}
    for entry in children(package.tree(listing), "Relationship") if listing in package else ():
        old, whole = entry.get("Id", ""), entry.get("Type", "")
        own, target, external = package.relationships(part)[old]
        if external or own == "image" or target not in package or target in (part, *within):
            ids[old] = package.relate(copy, whole, target, external=external)
        else:
            ids[old] = _copy(package, copy, whole, target, (part, *within))[1]
    for each in package.tree(copy).iter("{*}*") if is_xml and ids else ():
        for name, value in each.items():
            if "/relationships}" in str(name):
                each.set(name, ids.get(str(value), value))
    return copy, key
