"""Fits a title to its placeholder, and sees that East Asian text, which may break anywhere, breaks between phrases."""

import re

from artifacts.documents.content.spans import cut, joined
from artifacts.documents.content.text_width import WIDE, line_count, text_width
from artifacts.documents.formats.slides.writing.frames import Frame
from artifacts.documents.formats.slides.writing.phrases import phrase_breaks

_BOLD_WIDENING = 1.06
_PAUSE = re.compile(f"(?<=[：，、。])|(?<=: )|(?<=[{WIDE}])[ \u3000](?=[{WIDE}])")
_COLON = re.compile("(?<=：)|(?<=:) ")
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


def title_breaks(title: str, size: float, frame: Frame) -> tuple[int, ...]:
    """Between its phrases, if the placeholder has room for the lines that this takes."""
    breaks = phrase_breaks(title, size, frame.width)
    lines = len(breaks) + title.count("\n") + 1
    return breaks if lines * size * frame.levels[0].leading <= frame.height else ()


def spare_width(title: str, size: float, width: float) -> float:
    """How much narrower its box should be for even lines of Latin text."""
    size *= _BOLD_WIDENING
    # A narrow box has too few words on a line to spare any.
    if "\n" in title or _WIDE.search(title) or width < size * 12 or text_width(title, size) <= width * 1.15:
        return 0
    count = line_count(title, size, width)
    spares = (width * share / 20 for share in range(8, 0, -1))
    return next((each for each in spares if line_count(title, size, (width - each) * 0.97) == count), 0)
