"""Removes the archived copies of old files. Their rows and journal entries stay, so the provenance does.

The copy goes last: a run that is cut short leaves files that the next one removes, and none that is missing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from artifacts.models import Artifact, Scan, SearchText
from artifacts.models.files import READ_ATTEMPTS, ArtifactQuerySet
from artifacts.signals import pruned
from artifacts.store import journal
from artifacts.store.folders import remove_copy
from artifacts.store.importing import Progress, batches, erasure_lock
from artifacts.system.locks import locked


@dataclass
class Pruning:
    """What went, or would go. A file is given as its agent and archive name."""

    files: list[str] = field(default_factory=list)
    size: int = 0
    failures: list[str] = field(default_factory=list)

    def count(self, file: Artifact) -> None:
        self.files.append(f"{file.agent_id}/{file.name}")
        self.size += file.size


def prune(
    files: ArtifactQuerySet, *, dry_run: bool, progress: Progress = lambda done, total: None
) -> Pruning:
    """`files` is asked again for each batch, so a file that has come into use meanwhile is spared."""
    outcome, done = Pruning(), 0
    # A backfill would take a copy that is about to go for one that was restored.
    with locked("backfill"):
        chosen = list(files.order_by("produced_at", "pk").values_list("pk", flat=True))
        for batch in batches(chosen):
            with erasure_lock():
                rows = (
                    files.filter(pk__in=batch, tombstone=None).select_related("link").order_by("produced_at")
                )
                if due := [file for file in rows if file.pruned_at is None or file.path.exists()]:
                    _prune_batch(due, outcome, dry_run=dry_run)
            done += len(batch)
            progress(done, len(chosen))
    return outcome


def _prune_batch(files: Sequence[Artifact], outcome: Pruning, *, dry_run: bool) -> None:
    if not dry_run:
        now = timezone.now()
        with journal.journal_lock():
            journal.append(*(replace(journal.stored_entry(file), pruned_at=now) for file in files))
        with transaction.atomic():
            for file in files:
                mark_pruned(file, now)
    for file in files:
        try:
            if not dry_run:
                remove_copy(file)
        except OSError as error:
            _keep(file)
            outcome.failures.append(f"{file.agent_id}/{file.name}: {error.strerror}")
        else:
            outcome.count(file)


def mark_pruned(file: Artifact, when: datetime) -> None:
    """For use in a transaction."""
    file.pruned_at, file.read_attempts_left = when, 0
    file.save(update_fields=["pruned_at", "read_attempts_left"])
    SearchText.objects.filter(pk=file.pk).delete()
    Scan.objects.filter(pk=file.pk).delete()
    pruned.send(Artifact, artifact=file)


def _keep(file: Artifact) -> None:
    file.pruned_at, file.read_attempts_left = None, READ_ATTEMPTS
    file.save(update_fields=["pruned_at", "read_attempts_left"])
    with journal.journal_lock():
        journal.append(journal.stored_entry(file))
