"""The ways to put a topic on one slide. Each gives None for content that it does not suit or hold."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from artifacts.documents.content.blocks import Equation, Paragraph, Picture, Role, shown_text
from artifacts.documents.content.text_width import text_width
from artifacts.documents.content.theme import Manner
from artifacts.documents.formats.slides.writing.arranging import Arranger, Way
from artifacts.documents.formats.slides.writing.card_shapes import Form
from artifacts.documents.formats.slides.writing.covers import over_picture, titled
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.figure_places import only_prose
from artifacts.documents.formats.slides.writing.frames import Layout
from artifacts.documents.formats.slides.writing.markup import Box
from artifacts.documents.formats.slides.writing.own_layouts import Own
from artifacts.documents.formats.slides.writing.pages import Page, Placed, fit
from artifacts.documents.formats.slides.writing.panels import Panel, height_of, set_text
from artifacts.documents.formats.slides.writing.photos import can_cover
from artifacts.documents.formats.slides.writing.pieces import Figures, Passage
from artifacts.documents.formats.slides.writing.slots import in_placeholders, on_layout
from artifacts.documents.formats.slides.writing.statements import is_quote, standing_large, statement_in
from artifacts.documents.formats.slides.writing.titles import fitted_size
from artifacts.documents.formats.slides.writing.topics import (
    Content,
    Topic,
    caption_text,
    is_closing,
    is_section,
)
from artifacts.documents.formats.slides.writing.trimmings import (
    Trimmed,
    around,
    foot_of,
    footnotes_in,
    texts_in,
    trimmed,
)

# More cannot fit one slide, and is not worth measuring.
_MOST_BLOCKS, _MOST_CHARACTERS = 60, 4000


class Composer:
    """`foot` has the lines for the foot of the slide."""

    def __init__(self, topic: Topic, design: Design, foot: Sequence[Paragraph]) -> None:
        self._topic, self._design, self._foot = topic, design, foot
        self._content = topic.content
        self._is_long = len(topic.content) > _MOST_BLOCKS or len(shown_text(topic.content)) > _MOST_CHARACTERS
        self._arranger = Arranger(design, topic.title)

    def chosen(self) -> Page | None:
        topic = self._topic
        name = "closing" if is_closing(topic) else "section" if is_section(topic) else ""
        return (self.as_asked(name) if name else None) or self.composed()

    def composed(self) -> Page | None:
        if self._is_long:
            return None
        return self._picture() or self._arranged(self._arranger.chosen) or self._statement() or self._text()

    def as_asked(self, name: str) -> Page | None:
        design, arranger, content = self._design, self._arranger, self._content
        if name in ("section", "closing"):
            is_end = name == "closing" or is_closing(self._topic)
            layout = (
                (design.own(Own.CLOSING) or design.cover)
                if is_end and (content or design.is_own)
                else design.section
            )
            is_whole = len(self._foot) == len(footnotes_in([self._topic.title, *texts_in(content)]))
            return titled(layout, self._topic.title, content, design) if is_whole else None
        if not content or self._is_long:
            return None
        ways: dict[str, Way] = {
            "tiles": partial(arranger.tiles, is_asked=True),
            "rows": partial(arranger.asked, Form.CARDS, is_in_rows=True),
            "table": arranger.table,
            "picture": arranger.figures,
            "full": arranger.figures,
            "chart": arranger.figures,
        }
        ways |= {form.name.lower(): partial(arranger.asked, form) for form in Form}
        special: dict[str, Callable[[], Page | None]] = {
            "quote": partial(self._statement, name),
            "statement": partial(self._statement, name),
            "agenda": lambda: self._beside_title() or self._text(),
            "bullets": lambda: self._in_body(design.content, is_spread=True),
        }
        if name in special:
            return special[name]()
        page = self._picture(name) if name in ("picture", "half", "full") else None
        if not page and name in ("picture", "half", "chart", "columns"):
            page = self._arranged(arranger.beside)
        return page or (self._arranged(partial(arranger.trimmed, ways[name])) if name in ways else None)

    def _room(self, box: Box) -> tuple[Box, list[Panel]]:
        if not self._foot:
            return box, []
        foot = foot_of(self._foot, box, self._design)
        return box.less(bottom=foot.box.height + 12), [foot]

    def _arranged(self, way: Way) -> Page | None:
        box, foot = self._room(self._design.area)
        return on_layout([*shapes, *foot], self._design) if (shapes := way(self._content, box)) else None

    def _statement(self, asked: str = "") -> Page | None:
        if (words := statement_in(self._content, is_asked=bool(asked))) is None:
            return None
        design, layout = self._design, self._design.own(Own.STATEMENT)
        margin = 40 * design.unit
        box, foot = self._room(
            layout.bodies[0].box if layout else design.area.less(margin, 0, margin, margin / 2)
        )
        is_on_solid = layout is not None and design.manner is Manner.MODERN
        is_quoted = asked == "quote" or (not asked and is_quote(self._content[0]))
        if not (shapes := standing_large(words, box, design, is_quoted=is_quoted, is_on_solid=is_on_solid)):
            return None
        return in_placeholders([*shapes, *foot], layout) if layout else on_layout([*shapes, *foot], design)

    def _picture(self, asked: str = "") -> Page | None:
        """A photograph that runs to the edges of the slide."""
        pictures = [each for each in self._content if isinstance(each, Picture)]
        rest = [each for each in self._content if not isinstance(each, Picture)]
        if len(pictures) != 1 or len(only_prose(rest)) < len(rest):
            return None
        (picture,), design = pictures, self._design
        is_full = asked == "full" or (not rest and asked != "half")
        is_left = "left" in self._topic.layout or (
            self._content[0] is picture and "right" not in self._topic.layout
        )
        layout = design.own(Own.PICTURE if is_full else Own.PICTURE_LEFT if is_left else Own.PICTURE_RIGHT)
        if not layout or not layout.pictures or not self._has_room_for_title(layout):
            return None
        frame = layout.pictures[0]
        is_asked = asked in ("half", "full")
        if not (is_cropped := can_cover(picture, frame.box, is_asked=is_asked)) and (is_full or not is_asked):
            return None
        frame = frame if is_cropped else frame.at(frame.box.less(*[32] * 4))
        behind = [
            Placed(
                frame, frame.box, [Figures((replace(picture, caption=None),), frame.box.height, is_cropped)]
            )
        ]
        caption = [
            Paragraph(words)
            for words in [caption_text(picture.caption)]
            if words and words != self._topic.title
        ]
        if not is_full:
            page = self._in_body(layout, rest) if rest else Page(layout, self._room(layout.bodies[0].box)[1])
            under = layout.pictures[0].box
            text = set_text(caption, under.width - 48, 14)
            box = under.less(top=under.height - height_of(text) - 20)
            note = [Panel("Caption", box, text, (24, 0, 24, 0), "ctr", design.palette.wash)] * bool(text)
            return page and replace(page, shapes=[*page.shapes, *note], behind=behind)
        page = over_picture(
            picture, self._topic.title, [*only_prose(rest), *caption], self._foot, layout, design, is_asked
        )
        return page and replace(page, behind=behind)

    def _has_room_for_title(self, layout: Layout) -> bool:
        size = fitted_size(self._topic.title, layout.title) or 0
        words = (word for word in self._topic.title.split() if word.isascii())
        return size >= layout.title.levels[0].size - 4 and all(
            text_width(word, size * 1.06) <= layout.title.width for word in words
        )

    def _text(self) -> Page | None:
        """Running text. A little of it stands beside its title, or on a panel."""
        design, core = self._design, trimmed(self._content).core
        prose = only_prose(core)
        if any(isinstance(each, Equation) or getattr(each, "role", None) is Role.CODE for each in core):
            return self._arranged(partial(self._arranger.trimmed, self._arranger.on_panel))
        if not prose:
            return self._arranged(self._arranger.callouts)
        area, size = design.area, design.content.bodies[0].levels[0].size
        is_narrow = max(text_width(each.text, size) for each in prose) < area.width * 0.6
        is_little = (
            height_of(set_text(only_prose(self._content) or prose, area.width, size)) < area.height * 0.4
        ) or (len(prose) < 3 and len(core) < len(self._content))
        page = None
        if is_narrow or is_little:
            page = self._beside_title()
            if not page and is_narrow and len(prose) > 7:
                page = self._arranged(partial(self._arranger.trimmed, self._arranger.halves))
            if not page:
                page = self._arranged(partial(self._arranger.trimmed, self._arranger.on_panel))
        return page or self._in_body(design.content, is_spread=True)

    def _beside_title(self) -> Page | None:
        layout, title = self._design.own(Own.SIDE), self._topic.title
        if not layout or not title:
            return None
        return self._in_body(layout) if self._has_room_for_title(layout) else None

    def _in_body(
        self,
        layout: Layout,
        content: Sequence[Content] = (),
        *,
        is_spread: bool = False,
    ) -> Page | None:
        """In the layout's placeholder, above a closing quote or callout."""
        content, frame = content or self._content, layout.bodies[0]
        closing = trimmed(content).closing[-1:]
        closing = [each for each in closing if is_quote(each) or not isinstance(each, Paragraph)]
        box, foot = self._room(frame.box)
        if (found := around(Trimmed((), (), closing), box, self._design)) is None:
            return None
        _, room, after = found
        if not (shapes := fit([content[: len(content) - len(closing)]], [frame.at(room)])):
            return None
        return Page(
            layout, [*(map(spread, shapes) if is_spread and len(shapes) == 1 else shapes), *after, *foot]
        )


def spread(shape: Placed) -> Placed:
    """With more space between its points, where they would leave the foot of the slide bare."""
    text = [each for each in shape.pieces if isinstance(each, Passage)]
    points = sum(not each.level for each in text[1:])
    if len(text) < len(shape.pieces) or not points:
        return shape
    more = round(min((shape.frame.height * 0.86 - height_of(text)) / points, text[0].size * 1.2))
    if more < 4:
        return shape
    return replace(
        shape,
        pieces=[each if each.level else replace(each, gap=each.gap + more, is_spread=True) for each in text],
    )
