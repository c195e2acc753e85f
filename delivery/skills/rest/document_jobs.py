"""Hands an order to the previews cluster, which is where LibreOffice is, and waits for the answer."""

import json
import time
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import DatabaseError, IntegrityError, transaction
from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils import timezone

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.progress import Progress, listening
from artifacts.http.errors import not_found
from artifacts.jobs.registry import Cluster
from artifacts.jobs.work_queues import Values, WorkQueue, register, wake
from artifacts.models import Artifact
from artifacts.models.leases import lease_for, unleased
from artifacts.signals import recovering
from delivery.models import DocumentJob
from delivery.skills.rest.job_files import fulfil
from delivery.skills.rest.orders import Answer, Order, failure, packed, unpacked
from delivery.skills.rest.private_orders import HANDOVER_SECONDS, RequestEnd, WorkerEnd
from previews.conversions import QUEUE_SECONDS, waiting_room

_POLL_SECONDS = 0.03
_POLLS_BETWEEN_CHECKS = 15
_LONGEST_RUN_SECONDS: int = settings.DUDUCLAW_PREVIEW_SECONDS + HANDOVER_SECONDS + 15
_SECONDS_BETWEEN_PROGRESS = 1


def ask(order: Order, artifact: Artifact | None = None) -> Answer:
    """The answer, which may be a failure. `artifact` is the file whose text it will hold."""
    end = RequestEnd(packed(order)) if order.is_private else None
    held = {"request_key": end.public_key} if end else {"order": packed(order)}
    with waiting_room():
        try:
            with transaction.atomic():
                job = DocumentJob.objects.create(
                    agent=order.agent, turn=order.turn or "", command=order.command, artifact=artifact, **held
                )
                wake(DocumentQueue.cluster)
        except IntegrityError as error:
            raise not_found("file") from error
        try:
            return _wait_for(job.pk, end)
        finally:
            job.delete()


def _wait_for(pk: int, end: RequestEnd | None) -> Answer:
    row, give_up = DocumentJob.objects.filter(pk=pk), time.monotonic() + QUEUE_SECONDS
    while True:
        for _ in range(_POLLS_BETWEEN_CHECKS):
            time.sleep(_POLL_SECONDS)
            if end:
                end.hand_over(row)
            answer = row.values_list("answer", flat=True).first()
            if answer is None:
                raise not_found("file")
            if answer:
                return dict(json.loads(end.opened(answer) if end else answer))
        # Taking the lease withdraws the order: a caller who is turned away must not get a file after all.
        if time.monotonic() > give_up and row.waiting().update(**lease_for(0)):
            raise DocumentError(Problem.BUSY, "No worker was free for the document; try again shortly.")
        if row.filter(unleased(), leased_at__isnull=False, answer="").exists():
            raise DocumentError(Problem.UNAVAILABLE, "The worker stopped before it finished; try again.")


@register
class DocumentQueue(WorkQueue[DocumentJob]):
    cluster = Cluster.PREVIEWS
    lease_seconds = _LONGEST_RUN_SECONDS
    waits_since = "requested_at"

    def ready(self) -> QuerySet[DocumentJob]:
        return DocumentJob.objects.waiting().order_by("pk")

    def work(self, job: DocumentJob) -> Values:
        end = WorkerEnd() if job.request_key else None
        order = end.order_of(job) if end else job.order
        if end and not order:
            answer = failure(
                Problem.UNAVAILABLE, "The request was cut off, and nothing is kept of it; try again."
            )
        else:
            with listening(_ProgressInRow(job.pk)):
                answer = fulfil(unpacked(order), job.artifact, settings.DUDUCLAW_PREVIEW_SECONDS)
        return {"order": "", "answer": end.seal(json.dumps(answer)) if end else json.dumps(answer)}


class _ProgressInRow:
    def __init__(self, pk: int) -> None:
        self._row, self._due = DocumentJob.objects.filter(pk=pk), 0.0

    def __call__(self, progress: Progress) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _SECONDS_BETWEEN_PROGRESS
            # It is not worth the job.
            with suppress(DatabaseError):
                self._row.update(progress=progress._asdict())


@receiver(recovering)
def forget_abandoned(**kwargs: Any) -> None:
    """The rows of requests whose web process died."""
    longest = timedelta(seconds=QUEUE_SECONDS + _LONGEST_RUN_SECONDS)
    DocumentJob.objects.filter(requested_at__lt=timezone.now() - longest).delete()
