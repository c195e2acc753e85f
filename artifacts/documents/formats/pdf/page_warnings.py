"""All that must be said of the pages that were read, whatever is then made of them."""

import re
from collections.abc import Iterable, Iterator

import pypdfium2
import pypdfium2.raw as pdfium

from artifacts.documents.content.language import Language
from artifacts.documents.content.markdown.text import storable
from artifacts.documents.content.selection import some
from artifacts.documents.findings import Finding
from artifacts.documents.formats.ocr.limits import MAX_PAGES
from artifacts.documents.formats.pdf.page_reading import Doubt, PageReading
from artifacts.documents.formats.pdf.scans.doubtful import warnings_of
from artifacts.documents.formats.pdf.strings import file_name

# One in which no text shows, such as a logo.
PICTURE = "a picture"
_CODES = dict.fromkeys((Doubt.OCR, Doubt.OCR_PART, Doubt.OCR_LAYER), "ocr") | {Doubt.NO_TEXT: "no_text"}
# What a file says of itself: that parts were not read, near which words, and that rows may be mixed up.
_NOTICES = {
    "": (
        "Not everything on page {} of the original could be read.",
        " Look near {}.",
        "Page {} of the original was hard to read: see that each figure is in its right row.",
    ),
    "zh-TW": (
        "原件第 {} 頁有未能辨識的內容。",
        "請查看 {} 附近。",
        "原件第 {} 頁不易辨識，請核對數字是否在正確的列。",
    ),
    "zh-CN": (
        "原件第 {} 页有未能识别的内容。",
        "请查看 {} 附近。",
        "原件第 {} 页不易识别，请核对数字是否在正确的行。",
    ),
    "ja-JP": (
        "原本の {} ページに読み取れなかった部分があります。",
        "{} の付近を確認してください。",
        "原本の {} ページは読み取りにくい状態でした。数値が正しい行にあるか確認してください。",
    ),
}


class PageWarnings:
    """`attached` are the names of the files in a PDF. `with_numbers` is off where they are named by their cells."""

    def __init__(self, attached: Iterable[str] = (), *, with_numbers: bool = True) -> None:
        self.pages: dict[Doubt, list[int]] = {doubt: [] for doubt in Doubt}
        self._attached, self._with_numbers = list(attached), with_numbers
        self._unread: list[tuple[str, int]] = []
        self._doubtful: list[str] = []

    def add(self, page: PageReading) -> None:
        for doubt in page.doubts:
            self.pages[doubt].append(page.number)
        self._unread += ((name, page.number) for name in dict.fromkeys(page.unread))
        doubtful = [one for one in page.doubtful if self._with_numbers or not one.is_number]
        self._doubtful += warnings_of(doubtful, page.number)

    def __iter__(self) -> Iterator[Finding]:
        for doubt, pages in self.pages.items():
            if pages:
                named = some(pages, MAX_PAGES if doubt is Doubt.OCR else 40)
                yield Finding(_CODES.get(doubt, "not_kept"), doubt.value.format(named))
        yield from (Finding("doubtful", warning) for warning in self._doubtful)
        unread = [f"{name} on page {page}" for name, page in self._unread]
        if unread := unread + [f'the attached file "{name}"' for name in dict.fromkeys(self._attached)]:
            yield Finding("not_read", f"Not read: {some(unread, 20)}.")

    def notices(self, language: Language) -> list[str]:
        """For the file itself, which travels without the findings."""
        not_read, look_near, was_hard = _NOTICES.get(language.tag, _NOTICES[""])
        pages = {page for name, page in self._unread if name != PICTURE}.union(
            *(self.pages[doubt] for doubt in (Doubt.SCAN, Doubt.NO_TEXT, Doubt.DAMAGED, Doubt.GARBLED))
        )
        near = [words for name, _ in self._unread for words in re.findall(r'"[^"]+"', name)]
        notices = [not_read.format(some(sorted(pages), 40)) + look_near.format(some(near, 8)) * bool(near)]
        hard = sorted({*self.pages[Doubt.CURLED], *self.pages[Doubt.POOR]})
        return list(map(storable, notices * bool(pages) + [was_hard.format(some(hard, 40))] * bool(hard)))


def attachments(document: pypdfium2.PdfDocument) -> Iterator[str]:
    """A portfolio is a cover page and these."""
    for index in range(document.count_attachments()):
        if attachment := pdfium.FPDFDoc_GetAttachment(document, index):
            yield file_name(attachment)
