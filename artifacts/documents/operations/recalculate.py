"""The `recalculate` operation."""

from artifacts.documents.operations.operation import BaseOperation, Context


class Recalculate(BaseOperation, frozen=True):
    """Store a value for every formula of a workbook."""

    def apply(self, context: Context) -> None:
        context.editor.recalculate()
