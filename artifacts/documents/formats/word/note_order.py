"""Stores footnotes and endnotes as Word does: in the order of the text, and numbered through.

LibreOffice pairs a mark with its note by that order, and would otherwise print another note's words.
"""

from artifacts.documents.package.elements import Element, attribute, children, integer, namespace
from artifacts.documents.package.parts import Package

_KINDS = ("footnote", "endnote")


def note_marks(package: Package) -> list[Element]:
    return list(package.tree(package.main).iter(*(f"{{*}}{kind}Reference" for kind in _KINDS)))


def put_notes_in_order(package: Package) -> None:
    for kind in _KINDS:
        for part in package.related(package.main, f"{kind}s"):
            root, marks = package.tree(part), list(package.tree(package.main).iter(f"{{*}}{kind}Reference"))
            notes = {attribute(each, "id"): each for each in children(root, kind)}
            rules = {key for key, each in notes.items() if attribute(each, "type", "normal") != "normal"}
            used = (attribute(mark, "id") for mark in marks)
            order = [key for key in dict.fromkeys([*used, *notes]) if key in notes and key not in rules]
            first = max(map(integer, rules), default=0) + 1
            ids = {key: str(number) for number, key in enumerate(order, first)}
            root.extend(map(notes.__getitem__, order))
            for each in (*marks, *map(notes.__getitem__, order)):
                if (key := attribute(each, "id")) in ids:
                    each.set(namespace(each) + "id", ids[key])
