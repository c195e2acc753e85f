"""Gives a new slide what its neighbours have around their content: background, logo, transition and footer."""

from collections.abc import Hashable, Sequence
from copy import deepcopy
from itertools import islice

from artifacts.documents.content.reading_order import Box
from artifacts.documents.formats.slides.editing import runs
from artifacts.documents.formats.slides.editing.carrying import Carrier
from artifacts.documents.formats.slides.editing.deck import Deck, Stage
from artifacts.documents.formats.slides.editing.habits import Habits, Sample, usual
from artifacts.documents.formats.slides.editing.links import references
from artifacts.documents.formats.slides.editing.places import set_box
from artifacts.documents.formats.slides.layouts import (
    MARGINS,
    Slide,
    identity,
    placeholder_of,
    placeholder_type,
)
from artifacts.documents.package.elements import (
    Element,
    attribute,
    children,
    find,
    remove,
)


def take_backdrop(deck: Deck, slide: Slide, habits: Habits, samples: Sequence[Sample], area: Box) -> None:
    """`area` is where its content is."""
    assert slide.tree is not None
    _take_background(deck, slide, samples)
    _take_transition(deck, slide, samples)
    for place, (sample, shape) in enumerate(habits.fixtures(samples, area), 2):
        slide.tree.insert(place, _repeated(deck, sample, shape, slide))


def _repeated(deck: Deck, sample: Sample, shape: Element, slide: Slide) -> Element:
    """A name that is replaced on all slides must not come back with the footer of a new one."""
    new = deck.one(Carrier, deck.stored).shape(shape, sample.slide, slide)

    def follow() -> None:
        if not deck.replaces_everywhere:
            return
        source, key = deck.page(sample.slide.part), attribute(identity(shape), "id")
        found = (each for each in source.root.iter(str(shape.tag)) if attribute(identity(each), "id") == key)
        for live in islice(found, 1):
            for old, body in zip(list(new.iter("{*}txBody")), live.iter("{*}txBody"), strict=False):
                old[:] = list(map(deepcopy, body))
                deck.one(Carrier, deck.package).relink(old, source.part, slide.part, is_moved=True)

    deck.later(Stage.LOOKS, follow)
    return new


def _take_background(deck: Deck, slide: Slide, samples: Sequence[Sample]) -> None:
    """With the colours that go with it. In a longer deck, that of a single slide is no habit."""

    def ground(sample: Sample) -> Hashable:
        own = find(sample.slide.root, "cSld", "bg", "*")
        links = sample.slide.package.relationships(sample.slide.part)
        pictures = () if own is None else tuple(links.get(key) for _, _, key in references(own))
        return pictures or runs.signature(own)

    model = usual(samples, ground)
    if model is None or (len(samples) == 1 and len(deck.slides) > 2):
        return
    root = model.slide.root
    for each in map(deepcopy, children(find(root, "cSld"), "bg")):
        deck.one(Carrier, deck.stored).relink(each, model.slide.part, slide.part)
        children(slide.root, "cSld")[0].insert(0, each)
    for each in children(root, "clrMapOvr"):
        remove(find(slide.root, "clrMapOvr"))
        children(slide.root, "cSld")[0].addnext(deepcopy(each))
    if shown := root.get("showMasterSp"):
        slide.root.set("showMasterSp", shown)


def _take_transition(deck: Deck, slide: Slide, samples: Sequence[Sample]) -> None:
    effects = [(each.slide, next(each.slide.root.iter("{*}transition"), None)) for each in samples]
    source, effect = usual(effects, lambda pair: pair[1] is not None and runs.signature(pair[1])) or (
        slide,
        None,
    )
    if effect is not None and len(samples) > 1 and next(slide.root.iter("{*}transition"), None) is None:
        whole = next(each for each in (effect, *effect.iterancestors()) if each.getparent() is source.root)
        list(slide.root.iterchildren("{*}cSld", "{*}clrMapOvr"))[-1].addnext(copy := deepcopy(whole))
        deck.one(Carrier, deck.stored).relink(copy, source.part, slide.part)


def take_margins(deck: Deck, slide: Slide, habits: Habits, *, is_plain: bool) -> None:
    """The footer, date and number that its neighbours show, and no others."""
    samples = habits.like(slide.layout) or [each for each in habits.near if each.is_plain or not is_plain]
    if not samples or slide.tree is None:
        return
    for shape in [each for each in slide.tree if placeholder_type(each) in MARGINS]:
        remove(shape)
    own = {
        placeholder_type(each): each
        for each in children(find(slide.templates.get(slide.layout), "cSld", "spTree"), "sp")
    }
    for kind in MARGINS:
        shown = [
            (each, shape) for each in samples for shape in each.shapes if placeholder_type(shape) == kind
        ]
        if (
            not shown
            or len(shown) * 2 < len(samples)
            or (kind not in own and shown[0][0].slide.layout != slide.layout)
        ):
            continue
        sample, pattern = shown[0]
        shape = _repeated(deck, sample, pattern, slide)
        if sample.slide.layout != slide.layout:
            remove(find(shape, "spPr", "xfrm"))
            place = placeholder_of(shape)
            assert place is not None
            place.attrib.clear()
            place.attrib.update(dict(children(find(own[kind], "nvSpPr", "nvPr"), "ph")[0].items()))


def state_footer(slide: Slide) -> None:
    """Unless its place is stated, LibreOffice shows a footer in a font and place of its own."""
    for shape in children(slide.tree, "sp"):
        if placeholder_type(shape) == "ftr" and (box := slide.box(shape)):
            set_box(shape, box)
