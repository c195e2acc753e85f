"""The text of a page by its height: all that stands side by side, and which of it are amounts."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

from artifacts.documents.content.numbers.parsing import is_total_label, tidy
from artifacts.documents.formats.pdf.glyphs import Gap
from artifacts.documents.formats.pdf.lines import Piece

CURRENCY = r"(?:[A-Z]{0,3}[$€£¥￥₩₹\\]|(?:TWD|NTD|USD|JPY|EUR|CNY|RMB|HKD|GBP|CHF))"
_SIGN = r"[-−－–+(（▲△*]"
# With the marks that tills and banks put after one. A date, a time and a code with a leading zero are none.
# A redaction's box may be one.
_AMOUNT = re.compile(
    rf"{_SIGN}? ?(?:{CURRENCY}|[@x×])? ?{_SIGN}?(?!0\d)(?:\d{{1,3}}(?:[,.，' ]\d{{3}})+|\d{{1,9}}|█+)"
    rf"(?:[.,．]\d{{1,4}})?(?:[.．]?[-－―]|[)）])? ?(?:[%％元円]|{CURRENCY})?[)）]? ?"
    r"(?:[CD][Rr]|TX|[A-Z]|[*※軽内外])?"
)
_TOTAL = re.compile(
    r"(?i)(?:sub-? ?|grand )?total\b|(?:amount|balance) due|.{0,4}[合總总総小][計计]|[總总総]金?[額额]|お?買上計"
)
_FIGURES = re.compile(r"[-($€£¥]*\d(?:[\d,./-]*\d)?%?")
_WITH_UNIT = re.compile(r".*\d ?(?:[百千]?[万萬億亿兆千]?[円元]|[万萬億亿兆])")
_LOOSE_SIGN = re.compile(rf"[-−▲△(]?{CURRENCY}|(?:{CURRENCY} ?)?[▲△(]")
_NIL = re.compile("[-–—]")
_BEFORE_NEXT_SIGN = re.compile(rf"(.+?) ([-−]?{CURRENCY}|[-−▲△])")
_LOOSE_END = re.compile(r"[)%]|[CD][Rr]")
_TYPED_RULE = re.compile(r"[-=_*─━═—－＝. ]{8,}")
# In ems: wider than a space, though too narrow to part two cells of words.
_NARROW_GAP = 0.55
_NEAR_LINES = 12


@lru_cache(4096)
def is_amount(text: str) -> bool:
    return len(text) < 30 and bool(_AMOUNT.fullmatch(text))


def is_total(label: str) -> bool:
    label = re.sub(r"(?<![ -~]) (?![ -~])", "", tidy(label))
    return is_total_label(label) or (len(label) < 24 and bool(_TOTAL.match(label)))


def is_typed_rule(text: str) -> bool:
    return bool(_TYPED_RULE.fullmatch(text))


@dataclass
class Level:
    """`pieces` run from left to right."""

    pieces: list[Piece]
    bottom: float
    top: float

    @property
    def height(self) -> float:
        return self.top - self.bottom or 1

    @cached_property
    def amounts(self) -> list[Piece]:
        """But for a number that opens the line, as that of a clause or an item does."""
        return [piece for piece in self.pieces[len(self.pieces) > 1 :] if is_amount(piece.text)]

    def gap_to(self, below: "Level") -> float:
        """In heights of a line."""
        return (self.bottom - below.top) / min(self.height, below.height)


def levels_of(pieces: list[Piece]) -> list[Level]:
    """As `by_height`, with each amount a piece of its own, and whole."""
    levels = by_height([part for piece in _without_leading_figures(pieces) for part in _parted(piece)])
    return [
        replace(level, pieces=_with_signs(level.pieces, levels[max(at - _NEAR_LINES, 0) : at + _NEAR_LINES]))
        for at, level in enumerate(levels)
    ]


def by_height(pieces: list[Piece]) -> list[Level]:
    """From the top."""
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: -piece.top - piece.bottom):
        last = rows[-1][-1] if rows else piece
        apart = (last.top + last.bottom - piece.top - piece.bottom) / 2
        if rows and apart < 0.42 * min(last.height, piece.height) and piece.top > rows[-1][0].box.centre[1]:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    levels = []
    for row in rows:
        usual = sorted(row, key=lambda piece: piece.height)[(len(row) - 1) // 2]
        levels.append(Level(sorted(row, key=lambda piece: piece.left), usual.bottom, usual.top))
    return levels


def cut(piece: Piece, places: list[int]) -> list[Piece]:
    """Before the characters at these places."""
    return [Piece.of(piece.glyphs[start:end]) for start, end in pairwise([0, *places, len(piece.glyphs)])]


def narrow_gaps(piece: Piece) -> list[int]:
    return [
        index
        for index, (last, glyph) in enumerate(pairwise(piece.glyphs), 1)
        if glyph.gap is not Gap.TYPED and glyph.left - last.right > _NARROW_GAP * glyph.size
    ]


def _without_leading_figures(pieces: list[Piece]) -> list[Piece]:
    """A spreadsheet prints a figure all but touching the words of the next cell, with no space typed between."""
    if not any(glyph.gap is Gap.TYPED for piece in pieces for glyph in piece.glyphs):
        return pieces
    by_start: dict[int, list[tuple[Piece, int]]] = {}
    for piece in pieces:
        at = next((at for at, glyph in enumerate(piece.glyphs[:20]) if at and glyph.gap), 0)
        is_figure = at and _FIGURES.fullmatch("".join(glyph.text for glyph in piece.glyphs[:at]))
        if is_figure and piece.glyphs[at].gap is Gap.GUESSED and " " in piece.text:
            by_start.setdefault(round(piece.glyphs[at].left / 2), []).append((piece, at))
    # The same character each time is a unit, or part of a date. So are words that end where whole amounts do.
    ends = {round(piece.right) for piece in pieces if is_amount(piece.text)}
    parts = {
        id(piece): cut(piece, [at])
        for found in by_start.values()
        if len(found) > 2
        and len({piece.glyphs[at].text for piece, at in found}) > 1
        and not any(_WITH_UNIT.fullmatch(piece.text) for piece, _ in found)
        and not all(round(piece.right) in ends for piece, _ in found)
        for piece, at in found
    }
    return [part for piece in pieces for part in parts.get(id(piece), [piece])]


def _parted(piece: Piece) -> list[Piece]:
    """A figure is set to the right of its cell, and so comes close to the words of the next."""
    if " " not in piece.text or not (gaps := narrow_gaps(piece)):
        return [piece]
    parts = cut(piece, gaps)
    kept = [
        at for at, pair in zip(gaps, pairwise(parts), strict=True) if any(is_amount(p.text) for p in pair)
    ]
    return cut(piece, kept) if kept and len(gaps) < len(piece.glyphs) / 2 else [piece]


def together(left: Piece, right: Piece, between: str = " ") -> Piece:
    text = left.text + between + right.text
    return replace(left, right=max(left.right, right.right), text=text, glyphs=left.glyphs + right.glyphs)


def _starts_next_cell(figure: Piece, sign: Piece) -> bool:
    """The margins of two cells are wider than a space, which in a typewriter's font is as wide as a digit."""
    last, gap = figure.glyphs[-1], sign.left - figure.glyphs[-1].right
    is_space = gap < 0.36 * last.size or (
        abs(gap / last.size - 0.6) < 0.01 and last.right - last.left > 0.59 * last.size
    )
    is_figure = is_amount(figure.text) or _NIL.fullmatch(figure.text[-1])
    return bool(is_figure) and not is_space and gap < 0.92 * last.size


def _without_next_sign(piece: Piece, following: Piece) -> list[Piece]:
    """A sign at the left edge of its cell all but touches the figure of the cell before."""
    match = _BEFORE_NEXT_SIGN.fullmatch(piece.text)
    if (
        not match
        or len(piece.glyphs) < 2
        or not (is_amount(match[2] + following.text.split(" ")[0]) or _NIL.match(following.text))
    ):
        return [piece]
    parts = cut(piece, [max(len(piece.glyphs) - len(match[2]), 1)])
    return parts if _starts_next_cell(*parts) else [piece]


def _is_among_amounts(dash: Piece, following: Piece, near: list[Level]) -> bool:
    """In a column that ends before the following amount."""
    amounts = (one for level in near for one in level.amounts if one.text[-1] not in "-−")
    return any(one.left < dash.right and dash.left < one.right < following.left for one in amounts)


def _with_signs(pieces: list[Piece], near: list[Level]) -> list[Piece]:
    """Accounts set the currency sign at the cell's left edge. It says nothing of where the amount stands."""
    pieces = [part for pair in pairwise(pieces) for part in _without_next_sign(*pair)] + pieces[-1:]
    kept = pieces[:1]
    for piece in pieces[1:]:
        last = kept[-1]
        is_close = piece.left - last.right < 2 * piece.height
        # A dash that means nil stands at the right of its own cell, and not right after the cell before.
        is_minus = last.text in ("-", "−") and len(kept) > 1 and _starts_next_cell(kept[-2], last)
        is_minus = is_minus and piece.text[0] not in "-−(△▲" and not _is_among_amounts(last, piece, near)
        is_nil = not is_close and _NIL.fullmatch(piece.text) and re.fullmatch(CURRENCY, last.text)
        if is_nil or ((is_minus or _LOOSE_SIGN.fullmatch(last.text)) and is_amount(last.text + piece.text)):
            kept[-1] = replace(together(last, piece, ""), left=last.left if is_close else piece.left)
        elif is_close and _LOOSE_END.fullmatch(piece.text) and is_amount(last.text + piece.text):
            kept[-1] = replace(together(last, piece, " " * piece.text.isalpha()), right=last.right)
        else:
            kept.append(piece)
    return kept
