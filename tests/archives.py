"""Fills archives for tests: as this gateway does, and as the original left them."""

import io
import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

from django.core.management import call_command

from artifacts.models import Artifact, Change, Origin, Task, TaskLink, Tombstone
from artifacts.store.archive import Provenance, archive, archive_upload
from tests.documents import write

NOON = datetime(2025, 7, 28, 12, tzinfo=UTC)
TASK_COLUMNS = "id title status assigned_to created_at completed_at claimed_by claimed_at"


def at(minutes):
    return NOON + timedelta(minutes=minutes)


def handed_over(agent, name, content=None, origin=Origin.DECLARED, **provenance):
    """Written in the agent's directory, and archived from there."""
    with agent.fence.open(write(agent.directory / name, content)) as file:
        return archive(file, Provenance(agent, origin, **provenance))


def uploaded(agent, name, content, **provenance):
    return archive_upload(io.BytesIO(content), name, Provenance(agent, Origin.UPLOADED, **provenance))


def moved_to(artifact, moment):
    Artifact.objects.filter(pk=artifact.pk).update(produced_at=moment)
    artifact.produced_at = moment
    return artifact


def lose_the_database():
    for model in (TaskLink, Artifact, Change, Task, Tombstone):
        model.objects.all().delete()


def run(command, *arguments):
    """What the command prints."""
    out = io.StringIO()
    call_command(command, *arguments, stdout=out)
    return out.getvalue()


class OldHome:
    """Writes what the original writes. Times are minutes after `NOON`."""

    def __init__(self, home):
        self.home = home

    def file(self, name, minutes=0, content=b"content", agent="sales"):
        """`name` is sanitized already. Gives the archive name."""
        archived_name = f"{int(at(minutes).timestamp() * 1000)}_{name}"
        write((self.home / "agents" / agent if agent else self.home) / "attachments" / archived_name, content)
        return archived_name

    def entry(self, archived_name, origin, ledger="artifacts.jsonl", **fields):
        row = {"produced_at": NOON.isoformat(), "agent_id": "sales", "archived_name": archived_name}
        self.append(ledger, row | {"display_name": archived_name[14:], "size": 7, "origin": origin} | fields)

    def change(self, path, minutes=-1, ledger="task_changes.jsonl", **fields):
        row = {"timestamp": at(minutes).isoformat(), "task_id": "t1", "agent_id": "sales", "op": "write"}
        self.append(ledger, row | {"path": str(self.home / "agents" / "sales" / path)} | fields)

    def append(self, ledger, row):
        with (self.home / ledger).open("a", encoding="utf-8") as file:
            file.write(json.dumps(row, ensure_ascii=False) + "\n")

    def tasks(self, *rows, columns=TASK_COLUMNS):
        names = columns.split()
        with closing(sqlite3.connect(self.home / "tasks.db")) as database, database:
            database.execute(f"CREATE TABLE IF NOT EXISTS tasks ({', '.join(names)})")
            values = [[row.get(name) for name in names] for row in rows]
            values = [[v.isoformat() if isinstance(v, datetime) else v for v in row] for row in values]
            database.executemany(f"INSERT INTO tasks VALUES ({', '.join('?' * len(names))})", values)
