"""What a mail merge is asked to do, and what comes of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from artifacts.documents.findings import Finding
from artifacts.documents.operations.operation import BaseOperation


@dataclass(frozen=True, kw_only=True)
class Request:
    """`operations` gives those of one row, from its values. They are more than filling if it `has_operations`."""

    each: str | list[object]
    out: str | None
    combine: str | None
    group: str | None
    sheet: str | None
    encoding: str | None
    decimal: str | None
    common: Mapping[str, object]
    operations: Callable[[Mapping[str, object]], list[BaseOperation]]
    has_operations: bool
    track: bool | None
    author: str | None
    markup: bool
    accept_errors: bool


class Merged(NamedTuple):
    """`paths` are the rows' own files. With nothing `offered` there was an error, and `path` is set aside."""

    path: Path
    offered: list[Path]
    paths: list[Path]
    findings: list[Finding]
    done: list[str]
