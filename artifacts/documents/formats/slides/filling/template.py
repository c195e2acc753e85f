"""Describes a deck to the language of templates. A slide is a row, whose cells are its shapes."""

from collections.abc import Iterator

from artifacts.documents.content.reading_order import Box
from artifacts.documents.content.templates.tags import has_tags
from artifacts.documents.content.templates.units import OBJECT, Role, Unit
from artifacts.documents.formats.ooxml.filled_shapes import paragraph_unit, tags_in
from artifacts.documents.formats.ooxml.shape_text import body_text, lines
from artifacts.documents.formats.slides import view
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.formats.slides.filling.slide_blocks import Blocks
from artifacts.documents.formats.slides.layouts import TITLES, Slide, identity, placeholder_type
from artifacts.documents.formats.slides.measuring import has_text
from artifacts.documents.package.elements import Element, attribute, children, find, local

_SHAPES = ("{*}sp", "{*}pic", "{*}graphicFrame", "{*}cxnSp")


def pages_of(slide: Slide) -> list[str]:
    """Its own part, and that of its notes."""
    return [slide.part, *slide.package.related(slide.part, "notesSlide")[:1]]


def shapes_of(slide: Slide) -> list[Element]:
    """With those of its notes. A copy has them in the same order."""
    return [shape for part in pages_of(slide) for shape in slide.package.tree(part).iter(*_SHAPES)]


def picture_tag(slide: Slide, shape: Element) -> str:
    """What names the picture for a picture, or for a shape with no text. A layout's prompt may do so too."""
    if local(shape) not in ("pic", "sp") or has_text(shape):
        return ""
    texts = [attribute(identity(shape), name) for name in ("descr", "name")]
    if placeholder_type(shape) == "pic":
        texts += (body_text(find(each, "txBody")) for each in slide.lineage(shape)[1:2])
    return next(filter(has_tags, texts), "")


class Template:
    """Its units hold the deck as it is stored, which nothing changes while the slides are written."""

    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        self.models = {slide: Slide(deck.stored, slide.part, deck.templates) for slide in deck.slides}
        self.shapes = {slide: shapes_of(model) for slide, model in self.models.items()}
        # As an animation counts them.
        self.paragraphs = {s: children(find(s, "txBody"), "p") for own in self.shapes.values() for s in own}
        self.blocks = Blocks()

    def units(self) -> Iterator[Unit]:
        """The node of a slide's unit is the slide. That of a tag between two slides is None."""
        shapes = {slide: self._in_order(slide, number) for number, slide in enumerate(self._deck.slides, 1)}
        around = self.blocks.take_out(list(shapes.values()))
        for (slide, own), (before, after) in zip(shapes.items(), around, strict=True):
            yield from before
            cells = [self._shape(self.models[slide], shape, at) for shape, at, _ in own]
            yield Unit(slide, Role.ROW, children=[*cells, Unit(None, Role.CELL, OBJECT * (not cells))])
            yield from after

    def _in_order(self, slide: Slide, number: int) -> list[tuple[Element, str, bool]]:
        """The title, the others from the top, and the notes: each with its address, and whether it is either."""
        model, at = self.models[slide], f"slide{number}"
        if any(tags_in(model.package.tree(part)) for part in pages_of(model)):
            list(view.on_slide(model, at, {}, self._deck.size))
        boxes = dict(model.placed())

        def place(shape: Element) -> tuple[int, float, float]:
            box, is_notes = boxes.get(shape, Box(0, 0, 0, 0)), shape.getroottree().getroot() is not model.root
            return 2 if is_notes else placeholder_type(shape) not in TITLES, box.top, box.left

        ordered = sorted(self.shapes[slide], key=place)
        return [(shape, model.address_of(shape) or at, place(shape)[0] != 1) for shape in ordered]

    def _shape(self, slide: Slide, shape: Element, at: str) -> Unit:
        if named := picture_tag(slide, shape):
            return Unit(shape, Role.CELL, named, at=at)
        if (table := next(shape.iter("{*}tbl"), None)) is not None:
            rows = [
                self._row(slide, row, f"{at}.r{number}")
                for number, row in enumerate(children(table, "tr"), 1)
            ]
            return Unit(shape, Role.CELL, children=[Unit(table, Role.GROUP, children=rows)])
        if find(shape, "txBody", "p") is not None and (has_text(shape) or shape in self.blocks.changed):
            return self._text(slide, shape, at)
        charts = (slide.package.target(slide.part, each) for each in shape.iter("{*}chart"))
        titles = [tags_in(slide.package.tree(part)) for part in charts if part in slide.package]
        return Unit(shape, Role.CELL, OBJECT, also=[text for text in titles if text], at=at)

    def _row(self, slide: Slide, row: Element, at: str) -> Unit:
        cells = [
            self._text(slide, cell, f"{at}.c{number}") for number, cell in enumerate(children(row, "tc"), 1)
        ]
        return Unit(row, Role.ROW, children=cells)

    def _text(self, slide: Slide, holder: Element, at: str) -> Unit:
        """Notes that name a list go through it, and do not repeat their slide."""
        body, is_notes = find(holder, "txBody"), holder.getroottree().getroot() is not slide.root
        marked = (bool(line.marker) or is_notes for line in lines(body, at, slide.inheritance(holder)))
        paragraphs = [
            paragraph_unit(paragraph, Role.ITEM if is_item else Role.PARAGRAPH, at)
            for paragraph, is_item in zip(children(body, "p"), marked, strict=True)
        ]
        return Unit(holder, Role.CELL, children=paragraphs)
