"""Gives freely placed shapes a layout, and the places of its placeholders, so that they are its content in Office."""

import re
from collections.abc import Sequence
from dataclasses import replace

from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.frames import Frame, Layout
from artifacts.documents.formats.slides.writing.own_layouts import CARDS, FIRST_HEADING
from artifacts.documents.formats.slides.writing.pages import Page, Shape
from artifacts.documents.formats.slides.writing.panels import Panel, Slot


def _slot(shape: Shape) -> Slot | None:
    return (shape.slot if shape.passages else None) if isinstance(shape, Panel) else Slot.BODY


def on_layout(shapes: Sequence[Shape], design: Design) -> Page:
    """On one with enough placeholders, or else on the one that has only a title."""
    slots = list(map(_slot, shapes))
    headings, bodies = slots.count(Slot.HEADING), slots.count(Slot.BODY)
    layout = {1: design.content, 2: design.like_content(design.columns)}.get(bodies)
    if headings or not layout:
        names = (name for count, name in CARDS.items() if count >= max(headings, bodies))
        layout = next(filter(None, map(design.own, names)), layout)
    return in_placeholders(shapes, layout) if layout else Page(design.title_only, shapes)


def _index(frame: Frame) -> int:
    return int(found[1]) if (found := re.search(r'idx="(\d+)"', frame.reference)) else 0


def in_placeholders(shapes: Sequence[Shape], layout: Layout) -> Page:
    free: dict[Slot | None, list[Frame]] = {Slot.BODY: list(layout.bodies)}
    if layout.name in CARDS.values() and len(layout.bodies) > 2:
        frames = sorted(layout.bodies, key=_index)
        count = sum(_index(each) < FIRST_HEADING + 10 for each in frames)
        free = {Slot.HEADING: frames[:count], Slot.BODY: frames[count:]}
    found: list[Shape] = []
    for shape in shapes:
        if not (frames := free.get(_slot(shape), [])):
            found.append(shape)
        elif isinstance(shape, Panel):
            found.append(replace(shape, reference=frames.pop(0).reference))
        else:
            found.append(replace(shape, frame=frames.pop(0).at(shape.box)))
    return Page(layout, found)
