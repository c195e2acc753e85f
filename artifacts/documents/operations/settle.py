"""The `accept` and `reject` operations."""

from artifacts.documents.operations.operation import Address, BaseOperation, Context


class Accept(BaseOperation, frozen=True):
    """Accept the tracked changes of a docx: those `at` a place, those of an `author`, or with neither all."""

    at: Address | None = None
    author: str | None = None

    def apply(self, context: Context) -> None:
        context.editor.settle(self.at, self.author, accept=True)


class Reject(BaseOperation, frozen=True):
    """Reject the tracked changes of a docx: those `at` a place, those of an `author`, or with neither all."""

    at: Address | None = None
    author: str | None = None

    def apply(self, context: Context) -> None:
        context.editor.settle(self.at, self.author, accept=False)
