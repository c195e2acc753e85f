"""The options of `edit` that only a PDF takes: the source, or what a docx, xlsx or pptx is printed to."""

from dataclasses import dataclass
from typing import Annotated, Any

from artifacts.documents.commands.arguments import (
    INVALID,
    FileList,
    Flag,
    FlagOrText,
    Schema,
    Text,
    TextList,
    TextOrNumber,
)
from artifacts.documents.errors import InputError
from artifacts.documents.operations.flatten import Flatten
from artifacts.documents.operations.operation import PAGES, BaseOperation
from artifacts.documents.operations.page_numbers import FIRST, PATTERN, PATTERNS, SPOTS, PageNumbers
from artifacts.documents.operations.redact import Redact
from artifacts.documents.operations.registry import Options
from artifacts.documents.operations.rotate import Rotate
from artifacts.documents.operations.shrink import LIMIT, Shrink
from artifacts.documents.operations.stamp import ANGLE, AT, COLOUR, OPACITY, SIZE, Stamp, is_picture_name

# Each option that says more of another begins so.
_DETAILS = {"rotate": "rotate_", "stamp": "stamp_", "page_numbers": "number_"}


class _Measure(Text):
    def schema(self) -> Schema:
        return {"anyOf": [{"type": "string"}, {"type": "number"}]}

    def checked(self, value: object) -> str:
        return super().checked(str(value) if isinstance(value, float) else value)


class _Whole(Text):
    def schema(self) -> Schema:
        return {"type": "integer"}

    def checked(self, value: object) -> Any:
        if not (digits := str(value).removeprefix("-")).isdecimal() or len(digits) > 9:
            raise ValueError(f"{str(value)[:40]} is not a whole number")
        return int(str(value))


@dataclass(kw_only=True)
class PdfOptions:
    merge: Annotated[list[str] | None, FileList("PDFs to append", metavar="PDF")] = None
    pages: Annotated[
        str | None, TextOrNumber("Split a PDF: keep these pages in this order, such as 1-3,7")
    ] = None
    flatten: Annotated[bool, Flag("Make a PDF form's fields part of its pages, after any `fill`")] = False
    rotate: Annotated[
        int | None, _Whole("Turn a PDF's pages clockwise: 90, 180 or 270", metavar="DEGREES")
    ] = None
    rotate_pages: Annotated[str | None, TextOrNumber(PAGES, metavar="PAGES")] = None
    stamp: Annotated[
        str | None,
        Text(
            "For a PDF: the text of a diagonal watermark, or a picture file for a seal",
            metavar="TEXT|PICTURE",
        ),
    ] = None
    stamp_pages: Annotated[str | None, TextOrNumber(PAGES, metavar="PAGES")] = None
    stamp_at: Annotated[str | None, Text(AT, metavar="PLACE")] = None
    stamp_size: Annotated[str | None, _Measure(SIZE, metavar="SIZE")] = None
    stamp_opacity: Annotated[str | None, _Measure(OPACITY, metavar="OPACITY")] = None
    stamp_color: Annotated[str | None, Text(COLOUR, metavar="COLOR")] = None
    stamp_angle: Annotated[str | None, _Measure(ANGLE, metavar="DEGREES")] = None
    page_numbers: Annotated[
        str | None,
        FlagOrText(f"Number a PDF's pages. {PATTERNS}", PATTERN, metavar="PATTERN"),
    ] = None
    number_pages: Annotated[str | None, TextOrNumber(PAGES, metavar="PAGES")] = None
    number_at: Annotated[str | None, Text(SPOTS, metavar="PLACE")] = None
    number_first: Annotated[int | None, _Whole(FIRST, metavar="N")] = None
    shrink: Annotated[str | None, FlagOrText("Make a PDF fit a size, such as 5MB", LIMIT, metavar="SIZE")] = (
        None
    )
    redact: Annotated[
        list[str] | None,
        TextList("Words to remove from a PDF for good, wherever they are", metavar="TEXT"),
    ] = None

    def finishing(self) -> list[BaseOperation]:
        """What is done once the pages and values are settled, and so after any `ops`."""
        rotation, stamping, numbering = map(self._details, _DETAILS)
        steps: list[BaseOperation] = [Flatten()] if self.flatten else []
        if self.rotate is not None:
            steps.append(Rotate(self.rotate, **rotation))
        if self.stamp is not None:
            stamping["file" if is_picture_name(self.stamp) else "text"] = self.stamp
            steps.append(Stamp(**stamping))
        if self.page_numbers is not None:
            steps.append(PageNumbers(self.page_numbers, **numbering))
        if self.shrink is not None:
            steps.append(Shrink(self.shrink))
        if self.redact is not None:
            steps.append(Redact(self.redact))
        return [Options({}, {}, [], steps)] if steps else []

    def _details(self, option: str) -> dict[str, Any]:
        given = [
            name
            for name, value in vars(self).items()
            if name.startswith(_DETAILS[option]) and value is not None
        ]
        if given and getattr(self, option) is None:
            raise InputError(f"{given[0]}: it goes with `{option}`.", INVALID)
        return {name.removeprefix(_DETAILS[option]): getattr(self, name) for name in given}
