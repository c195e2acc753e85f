"""Joins the lines of a paragraph where the margin broke them, so that a search finds words and phrases."""

import re
from itertools import pairwise

from artifacts.documents.formats.pdf.characters import is_wide
from artifacts.documents.formats.pdf.glyphs import Gap
from artifacts.documents.formats.pdf.lines import Piece

# In heights of a line. A shorter line more likely ended by choice than at the margin.
_FULL_LINE = 16.5
_FULL_LINE_OF_PROSE = 6
_SENTENCES = re.compile(r"[，。；]|[^\W\d][.,](?: \w|$)|\w \w+ \w+ \w+ \w")
_ITEM = re.compile(
    r"[-–−*•·▪■□☐☑●○◆※➢✓・①-⑳]|[(（]?(?:\d{1,3}|[a-z]|[ivx]{1,4}|[一二三四五六七八九十]{1,3})[.)）、．](?!\d)"
    r"|第.{1,4}[條条章節項]\s|\w{1,6}："
)
_OPEN_ENDED = re.compile(r"[\w,，、（「『」』）)%]$")
# An entry of an index or a price list fills its line with dots.
_LEADER = re.compile(r"(?:[.·・] ?){4}\S*\d\S*(?: \S+)?$|[…‥⋯]{2} ?\S*\d\S*$")
_HANGUL = re.compile("[가-힣]{2}")


def joined(pieces: list[Piece], *, is_column: bool = False) -> str:
    """`is_column` says that the lines are known to be running text, however short they are."""
    if len(pieces) == 1:
        return pieces[0].text
    left, right = min(piece.left for piece in pieces), max(piece.right for piece in pieces)
    is_prose = is_column or any(_SENTENCES.search(piece.text) for piece in pieces)
    is_long = right - left > (_FULL_LINE_OF_PROSE if is_prose else _FULL_LINE) * pieces[0].height
    # Lines that are drawn across the page follow their neighbours' blanks, not those of their own column.
    blanks = [not is_column and piece.glyphs[0].gap is Gap.TYPED for piece in pieces[1:]]
    keeps_blanks = any(blanks)
    ends = [
        _line_end(above.text, below.text, is_column=is_column, has_blank=blank if keeps_blanks else None)
        if is_full(above, below, right - left) and (is_long or _is_in_number(above.text, below.text))
        else "\n"
        for (above, below), blank in zip(pairwise(pieces), blanks, strict=True)
    ]
    return "".join(piece.text + end for piece, end in zip(pieces, [*ends, ""], strict=True))


def rejoined(texts: list[str], cells: list[list[Piece]]) -> list[str]:
    """A column's texts. One cell is too little to show where its margin is, but several that reach it do."""
    tall = {
        index: lines
        for index, lines in enumerate(cells)
        if "\n" in texts[index] and len(lines) > 1 and all(abs(a.top - b.top) > 1 for a, b in pairwise(lines))
    }
    if not tall:
        return texts
    measure = max(line.right - line.left for lines in cells for line in lines)
    reaching = (
        a.right - a.left > measure - 1.5 * a.height > _FULL_LINE_OF_PROSE * a.height
        for lines in tall.values()
        for a in lines[:-1]
    )
    if sum(reaching) < 2:
        return texts
    texts = list(texts)
    for index, lines in tall.items():
        texts[index] = lines[0].text + "".join(
            (_line_end(a.text, b.text, is_column=True, has_blank=None) if is_full(a, b, measure) else "\n")
            + b.text
            for a, b in pairwise(lines)
        )
    return texts


def is_full(above: Piece, below: Piece, measure: float) -> bool:
    """Whether the next line's first word had no room on this one, allowing for an indent."""
    if is_wide(below.text[0]):
        word = 0.0
    else:
        share = (len(below.text.partition(" ")[0]) + 1) / len(below.text)
        word = share * (below.right - below.left)
    indent = min(max(above.left - below.left, 0), 4 * above.height)
    hanging = min(max(below.left - above.left, 0), 4 * above.height)
    return above.right - above.left + indent + word + hanging > measure - 1.5 * above.height


def _is_in_number(above: str, below: str) -> bool:
    return bool(re.search(r"\d[-–]$", above)) and below[0].isdigit() and not below.endswith("-")


def _line_end(above: str, below: str, *, is_column: bool, has_blank: bool | None) -> str:
    """What stood between the two before the line was broken: nothing, a space, or perhaps a line break.

    `has_blank` is known only where the writer keeps the spaces at which it broke lines.
    """
    last, first = above[-1], below[0]
    # A hyphen always stays: only a dictionary could tell whether it was the word's own.
    if last in "-–" and above[-2:-1].isalnum() and first.isalnum():
        return "" if first.isalpha() or not above[-2].isdigit() or _is_in_number(above, below) else "\n"
    if _ITEM.match(below) or _LEADER.search(above[-60:]) or (last.isdigit() and first.isdigit()):
        return "\n"
    if not (is_column or _OPEN_ENDED.search(above)):
        return "\n"
    if is_wide(last) or is_wide(first):
        return " " if has_blank and (last.isascii() or first.isascii()) else ""
    # Korean is broken between words or within them, as the writer likes.
    if has_blank is False and _HANGUL.match(last + first):
        return ""
    runs_on = first.isalpha() and not first.isupper()
    return " " if is_column or runs_on or re.search(r" [a-z]{1,3}$|,$", above) else "\n"
