"""Removes what only dropped content used: notes, comments, pictures, charts, headers and the addresses of links.

before = references(package)
...  # take content out
drop_unreferenced(package, before)
"""

from collections import defaultdict

from artifacts.documents.formats.word.review.revision_kinds import named
from artifacts.documents.formats.word.review.threads import forget, side_entries
from artifacts.documents.formats.word.stories import STORIES
from artifacts.documents.package.elements import RELATIONSHIP_NAMESPACES, Element, attribute, local, remove
from artifacts.documents.package.parts import Package

# The kind of note and its id, or a part and the id of one of its relationships.
References = set[tuple[str, str]]

_NOTES = {"footnoteReference": "footnotes", "endnoteReference": "endnotes", "commentReference": "comments"}
_SPACES = {
    "r": RELATIONSHIP_NAMESPACES[0][1:-1],
    "strict": RELATIONSHIP_NAMESPACES[1][1:-1],
    "o": "urn:schemas-microsoft-com:office:office",
}


def references(package: Package) -> References:
    found: References = set()
    for _, part in package.parts(*STORIES):
        root = package.tree(part)
        found.update((_NOTES[local(each)], attribute(each, "id")) for each in named(root, *_NOTES))
        for path in ("//@r:*", "//@strict:*", "//@o:relid"):
            found.update((part, str(key)) for key in root.xpath(path, namespaces=_SPACES))
    return found


def refers(element: Element) -> bool:
    """Whether anything within it is such a reference."""
    return bool(
        named(element, *_NOTES)
        or element.xpath("boolean(.//@r:* | .//@strict:* | .//@o:relid)", namespaces=_SPACES)
    )


def drop_unreferenced(package: Package, before: References) -> None:
    """Whatever nothing referred to in the first place is left alone."""
    # A note that goes may have held the only reference to something else.
    while lost := before - (now := references(package)):
        before, owners = now, defaultdict(set)
        for owner, key in lost:
            owners[owner].add(key)
        for owner, keys in owners.items():
            if owner == "comments":
                forget(package, keys)
            elif owner in _NOTES.values():
                for note in side_entries(package, owner):
                    if attribute(note, "id") in keys:
                        remove(note)
            elif owner in package:
                package.unrelate(owner, *keys, *_drawings_of_diagrams(package, owner, keys))


def _drawings_of_diagrams(package: Package, owner: str, keys: set[str]) -> list[str]:
    """SmartArt's data names its drawing by a relationship of the part that shows it."""
    links = (link for key, link in package.relationships(owner).items() if key in keys)
    data = (link.target for link in links if link.kind == "diagramData" and link.target in package)
    return [each.get("relId", "") for part in data for each in named(package.parse(part), "dataModelExt")]
