"""A platform's word that something it took never arrived. It is the one job that no row describes."""

from datetime import timedelta

from django.utils import timezone

from artifacts.jobs.registry import enqueue, job
from delivery.channels.incoming import Bounce
from delivery.channels.protocol import Verdict
from delivery.models import Channel
from delivery.outbound import outbox

# A bounce can overtake the receipt that it names, so it is applied at once and again later.
_DELAYS = (timedelta(0), timedelta(seconds=30))


def keep(channel_id: str, bounce: Bounce) -> None:
    values = (channel_id, bounce.receipt, bounce.verdict.name, bounce.detail)
    for delay in _DELAYS:
        enqueue(apply_bounce, *values, at=timezone.now() + delay)


@job("apply_bounce")
def apply_bounce(channel_id: str, receipt: str, verdict: str, detail: str) -> None:
    if channel := Channel.objects.filter(pk=channel_id).first():
        outbox.bounce(channel, receipt, Verdict[verdict], detail)
