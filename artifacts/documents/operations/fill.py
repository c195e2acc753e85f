"""The `fill` operation."""

from typing import Annotated

from msgspec import Meta

from artifacts.documents.operations.operation import BaseOperation, Context, Value, as_typed
from artifacts.documents.operations.substitution import Substitution


class Fill(BaseOperation, frozen=True):
    """Fill in {{placeholders}}, or the fields of a PDF form. A value never becomes a formula."""

    values: Annotated[dict[str, Value], Meta(min_length=1, description='Such as {"customer": "Acme"}')]

    def apply(self, context: Context) -> None:
        typed = {name: as_typed(value, name) for name, value in self.values.items()}
        if not context.editor.fill_form(typed):
            Substitution({}, typed).apply(context.editor)
