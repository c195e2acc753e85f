"""`render`: a document's pages as images, so that a model can look at its work."""

import io
import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Self

from PIL import Image, ImageDraw, ImageFont

from artifacts.documents.commands.arguments import Count, File, Format, OutputFolder, Text, TextOrNumber
from artifacts.documents.commands.call import Call
from artifacts.documents.commands.naming_errors import named
from artifacts.documents.commands.results import Result
from artifacts.documents.commands.text_options import Encoding
from artifacts.documents.commands.true_source import true_source
from artifacts.documents.content.rasters import picture_page, picture_pages
from artifacts.documents.content.selection import page_numbers
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.documents.formats.pdf.pages import MAX_HEIGHT, MAX_WIDTH, as_png, page_count, page_png
from artifacts.documents.office import Abridged, Office
from artifacts.documents.package import limits
from artifacts.documents.package.opening import damage_reported
from artifacts.system.file_types import Container, Family, format_of

DEFAULT_WIDTH = 1000
MAX_PAGES = 48
MAX_PAGES_SHOWN = 4
CONTACT_SHEET = "contact-sheet.png"
_SHEET_WIDTH = 1600
_GAP = 16
_LABEL_HEIGHT = 28


@dataclass(kw_only=True)
class Arguments:
    file: Annotated[str, File("An office document, a PDF or a picture")]
    out: Annotated[
        str | None,
        OutputFolder(
            "A folder to save the images in; on the command line, by default one named after the file"
        ),
    ] = None
    pages: Annotated[str | None, TextOrNumber(f"Such as 1-3,7; at most {MAX_PAGES} are drawn at a time")] = (
        None
    )
    sheet: Annotated[str | None, Text("Draw only this sheet of an xlsx", metavar="NAME")] = None
    width: Annotated[int, Count("Of each page", metavar="PIXELS")] = DEFAULT_WIDTH
    encoding: Encoding = None
    format: Format = "text"


@dataclass
class Picture:
    """One `page`, or with none the contact sheet."""

    page: int | None
    png: bytes


@dataclass
class Rendering(Result):
    """Of `total` pages, those in `pages` were drawn. `paths` are the images that were saved."""

    total: int
    pages: list[int]
    findings: list[Finding]
    paths: list[str]
    images: list[Picture]

    @property
    def pictures(self) -> Sequence[bytes]:
        return [image.png for image in self.images]

    def without_pictures(self) -> Self:
        return replace(self, images=[])

    def __str__(self) -> str:
        summary = f"Drew {len(self.pages)} of {self.total} pages."
        return "\n".join([summary, *map(str, self.findings), *self.paths])


def run(arguments: Arguments, call: Call) -> Rendering:
    """Draw a document's pages, to look at them. Up to four are shown one by one, more on one contact sheet."""
    if arguments.width > MAX_WIDTH:
        raise InputError(f"The width must be between 1 and {MAX_WIDTH} pixels.")
    if arguments.out and format_of(arguments.out).family is Family.IMAGE:
        raise InputError(f"{arguments.out}: the output is a folder, since there is an image for each page.")
    source = call.take(arguments.file)
    with named(source):
        held, findings = true_source(source, call, arguments.encoding)
        is_picture = format_of(held).family is Family.IMAGE and arguments.sheet is None
        total, draw = (
            _picture_pages(held) if is_picture else _pdf_pages(_as_pdf(held, call.office, arguments.sheet))
        )
        numbers = page_numbers(arguments.pages, total)
        pages = {number: draw(number, arguments.width) for number in numbers[:MAX_PAGES]}
    paths, images = [], []
    if len(numbers) > MAX_PAGES:
        message = f"At most {MAX_PAGES} pages are drawn at a time; ask for pages {numbers[MAX_PAGES]}- next."
        findings.append(Finding("not_all_drawn", message))
    sheet = cache(lambda: _contact_sheet(pages))
    if arguments.out or not call.shows_pictures:
        folder = arguments.out or f"{source.stem}-{format_of(source).extension}-pages"
        paths = _saved(call, folder, sheet(), pages)
        if not arguments.out:
            _remove_pages_after(total, Path(paths[0]).parent)
    if call.shows_pictures:
        few = len(pages) <= MAX_PAGES_SHOWN
        images = [Picture(*page) for page in pages.items()] if few else [Picture(None, sheet())]
    return Rendering(total, list(pages), findings, paths, images)


def _saved(call: Call, folder: str, sheet: bytes, pages: dict[int, bytes]) -> list[str]:
    images = {CONTACT_SHEET: sheet} | {f"page-{number:03}.png": png for number, png in pages.items()}
    drafts = [call.draft(os.path.join(folder, name)) for name in images]
    for draft in drafts:
        draft.write_bytes(images[draft.name])
    return [str(call.keep(draft)) for draft in drafts]


def _remove_pages_after(last: int, folder: Path) -> None:
    """Those of an earlier, longer version would pass for part of this one."""
    for old in folder.glob("page-[0-9][0-9][0-9].png"):
        if int(old.stem[-3:]) > last:
            old.unlink()


def _pdf_pages(pdf: bytes) -> tuple[int, Callable[[int, int], bytes]]:
    """How many there are, and what draws one at a width."""
    return page_count(pdf), partial(page_png, pdf)


def _picture_pages(source: Path) -> tuple[int, Callable[[int, int], bytes]]:
    def draw(number: int, width: int) -> bytes:
        with source.open("rb") as stream:
            page = picture_page(stream, number)
        scale = min(width / page.width, MAX_HEIGHT / page.height)
        size = max(round(page.width * scale), 1), max(round(page.height * scale), 1)
        return as_png(page.resize(size, Image.Resampling.LANCZOS, reducing_gap=3))

    limits.check(source)
    with source.open("rb") as stream:
        return picture_pages(stream), draw


def _as_pdf(source: Path, office: Office, sheet: str | None) -> bytes:
    if sheet is not None:
        from artifacts.documents.formats.sheets.one_sheet import showing_only

        if (format_of(source).container, format_of(source).family) != (Container.OOXML, Family.SHEET):
            raise InputError("`sheet` is for an xlsx; `convert` another kind of workbook first.")
        limits.check(source)
        with damage_reported():
            data = showing_only(source.read_bytes(), sheet)
        return office.converted(data, format_of(source), "pdf", abridged=Abridged())
    if format_of(source).family is Family.PDF:
        limits.check(source)
        return source.read_bytes()
    if not format_of(source).is_office:
        raise InputError(
            f"{source.name}: only office documents, PDFs and pictures are drawn.", "unsupported_type"
        )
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
