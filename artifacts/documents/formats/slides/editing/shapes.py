"""Deletes a shape, with the animations, connectors' ends and comments that name it."""

from functools import partial

from artifacts.documents.formats.ooxml.alternates import ALTERNATE
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.slides.editing import animations, traces
from artifacts.documents.formats.slides.editing.deck import Deck, Stage
from artifacts.documents.formats.slides.editing.links import Links
from artifacts.documents.formats.slides.editing.targets import Target
from artifacts.documents.formats.slides.layouts import (
    SHAPES,
    Slide,
    identity,
)
from artifacts.documents.package.elements import Element, attribute, local, remove


def whole_of(shape: Element) -> Element:
    """With the stand-in that older programs show, if it has one."""
    choice = shape.getparent()
    holder = None if choice is None else choice.getparent()
    return (
        holder
        if holder is not None and holder.tag == ALTERNATE and choice is not None and len(choice) == 1
        else shape
    )


def words_of(deck: Deck, target: Target) -> list[str]:
    found = deck.passages_at(target.slide, target.at)
    return [each.map.text for each in found[:8]]


def delete_shape(deck: Deck, target: Target) -> None:
    deck.claim(target.slide, [target.shape], Use.DELETE, target.at)
    take_out(deck, target.slide, target.shape)
    deck.say(f"Deleted {target.at}", *words_of(deck, target))


def take_out(deck: Deck, slide: Slide, shape: Element) -> None:
    deck.gone.add(shape)
    deck.one(Links).watch(slide)
    deck.later(Stage.SHAPES, partial(detach, deck, slide, whole_of(shape)))


def detach(deck: Deck, slide: Slide, shape: Element, *, is_moved: bool = False) -> bool:
    """With a group that held nothing else. Returns whether it was animated."""
    ids = {each.get("id", "") for each in shape.iter("{*}cNvPr")}
    while (group := shape.getparent()) is not None:
        remove(shape)
        if local(group) != "grpSp" or any(local(each) in SHAPES or each.tag == ALTERNATE for each in group):
            break
        ids.add(attribute(identity(shape := group), "id"))
    for end in [each for each in slide.root.iter("{*}stCxn", "{*}endCxn") if each.get("id") in ids]:
        remove(end)
    if deck.package.related(slide.part, "comments"):
        from artifacts.documents.formats.slides.editing.comments import Comments

        deck.one(Comments).forget_shapes(slide, ids, are_kept=is_moved)
    if slide is deck.slides[0]:
        traces.forget_thumbnail(deck)
    return animations.forget_shapes(slide.root, ids)
