"""A cover in a deck that has no layout for one."""

from dataclasses import replace

from artifacts.documents.content.reading_order import Box
from artifacts.documents.formats.ooxml.markup import EMU_PER_POINT
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.formats.slides.editing.fitting import Fitting, set_size
from artifacts.documents.formats.slides.editing.places import set_box
from artifacts.documents.formats.slides.layouts import Slide, drawn_on
from artifacts.documents.package.elements import Element, child, children, find, local

# Shares of the slide's height.
_TITLE, _SUBTITLE = (0.2, 0.52), (0.55, 0.8)
_TITLE_SIZE, _SUBTITLE_SIZE = 0.09, 0.048


def centre(deck: Deck, slide: Slide, title: Element, subtitle: Element | None) -> None:
    """A title that stands on a band or a picture stays there, since its colour is for that place."""
    page, own = deck.size, slide.box(title)
    if own is None:
        return
    area = Box(page.width * 0.1, 0, page.width * 0.9, 0)
    places = [(subtitle, _SUBTITLE, "t"), (title, _TITLE, "b")]
    if _is_on_artwork(slide, title, own, page):
        places = [(subtitle, (0.35, 0.75), "ctr")]
    for shape, (top, bottom), anchor in places:
        if shape is None:
            continue
        set_box(shape, replace(area, top=page.height * top, bottom=page.height * bottom))
        for settings in children(find(shape, "txBody"), "bodyPr"):
            settings.set("anchor", anchor)
        for paragraph in children(find(shape, "txBody"), "p"):
            properties = find(paragraph, "pPr")
            properties = child(paragraph, "pPr", 0) if properties is None else properties
            properties.attrib.update({"algn": "ctr", "marL": "0", "indent": "0"})
            size = _TITLE_SIZE if shape is title else _SUBTITLE_SIZE
            set_size(paragraph, round(page.height * size / EMU_PER_POINT))
        deck.one(Fitting).watch(shape)


def _is_on_artwork(slide: Slide, title: Element, box: Box, page: Box) -> bool:
    roots = (slide.root, *slide.templates.values())
    ground = next((each for root in roots for each in root.iterfind("{*}cSld/{*}bg/*")), None)
    drawn = (pair for part in slide.backdrops() for pair in slide.placed(drawn_on(slide.templates[part])))
    return find(ground, "blipFill") is not None or any(
        shape is not title
        and place.within(box).area > box.area / 2
        and (place.area < page.area * 0.9 or local(shape) == "pic")
        for shape, place in (*drawn, *slide.placed())
    )
