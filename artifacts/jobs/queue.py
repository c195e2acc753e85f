"""Hands work to django-q. The queue is a table, so a job commits or rolls back with the caller's rows."""

import logging
from collections.abc import Callable
from datetime import datetime
from enum import StrEnum

from django.utils import timezone
from django_q.brokers.orm import ORM
from django_q.models import OrmQ, Schedule
from django_q.tasks import async_task

from artifacts.signals import recovering

logger = logging.getLogger(__name__)


class Cluster(StrEnum):
    """The names in the `Q_CLUSTER` setting."""

    DEFAULT = "duduclaw"
    PREVIEWS = "previews"
    AGENTS = "agents"


class _Broker(ORM):  # type: ignore[misc]
    """A cluster takes a job once its `lock` has passed, which times a retry finer than a Schedule can."""

    def __init__(self, cluster: Cluster, at: datetime) -> None:
        self.list_key = cluster.value
        self.at = at

    def enqueue(self, task: str) -> int:
        return int(OrmQ.objects.create(key=self.list_key, payload=task, lock=self.at).pk)


def enqueue(
    job: Callable[..., object], *args: object, cluster: Cluster = Cluster.DEFAULT, at: datetime | None = None
) -> None:
    """Run the module-level function `job` in a worker, not before `at`. It may run twice."""
    async_task(_dotted(job), *args, broker=_Broker(cluster, at or timezone.now()))


def recover() -> None:
    for receiver, outcome in recovering.send_robust(None):
        if isinstance(outcome, Exception):
            logger.error("Recovery step %s failed", _dotted(receiver), exc_info=outcome)


def schedule_recovery() -> None:
    every_minute = {"func": _dotted(recover), "schedule_type": Schedule.MINUTES, "minutes": 1}
    Schedule.objects.get_or_create(name="recovery", defaults=every_minute)


def _dotted(function: Callable[..., object]) -> str:
    return f"{function.__module__}.{function.__qualname__}"
