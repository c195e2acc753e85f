"""The `delete` operation."""

from artifacts.documents.operations.operation import Address, BaseOperation, Context


class Delete(BaseOperation, frozen=True):
    """Delete a part, with whatever only it used: pictures, notes, comments."""

    at: Address

    def apply(self, context: Context) -> None:
        context.editor.delete(self.at)
