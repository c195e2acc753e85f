"""Imports the original's `tasks.db`, which is never written."""

import shutil
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.db import transaction

from artifacts.models import Round, Task
from artifacts.store.backfill.changes import Line
from artifacts.store.backfill.report import Report, Skip
from artifacts.store.importing import batches
from artifacts.store.jsonl import BadLine, BadValue, Fields

FILE = "tasks.db"


@dataclass(frozen=True, slots=True)
class OldTask:
    id: str
    title: str
    agent_id: str
    created_at: datetime
    claimed_at: datetime
    completed_at: datetime | None


def read_tasks(report: Report) -> list[OldTask]:
    tasks = []
    try:
        for number, values in enumerate(_rows(settings.DUDUCLAW_HOME / FILE), 1):
            row = Fields(values)
            try:
                if row.has("claimed_by") or row.has("assigned_to"):
                    tasks.append(_parse(row))
                else:
                    report.skipped[Skip.UNASSIGNED] += 1
            except BadValue as error:
                report.bad_lines.append(BadLine(FILE, number, str(error)))
    except (sqlite3.Error, OSError) as error:
        report.bad_lines.append(BadLine(FILE, 0, str(error)))
    return tasks


def _rows(path: Path) -> Iterator[dict[str, Any]]:
    if not path.exists():
        return
    # Even a read-only connection writes beside a database that is in WAL mode, so a copy is opened.
    with TemporaryDirectory(prefix="duduclaw-tasks-") as folder:
        for name in (FILE, f"{FILE}-wal", f"{FILE}-journal"):
            if path.with_name(name).exists():
                shutil.copyfile(path.with_name(name), Path(folder, name))
        with closing(sqlite3.connect(Path(folder, FILE))) as database:
            database.row_factory = sqlite3.Row
            database.text_factory = lambda data: data.decode(errors="replace")
            yield from map(dict, database.execute("SELECT * FROM tasks"))


def _parse(row: Fields) -> OldTask:
    row.require("id", "created_at")
    created_at = row.moment("created_at")
    return OldTask(
        id=row.task("id"),
        title=row.text("title"),
        agent_id=row.agent("claimed_by" if row.has("claimed_by") else "assigned_to"),
        created_at=created_at,
        claimed_at=row.optional_moment("claimed_at") or created_at,
        completed_at=row.optional_moment("completed_at"),
    )


def store_tasks(tasks: Iterable[OldTask], changes: Iterable[Line]) -> None:
    """Each task gets one window for all its rounds. Once a task is claimed here, its rounds are left alone."""
    last_rounds: dict[str, int] = {}
    for change in changes:
        last_rounds[change.task_id] = max(last_rounds.get(change.task_id, 1), change.round or 1)
    for batch in batches(tasks):
        with transaction.atomic():
            _store(batch, last_rounds)


def _store(batch: Sequence[OldTask], last_rounds: Mapping[str, int]) -> None:
    known = Task.objects.in_bulk([old.id for old in batch])
    last_of = {round.task_id: round for round in Round.objects.filter(task__in=known).order_by("number")}
    tasks, rounds = [], []
    for old in batch:
        task, last = known.get(old.id), last_of.get(old.id)
        if task is None:
            task = Task(pk=old.id, title=old.title, agent_id=old.agent_id, created_at=old.created_at)
            tasks.append(task)
        elif old.title and not task.title:
            Task.objects.filter(pk=old.id).update(title=old.title, created_at=old.created_at)
        if task.agent_id != old.agent_id:
            continue
        if last is None:
            window = {"claimed_at": old.claimed_at, "reviewed_at": old.completed_at, "imported": True}
            rounds.append(
                Round(task_id=old.id, agent_id=old.agent_id, number=last_rounds.get(old.id, 1), **window)
            )
        elif last.imported and last.reviewed_at is None and old.completed_at:
            Round.objects.filter(pk=last.pk).update(reviewed_at=old.completed_at)
    Task.objects.bulk_create(tasks, ignore_conflicts=True)
    Round.objects.bulk_create(rounds, ignore_conflicts=True)
