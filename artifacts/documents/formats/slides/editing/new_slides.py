"""Slides from Markdown, on the layouts of their neighbours and with their habits."""

from collections.abc import Sequence
from itertools import chain

from artifacts.documents.content.blocks import NewBlock, Paragraph, shown_text
from artifacts.documents.content.colours import READABLE
from artifacts.documents.content.requests import START, Beside
from artifacts.documents.errors import InputError
from artifacts.documents.formats.slides.contrast import LARGE, make_readable
from artifacts.documents.formats.slides.editing import covers, imitation, surroundings
from artifacts.documents.formats.slides.editing.deck import Deck, counted
from artifacts.documents.formats.slides.editing.designs import Designs, in_emu, place_model, text_model
from artifacts.documents.formats.slides.editing.fitting import Fitting
from artifacts.documents.formats.slides.editing.habits import Habits, Sample
from artifacts.documents.formats.slides.editing.links import Links
from artifacts.documents.formats.slides.editing.places import set_box
from artifacts.documents.formats.slides.editing.prose import Wanted
from artifacts.documents.formats.slides.editing.slide_list import SlideList
from artifacts.documents.formats.slides.layouts import MARGINS, Slide, placeholder_type
from artifacts.documents.formats.slides.writing import slide as writing
from artifacts.documents.formats.slides.writing.builder import Builder, Planned, limited
from artifacts.documents.formats.slides.writing.covers import cover
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.pages import Page, Placed
from artifacts.documents.formats.slides.writing.pieces import Passage
from artifacts.documents.formats.slides.writing.titles import fitted_size
from artifacts.documents.formats.slides.writing.topics import Topic, read_topics, with_agenda
from artifacts.documents.package.elements import Element, attribute, children, find


def topics_in(blocks: Sequence[NewBlock]) -> list[Topic]:
    """What precedes all headings is a slide with no title."""
    opening, topics = read_topics(blocks, None)
    if with_agenda(topics, "", is_asked=False) != topics:
        raise InputError("An agenda is made by `create`: here, write the slide's heading and its list.")
    if opening.content or not topics:
        return [opening, *topics]
    topics[0].notes[:0] = opening.notes
    return topics


def index_of(deck: Deck, beside: Beside, neighbour: Slide | None) -> int:
    """How many of the slides that were read come before the place."""
    if neighbour is None:
        return 0 if beside.edge == START else len(deck.slides)
    return deck.slides.index(neighbour) + beside.is_after


def insert_slides(
    deck: Deck, topics: list[Topic], beside: Beside, neighbour: Slide | None, where: str
) -> None:
    if not any(topic.title or topic.content for topic in topics):
        raise InputError(
            "A new slide needs a heading or some content; for notes, `set` an address like slide3.notes."
        )
    index = index_of(deck, beside, neighbour)
    text = " ".join(f"{topic.title} {shown_text(topic.content)}" for topic in topics)
    design, habits = deck.one(Designs).near(index, text), deck.one(Habits, index)
    first: list[Planned] = []
    is_first = deck.deleted.issuperset(deck.slides[:index])
    is_cover = topics[0].level == 1 and is_first and not deck.one(SlideList).has_new_start
    is_cover_text = is_cover and all(isinstance(each, Paragraph) for each in topics[0].content)
    is_by_hand = habits.drawn_by_hand and not design.is_own
    if is_cover and not is_by_hand:
        page, rest = cover(topics[0], design)
        first, topics = (
            [Planned(topics[0].title, page, topics[0].notes)] if page else [],
            [*rest, *topics[1:]],
        )
    is_plain = not deck.one(Designs).is_arranged(design)
    planned = limited(chain(first, Builder(design, deck.report.findings).plan(topics, is_plain=is_plain)))
    listing = deck.one(SlideList)
    for number, each in enumerate(planned, index + 1):
        if is_by_hand and not each.page.shapes and not habits.like(each.page.layout.part):
            each = each._replace(page=Page(design.content, []))
        written = writing.Slide(design, each.page.layout, number, deck.report.findings)
        written.write(each.title, each.page, each.notes)
        slide = deck.page(written.part)
        drawn = _imitate(deck, slide, each, design, index)
        is_opening = number == index + 1 and is_cover_text and each.title
        if is_opening and each.page.layout.is_plain and len(drawn) <= 2:
            covers.centre(deck, slide, drawn[0], drawn[1] if drawn[1:] else None)
        listing.add(slide, beside, neighbour)
    deck.say(f"Inserted {counted(len(planned), 'slide')} {where}", *(each.title for each in planned))


def _imitate(deck: Deck, slide: Slide, planned: Planned, design: Design, index: int) -> list[Element]:
    """Returns the shapes with its title and text."""
    habits, is_arranged = deck.one(Habits, index), deck.one(Designs).is_arranged(design)
    layout, like = planned.page.layout, habits.like(slide.layout)
    assert slide.tree is not None
    drawn = [each for each in children(slide.tree, "sp") if placeholder_type(each) not in MARGINS]
    # In a deck of ours, how one slide looks follows from its content, and is no habit.
    if planned.title and (len(like) > 1 or not design.is_own):
        size = fitted_size(planned.title, layout.title) or layout.title.levels[0].size / 2
        _dress(deck, slide, drawn[0], like, [Wanted(planned.title)], size / layout.title.levels[0].size)
    texts = [each for each in drawn if attribute(find(each, "nvSpPr", "cNvPr"), "name").startswith("Text")]
    placed = [
        each
        for each in planned.page.shapes
        if isinstance(each, Placed) and isinstance(each.pieces[0], Passage)
    ]
    if len(texts) != len(placed) or is_arranged:
        texts, placed = [], []
    # Slides of two columns are seldom, and their text is formatted as that of the others.
    patterns = like or habits.like(
        next((each.slide.layout for each in habits.plain if each.is_only_text), "")
    )
    for shape, each in zip(texts, placed, strict=True):
        passages = [piece for piece in each.pieces if isinstance(piece, Passage)]
        levels = each.frame.levels
        scale = max(one.size / levels[min(one.level, len(levels) - 1)].size for one in passages)
        if not like and (model := text_model(patterns, is_title=False)):
            # Its room was measured for the size of its own layout.
            scale *= min(levels[0].size / model[0].type_size(model[1]), 1)
        _dress(deck, slide, shape, patterns, imitation.wanted_of(passages), scale, is_title=False)
        if (own := slide.box(shape)) and abs(own.area - in_emu(each.box).area) > own.area / 100:
            set_box(shape, in_emu(each.box))
    for shape in drawn if not like else ():
        imitation.take_font(slide, shape, habits.plain)
    for table in () if is_arranged else slide.tree.iter("{*}tbl"):
        deck.one(imitation.Tables).imitate(slide, table, index)
        deck.one(Fitting).watch(table)
    content, area = list(slide.tree), in_emu(layout.bodies[0].box if layout.bodies else layout.title.box)
    samples = like or (habits.plain if layout.is_plain else [])
    if design.is_own:
        samples, area = habits.plain if layout.is_plain else [], in_emu(design.area)
    surroundings.take_backdrop(deck, slide, habits, samples, area)
    surroundings.take_margins(deck, slide, habits, is_plain=layout.is_plain)
    if design.is_own:
        surroundings.state_footer(slide)
    make_readable(slide, content, least=READABLE if design.is_own else LARGE)
    deck.one(Links).watch(slide)
    return drawn


def _dress(
    deck: Deck,
    slide: Slide,
    shape: Element,
    like: list[Sample],
    wanted: list[Wanted],
    scale: float,
    is_title: bool = True,
) -> None:
    """A placeholder follows its layout unless most slides agree on something else; a text box has only them."""
    is_placeholder = bool(placeholder_type(shape))
    text = text_model(like, is_title=is_title, least=0.5 * is_placeholder)
    place = place_model(like, is_title=is_title) or (None if is_placeholder or not is_title else text)
    if text and bool(placeholder_type(text[1])) == is_placeholder:
        imitation.retype(deck, slide, shape, text, wanted, scale)
    if place and place[0].slide.layout == slide.layout and bool(placeholder_type(place[1])) == is_placeholder:
        imitation.reframe(deck, slide, shape, place)
