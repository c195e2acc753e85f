"""The `redact` operation."""

from typing import Annotated

from msgspec import Meta

from artifacts.documents.operations.operation import Context, PdfOperation


class Redact(PdfOperation, frozen=True):
    """Remove these words from a PDF for good, wherever they are, and prove it by reading the result."""

    text: Annotated[str | list[str], Meta(description="The words, or several")]

    def apply(self, context: Context) -> None:
        context.pdf.redact([self.text] if isinstance(self.text, str) else self.text)
