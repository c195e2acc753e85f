"""The `flatten` operation."""

from artifacts.documents.operations.operation import Context, PdfOperation


class Flatten(PdfOperation, frozen=True):
    """Make a PDF form's fields part of its pages, as they look, so that they can no longer be changed."""

    def apply(self, context: Context) -> None:
        context.pdf.flatten()
