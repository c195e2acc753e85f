"""Lines that say something about another block: its attributes, its definition, its slide's layout."""

import re
from collections.abc import Sequence
from dataclasses import replace

from artifacts.documents.content.block_texts import with_caption
from artifacts.documents.content.blocks import (
    Break,
    Caption,
    Chart,
    Diagram,
    Equation,
    Heading,
    NewBlock,
    Paragraph,
    Picture,
    Rules,
    Table,
)
from artifacts.documents.content.markdown.attributes import Attributes
from artifacts.documents.content.markdown.boxes import Definition, Item, Loose
from artifacts.documents.content.markdown.images import Layout
from artifacts.documents.content.markdown.source import Source
from artifacts.documents.content.spans import restyled

_CAPTIONED = Table | Picture | Chart | Diagram
FIGURES = _CAPTIONED | Equation

_RULES = dict.fromkeys(("borderless", "no-border", "noborder", "plain"), Rules.NONE)
_RULES |= dict.fromkeys(("grid", "bordered"), Rules.GRID)


def apply_to(block: NewBlock, given: Attributes) -> NewBlock:
    """Takes the attributes that a table or figure understands."""
    if not isinstance(block, FIGURES):
        return block
    anchor, text = given.take_anchor(), given.take("caption", "fig-cap", "tbl-cap")
    if anchor or text:
        block = with_caption(block, Caption(text, anchor=anchor))
    if isinstance(block, Table):
        block = replace(block, rules=_RULES.get(given.take_class(*_RULES), block.rules))
        key = next((key for key in ("widths", "tbl-colwidths", "colwidths") if key in given.values), "")
        widths = [float(each) for each in re.findall(r"\d{1,5}(?:\.\d+)?", given.values.get(key, ""))]
        if len(widths) == len(block.rows[0]) and all(widths):
            given.take(key)
            block = replace(block, widths=tuple(width / sum(widths) for width in widths))
    return block


def settled(items: list[Item], source: Source) -> list[Item]:
    """Without definitions and loose attributes."""
    done: list[Item] = []
    ahead = items[::-1]
    while ahead:
        item = ahead.pop()
        above, below = done[-1] if done else None, ahead[-1] if ahead else None
        if isinstance(item, Definition):
            is_term = isinstance(above, Paragraph) and not above.depth and "\n" not in above.text
            if isinstance(above, _CAPTIONED) and not (above.caption and above.caption.text):
                done[-1] = with_caption(above, Caption(item.text))
                ahead.append(item.loose._replace(side=-1))
                continue
            if isinstance(below, _CAPTIONED) and not (is_term and item.is_tight):
                ahead[-1] = with_caption(below, Caption(item.text))
                ahead.append(item.loose._replace(side=1))
                continue
            if is_term and isinstance(above, Paragraph):
                done[-1] = replace(above, text=restyled(above.text, bold=True))
            ahead += [item.loose, Paragraph(item.text, depth=1)]
        elif isinstance(item, Loose):
            _attach(item, done, ahead)
            source.line = item.line
            item.attributes.report(source)
        else:
            done.append(item)
    return done


def _attach(loose: Loose, done: list[Item], ahead: list[Item]) -> None:
    """Those on a caption have no side, and reach past it: above only if no figure follows, or one had none."""
    given = loose.attributes
    if given == Attributes():
        return
    places = [(done, -1 if loose.side else -2), (ahead, -1)]
    is_below = (
        len(done) > 1 and isinstance(done[-2], FIGURES) and not (len(done) > 2 and _is_caption(done[-3]))
    )
    # A table's caption below a picture is that of the next table.
    if is_below and isinstance(words := done[-1], Paragraph) and _is_caption(words):
        is_below = words.text.lower().startswith(("tab", "表")) == isinstance(done[-2], Table)
    if loose.side > 0 or (not loose.side and not is_below):
        places.reverse()
    for items, index in places:
        if len(items) >= -index and isinstance(block := items[index], FIGURES):
            items[index] = apply_to(block, given)
            return
    for items, index in places if loose.side else ():
        if items and isinstance(block := items[index], Paragraph | Heading):
            items[index] = replace(block, align=given.take_align() or block.align)
            return


def _is_caption(item: Item) -> bool:
    return isinstance(item, Paragraph) and bool(
        re.match(r"(?i)(table|tab\.|fig|[表圖图図])\D{0,4}[\d:：]", item.text)
    )


def with_layouts(items: Sequence[Item]) -> list[NewBlock]:
    """Each is given to the heading of its slide. A slide without one gets one that has no text."""
    blocks: list[NewBlock] = []
    # Where the slide begins, and the heading that stands there.
    start, heading, waiting = 0, Heading(0, ""), ""

    def end_slide() -> None:
        if waiting and not heading.level and len(blocks) > start:
            blocks.insert(start, Heading(2, "", layout=waiting))

    for item, following in zip(items, [*items[1:], None], strict=False):
        if isinstance(item, Layout):
            is_under_heading = start == len(blocks) - 1 and not item.is_above
            leads = item.may_lead and isinstance(following, Heading) and following.level <= 2
            if heading.level and (is_under_heading or not leads):
                blocks[start] = replace(heading, layout=item.name)
                continue
            waiting = item.name
            if leads and not heading.level and len(blocks) == start + 1 and isinstance(blocks[-1], Picture):
                # Marp has the background above the heading.
                heading = Heading(-1, "")
        elif isinstance(item, Heading) and (item.level <= max(heading.level, 2) or heading.level <= 1):
            behind = [blocks.pop()] if heading.level < 0 else []
            if not heading.level and start and len(blocks) > start:
                end_slide()
                waiting = ""
            start, heading, waiting = len(blocks), replace(item, layout=waiting or item.layout), ""
            blocks += [heading, *behind]
        elif item is Break.RULE or item is Break.PAGE:
            end_slide()
            blocks.append(item)
            start, heading, waiting = len(blocks), Heading(0, ""), ""
        elif isinstance(item, NewBlock):
            blocks.append(item)
    end_slide()
    return blocks
