"""The parts of a docx that hold text."""

from artifacts.documents.package.elements import Element
from artifacts.documents.package.parts import Package

SIDE_STORIES = ("header", "footer", "footnotes", "endnotes", "comments")
STORIES = ("officeDocument", *SIDE_STORIES)


def stories(package: Package) -> list[Element]:
    return [package.tree(part) for _, part in package.parts(*STORIES)]


def text_boxes(node: Element) -> list[Element]:
    """With the copies that are stored for old programs, and without those that lie in another."""
    holder = next(node.iterancestors("{*}txbxContent"), None)
    boxes = node.iter("{*}txbxContent")
    return [box for box in boxes if next(box.iterancestors("{*}txbxContent"), None) is holder]
