"""What operations can ask of a document. A format's editor overrides what it can do, and the rest is refused."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from artifacts.documents.content.blocks import Picture
from artifacts.documents.content.requests import AUTHOR, Beside, ChartChange, Formatting, Remark
from artifacts.documents.content.staging import set_paragraph
from artifacts.documents.content.text_map import Passage
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.source import Source

if TYPE_CHECKING:
    from artifacts.documents.content.markdown.fragment import Fragment
    from artifacts.documents.content.templates.filling import Filling

_NO_CELLS = "It has no cells: only a workbook does."
_NO_PDF = "It is no PDF, and only PDFs are merged and split; `convert` it first."


class Editor(ABC):
    """Nothing reaches the disk before `save`. What was done, and what was lost, is told to `report`."""

    def __init__(self, source: Source, report: Report) -> None:
        self.source = source
        self.report = report
        self.author = AUTHOR
        # The tags that stay in what `expand` made, where no later pass looks.
        self.left_by_expanding: list[str] = []

    def track(self, is_on: bool | None) -> None:
        """Before any operation. None leaves it to the document."""
        if is_on:
            raise InputError("Only a docx has tracked changes: leave out `track`, and `compare` afterwards.")

    def begin(self, operation: int) -> None:  # noqa: B027
        """The number of the operation that comes next, by which a later one's error can name it."""

    @abstractmethod
    def save(self, target: Path) -> None: ...

    @abstractmethod
    def passages(self, at: str | None, wanted: Callable[[str], object]) -> Iterable[Passage]:
        """The passages at an address, or anywhere, whose text is `wanted`.

        Stage a passage's edits before asking for the next: a workbook, which is streamed, stores them then.
        """

    def is_deleted(self, passage: Passage) -> bool:
        """By an earlier operation, in a format whose addresses still have it."""
        return False

    def left_alone(self, old: str, new: str) -> Iterable[str]:
        """The kinds of place, such as "formulas", where `old` stands outside any passage."""
        return ()

    def fill_form(self, values: Mapping[str, str]) -> bool:
        """Fills the form fields. False for a format that is filled in by placeholders in its text instead."""
        return False

    def expand(self, filling: "Filling") -> None:  # noqa: B027
        """Does what a template needs beyond new words: repeats and removes units, and places pictures.

        It writes every `Filled` that is not plain, with its values. See `content/templates/`.
        """

    def is_expanded(self, passage: Passage) -> bool:
        """Whether `expand` made or filled it, so that what looks like a tag in it is a value's own text."""
        return False

    def set_cell(self, at: str, typed: str) -> None:
        raise InputError(f"{_NO_CELLS} For a table or paragraph, `set` takes `markdown`.")

    def set_content(self, at: str, content: "Fragment") -> None:
        set_paragraph(self.passages, at, content.plain, self.report)

    def insert(self, beside: Beside, content: "Fragment") -> None:
        raise self._unable()

    def delete(self, at: str) -> None:
        raise self._unable()

    def move(self, at: str, beside: Beside) -> None:
        raise self._unable()

    def copy(self, at: str, beside: Beside, origin: "Editor | None") -> None:
        """`origin` is of this editor's class, and is never saved."""
        raise self._unable()

    def format(self, at: str, words: str | None, formatting: Formatting) -> None:
        raise self._unable()

    def swap_picture(self, at: str, picture: Picture) -> None:
        raise self._unable()

    def change_chart(self, at: str, change: ChartChange) -> None:
        raise self._unable()

    def comment(self, at: str | None, remark: Remark) -> None:
        raise self._unable()

    def settle(self, at: str | None, author: str | None, *, accept: bool) -> None:
        raise InputError("Only a docx has tracked changes to accept or reject.")

    def _unable(self) -> InputError:
        return InputError(
            "This kind of file does not take this operation; a PDF takes fill, merge, pages, flatten, rotate,"
            " stamp, page_numbers, shrink and redact."
        )

    def recalculate(self) -> None:
        raise InputError(_NO_CELLS)

    def merge(self, name: str, data: bytes) -> None:
        raise InputError(_NO_PDF)

    def keep_pages(self, pages: str) -> None:
        raise InputError(_NO_PDF)
