"""Puts a slide on another layout: one that is named, or the one that best stands in for another deck's."""

from collections.abc import Iterator
from functools import cached_property

from artifacts.documents.content.reading_order import Box
from artifacts.documents.content.selection import folded, quoted, some
from artifacts.documents.errors import InputError
from artifacts.documents.formats.slides.contrast import LARGE, make_readable
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.formats.slides.editing.fitting import Fitting
from artifacts.documents.formats.slides.editing.layout_look import take_look, take_place
from artifacts.documents.formats.slides.editing.places import is_vacant, set_box
from artifacts.documents.formats.slides.editing.prose import Marker
from artifacts.documents.formats.slides.editing.text_boxes import (
    content_of,
    keep_markers,
    loose_texts,
    make_placeholder,
    markers_of,
)
from artifacts.documents.formats.slides.layouts import (
    MARGINS,
    TITLES,
    Slide,
    family,
    placeholder_of,
    placeholder_type,
)
from artifacts.documents.package.elements import Element, attribute, children, find, integer, local, remove

# The index by which PowerPoint marks a placeholder that its layout does not have.
ORPHAN = "4294967295"
# In EMU: a quarter of the usual slide's height.
_HEAD = 1_714_500
_TEXT = ("obj", "body", "subTitle")


def placeholders(root: Element) -> list[Element]:
    """But for the footer, date and number."""
    return [
        each
        for each in root.iter("{*}sp", "{*}pic", "{*}graphicFrame")
        if placeholder_type(each) not in ("", *MARGINS)
    ]


def name_of(root: Element | None) -> str:
    return attribute(find(root, "cSld"), "name")


def matched(shapes: list[Element], layout: Element) -> dict[Element, Element]:
    """The layout's placeholder for each of the shapes that finds one: the same, or else one that can hold it."""
    free, found = placeholders(layout), {}
    for least in (3, 2, 1):
        for shape in (each for each in shapes if each not in found):
            if (slot := next((each for each in free if _suits(shape, each) >= least), None)) is not None:
                found[shape] = slot
                free.remove(slot)
    return found


def role_of(shape: Element) -> str:
    """Many a house design has a plain text placeholder, low and at the very top, where the title goes."""
    kind, frame, tree = placeholder_type(shape), find(shape, "spPr", "xfrm"), shape.getparent()
    if kind != "body" or frame is None or tree is None or local(shape.getroottree().getroot()) != "sldLayout":
        return kind
    bottom = integer(attribute(find(frame, "off"), "y")) + integer(attribute(find(frame, "ext"), "cy"))
    has_title = any(placeholder_type(each) in TITLES for each in tree)
    return "title" if bottom < _HEAD and not has_title else kind


def _suits(shape: Element, slot: Element) -> int:
    own, other = role_of(shape), role_of(slot)
    if own == other:
        return 2 + (attribute(placeholder_of(shape), "idx") == attribute(placeholder_of(slot), "idx"))
    if "title" in (family(own), family(other)):
        return family(own) == family(other)
    return other == "obj" or (own in _TEXT and other in _TEXT and local(shape) == "sp")


def _is_covered(slide: Slide, slot: Element, others: list[Box]) -> bool:
    """Whether a body's place would lie partly under a picture or the like. A backdrop is meant to be written on."""
    box = slide.box(slot) if role_of(slot) in _TEXT else None
    return box is not None and any(box.area / 10 < each.within(box).area < box.area * 0.98 for each in others)


def take_slot(shape: Element, slot: Element) -> None:
    own, other = placeholder_of(shape), placeholder_of(slot)
    assert own is not None
    assert other is not None
    own.attrib.clear()
    own.attrib.update({name: value for name, value in other.items() if name != "hasCustomPrompt"})


class Layouts:
    def __init__(self, deck: Deck) -> None:
        self._deck = deck

    @cached_property
    def _all(self) -> dict[str, tuple[str, Element]]:
        package = self._deck.stored
        return {
            part: (master, package.tree(part))
            for master in package.related(package.main, "slideMaster")
            for entry in children(find(package.tree(master), "sldLayoutIdLst"), "sldLayoutId")
            if (part := package.target(master, entry)) in package
        }

    def _nearest_first(self, near: Slide | None) -> Iterator[tuple[str, Element]]:
        used = near.templates if near else {}
        ordered = sorted(self._all.items(), key=lambda pair: pair[1][0] not in used)
        return ((part, root) for part, (_, root) in ordered)

    def named(self, name: str, slide: Slide) -> str:
        found = (part for part, root in self._nearest_first(slide) if folded(name_of(root)) == folded(name))
        if part := next(found, ""):
            return part
        names = list(dict.fromkeys(name_of(root) for _, root in self._all.values()))
        raise InputError(
            f'A slide\'s `style` is its layout, and none is named "{name[:60]}"; there are {quoted(names[:40])}.'
        )

    def standing_in(self, foreign: Slide, near: Slide | None) -> str:
        """One with a place for everything on a slide of another deck, or nothing if there is none."""
        shapes, old = (
            [each for each in placeholders(foreign.root) if not is_vacant(each)],
            foreign.templates.get(foreign.layout),
        )
        used = near.templates if near else {}

        def rank(part: str) -> tuple[object, ...]:
            master, root = self._all[part]
            is_same = folded(name_of(root)) == folded(name_of(old)) or attribute(
                root, "type", "own"
            ) == attribute(old, "type")
            same = [shape for shape, slot in matched(shapes, root).items() if _suits(shape, slot) > 1]
            likeness = len(same) + sum(placeholder_type(each) == "subTitle" for each in same)
            return master not in used, not is_same, len(placeholders(root)), -likeness, part not in used

        # A picture, table or chart has a place of its own.
        texts = {each for each in shapes if local(each) == "sp"}
        fitting = (part for part, root in self._nearest_first(near) if texts <= matched(shapes, root).keys())
        return min(fitting, key=rank, default="")

    def root(self, part: str) -> Element:
        return self._all[part][1]

    def change(self, slide: Slide, part: str) -> None:
        """What has a placeholder there goes to it, as do text boxes if there is one for each. The rest stays."""
        package, layout = self._deck.package, self.root(part)
        taken = self._take_text_boxes(slide, layout)
        shapes = [
            each for each in slide.root.iter("{*}sp", "{*}pic", "{*}graphicFrame") if placeholder_type(each)
        ]
        filled = [each for each in placeholders(slide.root) if each not in taken and not is_vacant(each)]
        slots = matched(
            [*filled, *taken] if taken else sorted(placeholders(slide.root), key=is_vacant), layout
        )
        margins = {
            placeholder_type(each): each for each in layout.iter("{*}sp") if placeholder_type(each) in MARGINS
        }
        others = [
            box for each, box in content_of(slide, self._deck.size).items() if not placeholder_type(each)
        ]
        for shape in shapes:
            slot, box = slots.get(shape, margins.get(placeholder_type(shape))), slide.box(shape)
            if slot is None and is_vacant(shape):
                remove(shape)
                continue
            if box and slot is not None and shape in slots and _is_covered(slide, slot, others):
                set_box(shape, box)
                self._deck.say(
                    f"{slide.address_of(shape) or 'A shape'} keeps its place, since the layout's is taken"
                )
            elif box and (slot is None or local(shape) != "sp"):
                set_box(shape, box)
            elif slot is not None:
                remove(find(shape, "spPr", "xfrm"))
            if slot is not None:
                take_slot(shape, slot)
            elif (own := placeholder_of(shape)) is not None:
                own.set("idx", ORPHAN)
        old = [key for key, one in package.relationships(slide.part).items() if one.kind == "slideLayout"]
        new = package.relate(slide.part, "slideLayout", part)
        package.unrelate(slide.part, *(key for key in old if key != new))
        slide.refresh()
        for shape, markers in taken.items():
            keep_markers(slide, shape, markers)
            take_place(shape)
            take_look(slide, shape)
        make_readable(slide, taken, least=LARGE)
        for shape in placeholders(slide.root):
            self._deck.one(Fitting).watch(shape)
        boxes = (each for each in content_of(slide, self._deck.size) if not placeholder_type(each))
        if left := [at for each in boxes if (at := slide.address_of(each))]:
            self._deck.say(f"The layout has no place for {some(left)}, which stayed as before")

    def _take_text_boxes(self, slide: Slide, layout: Element) -> dict[Element, dict[Element, Marker]]:
        title, bodies = loose_texts(slide, self._deck.size)
        used = matched([each for each in placeholders(slide.root) if not is_vacant(each)], layout).values()
        free = [role_of(each) for each in placeholders(layout) if each not in used]
        kinds = dict.fromkeys(bodies if len(bodies) <= sum(each in _TEXT for each in free) else (), "obj")
        if title is not None and any(family(each) == "title" for each in free):
            kinds[title] = "title"
        taken = {shape: markers_of(slide, shape) for shape in kinds}
        for shape, kind in kinds.items():
            make_placeholder(shape, kind)
        slide.refresh()
        return taken
