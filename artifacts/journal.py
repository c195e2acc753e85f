"""`artifacts.jsonl`: a line for each archived file, from which backfill can rebuild the database."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from artifacts.locks import locked
from artifacts.models import SHARED, Artifact


def journal_path() -> Path:
    home: Path = settings.DUDUCLAW_HOME
    return home / "artifacts.jsonl"


def line_for(artifact: Artifact, task_id: str | None, round: int | None) -> dict[str, object]:
    optional = {
        "task_id": task_id,
        "round": round,
        "channel": artifact.channel,
        "sender": artifact.sender,
        "source_path": artifact.source_path,
        "sha256": artifact.sha256,
    }
    return {
        "produced_at": artifact.produced_at.isoformat(),
        "agent_id": "" if artifact.agent_id == SHARED else artifact.agent_id,
        "archived_name": artifact.name,
        "display_name": artifact.display_name,
        "size": artifact.size,
        "origin": str(artifact.origin),
        **{key: value for key, value in optional.items() if value not in (None, "")},
    }


@contextmanager
def journal_lock() -> Iterator[None]:
    """Held by whoever appends to the journal, rewrites it, or gives a file its archive name."""
    with locked("journal"):
        yield


def append(*lines: Mapping[str, object]) -> None:
    """Add `lines` durably. The caller holds `journal_lock`."""
    data = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines).encode()
    descriptor = os.open(journal_path(), os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o600)
    with os.fdopen(descriptor, "ab") as file:
        size = os.fstat(descriptor).st_size
        torn = size and os.pread(descriptor, 1, size - 1) != b"\n"
        file.write(b"\n" + data if torn else data)
        file.flush()
        os.fsync(descriptor)
