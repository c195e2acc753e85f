"""What `move` and `copy` do, which depends on what goes where."""

from artifacts.documents.content.requests import Beside
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.ooxml.claims import Claims
from artifacts.documents.formats.slides.editing import tables, texts, traces
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.formats.slides.editing.slide_list import SlideList
from artifacts.documents.formats.slides.editing.targets import FRAMES, Kind, Target, target_of


def transfer(deck: Deck, origin: Deck | None, at: str, beside: Beside) -> None:
    """Copies from `origin`, which may be the deck itself, or without one moves."""
    target = target_of(origin or deck, at)
    place = None if beside.edge else target_of(deck, beside.at)
    if target.kind is Kind.SLIDE:
        _slide(deck, origin, target, place, beside)
    elif target.kind not in (*FRAMES, Kind.ROW, Kind.COLUMN, Kind.PARAGRAPH, Kind.NOTES):
        raise target.refusal()
    elif place is None:
        raise InputError(
            f"Only a slide goes to the {beside.edge} of a deck, and {target.at} is {target.kind}: "
            f"for its slide, name {target.slide_at}."
        )
    elif target.kind in (Kind.ROW, Kind.COLUMN):
        _line(deck, origin, target, place, beside)
    elif target.kind in (Kind.PARAGRAPH, Kind.NOTES) or (
        target.kind is Kind.SHAPE and (place.kind is Kind.PARAGRAPH or place.kind is Kind.NOTES)
    ):
        if place.kind not in texts.TEXTS:
            hint = f"; to take the whole slide, name {target.slide_at}" * (target.holder is Kind.TITLE)
            raise InputError(
                f"{target.at} is text, which goes beside a paragraph, or into a shape or notes, "
                f"and {place.at} is {place.kind}{hint}."
            )
        texts.transfer_text(deck, origin, target, place, beside)
    else:
        from artifacts.documents.formats.slides.editing.shape_moves import transfer_shape

        if origin is deck:
            target = target_of(origin := deck.one(_as_read), target.at)
        transfer_shape(deck, origin, target, place, beside)


def _as_read(deck: Deck) -> Deck:
    return Deck(deck.stored, Report(), Claims())


def _slide(deck: Deck, origin: Deck | None, target: Target, place: Target | None, beside: Beside) -> None:
    if place and place.kind is not Kind.SLIDE and place.holder is not Kind.TITLE:
        raise InputError(
            f"A slide goes beside a slide, such as {place.slide_at}, and {place.at} is {place.kind}."
        )
    neighbour, where = place.slide if place else None, beside.named(place.slide_at if place else "")
    if origin is None:
        deck.one(SlideList).move(target, beside, neighbour)
        deck.say(f"Moved {target.at} {where}", traces.title_of(target.slide.root))
    else:
        from artifacts.documents.formats.slides.editing.slide_copies import copy_slide

        copy_slide(deck, deck.stored if origin is deck else origin.package, target, beside, neighbour, where)


def _line(deck: Deck, origin: Deck | None, target: Target, place: Target, beside: Beside) -> None:
    if not (place.row if target.kind is Kind.ROW else place.column):
        table = place.whole if place.holder is Kind.TABLE else target.whole
        example = f"{table}.{'r' if target.kind is Kind.ROW else 'c'}1"
        raise InputError(
            f"{target.at} goes beside {target.kind} such as {example}, and {place.at} is {place.kind}."
        )
    place = place._replace(kind=target.kind)
    if origin is None:
        tables.move_line(deck, target, place, beside)
    else:
        tables.copy_line(deck, origin, target, place, beside)
