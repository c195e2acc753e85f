"""The `insert` operation."""

from artifacts.documents.errors import InputError
from artifacts.documents.operations.operation import BaseOperation, Context, Markdown, Neighbour, beside


class Insert(BaseOperation, frozen=True):
    """Add content in the document's own styles. Beside a row or column, write `| a | b |` lines."""

    markdown: Markdown
    before: Neighbour | None = None
    after: Neighbour | None = None

    def apply(self, context: Context) -> None:
        if not self.markdown.strip():
            raise InputError("`markdown` is empty.")
        context.editor.insert(beside(self.before, self.after), context.fragment(self.markdown))
