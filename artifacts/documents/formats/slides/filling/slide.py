"""Writes what a fill has made of a slide's shapes onto the slide, or onto a copy of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from artifacts.documents.content.addresses import Numbering
from artifacts.documents.content.templates.filling import Filling
from artifacts.documents.content.templates.tags import has_tags
from artifacts.documents.content.templates.units import OBJECT, Filled, Role
from artifacts.documents.content.text_map import Passage
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml import drawing, filled_shapes
from artifacts.documents.formats.slides.editing import animations
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.formats.slides.editing.links import Links
from artifacts.documents.formats.slides.editing.places import is_seen
from artifacts.documents.formats.slides.editing.shapes import detach, whole_of
from artifacts.documents.formats.slides.filling import pictures
from artifacts.documents.formats.slides.filling.continuing import Room, divided_list, divided_table
from artifacts.documents.formats.slides.filling.tables import write_rows
from artifacts.documents.formats.slides.filling.template import Template, pages_of, shapes_of
from artifacts.documents.formats.slides.layouts import Slide, identity, placeholder_type
from artifacts.documents.formats.slides.measuring import has_text, row_heights
from artifacts.documents.package.elements import Element, children, local, remove


@dataclass
class Work:
    """Of one fill. `written` has the elements whose text is a value's, and `changed` the shapes to be fitted."""

    deck: Deck
    filling: Filling
    template: Template
    written: set[Element] = field(default_factory=set)
    changed: list[Element] = field(default_factory=list)
    # Of the rows that were made lower, so that more of them fit.
    heights: dict[Filled, float] = field(default_factory=dict)


def lines_of(shape: Filled) -> list[Filled]:
    """Its paragraphs, or its table's rows."""
    is_table = shape.children and shape.children[0].unit.role is Role.GROUP
    return shape.children[0].children if is_table else shape.children


class SlideFill:
    def __init__(self, work: Work, filled: Filled, slide: Slide) -> None:
        self._work, self._deck, self._filled, self.slide = work, work.deck, filled, slide
        self._shapes = dict(zip(work.template.shapes[filled.unit.node], shapes_of(slide), strict=True))
        self._own = [each for each in filled.children if each.unit.node is not None]
        for shape in self._own:
            if shape.children and not shape.is_plain:
                self._take(shape)

    def _take(self, filled: Filled) -> None:
        """A shape is written whole, so that it is measured with its values and not with its tags."""
        self._work.filling.take(filled)
        for each in filled.children:
            self._take(each)

    def divided(self) -> dict[Filled, list[list[Filled]]]:
        """For each table or list that has grown, its rows or paragraphs on each of the slides that it needs."""
        found, depth = {}, len(self._filled.scope.turns)
        for filled in self._own:
            shape, lines = self._shapes[filled.unit.node], lines_of(filled)
            if shape.getparent() is self.slide.tree and any(line.scope.turns[depth:] for line in lines):
                if (table := next(shape.iter("{*}tbl"), None)) is None:
                    found[filled] = divided_list(self.slide, shape, lines, self._room(shape), depth)
                else:
                    found[filled], heights = divided_table(self.slide, table, lines, self._room(shape), depth)
                    self._work.heights |= heights
        return found

    def _room(self, shape: Element) -> Room:
        return Room(self.slide, shape, self._deck.size)

    def write(self, chosen: dict[Filled, Sequence[Filled]]) -> None:
        """`chosen` are the rows or paragraphs that stand on this slide, where those are not all."""
        for filled in self._own:
            shape = self._shapes[filled.unit.node]
            if not self._write(shape, filled, chosen.get(filled, lines_of(filled))):
                self._drop(shape)
        for page in map(self._deck.page, pages_of(self.slide)):
            self._deck.one(Links).watch(page)

    def _write(self, shape: Element, filled: Filled, lines: Sequence[Filled]) -> bool:
        """Whether the shape stays."""
        if not filled.unit.children:
            self._fill_links(shape, filled)
            if filled.unit.text != OBJECT:
                return self._picture(shape, filled)
            return bool(filled.text) and self._figure(shape, filled)
        if filled.is_plain and filled.unit.node not in self._work.template.blocks.changed:
            self._fill_links(shape, filled)
            return True
        if (table := next(shape.iter("{*}tbl"), None)) is not None:
            return bool(lines) and self._table(shape, table, lines)
        return self._text(shape, filled, lines)

    def _text(self, shape: Element, filled: Filled, lines: Sequence[Filled]) -> bool:
        self._work.changed.append(shape)
        new = filled_shapes.write_paragraphs(children(shape, "txBody")[0], lines, self._work.written)
        patterns = {paragraph: line.unit.node for paragraph, line in zip(new, lines, strict=True)}
        model = self._work.template.paragraphs[filled.unit.node]
        animations.follow_paragraphs(shape.getroottree().getroot(), shape, model, new, patterns)
        for paragraph, line in zip(new, lines, strict=True):
            self._fill_links(paragraph, line)
        if found := list(filled_shapes.pictures_in(filled)):
            if found[1:] or has_text(shape) or self._deck.page_of(shape) is not self.slide:
                at = filled.unit.children[0].at
                raise InputError(
                    f"A picture takes the place of its shape, so its tag must stand alone in {at}."
                )
            pictures.fill_shape(self._deck, self.slide, shape, found[0])
            return True
        is_notes = shape.getroottree().getroot() is not self.slide.root
        # An empty card still belongs to its row of cards, unless a condition took it or it awaited a picture.
        is_card = is_seen(shape) and not placeholder_type(shape) and not filled_shapes.is_dropped(filled)
        awaited = filled_shapes.tags_in(filled.unit.node)
        return is_notes or has_text(shape) or (is_card and bool(lines and awaited) and "image" not in awaited)

    def _table(self, shape: Element, table: Element, rows: Sequence[Filled]) -> bool:
        write_rows(table, rows, self._work.written)
        for row, own in zip(children(table, "tr"), rows, strict=True):
            self._fill_links(row, own)
            if own in self._work.heights:
                row.set("h", str(round(self._work.heights[own])))
        has_pictures = pictures.make_room(table, rows)
        heights = list(row_heights(self.slide, table))
        if shape.getparent() is self.slide.tree:
            self._room(shape).take(sum(heights))
        if not has_pictures:
            self._work.changed.append(shape)
        elif box := dict(self.slide.placed()).get(shape):
            pictures.fill_cells(self._deck, self.slide, table, box, rows, heights)
        return True

    def _picture(self, shape: Element, filled: Filled) -> bool:
        own = identity(shape)
        assert own is not None
        if picture := filled_shapes.described_picture(self._work.filling, filled):
            pictures.fill_shape(self._deck, self.slide, shape, picture)
            self._work.written.add(own)
        elif not filled.text.strip():
            self._work.filling.take(filled)
            return False
        elif not filled.is_plain or local(shape) == "sp":
            self._work.filling.take(filled)
            own.attrib.update(
                {key: filled.text for key in ("descr", "name") if own.get(key) == filled.unit.text}
            )
            self._work.written.add(own)
        return True

    def _figure(self, shape: Element, filled: Filled) -> bool:
        """A chart or SmartArt, whose text is in parts of its own."""
        package, filling, is_kept = self._deck.package, self._work.filling, True
        for reference in shape.iter("{*}chart", "{*}relIds"):
            part = package.target(self.slide.part, reference)
            if part in package and any(has_tags(each.text or "") for each in package.tree(part).iter("{*}v")):
                from artifacts.documents.formats.slides.filling.charts import fill_chart

                is_kept = fill_chart(package, part, filling, filled.scope, filled.unit.at)
            for passage in self._passages(reference) if filled.is_repeated else ():
                nodes = (piece.node for text in (passage.map, *passage.copies) for piece in text.pieces)
                self._work.written.update(
                    each.getroottree().getroot() for each in nodes if isinstance(each, Element)
                )
                filled_shapes.fill_passage(passage, filling, filled.scope)
        return is_kept

    def _passages(self, reference: Element) -> Iterator[Passage]:
        items = list(drawing.graphic(self._deck.package, self.slide.part, reference, Numbering()))
        return (each for each in items if isinstance(each, Passage))

    def _fill_links(self, holder: Element, filled: Filled) -> None:
        is_notes = holder.getroottree().getroot() is not self.slide.root
        for link in list(holder.iter("{*}hlinkClick")):
            part = pages_of(self.slide)[is_notes]
            if not filled_shapes.fill_link(self._deck.package, part, link, self._work.filling, filled.scope):
                remove(link)

    def _drop(self, shape: Element) -> None:
        if shape.getroottree().getroot() is self.slide.root:
            detach(self._deck, self.slide, whole_of(shape))
