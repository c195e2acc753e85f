"""Moves or copies a shape to another place or slide."""

from artifacts.documents.content.reading_order import Box
from artifacts.documents.content.requests import Beside
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.ooxml.markup import require_transitional
from artifacts.documents.formats.slides.contrast import LOST, background_of, make_readable
from artifacts.documents.formats.slides.editing.carrying import Carrier
from artifacts.documents.formats.slides.editing.columns import set_width
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.formats.slides.editing.fitting import Fitting
from artifacts.documents.formats.slides.editing.links import Links
from artifacts.documents.formats.slides.editing.places import set_box
from artifacts.documents.formats.slides.editing.relayout import ORPHAN
from artifacts.documents.formats.slides.editing.room import Room
from artifacts.documents.formats.slides.editing.shapes import detach, whole_of, words_of
from artifacts.documents.formats.slides.editing.slide_copies import bring_table_styles
from artifacts.documents.formats.slides.editing.targets import Kind, Target
from artifacts.documents.formats.slides.layouts import (
    Slide,
    placeholder_of,
)
from artifacts.documents.package.elements import Element


def transfer_shape(deck: Deck, origin: Deck | None, target: Target, place: Target, beside: Beside) -> None:
    """Copies a shape from `origin`, or without one moves it. It keeps its place unless that is taken."""
    require_transitional(deck.package)
    source, slide, shape = target.slide, place.slide, target.shape
    if target.kind is Kind.TITLE:
        raise InputError(f"A slide has one title: `set` {place.slide_at}.title instead.")
    box = next((box for each, box in source.placed() if each is shape), None)
    if box is None:
        raise InputError(f"{target.at} has no place of its own on its slide: `insert` its content instead.")
    deck.claim(slide, [], Use.CHANGE, place.at)
    if origin is None:
        deck.claim(source, [shape], Use.MOVE, target.at)
    if origin is not None and origin.size != deck.size:
        scale = min(deck.size.width / origin.size.width, deck.size.height / origin.size.height)
        box = Box(*(each * scale for each in (box.left, box.top, box.right, box.bottom)))
    room, is_within = Room(deck, slide), origin is None and source is slide
    if is_within or not room.is_free(box):
        anchor = place.element if place.kind is not Kind.SLIDE else None
        box = room.for_shape(target, box, anchor, beside.is_after, shape if is_within else None)
    if is_within:
        if whole_of(shape).getparent() is not slide.tree:
            raise InputError(
                f"{target.at} is part of a group, in which it stays; it can move to another slide."
            )
        new = shape
    else:
        whole = _carried(deck, origin, target, slide)
        new = next(whole.iter(str(shape.tag)))
        if (own := placeholder_of(new)) is not None:
            own.set("idx", ORPHAN)
    for each in list(whole_of(new).iter("{*}sp", "{*}pic", "{*}graphicFrame")):
        set_box(each, box)
    set_width(new, box.width)
    slide.refresh()
    deck.one(Fitting).watch(new)
    if not is_within and make_readable(slide, [new], background_of(source), LOST):
        deck.report.warn(
            "recoloured",
            "Its text could not be read on its new background, and has another colour.",
            target.at,
        )
    where = f"onto {place.at}" if place.kind is Kind.SLIDE else beside.named(place.at)
    deck.say(
        f"{'Moved' if origin is None else 'Copied'} {target.at} {where}", *words_of(origin or deck, target)
    )


def _carried(deck: Deck, origin: Deck | None, target: Target, slide: Slide) -> Element:
    whole = whole_of(target.shape)
    if origin is not None:
        require_transitional(origin.package)
        bring_table_styles(deck.package, origin.package, whole)
        return deck.one(Carrier, origin.package).shape(whole, target.slide, slide)
    deck.one(Links).watch(target.slide)
    if detach(deck, target.slide, whole, is_moved=True):
        deck.report.lost("Its animation did not move with it.", target.at)
    return deck.one(Carrier, deck.package).shape(whole, target.slide, slide, is_moved=True)
