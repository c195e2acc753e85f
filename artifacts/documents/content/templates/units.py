"""What a format tells of its document, and what it is told to make of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, NamedTuple

from artifacts.documents.content.blocks import Picture

if TYPE_CHECKING:
    from artifacts.documents.content.templates.scope import Scope

# Stands in a unit's text for what is no text, such as a drawing, so that its unit does not count as empty.
OBJECT = "\ufffc"


class Role(Enum):
    """Which unit is repeated when a text names a list."""

    # A text that is repeated itself, unless it lies in a row.
    PARAGRAPH = auto()
    # A list item: repeated itself, unless its row is repeated for that list anyway.
    ITEM = auto()
    # A table's or a sheet's row, or a slide: repeated for the lists that its paragraphs and cells name.
    ROW = auto()
    # A cell or a shape, with a text or with children. It always comes back exactly once, though maybe empty.
    CELL = auto()
    # A table, or anything else that only holds units. It goes when all of them have gone.
    GROUP = auto()


@dataclass(eq=False, slots=True)
class Unit:
    """It has a `text` or `children`. `node` is the format's own, and `at` is its address, for errors.

    `also` are texts with tags that the format fills itself, with the scope that it is given: a picture's
    description, a link's address. They count in deciding what is repeated.
    A long stretch of rows that has no tags may be one unit whose text is `OBJECT`.
    """

    node: Any
    role: Role
    text: str = ""
    children: Sequence["Unit"] = ()
    also: Sequence[str] = ()
    at: str = ""


class Part(NamedTuple):
    """A stretch of a unit's text: kept as it is if `text` is None, and else a tag that `text` replaces.

    `value` is what the tag came to: a `str` (a `WrittenNumber` is a number of the JSON), `int`, `Decimal`, `bool`,
    `date` or `Picture`; None for a null. A number or date that a filter formatted is a `values.Formatted`, a `str`
    that has the typed `.value`. A picture's `text` is empty.
    """

    start: int
    end: int
    text: str | None = None
    value: object = None
    # For an `OBJECT` in a stretch that is kept, since a loop within the text has items of its own.
    scope: "Scope | None" = None

    @property
    def picture(self) -> Picture | None:
        return self.value if isinstance(self.value, Picture) else None


@dataclass(eq=False, slots=True)
class Filled:
    """One unit of the result. A `Unit` may come back any number of times, or not at all.

    `parts` make up the new text, in order; a loop within the text repeats some. They are None if it has no tags.
    `is_plain`: it comes back once, and all its tags are simple texts. Leave it alone, with all its children, to the
    pass over the passages (but for its `also`). In a unit that is not plain, some children may still be.
    `is_repeated`: it was made by a loop, even one of a single item.
    """

    unit: Unit
    scope: "Scope"
    parts: list[Part] | None = None
    children: list["Filled"] = field(default_factory=list)
    is_plain: bool = False
    is_repeated: bool = False

    @property
    def text(self) -> str:
        old = self.unit.text
        if self.parts is None:
            return old
        return "".join(old[part.start : part.end] if part.text is None else part.text for part in self.parts)

    @property
    def only(self) -> Part | None:
        """The tag that is all of the new text, if one is: a cell then takes its typed value."""
        old = self.unit.text
        parts = [
            part for part in self.parts or () if part.text is not None or old[part.start : part.end].strip()
        ]
        return parts[0] if len(parts) == 1 and parts[0].text is not None else None
