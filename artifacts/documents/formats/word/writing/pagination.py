"""Fills the pages as a typesetter would, where a figure or a table would jump overleaf and leave a hole.

A chart or a picture gives up some height, the next paragraphs go first, or a table is split. No page break is put in
for this, so where Word's pages differ from the estimate, or the text is edited, nothing worse than a hole comes of it.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise, takewhile

from artifacts.documents.formats.ooxml.markup import element, select
from artifacts.documents.formats.word.writing.heights import Piece
from artifacts.documents.formats.word.writing.page_pieces import (
    is_figure,
    is_heading,
    is_prose,
    may_end_page,
    row_number,
    set_before,
)
from artifacts.documents.formats.word.writing.properties import KEEP, gap
from artifacts.documents.package.elements import find, local, remove

# In points: left free for what the estimate missed, above footnotes, and below a table.
_SLACK, _NOTE_RULE, _BELOW_TABLE = 18, 10, 14
# As shares of a page: a gap that is seen as a hole, and a page that looks empty.
_HOLE, _STRANDED = 0.11, 0.3
# As shares of its height: what a figure may lose, and a chart gain.
_GIVES, _GROWS = 0.55, 0.15
# What these count for, against a hole's share of the page squared: a split table, and a break too close to call.
_SPLIT, _DOUBT = 0.03, 0.012


class Pages:
    """Those of one section, whose first has lost the room that is `taken`. A `length` of 1.5 is a page and a half."""

    def __init__(self, pieces: list[Piece], height: float, taken: float) -> None:
        self._pieces, self._height = pieces, height
        self.flaws = self.length = 0.0
        # Where each page so far begins, and how much of this one the pieces from there have used.
        self.starts, self._used, self._below, self._has_notes = [0], taken, 0.0, False
        # What was left free on the page before.
        self._left = 0.0

    def fill(self, elastic: Mapping[str, float], scale: float) -> "Pages":
        """`elastic` has the least heights of the drawings that may be resized. They start at this `scale`."""
        pieces, at, floated = self._pieces, 0, None
        for piece in pieces:
            mark = find(piece.element, "r", "drawing", "inline", "docPr")
            if mark is not None and (least := elastic.get(mark.get("id", ""))):
                piece.least = min(max(piece.height * (1 - _GIVES), least), piece.height)
                height = max(piece.height * (scale if _is_chart(piece) else min(scale, 1)), piece.least)
                _resize(piece, height - piece.height)
        while at < len(pieces):
            group = self._group(at)
            if find(group[0].element, "pPr", "pageBreakBefore") is not None and self._used:
                self._end(at)
                self._turn(at)
            room = self._height - self._used - self._below
            lack = self._need(group) - room
            if lack > -_SLACK and self._used:
                lack -= self._shrink(at, group, lack)
            self.flaws += _DOUBT * (abs(lack) < _SLACK / 3 and not group[-1].line)
            if lack > 0 and self._used:
                is_hole = room > _HOLE * self._height
                ahead = self._ahead(at, group, room) if is_hole and group[0] is not floated else []
                is_filled = room - self._extent(ahead) < _HOLE * self._height
                if (
                    not is_filled
                    and (room / self._height) ** 2 > _SPLIT
                    and self._split(group, room - _SLACK)
                ):
                    self.flaws += _SPLIT
                    continue
                if ahead:
                    floated = group[0]
                    self._float(at, group, ahead)
                    continue
                for figure in _figures(group):
                    # Or it might shrink overleaf until it fits here after all.
                    figure.least = max(figure.least, figure.height - max(lack - _SLACK, 0))
                self._grow(at, room - 2 * _SLACK)
                self._turn(at)
                self.flaws += (self._left / self._height) ** 2 * (self._left > _HOLE * self._height)
                if local(row := group[0].element) == "tr" and row_number(row):
                    self._used += pieces[at - row_number(row)].height
            self._place(at, group)
            at += len(group)
        self._end(at)
        self.length = len(self.starts) - 1 + self._used / self._height
        return self

    def _group(self, at: int) -> list[Piece]:
        """What stays together."""
        end = at
        while end + 1 < len(self._pieces) and self._pieces[end].is_kept:
            if find(self._pieces[end + 1].element, "pPr", "pageBreakBefore") is not None:
                break
            end += 1
        return self._pieces[at : end + 1]

    def _extent(self, group: Sequence[Piece]) -> float:
        """From the space below the last piece that was placed. At the top of a page, none is left above."""
        height = max(group[0].before - self._below, 0) if group and self._used else 0
        height += sum(max(above.after, piece.before) for above, piece in pairwise(group))
        height += sum(piece.height + piece.notes for piece in group)
        return height + _NOTE_RULE * (not self._has_notes and any(piece.notes for piece in group))

    def _need(self, group: list[Piece]) -> float:
        """Two lines of a paragraph may end a page."""
        last = group[-1]
        return self._extent(group) - (last.height - 2 * last.line) * bool(last.line)

    def _place(self, at: int, group: list[Piece]) -> None:
        self._used += self._below + self._extent(group)
        self._has_notes = self._has_notes or any(piece.notes for piece in group)
        while (over := self._used - self._height) > 0:
            line = group[-1].line or 1
            self._turn(at + len(group))
            self._used = min(max(-(-over // line), 2) * line, over + 2 * line)
        self._below = group[-1].after

    def _turn(self, at: int) -> None:
        self.starts.append(at)
        self._left = max(self._height - self._used - self._below, 0)
        self._used, self._below, self._has_notes = 0, 0, False

    def _shrink(self, at: int, group: list[Piece], lack: float) -> float:
        """The figures of this page share the loss, if that lets a figure or a table stay on it. Returns the loss."""
        if not any(local(each.element) == "tr" or is_figure(each) for each in group):
            return 0
        placed = _figures(self._pieces[self.starts[-1] : at])
        former = sum(each.height for each in placed)
        loss = _take([*placed, *_figures(group)], lack)
        self._used -= former - sum(each.height for each in placed)
        # A picture grows narrower too, and then differs from the others.
        self.flaws += _SPLIT * (loss > 2 * _SLACK and not all(map(_is_chart, [*placed, *_figures(group)])))
        return loss

    def _grow(self, at: int, room: float) -> None:
        figures = _figures(self._pieces[self.starts[-1] : at]) if room > 2 * _SLACK else []
        charts = [each for each in figures if _is_chart(each)]
        for chart in charts:
            self._used += (gain := min(room / len(charts), chart.height * _GROWS))
            _resize(chart, gain)

    def _split(self, group: list[Piece], room: float) -> bool:
        """After the last row that fits, with enough rows on each side."""
        for end in reversed(range(1, len(group))):
            row = group[end - 1].element
            if local(row) == "tr" and may_end_page(row) and self._extent(group[:end]) <= room:
                # Any from there up may end the page, since Word's may be shorter.
                for piece in (each for each in group[:end] if local(each.element) == "tr"):
                    if may_end_page(piece.element):
                        piece.is_kept = False
                        for mark in select(piece.element, ".//w:keepNext"):
                            remove(mark)
                return True
        return False

    def _ahead(self, at: int, group: list[Piece], room: float) -> list[Piece]:
        """The paragraphs that may go before a figure or table. It needs a number for the text to find it by."""
        captions = [each for each in group if select(each.element, ".//w:instrText[contains(., ' SEQ ')]")]
        first, last = group[0], group[-1]
        is_whole = local(last.element) != "tr" or last.element.getnext() is None
        is_alone = (
            captions == [last] if is_figure(first) else captions == [first] and local(last.element) == "tr"
        )
        if not (is_alone and is_whole) or any(each.notes for each in group):
            return []
        ahead: list[Piece] = []
        for piece in takewhile(
            is_prose, map(self._pieces.__getitem__, range(at + len(group), len(self._pieces)))
        ):
            if self._need([*ahead, piece]) > room:
                break
            ahead.append(piece)
        return ahead

    def _float(self, at: int, group: list[Piece], ahead: list[Piece]) -> None:
        end = at + len(group) + len(ahead)
        for piece in ahead:
            group[0].element.addprevious(piece.element)
        self._pieces[at:end] = [*ahead, *group]
        if local(group[-1].element) == "tr":
            # A table has no space of its own below it.
            set_before(ahead[0].element, 0)
            ahead[0].before = 0
            table = next(group[-1].element.iterancestors())
            if (following := table.getnext()) is None or local(following) != "p":
                table.addnext(element(gap(_BELOW_TABLE)))
                group[-1].after = _BELOW_TABLE
            elif self._pieces[end].before < _BELOW_TABLE:
                set_before(following, _BELOW_TABLE)
                self._pieces[end].before = _BELOW_TABLE

    def _end(self, at: int) -> None:
        """A last page with little on it is saved, or else a lone table there takes along the text that it is about."""
        if len(self.starts) < 2 or self._used > _STRANDED * self._height:
            return
        above, last = self._pieces[self.starts[-2] : self.starts[-1]], self._pieces[self.starts[-1] : at]
        if any(find(each.element, "pPr", "pageBreakBefore") is not None for each in last):
            return
        lack = self._used - self._left + sum(each.before for each in last[:1])
        if _take(_figures([*above, *last]), lack):
            self.starts.pop()
            self._used = self._height - _SLACK
            return
        self.flaws += (_STRANDED - self._used / self._height) ** 2 + _SPLIT
        if last and not any(map(is_prose, last)) and not is_heading(last[0]):
            start = next((index for index in reversed(range(len(above))) if is_heading(above[index])), 0)
            if start and self._extent(above[start:]) + self._left < self._height * 0.55:
                for piece in (each for each in above[start:] if not each.is_kept):
                    for properties in select(piece.element, "w:pPr | w:tc/w:p/w:pPr"):
                        properties.insert(find(properties, "pStyle") is not None, element(KEEP))


def _figures(pieces: Sequence[Piece]) -> list[Piece]:
    return [piece for piece in pieces if piece.least]


def _take(figures: list[Piece], lack: float) -> float:
    """What is lacking and as much slack as they can give, or else nothing."""
    total = sum(gives := [each.height - each.least for each in figures])
    if not total or total < lack + _SLACK / 2:
        return 0
    loss = max(min(lack + _SLACK, total), 0)
    for figure, give in zip(figures, gives, strict=True):
        _resize(figure, -loss * give / total)
    return loss


def _is_chart(figure: Piece) -> bool:
    return next(figure.element.iter("{*}chart"), None) is not None


def _resize(figure: Piece, change: float) -> None:
    """A picture keeps its proportions."""
    scale = 1 + change / figure.height
    for size in figure.element.iter("{*}extent", "{*}ext"):
        for side in ("cy",) if _is_chart(figure) else ("cx", "cy"):
            size.set(side, str(round(int(size.attrib[side]) * scale)))
    figure.height += change
