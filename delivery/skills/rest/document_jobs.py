"""Hands an order to the previews cluster, which is where LibreOffice is, and waits for the answer."""

import json
import time
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils import timezone

from artifacts.documents.errors import DocumentError, Problem
from artifacts.http.errors import not_found
from artifacts.jobs.registry import Cluster
from artifacts.jobs.work_queues import Values, WorkQueue, register, wake
from artifacts.models import Artifact
from artifacts.models.leases import lease_for, unleased
from artifacts.signals import recovering
from delivery.models import DocumentJob
from delivery.skills.rest.job_files import fulfil
from delivery.skills.rest.orders import Answer, Order, packed, unpacked
from previews.conversions import QUEUE_SECONDS, waiting_room

_POLL_SECONDS = 0.03
_POLLS_BETWEEN_CHECKS = 15
_LONGEST_RUN_SECONDS: int = settings.DUDUCLAW_PREVIEW_SECONDS + 15


def ask(order: Order, artifact: Artifact | None = None) -> Answer:
    """The answer, which may be a failure. `artifact` is the file whose text it will hold."""
    with waiting_room():
        try:
            with transaction.atomic():
                job = DocumentJob.objects.create(order=packed(order), artifact=artifact)
                wake(DocumentQueue.cluster)
        except IntegrityError as error:
            raise not_found("file") from error
        try:
            return _wait_for(job.pk)
        finally:
            job.delete()


def _wait_for(pk: int) -> Answer:
    row, give_up = DocumentJob.objects.filter(pk=pk), time.monotonic() + QUEUE_SECONDS
    while True:
        for _ in range(_POLLS_BETWEEN_CHECKS):
            time.sleep(_POLL_SECONDS)
            answer = row.values_list("answer", flat=True).first()
            if answer is None:
                raise not_found("file")
            if answer:
                return dict(json.loads(answer))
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
        answer = fulfil(unpacked(job.order), job.artifact, settings.DUDUCLAW_PREVIEW_SECONDS)
        return {"order": "", "answer": json.dumps(answer)}


@receiver(recovering)
def forget_abandoned(**kwargs: Any) -> None:
    """The rows of requests whose web process died."""
    longest = timedelta(seconds=QUEUE_SECONDS + _LONGEST_RUN_SECONDS)
    DocumentJob.objects.filter(requested_at__lt=timezone.now() - longest).delete()
