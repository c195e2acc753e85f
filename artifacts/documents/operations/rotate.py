"""The `rotate` operation."""

from typing import Annotated

from msgspec import Meta

from artifacts.documents.errors import InputError
from artifacts.documents.operations.operation import ChosenPages, Context, PdfOperation


class Rotate(PdfOperation, frozen=True):
    """Turn pages of a PDF, from how they are shown now."""

    degrees: Annotated[int, Meta(description="Clockwise: 90, 180 or 270")]
    pages: ChosenPages = None

    def apply(self, context: Context) -> None:
        if self.degrees % 360 not in (90, 180, 270):
            raise InputError(f"Pages are turned clockwise by 90, 180 or 270 degrees, not by {self.degrees}.")
        context.pdf.rotate(self.degrees % 360, None if self.pages is None else str(self.pages))
