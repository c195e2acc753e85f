"""Shares out the pages that one call may read by OCR. Those that have no other text come first."""

from collections.abc import Callable

from artifacts.documents.content.selection import Selection
from artifacts.documents.errors import DocumentError
from artifacts.documents.formats.ocr import limits

# A reading that is to be cut may well end within the limit, unless it asks for so much of each page.
_PAGE_CHARS = 1000


class TooManyPages(DocumentError):
    """Its message gives the count and the limit, and after a colon how to go on."""


class Allowance:
    def __init__(self, numbers: list[int], selection: Selection, is_needed: Callable[[int], bool]) -> None:
        self._numbers, self._is_needed = numbers, is_needed
        self._left = limits.MAX_PAGES if selection.ocr else 0
        may_be_cut = selection.max_chars < limits.MAX_PAGES * _PAGE_CHARS
        self._is_settled = may_be_cut or not selection.ocr or len(numbers) <= limits.MAX_PAGES
        self._reserved: set[int] = set()

    def grants(self, number: int) -> bool:
        """The other pages are looked at only once one asks, so a file with no scan is not gone through twice."""
        if not self._is_settled:
            self._is_settled = True
            self._reserve(self._numbers[self._numbers.index(number) :])
        if number in self._reserved:
            return True
        self._left -= 1
        return self._left >= 0

    def _reserve(self, numbers: list[int]) -> None:
        needed = list(filter(self._is_needed, numbers))
        last = needed[: limits.MAX_PAGES][-1] if needed else 0
        first, last = sorted((self._numbers[0], last))
        try:
            limits.require_within_limit(
                len(needed), f"ask for `pages` {first}-{last}, and then for the next ones"
            )
        except DocumentError as error:
            raise TooManyPages(error.problem, str(error)) from error
        self._reserved = set(needed)
        self._left -= len(needed)
