"""The `stamp` operation."""

import re
from pathlib import PurePath
from typing import Annotated

from msgspec import Meta

from artifacts.documents.content.requests import colour
from artifacts.documents.errors import InputError
from artifacts.documents.operations.operation import ChosenPages, Context, PdfOperation

AT = (
    "top-left, top, top-right, left, center, right, bottom-left, bottom or bottom-right; where its centre is from"
    " the page's top left corner, such as 150mm,240mm; or beside some words, such as text:Signature"
)
SIZE = "A text's letters, such as 48pt, a picture's width, such as 30mm, or a part of the page's width, such as 50%"
OPACITY = "Such as 0.3 or 30%"
COLOUR = "Of a text, such as #C00000 or red"
ANGLE = "Degrees anticlockwise"
_PICTURE = re.compile(r"(?i)\.(png|jpe?g|jfif|gif|webp|bmp|tiff?|hei[cf]|avif|svg|pdf)\s*$")


class Stamp(PdfOperation, frozen=True):
    """Put a text or a picture over pages of a PDF. By default a text is a translucent, diagonal watermark, and a
    picture is a seal at the bottom right."""

    text: str | None = None
    file: Annotated[str | None, Meta(description="A picture, instead of `text`")] = None
    pages: ChosenPages = None
    at: Annotated[str | None, Meta(description=AT)] = None
    size: Annotated[str | float | None, Meta(description=SIZE)] = None
    opacity: Annotated[str | float | None, Meta(description=OPACITY)] = None
    color: Annotated[str | None, Meta(description=COLOUR)] = None
    angle: Annotated[str | float | None, Meta(description=ANGLE)] = None

    def apply(self, context: Context) -> None:
        from artifacts.documents.formats.pdf.marks.stamping import Stamping

        if (self.text is None) == (self.file is None):
            raise InputError("Give either `text` or, for a picture, `file`.")
        if self.file is not None and self.color is not None:
            raise InputError("Only a text is given a colour; a picture keeps its own.")
        editor, name = context.pdf, PurePath(self.file or "").name
        pages, size = (None if value is None else str(value) for value in (self.pages, self.size))
        picture = None if self.file is None else context.read(self.file)
        looks = _opacity(self.opacity), colour(self.color, "color"), _angle(self.angle)
        editor.stamp(Stamping(self.text or name, picture, pages, self.at, size, *looks))


def is_picture_name(typed: str) -> bool:
    """Such a name is never a watermark's text, whether or not there is such a file."""
    return bool(_PICTURE.search(typed))


def _opacity(typed: str | float | None) -> float | None:
    if typed is None:
        return None
    match = re.fullmatch(r"(\d{0,3}\.?\d+) ?(%?)", str(typed).strip())
    if not match or not 0 < float(match[1]) <= 100:
        raise InputError(f'The opacity is "{str(typed)[:40]}"; give one above 0, such as 0.3 or 30%.')
    return float(match[1]) / (100 if match[2] or float(match[1]) > 1 else 1)


def _angle(typed: str | float | None) -> float | None:
    if typed is not None and not re.fullmatch(r"[-+]?\d{1,3}(\.\d+)?°?", str(typed).strip()):
        raise InputError(f'The angle is "{str(typed)[:40]}"; give degrees, such as 45 or -10.')
    return None if typed is None else float(str(typed).strip("° "))
