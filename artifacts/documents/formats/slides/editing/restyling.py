"""Gives a slide from another deck the design of this one."""

from artifacts.documents.content.reading_order import Box
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.formats.slides.editing.layout_look import take_look, take_place
from artifacts.documents.formats.slides.editing.places import content_area, is_seen, set_box
from artifacts.documents.formats.slides.editing.prose import Marker
from artifacts.documents.formats.slides.editing.text_boxes import (
    content_of,
    loose_texts,
    make_placeholder,
    markers_of,
)
from artifacts.documents.formats.slides.layouts import TITLES, Slide, placeholder_type
from artifacts.documents.formats.slides.measuring import has_text
from artifacts.documents.package.elements import (
    Element,
    find,
    local,
)


def take_text_boxes(slide: Slide, page: Box) -> dict[Element, dict[Element, Marker]]:
    """Its title, and a text box that is all its body. Returns the markers that their paragraphs had."""
    title, bodies = loose_texts(slide, page)
    content = content_of(slide, page)
    kinds = {} if title is None else {title: "title"}
    is_alone = len(bodies) == 1 and all(placeholder_type(each) in ("", *TITLES) for each in content)
    if (
        is_alone
        and len(content) > 1
        and content[bodies[0]].width > page.width / 2
        and content[bodies[0]].top < page.height * 0.4
    ):
        kinds[bodies[0]] = "obj"
    taken = {shape: markers_of(slide, shape) for shape in kinds}
    for shape, kind in kinds.items():
        make_placeholder(shape, kind)
    slide.refresh()
    return taken


def take_design(deck: Deck, slide: Slide, is_resized: bool) -> None:
    """Its placeholders look as this deck's do, and go to their places unless something else stands there."""
    content = content_of(slide, deck.size)
    texts = [each for each in content if local(each) == "sp" and placeholder_type(each) and has_text(each)]
    others = [each for each in content if each not in texts]
    for shape in texts:
        slot = next(filter(None, map(slide.box, slide.lineage(shape)[1:])), None)
        is_free = slot is not None and all(
            slot.within(content[each]).area < slot.area / 20 for each in others
        )
        lies_on = any(content[each].within(content[shape]).area > content[shape].area / 2 for each in others)
        if is_free and not lies_on and (not others or placeholder_type(shape) in TITLES):
            take_place(shape)
        has_ground = lies_on or is_seen(shape) or find(slide.root, "cSld", "bg") is not None
        take_look(slide, shape, keeps_colour=has_ground)
    is_alone = len(others) == 1 and all(placeholder_type(each) in TITLES for each in texts)
    if (
        is_resized
        and is_alone
        and next(others[0].iter("{*}chart"), None) is not None
        and others[0].getparent() is slide.tree
    ):
        set_box(others[0], content_area(slide, deck.size))
