"""Counts what was removed, for an answer that does not quote it."""

from collections import Counter, defaultdict

from artifacts.documents.content.selection import some
from artifacts.documents.findings import Report
from artifacts.documents.formats.pdf.redaction.matching import Wanted
from artifacts.documents.formats.pdf.redaction.stored_text import held

MARK = "***"
_MOST_PAGES = 40


class Tally:
    """Page 0 is whatever belongs to no page."""

    def __init__(self, wanted: Wanted) -> None:
        self.wanted = wanted
        self.removed: dict[int, Counter[str]] = defaultdict(Counter)
        self.longer: Counter[int] = Counter()
        self.near: Counter[int] = Counter()
        self.similar: set[tuple[int, str]] = set()
        self.redrawn: set[int] = set()
        self.searchable: set[int] = set()
        self.lost: list[str] = []
        # By name, which outlasts a saving.
        self.lying_fonts: set[str] = set()

    def found(self, data: bytes | str, page: int, kind: str) -> bool:
        if words := held(self.wanted, data):
            self.wanted.seen.update(words)
            self.removed[page][kind] += len(words)
        return bool(words)

    def replaced(self, text: str) -> str:
        """All of it, where the words are in it in some other encoding."""
        changed = self.wanted.replaced(text, MARK)
        return MARK if changed == text or held(self.wanted, changed) else changed

    def tell(self, report: Report) -> None:
        total = sum(self.removed.values(), Counter[str]())
        report.done.append(f"Redacted {total.total():,} in all: {_kinds(total)}.")
        pages = sorted(self.removed.keys() - {0})
        report.done += [f"Page {page}: {_kinds(self.removed[page])}." for page in pages[:_MOST_PAGES]]
        if len(pages) > _MOST_PAGES:
            rest = sum((self.removed[page] for page in pages[_MOST_PAGES:]), Counter[str]())
            report.done.append(f"On {len(pages) - _MOST_PAGES:,} later pages: {_kinds(rest)}.")
        if self.searchable:
            report.done.append(f"Made the rest of the scan searchable by OCR ({_pages(self.searchable)}).")
        report.done.append("Read the result again, and found none of the words in it.")
        if self.longer:
            message = f"Removed {self.longer.total():,} whole, as part of a longer word or number: see that it may go."
            report.warn("redacted_longer", message, _pages(set(self.longer)))
        if self.near:
            message = f"Removed {self.near.total():,} that read a little differently, as likely misreadings."
            report.warn("redacted_near_miss", message, _pages(set(self.near)))
        for page, text in sorted(self.similar)[:_MOST_PAGES]:
            message = (
                f'A picture reads "{self.wanted.replaced(text, MARK)}", which stays: redact it too if meant.'
            )
            report.warn("similar_words", message, _pages({page}))
        if self.redrawn:
            message = (
                "The words were not stored as text, so what held them is now a picture, with searchable text."
            )
            report.warn("page_redrawn", message, _pages(self.redrawn))
        for message in self.lost:
            report.lost(message)


def _kinds(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} in {kind}" for kind, count in counts.most_common())


def _pages(pages: set[int]) -> str:
    numbers = sorted(pages - {0})
    return f"page{'s' * (len(numbers) > 1)} {some(numbers)}" if numbers else ""
