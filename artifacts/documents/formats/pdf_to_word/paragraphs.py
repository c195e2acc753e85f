"""Joins lines into paragraphs, across columns and pages."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from artifacts.documents.formats.pdf.characters import is_wide
from artifacts.documents.formats.pdf_to_word.model import (
    ARTICLE,
    LABEL,
    Line,
    Look,
    Paragraph,
    Run,
    Table,
    commonest,
    cut,
    is_bold,
    main_look,
)
from artifacts.documents.formats.pdf_to_word.tables import go_on

_ENDED = re.compile(r"[.!?:;。！？：；][\"'”’)」』）]?$")
_BROKEN = re.compile(r"([^\W\d]+)-$")
_WORD = re.compile(r"[^\W\d]+(?:-[^\W\d]+)?")


class Prose:
    """What the document as a whole tells about its lines: the body's look, their distance, the words it has."""

    def __init__(self, lines: list[Line], in_cells: list[Line]) -> None:
        is_prose = sum(len(line.text) for line in lines) > 200
        self.body = main_look(run for line in (lines if is_prose else lines + in_cells) for run in line.runs)
        self.body = self.body._replace(size=self.body.size or 11)
        steps: dict[float, list[float]] = {}
        for a, b in pairwise(lines):
            step = round(a.box.bottom - b.box.bottom)
            if (
                a.look.size == b.look.size < step < 2.6 * a.look.size
                and _is_full(a, b)
                and not _ENDED.search(a.text)
            ):
                steps.setdefault(a.look.size, []).append(step)
        self._steps = {size: commonest(found, 0) for size, found in steps.items()}
        self.leading = self._steps.get(self.body.size, 1.25 * self.body.size) / self.body.size
        self._words = Counter(word.lower() for line in lines + in_cells for word in _WORD.findall(line.text))
        halves = [found for a, b in pairwise(lines) if (found := _halves(a, b))]
        self._hyphenates = sum(a + b in self._words for a, b in halves) > 2 + sum(
            f"{a}-{b}" in self._words for a, b in halves
        )

    def paragraphs(self, items: Iterable[Line | Table], *, in_cell: bool = False) -> list[Paragraph | Table]:
        found: list[Paragraph | Table] = []
        for item in items:
            last = found[-1] if found else None
            if isinstance(item, Table):
                if not (isinstance(last, Table) and item.page == last.page + 1 and go_on(last, item)):
                    found.append(item)
            elif isinstance(last, Paragraph) and self._goes_on(last.lines, item, in_cell):
                self._join(last, item)
            else:
                found.append(Paragraph([item], list(item.runs)))
        return found

    def _goes_on(self, lines: list[Line], line: Line, in_cell: bool) -> bool:
        last, size, text = lines[-1], line.look.size, line.text
        if not (_are_alike(last, line) and self._is_close(lines, line)):
            return False
        is_in_line, is_ended = _is_in_line(lines, line), bool(_ENDED.search(last.text))
        is_centred = abs(last.box.centre[0] - line.box.centre[0]) < size / 2
        if not (is_in_line or is_centred or (in_cell and abs(last.box.right - line.box.right) < 1)):
            return False
        is_full = _is_full(last, line, is_centred and abs(last.box.left - line.box.left) > 1, 4 * in_cell)
        is_flush = len(lines) > 1 and abs(lines[-2].box.right - last.box.right) < size < last.box.width / 12
        if label := LABEL.match(text) or ARTICLE.match(text):
            # A line may also break just before "(a)" in "clause 3 (a)".
            is_item = (
                bool(LABEL.match(lines[0].text)) and _inset(line) < lines[0].words_left - lines[0].left - 1
            )
            is_open = not is_ended or (last.text[-1] == ":" and is_flush and len(lines) > 3)
            return is_full and is_open and not (is_item or in_cell) and any(map(str.isalnum, label[0]))
        if in_cell and last.text[-1].isdigit() and text[0].isdigit():
            return False
        if is_ended:
            is_below = last.page == line.page and line.box.top < last.box.top
            return is_full and (is_below or (is_flush and last.right - last.box.right < size))
        # A quotation or a box has a margin of its own, and words may have been kept together.
        runs_on = (
            text[0].islower()
            or last.text[-1] in ",，、"
            or last.box.width > max(0.8 * (last.right - last.left), 25 * size)
        )
        return is_full or is_flush or (runs_on and last.box.width > max(line.box.width - 9 * size, 12 * size))

    def _is_close(self, lines: list[Line], line: Line) -> bool:
        last, size = lines[-1], line.look.size
        if last.page != line.page or (line.box.top > last.box.top and line.box.left > last.box.right):
            return line.page - last.page in (0, 1)
        usual = lines[-2].box.bottom - last.box.bottom if len(lines) > 1 else 0
        usual = usual if usual > size else self._steps.get(size, max(self.leading, 1.5) * size)
        # OCR only estimates where a line stands.
        return (
            0.7 * size < last.box.bottom - line.box.bottom < usual + (0.2 if line.look.font else 0.45) * size
        )

    def _join(self, paragraph: Paragraph, line: Line) -> None:
        last, runs = paragraph.lines[-1], paragraph.runs
        end, start = last.text[-1], line.text[0]
        if halves := _halves(last, line):
            whole, hyphenated = "".join(halves), "-".join(halves)
            is_compound = (
                hyphenated in self._words
                or not self._hyphenates
                or any(len(half) > 3 and self._words[half] > 1 for half in halves[: 1 + (len(halves[0]) > 3)])
            )
            if (whole in self._words and hyphenated not in self._words) or not is_compound:
                runs[-1:] = cut(runs[-1:], 0, len(runs[-1].text) - 1)
        elif not (is_wide(end) or is_wide(start) or (end in "-–/" and last.text[-2:-1].strip())):
            look = runs[-1].look
            runs.append(Run(" ", look if look == line.runs[0].look else Look(*look[:5])))
        paragraph.lines.append(line)
        runs += line.runs


def _halves(above: Line, below: Line) -> tuple[str, str] | None:
    first, second = _BROKEN.search(above.text[-40:]), re.match(r"[^\W\d]+", below.text)
    return (first[1].lower(), second[0]) if first and second and second[0].islower() else None


def _are_alike(last: Line, line: Line) -> bool:
    size = line.look.size
    if not size or abs(last.look.size - size) > 0.1 * size or line.stops or last.fill != line.fill:
        return False
    if len(last.stops) > 1 or any(stop.leader != "none" for stop in last.stops):
        return False
    if last.stops and abs(last.stops[0].left - line.box.left) > size and not LABEL.match(last.text):
        return False
    # A bookmark tells only a heading's first line.
    if last.level != line.level and (last.page != line.page or line.level or not last.look.bold):
        return False
    is_label = last.runs[-1].look.bold != line.runs[0].look.bold and (is_bold(last) or is_bold(line))
    return not is_label or line.text[0].islower()


def _inset(line: Line) -> float:
    return line.box.left - line.left


def _is_in_line(lines: list[Line], line: Line) -> bool:
    """Only the first line of a paragraph may begin elsewhere than the others."""
    last, size = lines[-1], line.look.size
    step = (_inset(line) - _inset(last)) / size
    if len(lines) > 1:
        return abs(step) < 0.7
    starts = (x - last.left for x in (last.words_left, *(stop.left for stop in last.stops)))
    deepest = 0.7 if _ENDED.search(last.text) else 4.5
    return -4.5 < step < deepest or any(abs(_inset(line) - x) < 0.7 * size for x in starts)


def _is_full(line: Line, below: Line, is_centred: bool = False, padding: float = 0) -> bool:
    """Whether the first word below had no room on it."""
    room = line.right - line.box.right + (line.box.left - line.left) * is_centred - padding * (1 + is_centred)
    # Short lines that are set to the right all end at the margin.
    if _inset(line) > line.box.width < 20 * line.look.size:
        return False
    room = min(room, line.obstacle - line.box.right)
    return (
        room
        < below.first_end - below.box.left + (1.3 if is_wide(below.text[:1] or " ") else 0.6) * line.look.size
    )
