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
from artifacts.documents.content.spans import joined, restyled

FIGURES = Table | Picture | Chart | Diagram | Equation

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
            if isinstance(above, FIGURES) or (isinstance(below, FIGURES) and not (is_term and item.is_tight)):
                word = "Table" if isinstance(above, Table) or isinstance(below, Table) else "Figure"
                is_labelled = re.match(r"[^\W\d]{1,8}\.? ?\d+[:：.　]", item.text)
                ahead += [item.loose, Paragraph(item.text if is_labelled else joined(f"{word}: ", item.text))]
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


def with_layouts(items: Sequence[Item], source: Source) -> list[NewBlock]:
    """Each is given to the heading of its slide."""
    blocks: list[NewBlock] = []
    heading: int | None = None
    waiting: Layout | None = None
    for item, following in zip(items, [*items[1:], None], strict=False):
        if isinstance(item, Layout):
            is_under_heading = bool(blocks) and heading == len(blocks) - 1
            leads = item.may_lead and isinstance(following, Heading) and following.level <= 2
            if heading is None or (leads and not (is_under_heading and not item.is_above)):
                waiting = item
            else:
                blocks[heading] = replace(blocks[heading], layout=item.name)  # type: ignore[type-var]
        elif isinstance(item, NewBlock):
            if isinstance(item, Heading):
                top = blocks[heading] if heading is not None else None
                if (
                    item.level <= 2
                    or not isinstance(top, Heading)
                    or item.level <= top.level
                    or top.level == 1
                ):
                    heading = len(blocks)
                    item, waiting = replace(item, layout=waiting.name) if waiting else item, None
            elif item is Break.RULE or item is Break.PAGE:
                heading, waiting = None, _dropped(waiting, source)
            blocks.append(item)
    _dropped(waiting, source)
    return blocks


def _dropped(layout: Layout | None, source: Source) -> None:
    if layout:
        source.line = layout.line
        source.skip(f"The layout {layout.name}", "give its slide a ## heading")
