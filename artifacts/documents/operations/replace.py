"""The `replace` operation."""

import re
from typing import Annotated

from msgspec import Meta

from artifacts.documents.errors import InputError
from artifacts.documents.operations.operation import Address, BaseOperation, Context
from artifacts.documents.operations.substitution import Substitution


class Replace(BaseOperation, frozen=True):
    """Replace a text, keeping its formatting: everywhere, or only within `at`."""

    old: Annotated[str | int, Meta(description="As `extract` shows it, within one paragraph or cell")]
    new: Annotated[str | int, Meta(description="Plain text, not Markdown")]
    at: Address | None = None
    count: Annotated[int, Meta(ge=1, description="Fail unless it stands in just so many places")] | None = (
        None
    )

    def apply(self, context: Context) -> None:
        if re.search(r"^\[\^\w+\]:", str(self.new), re.MULTILINE):
            raise InputError("`new` is plain text: to add a footnote, `set` the paragraph.")
        Substitution({str(self.old): str(self.new)}).apply(context.editor, self.at, self.count)
