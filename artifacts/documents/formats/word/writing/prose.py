"""A paragraph of text, set by what it is: a letter's greeting or closing, the name beside a seal, or plain prose."""

import re
from collections.abc import Sequence
from dataclasses import replace

from artifacts.documents.content.blocks import (
    Align,
    Break,
    Columns,
    Equation,
    Heading,
    ListItem,
    NewBlock,
    Paragraph,
    Picture,
    Role,
    Table,
)
from artifacts.documents.content.spans import cut, lines_of
from artifacts.documents.content.text_width import text_width
from artifacts.documents.formats.word.vocabulary import ROLE_STYLES
from artifacts.documents.formats.word.writing.figures import is_mark, is_stamp
from artifacts.documents.formats.word.writing.properties import aligned, border, indent, spacing
from artifacts.documents.formats.word.writing.signatures import BLANK, SIGNING
from artifacts.documents.formats.word.writing.table_rows import is_bold
from artifacts.documents.formats.word.writing.text import Text

# Where a Japanese letter has these words, each on its own line.
_CUSTOMARY = {"記": Align.CENTER} | dict.fromkeys(("以上", "敬具", "敬白", "草々"), Align.RIGHT)
_GREETING = re.compile(r"(Dear .{1,60}|To whom it may concern)[,:]", re.IGNORECASE)
_CLOSING = re.compile(r"(?i)(yours )?(sincerely|faithfully|truly|respectfully)( yours)?,?|(\w+ )?regards,?")
# The sentence that closes a contract or minutes belongs to none of their clauses.
_ATTESTATION = re.compile(
    r"(?i)in witness whereof|as witness "
    r"|[^。]{0,40}[証證证](する|として)[^。]*押印|以上をもって.*押印|[(（]以下[無无]正文"
)
# A note, and the parts of an official letter, hang from their first words.
_HANGING = re.compile(r"※ ?|(主旨|說明|辦法|正本|副本|附件)：")
# Justified, a line that ends in a break or before a long word would be stretched.
RAGGED = re.compile(r"\n|[!-~]{16}")
_RUN_IN = re.compile(r"[^\n:：]{1,24}[:：]")
_UNIT = re.compile(r"[(（]?[單単单]位[:：].{1,12}")
# The sum and the addressee of a Japanese quotation or invoice.
_AMOUNT = re.compile(r"[御ごお]?(見積|請求|合計)(合計)?金額[^\n。]*[\d}][^\n。]*")
_ADDRESSEE = re.compile(r"[^。]{2,60}(御中|様)")
# In half ems, which are about letters.
_SHORT_LINE, _SHORT_TEXT = 60, 400
# In points.
_TO_SIGN, _SMALL_PICTURE, _TEXT_WIDTH = 34, 150, 437


def as_customary(blocks: Sequence[NewBlock]) -> list[NewBlock]:
    """A rule below "Sincerely," is a line to sign on, each line that hangs is a paragraph, and a 件名 is centred."""
    done: list[NewBlock] = []
    for block in blocks:
        if (
            block is Break.RULE
            and done
            and isinstance(done[-1], Paragraph)
            and _CLOSING.fullmatch(done[-1].text)
        ):
            done.append(Columns(((Paragraph("___"),),), is_signatures=True))
        elif (
            isinstance(block, Paragraph)
            and block.role is Role.BODY
            and all(map(_HANGING.match, block.text.split("\n")))
        ):
            done += (replace(block, text=line) for line in lines_of(block.text))
        elif (
            isinstance(block, Paragraph)
            and block.text.startswith(("拝啓", "謹啓"))
            and done
            and isinstance(done[-1], Heading)
        ):
            done[-1:] = [replace(done[-1], align=done[-1].align or Align.CENTER), block]
        elif done and (beside := _beside(done[-1], block)):
            done[-1] = beside
        else:
            done.append(block)
    return done


def _beside(picture: NewBlock, words: NewBlock) -> Columns | None:
    """A small picture at one side has the next paragraph beside it."""
    if (
        not isinstance(picture, Picture)
        or picture.align not in (Align.LEFT, Align.RIGHT)
        or is_stamp(picture)
    ):
        return None
    share = picture.share or picture.width / _TEXT_WIDTH * picture.is_sized
    if not 0 < share <= 0.5 or not isinstance(words, Paragraph) or words.align or is_short(words):
        return None
    step = 1 if picture.align is Align.LEFT else -1
    return Columns(((replace(picture, share=1),), (words,))[::step], (share, 1 - share)[::step])


def paragraph_xml(
    block: Paragraph,
    following: object,
    text: Text,
    style: str,
    room: tuple[float, float, float],
    is_tied: bool,
) -> str:
    """`room` is what it needs above and below, if more than its style's, and its indent. `is_tied`: to what follows."""
    design, words, (before, after, left) = text.design, block.text, room
    style = ROLE_STYLES.get(block.role, "List Paragraph" if block.depth else style)
    align = block.align or (None if style else _CUSTOMARY.get(words))
    introduces = words.endswith((":", "：")) or words == "記" or isinstance(following, Equation)
    keep = (is_tied and is_short(block, _SHORT_TEXT)) or (
        introduces and not isinstance(following, Heading | None)
    )
    if side_of(block, following):
        after, keep = 4, True
    elif not style and isinstance(following, Table) and _UNIT.fullmatch(words):
        align, after, keep = align or Align.RIGHT, 2, True
    elif not style and is_bold(words) and _AMOUNT.fullmatch(words):
        rule = f"<w:pBdr>{border('bottom', 1, design.theme.strong, design.theme, 3)}</w:pBdr>"
        layout = spacing(before or 6, 14 * design.scale.spaces) + indent(
            0, right=design.width * 0.35 * (not align)
        )
        runs = text.runs(words, design.body.size + 6, "Label")
        return text.paragraph("", runs, rule + layout + aligned(align or Align.LEFT), True)
    elif not style and is_bold(words) and _ADDRESSEE.fullmatch(words):
        runs = text.runs(words, design.body.size + 2.5)
        return text.paragraph("", runs, spacing(before or None) + aligned(align or Align.LEFT))
    elif not style and _CLOSING.fullmatch(words) and isinstance(following, Paragraph):
        before, after, keep = 14, _TO_SIGN * design.scale.spaces, True
    elif not style and _ATTESTATION.match(words):
        before, keep = 26 * design.scale.spaces, following is not None
    elif isinstance(following, Columns) and following.is_signatures and is_bold(words) and is_short(block):
        before, after = after, before
    elif not block.depth and isinstance(following, Paragraph) and following.depth and is_bold(words):
        # A term is nearer to its definition than to the one above.
        before, after, keep = before or design.body.after, 2, True
    elif not style and _GREETING.fullmatch(words):
        before = 20 * design.scale.spaces
    elif not style and BLANK.search(words) and SIGNING.search(words) and is_short(block, _SHORT_TEXT):
        before = (_TO_SIGN - 8) * design.scale.spaces
    elif not style and _is_subject(block) and not design.details.title:
        return text.paragraph(
            "", text.runs(words, design.body.size + 4), spacing(20, 18) + aligned(align), True
        )
    if not align and not style and design.body.align == "both" and RAGGED.search(words):
        align = Align.LEFT
    label = None if style or block.align or "\n" in words else _HANGING.match(words)
    hang = text_width(label[0], design.body.size) if label else 0
    if not (style or align or label) and design.type["Body Text"].first and words.endswith("。"):
        style = "Body Text"
    layout = spacing(before or None, after or None) + indent(left + hang, hang) + aligned(align)
    return text.paragraph(style, _with_label(words, text), layout, keep)


def _with_label(words: str, text: Text) -> str:
    """A bold label that runs in looks like those that stand in a column."""
    found = _RUN_IN.match(words)
    if (
        not found
        or "\n" in words
        or not is_bold(label := cut(words, 0, found.end()))
        or is_bold(rest := cut(words, found.end(), len(words)))
    ):
        return text.runs(words)
    return text.runs(label, style="Label") + text.runs(rest)


def _is_subject(block: Paragraph) -> bool:
    """An East Asian letter has its subject in the middle, below the addresses, in place of a title."""
    return (
        block.align is Align.CENTER
        and is_bold(block.text)
        and is_short(block)
        and block.text not in _CUSTOMARY
    )


def is_short(block: object, most: int = _SHORT_LINE) -> bool:
    return isinstance(block, Paragraph | ListItem) and text_width(block.text, 2) <= most


def side_of(line: object, picture: object) -> Align | None:
    """That of a line which this picture goes with, as a seal or a signature does with a name."""
    if not isinstance(line, Paragraph) or not isinstance(picture, Picture):
        return None
    is_small = picture.is_sized and picture.width <= _SMALL_PICTURE and not picture.caption
    if line.align is Align.RIGHT and (is_small or is_mark(picture)):
        return Align.RIGHT
    return (line.align or Align.LEFT) if is_mark(picture) and is_short(line) else None
