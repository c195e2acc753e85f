"""Chooses how parallel things are shown: on a timeline, as a process, as cards or in rows."""

from collections.abc import Sequence

from artifacts.documents.content.blocks import (
    ListItem,
    Paragraph,
)
from artifacts.documents.content.text_width import text_width
from artifacts.documents.formats.slides.writing.card_shapes import Form
from artifacts.documents.formats.slides.writing.cards import side_by_side
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.items import (
    Item,
    are_dated,
    are_steps,
    items_in,
)
from artifacts.documents.formats.slides.writing.markup import Box
from artifacts.documents.formats.slides.writing.panels import (
    Panel,
)
from artifacts.documents.formats.slides.writing.rows import one_under_another
from artifacts.documents.formats.slides.writing.topics import AGENDA, Content

# In ems.
_SENTENCE = 64


def listed(blocks: Sequence[Content], box: Box, design: Design, title: str) -> list[Panel] | None:
    """None for what is better left a plain list."""
    items = items_in(blocks)
    if len(items) < 2 or AGENDA.fullmatch(title):
        return None
    if len(items) > 2 and are_dated(items):
        return in_form(items, box, design, Form.TIMELINE)
    if len(blocks) == 1 or (len(items) > 2 and are_steps(items, title)):
        return in_form(items, box, design, Form.PROCESS)
    if any(item.runs_on or not item.body for item in items):
        return None
    if not items[0].head:
        is_few = len(items) <= 5 and all(item.number is not None for item in items)
        return one_under_another(items, box, design, Form.CARDS) if is_few else None
    # Points with a sentence each read best downwards, and would leave cards half empty.
    is_list = isinstance(blocks[0], ListItem) and len(items) > 3 + (items[0].number is not None)
    is_list |= len(items) < 5 and all(
        isinstance(first := item.body[0], Paragraph) and text_width(first.text, 1) < _SENTENCE
        for item in items
    )
    is_list &= all(len(item.body) == 1 for item in items)
    if is_list and (rows := one_under_another(items, box, design, Form.CARDS)):
        return rows
    return in_form(items, box, design, Form.CARDS) if len(items) <= 6 else None


def in_form(items: Sequence[Item], box: Box, design: Design, form: Form) -> list[Panel] | None:
    """Side by side, unless rows allow larger type."""
    if form is Form.TIMELINE and are_dated(items):
        # The line gives their order, and a number before a date would read as part of it.
        items = [item._replace(number=None) for item in items]
    return (
        side_by_side(items, box, design, form, least=18 if design.unit < 1 else 16)
        or one_under_another(items, box, design, form)
        or side_by_side(items, box, design, form)
    )
