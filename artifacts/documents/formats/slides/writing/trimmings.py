"""What stands around a slide's main content: a line that leads in, a closing remark, and sources at the foot."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from artifacts.documents.content.blocks import Callout, Heading, ListItem, Paragraph, Role, Table, shown_text
from artifacts.documents.content.spans import Span, joined, restyled, spans_of
from artifacts.documents.content.text_width import text_width
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.emphasis import is_bold
from artifacts.documents.formats.slides.writing.items import headed_parts, is_figure, is_subheading
from artifacts.documents.formats.slides.writing.markup import Box
from artifacts.documents.formats.slides.writing.pages import Page, boxed
from artifacts.documents.formats.slides.writing.panels import GAP, Panel, callout_panels, height_of, set_text
from artifacts.documents.formats.slides.writing.pieces import Boxed, Figures, Passage, Row
from artifacts.documents.formats.slides.writing.statements import is_quote
from artifacts.documents.formats.slides.writing.topics import Content, Figure, Prose, caption_text, opened

_SOURCE = re.compile(
    r"(?:(?:data )?sources?|(?:資料|资料|數據|数据)?[來来]源|出[典所處]|[註注])\s?[:：]|※", re.IGNORECASE
)
_CONCLUSION = re.compile(
    r"[→⇒]|we recommend|(?:recommendation|conclusion|bottom line|建[議议]|[結结][論论]|推奨|提言)\s?[:：]",
    re.IGNORECASE,
)
# Somebody's words, or a warning.
_NO_CONCLUSION = re.compile(r"^[\"“「⚠]|\n(?:[—―–]|--)")
_FOOT_SIZE = 14


class Trimmed(NamedTuple):
    lead: Sequence[Prose]
    core: Sequence[Content]
    closing: Sequence[Content]


def trimmed(content: Sequence[Content]) -> Trimmed:
    def is_remark(block: Content) -> bool:
        return isinstance(block, Callout) or (
            isinstance(block, Paragraph) and not block.depth and block.role is not Role.CODE
        )

    start, end = 0, len(content)
    while end and is_remark(content[end - 1]):
        end -= 1
    if not end:
        # Nothing but paragraphs, which only a callout or a quote closes.
        end = len(content) - (len(content) > 1 and _is_set_off(content[-1]) and not _is_set_off(content[-2]))
        return Trimmed((), content[:end], content[end:])
    while isinstance(content[start], Paragraph) and is_remark(content[start]):
        if is_subheading(content[start]) and len(headed_parts(content[start:end])) > 1:
            break
        start += 1
    if len(parts := headed_parts(content[start:])) > 1:
        # The last subheading keeps what the one before it has too.
        kinds = {(type(each), is_quote(each)) for each in parts[-2][1:]}
        while end < len(content) and (
            (type(content[end]), is_quote(content[end])) in kinds or content[end - 1] is parts[-1][0]
        ):
            end += 1
    return Trimmed(
        [each for each in content[:start] if isinstance(each, Prose)], content[start:end], content[end:]
    )


def is_conclusion(block: Paragraph) -> bool:
    """A short last word, which is to weigh no less than what led to it."""
    is_marked = (
        (is_quote(block) and not _NO_CONCLUSION.search(block.text))
        or is_bold(block.text)
        or _CONCLUSION.match(block.text)
    )
    return (
        bool(is_marked)
        and text_width(block.text, 1) < 60
        and not any(each.link for each in spans_of(block.text))
    )


def _is_set_off(block: Content) -> bool:
    return isinstance(block, Callout) or is_quote(block)


def around(parts: Trimmed, box: Box, design: Design) -> tuple[list[Panel], Box, list[Panel]] | None:
    """The lead, the room that is left, and the closing remarks. None if they leave too little."""
    unit, room = design.unit, box
    before: list[Panel] = []
    after: list[Panel] = []
    if parts.lead:
        sizes = (round((40 if is_figure(each.text) else 20) * unit) for each in parts.lead)
        pairs = zip(parts.lead, sizes, strict=True)
        text = [line for each, size in pairs for line in set_text([each], box.width, size, gap=0.3)]
        before = [Panel("Lead", room._replace(height=height_of(text) + 2), text)]
        room = room.less(top=height_of(text) + GAP * unit)
    for block in reversed(parts.closing):
        if isinstance(block, Paragraph) and is_conclusion(block):
            pad, words = 28 * unit, Paragraph(restyled(block.text, bold=True))
            width = box.width - 2 * pad
            size = next(
                (
                    each
                    for each in (design.text_sizes[0][0], 24, 22)
                    if text_width(words.text, each * unit * 1.08) <= width
                ),
                20,
            )
            text = set_text([words], width, round(size * unit), design.palette.on_solid, is_display=True)
            band = room.less(top=room.height - (height := height_of(text) + 26 * unit))
            after[:0] = [
                Panel("Callout", band, text, (pad, 0, pad, 0), "ctr", design.palette.solid),
                Panel("Callout bar", band._replace(width=5 * unit), fill=design.mark),
            ]
        elif isinstance(block, Paragraph) and not is_quote(block):
            text = set_text([block], box.width, round(20 * unit))
            height = height_of(text) + 2
            after[:0] = [Panel("Remark", room.less(top=room.height - height), text)]
        else:
            callout = (
                block
                if isinstance(block, Callout)
                else Callout("warning" * shown_text([block]).startswith("⚠"), "", (block,))
            )
            if (piece := boxed(callout, box.width, 20 * unit)) is None:
                return None
            height = piece.height
            after[:0] = callout_panels(
                piece.passages, room.less(top=room.height - height), design, callout.kind
            )
        room = room.less(bottom=height + GAP * unit)
    return (before, room, after) if room.height >= box.height * 0.5 else None


def sources_of(content: Sequence[Content]) -> tuple[Sequence[Content], list[Paragraph]]:
    """The content, and the lines at its end that only say where it is from."""
    end = len(content)
    while end > 1 and isinstance(last := content[end - 1], Paragraph) and not last.depth:
        if last.role is not Role.FOOTNOTE and (last.role is Role.CODE or not _SOURCE.match(last.text)):
            break
        # What is stressed is not meant for small print.
        if any(each.highlight or each.bold for each in spans_of(last.text)[1:]):
            break
        end -= 1
    return content[:end], [Paragraph(each.text) for each in content[end:] if isinstance(each, Paragraph)]


def texts_in(content: Iterable[Content]) -> Iterator[str]:
    for block in opened(content):
        if isinstance(block, Table):
            yield from (cell for row in block.rows for cell in row)
        elif isinstance(block, Heading | Paragraph | ListItem):
            yield block.text
        elif isinstance(block, Figure):
            yield caption_text(block.caption)


def texts_on(page: Page) -> Iterator[str]:
    for shape in page.shapes:
        for piece in shape.passages if isinstance(shape, Panel) else shape.pieces:
            match piece:
                case Passage():
                    yield piece.block.text
                case Row():
                    yield from (cell for row in (*piece.grid.header, piece) for cell in row.cells)
                case Boxed():
                    yield from texts_in([piece.callout])
                case Figures():
                    yield from texts_in(piece.figures)


def footnotes_in(texts: Iterable[str]) -> list[Paragraph]:
    notes = {span.text: span.note for text in texts for span in spans_of(text) if span.note}
    return [
        Paragraph(joined(Span(mark, superscript=True), " ", restyled(note))) for mark, note in notes.items()
    ]


def foot_of(lines: Sequence[Paragraph], box: Box, design: Design) -> Panel:
    """At the bottom of the box."""
    text = set_text(lines, box.width, max(round(_FOOT_SIZE * design.unit), 9), design.palette.muted, gap=0.1)
    return Panel("Sources", box.less(top=box.height - height_of(text) - 2), text, anchor="b")
