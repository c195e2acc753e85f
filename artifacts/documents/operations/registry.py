"""The operations that `edit` knows. A new one is a file in this folder, and its name in `Operation`."""

import re
from collections.abc import Mapping, Sequence
from typing import get_args

import msgspec

from artifacts.documents.content.selection import folded
from artifacts.documents.errors import InputError
from artifacts.documents.operations.add_sheet import AddSheet
from artifacts.documents.operations.append import Append
from artifacts.documents.operations.chart import Chart
from artifacts.documents.operations.comment import Comment
from artifacts.documents.operations.copy import Copy
from artifacts.documents.operations.delete import Delete
from artifacts.documents.operations.fill import Fill, fill
from artifacts.documents.operations.flatten import Flatten
from artifacts.documents.operations.format import Format
from artifacts.documents.operations.highlight import Highlight
from artifacts.documents.operations.insert import Insert
from artifacts.documents.operations.merge import Merge
from artifacts.documents.operations.move import Move
from artifacts.documents.operations.name import Name
from artifacts.documents.operations.operation import BaseOperation, Context, PdfOperation, as_typed
from artifacts.documents.operations.page_numbers import PageNumbers
from artifacts.documents.operations.pages import Pages
from artifacts.documents.operations.picture import Picture
from artifacts.documents.operations.pivot import Pivot
from artifacts.documents.operations.recalculate import Recalculate
from artifacts.documents.operations.redact import Redact
from artifacts.documents.operations.rename import Rename
from artifacts.documents.operations.replace import Replace
from artifacts.documents.operations.retype import Retype
from artifacts.documents.operations.rotate import Rotate
from artifacts.documents.operations.set import Set
from artifacts.documents.operations.settle import Accept, Reject
from artifacts.documents.operations.shrink import Shrink
from artifacts.documents.operations.sort import Sort
from artifacts.documents.operations.stamp import Stamp
from artifacts.documents.operations.table import Table
from artifacts.documents.operations.validate import Validate

Operation = (
    Replace
    | Fill
    | Set
    | Insert
    | Delete
    | Move
    | Copy
    | AddSheet
    | Format
    | Highlight
    | Validate
    | Table
    | Name
    | Picture
    | Chart
    | Pivot
    | Sort
    | Comment
    | Accept
    | Reject
    | Append
    | Rename
    | Retype
    | Recalculate
    | Merge
    | Pages
    | Flatten
    | Rotate
    | Stamp
    | PageNumbers
    | Shrink
    | Redact
)

MAX_OPERATIONS = 10_000
KINDS: dict[str, type[BaseOperation]] = {kind.__struct_config__.tag: kind for kind in get_args(Operation)}


def parsed(values: object) -> list[BaseOperation]:
    """The operations of a decoded JSON list."""
    if not isinstance(values, list):
        raise InputError(
            'The operations must be a list, such as [{"op": "replace", "old": "May", "new": "June"}].'
        )
    if len(values) > MAX_OPERATIONS:
        raise InputError(
            f"There are {len(values):,} operations; one edit takes {MAX_OPERATIONS:,}.", "too_large"
        )
    return [_parsed(number, value) for number, value in enumerate(values, 1)]


def _parsed(number: int, value: object) -> BaseOperation:
    fields = value if isinstance(value, dict) else {}
    if (name := folded(str(fields.get("op") or ""))) not in KINDS:
        given = f'"{name[:40]}" is unknown; ' if name else ""
        raise InputError(
            f"Operation {number}: {given}it must be an object whose `op` is one of {', '.join(KINDS)}."
        )
    try:
        # Not strictly, since a fraction comes as the text that was written, and a model may quote a number.
        return msgspec.convert(fields | {"op": name}, KINDS[name], strict=False)
    except msgspec.ValidationError as error:
        cause = re.sub(r" - at `\$\.", " for `", str(error)[:300])
        known = ", ".join(KINDS[name].__struct_encode_fields__) or "none"
        raise InputError(f"Operation {number} ({name}): {cause}; its fields are {known}.") from error


class Options(BaseOperation, frozen=True):
    """The operations that `edit` also takes as options, in their fixed order.

    Replacing and filling is one pass over the text, so that two texts can be swapped.
    """

    replace: dict[str, str]
    fill: dict[str, object]
    before: list[BaseOperation]
    after: list[BaseOperation]

    def apply(self, context: Context) -> None:
        for operation in self.before:
            operation.apply(context)
        if self.replace or self.fill:
            fill(context, self.fill, self.replace)
        for operation in self.after:
            operation.apply(context)


def from_options(
    replace: Mapping[str, object] | None = None,
    fill: Mapping[str, object] | None = None,
    cells: Mapping[str, object] | None = None,
    recalculate: bool = False,
    merge: Sequence[str] | None = None,
    pages: str | int | None = None,
) -> list[BaseOperation]:
    def typed(values: Mapping[str, object] | None) -> dict[str, str]:
        return {name: as_typed(value, name) for name, value in (values or {}).items()}

    after: list[BaseOperation] = [Set(at, value) for at, value in typed(cells).items()]
    after += [Recalculate()] if recalculate else []
    after += [] if pages is None else [Pages(pages)]
    options = Options(typed(replace), dict(fill or {}), [Merge(file) for file in merge or ()], after)
    return [options] if any(msgspec.structs.astuple(options)) else []


class _Skipped(BaseOperation, frozen=True):
    """Stands for one that is done at another stage, so that an error names the others by their own numbers."""

    def apply(self, context: Context) -> None:
        pass


def of_stage(operations: Sequence[BaseOperation], *, printed: bool) -> list[BaseOperation]:
    """Those for a docx, xlsx or pptx itself, or those for the PDF that it is `printed` to."""

    def belongs(operation: BaseOperation) -> bool:
        return isinstance(operation, PdfOperation) == printed

    kept: list[BaseOperation] = []
    for operation in operations:
        if isinstance(operation, Options):
            before, after = (list(filter(belongs, steps)) for steps in (operation.before, operation.after))
            own = Options(*(({}, {}) if printed else (operation.replace, operation.fill)), before, after)
            kept += [own] if any(msgspec.structs.astuple(own)) else []
        else:
            kept.append(operation if belongs(operation) else _Skipped())
    return [] if all(isinstance(operation, _Skipped) for operation in kept) else kept
