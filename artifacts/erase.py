"""Erases a file for good: its bytes, all that was derived from it, and its name. A tombstone stays.

The tombstone is committed first and says what is left to do, so recovery finishes an erasure that was cut short.
"""

import json
import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.dispatch import receiver
from django.utils.translation import gettext

from artifacts import journal, scrubbing
from artifacts.folders import remove_below, remove_copy, remove_stale_temporaries
from artifacts.importing import erasure_lock
from artifacts.journal import Entry
from artifacts.jsonl import BadLine, records_in
from artifacts.locks import locked
from artifacts.models import Agent, Artifact, Change, Op, Origin, Tombstone
from artifacts.models.files import FROM_AGENT, digest_of
from artifacts.produced import working_copy
from artifacts.queue import enqueue
from artifacts.signals import erased, recovering

logger = logging.getLogger(__name__)


class NotErased(Exception):
    """A file could not be removed from the disk. Its argument is the sentence to show."""


@dataclass(frozen=True)
class Plan:
    """What would go. A working copy counts only while it holds the archived bytes."""

    artifact: Artifact
    versions: list[Artifact]
    working_copies: list[Path]
    version_working_copies: list[Path]


def plan_for(artifact: Artifact) -> Plan:
    versions = _other_versions(artifact)
    return Plan(artifact, versions, _working_copies([artifact]), _working_copies(versions))


def erase(
    artifact: Artifact, by: str, *, versions: bool = False, working_copy: bool = False
) -> list[Tombstone]:
    """Not for use in a transaction. Raises `NotErased`; the file itself then stays, as it goes last."""
    tombstones = []
    try:
        with erasure_lock():
            chosen = [*(_other_versions(artifact) if versions else ()), artifact]
            for file in filter(None, (Artifact.objects.filter(pk=file.pk).first() for file in chosen)):
                tombstones.append(_begin(file, by, working_copy))
            _carry_out(tombstones)
    finally:
        transaction.on_commit(finish_erasures if scrubbing.is_quick() else lambda: enqueue(finish_erasures))
    return tombstones


def _other_versions(artifact: Artifact) -> list[Artifact]:
    return list(Artifact.objects.versions_of(artifact).exclude(pk=artifact.pk))


def _working_copies(files: Iterable[Artifact]) -> list[Path]:
    found = (
        working_copy(file.agent, file.source_path, file.size, file.sha256)
        for file in files
        if file.source_path
    )
    return list(dict.fromkeys(filter(None, found)))


def _begin(file: Artifact, by: str, with_working_copy: bool) -> Tombstone:
    values = {
        "agent_id": file.agent_id,
        "sha256": file.sha256,
        "copy_digest": digest_of(file.agent_id, file.name),
        "erased_by": by[:255],
        "with_working_copy": with_working_copy,
    }
    return Tombstone.objects.update_or_create(artifact=file, defaults=values)[0]


def _carry_out(tombstones: list[Tombstone]) -> None:
    """Stops at the first file that cannot be removed, and calls off the erasure of it and of the rest."""
    removed: list[tuple[Tombstone, Artifact]] = []
    try:
        for tombstone in tombstones:
            if (file := tombstone.artifact) is not None:
                _remove_bytes(file, tombstone.with_working_copy)
                removed.append((tombstone, file))
    except OSError as error:
        Tombstone.objects.filter(pk__in=[tombstone.pk for tombstone in tombstones[len(removed) :]]).delete()
        sentence = gettext("The file could not be removed from the disk (%(detail)s).")
        raise NotErased(sentence % {"detail": error.strerror}) from None
    finally:
        if removed:
            _forget(removed)


def _remove_bytes(file: Artifact, with_working_copy: bool) -> None:
    for path in _working_copies([file]) if with_working_copy else ():
        root, parts = file.agent.fence.locate(path)
        remove_below(root, parts)
    remove_copy(file)


def _forget(removed: list[tuple[Tombstone, Artifact]]) -> None:
    files = [file for _tombstone, file in removed]
    for agent_id in {file.agent_id for file in files}:
        remove_stale_temporaries(Agent(pk=agent_id))
    for tombstone, file in removed:
        tombstone.name_digest = digest_of(file.agent_id, file.display_name) if _name_goes(file, files) else ""
    lines = _JournalFilter(files)
    with journal.journal_lock():
        journal.rewrite(lines.keep)
        journal.append(*(journal.erasure_for(tombstone) for tombstone, _file in removed))
    with transaction.atomic():
        # Held first, so that no worker attaches a search text or a delivery to a row that is going.
        list(Artifact.objects.select_for_update().filter(pk__in=[file.pk for file in files]))
        for tombstone, file in removed:
            erased.send(Artifact, artifact=file)
            _forget_changes(file, by_real_name=bool(tombstone.name_digest))
            tombstone.artifact = None
            tombstone.save()
            Artifact.objects.filter(pk=file.pk).delete()


def _name_goes(file: Artifact, going: list[Artifact]) -> bool:
    """The change ledger is about the agent's files, and a version that stays still needs it."""
    namesakes = file.agent.artifacts.filter(display_name=file.display_name, origin__in=FROM_AGENT)
    return (
        file.origin != Origin.UPLOADED and not namesakes.exclude(pk__in=[gone.pk for gone in going]).exists()
    )


def _spellings(file: Artifact) -> set[str]:
    return {file.name, file.display_name, unicodedata.normalize("NFD", file.display_name)}


def _forget_changes(file: Artifact, *, by_real_name: bool) -> None:
    changes = Change.objects.all() if file.agent.is_shared else file.agent.changes.all()
    named = (
        Q(name=file.name) | Q(name=file.display_name, agent=file.agent_id)
        if by_real_name
        else Q(name=file.name)
    )
    changes.filter(named).delete()
    for spelling in _spellings(file):
        # Erasing a.pdf leaves data.pdf alone.
        pattern = f"(^|[^A-Za-z0-9]){re.escape(spelling)}"
        changes.filter(op=Op.SHELL, path__contains=spelling).filter(path__regex=pattern).delete()


class _JournalFilter:
    """Drops the files' entries, those of attempts to archive them that a crash cut short, and torn lines."""

    def __init__(self, files: list[Artifact]) -> None:
        self.keys = {(file.agent_id, file.name) for file in files}
        self.contents = {(file.agent_id, file.display_name, file.sha256) for file in files}
        staying = Artifact.objects.filter(agent__in={file.agent_id for file in files})
        staying = staying.filter(display_name__in={file.display_name for file in files})
        self.staying = set(staying.values_list("agent_id", "name")) - self.keys
        names = {spelling for file in files for spelling in _spellings(file)}
        written = {json.dumps(name, ensure_ascii=ascii)[1:-1] for name in names for ascii in (True, False)}
        self.clue = re.compile("|".join(map(re.escape, written)).encode())

    def keep(self, line: bytes) -> Iterator[bytes]:
        if not self.clue.search(line):
            yield line
            return
        bad: list[BadLine] = []
        for record in records_in([line], journal.parse, bad=bad):
            if not (isinstance(record, Entry) and self._goes(record)):
                yield journal.line_of(record) if bad else line

    def _goes(self, entry: Entry) -> bool:
        if entry.key in self.keys:
            return True
        same = (entry.agent_id, entry.display_name, entry.sha256) in self.contents
        copy = Artifact(agent_id=entry.agent_id, name=entry.archived_name)
        return same and entry.key not in self.staying and not copy.path.exists()


def finish_erasures() -> None:
    """Also a job."""
    unfinished = Tombstone.objects.filter(finished=False)
    with erasure_lock():
        for tombstone in unfinished.exclude(artifact=None):
            try:
                _carry_out([tombstone])
            except NotErased as error:
                logger.error("An interrupted erasure was called off: %s", error)
    with locked("scrubbing"):
        forgotten = list(unfinished.filter(artifact=None).values_list("pk", flat=True))
        if forgotten and scrubbing.scrub():
            Tombstone.objects.filter(pk__in=forgotten).update(finished=True)


@receiver(recovering)
def queue_unfinished_erasures(**kwargs: Any) -> None:
    if Tombstone.objects.filter(finished=False).exists():
        enqueue(finish_erasures)
