"""Takes an erased file out of the outbox and out of stored texts, and drops the texts of old replies."""

import re
import unicodedata
from datetime import datetime
from functools import reduce
from operator import or_
from typing import Any
from urllib.parse import quote

from django.db import models, transaction
from django.db.models import Q
from django.dispatch import receiver

from artifacts.models import SHARED, Artifact, Task
from artifacts.signals import erased
from delivery.models import Delivery, Message, Reply, Status, Trouble

ERASED = "[erased]"
_NEVER_ARRIVED = (Status.PENDING, Status.RETRYING, Status.HELD)


@receiver(erased)
def forget_file(artifact: Artifact, **kwargs: Any) -> None:
    deliveries = artifact.deliveries.all()
    deliveries.filter(status__in=_NEVER_ARRIVED).update(status=Status.FAILED, cause=Trouble.ERASED)
    deliveries.filter(status=Status.SENDING).update(status=Status.UNCONFIRMED, cause=Trouble.ERASED)
    deliveries.update(path=ERASED, link_id=None, next_attempt_at=None, told=models.F("status"), artifact=None)
    replies = Reply.objects.all() if artifact.agent_id == SHARED else artifact.agent.replies.all()
    strike_name(artifact, replies, "text")
    strike_name(artifact, Message.objects.filter(reply__in=replies), "text")
    strike_name(artifact, Message.objects.filter(reply__in=replies), "detail")
    strike_name(artifact, Delivery.objects.filter(reply__in=replies), "detail")
    strike_name(artifact, Delivery.objects.filter(reply__in=replies, artifact=None), "path")
    strike_name(artifact, Task.objects.filter(agent=artifact.agent_id), "title")


def strike_name(artifact: Artifact, rows: models.QuerySet[Any], field: str) -> None:
    """Replace each spelling of the file's name in the text column `field` of `rows`."""
    name = artifact.display_name
    spellings = [artifact.name, name, unicodedata.normalize("NFD", name), quote(name)]
    # Erasing a.pdf leaves data.pdf alone.
    pattern = re.compile(f"(?<![A-Za-z0-9])(?:{'|'.join(map(re.escape, spellings))})", re.IGNORECASE)
    holding = rows.filter(reduce(or_, (Q(**{f"{field}__icontains": spelling}) for spelling in spellings)))
    for pk, text in list(holding.values_list("pk", field)):
        rows.model._base_manager.filter(pk=pk).update(**{field: pattern.sub(ERASED, text)})


@transaction.atomic
def forget_texts(before: datetime, dry_run: bool) -> int:
    """Empty the texts of finished replies older than `before`, and count them. Their deliveries stay."""
    old = Reply.objects.filter(created_at__lt=before, due_at=None)
    if dry_run:
        return old.exclude(text="").count()
    Message.objects.filter(reply__in=old).update(text="")
    return old.exclude(text="").update(text="")
