"""What `edit` is asked to do, and what it tells its caller afterwards."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from artifacts.documents.errors import InputError


@dataclass(frozen=True)
class Changes:
    """`fill` names placeholders, or a PDF's form fields. `pages` counts the pages after any `merge`."""

    replace: Mapping[str, str] = field(default_factory=dict)
    fill: Mapping[str, str] = field(default_factory=dict)
    cells: Mapping[str, str] = field(default_factory=dict)
    recalculate: bool = False
    merge: Sequence[Path] = ()
    pages: str | None = None


def as_typed(values: Mapping[str, object]) -> dict[str, str]:
    """JSON's values as a person would type them."""
    typed = {}
    for name, value in values.items():
        if isinstance(value, list | dict):
            raise InputError(f'The value of "{name}" must be a text or a number, not a list or an object.')
        if isinstance(value, float) and not math.isfinite(value):
            raise InputError(
                f'The value of "{name}" is {value}, which is not a number that can be written down.'
            )
        typed[name] = "" if value is None else str(value).upper() if isinstance(value, bool) else str(value)
    return typed
