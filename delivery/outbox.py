"""Drives a reply to its end, from the request that brought it or from a job, whichever holds its lease.

The rows say what is left to do. So a job that runs twice finds nothing, and one that is lost is queued again.
"""

import threading
import uuid
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.dispatch import receiver
from django.utils import timezone

from artifacts.models.leases import unleased
from artifacts.queue import enqueue
from artifacts.signals import recovering
from delivery import attempts
from delivery.admission import Upload, admit
from delivery.channels.protocol import SendError, Verdict
from delivery.models import Channel, Delivery, Message, Reply, Status, Sweep
from delivery.posting import LEASE_SECONDS, Pace, next_work, post
from delivery.sweep import sweep_undeclared_deliverables

_IN_REQUEST = Pace(10, in_request=True)
_NOT_NOW = Pace(0, in_request=True)
_IN_JOB = Pace(120, in_request=False)
_PAUSE_AFTER_A_FAULT = timedelta(seconds=30)
# A platform that hangs may hold this many of a process's threads. Further replies go straight to the queue.
_senders = threading.BoundedSemaphore(16)


def advance_in_request(reply: Reply, uploads: Sequence[Upload] = ()) -> None:
    """The first attempt, so that the caller can be told its outcome. The caller has taken the lease."""
    has_slot = _senders.acquire(blocking=False)
    try:
        _advance(reply, _IN_REQUEST if has_slot else _NOT_NOW, uploads)
    finally:
        if has_slot:
            _senders.release()


def advance(reply_id: uuid.UUID) -> None:
    """The job."""
    reply = Reply.objects.filter(pk=reply_id, due_at__lte=timezone.now()).first()
    # Whoever holds the lease queues what is left when letting go.
    if reply is not None and reply.acquire(LEASE_SECONDS):
        reply.refresh_from_db()
        _advance(reply, _IN_JOB)


def _advance(reply: Reply, pace: Pace, uploads: Sequence[Upload] = ()) -> None:
    try:
        not_before = _work(reply, pace, uploads)
    except Exception:
        # This process lives on, so the lease would otherwise have to run out.
        _let_go(reply, timezone.now() + _PAUSE_AFTER_A_FAULT)
        raise
    _let_go(reply, not_before)


def _work(reply: Reply, pace: Pace, uploads: Sequence[Upload]) -> datetime | None:
    admit(reply, uploads)
    sweeping = reply.sweep == Sweep.QUEUED and not pace.in_request
    if sweeping:
        sweep_undeclared_deliverables(reply)
    not_before = post(reply, pace)
    if sweeping and not reply.deliveries.filter(status=Status.PENDING).exists():
        reply.sweep = Sweep.DONE
    return not_before


@transaction.atomic
def _let_go(reply: Reply, not_before: datetime | None) -> None:
    # Locked, so that `wake` comes wholly before or after.
    Reply.objects.select_for_update().filter(pk=reply.pk).values("pk").first()
    due_at = not_before or next_work(reply)
    if reply.release(due_at=due_at, sweep=reply.sweep) and due_at:
        enqueue(advance, reply.pk, at=due_at)


def wake(reply_id: uuid.UUID) -> None:
    """Have a worker look at the reply. Call it in the transaction that gave it something to do."""
    Reply.objects.filter(pk=reply_id).update(due_at=timezone.now())
    enqueue(advance, reply_id)


@transaction.atomic
def resend(delivery: Delivery, by: str) -> bool:
    """Send an archived file again, or a held one after all. False if there is no file, or it is on its way."""
    if delivery.artifact_id is None or delivery.status in (Status.PENDING, Status.SENDING):
        return False
    afresh = Delivery()
    fields = (
        "status",
        "cause",
        "detail",
        "attempts",
        "next_attempt_at",
        "doubt_since",
        "key",
        "receipt",
        "told",
    )
    values = {field: getattr(afresh, field) for field in fields}
    # A link that the chat holds keeps working, and one that has ended is not brought back.
    if delivery.link_revoked or delivery.link_expired:
        values |= {"link_id": None, "link_expires_at": None, "link_revoked": False}
    if not delivery.change(**values, sent_by=by):
        return False
    wake(delivery.reply_id)
    return True


@transaction.atomic
def bounce(channel: Channel, receipt: str, verdict: Verdict, detail: str) -> None:
    """The platform took back the `receipt` that it gave."""
    sent = {"reply__chat__channel": channel, "receipt": receipt, "status": Status.SENT}
    for model in (Delivery, Message):
        for row in model.objects.filter(**sent).exclude(receipt=""):
            row.doubt_since = None
            attempts.record_failure(row, SendError(verdict, detail), channel.transport(0))
            wake(row.reply_id)


@receiver(recovering)
def requeue_abandoned(**kwargs: Any) -> None:
    for reply_id in Reply.objects.filter(unleased(), due_at__lte=timezone.now()).values_list("pk", flat=True):
        enqueue(advance, reply_id)
