"""Stores each message from a platform once, and has a worker hand a chat's messages on in order.

The rows say what is left to do, so a job that runs twice finds nothing, and a lost one is queued again.
"""

import hashlib
import logging
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F
from django.dispatch import receiver
from django.utils import timezone

from artifacts.jobs.queue import enqueue
from artifacts.models.leases import unleased
from artifacts.signals import recovering
from artifacts.system import disk_space
from artifacts.system.names import showable
from delivery.channels.incoming import Message
from delivery.channels.protocol import SendError
from delivery.inbound import handover
from delivery.models import Channel, Event
from delivery.models.events import admits

logger = logging.getLogger(__name__)

REMEMBERED_FOR = timedelta(days=8)
"""WhatsApp, the most persistent, delivers an event again for seven days."""
RETRY_SECONDS = (2, 10, 30)
_LONGEST_WAIT_SECONDS = 120
"""Whatever the platform asks for: the chat's later messages wait too."""
_LEASE_SECONDS = handover.DOWNLOAD_SECONDS + 120


@transaction.atomic
def keep(channel_id: str, message: Message) -> None:
    """Once this returns, the platform may be told that the message has arrived."""
    channel = Channel.objects.filter(pk=channel_id).first()
    if channel is None or message.is_empty:
        return
    if not admits(channel, message.sender):
        message = replace(message, text="", attachments=())
    event, is_new = Event.objects.get_or_create(
        channel=channel,
        digest=hashlib.sha256(message.id.encode(errors="surrogatepass")).hexdigest(),
        defaults={"chat": showable(message.chat)[:255], "content": message.to_json()},
    )
    if is_new:
        enqueue(advance, channel.pk, event.chat)


def advance(channel_id: str, chat: str) -> None:
    """The job: the oldest waiting message of one chat."""
    waiting = Event.objects.waiting().filter(channel=channel_id, chat=chat)
    event = waiting.first()
    # Whoever holds the lease, or put the message off, queues the next job.
    if event is None or not event.is_due or not event.acquire(_LEASE_SECONDS):
        return
    event.refresh_from_db()
    disk_space.write_now_or_later(partial(event.release, **(_attempt(event) if event.is_due else {})))
    # Only after the release has committed: a job that found the lease taken has left its message to us.
    if following := waiting.first():
        enqueue(advance, channel_id, chat, at=following.due_at)


def _attempt(event: Event) -> dict[str, Any]:
    """The values that the event's row is to have afterwards."""
    retries_left = len(RETRY_SECONDS) - event.attempts
    wait = 0.0
    try:
        # Counted beforehand, so that a message which kills its worker does not hold up its chat for good.
        Event.objects.filter(pk=event.pk).update(attempts=F("attempts") + 1)
        if retries_left < 0:
            handover.apologise(event)
        else:
            handover.hand_over(event, last_try=retries_left == 0)
    except SendError as error:
        logger.warning("channel=%s event=%s A download failed: %s", event.channel_id, event.pk, error.detail)
        wait = min(error.wait or 0, _LONGEST_WAIT_SECONDS)
    except Exception as error:
        if disk_space.is_lack_of_room(error):  # No fault of the message's, so it costs no attempt.
            return {"due_at": timezone.now() + disk_space.PAUSE, "attempts": event.attempts}
        logger.exception("channel=%s event=%s Handing over broke", event.channel_id, event.pk)
    else:
        retries_left = -1
    if retries_left < 0:
        # What was written, and the names of the files, now live only where erasure reaches them.
        return {"due_at": None, "content": ""}
    backoff = RETRY_SECONDS[event.attempts] if retries_left else 0
    return {"due_at": timezone.now() + timedelta(seconds=max(backoff, wait))}


@receiver(recovering)
def requeue_abandoned(**kwargs: Any) -> None:
    abandoned = Event.objects.filter(unleased(), due_at__lte=timezone.now())
    for channel_id, chat in abandoned.values_list("channel", "chat").distinct():
        enqueue(advance, channel_id, chat)


@receiver(recovering)
def forget_old_events(**kwargs: Any) -> None:
    Event.objects.filter(due_at=None, received_at__lt=timezone.now() - REMEMBERED_FOR).delete()
