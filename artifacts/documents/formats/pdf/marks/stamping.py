"""Puts a watermark or a seal on pages."""

import math
from contextlib import closing
from typing import NamedTuple

from pypdf import PdfWriter

from artifacts.documents.content.selection import some
from artifacts.documents.errors import DocumentError, InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.pdf.chosen_pages import chosen_pages, described
from artifacts.documents.formats.pdf.geometry import Box
from artifacts.documents.formats.pdf.marks.anchors import find
from artifacts.documents.formats.pdf.marks.marks import EM, Mark, lettering_of, put, text_mark
from artifacts.documents.formats.pdf.marks.places import MM, Point, Sheet, length, named_place
from artifacts.documents.formats.pdf.objects import written
from artifacts.documents.formats.pdf.pages import open_pdf
from artifacts.documents.progress import tell

_WORDS = "text:"
_CENTRE = (0.5, 0.5)
_MARGIN, _GAP = 12 * MM, 2 * MM
_GREY, _RED = "808080", "C00000"
_FAINT = 0.3
_LABEL_SIZE = 16
# Of the page's sides: how much a watermark spans at most, and how tall its letters are.
_SPAN, _TALLEST = 0.8, 0.22


class Stamping(NamedTuple):
    """`text` is the name of the `picture`, if there is one. What is None is left to the kind of stamp."""

    text: str
    picture: bytes | None
    pages: str | None
    at: str | None
    size: str | None
    opacity: float | None
    colour: str | None
    angle: float | None

    @property
    def is_watermark(self) -> bool:
        return self.picture is None and (self.at is None or named_place(self.at) == _CENTRE)


def stamp(writer: PdfWriter, asked: Stamping, report: Report) -> None:
    what, at = _mark(writer, asked), asked.at or ("center" if asked.picture is None else "bottom-right")
    sheets, beside = {}, {}
    with open_pdf(written(writer)) as document:
        for number in chosen_pages(asked.pages, len(document)):
            with closing(document[number - 1]) as page:
                sheets[number] = Sheet.of(page, writer.pages[number - 1])
        if at.startswith(_WORDS):
            if not (words := at.removeprefix(_WORDS).strip()):
                raise InputError("After text: come the words to stamp beside, such as text:Signature.")
            beside = _only_ones(find(document, sheets, words), sheets, words, asked.pages is not None)
            if lacking := [number for number in sheets if number not in beside and asked.pages]:
                report.warn("not_stamped", f'"{words}" is not on {described(lacking)}, so no stamp is there.')
            sheets = {number: sheets[number] for number in beside}
    sizes, moved = set(), []
    for done, (number, sheet) in enumerate(sheets.items(), 1):
        angle = 45 * asked.is_watermark if asked.angle is None else asked.angle
        scale = _scale(what, asked, sheet, angle)
        size = what.extent(scale, angle)
        if size[0] > sheet.width + 1 or size[1] > sheet.height + 1 or min(what.extent(scale, 0)) < 1:
            raise InputError(
                f"At this size the stamp is {size[0] / MM:.0f} × {size[1] / MM:.0f} mm, and page {number} is"
                f" {sheet.width / MM:.0f} × {sheet.height / MM:.0f} mm: give another size."
            )
        wanted = _centre(at, beside.get(number), sheet, *size)
        centre = sheet.inside(wanted, *size)
        moved += [number] if math.dist(wanted, centre) > MM else []
        put(writer, writer.pages[number - 1], sheet, what, "Watermark", centre, scale, angle)
        tell("Stamping", done, len(sheets))
        sizes.add(f"{what.width * scale / MM:.0f} × {what.height * scale / MM:.0f} mm")
    if moved:
        report.warn(
            "stamp_moved", f"The stamp was moved in from the edge of {described(moved)}, to be whole."
        )
    name = (
        f'"{" ".join(asked.text.split())}"'
        if asked.picture is None
        else f"{asked.text} ({some(sorted(sizes), 3)})"
    )
    place = "as a watermark" if asked.is_watermark else f'beside "{words}"' if beside else f"at {at}"
    report.done.append(f"Stamped {name} {place} on {described(list(sheets))}.")


def _mark(writer: PdfWriter, asked: Stamping) -> Mark:
    opacity = asked.opacity or (_FAINT if asked.is_watermark else 1)
    if asked.picture is not None:
        from artifacts.documents.formats.pdf.marks.seals import seal

        try:
            return seal(writer, asked.picture, opacity)
        except DocumentError as error:
            raise InputError(f"{asked.text}: {error}", error.problem) from error
    lettering, colour = lettering_of(asked.text), asked.colour or (_GREY if asked.is_watermark else _RED)
    return text_mark(writer, lettering, lettering.embedded(writer), lettering.text, colour, opacity)


def _scale(what: Mark, asked: Stamping, sheet: Sheet, angle: float) -> float:
    """The size of a text is that of its letters; a picture's, or a percentage of the page, is its width."""
    if asked.size is not None:
        is_text = asked.picture is None
        return length(asked.size, sheet.width, is_text) / (
            EM if is_text and "%" not in asked.size else what.width
        )
    width, height = what.extent(1, angle)
    most = _SPAN * min(sheet.width / width, sheet.height / height)
    if asked.is_watermark:
        return min(most, _TALLEST * min(sheet.width, sheet.height) / EM)
    return min(most, sheet.scale * (_LABEL_SIZE / EM if asked.picture is None else 1))


def _centre(at: str, words: Box | None, sheet: Sheet, width: float, height: float) -> Point:
    if words is None:
        place = named_place(at)
        return sheet.at(place, width, height, _MARGIN * sheet.scale) if place else sheet.position(at)
    x, y = words.centre
    # Words that run down the page are followed by what is below them.
    if words.height < 1.5 * words.width and words.right + _GAP + width <= sheet.width:
        return words.right + _GAP + width / 2, y
    return x, words.bottom - _GAP - height / 2


def _only_ones(
    found: dict[int, list[Box]], sheets: dict[int, Sheet], words: str, has_pages: bool
) -> dict[int, Box]:
    """A seal in the wrong place signs for the wrong thing, so the place is never guessed."""
    if not found:
        raise InputError(
            f'"{words}" is not on {described(list(sheets))}; give words as `extract` shows them.'
        )
    if len(found) > 1 and not has_pages:
        raise InputError(
            f'"{words}" is on {described(list(found))}: choose the pages to stamp, such as last or all.'
        )
    for number, boxes in found.items():
        if len(boxes) > 1:
            places = some([sheets[number].described((box.right, box.centre[1])) for box in boxes], 6)
            raise InputError(
                f'"{words}" is on page {number} {len(boxes)} times, ending at {places}: give more words, or a position.'
            )
    return {number: box for number, (box,) in found.items()}
