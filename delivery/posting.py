"""One pass over what a reply has to post: its files, then its text and notes, for as long as time allows."""

import time
from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.db.models import F, Min, QuerySet
from django.utils import timezone

from delivery import attempts, links
from delivery.channels.protocol import Address, SendError, Transport, Verdict
from delivery.models import Channel, Delivery, Message, Reply, Status, Sweep
from delivery.notes import NOTEWORTHY, with_notes

LEASE_SECONDS = 120
_SLOW_LINE_BYTES_PER_SECOND = 200_000
_SHORT_WAIT_SECONDS = 30


@dataclass(frozen=True)
class Pace:
    seconds: float
    """No attempt begins later than this."""
    in_request: bool


def post(reply: Reply, pace: Pace) -> datetime | None:
    """The caller holds the reply's lease. Returns the time until which the platform asks for quiet."""
    if reply.chat is None or reply.chat.channel is None:
        for delivery in reply.deliveries.filter(status=Status.PENDING):
            delivery.change(status=Status.LINKED, next_attempt_at=None, **links.fresh_link())
        return None
    return _Pass(reply, reply.chat.channel, Address(reply.chat.external_id, reply.thread), pace).run()


def next_work(reply: Reply) -> datetime | None:
    """When a pass would next have something to do."""
    if reply.text_due or reply.sweep == Sweep.QUEUED or (reply.channel and _untold(reply).exists()):
        return timezone.now()
    message = _next_message(reply)
    file_at = reply.deliveries.aggregate(at=Min("next_attempt_at"))["at"]
    return min(filter(None, [file_at, message and message.next_attempt_at]), default=None)


def _untold(reply: Reply) -> QuerySet[Delivery]:
    return reply.deliveries.filter(status__in=NOTEWORTHY).exclude(told=F("status"))


def _next_message(reply: Reply) -> Message | None:
    """Messages go in order, so one that waits for a retry holds back the rest."""
    return reply.messages.exclude(next_attempt_at=None).first()


class _Pass:
    def __init__(self, reply: Reply, channel: Channel, to: Address, pace: Pace) -> None:
        self.reply = reply
        self.channel = channel
        self.to = to
        self.pace = pace
        self.ends = time.monotonic() + pace.seconds

    def run(self) -> datetime | None:
        self._doubt_interrupted()
        due = self.reply.deliveries.filter(next_attempt_at__lte=timezone.now())
        for delivery in due.select_related("artifact"):
            if (transport := self._begin(delivery.artifact.size if delivery.artifact else 0)) is None:
                return None
            error = attempts.send_file(delivery, transport, self.to)
            if error and error.wait and delivery.next_attempt_at:
                if error.wait <= _SHORT_WAIT_SECONDS and delivery.attempts == 1:
                    # The text would be throttled too, and had better follow its file than apologise for it.
                    return delivery.next_attempt_at
                for other in due.all():
                    attempts.wait_with(other, delivery)
                break
        self._compose()
        while (message := _next_message(self.reply)) and _is_due(message) and (transport := self._begin()):
            attempts.send_message(message, transport, self.to)
        return None

    def _doubt_interrupted(self) -> None:
        """A row that is `sending` when the lease is taken was left by a process that died."""
        for rows in (self.reply.deliveries, self.reply.messages):
            for row in rows.filter(status=Status.SENDING):
                attempts.record_failure(row, SendError(Verdict.UNKNOWN), self.channel.transport(0))

    def _begin(self, size: int = 0) -> Transport | None:
        """A transport for one more attempt, if there is time and the lease is still ours."""
        deadline: float = settings.DUDUCLAW_SEND_SECONDS
        if not self.pace.in_request:
            deadline += size / _SLOW_LINE_BYTES_PER_SECOND
        if time.monotonic() < self.ends and self.reply.renew(deadline + LEASE_SECONDS):
            return self.channel.transport(deadline)
        return None

    def _compose(self) -> None:
        """Make messages of the text, once, and of whatever the chat has not heard about its files."""
        reply, untold = self.reply, list(_untold(self.reply).select_related("artifact"))
        if not untold and not reply.text_due:
            return
        caller_shows = self.pace.in_request and not reply.send_text
        text = "" if caller_shows else with_notes(reply, reply.text if reply.text_due else "", untold)
        messages = [Message(reply=reply, text=part) for part in self.channel.transport(0).split(text)]
        with transaction.atomic():
            Message.objects.bulk_create(messages)
            for delivery in untold:
                delivery.change(told=delivery.status)
            reply.text_due = False
            reply.save(update_fields=["text_due"])


def _is_due(message: Message) -> bool:
    return message.next_attempt_at is not None and message.next_attempt_at <= timezone.now()
