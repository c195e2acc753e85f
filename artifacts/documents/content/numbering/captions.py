"""Gives a table or figure the caption that stands above or below it as a paragraph."""

import re
from collections.abc import Sequence
from dataclasses import replace

from artifacts.documents.content.block_texts import caption_of, with_caption, with_inner
from artifacts.documents.content.blocks import (
    Caption,
    Chart,
    Diagram,
    NewBlock,
    Paragraph,
    Picture,
    Role,
    Table,
)
from artifacts.documents.content.numbering.labels import label_of
from artifacts.documents.content.spans import cut, joined, spans_of

_EMBLEM = re.compile(
    r"(?i)(\S+ ){0,2}(logo|seal|stamp|signature)|\S{0,12}(logo|印章|[公司大小]章|簽名|签名|[社角]印|印鑑|ロゴ|署名)"
)


def with_captions(given: Sequence[NewBlock], is_report: bool) -> list[NewBlock]:
    """One between two tables goes to the one that has no other, so captions may all be above or all below."""
    blocks = [
        with_inner(_own(block, is_report), lambda inner: with_captions(inner, is_report)) for block in given
    ]
    labels = {
        index: label
        for index, block in enumerate(blocks)
        if isinstance(block, Paragraph) and block.role is not Role.CODE
        if (label := label_of(block.text, is_caption=_is_set_off(block.text)))
    }
    owners: dict[int, int] = {}
    taken: set[int] = set()

    def is_free(at: int, index: int) -> bool:
        block = blocks[at] if 0 <= at < len(blocks) else None
        if at in taken or not isinstance(block, Table | Picture | Chart | Diagram):
            return False
        own = (caption_of(block) or Caption("")).text
        # A picture's alt text gives way, unless it is a caption itself.
        is_captioned = bool(label_of(own) if isinstance(block, Picture) else own)
        return labels[index].suits(isinstance(block, Table)) and not is_captioned

    for order, is_last in ((labels, False), (reversed(labels), False), (labels, True)):
        for index in order:
            free = [at for at in (index - 1, index + 1) if index not in owners and is_free(at, index)]
            if len(free) == 1 or (free and is_last):
                owners[index] = free[-1] if isinstance(blocks[free[-1]], Table) else free[0]
                taken.add(owners[index])
    rests: dict[int, NewBlock] = {}
    for index, at in owners.items():
        paragraph = blocks[index]
        assert isinstance(paragraph, Paragraph)
        text, end = paragraph.text, paragraph.text.find("\n", labels[index].end)
        if at < index and end > 0:
            # Such as a line that names the source.
            rests[index], text = replace(paragraph, text=cut(text, end + 1, len(text))), cut(text, 0, end)
        blocks[at] = with_caption(blocks[at], Caption(_unemphasized(text)))
    return [
        rests.get(index, block) for index, block in enumerate(blocks) if index not in owners or index in rests
    ]


def _own(block: NewBlock, is_report: bool) -> NewBlock:
    """A chart's title may be its caption, and the alt text of a logo or seal is none."""
    if isinstance(block, Chart) and is_report and label_of(block.style.title, is_caption=False):
        if not (block.caption and block.caption.text):
            return with_caption(
                replace(block, style=replace(block.style, title="")), Caption(block.style.title)
            )
    elif isinstance(block, Picture) and block.caption == Caption(block.description):
        is_emblem = _EMBLEM.fullmatch(block.description) and not label_of(block.description)
        return replace(block, caption=None) if is_emblem else block
    return block


def _is_set_off(text: str) -> bool:
    spans = spans_of(text)
    return bool(spans) and all(span.bold or span.italic or span.note for span in spans)


def _unemphasized(text: str) -> str:
    """A caption has a style of its own."""
    spans = spans_of(text)
    whole = {style: False for style in ("bold", "italic") if all(getattr(s, style) or s.note for s in spans)}
    return joined(*(replace(span, **whole) for span in spans))  # type: ignore[arg-type]
