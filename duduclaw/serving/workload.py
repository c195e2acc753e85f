"""What the workers have before them, read from the database and the home, so the same on every machine."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Min
from django.utils import timezone
from django_q.models import OrmQ

from delivery.models import Delivery, Status
from duduclaw.serving.presence import running_clusters
from duduclaw.serving.roles import CLUSTERS


@dataclass(frozen=True)
class Queue:
    role: str
    workers: int
    hosts: list[str]
    depth: int
    """Jobs that are due and that no worker has taken."""
    waiting_since: datetime | None


def queues() -> list[Queue]:
    running, found = running_clusters(), []
    for role, cluster in CLUSTERS.items():
        own = [each for each in running if each.cluster == cluster]
        due = OrmQ.objects.filter(key=cluster, lock__lte=timezone.now())
        jobs = due.aggregate(depth=Count("pk"), waiting_since=Min("lock"))
        found.append(
            Queue(role, sum(each.workers for each in own), sorted({each.host for each in own}), **jobs)
        )
    return found


def deliveries_by_status(**conditions: object) -> dict[Status, int]:
    rows = Delivery.objects.filter(**conditions).order_by().values_list("status").annotate(Count("pk"))
    counts = Counter(dict(rows))
    return {status: counts[status] for status in Status}
