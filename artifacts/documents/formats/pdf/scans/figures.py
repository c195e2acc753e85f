"""What the surroundings of a figure say of it: a sign that stands apart, ink that was not read, and its column."""

import re

import numpy

from artifacts.documents.formats.pdf.geometry import Box, extent
from artifacts.documents.formats.pdf.glyphs import Gap, Glyph
from artifacts.documents.formats.pdf.lines import FIGURE

Word = list[Glyph]

# In ems: how far before and after a figure a mark may be part of it, and how far its column is looked along.
_BEFORE, _AFTER, _ALONG = 14, 1.5, 8
_NUMBER = re.compile(r"[-−△▲(]?[$€£¥￥]?-?(?:\d+|\d{1,3}(?:,\d\d)*(?:[,，]\d{3})+)(?:\.\d+)?[-%)円元]?")
_AT_END = re.compile(r"\W{0,2}\d")
# Digits, with what a spoilt one is read as.
_NEARLY = re.compile(
    r"[-−△▲($€£¥￥]*(?=.*\d)(?![A-Z]\d$)[\d,.，:：;；'\"`·●■•?!|\]\[OoCcDQUIiJlSsBbGZz]+[)円元]?"
)
# Wrong wherever it stands: a letter in an amount with commas, or a blot at its end.
_LETTERED = re.compile(
    r"\d,(?=\d{0,2}[OoIl])[\dOoIl]{3}(?![A-Za-z])|\d[OoIl]\d?,\d{3}|(?<=^[●■•])\d(?=[\d,.]*$)|\d[●■•]"
)


def settle_figures(words: list[Word], marks: list[Box], rules: list[Box]) -> None:
    """Changes the glyphs of these level words. `marks` are ink that was not read."""
    if not words:
        return
    boxes = [extent((word[0].box, word[-1].box)) for word in words]
    texts = ["".join(glyph.text for glyph in word) for word in words]
    lefts, bottoms, rights, tops = numpy.array(boxes).T

    def beside(mark: Box, side: int) -> tuple[int, float] | None:
        """The next word in its row and cell, to the right if `side` is 1, and how many ems away that is."""
        (x, y), slack = mark.centre, max(mark.height - numpy.median(tops - bottoms), 0) / 2
        gaps = lefts - mark.right if side > 0 else mark.left - rights
        is_ahead = (bottoms - slack < y) & (y < tops + slack) & (side * ((lefts + rights) / 2 - x) > 0.01)
        if not is_ahead.any():
            return None
        index = int(numpy.where(is_ahead, gaps, numpy.inf).argmin())
        start, end = sorted((x, boxes[index].centre[0]))
        is_parted = any(start < rule.left < end and rule.bottom < y < rule.top for rule in rules)
        return None if is_parted else (index, gaps[index] / words[index][0].size)

    # A lone character that OCR was unsure of may be a sign. A triangle after one figure may be the next one's.
    unsure = [
        last.box
        for *rest, last in words
        if (last.text in "△▲" if rest else last.is_doubtful and not last.text.isdigit())
    ]
    for mark in marks + unsure:
        for side, reach in ((1, _BEFORE), (-1, _AFTER)):
            if found := beside(mark, side):
                index, gap = found
                digit = _AT_END.match(texts[index][::side])
                if digit and gap < (reach if FIGURE.fullmatch(texts[index]) else 1):
                    words[index][::side][digit.end() - 1].is_doubtful = True
    for index, (word, text, box) in enumerate(zip(words, texts, boxes, strict=True)):
        found = beside(box, 1) if text in ("△", "▲") else None
        if found and found[1] < _BEFORE and _NUMBER.fullmatch(texts[found[0]]):
            sign, first = word[0], words[found[0]][0]
            sign.left, sign.right = max(first.left - box.width, box.left), first.left
            sign.baseline, sign.size, first.gap = first.baseline, first.size, Gap.NONE
        found = beside(box, 1) if re.fullmatch(r"\d+[.,]", text) else None
        if found and found[1] < 1 and texts[found[0]].isdigit():
            # Perhaps one number, read as two.
            word[0].is_doubtful = words[found[0]][0].is_doubtful = True
        for wrong in _LETTERED.finditer(text):
            word[wrong.start()].is_doubtful = True
        if _NEARLY.fullmatch(text) and not _NUMBER.fullmatch(text) and not any(one.gap for one in word[1:]):
            is_near = (
                (lefts < box.right) & (rights > box.left) & (abs(tops - box.top) < _ALONG * word[0].size)
            )
            if _is_odd(text, [texts[other] for other in numpy.flatnonzero(is_near) if other != index]):
                for glyph in word:
                    glyph.is_doubtful = True


def _is_odd(text: str, column: list[str]) -> bool:
    """It stands among numbers, and nothing there is a time, a date or a code of its kind."""

    def kind(text: str) -> str:
        """Of its digits, only how many follow a comma matters."""
        text = re.sub(r"^[-−△▲($€£¥￥]+|(?<=\d)[,.]\d{3}(?!\d)|[)円元]$", "", text)
        return re.sub(r"(?<![,\d])\d+|\d", "0", re.sub("[A-Za-z]", "A", text))

    numbers = sum(bool(_NUMBER.fullmatch(other)) for other in column)
    return 2 * numbers >= max(len(column), 1) and kind(text) not in map(kind, column)
