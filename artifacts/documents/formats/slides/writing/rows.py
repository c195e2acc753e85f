"""Parallel things one under the other, each with its heading at the left."""

from collections.abc import Sequence

from artifacts.documents.content.blocks import Align
from artifacts.documents.content.text_width import text_width
from artifacts.documents.content.theme import Manner
from artifacts.documents.formats.slides.writing.card_shapes import Form, marker
from artifacts.documents.formats.slides.writing.cards import (
    chosen_of,
    head_colours,
    heading_of,
    without_lone_bullets,
)
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.items import Item
from artifacts.documents.formats.slides.writing.markup import Box
from artifacts.documents.formats.slides.writing.panels import (
    Panel,
    Slot,
    needed,
    rule,
    set_text,
)


def one_under_another(items: Sequence[Item], box: Box, design: Design, form: Form) -> list[Panel] | None:
    """In rows of equal height. Steps and dates are strung on a line."""
    palette, unit, items = design.palette, design.unit, without_lone_bullets(items)
    is_strung, has_heads = form in (Form.PROCESS, Form.TIMELINE), any(item.head for item in items)
    box = box._replace(height=min(box.height, len(items) * 150 * unit))
    gap, pad = (14 if len(items) < 5 else 6) * unit, 24 * unit
    rows = box.down(len(items), gap)
    colours = head_colours(
        items, design, form, design.manner is not Manner.MINIMAL and has_heads and not is_strung
    )
    align, inset = None if has_heads else Align.CENTER, 36 * unit * is_strung
    for large, small in ((round(large * unit), round(small * unit)) for large, small in design.text_sizes):
        large, small = (large, small) if has_heads else (round(large * 1.7), large)
        widest = max(text_width(item.head or "00", large * 1.15) for item in items)
        left = min(widest + large * 1.5 * (has_heads and items[0].number is not None), box.width * 0.3)
        right = box.width - inset - left - 3 * pad
        pairs = zip(items, colours, strict=True)
        headings = [heading_of(item, left, large, ink, align) for item, (_, ink) in pairs]
        texts = [set_text(item.body, right, small, gap=0.2) for item in items]
        heights = [needed(each, left) for each in headings] + [needed(each, right) for each in texts]
        if max(heights) + (small * 0.6 if small > 18 * unit else 8 * unit) <= rows[0].height:
            break
    else:
        return None
    panels, width = [], 24 * unit
    if is_strung:
        line = Box(box.left + width / 2 - 1, box.top + rows[0].height / 2, 2, box.height - rows[0].height)
        panels.append(Panel("Line", line, fill=palette.strong))
    chosen = chosen_of(items, form)
    for at, (row, heading, text, (paint, _)) in enumerate(zip(rows, headings, texts, colours, strict=True)):
        panels += marker(row.left + width / 2, row.top + row.height / 2, design, at == chosen) * is_strung
        head, body = row.less(left=inset).across((left + 2 * pad, right + pad), 0)
        if heading:
            panels.append(
                Panel("Row heading", head, heading, (pad, 0, pad, 0), "ctr", paint, slot=Slot.HEADING)
            )
        panels += [Panel("Row text", body, text, (pad, 0, 0, 0), "ctr", slot=Slot.BODY)] * bool(text)
        panels.append(rule(body.left, body.bottom - 0.75, body.width, palette.line))
        panels += [Panel("Bar", head._replace(width=5 * unit), fill=design.mark)] * (not is_strung)
    return panels
