"""Imports the original's `task_changes.jsonl`, which is never written."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.db import transaction

from artifacts.models import Change, Op, Tombstone
from artifacts.models.files import digest_of
from artifacts.models.tasks import basename
from artifacts.store.importing import add_tasks, batches, erasure_lock
from artifacts.store.journal import Erasure
from artifacts.store.jsonl import BadLine, Fields, records_in, with_rotated


@dataclass(frozen=True, slots=True)
class Line:
    timestamp: datetime
    task_id: str
    agent_id: str
    path: str
    op: Op
    success: bool
    round: int | None

    @property
    def fingerprint(self) -> int:
        """The same wherever the line stands, and however it is spaced."""
        values = (
            self.timestamp.timestamp(),
            self.task_id,
            self.agent_id,
            self.path,
            self.op.value,
            self.success,
        )
        return int.from_bytes(hashlib.blake2b(ascii(values).encode(), digest_size=8).digest(), signed=True)


def read_changes(bad: list[BadLine]) -> list[Line]:
    """The changes to files. A command line says nothing of provenance, and may name a file that was erased."""
    lines: list[Line] = []
    for path in with_rotated(settings.DUDUCLAW_HOME / "task_changes.jsonl"):
        try:
            with path.open("rb") as file:
                lines += (
                    line for line in records_in(file, _parse, path.name, bad) if line.op is not Op.SHELL
                )
        except OSError as error:
            bad.append(BadLine(path.name, 0, error.strerror or ""))
    return lines


def _parse(row: Fields) -> Line:
    row.require("timestamp", "task_id", "agent_id", "path", "op")
    return Line(
        timestamp=row.moment("timestamp"),
        task_id=row.task("task_id"),
        agent_id=row.agent("agent_id"),
        path=row.text("path"),
        op=row.choice("op", Op),
        success=row.flag("success", True),
        round=row.round(),
    )


def not_erased(lines: Iterable[Line], erasures: Iterable[Erasure | Tombstone]) -> Iterator[Line]:
    """Without the lines that named a file before it was erased."""
    by_time = sorted(erasures, key=lambda erasure: erasure.erased_at)
    erased = {
        digest: erasure.erased_at
        for erasure in by_time
        for digest in (erasure.name_digest, erasure.copy_digest)
    }
    for line in lines:
        names = (name := basename(line.path), f"{line.task_id}/{name}") if erased else ()
        times = filter(None, (erased.get(digest_of(line.agent_id, name)) for name in names))
        if all(line.timestamp > when for when in times):
            yield line


def new_changes(lines: Sequence[Line]) -> dict[int, Line]:
    """By fingerprint, those that no earlier backfill imported."""
    known = set(Change.objects.exclude(fingerprint=None).values_list("fingerprint", flat=True))
    return {fingerprint: line for line in lines if (fingerprint := line.fingerprint) not in known}


def store_changes(lines: Iterable[Line], began: datetime) -> None:
    for batch in batches(lines):
        with erasure_lock():
            kept = list(not_erased(batch, Tombstone.objects.filter(erased_at__gte=began)))
            rows = [
                Change(
                    **{field: getattr(line, field) for field in Line.__slots__}, fingerprint=line.fingerprint
                )
                for line in kept
            ]
            with transaction.atomic():
                add_tasks({line.task_id: line.agent_id for line in reversed(kept)})
                Change.objects.bulk_create(rows, ignore_conflicts=True)
