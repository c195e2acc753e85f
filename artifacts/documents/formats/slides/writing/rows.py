"""Parallel things one under the other, each with its heading at the left."""

from collections.abc import Sequence

from artifacts.documents.content.blocks import Align
from artifacts.documents.content.text_width import text_width
from artifacts.documents.content.theme import Manner
from artifacts.documents.formats.slides.writing.cards import SIZES, Form, dot, heading_of
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.items import Item
from artifacts.documents.formats.slides.writing.markup import Box
from artifacts.documents.formats.slides.writing.panels import (
    Panel,
    Slot,
    needed,
    set_text,
    surface,
)


def one_under_another(items: Sequence[Item], box: Box, design: Design, form: Form) -> list[Panel] | None:
    """In rows of equal height. Steps and dates are strung on a line."""
    palette, unit = design.palette, design.unit
    is_strung, has_heads = form in (Form.PROCESS, Form.TIMELINE), any(item.head for item in items)
    box = box.middle(len(items) * 122 * unit)
    rows, pad = box.down(len(items), (10 if len(items) < 7 else 6) * unit), 20 * unit
    is_filled = design.manner is Manner.MODERN and not is_strung
    ink, align = palette.on_solid if is_filled else palette.strong, None if has_heads else Align.CENTER
    inset = 24 * unit * is_strung
    for large, small in ((round(large * unit), round(small * unit)) for large, small in SIZES):
        large = large if has_heads else round(large * 1.3)
        widest = max(text_width(item.head or "00", large * 1.25) for item in items)
        left = min(widest + large * 1.5 * (has_heads and items[0].number is not None), box.width * 0.28)
        right = box.width - inset - left - 4 * pad
        headings = [heading_of(item, left, large, ink, align) for item in items]
        texts = [set_text(item.body, right, small, gap=0.2) for item in items]
        heights = [needed(each, left) for each in headings] + [needed(each, right) for each in texts]
        if max(heights) + (small if small > 18 * unit else 8 * unit) <= rows[0].height:
            break
    else:
        return None
    panels, width = [], 12 * unit
    if is_strung:
        line = Box(box.left + width / 2 - 1, box.top + rows[0].height / 2, 2, box.height - rows[0].height)
        panels.append(Panel("Line", line, fill=palette.line))
    for row, heading, text in zip(rows, headings, texts, strict=True):
        panels += [dot(Box(row.left, row.top + (row.height - width) / 2, width, width), design)] * is_strung
        head, body = row.less(left=inset).across((left + 2 * pad, right + 2 * pad), 0)
        insets, paint = (pad, 0, pad, 0), palette.solid * is_filled
        panels.append(surface(design, Panel("Row", row.less(left=inset))))
        panels += [Panel("Row heading", head, heading, insets, "ctr", paint, slot=Slot.HEADING)] * bool(
            heading
        )
        panels += [Panel("Row text", body, text, insets, "ctr", slot=Slot.BODY)] * bool(text)
    return panels
