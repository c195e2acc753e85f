"""Drives a reply to its end, from the request that brought it or from a job, whichever holds its lease.

The rows say what is left to do. So a job that runs twice finds nothing, and one that is lost is queued again.
"""

import threading
import uuid
from collections.abc import Sequence
from copy import copy
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.dispatch import receiver
from django.utils import timezone

from artifacts.jobs.queue import enqueue
from artifacts.models import Artifact
from artifacts.models.leases import unleased
from artifacts.signals import recovering
from artifacts.system import disk_space
from delivery.channels.protocol import SendError, Verdict
from delivery.models import Channel, Delivery, Message, Reply, Status, Sweep, Trigger
from delivery.outbound import attempts
from delivery.outbound.admission import Upload, admit
from delivery.outbound.posting import LEASE_SECONDS, Pace, next_work, post
from delivery.outbound.sweep import sweep_undeclared_deliverables
from delivery.workspaces.erased_chats import unless_erased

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
        with unless_erased(reply.chat_id):
            _advance(reply, _IN_REQUEST if has_slot else _NOT_NOW, uploads)
    except Exception as error:
        # The reply is stored and will go once there is room. An error would have its caller post it again.
        if not disk_space.is_lack_of_room(error):
            raise
    finally:
        if has_slot:
            _senders.release()


def advance(reply_id: uuid.UUID) -> None:
    """The job."""
    reply = Reply.objects.filter(pk=reply_id, due_at__lte=timezone.now()).first()
    # Whoever holds the lease queues what is left when letting go.
    if reply is not None and reply.acquire(LEASE_SECONDS):
        with unless_erased(reply.chat_id):
            reply.refresh_from_db()
            _advance(reply, _IN_JOB)


def _advance(reply: Reply, pace: Pace, uploads: Sequence[Upload] = ()) -> None:
    try:
        not_before = _work(reply, pace, uploads)
    except Exception as error:
        # This process lives on, so the lease would otherwise have to run out.
        pause = disk_space.PAUSE if disk_space.is_lack_of_room(error) else _PAUSE_AFTER_A_FAULT
        disk_space.write_now_or_later(partial(_let_go, reply, timezone.now() + pause))
        raise
    disk_space.write_now_or_later(partial(_let_go, reply, not_before))


def _work(reply: Reply, pace: Pace, uploads: Sequence[Upload]) -> datetime | None:
    admit(reply, uploads)
    sweeping = reply.sweep == Sweep.QUEUED and not pace.in_request
    if sweeping:
        sweep_undeclared_deliverables(reply)
    not_before = post(reply, pace)
    if sweeping and not reply.deliveries.filter(status=Status.PENDING).exists():
        reply.sweep = Sweep.DONE
    return not_before


def _let_go(reply: Reply, not_before: datetime | None) -> None:
    # On a full disk it is the commit that fails, and the next try must still know its lease.
    released = copy(reply)
    with transaction.atomic():
        # Locked, so that `wake` comes wholly before or after.
        Reply.objects.select_for_update().filter(pk=reply.pk).values("pk").first()
        due_at = not_before or next_work(reply)
        if released.release(due_at=due_at, sweep=reply.sweep) and due_at:
            enqueue(advance, reply.pk, at=due_at)
    reply.due_at = released.due_at
    reply.lease_owner, reply.lease_until = released.lease_owner, released.lease_until


def wake(reply_id: uuid.UUID) -> None:
    """Have a worker look at the reply. Call it in the transaction that gave it something to do."""
    Reply.objects.filter(pk=reply_id).update(due_at=timezone.now())
    enqueue(advance, reply_id)


@transaction.atomic
def resend(delivery: Delivery, by: str) -> Delivery | None:
    """Send an archived file again, or a held one after all, and return the delivery that will carry it.

    That is a new one beside the old, unless the old is still being retried: then its next attempt comes now.
    None if there is no file, or it is on its way, or this delivery has been sent again already.
    """
    # Whoever else sends this file again, or erases it, comes wholly before or after.
    if not Artifact.objects.select_for_update(no_key=True).filter(pk=delivery.artifact_id or 0).values("pk"):
        return None
    to = Q(reply__chat=delivery.reply.chat_id) if delivery.reply.chat_id else Q(reply=delivery.reply_id)
    to_chat = Delivery.objects.filter(to, artifact=delivery.artifact_id).select_for_update(of=["self"])
    others = {each.pk: each for each in to_chat}
    successors = {each.resend_of_id: each for each in others.values()}
    if (last := others.get(delivery.pk)) is None:
        return None
    while last.pk in successors:
        last = successors[last.pk]
        if last.pk not in successors and last.status != Status.FAILED:
            return None
    if last.is_on_its_way and last.status in (Status.RETRYING, Status.UNCONFIRMED):
        Delivery.objects.filter(pk=last.pk).update(next_attempt_at=timezone.now())
    elif any(each.is_on_its_way for each in others.values()):
        return None
    else:
        same = {"reply_id": last.reply_id, "path": last.path, "artifact_id": last.artifact_id}
        last = Delivery.objects.create(**same, trigger=Trigger.STAFF, sent_by=by, resend_of=last)
    wake(last.reply_id)
    return last


@transaction.atomic
def bounce(channel: Channel, receipt: str, verdict: Verdict, detail: str) -> None:
    """The platform took back the `receipt` that it gave."""
    sent = {"reply__chat__channel": channel, "receipt": receipt, "status": Status.SENT}
    for model in (Delivery, Message):
        for row in model.objects.filter(**sent).exclude(receipt="").select_for_update(of=["self"]):
            row.doubt_since = None
            # A retry would run beside the resend.
            is_replaced = isinstance(row, Delivery) and row.successor is not None
            error = SendError(Verdict.GIVE_UP if is_replaced else verdict, detail)
            attempts.record_failure(row, error, channel.transport(0))
            wake(row.reply_id)


@receiver(recovering)
def requeue_abandoned(**kwargs: Any) -> None:
    for reply_id in Reply.objects.filter(unleased(), due_at__lte=timezone.now()).values_list("pk", flat=True):
        enqueue(advance, reply_id)
