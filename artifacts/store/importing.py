"""Turns journal entries into rows, for backfill and recovery, while deliveries and erasures go on."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import datetime
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, transaction

from artifacts.models import Agent, Artifact, Origin, Task, TaskLink, Tombstone
from artifacts.models.files import READ_ATTEMPTS, ArtifactQuerySet, digest_of, extension_of
from artifacts.models.search_tokens import fold
from artifacts.store import journal
from artifacts.store.journal import Entry, Erasure
from artifacts.store.journal_audit import Key
from artifacts.system.locks import locked

BATCH = 500
"""Rows to a transaction: few enough that a delivery which waits for SQLite does not notice."""
Item = TypeVar("Item")
Progress = Callable[[int, int], None]
"""Told how many files are done, and how many there are."""


@dataclass(frozen=True)
class Found:
    """A file that is to get a row, or a better one than `unknown`."""

    entry: Entry
    mtime: int
    journalled: bool = True


@contextmanager
def erasure_lock() -> Iterator[None]:
    """Keeps an import from putting back what is being erased. Taken before the journal's or the database's."""
    with locked("erasure"):
        yield


def batches(items: Iterable[Item], size: int | None = None) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size or BATCH)):
        yield batch


def rows_in_batches(keys: Iterable[Key]) -> Iterator[ArtifactQuerySet]:
    names: dict[str, list[str]] = defaultdict(list)
    for agent_id, name in keys:
        names[agent_id].append(name)
    for agent_id, own in names.items():
        for batch in batches(sorted(own)):
            yield Artifact.objects.filter(agent=agent_id, name__in=batch)


def rows_for(keys: Iterable[Key]) -> dict[Key, tuple[int, str]]:
    """The primary key and the origin of each file that has a row."""
    return {
        (agent_id, name): (pk, origin)
        for rows in rows_in_batches(keys)
        for agent_id, name, pk, origin in rows.values_list("agent", "name", "pk", "origin")
    }


def add_agents(ids: Collection[str]) -> None:
    Agent.objects.bulk_create([Agent(pk=agent_id) for agent_id in ids], ignore_conflicts=True)


def add_tasks(agents: Mapping[str, str]) -> None:
    """A row for each task that is only named. `agents` gives its agent."""
    known = set(Task.objects.filter(pk__in=agents).values_list("pk", flat=True))
    new = [
        Task(pk=task_id, agent_id=agent_id) for task_id, agent_id in agents.items() if task_id not in known
    ]
    Task.objects.bulk_create(new, ignore_conflicts=True)


def add_tombstones(erasures: Collection[Erasure]) -> None:
    with erasure_lock():
        known = set(Tombstone.objects.values_list("copy_digest", "erased_at"))
        by_identity = {(erasure.copy_digest, erasure.erased_at): erasure for erasure in erasures}
        new = [erasure for identity, erasure in by_identity.items() if identity not in known]
        add_agents({erasure.agent_id for erasure in new})
        Tombstone.objects.bulk_create(Tombstone(**asdict(erasure), finished=True) for erasure in new)


def was_erased(entry: Entry, erasures: Iterable[Erasure | Tombstone]) -> bool:
    """`erasures` are those of the entry's archive name. Other bytes, or a later handover, are a new file."""
    return any(
        erasure.sha256 in ("", entry.sha256)
        and (entry.predates_ledger or entry.produced_at <= erasure.erased_at)
        for erasure in erasures
    )


def store(batch: Sequence[Found]) -> None:
    """Write one batch. A row that appeared meanwhile stays as it is, unless its origin is `unknown`."""
    with erasure_lock():
        batch = _not_erased(batch)
        known = rows_for(found.entry.key for found in batch)
        new = [found for found in batch if found.entry.key not in known]
        placed = [
            found
            for found in batch
            if found.entry.key in known and known[found.entry.key][1] == Origin.UNKNOWN != found.entry.origin
        ]
        if derived := [found.entry for found in new + placed if not found.journalled]:
            with journal.journal_lock():
                journal.append(*derived)
        rows = [_values_for(found) | {"lease_owner": ""} for found in new]
        with transaction.atomic():
            _insert(rows)
            for found in placed:
                Artifact.objects.filter(pk=known[found.entry.key][0]).update(**_values_for(found))
            _link([found.entry for found in new + placed if found.entry.task_id])


def _not_erased(batch: Sequence[Found]) -> list[Found]:
    if not Tombstone.objects.exists():
        return list(batch)
    digests = [digest_of(*found.entry.key) for found in batch]
    tombstones: dict[str, list[Tombstone]] = defaultdict(list)
    for tombstone in Tombstone.objects.filter(copy_digest__in=digests):
        tombstones[tombstone.copy_digest].append(tombstone)
    pairs = zip(batch, digests, strict=True)
    return [found for found, digest in pairs if not was_erased(found.entry, tombstones.get(digest, ()))]


def _values_for(found: Found) -> dict[str, Any]:
    """Every column of an Artifact but its key and its lease."""
    entry = found.entry
    return {
        "name": entry.archived_name,
        "origin": entry.origin.value,
        "extension": extension_of(entry.display_name),
        "folded_name": fold(entry.display_name),
        "mtime": found.mtime,
        "read_attempts_left": 0 if entry.pruned_at else READ_ATTEMPTS,
        **{field: getattr(entry, field) for field in journal.SHARED_FIELDS},
    }


def _insert(rows: Sequence[Mapping[str, Any]]) -> None:
    """Not `bulk_create`, which spent nearly half of a large backfill on composing its statements."""
    if not rows:
        return
    columns, adapt = list(rows[0]), connection.ops.adapt_datetimefield_value
    statement = (
        f"INSERT INTO {Artifact._meta.db_table} ({', '.join(columns)}) "
        f"VALUES ({', '.join(['%s'] * len(columns))}) ON CONFLICT DO NOTHING"
    )
    values = [
        [adapt(value) if isinstance(value, datetime) else value for value in row.values()] for row in rows
    ]
    with connection.cursor() as cursor:
        cursor.executemany(statement, values)


def _link(entries: Sequence[Entry]) -> None:
    add_tasks({entry.task_id: entry.agent_id for entry in entries})
    rows = rows_for(entry.key for entry in entries)
    links = [
        TaskLink(artifact_id=rows[entry.key][0], task_id=entry.task_id, round=entry.round)
        for entry in entries
    ]
    TaskLink.objects.bulk_create(links, ignore_conflicts=True)
