"""Gives every archived file a row: from the journal, else from the change ledger, else as `unknown`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import timedelta
from functools import cache
from pathlib import Path

from django.utils import timezone

from artifacts.models import Agent, Artifact, Origin, Tombstone
from artifacts.models.files import digest_of, sha256_of
from artifacts.store import journal
from artifacts.store.backfill.matching import Writes
from artifacts.store.backfill.report import Skip
from artifacts.store.backfill.survey import Survey
from artifacts.store.importing import Found, Progress, batches, store, was_erased
from artifacts.store.journal import Entry, Erasure
from artifacts.store.journal_audit import Key
from artifacts.system.fence import open_below
from artifacts.system.names import real_name, split_archive_name
from artifacts.system.places import ARCHIVE_FOLDER
from artifacts.system.refusal import Cause, Refusal
from artifacts.system.timestamps import from_millis


def _wanting(survey: Survey, writes: Writes) -> list[Key]:
    """The files that have no row, and the `unknown` ones of which there is some word."""
    entries = survey.entries
    without_rows = (survey.on_disk | entries.keys()) - survey.settled.keys() - survey.unknown.keys()
    placeable = {
        key
        for key, produced_at in survey.unknown.items()
        if (key in entries and entries[key].origin is not Origin.UNKNOWN)
        or writes.only_candidate(*key, produced_at)
    }
    return sorted(without_rows | placeable)


def import_files(survey: Survey, writes: Writes, *, dry_run: bool, progress: Progress) -> None:
    keys = _wanting(survey, writes)
    survey.report.known = len(survey.settled.keys() | survey.unknown.keys())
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


def _judge(
    keys: Iterable[Key], survey: Survey, writes: Writes, erased: Mapping[str, list[Erasure | Tombstone]]
) -> Iterator[Found]:
    report, directory_of = survey.report, cache(lambda agent_id: Agent(pk=agent_id).directory)
    for key in keys:
        try:
            found = _look_at(
                directory_of(key[0]), key, survey.entries.pop(key, None), known=key in survey.unknown
            )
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


def _look_at(directory: Path, key: Key, entry: Entry | None, *, known: bool) -> Found:
    """A hash that is on record stands, so that `verify` can tell if the file has changed."""
    agent_id, name = key
    row = Artifact.objects.filter(agent=agent_id, name=name).first() if known else None
    try:
        file = open_below(directory, (ARCHIVE_FOLDER, name))
    except Refusal:
        if entry is not None and entry.pruned_at is not None:
            return Found(entry, int(entry.produced_at.timestamp() * 1000))
        raise
    with file:
        mtime = file.stat.st_mtime_ns // 10**6
        entry = entry or (journal.entry_for(row) if row else _unrecorded(key, mtime))
        if not entry.sha256:
            size, sha256 = (
                (row.size, row.sha256) if row and row.sha256 else (file.stat.st_size, sha256_of(file))
            )
            entry = replace(entry, size=size, sha256=sha256)
    return Found(replace(entry, pruned_at=None) if entry.pruned_at else entry, mtime)


def _unrecorded(key: Key, mtime: int) -> Entry:
    prefix, rest = split_archive_name(key[1])
    latest = int((timezone.now() + timedelta(days=1)).timestamp() * 1000)
    # A number that lies in the future is part of the name, as in 20260728093000_minutes.docx.
    millis, name = (prefix, rest) if prefix is not None and prefix <= latest else (mtime, key[1])
    when = from_millis(min(max(millis, 0), latest))
    return Entry(when, *key, real_name(name), size=0, origin=Origin.UNKNOWN, predates_ledger=True)
