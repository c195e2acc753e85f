"""New shapes on a slide that is there: tables, pictures, charts, text, a title and notes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from artifacts.documents.content.blocks import Chart, Picture, Table, shown_text
from artifacts.documents.content.reading_order import Box
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.ooxml.markup import element, insert_before, require_transitional
from artifacts.documents.formats.slides.contrast import LARGE, make_readable
from artifacts.documents.formats.slides.editing import imitation
from artifacts.documents.formats.slides.editing.carrying import next_id
from artifacts.documents.formats.slides.editing.deck import Deck, Stage
from artifacts.documents.formats.slides.editing.designs import Designs, text_frame, text_model
from artifacts.documents.formats.slides.editing.fitting import Fitting
from artifacts.documents.formats.slides.editing.habits import Habits
from artifacts.documents.formats.slides.editing.places import GAP, LEAST, set_box
from artifacts.documents.formats.slides.editing.relayout import ORPHAN, placeholders, role_of, take_slot
from artifacts.documents.formats.slides.editing.room import Room
from artifacts.documents.formats.slides.editing.targets import Target
from artifacts.documents.formats.slides.layouts import BODIES, TITLES, Slide, placeholder_of, placeholder_type
from artifacts.documents.formats.slides.measuring import has_text
from artifacts.documents.formats.slides.writing.notes import add_notes
from artifacts.documents.formats.slides.writing.pages import fit
from artifacts.documents.formats.slides.writing.pieces import Passage
from artifacts.documents.formats.slides.writing.shapes import Shapes
from artifacts.documents.formats.slides.writing.topics import Content
from artifacts.documents.package.elements import Element, attribute, children, find, local

_NOUNS = {Table: "a table", Picture: "a picture", Chart: "a chart"}


def add_content(deck: Deck, target: Target, content: Sequence[Content], is_after: bool, where: str) -> None:
    """All of it in one free place, beside the target if there is room there."""
    slide, page = target.slide, deck.size
    assert slide.tree is not None
    deck.claim(slide, [], Use.CHANGE, target.at)
    design, index = deck.one(Designs).plain(shown_text(content)), deck.slides.index(slide)
    room, anchor = Room(deck, slide), target.element
    if any(isinstance(each, Picture | Chart) for each in content):
        box = room.for_figure(anchor, is_after)
    else:
        lines = sum(len(each.rows) * 1.8 if isinstance(each, Table) else 1.5 for each in content)
        box = room.find(anchor, is_after, (page.width * LEAST, lines * GAP * 1.3))
    habits = deck.one(Habits, index)
    model = habits.drawn_by_hand and text_model(habits.near, is_title=False, least=0)
    frame = text_frame(box, model[0].type_size(model[1])) if model else text_frame(box)
    if not (placed := fit([content], [frame])):
        raise InputError(
            "It does not fit the room that the slide has left: shorten it, or `insert` a new slide for it."
        )
    new = []
    for each in placed:
        shapes = Shapes(design, slide.part, next_id(slide), f"slide {index + 1}", deck.report.findings)
        shapes.draw(each)
        new += [insert_before(slide.tree, element(xml), "extLst") for xml in shapes.xml]
        if model and (passages := [piece for piece in each.pieces if isinstance(piece, Passage)]):
            scale = passages[0].size / frame.levels[0].size
            imitation.retype(deck, slide, new[-1], model, imitation.wanted_of(passages), scale)
        for table in new[-1].iter("{*}tbl"):
            deck.one(imitation.Tables).imitate(slide, table, index)
            deck.one(Fitting).watch(table)
    make_readable(slide, new, least=LARGE)
    nouns = dict.fromkeys(_NOUNS.get(type(each), "a text box") for each in content)
    deck.say(f"Inserted {' and '.join(nouns)} {where}", *shown_text(content).split("\n"))


def _placeholder(slide: Slide, kind: str, name: str) -> Element:
    return element(
        f'<p:sp><p:nvSpPr><p:cNvPr id="{(key := next_id(slide))}" name="{name} {key - 1}"/><p:cNvSpPr>'
        f'<a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph type="{kind}"/></p:nvPr></p:nvSpPr><p:spPr/>'
        "<p:txBody><a:bodyPr/><a:lstStyle/><a:p/></p:txBody></p:sp>"
    )


def _slots(slide: Slide, kinds: Sequence[str]) -> list[Element]:
    layout = slide.templates.get(slide.layout)
    return [each for each in ([] if layout is None else placeholders(layout)) if role_of(each) in kinds]


def new_title(deck: Deck, slide: Slide, at: str) -> Element:
    """In the layout's place for one, or else the master's."""
    require_transitional(deck.package)
    assert slide.tree is not None
    shape = _placeholder(slide, "title", "Title")
    for slot in _slots(slide, TITLES)[:1]:
        take_slot(shape, slot)
    page = deck.size
    box = slide.box(shape) or Box(
        page.width * 0.05, page.height * 0.04, page.width * 0.95, page.height * 0.18
    )
    for other, place in slide.placed():
        if (
            other in deck.gone
            or not (has_text(other) or local(other) != "sp")
            or place.area > page.area * 0.9
        ):
            continue
        if place.within(box).area > min(box.area, place.area) * 0.1:
            if place.top - box.top < box.height * 0.55:
                name = slide.address_of(other) or "a shape"
                advice = "`set` that if it serves as the title, or `delete` it in an earlier operation"
                raise InputError(f"There is no {at}, and {name} stands where it would go: {advice}.")
            box = replace(box, bottom=min(box.bottom, place.top))
    if box != slide.box(shape):
        set_box(shape, box)
    if not _slots(slide, TITLES) and (own := placeholder_of(shape)) is not None:
        own.set("idx", ORPHAN)
    slide.tree.insert(2, shape)
    deck.later(Stage.SHAPES, lambda: make_readable(slide, [shape], least=LARGE))
    return shape


def new_body(deck: Deck, slide: Slide, at: str) -> Element | None:
    """The layout's placeholder for text, if the slide has left it out and its place is free."""
    require_transitional(deck.package)
    assert slide.tree is not None
    used = {
        attribute(placeholder_of(each), "idx") for each in placeholders(slide.root) if each not in deck.gone
    }
    for slot in _slots(slide, BODIES):
        take_slot(shape := _placeholder(slide, "body", "Text"), slot)
        box = slide.box(shape)
        if attribute(placeholder_of(slot), "idx") not in used and box and Room(deck, slide).is_free(box):
            deck.later(Stage.SHAPES, partial(make_readable, slide, [shape]))
            return insert_before(slide.tree, shape, "extLst")
    return None


def new_notes(deck: Deck, slide: Slide, at: str) -> Element:
    """The empty text of the slide's page of notes, which is made if need be."""
    package = deck.package
    if not package.related(slide.part, "notesSlide") and not add_notes(
        deck.one(Designs).plain(""), slide.part, ""
    ):
        raise InputError(f"The deck's notes master has no place for text, so there can be no {at}.")
    page = deck.page(package.related(slide.part, "notesSlide")[0])
    assert page.tree is not None
    shape = next((each for each in page.root.iter("{*}sp") if placeholder_type(each) == "body"), None)
    if shape is None:
        shape = insert_before(page.tree, _placeholder(page, "body", "Notes"), "extLst")
        children(find(shape, "nvSpPr", "nvPr"), "ph")[0].set("idx", "1")
    return shape
