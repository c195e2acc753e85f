"""The `replace` operation."""

from typing import Annotated

from msgspec import Meta

from artifacts.documents.operations.operation import Address, BaseOperation, Context
from artifacts.documents.operations.substitution import Substitution


class Replace(BaseOperation, frozen=True):
    """Replace a text, keeping its formatting: everywhere, or only within `at`."""

    old: Annotated[str | int, Meta(description="As `extract` shows it, within one paragraph or cell")]
    new: str | int
    at: Address | None = None
    count: Annotated[int, Meta(ge=1, description="Fail unless it stands in just so many places")] | None = (
        None
    )

    def apply(self, context: Context) -> None:
        Substitution({str(self.old): str(self.new)}).apply(context.editor, self.at, self.count)
