"""A quote or a single statement that stands large."""

import re
from collections.abc import Sequence
from dataclasses import replace

from artifacts.documents.content.blocks import Align, ListItem, Paragraph, Role
from artifacts.documents.content.spans import cut, spans_of
from artifacts.documents.content.text_width import text_width
from artifacts.documents.content.theme import Manner
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.markup import Box
from artifacts.documents.formats.slides.writing.panels import Panel, Slot, height_of, needed, set_text
from artifacts.documents.formats.slides.writing.phrases import are_pauses
from artifacts.documents.formats.slides.writing.titles import spare_width
from artifacts.documents.formats.slides.writing.topics import Content

# In ems.
_LONGEST_STATEMENT, _LONGEST_QUOTE = 85, 170
_SPEAKER = re.compile(r"(?:^|\n|(?<=[.!?。！？”」』\"]) ?)(?=(?:[—―–]|--)[^\n]{1,80}$)")
_COMMA = (
    '<a:path w="100" h="80"><a:moveTo><a:pt x="{0}" y="80"/></a:moveTo><a:lnTo><a:pt x="{0}" y="42"/></a:lnTo>'
    '<a:cubicBezTo><a:pt x="{0}" y="16"/><a:pt x="{1}" y="2"/><a:pt x="{4}" y="0"/></a:cubicBezTo>'
    '<a:lnTo><a:pt x="{4}" y="16"/></a:lnTo><a:cubicBezTo><a:pt x="{3}" y="18"/><a:pt x="{2}" y="26"/>'
    '<a:pt x="{2}" y="40"/></a:cubicBezTo><a:lnTo><a:pt x="{4}" y="40"/></a:lnTo><a:lnTo><a:pt x="{4}" y="80"/>'
    "</a:lnTo><a:close/></a:path>"
)
# Drawn, so that it is no character of the slide's text.
_QUOTATION_MARK = "<a:custGeom><a:pathLst>{}</a:pathLst></a:custGeom>".format(
    "".join(_COMMA.format(*(left + each for each in (0, 14, 20, 26, 42))) for left in (0, 58))
)


def is_quote(block: Content) -> bool:
    return isinstance(block, Paragraph) and block.role is Role.QUOTE


def statement_in(blocks: Sequence[Content], *, is_asked: bool = False) -> tuple[list[str], list[str]] | None:
    """The paragraphs that stand large, and the lines under them, such as who said it."""
    texts = [
        each.text
        for each in blocks
        if (isinstance(each, Paragraph) and each.role is not Role.CODE)
        or (isinstance(each, ListItem) and is_asked and len(blocks) == 1 and each.number is None)
    ]
    if len(texts) < len(blocks) or not texts:
        return None
    last = texts[-1]
    if (speaker := _SPEAKER.search(last)) and (speaker.start() or len(texts) > 1):
        large = [*texts[:-1], *[cut(last, 0, speaker.start())] * bool(speaker.start())]
        small = [cut(last, speaker.end(), len(last))]
    else:
        count = max(sum(map(is_quote, blocks)), 1) if is_quote(blocks[0]) else 1
        large, small = texts[:count], texts[count:]
        is_set_off = is_quote(blocks[0]) or all(span.bold for span in spans_of(large[0]))
        if small and not is_asked and (len(small) > 1 or not is_set_off):
            return None
    length = sum(text_width(each, 1) for each in large)
    is_short = (
        length <= (_LONGEST_QUOTE if is_quote(blocks[0]) else _LONGEST_STATEMENT) and large[0].count("\n") < 3
    )
    return (large, small) if is_asked or is_short else None


def standing_large(
    words: tuple[list[str], list[str]], box: Box, design: Design, *, is_quoted: bool, is_on_solid: bool
) -> list[Panel] | None:
    palette, unit, is_centred = design.palette, design.unit, design.manner is Manner.CLASSIC
    inks = (
        (palette.on_solid,) * 2
        if is_on_solid
        else (palette.strong if is_centred else palette.ink, palette.muted)
    )
    # A quote that has its own marks gets no second one, and a full-width bracket hangs in the margin.
    has_mark = is_quoted and not words[0][0].startswith(tuple('「『“"‘«„'))
    is_hung = not is_centred and words[0][0].startswith(("「", "『"))
    align, mark = Align.CENTER if is_centred else Align.LEFT, 64 * unit * has_mark
    room = box.less(top=mark) if is_centred else box.less(left=mark * 1.3 or 32 * unit)
    for size in (round(each * unit) for each in (40, 36, 32, 28, 24, 20)):
        width = room.width - (hang := size * is_hung)
        text = set_text(map(Paragraph, words[0]), width, size, inks[0], align=align, is_display=True)
        under = set_text(
            map(Paragraph, words[1]), width, round(min(20 * unit, size * 0.8)), inks[1], align=align
        )
        text += [replace(each, gap=20 * unit) for each in under[:1]] + under[1:]
        text = [replace(each, indent=hang, hang=hang * (not at)) for at, each in enumerate(text)]
        # Smaller type is better than a clause that is parted.
        is_parted = not all(are_pauses(each.block.text, each.breaks) for each in text)
        if is_parted and size > round(32 * unit):
            continue
        if needed(text, room.width) <= room.height * (0.72 if size > 28 * unit else 1) and (
            size < 40 * unit or text[0].height < size * 3
        ):
            break
    else:
        return None
    height, paint = height_of(text), design.mark
    top = room.top + (room.height - height) / 2
    spare = spare_width(words[0][0], size, room.width) if len(words[0]) == 1 else 0
    spare *= all(text_width(each.block.text, each.size) < room.width - spare for each in under)
    insets = (spare / 2, 0, spare / 2, 0) if is_centred else (0, 0, spare, 0)
    panels = [Panel("Quote" if is_quoted else "Statement", room, text, insets, "ctr", slot=Slot.BODY)]
    if has_mark:
        left, top = (box.left + box.width / 2 - 26 * unit, top - mark) if is_centred else (box.left, top + 4)
        panels.append(
            Panel(
                "Quotation mark", Box(left, top, 52 * unit, 42 * unit), fill=paint, geometry=_QUOTATION_MARK
            )
        )
    elif not is_centred and not is_hung:
        panels.append(Panel("Bar", Box(box.left, top, 5 * unit, height), fill=paint))
    return panels
