"""The slides that are mostly a title: the cover, the opening of a section, and the closing slide."""

from collections.abc import Sequence
from dataclasses import replace

from artifacts.documents.content.blocks import Align, ListItem, Paragraph
from artifacts.documents.content.spans import joined
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.figure_places import only_prose
from artifacts.documents.formats.slides.writing.frames import Layout
from artifacts.documents.formats.slides.writing.pages import Page, Shape, fit
from artifacts.documents.formats.slides.writing.panels import Panel, height_of, set_text
from artifacts.documents.formats.slides.writing.pieces import Passage
from artifacts.documents.formats.slides.writing.topics import Content, Prose, Topic
from artifacts.documents.formats.slides.writing.trimmings import foot_of, footnotes_in, texts_in


def cover(opening: Topic, design: Design) -> tuple[Page | None, list[Topic]]:
    """The paragraphs that open the deck go under its title while they fit; the rest get a slide."""
    details = design.details
    # Our cover shows the company's name by itself.
    author = "" if design.is_own and details.author == details.company.name else details.author
    byline = joined(author, "\n" * bool(author and details.date), details.date)
    given: list[Content] = [Paragraph(words) for words in (details.subtitle, byline) if words]
    content = [*given, *opening.content]
    if not opening.title or details.cover is False:
        return None, [Topic(opening.title, content, opening.notes, layout=opening.layout)] if content else []
    lines = next((at for at, block in enumerate(content) if not isinstance(block, Paragraph)), len(content))
    for count in range(min(lines, 4), -1, -1):
        if page := titled(design.cover, opening.title, content[:count], design):
            break
    if page and design.is_own and details.subtitle and byline:
        page = replace(page, shapes=[_with_small(each, byline) for each in page.shapes])
    return page, [Topic(opening.title, content[count:])] if content[count:] else []


def _in_the_middle(layout: Layout, lines: Sequence[Prose], design: Design) -> tuple[Layout, list[Panel]]:
    """For a template that has no layout for a cover or a section."""
    above, below = design.area.down(2, 12)
    style = replace(layout.title.levels[0], size=round(40 * design.unit), is_inherited=False)
    title = replace(layout.title.at(above.less(top=above.height * 0.2)), levels=(style,))
    below = below.less(left=title.padding[0] / 2, right=title.padding[0] / 2)
    text = set_text(
        lines, below.width, round(22 * design.unit), align=Align.CENTER if title.is_centred else None
    )
    return replace(layout, title=title), [Panel("Subtitle", below, text)] * (
        0 < height_of(text) <= below.height
    )


def _with_small(shape: Shape, byline: str) -> Shape:
    if isinstance(shape, Panel):
        return shape
    pieces = [
        replace(each, size=min(each.size, 16), gap=14, is_spread=True)
        if isinstance(each, Passage) and each.block.text == byline
        else each
        for each in shape.pieces
    ]
    return replace(shape, pieces=pieces)


def titled(layout: Layout, title: str, lines: Sequence[Content], design: Design) -> Page | None:
    """None if the layout has no room for these lines under its title."""
    if not all(isinstance(each, Paragraph | ListItem) for each in lines):
        return None
    plain = [
        Paragraph(each.text) if isinstance(each, ListItem) and each.number is None else each for each in lines
    ]
    shapes: Sequence[Shape] | None = fit([plain], layout.bodies[:1]) if lines and layout.bodies else []
    if layout.is_plain and not design.is_revised:
        layout, shapes = _in_the_middle(layout, only_prose(plain), design)
    if lines and not shapes:
        return None
    foot: list[Panel] = []
    if notes := footnotes_in([title, *texts_in(lines)]):
        bottom = design.page.height * (0.81 if layout.title.kind == "ctrTitle" and design.is_own else 0.91)
        foot = [foot_of(notes, layout.title.box._replace(top=0, height=bottom), design)]
    return Page(layout, [*(shapes or ()), *foot])
