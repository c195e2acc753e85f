"""Work on a document that a request is waiting for. A row holds text, so it lasts only as long as its request."""

from typing import Self

from django.db import models
from django.utils import timezone

from artifacts.models import Artifact
from artifacts.models.leases import Leased


class DocumentJobQuerySet(models.QuerySet["DocumentJob"]):
    def waiting(self) -> Self:
        """Not yet begun. None is begun twice: the caller is there to be told, and to ask again."""
        return self.filter(leased_at=None)


class DocumentJob(Leased):
    """`order` and `answer` are JSON in ASCII, since PostgreSQL's own types cannot hold every character.

    With a `request_key` both are encrypted, and the order is written only once there is a `worker_key`.
    """

    artifact = models.ForeignKey(
        Artifact, models.CASCADE, null=True, related_name="+", help_text="Erasing it takes its text along."
    )
    agent = models.TextField(blank=True)
    turn = models.TextField(blank=True)
    command = models.TextField(blank=True)
    request_key = models.TextField(blank=True)
    worker_key = models.TextField(blank=True)
    progress = models.JSONField(null=True)
    order = models.TextField()
    answer = models.TextField(blank=True)
    requested_at = models.DateTimeField(default=timezone.now)

    objects = DocumentJobQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Document job {self.pk}"
