"""The `fill` operation."""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta

from artifacts.documents.operations.operation import BaseOperation, Context, as_typed
from artifacts.documents.operations.substitution import Substitution
from artifacts.system.file_types import Container, Family


class Fill(BaseOperation, frozen=True):
    """Fill in a template's {{placeholders}}, merge fields and content controls, or a PDF form. A list repeats the
    row that names it. A value never becomes a formula."""

    values: Annotated[
        dict[str, Any], Meta(min_length=1, description='Such as {"customer": "Acme", "items": [{"qty": 2}]}')
    ]

    def apply(self, context: Context) -> None:
        fill(context, self.values, {})


def fill(context: Context, values: Mapping[str, Any], replace: Mapping[str, str]) -> None:
    """Replacing and filling is one pass over the text, so that no value is replaced."""
    if context.editor.source.family is Family.PDF and not replace:
        context.editor.fill_form({name: as_typed(value, name) for name, value in values.items()})
        return
    from artifacts.documents.content.templates.filling import Filling

    filling, source = Filling(values, context.read), context.editor.source
    Substitution(replace, filling).apply(context.editor)
    if (literal := filling.data.tags - filling.left.keys()) and source.format.container is Container.OOXML:
        from artifacts.documents.formats.ooxml.literal_tags import note

        note(source.package, literal)
