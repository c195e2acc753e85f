"""Numbers pages, in a spot that is free on all of them if there is one."""

import re
import unicodedata
from contextlib import closing
from typing import Any, NamedTuple

import pypdfium2
from pypdf import PdfWriter

from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.pdf.chosen_pages import chosen_pages, described
from artifacts.documents.formats.pdf.geometry import Box
from artifacts.documents.formats.pdf.lettering import LEADING
from artifacts.documents.formats.pdf.marks.marks import EM, lettering_of, put, text_mark
from artifacts.documents.formats.pdf.marks.places import MM, Point, Sheet, around, named_place
from artifacts.documents.formats.pdf.objects import written
from artifacts.documents.formats.pdf.pages import open_pdf
from artifacts.documents.progress import tell

_SIZE = 10
_SIDE_MARGIN = 15 * MM
# From the top or bottom edge, the best first. A printer leaves some 5 mm blank.
_MARGINS = (10 * MM, 5 * MM)
_PIXELS = 1100
# Out of 255: a scan's grain and a watermark differ from the paper by less, and small grey type by more.
_INK = 52
_FOOTER_SHARE = 0.11
_NUMBER = re.compile(
    r"(?im)^[\W_]*\d{1,4}[\W_]*$|page ?\d|第 ?\d{1,4} ?[頁页]|(?<!\S)\d{1,4} ?(?:of|/) ?\d{1,4}\s*$"
)


class _Spot(NamedTuple):
    name: str
    shares: Point
    margin: float

    def centre(self, sheet: Sheet, width: float, height: float) -> Point:
        x, _ = sheet.at(self.shares, width, height, _SIDE_MARGIN * sheet.scale)
        return x, sheet.at(self.shares, width, height, self.margin * sheet.scale)[1]


class _Page(NamedTuple):
    """`greys` are the darkest and the lightest at each spot."""

    sheet: Sheet
    text: str
    scale: float
    centres: list[Point]
    greys: list[tuple[int, int]]
    is_numbered: bool

    def is_taken(self, spot: int) -> bool:
        return self.greys[spot][1] - self.greys[spot][0] > _INK


def number_pages(
    writer: PdfWriter, pattern: str, at: str | None, pages: str | None, first: int, report: Report
) -> None:
    if "{n}" not in pattern or re.search("[{}\n]", _filled(pattern, 1, 1)):
        raise InputError(
            f'"{pattern[:40]}" is no pattern for page numbers: write one line with {{n}} and, if wanted, {{total}}.'
        )
    lettering, spots = lettering_of(_filled(pattern, 1234567890, 0)), _spots(at)
    numbers, seen = chosen_pages(pages, len(writer.pages)), {}
    with open_pdf(written(writer)) as document:
        document.init_forms()
        for done, number in enumerate(numbers, 1):
            text = _filled(pattern, first + number - numbers[0], first + numbers[-1] - numbers[0])
            with closing(document[number - 1]) as page:
                sheet = Sheet.of(page, writer.pages[number - 1])
                seen[number] = _looked_at(page, sheet, text, lettering.width(text), spots)
            tell("Numbering", done, len(numbers))
    best = min(range(len(spots)), key=lambda spot: sum(page.is_taken(spot) for page in seen.values()))
    font = lettering.embedded(writer)
    for number, page in seen.items():
        colour = "FFFFFF" if page.greys[best][1] < 128 else "000000"
        what = text_mark(writer, lettering, font, page.text, colour, 1)
        kind = "Header" if spots[best].shares[1] == 1 else "Footer"
        put(writer, writer.pages[number - 1], page.sheet, what, kind, page.centres[best], page.scale)
    ends = " to ".join(dict.fromkeys(f'"{seen[number].text}"' for number in (numbers[0], numbers[-1])))
    moved = ", since the middle is taken" if spots[best].name != spots[0].name else ""
    report.done.append(f"Numbered {described(numbers)} at {spots[best].name}{moved}: {ends}.")
    if taken := [number for number, page in seen.items() if page.is_taken(best)]:
        message = f"The number is printed over something on {described(taken)}: `render` it, and choose another place."
        report.warn("overlap", message)
    if twice := [number for number, page in seen.items() if page.is_numbered]:
        report.warn(
            "numbered_twice", f"There already seems to be a page number on {described(twice)}, which stays."
        )


def _filled(pattern: str, number: int, total: int) -> str:
    return unicodedata.normalize("NFC", pattern.replace("{n}", str(number)).replace("{total}", str(total)))


def _spots(at: str | None) -> list[_Spot]:
    spots = []
    for name in ("bottom", "bottom-right", "bottom-left") if at is None else (at,):
        if (shares := named_place(name)) is None or shares[1] == 0.5:
            raise InputError(
                f'"{name[:40]}" is no place for page numbers: give bottom or top, or one with -left or -right.'
            )
        spots += [_Spot(name, shares, margin) for margin in _MARGINS]
    return sorted(spots, key=lambda spot: -spot.margin)


def _looked_at(page: pypdfium2.PdfPage, sheet: Sheet, text: str, ems: float, spots: list[_Spot]) -> _Page:
    """By its picture, since a footer may be part of a scan."""
    size = min(_SIZE * sheet.scale, 0.9 * sheet.width / ems)
    width, height = ems * size, LEADING * size
    centres = [spot.centre(sheet, width, height) for spot in spots]
    with closing(page.render(scale=_PIXELS / max(page.get_size()), grayscale=True)) as bitmap:
        image = bitmap.to_pil().convert("L")
    pixels, greys = image.width / sheet.width, list[Any]()
    for centre in centres:
        # With room around it, lest it read as part of a footer.
        left, bottom, right, top = around(centre, width + 2 * size, height + size / 2).within(sheet.box)
        edges = left, sheet.height - top, right, sheet.height - bottom
        part = image.crop(tuple(int(edge * pixels) for edge in edges))
        greys.append(part.getextrema() or (255, 255))
    with closing(page.get_textpage()) as words:
        footer = words.get_text_bounded(
            *Box(0, 0, sheet.width, _FOOTER_SHARE * sheet.height).moved(sheet.to_page)
        )
    return _Page(sheet, text, size / EM, centres, greys, bool(_NUMBER.search(footer)))
