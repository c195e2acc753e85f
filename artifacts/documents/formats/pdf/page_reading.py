"""What was read of one page of a PDF or a picture file, and what a reader must be warned of."""

from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING

from artifacts.documents.content.blocks import Block
from artifacts.documents.formats.pdf.annotations import Annotation
from artifacts.documents.formats.pdf.geometry import Box
from artifacts.documents.formats.pdf.layout import Layout
from artifacts.documents.formats.pdf.page_pictures import DPI
from artifacts.documents.formats.pdf.scans.doubtful import Doubtful, doubtful_in
from artifacts.documents.formats.pdf.seen_glyphs import Lettered

if TYPE_CHECKING:
    from PIL import Image

    from artifacts.documents.formats.pdf.scans.scan import Scan

_A4 = Box(0, 0, 595, 842)


class Doubt(Enum):
    """What may be said of some pages."""

    SCAN = "Page {} is a scan or a picture, and was not read by OCR this time: ask for it with `pages`."
    OCR = (
        "The text of page {} was read from a picture by OCR, and may hold mistakes; `render` shows the page."
    )
    OCR_PART = "Some text on page {} was read from a picture by OCR, and may hold mistakes."
    OCR_LAYER = "Text on page {} is what some earlier OCR stored with a picture, and may hold mistakes."
    NO_TEXT = "OCR found no text in the picture on page {}; `render` shows it."
    CURLED = "The paper on page {} is not flat; see with `render` that each figure is in its right row."
    POOR = "OCR is unsure of much of page {}; see with `render` that each figure is beside its right label."
    DAMAGED = "The picture on page {} is damaged or incomplete, so text may be missing."
    GARBLED = "The PDF does not say what some characters are on page {}."
    UNSEEN = "Text that cannot be seen was left out of page {}: it is cropped, hidden, covered or blends in."
    RED = "Figures on page {} are red and have no sign, which may mean that they are negative; `render` shows which."


@dataclass
class PageReading:
    """Page `number` of `total`. Its `layout` lies within `box`: for a scan, the page once it is upright and level."""

    number: int
    total: int
    layout: Layout = field(default_factory=lambda: Layout(Lettered(), []))
    box: Box = _A4
    blocks: list[Block] = field(default_factory=list)
    doubts: set[Doubt] = field(default_factory=set)
    # What is on the page and is no text, by name.
    unread: list[str] = field(default_factory=list)
    doubtful: list[Doubtful] = field(default_factory=list)
    annotations: list[Annotation] = field(default_factory=list)
    # Kept only `with_looks`.
    scan: "Scan | None" = None
    scanned_parts: "list[Scan]" = field(default_factory=list)

    @property
    def is_ocr(self) -> bool:
        """Whether any of its text is from OCR, ours or an earlier one."""
        return not self.doubts.isdisjoint((Doubt.OCR, Doubt.OCR_PART, Doubt.OCR_LAYER))

    @property
    def is_scan(self) -> bool:
        """Whether OCR read the whole page, so that places are not in a PDF's own coordinates."""
        return Doubt.OCR in self.doubts

    @property
    def doubtful_numbers(self) -> list[Doubtful]:
        return [one for one in self.doubtful if one.is_number]

    def note(self, scan: "Scan") -> None:
        """What must be said of the page, or of a picture on it."""
        self.unread += scan.unread
        # A few labels in a chart or a map may slope, and are no sheet of paper.
        is_paper = (
            scan.box == self.box
            or sum(one.size**2 for one in scan.glyphs) > 0.2 * scan.box.width * scan.box.height
        )
        self.doubts |= {Doubt.CURLED} if scan.is_curled and is_paper else set()

    def take(self, scan: "Scan", *, with_looks: bool) -> None:
        """As the whole page."""
        self.scan = scan if with_looks else None
        self.layout, self.box = Layout(Lettered(scan.glyphs), scan.rules), scan.box
        self.doubtful = list(doubtful_in(self.layout.lines))
        unsure = [glyph.is_doubtful for word in scan.words for glyph in word]
        self.doubts |= {Doubt.POOR} if sum(unsure) > max(20, 0.15 * len(unsure)) else set()
        self.note(scan)
        self.doubts.add(Doubt.OCR if scan.has_text else Doubt.NO_TEXT)


def picture_reading(
    picture: "Image.Image", number: int, total: int, *, with_looks: bool = False
) -> PageReading:
    from artifacts.documents.formats.pdf.scans.scan import read_scan

    reading = PageReading(number, total)
    reading.take(read_scan(picture, float(picture.info.get("dpi", (0,))[0]) or DPI), with_looks=with_looks)
    reading.blocks += reading.layout.blocks()
    return reading
