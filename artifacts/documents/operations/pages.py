"""The `pages` operation."""

from typing import Annotated

from msgspec import Meta

from artifacts.documents.operations.operation import Context, PdfOperation


class Pages(PdfOperation, frozen=True):
    """Split a PDF: keep these pages, in this order."""

    keep: Annotated[str | int, Meta(description="Such as 1-3,7")]

    def apply(self, context: Context) -> None:
        context.editor.keep_pages(str(self.keep))
