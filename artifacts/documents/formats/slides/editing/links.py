"""Releases the pictures, charts and links that a page has stopped using."""

from collections.abc import Iterator

from artifacts.documents.formats.slides.editing.deck import Deck, Stage
from artifacts.documents.formats.slides.layouts import Slide
from artifacts.documents.package.elements import RELATIONSHIP_NAMESPACES, Element
from artifacts.documents.package.parts import Package

# A page names these in its XML for as long as it uses them. Others, such as its layout, it just has.
_NAMED = {
    "image",
    "hdphoto",
    "media",
    "video",
    "audio",
    "hyperlink",
    "chart",
    "chartEx",
    "oleObject",
    "package",
}
_NAMED |= {"tags", *(f"diagram{part}" for part in ("Data", "Layout", "QuickStyle", "Colors", "Drawing"))}


def references(element: Element) -> Iterator[tuple[Element, str, str]]:
    """Each element within that names a relationship, with the attribute and the id."""
    for each in element.iter("{*}*"):
        for name, key in each.items():
            if key and name.startswith(RELATIONSHIP_NAMESPACES):
                yield each, name, key


def drawings_of(package: Package, data: str) -> list[Element]:
    """SmartArt's data names the slide's relationship to its drawn shapes."""
    return list(package.tree(data).iter("{*}dataModelExt")) if data in package else []


class Links:
    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        self._pages: dict[Slide, None] = {}
        deck.later(Stage.LINKS, self._release)

    def watch(self, page: Slide) -> None:
        self._pages[page] = None

    def _release(self) -> None:
        package = self._deck.package
        for page in self._pages:
            known = package.relationships(page.part) if page.part in package else {}
            kinds = {*_NAMED, "slide"} if page.layout else _NAMED
            if not (named := [key for key, one in known.items() if one.kind in kinds]):
                continue
            used = {key for _, _, key in references(page.root)}
            for data in [
                known[key].target for key in used if key in known and known[key].kind == "diagramData"
            ]:
                used |= {each.get("relId", "") for each in drawings_of(package, data)}
            package.unrelate(page.part, *(key for key in named if key not in used))
