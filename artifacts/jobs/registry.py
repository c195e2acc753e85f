"""Hands jobs to django-q. Its queue is a table, so a job commits or rolls back with the caller's rows.

A queued job outlasts an upgrade, so it holds only a name and plain values. Changing either takes a migration.
"""

import json
from collections.abc import Callable
from datetime import datetime
from enum import StrEnum
from typing import Any, TypeVar

from django.utils import timezone
from django_q.brokers.orm import ORM
from django_q.models import OrmQ
from django_q.tasks import async_task

ENTRY_POINT = "artifacts.jobs.registry.run"
"""The one dotted path that is stored."""

_Job = TypeVar("_Job", bound=Callable[..., None])
_jobs: dict[str, Callable[..., None]] = {}
_names: dict[Callable[..., None], str] = {}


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


def job(name: str) -> Callable[[_Job], _Job]:
    """Names a function that may be queued. Its app has to import the module at start."""

    def register(function: _Job) -> _Job:
        if _jobs.setdefault(name, function) is not function:
            raise ValueError(f"Two jobs are named {name}.")
        _names[function] = name
        return function

    return register


def name_of(function: Callable[..., None]) -> str:
    return _names[function]


def enqueue(
    function: Callable[..., None],
    *args: str | int,
    cluster: Cluster = Cluster.DEFAULT,
    at: datetime | None = None,
) -> None:
    """Run the job in a worker, not before `at`. It may run twice."""
    plain = json.loads(json.dumps(args))  # django-q would pickle an object with the path of its class.
    async_task(ENTRY_POINT, name_of(function), *plain, broker=_Broker(cluster, at or timezone.now()))


def run(name: str, *args: Any) -> None:
    _jobs[name](*args)
