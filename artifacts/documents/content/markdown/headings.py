"""A heading's attributes, and the heading that a list of footnotes leaves behind."""

import re
from collections.abc import Iterator, Sequence

from artifacts.documents.content.blocks import Break, Heading, NewBlock, Paragraph
from artifacts.documents.content.markdown.attributes import Attributes
from artifacts.documents.content.markdown.boxes import Item, NoteText
from artifacts.documents.content.markdown.footnotes import Footnotes
from artifacts.documents.content.markdown.source import Source
from artifacts.documents.content.spans import restyled

_NOTES = re.compile(
    r"(?i)(foot|end)?notes|references|sources|[腳脚附][註注]|[註注][釋释釈解記]?|參考資料|参考(文献|资料)|出典|각주"
)


class _Turned(Heading):
    """One whose section is in landscape."""


def read_heading(level: int, text: str, given: Attributes, source: Source) -> Iterator[NewBlock]:
    if given.take_class("newpage", "pagebreak", "page-break"):
        yield Break.PAGE
    if is_turned := bool(given.take_class("landscape")):
        yield Break.LANDSCAPE
    if given.take_class("portrait"):
        yield Break.PORTRAIT
    is_unnumbered, align = bool(given.take_class("unnumbered", "unlisted")), given.take_align()
    text = restyled(text, **styles) if (styles := given.take_styles()) else text
    layout = given.take("layout").lower() or (given.classes.pop(0) if given.classes else "")
    given.report(source)
    kind = _Turned if is_turned else Heading
    heading = kind(level, text, anchor=given.anchor, align=align, layout=layout, is_unnumbered=is_unnumbered)
    yield heading if text or layout else Break.RULE


def turned_back(blocks: Sequence[NewBlock]) -> list[NewBlock]:
    """The page is upright again where the section of a `{.landscape}` heading ends."""
    done: list[NewBlock] = []
    level = 0
    for block in blocks:
        if block is Break.LANDSCAPE or block is Break.PORTRAIT:
            if level and block is Break.LANDSCAPE:
                continue
            level = 0
        elif isinstance(block, _Turned):
            level, block = min(level or block.level, block.level), Heading(**vars(block))
        elif isinstance(block, Heading) and block.level <= level:
            level = 0
            done.append(Break.PORTRAIT)
        done.append(block)
    return done


def without_note_texts(items: Sequence[Item], footnotes: Footnotes, source: Source) -> list[Item]:
    """One that no mark uses stays as a paragraph."""
    kept: list[Item] = []
    for item, following in zip(items, [*items[1:], None], strict=False):
        if not isinstance(item, NoteText):
            kept.append(item)
        elif not footnotes.is_used(item.line):
            source.line = item.line
            source.warn(
                "unused_footnote", f"No text has the mark [^{item.label}], so its note became a paragraph."
            )
            kept.append(Paragraph(footnotes.text(item.markdown)))
        elif following is None or isinstance(following, Heading):
            last = kept[-1] if kept else None
            is_emptied = isinstance(last, Heading) and (following is None or following.level <= last.level)
            if is_emptied and isinstance(last, Heading) and _NOTES.fullmatch(last.text):
                kept.pop()
            if kept and kept[-1] is Break.RULE and following is None:
                kept.pop()
    return kept
