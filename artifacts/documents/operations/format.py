"""The `format` operation."""

from typing import Annotated

from msgspec import Meta

from artifacts.documents.content.addresses import each_line
from artifacts.documents.content.requests import Formatting, colour
from artifacts.documents.content.selection import folded
from artifacts.documents.errors import InputError
from artifacts.documents.operations.operation import Address, BaseOperation, Context, Words

Colour = Annotated[str, Meta(description="Such as #C00000 or red, or none")]
_ALIGNS = {"left": "left", "center": "center", "centre": "center", "right": "right", "justify": "justify"}


class Format(BaseOperation, frozen=True):
    """Change how a part looks, or only some `text` in it. What is not named stays as it is."""

    at: Address
    text: Words | None = None
    style: Annotated[str, Meta(description="One of the document's own, such as Heading 2")] | None = None
    bold: bool | None = None
    italic: bool | None = None
    underline: bool | None = None
    strike: bool | None = None
    color: Colour | None = None
    fill: Colour | None = None
    size: Annotated[float, Meta(ge=1, le=400, description="In points")] | None = None
    font: Annotated[str, Meta(min_length=1, max_length=31)] | None = None
    align: Annotated[str, Meta(description="left, center, right or justify")] | None = None

    def apply(self, context: Context) -> None:
        if self.align is not None and folded(self.align) not in _ALIGNS:
            raise InputError(f'`align` is "{self.align[:40]}"; it must be left, center, right or justify.')
        formatting = Formatting(
            self.style,
            self.bold,
            self.italic,
            self.underline,
            self.strike,
            colour(self.color, "color"),
            colour(self.fill, "fill"),
            self.size,
            self.font,
            None if self.align is None else _ALIGNS[folded(self.align)],
        )
        if formatting == Formatting():
            raise InputError(f"Say what to change: {', '.join(self.__struct_fields__[2:])}.")
        for at in each_line(self.at):
            context.editor.format(at, self.text, formatting)
