"""A task's life: claimed, written to, reviewed. On review, what it produced is archived and nothing is sent."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.dispatch import receiver
from django.utils import timezone

from artifacts.jobs.registry import enqueue, job
from artifacts.models import Artifact, Change, Op, Origin, Round, Task, Tombstone
from artifacts.models.files import FROM_AGENT, sha256_of
from artifacts.signals import recovering
from artifacts.store.archive import Provenance, archive
from artifacts.store.produced_files import location_of, produced_by
from artifacts.system.locks import locked
from artifacts.system.refusal import Cause, Refusal
from artifacts.system.secret_arguments import unless_secret

logger = logging.getLogger(__name__)


@transaction.atomic
def claim(task: Task) -> Round:
    """Open the next round. One that is still open ends here, unreviewed, so that no two overlap."""
    last, now = _last_round(task), timezone.now()
    task.rounds.filter(reviewed_at=None).update(reviewed_at=now)
    return Round.objects.create(task=task, number=last.number + 1 if last else 1, claimed_at=now)


@transaction.atomic
def review(task: Task) -> Round | None:
    """Close the open round, and return the last. Reviewing twice changes nothing."""
    last = _last_round(task)
    if last is not None and last.reviewed_at is None:
        last.reviewed_at, last.archiving_due = timezone.now(), True
        last.save()
        enqueue(archive_produced, last.pk)
    return last


def _last_round(task: Task) -> Round | None:
    Task.objects.select_for_update().get(pk=task.pk)
    return task.rounds.last()


def record(task: Task, changes: Iterable[Mapping[str, Any]]) -> list[Change]:
    """Add to the task's ledger. A change that names no round is in the open one."""
    common = {"task": task, "agent_id": task.agent_id, "timestamp": timezone.now()}
    current = task.open_round()
    rows = [Change(**change, **common) for change in changes]
    for row in rows:
        row.round = current if row.round is None else row.round
        row.path = unless_secret(row.path) if row.op == Op.SHELL else row.path
    return Change.objects.bulk_create(rows)


@job("archive_produced")
def archive_produced(round_id: int) -> None:
    """It skips what is archived already, so a run that was cut short is simply run again."""
    with locked("review"):
        due = Round.objects.filter(pk=round_id, archiving_due=True)
        if (round := due.first()) is None:
            return
        for change in produced_by(round.task):
            try:
                _archive(change, round)
            except Refusal as refusal:
                logger.info("Task %s: a produced file was not archived (%s)", round.task_id, refusal.cause)
                Change.objects.filter(pk=change.pk).update(refusal=[refusal.cause, refusal.detail])
        due.update(archiving_due=False)


def _archive(change: Change, round: Round) -> None:
    task, agent = round.task, change.agent
    location = location_of(agent.pk, change.path)
    with agent.fence.open(location) as file:
        digest = sha256_of(file)
        kept = Artifact.objects.of_task(task.pk).filter(sha256=digest)
        if kept.filter(Q(origin__in=FROM_AGENT, display_name=change.name) | Q(name=file.path.name)).exists():
            return
        if Tombstone.objects.bars(agent.pk, digest):
            return
        if _overwritten(change, location):
            raise Refusal(Cause.CHANGED)
        number = round.number if change.round is None else change.round
        archive(file, Provenance(agent, Origin.SWEPT, task, number))


def _overwritten(change: Change, location: str) -> bool:
    """Whether another task wrote to the path since, so that the bytes there are not this task's."""
    later = Change.objects.writes().filter(
        agent=change.agent_id, name=change.name, timestamp__gt=change.timestamp
    )
    paths = later.exclude(task=change.task_id).values_list("path", flat=True)
    return any(location_of(change.agent_id, path) == location for path in paths)


@receiver(recovering)
def queue_unfinished_reviews(**kwargs: Any) -> None:
    for round_id in Round.objects.filter(archiving_due=True).values_list("pk", flat=True):
        enqueue(archive_produced, round_id)
