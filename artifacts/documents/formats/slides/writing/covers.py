"""The slides that are mostly a title: the cover, the opening of a section, and the closing slide."""

from collections.abc import Sequence
from dataclasses import replace

from artifacts.documents.content.blocks import Align, Caption, Heading, ListItem, Paragraph, Picture
from artifacts.documents.content.spans import joined
from artifacts.documents.content.text_width import line_count, text_width
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.figure_places import only_prose
from artifacts.documents.formats.slides.writing.frames import Layout
from artifacts.documents.formats.slides.writing.markup import Box
from artifacts.documents.formats.slides.writing.own_layouts import Own
from artifacts.documents.formats.slides.writing.pages import Page, Placed, Shape, fit
from artifacts.documents.formats.slides.writing.panels import Panel, height_of, set_text
from artifacts.documents.formats.slides.writing.photos import can_cover, quietest
from artifacts.documents.formats.slides.writing.pieces import Figures, Passage
from artifacts.documents.formats.slides.writing.titles import fitted_size
from artifacts.documents.formats.slides.writing.topics import Content, Prose, Topic, caption_text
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
    layout, behind = design.cover, []
    pictured = design.own(Own.PICTURE_COVER) or design.cover
    picture = next((each for each in content if isinstance(each, Picture)), None)
    if picture and pictured.pictures and fitted_size(opening.title, pictured.title):
        layout, frame = pictured, pictured.pictures[0]
        is_cropped = can_cover(picture, frame.box, is_asked=True) and not picture.is_sized
        frame = frame if is_cropped else frame.at(frame.box.less(*[min(frame.box[2:]) / 10] * 4))
        behind = [Placed(frame, frame.box, [Figures((replace(picture, caption=None),), 0, is_cropped)])]
        # Alt text describes it; only a caption that was written as one is shown.
        words = caption_text(picture.caption) if picture.caption != Caption(picture.description) else ""
        content = [
            Paragraph(words) if each is picture else each for each in content if words or each is not picture
        ]
    # A subheading with no more than a few lines under it is the subtitle.
    rest = content[len(given) :]
    if (
        0 < len(rest) < 5
        and isinstance(rest[0], Heading)
        and all(isinstance(each, Paragraph) for each in rest[1:])
    ):
        content[len(given)] = Paragraph(rest[0].text)
    lines = next((at for at, block in enumerate(content) if not isinstance(block, Paragraph)), len(content))
    for count in range(min(lines, 4), -1, -1):
        if page := titled(layout, opening.title, content[:count], design):
            break
    if page and design.is_own and details.subtitle and byline:
        page = replace(page, shapes=[_with_small(each, byline) for each in page.shapes])
    return page and replace(page, behind=behind), [Topic(opening.title, content[count:])] if content[
        count:
    ] else []


def over_picture(
    picture: Picture,
    title: str,
    lines: Sequence[Prose],
    foot: Sequence[Prose],
    layout: Layout,
    design: Design,
    is_asked: bool,
) -> Page | None:
    """The title and a few lines, on a panel no larger than they need, where it hides least of the picture.

    None for a picture that has no quiet part, unless this `is_asked` for.
    """
    frame, page, palette = layout.title, design.page, design.palette
    size = frame.levels[0].size * 1.03
    widths = (text_width(title, size), *(text_width(each.text, 21) for each in lines))
    width = min(page.width * 0.75, max(*widths, 280 * bool(foot), 0))
    text = set_text(lines, width, 20, gap=0.2)
    text += set_text(foot, width, 12)
    above = line_count(title, size, width + 1) * size * 1.18 + 40
    below = height_of(text) + 12 if text else 0
    if above + below > page.height * 0.5:
        return None
    box = Box(0, 0, width + frame.padding[0], above + below)
    tops = (page.height - box.height - 36, 24, page.height - box.height)
    places = [box._replace(left=left, top=top) for left in (0, page.width - box.width) for top in tops]
    box, is_quiet = quietest(picture, page, places)
    if not (is_quiet or is_asked):
        return None
    # Over the title's edge, so that the lines stand close under it.
    note = Panel("Caption", box.less(top=above - 12), text, (design.area.left, 0, 24, 0), "t", palette.wash)
    return Page(replace(layout, title=frame.at(box._replace(height=above))), [note] * bool(text))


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
