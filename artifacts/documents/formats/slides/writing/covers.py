"""The slides that are mostly a title: the cover, the opening of a section, and the closing slide."""

from collections.abc import Sequence

from artifacts.documents.content.blocks import ListItem, Paragraph
from artifacts.documents.content.spans import joined
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.frames import Layout
from artifacts.documents.formats.slides.writing.pages import Page, fit
from artifacts.documents.formats.slides.writing.panels import Panel
from artifacts.documents.formats.slides.writing.topics import Content, Topic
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
    return page, [Topic(opening.title, content[count:])] if content[count:] else []


def titled(layout: Layout, title: str, lines: Sequence[Content], design: Design) -> Page | None:
    """None if the layout has no room for these lines under its title."""
    if not all(isinstance(each, Paragraph | ListItem) for each in lines):
        return None
    plain = [
        Paragraph(each.text) if isinstance(each, ListItem) and each.number is None else each for each in lines
    ]
    shapes = fit([plain], layout.bodies[:1]) if lines and layout.bodies else []
    if lines and not shapes:
        return None
    foot: list[Panel] = []
    if notes := footnotes_in([title, *texts_in(lines)]):
        bottom = design.page.height * (0.81 if layout.title.kind == "ctrTitle" and design.is_own else 0.91)
        foot = [foot_of(notes, layout.title.box._replace(top=0, height=bottom), design)]
    return Page(layout, [*(shapes or ()), *foot])
