"""Gives every archived file a row: from the journal, else from the change ledger, else as `unknown`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from django.utils import timezone

from artifacts import journal
from artifacts.backfill.matching import Writes
from artifacts.backfill.report import Progress, Report, Skip
from artifacts.folders import names_in
from artifacts.importing import Found, Key, batches, erasure_lock, store, was_erased
from artifacts.journal import Entry, Erasure
from artifacts.models import Agent, Artifact, Origin, Tombstone
from artifacts.models.files import READ_ATTEMPTS, digest_of, sha256_of
from artifacts.moments import from_millis
from artifacts.names import real_name, split_archive_name
from artifacts.refusal import Cause, Refusal


class Survey:
    """The archives, the rows and the journal, read in that order.

    A live delivery writes them in the other order, so whatever is seen of it here is seen with its entry.
    """

    def __init__(self, agent_ids: Iterable[str], report: Report) -> None:
        self.report = report
        self.on_disk = {(agent_id, name) for agent_id in agent_ids for name in self._names(agent_id)}
        rows = Artifact.objects.values_list("agent_id", "name")
        self.settled: set[Key] = set(rows.exclude(origin=Origin.UNKNOWN))
        self.unknown: dict[Key, datetime] = {
            (agent_id, name): produced_at
            for agent_id, name, produced_at in rows.filter(origin=Origin.UNKNOWN, pruned_at=None).values_list(
                "agent_id", "name", "produced_at"
            )
        }
        self.pruned: set[Key] = set(rows.exclude(pruned_at=None))
        self.settled |= self.pruned
        self.unjournalled = set(self.settled)
        self.entries: dict[Key, Entry] = {}
        self.erasures: list[Erasure] = []
        for record in journal.read(report.bad_lines):
            if isinstance(record, Erasure):
                self.erasures.append(record)
            elif record.key in self.settled:
                self.unjournalled.discard(record.key)
            else:
                self.entries[record.key] = record

    def _names(self, agent_id: str) -> list[str]:
        try:
            names = names_in(Agent(pk=agent_id))
        except OSError:
            self.report.skipped[Skip.BAD_ARCHIVE] += 1
            return []
        storable = list(filter(journal.is_storable, names))
        self.report.skipped[Skip.BAD_NAME] += len(names) - len(storable)
        return storable

    def wanting(self, writes: Writes) -> list[Key]:
        """The files that have no row, and the `unknown` ones of which there is some word."""
        without_rows = (self.on_disk | self.entries.keys()) - self.settled - self.unknown.keys()
        placeable = {
            key
            for key, produced_at in self.unknown.items()
            if (key in self.entries and self.entries[key].origin is not Origin.UNKNOWN)
            or writes.only_candidate(*key, produced_at)
        }
        return sorted(without_rows | placeable)


def import_files(survey: Survey, writes: Writes, *, dry_run: bool, progress: Progress) -> None:
    report, keys = survey.report, survey.wanting(writes)
    report.known = len(survey.settled) + len(survey.unknown)
    erased: dict[str, list[Erasure | Tombstone]] = defaultdict(list)
    for erasure in (*survey.erasures, *Tombstone.objects.all()):
        erased[erasure.copy_digest].append(erasure)
    done = 0
    for batch in batches(keys):
        found = list(_judge(batch, survey, writes, erased))
        if not dry_run:
            store(found)
        done += len(batch)
        progress(done, len(keys))
    report.returned = sum(_welcome_back(key, dry_run=dry_run) for key in survey.pruned & survey.on_disk)
    report.rejournalled = len(survey.unjournalled) if dry_run else _journal_again(survey.unjournalled)


def _judge(
    keys: Iterable[Key], survey: Survey, writes: Writes, erased: Mapping[str, list[Erasure | Tombstone]]
) -> Iterator[Found]:
    report = survey.report
    for key in keys:
        try:
            found = _look_at(key, survey.entries.pop(key, None), known=key in survey.unknown)
        except Refusal as refusal:
            report.skipped[Skip.GONE if refusal.cause is Cause.NOT_FOUND else Skip.NOT_A_FILE] += 1
            continue
        if erased and was_erased(found.entry, erased.get(digest_of(*key), ())):
            report.skipped[Skip.ERASED] += 1
            continue
        if found.entry.origin is Origin.UNKNOWN and (placed := writes.place(found.entry)):
            found = Found(placed, found.mtime, journalled=False)
        if key not in survey.unknown:
            report.added[found.entry.origin] += 1
        elif found.entry.origin is not Origin.UNKNOWN:
            report.placed += 1
        yield found


def _look_at(key: Key, entry: Entry | None, *, known: bool) -> Found:
    """A hash that is on record stands, so that `verify` can tell if the file has changed."""
    agent_id, name = key
    row = Artifact.objects.filter(agent=agent_id, name=name).first() if known else None
    try:
        file = Artifact(agent_id=agent_id, name=name).open()
    except Refusal:
        if entry is not None and entry.pruned_at is not None:
            return Found(entry, int(entry.produced_at.timestamp() * 1000))
        raise
    with file:
        mtime = file.stat.st_mtime_ns // 10**6
        entry = entry or (journal.entry_for(row) if row else _unrecorded(key, mtime))
        if not entry.sha256:
            size, sha256 = (row.size, row.sha256) if row and row.sha256 else (file.stat.st_size, sha256_of(file))
            entry = replace(entry, size=size, sha256=sha256)
    return Found(replace(entry, pruned_at=None) if entry.pruned_at else entry, mtime)


def _unrecorded(key: Key, mtime: int) -> Entry:
    prefix, rest = split_archive_name(key[1])
    latest = int((timezone.now() + timedelta(days=1)).timestamp() * 1000)
    # A number that lies in the future is part of the name, as in 20260728093000_minutes.docx.
    millis, name = (prefix, rest) if prefix is not None and prefix <= latest else (mtime, key[1])
    when = from_millis(min(max(millis, 0), latest))
    return Entry(when, *key, real_name(name), size=0, origin=Origin.UNKNOWN, predates_ledger=True)


def _welcome_back(key: Key, *, dry_run: bool) -> bool:
    """A pruned file that was restored from a backup can be downloaded again."""
    rows = Artifact.objects.filter(agent=key[0], name=key[1])
    try:
        for artifact in rows:
            artifact.open_unchanged().stream.close()
    except Refusal:
        return False
    return dry_run or bool(rows.update(pruned_at=None, read_attempts_left=READ_ATTEMPTS))


def _journal_again(keys: Iterable[Key]) -> int:
    """The database is the source of truth, so a journal that lost lines gets them back."""
    count = 0
    names: dict[str, list[str]] = defaultdict(list)
    for agent_id, name in sorted(keys):
        names[agent_id].append(name)
    for agent_id, own in names.items():
        for batch in batches(own):
            with erasure_lock():
                rows = Artifact.objects.filter(agent=agent_id, name__in=batch, tombstone=None)
                entries = [journal.stored_entry(artifact) for artifact in rows.select_related("link")]
                with journal.journal_lock():
                    journal.append(*entries)
            count += len(entries)
    return count
