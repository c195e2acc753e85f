"""`set` for a slide of cards, tiles or steps, whose shapes follow from its content and cannot just take new words."""

from dataclasses import replace

from artifacts.documents.content.blocks import Chart, Heading, Picture, Table, shown_text
from artifacts.documents.formats.ooxml.alternates import chosen
from artifacts.documents.formats.ooxml.markup import element, insert_before, select
from artifacts.documents.formats.slides.contrast import make_readable
from artifacts.documents.formats.slides.editing.carrying import next_id
from artifacts.documents.formats.slides.editing.deck import Deck, Stage
from artifacts.documents.formats.slides.editing.designs import PANEL_NAME, Designs
from artifacts.documents.formats.slides.editing.relayout import Layouts
from artifacts.documents.formats.slides.editing.shapes import take_out
from artifacts.documents.formats.slides.editing.surroundings import state_footer
from artifacts.documents.formats.slides.editing.targets import Target
from artifacts.documents.formats.slides.layouts import (
    MARGINS,
    SHAPES,
    TITLES,
    Slide,
    identity,
    placeholder_type,
)
from artifacts.documents.formats.slides.measuring import has_text
from artifacts.documents.formats.slides.writing.choosing import pages_of
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.pages import Page
from artifacts.documents.formats.slides.writing.panels import Panel
from artifacts.documents.formats.slides.writing.shapes import Shapes
from artifacts.documents.formats.slides.writing.topics import Topic
from artifacts.documents.package.elements import Element, attribute, local


def redraw(deck: Deck, target: Target, topic: Topic, kept: set[str]) -> bool:
    """False, and nothing is done, where the words can go into the shapes that are there. Those `kept` stay."""
    slide, designs, text = target.slide, deck.one(Designs), shown_text(topic.content)
    if not topic.content or any(isinstance(each, Picture | Chart) for each in topic.content):
        return False
    shapes = [
        each
        for each in chosen(slide.tree, *SHAPES)
        if placeholder_type(each) not in (*TITLES, *MARGINS) and attribute(identity(each), "id") not in kept
    ]
    is_bare = all(local(each) == "sp" or select(each, ".//a:tbl") for each in shapes)
    if not is_bare or not (topic.layout or designs.is_arranged(designs.plain(text))):
        return False
    index = deck.slides.index(slide)
    design = designs.near(index, text)
    title = topic.title or "".join(select(slide.root, ".//p:sp[.//p:ph[@type='title']]//a:t/text()"))
    page, *more = pages_of(replace(topic, title=title, level=2), design, deck.report.findings, is_plain=False)
    if more or not (topic.layout or _needs_other_shapes(shapes, topic, page)):
        return False
    for shape in shapes:
        if has_text(shape) or shape.find(".//{*}decorative") is not None:
            take_out(deck, slide, shape)
    deck.later(Stage.SHAPES, lambda: _draw(deck, slide, page, design, index))
    deck.say(f"Laid out {target.at} anew", *text.split("\n"))
    return True


def _needs_other_shapes(shapes: list[Element], topic: Topic, page: Page) -> bool:
    if not any(PANEL_NAME.match(attribute(identity(each), "name")) for each in shapes):
        return any(isinstance(each, Panel) and PANEL_NAME.match(f"{each.name} 1") for each in page.shapes)
    # What `extract` shows of such a slide, given back with a few changes, has a paragraph for each of its own.
    old = ["".join(select(line, ".//a:t/text()")) for each in shapes for line in select(each, ".//a:p")]
    new = set(shown_text(topic.content).split("\n"))
    is_flat = not any(isinstance(each, Heading | Table) for each in topic.content)
    return not is_flat or sum(each in new for each in old) * 2 < len(old)


def _draw(deck: Deck, slide: Slide, page: Page, design: Design, index: int) -> None:
    assert slide.tree is not None
    if slide.layout != page.layout.part:
        for settings in select(slide.root, ".//p:sp[.//p:ph[@type='title']]//a:bodyPr"):
            settings.attrib.clear()
        deck.one(Layouts).change(slide, page.layout.part)
        state_footer(slide)
    shapes = Shapes(design, slide.part, next_id(slide), f"slide {index + 1}", deck.report.findings)
    for each in page.shapes:
        shapes.draw(each)
    make_readable(slide, [insert_before(slide.tree, element(xml), "extLst") for xml in shapes.xml])
