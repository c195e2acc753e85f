"""Office stores some things twice: as a choice for new programs, and as a fallback for old ones.

A view is live over the XML, so it steps around each fallback instead of removing it.
"""

from collections.abc import Iterator

from artifacts.documents.package.elements import COMPATIBILITY, Element, children, local

ALTERNATE = COMPATIBILITY + "AlternateContent"
FALLBACK = COMPATIBILITY + "Fallback"


def chosen(parent: Element | None, *names: str) -> Iterator[Element]:
    """The children with these local names, as a new program sees them."""
    for child in () if parent is None else parent:
        if child.tag == ALTERNATE:
            for choice in children(child, "Choice"):
                yield from chosen(choice, *names)
        elif local(child) in names:
            yield child


def is_fallback(element: Element) -> bool:
    return next(element.iterancestors(FALLBACK), None) is not None


def descendants(root: Element, *names: str) -> Iterator[Element]:
    return (element for element in root.iter(*("{*}" + name for name in names)) if not is_fallback(element))
