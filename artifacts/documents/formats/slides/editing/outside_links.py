"""What a part of another deck draws from outside its file: such an address is often somebody's private folder."""

from artifacts.documents.formats.ooxml.chart_workbook import Layout, write_workbook
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.package.elements import find, relationship_id, remove
from artifacts.documents.package.parts import Relationship


def settle(deck: Deck, part: str, key: str, link: Relationship) -> None:
    """A chart gets a workbook of the values that it shows. Anything else would be blank without its link."""
    package = deck.package
    root = package.tree(part)
    data = next(root.iter("{*}externalData"), None)
    if relationship_id(data) != key:
        message = (
            f"What was copied is linked to {link.target}, outside the file; its readers can see that address."
        )
        deck.report.warn("outside_link", message)
        return
    package.unrelate(part, key)
    remove(data)
    series = root.findall("{*}chart/{*}plotArea/*/{*}ser")
    if series and find(root, "pivotSource") is None:
        list(write_workbook(package, part, series, Layout.of(series)))
    deck.say("A copied chart keeps its values, but not its link to a workbook outside the other deck")
