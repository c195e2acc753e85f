"""Decides what each box of the source becomes: a callout, columns, a list, or only the blocks in it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from artifacts.documents.content.block_texts import with_caption, with_texts
from artifacts.documents.content.blocks import (
    BULLET,
    Align,
    Aside,
    Break,
    Caption,
    Heading,
    ListItem,
    NewBlock,
    Note,
    Paragraph,
    Picture,
    shown_text,
)
from artifacts.documents.content.markdown.attributes import Attributes
from artifacts.documents.content.markdown.boxes import Box, Item
from artifacts.documents.content.markdown.callouts import KINDS, labelled, titled
from artifacts.documents.content.markdown.columns import read_columns
from artifacts.documents.content.markdown.neighbours import FIGURES, apply_to, settled
from artifacts.documents.content.markdown.source import Source
from artifacts.documents.content.plain_blocks import lowered, quoted
from artifacts.documents.content.spans import Span, joined, restyled, spans_of

MAX_LIST_LEVEL = 8  # Word and PowerPoint both have nine.

_SIGNATURES = ("signatures", "signature", "signature-block", "sign")
_COLUMNS = ("columns", "cols", "row", "two-columns", "two-column", "two-cols", "flex")
_UNTITLED = ("callout", "admonition", "alert", "box", "card", "panel", "aside", "highlight")
_BOXED = (":::", "!!!", "div", "p", "aside", "section")
_BREAK_KEYS = ("page-break-before", "break-before"), ("page-break-after", "break-after")


class Containers:
    def __init__(self, source: Source) -> None:
        self._source = source

    def blocks(self, items: Sequence[Item]) -> list[NewBlock]:
        return [each for each in self.flat(items) if isinstance(each, NewBlock)]

    def flat(self, items: Sequence[Item]) -> list[Item]:
        opened: list[Item] = []
        for item in items:
            if isinstance(item, Box):
                opened += self._box(item)
            else:
                opened.append(item)
        return settled(opened, self._source)

    def _box(self, box: Box) -> list[NewBlock]:
        given = box.attributes
        before, after = ([Break.PAGE] * (given.take(*keys) in ("always", "page")) for keys in _BREAK_KEYS)
        if given.take_class("page-break", "pagebreak", "newpage"):
            before = [Break.PAGE]
        if given.take_class("landscape"):
            before, after = [Break.LANDSCAPE], [Break.PORTRAIT]
        blocks = [] if box.tag == "hr" and (before or after) else self._contents(box)
        if box.tag != "table":
            align = given.take_align() or (Align.CENTER if box.tag == "center" else None)
            if given.values.get("display") == "flex":
                given.take("display")
                align = Attributes(values={"align": given.take("justify-content")}).take_align() or align
            blocks = [aligned(block, align) for block in blocks]
        blocks = styled(blocks, given)
        figures = [index for index, block in enumerate(blocks) if isinstance(block, FIGURES)]
        if (
            len(figures) == 1
            and isinstance(last := blocks[-1], Paragraph)
            and re.match("(fig|tbl)[:-]", given.anchor)
        ):
            # Quarto's way: the last paragraph is the caption.
            blocks[figures[0]] = with_caption(blocks[figures[0]], Caption(last.text))
            blocks.pop()
        classes = given.classes
        for index in figures:
            # The anchor and caption go to the first, and a look to each.
            given.classes = classes
            blocks[index] = apply_to(blocks[index], given)
        self._source.line = box.line
        given.report(self._source)
        return [*before, *blocks, *after]

    def _contents(self, box: Box) -> list[NewBlock]:
        given = box.attributes
        if box.tag == "table":
            from artifacts.documents.content.markdown.html_tables import read_table

            return read_table(box, self.blocks, self._source)
        if box.tag in ("ul", "ol"):
            return self._list(box)
        if box.tag == "figure":
            return self._figure(box)
        is_flex = given.values.get("display") in ("flex", "grid") and given.take("flex-direction") != "column"
        is_signatures = bool(given.take_class(*_SIGNATURES))
        if (
            is_signatures
            or given.take_class(*_COLUMNS)
            or "layout-ncol" in given.values
            or (is_flex and len(box.items) > 1)
        ):
            return read_columns(box, is_signatures, self.blocks, self._source)
        blocks = self.blocks(box.items)
        if box.tag in (">", "blockquote"):
            callout = labelled(blocks)
            return [callout] if callout else list(map(quoted, blocks))
        if box.tag == "hr":
            return [Break.RULE]
        if re.fullmatch("h[1-6]", box.tag) and blocks and isinstance(blocks[0], Paragraph):
            return [Heading(int(box.tag[1]), blocks[0].text, anchor=given.take_anchor()), *blocks[1:]]
        if box.tag in ("summary", "dt"):
            return styled(blocks, Attributes(classes=["bold"]))
        if box.tag == "dd":
            return list(map(_deeper, blocks))
        if box.tag == ":::" and given.take_class("notes", "speaker-notes"):
            return [Note(Aside.SPEAKER_NOTES, shown_text(lowered(blocks)), label="notes")]
        if box.is_column:
            given.classes.clear()
        return self._callout(box, blocks)

    def _callout(self, box: Box, blocks: list[NewBlock]) -> list[NewBlock]:
        given = box.attributes
        names = {each: re.sub("^(callout|alert|admonition)-|-box$", "", each) for each in given.classes}
        is_untitled = box.tag == "!!!" or bool(set(names) & set(_UNTITLED))
        # In HTML, a class such as info or summary may mean anything.
        known = KINDS if is_untitled or not given.is_html else KINDS.values()
        name = next((each for each in reversed(names.values()) if each in known), "")
        frame = [key for key in given.values if re.fullmatch("background(-color)?|border(-left)?", key)]
        is_framed = any(given.values[key] not in ("none", "0", "transparent", "white") for key in frame)
        is_framed = is_framed and not any(isinstance(each, Heading | Break) for each in blocks[1:])
        title = box.title or given.take("title")
        if box.tag not in _BOXED or not (name or is_framed or is_untitled) or not (blocks or title):
            given.take_class("details")
            return [Paragraph(restyled(title, bold=True)), *blocks] if title and not given.is_html else blocks
        given.take_class(*_UNTITLED, *(each for each in names if names[each] in KINDS))
        given.take(*frame, "icon", "collapse", "appearance")
        if not title and len(blocks) > 1 and isinstance(blocks[0], Heading):
            return [titled(name, blocks[0].text, blocks[1:])]
        if not title and (callout := labelled(blocks)):
            return [callout._replace(kind=KINDS.get(name, callout.kind))]
        return [titled(name, title, blocks) if blocks else titled(name, "", [Paragraph(title)])]

    def _list(self, box: Box) -> list[NewBlock]:
        start = box.attributes.take("start")
        number = int(start) if start.isdecimal() and len(start) < 9 else 1
        made: list[NewBlock] = []
        for item in box.items:
            blocks = self.blocks([item])
            if isinstance(item, Box) and item.tag == "li":
                first = blocks.pop(0) if blocks and isinstance(blocks[0], Paragraph) else None
                marker = f"{number}." if box.tag == "ol" else BULLET
                made.append(ListItem(0, marker, first.text if isinstance(first, Paragraph) else ""))
                number += 1
            made += map(_deeper, blocks) if made else blocks
        return made

    def _figure(self, box: Box) -> list[NewBlock]:
        captions = [item for item in box.items if isinstance(item, Box) and item.tag == "figcaption"]
        blocks = self.blocks(
            [item for item in box.items if not (isinstance(item, Box) and item.tag == "figcaption")]
        )
        words = self.blocks(captions)
        if blocks and isinstance(blocks[-1], FIGURES) and words and isinstance(words[0], Paragraph):
            return [*blocks[:-1], with_caption(blocks[-1], Caption(words[0].text)), *words[1:]]
        return blocks + words


def aligned(block: NewBlock, align: Align | None) -> NewBlock:
    if align and isinstance(block, Paragraph | Heading | Picture) and not block.align:
        return replace(block, align=align)
    return block


def styled(blocks: list[NewBlock], given: Attributes) -> list[NewBlock]:
    if not (styles := given.take_styles()):
        return blocks

    def restyle(span: Span) -> Span:
        return replace(span, **{name: getattr(span, name) or value for name, value in styles.items()})

    return [with_texts(block, lambda text: joined(*map(restyle, spans_of(text)))) for block in blocks]


def _deeper(block: NewBlock) -> NewBlock:
    if isinstance(block, Paragraph | ListItem):
        return replace(block, depth=min(block.depth + 1, MAX_LIST_LEVEL))
    return block
