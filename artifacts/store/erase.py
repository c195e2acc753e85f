"""Erases a file for good: its bytes, all that was derived from it, and its name. A tombstone stays.

The tombstone is committed first and says what is left to do, so recovery finishes an erasure that was cut short.
"""

import json
import logging
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.dispatch import receiver
from django.utils.translation import gettext

from artifacts.jobs.registry import enqueue, job
from artifacts.models import Agent, Artifact, Origin, Tombstone
from artifacts.models.files import FROM_AGENT, digest_of
from artifacts.signals import erased, erasing, forgetting, recovering
from artifacts.store import journal, scrubbing
from artifacts.store.folders import remove_copy, remove_stale_temporaries
from artifacts.store.importing import batches, erasure_lock
from artifacts.store.journal import Entry

logger = logging.getLogger(__name__)

_FILES_TO_A_TRANSACTION = 25
"""Every other writer waits for SQLite meanwhile."""


class NotErased(Exception):
    """Something could not be removed from the disk. It reads as the sentence to show."""

    def __init__(self, sentence: str, detail: str | None = None) -> None:
        super().__init__(sentence % {"detail": detail})
        self.detail = detail


def erase(
    artifact: Artifact, by: str, *, versions: bool = False, working_copy: bool = False
) -> list[Tombstone]:
    """`working_copy` asks for the agent's own files with its bytes, too. Not for use in a transaction.

    Raises `NotErased`; the file itself then stays, as it goes last.
    """
    tombstones = []
    try:
        with erasure_lock():
            chosen = [*(other_versions(artifact) if versions else ()), artifact]
            for file in filter(None, (Artifact.objects.filter(pk=file.pk).first() for file in chosen)):
                tombstones.append(begin(file, erased_by=by[:255], with_working_copy=working_copy))
            carry_out(tombstones)
    finally:
        transaction.on_commit(finish_erasures if scrubbing.is_quick() else lambda: enqueue(finish_erasures))
    return tombstones


def other_versions(artifact: Artifact) -> list[Artifact]:
    return list(Artifact.objects.versions_of(artifact).exclude(pk=artifact.pk))


def begin(file: Artifact, **values: object) -> Tombstone:
    """From now on the file is bound to go. The caller holds `erasure_lock`; `values` are the tombstone's."""
    of_file = {
        "agent_id": file.agent_id,
        "sha256": file.sha256,
        "copy_digest": digest_of(file.agent_id, file.name),
        "chat": file.chat,
    }
    return Tombstone.objects.update_or_create(artifact=file, defaults=of_file | values)[0]


def carry_out(tombstones: Sequence[Tombstone]) -> None:
    """The caller holds `erasure_lock`. At a file that cannot be removed, it and the rest are called off."""
    removed: list[tuple[Tombstone, Artifact]] = []
    try:
        erasing.send(Tombstone, tombstones=tombstones)
        for tombstone in tombstones:
            if (file := tombstone.artifact) is not None:
                remove_copy(file)
                removed.append((tombstone, file))
    except OSError as error:
        for batch in batches(tombstones[len(removed) :]):
            Tombstone.objects.filter(pk__in=[tombstone.pk for tombstone in batch]).delete()
        raise not_erased(error) from None
    finally:
        if removed:
            _forget(removed)


def not_erased(error: OSError) -> NotErased:
    return NotErased(gettext("The file could not be removed from the disk (%(detail)s)."), error.strerror)


def _forget(removed: list[tuple[Tombstone, Artifact]]) -> None:
    files = [file for _tombstone, file in removed]
    for agent_id in {file.agent_id for file in files}:
        remove_stale_temporaries(Agent(pk=agent_id))
    for tombstone, file in removed:
        tombstone.name_digest = tombstone.name_digest or _name_digest(file)
    lines = _JournalLines(files)
    with journal.journal_lock():
        journal.drop(lines.clue, lines.goes)
        journal.append(*(journal.erasure_for(tombstone) for tombstone, _file in removed))
    for some in batches(removed, _FILES_TO_A_TRANSACTION):
        _forget_rows(some)


@transaction.atomic
def _forget_rows(removed: list[tuple[Tombstone, Artifact]]) -> None:
    files = [file for _tombstone, file in removed]
    # Held first, so that no worker attaches a search text or a delivery to a row that is going.
    list(Artifact.objects.select_for_update().filter(pk__in=[file.pk for file in files]))
    forgetting.send(Artifact, files=files)
    for tombstone, file in removed:
        erased.send(Artifact, artifact=file)
        tombstone.artifact = None
        tombstone.save()
        Artifact.objects.filter(pk=file.pk).delete()


def _name_digest(file: Artifact) -> str:
    """Keeps backfill from importing the ledger's lines with its name, but for those that a namesake needs."""
    if file.origin == Origin.UPLOADED:
        return ""
    staying = file.agent.artifacts.filter(
        display_name=file.display_name, origin__in=FROM_AGENT, tombstone=None
    )
    if not staying.exists():
        return digest_of(file.agent_id, file.display_name)
    link = getattr(file, "link", None)
    if link and not staying.of_task(link.task_id).exists():
        return digest_of(file.agent_id, f"{link.task_id}/{file.display_name}")
    return ""


class _JournalLines:
    """The files' entries, and those of attempts to archive them that a crash cut short."""

    def __init__(self, files: list[Artifact]) -> None:
        self.keys = {(file.agent_id, file.name) for file in files}
        self.contents = {(file.agent_id, file.display_name, file.sha256) for file in files}
        real_names = {file.display_name for file in files}
        namesakes = Artifact.objects.filter(agent__in={file.agent_id for file in files})
        self.staying = {
            key
            for some in batches(real_names)
            for key in namesakes.filter(display_name__in=some, tombstone=None).values_list("agent_id", "name")
        }
        decomposed = {unicodedata.normalize("NFD", name) for name in real_names}
        names = real_names | decomposed | {file.name for file in files}
        written = {json.dumps(name, ensure_ascii=ascii)[1:-1] for name in names for ascii in (True, False)}
        self.clue = re.compile("|".join(map(re.escape, written)).encode())

    def goes(self, entry: Entry) -> bool:
        if entry.key in self.keys:
            return True
        same = (entry.agent_id, entry.display_name, entry.sha256) in self.contents
        copy = Artifact(agent_id=entry.agent_id, name=entry.archived_name)
        return same and entry.key not in self.staying and not copy.path.exists()


@job("finish_erasures")
def finish_erasures() -> None:
    unfinished = Tombstone.objects.filter(finished=False)
    with erasure_lock():
        for tombstone in unfinished.exclude(artifact=None):
            try:
                carry_out([tombstone])
            except NotErased as error:
                logger.error("An interrupted erasure was called off: %s", error)
    scrubbing.scrub_for(unfinished.filter(artifact=None))


@receiver(recovering)
def queue_unfinished_erasures(**kwargs: Any) -> None:
    if Tombstone.objects.filter(finished=False).exists():
        enqueue(finish_erasures)
