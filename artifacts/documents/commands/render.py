"""`duduclaw-office render`: a document's pages as images, so that a model can look at its work."""

import argparse
import io
import math
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from artifacts.documents.commands.output import writing
from artifacts.documents.commands.sources import named, positive, readable
from artifacts.documents.content.selection import page_numbers
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.documents.formats.pdf.pages import MAX_WIDTH, page_count, page_png
from artifacts.documents.office import Abridged, Office
from artifacts.documents.package import limits
from artifacts.system.file_types import Family, format_of

DEFAULT_WIDTH = 1000
MAX_PAGES = 48
CONTACT_SHEET = "contact-sheet.png"
_SHEET_WIDTH = 1600
_GAP = 16
_LABEL_HEIGHT = 28


@dataclass(frozen=True)
class Rendering:
    """PNG images: each page by its number, and all of them on one sheet."""

    total: int
    pages: dict[int, bytes]
    contact_sheet: bytes
    findings: list[Finding]

    @property
    def summary(self) -> str:
        return "\n".join([f"Drew {len(self.pages)} of {self.total} pages.", *map(str, self.findings)])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE")
    add("--out", "-o", type=Path, metavar="DIR", help="default: a folder here, named after the file")
    add("--pages", help=f"such as 1-3,7; at most {MAX_PAGES} are drawn at a time")
    add("--width", type=positive, default=DEFAULT_WIDTH, metavar="PIXELS", help=f"default: {DEFAULT_WIDTH}")


def run(arguments: argparse.Namespace) -> int:
    source = arguments.file
    folder = (arguments.out or Path(f"{source.stem}-{format_of(source).extension}-pages")).absolute()
    if folder.is_file() or format_of(folder).family is Family.IMAGE:
        raise InputError(f"{folder.name}: the output is a folder, since there is an image for each page.")
    rendering = render(source, arguments.office, arguments.pages, arguments.width)
    images = {folder / CONTACT_SHEET: rendering.contact_sheet}
    images |= {folder / f"page-{number:03}.png": image for number, image in rendering.pages.items()}
    with ExitStack() as stack:
        for path, image in images.items():
            stack.enter_context(writing(path)).write_bytes(image)
    # Pages of an earlier, longer version would pass for part of this one.
    for old in folder.glob("page-[0-9][0-9][0-9].png"):
        if not arguments.out and int(old.stem[-3:]) > rendering.total:
            old.unlink()
    print(rendering.summary, *images, sep="\n")
    return 0


def render(source: Path, office: Office, pages: str | None = None, width: int = DEFAULT_WIDTH) -> Rendering:
    """Raises one of `errors.EXPECTED`. A PDF needs no LibreOffice."""
    if not 0 < width <= MAX_WIDTH:
        raise InputError(f"The width must be between 1 and {MAX_WIDTH} pixels.")
    with named(source):
        pdf = _as_pdf(readable(source), office)
        total = page_count(pdf)
        numbers = page_numbers(pages, total)
        images = {number: page_png(pdf, number, width) for number in numbers[:MAX_PAGES]}
    findings = []
    if len(numbers) > MAX_PAGES:
        message = f"At most {MAX_PAGES} pages are drawn at a time; ask for pages {numbers[MAX_PAGES]}- next."
        findings.append(Finding("not_all_drawn", message))
    return Rendering(total, images, _contact_sheet(images), findings)


def _as_pdf(source: Path, office: Office) -> bytes:
    if format_of(source).family is Family.PDF:
        limits.check(source)
        return source.read_bytes()
    if not format_of(source).is_office:
        raise InputError(f"{source.name}: only office documents and PDFs are drawn.", "unsupported_type")
    return office.converted(source.read_bytes(), format_of(source), "pdf", abridged=Abridged())


def _contact_sheet(pages: dict[int, bytes]) -> bytes:
    """A grid about as tall as it is wide, with each page's number under it."""
    with Image.open(io.BytesIO(next(iter(pages.values())))) as first:
        shape = min(max(first.height / first.width, 0.5), 1.5)
    columns = min(len(pages), math.ceil(math.sqrt(len(pages) * shape)))
    width = (_SHEET_WIDTH - _GAP) // max(columns, 2) - _GAP
    height = round(width * shape)
    across, down = width + _GAP, height + _LABEL_HEIGHT + _GAP
    sheet = Image.new(
        "RGB", (columns * across + _GAP, math.ceil(len(pages) / columns) * down + _GAP), "#d9dce1"
    )
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(18)
    for index, (number, png) in enumerate(pages.items()):
        left, top = _GAP + index % columns * across, _GAP + index // columns * down
        with Image.open(io.BytesIO(png)) as page:
            page.thumbnail((width, height), Image.Resampling.LANCZOS)
            sheet.paste(page, (left + (width - page.width) // 2, top + (height - page.height) // 2))
        draw.text((left + width / 2, top + height + _LABEL_HEIGHT / 2), str(number), "black", font, "mm")
    buffer = io.BytesIO()
    sheet.save(buffer, "PNG")
    return buffer.getvalue()
