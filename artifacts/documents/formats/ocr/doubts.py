"""Which characters may be wrong. The thresholds come from `tests.benchmarks.ocr`.

The network is often sure of every digit in a figure whose point or sign it passed over. What gives that away is
the chance that it left for another character beside them.
"""

from difflib import SequenceMatcher
from statistics import fmean

from artifacts.documents.formats.ocr.glyphs import Glyph, read_glyphs
from artifacts.documents.formats.ocr.ink import Line
from artifacts.documents.formats.ocr.networks import Pixels
from artifacts.documents.formats.ocr.signs import with_triangles
from artifacts.documents.formats.ocr.spelling import as_zero

# Of `Glyph.other_chance`: in a word, in a figure, and in a figure on a page where many are doubtful.
_IN_WORD, _IN_FIGURE, _ON_POOR_PAGE = 0.25, 0.05, 0.01
_POOR_SHARE = 0.25
# Heights of a line's ink, in pixels.
_SMALL, _TOO_SMALL = 12, 7


def read_again(grey: Pixels, line: Line, glyphs: list[Glyph]) -> list[Glyph]:
    """Unless its figures are beyond doubt: the better of two readings, doubtful where they differ."""
    risk = _risk(glyphs)
    if risk is None or (risk < _ON_POOR_PAGE and line.box.height > _SMALL):
        return glyphs
    both = glyphs, with_triangles(line, as_zero(read_glyphs(grey, line, 1.15, 0.62)))
    letters = [[one for one in reading if one.text != " "] for reading in both]
    texts = ["".join(one.text for one in reading) for reading in letters]
    if texts[0] == texts[1]:
        return glyphs
    sure = [fmean([one.chance for one in reading] or [0]) for reading in letters]
    # Characters are dropped far more often than they are made up.
    pick = int(sure[1] + 0.02 * (len(texts[1]) - len(texts[0])) > sure[0])
    doubted = []
    for kind, start, end, _, _ in SequenceMatcher(
        None, texts[pick], texts[1 - pick], autojunk=False
    ).get_opcodes():
        if kind != "equal":
            doubted += letters[pick][start:end] or letters[pick][max(0, start - 1) : end + 1]
    return [one._replace(is_doubtful=True) if one in doubted else one for one in both[pick]]


def figure_threshold(lines: list[list[Glyph]]) -> float:
    """For the page that has these lines."""
    risks = [risk for glyphs in lines if (risk := _risk(glyphs)) is not None]
    return (
        _ON_POOR_PAGE if sum(risk > _IN_FIGURE for risk in risks) > _POOR_SHARE * len(risks) else _IN_FIGURE
    )


def with_doubts(line: Line, glyphs: list[Glyph], threshold: float) -> list[Glyph]:
    """Doubt of a sign or a point falls on the digit beside it too."""
    figures = _figures(glyphs)
    is_weak = [
        glyph.is_doubtful or glyph.other_chance > (threshold if index in figures else _IN_WORD)
        for index, glyph in enumerate(glyphs)
    ]
    doubted = []
    for index, glyph in enumerate(glyphs):
        is_doubtful = is_weak[index] and glyph.text != " "
        if glyph.text.isdigit():
            # It may begin another number.
            is_doubtful |= index > 0 and glyphs[index - 1].text.isdigit() and glyph.space_chance > _IN_WORD
            beside = figures & {index - 1, index + 1}
            is_doubtful |= line.box.height < _TOO_SMALL or any(
                is_weak[at] for at in beside if not glyphs[at].text.isdigit()
            )
        doubted.append(glyph._replace(is_doubtful=is_doubtful))
    return doubted


def _figures(glyphs: list[Glyph]) -> set[int]:
    """The places of digits, and of what stands beside one and may change its value or be a digit misread."""
    digits = {index for index, glyph in enumerate(glyphs) if glyph.text.isdigit()}
    beside = {at for index in digits for at in (index - 1, index + 1) if 0 <= at < len(glyphs)}
    return digits | {at for at in beside if glyphs[at].text in ".,/-−()$SOolI|"}


def _risk(glyphs: list[Glyph]) -> float | None:
    return max((glyphs[index].other_chance for index in _figures(glyphs)), default=None)
