"""Stores each message from a platform once, and has a worker hand a chat's messages on in order."""

import hashlib
import logging
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, OuterRef, QuerySet, Subquery
from django.dispatch import receiver
from django.utils import timezone

from artifacts.jobs.registry import Cluster
from artifacts.jobs.work_queues import Values, WorkQueue, register, wake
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


@transaction.atomic
def keep(channel_id: str, message: Message) -> None:
    """Once this returns, the platform may be told that the message has arrived."""
    channel = Channel.objects.filter(pk=channel_id).first()
    if channel is None or message.is_empty:
        return
    if not admits(channel, message.sender):
        message = replace(message, text="", attachments=())
    _event, is_new = Event.objects.get_or_create(
        channel=channel,
        digest=hashlib.sha256(message.id.encode(errors="surrogatepass")).hexdigest(),
        defaults={"chat": showable(message.chat)[:255], "content": message.to_json()},
    )
    if is_new:
        wake(Inbox.cluster)


@register
class Inbox(WorkQueue[Event]):
    cluster = Cluster.DEFAULT
    lease_seconds = handover.DOWNLOAD_SECONDS + 120
    written_at_claim = {"attempts": F("attempts") + 1}

    def ready(self) -> QuerySet[Event]:
        """Only the oldest waiting message of each chat."""
        waiting = Event.objects.waiting()
        oldest = waiting.filter(channel=OuterRef("channel"), chat=OuterRef("chat")).values("pk")[:1]
        return waiting.filter(pk=Subquery(oldest), due_at__lte=timezone.now()).order_by("due_at")

    def work(self, event: Event) -> Values:
        earlier = event.attempts - 1
        retries_left, wait = len(RETRY_SECONDS) - earlier, 0.0
        try:
            if retries_left < 0:
                handover.apologise(event)
            else:
                handover.hand_over(event, last_try=retries_left == 0)
        except SendError as error:
            logger.warning(
                "channel=%s event=%s A download failed: %s", event.channel_id, event.pk, error.detail
            )
            wait = min(error.wait or 0, _LONGEST_WAIT_SECONDS)
        except Exception as error:
            if disk_space.is_lack_of_room(error):  # No fault of the message's, so it costs no attempt.
                return {"due_at": timezone.now() + disk_space.PAUSE, "attempts": earlier}
            logger.exception("channel=%s event=%s Handing over broke", event.channel_id, event.pk)
        else:
            retries_left = -1
        if retries_left < 0:
            # What was written, and the names of the files, now live only where erasure reaches them.
            return {"due_at": None, "content": ""}
        backoff = RETRY_SECONDS[earlier] if retries_left else 0
        return {"due_at": timezone.now() + timedelta(seconds=max(backoff, wait))}


@receiver(recovering)
def forget_old_events(**kwargs: Any) -> None:
    Event.objects.filter(due_at=None, received_at__lt=timezone.now() - REMEMBERED_FOR).delete()
