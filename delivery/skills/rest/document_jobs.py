"""Hands an order to the previews cluster, which is where LibreOffice is, and waits for the answer."""

import json
import time
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.dispatch import receiver
from django.utils import timezone
from django_q.conf import Conf
from django_q.signals import pre_execute

from artifacts.documents.errors import DocumentError, Problem
from artifacts.http.errors import not_found
from artifacts.jobs.queue import Cluster, enqueue
from artifacts.models import Artifact
from artifacts.models.leases import lease_for, unleased
from artifacts.signals import recovering
from delivery.models import Errand
from delivery.skills.rest.job_files import fulfil
from delivery.skills.rest.orders import Answer, Create, Extract, packed, unpacked
from previews.conversions import QUEUE_SECONDS, waiting_room

_POLL_SECONDS = 0.03
_POLLS_BETWEEN_CHECKS = 15
_MARGIN_SECONDS = 15


def _longest_run() -> int:
    seconds: int = settings.DUDUCLAW_PREVIEW_SECONDS
    return seconds + _MARGIN_SECONDS


def ask(order: Create | Extract, artifact: Artifact | None = None) -> Answer:
    """The answer, which may be a failure. `artifact` is the file whose text it will hold."""
    with waiting_room():
        try:
            with transaction.atomic():
                errand = Errand.objects.create(order=packed(order), artifact=artifact)
                enqueue(run_next, cluster=Cluster.PREVIEWS)
        except IntegrityError as error:
            raise not_found("file") from error
        try:
            return _wait_for(errand.pk)
        finally:
            errand.delete()


def _wait_for(pk: int) -> Answer:
    row, give_up = Errand.objects.filter(pk=pk), time.monotonic() + QUEUE_SECONDS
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


def run_next() -> None:
    while pk := Errand.objects.waiting().order_by("pk").values_list("pk", flat=True).first():
        row = Errand.objects.filter(pk=pk)
        if row.waiting().update(**lease_for(_longest_run())) and (errand := row.first()):
            answer = fulfil(unpacked(errand.order), errand.artifact, settings.DUDUCLAW_PREVIEW_SECONDS)
            errand.release(order="", answer=json.dumps(answer))
            return


@receiver(pre_execute)
def go_first(func: object, **kwargs: Any) -> None:
    """django-q has no priorities, and a caller should not wait behind a queue of previews that nobody asked for."""
    if Conf.CLUSTER_NAME == Cluster.PREVIEWS and func is not run_next:
        run_next()


@receiver(recovering)
def forget_abandoned(**kwargs: Any) -> None:
    """The rows of requests whose web process died."""
    longest = timedelta(seconds=QUEUE_SECONDS + _longest_run())
    Errand.objects.filter(requested_at__lt=timezone.now() - longest).delete()
