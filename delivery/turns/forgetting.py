"""Takes an erased file's name out of stored messages, and drops the texts of old turns."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.dispatch import receiver

from artifacts.models import SHARED, Artifact
from artifacts.signals import erased
from delivery.forgetting import strike_name
from delivery.models import Arrival, Turn


@receiver(erased)
def forget_file(artifact: Artifact, **kwargs: Any) -> None:
    turns = Turn.objects.all() if artifact.agent_id == SHARED else artifact.agent.turns.all()
    for field in ("text", "trouble"):
        strike_name(artifact, turns, field)
    for field in ("name", "detail"):
        strike_name(artifact, Arrival.objects.filter(turn__in=turns), field)


@transaction.atomic
def forget_turns(before: datetime, dry_run: bool) -> int:
    """Empty the finished turns older than `before`, and count them. Which chat a file came from stays."""
    old = Turn.objects.filter(received_at__lt=before).exclude(pk__in=Turn.objects.unfinished())
    refused = Arrival.objects.filter(turn__in=old, artifact=None)
    holding = old.filter(~Q(text="") | ~Q(trouble="") | Q(pk__in=refused.values("turn")))
    count = holding.count()
    if not dry_run:
        holding.update(text="", trouble="")
        refused.delete()
    return count
