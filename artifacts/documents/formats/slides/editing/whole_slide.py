"""`set` for a whole slide: the Markdown's title, text, tables and notes go into the shapes that it has."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from artifacts.documents.content.blocks import Chart, Heading, Paragraph, Picture, Table
from artifacts.documents.content.markdown.fragment import Fragment
from artifacts.documents.content.requests import Beside, ChartChange
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.slides.editing import additions, figures, prose, texts
from artifacts.documents.formats.slides.editing.body import Body
from artifacts.documents.formats.slides.editing.columns import aligns_in
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.formats.slides.editing.designs import Designs
from artifacts.documents.formats.slides.editing.habits import Habits, Sample
from artifacts.documents.formats.slides.editing.new_slides import insert_slides, topics_in
from artifacts.documents.formats.slides.editing.places import is_vacant
from artifacts.documents.formats.slides.editing.prose import Wanted, aligned
from artifacts.documents.formats.slides.editing.redrawing import redraw
from artifacts.documents.formats.slides.editing.relayout import Layouts, name_of, placeholders
from artifacts.documents.formats.slides.editing.shapes import delete_shape
from artifacts.documents.formats.slides.editing.targets import Target, target_of
from artifacts.documents.formats.slides.editing.text_boxes import content_of
from artifacts.documents.formats.slides.editing.whole_table import set_table
from artifacts.documents.formats.slides.layouts import BODIES, MARGINS, identity, placeholder_type
from artifacts.documents.formats.slides.writing.topics import Content, Topic
from artifacts.documents.package.elements import attribute


def set_slide(deck: Deck, target: Target, content: Fragment) -> None:
    """A title, notes, pictures and charts that the Markdown does not give stay as they are."""
    blocks = prose.blocks_of(content)
    # `extract` heads each slide with its number, above its title.
    if len(blocks) > 1 and isinstance(blocks[0], Heading) and re.fullmatch(r"Slide \d+", blocks[0].text):
        blocks = blocks[1:]
    topic, *more = topics_in(blocks)
    if not (topic.title or topic.content or topic.notes):
        raise InputError(f"`markdown` is empty: to remove the slide, `delete` {target.at}.")
    deck.claim(target.slide, [], Use.CHANGE, target.at)
    _give_layout(deck, target, topic)
    heading, told = _heading(deck, target), []
    if topic.title:
        told += texts.body_of(deck, heading).set([Wanted(topic.title)])
    if any(topic.notes):
        lines = [line for each in topic.notes if each for line in Wanted(each).lines()]
        told += texts.body_of(deck, target_of(deck, f"{target.at}.notes")).set(lines)
    deck.report.done += [f"Set {target.at}.", *told]
    words = [each for each in topic.content if prose.is_prose(each)]
    left: list[Content] = []
    is_redrawn = redraw(deck, target, topic, _shared(deck, target))
    if topic.layout and not is_redrawn:
        message = "The slide keeps its layout: for another, `insert` a new slide and `delete` this one."
        deck.report.warn("layout_not_used", message, target.at)
    if not is_redrawn and (topic.content or not topic.notes or topic.title):
        left += [] if _set_words(deck, target, heading, words) else words
        left += _set_figures(deck, target, topic.content, iter(aligns_in(content.markdown)))
    if left:
        additions.add_content(deck, target, left, True, f"on {target.at}")
    if more:
        insert_slides(deck, more, Beside(target.at, True), target.slide, f"after {target.at}")


def _give_layout(deck: Deck, target: Target, topic: Topic) -> None:
    """An empty slide whose layout has no title goes on the one that a new slide would have."""
    slide, index = target.slide, deck.slides.index(target.slide)
    layout = slide.templates.get(slide.layout)
    if not topic.title or layout is None or placeholders(layout) or placeholders(slide.root):
        return
    if content_of(slide, deck.size) or deck.one(Habits, index).drawn_by_hand:
        return
    design = deck.one(Designs).near(index, topic.title)
    try:
        is_opening = topic.level == 1 and all(isinstance(each, Paragraph) for each in topic.content)
        part = (design.content if not is_opening else design.section if index else design.cover).part
    except InputError:
        return
    deck.one(Layouts).change(slide, part)
    deck.say(f'{target.at} is now on the layout "{name_of(slide.templates[part])}"')


def _heading(deck: Deck, target: Target) -> Target:
    """The title, or the text box that serves as one."""
    title = target_of(deck, f"{target.at}.title")
    drawn = None if title.element is not None else deck.one(Sample, deck.slides.index(target.slide)).title
    key = None if drawn is None else attribute(identity(drawn), "id")
    named = target.slide.named.items()
    return next(
        (
            target_of(deck, at)
            for at, each in named
            if ".shape" in at and attribute(identity(each), "id") == key
        ),
        title,
    )


def _shared(deck: Deck, target: Target) -> set[str]:
    """The ids of the shapes that most of the slide's neighbours have too, such as a logo."""
    index = deck.slides.index(target.slide)
    near, own = deck.one(Habits, index).near, deck.one(Sample, index).fixtures
    counts = Counter(key for sample in near for key in sample.fixtures)
    shapes = (shape for key, shape in own.items() if counts[key] > max(len(near) / 2, 1))
    return {each.get("id", "") for shape in shapes for each in shape.iter("{*}cNvPr")}


def bodies_on(deck: Deck, target: Target, heading: Target) -> list[Body]:
    """The slide's own texts in the order in which they are read: not its title, nor what its neighbours have too."""
    slide, shared = target.slide, _shared(deck, target)
    passages = deck.passages_at(slide, target.at)
    wholes = dict.fromkeys(each.at.rpartition(".p")[0] for each in passages if each.map.text.strip())
    return [
        texts.body_in(deck, slide, shape, at)
        for at in wholes
        if at.count(".") == 1
        and ".shape" in at
        and at != heading.at
        and (shape := slide.named[at]) not in deck.gone
        and placeholder_type(shape) not in MARGINS
        and attribute(identity(shape), "id") not in shared
        and (shape.find(".//{*}r") is not None)
    ]


def waiting_body(deck: Deck, target: Target) -> Body | None:
    """An empty placeholder for text, which the slide has or its layout offers."""
    for at, shape in target.slide.named.items():
        if placeholder_type(shape) in BODIES and is_vacant(shape) and shape not in deck.gone:
            return texts.body_in(deck, target.slide, shape, at)
    at = f"{target.slide_at}.text"
    new = deck.one(additions.new_body, target.slide, at)
    return None if new is None else texts.body_in(deck, target.slide, new, at)


def _set_words(deck: Deck, target: Target, heading: Target, blocks: Sequence[Content]) -> bool:
    """Each paragraph goes to the shape of the one that it replaces or follows. False if there is no shape for them."""
    wanted, bodies = prose.wanted_in(blocks, target.at), bodies_on(deck, target, heading)
    if wanted and not bodies:
        if (body := waiting_body(deck, target)) is None:
            return False
        bodies = [body]
    olds = [(body, body.texts[index]) for body in bodies for index in body.written]
    shares: dict[Body, list[Wanted]] = {body: [] for body in bodies}
    current = bodies[0] if bodies else None
    for old, new in aligned([text for _, text in olds], [each.text for each in wanted]):
        current = current if old is None else olds[old][0]
        if new is not None and current is not None:
            shares[current].append(wanted[new])
    for body, share in shares.items():
        deck.report.done += body.set(share)
        texts.drop_if_emptied(body)
    return True


def _set_figures(
    deck: Deck, target: Target, content: Sequence[Content], aligns: Iterator[list[str]]
) -> list[Content]:
    """Each takes the place of the slide's own of its kind, in order. Returns those for which there is none."""
    left: list[Content] = []
    shared = _shared(deck, target)
    for kind, name in ((Table, "t"), (Picture, "picture"), (Chart, "chart")):
        olds = [
            target_of(deck, at)
            for at in target.slide.named
            if at.rstrip("0123456789") == f"{target.at}.{name}"
        ]
        olds = [
            each
            for each in olds
            if each.shape not in deck.gone and attribute(identity(each.shape), "id") not in shared
        ]
        news = [each for each in content if isinstance(each, kind)]
        for old, new in zip(olds, news, strict=False):
            if isinstance(new, Table):
                set_table(deck, old, new.rows, next(aligns, []))
            elif isinstance(new, Picture):
                figures.swap_picture(deck, old, new)
            elif isinstance(new, Chart):
                figures.change_chart(
                    deck, old, ChartChange(new.categories, new.series, new.style.title or None)
                )
        for old in olds[len(news) :]:
            if kind is Table:
                delete_shape(deck, old)
            else:
                deck.say(f"Kept {old.at}; `delete` removes it")
        left += news[len(olds) :]
    return left
