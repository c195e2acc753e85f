"""The `merge` operation."""

from pathlib import PurePath

from artifacts.documents.errors import DocumentError, InputError
from artifacts.documents.operations.operation import Context, PdfOperation


class Merge(PdfOperation, frozen=True):
    """Append another PDF to a PDF, with its bookmarks and form fields."""

    file: str

    def apply(self, context: Context) -> None:
        name = PurePath(self.file).name
        try:
            context.editor.merge(name, context.read(self.file))
        except DocumentError as error:
            raise InputError(f"{name}: {error}", error.problem) from error
