"""What operations can ask of a document. A format's editor overrides what it can do, and the rest is refused."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from artifacts.documents.content.text_map import Passage
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.source import Source

_NO_CELLS = "It has no cells: only a workbook does."
_NO_PDF = "It is no PDF, and only PDFs are merged and split; `convert` it first."


class Editor(ABC):
    """Nothing reaches the disk before `save`. What was done, and what was lost, is told to `report`."""

    def __init__(self, source: Source, report: Report) -> None:
        self.source = source
        self.report = report

    @abstractmethod
    def save(self, target: Path) -> None: ...

    @abstractmethod
    def passages(self, at: str | None, wanted: Callable[[str], object]) -> Iterable[Passage]:
        """The passages at an address, or anywhere, whose text is `wanted`.

        Stage a passage's edits before asking for the next: a workbook, which is streamed, stores them then.
        """

    def left_alone(self, old: str, new: str) -> Iterable[str]:
        """The kinds of place, such as "formulas", where `old` stands outside any passage."""
        return ()

    def fill_form(self, values: Mapping[str, str]) -> bool:
        """Fills the form fields. False for a format that is filled in by placeholders in its text instead."""
        return False

    def set_cell(self, at: str, typed: str) -> None:
        raise InputError(f"{_NO_CELLS} For a table or paragraph, `set` takes `markdown`.")

    def recalculate(self) -> None:
        raise InputError(_NO_CELLS)

    def merge(self, name: str, data: bytes) -> None:
        raise InputError(_NO_PDF)

    def keep_pages(self, pages: str) -> None:
        raise InputError(_NO_PDF)
