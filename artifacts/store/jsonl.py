"""Reads ledgers of one JSON object a line. A bad line is located and passed over; it costs no good one."""

import codecs
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from pathlib import Path
from typing import Any, TypeVar

from artifacts.models import SHARED
from artifacts.models.agents import ID_PATTERN
from artifacts.models.tasks import MAX_ROUND, MAX_TASK_ID_CHARS
from artifacts.system.names import showable
from artifacts.system.timestamps import parse_moment

Record = TypeVar("Record")
Choice = TypeVar("Choice", bound=Enum)
_AGENT_ID = re.compile(ID_PATTERN)
_ROW_START = re.compile(rb'(?=\{")')
_BLANK = b" \t\r\n\0\x1a\xef\xbb\xbf"


@dataclass(frozen=True)
class BadLine:
    """`cause` quotes no value, since it ends up in logs. Line 0 stands for the whole file."""

    file: str
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.cause}" if self.line else f"{self.file}: {self.cause}"


class BadValue(ValueError):
    """Its one argument says what is wrong with a row."""


class Fields:
    """The values of one row, each checked as it is asked for. Null, empty and absent are alike."""

    def __init__(self, row: Mapping[str, Any]) -> None:
        self.row = row

    def require(self, *keys: str) -> None:
        for key in keys:
            if not self.has(key):
                raise BadValue(f"{key} is missing")

    def has(self, key: str) -> bool:
        value = self.row.get(key)
        return bool(value.strip()) if isinstance(value, str) else value is not None

    def exact(self, key: str) -> str:
        value = self.row.get(key)
        if value is None:
            return ""
        if type(value) not in (str, int):
            raise BadValue(f"{key} is not text")
        return str(value)

    def text(self, key: str) -> str:
        return showable(value) if (value := self.exact(key)) else ""

    def number(self, key: str, most: int) -> int | None:
        value = self.row.get(key)
        digits = "" if value is None else str(value).strip().removesuffix(".0")
        if digits and not (digits.isdecimal() and len(digits) < 20 and int(digits) <= most):
            raise BadValue(f"{key} is not a whole number from 0 to {most}")
        return int(digits) if digits else None

    def flag(self, key: str, default: bool) -> bool:
        value = self.row.get(key)
        if value not in (None, True, False):
            raise BadValue(f"{key} is neither true nor false")
        return default if value is None else bool(value)

    def choice(self, key: str, choices: type[Choice]) -> Choice:
        try:
            return choices(self.exact(key).strip().lower())
        except ValueError:
            raise BadValue(f"{key} is none of {', '.join(choice.value for choice in choices)}") from None

    def moment(self, key: str) -> datetime:
        try:
            return parse_moment(self.exact(key))
        except ValueError:
            raise BadValue(f"{key} is not a time like 2026-07-28T09:30:00Z") from None

    def optional_moment(self, key: str) -> datetime | None:
        return self.moment(key) if self.has(key) else None

    def agent(self, key: str) -> str:
        """Empty is the shared archive."""
        agent_id = self.exact(key).strip() or SHARED
        if not _AGENT_ID.fullmatch(agent_id):
            raise BadValue(f"{key} is not an agent's id")
        return agent_id

    def task(self, key: str) -> str:
        if len(task_id := self.text(key).strip()) > MAX_TASK_ID_CHARS:
            raise BadValue(f"{key} is longer than {MAX_TASK_ID_CHARS} characters")
        return task_id

    def round(self) -> int | None:
        return self.number("round", MAX_ROUND)


def with_rotated(path: Path) -> list[Path]:
    """Those of a ledger's files that exist, older first."""
    return [file for file in (path.with_name(f"{path.name}.1"), path) if file.exists()]


def records_in(
    lines: Iterable[bytes],
    parse: Callable[[Fields], Record],
    file: str = "",
    bad: list[BadLine] | None = None,
) -> Iterator[Record]:
    """What `parse` makes of each line. The lines that it cannot use are added to `bad`."""
    bad = [] if bad is None else bad
    for number, line in enumerate(lines, 1):
        if not line.strip(_BLANK):
            continue
        try:
            yield parse(_fields(line))
        except BadValue as error:
            bad.append(BadLine(file, number, str(error)))
            # It may hold whole rows: behind a torn one, or joined by something other than a line feed.
            for piece in _ROW_START.split(line)[1:]:
                with suppress(BadValue):
                    yield parse(_fields(piece.rstrip(_BLANK + b",]")))


def _fields(line: bytes) -> Fields:
    try:
        row = json.loads(line.removeprefix(codecs.BOM_UTF8).decode())
    except UnicodeDecodeError:
        raise BadValue("not UTF-8") from None
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        raise BadValue("not one whole JSON object")
    return Fields(row)
