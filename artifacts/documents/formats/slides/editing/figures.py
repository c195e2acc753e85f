"""Swaps what a picture or a chart shows."""

from artifacts.documents.content.blocks import Picture
from artifacts.documents.content.reading_order import Box
from artifacts.documents.content.requests import ChartChange
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml import media
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.ooxml.markup import element, require_transitional
from artifacts.documents.formats.slides.editing import traces
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.formats.slides.editing.links import Links
from artifacts.documents.formats.slides.editing.places import is_vacant, set_box
from artifacts.documents.formats.slides.editing.targets import Kind, Target
from artifacts.documents.formats.slides.layouts import Slide, identity, placeholder_type
from artifacts.documents.package.elements import Element, attribute, children, find, integer

_PLAYED = ("{*}videoFile", "{*}audioFile", "{*}quickTimeFile", "{*}wavAudioFile")
_FOR_PICTURES = ("pic", "obj", "clipArt")


def _only(target: Target, kind: str) -> Target:
    """A slide stands for its one picture or chart, or for the one placeholder that waits for a picture."""
    named = target.slide.named
    found = [at for at in named if at.startswith(f"{target.at}.{kind}")]
    waiting = [at for at, each in named.items() if kind == "picture" and _awaits_picture(each)]
    if len(found := found or waiting) != 1:
        choice = f"name one of {', '.join(found[:8])}" if found else "`insert` one beside a shape"
        raise InputError(f"{target.at} has {len(found) or 'no'} {kind}s: {choice}.")
    own = Kind.CHART if kind == "chart" else Kind.SHAPE if found == waiting else Kind.PICTURE
    return Target(own, found[0], target.slide, found[0], named[found[0]])


def _awaits_picture(shape: Element) -> bool:
    return is_vacant(shape) and placeholder_type(shape) in _FOR_PICTURES


def swap_picture(deck: Deck, target: Target, picture: Picture) -> None:
    target = _only(target, "picture") if target.kind is Kind.SLIDE else target
    shape = target.element
    if shape is None or not (
        target.kind is Kind.PICTURE
        or (
            target.kind is Kind.SHAPE
            and (_awaits_picture(shape) or find(shape, "spPr", "blipFill") is not None)
        )
    ):
        raise target.refusal(f"`picture` takes an address like {target.slide_at}.picture1")
    deck.claim(target.slide, [shape], Use.REPLACE, target.at)
    slide = deck.page_of(shape) or target.slide
    if _awaits_picture(shape) and find(shape, "spPr", "blipFill") is None:
        as_picture(deck, shape)
    old = show_picture(deck, slide, shape, picture)
    if slide is deck.slides[0]:
        traces.forget_thumbnail(deck)
    what = (
        "the cover picture of the film or sound"
        if next(shape.iter(*_PLAYED), None) is not None
        else "the picture"
    )
    told = f'; its description was "{old[:80]}" and is now "{picture.description[:80]}"' if old else ""
    deck.say(f"Swapped {what} {target.at}{told}")


def show_picture(deck: Deck, slide: Slide, shape: Element, picture: Picture) -> str:
    """Returns what described the old one."""
    box = slide.box(shape) or Box(0, 0, 0, 0)
    fill = next(shape.iter("{*}blipFill"))
    media.show_picture(deck.package, slide.part, fill, picture)
    deck.one(Links).watch(slide)
    width, height = _fitted(shape, box, picture)
    left, top = box.left + (box.width - width) / 2, box.top + (box.height - height) / 2
    set_box(shape, Box(left, top, left + width, top + height))
    own = identity(shape)
    assert own is not None
    old = own.get("descr") or own.get("title") or ""
    # What described the old picture would be untrue of the new one, and its name is often that of its file.
    own.attrib.pop("title", None)
    own.attrib.update({"descr": picture.description, "name": f"Picture {own.get('id')}"})
    return old


def _fitted(shape: Element, box: Box, picture: Picture) -> tuple[float, float]:
    """A group may stretch its members more one way than the other."""
    stretch = 1.0
    for frame in (find(group, "grpSpPr", "xfrm") for group in shape.iterancestors("{*}grpSp")):
        shown, own = (
            [integer(attribute(find(frame, name), side)) or 1 for side in ("cx", "cy")]
            for name in ("ext", "chExt")
        )
        stretch *= (shown[0] / own[0]) / (shown[1] / own[1])
    width, height = media.fitted(picture, box.width * stretch, box.height)
    return width / stretch, height


def as_picture(deck: Deck, placeholder: Element) -> Element:
    require_transitional(deck.package)
    new = element(
        '<p:pic><p:nvPicPr><p:cNvPicPr><a:picLocks noGrp="1" noChangeAspect="1"/></p:cNvPicPr></p:nvPicPr>'
        "<p:blipFill/></p:pic>"
    )
    own = find(placeholder, "nvSpPr")
    new[0][:] = [*children(own, "cNvPr"), *new[0], *children(own, "nvPr")]
    # It stays the same element, which other operations may have named.
    placeholder[:] = [*new, *children(placeholder, "spPr")]
    placeholder.tag = new.tag
    placeholder.attrib.clear()
    return placeholder


def change_chart(deck: Deck, target: Target, change: ChartChange) -> None:
    from artifacts.documents.formats.ooxml import chart_change

    target = _only(target, "chart") if target.kind is Kind.SLIDE else target
    if target.holder is not Kind.CHART:
        raise target.refusal(f"`chart` takes an address like {target.slide_at}.chart1")
    deck.claim(target.slide, [target.shape], Use.REPLACE, target.whole)
    slide = deck.page_of(target.shape) or target.slide
    for passage in (
        deck.passages_at(target.slide, f"{target.whole}.title") if change.title is not None else ()
    ):
        if passage.map.edits:
            raise InputError(f"An earlier operation already changes {passage.at}.")
        passage.map.is_rewritten = True
    part = deck.package.target(slide.part, next(target.shape.iter("{*}chart")))
    deck.report.done.append(
        f"Changed {target.whole}. {chart_change.change_chart(deck.package, part, change)}"
    )
