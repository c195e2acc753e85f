"""Compares the archives, the files' hashes, the journal and the database. It changes none of them.

Damage is what a person has to mend. A remark is what a crash or an agent leaves behind in normal use.
"""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum

from django.db import connection

from artifacts.models import Agent, Artifact, Origin, Tombstone
from artifacts.models.files import digest_of, sha256_of
from artifacts.store import journal
from artifacts.store.folders import agents_on_disk, names_in
from artifacts.store.importing import Progress, erasure_lock
from artifacts.store.journal import Erasure
from artifacts.store.journal_audit import FileFacts, Key, journalled_facts, stored_facts
from artifacts.store.jsonl import BadLine
from artifacts.system.locks import locked
from artifacts.system.names import showable
from artifacts.system.refusal import Cause, Refusal

SETTLING_SECONDS = 2
"""Enough for a delivery that has named its file to commit the row."""


class Kind(Enum):
    """Whether it is damage, what it is, and what to do about it."""

    DATABASE = (
        True,
        "Faults in the database",
        "Run `duduclaw restore`, or delete it and run `duduclaw backfill`.",
    )
    BAD_ARCHIVE = (True, "Archives that are links or cannot be read", "Put the real folder back.")
    MISSING = (True, "Files that are missing", "Restore them from a backup, or erase them.")
    CHANGED = (True, "Files that no longer match their hash", "Restore them from a backup, or erase them.")
    UNREADABLE = (True, "Files that are links or cannot be read", "Put the real files back.")
    NO_ROW = (True, "Journalled files that the database lacks", "Run `duduclaw backfill`.")
    NO_ENTRY = (True, "Files that the journal lacks", "Run `duduclaw backfill`.")
    DISAGREEMENT = (True, "Files on which journal and database differ", "Run `duduclaw backfill`.")
    ERASED = (True, "Erased files that are on disk again", "Delete them.")
    UNRECORDED = (False, "Files that nothing records", "`duduclaw backfill` gives each regular file a row.")
    PRUNED = (False, "Pruned files that are on disk again", "`duduclaw backfill` takes them back.")
    NO_FILE = (False, "Journal entries with neither file nor row", "A crash before archiving leaves one.")
    BAD_LINE = (False, "Journal lines that cannot be read", "A crash while writing leaves one.")

    def __init__(self, is_damage: bool, title: str, advice: str) -> None:
        self.is_damage, self.title, self.advice = is_damage, title, advice


@dataclass
class Verdict:
    files: int = 0
    findings: dict[Kind, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Of each kind, where it was found."""

    @property
    def damage(self) -> int:
        return sum(len(places) for kind, places in self.findings.items() if kind.is_damage)


def verify(progress: Progress = lambda done, total: None) -> Verdict:
    """Safe beside a running service: it waits for a backfill, and looks twice at whatever seems wrong."""
    if faults := database_faults():
        return Verdict(findings={Kind.DATABASE: faults})
    with locked("backfill"):
        records = _Records()
        keys = sorted(records.on_disk | records.rows.keys() | records.entries.keys())
        suspects = []
        for done, key in enumerate(keys, 1):
            if any(records.findings(key)):
                suspects.append(key)
            progress(done, len(keys))
        if suspects:
            time.sleep(SETTLING_SECONDS)
            del records
            with erasure_lock():
                return _Records().verdict(suspects)
        return records.verdict(())


def database_faults() -> list[str]:
    if connection.vendor != "sqlite":
        return []
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA quick_check")
        return [showable(fault) for (fault,) in cursor.fetchall() if fault != "ok"]


class _Records:
    """The archives, the rows and the journal, read in the reverse of the order in which they are written."""

    def __init__(self) -> None:
        self.rows = stored_facts(Artifact.objects.all())
        self.bad_archives: list[str] = []
        self.on_disk = set(self._listed({*Agent.objects.values_list("pk", flat=True), *agents_on_disk()[0]}))
        self.bad_lines: list[BadLine] = []
        self.entries: dict[Key, FileFacts] = {}
        self.erased = set(Tombstone.objects.filter(artifact=None).values_list("copy_digest", "sha256"))
        self.being_erased = set(Tombstone.objects.values_list("artifact__agent", "artifact__name"))
        for record in journal.read(self.bad_lines):
            if isinstance(record, Erasure):
                self.erased.add((record.copy_digest, record.sha256))
            else:
                self.entries[record.key] = journalled_facts(record)

    def _listed(self, agent_ids: Iterable[str]) -> Iterator[Key]:
        for agent_id in sorted(agent_ids):
            try:
                yield from ((agent_id, name) for name in names_in(Agent(pk=agent_id)))
            except OSError:
                self.bad_archives.append(agent_id)

    def verdict(self, suspects: Collection[Key]) -> Verdict:
        verdict = Verdict(files=sum(not row.pruned for row in self.rows.values()))
        found = [(Kind.BAD_ARCHIVE, agent_id) for agent_id in self.bad_archives]
        found += [(Kind.BAD_LINE, str(line)) for line in self.bad_lines]
        for key in suspects:
            found += [(kind, showable("/".join(key)) + detail) for kind, detail in self.findings(key)]
        for kind, place in found:
            verdict.findings[kind].append(place)
        return verdict

    def findings(self, key: Key) -> Iterator[tuple[Kind, str]]:
        row, entry = self.rows.get(key), self.entries.get(key)
        if key in self.being_erased:
            return  # Recovery finishes an erasure that was cut short.
        if row is None:
            if kind := self._without_row(key, entry):
                yield kind, ""
            return
        if kind := self._fault_of_copy(key, row):
            yield kind, ""
        if entry is None:
            # That nothing is known of a file is not journalled.
            if row.origin is not Origin.UNKNOWN or row.pruned:
                yield Kind.NO_ENTRY, ""
        elif differences := row.differences(entry):
            yield Kind.DISAGREEMENT, f" ({', '.join(differences)})"

    def _fault_of_copy(self, key: Key, row: FileFacts) -> Kind | None:
        if row.pruned:
            return Kind.PRUNED if key in self.on_disk else None
        try:
            return Kind.CHANGED if row.sha256 not in ("", _hash(key)) else None
        except Refusal as refusal:
            return Kind.MISSING if refusal.cause is Cause.NOT_FOUND else Kind.UNREADABLE
        except OSError:
            return Kind.UNREADABLE

    def _without_row(self, key: Key, entry: FileFacts | None) -> Kind | None:
        if key not in self.on_disk:
            return None if entry is None else Kind.NO_ROW if entry.pruned else Kind.NO_FILE
        if entry is None and not (self.erased and journal.is_storable(key[1])):
            return Kind.UNRECORDED
        try:
            sha256 = _hash(key)
        except (Refusal, OSError):
            return Kind.UNREADABLE if entry else Kind.UNRECORDED
        if (digest_of(*key), sha256) in self.erased:
            return Kind.ERASED
        return Kind.NO_ROW if entry else Kind.UNRECORDED


def _hash(key: Key) -> str:
    with Artifact(agent_id=key[0], name=key[1]).open() as file:
        return sha256_of(file)
