"""Which of a document's paragraphs each new heading, item and paragraph is to look like."""

from dataclasses import replace
from typing import NamedTuple

from artifacts.documents.content.blocks import BULLET, Heading, ListItem, NewBlock, Paragraph
from artifacts.documents.content.clause_numbers import could_follow, number_before, shape_of
from artifacts.documents.content.spans import cut, joined
from artifacts.documents.formats.word.editing.models import Flow, Model, is_centred
from artifacts.documents.formats.word.editing.sites import Site
from artifacts.documents.package.elements import local

_DEEPEST = 8


class Choice(NamedTuple):
    """What the model lacks is made up by a `style`, a list's `depth`, or a list of its own that begins with `item`."""

    model: Model | None
    text: str
    style: str = ""
    depth: int | None = None
    item: ListItem | None = None
    # The item, for a list that turns out to have no such level.
    nested: ListItem | None = None


class Chooser:
    """Ask about the blocks of one fragment in order. Headings have their models in the `body`."""

    def __init__(self, site: Site, body: Flow) -> None:
        self._site, self._flow, self._body = site, site.flow, body
        self._near, self._far = (*site.neighbours, None, None)[:2]
        self._count = 0
        self._previous: NewBlock | None = None
        self._heading: Model | None = None
        # The model of the items at the left edge of the Markdown, and whether they are a list of their own.
        self._list: Model | None = None
        self._is_apart = False
        self._running: Model | None = None

    def choose(self, block: NewBlock) -> Choice:
        self._count += 1
        match block:
            case Heading():
                choice = self._for_heading(block)
                self._heading, self._list, self._running = choice.model, None, None
            case ListItem():
                choice = self._for_item(block)
                self._running = None
            case Paragraph():
                choice = self._numbered(block.text) or Choice(self._for_paragraph(), block.text)
            case _:
                choice = Choice(self.ordinary, "")
        self._previous = block
        return choice

    @property
    def ordinary(self) -> Model | None:
        """Body text. In a cell, note or header, that is whatever stands there."""
        if local(self._site.holder) != "body":
            paragraphs = (each for each in (*self._site.neighbours, self._flow[0]) if not each.is_table)
            return next((each for each in paragraphs if not each.marker and not each.level), None)
        for near in (self._near, self._far) if self._heading is None else ():
            if near and near.is_ordinary and (self._previous is None or not is_centred(near)):
                return near
        first = (
            self._flow.beside(self._heading, 1)
            if self._heading and self._heading.element in self._flow.positions
            else None
        )
        return first if first and first.is_ordinary and not is_centred(first) else self._flow.commonest

    def _for_heading(self, heading: Heading) -> Choice:
        flow, gap, level = self._body, self._site.gap if self._body is self._flow else 0, heading.level
        model = flow.nearest(
            gap, ("heading", level), lambda each: each.level == level and each.style != "title"
        )
        if model is None and not flow.nearest(
            0, "heading", lambda each: each.level and each.style != "title"
        ):
            shape = shape_of(number_before(heading.text)[0])
            model = flow.nearest(gap, ("bold", shape), lambda each: each.is_bold_line and each.shape == shape)
            model = model or flow.nearest(
                gap, "bold", lambda each: each.is_bold_line and not is_centred(each)
            )
            if model is None and (body := flow.commonest):
                model = flow.nearest(gap, "large", lambda each: each.is_larger_line(body))
        if model is None:
            return Choice(None, heading.text, f"heading {min(level, 6)}")
        return Choice(model, self._renumbered(heading.text, model) or heading.text)

    def _for_paragraph(self) -> Model | None:
        """Between two items, or among clauses with no other text, a paragraph is one more of them."""
        near, far = self._near, self._far
        if self._previous is None and near and near.is_item:
            is_within = far and far.list_id == near.list_id and not far.level
            is_clause = near.marker != BULLET and not (far and far.is_ordinary)
            self._running = near if is_within or is_clause else None
        elif self._previous is None and near and near.level and far and far.is_item and far.marker != BULLET:
            self._running = far if _is_clause_under(far, near) else None
        elif (
            isinstance(self._previous, Heading)
            and self._heading
            and self._heading.element in self._flow.positions
        ):
            first = self._flow.beside(self._heading, 1)
            self._running = first if first and _is_clause_under(first, self._heading) else None
        return self._running or self.ordinary

    def _numbered(self, text: str) -> Choice | None:
        """A text that begins with a number like those of some of the document's clauses is one of them."""
        if not (number := number_before(text)[0]) or number.isdecimal():
            return None
        shape = shape_of(number)
        model = self._last_before(shape) or self._flow.nearest(
            self._site.gap, ("shape", shape), lambda each: each.shape == shape and not each.level
        )
        if model is None or (own := self._renumbered(text, model)) is None:
            return None
        self._list, self._is_apart, self._running = model, False, None
        return Choice(model, own)

    def _last_before(self, shape: str) -> Model | None:
        earlier = zip(range(100), self._flow.beyond(self._site.gap, -1), strict=False)
        return next((each for _, each in earlier if each.shape == shape and not each.level), None)

    def _renumbered(self, text: str, model: Model) -> str | None:
        """Without its number where Word counts, and else spaced like the model's. None if it has no such number."""
        number, gap = number_before(text)
        if (
            not number
            or shape_of(number) != model.shape
            or not could_follow(number, model.number, self._count + 1)
        ):
            return None
        rest = cut(text, len(number + gap), len(text))
        return rest if model.marker else joined(cut(text, 0, len(number)), model.typed_number[1], rest)

    def _for_item(self, item: ListItem) -> Choice:
        if self._previous is None and item.depth and self._near and self._near.is_item:
            self._list = self._near
        elif not item.depth and not (isinstance(self._previous, ListItem) and _is_of(self._list, item)):
            self._list, self._is_apart = self._list_for(item)
        base = self._list
        if base is None:
            return Choice(self.ordinary, item.text, item=item)
        if not item.depth and not base.marker:
            return Choice(base, joined(item.marker, base.typed_number[1], item.text))
        if not item.depth:
            return Choice(base, item.text, item=item if self._is_apart else None)
        depth, key = min(base.depth + item.depth, _DEEPEST), base.list_id
        own = self._flow.nearest(
            self._site.gap,
            (key, depth),
            lambda each: each.is_item and (each.list_id, each.depth) == (key, depth),
        )
        if base.marker and _is_of(own or base, item):
            return Choice(
                own or base,
                item.text,
                "",
                None if own else depth,
                item if self._is_apart else None,
                replace(item, depth=depth),
            )
        other = self._any_list(item, item.depth)
        if other is None:
            return Choice(self.ordinary, item.text, item=item)
        return Choice(other, item.text, item=item if item.number else None)

    def _list_for(self, item: ListItem) -> tuple[Model | None, bool]:
        """A list beside the site goes on, and so does one whose next number is given. Any other is a list apart."""
        if item.number not in (None, 1):
            earlier = self._last_before(shape_of(item.marker))
            if earlier and could_follow(str(item.number), earlier.number, self._count):
                return earlier, False
        beside = (self._near, self._far) if self._previous is None else ()
        if found := next((each for each in beside if _is_of(each, item) and each and each.marker), None):
            return found, False
        if (
            isinstance(self._previous, Heading)
            and (clause := self._for_paragraph())
            and self._running
            and item.number
        ):
            return clause, False
        return self._any_list(item, 0), item.number is not None

    def _any_list(self, item: ListItem, depth: int) -> Model | None:
        shape = BULLET if item.number is None else "1"
        return self._flow.nearest(
            self._site.gap,
            ("list", shape, depth),
            lambda each: each.is_item and each.depth == depth and (each.shape or BULLET) == shape,
        )


def _is_of(model: Model | None, item: ListItem) -> bool:
    """Whether both have bullets, or both numbers."""
    return bool(
        model and not model.level and (model.marker == BULLET if item.number is None else model.number)
    )


def _is_clause_under(model: Model, heading: Model) -> bool:
    """As 3.1 is under 3."""
    return (
        model.is_item and bool(heading.marker) and model.marker.startswith(heading.marker.rstrip(".") + ".")
    )
