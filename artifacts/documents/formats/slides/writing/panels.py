"""Shapes that a slide places freely, such as a card or a rule, and the text that is set in them."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from artifacts.documents.content.blocks import Align
from artifacts.documents.content.text_width import text_width
from artifacts.documents.content.theme import Manner
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.frames import Frame, Level
from artifacts.documents.formats.slides.writing.markup import RECTANGLE, Box, colour
from artifacts.documents.formats.slides.writing.pieces import Passage, passages
from artifacts.documents.formats.slides.writing.topics import Prose

# Left, top, right and bottom.
Insets = tuple[float, float, float, float]

LEADING = 1.26
GAP = 20
CALLOUT_INSETS = (22, 14, 18, 14)
# A theme has no colours that mean these.
_ALARMS = {"warning": "D9822B", "caution": "C0392B"}
# A longer one is an address or the like, which has to break.
_WORD = re.compile(
    r"(?<![!-ɏ])[!-ɏ]{5,22}(?![!-ɏ])|(?<![!-~])[!-?A-~]{1,20}@[!-~]{1,28}|(?<![ァ-ヺー])[ァ-ヺー]{4,10}(?![ァ-ヺー])"
)
_ENDLESS = 1e9


class Slot(Enum):
    """The kind of placeholder that a panel takes, where its layout has one."""

    HEADING = auto()
    BODY = auto()


@dataclass(frozen=True)
class Panel:
    """`fill` and `outline` are colours of the palette. One without text is decoration."""

    name: str
    box: Box
    passages: Sequence[Passage] = ()
    insets: Insets = (0, 0, 0, 0)
    anchor: str = "t"
    fill: str = ""
    outline: str = ""
    geometry: str = RECTANGLE
    slot: Slot | None = None
    reference: str = ""


def set_text(
    blocks: Iterable[Prose],
    width: float,
    size: float,
    ink: str = "",
    *,
    align: Align | None = None,
    gap: float = 0.5,
    is_display: bool = False,
) -> list[Passage]:
    """`gap` is the space between paragraphs, in ems. Display type has the font of headings."""
    sizes = (size, *[max(round(size * 0.88), min(size, 12))] * 3)
    levels = tuple(
        Level(each, size * (depth + 1), each * (gap if not depth else 0.3), LEADING, has_bullet=True)
        for depth, each in enumerate(sizes)
    )
    frame = Frame("", "", "", Box(0, 0, width, _ENDLESS), (0, 0), levels)
    found = (each for block in blocks for each in passages(block, frame, 1))
    return [replace(each, ink=ink, align=align, is_display=is_display) for each in found]


def height_of(text: Sequence[Passage]) -> float:
    return sum(each.height for each in text) + sum(each.gap for each in text[1:])


def needed(text: Sequence[Passage], width: float) -> float:
    """Its height, which is endless if a word would have to break."""
    words = ((word, each) for each in text for word in _WORD.findall(each.block.text))
    breaks = any(text_width(word, each.size * 1.06) > width - each.indent for word, each in words)
    return math.inf if breaks else height_of(text)


def rule(left: float, top: float, width: float, paint: str, weight: float = 0.75) -> Panel:
    return Panel("Rule", Box(left, top, width, weight), fill=paint)


def surface(design: Design, panel: Panel) -> Panel:
    """Set off from the slide by a tint, or in the minimal manner by a thin line."""
    if design.manner is Manner.MINIMAL:
        return replace(panel, outline=design.palette.line)
    return replace(panel, fill=design.palette.wash)


def callout_panels(text: Sequence[Passage], box: Box, design: Design, kind: str = "") -> list[Panel]:
    bar = colour(_ALARMS[kind]) if kind in _ALARMS else design.palette.accent
    return [
        Panel("Callout", box, text, CALLOUT_INSETS, "ctr", design.palette.wash),
        Panel("Callout bar", box._replace(width=4), fill=bar),
    ]
