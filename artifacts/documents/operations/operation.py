"""What every operation is: typed fields, from which each door makes its schema, and one method."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, cast

from msgspec import Meta, Struct

from artifacts.documents.content.markdown.fragment import Fragment
from artifacts.documents.content.requests import Beside
from artifacts.documents.errors import InputError
from artifacts.documents.files import ReadFile
from artifacts.documents.formats.editor import Editor
from artifacts.system.file_types import Family

if TYPE_CHECKING:
    from artifacts.documents.formats.pdf.editor import PdfEditor
    from artifacts.documents.formats.sheets.editor import WorkbookEditor

Address = Annotated[
    str,
    Meta(
        description="As `extract --addresses` shows it (p12, t2.r3, slide3.title, Budget!B2), or text:some words"
    ),
]
Neighbour = Annotated[str, Meta(description="An address, or start or end")]
Words = Annotated[str, Meta(min_length=1, description="Only these words of it, as `extract` shows them")]
Markdown = Annotated[str, Meta(description="As for `create`")]
PAGES = "Such as 1-3,7, last, odd or even; by default all"
ChosenPages = Annotated[str | int | None, Meta(description=PAGES)]
Value = str | int | float | bool | None


@dataclass(frozen=True)
class Context:
    """`read` gives a file that an operation names, through the fence of the door that it came by.

    `opened` gives such a file as an editor, to copy from.
    """

    editor: Editor
    read: ReadFile
    opened: Callable[[str], Editor]

    @property
    def is_workbook(self) -> bool:
        return self.editor.source.family is Family.SHEET

    @property
    def workbook(self) -> "WorkbookEditor":
        """For what only a workbook can do."""
        if not self.is_workbook:
            raise InputError("Only a workbook takes this, and the file is none.")
        return cast("WorkbookEditor", self.editor)

    @property
    def pdf(self) -> "PdfEditor":
        """For what only a PDF can do."""
        if self.editor.source.family is not Family.PDF:
            raise InputError("Only a PDF takes this: `convert` the file first, or end `out` in .pdf.")
        return cast("PdfEditor", self.editor)

    def fragment(self, markdown: str) -> Fragment:
        return Fragment(markdown, self.read, self.editor.report.findings)


class BaseOperation(Struct, frozen=True, forbid_unknown_fields=True, tag_field="op", tag=str.lower):
    """Its `op` is its class's name in small letters, and its docstring is what a model reads."""

    def apply(self, context: Context) -> None:
        raise NotImplementedError


class PdfOperation(BaseOperation, frozen=True):
    """Where a docx, xlsx or pptx is edited to a PDF, it is about that PDF."""


def beside(before: str | None, after: str | None) -> Beside:
    if (before is None) == (after is None):
        raise InputError("Give either `before` or `after`: an address, or start or end.")
    return Beside(before or after or "", after is not None)


def as_typed(value: object, name: str) -> str:
    """A JSON value as a person would type it."""
    if isinstance(value, list | dict):
        raise InputError(f'The value of "{name}" must be a text or a number, not a list or an object.')
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f'The value of "{name}" is {value}, which is not a number that can be written down.')
    return "" if value is None else str(value).upper() if isinstance(value, bool) else str(value)


def typed_rows(rows: Sequence[Sequence[Value]], name: str) -> list[list[str | None]]:
    """None stands for a cell that is left alone."""
    return [[None if each is None else as_typed(each, name) for each in row] for row in rows]
