"""The `copy` operation."""

from typing import Annotated

from msgspec import Meta, field

from artifacts.documents.errors import SelectionError
from artifacts.documents.operations.operation import Address, BaseOperation, Context, Neighbour, beside


class Copy(BaseOperation, frozen=True):
    """Copy a paragraph, section, table, row, column or slide, as it was read, also `from` another file."""

    at: Address
    before: Neighbour | None = None
    after: Neighbour | None = None
    origin: Annotated[str, Meta(description="A file of the same kind, in which `at` lies")] | None = field(
        default=None, name="from"
    )

    def apply(self, context: Context) -> None:
        place = beside(self.before, self.after)
        origin = None if self.origin is None else context.opened(self.origin)
        try:
            if origin:
                list(origin.passages(self.at, lambda _: False))
        except SelectionError as error:
            raise SelectionError(f"{self.origin}: {error}", error.code) from error
        context.editor.copy(self.at, place, origin)
