"""The time between a message to an agent and its reply."""

import uuid
from datetime import datetime, timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from artifacts.models import Agent, Task
from artifacts.models.agents import OwnedQuerySet
from delivery.models.chats import Chat


def timeout_from_now() -> datetime:
    return timezone.now() + timedelta(seconds=settings.DUDUCLAW_TURN_SECONDS)


class TurnQuerySet(OwnedQuerySet["Turn"]):
    def open_since(self, moment: datetime) -> Self:
        """Turns that had neither been answered nor timed out at `moment`."""
        return self.filter(Q(closed_at=None) | Q(closed_at__gt=moment), expires_at__gt=moment)


class Turn(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="turns")
    chat = models.ForeignKey(Chat, models.PROTECT, related_name="turns", null=True)
    thread = models.CharField(max_length=255, blank=True)
    task = models.ForeignKey(Task, models.PROTECT, related_name="turns", null=True)
    round = models.PositiveIntegerField(null=True)
    began_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(default=timeout_from_now)
    closed_at = models.DateTimeField(null=True)

    objects = TurnQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["agent", "expires_at"])]

    def __str__(self) -> str:
        return str(self.id)
