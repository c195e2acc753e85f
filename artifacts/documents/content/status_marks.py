"""Emoji that say yes, no or how things stand, as coloured marks that an ordinary font can print."""

import re
from collections.abc import Sequence
from dataclasses import replace

from artifacts.documents.content.block_texts import with_texts
from artifacts.documents.content.blocks import NewBlock, shown_text
from artifacts.documents.content.glyphs import missing_glyphs
from artifacts.documents.content.spans import joined, spans_of

_GREEN, _RED, _AMBER = "1E7B3C", "C62828", "D99A00"
_MARKS = {"✅": ("✓", _GREEN), "❌": ("✗", _RED), "❎": ("✗", _RED), "⭕": ("○", _RED), "⭐": ("★", _AMBER)}
_MARKS |= {
    "🟢": ("●", _GREEN),
    "🟡": ("●", _AMBER),
    "🟠": ("●", "E8701A"),
    "🔴": ("●", _RED),
    "🔵": ("●", "1565C0"),
}
_MARKS |= {"❗": ("!", _RED), "❓": ("?", _RED)}


def with_printable_marks(blocks: Sequence[NewBlock]) -> list[NewBlock]:
    """Only those that no installed font has are changed."""
    missing = missing_glyphs("".join(set(shown_text(blocks)) & set(_MARKS)))
    if not missing:
        return list(blocks)
    emoji = re.compile(f"([{''.join(missing)}])\ufe0f?")

    def marked(text: str) -> str:
        pieces = (
            replace(span, text=_MARKS[part][0], color=_MARKS[part][1])
            if index % 2
            else replace(span, text=part)
            for span in spans_of(text)
            for index, part in enumerate(emoji.split(span.text))
            if part
        )
        return joined(*pieces) if emoji.search(text) else text

    return [with_texts(block, marked) for block in blocks]
