"""What the paragraphs and rows of a new document are, as far as the breaking of pages goes."""

import re

from artifacts.documents.formats.ooxml.markup import WORD, element, insert_before, select
from artifacts.documents.formats.word.writing.heights import Piece
from artifacts.documents.formats.word.writing.properties import twips
from artifacts.documents.package.elements import Element, attribute, find, local

_FEWEST_ROWS = 3
# Such a paragraph has to stay below its figure.
_LOOKS_BACK = re.compile(
    r"(?i)\b(above|preceding|th(is|e) (table|chart|figure|diagram|graph))\b"
    r"|^(\W*(sources?|notes?|th(is|ese))\b|[*※(（註注])"
    r"|[上前同本此該该]の?[表圖図图記述]|^(資料)?(來源|来源|出典|出所)"
)


def may_end_page(row: Element) -> bool:
    """It is no heading of a group, and is not the last before a sum. These are all bold, or lie across columns."""
    table = next(row.iterancestors())
    body = select(table, "w:tr[not(w:trPr/w:tblHeader)]")
    if row not in body[_FEWEST_ROWS - 1 : -_FEWEST_ROWS] or find(table, "tblPr", "tblCaption") is None:
        return False
    below = body[body.index(row) + 1]
    is_tied = select(below, "w:tc/w:tcPr[w:tcBorders or w:vMerge[not(@w:val)]]")
    return not is_tied and len(select(row, "w:tc")) > 1


def set_before(paragraph: Element, points: float) -> None:
    properties = paragraph[0]
    if (given := find(properties, "spacing")) is None:
        given = insert_before(properties, element("<w:spacing/>"), "ind", "contextualSpacing", "jc", "sectPr")
    given.set(f"{{{WORD}}}before", str(twips(points)))


def row_number(row: Element) -> int:
    """How far below its table's header it is. 0 if there is none to repeat."""
    table = next(row.iterancestors())
    return (table.index(row) - 2) * (find(table, "tr", "trPr", "tblHeader") is not None)


def is_figure(piece: Piece) -> bool:
    return attribute(find(piece.element, "pPr", "pStyle")) == "Figure"


def is_heading(piece: Piece) -> bool:
    return attribute(find(piece.element, "pPr", "pStyle")).startswith("Heading")


def is_prose(piece: Piece) -> bool:
    """A plain paragraph that leans on neither of its neighbours."""
    if local(piece.element) != "p" or piece.is_kept:
        return False
    is_plain = not select(
        piece.element,
        "w:pPr[w:pStyle/@w:val != 'BodyText' or w:sectPr or w:pageBreakBefore or w:jc/@w:val != 'left']",
    )
    words = "".join(select(piece.element, ".//w:t/text()"))
    return is_plain and bool(words) and not _LOOKS_BACK.search(words)
