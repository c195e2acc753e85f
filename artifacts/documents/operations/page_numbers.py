"""The `page_numbers` operation."""

from typing import Annotated

from msgspec import Meta

from artifacts.documents.errors import InputError
from artifacts.documents.operations.operation import ChosenPages, Context, PdfOperation

PATTERN = "{n} / {total}"
PATTERNS = "A pattern such as 第 {n} 頁，共 {total} 頁, in which {total} is the last number"
FIRST = "The number of the first numbered page; by default 1"
SPOTS = "bottom or top, or one of them with -left or -right; by default a free spot at the bottom"


class PageNumbers(PdfOperation, frozen=True, tag="page_numbers"):
    """Print a number on pages of a PDF."""

    pattern: Annotated[str, Meta(description=PATTERNS)] = PATTERN
    at: Annotated[str | None, Meta(description=SPOTS)] = None
    pages: ChosenPages = None
    first: Annotated[int, Meta(description=FIRST)] = 1

    def apply(self, context: Context) -> None:
        if not 0 <= self.first < 10**9:
            raise InputError(f"Page numbers cannot begin at {self.first}.")
        context.pdf.number_pages(
            self.pattern, self.at, None if self.pages is None else str(self.pages), self.first
        )
