"""The `set` operation."""

from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from artifacts.documents.errors import InputError
from artifacts.documents.operations.operation import (
    Address,
    BaseOperation,
    Context,
    Markdown,
    Value,
    as_typed,
)


class Set(BaseOperation, frozen=True):
    """Rewrite a paragraph, cell, row, table, shape or section as `markdown`; words that stay keep their formatting.

    In a workbook, enter a `value` in a cell.
    """

    at: Address
    value: Annotated[Value, Meta(description="A number, date, text or =formula")] | UnsetType = UNSET
    markdown: Markdown | None = None

    def apply(self, context: Context) -> None:
        if (self.value is UNSET) == (self.markdown is None):
            raise InputError("Give either `value`, for a workbook's cell, or `markdown`, for a docx or pptx.")
        if self.markdown is None:
            context.editor.set_cell(self.at, as_typed(self.value, self.at))
        else:
            context.editor.set_content(self.at, context.fragment(self.markdown))
