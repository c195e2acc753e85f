"""Tries a new document's figures and rows at slightly different heights, and keeps those that fill its pages best."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from itertools import islice, product, starmap
from operator import attrgetter
from typing import NamedTuple

from artifacts.documents.formats.ooxml.markup import element, select
from artifacts.documents.formats.word.writing.design import HEADER_MARGIN, Design, text_area
from artifacts.documents.formats.word.writing.figures import refit_charts
from artifacts.documents.formats.word.writing.heights import Heights, Piece
from artifacts.documents.formats.word.writing.page_pieces import set_before
from artifacts.documents.formats.word.writing.pagination import Pages
from artifacts.documents.formats.word.writing.properties import spacing
from artifacts.documents.package.elements import Element, attribute, find, local

# The least change first: of all figures, and in points of each row of the tables.
_SCALES, _PADDINGS = (1, 0.93, 0.86, 1.06, 0.79), (0, -0.5, 0.5, -1, 1, -1.5, -2)
_GOOD_ENOUGH = 0.015
# In paragraphs: past the first, pages are left as they fall, and all trials together take no more than the second.
_MOST_FITTED, _MOST_TRIED = 6000, 45000
# Each check takes LibreOffice a second or two, and over many pages some break always differs.
_ATTEMPTS, _MOST_CHECKED, _MISPLACED = 3, 40, 0.1
_FLAWS = attrgetter("flaws")
_CELL_STYLES = ("Table Text", "Table Heading")
_AT_TOP = (
    "(w:p | w:sdt/*/w:p[1])[contains(w:pPr/w:pStyle/@w:val, 'Heading')]"
    "[w:pPr/w:pageBreakBefore or (. | ancestor::w:sdt)/preceding-sibling::*[1]/w:pPr/w:sectPr]"
)


class _Section(NamedTuple):
    """`taken` is the room that its first page has lost to a letterhead."""

    pieces: list[Piece]
    height: float
    taken: float


class _Trial(NamedTuple):
    """A filled copy of the body. `places` has the page of each heading's and caption's bookmark."""

    flaws: float
    padding: float
    body: Element
    places: dict[str, int]
    length: float


class Fitting:
    """`pages` is an estimate for the last section. `elastic` has drawings' least heights, by id."""

    def __init__(self, design: Design, body: Element, elastic: Mapping[str, float], letterhead: str) -> None:
        self._design, self._body, self._elastic = design, body, elastic
        self.pages, self._trials = 0.0, list[_Trial]()
        # A heading stands as high after a break as where it falls at the top of a page.
        for heading in select(body, _AT_TOP):
            set_before(heading, 0)
        if (paragraphs := sum(1 for _ in body.iter("{*}p"))) > _MOST_FITTED:
            return
        self._plain = deepcopy(body)
        self._sections = list(_sections(design, self._plain, letterhead))
        choices = product(_SCALES if elastic else [1], _PADDINGS if find(body, "tbl") is not None else [0])
        self._untried = islice(starmap(self._tried, choices), _MOST_TRIED // (paragraphs + 1))
        for trial in self._untried:
            self._trials.append(trial)
            if trial.flaws < _GOOD_ENOUGH:
                break
        self._apply(min(self._trials, key=_FLAWS))

    def checked(
        self, bookmarks: Collection[str], lay_out: Callable[[set[str]], dict[str, int]]
    ) -> dict[str, int]:
        """The real pages of the `bookmarks`. Where pages break otherwise than estimated, the next best is tried."""
        if not self._trials or self.pages > _MOST_CHECKED:
            return lay_out({*bookmarks})
        results: list[tuple[int, _Trial, dict[str, int]]] = []
        trial: _Trial | None = min(self._trials, key=_FLAWS)
        while trial and len(results) < _ATTEMPTS:
            self._apply(trial)
            real = lay_out({*bookmarks, *trial.places})
            results.append(
                (sum(real.get(name, page) != page for name, page in trial.places.items()), trial, real)
            )
            if not results[-1][0]:
                break
            self._trials += self._untried
            others = (
                each for each in self._trials if all(each.places != one.places for _, one, _ in results)
            )
            trial = min(others, key=_FLAWS, default=None)
        _, best, real = min(results, key=lambda each: each[0] * _MISPLACED + each[1].flaws)
        self._apply(best)
        return real

    def _tried(self, scale: float, padding: float) -> _Trial:
        body, places, first, flaws = deepcopy(self._plain), dict[str, int](), 1, 0.0
        copies = dict(zip(self._plain.iter("{*}p", "{*}tr"), body.iter("{*}p", "{*}tr"), strict=True))
        for pieces, height, taken in self._sections:
            own = [
                replace(each, element=copies[each.element], height=each.height + padding * each.is_padded)
                for each in pieces
            ]
            pages = Pages(own, height, taken).fill(self._elastic, scale)
            for index, piece in enumerate(own):
                if not piece.line and (mark := find(piece.element, "bookmarkStart")) is not None:
                    places[attribute(mark, "name")] = first + bisect_right(pages.starts, index) - 1
            first, flaws = first + len(pages.starts), flaws + pages.flaws
        return _Trial(flaws, padding, body, places, pages.length)

    def _apply(self, trial: _Trial) -> None:
        self._body[:], self.pages = list(deepcopy(trial.body)), trial.length
        refit_charts(self._design, self._body)
        for name in _CELL_STYLES:
            style = self._design.type[name]
            given = element(spacing(style.before + trial.padding / 2, style.after + trial.padding / 2))
            select(self._design.defined(name), "w:pPr/w:spacing")[0].attrib.update(dict(given.attrib))


def _sections(design: Design, body: Element, letterhead: str) -> Iterator[_Section]:
    heights, taken, start = Heights(design), 0.0, 0
    if letterhead:
        taken = max(
            heights.of(design.package.tree(letterhead), design.width) + HEADER_MARGIN - design.scale.margin, 0
        )
    for index, each in enumerate(body, 1):
        if (end := each if local(each) == "sectPr" else find(each, "pPr", "sectPr")) is not None:
            width, height = text_area(end)
            yield _Section(list(heights.pieces(body[start:index], width)), height, taken)
            taken, start = 0, index
