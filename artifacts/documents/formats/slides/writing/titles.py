"""Fits a title to its placeholder, and sees that East Asian text, which may break anywhere, breaks between phrases."""

import re
from itertools import accumulate, pairwise

from artifacts.documents.content.spans import cut, joined
from artifacts.documents.content.text_width import WIDE, line_count, text_width, wrap
from artifacts.documents.formats.slides.writing.frames import Frame

_BOLD_WIDENING = 1.06
_PAUSE = re.compile(f"(?<=[：，、。])|(?<=: )|(?<=[{WIDE}])[ \u3000](?=[{WIDE}])")
_COLON = re.compile("(?<=：)|(?<=:) ")
# After a particle, which ends a phrase.
_PHRASE = re.compile("(?<=[：，、。的與与和 \u3000])|(?<=[のをにはがでともへ])(?![ぁ-ん、])")
_CLAUSE_END = re.compile("[，、。；：！？]+[」』）]*")
_KANA = re.compile("[ぁ-ヺ]")
_WIDE = re.compile(f"[{WIDE}]")


def fitted_size(text: str, frame: Frame) -> float | None:
    """The largest size, down to half its own, at which a title fits its placeholder."""
    style = frame.levels[0]
    for size in range(int(style.size), int(style.size / 2) - 1, -2):
        lines = line_count(text, size * _BOLD_WIDENING, frame.width)
        if lines == 1 or lines * size * style.leading <= frame.height:
            return style.size if size == int(style.size) else size
    return None


def broken_well(title: str, frame: Frame) -> tuple[str, float | None]:
    """A cover's title on one line, or on two that part at a pause, if it takes only a little smaller type."""
    own = frame.levels[0].size
    parts = [
        [title],
        *([cut(title, 0, at.start()), cut(title, at.end(), len(title))] for at in _PAUSE.finditer(title)),
    ]
    for size in (own, *range(int(own) - 2, int(own * 0.7), -2)) if "\n" not in title else ():
        fitting = [
            lines
            for lines in parts
            if all(text_width(line, size * _BOLD_WIDENING) <= frame.width for line in lines)
        ]
        if fitting and (size == own or _WIDE.search(title)):
            lines = min(fitting, key=lambda lines: (len(lines), max(map(len, lines))))
            title = joined(lines[0], "\n", lines[1]) if lines[1:] else title
            return title, min(size, fitted_size(title, frame) or size)
    for at in list(_COLON.finditer(title))[:1] if "\n" not in title else ():
        parted = joined(cut(title, 0, at.start()), "\n", cut(title, at.end(), len(title)))
        if (size := fitted_size(parted, frame) or 0) >= own * 0.8:
            return parted, size
    return title, fitted_size(title, frame)


def in_clauses(text: str, size: float, width: float) -> str:
    """East Asian text in large type, with each line ending at a pause, if that takes at most one line more."""
    if "\n" in text or (count := line_count(text, size, width)) == 1:
        return text
    starts, last = [0], 0
    for end in (*(each.end() for each in _CLAUSE_END.finditer(text)), len(text)):
        if text_width(text[last:end], size) > width:
            return text
        if text_width(text[starts[-1] : end], size) > width:
            starts.append(last)
        last = end
    if len(starts) > count + 1:
        return text
    lines = (cut(text, start, end) for start, end in pairwise((*starts, len(text))))
    return joined(*[piece for line in lines for piece in ("\n", line)][1:])


def breaks_a_word(title: str, size: float, width: float) -> bool:
    """Only Japanese shows where its words end."""
    lines = wrap(title, size, width - spare_width(title, size, width))
    ends = {each.start() for each in _PHRASE.finditer(title)}
    return bool(_KANA.search(title)) and not ends.issuperset(accumulate(map(len, lines[:-1])))


def spare_width(title: str, size: float, width: float) -> float:
    """How much narrower its box should be for even lines that end with phrases. The words stay as they are."""
    is_wide = _WIDE.search(title)
    size *= 1 if is_wide else _BOLD_WIDENING
    if "\n" in title or (count := line_count(title, size, width)) == 1:
        return 0
    if not is_wide:
        # A narrow box has too few words on a line to spare any.
        if width < size * 12:
            return 0
        spares = [width * share / 20 for share in range(8, 0, -1)]
        is_even = (each for each in spares if line_count(title, size, (width - each) * 0.97) == count)
        return next(is_even, 0) * (text_width(title, size) > width * 1.15)
    ends = {each.start() for each in _PHRASE.finditer(title)}
    pauses = {each.start() for each in _PAUSE.finditer(title)}

    def flaws(spare: float) -> tuple[int, float]:
        lines = wrap(title, size, width - spare)
        cuts = (len("".join(lines[:at])) for at in range(1, len(lines)))
        return sum((at not in ends) + (at not in pauses) for at in cuts) + 3 * (len(lines[-1]) < 3), -spare

    # Half a character more than a whole number of them, so that another font's widths change nothing.
    widths = (size * (characters + 0.6) for characters in range(3, int(width / size - 0.6) + 1))
    spares = [width - each for each in widths if line_count(title, size, each) == count]
    return min([*spares, 0], key=flaws)
