"""A text or a picture that is stored once, and drawn on any number of pages."""

import math
import unicodedata
from typing import Any, NamedTuple

from pypdf import PageObject, PdfWriter

from artifacts.documents.errors import InputError
from artifacts.documents.formats.pdf.drawing import STAMP_KEY
from artifacts.documents.formats.pdf.geometry import then
from artifacts.documents.formats.pdf.lettering import BASELINE, FONT, LEADING, Lettering
from artifacts.documents.formats.pdf.marks.places import Point, Sheet
from artifacts.documents.formats.pdf.objects import added_stream
from artifacts.documents.formats.pdf.overlays import overlay, placed, resource

MAX_CHARACTERS = 500
# A font size. Some readers judge text by it, whatever it is scaled to.
EM = 20


class Mark(NamedTuple):
    """`form` draws it about the origin, in this size."""

    form: Any
    width: float
    height: float

    def extent(self, scale: float, angle: float) -> tuple[float, float]:
        cos, sin = abs(math.cos(math.radians(angle))), abs(math.sin(math.radians(angle)))
        return scale * (self.width * cos + self.height * sin), scale * (self.width * sin + self.height * cos)


def lettering_of(text: str) -> Lettering:
    if not text.strip() or len(text) > MAX_CHARACTERS:
        raise InputError(f"The text to put on the pages must have 1 to {MAX_CHARACTERS} characters.")
    for character in unicodedata.normalize("NFC", text):
        if unicodedata.bidirectional(character) in ("R", "AL") or unicodedata.category(character)[0] == "M":
            raise InputError(
                f'"{text[:40]}" cannot be drawn: letters that join or run from right to left, such as'
                f" U+{ord(character):04X}, would come out wrong. Stamp a picture of it."
            )
    return Lettering(text)


def text_mark(
    writer: PdfWriter, lettering: Lettering, font: Any, text: str, colour: str, opacity: float
) -> Mark:
    """`text` is made of the characters of `lettering`, whose embedded `font` it is set in."""
    lines = [line.strip() for line in text.strip().split("\n")]
    width, height = max(map(lettering.width, lines)) * EM, len(lines) * LEADING * EM
    operators = "/Ink gs " + " ".join(f"{channel / 255:.3f}" for channel in bytes.fromhex(colour)) + " rg\n"
    for number, line in enumerate(lines):
        baseline = height / 2 - ((number + 0.5) * LEADING + BASELINE) * EM
        shown = lettering.shown(line, EM, -lettering.width(line) * EM / 2, baseline)
        # Poppler would scatter the letters of a slanted line among the words of the page.
        operators += f"/Span <</ActualText <FEFF{line.encode('utf-16-be').hex()}>>> BDC {shown} EMC\n"
    return mark(writer, operators, width, height, ExtGState={"Ink": {"ca": opacity}}, Font={FONT: font})


def mark(writer: PdfWriter, operators: str, width: float, height: float, **resources: Any) -> Mark:
    form = added_stream(
        writer,
        operators.encode(),
        Type="/XObject",
        Subtype="/Form",
        BBox=[-width / 2 - EM, -height / 2 - EM, width / 2 + EM, height / 2 + EM],
        Resources=resources,
    )
    return Mark(form, width, height)


def put(
    writer: PdfWriter,
    page: PageObject,
    sheet: Sheet,
    what: Mark,
    kind: str,
    centre: Point,
    scale: float,
    angle: float = 0,
) -> None:
    """As an artifact of some `kind`, which a screen reader passes over. `angle` is anticlockwise."""
    cos, sin = scale * math.cos(math.radians(angle)), scale * math.sin(math.radians(angle))
    drawn = placed(resource(page, "/XObject", what.form), then((cos, sin, -sin, cos, *centre), sheet.to_page))
    stamp = f" /{STAMP_KEY} true" * (kind == "Watermark")
    overlay(writer, page, f"/Artifact <</Type /Pagination /Subtype /{kind}{stamp}>> BDC {drawn} EMC\n")
